use crate::rules::prelude::*;
use crate::state::{Image, Texture};

rule! {
    /// Mipmaps cannot be generated for a texture.
    ///
    /// They are filtered from the base level, so that must exist, on all six faces of a cube map, in a format that can
    /// be filtered. OpenGL ES also needs one that it can render to, and ES 2.0 a size that is a power of two.
    ///
    /// ## Fix
    /// Generate mipmaps after the upload. For a format that cannot have them, set `GL_TEXTURE_MIN_FILTER` to
    /// `GL_NEAREST` or `GL_LINEAR` and leave out the call.
    ///
    /// ## Example
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 4, 4, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 4, 4, 0, GL_RED, GL_FLOAT, NULL);
    ///  glGenerateMipmap(GL_TEXTURE_2D);
    /// ```
    /// > mipmaps cannot be generated for texture 1: GL_R32UI holds unsigned integers, which cannot be filtered
    ///
    /// ```diff core33
    ///  GLuint sky;
    ///  glGenTextures(1, &sky);
    ///  glBindTexture(GL_TEXTURE_CUBE_MAP, sky);
    /// -for (int i = 0; i < 1; i++)
    /// +for (int i = 0; i < 6; i++)
    ///      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    ///  glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    /// ```
    /// > the cube map's face GL_TEXTURE_CUBE_MAP_NEGATIVE_X has no image yet
    "cannot-generate-mipmaps": Error,
    OnFailure(&[Family::GenerateMipmap], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let texture = failure.texture_of(&failure.call)?;
    let base = texture.level_range().0;
    let images: Vec<Image> = texture.faces().map(|face| texture.image(face, base)).collect::<Option<_>>()?;
    let (reason, help) = match unready(&texture, &images, base) {
        Some(reason) => (reason, "upload the whole base level first"),
        None => (unfit(failure, images[0])?, "change the texture, or do without mipmaps"),
    };
    let diagnosis = Diagnosis::new(format!("mipmaps cannot be generated for {texture}: {reason}"))
        .related(texture.image_made_at(texture.first_face(), base), "its image was made here")
        .about(Subject::Storage(ObjectKind::Texture, texture.name))
        .help(help);
    Some(failure.why_empty(ObjectKind::Texture, texture.name, diagnosis))
}

fn unready(texture: &Texture, images: &[Image], base: u32) -> Option<String> {
    let Some(first) = images.iter().find(|image| !image.is_empty()) else {
        return Some(format!("it has no image at level {base} yet"));
    };
    let (face, image) = texture.faces().zip(images).find(|(_, image)| !image.matches(first))?;
    let fault =
        if image.is_empty() { "has no image yet".to_owned() } else { format!("is {image}, but the first is {first}") };
    Some(format!("the cube map's face {} {fault}", name(face)))
}

fn unfit(failure: &Failure, image: Image) -> Option<String> {
    let (format, profile) = (image.format()?, failure.profile());
    let is_depth_refused = !format.is_colour() && (profile.is_es() || format.has_stencil());
    Some(if is_depth_refused || format.is_integer() {
        format!("{format} holds {}, which cannot be filtered", format.contents())
    } else if !profile.is_es() {
        return None;
    } else if format.block.is_some() {
        format!("{format} is compressed, so its mipmaps must be uploaded")
    } else if !format.is_filterable(profile) {
        format!("{profile} cannot filter {format}")
    } else if format.is_sized() && !format.is_colour_renderable(profile) {
        format!("{profile} cannot render to {format}")
    } else if failure.is_limited_to_powers_of_two() && !image.is_power_of_two() {
        format!("it is {}, and OpenGL ES 2.0 needs sides that are powers of two", image.size())
    } else {
        return None;
    })
}
