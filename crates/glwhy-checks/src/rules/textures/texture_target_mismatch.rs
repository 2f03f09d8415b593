use super::arguments::{REFUSED, kind_of};
use crate::rules::prelude::*;
use crate::state::{texture_binding_name, texture_target_of};

rule! {
    /// A texture is used with another target than the one that it was made for.
    ///
    /// The first `glBindTexture`, or `glCreateTextures`, decides for good whether a texture is 2D, a cube map or
    /// something else.
    ///
    /// ## Fix
    /// Keep each texture's target beside its name, and use it wherever the texture is bound or attached.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint sky;
    ///  glGenTextures(1, &sky);
    ///  glBindTexture(GL_TEXTURE_CUBE_MAP, sky);
    /// -glBindTexture(GL_TEXTURE_2D, sky);
    /// +glBindTexture(GL_TEXTURE_CUBE_MAP, sky);
    /// ```
    /// > texture 1 was made as a cube map, so glBindTexture cannot take it as GL_TEXTURE_2D
    "texture-target-mismatch": Error,
    OnFailure(&[], REFUSED, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let pairs: &[(Arg, &[Arg])] = match call.family() {
        Family::CopyImageSubData => &[(Arg::SrcName, &[Arg::SrcTarget]), (Arg::DstName, &[Arg::DstTarget])],
        // A view's target is its own to choose.
        Family::TextureView => &[],
        _ => call.object(ObjectKind::Texture).map_or(&[], |_| &[(Arg::Texture, &[Arg::Textarget, Arg::Target])]),
    };
    pairs.iter().find_map(|(texture, target)| {
        let given = call.uint(target).filter(|&given| texture_binding_name(given).is_some())?;
        let texture = failure.texture(call.uint(texture)?).filter(|it| it.name != 0)?;
        if texture.target == texture_target_of(given) {
            return None;
        }
        let (kind, own) = (kind_of(texture.target), name(texture.target));
        let wants_face = texture.target == GL_TEXTURE_CUBE_MAP && call.uint(Arg::Textarget).is_some();
        let right =
            if wants_face { "a face, such as GL_TEXTURE_CUBE_MAP_POSITIVE_X".to_owned() } else { own.to_string() };
        Some(
            Diagnosis::new(format!(
                "{texture} was made as {kind}, so {} cannot take it as {}",
                call.name(),
                name(given)
            ))
            .related(texture.history()?.born.as_ref(), format!("its target became {own} here"))
            .help(format!("pass {right}, or check that this is the texture that was meant")),
        )
    })
}
