use super::enums::{EnumArgument, culprit, meaning};
use crate::rules::prelude::*;

rule! {
    /// An argument is not one of the enumerants that the function accepts there.
    ///
    /// Every `GL_` constant is a plain integer, so the compiler accepts any of them anywhere. The finding names the
    /// argument, what the given constant is really for, and what is accepted in this context.
    ///
    /// ## Fix
    /// Pass one of the accepted constants. Where the value is no constant at all, look for a variable that was never
    /// set, or for two constants joined with `|`: only those whose names end in `_BIT` can be joined.
    ///
    /// ## Example
    /// ```diff core33
    /// -glCullFace(GL_CW);
    /// +glFrontFace(GL_CW);
    /// ```
    /// > GL_CW is not a valid `mode` for glCullFace, which takes GL_FRONT, GL_BACK or GL_FRONT_AND_BACK
    ///
    /// ```diff core33
    /// -glEnable(GL_DEPTH);
    /// +glEnable(GL_DEPTH_TEST);
    /// ```
    /// > GL_DEPTH is not a valid `cap` for glEnable; did you mean GL_DEPTH_TEST?
    ///
    /// ```diff core33
    /// -glEnable(GL_DEPTH_TEST | GL_BLEND);
    /// +glEnable(GL_DEPTH_TEST);
    /// +glEnable(GL_BLEND);
    /// ```
    /// > 0x0BF3 is not a valid `cap` for glEnable: it equals GL_DEPTH_TEST | GL_BLEND
    ///
    /// ```diff compat21
    /// -glFogi(GL_FOG_MODE, GL_NICEST);
    /// +glFogi(GL_FOG_MODE, GL_EXP2);
    /// ```
    /// > GL_NICEST is not a valid GL_FOG_MODE for glFogi, which takes GL_LINEAR, GL_EXP or GL_EXP2
    ///
    /// ```diff compat45
    /// -glFogi(GL_FOG_DISTANCE_MODE_NV, GL_LINEAR);
    /// +glFogi(GL_FOG_DISTANCE_MODE_NV, GL_EYE_PLANE);
    /// ```
    /// > GL_LINEAR is not a valid GL_FOG_DISTANCE_MODE_NV for glFogi
    "wrong-enum": Error,
    OnFailure(&[], &[GL_INVALID_ENUM, GL_INVALID_VALUE], check),
}

/// The capabilities that people try to switch on together.
const COMMON_CAPABILITIES: [u32; 8] =
    [GL_DEPTH_TEST, GL_CULL_FACE, GL_BLEND, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_TEXTURE_2D, GL_LIGHTING, GL_LIGHT0];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, profile) = (&failure.call, failure.profile());
    let argument = culprit(failure).filter(|it| failure.error == GL_INVALID_ENUM || it.is_foreign())?;
    let (value, role) = (argument.name(), &argument.role);
    let opening = format!("{value} is not a valid {role} for {}", call.name());
    if let Some(diagnosis) = bits_for_capability(&argument, &opening) {
        return Some(diagnosis);
    }
    let accepted = argument.choices.listing(profile, argument.value);
    let near = argument.choices.near(profile, argument.value).filter(|_| !argument.choices.contains(argument.value));
    let diagnosis = match (&near, &accepted) {
        (Some(near), _) => Diagnosis::new(format!("{opening}; did you mean {near}?"))
            .note_if(accepted.as_ref().map(|all| format!("{role} can be {all}"))),
        (None, Some(all)) => Diagnosis::new(format!("{opening}, which takes {all}")),
        (None, None) => Diagnosis::new(format!("{opening} in this context")),
    };
    let what_it_is = match value.known() {
        _ if argument.choices.contains(argument.value) => None,
        Some(name) => meaning(argument.value, argument.choices.group).map(|meaning| format!("{name} is {meaning}")),
        None if argument.is_enumerant() => None,
        None => Some(format!("no GL constant has the value {value}")),
    };
    Some(diagnosis.naming(value).note_if(what_it_is).help(match (near, accepted) {
        (Some(near), _) => format!("pass {near}"),
        (None, Some(_)) => "pass one of the accepted constants".to_owned(),
        (None, None) => format!("see the reference page of {} for what {role} can be", call.name()),
    }))
}

/// Capabilities taken for bits, or a clear bit taken for a capability.
fn bits_for_capability(argument: &EnumArgument, opening: &str) -> Option<Diagnosis> {
    if argument.choices.group != Some(Group::EnableCap) || argument.choices.contains(argument.value) {
        return None;
    }
    for (bit, test) in [(GL_DEPTH_BUFFER_BIT, GL_DEPTH_TEST), (GL_STENCIL_BUFFER_BIT, GL_STENCIL_TEST)] {
        if argument.value == bit {
            let bit = name_in(Group::ClearBufferMask, bit);
            let message = format!("{opening}: it equals {bit}, which is for glClear; did you mean {}?", name(test));
            return Some(Diagnosis::new(message).help(format!("pass {}", name(test))));
        }
    }
    let pairs = COMMON_CAPABILITIES
        .iter()
        .enumerate()
        .flat_map(|(at, &a)| COMMON_CAPABILITIES[at + 1..].iter().map(move |&b| (a, b)));
    let (a, b) = pairs.into_iter().find(|(a, b)| a | b == argument.value)?;
    Some(
        Diagnosis::new(format!("{opening}: it equals {} | {}", name(a), name(b)))
            .note("capabilities are not bits, and cannot be combined with `|`")
            .help("make one call for each capability"),
    )
}
