//! The end of a frame: is the window blank, what does the survey say, and what should the next frame look at?

use super::Probes;
use super::budget::Budget;
use super::workspace::Workspace;
use crate::replay::picture;
use crate::report::{Basis, PATIENCE, Patience, Reporter};
use glwhy_checks::evidence::{Grounds, Rgba};
use glwhy_checks::frame::{BLACK, BlankStretch, Found, FrameLog, Surface, Verdict, is_same_colour};
use glwhy_checks::rules::invisible::nothing_drawn;
use glwhy_gl::Family;

/// The first frames with draws are surveyed, since some programs have no more.
const FIRST_SURVEYS: u64 = 3;
/// The first frames with draws, and the first of a blank stretch, are each looked at.
const FIRST_LOOKS: u64 = 8;
/// Surveys wait this many frames for a first draw.
const MOST_IDLE_FRAMES: u64 = 256;
/// A held finding is looked for afresh when it is this many frames old: before it is shown, and before it is confirmed.
const REVIEWS: [u64; 2] = [119, PATIENCE - 1];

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

fn is_review_due(age: u64) -> bool {
    REVIEWS.contains(&age)
}

fn is_survey_due(age: u64) -> bool {
    matches!(age, 64 | 256) || age.is_multiple_of(1024)
}

impl Probes {
    /// Counts a frame, and tells whether [`Self::end_frame`] wants it.
    pub fn count_frame(&mut self, reporter: &Reporter, frame: u64) -> bool {
        self.presented += 1;
        self.log.take_if(|_| self.is_off);
        let is_idle = self.age == 0 && self.log.as_ref().is_some_and(|log| log.draws == 0);
        self.age += u64::from(!is_idle || self.presented > MOST_IDLE_FRAMES);
        let has_age = |basis, test: fn(u64) -> bool| reporter.pending.on(basis, frame).any(|(_, age)| test(age));
        !self.is_off
            && (self.log.is_some()
                || self.requests.any_in(self.presented + 1)
                || is_look_due(self.age)
                || self.coverage.is_survey_due(self.age)
                || has_age(Basis::Blank, |age| age <= PATIENCE)
                || has_age(Basis::Survey, is_review_due))
    }

    /// Just before the swap.
    pub fn end_frame(&mut self, workspace: &Workspace) {
        let mut log = self.log.take();
        workspace.withdraw(Basis::Unpresented, &[]);
        self.requests.end_frame(workspace.view.history);
        if self.age == 0 {
            self.note_no_draws(workspace, log.as_ref());
            self.log = Some(FrameLog::default());
            return;
        }
        workspace.withdraw(Basis::Undrawn, &[]);
        let mut is_survey_wanted = self.age < FIRST_SURVEYS;
        let was_hunting = std::mem::take(&mut self.is_hunting);
        let is_unfinished = self.pace.end_frame();
        match self.colour_of_window(workspace, log.as_ref()) {
            // The hunt goes on, with what is left of its budget.
            Some(Some(_)) if is_unfinished => {
                (self.is_hunting, self.log) = (true, Some(FrameLog::default()));
                return;
            }
            Some(Some(colour)) => self.is_hunting = self.end_blank_frame(workspace, log.as_mut(), colour, was_hunting),
            seen => {
                self.shown = if seen.is_some() { self.age } else { self.shown };
                self.blank = None;
                workspace.withdraw(Basis::Blank, &[]);
            }
        }
        if let Some(log) = log.filter(|_| self.blank.as_ref().is_none_or(|blank| blank.is_meant)) {
            is_survey_wanted |= self.file_specifics(workspace, log);
        }
        let is_routine = is_survey_due(self.age) || workspace.has_age(Basis::Survey, is_review_due);
        if is_routine || workspace.has_age(Basis::Blank, is_review_due) {
            self.forget_results();
        }
        if self.is_hunting {
            self.budget = Budget::HUNT;
        } else if is_routine || (is_survey_wanted && self.age >= FIRST_SURVEYS) {
            self.budget = Budget::ROUTINE;
        }
        let is_surveyed = is_survey_wanted || is_routine || self.is_hunting || self.requests.any_in(self.presented + 1);
        self.is_for_unseen = !is_surveyed && self.blank.is_none() && self.coverage.is_survey_due(self.age);
        if self.is_for_unseen {
            self.budget = Budget::ROUTINE;
        }
        if self.coverage.is_survey_due(self.age) {
            self.coverage.plan_survey(self.age);
        }
        let log = || FrameLog { is_partial: self.is_for_unseen, ..FrameLog::default() };
        self.log = ((is_surveyed || self.is_for_unseen) && !self.is_off).then(log);
    }

    fn note_no_draws(&mut self, workspace: &Workspace, log: Option<&FrameLog>) {
        let history = workspace.view.history;
        let has_output = log.is_some_and(|log| log.is_copied_to_window)
            || history.last_of(&[Family::DispatchCompute, Family::EvalMesh1, Family::EvalMesh2]).is_some();
        match history.last(Family::Clear).filter(|_| history.is_complete && !has_output) {
            Some(clear) if self.presented >= FIRST_SURVEYS => {
                let found = Found::new(&nothing_drawn::RULE, nothing_drawn::diagnosis(clear), Grounds::Passing);
                workspace.file_alone(Some(found), Basis::Undrawn, Patience::Silent);
            }
            _ => workspace.withdraw(Basis::Undrawn, &[]),
        }
    }

    /// `None` if the window cannot be read, and `Some(None)` if it has more than one colour.
    fn colour_of_window(&mut self, workspace: &Workspace, log: Option<&FrameLog>) -> Option<Option<Rgba>> {
        let reader = workspace.reader(Surface::WINDOW, workspace.area(Surface::WINDOW)?)?;
        let corner = reader.corner()?;
        let colour = if reader.glance(corner).is_some() { None } else { reader.sole_colour()? };
        // A window that nothing has ever written holds whatever it was born with.
        let is_untouched = log.is_some_and(FrameLog::leaves_window_unwritten);
        Some(colour.or((is_untouched && self.shown == 0 && workspace.view.history.is_complete).then_some(BLACK)))
    }

    /// Returns whether the next frame should be searched for the cause.
    fn end_blank_frame(
        &mut self,
        workspace: &Workspace,
        log: Option<&mut FrameLog>,
        colour: Rgba,
        was_hunting: bool,
    ) -> bool {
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
        let Some(log) = log.filter(|it| {
            (was_hunting && it.window().is_some()) || (!it.is_overrun && (was_hunting || self.shown == 0))
        }) else {
            return length <= FIRST_LOOKS || is_look_due(age) || workspace.has_age(Basis::Blank, is_review_due);
        };
        settle_unwatched(workspace, log);
        log.was_hunt = was_hunting;
        let verdict = log.verdict(&workspace.view, colour);
        let is_meant = matches!(verdict, Verdict::Meant);
        let since = if is_meant { age + 1 } else { blank.since };
        (blank.since, blank.is_meant) = (since, is_meant);
        self.shown = if is_meant { age } else { self.shown };
        let found = match verdict {
            Verdict::Blank(found) if self.is_driver_sound(workspace) => {
                let frame = workspace.view.history.frame;
                BlankStretch { colour, length, last_shown: self.shown, frame }.weigh(*found)
            }
            _ => None,
        };
        let Some(mut found) = found else {
            if is_meant || log.draws > 0 {
                workspace.withdraw(Basis::Blank, &[]);
            }
            return !is_meant && length < FIRST_LOOKS;
        };
        self.add_frame_picture(workspace, &mut found);
        // A window that has never shown anything may be that of a program which is still loading.
        workspace.file_alone(
            Some(found),
            Basis::Blank,
            if self.shown == 0 { Patience::Endless } else { Patience::Limited },
        );
        workspace.withdraw(Basis::Survey, &[]);
        length < FIRST_LOOKS
    }

    /// Files what a frame that shows something has found. Returns whether any of it is new, and needs a second look.
    fn file_specifics(&mut self, workspace: &Workspace, log: FrameLog) -> bool {
        let all = log.faults(&self.whole_clears);
        if !all.is_empty() && !self.is_driver_sound(workspace) {
            return false;
        }
        let filed = all.into_iter().filter_map(|mut found| {
            self.add_frame_picture(workspace, &mut found);
            let site = found.diagnosis.site;
            workspace.file(found, Basis::Survey, Patience::Limited).map(|(id, is_new)| ((id, site), is_new))
        });
        let (found, news): (Vec<_>, Vec<_>) = filed.unzip();
        let is_review = workspace.has_age(Basis::Survey, |age| REVIEWS.contains(&age.wrapping_sub(1)));
        workspace.withdraw(Basis::Survey, &self.second_look.end_survey(&found, log.is_partial && !is_review));
        news.contains(&true)
    }

    fn add_frame_picture(&self, workspace: &Workspace, found: &mut Found) -> Option<()> {
        let area = workspace.area(Surface::WINDOW).filter(|_| self.wants_pictures)?;
        let pixels = workspace.reader(Surface::WINDOW, area)?.whole()?;
        found.diagnosis.finding.pictures.insert(0, picture("The frame as shown", area, |at| pixels.at(at))?);
        Some(())
    }
}

/// A target that ends the frame in one colour was not marked by the draws that there was no time to watch.
fn settle_unwatched(workspace: &Workspace, log: &mut FrameLog) {
    for target in log.targets.iter_mut().filter(|target| target.unwatched > 0 && target.marked_by.is_none()) {
        let (view, surface) = (&workspace.view, target.surface);
        let is_intact = |attachment: glwhy_checks::state::Attachment| {
            view.exists(glwhy_gl::ObjectKind::Framebuffer, surface.framebuffer) == Some(true)
                && view.framebuffer_named(surface.framebuffer).attachment(attachment.point) == Some(attachment)
        };
        let reader = surface.colour.is_some_and(is_intact).then(|| workspace.reader(surface, target.area)).flatten();
        let colour = reader.and_then(|reader| reader.sole_colour()?);
        if colour.zip(target.cleared_to).is_some_and(|(now, then)| is_same_colour(now, then)) {
            target.unwatched = 0;
        }
    }
}
