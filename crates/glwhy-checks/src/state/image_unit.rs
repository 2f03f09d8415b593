//! Image units, and the image uniforms that use them.

use super::{Access, Image, Opaque, Program, Texture, Uniform};
use crate::history::Setting;
use crate::{Past, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;

/// What `glBindImageTexture` bound to a unit.
#[derive(Clone, Copy)]
pub struct ImageBinding<'a> {
    pub unit: u32,
    pub texture: Texture<'a>,
    pub level: u32,
    /// `None` where all layers are bound.
    pub layer: Option<u32>,
    pub access: u32,
    pub format: u32,
    pub bound_by: Option<&'a Past>,
}

/// Every format that an image unit takes, by its bits for a texel.
const IMAGE_FORMATS: [(&[u32], u32); 6] = [
    (&[GL_RGBA32F, GL_RGBA32UI, GL_RGBA32I], 128),
    (&[GL_RGBA16F, GL_RGBA16UI, GL_RGBA16I, GL_RGBA16, GL_RGBA16_SNORM, GL_RG32F, GL_RG32UI, GL_RG32I], 64),
    (&[GL_RGBA8, GL_RGBA8UI, GL_RGBA8I, GL_RGBA8_SNORM, GL_R11F_G11F_B10F, GL_RGB10_A2, GL_RGB10_A2UI], 32),
    (&[GL_RG16F, GL_RG16UI, GL_RG16I, GL_RG16, GL_RG16_SNORM, GL_R32F, GL_R32UI, GL_R32I], 32),
    (&[GL_R16F, GL_R16UI, GL_R16I, GL_R16, GL_R16_SNORM, GL_RG8, GL_RG8UI, GL_RG8I, GL_RG8_SNORM], 16),
    (&[GL_R8, GL_R8UI, GL_R8I, GL_R8_SNORM], 8),
];

/// The bits of a texel, for a format that image units take.
pub fn image_format_bits(format: u32) -> Option<u32> {
    IMAGE_FORMATS.iter().find(|row| row.0.contains(&format)).map(|row| row.1)
}

/// A format as a GLSL layout spells it, such as `rgba8`.
pub fn layout_name(format: u32) -> String {
    name(format).to_string().trim_start_matches("GL_").to_lowercase()
}

impl<'a> View<'a> {
    pub fn image_binding(&self, unit: u32) -> Option<ImageBinding<'a>> {
        let ask = |name| self.indexed(name, unit).map(|value| value as u32);
        Some(ImageBinding {
            unit,
            texture: self.texture(ask(GL_IMAGE_BINDING_NAME).filter(|&name| name != 0)?)?,
            level: ask(GL_IMAGE_BINDING_LEVEL)?,
            layer: if ask(GL_IMAGE_BINDING_LAYERED)? == 0 { Some(ask(GL_IMAGE_BINDING_LAYER)?) } else { None },
            access: ask(GL_IMAGE_BINDING_ACCESS)?,
            format: ask(GL_IMAGE_BINDING_FORMAT)?,
            bound_by: self.history.set(Setting::Image(unit)),
        })
    }
}

impl ImageBinding<'_> {
    pub fn image(&self) -> Option<Image> {
        self.texture.image(self.texture.first_face(), self.level)
    }
}

impl<'a> Program<'a> {
    /// The image uniforms that are not arrays, with their units.
    pub fn images(&self) -> impl Iterator<Item = (Uniform<'_, 'a>, u32)> {
        let is_image = |it: &Uniform| matches!(it.glsl_type.opaque, Some(Opaque::Image { .. })) && !it.is_array();
        self.all_uniforms().filter(is_image).filter_map(|image| Some((image, image.units().next()?)))
    }

    /// Those of [`Program::images`] whose unit has a texture.
    pub fn bound_images(&self) -> impl Iterator<Item = (Uniform<'_, 'a>, ImageBinding<'a>)> {
        self.images().filter_map(|(image, unit)| Some((image, self.view().image_binding(unit)?)))
    }
}

impl Uniform<'_, '_> {
    /// All that the shaders may do with an image or an atomic counter. Where that is not known, it is everything.
    pub fn access(&self) -> Access {
        self.program.access_to(self.root_name()).unwrap_or(Access::ANY)
    }

    /// As [`Self::access`], but nothing where that is not known. A finding may rest on this.
    pub fn known_access(&self) -> Access {
        self.program.access_to(self.root_name()).unwrap_or(Access::NONE)
    }

    /// The format in an image's `layout(...)`.
    pub fn declared_format(&self) -> Option<u32> {
        let mut formats = IMAGE_FORMATS.iter().flat_map(|row| row.0).copied();
        let image = self.program.globals(self.root_name()).next()?;
        formats.find(|&format| image.has_layout(&layout_name(format)))
    }
}
