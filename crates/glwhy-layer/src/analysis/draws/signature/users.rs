//! Which vertex arrays and framebuffers were judged by the state of a buffer or an image.

use crate::tracker::Change;
use rustc_hash::{FxHashMap, FxHashSet};

/// The first user lies apart, since most objects have only one.
type FirstAndOthers = (Change, Option<Box<FxHashSet<Change>>>);

#[derive(Default)]
pub struct Users(FxHashMap<Change, FirstAndOthers>);

impl Users {
    /// `is_known` tells the users that still matter from those that are long deleted.
    pub fn add(&mut self, object: Change, user: Change, is_known: impl Fn(u32) -> bool) {
        let (first, others) = self.0.entry(object).or_insert((user, None));
        if *first != user {
            let others = others.get_or_insert_default();
            if others.len() == others.capacity() {
                others.retain(|&(kind, name)| kind != user.0 || is_known(name));
                others.reserve(others.len());
            }
            others.insert(user);
        }
    }

    pub fn take(&mut self, object: Change) -> impl Iterator<Item = Change> + use<> {
        self.0
            .remove(&object)
            .into_iter()
            .flat_map(|(first, others)| others.into_iter().flat_map(|it| *it).chain([first]))
    }
}
