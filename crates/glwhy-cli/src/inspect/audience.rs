//! Whether anyone is there to wait for.

use std::time::{Duration, Instant};

/// How long the program waits once the last page has closed. A reload takes less.
const GRACE: Duration = Duration::from_secs(3);
/// How long frames stay held for a page that has never been open, from the first on.
const FIRST_PAGE_FOR_HOLD: Duration = Duration::from_secs(60);
/// How long glwhy waits for the browser that it has started, if the program ends first.
const FIRST_PAGE_AT_END: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Audience {
    pub browser_started: Option<Instant>,
    first_hold: Option<Instant>,
    page_seen: Option<Instant>,
}

impl Audience {
    pub fn note(&mut self, has_pages: bool, is_holding: bool) {
        self.page_seen = has_pages.then(Instant::now).or(self.page_seen);
        self.first_hold = self.first_hold.or(is_holding.then(Instant::now));
    }

    /// Whether no frame should stay held.
    pub fn is_gone(&self) -> bool {
        match self.page_seen {
            Some(seen) => seen.elapsed() > GRACE,
            None => self.first_hold.is_some_and(|it| it.elapsed() > FIRST_PAGE_FOR_HOLD),
        }
    }

    /// Whether glwhy should stay once the program has ended.
    pub fn is_awaited(&self) -> bool {
        let is_starting = || self.browser_started.is_some_and(|it| it.elapsed() < FIRST_PAGE_AT_END);
        self.page_seen.map_or_else(is_starting, |it| it.elapsed() <= GRACE)
    }
}
