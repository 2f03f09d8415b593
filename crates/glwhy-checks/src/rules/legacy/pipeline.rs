//! What the silent fixed-function rules share.

use crate::rules::prelude::*;
use crate::state::Matrix;
use glwhy_gl::Api;

/// Whether the fixed-function pipeline alone runs this draw, and history has all that led up to it.
pub fn is_plain(draw: &Draw) -> bool {
    let history = draw.history;
    let never_enabled = |capability| history.set(Setting::Capability(capability)).is_none();
    draw.profile().api == Api::Compatibility
        && history.is_complete
        && history.last_of(&[Family::BindProgramPipeline, Family::NewList]).is_none()
        && [GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB, GL_FRAGMENT_SHADER_ATI].into_iter().all(never_enabled)
        && draw.program().is_none()
}

/// The `glEnable` of a capability that is on.
pub fn enabled<'a>(view: &View<'a>, capability: u32) -> Option<&'a Past> {
    view.history.set(Setting::Capability(capability)).filter(|_| view.is_enabled(capability))
}

/// The lights that a program has ever enabled or disabled.
pub fn switched_lights<'a>(view: &View<'a>) -> impl Iterator<Item = u32> + use<'a> {
    let history = view.history;
    (GL_LIGHT0..=GL_LIGHT7).filter(move |&light| history.set(Setting::Capability(light)).is_some())
}

/// `name` is `GL_MODELVIEW_MATRIX` or its like.
pub fn matrix(view: &View, name: u32) -> Option<Matrix> {
    Some(Matrix::new(4, 4, &view.floats::<16>(name)?))
}

/// The last call that gave texture coordinates or a way to make them.
pub fn last_coordinates<'a>(view: &View<'a>) -> Option<&'a Past> {
    use Family::*;
    view.history.last_of(&[TexCoord, MultiTexCoord, TexCoordPointer, InterleavedArrays, TexGen, Map2f, Map2d])
}
