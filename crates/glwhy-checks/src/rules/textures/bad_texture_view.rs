use super::arguments::{kind_of, one_of};
use crate::rules::prelude::*;
use crate::state::{Format, Texture};

rule! {
    /// `glTextureView` cannot make the view that is asked for.
    ///
    /// A view shares the immutable storage of another texture. It needs a name that was never bound, a target of the
    /// same shape, a format with as many bits to a pixel, and levels and layers that the original has.
    ///
    /// ## Fix
    /// Allocate the original with `glTexStorage*`, and take the view's name from `glGenTextures`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint original, view;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &original);
    ///  glTextureStorage2D(original, 1, GL_RGBA8, 4, 4);
    /// -glCreateTextures(GL_TEXTURE_2D, 1, &view);
    /// +glGenTextures(1, &view);
    ///  glTextureView(view, GL_TEXTURE_2D, original, GL_SRGB8_ALPHA8, 0, 1, 0, 1);
    /// ```
    /// > texture 2 already has a target, and a view needs a name that was never bound
    "bad-texture-view": Error,
    OnFailure(&[Family::TextureView], &[GL_INVALID_OPERATION], unfit),
    OnFailure(&[Family::TextureView], &[GL_INVALID_VALUE], out_of_range),
}

fn view_targets(original: u32) -> &'static [u32] {
    const CUBES: &[u32] = &[GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY];
    match original {
        GL_TEXTURE_1D | GL_TEXTURE_1D_ARRAY => &[GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY],
        GL_TEXTURE_2D => &CUBES[..2],
        GL_TEXTURE_3D => &[GL_TEXTURE_3D],
        GL_TEXTURE_RECTANGLE => &[GL_TEXTURE_RECTANGLE],
        GL_TEXTURE_2D_ARRAY | GL_TEXTURE_CUBE_MAP | GL_TEXTURE_CUBE_MAP_ARRAY => CUBES,
        _ => &[GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE_ARRAY],
    }
}

fn about(original: &Texture, message: String, help: &str) -> Diagnosis {
    let allocated = original.history().and_then(|it| it.allocated.as_ref());
    Diagnosis::new(message).related(allocated, "the original was allocated here").help(help)
}

fn unfit(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    if let Some(view) = failure.texture(call.uint(Arg::Texture)?) {
        return Some(
            Diagnosis::new(format!("{view} already has a target, and a view needs a name that was never bound"))
                .related(view.history()?.born.as_ref(), "it got its target here")
                .help("take the name from glGenTextures, and do not bind it before glTextureView"),
        );
    }
    let (original, target) = (failure.texture(call.uint(Arg::Origtexture)?)?, call.uint(Arg::Target)?);
    if !original.is_immutable() {
        let message = format!("{original} does not have immutable storage, which a view needs");
        return Some(about(&original, message, "allocate the original with glTexStorage*"));
    }
    let targets = view_targets(original.target);
    if !targets.contains(&target) {
        let message = format!("{original} is {}, which cannot be viewed as {}", kind_of(original.target), name(target));
        return Some(about(&original, message, &format!("pass {}", one_of(targets.iter().copied()))));
    }
    let (own, asked) =
        (original.image(original.first_face(), 0)?.format()?, Format::of(call.uint(Arg::InternalFormat)?)?);
    let is_alike = own.is_colour() && asked.is_colour() && (own.bits, own.block) == (asked.bits, asked.block);
    let message = format!("{original} is {own}, and {asked} is not a format of the same class");
    (own != asked && !is_alike)
        .then(|| about(&original, message, "choose a colour format with as many bits to a pixel"))
}

fn out_of_range(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (original, target) = (failure.texture(call.uint(Arg::Origtexture)?)?, call.uint(Arg::Target)?);
    let starts =
        [(Arg::Minlevel, GL_TEXTURE_VIEW_NUM_LEVELS, "level"), (Arg::Minlayer, GL_TEXTURE_VIEW_NUM_LAYERS, "layer")];
    let late_start = starts.into_iter().find_map(|(argument, count, noun)| {
        let (first, count) = (call.uint(argument)?, original.parameter(count)? as u32);
        let argument = call.spelling(argument);
        (first >= count).then(|| format!("`{argument}` is {first}, but {original} has {}", counted(count, noun)))
    });
    let left = (original.parameter(GL_TEXTURE_VIEW_NUM_LAYERS)? as u32).saturating_sub(call.uint(Arg::Minlayer)?);
    let layers = call.uint(Arg::NumLayers)?;
    let needed = match target {
        GL_TEXTURE_CUBE_MAP => (layers.min(left) != 6).then_some("6"),
        GL_TEXTURE_CUBE_MAP_ARRAY => (!layers.min(left).is_multiple_of(6)).then_some("a multiple of 6"),
        GL_TEXTURE_1D_ARRAY | GL_TEXTURE_2D_ARRAY | GL_TEXTURE_2D_MULTISAMPLE_ARRAY => None,
        _ => (layers != 1).then_some("1"),
    };
    let misfit =
        |needed| format!("`numlayers` is {layers}, of {left} that are left, but {} has {needed}", kind_of(target));
    Some(about(&original, late_start.or(needed.map(misfit))?, "view only levels and layers that the original has"))
}
