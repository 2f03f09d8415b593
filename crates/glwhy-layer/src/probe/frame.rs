//! The end of a frame: is the window blank, what does the survey say, and what should the next frame look at?

use super::Probe;
use super::bench::{Bench, Surface};
use super::budget::Budget;
use super::docket::{Basis, key};
use super::lab::is_same_colour;
use super::ledger::{Found, Ledger};
use super::picture::picture;
use super::verdict::{BLACK, Verdict};
use glwhy_checks::evidence::{Grounds, Rgba, colour_text};
use glwhy_checks::rules::invisible::nothing_drawn;
use glwhy_gl::Family;
use glwhy_report::Severity;

/// The first frames with draws are surveyed, since some programs have no more.
const FIRST_SURVEYS: u64 = 3;
/// The first frames with draws, and the first of a blank stretch, are each looked at.
const FIRST_LOOKS: u64 = 8;
/// Surveys wait this many frames for a first draw.
const MOST_IDLE_FRAMES: u64 = 256;
/// A window that has shown something may be empty for this many frames while things are out of sight.
const LONG_BLANK: u64 = 120;

/// A stretch of frames in which the window has one colour.
pub struct Blank {
    since: u64,
    colour: Rgba,
    /// Whether the program is known to paint this colour.
    is_meant: bool,
}

/// Whether the window is looked at after this many frames with draws.
fn is_look_due(age: u64) -> bool {
    age <= FIRST_LOOKS || age.is_multiple_of(if age < 256 { 16 } else { 64 })
}

fn is_survey_due(age: u64) -> bool {
    matches!(age, 64 | 256) || age.is_multiple_of(1024)
}

impl Probe {
    /// Counts a frame, and tells whether [`Self::end_frame`] wants it.
    pub fn count_frame(&mut self) -> bool {
        self.presented += 1;
        self.ledger.take_if(|_| self.is_off);
        let is_idle = self.age == 0 && self.ledger.as_ref().is_some_and(|ledger| ledger.draws == 0);
        self.age += u64::from(!is_idle || self.presented > MOST_IDLE_FRAMES);
        !self.is_off
            && (self.ledger.is_some()
                || is_look_due(self.age)
                || self.docket.holds(Basis::Blank)
                || self.docket.is_ripe(Basis::Survey))
    }

    /// Just before the swap.
    pub fn end_frame(&mut self, bench: &Bench) {
        let mut ledger = self.ledger.take();
        self.docket.withdraw(Basis::Unpresented, &[]);
        self.requests.end_frame(&mut self.docket);
        if self.age == 0 {
            self.note_no_draws(bench, ledger.as_ref());
            self.ledger = Some(Ledger::default());
            return;
        }
        self.docket.withdraw(Basis::Undrawn, &[]);
        let mut is_survey_wanted = self.age < FIRST_SURVEYS;
        let was_hunting = std::mem::take(&mut self.is_hunting);
        match self.colour_of_window(bench, ledger.as_ref()) {
            Some(Some(colour)) => self.is_hunting = self.end_blank_frame(bench, ledger.as_mut(), colour, was_hunting),
            seen => {
                self.shown = if seen.is_some() { self.age } else { self.shown };
                self.blank = None;
                self.docket.withdraw(Basis::Blank, &[]);
            }
        }
        if let Some(ledger) = ledger.filter(|_| self.blank.as_ref().is_none_or(|blank| blank.is_meant)) {
            is_survey_wanted |= self.file_specifics(bench, ledger);
        }
        let is_routine = is_survey_due(self.age) || self.docket.is_ripe(Basis::Survey);
        if is_routine || self.docket.is_ripe(Basis::Blank) {
            self.forget_results();
        }
        if self.is_hunting {
            self.budget = Budget::HUNT;
        } else if is_routine || (is_survey_wanted && self.age >= FIRST_SURVEYS) {
            self.budget = Budget::ROUTINE;
        }
        let is_surveyed = is_survey_wanted || is_routine || self.is_hunting || self.requests.any();
        self.ledger = (is_surveyed && !self.is_off).then(Ledger::default);
    }

    fn note_no_draws(&mut self, bench: &Bench, ledger: Option<&Ledger>) {
        let history = bench.view.history;
        let has_output = ledger.is_some_and(|ledger| ledger.is_copied_to_window)
            || history.last_of(&[Family::DispatchCompute, Family::EvalMesh1, Family::EvalMesh2]).is_some();
        match history.last(Family::Clear).filter(|_| history.is_complete && !has_output) {
            Some(clear) if self.presented >= FIRST_SURVEYS => {
                let found = Found::new(&nothing_drawn::RULE, nothing_drawn::diagnosis(clear), Grounds::Passing);
                self.docket.file(found, Basis::Undrawn, false);
            }
            _ => self.docket.withdraw(Basis::Undrawn, &[]),
        }
    }

    /// `None` if the window cannot be read, and `Some(None)` if it has more than one colour.
    fn colour_of_window(&mut self, bench: &Bench, ledger: Option<&Ledger>) -> Option<Option<Rgba>> {
        let reader = bench.reader(Surface::WINDOW, bench.area(Surface::WINDOW)?)?;
        let corner = reader.corner()?;
        let colour = if reader.glance(corner).is_some() { None } else { reader.whole()?.uniform() };
        // A window that nothing has ever written holds whatever it was born with.
        let is_untouched = ledger.is_some_and(Ledger::leaves_window_unwritten);
        Some(colour.or((is_untouched && self.shown == 0 && bench.view.history.is_complete).then_some(BLACK)))
    }

    /// Returns whether the next frame should be searched for the cause.
    fn end_blank_frame(&mut self, bench: &Bench, ledger: Option<&mut Ledger>, colour: Rgba, was_hunting: bool) -> bool {
        let age = self.age;
        let blank = self.blank.get_or_insert(Blank { since: age, colour, is_meant: false });
        let is_new_colour = !is_same_colour(std::mem::replace(&mut blank.colour, colour), colour);
        let (length, was_meant) = (age - blank.since + 1, blank.is_meant);
        // Until a hunt says otherwise, a program that paints flat colours is taken to have painted this one too.
        if was_meant && (!is_new_colour || !(was_hunting || is_same_colour(colour, BLACK))) {
            (self.shown, blank.since, blank.is_meant) = (age, age + 1, !is_new_colour);
            return is_new_colour;
        }
        blank.is_meant = false;
        // Only a hunt, or a survey from before anything showed, has watched the draws that matter.
        let Some(ledger) = ledger.filter(|it| {
            (was_hunting && it.window().is_some()) || (!it.is_overrun && (was_hunting || self.shown == 0))
        }) else {
            return length <= FIRST_LOOKS || is_look_due(age) || self.docket.is_ripe(Basis::Blank);
        };
        settle_unwatched(bench, ledger);
        let verdict = ledger.verdict(&bench.view, colour);
        let is_meant = matches!(verdict, Verdict::Meant);
        let since = if is_meant { age + 1 } else { blank.since };
        (blank.since, blank.is_meant) = (since, is_meant);
        self.shown = if is_meant { age } else { self.shown };
        let found = match verdict {
            Verdict::Blank(found) if self.is_driver_sound(bench) => self.weigh(*found, length),
            _ => None,
        };
        let Some(mut found) = found else {
            if is_meant || ledger.draws > 0 {
                self.docket.withdraw(Basis::Blank, &[]);
            }
            return !is_meant && length < FIRST_LOOKS;
        };
        let change = if self.shown == 0 { "stays" } else { "goes" };
        let look = if is_same_colour(colour, BLACK) { colour_text(colour) } else { "blank".to_owned() };
        let finding = &mut found.diagnosis.finding;
        finding.message = format!("the window {change} {look}: {}", finding.message);
        if self.shown > 0 {
            let first = bench.view.history.frame.saturating_sub(length - 1);
            finding
                .notes
                .push(format!("earlier frames showed something; frame {first} is the first that was seen blank"));
        }
        self.add_frame_picture(bench, &mut found);
        self.docket.withdraw(Basis::Blank, &[key(&found)]);
        self.docket.withdraw(Basis::Survey, &[key(&found)]);
        self.docket.file(found, Basis::Blank, true);
        length < FIRST_LOOKS
    }

    /// Decides whether a cause is enough for a window that has been blank for `length` frames.
    fn weigh(&self, mut found: Found, length: u64) -> Option<Found> {
        let is_enough = match found.grounds {
            _ if self.shown == 0 => true,
            Grounds::Specific => true,
            Grounds::State => length >= 2,
            // What shows only in the first frame was spoiled by that frame's end.
            _ if self.shown == 1 && length >= 3 => true,
            Grounds::Geometry => length >= LONG_BLANK,
            Grounds::Passing => {
                found.diagnosis.severity = Some(Severity::Note);
                length >= LONG_BLANK
            }
        };
        is_enough.then_some(found)
    }

    /// Files what a frame that shows something has found. Returns whether any of it is new, and needs a second look.
    fn file_specifics(&mut self, bench: &Bench, ledger: Ledger) -> bool {
        let is_dark = !ledger.is_overrun
            && ledger.window().is_some_and(|window| !window.has_bright_mark && window.unwatched == 0);
        let mut all = ledger.specifics.clone();
        all.extend(ledger.erasure().filter(|found| found.grounds == Grounds::Specific));
        all.extend(ledger.silhouette.clone().filter(|_| is_dark));
        if all.is_empty() {
            all.extend(ledger.hindered_clear(&self.whole_clears));
        }
        if !all.is_empty() && !self.is_driver_sound(bench) {
            return false;
        }
        if !ledger.is_partial || self.docket.is_ripe(Basis::Survey) {
            self.docket.withdraw(Basis::Survey, &all.iter().map(key).collect::<Vec<_>>());
        }
        let mut is_any_new = false;
        for mut found in all {
            self.add_frame_picture(bench, &mut found);
            is_any_new |= self.docket.file(found, Basis::Survey, true);
        }
        is_any_new
    }

    fn add_frame_picture(&self, bench: &Bench, found: &mut Found) -> Option<()> {
        let area = bench.area(Surface::WINDOW).filter(|_| self.wants_pictures)?;
        let pixels = bench.reader(Surface::WINDOW, area)?.whole()?;
        found.diagnosis.finding.pictures.insert(0, picture("The frame as shown", area, |at| pixels.at(at))?);
        Some(())
    }
}

/// A target that ends the frame in one colour was not marked by the draws that there was no time to watch.
fn settle_unwatched(bench: &Bench, ledger: &mut Ledger) {
    for target in ledger.targets.iter_mut().filter(|target| target.unwatched > 0 && target.marked_by.is_none()) {
        let (view, surface) = (&bench.view, target.surface);
        let is_intact = |attachment: glwhy_checks::state::Attachment| {
            view.exists(glwhy_gl::ObjectKind::Framebuffer, surface.framebuffer) == Some(true)
                && view.framebuffer_named(surface.framebuffer).attachment(attachment.point) == Some(attachment)
        };
        let reader = surface.colour.is_some_and(is_intact).then(|| bench.reader(surface, target.area)).flatten();
        let colour = reader.and_then(|reader| reader.whole()?.uniform());
        if colour.zip(target.cleared_to).is_some_and(|(now, then)| is_same_colour(now, then)) {
            target.unwatched = 0;
        }
    }
}
