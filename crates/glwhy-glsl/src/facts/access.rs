//! Whether a shader reads or writes its blocks, images and counters.

use super::{Block, Facts, Global};
use crate::flow::{Runs, Use};
use crate::tree::{Callee, ExprKind};
use std::ops::BitOr;

/// What a shader does with a resource, in any branch that may run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    /// Atomic operations, which need no order among themselves.
    pub updates: bool,
}

impl Access {
    pub const NONE: Self = Self { reads: false, writes: false, updates: false };
    pub const READ: Self = Self { reads: true, ..Self::NONE };
    pub const WRITE: Self = Self { writes: true, ..Self::NONE };
    pub const UPDATE: Self = Self { updates: true, ..Self::NONE };
    pub const ANY: Self = Self { reads: true, writes: true, updates: true };

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    pub fn changes(self) -> bool {
        self.writes || self.updates
    }

    /// What a built-in function does to an image or a counter. `None` for one that is not known here.
    fn by(function: &str) -> Option<Self> {
        match function {
            "imageSize" | "imageSamples" => Some(Self::NONE),
            "imageLoad" | "atomicCounter" => Some(Self::READ),
            "imageStore" => Some(Self::WRITE),
            _ => (function.starts_with("imageAtomic") || function.starts_with("atomicCounter")).then_some(Self::UPDATE),
        }
    }
}

impl BitOr for Access {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            updates: self.updates | other.updates,
        }
    }
}

impl Facts<'_> {
    /// Whether it may write a storage block, an image or a counter.
    pub fn may_write_memory(self) -> bool {
        self.kept.built_in_calls.iter().any(|name| Access::by(name).is_some_and(Access::changes))
            || self.blocks().any(|block| block.access().changes())
    }

    fn access_at(self, mention: &Use) -> Access {
        match self.shader.parent(mention.whole).map(|it| &self.shader[it].kind) {
            _ if self.shader.runs(mention.name) == Runs::Never => Access::NONE,
            Some(ExprKind::Call(Callee::BuiltIn(name), _)) if mention.writes && name.starts_with("atomic") => {
                Access::UPDATE
            }
            _ => Access { reads: mention.reads, writes: mention.writes, updates: false },
        }
    }
}

impl Block<'_> {
    pub fn access(self) -> Access {
        let facts = self.facts;
        let of = |id| Block { facts, id }.uses().map(|it| facts.access_at(it)).fold(Access::NONE, Access::bitor);
        facts.kept.block_access.get_or_init(|| facts.shader.block_ids().map(of).collect())[self.id.index()]
    }
}

impl Global<'_> {
    /// Of an image or an atomic counter. `None` if it gets to code that is not known.
    pub fn access(self) -> Option<Access> {
        let find = || self.takers().iter().try_fold(Access::NONE, |all, it| Some(all | Access::by(it.function?)?));
        *self.kept.access.get_or_init(find)
    }

    /// Whether there are stores to this image, and each is at `gl_GlobalInvocationID`.
    pub fn is_stored_by_invocation(self) -> bool {
        let stores: Vec<_> = self.takers().into_iter().filter(|it| it.function == Some("imageStore")).collect();
        let is_id = |&place| self.facts.is_copy_of(place, "gl_GlobalInvocationID");
        self.access().is_some() && !stores.is_empty() && stores.iter().all(|it| it.arguments.get(1).is_some_and(is_id))
    }
}
