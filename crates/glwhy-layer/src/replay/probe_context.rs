//! A context in which calls of our own may be made, and a way to read its targets.

use super::reader::Reader;
use super::undo::Undo;
use glwhy_checks::View;
use glwhy_checks::evidence::Rect;
use glwhy_checks::frame::Surface;
use glwhy_gl::consts::*;
use glwhy_gl::{Api, Family, Func};

/// Larger targets are left alone: each picture of one would take over 64 MB.
const MOST_PIXELS: usize = 4096 * 4096;

const TOKEN_PIXELS: usize = 16 * 16;

pub struct ProbeContext<'a> {
    pub undo: Undo<'a>,
    pub view: View<'a>,
    /// The window that is drawn into, where its size is known.
    pub window: Option<Rect>,
    /// False for a pbuffer, which a program may draw into for long and read only at the end.
    pub is_on_screen: bool,
}

impl<'a> ProbeContext<'a> {
    fn draw_buffer(&self, framebuffer: u32) -> Option<u32> {
        let buffer = self.view.driver.has(Func::DrawBuffers).then(|| self.view.framebuffer_named(framebuffer));
        Some(buffer?.int(GL_DRAW_BUFFER0)? as u32).filter(|&buffer| buffer != GL_NONE)
    }

    /// Whether there is no window, or only a token one that a context needs in order to exist.
    pub fn is_headless(&self) -> bool {
        self.window.is_none_or(|window| window.area() <= TOKEN_PIXELS)
    }

    pub fn surface(&self) -> Surface {
        let framebuffer = self.view.draw_framebuffer();
        if framebuffer.is_window() {
            return Surface::WINDOW;
        }
        let point = self.draw_buffer(framebuffer.name).unwrap_or(GL_COLOR_ATTACHMENT0);
        Surface { framebuffer: framebuffer.name, colour: framebuffer.attachment(point) }
    }

    pub fn area(&self, surface: Surface) -> Option<Rect> {
        let framebuffer = self.view.framebuffer_named(surface.framebuffer);
        let area = if surface.is_window() {
            self.window?
        } else {
            let attachment = surface.colour.or_else(|| framebuffer.attachment(GL_DEPTH_ATTACHMENT))?;
            let image = self.view.attached_image(&attachment)?;
            Rect::sized(image.width.try_into().ok()?, image.height.try_into().ok()?)
        };
        (1..=MOST_PIXELS).contains(&area.area()).then_some(area)
    }

    /// Whether reading a surface gives what was drawn into it.
    pub fn can_read(&self, surface: Surface) -> bool {
        let is_recoloured = self.view.profile().api == Api::Compatibility
            && self.view.history.last_of(&[Family::PixelTransfer, Family::PixelMap]).is_some();
        let is_multisampled = || self.view.framebuffer_named(surface.framebuffer).int(GL_SAMPLE_BUFFERS) != Some(0);
        !is_recoloured && (surface.is_window() || !is_multisampled())
    }

    pub fn reader(&self, surface: Surface, area: Rect) -> Option<Reader<'a>> {
        let buffer = match surface.colour {
            _ if !surface.has_colour() || !self.can_read(surface) => return None,
            Some(attachment) => Some(attachment.point),
            None => self.draw_buffer(0).map(|buffer| if buffer == GL_FRONT_AND_BACK { GL_BACK } else { buffer }),
        };
        Some(Reader::new(&self.undo, surface.framebuffer, buffer, area))
    }
}
