//! Chooses the code of a function's short path. There is one for each small number of arguments, so that copying them
//! takes no loop.

use crate::dispatch::fast_path::{self, BIND_TEXTURE, BIND_VERTEX_ARRAY, DRAW, OTHER, UNIFORM};
use crate::dispatch::plan::Plan;
use glwhy_gl::{Kind, Param};

pub fn is_float(param: &Param) -> bool {
    matches!(param.kind, Kind::F32 | Kind::F64)
}

/// A kind of wrapper, which has its own way to the arguments.
pub trait Wrappers {
    type Handler;

    /// What calls [`fast_path::run`] with these constants.
    fn handler<const COUNT: usize, const KIND: u8, const HAS_FLOATS: bool>() -> Self::Handler;
}

pub fn choose<W: Wrappers>(plan: &Plan, has_floats: bool) -> Option<W::Handler> {
    macro_rules! handlers {
        ($($kind:ident, $has_floats:literal: $($count:literal)*;)*) => {
            match (fast_path::kind_of(plan)?, has_floats, plan.function.params.len()) {
                $($(($kind, $has_floats, $count) => Some(W::handler::<$count, $kind, $has_floats>()),)*)*
                _ => None,
            }
        };
    }
    handlers! {
        OTHER, false: 1 2 3 4 5 6;
        OTHER, true: 1 2 3 4 5 6;
        DRAW, false: 2 3 4 5 6;
        UNIFORM, false: 2 3 4 5;
        UNIFORM, true: 2 3 4 5;
        BIND_TEXTURE, false: 2;
        BIND_VERTEX_ARRAY, false: 1;
    }
}
