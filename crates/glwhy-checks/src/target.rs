//! The target's context that stands for the program's, in the registry's terms.

use crate::Subject;
use glwhy_gl::registry::{Enum, enums_with_value};
use glwhy_gl::{Function, Profile, Version};
use glwhy_target::{Api, Context, Limit};
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;

/// What a context that the target would not grant is the cause of.
pub const CONTEXT_TOPIC: Subject = Subject::Topic("target context", 0);

pub fn api_of(profile: &Profile) -> Api {
    match profile.api {
        glwhy_gl::Api::Es => Api::Es,
        glwhy_gl::Api::Core => Api::Core,
        _ => Api::Compatibility,
    }
}

/// Prints as its title.
pub struct Target {
    pub context: &'static Context,
    pub profile: Profile,
    /// Whether the program has asked which second format `glReadPixels` takes.
    pub has_asked_read_format: bool,
}

impl Target {
    pub fn new(context: &'static Context) -> Self {
        let api = match context.api {
            Api::Es => glwhy_gl::Api::Es,
            Api::Core => glwhy_gl::Api::Core,
            Api::Compatibility => glwhy_gl::Api::Compatibility,
        };
        let (version, extensions) = (Version(context.version.0, context.version.1), context.extensions.clone());
        Self {
            context,
            profile: Profile { api, version, extensions, ..Profile::default() },
            has_asked_read_format: false,
        }
    }

    /// Under this very name.
    pub fn has_function(&self, function: &Function) -> bool {
        self.profile.offers(function.availability()) && !self.without.contains_key(function.name)
    }

    /// Whether it has any of these names for one value.
    pub fn has_enum(&self, names: &[&Enum]) -> bool {
        let is_offered = |it: &&Enum| self.profile.offers(it.availability()) || self.with.contains(it.name);
        names.iter().any(is_offered) && self.way_round(names).is_none()
    }

    /// What to do without an enumerant that it leaves out of its version.
    pub fn way_round(&self, names: &[&Enum]) -> Option<&'static str> {
        names.iter().find_map(|it| self.context.without.get(it.name)).map(String::as_str)
    }

    /// With the name that the target's file gives it.
    pub fn limit(&self, name: u32) -> Option<(&'static str, &'static Limit)> {
        enums_with_value(name).iter().find_map(|it| Some((it.name, self.context.limits.get(it.name)?)))
    }

    pub fn renders(&self, format: u32) -> bool {
        is_listed(self.renderable.as_ref(), format)
    }

    /// Of a floating-point format.
    pub fn filters(&self, format: u32) -> bool {
        is_listed(self.filterable.as_ref(), format)
    }
}

fn is_listed(formats: Option<&BTreeSet<String>>, format: u32) -> bool {
    formats.is_none_or(|all| enums_with_value(format).iter().any(|it| all.contains(it.name)))
}

impl Deref for Target {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.context
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.context.fmt(f)
    }
}
