//! Keeps shader sources, and reports failed compiles and links whether or not the program asks.

use crate::context::Context;
use crate::guard::lock;
use crate::intercept::Live;
use crate::memory::{accepted, accepted_text};
use crate::reporter::{self, Origin};
use glwhy_checks::history::Linked;
use glwhy_checks::{Diagnosis, Subject};
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;
use glwhy_gl::{Family, ObjectKind};
use glwhy_glsl::{Attached, Compilation, Link, ShaderStage, Source, SourceString};
use glwhy_report::Finding;
use std::sync::Arc;

pub(crate) fn after(context: &mut Context, live: &Live) {
    let name = live.call.words[0] as u32;
    match live.call.family() {
        Family::ShaderSource => keep_source(context, live, name),
        Family::CompileShader => compiled(context, live, name),
        Family::LinkProgram => linked(context, live, name),
        _ => {}
    }
}

fn keep_source(context: &mut Context, live: &Live, name: u32) {
    let (words, count) = (live.call.words, live.call.int_at(1));
    // SAFETY: the driver has just read these arrays and strings.
    let strings = unsafe {
        let lengths = accepted::<i32>(words[3], count);
        let string = |(at, &text): (usize, &usize)| match lengths.get(at).filter(|&&length| length >= 0) {
            Some(&length) => SourceString::counted(accepted_text(text as u64, length.into())),
            None => SourceString::terminated(accepted_text(text as u64, -1)),
        };
        accepted::<usize>(words[2], count).iter().enumerate().map(string).collect()
    };
    let mut shared = lock(&context.shared);
    let object = shared.objects.entry(context.history.context, ObjectKind::Shader, name);
    let source = Source::new(ShaderStage::from_gl(object.target), strings);
    object.shader.get_or_insert_default().source = Some(Arc::new(source));
}

fn outcome(context: &mut Context, kind: LogKind, name: u32, status: u32) -> Option<(bool, Vec<u8>)> {
    // SAFETY: the context is current.
    context.quietly(|it| unsafe { (it.gl.object_integer(kind, name, status) != 0, it.gl.info_log_bytes(kind, name)) })
}

fn driver(context: &Context) -> glwhy_glsl::Driver {
    let profile = &context.gl.profile;
    glwhy_glsl::Driver { shading_language: profile.glsl_version_text.clone(), core: profile.is_core() }
}

fn shader_as_compiled(view: glwhy_checks::View, name: u32) -> Linked {
    let object = view.object(ObjectKind::Shader, name);
    let (stage, shader) =
        (object.and_then(|it| ShaderStage::from_gl(it.target)), object.and_then(|it| it.shader.as_ref()));
    let title = view.title(ObjectKind::Shader, name);
    Linked {
        name,
        label: stage.map_or_else(|| title.clone(), |stage| format!("{stage} {title}")),
        source: shader.and_then(|it| it.compiled.clone()).unwrap_or_else(|| Arc::new(Source::new(stage, Vec::new()))),
        compilation: match shader.and_then(|it| it.succeeded) {
            Some(true) => Compilation::Succeeded,
            Some(false) => Compilation::Failed,
            None => Compilation::Never,
        },
    }
}

fn compiled(context: &mut Context, live: &Live, name: u32) {
    let Some((succeeded, log)) = outcome(context, LogKind::Shader, name, GL_COMPILE_STATUS) else { return };
    {
        let mut shared = lock(&context.shared);
        let shader =
            shared.objects.entry(context.history.context, ObjectKind::Shader, name).shader.get_or_insert_default();
        (shader.compiled, shader.succeeded) = (shader.source.clone(), Some(succeeded));
    }
    if succeeded && log.is_empty() {
        return;
    }
    let shader = context.view_with(false, |view, _| shader_as_compiled(view, name));
    let findings = glwhy_glsl::diagnose_compile(&shader.source, &shader.label, succeeded, &log, &driver(context));
    let subjects = if succeeded { Vec::new() } else { vec![Subject::Object(ObjectKind::Shader, name)] };
    report(context, live, findings, &[shader], subjects);
}

fn linked(context: &mut Context, live: &Live, name: u32) {
    let Some((succeeded, log)) = outcome(context, LogKind::Program, name, GL_LINK_STATUS) else { return };
    let (label, shaders) = context.view(|view, _| {
        let attached = view.driver.attached_shaders(name).unwrap_or_default();
        (
            view.title(ObjectKind::Program, name),
            attached.into_iter().map(|it| shader_as_compiled(view, it)).collect::<Vec<_>>(),
        )
    });
    let captured = {
        let mut shared = lock(&context.shared);
        let program =
            shared.objects.entry(context.history.context, ObjectKind::Program, name).program.get_or_insert_default();
        program.shaders = shaders.clone();
        program.captured.clone()
    };
    if succeeded && log.is_empty() {
        return;
    }
    let attached: Vec<_> = shaders
        .iter()
        .map(|it| Attached { label: &it.label, source: &it.source, compilation: it.compilation })
        .collect();
    let link = Link { label: &label, shaders: &attached, captured: &captured, succeeded, log: &log, ..Link::default() };
    let findings = glwhy_glsl::diagnose_link(&link, &driver(context));
    let failed = shaders
        .iter()
        .filter(|it| it.compilation == Compilation::Failed)
        .map(|it| Subject::Object(ObjectKind::Shader, it.name));
    let subjects =
        if succeeded { Vec::new() } else { failed.chain([Subject::Object(ObjectKind::Program, name)]).collect() };
    report(context, live, findings, &shaders, subjects);
}

/// Only the first finding is about `subjects`, so that the others do not fold under it.
fn report(context: &mut Context, live: &Live, findings: Vec<Finding>, shaders: &[Linked], mut subjects: Vec<Subject>) {
    let origin = Origin { call: Some(&live.call), site: live.exact_site(), acted_on: None };
    context.view_with(false, |view, claims| {
        for finding in findings {
            let (rule, severity) = (finding.rule.clone(), finding.severity);
            let diagnosis = Diagnosis {
                distinction: finding.shader.first().map_or(&finding.message, |line| &line.text).clone(),
                sources: shaders.iter().map(|it| (it.label.clone(), it.source.text().to_owned())).collect(),
                subjects: std::mem::take(&mut subjects),
                finding,
                ..Diagnosis::default()
            };
            reporter::report_named(view, claims, (&rule, severity), diagnosis, origin);
        }
    });
}
