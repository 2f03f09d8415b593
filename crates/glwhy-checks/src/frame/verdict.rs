//! From a surveyed frame to the one finding that explains it.

use super::{BLACK, Examined, Found, FrameLog, Target, is_same_colour};
use crate::View;
use crate::evidence::{Grounds, Obstacle, Rgba, colour_text};
use crate::rules::invisible::{
    all_faces_culled, blank_window, colour_clear_hindered, drawn_then_erased, framebuffer_never_shown,
};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_report::{Severity, SiteId};

/// A window that has shown something may be empty for this many frames while things are out of sight.
const LONG_BLANK: u64 = 120;

/// What a frame whose window has one colour amounts to.
pub enum Verdict {
    /// The program painted that colour, or had other output.
    Meant,
    /// Nothing was drawn, or another finding explains it.
    Silent,
    Blank(Box<Found>),
}

/// Frames in a row in which the window has had one colour.
#[derive(Clone, Copy)]
pub struct BlankStretch {
    pub colour: Rgba,
    pub length: u64,
    /// The last frame that showed something, counted from the first that had a draw. 0 if none has.
    pub last_shown: u64,
    /// The frame that it has reached.
    pub frame: u64,
}

impl BlankStretch {
    /// The finding about the window, if its cause is enough for a stretch as long as this.
    pub fn weigh(&self, mut found: Found) -> Option<Found> {
        let is_enough = match found.grounds {
            _ if self.last_shown == 0 => true,
            Grounds::Specific => true,
            Grounds::State => self.length >= 2,
            // What shows only in the first frame was spoiled by that frame's end.
            _ if self.last_shown == 1 && self.length >= 3 => true,
            Grounds::Geometry => self.length >= LONG_BLANK,
            Grounds::Passing => {
                found.diagnosis.severity = Some(Severity::Note);
                self.length >= LONG_BLANK
            }
        };
        let change = if self.last_shown == 0 { "stays" } else { "goes" };
        let look = if is_same_colour(self.colour, BLACK) { colour_text(self.colour) } else { "blank".to_owned() };
        let finding = &mut found.diagnosis.finding;
        finding.message = format!("the window {change} {look}: {}", finding.message);
        if self.last_shown > 0 {
            let first = self.frame.saturating_sub(self.length - 1);
            let note = format!("earlier frames showed something; frame {first} is the first that was seen blank");
            finding.notes.push(note);
        }
        is_enough.then_some(found)
    }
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

impl FrameLog {
    fn offscreen(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| !target.surface.is_window() && target.surface.has_colour())
    }

    /// What is wrong in a frame that shows something. `whole_clears` have reached the whole window before.
    pub fn faults(&self, whole_clears: &[SiteId]) -> Vec<Found> {
        let is_dark = !self.is_overrun && self.window().is_some_and(|it| !it.has_bright_mark && it.unwatched == 0);
        let mut all = self.specifics.clone();
        all.extend(self.erasure().filter(|found| found.grounds == Grounds::Specific));
        all.extend(self.silhouette.clone().filter(|_| is_dark));
        let boxed = self.window().filter(|it| it.has_partial_clear() && !self.is_overrun && !self.is_copied_to_window);
        all.extend(boxed.and_then(Target::cause_of_emptiness).filter(|it| it.grounds <= Grounds::State).cloned());
        if all.is_empty() {
            all.extend(self.hindered_clear(whole_clears));
        }
        all
    }

    pub fn shows_nothing(&self) -> bool {
        self.is_unmarked() && !self.is_explained && !self.has_hidden_output
    }

    /// Why nothing has shown so far, in a frame that may never end. Without a window, any target counts.
    pub fn cause_so_far(&self, is_headless: bool) -> Option<&Found> {
        let is_known = !self.is_overrun && self.targets.iter().all(|it| it.unwatched == 0);
        let mut targets = self.targets.iter().filter(|it| it.surface.is_window() || is_headless);
        // What is black or transparent in a texture may be data.
        let cause = targets.find_map(|it| {
            let is_culled = |found: &Found| std::ptr::eq(found.rule, &all_faces_culled::RULE);
            it.cause_of_emptiness()
                .filter(|found| found.grounds < Grounds::Passing || it.surface.is_window() || is_culled(found))
        });
        cause.filter(|_| is_known && self.shows_nothing())
    }

    fn erasure(&self) -> Option<Found> {
        let (drawn, eraser) = self.erased.as_ref()?;
        let is_clear = matches!(eraser.call().family(), Family::Clear | Family::ClearBuffer);
        let grounds = if is_clear { Grounds::Specific } else { Grounds::Passing };
        Some(Found::new(&drawn_then_erased::RULE, drawn_then_erased::diagnosis(drawn, eraser), grounds))
    }

    fn hindered_clear(&self, whole_clears: &[SiteId]) -> Option<Found> {
        let mut clears = self.window()?.clears.iter().filter(|clear| clear.bit == GL_COLOR_BUFFER_BIT);
        let clear = clears.next().filter(|only| clears.next().is_none() && whole_clears.contains(&only.past.site))?;
        Some(Found::new(&colour_clear_hindered::RULE, colour_clear_hindered::diagnosis(clear)?, Grounds::Specific))
    }

    /// Whether nothing in the frame went to the window.
    fn leaves_window_alone(&self) -> bool {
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
            // The colour may be only that of a pass in which nothing showed. A hunt examines its draws.
            let is_unexamined = |it: &Target| it.marked_by.is_none() && it.draws > 0 && !self.was_hunt;
            return if self.offscreen().any(is_unexamined) { Verdict::Silent } else { Verdict::Meant };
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Diagnosis;

    #[test]
    fn a_window_that_has_shown_something_must_stay_blank_longer_the_weaker_the_cause() {
        let weigh = |grounds, last_shown, length| {
            let found = Found::new(&blank_window::RULE, Diagnosis::new("cause"), grounds);
            BlankStretch { colour: BLACK, length, last_shown, frame: 500 }.weigh(found).map(|found| found.diagnosis)
        };
        let least = |grounds, last_shown| (1..200).find(|&length| weigh(grounds, last_shown, length).is_some());
        let all = [Grounds::Specific, Grounds::State, Grounds::Geometry, Grounds::Passing];
        assert_eq!(all.map(|grounds| least(grounds, 0)), [Some(1); 4]);
        assert_eq!(all.map(|grounds| least(grounds, 50)), [Some(1), Some(2), Some(LONG_BLANK), Some(LONG_BLANK)]);
        let fade = weigh(Grounds::Passing, 50, LONG_BLANK).unwrap();
        assert_eq!((fade.severity, &*fade.finding.message), (Some(Severity::Note), "the window goes black: cause"));
    }
}
