//! Framebuffers and what is attached to them.

use super::{Format, Image};
use crate::history::{Object, Part};
use crate::{Call, Past, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;
use glwhy_gl::{Arg, Family, Func, ObjectKind};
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

impl Attachment {
    pub fn is_colour(&self) -> bool {
        is_colour_attachment(self.point)
    }
}

pub fn is_colour_attachment(point: u32) -> bool {
    (GL_COLOR_ATTACHMENT0..=GL_COLOR_ATTACHMENT31).contains(&point)
}

/// An attachment with its image and its past. Prints as in `texture 2 at GL_COLOR_ATTACHMENT0`.
#[derive(Clone, Debug)]
pub struct Attached<'a> {
    pub attachment: Attachment,
    pub image: Image,
    /// Of the texture or renderbuffer.
    pub title: String,
    pub attached_at: Option<&'a Past>,
    pub allocated_at: Option<&'a Past>,
}

impl fmt::Display for Attached<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}", self.title, name(self.attachment.point))
    }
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
        match (call.object(ObjectKind::Framebuffer), call.uint(Arg::Target)) {
            (Some(name), _) => self.framebuffer_named(name),
            (None, Some(GL_READ_FRAMEBUFFER)) => self.read_framebuffer(),
            (None, _) => self.draw_framebuffer(),
        }
    }

    /// The source and the destination of a blit.
    pub fn blit_ends(&self, call: &Call) -> [Framebuffer<'a>; 2] {
        let named = |parameter| call.uint(parameter).map(|name| self.framebuffer_named(name));
        let source = named(Arg::ReadFramebuffer).unwrap_or_else(|| self.read_framebuffer());
        [source, named(Arg::DrawFramebuffer).unwrap_or_else(|| self.draw_framebuffer())]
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

    /// `None` also where the image cannot be told.
    pub fn attached(&self, point: u32) -> Option<Attached<'a>> {
        let attachment = self.attachment(point)?;
        let Attachment { kind, name, level, face, .. } = attachment;
        let made = |point| self.history()?.part(Part::Attachment(point));
        let both = made(GL_DEPTH_STENCIL_ATTACHMENT).filter(|_| !attachment.is_colour());
        let object = self.view.object(kind, name);
        let own = object.and_then(|it| it.part(Part::Image(if face == 0 { it.target } else { face }, level)));
        Some(Attached {
            attachment,
            image: self.view.attached_image(&attachment)?,
            title: self.view.title(kind, name),
            attached_at: made(point).into_iter().chain(both).max_by_key(|past| past.order),
            allocated_at: own.or(object.and_then(|it| it.allocated.as_ref())),
        })
    }

    /// In the order of [`attachments`](Self::attachments).
    pub fn all_attached(&self) -> Vec<Attached<'a>> {
        self.attachments().iter().filter_map(|attachment| self.attached(attachment.point)).collect()
    }

    pub fn format_at(&self, point: u32) -> Option<Format> {
        self.view.attached_image(&self.attachment(point)?)?.format()
    }

    /// The width and height that can be drawn into: for an object, what all attachments cover.
    pub fn size(&self) -> Option<[u32; 2]> {
        if self.is_window() {
            return self.view.driver.window_size();
        }
        let images: Vec<Image> =
            self.attachments().iter().map(|it| self.view.attached_image(it)).collect::<Option<_>>()?;
        Some([images.iter().map(|it| it.width).min()?, images.iter().map(|it| it.height).min()?])
    }

    /// Whether writes to a colour attachment, or for the window to its colour buffer, can be encoded as sRGB.
    pub fn is_srgb(&self, point: u32) -> Option<bool> {
        if !self.is_window() {
            return Some(self.format_at(point)?.is_srgb());
        }
        let points: &[u32] = if self.view.profile().is_es() { &[GL_BACK] } else { &[GL_BACK_LEFT, GL_FRONT_LEFT] };
        let mut encodings =
            points.iter().map(|&it| self.attachment_parameter(it, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING));
        Some(encodings.find_map(|encoding| encoding)? == GL_SRGB)
    }

    /// 0 without multisampling.
    pub fn samples(&self) -> Option<u32> {
        Some(self.int(GL_SAMPLES)? as u32)
    }

    /// The colour buffer that reads and blits take their pixels from.
    pub fn read_buffer(&self) -> Option<u32> {
        if !self.view.driver.has(Func::ReadBuffer) {
            return Some(if self.is_window() { GL_BACK } else { GL_COLOR_ATTACHMENT0 });
        }
        if self.view.read_framebuffer().name == self.name {
            return self.view.uint(GL_READ_BUFFER);
        }
        match self.history()?.last(Family::ReadBuffer) {
            Some(chosen) => chosen.call().uint([Arg::Src, Arg::Mode]),
            None => (self.view.history.is_complete && !self.is_window()).then_some(GL_COLOR_ATTACHMENT0),
        }
    }

    /// The last call that chose the draw buffers.
    pub fn draw_buffers_set_at(&self) -> Option<&'a Past> {
        let calls = [Family::DrawBuffer, Family::DrawBuffers].into_iter().filter_map(|it| self.history()?.last(it));
        calls.max_by_key(|past| past.order)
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
