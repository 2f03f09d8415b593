//! A context's windows under `--inspect`: their live pictures, and which of their frames to hold.

use super::schedule;
use crate::base::host::{host, send};
use crate::replay::kept::{self, Sighted};
use crate::replay::{ProbeContext, Window, picture_within};
use crate::tracker::Tracker;
use glwhy_checks::View;
use glwhy_protocol::events::Event;
use glwhy_protocol::inspection::{ANY_WINDOW, News, Preview, Trigger};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

/// The longest side of a live picture.
const PREVIEW_SIDE: usize = 480;
/// Of one context. Past this, the one that has shown nothing for longest is taken to be closed.
const MOST_WINDOWS: usize = 16;

static LAST_NUMBER: AtomicU32 = AtomicU32::new(0);
/// Whether `--break` has met a finding on a thread that has shown no frame, such as a loader's. Any window will do.
static HAS_STRAY_BREAK: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Whether it has met one on this thread since that last showed a frame. `None` until the first.
    static HAS_BREAK: Cell<Option<bool>> = const { Cell::new(None) };
}

/// For `--break`: holds the frame in progress if it is being kept, and otherwise its window's next.
pub fn hold_next_frame() {
    match HAS_BREAK.get() {
        Some(_) => HAS_BREAK.set(Some(true)),
        None => HAS_STRAY_BREAK.store(true, Relaxed),
    }
}

#[derive(Default)]
pub struct Windows {
    /// The handle of the surface that the context draws into.
    pub surface: usize,
    /// The handle and the number of each that it has shown a frame on, the latest last.
    known: Vec<(usize, u32)>,
    /// The one that `--break` is to hold.
    break_due: Option<u32>,
}

fn is_wanted(request: &AtomicU32, number: u32) -> bool {
    [number, ANY_WINDOW].contains(&request.load(Relaxed))
}

impl Windows {
    /// Why this frame of a window is to be held, if it is.
    pub fn trigger(&mut self, window: u32, frame: u64) -> Option<Trigger> {
        match self.break_due.take_if(|it| *it == window) {
            Some(_) => Some(Trigger::Break),
            None if schedule::is_named_to_hold(frame) => Some(Trigger::Number),
            None => is_wanted(&host()?.counters.hold_wanted, window).then_some(Trigger::Page),
        }
    }

    /// Which window a frame is for is known only when it ends.
    pub fn may_be_held(&self) -> bool {
        let is_asked_for = |it: &(usize, u32)| host().is_some_and(|host| is_wanted(&host.counters.hold_wanted, it.1));
        self.break_due.is_some() || self.known.iter().any(is_asked_for)
    }

    /// At the end of a frame: sends a picture of it if one is wanted, and gives its window's number.
    pub fn note_frame(
        &mut self,
        tracker: &mut Tracker,
        window: Window,
        frame: u64,
        shown: &dyn Fn(&View) -> Option<Sighted>,
    ) -> Option<u32> {
        let known = self.known.extract_if(.., |it| it.0 == self.surface).next();
        let number = known.map_or_else(|| LAST_NUMBER.fetch_add(1, Relaxed) + 1, |it| it.1);
        self.known.push((self.surface, number));
        if self.known.len() > MOST_WINDOWS {
            send(Event::Inspection(News::Closed(self.known.remove(0).1)));
        }
        if HAS_BREAK.replace(Some(false)) == Some(true) || HAS_STRAY_BREAK.swap(false, Relaxed) {
            self.break_due = Some(number);
        }
        let request = &host()?.counters.preview_wanted;
        let is_asked_for = is_wanted(request, number) && request.swap(0, Relaxed) != 0;
        if is_asked_for || known.is_none() {
            let read = |context: ProbeContext| Some(kept::read_whole(&context, &shown(&context.view)?));
            let image = ProbeContext::enter(tracker, window, read).flatten();
            let (width, height) = image.as_ref().map_or((0, 0), |it| (it.area.width as u32, it.area.height as u32));
            let picture = image.and_then(|it| picture_within(PREVIEW_SIDE, &it.title, it.area, it.colours()?));
            send(Event::Inspection(News::Preview(Preview { window: number, frame, width, height, picture })));
        }
        Some(number)
    }

    /// When the context is destroyed.
    pub fn close(&mut self) {
        self.known.drain(..).for_each(|(_, number)| send(Event::Inspection(News::Closed(number))));
    }
}
