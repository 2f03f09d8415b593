//! Private copies of the buffers and images that a program may write, so that repeating it changes nothing.

use crate::replay::own_buffer::OwnBuffer;
use crate::replay::undo::Undo;
use glwhy_checks::state::{BoundRange, ImageBinding, Opaque, Program, image_format_bits, texture_binding_name};
use glwhy_checks::{Draw, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl, ObjectKind};
use std::ops::Range;

const MOST_BYTES: u64 = 128 << 20;
const UNCOPIED: &str = "the memory that it writes cannot be copied";

struct OwnImage {
    source: u32,
    own: u32,
    target: u32,
    level: i32,
    size: [i32; 3],
}

/// While it lives, the copies are bound in place of the program's own objects.
pub struct PrivateMemory<'a> {
    undo: Undo<'a>,
    /// With the buffer and the bytes that each stands in for.
    buffers: Vec<(OwnBuffer, u32, Range<u64>)>,
    /// Those that the program also reads.
    images: Vec<OwnImage>,
    is_needed: bool,
}

impl<'a> PrivateMemory<'a> {
    /// `draw`'s own program must be known to it already. The error is the rest of "not examined, because".
    pub fn new(undo: &Undo<'a>, draw: &Draw, has_side_effects: bool) -> Result<Self, &'static str> {
        let mut memory =
            Self { undo: undo.nested(), buffers: Vec::new(), images: Vec::new(), is_needed: has_side_effects };
        if let Some(program) = draw.program().filter(|_| has_side_effects) {
            let mut room = MOST_BYTES;
            let can_list = draw.driver.has(Func::GetProgramResourceiv) && draw.driver.has(Func::MemoryBarrier);
            can_list.then_some(()).ok_or(UNCOPIED)?;
            memory
                .add_buffers(program, &mut room)
                .and_then(|()| memory.add_images(program, &mut room))
                .ok_or(UNCOPIED)?;
        }
        Ok(memory)
    }

    fn add_buffers(&mut self, program: &Program, room: &mut u64) -> Option<()> {
        let written = program.blocks().filter(|it| it.target != GL_UNIFORM_BUFFER && it.access().changes());
        let mut points: Vec<_> = written.map(|it| (it.target, it.binding)).collect();
        points.sort_unstable();
        points.dedup();
        let used = program.blocks().filter(|it| it.target != GL_UNIFORM_BUFFER && !it.access().is_none());
        let ranges: Vec<_> = used.filter_map(|it| Some(((it.target, it.binding), it.range()?))).collect();
        for (target, index) in points {
            let range = program.view().bound_range(target, index)?;
            *room = room.checked_sub(range.size())?;
            // Through another point, the copy would not see what it has written.
            let overlaps = |it: &BoundRange| {
                it.buffer.name == range.buffer.name
                    && it.bytes.start < range.bytes.end
                    && range.bytes.start < it.bytes.end
            };
            let others = ranges.iter().filter(|it| it.0 != (target, index));
            others.into_iter().all(|it| !overlaps(&it.1)).then_some(())?;
            let own = OwnBuffer::bind(&mut self.undo, &program.view(), (target, index), range.size())?;
            self.buffers.push((own, range.buffer.name, range.bytes));
        }
        Some(())
    }

    fn add_images(&mut self, program: &Program, room: &mut u64) -> Option<()> {
        let images: Vec<_> =
            program.all_uniforms().filter(|it| matches!(it.glsl_type.opaque, Some(Opaque::Image { .. }))).collect();
        let mut units = Vec::new();
        for image in images.iter().filter(|it| it.access().changes()) {
            let own: Vec<_> = image.units().collect();
            (own.len() == image.variable.size as usize).then(|| units.extend(own))?;
        }
        units.sort_unstable();
        units.dedup();
        let bindings: Vec<_> =
            images.iter().flat_map(|it| it.units()).filter_map(|it| program.view().image_binding(it)).collect();
        for unit in units {
            let is_read =
                images.iter().any(|it| (it.access().reads || it.access().updates) && it.units().any(|it| it == unit));
            let binding = program.view().image_binding(unit)?;
            let texels = |it: &ImageBinding| (it.texture.name, it.level, it.layer);
            bindings.iter().all(|it| it.unit == unit || texels(it) != texels(&binding)).then_some(())?;
            let image = self.stand_in(&program.view(), binding, room)?;
            self.images.extend(is_read.then_some(image));
        }
        Some(())
    }

    fn stand_in(&mut self, view: &View, binding: ImageBinding, room: &mut u64) -> Option<OwnImage> {
        let ImageBinding { unit, texture, level, layer, access, format, .. } = binding;
        let (gl, image, target, source) = (self.undo.gl, binding.image()?, texture.target, texture.name);
        let depth = if target == GL_TEXTURE_CUBE_MAP { 6 } else { image.depth.max(1) };
        let size @ [width, height, layers] = [image.width, image.height.max(1), depth].map(|side| side as i32);
        *room = room.checked_sub(
            size.iter().map(|&it| it as u64).product::<u64>() * u64::from(image_format_bits(format)?) / 8,
        )?;
        let (old_layer, name) = (view.indexed(GL_IMAGE_BINDING_LAYER, unit)?, texture_binding_name(target)?);
        let exists = |name| name == 0 || view.exists(ObjectKind::Texture, name) == Some(true);
        (exists(source) && exists(self.undo.get(name)) && gl.has(Func::TexStorage2D)).then_some(())?;
        let own = Some(self.undo.make(Gl::GenTextures, Gl::DeleteTextures)).filter(|&name| name != 0)?;
        // SAFETY: `Undo`'s promise. The texture that gets storage is our own.
        unsafe {
            let mut making = self.undo.nested();
            making.set(name, own, move |name| gl.BindTexture(target, name));
            (making.get(name) == own).then_some(())?;
            making.attempt(|| match target {
                GL_TEXTURE_1D => gl.TexStorage1D(target, 1, format, width),
                GL_TEXTURE_3D | GL_TEXTURE_2D_ARRAY | GL_TEXTURE_CUBE_MAP_ARRAY => {
                    gl.TexStorage3D(target, 1, format, width, height, layers)
                }
                _ => gl.TexStorage2D(target, 1, format, width, height),
            })?;
            // With any other filter, a texture of integers is incomplete.
            gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST as i32);
            gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST as i32);
            drop(making);
            let bind = move |name, level: u32| {
                gl.BindImageTexture(unit, name, level as i32, layer.is_none().into(), old_layer, access, format)
            };
            bind(own, 0);
            self.undo.later(move || bind(source, level));
        }
        (view.indexed(GL_IMAGE_BINDING_NAME, unit)? as u32 == own).then_some(OwnImage {
            source,
            own,
            target,
            level: level as i32,
            size,
        })
    }

    pub fn has_buffers(&self) -> bool {
        !self.buffers.is_empty()
    }

    /// Makes what shaders have written visible to all that follows.
    pub fn barrier(&self) {
        if self.is_needed {
            // SAFETY: `Undo`'s promise.
            unsafe { self.undo.gl.MemoryBarrier(GL_ALL_BARRIER_BITS) };
        }
    }

    /// Gives the copies the contents of what they stand in for.
    pub fn refill(&self) -> Option<()> {
        let gl = self.undo.gl;
        self.barrier();
        for (own, source, bytes) in &self.buffers {
            let mut reading = self.undo.nested();
            reading.bind_buffer(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, *source);
            let (start, size) = (bytes.start as isize, own.size as isize);
            // SAFETY: `Undo`'s promise; the target is our own.
            own.with(&reading, || unsafe {
                gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, start, 0, size)
            })?;
        }
        for &OwnImage { source, own, target, level, size: [width, height, depth] } in &self.images {
            // SAFETY: `Undo`'s promise; the target is our own.
            let copy = || unsafe {
                gl.CopyImageSubData(source, target, level, 0, 0, 0, own, target, 0, 0, 0, 0, width, height, depth)
            };
            gl.has(Func::CopyImageSubData).then(|| self.undo.attempt(copy))??;
        }
        Some(())
    }

    /// A digest of the buffers' words in any order, and how many of them are no finite float.
    pub fn digest(&self) -> Option<(u64, u64)> {
        self.barrier();
        let add = |(digest, odd): (u64, u64), &word: &u32| {
            // What is left of a division by a huge number stands for the zero that an infinity leaves.
            let is_tiny = (f32::MIN_POSITIVE..1e-6).contains(&f32::from_bits(word).abs()) || word == 1 << 31;
            let mixed = u64::from(if is_tiny { 0 } else { word }).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (digest.wrapping_add(mixed ^ mixed >> 29), odd + u64::from(!f32::from_bits(word).is_finite()))
        };
        self.buffers
            .iter()
            .try_fold((0, 0), |sums, (own, ..)| own.read(&self.undo, |words| words.iter().fold(sums, add)))
    }
}
