//! Words for something that a context does not have.

use crate::words::listed;
use glwhy_gl::registry::Availability;
use glwhy_gl::{Api, Func, Profile, Version};

/// The most extensions that a message names.
const MAX_EXTENSIONS: usize = 2;

/// Whether only the fixed-function pipeline has a thing, under any of these names.
pub fn is_legacy(names: &[&Availability]) -> bool {
    names.iter().any(|it| it.gl != 0) && names.iter().all(|it| it.core == 0 && it.es == 0)
}

/// The extensions that give a thing to a context of this API, the best known first.
pub fn extensions(profile: &Profile, names: &[&Availability]) -> Vec<&'static str> {
    let api_bits = match profile.api {
        Api::Es => 4,
        Api::Core => 2,
        _ => 1,
    };
    let mut extensions = Vec::new();
    for &(extension, apis) in names.iter().flat_map(|it| it.extensions) {
        if apis & api_bits != 0 && !extensions.contains(&extension) {
            extensions.push(extension);
        }
    }
    let vendors = ["GL_KHR", "GL_ARB", "GL_OES", "GL_EXT"];
    extensions.sort_by_key(|it| vendors.iter().position(|vendor| it.starts_with(vendor)).unwrap_or(vendors.len()));
    extensions
}

/// The first version of this context's API that has a thing.
pub fn version_needed(profile: &Profile, names: &[&Availability]) -> Option<String> {
    let (api, since): (_, fn(&Availability) -> u8) = match profile.api {
        Api::Es => ("OpenGL ES", |it| it.es),
        Api::Core => ("OpenGL", |it| it.core),
        _ => ("OpenGL", |it| it.gl),
    };
    let version = names.iter().map(|it| since(it)).filter(|&tenths| tenths != 0).min();
    version.map(|tenths| format!("{api} {}", Version::from_tenths(tenths)))
}

/// What a context of this API needs in order to have a thing, as in "OpenGL 4.3 or GL_KHR_debug".
pub fn needs(profile: &Profile, names: &[&Availability]) -> Option<String> {
    let (version, extensions) = (version_needed(profile, names), extensions(profile, names));
    let ways: Vec<String> =
        version.into_iter().chain(extensions.iter().take(MAX_EXTENSIONS).map(|&it| it.to_owned())).collect();
    (!ways.is_empty()).then(|| listed(ways, "or"))
}

/// Why a context lacks a thing, to follow its name.
pub fn absence(profile: &Profile, names: &[&Availability]) -> String {
    match needs(profile, names) {
        Some(needs) => format!("needs {needs}, and this context is {profile}"),
        None if profile.is_es() => format!("is only in desktop OpenGL, and this context is {profile}"),
        None => format!("is only in OpenGL ES, and this context is {profile}"),
    }
}

/// What OpenGL ES offers in place of a desktop function.
pub fn instead_in_es(func: Func) -> Option<&'static str> {
    Some(match func {
        Func::PolygonMode => "draw the edges as GL_LINES",
        Func::PointSize => "write `gl_PointSize` in the vertex shader",
        Func::ClearDepth => "call glClearDepthf",
        Func::DepthRange => "call glDepthRangef",
        Func::DrawBuffer => "call glDrawBuffers",
        Func::GetTexImage => "attach the texture to a framebuffer and call glReadPixels",
        Func::MapBuffer | Func::GetBufferSubData => "call glMapBufferRange",
        Func::TexImage1D => "use a 2D texture that is 1 pixel high",
        Func::BindFragDataLocation => "give the output a `layout(location = ...)` in the shader",
        Func::PrimitiveRestartIndex => "enable GL_PRIMITIVE_RESTART_FIXED_INDEX",
        _ => return None,
    })
}
