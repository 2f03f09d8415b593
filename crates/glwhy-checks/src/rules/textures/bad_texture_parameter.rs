use super::arguments::{REFUSED, is_multisample, kind_of, one_of, target_of};
use crate::rules::bounds::setting_value;
use crate::rules::prelude::*;

rule! {
    /// A texture or sampler is given a parameter, or a value, that it cannot have.
    ///
    /// The old value stays. Magnification never uses mipmaps, `GL_CLAMP` exists only in the compatibility profile,
    /// rectangle textures neither repeat nor have mipmaps, and multisample textures are not filtered at all.
    ///
    /// ## Fix
    /// Pass one of the values that the finding lists.
    ///
    /// ## Example
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    /// ```
    /// > GL_TEXTURE_MAG_FILTER cannot be GL_LINEAR_MIPMAP_LINEAR: magnification does not use mipmaps
    ///
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    /// ```
    /// > GL_TEXTURE_WRAP_S cannot be GL_CLAMP: OpenGL 3.3 core profile does not have it
    ///
    /// ```diff core33
    ///  GLuint sampler;
    ///  glGenSamplers(1, &sampler);
    /// -glSamplerParameteri(sampler, GL_TEXTURE_MAX_LEVEL, 2);
    /// +glSamplerParameteri(sampler, GL_TEXTURE_MAX_LOD, 2);
    /// ```
    /// > GL_TEXTURE_MAX_LEVEL belongs to a texture, and a sampler object does not have it
    ///
    /// ```diff core33
    ///  glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, 0);
    /// -glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    /// ```
    /// > a multisample texture has no GL_TEXTURE_MIN_FILTER
    "bad-texture-parameter": Error,
    OnFailure(&[Family::TexParameter, Family::SamplerParameter], REFUSED, check),
}

const FILTERS: [u32; 6] = [
    GL_NEAREST,
    GL_LINEAR,
    GL_NEAREST_MIPMAP_NEAREST,
    GL_LINEAR_MIPMAP_NEAREST,
    GL_NEAREST_MIPMAP_LINEAR,
    GL_LINEAR_MIPMAP_LINEAR,
];
const WRAPS: [u32; 6] =
    [GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_CLAMP, GL_REPEAT, GL_MIRRORED_REPEAT, GL_MIRROR_CLAMP_TO_EDGE];
const COMPARISONS: [u32; 8] = [GL_LEQUAL, GL_GEQUAL, GL_LESS, GL_GREATER, GL_EQUAL, GL_NOTEQUAL, GL_ALWAYS, GL_NEVER];

fn is_texture_only(parameter: u32) -> bool {
    matches!(parameter, GL_TEXTURE_BASE_LEVEL | GL_TEXTURE_MAX_LEVEL | GL_DEPTH_STENCIL_TEXTURE_MODE)
        || matches!(parameter, GL_TEXTURE_SWIZZLE_R..=GL_TEXTURE_SWIZZLE_RGBA | GL_GENERATE_MIPMAP)
}

fn choices(parameter: u32) -> Option<&'static [u32]> {
    Some(match parameter {
        GL_TEXTURE_MIN_FILTER => &FILTERS,
        GL_TEXTURE_MAG_FILTER => &FILTERS[..2],
        GL_TEXTURE_WRAP_S | GL_TEXTURE_WRAP_T | GL_TEXTURE_WRAP_R => &WRAPS,
        GL_TEXTURE_COMPARE_MODE => &[GL_NONE, GL_COMPARE_REF_TO_TEXTURE],
        GL_TEXTURE_COMPARE_FUNC => &COMPARISONS,
        GL_DEPTH_STENCIL_TEXTURE_MODE => &[GL_DEPTH_COMPONENT, GL_STENCIL_INDEX],
        GL_TEXTURE_SWIZZLE_R..=GL_TEXTURE_SWIZZLE_A => &[GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE],
        _ => return None,
    })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let parameter = call.uint(Arg::Pname).filter(|&parameter| failure.profile().offers_enum(parameter))?;
    let target = if call.family() == Family::TexParameter { Some(target_of(failure)?) } else { None };
    misplaced(call, parameter, target).or_else(|| {
        let value = setting_value(failure)?;
        bad_number(parameter, value, target).or_else(|| bad_choice(failure, parameter, value as u32, target))
    })
}

fn misplaced(call: &Call, parameter: u32, target: Option<u32>) -> Option<Diagnosis> {
    let is_sampling = !is_texture_only(parameter)
        && (choices(parameter).is_some()
            || matches!(parameter, GL_TEXTURE_BORDER_COLOR | GL_TEXTURE_MIN_LOD | GL_TEXTURE_MAX_LOD)
            || matches!(parameter, GL_TEXTURE_LOD_BIAS | GL_TEXTURE_MAX_ANISOTROPY));
    let is_vector = matches!(parameter, GL_TEXTURE_BORDER_COLOR | GL_TEXTURE_SWIZZLE_RGBA);
    let shown = name(parameter);
    let (message, help) = match target {
        None if is_texture_only(parameter) => (
            format!("{shown} belongs to a texture, and a sampler object does not have it"),
            "set it on the texture, with glTexParameteri",
        ),
        Some(target) if (is_multisample(target) && is_sampling) || target == GL_TEXTURE_BUFFER => (
            format!("{} has no {shown}: it is never filtered, and is read with texelFetch", kind_of(target)),
            "leave out this call for such a texture",
        ),
        _ if is_vector && call.float(Arg::Param).is_some() => (
            format!("{shown} has four values, but {} gives one", call.name()),
            "call the form whose name ends in v, with an array of four",
        ),
        _ => return None,
    };
    Some(Diagnosis::new(message).help(help))
}

fn bad_number(parameter: u32, value: f64, target: Option<u32>) -> Option<Diagnosis> {
    let one_level = target.filter(|&target| target == GL_TEXTURE_RECTANGLE || is_multisample(target));
    let (reason, help) = match (parameter, one_level) {
        (GL_TEXTURE_BASE_LEVEL | GL_TEXTURE_MAX_LEVEL, _) if value < 0.0 => {
            ("levels are counted from 0".to_owned(), "check how the level is computed")
        }
        (GL_TEXTURE_BASE_LEVEL | GL_TEXTURE_MAX_LEVEL, Some(target)) if value != 0.0 => {
            (format!("{} has only level 0", kind_of(target)), "leave out this call for such a texture")
        }
        (GL_TEXTURE_MAX_ANISOTROPY, _) if value < 1.0 => {
            ("the least is 1".to_owned(), "pass 1 to turn anisotropic filtering off")
        }
        _ => return None,
    };
    Some(Diagnosis::new(format!("{} cannot be {value}: {reason}", name(parameter))).help(help))
}

fn bad_choice(failure: &Failure, parameter: u32, value: u32, target: Option<u32>) -> Option<Diagnosis> {
    let (all, profile) = (choices(parameter)?, failure.profile());
    let plain = target.filter(|target| matches!(*target, GL_TEXTURE_RECTANGLE | GL_TEXTURE_EXTERNAL_OES));
    let suits_target = |value| plain.is_none() || !(FILTERS[2..].contains(&value) || WRAPS[3..].contains(&value));
    let allowed: Vec<u32> = all.iter().copied().filter(|&it| profile.offers_enum(it) && suits_target(it)).collect();
    let reason = match plain {
        _ if allowed.contains(&value) => return None,
        _ if all.contains(&value) && !profile.offers_enum(value) => format!(": {profile} does not have it"),
        Some(target) if all.contains(&value) => format!(": {} has no mipmaps and cannot repeat", kind_of(target)),
        _ if parameter == GL_TEXTURE_MAG_FILTER && FILTERS.contains(&value) => {
            ": magnification does not use mipmaps".to_owned()
        }
        _ if FILTERS.contains(&value) => ", which is a filter".to_owned(),
        _ if WRAPS.contains(&value) => ", which is a wrap mode".to_owned(),
        _ if COMPARISONS.contains(&value) => ", which is a value for GL_TEXTURE_COMPARE_FUNC".to_owned(),
        _ => String::new(),
    };
    Some(
        Diagnosis::new(format!("{} cannot be {}{reason}", name(parameter), name(value)))
            .note(format!("it takes {}", one_of(allowed)))
            .help(if value == GL_CLAMP { "pass GL_CLAMP_TO_EDGE" } else { "pass one of these values" }),
    )
}
