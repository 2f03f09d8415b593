//! Holds a frame: the program waits in its swap while the page's questions are answered.

use super::{capture, course, pixel};
use crate::base::host::{host, send};
use crate::replay::kept::{Builds, KeptFrame, Sighted};
use crate::replay::{ProbeContext, Window};
use crate::tracker::Tracker;
use glwhy_checks::View;
use glwhy_protocol::events::Event;
use glwhy_protocol::inspection::{Held, News, Order, Reply, Trigger};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Orders come to a process, so only one of its threads holds a frame at a time.
static IS_HOLDING: AtomicBool = AtomicBool::new(false);

/// Tells the command when the hold is over, also after a panic.
struct Holding;

impl Drop for Holding {
    fn drop(&mut self) {
        send(Event::Inspection(News::Resumed));
        IS_HOLDING.store(false, Relaxed);
    }
}

/// `own` is the window's number. Between orders no state of ours is in force, since a signal handler may run then.
pub fn hold(
    tracker: &mut Tracker,
    window: Window,
    frame: &mut KeptFrame,
    (own, trigger, number): (u32, Trigger, u64),
    shown: &dyn Fn(&View) -> Option<Sighted>,
) -> Option<()> {
    let host = host().filter(|_| !IS_HOLDING.swap(true, Relaxed))?;
    let (_holding, mut builds) = (Holding, Builds::default());
    let is_shared = !tracker.changes.is_alone();
    let (capture, sources) = ProbeContext::enter(tracker, window, |context| {
        if is_shared {
            frame.copy_textures(&context);
        }
        let shown = shown(&context.view).map(|it| frame.shown(&context, &it));
        capture::take(&context, frame, shown, (number, 0), frame.notes())
    })?;
    let mut news = News::Held(Held { window: own, trigger, capture, textures: frame.textures(), sources }.into());
    loop {
        send(Event::Progress(None));
        send(Event::Inspection(news));
        let Some(order) = host.platform.next_order() else { break };
        let reply = ProbeContext::enter(tracker, window, |it| obey(&it, (frame, &mut builds), number, order));
        let reply = reply.unwrap_or_else(|| Err("the context is lost".to_owned()));
        news = News::Reply(reply.unwrap_or_else(Reply::Refusal).into());
    }
    ProbeContext::enter(tracker, window, |context| builds.delete(&context.undo, &context.view))
}

fn obey(
    context: &ProbeContext,
    (frame, builds): (&KeptFrame, &mut Builds),
    number: u64,
    order: Order,
) -> Result<Reply, String> {
    match order {
        Order::Texels { image, before } => Ok(Reply::Texels(frame.texels(context, image, before)?)),
        Order::Pixel { target, before, x, y } if target < frame.images.len() => {
            // Turning the rows over is its own inverse.
            let texel = (x.into(), frame.images[target].as_shown((x.into(), y.into())).1 as i32);
            let (pixel, sources) = pixel::trace(context, (frame, builds), (target, texel, before), (number, 0))?;
            Ok(Reply::Pixel(pixel, sources))
        }
        Order::Event(event) if event < frame.events.len() => {
            Ok(Reply::Event(course::of(context, frame, builds, event)))
        }
        _ => Err("the frame has no such event or image".to_owned()),
    }
}
