//! The windows of the watched processes, and the one that the page shows.

use glwhy_collect::ProcessKey;
use glwhy_page::WindowEntry;
use glwhy_protocol::inspection::{ANY_WINDOW, Preview};
use std::time::{Duration, Instant};

/// The time between two pictures. A large window gets more, so that reading it costs the same share.
const LEAST_PAUSE: Duration = Duration::from_millis(330);
const PAUSE_FOR_EACH_PIXEL: Duration = Duration::from_nanos(200);
/// Until the user chooses, a window that is this late with its picture makes way for one that draws.
const PATIENCE: Duration = Duration::from_secs(1);

pub type WindowId = (ProcessKey, u32);

struct Window {
    id: WindowId,
    /// Such as "game (process 1234)".
    owner: String,
    latest: Preview,
    next_picture: Instant,
}

#[derive(Default)]
pub struct Windows {
    all: Vec<Window>,
    chosen: Option<WindowId>,
    is_users_choice: bool,
    /// Whether a frame of the chosen one is awaited, which may take long.
    pub is_pinned: bool,
}

impl Windows {
    pub fn note(&mut self, process: ProcessKey, owner: String, latest: Preview) {
        let (id, pause) = ((process, latest.window), PAUSE_FOR_EACH_PIXEL * latest.width.saturating_mul(latest.height));
        if self.is_open_to_any() {
            (self.chosen, self.is_users_choice) = (Some(id), false);
        }
        let window = Window { id, owner, latest, next_picture: Instant::now() + pause.max(LEAST_PAUSE) };
        match self.all.iter_mut().find(|it| it.id == id) {
            Some(known) => *known = window,
            None => self.all.push(window),
        }
    }

    pub fn close(&mut self, is_closed: impl Fn(WindowId) -> bool) {
        self.all.retain(|it| !is_closed(it.id));
    }

    pub fn choose(&mut self, id: WindowId) {
        (self.chosen, self.is_users_choice) = (Some(id), true);
    }

    /// For a window whose frame is held.
    pub fn show(&mut self, id: WindowId) {
        self.is_users_choice &= self.chosen == Some(id);
        (self.chosen, self.is_pinned) = (Some(id), false);
    }

    /// Keeps to the window that the page shows, unless that has stopped drawing.
    pub fn pin(&mut self) {
        self.is_pinned = !self.is_open_to_any();
    }

    /// While no picture is asked for, the chosen window is not late with one.
    pub fn rest(&mut self) {
        self.all.iter_mut().for_each(|it| it.next_picture = it.next_picture.max(Instant::now()));
    }

    fn find(&self, id: WindowId) -> Option<&Window> {
        self.all.iter().find(|it| it.id == id)
    }

    fn is_open_to_any(&self) -> bool {
        let chosen = self.chosen.and_then(|it| self.find(it));
        chosen.is_none_or(|it| !self.is_users_choice && !self.is_pinned && it.next_picture.elapsed() > PATIENCE)
    }

    /// What to put in a process's request for the chosen window.
    pub fn address_in(&self, process: ProcessKey) -> u32 {
        if self.is_open_to_any() { ANY_WINDOW } else { self.chosen.filter(|it| it.0 == process).map_or(0, |it| it.1) }
    }

    pub fn is_picture_due(&self) -> bool {
        self.chosen.and_then(|it| self.find(it)).is_none_or(|it| it.next_picture <= Instant::now())
    }

    pub fn preview(&self) -> Option<&Preview> {
        Some(&self.find(self.chosen?)?.latest)
    }

    /// `None` where there is no other to tell it from.
    pub fn name_of(&self, id: WindowId) -> Option<String> {
        self.find(id).filter(|_| self.all.len() > 1).map(|it| format!("{}, window {}", it.owner, id.1))
    }

    pub fn entries(&self) -> Vec<WindowEntry> {
        let entry = |Window { id, owner, latest, .. }: &Window| WindowEntry {
            id: (id.0.0, id.1),
            title: format!("{owner}, window {}: {} x {}", id.1, latest.width, latest.height),
            is_chosen: self.chosen == Some(*id),
        };
        self.all.iter().map(entry).collect()
    }
}
