//! Copies of the text that shaders were given.

use crate::base::host::cut;
use crate::base::memory::{self, accepted, accepted_text};
use crate::base::sealing::{Open, seal};
use crate::tracker::Tracker;
use glwhy_checks::View;
use glwhy_checks::history::Linked;
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, ObjectKind, Profile};
use glwhy_glsl::{Compilation, Driver, DriverMacros, Sealed, ShaderStage, Source, SourceString};

const LARGEST_SOURCE: usize = 4 << 20;
/// How far past a counted string to look for the rest of a text that the length cut short.
const LOOK_AHEAD: usize = 2048;

/// `None` for a source that is too large to keep.
///
/// # Safety
/// The arguments must be those of a `glShaderSource` that the driver has just accepted. `lengths` may be null.
pub(super) unsafe fn copy(stage: Option<ShaderStage>, count: i64, strings: u64, lengths: u64) -> Option<Sealed> {
    // SAFETY: the caller's promise.
    let (strings, lengths) = unsafe { (accepted::<usize>(strings, count), accepted::<i32>(lengths, count)) };
    let mut room = LARGEST_SOURCE;
    let string = |(at, &address): (usize, &usize)| {
        let length = lengths.get(at).map_or(-1, |&length| i64::from(length));
        // SAFETY: the caller's promise.
        let bytes = unsafe { accepted_text(address as u64, length) };
        room = room.checked_sub(bytes.len())?;
        Some(match length {
            ..0 => SourceString::terminated(bytes),
            _ => SourceString { unsent: text_at(address as u64 + bytes.len() as u64), ..SourceString::counted(bytes) },
        })
    };
    let strings: Option<Vec<_>> = strings.iter().enumerate().map(string).collect();
    if strings.is_none() {
        cut("a shader's source is larger than 4 MiB; its errors are not placed on its lines");
    }
    Some(seal(Source::new(stage, strings?)))
}

pub(super) fn driver(profile: &Profile) -> Driver {
    Driver { shading_language: profile.glsl_version_text.clone(), core: profile.is_core() }
}

/// Tells a source that is being compiled which of the macros that it tests the driver defines.
pub(super) fn inform(tracker: &mut Tracker, macros: &mut DriverMacros, source: &Sealed) {
    let driver = driver(&tracker.gl.profile);
    macros.inform(source.open(), &driver, |stage, text| {
        // SAFETY: the context is current, outside glBegin.
        tracker.quietly(|it| unsafe { it.gl.compiles(stage.to_gl(), text) })?
    });
}

fn text_at(address: u64) -> Vec<u8> {
    let bytes = memory::read(address, LOOK_AHEAD).unwrap_or_default();
    bytes.iter().copied().take_while(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()).collect()
}

/// Such as `fragment shader 2 "sky"`.
pub(super) fn label(view: View, name: u32) -> String {
    let title = view.title(ObjectKind::Shader, name);
    match view.object(ObjectKind::Shader, name).and_then(|shader| ShaderStage::from_gl(shader.target)) {
        Some(stage) => format!("{stage} {title}"),
        None => title,
    }
}

/// A shader as it was last compiled, or `None` if its text is not known. A compile that is not over counts as a success.
pub(super) fn as_compiled(view: View, name: u32) -> Option<Linked> {
    let object = view.object(ObjectKind::Shader, name)?;
    let shader = object.shader.as_deref();
    let is_begun = shader.is_some_and(|it| it.compiled.is_some()) || object.last(Family::CompileShader).is_some();
    let compilation = match shader.and_then(|it| it.succeeded) {
        Some(false) => Compilation::Failed,
        None if !is_begun => Compilation::Never,
        _ => Compilation::Succeeded,
    };
    let asked = |parameter| view.ask(Func::GetShaderiv, &[name, parameter]).map(|answer| answer.int());
    // A binary, or a call that went round the layer, compiles a shader unseen.
    if compilation == Compilation::Never && asked(GL_COMPILE_STATUS)? != 0 {
        return None;
    }
    let kept = shader.and_then(|it| if is_begun { it.compiled.clone() } else { it.source.clone() });
    let source = kept.or_else(|| {
        let has_none = asked(GL_SHADER_SOURCE_LENGTH)? == 0 && object.last(Family::SpecializeShader).is_none();
        has_none.then(|| seal(Source::new(ShaderStage::from_gl(object.target), Vec::new())))
    })?;
    Some(Linked { name, label: label(view, name), source, compilation })
}

/// A program's shaders, if the text of every one is known.
pub(super) fn attached(view: View, program: u32) -> Option<Vec<Linked>> {
    view.driver.attached_shaders(program)?.into_iter().map(|shader| as_compiled(view, shader)).collect()
}

/// The shaders that wait to be attached, oldest first.
pub(super) fn unattached(view: View) -> Vec<Linked> {
    let waiting = view.objects.visible(view.history.context).filter(|(kind, _, object)| {
        *kind == ObjectKind::Shader
            && object.deleted.is_none()
            && object.shader.as_ref().is_some_and(|it| !it.was_attached)
    });
    let mut shaders: Vec<_> = waiting.filter_map(|(_, name, _)| as_compiled(view, name)).collect();
    shaders.sort_by_key(|shader| shader.name);
    shaders
}
