//! Runs the rules about calls that raise no error: before the call, since it may end the process, and after it.

use super::rules;
use crate::base::call::InterceptedCall;
use crate::base::memory::accepted;
use crate::report::{Basis, Origin, Patience, Reporter, name_of};
use crate::tracker::{Tracker, record};
use glwhy_checks::history::Setting;
use glwhy_checks::state::Direction;
use glwhy_checks::{Call, Check, Success};
use glwhy_gl::{Arg, Family, Kind, ObjectKind};
use rustc_hash::{FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// A site's first calls are all looked at, since one line in a loop often sets up many objects.
const ALWAYS_LOOKED_AT: u64 = 32;
const LONGEST_INTERVAL: u64 = 8192;
/// Sets of arguments that a context remembers. Past this it starts afresh, which costs only time.
const MAX_SEEN: usize = 32_768;
const PAGE: u64 = 4096;

/// Which calls of a family the rules see, besides those with a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frequency {
    /// No rule is about it.
    Never,
    /// A site's first calls, then ever fewer. These only set state, and a frame has thousands.
    Sampled,
    /// Those, and each call whose arguments are new to its site.
    OnChange,
    Always,
}

impl Frequency {
    pub fn of(family: Family) -> Self {
        use Family::*;
        let is_about = |check: &Check| match check {
            Check::OnSuccess(families, _) => families.is_empty() || families.contains(&family),
            Check::BeforeCall(families, _) => families.contains(&family),
            _ => false,
        };
        match family {
            _ if !rules::any(is_about) => Self::Never,
            TexImage | CheckFramebufferStatus | DeleteFramebuffers => Self::Always,
            Clear | ClearBuffer | BlitFramebuffer => Self::OnChange,
            _ if is_looked_at_before(family) => Self::OnChange,
            _ => Self::Sampled,
        }
    }

    /// How many calls after a site's `count`th no rule needs to see.
    #[inline]
    pub fn unwatched_after(self, count: u64) -> u64 {
        match self {
            Self::Never => u32::MAX.into(),
            Self::Sampled => next_sample(count) - count - 1,
            Self::OnChange | Self::Always => 0,
        }
    }
}

pub fn is_looked_at_before(family: Family) -> bool {
    rules::any(|check| matches!(check, Check::BeforeCall(families, _) if families.contains(&family)))
}

/// The number, among the calls of a site, of the first after `count` that is one of the sample.
fn next_sample(count: u64) -> u64 {
    // One later in each interval, so that the looks do not keep to one call of each frame.
    let in_interval = |interval: u64| interval * LONGEST_INTERVAL + interval % LONGEST_INTERVAL;
    match count / LONGEST_INTERVAL {
        _ if count < ALWAYS_LOOKED_AT => count + 1,
        _ if count < LONGEST_INTERVAL / 2 => (count + 1).next_power_of_two(),
        interval if interval > 0 && in_interval(interval) > count => in_interval(interval),
        interval => in_interval(interval + 1),
    }
}

fn is_sampled(count: u64) -> bool {
    next_sample(count - 1) == count
}

#[derive(Default)]
pub struct Calls {
    seen: FxHashSet<u64>,
}

impl Calls {
    /// Whether the rules should see this call. Ask it once for each.
    #[inline]
    pub fn wants(&mut self, tracker: &Tracker, intercepted: &InterceptedCall, frequency: Frequency) -> bool {
        match frequency {
            Frequency::Never => false,
            Frequency::Sampled => is_sampled(intercepted.visit.count),
            Frequency::OnChange => self.is_new(tracker, intercepted) || is_sampled(intercepted.visit.count),
            Frequency::Always => true,
        }
    }

    fn is_new(&mut self, tracker: &Tracker, intercepted: &InterceptedCall) -> bool {
        let (call, mut hasher) = (&intercepted.call, FxHasher::default());
        intercepted.visit.site.hash(&mut hasher);
        hash_arguments(call, &mut hasher);
        let mut hash_setting = |setting| {
            let value = tracker.history.set(setting).and_then(|past| past.words.last());
            hasher.write_u32(value.map_or(0, |&word| word as u32));
        };
        if let Some(of) = Direction::of(call.family()) {
            let layout = [of.alignment, of.row_length, of.skip_pixels, of.skip_rows].map(Setting::PixelStore);
            layout.into_iter().chain([Setting::Buffer(of.buffer)]).for_each(&mut hash_setting);
        }
        if call.position(Arg::Data).is_none() {
            [Setting::DrawFramebuffer, Setting::ReadFramebuffer].into_iter().for_each(hash_setting);
        }
        if self.seen.len() >= MAX_SEEN {
            self.seen.clear();
        }
        self.seen.insert(hasher.finish())
    }
}

/// Leaves out where the data goes. Of a buffer's data, only the pages that it lies in matter.
fn hash_arguments(call: &Call, hasher: &mut FxHasher) {
    if let (Some(data), Some(size)) = (call.pointer(Arg::Data), call.int(Arg::Size)) {
        return [data, data.wrapping_add(size as u64).wrapping_sub(1)].map(|address| address / PAGE).hash(hasher);
    }
    for (at, param) in call.params().iter().enumerate() {
        match (param.arg, param.kind) {
            (Arg::Xoffset | Arg::Yoffset | Arg::Zoffset, _) => {}
            (_, Kind::F32 | Kind::F64) => {}
            _ => hasher.write_i64(call.int_at(at)),
        }
    }
}

/// What is found is only held, since the driver may yet refuse the call.
#[cold]
pub fn before(tracker: &mut Tracker, reporter: &mut Reporter, intercepted: &InterceptedCall) {
    let call = &intercepted.call;
    tracker.view(|view| {
        let found = rules::run(|check| match check {
            Check::BeforeCall(families, look) if families.contains(&call.family()) => look(&view, call),
            _ => None,
        });
        for (rule, diagnosis) in found {
            let subjects = diagnosis.subjects.clone();
            if let Some(id) = reporter.observe(view, name_of(rule), diagnosis, Origin::of(call, intercepted.visit.site))
            {
                reporter.hold(id, Basis::Call, Patience::Silent, view.history.frame);
                subjects.into_iter().for_each(|subject| reporter.causes.set(view.history, subject, id));
            }
        }
    });
}

/// After a call that succeeded, and before it is recorded.
#[cold]
pub fn after(tracker: &mut Tracker, reporter: &mut Reporter, intercepted: &InterceptedCall) {
    let (call, site) = (intercepted.call, intercepted.visit.site);
    let origin = Origin { acted_on: record::acted_on(tracker, &call), ..Origin::of(&call, site) };
    match (call.family(), origin.acted_on) {
        (Family::CheckFramebufferStatus, Some((_, framebuffer))) => withdraw_status(tracker, reporter, framebuffer),
        (Family::DeleteFramebuffers, _) => {
            // SAFETY: the driver has just read this many names there.
            let names = unsafe { accepted::<u32>(call.words[1], call.int_at(0)) };
            names.iter().for_each(|&name| withdraw_status(tracker, reporter, name));
        }
        _ => {}
    }
    tracker.view(|view| {
        let success = Success { view, call };
        let found = rules::run(|check| match check {
            Check::OnSuccess(families, look) if families.is_empty() || families.contains(&call.family()) => {
                look(&success)
            }
            _ => None,
        });
        let seen: Vec<_> = found
            .filter_map(|(rule, diagnosis)| reporter.submit(view, rule, diagnosis, origin, Basis::Site(site)))
            .collect();
        reporter.pending.withdraw(Basis::Site(site), &seen);
    });
}

/// Takes back what is held about a framebuffer's last status check: the program was only trying it out, or a refused
/// call now says the same.
pub fn withdraw_status(tracker: &mut Tracker, reporter: &mut Reporter, framebuffer: u32) {
    let objects = tracker.group.objects.lock();
    let object = objects.get(tracker.history.context, ObjectKind::Framebuffer, framebuffer);
    let site = object.and_then(|object| object.last(Family::CheckFramebufferStatus)).map(|past| past.site);
    drop(objects);
    site.into_iter().for_each(|site| reporter.pending.withdraw(Basis::Site(site), &[]));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calls_that_go_unwatched_are_those_between_samples() {
        let samples: Vec<_> = (ALWAYS_LOOKED_AT..30_000).filter(|&count| is_sampled(count)).collect();
        assert_eq!(samples, [32, 64, 128, 256, 512, 1024, 2048, 4096, 8193, 16_386, 24_579]);
        assert!(samples.windows(2).all(|pair| pair[0] + Frequency::Sampled.unwatched_after(pair[0]) + 1 == pair[1]));
    }
}
