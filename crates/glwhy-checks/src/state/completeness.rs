//! Whether a texture can be sampled.

use super::{Format, Image, Sampled};
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;

/// Why a texture is incomplete. A shader reads opaque black from it, and fixed function leaves it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incomplete {
    /// Nothing is bound, and the default texture has no image.
    NoTexture,
    /// The base level has no image.
    NoImage {
        level: u32,
    },
    BaseAboveMax {
        base: u32,
        max: u32,
    },
    /// A cube map's face is missing, or unlike the first that it has.
    Face {
        face: u32,
        found: Image,
        expected: Image,
    },
    /// The filter needs a level that is missing or does not fit. `last` is the last level that it needs.
    Level {
        face: u32,
        level: u32,
        last: u32,
        found: Image,
        expected: Image,
    },
    /// `parameter` is a filter whose value the format does not allow.
    Filter {
        parameter: u32,
        value: u32,
        format: Format,
    },
    /// ES 2.0 does not allow this value of a filter or wrap mode with this size.
    NotPowerOfTwo {
        parameter: u32,
        value: u32,
        image: Image,
    },
}

pub fn needs_mipmaps(min_filter: u32) -> bool {
    (GL_NEAREST_MIPMAP_NEAREST..=GL_LINEAR_MIPMAP_LINEAR).contains(&min_filter)
}

impl Sampled<'_> {
    /// `None` where the texture is complete, or where that cannot be told.
    pub(super) fn find_flaw(&self) -> Option<Incomplete> {
        let texture = &self.texture;
        if matches!(texture.target, GL_TEXTURE_BUFFER | GL_TEXTURE_EXTERNAL_OES) {
            return (texture.name == 0 && texture.history().is_none_or(|it| it.allocated.is_none()))
                .then_some(Incomplete::NoTexture);
        }
        let (base, max) = texture.level_range();
        let images: Vec<Image> = texture.faces().map(|face| texture.image(face, base)).collect::<Option<_>>()?;
        let Some(&image) = images.iter().find(|image| !image.is_empty()) else {
            return Some(if texture.name == 0 { Incomplete::NoTexture } else { Incomplete::NoImage { level: base } });
        };
        if let Some((face, &found)) = texture.faces().zip(&images).find(|(_, found)| !found.matches(&image)) {
            return Some(Incomplete::Face { face, found, expected: image });
        }
        if matches!(texture.target, GL_TEXTURE_2D_MULTISAMPLE | GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
            return None;
        }
        let min_filter = self.parameter(GL_TEXTURE_MIN_FILTER)?;
        let is_mipmapped = needs_mipmaps(min_filter) && texture.target != GL_TEXTURE_RECTANGLE;
        let level_flaw = || match is_mipmapped && !texture.is_immutable() {
            true if base > max => Some(Incomplete::BaseAboveMax { base, max }),
            true => self.level_flaw(image, base, max),
            false => None,
        };
        self.size_flaw(image, min_filter).or_else(|| self.filter_flaw(image, min_filter)).or_else(level_flaw)
    }

    fn level_flaw(&self, image: Image, base: u32, max: u32) -> Option<Incomplete> {
        let texture = &self.texture;
        let last = base.saturating_add(image.level_count(texture.target) - 1).min(max);
        for level in base + 1..=last {
            let expected = image.reduced(texture.target, level - base);
            for face in texture.faces() {
                let found = texture.image(face, level)?;
                if !found.matches(&expected) {
                    return Some(Incomplete::Level { face, level, last, found, expected });
                }
            }
        }
        None
    }

    fn filter_flaw(&self, image: Image, min_filter: u32) -> Option<Incomplete> {
        let (format, profile) = (image.format()?, self.view.profile());
        let is_filterable = match format.is_colour() {
            true => format.is_filterable(profile),
            false if self.reads_stencil(format) => false,
            false => !(profile.es(3, 0) && format.is_sized() && self.parameter(GL_TEXTURE_COMPARE_MODE)? == GL_NONE),
        };
        if is_filterable {
            return None;
        }
        [(GL_TEXTURE_MIN_FILTER, min_filter), (GL_TEXTURE_MAG_FILTER, self.parameter(GL_TEXTURE_MAG_FILTER)?)]
            .into_iter()
            .find(|(_, value)| !matches!(*value, GL_NEAREST | GL_NEAREST_MIPMAP_NEAREST))
            .map(|(parameter, value)| Incomplete::Filter { parameter, value, format })
    }

    fn size_flaw(&self, image: Image, min_filter: u32) -> Option<Incomplete> {
        if !self.view.is_limited_to_powers_of_two() || image.is_power_of_two() {
            return None;
        }
        let repeating = [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T].into_iter().find_map(|parameter| {
            Some((parameter, self.parameter(parameter).filter(|&value| value != GL_CLAMP_TO_EDGE)?))
        });
        let (parameter, value) =
            repeating.or(needs_mipmaps(min_filter).then_some((GL_TEXTURE_MIN_FILTER, min_filter)))?;
        Some(Incomplete::NotPowerOfTwo { parameter, value, image })
    }

    /// Whether sampling gives stencil values.
    pub fn reads_stencil(&self, format: Format) -> bool {
        let mode = || self.texture.parameter(GL_DEPTH_STENCIL_TEXTURE_MODE);
        format.has_stencil() && (!format.has_depth() || mode() == Some(GL_STENCIL_INDEX as i32))
    }

    /// The cause in one clause, such as "texture 2 has no image at level 0".
    pub fn describe_flaw(&self) -> Option<String> {
        let texture = &self.texture;
        let setting = |parameter, value| match self.sampler {
            0 => format!("its {}, {},", name(parameter), name(value)),
            _ => format!("the {} of {}, {},", name(parameter), self.parameter_owner(), name(value)),
        };
        Some(match self.flaw()? {
            Incomplete::NoTexture => format!("unit {} has no texture bound to {}", self.unit, name(texture.target)),
            Incomplete::NoImage { level } => format!("{texture} has no image at level {level}"),
            Incomplete::BaseAboveMax { base, max } => {
                format!("the GL_TEXTURE_BASE_LEVEL of {texture}, {base}, is above its GL_TEXTURE_MAX_LEVEL, {max}")
            }
            Incomplete::Face { face, found, .. } if found.is_empty() => {
                format!("{texture}, a cube map, has no image for the face {}", name(face))
            }
            Incomplete::Face { face, found, expected } => {
                format!("the face {} of {texture} is {found}, but the cube map's first is {expected}", name(face))
            }
            Incomplete::Level { face, level, found, expected, .. } => {
                let filter = setting(GL_TEXTURE_MIN_FILTER, self.parameter(GL_TEXTURE_MIN_FILTER)?);
                let of =
                    if face == texture.target { texture.to_string() } else { format!("{} of {texture}", name(face)) };
                match found.is_empty() {
                    true => format!("{of} has no level {level}, and {filter} needs mipmaps"),
                    false => format!("mipmap level {level} of {of} is {found}, where {expected} is needed"),
                }
            }
            Incomplete::Filter { parameter, value, format } => {
                let held = if self.reads_stencil(format) { "stencil values" } else { format.contents() };
                format!("{texture} holds {held} ({format}), which {} cannot filter", setting(parameter, value))
            }
            Incomplete::NotPowerOfTwo { parameter, value, image } => {
                let setting = setting(parameter, value);
                format!("{texture} is {}, and in OpenGL ES 2.0 {setting} needs a power of two", image.size())
            }
        })
    }
}
