//! What the contexts of a share group have in common.

use super::begin_end::ListEffect;
use super::changes::Inboxes;
use crate::base::locks::Shared;
use glwhy_checks::history::Objects;
use glwhy_checks::{Foreign, Past};
use glwhy_gl::ObjectKind;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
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

/// The destroyed contexts whose objects are remembered, and the objects of each.
const MAX_DESTROYED: (usize, usize) = (4, 65_536);

type Makers = FxHashMap<(ObjectKind, u32), Past>;

/// Where the objects were made that went with the last contexts to be destroyed, the latest first.
static DESTROYED: LazyLock<Shared<VecDeque<Makers>>> = LazyLock::new(Shared::default);

impl ShareGroup {
    pub fn new() -> Arc<Self> {
        let group = Arc::<Self>::default();
        let mut all = ALL.lock();
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&group));
        group
    }

    /// For a context that is destroyed. `is_last` if no other of this group is left.
    pub fn remove_context(&self, context: u32, is_last: bool) {
        let mut objects = self.objects.lock();
        let ending: Makers = objects.ending_with(context, is_last).take(MAX_DESTROYED.1).collect();
        objects.remove_context(context);
        drop(objects);
        if !ending.is_empty() {
            let mut destroyed = DESTROYED.lock();
            destroyed.push_front(ending);
            destroyed.truncate(MAX_DESTROYED.0);
        }
    }

    /// An object of this name that `context`, of this group, cannot see.
    pub fn made_elsewhere(&self, context: u32, kind: ObjectKind, name: u32) -> Option<Foreign> {
        let made_in = |group: &Self| {
            group.objects.lock().hidden_from(context, kind, name, std::ptr::eq(group, self))?.made.clone()
        };
        let groups: Vec<_> = ALL.lock().iter().filter_map(Weak::upgrade).collect();
        let live = made_in(self).or_else(|| groups.iter().find_map(|group| made_in(group)));
        live.map(|made| Foreign { made, is_destroyed: false }).or_else(|| {
            let made = DESTROYED.lock().iter().find_map(|objects| objects.get(&(kind, name)).cloned())?;
            Some(Foreign { made, is_destroyed: true })
        })
    }
}
