use super::enums::{Choices, enum_arguments};
use crate::rules::prelude::*;

rule! {
    /// Two arguments of a call are in each other's places.
    ///
    /// GL's enumerants, names and sizes are all plain integers, so the compiler cannot tell. glwhy reports this where
    /// an argument is wrong as it stands, and the call makes sense with two arguments exchanged.
    ///
    /// ## Fix
    /// Exchange the two arguments.
    ///
    /// ## Example
    /// ```diff core33
    /// -glPolygonMode(GL_LINE, GL_FRONT_AND_BACK);
    /// +glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    /// ```
    /// > `face` and `mode` look exchanged in glPolygonMode: GL_FRONT_AND_BACK belongs in `face`, and GL_LINE in `mode`
    ///
    /// ```diff core33
    ///  GLuint vertices;
    ///  glGenBuffers(1, &vertices);
    /// -glBindBuffer(vertices, GL_ARRAY_BUFFER);
    /// +glBindBuffer(GL_ARRAY_BUFFER, vertices);
    /// ```
    /// > `target` and `buffer` look exchanged in glBindBuffer
    "exchanged-arguments": Error,
    OnFailure(&[], &[GL_INVALID_ENUM, GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
}

/// Below this a number is too likely to equal an enumerant by chance.
const FIRST_TELLING_VALUE: u32 = GL_NEVER;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let is_integer = |&at: &usize| matches!(call.params()[at].kind, Kind::Enum | Kind::I32 | Kind::U32 | Kind::Size);
    let arguments = enum_arguments(failure);
    let misplaced = arguments.iter().filter(|it| is_integer(&it.position) && !it.choices.contains(it.value));
    let pairs = misplaced.flat_map(|it| (0..call.words.len()).filter(is_integer).map(move |other| (it, other)));
    let (argument, other) = pairs.into_iter().find(|&(argument, other)| {
        let other_value = call.int_at(other) as u32;
        let mut words = call.words.to_vec();
        words.swap(argument.position, other);
        let fits_there = match Choices::of(&Call { words: &words, ..*call }, other) {
            Some(choices) => choices.contains(argument.value) && !choices.contains(other_value),
            None => argument.is_foreign() && other_value >= FIRST_TELLING_VALUE,
        };
        argument.choices.contains(other_value) && fits_there
    })?;
    let (first, second) = (argument.position.min(other), argument.position.max(other));
    let mut words = call.words.to_vec();
    words.swap(first, second);
    let meant = Call { words: &words, ..*call };
    let [a, b] = [first, second].map(|at| call.function.params[at].name);
    let placing = format!("{} belongs in `{a}`, and {} in `{b}`", meant.show(first), meant.show(second));
    Some(
        Diagnosis::new(format!("`{a}` and `{b}` look exchanged in {}: {placing}", call.name()))
            .note("the arguments are in the wrong order")
            .help(format!("call {meant}")),
    )
}
