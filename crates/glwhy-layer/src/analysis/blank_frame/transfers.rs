//! Clears, blits and reads in a surveyed frame: what happens to a target between the draws.

use super::Probes;
use super::workspace::Workspace;
use crate::report::{Basis, Patience, Reporter};
use glwhy_checks::evidence::{Clear, Grounds, cleared_bits};
use glwhy_checks::frame::{Found, FrameLog};
use glwhy_checks::rules::invisible::frame_never_presented;
use glwhy_checks::{Call, Past};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, Func, ObjectKind};

/// The most clears of one target that a frame remembers.
const MOST_CLEARS: usize = 32;
/// The most transfers of a frame that are followed. A context that never swaps has one endless frame.
const MOST_TRANSFERS: u32 = 512;
/// This many wiped pictures with no swap are a loop that never presents.
const UNPRESENTED_FRAMES: u32 = 3;
/// That finding is filed again after this many, which lets it be shown.
const REPEAT_INTERVAL: u32 = 32;

/// Whether [`Probes::before_transfer`] wants calls of this family.
pub fn is_transfer(family: Family) -> bool {
    use Family::*;
    matches!(family, Clear | ClearBuffer | BlitFramebuffer | ReadPixels | CopyPixels | CopyTexImage | CopyTexSubImage)
        || matches!(family, DrawPixels | Bitmap | Accum)
}

impl Probes {
    /// Counts a transfer of a surveyed frame, and tells whether [`Self::before_transfer`] wants it.
    pub fn counts_transfer(&mut self, reporter: &Reporter) -> bool {
        let Some(log) = &mut self.log else { return false };
        log.transfers = log.transfers.saturating_add(1);
        let is_awaited =
            reporter.pending.holds(Basis::Unpresented) || (self.presented == 0 && reporter.pending.holds(Basis::Blank));
        if log.transfers > MOST_TRANSFERS && !self.requests.any_in(self.presented + 1) && !is_awaited {
            // Draws cannot be judged without the clears between them.
            (log.is_overrun, log.draws) = (true, u32::MAX);
            return false;
        }
        true
    }

    pub fn before_transfer(&mut self, workspace: &Workspace, call: &Call, past: Past) {
        let Some(mut log) = self.log.take() else { return };
        match call.family() {
            Family::Clear | Family::ClearBuffer => self.before_clear(&mut log, workspace, call, past),
            family => {
                let source = call.uint(Arg::ReadFramebuffer).unwrap_or_else(|| workspace.view.read_framebuffer().name);
                if !matches!(family, Family::DrawPixels | Family::Bitmap) {
                    let read = log.targets.iter_mut().filter(|target| target.surface.framebuffer == source);
                    read.for_each(|target| target.is_read = true);
                    log.note_use(|surface| family == Family::BlitFramebuffer && surface.framebuffer == source);
                }
                if !matches!(family, Family::ReadPixels | Family::CopyTexImage | Family::CopyTexSubImage) {
                    let name =
                        call.uint(Arg::DrawFramebuffer).unwrap_or_else(|| workspace.view.draw_framebuffer().name);
                    log.is_copied_to_window |= name == 0;
                    log.forget_contents(name);
                    if family == Family::BlitFramebuffer && source == 0 {
                        let written = log.targets.iter_mut().filter(|target| target.surface.framebuffer == name);
                        written.for_each(|target| target.blit_from_window = Some(past.clone()));
                    }
                }
                if log.window().is_some_and(|window| window.is_read) {
                    workspace.withdraw(Basis::Unpresented, &[]);
                }
            }
        }
        self.log = Some(log);
    }

    fn before_clear(&mut self, log: &mut FrameLog, workspace: &Workspace, call: &Call, past: Past) {
        let view = &workspace.view;
        if let Some(name) = call.object(ObjectKind::Framebuffer).filter(|&it| it != view.draw_framebuffer().name) {
            return log.forget_contents(name);
        }
        let Some(index) = workspace.current_target(log) else { return };
        let (bits, area) = (cleared_bits(call), log.targets[index].area);
        let all = [GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT];
        for clear in all.into_iter().filter(|bit| bits & bit != 0).map(|it| Clear::new(view, past.clone(), it, &area)) {
            let is_whole = clear.hindrance.is_none();
            if clear.bit == GL_COLOR_BUFFER_BIT {
                let is_complete = is_whole && view.colour_mask()[..3] == [true; 3] && !view.lacks_draw_buffer();
                if is_complete && log.targets[index].surface.is_window() {
                    self.before_window_is_wiped(log, index, workspace, &clear);
                    self.try_window(workspace, call, bits);
                } else if is_complete && workspace.is_headless() {
                    self.end_round(log, index, workspace);
                } else if is_complete {
                    note_wiping(log, index, workspace, &clear);
                }
                let target = &mut log.targets[index];
                // Several scissored clears may make a picture, but one leaves the rest as it was born.
                let is_another = target.clears.iter().any(|earlier| earlier.bit == GL_COLOR_BUFFER_BIT);
                target.is_cleared |= (is_whole || is_another) && !view.masks_colour() && !view.lacks_draw_buffer();
                (target.contents, target.is_fresh) = (None, is_complete && !view.is_conditional());
            }
            let target = &mut log.targets[index];
            if clear.bit == GL_DEPTH_BUFFER_BIT && is_whole {
                target.depth_writer = None;
            }
            if target.clears.len() < MOST_CLEARS {
                target.clears.push(clear);
            }
        }
    }

    /// The control for reads of the window, until they have shown a picture. It must leave no trace, so it runs only
    /// before a clear that is sure to succeed.
    fn try_window(&mut self, workspace: &Workspace, call: &Call, bits: u32) {
        let view = &workspace.view;
        let is_sure = call.func() == Func::Clear
            && bits & !(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT) == 0
            && !view.is_conditional()
            && !view.is_selecting();
        if is_sure && self.window.owns_pixels != Some(true) && (self.shown == 0 || self.window.owns_pixels.is_some()) {
            self.window.owns_pixels = workspace.window_holds_colours();
        }
    }

    fn before_window_is_wiped(&mut self, log: &mut FrameLog, index: usize, workspace: &Workspace, clear: &Clear) {
        if !self.whole_clears.contains(&clear.past.site) && self.whole_clears.len() < MOST_CLEARS {
            self.whole_clears.push(clear.past.site);
        }
        let window = &mut log.targets[index];
        let (marked_by, last_drawn) = (window.marked_by.take(), window.last_drawn.take());
        // What was drawn for its stencil has served, if that outlives the clear.
        let leaves_stencil = window.is_stencil_written && cleared_bits(&clear.past.call()) & GL_STENCIL_BUFFER_BIT == 0;
        let is_used = std::mem::take(&mut window.is_read) || log.has_hidden_output || leaves_stencil;
        window.cleared_to = None;
        let has_picture = || {
            let reader = workspace.reader(window.surface, window.area)?;
            reader.glance(reader.corner()?)
        };
        // After a swap the window may still hold the last picture, which then proves nothing of an unwatched draw.
        let is_own_picture =
            window.is_cleared || self.presented == 0 || self.blank.is_some() || workspace.holds(Basis::Survey);
        let last_drawn = last_drawn.filter(|_| is_own_picture);
        let is_certain = log.erasures >= UNPRESENTED_FRAMES;
        let drawn = marked_by.or_else(|| last_drawn.filter(|_| !is_used && (is_certain || has_picture().is_some())));
        let Some(drawn) = drawn.filter(|_| !is_used) else { return };
        log.erasures = log.erasures.saturating_add(1);
        if self.presented == 0 && (log.erasures < UNPRESENTED_FRAMES || workspace.holds(Basis::Unpresented)) {
            // What follows may be a frame of its own, whose first draw must be seen.
            log.draws = log.draws.min(super::watch::MOST_DRAWS - 1);
        }
        if self.presented == 0 && log.erasures >= UNPRESENTED_FRAMES && workspace.view.history.is_complete {
            let is_double_buffered = workspace.view.profile().is_es() || workspace.view.int(GL_DOUBLEBUFFER) == Some(1);
            if !is_double_buffered && workspace.view.history.last_of(&[Family::Flush, Family::Finish]).is_some() {
                return;
            }
            let diagnosis = frame_never_presented::diagnosis(&drawn, &clear.past, is_double_buffered);
            let found = Found::new(&frame_never_presented::RULE, diagnosis, Grounds::Specific);
            let is_first = !workspace.holds(Basis::Unpresented) && log.erasures == UNPRESENTED_FRAMES;
            if is_first || (workspace.holds(Basis::Unpresented) && log.erasures.is_multiple_of(REPEAT_INTERVAL)) {
                let patience = if workspace.window.is_on_screen { Patience::Endless } else { Patience::Silent };
                workspace.file_alone(Some(found), Basis::Unpresented, patience);
            }
        }
        log.erased = Some((drawn, clear.past.clone()));
    }
}

/// Before a whole clear of a framebuffer object: notes if it wipes a picture that nothing can have used.
fn note_wiping(log: &mut FrameLog, index: usize, workspace: &Workspace, clear: &Clear) {
    use Family::*;
    let (is_last, target) = (log.last_target.take() == Some(index) && !log.is_overrun, &mut log.targets[index]);
    let uses = [
        &[BlitFramebuffer, ReadPixels, CopyTexImage, CopyTexSubImage, CopyImageSubData, GetTexImage, GetTexSubImage][..],
        // Another layer may be attached, or the picture handed to another shader, context or API.
        &[FramebufferTexture, FramebufferRenderbuffer, GenerateMipmap, DispatchCompute, Flush, Finish, FenceSync],
    ];
    let last_use = workspace.view.history.last_of(&uses.concat());
    let has_picture = || {
        let reader = workspace.reader(target.surface, target.area)?;
        reader.glance(reader.corner()?)
    };
    let drawn = target.last_drawn.clone().filter(|drawn| is_last && last_use.is_none_or(|it| drawn.is_after(it)));
    target.wiped = drawn.filter(|_| has_picture().is_some()).map(|drawn| (drawn, clear.past.clone()));
}
