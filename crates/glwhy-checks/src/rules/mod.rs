//! The rules: a folder for each area, and a file for each rule.

mod bounds;
pub mod buffers;
pub mod context;
pub mod debug;
pub mod framebuffers;
pub mod general;
pub mod invisible;
pub mod legacy;
pub mod objects;
pub mod programs;
pub mod queries;
pub mod target;
pub mod textures;
pub mod undefined;
pub mod uniforms;
pub mod vertices;

/// In the order in which they may explain an error: what makes any call fail, then names, then each area's own
/// conditions, and last what the registry alone can tell.
pub(crate) static AREAS: &[&[&crate::Rule]] = &[
    context::RULES,
    objects::RULES,
    programs::RULES,
    uniforms::RULES,
    buffers::RULES,
    vertices::RULES,
    textures::RULES,
    framebuffers::RULES,
    queries::RULES,
    debug::RULES,
    legacy::RULES,
    invisible::RULES,
    undefined::RULES,
    target::RULES,
    general::RULES,
];

/// What most rules need.
#[allow(unused_imports)]
mod prelude {
    pub(crate) use crate::Check::*;
    pub(crate) use crate::evidence::{Change, Trial, Untried};
    pub(crate) use crate::history::{Part, Setting};
    pub(crate) use crate::words::{counted, listed, with_article};
    pub(crate) use crate::{Call, Diagnosis, Draw, Failure, Interface, Past, Scope, Subject, Success, View};
    pub(crate) use glwhy_gl::consts::*;
    pub(crate) use glwhy_gl::registry::{name, name_in};
    pub(crate) use glwhy_gl::{Arg, Family, Func, Group, Kind, ObjectKind};
    pub(crate) use glwhy_report::Severity;
}
