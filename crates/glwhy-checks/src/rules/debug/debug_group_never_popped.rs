use crate::rules::prelude::*;

rule! {
    /// A debug group is pushed again and again, and never popped.
    ///
    /// The groups pile up, so every tool shows later work nested ever deeper. That is a warning. Once the stack is
    /// full, at 64 groups on most drivers, each push is an error.
    ///
    /// ## Fix
    /// Pop the group on every path, early returns too. A guard object that pops in its destructor does that.
    ///
    /// ## Example
    /// ```diff core45
    ///  EACH_FRAME {
    ///      glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "shadows");
    /// +    glPopDebugGroup();
    ///  }
    /// ```
    /// > the debug group "shadows" is pushed in frame after frame and never popped
    ///
    /// ```diff core45
    ///  for (int i = 0; i < 100; i++) {
    ///      glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "mesh");
    /// +    glPopDebugGroup();
    ///  }
    /// ```
    /// > glPushDebugGroup overflows the stack of debug groups
    "debug-group-never-popped": Error,
    OnFailure(&[Family::PushDebugGroup], &[GL_STACK_OVERFLOW], overflow),
    OnFrame(growth),
}

/// In how many frames a group must have been left open.
const MIN_FRAMES: usize = 3;
const HELP: &str = "call glPopDebugGroup on every path out of the group";
const SUBJECT: Subject = Subject::Topic("debug groups", 0);

/// The open groups that were pushed from the commonest place.
fn piled_up<'a>(view: &View<'a>) -> Vec<&'a (String, Past)> {
    let groups = &view.history.groups;
    let from = |site| groups.iter().filter(move |(_, past)| past.site == site);
    groups.iter().map(|(_, past)| from(past.site).collect::<Vec<_>>()).max_by_key(Vec::len).unwrap_or_default()
}

fn overflow(failure: &Failure) -> Option<Diagnosis> {
    let (limit, pile) = (failure.int(GL_MAX_DEBUG_GROUP_STACK_DEPTH)?, piled_up(failure));
    let message = format!("{} overflows the stack of debug groups: too many were never popped", failure.call.name());
    let diagnosis = Diagnosis::new(message).note(format!("GL_MAX_DEBUG_GROUP_STACK_DEPTH is {limit}"));
    let diagnosis = match pile.first() {
        Some((text, past)) => diagnosis.related(
            past,
            format!("{} pushed here, the first \"{text}\"", counted(pile.len(), "open group was/open groups were")),
        ),
        None => diagnosis,
    };
    Some(diagnosis.help(HELP).about(SUBJECT))
}

fn growth(view: &View) -> Vec<Diagnosis> {
    let mut pile = piled_up(view);
    pile.dedup_by_key(|(_, past)| past.frame);
    let Some((text, past)) = pile.first().filter(|_| pile.len() >= MIN_FRAMES) else { return Vec::new() };
    vec![
        Diagnosis::new(format!("the debug group \"{text}\" is pushed in frame after frame and never popped"))
            .note(format!("{} are open, with no matching glPopDebugGroup", counted(view.history.groups.len(), "group")))
            .at(past)
            .help(HELP)
            .severity(Severity::Warning)
            .about(SUBJECT),
    ]
}
