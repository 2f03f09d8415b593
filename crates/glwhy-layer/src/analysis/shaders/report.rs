//! Has the outcome of a compile or a link explained, and ties the findings to the program's calls.

use super::{Job, sources, with_program};
use crate::base::sealing::Open;
use crate::report::{Origin, Reporter};
use crate::tracker::Tracker;
use glwhy_checks::history::{Linked, Object};
use glwhy_checks::rules::target::past_target_limit::input_topic;
use glwhy_checks::{CONTEXT_TOPIC, Diagnosis, Subject, View};
use glwhy_gl::consts::GL_COMPILE_STATUS;
use glwhy_gl::info_log::LogKind;
use glwhy_gl::{Family, Func, Gl, ObjectKind};
use glwhy_glsl::{
    Attached, Blame, Compilation, DriverMacros, Link, Porter, ShaderStage, Source, diagnose_compile, diagnose_link,
    parse_log,
};
use glwhy_report::{Finding, Severity};
use glwhy_target::Context;

pub(super) fn compiled(tracker: &mut Tracker, reporter: &mut Reporter, job: &Job, succeeded: bool, log: &[u8]) {
    tracker.view(|view| {
        let shader = sources::as_compiled(view, job.name);
        let findings = match &shader {
            Some(shader) => {
                diagnose_compile(shader.source.open(), &shader.label, succeeded, log, &sources::driver(view.profile()))
            }
            None => glwhy_glsl::compile_without_source(&sources::label(view, job.name), succeeded, log),
        };
        let spoilt = [Subject::Object(ObjectKind::Shader, job.name)];
        Build { view, reporter, job, shaders: shader.as_slice(), spare: &[] }.report(findings, &spoilt);
    });
}

pub(super) fn linked(tracker: &mut Tracker, reporter: &mut Reporter, job: &Job, succeeded: bool, log: &[u8]) {
    let (mut shaders, captured) =
        with_program(tracker, job.name, |program| (program.shaders.clone(), program.captured.clone()));
    let program = Subject::Object(ObjectKind::Program, job.name);
    if !succeeded && let Some((shader, log)) = failure_not_yet_told(tracker, &mut shaders) {
        return tracker.view(|view| {
            let findings =
                diagnose_compile(shader.source.open(), &shader.label, false, &log, &sources::driver(view.profile()));
            let spoilt = [Subject::Object(ObjectKind::Shader, shader.name), program];
            Build { view, reporter, job, shaders: &[shader], spare: &[] }.report(findings, &spoilt);
        });
    }
    tracker.view(|view| {
        let label = view.title(ObjectKind::Program, job.name);
        let is_unknown =
            shaders.is_empty() && view.driver.attached_shaders(job.name).is_none_or(|names| !names.is_empty());
        let spare = if succeeded { Vec::new() } else { sources::unattached(view) };
        let (attached, unattached) = (as_attached(&shaders), as_attached(&spare));
        let link =
            Link { label: &label, shaders: &attached, unattached: &unattached, captured: &captured, succeeded, log };
        let is_compile_log = || parse_log(log).entries.iter().any(|entry| entry.line.is_some());
        let findings = match &shaders[..] {
            // `glCreateShaderProgramv` compiles and links in one call.
            [only] if only.name == 0 && (is_compile_log() || succeeded && log.is_empty()) => {
                diagnose_compile(only.source.open(), &only.label, succeeded, log, &sources::driver(view.profile()))
            }
            _ if is_unknown || shaders.is_empty() && job.function.family == Family::CreateShaderProgramv => {
                glwhy_glsl::link_without_sources(&label, succeeded, log)
            }
            _ => diagnose_link(&link, &sources::driver(view.profile())),
        };
        let unusable = shaders.iter().filter(|shader| shader.compilation != Compilation::Succeeded);
        let mut spoilt: Vec<_> =
            unusable.map(|shader| Subject::Object(ObjectKind::Shader, shader.name)).chain([program]).collect();
        if is_unknown {
            let names = view.driver.attached_shaders(job.name).unwrap_or_default().into_iter();
            let failed =
                |&name: &u32| view.ask(Func::GetShaderiv, &[name, GL_COMPILE_STATUS]).is_some_and(|it| it.int() == 0);
            spoilt.extend(
                names.filter(|_| !succeeded).filter(failed).map(|name| Subject::Object(ObjectKind::Shader, name)),
            );
        }
        if findings.first().is_some_and(|finding| Blame::of(&finding.rule) == Blame::Attachment) {
            spoilt.push(Subject::Setup(ObjectKind::Program, job.name));
        }
        Build { view, reporter, job, shaders: &shaders, spare: &spare }.report(findings, &spoilt);
    });
}

pub(super) fn ported(
    tracker: &mut Tracker,
    reporter: &mut Reporter,
    job: &Job,
    shaders: &[Linked],
    (target, macros): (&Context, &mut DriverMacros),
) {
    tracker.view_and_call(|view, gl| {
        // SAFETY: the context is current, outside glBegin.
        let mut compile = |stage: ShaderStage, text: &str| unsafe { gl.try_compile(stage.to_gl(), text) };
        let (driver, extensions) = (&sources::driver(view.profile()), &view.profile().extensions);
        let mut porter = Porter { target, driver, extensions, macros, compile: &mut compile };
        // `glCreateShaderProgramv` compiles and links in one call.
        let compiled = shaders.iter().filter(|it| job.kind == LogKind::Shader || it.name == 0);
        let mut findings: Vec<_> = compiled.flat_map(|it| porter.judge_shader(it.source.open(), &it.label)).collect();
        if job.kind == LogKind::Program {
            findings.extend(porter.judge_program(&as_attached(shaders), &view.title(ObjectKind::Program, job.name)));
        }
        for finding in findings {
            // Every shader has the same version, so only one with more to change is a finding of its own.
            let is_only_version = Blame::of(&finding.rule) == Blame::Context && finding.shader.len() == 1;
            let topic = if is_only_version { Some(CONTEXT_TOPIC) } else { input_topic(&finding.message) };
            // Each program that passes a limit is a mistake of its own.
            let topic = topic.filter(|&it| is_only_version || reporter.causes.root(view, it).is_none());
            Build { view, reporter, job, shaders, spare: &[] }.report(vec![finding], topic.as_slice());
        }
    });
}

fn as_attached(shaders: &[Linked]) -> Vec<Attached<'_>> {
    shaders
        .iter()
        .map(|it| Attached { label: &it.label, source: it.source.open(), compilation: it.compilation })
        .collect()
}

/// Looks again at the shaders of a failed link, and returns one whose failure is news, with its log. Mesa may take a
/// compile on trust from its cache and only do it at the link. And a shader that was deleted while it was compiling
/// took its log with it, so a copy is compiled.
fn failure_not_yet_told(tracker: &mut Tracker, shaders: &mut [Linked]) -> Option<(Linked, Vec<u8>)> {
    let mut trusted =
        shaders.iter_mut().filter(|shader| shader.compilation == Compilation::Succeeded && shader.name != 0);
    trusted.find_map(|shader| {
        let name = shader.name;
        let (known, is_there) = tracker.view(|view| {
            let history = view.object(ObjectKind::Shader, name).and_then(|object| object.shader.as_ref());
            let history = history.filter(|history| history.compiled.as_ref() == Some(&shader.source));
            (
                history.and_then(|it| it.succeeded),
                history.is_some() && view.exists(ObjectKind::Shader, name) == Some(true),
            )
        });
        if known == Some(false) {
            shader.compilation = Compilation::Failed;
            return None;
        }
        let log = match is_there {
            // SAFETY: the context is current.
            true => tracker.quietly(|it| unsafe { log_of_failure(&it.gl, name) })?,
            false => log_of_failing_copy(tracker, shader.source.open()),
        };
        Some((shader.clone(), log?))
    })
}

/// A shader's log, if it did not compile. The context must be current.
unsafe fn log_of_failure(gl: &Gl, shader: u32) -> Option<Vec<u8>> {
    // SAFETY: the caller's promise.
    unsafe {
        let failed = shader != 0 && gl.object_integer(LogKind::Shader, shader, GL_COMPILE_STATUS) == 0;
        failed.then(|| gl.info_log_bytes(LogKind::Shader, shader))
    }
}

fn log_of_failing_copy(tracker: &mut Tracker, source: &Source) -> Option<Vec<u8>> {
    let stage = source.stage()?.to_gl();
    let strings: Vec<_> = source.strings().iter().map(|string| string.bytes.as_ptr()).collect();
    let lengths: Vec<_> = source.strings().iter().map(|string| string.bytes.len() as i32).collect();
    // SAFETY: the context is current, and each string has the length that is passed.
    tracker.quietly(|it| unsafe {
        let copy = it.gl.CreateShader(stage);
        it.gl.ShaderSource(copy, strings.len() as i32, strings.as_ptr().cast(), lengths.as_ptr());
        it.gl.CompileShader(copy);
        let log = log_of_failure(&it.gl, copy);
        it.gl.DeleteShader(copy);
        log
    })?
}

/// A compile or a link, with the shaders that it was about.
struct Build<'a> {
    view: View<'a>,
    reporter: &'a mut Reporter,
    job: &'a Job,
    shaders: &'a [Linked],
    /// Shaders that were never attached.
    spare: &'a [Linked],
}

impl Build<'_> {
    /// Only the first error is about `spoilt`, so that the other findings do not fold under it.
    fn report(self, findings: Vec<Finding>, mut spoilt: &[Subject]) {
        let call = self.job.call();
        for finding in findings {
            let (rule, severity) = (finding.rule.clone(), finding.severity);
            let quoted =
                self.shaders.iter().filter(|shader| finding.shader.iter().any(|line| line.origin == shader.label));
            // The same faulty line is one mistake in however many shaders, as when a file is loaded again.
            let distinction = finding
                .shader
                .first()
                .map_or_else(|| finding.message.clone(), |line| format!("{} {}", line.text, line.message));
            let diagnosis = Diagnosis {
                distinction,
                sources: quoted.map(|shader| (shader.label.clone(), shader.source.clone())).collect(),
                subjects: if severity == Severity::Error { std::mem::take(&mut spoilt).to_vec() } else { Vec::new() },
                finding,
                ..Diagnosis::default()
            };
            let origin = Origin::of(&call, self.job.site);
            let diagnosis = self.with_earlier_calls(diagnosis, Blame::of(&rule));
            self.reporter.report(self.view, (&rule, severity), diagnosis, origin);
        }
    }

    fn with_earlier_calls(&self, diagnosis: Diagnosis, blame: Blame) -> Diagnosis {
        let object = |shader: &Linked| self.view.object(ObjectKind::Shader, shader.name);
        let given = |diagnosis: Diagnosis, shader: &Linked| {
            diagnosis.related(
                object(shader).and_then(|it| it.last(Family::ShaderSource)),
                format!("{} got its source here", shader.label),
            )
        };
        let made = |diagnosis: Diagnosis, shader: &Linked| {
            diagnosis
                .related(object(shader).and_then(|it| it.made.as_ref()), format!("{} was created here", shader.label))
        };
        let is_named = |shader: &&Linked| {
            let finding = &diagnosis.finding;
            finding.shader.iter().any(|line| line.origin == shader.label)
                || finding
                    .notes
                    .iter()
                    .chain([&finding.message])
                    .any(|text| text.contains(&format!("{} ", shader.label)))
        };
        let named: Vec<_> = self.shaders.iter().chain(self.spare).filter(is_named).collect();
        match blame {
            Blame::Code | Blame::Context => diagnosis,
            Blame::Delivery => named.into_iter().fold(diagnosis, given),
            Blame::Attachment => named.into_iter().fold(diagnosis, made),
            Blame::Stage => named.into_iter().fold(diagnosis, |diagnosis, shader| {
                made(given(diagnosis, shader), shader).note_if(self.twin_of(shader))
            }),
        }
    }

    fn twin_of(&self, shader: &Linked) -> Option<String> {
        let is_twin = |object: &Object| {
            let source = object.shader.as_ref().and_then(|it| it.source.as_ref());
            source.is_some_and(|source| source.stage() != shader.source.stage() && source.has_text_of(&shader.source))
        };
        let twins = self.view.objects.visible(self.view.history.context).filter(|(_, _, object)| is_twin(object));
        Some(format!(
            "{} was given the very same text",
            sources::label(self.view, twins.map(|(_, name, _)| name).min()?)
        ))
    }
}
