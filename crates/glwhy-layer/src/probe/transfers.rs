//! Clears, blits and reads in a surveyed frame: what happens to a target between the draws.

use super::Probe;
use super::bench::Bench;
use super::docket::Basis;
use super::ledger::{Found, Ledger};
use glwhy_checks::evidence::{Clear, Grounds};
use glwhy_checks::rules::invisible::frame_never_presented;
use glwhy_checks::{Call, Past};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, ObjectKind};

/// The most clears of one target that a frame remembers.
const MOST_CLEARS: usize = 32;
/// The most transfers of a frame that are followed. A context that never swaps has one endless frame.
const MOST_TRANSFERS: u32 = 512;
/// This many wiped pictures with no swap are a loop that never presents.
const UNPRESENTED_FRAMES: u32 = 3;

/// Whether [`Probe::before_transfer`] wants calls of this family.
pub fn is_transfer(family: Family) -> bool {
    use Family::*;
    matches!(family, Clear | ClearBuffer | BlitFramebuffer | ReadPixels | CopyPixels | CopyTexImage | CopyTexSubImage)
        || matches!(family, DrawPixels | Bitmap | Accum)
}

fn cleared_bits(call: &Call) -> u32 {
    match (call.uint("mask"), call.uint("buffer")) {
        (Some(mask), _) => mask,
        (_, Some(GL_COLOR)) if call.uint("drawbuffer") == Some(0) => GL_COLOR_BUFFER_BIT,
        (_, Some(GL_DEPTH)) => GL_DEPTH_BUFFER_BIT,
        (_, Some(GL_STENCIL)) => GL_STENCIL_BUFFER_BIT,
        (_, Some(GL_DEPTH_STENCIL)) => GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
        _ => 0,
    }
}

impl Probe {
    /// Counts a transfer of a surveyed frame, and tells whether [`Self::before_transfer`] wants it.
    pub fn counts_transfer(&mut self) -> bool {
        let Some(ledger) = &mut self.ledger else { return false };
        ledger.transfers = ledger.transfers.saturating_add(1);
        let is_awaited =
            self.docket.holds(Basis::Unpresented) || (self.presented == 0 && self.docket.holds(Basis::Blank));
        if ledger.transfers > MOST_TRANSFERS && !self.requests.any() && !is_awaited {
            // Draws cannot be judged without the clears between them.
            (ledger.is_overrun, ledger.draws) = (true, u32::MAX);
            return false;
        }
        true
    }

    pub fn before_transfer(&mut self, bench: &Bench, call: &Call, past: Past) {
        let Some(mut ledger) = self.ledger.take() else { return };
        match call.family() {
            Family::Clear | Family::ClearBuffer => self.before_clear(&mut ledger, bench, call, past),
            family => {
                let source = call.uint("readFramebuffer").unwrap_or_else(|| bench.view.read_framebuffer().name);
                if !matches!(family, Family::DrawPixels | Family::Bitmap) {
                    let read = ledger.targets.iter_mut().filter(|target| target.surface.framebuffer == source);
                    read.for_each(|target| target.is_read = true);
                }
                if !matches!(family, Family::ReadPixels | Family::CopyTexImage | Family::CopyTexSubImage) {
                    let name = call.uint("drawFramebuffer").unwrap_or_else(|| bench.view.draw_framebuffer().name);
                    ledger.is_copied_to_window |= name == 0;
                    ledger.forget_contents(name);
                    if family == Family::BlitFramebuffer && source == 0 {
                        let written = ledger.targets.iter_mut().filter(|target| target.surface.framebuffer == name);
                        written.for_each(|target| target.blit_from_window = Some(past.clone()));
                    }
                }
                if ledger.window().is_some_and(|window| window.is_read) {
                    self.docket.withdraw(Basis::Unpresented, &[]);
                }
            }
        }
        self.ledger = Some(ledger);
    }

    fn before_clear(&mut self, ledger: &mut Ledger, bench: &Bench, call: &Call, past: Past) {
        let view = &bench.view;
        if let Some(name) = call.object(ObjectKind::Framebuffer).filter(|&it| it != view.draw_framebuffer().name) {
            return ledger.forget_contents(name);
        }
        let Some(index) = ledger.current(bench) else { return };
        let (bits, area) = (cleared_bits(call), ledger.targets[index].area);
        let all = [GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT];
        for clear in all.into_iter().filter(|bit| bits & bit != 0).map(|it| Clear::new(view, past.clone(), it, &area)) {
            let is_whole = clear.hindrance.is_none();
            if clear.bit == GL_COLOR_BUFFER_BIT {
                let is_complete = is_whole && view.colour_mask()[..3] == [true; 3] && !view.lacks_draw_buffer();
                if is_complete && ledger.targets[index].surface.is_window() {
                    self.before_window_is_wiped(ledger, index, bench, &clear);
                } else if is_complete && bench.is_headless() {
                    self.end_round(ledger, index, bench);
                }
                let target = &mut ledger.targets[index];
                // Several scissored clears may make a picture, but one leaves the rest as it was born.
                let is_another = target.clears.iter().any(|earlier| earlier.bit == GL_COLOR_BUFFER_BIT);
                target.is_cleared |= (is_whole || is_another) && !view.masks_colour() && !view.lacks_draw_buffer();
                (target.contents, target.is_fresh) = (None, is_complete && !view.is_conditional());
            }
            let target = &mut ledger.targets[index];
            if clear.bit == GL_DEPTH_BUFFER_BIT && is_whole {
                target.depth_writer = None;
            }
            if target.clears.len() < MOST_CLEARS {
                target.clears.push(clear);
            }
        }
    }

    fn before_window_is_wiped(&mut self, ledger: &mut Ledger, index: usize, bench: &Bench, clear: &Clear) {
        if !self.whole_clears.contains(&clear.past.site) && self.whole_clears.len() < MOST_CLEARS {
            self.whole_clears.push(clear.past.site);
        }
        let window = &mut ledger.targets[index];
        let (marked_by, last_drawn) = (window.marked_by.take(), window.last_drawn.take());
        let is_used = std::mem::take(&mut window.is_read) || ledger.has_hidden_output;
        window.cleared_to = None;
        let has_picture = || {
            let reader = bench.reader(window.surface, window.area)?;
            reader.glance(reader.corner()?)
        };
        let is_certain = ledger.erasures >= UNPRESENTED_FRAMES;
        let drawn = marked_by.or_else(|| last_drawn.filter(|_| !is_used && (is_certain || has_picture().is_some())));
        let Some(drawn) = drawn.filter(|_| !is_used) else { return };
        ledger.erasures = ledger.erasures.saturating_add(1);
        if self.presented == 0 && (ledger.erasures < UNPRESENTED_FRAMES || self.docket.holds(Basis::Unpresented)) {
            // What follows may be a frame of its own, whose first draw must be seen.
            ledger.draws = ledger.draws.min(super::watch::MOST_DRAWS - 1);
        }
        if self.presented == 0 && ledger.erasures >= UNPRESENTED_FRAMES && bench.view.history.is_complete {
            let is_double_buffered = bench.view.profile().is_es() || bench.view.int(GL_DOUBLEBUFFER) == Some(1);
            if !is_double_buffered && bench.view.history.last_of(&[Family::Flush, Family::Finish]).is_some() {
                return;
            }
            let diagnosis = frame_never_presented::diagnosis(&drawn, &clear.past, is_double_buffered);
            let found = Found::new(&frame_never_presented::RULE, diagnosis, Grounds::Specific);
            let is_first = !self.docket.holds(Basis::Unpresented) && ledger.erasures == UNPRESENTED_FRAMES;
            if is_first || self.docket.is_ripe(Basis::Unpresented) {
                self.docket.file(found, Basis::Unpresented, bench.is_on_screen);
            }
        }
        ledger.erased = Some((drawn, clear.past.clone()));
    }
}
