use crate::rules::prelude::*;
use crate::state::texture_target_of;

rule! {
    /// A call that needs a texture finds none bound to its target on the active unit.
    ///
    /// Calls that take a target act on whatever is bound to it on the active unit. With nothing bound that is the
    /// default texture, which has no image and cannot be given immutable storage.
    ///
    /// ## Fix
    /// Call `glBindTexture` first, and after any `glActiveTexture`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint texture;
    ///  glGenTextures(1, &texture);
    /// +glBindTexture(GL_TEXTURE_2D, texture);
    ///  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    /// ```
    /// > glTexStorage2D finds no texture bound to GL_TEXTURE_2D on unit 0
    "no-texture-bound": Error,
    OnFailure(FAMILIES, &[GL_INVALID_OPERATION, GL_INVALID_VALUE], check),
}

const FAMILIES: &[Family] = &[
    Family::TexStorage,
    Family::TexStorageMultisample,
    Family::TexSubImage,
    Family::CompressedTexSubImage,
    Family::CopyTexSubImage,
    Family::GenerateMipmap,
    Family::GetCompressedTexImage,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let texture = failure.texture_of(call).filter(|texture| texture.name == 0)?;
    let is_storage = matches!(call.family(), Family::TexStorage | Family::TexStorageMultisample);
    let is_cause = match is_storage {
        true => failure.error == GL_INVALID_OPERATION,
        false => texture.image(texture.face_of(call), 0).is_none_or(|image| image.is_empty()),
    };
    let (unit, target) = (failure.active_unit(), texture_target_of(call.uint(Arg::Target)?));
    let unbound = failure.history.set(Setting::Texture(unit, target));
    let switched = failure.history.set(Setting::ActiveUnit).filter(|it| unbound.is_none_or(|bind| it.is_after(bind)));
    let was_deleted = unbound.and_then(|bind| failure.object(ObjectKind::Texture, bind.call().uint(Arg::Texture)?));
    is_cause.then(|| {
        let diagnosis =
            Diagnosis::new(format!("{} finds no texture bound to {} on unit {unit}", call.name(), name(target)))
                .related(unbound, "the last binding there")
                .related(was_deleted.and_then(|object| object.deleted.as_ref()), "that texture was deleted here")
                .related(switched, format!("unit {unit} was made active here"))
                .about(Subject::Call(Family::BindTexture))
                .help(format!("call glBindTexture({}, texture) first", name(target)));
        match is_storage {
            true => failure.why_none_is_bound(ObjectKind::Texture, unbound.filter(|_| switched.is_none()), diagnosis),
            false => diagnosis,
        }
    })
}
