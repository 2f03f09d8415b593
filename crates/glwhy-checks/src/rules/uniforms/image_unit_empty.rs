use crate::rules::prelude::*;
use crate::state::{Opaque, Program};

rule! {
    /// A shader loads from or stores to an image unit that has no texture.
    ///
    /// Loads give zero and stores are dropped. Image units are apart from texture units, so `glBindTexture` does not
    /// fill them. Where the shader may not reach the image, this is a note.
    ///
    /// ## Fix
    /// Call `glBindImageTexture` with the unit in the shader's `layout(binding = ...)`.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute(PAINTER);
    ///  GLuint canvas = storage_2d(GL_RGBA8);
    /// +glBindImageTexture(0, canvas, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    ///  glDispatchCompute(2, 2, 1);
    /// ```
    /// > the image `canvas` uses image unit 0, where no texture is bound
    "image-unit-empty": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let view = program.view();
    let is_empty = |unit| view.indexed(GL_IMAGE_BINDING_NAME, unit) == Some(0);
    let (image, unit) = program.images().find(|(image, unit)| is_empty(*unit) && !image.known_access().is_none())?;
    let Opaque::Image { target } = image.glsl_type.opaque? else { return None };
    if program.may(|facts| facts.has_layout("bindless_image")) {
        return None;
    }
    let unused = (0..view.uint(GL_MAX_IMAGE_UNITS)?).filter(|&other| program.images().all(|it| it.1 != other));
    let spare =
        unused.filter(|&other| view.history.set(Setting::Image(other)).is_some()).find_map(|it| view.image_binding(it));
    let sampled = view.texture_on(unit, target).filter(|it| it.name != 0 && spare.is_none());
    let mut diagnosis = Diagnosis::new(format!("the image {image} uses image unit {unit}, where no texture is bound"))
        .note(if image.known_access().changes() { "its stores are dropped" } else { "its loads give zero" })
        .note_if(
            sampled
                .map(|it| format!("{it} is on texture unit {unit}, but only glBindImageTexture fills an image unit")),
        )
        .related(sampled.and_then(|_| view.history.set(Setting::Texture(unit, target))), "bound as a texture here")
        .about(Subject::Call(Family::BindImageTexture))
        .help(format!("call glBindImageTexture({unit}, texture, ...)"));
    if let Some(spare) = spare {
        diagnosis = diagnosis
            .note(format!("{} is on image unit {}, which {program} does not use", spare.texture, spare.unit))
            .related(spare.bound_by, format!("bound to image unit {} here", spare.unit));
    }
    let is_plain =
        program.images().count() == 1 && program.local_size().is_some() || program.certainly_uses(image.name());
    Some(image.blame(diagnosis).certain().provisional_or_note(is_plain))
}
