//! A call as a finding quotes it.

use glwhy_checks::{Call, View};
use glwhy_gl::{Arg, Kind, ObjectKind};

/// The call with its strings and its objects' labels.
pub fn describe(view: View, call: &Call, acted_on: Option<(ObjectKind, u32)>) -> String {
    const MAX_QUOTED: usize = 80;
    let label = |at| {
        let (_, kind, name) = call.objects().find(|object| object.0 == at)?;
        Some(format!("{name} \"{}\"", view.object(kind, name)?.label.as_ref()?))
    };
    let text = |at: usize| {
        let length = call.int(Arg::Length).and_then(|length| usize::try_from(length).ok()).unwrap_or(MAX_QUOTED);
        let text = (call.params()[at].kind == Kind::Text).then(|| view.text_at(call.words[at]))??;
        Some(format!("{:?}", text.chars().take(length.min(MAX_QUOTED)).collect::<String>()))
    };
    let described = call.describe(|at| label(at).or_else(|| text(at)).unwrap_or_else(|| call.show(at)));
    match acted_on.filter(|&(kind, name)| name != 0 && call.object(kind).is_none()) {
        Some((kind, name)) => format!("{described} on {}", view.title(kind, name)),
        None => described,
    }
}
