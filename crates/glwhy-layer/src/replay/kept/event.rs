//! One clear, draw, dispatch or copy of a kept frame.

use super::draw::KeptDraw;
use super::state::State;
use super::targets::Write;
use glwhy_checks::evidence::Rect;
use glwhy_checks::{Past, View};
use glwhy_gl::Func;
use glwhy_report::capture::{EventKind, Output, event_title};
use glwhy_report::pixel::OtherEvent;
use glwhy_report::{Place, SiteId};

pub enum Action {
    Draw(Box<KeptDraw>),
    /// With what a clear gives the depth and the stencil buffer.
    Transfer(State, [Option<f64>; 2]),
    /// Only what it changed is known, for this reason.
    Observed(&'static str),
}

pub struct Event {
    pub kind: EventKind,
    pub func: Func,
    pub site: SiteId,
    pub groups: Vec<String>,
    pub objects: Vec<String>,
    pub writes: Vec<Write>,
    /// Indices into the frame's.
    pub inputs: Vec<usize>,
    pub output: Output,
    pub action: Action,
    pub scissor: Option<Rect>,
    /// What all attachments of its framebuffer cover, where that is less than one of its targets.
    pub drawable: Option<Rect>,
}

impl Event {
    pub(super) fn new(view: &View, past: &Past, kind: EventKind, action: Action) -> Self {
        let groups = view.history.groups.iter().map(|it| it.0.clone()).collect();
        let (objects, writes, inputs, output) = Default::default();
        Self {
            kind,
            func: past.func,
            site: past.site,
            groups,
            objects,
            writes,
            inputs,
            output,
            action,
            scissor: None,
            drawable: None,
        }
    }

    pub fn as_other(&self) -> OtherEvent {
        OtherEvent { title: event_title(self.kind, &self.groups, &self.objects), place: Place::at(self.site) }
    }

    pub fn state(&self) -> Option<&State> {
        match &self.action {
            Action::Draw(draw) => Some(&draw.state),
            Action::Transfer(state, _) => Some(state),
            Action::Observed(_) => None,
        }
    }

    /// The scissor box, if it keeps the event from a texel.
    pub fn scissor_against(&self, (x, y): (i32, i32)) -> Option<Rect> {
        self.scissor.filter(|it| !it.covers(&Rect { x, y, width: 1, height: 1 }))
    }
}
