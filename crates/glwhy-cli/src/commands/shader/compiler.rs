//! Compiles and links on the real driver.

use crate::driver::Flavour;
use crate::system::contexts::Contexts;
use glwhy_gl::Gl;
use glwhy_gl::consts::{GL_COMPILE_STATUS, GL_LINK_STATUS};
use glwhy_gl::info_log::LogKind;
use glwhy_glsl::{
    Attached, Compilation, Driver, DriverMacros, Link, Porter, ShaderStage, Source, Version, diagnose_compile,
    diagnose_link,
};
use glwhy_report::{ContextInfo, Finding, Severity};
use glwhy_target::{Api, Context, Language, Request, Target};

pub struct Outcome {
    pub findings: Vec<Finding>,
    pub context: ContextInfo,
    /// What was done and how it went, in a few words.
    pub summary: String,
}

pub struct Compiler {
    contexts: Option<Contexts>,
    pub target: Option<Target>,
}

impl Compiler {
    pub fn new(target: Option<Target>) -> Self {
        Self { contexts: None, target }
    }

    pub fn check(&mut self, shaders: &[(String, Source)], es: bool) -> anyhow::Result<Outcome> {
        let contexts = match &mut self.contexts {
            Some(contexts) => contexts,
            none => none.insert(Contexts::open()?),
        };
        let sources = || shaders.iter().map(|(_, source)| source);
        let is_only_es = self.target.as_ref().is_some_and(|it| it.contexts.iter().all(|it| it.api == Api::Es));
        // With no `#version`, a shader is in the language of whichever context it meets.
        let es = es || is_only_es && sources().all(|source| source.scan().version().is_none());
        let flavour = if es { Flavour::Es } else { flavour(sources()) };
        let target = self.target.as_ref().map(|target| context_for(target, flavour, sources()));
        contexts.with_context(flavour, |gl| {
            let profile = &gl.profile;
            let driver = Driver { shading_language: profile.glsl_version_text.clone(), core: profile.is_core() };
            let (mut findings, mut names, mut failed) = (Vec::new(), Vec::new(), 0);
            let mut macros = DriverMacros::default();
            for (label, source) in shaders {
                // SAFETY: `with_context` keeps the context current.
                let compiled = unsafe { compile(gl, source) };
                let (name, succeeded, log) = compiled.ok_or_else(|| {
                    anyhow::anyhow!(
                        "cannot compile {label}: this machine's {profile} has no {} shaders",
                        source.stage().map_or("such", ShaderStage::name)
                    )
                })?;
                // SAFETY: as above.
                macros.inform(source, &driver, |stage, text| unsafe { gl.compiles(stage.to_gl(), text) });
                findings.extend(diagnose_compile(source, label, succeeded, &log, &driver));
                names.push(name);
                failed += usize::from(!succeeded);
            }
            let mut is_linked = false;
            let mut summary = match (shaders.len(), failed) {
                (1, 0) => format!("{} compiles", shaders[0].0),
                (1, _) => format!("{} does not compile", shaders[0].0),
                (all, 1..) => format!("{failed} of {all} shaders failed to compile"),
                (all, 0) if !is_one_program(sources()) => {
                    format!("{all} shaders compile; they are not one program, so they were not linked")
                }
                (all, 0) => {
                    // SAFETY: as above.
                    let (succeeded, log) = unsafe { link(gl, &names) };
                    let attached = attached(shaders);
                    let link =
                        Link { label: "the program", shaders: &attached, succeeded, log: &log, ..Link::default() };
                    findings.extend(diagnose_link(&link, &driver));
                    is_linked = succeeded;
                    format!("{all} shaders compile{}", if succeeded { " and link" } else { ", but do not link" })
                }
            };
            if let Some(target) = target.filter(|_| failed == 0) {
                // SAFETY: as above.
                let judged = unsafe { judge(gl, (target, &driver), &mut macros, shaders, is_linked) };
                let fails = judged.iter().any(|finding| finding.severity == Severity::Error);
                summary +=
                    &format!(" here, {} {target}", if fails { "but not on" } else { "and nothing is amiss for" });
                findings.extend(judged);
            }
            let (vendor, renderer) = (profile.vendor.clone(), profile.renderer.clone());
            let context = ContextInfo { version: profile.to_string(), vendor, renderer, ..ContextInfo::default() };
            Ok(Outcome { findings, context, summary })
        })?
    }
}

/// The target's context that takes these shaders, or else the nearest.
fn context_for<'t, 'a>(target: &'t Target, flavour: Flavour, sources: impl Iterator<Item = &'a Source>) -> &'t Context {
    let api = match flavour {
        Flavour::Core => Api::Core,
        Flavour::Compatibility => Api::Compatibility,
        Flavour::Es => Api::Es,
    };
    let version_of = |source: &Source| source.scan().version().unwrap_or(Version::default_for(api == Api::Es));
    let languages: Vec<Language> = sources.map(|source| version_of(source).into()).collect();
    let taking = target.contexts.iter().filter(|context| languages.iter().all(|it| context.languages.contains(it)));
    let version = if languages.iter().any(|it| it.number > 120) { (3, 0) } else { (2, 0) };
    taking.max_by_key(|context| context.api == api).unwrap_or_else(|| target.nearest(Request { api, version }))
}

/// What a target makes of shaders that have compiled. The context must be current.
unsafe fn judge(
    gl: &Gl,
    (target, driver): (&Context, &Driver),
    macros: &mut DriverMacros,
    shaders: &[(String, Source)],
    is_one_program: bool,
) -> Vec<Finding> {
    // SAFETY: the caller's promise.
    let mut compile = |stage: ShaderStage, text: &str| unsafe { gl.try_compile(stage.to_gl(), text) };
    let mut porter = Porter { target, driver, extensions: &gl.profile.extensions, macros, compile: &mut compile };
    let mut findings: Vec<_> = shaders.iter().flat_map(|(label, source)| porter.judge_shader(source, label)).collect();
    let attached = attached(shaders);
    for program in attached.chunks(if is_one_program { shaders.len() } else { 1 }) {
        findings.extend(porter.judge_program(program, if is_one_program { "the program" } else { program[0].label }));
    }
    findings
}

fn attached(shaders: &[(String, Source)]) -> Vec<Attached<'_>> {
    shaders.iter().map(|(label, source)| Attached { label, source, compilation: Compilation::Succeeded }).collect()
}

/// The kind of context that the `#version` lines ask for.
fn flavour<'a>(sources: impl Iterator<Item = &'a Source>) -> Flavour {
    let asks = |source: &Source| {
        let scan = source.scan();
        let profile = scan.directive("version").and_then(|version| version.arguments.get(1)).map(|word| word.text);
        match scan.version() {
            Some(version) if version.es => Flavour::Es,
            Some(version) if version.number >= 150 && profile != Some("compatibility") => Flavour::Core,
            _ => Flavour::Compatibility,
        }
    };
    sources.map(asks).max().unwrap_or(Flavour::Compatibility)
}

/// False for a list such as `*.frag`, in which a stage has two entry points, or compute is mixed with drawing.
fn is_one_program<'a>(sources: impl Iterator<Item = &'a Source>) -> bool {
    let mut entries: Vec<_> =
        sources.filter(|source| source.scan().function("main").is_some()).map(Source::stage).collect();
    entries.sort();
    entries.windows(2).all(|pair| pair[0] != pair[1] && pair[1] != Some(ShaderStage::Compute))
}

/// The shader's name, status and log, or nothing if the context lacks the stage. The context must be current.
unsafe fn compile(gl: &Gl, source: &Source) -> Option<(u32, bool, Vec<u8>)> {
    let text: Vec<u8> = source.strings().iter().flat_map(|string| string.bytes.iter().copied()).collect();
    // SAFETY: the caller's promise; the one string has the length that is passed.
    unsafe {
        let shader = Some(gl.CreateShader(source.stage()?.to_gl())).filter(|&name| name != 0)?;
        gl.ShaderSource(shader, 1, &text.as_ptr().cast(), &(text.len() as i32));
        gl.CompileShader(shader);
        let succeeded = gl.object_integer(LogKind::Shader, shader, GL_COMPILE_STATUS) != 0;
        Some((shader, succeeded, gl.info_log_bytes(LogKind::Shader, shader)))
    }
}

/// The link's status and log. The context must be current.
unsafe fn link(gl: &Gl, shaders: &[u32]) -> (bool, Vec<u8>) {
    // SAFETY: the caller's promise.
    unsafe {
        let program = gl.CreateProgram();
        shaders.iter().for_each(|&shader| gl.AttachShader(program, shader));
        gl.LinkProgram(program);
        (
            gl.object_integer(LogKind::Program, program, GL_LINK_STATUS) != 0,
            gl.info_log_bytes(LogKind::Program, program),
        )
    }
}
