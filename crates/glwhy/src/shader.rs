//! A compile and a link that explain their failures.

use crate::{Context, Error, Findings, Object, Result};
use glwhy_collect::{Collector, InProcessResolver, ProcessKey};
use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use glwhy_gl::info_log::{LogKind, read_whole};
use glwhy_glsl::{Attached, Compilation, Driver, Link, ShaderStage, Source, SourceString};
use glwhy_protocol::events::{Distinction, Event, Observation, ObservationId};
use glwhy_report::{Finding, SiteId};
use std::sync::PoisonError;

/// A shader as the driver holds it.
struct Compiled {
    label: String,
    source: Source,
    succeeded: bool,
    log: Vec<u8>,
}

impl Context {
    /// Gives a shader its source strings and compiles it. A success returns the compiler's warnings, if it had any.
    ///
    /// ```
    /// # use glow::HasContext;
    /// # let (_window, gl, toolkit) = glwhy_testkit::doc_context!();
    /// let shader = unsafe { gl.create_shader(glow::FRAGMENT_SHADER) }.unwrap();
    /// let body = "out vec4 colour;\nvoid main() { color = vec4(1.0); }\n";
    /// let error = toolkit.compile(shader.0.get(), &["#version 330 core\n", body]).unwrap_err();
    /// eprintln!("{error}");
    /// assert!(error.to_string().contains("3 | void main() { color = vec4(1.0); }"));
    /// ```
    ///
    /// # Errors
    /// [`Error::Shader`], which names the cause and prints the lines at fault, and those of
    /// [`info_log`](Self::info_log).
    pub fn compile(&self, shader: u32, strings: &[impl AsRef<[u8]>]) -> Result<Findings> {
        let strings: Vec<&[u8]> = strings.iter().map(AsRef::as_ref).collect();
        let (length, limit) = (strings.iter().map(|string| string.len()).sum::<usize>(), i32::MAX as usize);
        if length.max(strings.len()) > limit {
            return Err(Error::TooLong { length, limit });
        }
        let (gl, ..) = self.logged(Object::Shader(shader))?;
        let pointers: Vec<_> = strings.iter().map(|string| string.as_ptr().cast()).collect();
        let lengths: Vec<_> = strings.iter().map(|string| string.len() as i32).collect();
        // SAFETY: the context is current, and both arrays have an element for each string.
        let compiled = unsafe {
            gl.ShaderSource(shader, strings.len() as i32, pointers.as_ptr(), lengths.as_ptr());
            gl.CompileShader(shader);
            self.compiled(gl, shader, strings.into_iter().map(SourceString::terminated).collect())
        };
        conclude(compiled.succeeded, compiled.diagnose(&driver(gl)), &[compiled])
    }

    /// Links a program from the shaders that are attached to it. A success returns any warnings: the linker's, and
    /// glwhy's own about inputs that nothing writes.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile). If an attached shader did not compile, that is the error.
    pub fn link(&self, program: u32) -> Result<Findings> {
        let (gl, kind, _) = self.logged(Object::Program(program))?;
        // SAFETY: the context is current.
        let (succeeded, log) = unsafe {
            gl.LinkProgram(program);
            (gl.object_integer(kind, program, GL_LINK_STATUS) != 0, gl.info_log_bytes(kind, program))
        };
        // SAFETY: the context is current.
        let shaders = unsafe { self.attached(gl, program) };
        let attached: Vec<_> = shaders.iter().map(Compiled::as_attached).collect();
        let label = self.describe("program", Object::Program(program));
        let link = Link { label: &label, shaders: &attached, succeeded, log: &log, ..Link::default() };
        let driver = driver(gl);
        let failed = shaders.iter().filter(|shader| shader.as_attached().compilation == Compilation::Failed);
        let mut findings: Vec<_> = failed.flat_map(|shader| shader.diagnose(&driver)).collect();
        if findings.is_empty() {
            findings = glwhy_glsl::diagnose_link(&link, &driver);
        }
        conclude(succeeded, findings, &shaders)
    }

    /// # Safety
    /// The context must be current.
    unsafe fn attached(&self, gl: &Gl, program: u32) -> Vec<Compiled> {
        // SAFETY: the caller's promise, and each buffer has the size that is passed.
        unsafe {
            let count = gl.object_integer(LogKind::Program, program, GL_ATTACHED_SHADERS).clamp(1, 4096);
            let mut shaders = vec![0; count as usize];
            gl.GetAttachedShaders(program, count, &mut 0, shaders.as_mut_ptr());
            let read = |shader| {
                let text = read_whole(0, |size, buffer| gl.GetShaderSource(shader, size, &mut 0, buffer.cast()));
                self.compiled(gl, shader, Vec::from_iter((!text.is_empty()).then(|| SourceString::terminated(text))))
            };
            shaders.into_iter().filter(|&shader| shader != 0).map(read).collect()
        }
    }

    /// # Safety
    /// The context must be current.
    unsafe fn compiled(&self, gl: &Gl, shader: u32, strings: Vec<SourceString>) -> Compiled {
        // SAFETY: the caller's promise, and each parameter has one value.
        let ask = |parameter| unsafe { gl.object_integer(LogKind::Shader, shader, parameter) };
        let stage = ShaderStage::from_gl(ask(GL_SHADER_TYPE) as u32);
        let noun = stage.map_or_else(|| "shader".into(), |stage| format!("{stage} shader"));
        let (source, succeeded) = (Source::new(stage, strings), ask(GL_COMPILE_STATUS) != 0);
        if succeeded {
            let mut macros = self.0.macros.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: the caller's promise.
            macros.inform(&source, &driver(gl), |stage, text| unsafe { gl.compiles(stage.to_gl(), text) });
        }
        Compiled {
            label: self.describe(&noun, Object::Shader(shader)),
            source,
            succeeded,
            // SAFETY: the caller's promise.
            log: unsafe { gl.info_log_bytes(LogKind::Shader, shader) },
        }
    }

    /// Such as `fragment shader 2 "sky"`.
    fn describe(&self, noun: &str, object: Object) -> String {
        let label = self.label(object).ok().filter(|label| !label.is_empty());
        format!("{noun} {}{}", object.parts().1, label.map(|label| format!(" {label:?}")).unwrap_or_default())
    }
}

impl Compiled {
    fn diagnose(&self, driver: &Driver) -> Vec<Finding> {
        glwhy_glsl::diagnose_compile(&self.source, &self.label, self.succeeded, &self.log, driver)
    }

    fn as_attached(&self) -> Attached<'_> {
        let compilation = match (self.succeeded, self.log.is_empty()) {
            (true, _) => Compilation::Succeeded,
            (false, true) => Compilation::Never,
            (false, false) => Compilation::Failed,
        };
        Attached { label: &self.label, source: &self.source, compilation }
    }
}

fn driver(gl: &Gl) -> Driver {
    Driver { shading_language: gl.profile.glsl_version_text.clone(), core: gl.profile.is_core() }
}

fn conclude(succeeded: bool, findings: Vec<Finding>, shaders: &[Compiled]) -> Result<Findings> {
    let findings = if findings.is_empty() { Findings::default() } else { place_at_caller(findings, shaders) };
    if succeeded { Ok(findings) } else { Err(Error::Shader(findings)) }
}

/// Adds the line of the program that asked, and the files that the shaders came from.
fn place_at_caller(findings: Vec<Finding>, shaders: &[Compiled]) -> Findings {
    const MOST_FRAMES: usize = 48;
    let mut addresses = Vec::new();
    backtrace::trace(|frame| {
        addresses.push(frame.ip() as u64);
        addresses.len() < MOST_FRAMES
    });
    let (process, site) = (ProcessKey::default(), SiteId(1));
    let mut collector = Collector::new(InProcessResolver::default());
    collector.accept(process, Event::Site { id: site, addresses, script: Vec::new() });
    let sources: Vec<_> = shaders.iter().map(|shader| (shader.label.clone(), shader.source.text().into())).collect();
    for (id, finding) in (0..).zip(findings) {
        let distinction = Distinction { text: id.to_string(), ..Distinction::default() };
        let observation = Observation { finding, site, distinction, sources: sources.clone(), ..Default::default() };
        collector.accept(process, Event::Report(ObservationId(id), Box::new(observation)));
    }
    let mut findings = collector.findings(|_, _| 1);
    for finding in &mut findings {
        finding.stack.drain(..finding.stack.iter().position(|frame| frame.user).unwrap_or(0));
    }
    Findings::new(findings)
}
