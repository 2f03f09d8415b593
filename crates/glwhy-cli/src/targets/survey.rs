//! Records this machine's driver as a target.

use super::built_in;
use super::file::{Enumerant, Extension, Facts, File, GlVersion, Glsl, Kind, VERSION, Values, is_extension};
use crate::driver::Flavour;
use crate::stored;
use crate::system::contexts::Contexts;
use glwhy_gl::consts::*;
use glwhy_gl::registry::{ENUMS, Enum};
use glwhy_gl::{Func, Gl, Group};
use glwhy_glsl::Version;
use glwhy_target::{Api, Restriction};
use std::collections::BTreeMap;
use toml::Spanned;

/// The text of a file that extends nothing, so that it means the same in every later release.
pub fn survey() -> anyhow::Result<String> {
    let (contexts, limits) = (Contexts::open()?, judged_limits()?);
    let (mut file, mut failure) =
        (File { version: VERSION, title: String::new(), specification: false, context: vec![], facts: vec![] }, None);
    for flavour in [Flavour::Core, Flavour::Compatibility, Flavour::Es] {
        // SAFETY: `with_context` keeps the context current.
        match contexts.with_context(flavour, |gl| (gl.profile.renderer.clone(), unsafe { record(gl, &limits) })) {
            // A driver with no core profile answers that request with its only context.
            Ok((_, (kind, _))) if file.context.iter().any(|it| it.get_ref().api == kind.api) => {}
            Ok((renderer, (kind, facts))) => {
                file.title = renderer;
                file.context.push(Spanned::new(0..0, kind));
                file.facts.push(Spanned::new(0..0, facts));
            }
            Err(error) => failure = Some(error),
        }
    }
    match failure.filter(|_| file.context.is_empty()) {
        Some(error) => Err(error.into()),
        None => Ok(toml::to_string_pretty(&file)?),
    }
}

/// Each limit that a built-in target has, with the number of its values.
fn judged_limits() -> anyhow::Result<BTreeMap<Enumerant, usize>> {
    let mut all = BTreeMap::new();
    for text in built_in::texts() {
        let limits = stored::toml::<File>(text, VERSION)?.facts.into_iter().filter_map(|it| it.into_inner().limits);
        all.extend(limits.flatten().map(|(name, values)| (name, values.0.len())));
    }
    Ok(all)
}

/// The context must be current, as for the functions below.
unsafe fn record(gl: &Gl, limits: &BTreeMap<Enumerant, usize>) -> (Kind, Facts) {
    let profile = &gl.profile;
    let api = if profile.is_es() {
        Api::Es
    } else if profile.is_core() {
        Api::Core
    } else {
        Api::Compatibility
    };
    let named = |format: &Enum| Enumerant(format.name.into());
    // SAFETY: the caller's promise.
    unsafe {
        let glsl = Version::all().filter(|it| compiles(gl, *it, GL_VERTEX_SHADER, "gl_Position = vec4(0.0);"));
        let kind = Kind {
            api,
            version: GlVersion((profile.version.0, profile.version.1)),
            title: Some(format!("{profile} on {}", profile.renderer)),
            extends: None,
            glsl: glsl.map(|it| Glsl(it.into())).collect(),
        };
        let value = |(name, &count): (&Enumerant, _)| Some((name.clone(), Values(limit(gl, &name.0, count)?)));
        let facts = Facts {
            source: format!("glwhy info --save, on {} from {}", profile.version_text, profile.vendor),
            api: Some(api),
            extensions: Some(profile.extensions.iter().filter(|it| is_extension(it)).cloned().map(Extension).collect()),
            renderable: gl
                .has(Func::CheckFramebufferStatus)
                .then(|| formats().filter(|it| is_renderable(gl, it.value)).map(named).collect()),
            filterable: profile.is_es().then(|| formats().filter(|it| is_filterable(gl, it)).map(named).collect()),
            restrictions: Some(restrictions(gl)),
            limits: Some(limits.iter().filter_map(value).collect()),
            ..Facts::default()
        };
        (kind, facts)
    }
}

unsafe fn compiles(gl: &Gl, version: Version, stage: u32, body: &str) -> bool {
    let text = format!("{}\nvoid main() {{ {body} }}\n", version.directive());
    // SAFETY: the caller's promise.
    unsafe { gl.compiles(stage, &text) == Some(true) }
}

/// `None` if the driver has no such limit.
unsafe fn limit(gl: &Gl, name: &str, count: usize) -> Option<Vec<i64>> {
    let (name, mut values) = (ENUMS.iter().find(|it| it.name == name)?.value, [0; 4]);
    // SAFETY: the caller's promise, and no limit has more than three values.
    unsafe {
        gl.drain_errors().for_each(drop);
        match count {
            3 if gl.profile.offers_enum(name) => {
                (0..3).for_each(|at| gl.GetIntegeri_v(name, at, &mut values[at as usize]))
            }
            3 => return None,
            _ => gl.GetIntegerv(name, values.as_mut_ptr()),
        }
        // A limit of 2^32 - 1 may come back as -1.
        let wide =
            |&value: &i32| if name == GL_MIN_PROGRAM_TEXEL_OFFSET { value.into() } else { i64::from(value as u32) };
        (gl.drain_errors().count() == 0).then(|| values[..count].iter().map(wide).collect())
    }
}

/// The sized colour formats, each under its best-known name.
fn formats() -> impl Iterator<Item = &'static Enum> {
    let is_best = |it: &&Enum| Group::SizedInternalFormat.find(it.value).is_some_and(|best| best.name == it.name);
    let is_colour = |it: &&Enum| ["GL_R", "GL_SR"].iter().any(|start| it.name.starts_with(start));
    Group::SizedInternalFormat.members().filter(is_best).filter(is_colour)
}

/// Tries it as a renderbuffer, and as a texture.
unsafe fn is_renderable(gl: &Gl, format: u32) -> bool {
    let (mut framebuffer, mut renderbuffer, mut texture) = (0, 0, 0);
    // SAFETY: the caller's promise. The context takes these objects with it.
    unsafe {
        gl.GenFramebuffers(1, &mut framebuffer);
        gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        let is_complete = || gl.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
        gl.GenRenderbuffers(1, &mut renderbuffer);
        gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        gl.RenderbufferStorage(GL_RENDERBUFFER, format, 4, 4);
        gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
        if is_complete() {
            return true;
        }
        gl.GenTextures(1, &mut texture);
        gl.BindTexture(GL_TEXTURE_2D, texture);
        gl.TexStorage2D(GL_TEXTURE_2D, 1, format, 4, 4);
        // OpenGL ES 2.0 has these only as an unsized format with a type.
        let (channels, ty) = match format {
            GL_RGB8 => (GL_RGB, GL_UNSIGNED_BYTE),
            GL_RGBA8 => (GL_RGBA, GL_UNSIGNED_BYTE),
            GL_RGBA16F => (GL_RGBA, GL_HALF_FLOAT_OES),
            GL_RGBA32F => (GL_RGBA, GL_FLOAT),
            _ => (GL_NONE, GL_NONE),
        };
        if gl.profile.is_es() && channels != GL_NONE {
            gl.TexImage2D(GL_TEXTURE_2D, 0, channels as i32, 4, 4, 0, channels, ty, std::ptr::null());
        }
        gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        is_complete()
    }
}

/// Of OpenGL ES, which cannot be asked.
fn is_filterable(gl: &Gl, format: &Enum) -> bool {
    match format.value {
        GL_R11F_G11F_B10F | GL_RGB9_E5 => true,
        _ if format.name.ends_with("32F") => gl.profile.has_extension("GL_OES_texture_float_linear"),
        _ if format.name.ends_with("16F") => {
            gl.profile.es(3, 0) || gl.profile.has_extension("GL_OES_texture_half_float_linear")
        }
        _ => false,
    }
}

unsafe fn restrictions(gl: &Gl) -> Vec<Restriction> {
    use Restriction::*;
    let (profile, es1) = (&gl.profile, Version::default_for(true));
    let is_es2 = profile.is_es() && !profile.es(3, 0);
    // SAFETY: the caller's promise, and a precision has two bounds and a number of bits.
    unsafe {
        let bits = |precision| {
            let mut bits = 0;
            gl.GetShaderPrecisionFormat(GL_FRAGMENT_SHADER, precision, [0; 2].as_mut_ptr(), &mut bits);
            bits
        };
        let refuses = |body| is_es2 && !compiles(gl, es1, GL_FRAGMENT_SHADER, body);
        let found = [
            (NoOddSizedRepeatsOrMipmaps, is_es2 && !profile.has_extension("GL_OES_texture_npot")),
            (NoFloatBlending, profile.is_es() && !profile.has_extension("GL_EXT_float_blend")),
            (NoUnequalAttachments, is_es2),
            (NoSeparateDepthAndStencil, profile.es(3, 0)),
            (NoGeneralLoops, refuses("while (gl_FragColor.x < gl_FragCoord.x) gl_FragColor += 1.0;")),
            (NoGeneralIndices, refuses("gl_FragColor[int(gl_FragCoord.x)] = 1.0;")),
            (NoFragmentHighp, is_es2 && bits(GL_HIGH_FLOAT) == 0),
            (HalfPrecisionMediump, profile.is_es() && bits(GL_MEDIUM_FLOAT) <= 10),
        ];
        found.into_iter().filter_map(|(restriction, holds)| holds.then_some(restriction)).collect()
    }
}
