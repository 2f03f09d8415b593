//! Keeps shader sources, and reports failed compiles and links whether or not the program asks.
//!
//! Asking for a status waits for the compiler. So where a driver compiles in parallel, a job waits here until it is
//! complete, the program asks about it, or a call fails.

mod report;
mod sources;

use crate::context::Context;
use crate::guard::lock;
use crate::intercept::Live;
use glwhy_checks::Call;
use glwhy_checks::history::{Linked, ProgramHistory, ShaderHistory};
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;
use glwhy_gl::{Family, Func, Function, ObjectKind};
use glwhy_glsl::{Compilation, ShaderStage, Source};
use glwhy_report::events::SiteId;
use std::sync::Arc;

/// Past this many unfinished jobs, the oldest is waited for.
const MOST_WAITING: usize = 4096;

#[derive(Default)]
pub(crate) struct Shaders {
    waiting: Vec<Job>,
    /// The program has set the number of compiler threads, so it will ask when it wants to know.
    is_parallel_on_purpose: bool,
}

/// A compile or a link whose outcome is not known yet.
struct Job {
    kind: LogKind,
    name: u32,
    function: &'static Function,
    words: Vec<u64>,
    site: SiteId,
}

impl Job {
    fn call(&self) -> Call<'_> {
        Call { function: self.function, words: &self.words, result: 0 }
    }

    fn object_kind(&self) -> ObjectKind {
        if self.kind == LogKind::Shader { ObjectKind::Shader } else { ObjectKind::Program }
    }
}

/// Whether [`after`] wants to see this function.
pub(crate) fn concerns(function: &Function) -> bool {
    use Family::*;
    matches!(function.canonical, Func::CompileShaderIncludeARB | Func::MaxShaderCompilerThreadsKHR)
        || matches!(
            function.family,
            ShaderSource
                | CompileShader
                | SpecializeShader
                | AttachShader
                | LinkProgram
                | ProgramBinary
                | CreateShaderProgramv
                | GetShaderiv
                | GetProgramiv
        )
}

pub(crate) fn after(context: &mut Context, live: &Live) {
    let (call, name) = (&live.call, live.call.words[0] as u32);
    match (call.family(), call.function.canonical) {
        (Family::ShaderSource, _) => {
            let stage = lock(&context.shared)
                .objects
                .get(context.history.context, ObjectKind::Shader, name)
                .map(|it| it.target);
            // SAFETY: the driver has just read these arrays and strings.
            let source = unsafe {
                sources::copy(stage.and_then(ShaderStage::from_gl), call.int_at(1), call.words[2], call.words[3])
            };
            with_shader(context, name, |shader| shader.source = source);
        }
        (Family::CompileShader, _) | (_, Func::CompileShaderIncludeARB) => {
            with_shader(context, name, |shader| (shader.compiled, shader.succeeded) = (shader.source.clone(), None));
            begin(context, live, LogKind::Shader, name);
        }
        (Family::SpecializeShader, _) => {
            with_shader(context, name, |shader| {
                (shader.source, shader.compiled, shader.succeeded) = (None, None, None)
            });
            begin(context, live, LogKind::Shader, name);
        }
        (Family::AttachShader, _) => with_shader(context, call.words[1] as u32, |shader| shader.was_attached = true),
        (Family::LinkProgram, _) => {
            let shaders = context.view(|view, _| sources::attached(view, name));
            with_program(context, name, |program| program.shaders = shaders.unwrap_or_default());
            begin(context, live, LogKind::Program, name);
        }
        (Family::CreateShaderProgramv, _) if call.result as u32 != 0 => {
            let (program, stage) = (call.result as u32, ShaderStage::from_gl(name));
            // SAFETY: the driver has just read the array and its strings.
            let source = unsafe { sources::copy(stage, call.int_at(1), call.words[2], 0) };
            let label = format!("the {} shader of program {program}", stage.map_or("one", ShaderStage::name));
            let linked = |source: Arc<Source>| Linked { name: 0, label, source, compilation: Compilation::Succeeded };
            with_program(context, program, |program| program.shaders = source.map(linked).into_iter().collect());
            begin(context, live, LogKind::Program, program);
        }
        // A binary that is refused is routine: the program is expected to fall back on its sources.
        (Family::ProgramBinary, _) => {
            context.shaders.waiting.retain(|job| job.name != name);
            with_program(context, name, |program| program.shaders.clear());
        }
        (Family::GetShaderiv | Family::GetProgramiv, _) => {
            settle_where(context, |context, job| job.name == name && is_complete(context, job))
        }
        (_, Func::MaxShaderCompilerThreadsKHR) => context.shaders.is_parallel_on_purpose = name != 0,
        _ => {}
    }
}

/// Reports on the jobs that have finished, without waiting for any.
pub(crate) fn poll(context: &mut Context) {
    settle_where(context, is_complete);
}

/// Waits for every job. A call has failed, perhaps only because one of them did.
pub(crate) fn settle(context: &mut Context) {
    settle_where(context, |_, _| true);
}

fn begin(context: &mut Context, live: &Live, kind: LogKind, name: u32) {
    let job =
        Job { kind, name, function: live.call.function, words: live.call.words.to_vec(), site: live.exact_site() };
    // Shaders and programs share their names.
    context.shaders.waiting.retain(|earlier| earlier.name != name);
    if !context.shaders.is_parallel_on_purpose && is_complete(context, &job) {
        return conclude(context, &job);
    }
    context.shaders.waiting.push(job);
    if context.shaders.waiting.len() > MOST_WAITING {
        let oldest = context.shaders.waiting.remove(0);
        conclude(context, &oldest);
    }
}

fn settle_where(context: &mut Context, is_due: impl Fn(&mut Context, &Job) -> bool) {
    if context.shaders.waiting.is_empty() || !context.can_ask() {
        return;
    }
    let waiting = std::mem::take(&mut context.shaders.waiting);
    let (due, rest): (Vec<_>, _) = waiting.into_iter().partition(|job| is_due(context, job));
    context.shaders.waiting = rest;
    due.iter().for_each(|job| conclude(context, job));
}

fn is_complete(context: &mut Context, job: &Job) -> bool {
    let offers = |name| context.gl.profile.has_extension(name);
    if !offers("GL_KHR_parallel_shader_compile") && !offers("GL_ARB_parallel_shader_compile") || !exists(context, job) {
        return true;
    }
    // SAFETY: the context is current.
    let asked = context.quietly(|it| unsafe { it.gl.object_integer(job.kind, job.name, GL_COMPLETION_STATUS_KHR) });
    asked.is_some_and(|complete| complete != 0)
}

/// A deleted shader lives on only while it is attached, and its name may have gone to a new object.
fn exists(context: &mut Context, job: &Job) -> bool {
    context.view(|view, _| {
        let begun = view
            .object(job.object_kind(), job.name)
            .is_some_and(|object| object.shader.is_some() || object.program.is_some());
        begun && view.exists(job.object_kind(), job.name) == Some(true)
    })
}

fn conclude(context: &mut Context, job: &Job) {
    if !exists(context, job) {
        return;
    }
    let status = if job.kind == LogKind::Shader { GL_COMPILE_STATUS } else { GL_LINK_STATUS };
    // SAFETY: the context is current.
    let ask = |it: &mut Context| unsafe {
        (it.gl.object_integer(job.kind, job.name, status) != 0, it.gl.info_log_bytes(job.kind, job.name))
    };
    let Some((succeeded, log)) = context.quietly(ask) else { return };
    if job.kind == LogKind::Shader {
        with_shader(context, job.name, |shader| shader.succeeded = Some(succeeded));
        return report::compiled(context, job, succeeded, &log);
    }
    // The link is over, so its shaders' compiles are too.
    let names: Vec<_> =
        with_program(context, job.name, |program| program.shaders.iter().map(|shader| shader.name).collect());
    settle_where(context, |_, other| names.contains(&other.name));
    report::linked(context, job, succeeded, &log);
}

fn with_shader<R>(context: &Context, name: u32, work: impl FnOnce(&mut ShaderHistory) -> R) -> R {
    work(
        lock(&context.shared)
            .objects
            .entry(context.history.context, ObjectKind::Shader, name)
            .shader
            .get_or_insert_default(),
    )
}

fn with_program<R>(context: &Context, name: u32, work: impl FnOnce(&mut ProgramHistory) -> R) -> R {
    work(
        lock(&context.shared)
            .objects
            .entry(context.history.context, ObjectKind::Program, name)
            .program
            .get_or_insert_default(),
    )
}
