//! Findings about something that is missing, and that a program which streams its data may yet supply.

use crate::{Diagnosis, View};
use std::fmt;
use std::sync::Arc;

/// Tells whether what was missing has been supplied. It may be asked with anything bound.
#[derive(Clone)]
pub struct Awaited(Arc<dyn Fn(&View) -> bool + Send + Sync>);

impl Awaited {
    pub fn has_arrived(&self, view: &View) -> bool {
        self.0(view)
    }

    pub fn new(has_arrived: impl Fn(&View) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(has_arrived))
    }
}

impl fmt::Debug for Awaited {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Awaited")
    }
}

impl Diagnosis {
    /// The finding stands, even if it was seen in one frame only, unless `has_arrived` comes true, however late.
    ///
    /// If it is [`provisional`](Self::provisional) too and was there from its line's first draw, it may be about a
    /// stand-in. Then it is also withdrawn when that line goes on to draw something else.
    pub fn until(mut self, has_arrived: impl Fn(&View) -> bool + Send + Sync + 'static) -> Self {
        self.awaited = Some(Awaited::new(has_arrived));
        self
    }
}
