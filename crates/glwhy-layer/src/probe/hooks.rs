//! Where the path of a call meets the probes.

use super::Probe;
use super::bench::Bench;
use super::docket::Order;
use super::immediate::Recording;
use super::lab::Undo;
use super::requests::MOST_REQUESTED;
use super::transfers::is_transfer;
use super::watch::Repeat;
use crate::context::{Context, Shared};
use crate::frames::Window;
use crate::guard::{Fuse, lock};
use crate::intercept::Live;
use crate::plan::Role;
use crate::query::Query;
use crate::record::Stamp;
use crate::reporter::{self, Claims, Origin};
use crate::thread::with_thread;
use glwhy_checks::evidence::Rect;
use glwhy_checks::{Draw, Past, View};
use glwhy_gl::Family;
use glwhy_report::events::SiteId;

static FUSE: Fuse = Fuse::new("probes");

/// Runs `work` unnoticed, and passes on what it finds.
fn at_bench(context: &mut Context, work: impl FnOnce(&mut Probe, &Bench)) {
    // Our calls would go into an open list, and a refused one may crash a context without errors.
    if context.history.open_list.is_some() || context.gl.profile.is_no_error() {
        return;
    }
    context.quietly(|context| {
        let Context { gl, history, shared, probe, recent, .. } = context;
        let Shared { objects, claims, is_incomplete, .. } = &mut *lock(shared);
        recent.write_back(objects);
        history.is_complete &= !*is_incomplete;
        let driver = Query::new(gl, history, objects, true);
        let view = View { driver: &driver, history, objects };
        // SAFETY: `quietly` runs only with the context current and outside glBegin, and no list is open.
        let undo = unsafe { Undo::new(gl) };
        let bench = Bench { undo, view, window: probe.window, is_on_screen: probe.is_on_screen };
        work(probe, &bench);
        carry_out(probe, view, claims);
    });
}

fn carry_out(probe: &mut Probe, view: View, claims: &mut Claims) {
    for order in std::mem::take(&mut probe.docket.orders) {
        let (key, found, is_held) = match order {
            Order::Hold(key, found) => (key, Some(found), true),
            Order::Report(key, found) => (key, Some(found), false),
            Order::Withdraw(key) => (key, None, false),
        };
        // The reporter keeps the first words of a held finding, so new ones take a new start.
        probe.observations.remove(&key).into_iter().for_each(reporter::withdraw);
        let Some(mut found) = found else { continue };
        found.diagnosis.provisional = is_held;
        let origin = Origin { call: None, site: SiteId(0), acted_on: None };
        let id = reporter::report(view, claims, found.rule, found.diagnosis, origin);
        probe.observations.extend(id.map(|id| (key, id)));
    }
    if std::mem::take(&mut probe.requests.is_cut) {
        reporter::cut(&format!(
            "more than {MOST_REQUESTED} different draws in one context; later ones are not examined"
        ));
    }
}

fn area((width, height): (u32, u32)) -> Option<Rect> {
    Some(Rect::sized(width.try_into().ok()?, height.try_into().ok()?))
}

/// What the window's framebuffer is.
#[derive(Clone, Copy, Debug)]
pub struct Drawable {
    pub size: (u32, u32),
    /// False for a pbuffer.
    pub is_on_screen: bool,
}

/// Tells that the current context now draws into `handle`. `describe` is called only if the probes need it, and gives
/// `None` where there is no drawable, or where the context reads from another.
pub fn drawable_is_current(handle: usize, describe: &dyn Fn() -> Option<Drawable>) {
    let tell = |probe: &mut Probe| {
        if probe.is_surveying() && std::mem::replace(&mut probe.drawable, handle) != handle {
            let drawable = describe();
            probe.window = drawable.and_then(|drawable| area(drawable.size));
            probe.is_on_screen = drawable.is_some_and(|drawable| drawable.is_on_screen);
            probe.has_new_window();
        }
    };
    FUSE.run(|| with_thread(|thread| thread.context.as_mut().map(|context| tell(&mut context.probe))));
}

/// Why the draw in hand cannot simply be made again.
fn obstacle_to_repeating(context: &Context, live: &Live) -> Option<&'static str> {
    let only_draws = || crate::bracket::list_only_draws(context, live.call.words[0] as u32);
    match live.call.family() {
        Family::Begin => Some("its vertices are not known yet"),
        Family::CallList if only_draws() => None,
        Family::CallList | Family::CallLists => Some("a display list that does more than draw would do that twice"),
        _ => None,
    }
}

/// Before a draw, a clear or another transfer, while [`Probe::is_surveying`].
#[cold]
pub(crate) fn before(context: &mut Context, live: &Live) {
    let family = live.call.family();
    let is_wanted = |probe: &mut Probe| match family {
        _ if is_transfer(family) => probe.counts_transfer(),
        Family::DispatchCompute | Family::NewList | Family::EndList => false,
        _ => live.plan.role != Role::Previewed && probe.counts_draw(),
    };
    if context.bracket.is_active() || !is_wanted(&mut context.probe) {
        return;
    }
    let worked = FUSE.run(|| {
        let past = Stamp::of(context, live).past();
        let refusal = obstacle_to_repeating(context, live);
        // SAFETY: the intercepted call is in progress.
        let forward = || _ = unsafe { live.forward.run() };
        at_bench(context, |probe, bench| match is_transfer(family) {
            true => probe.before_transfer(bench, &live.call, past),
            false => {
                probe.before_draw(bench, &Draw::new(bench.view, live.call), past, refusal.map_or(Ok(&forward), Err))
            }
        });
    });
    if worked.is_none() {
        context.probe.stop();
    }
}

/// After each call while [`Probe::is_watching`]: the draw itself, or one from `glBegin` to `glEnd`.
#[cold]
pub(crate) fn after(context: &mut Context, live: &Live, succeeded: bool) {
    if FUSE.run(|| end_watch(context, live, succeeded)).is_none() {
        context.probe.stop();
    }
}

fn end_watch(context: &mut Context, live: &Live, succeeded: bool) {
    let is_open = context.history.open_begin.is_some();
    if is_open || context.probe.recording.is_some() {
        context.probe.recording.get_or_insert_default().add(&context.gl, &live.call);
    }
    if is_open {
        return;
    }
    let Some(watch) = context.probe.watch.take() else { return };
    let recording: Option<Recording> = context.probe.recording.take();
    let refusal = match &recording {
        _ if !succeeded => Some("it failed"),
        Some(recording) => recording.flaw,
        None => obstacle_to_repeating(context, live),
    };
    // SAFETY: the context is current and the intercepted call has not returned; a flawed recording is refused above.
    let again = || unsafe {
        match &recording {
            Some(recording) => recording.replay(),
            None => _ = live.forward.run(),
        }
    };
    let repeat: Repeat = refusal.map_or(Ok(&again), Err);
    let past: Past = watch.past.clone();
    let is_explained = !succeeded || context.draws.is_faulted(past.site);
    at_bench(context, |probe, bench| {
        probe.after_draw(bench, &Draw::new(bench.view, past.call()), watch, repeat, is_explained);
    });
}

/// Just before the swap.
pub(crate) fn end_frame(context: &mut Context, window: Window) {
    let worked = FUSE.run(|| {
        if context.probe.count_frame() {
            let size = window().and_then(area);
            if std::mem::replace(&mut context.probe.window, size) != size {
                context.probe.has_new_window();
            }
            at_bench(context, Probe::end_frame);
        }
    });
    if worked.is_none() {
        context.probe.stop();
    }
}
