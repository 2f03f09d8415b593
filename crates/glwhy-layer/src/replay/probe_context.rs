//! A context in which calls of our own may be made, and a way to read its targets.

use super::reader::Reader;
use super::scratch::{clear_to, driver_paints};
use super::undo::Undo;
use crate::tracker::Tracker;
use glwhy_checks::View;
use glwhy_checks::evidence::Rect;
use glwhy_checks::frame::{Surface, is_same_colour};
use glwhy_gl::consts::*;
use glwhy_gl::{Api, Family, Func};
use std::cell::OnceCell;

/// Larger targets are left alone: each picture of one would take over 64 MB.
const MOST_PIXELS: usize = 4096 * 4096;

const TOKEN_PIXELS: usize = 16 * 16;

/// Whether a target of this size is experimented on.
pub fn is_workable(area: &Rect) -> bool {
    (1..=MOST_PIXELS).contains(&area.area())
}

/// What is known of the surface that framebuffer 0 stands for.
#[derive(Clone, Copy, Default)]
pub struct Window {
    /// False for a pbuffer, which a program may draw into for long and read only at the end.
    pub is_on_screen: bool,
    /// Whether a read gives back what was cleared, once that was tried. On some drivers a hidden window owns no pixels.
    pub owns_pixels: Option<bool>,
}

pub struct ProbeContext<'a> {
    pub undo: Undo<'a>,
    pub view: View<'a>,
    pub window: Window,
    control: &'a OnceCell<bool>,
}

impl<'a> ProbeContext<'a> {
    /// Runs `work` unnoticed. `None` where no call of our own may be made.
    pub fn enter<R>(tracker: &mut Tracker, window: Window, work: impl FnOnce(ProbeContext) -> R) -> Option<R> {
        // Our calls would go into an open list, and a refused one may crash a context without errors.
        if tracker.history.open_list.is_some() || tracker.gl.profile.is_no_error() {
            return None;
        }
        let control = tracker.driver_paints.clone();
        let result = tracker.view_and_call(|view, gl| {
            // SAFETY: the context is current and outside glBegin, its calls are quiet, and no list is open.
            work(ProbeContext { undo: unsafe { Undo::new(gl) }, view, window, control: &control })
        });
        tracker.driver_paints = control;
        result
    }

    /// False for a driver that is seen to paint nothing, whose experiments prove nothing. It is tried once.
    pub fn driver_paints(&self) -> bool {
        *self.control.get_or_init(|| driver_paints(&self.undo) != Some(false))
    }

    fn window_area(&self) -> Option<Rect> {
        let [width, height] = self.view.history.window_size?;
        Some(Rect::sized(width.try_into().ok()?, height.try_into().ok()?))
    }

    fn draw_buffer(&self, framebuffer: u32) -> Option<u32> {
        let buffer = self.view.driver.has(Func::DrawBuffers).then(|| self.view.framebuffer_named(framebuffer));
        Some(buffer?.int(GL_DRAW_BUFFER0)? as u32).filter(|&buffer| buffer != GL_NONE)
    }

    /// Whether there is no window, or only a token one that a context needs in order to exist.
    pub fn is_headless(&self) -> bool {
        self.window_area().is_none_or(|window| window.area() <= TOKEN_PIXELS)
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
            self.window_area()?
        } else {
            let attachment = surface.colour.or_else(|| framebuffer.attachment(GL_DEPTH_ATTACHMENT))?;
            let image = self.view.attached_image(&attachment)?;
            Rect::sized(image.width.try_into().ok()?, image.height.try_into().ok()?)
        };
        Some(area).filter(is_workable)
    }

    /// Whether this is a window whose size is not known, as it never is to the library.
    pub fn is_unmeasured(&self, surface: Surface) -> bool {
        surface.is_window() && self.window_area().is_none()
    }

    pub fn owns_pixels(&self, surface: Surface) -> bool {
        !surface.is_window() || self.window.owns_pixels != Some(false)
    }

    /// The format that a surface's depth and stencil can be copied to.
    pub fn depth_format(&self, surface: Surface) -> Option<u32> {
        let framebuffer =
            Some(self.view.framebuffer_named(surface.framebuffer)).filter(|_| self.owns_pixels(surface))?;
        let own = [GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT].into_iter().find_map(|it| framebuffer.format_at(it));
        Some(match (own.filter(|it| it.is_sized()), framebuffer.depth_bits()?, framebuffer.stencil_bits()?) {
            (Some(format), ..) => format.value,
            (_, 24, 8) => GL_DEPTH24_STENCIL8,
            (_, 16, 0) => GL_DEPTH_COMPONENT16,
            (_, 24, 0) => GL_DEPTH_COMPONENT24,
            (_, 32, 0) => GL_DEPTH_COMPONENT32,
            _ => return None,
        })
    }

    /// Clears the window to two colours, and tells whether both can be read back. A whole `glClear` must follow.
    pub fn window_holds_colours(&self) -> Option<bool> {
        // What goes to the front of a window on the screen would be seen.
        let is_unseen = !self.window.is_on_screen || matches!(self.draw_buffer(0), Some(GL_BACK | GL_BACK_LEFT) | None);
        // Mesa ignores `glClearBuffer*` on a pbuffer, so the clear colour must be one that can be put back exactly.
        let last = self.view.history.last(Family::ClearColor);
        let given = last.map_or([0.0; 4], |past| std::array::from_fn(|at| past.call().float_at(at) as f32));
        self.view.floats(GL_COLOR_CLEAR_VALUE).filter(|&colour| colour == given)?;
        let untried = Window { owns_pixels: None, ..self.window };
        let context = ProbeContext { undo: self.undo.nested(), window: untried, ..*self };
        let reader = context.reader(Surface::WINDOW, self.area(Surface::WINDOW).filter(|_| is_unseen)?)?;
        let holds = |colour| {
            clear_to(&self.undo, colour);
            reader.corner().is_some_and(|read| is_same_colour(read, colour))
        };
        Some(holds([0xFF, 0, 0xFF, 0xFF]) && holds([0, 0xFF, 0, 0xFF]))
    }

    /// Whether reading a surface gives what was drawn into it.
    pub fn can_read(&self, surface: Surface) -> bool {
        let is_recoloured = self.view.profile().api == Api::Compatibility
            && self.view.history.last_of(&[Family::PixelTransfer, Family::PixelMap]).is_some();
        let is_multisampled = || self.view.framebuffer_named(surface.framebuffer).int(GL_SAMPLE_BUFFERS) != Some(0);
        !is_recoloured && self.owns_pixels(surface) && (surface.is_window() || !is_multisampled())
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
