//! Runs the rules that look at calls which raised no error.

use crate::context::Context;
use crate::guard::lock;
use crate::intercept::Live;
use crate::record;
use crate::reporter::{self, Origin};
use glwhy_checks::{Check, Success};
use glwhy_gl::{Family, ObjectKind};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// A site's first calls are all looked at, since one line in a loop often sets up many objects.
const ALWAYS_LOOKED_AT: u64 = 32;
const LONGEST_INTERVAL: u64 = 8192;

pub(crate) fn any_check_for(family: Family) -> bool {
    /// `None` stands for every family.
    static FAMILIES: LazyLock<FxHashSet<Option<Family>>> = LazyLock::new(|| {
        let lists = reporter::checks().iter().filter_map(|(_, check, _)| match check {
            Check::OnSuccess(families, _) => Some(*families),
            _ => None,
        });
        lists.flat_map(|list| list.iter().copied().map(Some).chain(list.is_empty().then_some(None))).collect()
    });
    FAMILIES.contains(&Some(family)) || FAMILIES.contains(&None)
}

#[inline(always)]
pub(crate) fn is_due(count: u64) -> bool {
    if count < LONGEST_INTERVAL {
        return count <= ALWAYS_LOOKED_AT || count.is_power_of_two();
    }
    // One later in each interval, so that the looks do not keep to one call of each frame.
    count % LONGEST_INTERVAL == (count / LONGEST_INTERVAL) % LONGEST_INTERVAL
}

#[cold]
pub(crate) fn check(context: &mut Context, live: &Live) {
    let (call, site) = (live.call, live.visit.site);
    let origin = Origin { call: Some(&call), site, acted_on: record::acted_on(context, &call) };
    if let (Family::CheckFramebufferStatus, Some((_, framebuffer))) = (call.family(), origin.acted_on) {
        withdraw_status(context, framebuffer);
    }
    let seen = context.view(|view, claims| {
        let success = Success { view, call };
        let found = reporter::checks().iter().filter_map(|(rule, check, fuse)| match check {
            Check::OnSuccess(families, look) if families.is_empty() || families.contains(&call.family()) => {
                reporter::report(view, claims, rule, fuse.run(|| look(&success))??, origin)
            }
            _ => None,
        });
        found.collect()
    });
    let mut held = context.held_by_site.remove(&site).unwrap_or_default();
    reporter::settle(&mut held, seen);
    if !held.is_empty() {
        context.held_by_site.insert(site, held);
    }
}

/// Takes back what is held about a framebuffer's last status check: the program was only trying it out, or a refused
/// call now says the same.
pub(crate) fn withdraw_status(context: &mut Context, framebuffer: u32) {
    let shared = lock(&context.shared);
    let object = shared.objects.get(context.history.context, ObjectKind::Framebuffer, framebuffer);
    let site = object.and_then(|object| object.last(Family::CheckFramebufferStatus)).map(|past| past.site);
    drop(shared);
    site.and_then(|site| context.held_by_site.remove(&site)).into_iter().flatten().for_each(reporter::withdraw);
}
