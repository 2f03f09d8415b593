//! A map from GL's object names, which drivers hand out counting from 1.

use rustc_hash::FxHashMap;

/// Names below this are found by index.
const DENSE: usize = 1 << 16;

pub struct NameMap<T> {
    dense: Vec<Option<T>>,
    sparse: FxHashMap<u32, T>,
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: FxHashMap::default() }
    }
}

impl<T> NameMap<T> {
    #[inline(always)]
    pub fn get(&self, name: u32) -> Option<&T> {
        self.dense.get(name as usize).map_or_else(|| self.get_sparse(name), Option::as_ref)
    }

    #[inline(never)]
    fn get_sparse(&self, name: u32) -> Option<&T> {
        self.sparse.get(&name)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, name: u32) -> Option<&mut T> {
        #[inline(never)]
        fn in_sparse<T>(sparse: &mut FxHashMap<u32, T>, name: u32) -> Option<&mut T> {
            sparse.get_mut(&name)
        }
        self.dense.get_mut(name as usize).map_or_else(|| in_sparse(&mut self.sparse, name), Option::as_mut)
    }

    pub fn insert(&mut self, name: u32, value: T) -> &mut T {
        let index = name as usize;
        if index >= DENSE {
            return self.sparse.entry(name).insert_entry(value).into_mut();
        } else if index >= self.dense.len() {
            self.dense.resize_with(index + 1, || None);
        }
        self.dense[index].insert(value)
    }

    pub fn remove(&mut self, name: u32) -> Option<T> {
        self.dense.get_mut(name as usize).map_or_else(|| self.sparse.remove(&name), Option::take)
    }

    pub fn names(&self) -> Vec<u32> {
        let dense = (0..).zip(&self.dense).filter(|(_, value)| value.is_some()).map(|(name, _)| name);
        dense.chain(self.sparse.keys().copied()).collect()
    }

    #[inline(always)]
    pub fn or_default(&mut self, name: u32) -> &mut T
    where
        T: Default,
    {
        #[inline(never)]
        fn elsewhere<T: Default>(map: &mut NameMap<T>, name: u32) -> &mut T {
            if name as usize >= DENSE { map.sparse.entry(name).or_default() } else { map.insert(name, T::default()) }
        }
        if self.dense.get(name as usize).is_none_or(Option::is_none) {
            return elsewhere(self, name);
        }
        self.dense[name as usize].get_or_insert_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_and_large_names_behave_alike() {
        let (mut map, names) = (NameMap::default(), [0, 7, DENSE as u32 - 1, DENSE as u32, u32::MAX]);
        names.iter().for_each(|&name| *map.or_default(name) = name);
        assert_eq!((map.get(8), map.get(DENSE as u32 + 1)), (None, None));
        for name in names {
            assert_eq!((map.get(name).copied(), map.remove(name), map.get_mut(name)), (Some(name), Some(name), None));
        }
    }
}
