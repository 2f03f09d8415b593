//! What the layer keeps for one context.

use crate::analysis::blank_frame::Probes;
use crate::analysis::calls::Calls;
use crate::analysis::draws::Draws;
use crate::analysis::errors::Errors;
use crate::analysis::frames;
use crate::analysis::questions::Questions;
use crate::analysis::sanitizer::Sanitizer;
use crate::analysis::shaders::Shaders;
use crate::analysis::target::{Creation, Judge};
use crate::base::host::host;
use crate::report::{Reporter, RootCauses};
use crate::tracker::Tracker;

/// The tracker comes first, which saves the short path an instruction.
#[repr(C)]
pub struct Context {
    pub tracker: Tracker,
    pub handle: usize,
    pub reporter: Reporter,
    pub errors: Errors,
    pub calls: Calls,
    pub draws: Draws,
    pub shaders: Shaders,
    pub probes: Probes,
    pub sanitizer: Sanitizer,
    pub questions: Questions,
    pub judge: Option<Box<Judge>>,
    /// Whether any of those wants the next draw, where the short path needs only one load for it.
    pub sees_all_draws: bool,
    /// The number of calls at a first swap that may have been a window library's own.
    pub opening_swap: Option<u64>,
}

pub fn new_probes() -> Probes {
    host().map_or_else(Probes::default, |host| Probes::new(&host.settings))
}

impl Context {
    pub fn new(handle: usize, tracker: Tracker, causes: RootCauses, creation: Creation) -> Box<Self> {
        let judge = Judge::new(&tracker.gl.profile, creation);
        let target = judge.as_ref().map(|it| it.target.context);
        Box::new(Self {
            handle,
            judge,
            tracker,
            reporter: Reporter::new(causes),
            errors: Errors::default(),
            calls: Calls::default(),
            draws: Draws::default(),
            shaders: Shaders::new(target),
            probes: new_probes(),
            sanitizer: Sanitizer::new(target),
            questions: Questions::new(),
            sees_all_draws: true,
            opening_swap: None,
        })
    }

    /// After anything that may start or end a survey.
    pub fn note_surveys(&mut self) {
        self.sees_all_draws = self.probes.is_surveying()
            || self.sanitizer.is_surveying()
            || self.judge.as_ref().is_some_and(|it| it.wants_next_draw);
    }

    /// Tells it from the process's other contexts.
    pub fn id(&self) -> u32 {
        self.tracker.history.context
    }

    /// Tells the collector what the budgets have not reached.
    pub fn tell_unexamined(&mut self) {
        self.draws.tell_unread(&self.tracker);
        self.probes.tell_passed_over(&self.tracker);
    }

    /// The context is destroyed and not current, so no GL call may be made.
    pub fn end(mut self: Box<Self>) {
        frames::end_context(&mut self.tracker, &mut self.reporter);
        self.tell_unexamined();
        self.sanitizer.tell_unexamined(&self.tracker);
        self.questions.windows.close();
        self.tracker.end();
    }
}
