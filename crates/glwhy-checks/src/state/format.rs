//! Internal formats: how a texture or renderbuffer stores its pixels.

use glwhy_gl::consts::*;
use glwhy_gl::registry::{EnumName, name};
use glwhy_gl::{Group, Profile};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Unorm,
    Snorm,
    Float,
    Int,
    Uint,
}

use Encoding::*;

/// The unit in which a compressed format is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub width: u32,
    pub height: u32,
    pub bytes: u32,
}

/// Prints as its enumerant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub value: u32,
    /// The channels that it has, such as `GL_RG` or `GL_DEPTH_STENCIL`.
    pub base: u32,
    pub encoding: Encoding,
    /// Of one pixel. 0 for an unsized or compressed format.
    pub bits: u32,
    pub block: Option<Block>,
    /// The pixel types from which OpenGL ES 3 fills it, the natural one first.
    pub types: &'static [u32],
}

const COLOUR_BASES: [u32; 4] = [GL_RED, GL_RG, GL_RGB, GL_RGBA];
const BYTES: &[u32] = &[GL_UNSIGNED_BYTE];

/// The encoding, the bits of a channel, the pixel types, and the formats of one to four channels.
const REGULAR: &[(Encoding, u32, &[u32], [u32; 4])] = &[
    (Unorm, 8, BYTES, [GL_R8, GL_RG8, GL_RGB8, GL_RGBA8]),
    (Unorm, 8, BYTES, [GL_SR8_EXT, GL_SRG8_EXT, GL_SRGB8, GL_SRGB8_ALPHA8]),
    (Unorm, 16, &[GL_UNSIGNED_SHORT], [GL_R16, GL_RG16, GL_RGB16, GL_RGBA16]),
    (Snorm, 8, &[GL_BYTE], [GL_R8_SNORM, GL_RG8_SNORM, GL_RGB8_SNORM, GL_RGBA8_SNORM]),
    (Snorm, 16, &[GL_SHORT], [GL_R16_SNORM, GL_RG16_SNORM, GL_RGB16_SNORM, GL_RGBA16_SNORM]),
    (Float, 16, &[GL_HALF_FLOAT, GL_FLOAT], [GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F]),
    (Float, 32, &[GL_FLOAT], [GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F]),
    (Int, 8, &[GL_BYTE], [GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I]),
    (Int, 16, &[GL_SHORT], [GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I]),
    (Int, 32, &[GL_INT], [GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I]),
    (Uint, 8, BYTES, [GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI]),
    (Uint, 16, &[GL_UNSIGNED_SHORT], [GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI]),
    (Uint, 32, &[GL_UNSIGNED_INT], [GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI]),
];

/// The format, its base, its encoding, the bits of a pixel, and the pixel types.
const IRREGULAR: &[(u32, u32, Encoding, u32, &[u32])] = &[
    (GL_RED, GL_RED, Unorm, 0, BYTES),
    (GL_RG, GL_RG, Unorm, 0, BYTES),
    (GL_RGB, GL_RGB, Unorm, 0, &[GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_5_6_5]),
    (GL_RGBA, GL_RGBA, Unorm, 0, &[GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_SHORT_5_5_5_1]),
    (GL_SRGB, GL_RGB, Unorm, 0, BYTES),
    (GL_SRGB_ALPHA, GL_RGBA, Unorm, 0, BYTES),
    (GL_ALPHA, GL_ALPHA, Unorm, 0, BYTES),
    (GL_LUMINANCE, GL_LUMINANCE, Unorm, 0, BYTES),
    (GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, Unorm, 0, BYTES),
    (GL_INTENSITY, GL_INTENSITY, Unorm, 0, &[]),
    (1, GL_LUMINANCE, Unorm, 0, &[]),
    (2, GL_LUMINANCE_ALPHA, Unorm, 0, &[]),
    (3, GL_RGB, Unorm, 0, &[]),
    (4, GL_RGBA, Unorm, 0, &[]),
    (GL_ALPHA8, GL_ALPHA, Unorm, 8, BYTES),
    (GL_LUMINANCE8, GL_LUMINANCE, Unorm, 8, BYTES),
    (GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, Unorm, 16, BYTES),
    (GL_INTENSITY8, GL_INTENSITY, Unorm, 8, &[]),
    (GL_R3_G3_B2, GL_RGB, Unorm, 8, &[]),
    (GL_RGB4, GL_RGB, Unorm, 12, &[]),
    (GL_RGB5, GL_RGB, Unorm, 15, &[]),
    (GL_RGB10, GL_RGB, Unorm, 30, &[]),
    (GL_RGB12, GL_RGB, Unorm, 36, &[]),
    (GL_RGBA2, GL_RGBA, Unorm, 8, &[]),
    (GL_RGBA12, GL_RGBA, Unorm, 48, &[]),
    (GL_RGB565, GL_RGB, Unorm, 16, &[GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_5_6_5]),
    (GL_RGBA4, GL_RGBA, Unorm, 16, &[GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_4_4_4_4]),
    (GL_RGB5_A1, GL_RGBA, Unorm, 16, &[GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_INT_2_10_10_10_REV]),
    (GL_RGB10_A2, GL_RGBA, Unorm, 32, &[GL_UNSIGNED_INT_2_10_10_10_REV]),
    (GL_RGB10_A2UI, GL_RGBA, Uint, 32, &[GL_UNSIGNED_INT_2_10_10_10_REV]),
    (GL_R11F_G11F_B10F, GL_RGB, Float, 32, &[GL_FLOAT, GL_HALF_FLOAT, GL_UNSIGNED_INT_10F_11F_11F_REV]),
    (GL_RGB9_E5, GL_RGB, Float, 32, &[GL_FLOAT, GL_HALF_FLOAT, GL_UNSIGNED_INT_5_9_9_9_REV]),
    (GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, Unorm, 0, &[GL_UNSIGNED_INT, GL_UNSIGNED_SHORT]),
    (GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, Unorm, 16, &[GL_UNSIGNED_SHORT, GL_UNSIGNED_INT]),
    (GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, Unorm, 24, &[GL_UNSIGNED_INT]),
    (GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, Unorm, 32, &[]),
    (GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, Float, 32, &[GL_FLOAT]),
    (GL_DEPTH_STENCIL, GL_DEPTH_STENCIL, Unorm, 0, &[GL_UNSIGNED_INT_24_8]),
    (GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, Unorm, 32, &[GL_UNSIGNED_INT_24_8]),
    (GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, Float, 64, &[GL_FLOAT_32_UNSIGNED_INT_24_8_REV]),
    (GL_STENCIL_INDEX, GL_STENCIL_INDEX, Uint, 0, &[]),
    (GL_STENCIL_INDEX1, GL_STENCIL_INDEX, Uint, 1, &[]),
    (GL_STENCIL_INDEX4, GL_STENCIL_INDEX, Uint, 4, &[]),
    (GL_STENCIL_INDEX8, GL_STENCIL_INDEX, Uint, 8, BYTES),
    (GL_STENCIL_INDEX16, GL_STENCIL_INDEX, Uint, 16, &[]),
];

/// A part of a compressed format's name, and the bytes of its block. The first that matches holds.
const BLOCK_BYTES: [(&str, u32); 11] = [
    ("DXT1", 8),
    ("DXT", 16),
    ("RGTC1", 8),
    ("RGTC2", 16),
    ("BPTC", 16),
    ("RG11_EAC", 16),
    ("R11_EAC", 8),
    ("ETC2_EAC", 16),
    ("ETC2", 8),
    ("ETC1", 8),
    ("ASTC", 16),
];

impl Format {
    /// `None` for what is no internal format, and for the rarer ones of extensions.
    pub fn of(value: u32) -> Option<Self> {
        let regular = REGULAR.iter().find_map(|&(encoding, bits, types, formats)| {
            let at = formats.iter().position(|&format| format == value)?;
            Some(Self { value, base: COLOUR_BASES[at], encoding, bits: bits * (at as u32 + 1), block: None, types })
        });
        let irregular = || {
            let &(_, base, encoding, bits, types) = IRREGULAR.iter().find(|row| row.0 == value)?;
            Some(Self { value, base, encoding, bits, block: None, types })
        };
        regular.or_else(irregular).or_else(|| Self::compressed(value))
    }

    fn compressed(value: u32) -> Option<Self> {
        let text = EnumName::new(value, Some(Group::InternalFormat)).known()?;
        let bytes = BLOCK_BYTES.iter().find(|(part, _)| text.contains(part))?.1;
        let (width, height) = match text.split_once("ASTC_") {
            Some((_, rest)) => {
                let (width, height) = rest.split('_').next()?.split_once('x')?;
                (width.parse().ok()?, height.parse().ok()?)
            }
            None => (4, 4),
        };
        let bases = [("RGBA", GL_RGBA), ("ALPHA", GL_RGBA), ("RGB", GL_RGB), ("_RG_", GL_RG), ("RG11", GL_RG)];
        let base = bases.iter().find(|(part, _)| text.contains(part)).map_or(GL_RED, |found| found.1);
        let encodings = [("FLOAT", Float), ("SIGNED", Snorm)];
        let encoding = encodings.iter().find(|(part, _)| text.contains(part)).map_or(Unorm, |found| found.1);
        Some(Self { value, base, encoding, bits: 0, block: Some(Block { width, height, bytes }), types: &[] })
    }

    pub fn is_sized(&self) -> bool {
        self.bits > 0 || self.block.is_some()
    }

    pub fn has_depth(&self) -> bool {
        matches!(self.base, GL_DEPTH_COMPONENT | GL_DEPTH_STENCIL)
    }

    pub fn has_stencil(&self) -> bool {
        matches!(self.base, GL_STENCIL_INDEX | GL_DEPTH_STENCIL)
    }

    pub fn is_colour(&self) -> bool {
        !self.has_depth() && !self.has_stencil()
    }

    /// Whether it is a colour format whose numbers are not scaled.
    pub fn is_integer(&self) -> bool {
        self.is_colour() && matches!(self.encoding, Int | Uint)
    }

    pub fn is_srgb(&self) -> bool {
        name(self.value).known().is_some_and(|text| text.contains("SRGB"))
    }

    /// Whether only the compatibility profile and ES have its channels.
    pub fn is_legacy(&self) -> bool {
        self.value <= 4 || matches!(self.base, GL_ALPHA | GL_LUMINANCE | GL_LUMINANCE_ALPHA | GL_INTENSITY)
    }

    /// The `format` of the pixels that fill it with no conversion.
    pub fn pixel_format(&self) -> u32 {
        match COLOUR_BASES.iter().position(|&base| base == self.base) {
            Some(at) if self.is_integer() => [GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER][at],
            _ => self.base,
        }
    }

    /// The usual sized format with the same channels.
    pub fn sized(&self) -> u32 {
        match self.base {
            _ if self.is_sized() && !self.is_legacy() => self.value,
            GL_RGB if self.is_srgb() => GL_SRGB8,
            GL_RGBA if self.is_srgb() => GL_SRGB8_ALPHA8,
            GL_RG | GL_LUMINANCE_ALPHA => GL_RG8,
            GL_RGB => GL_RGB8,
            GL_RGBA => GL_RGBA8,
            GL_DEPTH_COMPONENT => GL_DEPTH_COMPONENT24,
            GL_DEPTH_STENCIL => GL_DEPTH24_STENCIL8,
            GL_STENCIL_INDEX => GL_STENCIL_INDEX8,
            _ => GL_R8,
        }
    }

    /// What a pixel holds, in words.
    pub fn contents(&self) -> &'static str {
        match (self.base, self.encoding) {
            (GL_DEPTH_COMPONENT, _) => "depth",
            (GL_DEPTH_STENCIL, _) => "depth and stencil",
            (GL_STENCIL_INDEX, _) => "stencil values",
            (_, Int) => "signed integers",
            (_, Uint) => "unsigned integers",
            (_, Float) => "floating-point colours",
            (_, Unorm | Snorm) => "normalised colours",
        }
    }

    fn has_full_floats(&self) -> bool {
        matches!(self.value, GL_R32F | GL_RG32F | GL_RGB32F | GL_RGBA32F)
    }

    /// Whether a linear filter works on this colour format.
    pub fn is_filterable(&self, profile: &Profile) -> bool {
        let lacks_float = profile.is_es() && !profile.has_extension("GL_OES_texture_float_linear");
        !(self.is_integer() || (self.has_full_floats() && lacks_float))
    }

    /// False where the context's specification and extensions do not let it be a colour attachment.
    pub fn is_colour_renderable(&self, profile: &Profile) -> bool {
        if !self.is_colour() || self.block.is_some() || self.value == GL_RGB9_E5 {
            return false;
        }
        if !profile.is_es() {
            return !(self.is_legacy() && profile.is_core());
        }
        let has_floats = profile.es(3, 2) || profile.has_extension("GL_EXT_color_buffer_float");
        let has_halves = profile.has_extension("GL_EXT_color_buffer_half_float");
        match (self.base, self.encoding) {
            _ if self.is_legacy() => false,
            (GL_RGB, Float) if self.value == GL_R11F_G11F_B10F => has_floats,
            (GL_RGB, Float) => self.value == GL_RGB16F && has_halves,
            (GL_RGB, _) => matches!(self.value, GL_RGB | GL_RGB8 | GL_RGB565),
            (_, Float) => has_floats || (has_halves && !self.has_full_floats()),
            (_, Snorm) => profile.has_extension("GL_EXT_render_snorm"),
            _ => true,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        name(self.value).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_know_their_channels_and_size() {
        let facts = |value| Format::of(value).map(|format| (format.pixel_format(), format.encoding, format.bits));
        assert_eq!(facts(GL_RG16UI), Some((GL_RG_INTEGER, Uint, 32)));
        assert_eq!(facts(GL_SRGB8), Some((GL_RGB, Unorm, 24)));
        assert_eq!(facts(GL_DEPTH32F_STENCIL8), Some((GL_DEPTH_STENCIL, Float, 64)));
        assert_eq!(facts(GL_BGR), None);
    }

    #[test]
    fn compressed_formats_know_their_blocks() {
        let block = |value| Format::of(value).and_then(|format| format.block).map(|it| (it.width, it.height, it.bytes));
        assert_eq!(block(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT), Some((4, 4, 8)));
        assert_eq!(block(GL_COMPRESSED_RGBA8_ETC2_EAC), Some((4, 4, 16)));
        assert_eq!(block(GL_COMPRESSED_SIGNED_R11_EAC), Some((4, 4, 8)));
        let formats = [GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_SIGNED_RG_RGTC2, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT];
        assert_eq!(formats.map(|it| Format::of(it).unwrap().encoding), [Unorm, Snorm, Float]);
        assert_eq!(block(GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x6), Some((10, 6, 16)));
        assert_eq!(block(GL_COMPRESSED_RGBA), None);
    }
}
