//! Which enum argument of a failed call is at fault.
//!
//! The registry's groups are too wide in places and too narrow in others, so each set of choices says how far it can
//! be trusted. An argument is blamed only if it is certainly wrong, or if every other one is certainly right.

mod choices;
mod meaning;
mod overrides;

pub use choices::{Choices, Trust};
pub use meaning::{meaning, replacement};

use crate::rules::prelude::*;
use glwhy_gl::registry::{EnumName, enums_with_value};

/// The most elements of an array of enums that are looked at.
const MAX_ELEMENTS: usize = 64;

/// One enum that a call was given: an argument, the value of a setting, or an element of an array.
pub struct EnumArgument {
    pub position: usize,
    /// Such as `` `mode` `` or `` `bufs[1]` ``.
    pub role: String,
    pub value: u32,
    pub choices: Choices,
}

impl EnumArgument {
    pub fn name(&self) -> EnumName {
        EnumName::new(self.value, self.choices.group)
    }

    /// Whether no version of GL takes the value here.
    pub fn is_foreign(&self) -> bool {
        !self.choices.contains(self.value) && (self.choices.trust != Trust::Partial || self.name().known().is_none())
    }

    /// Whether some version of GL takes the value here, or may do, but this context does not.
    pub fn is_missing(&self, view: &View) -> bool {
        !self.is_foreign() && !self.choices.is_offered(view.profile(), self.value)
    }

    fn is_certainly_right(&self, view: &View) -> bool {
        self.choices.trust == Trust::Exact && !self.is_foreign() && !self.is_missing(view)
    }

    /// Whether the value is a member of a group, or an enumerant at all.
    pub fn is_enumerant(&self) -> bool {
        !enums_with_value(self.value).is_empty()
    }
}

pub fn enum_arguments(failure: &Failure) -> Vec<EnumArgument> {
    let call = &failure.call;
    let mut arguments = Vec::new();
    for (position, param) in call.function.params.iter().enumerate() {
        let Some(choices) = Choices::of(call, position) else { continue };
        let mut add = |role, value| arguments.push(EnumArgument { position, role, value, choices: choices.clone() });
        let setting = call.uint(Arg::Pname).filter(|_| matches!(param.arg, Arg::Param | Arg::Params));
        match (param.kind, setting) {
            (Kind::Pointer, Some(setting)) => {
                let is_float = call.func().name().ends_with("fv");
                for word in failure.uints_at(call.words[position], 1).unwrap_or_default() {
                    add(name(setting).to_string(), if is_float { f32::from_bits(word) as u32 } else { word });
                }
            }
            (Kind::Pointer, None) => {
                let count = call.uint([Arg::N, Arg::NumAttachments, Arg::PropCount]).map_or(0, |count| count as usize);
                let values = failure.uints_at(call.words[position], count.min(MAX_ELEMENTS)).unwrap_or_default();
                values.into_iter().enumerate().for_each(|(at, value)| add(format!("`{}[{at}]`", param.name), value));
            }
            (_, Some(setting)) => add(name(setting).to_string(), call.int_at(position) as u32),
            (_, None) => add(format!("`{}`", param.name), call.int_at(position) as u32),
        }
    }
    arguments
}

/// The argument that made a call fail, where that can be known.
pub fn culprit(failure: &Failure) -> Option<EnumArgument> {
    let mut arguments = enum_arguments(failure);
    let certain = arguments.iter().position(EnumArgument::is_foreign);
    let certain = certain.or_else(|| arguments.iter().position(|argument| argument.is_missing(failure)));
    if let Some(at) = certain {
        return Some(arguments.swap_remove(at));
    }
    // A format and a type can each be right, and not fit together.
    let call = &failure.call;
    if failure.error != GL_INVALID_ENUM || call.position(Arg::Format).is_some() && call.position(Arg::Type).is_some() {
        return None;
    }
    // Some extensions pass enums as plain integers, which are not judged here.
    if call.params().iter().any(|param| param.kind == Kind::U32 && param.group.is_some()) {
        return None;
    }
    if call.object(ObjectKind::Texture).is_some() && call.position(Arg::Target).is_none() {
        // A named texture brings a target of its own, so only a constant that is known to be for something else counts.
        let is_for_textures = |value| Group::TextureParameterName.find(value).is_some();
        arguments.retain(|it| {
            !it.choices.contains(it.value) && !is_for_textures(it.value) && meaning(it.value, None).is_some()
        });
    } else if arguments.len() > 1 {
        arguments.retain(|argument| !argument.is_certainly_right(failure));
    }
    // A setting that is known may have been given a value that is not judged here.
    let value = call.position([Arg::Param, Arg::Params]).filter(|_| !call.name().starts_with("glGet"));
    if value.is_some_and(|at| Choices::of(call, at).is_none()) {
        arguments.retain(|it| call.params()[it.position].arg != Arg::Pname || !it.choices.contains(it.value));
    }
    <[EnumArgument; 1]>::try_from(arguments).ok().map(|[only]| only)
}
