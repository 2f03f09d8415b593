//! Keeps shader sources, and reports failed compiles and links whether or not the program asks.
//!
//! Asking for a status waits for the compiler. So where a driver compiles in parallel, a job waits here until it is
//! complete, the program asks about it, or a call fails.

mod report;
mod skipped;
mod sources;

use crate::base::call::InterceptedCall;
use crate::report::Reporter;
use crate::tracker::Tracker;
use glwhy_checks::Call;
use glwhy_checks::history::{Linked, ProgramHistory, ShaderHistory};
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;
use glwhy_gl::{Family, Func, Function, ObjectKind};
use glwhy_glsl::{Compilation, DriverMacros, Sealed, ShaderStage};
use glwhy_report::SiteId;
use glwhy_target::Context;

/// Past this many unfinished jobs, the oldest is waited for.
const MOST_WAITING: usize = 4096;

#[derive(Default)]
pub struct Shaders {
    waiting: Vec<Job>,
    macros: DriverMacros,
    /// The program has set the number of compiler threads, so it will ask when it wants to know.
    is_parallel_on_purpose: bool,
    skipped: skipped::Skipped,
    target: Option<&'static Context>,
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

/// Whether [`Shaders::after`] wants to see this function.
pub fn concerns(function: &Function) -> bool {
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

impl Shaders {
    pub fn new(target: Option<&'static Context>) -> Self {
        Self { target, ..Self::default() }
    }

    pub fn after(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, intercepted: &InterceptedCall) {
        let (call, name) = (&intercepted.call, intercepted.call.words[0] as u32);
        match (call.family(), call.function.canonical) {
            (Family::ShaderSource, _) => {
                let stage = tracker
                    .group
                    .objects
                    .lock()
                    .get(tracker.history.context, ObjectKind::Shader, name)
                    .map(|it| it.target);
                // SAFETY: the driver has just read these arrays and strings.
                let source = unsafe {
                    sources::copy(stage.and_then(ShaderStage::from_gl), call.int_at(1), call.words[2], call.words[3])
                };
                with_shader(tracker, name, |shader| shader.source = source);
            }
            (Family::CompileShader, _) | (_, Func::CompileShaderIncludeARB) => {
                let source = with_shader(tracker, name, |shader| {
                    (shader.compiled, shader.succeeded) = (shader.source.clone(), None);
                    shader.source.clone()
                });
                source.inspect(|source| sources::inform(tracker, &mut self.macros, source));
                self.begin(tracker, reporter, intercepted, LogKind::Shader, name);
            }
            (Family::SpecializeShader, _) => {
                with_shader(tracker, name, |shader| {
                    (shader.source, shader.compiled, shader.succeeded) = (None, None, None)
                });
                self.begin(tracker, reporter, intercepted, LogKind::Shader, name);
            }
            (Family::AttachShader, _) => {
                with_shader(tracker, call.words[1] as u32, |shader| shader.was_attached = true)
            }
            (Family::LinkProgram, _) => {
                let shaders = tracker.view(|view| sources::attached(view, name));
                with_program(tracker, name, |program| program.shaders = shaders.unwrap_or_default());
                self.begin(tracker, reporter, intercepted, LogKind::Program, name);
            }
            (Family::CreateShaderProgramv, _) if call.result as u32 != 0 => {
                let (program, stage) = (call.result as u32, ShaderStage::from_gl(name));
                // SAFETY: the driver has just read the array and its strings.
                let source = unsafe { sources::copy(stage, call.int_at(1), call.words[2], 0) };
                let source = source.inspect(|source| sources::inform(tracker, &mut self.macros, source));
                let label = format!("the {} shader of program {program}", stage.map_or("one", ShaderStage::name));
                let linked = |source: Sealed| Linked { name: 0, label, source, compilation: Compilation::Succeeded };
                with_program(tracker, program, |program| program.shaders = source.map(linked).into_iter().collect());
                self.begin(tracker, reporter, intercepted, LogKind::Program, program);
            }
            // A binary that is refused is routine: the program is expected to fall back on its sources.
            (Family::ProgramBinary, _) => {
                self.waiting.retain(|job| job.name != name);
                with_program(tracker, name, |program| program.shaders.clear());
            }
            (Family::GetShaderiv | Family::GetProgramiv, _) => {
                self.settle_where(tracker, reporter, |tracker, job| job.name == name && is_complete(tracker, job))
            }
            (_, Func::MaxShaderCompilerThreadsKHR) => self.is_parallel_on_purpose = name != 0,
            _ => {}
        }
    }

    /// Reports on the jobs that have finished, without waiting for any.
    pub fn poll(&mut self, tracker: &mut Tracker, reporter: &mut Reporter) {
        self.settle_where(tracker, reporter, is_complete);
    }

    /// Waits for every job. A call has failed, perhaps only because one of them did.
    pub fn settle(&mut self, tracker: &mut Tracker, reporter: &mut Reporter) {
        self.settle_where(tracker, reporter, |_, _| true);
    }

    fn begin(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        kind: LogKind,
        name: u32,
    ) {
        let job = Job {
            kind,
            name,
            function: intercepted.call.function,
            words: intercepted.call.words.to_vec(),
            site: intercepted.exact_site(),
        };
        // Shaders and programs share their names.
        self.waiting.retain(|earlier| earlier.name != name);
        if !self.is_parallel_on_purpose && is_complete(tracker, &job) {
            return self.conclude(tracker, reporter, &job);
        }
        self.waiting.push(job);
        if self.waiting.len() > MOST_WAITING {
            let oldest = self.waiting.remove(0);
            self.conclude(tracker, reporter, &oldest);
        }
    }

    fn settle_where(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        is_due: impl Fn(&mut Tracker, &Job) -> bool,
    ) {
        if self.waiting.is_empty() || !tracker.can_ask() {
            return;
        }
        let waiting = std::mem::take(&mut self.waiting);
        let (due, rest): (Vec<_>, _) = waiting.into_iter().partition(|job| is_due(tracker, job));
        self.waiting = rest;
        due.iter().for_each(|job| self.conclude(tracker, reporter, job));
    }

    fn conclude(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, job: &Job) {
        if !exists(tracker, job) {
            return;
        }
        let status = if job.kind == LogKind::Shader { GL_COMPILE_STATUS } else { GL_LINK_STATUS };
        // SAFETY: the context is current.
        let ask = |it: &mut Tracker| unsafe {
            (it.gl.object_integer(job.kind, job.name, status) != 0, it.gl.info_log_bytes(job.kind, job.name))
        };
        let Some((succeeded, log)) = tracker.quietly(ask) else { return };
        if job.kind == LogKind::Shader {
            with_shader(tracker, job.name, |shader| shader.succeeded = Some(succeeded));
            report::compiled(tracker, reporter, job, succeeded, &log);
            let shader = self
                .target
                .filter(|_| succeeded)
                .and_then(|_| tracker.view(|view| sources::as_compiled(view, job.name)));
            return self.judge(tracker, reporter, job, shader.as_slice());
        }
        // The link is over, so its shaders' compiles are too.
        let shaders = with_program(tracker, job.name, |program| program.shaders.clone());
        self.settle_where(tracker, reporter, |_, other| shaders.iter().any(|shader| shader.name == other.name));
        if succeeded {
            self.skipped.count(tracker.history.context, &shaders);
        }
        report::linked(tracker, reporter, job, succeeded, &log);
        self.judge(tracker, reporter, job, if succeeded { &shaders } else { &[] });
    }

    /// Holds the shaders of a job that succeeded against the target.
    fn judge(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, job: &Job, shaders: &[Linked]) {
        if let Some(target) = self.target.filter(|_| !shaders.is_empty()) {
            report::ported(tracker, reporter, job, shaders, (target, &mut self.macros));
        }
    }
}

fn is_complete(tracker: &mut Tracker, job: &Job) -> bool {
    let offers = |name| tracker.gl.profile.has_extension(name);
    if !offers("GL_KHR_parallel_shader_compile") && !offers("GL_ARB_parallel_shader_compile") || !exists(tracker, job) {
        return true;
    }
    // SAFETY: the context is current.
    let asked = tracker.quietly(|it| unsafe { it.gl.object_integer(job.kind, job.name, GL_COMPLETION_STATUS_KHR) });
    asked.is_some_and(|complete| complete != 0)
}

/// A deleted shader lives on only while it is attached, and its name may have gone to a new object.
fn exists(tracker: &mut Tracker, job: &Job) -> bool {
    tracker.view(|view| {
        let begun = view
            .object(job.object_kind(), job.name)
            .is_some_and(|object| object.shader.is_some() || object.program.is_some());
        begun && view.exists(job.object_kind(), job.name) == Some(true)
    })
}

fn with_shader<R>(tracker: &Tracker, name: u32, work: impl FnOnce(&mut ShaderHistory) -> R) -> R {
    work(
        tracker
            .group
            .objects
            .lock()
            .entry(tracker.history.context, ObjectKind::Shader, name)
            .shader
            .get_or_insert_default(),
    )
}

fn with_program<R>(tracker: &Tracker, name: u32, work: impl FnOnce(&mut ProgramHistory) -> R) -> R {
    work(
        tracker
            .group
            .objects
            .lock()
            .entry(tracker.history.context, ObjectKind::Program, name)
            .program
            .get_or_insert_default(),
    )
}
