//! Copies a texture on the GPU, and reads its contents.

use super::images::{Aspect, Form, Image, Storage};
use super::read_back;
use super::store::digest_words;
use crate::replay::ProbeContext;
use crate::replay::reader::pack_tightly;
use crate::replay::undo::Undo;
use glwhy_checks::state::{self, Format, Texture};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Func};

/// Larger levels get no digest.
const MOST_TEXELS: usize = 1 << 25;

/// All that it takes to make a texture like another.
#[derive(Clone, PartialEq)]
pub struct Layout {
    pub target: u32,
    pub base: u32,
    /// From the base level on. Never empty.
    pub levels: Vec<state::Image>,
    is_immutable: bool,
    /// The format and type of the pixels that it was made from, which in ES 2.0 decide how it is stored.
    pixels: Option<(u32, u32)>,
}

impl Layout {
    pub fn of(texture: &Texture) -> Option<Self> {
        let (face, (base, max)) = (texture.first_face(), texture.level_range());
        let first = texture.image(face, base).filter(|it| !it.is_empty())?;
        let is_single = matches!(texture.target, GL_TEXTURE_RECTANGLE | GL_TEXTURE_BUFFER) || first.samples > 0;
        let steps = 1..if is_single { 1 } else { first.level_count(texture.target).min(max.saturating_sub(base) + 1) };
        let rest = steps.map_while(|step| {
            texture.image(face, base + step).filter(|it| it.matches(&first.reduced(texture.target, step)))
        });
        let pixels =
            texture.image_made_at(face, base).and_then(|it| it.call().uint(Arg::Format).zip(it.call().uint(Arg::Type)));
        Some(Self {
            target: texture.target,
            base,
            levels: [first].into_iter().chain(rest).collect(),
            is_immutable: texture.is_immutable(),
            pixels,
        })
    }

    fn format(&self) -> Option<Format> {
        self.levels[0].format()
    }

    fn aspect(&self) -> Aspect {
        if self.format().is_some_and(|it| it.has_depth()) { Aspect::Depth } else { Aspect::Colour }
    }

    pub fn layers(&self, level: &state::Image) -> u32 {
        if self.target == GL_TEXTURE_CUBE_MAP { 6 } else { level.depth }
    }

    fn face(&self, layer: u32) -> u32 {
        if self.target == GL_TEXTURE_CUBE_MAP { GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer } else { self.target }
    }

    fn is_deep(&self) -> bool {
        matches!(self.target, GL_TEXTURE_3D | GL_TEXTURE_2D_ARRAY | GL_TEXTURE_CUBE_MAP_ARRAY)
    }

    pub fn bytes(&self) -> u64 {
        let each = u64::from(self.format().map_or(0, |it| it.bits / 8).max(4) * self.levels[0].samples.max(1));
        self.levels
            .iter()
            .map(|it| u64::from(it.width) * u64::from(it.height) * u64::from(self.layers(it)) * each)
            .sum()
    }

    /// Gives the bound texture, which is our own, this storage.
    fn allocate(&self, undo: &Undo) -> Option<()> {
        let (gl, target, first) = (undo.gl, self.target, self.levels[0]);
        let natural =
            || self.format().map(|it| (it.pixel_format(), it.types.first().copied().unwrap_or(GL_UNSIGNED_BYTE)));
        let ((format, of), internal, none) = (self.pixels.or_else(natural)?, first.internal_format, std::ptr::null());
        let sides = |it: &state::Image| [it.width, it.height, it.depth].map(|side| side as i32);
        // SAFETY: `Undo`'s promise. With no unpack buffer bound, a null pointer stands for no pixels.
        undo.attempt(|| unsafe {
            let ([width, height, depth], count) = (sides(&first), self.levels.len() as i32);
            match target {
                GL_TEXTURE_2D_MULTISAMPLE if self.is_immutable => {
                    return gl.TexStorage2DMultisample(target, first.samples as i32, internal, width, height, 1);
                }
                GL_TEXTURE_2D_MULTISAMPLE => {
                    return gl.TexImage2DMultisample(target, first.samples as i32, internal, width, height, 1);
                }
                _ if self.is_immutable && self.base == 0 && self.is_deep() => {
                    gl.TexStorage3D(target, count, internal, width, height, depth)
                }
                _ if self.is_immutable && self.base == 0 && target != GL_TEXTURE_1D => {
                    gl.TexStorage2D(target, count, internal, width, height)
                }
                _ => {
                    for (level, image) in (self.base as i32..).zip(&self.levels) {
                        let ([width, height, depth], internal) = (sides(image), internal as i32);
                        match target {
                            GL_TEXTURE_1D => gl.TexImage1D(target, level, internal, width, 0, format, of, none),
                            _ if self.is_deep() => {
                                gl.TexImage3D(target, level, internal, width, height, depth, 0, format, of, none)
                            }
                            _ => (0..self.layers(image)).for_each(|it| {
                                gl.TexImage2D(self.face(it), level, internal, width, height, 0, format, of, none)
                            }),
                        }
                    }
                }
            }
            // A copy needs a texture that is complete by its own parameters.
            gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST as i32);
            gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST as i32);
            if self.base > 0 {
                gl.TexParameteri(target, GL_TEXTURE_BASE_LEVEL, self.base as i32);
            }
        })
    }

    fn copy_level(&self, undo: &Undo, [from, to]: [u32; 2], level: u32, image: &state::Image) -> Option<()> {
        let (gl, target, layers) = (undo.gl, self.target, self.layers(image));
        let [at, width, height] = [level, image.width, image.height].map(|it| it as i32);
        // SAFETY: `Undo`'s promise; what is written is our own.
        let whole = || unsafe {
            gl.CopyImageSubData(from, target, at, 0, 0, 0, to, target, at, 0, 0, 0, width, height, layers as i32)
        };
        let through_framebuffer = |layer: u32| {
            let mut undo = undo.nested();
            read_back::attach(&mut undo, Storage::Texture { name: from, target, level, layer }, self.aspect())?;
            // SAFETY: as above.
            undo.attempt(|| unsafe {
                match self.is_deep() {
                    true => gl.CopyTexSubImage3D(target, at, 0, 0, layer as i32, 0, 0, width, height),
                    false => gl.CopyTexSubImage2D(self.face(layer), at, 0, 0, 0, 0, width, height),
                }
            })
        };
        gl.has(Func::CopyImageSubData)
            .then(|| undo.attempt(whole))
            .flatten()
            .or_else(|| (0..layers).try_for_each(through_framebuffer))
    }

    /// A texture of our own with the contents of `source`, which the caller must delete.
    pub fn copy(&self, undo: &Undo, source: u32) -> Option<u32> {
        let (gl, mut own) = (undo.gl, 0);
        // SAFETY: `Undo`'s promise; there is room for one name.
        unsafe { gl.GenTextures(1, &mut own) };
        let fill = || {
            let mut undo = undo.nested();
            undo.bind_buffer(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 0);
            undo.bind_texture(self.target, Some(own).filter(|&it| it != 0)?)?;
            self.allocate(&undo)?;
            (self.base..)
                .zip(&self.levels)
                .try_for_each(|(level, image)| self.copy_level(&undo, [source, own], level, image))
        };
        fill().map(|()| own).or_else(|| {
            // SAFETY: as above; the texture is our own.
            unsafe { gl.DeleteTextures(1, &own) };
            None
        })
    }

    pub fn form(&self) -> Form {
        Form::of(self.aspect(), self.levels[0].internal_format)
    }

    fn read_attached(&self, context: &ProbeContext, name: u32, step: usize, layer: u32) -> Option<Vec<u32>> {
        let storage = Storage::Texture { name, target: self.target, level: self.base + step as u32, layer };
        let image = Image::new((storage, self.aspect()), String::new(), self.levels[step], 0);
        read_back::read(context, &image, image.area)
    }

    /// One layer of a level, both of which exist.
    pub fn read_layer(&self, context: &ProbeContext, name: u32, step: usize, layer: u32) -> Option<Vec<u32>> {
        let layers = self.layers(&self.levels[step]) as usize;
        let of_all = |all: Vec<u32>| Some(all.chunks(all.len() / layers).nth(layer as usize)?.to_vec());
        self.read_level(context, name, step).and_then(of_all).or_else(|| self.read_attached(context, name, step, layer))
    }

    fn read_level(&self, context: &ProbeContext, name: u32, step: usize) -> Option<Vec<u32>> {
        let (gl, mut undo, level, size) =
            (context.undo.gl, context.undo.nested(), self.base + step as u32, self.levels[step]);
        let (form, mut all) = (self.form(), Vec::new());
        let texels =
            Some(size.width as usize * size.height as usize * size.depth as usize).filter(|&it| it <= MOST_TEXELS)?;
        if !gl.has(Func::GetTexImage) || size.samples > 0 {
            let layers = (0..self.layers(&size)).map(|layer| self.read_attached(context, name, step, layer));
            return layers.collect::<Option<Vec<_>>>().map(|it| it.concat());
        }
        let (format, of) = match form {
            Form::Bytes => (GL_RGBA, GL_UNSIGNED_BYTE),
            Form::Floats => (GL_RGBA, GL_FLOAT),
            Form::Integers { is_signed } => (GL_RGBA_INTEGER, if is_signed { GL_INT } else { GL_UNSIGNED_INT }),
            Form::Depth | Form::Stencil => (GL_DEPTH_COMPONENT, GL_FLOAT),
        };
        pack_tightly(&mut undo);
        [GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES].into_iter().for_each(|it| undo.pixel_store(it, 0));
        undo.bind_texture(self.target, name)?;
        let texture = context.view.texture_on(context.view.active_unit(), self.target)?;
        for face in texture.faces() {
            texture.image(face, level).filter(|it| it.matches(&size))?;
            let mut words = vec![0u32; texels * form.words()];
            // SAFETY: `Undo`'s promise. Rows are tightly packed, and the image has just been seen to have this size.
            undo.attempt(|| unsafe { gl.GetTexImage(face, level as i32, format, of, words.as_mut_ptr().cast()) })?;
            all.append(&mut words);
        }
        Some(all)
    }

    /// The digest and the mean of the base level, and of the other levels together.
    pub fn contents(&self, context: &ProbeContext, name: u32) -> [Option<(u64, Vec<f64>)>; 2] {
        [0..1, 1..self.levels.len()].map(|steps| {
            let levels: Vec<_> = steps.map(|step| self.read_level(context, name, step)).collect::<Option<_>>()?;
            let mean = self.form().mean(levels.first()?);
            Some((digest_words(levels.into_iter().flatten()), mean))
        })
    }
}
