//! The records of a share group's objects, and the snapshot of them that rules read.

use super::Object;
use crate::Past;
use elsa::FrozenMap;
use glwhy_gl::ObjectKind;
use rangemap::RangeInclusiveSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Deleted objects that keep their whole record. Of older ones, only the deletion is kept.
const MAX_DELETED: usize = 1024;
/// Runs of names that are known only as deleted, with their place and without. Drivers need not reuse names, so there must be an end.
const MAX_DELETED_RUNS: usize = 16_384;

/// The context that owns an object, or 0 for one that is shared; its kind; and its name.
type Key = (u32, ObjectKind, u32);
type RunKey = (u32, u8, u32);

/// The objects of a share group, and those that each of its contexts keeps to itself.
#[derive(Debug, Default)]
pub struct Objects {
    records: FxHashMap<Key, Arc<Object>>,
    deleted: VecDeque<Key>,
    /// Consecutive names that one place deleted: by the first name, the last name and a record for all.
    deleted_runs: BTreeMap<RunKey, (u32, Arc<Object>)>,
    /// By owner and kind, the deleted names for which there was no room in `deleted_runs`.
    deleted_long_ago: FxHashMap<(u32, ObjectKind), RangeInclusiveSet<u32>>,
    /// How many contexts have been in this share group.
    pub contexts: u32,
}

#[inline]
fn key(context: u32, kind: ObjectKind, name: u32) -> Key {
    use ObjectKind::*;
    let is_private =
        name == 0 || matches!(kind, Framebuffer | ProgramPipeline | Query | TransformFeedback | VertexArray);
    (if is_private { context } else { 0 }, kind, name)
}

fn run_of(runs: &BTreeMap<RunKey, (u32, Arc<Object>)>, (owner, kind, name): Key) -> Option<(RunKey, &Arc<Object>)> {
    let (&first, (last, record)) = runs.range((owner, kind as u8, 0)..=(owner, kind as u8, name)).next_back()?;
    (name <= *last).then_some((first, record))
}

impl Objects {
    #[inline]
    pub fn get(&self, context: u32, kind: ObjectKind, name: u32) -> Option<&Arc<Object>> {
        let key = key(context, kind, name);
        self.records.get(&key).or_else(|| Some(run_of(&self.deleted_runs, key)?.1))
    }

    /// The record is copied first if a rule on another thread is reading it.
    #[inline]
    pub fn entry(&mut self, context: u32, kind: ObjectKind, name: u32) -> &mut Object {
        let key = key(context, kind, name);
        let earlier = || run_of(&self.deleted_runs, key).map(|(_, record)| record.clone()).unwrap_or_default();
        Arc::make_mut(self.records.entry(key).or_insert_with(earlier))
    }

    /// A live object of this name that `context` cannot see.
    pub fn hidden_from(&self, context: u32, kind: ObjectKind, name: u32, is_own_group: bool) -> Option<&Object> {
        let is_hidden = |owner: u32| !is_own_group || ![0, context].contains(&owner);
        let mut named = self.records.iter().filter(|&(&key, _)| (key.1, key.2) == (kind, name) && is_hidden(key.0));
        named.find(|(_, object)| object.deleted.is_none()).map(|(_, object)| &**object)
    }

    pub fn delete(&mut self, context: u32, kind: ObjectKind, name: u32, past: Past) {
        let key = key(context, kind, name);
        let Some(object) = self.records.get_mut(&key).filter(|object| object.deleted.is_none()) else { return };
        let object = Arc::make_mut(object);
        object.deleted = Some(past);
        object.buffer.iter_mut().for_each(|buffer| buffer.forget_contents());
        self.deleted.push_back(key);
        if self.deleted.len() > MAX_DELETED
            && let Some(oldest) = self.deleted.pop_front()
            && let Some(deletion) = self.records.get(&oldest).and_then(|object| object.deleted.clone())
        {
            self.records.remove(&oldest);
            self.keep_deletion(oldest, deletion);
        }
    }

    fn keep_deletion(&mut self, (owner, kind, name): Key, deletion: Past) {
        let runs = &mut self.deleted_runs;
        // The name was deleted before and given out again, so it leaves its earlier run.
        if let Some((first, record)) = run_of(runs, (owner, kind, name)).map(|(first, it)| (first, it.clone())) {
            let last = runs.remove(&first).map_or(name, |(last, _)| last);
            runs.extend((first.2 < name).then(|| (first, (name - 1, record.clone()))));
            runs.extend((name < last).then(|| ((owner, kind as u8, name + 1), (last, record))));
        }
        let is_same_place = |record: &Object| record.deleted.as_ref().is_some_and(|it| it.site == deletion.site);
        let before = name.checked_sub(1).and_then(|before| run_of(runs, (owner, kind, before)));
        if let Some((first, _)) = before.filter(|(_, record)| is_same_place(record)) {
            runs.entry(first).and_modify(|(last, _)| *last = name);
        } else if runs.len() < MAX_DELETED_RUNS {
            let record = Object { deleted: Some(deletion), ..Object::default() };
            runs.insert((owner, kind as u8, name), (name, Arc::new(record)));
        } else {
            let names = self.deleted_long_ago.entry((owner, kind)).or_default();
            names.insert(name..=name);
            if let Some((first, last)) = names.first().zip(names.last()).filter(|_| names.len() > MAX_DELETED_RUNS) {
                let all = *first.start()..=*last.end();
                names.insert(all);
            }
        }
    }

    fn was_deleted_long_ago(&self, (owner, kind, name): Key) -> bool {
        self.deleted_long_ago.get(&(owner, kind)).is_some_and(|names| names.contains(&name))
    }

    /// Where the live objects were made that go with a context: its own, and the shared ones if it is the last.
    pub fn ending_with(&self, context: u32, is_last: bool) -> impl Iterator<Item = ((ObjectKind, u32), Past)> {
        let ending = self.records.iter().filter(move |(key, it)| (is_last || key.0 == context) && it.deleted.is_none());
        ending.filter_map(|(&(_, kind, name), object)| Some(((kind, name), object.made.clone()?)))
    }

    /// Drops what a destroyed context kept to itself.
    pub fn remove_context(&mut self, context: u32) {
        self.records.retain(|key, _| key.0 != context);
        self.deleted_runs.retain(|key, _| key.0 != context);
        self.deleted_long_ago.retain(|key, _| key.0 != context);
    }
}

/// The records as one run of the rules sees them. Each is fetched when it is first read, and the share group's lock is
/// held only for that.
pub struct Snapshot<'a> {
    source: &'a Mutex<Objects>,
    fetched: FrozenMap<Key, Arc<Object>, FxBuildHasher>,
    all: OnceCell<Vec<(Key, Arc<Object>)>>,
    /// Whether some deleted objects have no record any more.
    pub has_forgotten: bool,
    /// How many contexts have been in this share group.
    pub contexts: u32,
}

fn lock(source: &Mutex<Objects>) -> MutexGuard<'_, Objects> {
    source.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Snapshot<'a> {
    pub fn new(source: &'a Mutex<Objects>) -> Self {
        let objects = lock(source);
        let (has_forgotten, contexts) = (!objects.deleted_long_ago.is_empty(), objects.contexts);
        Self { source, fetched: FrozenMap::default(), all: OnceCell::new(), has_forgotten, contexts }
    }

    pub fn get(&self, context: u32, kind: ObjectKind, name: u32) -> Option<&Object> {
        let key = key(context, kind, name);
        self.fetched.get(&key).or_else(|| {
            let record = lock(self.source).get(context, kind, name)?.clone();
            Some(self.fetched.insert(key, record))
        })
    }

    /// For a name that has no record: whether it was that of an object, whose deletion is no longer kept.
    pub fn was_deleted_long_ago(&self, context: u32, kind: ObjectKind, name: u32) -> bool {
        lock(self.source).was_deleted_long_ago(key(context, kind, name))
    }

    /// Every record that `context` can see, lately deleted objects too, in no order.
    pub fn visible(&self, context: u32) -> impl Iterator<Item = (ObjectKind, u32, &Object)> {
        let fetch = || lock(self.source).records.iter().map(|(&key, record)| (key, record.clone())).collect();
        let seen = self.all.get_or_init(fetch).iter().filter(move |((owner, ..), _)| [0, context].contains(owner));
        seen.map(|((_, kind, name), object)| (*kind, *name, &**object))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_report::SiteId;

    const KIND: ObjectKind = ObjectKind::Texture;

    fn make_and_delete(objects: &mut Objects, names: impl Iterator<Item = u32>, site: u32) {
        let (site, func) = (SiteId(site), glwhy_gl::Func::DeleteTextures);
        for name in names {
            *objects.entry(1, KIND, name) = Object::default();
            objects.delete(1, KIND, name, Past { site, frame: 1, context: 1, order: 1, func, words: Vec::new() });
        }
    }

    #[test]
    fn old_deletions_keep_their_place_in_little_room() {
        let mut objects = Objects::default();
        make_and_delete(&mut objects, 1..=50_000, 7);
        make_and_delete(&mut objects, [100].into_iter(), 8);
        make_and_delete(&mut objects, 50_001..=60_000, 9);
        let site = |name| Some(objects.get(1, KIND, name)?.deleted.as_ref()?.site.0);
        assert_eq!([1, 99, 100, 101, 50_001, 60_001].map(site), [Some(7), Some(7), Some(8), Some(7), Some(9), None]);
        assert_eq!((objects.records.len(), objects.deleted_runs.len()), (MAX_DELETED, 4));
    }

    #[test]
    fn a_snapshot_holds_no_lock_and_keeps_what_it_has_read() {
        let source = Mutex::new(Objects::default());
        lock(&source).entry(1, KIND, 5).label = Some("old".into());
        let snapshot = Snapshot::new(&source);
        let read = snapshot.get(1, KIND, 5).unwrap();
        source.try_lock().unwrap().entry(1, KIND, 5).label = Some("new".into());
        assert_eq!(read.label.as_deref(), Some("old"));
        assert_eq!(Snapshot::new(&source).get(1, KIND, 5).unwrap().label.as_deref(), Some("new"));
    }
}
