//! Framebuffers and what is attached to them.

use super::Image;
use crate::history::Object;
use crate::{Call, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, ObjectKind};
use std::fmt;

/// Prints as its title. Name 0 is the window's.
#[derive(Clone, Copy)]
pub struct Framebuffer<'a> {
    view: View<'a>,
    pub name: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// Such as `GL_COLOR_ATTACHMENT0`.
    pub point: u32,
    /// A texture or a renderbuffer.
    pub kind: ObjectKind,
    pub name: u32,
    pub level: u32,
    /// A cube map's face, or 0.
    pub face: u32,
}

impl<'a> View<'a> {
    pub fn framebuffer_named(&self, name: u32) -> Framebuffer<'a> {
        Framebuffer { view: *self, name }
    }

    pub fn draw_framebuffer(&self) -> Framebuffer<'a> {
        self.framebuffer_named(self.uint(GL_DRAW_FRAMEBUFFER_BINDING).unwrap_or(0))
    }

    pub fn read_framebuffer(&self) -> Framebuffer<'a> {
        self.uint(GL_READ_FRAMEBUFFER_BINDING)
            .map_or_else(|| self.draw_framebuffer(), |name| self.framebuffer_named(name))
    }

    /// The framebuffer that a call names, or else the one bound to its `target`, or else the draw framebuffer.
    pub fn framebuffer_of(&self, call: &Call) -> Framebuffer<'a> {
        match (call.object(ObjectKind::Framebuffer), call.uint("target")) {
            (Some(name), _) => self.framebuffer_named(name),
            (None, Some(GL_READ_FRAMEBUFFER)) => self.read_framebuffer(),
            (None, _) => self.draw_framebuffer(),
        }
    }

    pub fn renderbuffer_image(&self, name: u32) -> Option<Image> {
        let ask = |parameter| {
            let arguments = [GL_RENDERBUFFER, parameter];
            Some(self.driver.ask(Scope::Renderbuffer(name), Func::GetRenderbufferParameteriv, &arguments)?.uint())
        };
        Some(Image {
            width: ask(GL_RENDERBUFFER_WIDTH)?,
            height: ask(GL_RENDERBUFFER_HEIGHT)?,
            depth: 1,
            internal_format: ask(GL_RENDERBUFFER_INTERNAL_FORMAT)?,
            samples: ask(GL_RENDERBUFFER_SAMPLES).unwrap_or(0),
        })
    }

    pub fn attached_image(&self, attachment: &Attachment) -> Option<Image> {
        if attachment.kind == ObjectKind::Renderbuffer {
            return self.renderbuffer_image(attachment.name);
        }
        let texture = self.texture(attachment.name)?;
        texture.image(if attachment.face == 0 { texture.first_face() } else { attachment.face }, attachment.level)
    }
}

impl<'a> Framebuffer<'a> {
    pub fn is_window(&self) -> bool {
        self.name == 0
    }

    /// `glGetIntegerv` with this as the draw framebuffer.
    pub fn int(&self, name: u32) -> Option<i32> {
        Some(self.view.driver.ask(Scope::Framebuffer(self.name), Func::GetIntegerv, &[name])?.int())
    }

    pub fn status(&self) -> Option<u32> {
        self.view.driver.test(Scope::Framebuffer(self.name), Func::CheckFramebufferStatus, &[GL_FRAMEBUFFER])
    }

    pub fn attachment_parameter(&self, point: u32, name: u32) -> Option<u32> {
        let getter = Func::GetFramebufferAttachmentParameteriv;
        Some(self.view.driver.ask(Scope::Framebuffer(self.name), getter, &[GL_FRAMEBUFFER, point, name])?.uint())
    }

    /// `None` where nothing is attached, and for the window.
    pub fn attachment(&self, point: u32) -> Option<Attachment> {
        let ask = |name| if self.is_window() { None } else { self.attachment_parameter(point, name) };
        let (kind, level, face) = match ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)? {
            GL_RENDERBUFFER => (ObjectKind::Renderbuffer, 0, 0),
            GL_TEXTURE => (
                ObjectKind::Texture,
                ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)?,
                ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)?,
            ),
            _ => return None,
        };
        Some(Attachment { point, kind, name: ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)?, level, face })
    }

    /// Colour attachments in order, then depth, then stencil.
    pub fn attachments(&self) -> Vec<Attachment> {
        let colours = (0..self.view.uint(GL_MAX_COLOR_ATTACHMENTS).unwrap_or(1)).map(|at| GL_COLOR_ATTACHMENT0 + at);
        colours.chain([GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT]).filter_map(|point| self.attachment(point)).collect()
    }

    /// Where each fragment output goes. `None` in a context that has no draw buffers.
    pub fn draw_buffers(&self) -> Option<Vec<u32>> {
        (0..self.view.uint(GL_MAX_DRAW_BUFFERS)?).map(|at| Some(self.int(GL_DRAW_BUFFER0 + at)? as u32)).collect()
    }

    pub fn depth_bits(&self) -> Option<u32> {
        self.bits(GL_DEPTH_BITS, [GL_DEPTH, GL_DEPTH_ATTACHMENT], GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)
    }

    pub fn stencil_bits(&self) -> Option<u32> {
        self.bits(GL_STENCIL_BITS, [GL_STENCIL, GL_STENCIL_ATTACHMENT], GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
    }

    fn bits(&self, legacy_name: u32, [of_window, of_object]: [u32; 2], size_name: u32) -> Option<u32> {
        if !self.view.profile().is_core() {
            return Some(self.int(legacy_name)? as u32);
        }
        let point = if self.is_window() { of_window } else { of_object };
        match self.attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)? {
            GL_NONE => Some(0),
            _ => self.attachment_parameter(point, size_name),
        }
    }

    pub fn history(&self) -> Option<&'a Object> {
        self.view.object(ObjectKind::Framebuffer, self.name)
    }
}

impl fmt::Display for Framebuffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.view.title(ObjectKind::Framebuffer, self.name))
    }
}
