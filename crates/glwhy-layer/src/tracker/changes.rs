//! Which objects have changed, so that what was concluded about them can be dropped.

use crate::base::locks::Shared;
use glwhy_gl::ObjectKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Past this, a list says only that anything may have changed. A context that never draws never reads its own.
const MAX_CHANGES: usize = 16_384;

pub type Change = (ObjectKind, u32);

#[derive(Default)]
struct List {
    changes: Vec<Change>,
    has_overflowed: bool,
}

impl List {
    #[inline]
    fn push(&mut self, change: Change) {
        if self.changes.len() == MAX_CHANGES {
            self.has_overflowed = true;
        } else if self.changes.last() != Some(&change) {
            self.changes.push(change);
        }
    }
}

/// For each context of a share group, what the others have changed, and a flag that says there is some.
#[derive(Clone, Default)]
pub struct Inboxes {
    lists: Shared<Vec<(Arc<AtomicBool>, List)>>,
    count: Arc<AtomicUsize>,
}

/// The changes that one context has not yet taken.
pub struct ChangeLog {
    own: List,
    inboxes: Inboxes,
    has_news: Arc<AtomicBool>,
    /// How many changes it has heard of.
    pub total: u64,
}

impl ChangeLog {
    pub fn new(inboxes: &Inboxes) -> Self {
        let has_news = Arc::<AtomicBool>::default();
        inboxes.lists.lock().push((has_news.clone(), List::default()));
        inboxes.count.fetch_add(1, Relaxed);
        Self { own: List::default(), inboxes: inboxes.clone(), has_news, total: 0 }
    }

    /// Whether no other context of the share group is alive.
    pub fn is_alone(&self) -> bool {
        self.inboxes.count.load(Relaxed) == 1
    }

    /// Whether another context has changed something.
    #[inline(always)]
    pub fn has_news(&self) -> bool {
        self.has_news.load(Relaxed)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.own.changes.is_empty() && !self.has_news()
    }

    #[inline]
    pub(super) fn note(&mut self, change: Change) {
        use ObjectKind::*;
        self.own.push(change);
        self.total += 1;
        if self.inboxes.count.load(Relaxed) > 1 && !matches!(change.0, VertexArray | Framebuffer | ProgramPipeline) {
            for (has_news, list) in
                self.inboxes.lists.lock().iter_mut().filter(|it| !Arc::ptr_eq(&it.0, &self.has_news))
            {
                list.push(change);
                has_news.store(true, Relaxed);
            }
        }
    }

    /// `each` gets every change of the other contexts, or `None` if there were too many.
    pub(super) fn read_inbox(&mut self, mut each: impl FnMut(Option<Change>)) {
        let mut lists = self.inboxes.lists.lock();
        let Some((_, list)) = lists.iter_mut().find(|it| Arc::ptr_eq(&it.0, &self.has_news)) else { return };
        self.has_news.store(false, Relaxed);
        self.total += 1;
        for change in list.changes.drain(..) {
            each(Some(change));
            self.own.push(change);
        }
        if std::mem::take(&mut list.has_overflowed) {
            each(None);
            self.own.has_overflowed = true;
        }
    }

    /// Moves the changes into an empty list. `None` if there were too many to list.
    pub(super) fn take(&mut self, into: &mut Vec<Change>) -> Option<()> {
        std::mem::swap(&mut self.own.changes, into);
        (!std::mem::take(&mut self.own.has_overflowed)).then_some(())
    }
}

impl Drop for ChangeLog {
    fn drop(&mut self) {
        self.inboxes.lists.lock().retain(|it| !Arc::ptr_eq(&it.0, &self.has_news));
        self.inboxes.count.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(log: &mut ChangeLog) -> Option<Vec<Change>> {
        let mut changes = Vec::new();
        log.read_inbox(|_| ());
        log.take(&mut changes).map(|()| changes)
    }

    #[test]
    fn another_context_hears_of_shared_objects_only() {
        let inboxes = Inboxes::default();
        let (mut loader, mut renderer) = (ChangeLog::new(&inboxes), ChangeLog::new(&inboxes));
        let changes = [(ObjectKind::Texture, 4), (ObjectKind::Texture, 4), (ObjectKind::VertexArray, 4)];
        changes.into_iter().for_each(|change| loader.note(change));
        assert!(renderer.has_news() && !loader.has_news());
        assert_eq!(
            (taken(&mut renderer).unwrap(), taken(&mut loader).unwrap()),
            (changes[..1].into(), changes[1..].into())
        );
        assert!(renderer.is_empty() && loader.is_empty());
    }

    #[test]
    fn too_many_changes_stand_for_all() {
        let inboxes = Inboxes::default();
        let (mut loader, mut renderer) = (ChangeLog::new(&inboxes), ChangeLog::new(&inboxes));
        (0..=MAX_CHANGES as u32).for_each(|name| loader.note((ObjectKind::Buffer, name)));
        assert_eq!([taken(&mut renderer), taken(&mut renderer)], [None, Some(Vec::new())]);
    }
}
