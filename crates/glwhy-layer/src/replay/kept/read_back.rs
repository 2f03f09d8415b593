//! Reads any image back, whether or not a framebuffer of the program's has it.

use super::images::{Aspect, Form, Image, Storage};
use crate::replay::ProbeContext;
use crate::replay::reader::Reader;
use crate::replay::scratch::Scratch;
use crate::replay::undo::Undo;
use glwhy_checks::evidence::Rect;
use glwhy_checks::frame::Surface;
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl};

impl Aspect {
    pub fn point(self) -> u32 {
        [GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT][self as usize]
    }

    pub fn bit(self) -> u32 {
        [GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT][self as usize]
    }
}

/// Binds for reading a framebuffer of our own that has only this image, and gives its name.
pub fn attach(undo: &mut Undo, storage: Storage, aspect: Aspect) -> Option<u32> {
    let (gl, point) = (undo.gl, aspect.point());
    let own = Some(undo.make(Gl::GenFramebuffers, Gl::DeleteFramebuffers)).filter(|&name| name != 0)?;
    undo.bind_framebuffer(GL_READ_FRAMEBUFFER, own);
    let (to, binding) = match gl.profile.offers_enum(GL_READ_FRAMEBUFFER_BINDING) {
        true => (GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING),
        false => (GL_FRAMEBUFFER, GL_FRAMEBUFFER_BINDING),
    };
    (undo.get(binding) == own).then_some(())?;
    // SAFETY: `Undo`'s promise; the framebuffer is our own.
    undo.attempt(|| unsafe {
        match storage {
            Storage::Window => {}
            Storage::Renderbuffer(name) => gl.FramebufferRenderbuffer(to, point, GL_RENDERBUFFER, name),
            Storage::Texture { name, target, level, layer } => match target {
                GL_TEXTURE_1D => gl.FramebufferTexture1D(to, point, target, name, level as i32),
                GL_TEXTURE_CUBE_MAP => {
                    gl.FramebufferTexture2D(to, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, name, level as i32)
                }
                GL_TEXTURE_2D | GL_TEXTURE_RECTANGLE | GL_TEXTURE_2D_MULTISAMPLE => {
                    gl.FramebufferTexture2D(to, point, target, name, level as i32)
                }
                _ => gl.FramebufferTextureLayer(to, point, name, level as i32, layer as i32),
            },
        }
        if aspect != Aspect::Colour {
            gl.ReadBuffer(GL_NONE);
        }
    })?;
    Some(own)
}

fn words(reader: &Reader, form: Form, part: Rect) -> Option<Vec<u32>> {
    let floats = |pixels: Vec<[f32; 4]>| pixels.into_flattened().into_iter().map(f32::to_bits).collect();
    let widened =
        |pixels: Vec<[u8; 4]>| floats(pixels.into_iter().map(|it| it.map(|byte| f32::from(byte) / 255.0)).collect());
    match form {
        Form::Bytes => Some(reader.colours(part)?.into_iter().map(u32::from_le_bytes).collect()),
        // ES gives floats only of a buffer that holds them.
        Form::Floats => reader.floats(part).map(floats).or_else(|| reader.colours(part).map(widened)),
        Form::Integers { is_signed } => Some(reader.integers(part, is_signed)?.into_flattened()),
        Form::Depth => Some(reader.depths(part)?.into_iter().map(f32::to_bits).collect()),
        Form::Stencil => Some(reader.stencils(part)?.into_iter().map(u32::from).collect()),
    }
}

/// The texels of `part`, which lies within the image. Samples are resolved.
pub fn read(context: &ProbeContext, image: &Image, part: Rect) -> Option<Vec<u32>> {
    let (mut undo, form) = (context.undo.nested(), image.form());
    context.can_read(Surface::WINDOW).then_some(())?;
    let framebuffer = match (image.storage, image.aspect) {
        (Storage::Window, Aspect::Colour) => return words(&context.reader(Surface::WINDOW, image.area)?, form, part),
        (Storage::Window, _) => return words(&Reader::new(&undo, 0, None, image.area), form, part),
        (storage, aspect) => attach(&mut undo, storage, aspect)?,
    };
    if image.samples == 0 || !undo.gl.has(Func::BlitFramebuffer) {
        return words(&Reader::new(&undo, framebuffer, None, image.area), form, part);
    }
    // ES resolves a rectangle only onto itself.
    let to = if undo.gl.profile.is_es() { part } else { Rect::sized(part.width, part.height) };
    let area = Rect::sized(to.x + to.width, to.y + to.height);
    undo.switch(GL_FRAMEBUFFER_SRGB, false);
    let scratch = Scratch::with_buffer(&undo, area, 0, (image.aspect.point(), image.internal_format))?;
    scratch.blit_part(image.aspect.bit(), part, to)?;
    words(&scratch.reader(), form, to)
}
