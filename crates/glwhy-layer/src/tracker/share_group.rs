//! What the contexts of a share group have in common.

use super::begin_end::ListEffect;
use super::changes::Inboxes;
use crate::base::locks::Shared;
use glwhy_checks::Past;
use glwhy_checks::history::Objects;
use glwhy_gl::ObjectKind;
use rustc_hash::FxHashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Weak};

#[derive(Default)]
pub struct ShareGroup {
    pub objects: Shared<Objects>,
    /// The display lists that do more than draw.
    pub lists: Shared<FxHashMap<u32, ListEffect>>,
    pub inboxes: Inboxes,
    /// Whether objects may have changed in ways that were not recorded.
    pub is_incomplete: AtomicBool,
}

static ALL: LazyLock<Shared<Vec<Weak<ShareGroup>>>> = LazyLock::new(Shared::default);

impl ShareGroup {
    pub fn new() -> Arc<Self> {
        let group = Arc::<Self>::default();
        let mut all = ALL.lock();
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&group));
        group
    }

    /// Where a live object of this name was made that `context`, of this group, cannot see.
    pub fn made_elsewhere(&self, context: u32, kind: ObjectKind, name: u32) -> Option<Past> {
        let made_in = |group: &Self| {
            group.objects.lock().hidden_from(context, kind, name, std::ptr::eq(group, self))?.made.clone()
        };
        let groups: Vec<_> = ALL.lock().iter().filter_map(Weak::upgrade).collect();
        made_in(self).or_else(|| groups.iter().find_map(|group| made_in(group)))
    }
}
