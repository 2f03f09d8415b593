use crate::rules::prelude::*;
use crate::state::{ImageBinding, image_format_bits};

rule! {
    /// The texture on an image unit cannot serve as that image.
    ///
    /// Loads then give zero and stores are dropped, with no error. The bound level must exist, and the texture's own
    /// format must be an image format with texels of the same size as the unit's. The texture must also be complete,
    /// although images are not filtered: the default filter wants mipmaps.
    ///
    /// ## Fix
    /// Allocate the texture with `glTexStorage2D`, in the format that is given to `glBindImageTexture`.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute(PAINTER);
    /// -glBindImageTexture(0, storage_2d(GL_RGBA16F), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    /// +glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    ///  glDispatchCompute(2, 2, 1);
    /// ```
    /// > its format GL_RGBA16F has 64 bits for a texel, and the unit's GL_RGBA8 has 32
    ///
    /// ```diff core45
    ///  use_compute(PAINTER);
    ///  GLuint canvas;
    ///  glGenTextures(1, &canvas);
    ///  glBindTexture(GL_TEXTURE_2D, canvas);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    ///  glBindImageTexture(0, canvas, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    ///  glDispatchCompute(2, 2, 1);
    /// ```
    /// > it is incomplete
    "image-texture-unusable": Warning,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.find_in_programs(|program| {
        program.bound_images().filter(|it| it.1.texture.target != GL_TEXTURE_BUFFER).find_map(|(image, binding)| {
            let (texture, reason) = (binding.texture, fault(&binding).filter(|_| !image.known_access().is_none())?);
            let diagnosis = Diagnosis::new(format!("{texture} cannot serve as the image {image}: {reason}"))
                .note("loads from such an image give zero, and stores to it are dropped")
                .related(binding.bound_by, format!("bound to image unit {} here", binding.unit))
                .related(texture.history().and_then(|it| it.allocated.as_ref()), "allocated here")
                .about(Subject::Storage(ObjectKind::Texture, texture.name))
                .about(Subject::Setup(ObjectKind::Texture, texture.name))
                .help("allocate it with glTexStorage*, in the format that glBindImageTexture is given");
            Some(image.blame(diagnosis).certain().provisional())
        })
    })
}

fn fault(binding: &ImageBinding) -> Option<String> {
    let (texture, image) = (binding.texture, binding.image()?);
    if image.width == 0 {
        return Some(format!("it has no level {}", binding.level));
    }
    let (own, wanted) = (image.internal_format, image_format_bits(binding.format)?);
    match image_format_bits(own) {
        Some(bits) if bits != wanted => {
            let unit = name(binding.format);
            return Some(format!(
                "its format {} has {bits} bits for a texel, and the unit's {unit} has {wanted}",
                name(own)
            ));
        }
        None if matches!(own, GL_RGB | GL_RGB8 | GL_RGB16F | GL_RGB32F) || own == GL_RGBA && wanted != 32 => {
            return Some(format!(
                "its format is {}, which does not match the unit's {}",
                name(own),
                name(binding.format)
            ));
        }
        _ => {}
    }
    let filter = texture.parameter(GL_TEXTURE_MIN_FILTER).filter(|_| image.samples == 0)? as u32;
    let lacks_mipmaps = !matches!(filter, GL_NEAREST | GL_LINEAR)
        && binding.level == 0
        && image.width.max(image.height) > 1
        && texture.parameter(GL_TEXTURE_IMMUTABLE_FORMAT)? == 0
        && texture.parameter(GL_TEXTURE_MAX_LEVEL)? > 0
        && texture.image(texture.first_face(), 1)?.width == 0;
    lacks_mipmaps
        .then(|| format!("it is incomplete, as its GL_TEXTURE_MIN_FILTER is {} and it has no mipmaps", name(filter)))
}
