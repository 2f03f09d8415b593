//! Runs the rules that look at a call before the driver does, since the call may end the process.

use crate::context::Context;
use crate::intercept::Live;
use crate::reporter::{self, Origin};
use crate::successes::is_due;
use glwhy_checks::Check;
use glwhy_gl::Family;

pub(crate) fn any_check_for(family: Family) -> bool {
    reporter::checks().iter().any(|(_, check, _)| matches!(check, Check::BeforeCall(of, _) if of.contains(&family)))
}

/// What is found is only held, since the driver may yet refuse the call.
pub(crate) fn before(context: &mut Context, live: &Live) {
    if !is_due(live.visit.count) || context.bracket.is_active() {
        return;
    }
    let call = &live.call;
    let origin = Origin { call: Some(call), site: live.visit.site, acted_on: None };
    context.previewed = context.view(|view, claims| {
        let found = reporter::checks().iter().filter_map(|(rule, check, fuse)| match check {
            Check::BeforeCall(families, look) if families.contains(&call.family()) => {
                let diagnosis = fuse.run(|| look(&view, call))??;
                let subjects = diagnosis.subjects.clone();
                let id = reporter::report(view, claims, rule, diagnosis.provisional(), origin)?;
                subjects.into_iter().for_each(|subject| claims.claim(view.history, subject, id));
                Some(id)
            }
            _ => None,
        });
        found.collect()
    });
}

pub(crate) fn after(context: &mut Context, succeeded: bool) {
    context.previewed.drain(..).for_each(if succeeded { reporter::confirm } else { reporter::withdraw });
}
