use crate::rules::prelude::*;
use crate::state::{ImageBinding, Opaque, Uniform, layout_name};

rule! {
    /// An image unit's format, access or layering is not what the shader uses it with.
    ///
    /// The result is undefined. The format given to `glBindImageTexture` must be that of the shader's `layout(...)`,
    /// the access must allow what the shader does, and an array, cube or 3D image needs `layered` to be `GL_TRUE`.
    ///
    /// ## Fix
    /// Make the arguments of `glBindImageTexture` agree with the declaration.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute(PAINTER);
    /// -glBindImageTexture(0, storage_2d(GL_RGBA32F), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    /// +glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    ///  glDispatchCompute(2, 2, 1);
    /// ```
    /// > the image `canvas` is declared `rgba8`, but image unit 0 is bound with the format GL_RGBA32F
    ///
    /// ```diff core45
    ///  use_compute(PAINTER);
    /// -glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    /// +glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    ///  glDispatchCompute(2, 2, 1);
    /// ```
    /// > the image `canvas` is written by the shader, but image unit 0 is bound with the access GL_READ_ONLY
    "image-unlike-shader": Error,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.find_in_programs(|program| {
        program.bound_images().find_map(|(image, binding)| {
            let (declared, bound) = mismatch(&image, &binding)?;
            let rival = program.images().find(|it| it.1 == binding.unit && it.0.name() != image.name());
            let diagnosis = Diagnosis::new(format!(
                "the image {image} is {declared}, but image unit {} is bound {bound}",
                binding.unit
            ))
            .note_if(rival.map(|(rival, unit)| format!("{rival} uses image unit {unit} too")))
            .related(binding.bound_by, format!("{} bound here", binding.texture))
            .about(Subject::Call(Family::BindImageTexture))
            .help("make the arguments of glBindImageTexture agree with the shader");
            // Of several images on one unit, a shader may choose the one that fits.
            let is_chosen = rival.is_some() && !program.certainly_uses(image.name());
            (!is_chosen).then(|| image.blame(diagnosis))
        })
    })
}

fn mismatch(image: &Uniform, binding: &ImageBinding) -> Option<(String, String)> {
    let access = Some(image.known_access()).filter(|access| !access.is_none())?;
    if let Some(declared) = image.declared_format().filter(|&declared| declared != binding.format) {
        return Some((
            format!("declared `{}`", layout_name(declared)),
            format!("with the format {}", name(binding.format)),
        ));
    }
    let denied = match binding.access {
        GL_READ_ONLY if access.changes() => Some("written"),
        GL_WRITE_ONLY if access.reads || access.updates => Some("read"),
        _ => None,
    };
    if let Some(action) = denied {
        return Some((format!("{action} by the shader"), format!("with the access {}", name(binding.access))));
    }
    let Opaque::Image { target: wanted } = image.glsl_type.opaque? else { return None };
    let target = binding.texture.target;
    let given = match (target, binding.layer) {
        (GL_TEXTURE_3D | GL_TEXTURE_2D_ARRAY | GL_TEXTURE_CUBE_MAP | GL_TEXTURE_CUBE_MAP_ARRAY, Some(_)) => {
            GL_TEXTURE_2D
        }
        (GL_TEXTURE_1D_ARRAY, Some(_)) => GL_TEXTURE_1D,
        (GL_TEXTURE_2D_MULTISAMPLE_ARRAY, Some(_)) => GL_TEXTURE_2D_MULTISAMPLE,
        _ => target,
    };
    let bound = match binding.layer {
        Some(layer) if given != target => {
            format!("to only layer {layer} of a {}, since `layered` is GL_FALSE", name(target))
        }
        _ => format!("to a whole {}", name(target)),
    };
    (given != wanted).then(|| (image.glsl_type.with_article(), bound))
}
