//! Texture objects and their images.

use super::Format;
use crate::history::{Object, Part};
use crate::{Call, Past, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;
use glwhy_gl::{Arg, Family, Func, ObjectKind};
use std::fmt;

/// The target that a texture is bound to when a call gives `target`: for a cube map's face, the cube map.
pub fn texture_target_of(target: u32) -> u32 {
    match target {
        GL_TEXTURE_CUBE_MAP_POSITIVE_X..=GL_TEXTURE_CUBE_MAP_NEGATIVE_Z => GL_TEXTURE_CUBE_MAP,
        other => other,
    }
}

/// The name under which `glGet*` tells what is bound to a texture target.
pub fn texture_binding_name(target: u32) -> Option<u32> {
    Some(match texture_target_of(target) {
        GL_TEXTURE_1D => GL_TEXTURE_BINDING_1D,
        GL_TEXTURE_1D_ARRAY => GL_TEXTURE_BINDING_1D_ARRAY,
        GL_TEXTURE_2D => GL_TEXTURE_BINDING_2D,
        GL_TEXTURE_2D_ARRAY => GL_TEXTURE_BINDING_2D_ARRAY,
        GL_TEXTURE_2D_MULTISAMPLE => GL_TEXTURE_BINDING_2D_MULTISAMPLE,
        GL_TEXTURE_2D_MULTISAMPLE_ARRAY => GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
        GL_TEXTURE_3D => GL_TEXTURE_BINDING_3D,
        GL_TEXTURE_BUFFER => GL_TEXTURE_BINDING_BUFFER,
        GL_TEXTURE_CUBE_MAP => GL_TEXTURE_BINDING_CUBE_MAP,
        GL_TEXTURE_CUBE_MAP_ARRAY => GL_TEXTURE_BINDING_CUBE_MAP_ARRAY,
        GL_TEXTURE_EXTERNAL_OES => GL_TEXTURE_BINDING_EXTERNAL_OES,
        GL_TEXTURE_RECTANGLE => GL_TEXTURE_BINDING_RECTANGLE,
        _ => return None,
    })
}

/// One level of a texture, or a renderbuffer's storage. All zeros where there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    pub internal_format: u32,
    pub samples: u32,
}

impl Image {
    pub fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }

    pub fn format(&self) -> Option<Format> {
        Format::of(self.internal_format)
    }

    /// As in "64 x 32".
    pub fn size(&self) -> String {
        let depth = if self.depth > 1 { format!(" x {}", self.depth) } else { String::new() };
        format!("{} x {}{depth}", self.width, self.height)
    }

    pub fn is_power_of_two(&self) -> bool {
        self.width.is_power_of_two() && self.height.is_power_of_two()
    }

    /// Whether the two have one size and format. An unsized format may stand for any sized one of its channels.
    pub fn matches(&self, other: &Image) -> bool {
        let is_alike = |(one, two): (Format, Format)| one.base == two.base && one.is_sized() != two.is_sized();
        (self.width, self.height, self.depth) == (other.width, other.height, other.depth)
            && (self.internal_format == other.internal_format
                || self.format().zip(other.format()).is_some_and(is_alike))
    }

    /// The image that belongs `steps` levels below this one in a texture of `target`.
    pub fn reduced(&self, target: u32, steps: u32) -> Image {
        let half = |side: u32| side.checked_shr(steps).unwrap_or(0).max(1);
        let height = if target == GL_TEXTURE_1D_ARRAY { self.height } else { half(self.height) };
        let depth = if target == GL_TEXTURE_3D { half(self.depth) } else { self.depth };
        Image { width: half(self.width), height, depth, ..*self }
    }

    /// The length of a whole mipmap chain that starts with this image.
    pub fn level_count(&self, target: u32) -> u32 {
        let height = if target == GL_TEXTURE_1D_ARRAY { 1 } else { self.height };
        let depth = if target == GL_TEXTURE_3D { self.depth } else { 1 };
        self.width.max(height).max(depth).max(1).ilog2() + 1
    }
}

impl fmt::Display for Image {
    /// As in "64 x 32 GL_RGBA8".
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.size(), name(self.internal_format))
    }
}

/// Prints as its title, such as `texture 3 "bricks"`. Name 0 is the target's default texture.
#[derive(Clone, Copy)]
pub struct Texture<'a> {
    view: View<'a>,
    pub name: u32,
    pub target: u32,
}

impl<'a> View<'a> {
    /// A texture whose target history knows.
    pub fn texture(&self, name: u32) -> Option<Texture<'a>> {
        let target = self.object(ObjectKind::Texture, name).filter(|object| object.deleted.is_none())?.target;
        (target != 0).then_some(Texture { view: *self, name, target })
    }

    /// Whether textures of other sizes can neither repeat nor have mipmaps, as in plain ES 2.0.
    pub fn is_limited_to_powers_of_two(&self) -> bool {
        let profile = self.profile();
        profile.is_es() && !profile.es(3, 0) && !profile.has_extension("GL_OES_texture_npot")
    }

    /// Counted from 0.
    pub fn active_unit(&self) -> u32 {
        self.uint(GL_ACTIVE_TEXTURE).map_or(0, |unit| unit.wrapping_sub(GL_TEXTURE0))
    }

    pub fn texture_on(&self, unit: u32, target: u32) -> Option<Texture<'a>> {
        let name = self.driver.ask(Scope::Unit(unit), Func::GetIntegerv, &[texture_binding_name(target)?])?.uint();
        Some(Texture { view: *self, name, target: texture_target_of(target) })
    }

    /// The texture that a call names, or else the one bound to its `target`.
    pub fn texture_of(&self, call: &Call) -> Option<Texture<'a>> {
        let unit = || call.uint(Arg::Texunit).map_or_else(|| self.active_unit(), |unit| unit.wrapping_sub(GL_TEXTURE0));
        match call.object(ObjectKind::Texture) {
            Some(name) => self.texture(name),
            None => self.texture_on(unit(), call.uint(Arg::Target)?),
        }
    }
}

impl<'a> Texture<'a> {
    fn scope(&self) -> Scope {
        Scope::Texture { target: self.target, name: self.name }
    }

    pub fn parameter(&self, name: u32) -> Option<i32> {
        Some(self.view.driver.ask(self.scope(), Func::GetTexParameteriv, &[self.target, name])?.int())
    }

    /// `face` is a cube map's face, and otherwise the texture's target.
    pub fn level_parameter(&self, face: u32, level: u32, name: u32) -> Option<i32> {
        Some(self.view.driver.ask(self.scope(), Func::GetTexLevelParameteriv, &[face, level, name])?.int())
    }

    /// The target to give for the first, or only, face.
    pub fn first_face(&self) -> u32 {
        if self.target == GL_TEXTURE_CUBE_MAP { GL_TEXTURE_CUBE_MAP_POSITIVE_X } else { self.target }
    }

    /// The face that a call's `target` names, or else the first.
    pub fn face_of(&self, call: &Call) -> u32 {
        call.uint(Arg::Target).filter(|face| self.faces().contains(face)).unwrap_or_else(|| self.first_face())
    }

    /// The six faces of a cube map, and otherwise the texture's target.
    pub fn faces(&self) -> std::ops::RangeInclusive<u32> {
        self.first_face()..=if self.target == GL_TEXTURE_CUBE_MAP {
            GL_TEXTURE_CUBE_MAP_NEGATIVE_Z
        } else {
            self.target
        }
    }

    pub fn is_immutable(&self) -> bool {
        self.view.driver.has(Func::TexStorage2D) && self.parameter(GL_TEXTURE_IMMUTABLE_FORMAT) == Some(1)
    }

    /// The base and maximum level, as they take effect.
    pub fn level_range(&self) -> (u32, u32) {
        let profile = self.view.profile();
        if profile.is_es() && !profile.es(3, 0) {
            return (0, self.parameter_if_set(GL_TEXTURE_MAX_LEVEL).unwrap_or(1000));
        }
        let ask = |name| self.parameter(name).map(|value| value as u32);
        let (base, max) = (ask(GL_TEXTURE_BASE_LEVEL).unwrap_or(0), ask(GL_TEXTURE_MAX_LEVEL).unwrap_or(1000));
        match self.is_immutable().then(|| ask(GL_TEXTURE_IMMUTABLE_LEVELS)).flatten() {
            Some(levels @ 1..) => (base.min(levels - 1), max.max(base).min(levels - 1)),
            _ => (base, max),
        }
    }

    fn parameter_if_set(&self, name: u32) -> Option<u32> {
        self.history()?.part(Part::Parameter(name))?.call().uint(Arg::Param)
    }

    pub fn image(&self, face: u32, level: u32) -> Option<Image> {
        if !self.view.driver.has(Func::GetTexLevelParameteriv) {
            return self.remembered_image(face, level);
        }
        let ask = |name| self.level_parameter(face, level, name).map(|value| value as u32);
        let is_multisampled = matches!(face, GL_TEXTURE_2D_MULTISAMPLE | GL_TEXTURE_2D_MULTISAMPLE_ARRAY);
        Some(match ask(GL_TEXTURE_WIDTH)? {
            0 => Image::default(),
            width => Image {
                width,
                height: ask(GL_TEXTURE_HEIGHT)?,
                depth: ask(GL_TEXTURE_DEPTH).unwrap_or(1),
                internal_format: ask(GL_TEXTURE_INTERNAL_FORMAT)?,
                samples: if is_multisampled { ask(GL_TEXTURE_SAMPLES)? } else { 0 },
            },
        })
    }

    /// ES before 3.1 cannot be asked about levels.
    fn remembered_image(&self, face: u32, level: u32) -> Option<Image> {
        if self.name == 0 && self.view.history.is_complete && self.history().is_none() {
            return Some(Image::default());
        }
        let object = self.history().filter(|_| self.view.history.is_complete)?;
        let shrunk = |call: Call, by: u32| {
            let side = |name| call.uint(name).unwrap_or(1);
            let half = |name| if by == 0 { side(name) } else { side(name).checked_shr(by).unwrap_or(0).max(1) };
            let exists = side(Arg::Width).max(side(Arg::Height)).checked_shr(by).is_some_and(|longest| longest > 0);
            let depth = if self.target == GL_TEXTURE_3D { half(Arg::Depth) } else { side(Arg::Depth) };
            let internal_format = side(Arg::InternalFormat);
            let image =
                Image { width: half(Arg::Width), height: half(Arg::Height), depth, internal_format, samples: 0 };
            if exists { image } else { Image::default() }
        };
        if let Some(storage) = object.last(Family::TexStorage) {
            let exists = Some(level) < storage.call().uint(Arg::Levels);
            return Some(if exists { shrunk(storage.call(), level) } else { Image::default() });
        }
        if object.allocated.as_ref().is_some_and(|past| past.call().family() == Family::Other) {
            // Such as an EGL image, whose size is not an argument.
            return None;
        }
        let (given, base) = (object.part(Part::Image(face, level)), object.part(Part::Image(face, 0)));
        Some(match (given, base, object.last(Family::GenerateMipmap)) {
            (_, Some(base), Some(made)) if level > 0 && !given.is_some_and(|given| given.is_after(made)) => {
                shrunk(base.call(), level)
            }
            (Some(given), ..) => shrunk(given.call(), 0),
            _ => Image::default(),
        })
    }

    /// The call that gave this image its size and format.
    pub fn image_made_at(&self, face: u32, level: u32) -> Option<&'a Past> {
        let object = self.history()?;
        object.part(Part::Image(face, level)).or(object.allocated.as_ref())
    }

    pub fn history(&self) -> Option<&'a Object> {
        self.view.object(ObjectKind::Texture, self.name)
    }
}

impl fmt::Display for Texture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.view.title(ObjectKind::Texture, self.name))
    }
}
