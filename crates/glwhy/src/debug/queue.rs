//! Messages that wait for the render thread.

use super::{Delivery, Filter, Listener, Message};
use crate::{Context, Result, lock};
use std::sync::{Arc, Mutex};

/// A bounded queue of messages. See [`Context::queue_messages`]. Dropping it is like dropping a [`Listener`].
#[derive(Debug)]
#[must_use = "the queue is unregistered when this is dropped"]
pub struct Queue {
    listener: Listener,
    waiting: Arc<Mutex<Batch>>,
}

/// What has arrived since a [`Queue`] was last drained.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// Oldest first.
    pub messages: Vec<Message>,
    /// How many later messages did not fit in the queue.
    pub dropped: u64,
    /// Whether the driver's own log was full, so that it may have dropped more.
    pub log_was_full: bool,
}

impl Context {
    /// Turns debug output on, and keeps up to `capacity` of the messages that pass `filter` until they are drained.
    ///
    /// ```
    /// # use glow::HasContext;
    /// # let (_window, gl, toolkit) = glwhy_testkit::doc_context!();
    /// use glwhy::debug::{Delivery, Filter};
    ///
    /// let queue = toolkit.queue_messages(Delivery::Asynchronous, Filter::without_chatter(), 2)?;
    /// for _ in 0..5 {
    ///     unsafe { gl.enable(glow::TRIANGLES) };
    /// }
    /// let batch = queue.drain(); // once a frame
    /// assert_eq!((batch.messages.len(), batch.dropped), (2, 3));
    /// # Ok::<(), glwhy::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`listen`](Self::listen).
    pub fn queue_messages(&self, delivery: Delivery, filter: Filter, capacity: usize) -> Result<Queue> {
        let waiting = Arc::new(Mutex::new(Batch::default()));
        let shared = waiting.clone();
        let listener = self.listen(delivery, filter, move |message| {
            let mut batch = lock(&shared);
            if batch.messages.len() < capacity {
                batch.messages.push(message.clone());
            } else {
                batch.dropped += 1;
            }
        })?;
        Ok(Queue { listener, waiting })
    }
}

impl Queue {
    /// Takes all that has arrived. Where the context is current, that includes what waits in the driver's log.
    pub fn drain(&self) -> Batch {
        let log_was_full = self.listener.poll() == Ok(true);
        Batch { log_was_full, ..std::mem::take(&mut lock(&self.waiting)) }
    }

    /// As [`Listener::set_filter`].
    ///
    /// # Errors
    /// As for [`Listener::set_filter`].
    pub fn set_filter(&self, filter: Filter) -> Result<()> {
        self.listener.set_filter(filter)
    }
}
