//! Pixels on their way between GL and the program's memory or a pixel buffer.

use super::Buffer;
use crate::history::Setting;
use crate::{Call, Past, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family};

/// How many numbers a pixel of this `format` has.
pub fn channel_count(format: u32) -> Option<u64> {
    Some(match format {
        GL_RED | GL_GREEN | GL_BLUE | GL_ALPHA | GL_LUMINANCE | GL_DEPTH_COMPONENT | GL_STENCIL_INDEX => 1,
        GL_RED_INTEGER | GL_GREEN_INTEGER | GL_BLUE_INTEGER => 1,
        GL_RG | GL_RG_INTEGER | GL_LUMINANCE_ALPHA | GL_DEPTH_STENCIL => 2,
        GL_RGB | GL_BGR | GL_RGB_INTEGER | GL_BGR_INTEGER => 3,
        GL_RGBA | GL_BGRA | GL_RGBA_INTEGER | GL_BGRA_INTEGER => 4,
        _ => return None,
    })
}

pub fn is_integer_pixel_format(format: u32) -> bool {
    matches!(format, GL_RG_INTEGER | GL_RED_INTEGER..=GL_LUMINANCE_ALPHA_INTEGER_EXT)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelType {
    pub bytes: u64,
    /// For a type that holds a whole pixel, how many channels that has.
    pub packs: Option<u64>,
}

impl PixelType {
    pub fn of(value: u32) -> Option<Self> {
        let (bytes, packs) = match value {
            GL_BYTE | GL_UNSIGNED_BYTE => (1, None),
            GL_SHORT | GL_UNSIGNED_SHORT | GL_HALF_FLOAT | GL_HALF_FLOAT_OES => (2, None),
            GL_INT | GL_UNSIGNED_INT | GL_FLOAT => (4, None),
            GL_UNSIGNED_BYTE_3_3_2 | GL_UNSIGNED_BYTE_2_3_3_REV => (1, Some(3)),
            GL_UNSIGNED_SHORT_5_6_5 | GL_UNSIGNED_SHORT_5_6_5_REV => (2, Some(3)),
            GL_UNSIGNED_SHORT_4_4_4_4 | GL_UNSIGNED_SHORT_4_4_4_4_REV => (2, Some(4)),
            GL_UNSIGNED_SHORT_5_5_5_1 | GL_UNSIGNED_SHORT_1_5_5_5_REV => (2, Some(4)),
            GL_UNSIGNED_INT_8_8_8_8 | GL_UNSIGNED_INT_8_8_8_8_REV => (4, Some(4)),
            GL_UNSIGNED_INT_10_10_10_2 | GL_UNSIGNED_INT_2_10_10_10_REV => (4, Some(4)),
            GL_UNSIGNED_INT_10F_11F_11F_REV | GL_UNSIGNED_INT_5_9_9_9_REV => (4, Some(3)),
            GL_UNSIGNED_INT_24_8 => (4, Some(2)),
            GL_FLOAT_32_UNSIGNED_INT_24_8_REV => (8, Some(2)),
            _ => return None,
        };
        Some(Self { bytes, packs })
    }
}

/// The names of one direction's state.
#[derive(Debug, PartialEq, Eq)]
pub struct Direction {
    /// What GL does to the memory: "reads" or "writes".
    pub verb: &'static str,
    pub buffer: u32,
    pub alignment: u32,
    pub row_length: u32,
    pub skip_pixels: u32,
    pub skip_rows: u32,
    image_height: u32,
    skip_images: u32,
}

pub const UNPACK: Direction = Direction {
    verb: "reads",
    buffer: GL_PIXEL_UNPACK_BUFFER,
    alignment: GL_UNPACK_ALIGNMENT,
    row_length: GL_UNPACK_ROW_LENGTH,
    skip_pixels: GL_UNPACK_SKIP_PIXELS,
    skip_rows: GL_UNPACK_SKIP_ROWS,
    image_height: GL_UNPACK_IMAGE_HEIGHT,
    skip_images: GL_UNPACK_SKIP_IMAGES,
};

pub const PACK: Direction = Direction {
    verb: "writes",
    buffer: GL_PIXEL_PACK_BUFFER,
    alignment: GL_PACK_ALIGNMENT,
    row_length: GL_PACK_ROW_LENGTH,
    skip_pixels: GL_PACK_SKIP_PIXELS,
    skip_rows: GL_PACK_SKIP_ROWS,
    image_height: GL_PACK_IMAGE_HEIGHT,
    skip_images: GL_PACK_SKIP_IMAGES,
};

impl Direction {
    pub fn of(family: Family) -> Option<&'static Self> {
        use Family::*;
        match family {
            TexImage | TexSubImage | DrawPixels | CompressedTexImage | CompressedTexSubImage => Some(&UNPACK),
            ReadPixels | GetTexImage | GetTexSubImage | GetCompressedTexImage | GetCompressedTexSubImage => Some(&PACK),
            _ => None,
        }
    }
}

/// Where the pixels of an uncompressed transfer lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub width: u64,
    pub height: u64,
    pub depth: u64,
    pub pixel_bytes: u64,
    pub alignment: u64,
    /// In pixels; 0 for "the width".
    pub row_length: u64,
    pub image_height: u64,
    /// Pixels, rows and images.
    pub skipped: [u64; 3],
}

impl Layout {
    /// The bytes of a row's own pixels.
    pub fn row_bytes(&self) -> u64 {
        self.width * self.pixel_bytes
    }

    /// From the start of one row to that of the next.
    pub fn stride(&self) -> u64 {
        let pixels = if self.row_length == 0 { self.width } else { self.row_length };
        (pixels * self.pixel_bytes).next_multiple_of(self.alignment.max(1))
    }

    pub fn rows(&self) -> u64 {
        self.height * self.depth
    }

    /// The bytes that the pixels take with no gaps.
    pub fn tight_bytes(&self) -> u64 {
        self.row_bytes().saturating_mul(self.rows())
    }

    /// From the pointer to the end of the last pixel.
    pub fn extent(&self) -> u64 {
        if self.tight_bytes() == 0 {
            return 0;
        }
        let [pixels, rows, images] = self.skipped;
        let rows_per_image = if self.image_height == 0 { self.height } else { self.image_height };
        let last_row = (images + self.depth - 1).saturating_mul(rows_per_image).saturating_add(rows + self.height - 1);
        last_row.saturating_mul(self.stride()).saturating_add((pixels + self.width) * self.pixel_bytes)
    }
}

/// An upload or a read-back of uncompressed pixels.
pub struct Transfer<'a> {
    view: View<'a>,
    pub direction: &'static Direction,
    pub format: u32,
    pub pixel_type: u32,
    pub layout: Layout,
    /// An offset, where there is a `buffer`.
    pub address: u64,
    pub buffer: Option<Buffer<'a>>,
}

impl<'a> View<'a> {
    /// The pixel buffer that a call reads or writes.
    pub fn pixel_buffer_of(&self, call: &Call) -> Option<Buffer<'a>> {
        let target = Direction::of(call.family())?.buffer;
        let may_be_bound = !self.history.is_complete || self.history.set(Setting::Buffer(target)).is_some();
        may_be_bound.then(|| self.bound_buffer(target)).flatten()
    }

    pub fn transfer_of(&self, call: &Call) -> Option<Transfer<'a>> {
        let direction = Direction::of(call.family())?;
        let (format, pixel_type) = (call.uint(Arg::Format)?, call.uint(Arg::Type)?);
        let kind = PixelType::of(pixel_type)?;
        let pixel_bytes = kind.bytes * if kind.packs.is_some() { 1 } else { channel_count(format)? };
        let ([width, height, depth], has_images) = self.transferred_size(call)?;
        // Asking costs a driver error where the context lacks the setting, and then nothing can have set it.
        let stored = |name| {
            let may_be_set = !self.history.is_complete || self.history.set(Setting::PixelStore(name)).is_some();
            may_be_set.then(|| self.uint(name)).flatten().map(u64::from)
        };
        let of_images = |name| has_images.then(|| stored(name)).flatten().unwrap_or(0);
        let layout = Layout {
            width,
            height,
            depth,
            pixel_bytes,
            alignment: self.uint(direction.alignment)?.into(),
            row_length: stored(direction.row_length).unwrap_or(0),
            image_height: of_images(direction.image_height),
            skipped: [
                stored(direction.skip_pixels).unwrap_or(0),
                stored(direction.skip_rows).unwrap_or(0),
                of_images(direction.skip_images),
            ],
        };
        let (address, buffer) = (call.pointer([Arg::Pixels, Arg::Data])?, self.pixel_buffer_of(call));
        Some(Transfer { view: *self, direction, format, pixel_type, layout, address, buffer })
    }

    /// The three sides, and whether the transfer has a third dimension.
    fn transferred_size(&self, call: &Call) -> Option<([u64; 3], bool)> {
        if call.family() != Family::GetTexImage {
            let side = |name| u64::try_from(call.int(name).unwrap_or(1)).ok();
            return Some(([side(Arg::Width)?, side(Arg::Height)?, side(Arg::Depth)?], call.int(Arg::Depth).is_some()));
        }
        let texture = self.texture_of(call)?;
        let image = texture.image(texture.face_of(call), call.uint(Arg::Level)?)?;
        let is_whole_cube = texture.target == GL_TEXTURE_CUBE_MAP && call.uint(Arg::Target).is_none();
        let depth = if is_whole_cube { 6 } else { image.depth };
        Some(([image.width, image.height, depth].map(u64::from), depth > 1))
    }
}

impl<'a> Transfer<'a> {
    /// Whether the pixels are in the program's own memory.
    pub fn is_in_memory(&self) -> bool {
        self.buffer.is_none() && self.address != 0 && self.layout.tight_bytes() > 0
    }

    /// Up to `length` bytes from the start of the data.
    pub fn bytes(&self, length: u64) -> Option<Vec<u8>> {
        self.is_in_memory().then(|| self.view.driver.memory(self.address, length.try_into().ok()?)).flatten()
    }

    /// The last `glPixelStore*` of a setting.
    pub fn stored_at(&self, name: u32) -> Option<&'a Past> {
        self.view.history.set(Setting::PixelStore(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_padded_but_the_last_is_not() {
        let layout = Layout { width: 5, height: 3, depth: 1, pixel_bytes: 3, alignment: 4, ..Layout::default() };
        assert_eq!((layout.row_bytes(), layout.stride(), layout.tight_bytes(), layout.extent()), (15, 16, 45, 47));
        let cut = Layout { row_length: 8, skipped: [2, 1, 0], ..layout };
        assert_eq!((cut.stride(), cut.extent()), (24, 3 * 24 + 21));
        assert_eq!(Layout { height: 0, ..cut }.extent(), 0);
    }

    #[test]
    fn absurd_sizes_do_not_overflow() {
        let most = i32::MAX as u64;
        let layout = Layout { width: most, height: most, depth: most, pixel_bytes: 16, ..Layout::default() };
        assert_eq!(Layout { skipped: [most; 3], ..layout }.extent(), u64::MAX);
    }
}
