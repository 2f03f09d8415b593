//! Which earlier finding a later one only follows from.

use crate::base::locks::Shared;
use glwhy_checks::history::History;
use glwhy_checks::{Past, Subject, View};
use glwhy_gl::Family;
use glwhy_protocol::events::ObservationId;
use rustc_hash::FxHashMap;

const MAX_SUBJECTS: usize = 16_384;

/// For each subject in a share group: the finding that spoilt it, and the context and call count at which it did.
#[derive(Clone, Default)]
pub struct RootCauses(Shared<FxHashMap<Subject, (ObservationId, u32, u64)>>);

impl RootCauses {
    pub fn set(&self, history: &History, subject: Subject, id: ObservationId) {
        let mut all = self.0.lock();
        if all.len() < MAX_SUBJECTS {
            all.insert(subject, (id, history.context, history.order));
        }
    }

    /// Makes a finding the cause of each subject that has none.
    pub fn set_first(&self, view: View, subjects: &[Subject], id: ObservationId) {
        for &subject in subjects.iter().filter(|&&subject| self.root(view, subject).is_none()) {
            self.set(view.history, subject, id);
        }
    }

    /// The finding that spoilt `subject`, unless a later call has mended or replaced it.
    pub fn root(&self, view: View, subject: Subject) -> Option<ObservationId> {
        let (id, context, order) = *self.0.lock().get(&subject)?;
        let is_later = |past: Option<&Past>| past.is_some_and(|past| past.context == context && past.order > order);
        let is_mended = match subject {
            Subject::Call(family) => context != view.history.context || is_later(view.history.last(family)),
            Subject::Topic(..) => false,
            Subject::Object(kind, name) | Subject::Storage(kind, name) | Subject::Setup(kind, name) => {
                view.object(kind, name).is_some_and(|object| {
                    let redone = match subject {
                        Subject::Storage(..) => object.allocated.as_ref(),
                        Subject::Object(..) => object.last(Family::LinkProgram).or(object.last(Family::CompileShader)),
                        _ => None,
                    };
                    is_later(object.made.as_ref()) || is_later(redone)
                })
            }
        };
        (!is_mended).then_some(id)
    }
}
