//! Which queries are running.

use crate::rules::prelude::*;

/// Only one query of these three targets can run at a time.
pub const OCCLUSION: [u32; 3] = [GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE];

/// The query that is running on a target.
pub fn running(view: &View, target: u32, index: u32) -> Option<u32> {
    let answer = match index {
        0 => view.ask(Func::GetQueryiv, &[target, GL_CURRENT_QUERY]),
        _ => view.ask(Func::GetQueryIndexediv, &[target, index, GL_CURRENT_QUERY]),
    };
    answer.map(|answer| answer.uint()).filter(|&query| query != 0)
}

/// The running query that takes up a target, and its own target.
pub fn occupant(view: &View, target: u32, index: u32) -> Option<(u32, u32)> {
    let rivals = OCCLUSION.into_iter().filter(|_| OCCLUSION.contains(&target));
    [target].into_iter().chain(rivals).find_map(|target| Some((running(view, target, index)?, target)))
}

/// The call that began a query, if it is still running.
pub fn begun<'a>(view: &View<'a>, query: u32) -> Option<&'a Past> {
    let begins = view.history.settings.iter().filter(|(setting, _)| matches!(setting, Setting::Query(_)));
    let of_query = view.object(ObjectKind::Query, query).and_then(|object| object.last(Family::BeginQuery));
    begins.filter_map(|(_, assignment)| assignment.past.as_ref()).chain(of_query).find(|past| {
        let call = past.call();
        let is_running = |target| running(view, target, call.uint(Arg::Index).unwrap_or(0)) == Some(query);
        call.uint(Arg::Id) == Some(query) && call.uint(Arg::Target).is_some_and(is_running)
    })
}

/// The target that a query was first used with, which it keeps.
pub fn target_of(view: &View, query: u32) -> Option<u32> {
    let remembered = view.object(ObjectKind::Query, query).map(|object| object.target).filter(|&target| target != 0);
    remembered.or_else(|| Some(view.ask(Func::GetQueryObjectuiv, &[query, GL_QUERY_TARGET])?.uint()))
}

/// What a `glBeginQuery` that failed spoils: the `glEndQuery` calls after it.
pub fn subject(target: u32) -> Subject {
    Subject::Topic("query target", target.into())
}
