//! Reads pixels back, whatever the program's own settings for that are.

use super::undo::Undo;
use glwhy_checks::evidence::{Rect, Rgba};
use glwhy_checks::frame::{Pixels, is_same_colour};
use glwhy_gl::Func;
use glwhy_gl::consts::*;

/// Rows that a glance reads, in sixteenths of the height: the middle first.
const GLANCED_ROWS: [i32; 7] = [8, 5, 11, 3, 13, 1, 15];
/// A whole buffer is read in strips of about this many pixels, which fit in a processor's cache.
const STRIP_PIXELS: i32 = 64 * 1024;

/// The arguments of `glReadPixels` that give a `T` for each pixel, and two values of it, of which the first is unlikely.
#[derive(Clone, Copy)]
struct Layout<T> {
    format: u32,
    of: u32,
    fillers: [T; 2],
}

const RGBA: Layout<Rgba> =
    Layout { format: GL_RGBA, of: GL_UNSIGNED_BYTE, fillers: [[0x5A, 0x13, 0xA7, 0x31], [0; 4]] };
const BGRA: Layout<Rgba> = Layout { format: GL_BGRA, ..RGBA };
const FLOATS: Layout<[f32; 4]> = Layout { format: GL_RGBA, of: GL_FLOAT, fillers: [[-7.0; 4], [-9.0; 4]] };
/// Where ES can read depths at all, it gives them as integers.
const DEPTHS: Layout<u32> = Layout { format: GL_DEPTH_COMPONENT, of: GL_UNSIGNED_INT, fillers: [0x5A13_A731, 0] };
const INTEGERS: Layout<[u32; 4]> = Layout { format: GL_RGBA_INTEGER, of: GL_INT, fillers: [[0x5A13_A731; 4], [0; 4]] };
const STENCILS: Layout<u8> = Layout { format: GL_STENCIL_INDEX, of: GL_UNSIGNED_BYTE, fillers: [0x5A, 0] };

fn swap_red_and_blue(pixel: Rgba) -> Rgba {
    let word = u32::from_le_bytes(pixel);
    (word & 0xFF00_FF00 | (word & 0x00FF_00FF).rotate_left(16)).to_le_bytes()
}

/// Makes reads go to the caller's memory, with no gaps.
pub fn pack_tightly(undo: &mut Undo) {
    undo.bind_buffer(GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0);
    let layout = [GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES];
    let order = [GL_PACK_INVERT_MESA, GL_PACK_REVERSE_ROW_ORDER_ANGLE];
    for (name, value) in layout.into_iter().chain(order).map(|name| (name, 0)).chain([(GL_PACK_ALIGNMENT, 1)]) {
        undo.pixel_store(name, value);
    }
}

/// One colour buffer, set up for reading.
pub struct Reader<'a> {
    undo: Undo<'a>,
    pub area: Rect,
    /// Whether it is likely to store blue first, as windows do.
    is_bgra: bool,
}

impl<'a> Reader<'a> {
    /// Of `framebuffer`, reading `buffer` where the context has a choice.
    pub fn new(undo: &Undo<'a>, framebuffer: u32, buffer: Option<u32>, area: Rect) -> Self {
        let (gl, mut undo) = (undo.gl, undo.nested());
        undo.bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        if let Some(buffer) = buffer.filter(|_| gl.has(Func::ReadBuffer)) {
            // SAFETY: `Undo`'s promise.
            undo.set(GL_READ_BUFFER, buffer, move |buffer| unsafe { gl.ReadBuffer(buffer) });
        }
        pack_tightly(&mut undo);
        Self { undo, area, is_bgra: framebuffer == 0 && gl.profile.offers_enum(GL_BGRA) }
    }

    /// Leaves `part` in `values`. A refused read writes nothing, which a filler that survives twice gives away.
    fn read_into<T: Copy + PartialEq>(&self, part: Rect, layout: Layout<T>, values: &mut Vec<T>) -> Option<()> {
        let part = Some(part.within(&self.area)).filter(|part| !part.is_empty())?;
        values.resize(part.area(), layout.fillers[0]);
        let is_written = |filler| {
            values[0] = filler;
            let (Rect { x, y, width, height }, target) = (part, values.as_mut_ptr().cast());
            // SAFETY: `new` made rows tightly packed and unbound the pack buffer; in each layout, `T` is one pixel.
            unsafe { self.undo.gl.ReadPixels(x, y, width, height, layout.format, layout.of, target) };
            values[0] != filler
        };
        layout.fillers.into_iter().any(is_written).then_some(())
    }

    fn read<T: Copy + PartialEq>(&self, part: Rect, layout: Layout<T>) -> Option<Vec<T>> {
        let mut values = Vec::new();
        self.read_into(part, layout, &mut values).map(|()| values)
    }

    /// Returns whether blue comes first in `pixels`.
    fn read_as_stored(&self, part: Rect, pixels: &mut Vec<Rgba>) -> Option<bool> {
        // Mesa takes six times as long to reorder the channels as to copy them. An ES driver may refuse this order.
        if self.is_bgra && self.read_into(part, BGRA, pixels).is_some() {
            return Some(true);
        }
        self.read_into(part, RGBA, pixels).map(|()| false)
    }

    fn read_colours(&self, part: Rect, pixels: &mut Vec<Rgba>) -> Option<()> {
        if self.read_as_stored(part, pixels)? {
            pixels.iter_mut().for_each(|pixel| *pixel = swap_red_and_blue(*pixel));
        }
        Some(())
    }

    pub fn colours(&self, part: Rect) -> Option<Vec<Rgba>> {
        let mut pixels = Vec::new();
        self.read_colours(part, &mut pixels).map(|()| pixels)
    }

    pub fn floats(&self, part: Rect) -> Option<Vec<[f32; 4]>> {
        self.read(part, FLOATS)
    }

    pub fn depths(&self, part: Rect) -> Option<Vec<f32>> {
        Some(self.read(part, DEPTHS)?.into_iter().map(|depth| depth as f32 / u32::MAX as f32).collect())
    }

    pub fn integers(&self, part: Rect, is_signed: bool) -> Option<Vec<[u32; 4]>> {
        self.read(part, Layout { of: if is_signed { GL_INT } else { GL_UNSIGNED_INT }, ..INTEGERS })
    }

    pub fn stencils(&self, part: Rect) -> Option<Vec<u8>> {
        self.read(part, STENCILS)
    }

    pub fn corner(&self) -> Option<Rgba> {
        Some(self.colours(Rect::sized(1, 1))?[0])
    }

    fn strips(&self) -> impl Iterator<Item = Rect> {
        let rows = (STRIP_PIXELS / self.area.width.max(1)).max(1);
        (0..self.area.height).step_by(rows as usize).map(move |y| Rect { y, height: rows, ..self.area })
    }

    /// Gives `visit` each row with its number, from the bottom up.
    pub fn each_row(&self, mut visit: impl FnMut(usize, &[Rgba])) -> Option<()> {
        let mut pixels = Vec::new();
        for strip in self.strips() {
            self.read_colours(strip, &mut pixels)?;
            pixels.chunks(strip.width as usize).zip(strip.y as usize..).for_each(|(row, y)| visit(y, row));
        }
        Some(())
    }

    /// `None` if the buffer cannot be read, and `Some(None)` if it has more than one colour.
    pub fn sole_colour(&self) -> Option<Option<Rgba>> {
        let (corner, mut pixels) = (self.corner()?, Vec::new());
        for strip in self.strips() {
            let stored = if self.read_as_stored(strip, &mut pixels)? { swap_red_and_blue(corner) } else { corner };
            // Without an early end, the loop takes many pixels at a time.
            let stored = u32::from_le_bytes(stored);
            let differing_bits = pixels.iter().fold(0, |bits, &pixel| bits | (u32::from_le_bytes(pixel) ^ stored));
            if !is_same_colour(differing_bits.to_le_bytes(), [0; 4]) {
                return Some(None);
            }
        }
        Some(Some(corner))
    }

    pub fn whole(&self) -> Option<Pixels> {
        match self.sole_colour()? {
            Some(colour) => Some(Pixels::Uniform(colour)),
            None => self.colours(self.area).map(Pixels::Varied),
        }
    }

    /// The pixels that differ from `colour` in the first of a few rows that has any. It costs next to nothing, and
    /// is enough to tell that most pictures are not blank.
    pub fn glance(&self, colour: Rgba) -> Option<Vec<Rgba>> {
        GLANCED_ROWS.iter().find_map(|sixteenths| {
            let mut row = self.colours(Rect { y: self.area.height * sixteenths / 16, height: 1, ..self.area })?;
            row.retain(|&pixel| !is_same_colour(pixel, colour));
            (!row.is_empty()).then_some(row)
        })
    }
}
