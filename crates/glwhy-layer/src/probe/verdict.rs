//! From a surveyed frame to the one finding that explains it.

use super::lab::is_same_colour;
use super::ledger::{Examined, Found, Ledger, Target};
use glwhy_checks::View;
use glwhy_checks::evidence::{Grounds, Obstacle, Rgba};
use glwhy_checks::rules::invisible::{blank_window, colour_clear_hindered, drawn_then_erased, framebuffer_never_shown};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_report::events::SiteId;

pub const BLACK: Rgba = [0; 4];

/// What a frame whose window has one colour amounts to.
pub enum Verdict {
    /// The program painted that colour, or had other output.
    Meant,
    /// Nothing was drawn, or another finding explains it.
    Silent,
    Blank(Box<Found>),
}

impl Target {
    /// The miss that says most: a proved cause in a draw that was meant to show.
    fn culprit(&self) -> Option<&Examined> {
        let rank = |miss: &&Examined| {
            let found = miss.found.as_ref();
            (
                miss.is_side_pass,
                found.is_none_or(|it| std::ptr::eq(it.rule, &blank_window::RULE)),
                found.map(|it| it.grounds),
            )
        };
        // Of the passes that write no colour, the last is the one that was meant to.
        let last_side_pass = self.misses.iter().rfind(|miss| miss.found.is_some());
        let best = self.misses.iter().filter(|miss| miss.found.is_some()).min_by_key(rank)?;
        if best.is_side_pass { last_side_pass } else { Some(best) }
    }

    /// The proved cause, where no draw has changed this target.
    pub fn cause_of_emptiness(&self) -> Option<&Found> {
        let is_empty = self.marked_by.is_none() && self.unwatched == 0;
        let culprit = self.culprit().filter(|miss| is_empty && !miss.is_side_pass && miss.obstacle.is_some());
        culprit?.found.as_ref()
    }
}

impl Ledger {
    fn offscreen(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| !target.surface.is_window() && target.surface.has_colour())
    }

    pub fn erasure(&self) -> Option<Found> {
        let (drawn, eraser) = self.erased.as_ref()?;
        let is_clear = matches!(eraser.call().family(), Family::Clear | Family::ClearBuffer);
        let grounds = if is_clear { Grounds::Specific } else { Grounds::Passing };
        Some(Found::new(&drawn_then_erased::RULE, drawn_then_erased::diagnosis(drawn, eraser), grounds))
    }

    /// `whole_clears` are the clears that have reached the whole window before.
    pub fn hindered_clear(&self, whole_clears: &[SiteId]) -> Option<Found> {
        let mut clears = self.window()?.clears.iter().filter(|clear| clear.bit == GL_COLOR_BUFFER_BIT);
        let clear = clears.next().filter(|only| clears.next().is_none() && whole_clears.contains(&only.past.site))?;
        Some(Found::new(&colour_clear_hindered::RULE, colour_clear_hindered::diagnosis(clear)?, Grounds::Specific))
    }

    /// Whether nothing in the frame went to the window.
    pub fn leaves_window_alone(&self) -> bool {
        !self.is_copied_to_window && self.window().is_none_or(|window| window.draws == 0 && window.misses.is_empty())
    }

    pub fn verdict(&self, view: &View, colour: Rgba) -> Verdict {
        let found = |found: Found| Verdict::Blank(Box::new(found));
        let window = self.window();
        let is_painted = window.is_some_and(|it| it.marked_by.is_some()) || self.is_copied_to_window;
        let in_window = window.and_then(Target::culprit);
        if self.is_explained {
            return Verdict::Silent;
        } else if let Some(specific) = self.specifics.first().cloned().or_else(|| self.erasure()) {
            return found(specific);
        } else if self.leaves_window_alone() {
            return self.never_shown(view).map_or(Verdict::Silent, found);
        }
        // A window that faithfully shows an empty picture is not at fault.
        let is_faithful =
            is_painted || in_window.is_none_or(|miss| matches!(miss.obstacle, None | Some(Obstacle::SameColour)));
        let emptied = self.offscreen().find_map(Target::cause_of_emptiness);
        if let Some(cause) = emptied.filter(|_| is_faithful) {
            return found(cause.clone());
        } else if is_painted && !is_same_colour(colour, BLACK) {
            return Verdict::Meant;
        }
        let is_background =
            |target: &Target| target.cleared_to.into_iter().chain([BLACK]).any(|it| is_same_colour(it, colour));
        let is_unknown = window.is_some_and(|it| it.unwatched > 0 && !is_background(it));
        match in_window {
            Some(miss) if miss.is_side_pass && self.has_hidden_output => Verdict::Meant,
            Some(Examined { found: Some(cause), .. }) if !is_unknown => found(cause.clone()),
            _ => Verdict::Silent,
        }
    }

    fn never_shown(&self, view: &View) -> Option<Found> {
        let is_read = view.history.last_of(&[Family::GetTexImage, Family::GetTexSubImage]).is_some();
        if is_read
            || self.is_overrun
            || self.has_hidden_output
            || self.targets.iter().any(|it| it.is_read && !it.surface.is_window())
        {
            return None;
        }
        let target = self.offscreen().filter(|target| target.marked_by.is_some()).last()?;
        let (name, drawn) = (target.surface.framebuffer, target.marked_by.as_ref()?);
        let diagnosis = match &target.blit_from_window {
            Some(blit) => framebuffer_never_shown::of_reversed_blit(view, name, drawn, blit),
            None => framebuffer_never_shown::diagnosis(view, name, drawn, target.bound.as_ref()),
        };
        let grounds = if view.draw_framebuffer().name == name { Grounds::State } else { Grounds::Passing };
        Some(Found::new(&framebuffer_never_shown::RULE, diagnosis, grounds))
    }
}
