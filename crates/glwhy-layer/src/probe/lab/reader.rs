//! Reads pixels back, whatever the program's own settings for that are.

use super::undo::Undo;
use glwhy_checks::evidence::{Rect, Rgba};
use glwhy_gl::Func;
use glwhy_gl::consts::*;

/// Rows that a glance reads, in sixteenths of the height: the middle first.
const GLANCED_ROWS: [i32; 7] = [8, 5, 11, 3, 13, 1, 15];

pub fn is_same_colour(a: Rgba, b: Rgba) -> bool {
    a[..3] == b[..3]
}

/// A picture, row by row from the bottom.
#[derive(Clone, Debug)]
pub enum Pixels {
    /// Alpha may vary.
    Uniform(Rgba),
    Varied(Vec<Rgba>),
}

impl Pixels {
    fn new(pixels: Vec<Rgba>) -> Self {
        // Comparing the picture with itself, shifted by one, is a `memcmp`.
        let is_uniform =
            pixels[1..] == pixels[..pixels.len() - 1] || pixels.iter().all(|&pixel| is_same_colour(pixel, pixels[0]));
        if is_uniform { Self::Uniform(pixels[0]) } else { Self::Varied(pixels) }
    }

    pub fn at(&self, index: usize) -> Rgba {
        match self {
            Self::Uniform(colour) => *colour,
            Self::Varied(pixels) => pixels[index],
        }
    }

    pub fn uniform(&self) -> Option<Rgba> {
        match self {
            Self::Uniform(colour) => Some(*colour),
            Self::Varied(_) => None,
        }
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Uniform(a), Self::Uniform(b)) => is_same_colour(*a, *b),
            (Self::Varied(a), Self::Varied(b)) => a == b || a.iter().zip(b).all(|(a, b)| is_same_colour(*a, *b)),
            _ => false,
        }
    }
}

/// One colour buffer, set up for reading.
pub struct Reader<'a> {
    undo: Undo<'a>,
    pub area: Rect,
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
        undo.bind_buffer(GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0);
        let layout = [GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES];
        let order = [GL_PACK_INVERT_MESA, GL_PACK_REVERSE_ROW_ORDER_ANGLE];
        for (name, value) in layout.into_iter().chain(order).map(|name| (name, 0)).chain([(GL_PACK_ALIGNMENT, 1)]) {
            if gl.profile.offers_enum(name) {
                // SAFETY: `Undo`'s promise.
                undo.set(name, value, move |value| unsafe { gl.PixelStorei(name, value as i32) });
            }
        }
        Self { undo, area }
    }

    /// A refused read writes nothing, which a `filler` that survives twice gives away.
    fn read<T: Copy + PartialEq>(&self, part: Rect, format: u32, of: u32, fillers: [T; 2]) -> Option<Vec<T>> {
        let read = |part: Rect, filler: T| {
            let mut values = vec![filler; part.area()];
            let target = values.as_mut_ptr().cast();
            // SAFETY: `new` made rows tightly packed and unbound the pack buffer; each caller's `T` is one pixel.
            unsafe { self.undo.gl.ReadPixels(part.x, part.y, part.width, part.height, format, of, target) };
            values
        };
        let part = Some(part.within(&self.area)).filter(|part| !part.is_empty())?;
        let values = read(part, fillers[0]);
        (values[0] != fillers[0] || read(Rect { width: 1, height: 1, ..part }, fillers[1])[0] != fillers[1])
            .then_some(values)
    }

    pub fn colours(&self, part: Rect) -> Option<Vec<Rgba>> {
        self.read(part, GL_RGBA, GL_UNSIGNED_BYTE, [[0; 4], [0x5A; 4]])
    }

    pub fn floats(&self, part: Rect) -> Option<Vec<[f32; 4]>> {
        self.read(part, GL_RGBA, GL_FLOAT, [[-7.0; 4], [-9.0; 4]])
    }

    pub fn depths(&self, part: Rect) -> Option<Vec<f32>> {
        self.read(part, GL_DEPTH_COMPONENT, GL_FLOAT, [-7.0, -9.0])
    }

    pub fn stencils(&self, part: Rect) -> Option<Vec<u8>> {
        self.read(part, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, [0, 0x5A])
    }

    pub fn corner(&self) -> Option<Rgba> {
        Some(self.colours(Rect::sized(1, 1))?[0])
    }

    pub fn whole(&self) -> Option<Pixels> {
        self.colours(self.area).map(Pixels::new)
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
