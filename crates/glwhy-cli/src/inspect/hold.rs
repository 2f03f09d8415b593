//! A frame that a process holds, and the questions that wait for it.

use super::server::Asker;
use super::windows::WindowId;
use glwhy_page::{Json, Query, Subject};
use glwhy_protocol::inspection::Order;
use std::collections::VecDeque;

pub struct Hold {
    pub window: WindowId,
    /// The frame's id on the page.
    pub frame: usize,
    /// In the order in which they were asked. One that glwhy asks itself has no asker.
    waiting: VecDeque<(Order, Option<Asker>)>,
    in_hand: Option<Order>,
}

impl Hold {
    pub fn new(window: WindowId, frame: usize) -> Self {
        Self { window, frame, waiting: VecDeque::new(), in_hand: None }
    }

    pub fn ask(&mut self, order: Order, asker: Option<Asker>) {
        self.waiting.push_back((order, asker));
    }

    /// The process takes one order at a time. Those that no page waits for any more are passed over.
    pub fn next_order(&mut self) -> Option<Order> {
        self.waiting.retain(|(_, asker)| asker.as_ref().is_none_or(|it| !it.is_closed()));
        let next = self.waiting.front().filter(|_| self.in_hand.is_none())?.0;
        Some(*self.in_hand.insert(next))
    }

    /// Whether the process has an order, or is still to get one of glwhy's own.
    pub fn is_busy(&self) -> bool {
        self.in_hand.is_some() || self.waiting.iter().any(|it| it.1.is_none())
    }

    /// For the process's reply. `store` turns it into the answer to its query.
    pub fn settle(&mut self, store: impl FnOnce(Query) -> Result<Json, String>) {
        let Some(order) = self.in_hand.take() else { return };
        let answer = store(Query { frame: self.frame, subject: Subject::Order(order) });
        let (settled, rest) = std::mem::take(&mut self.waiting).into_iter().partition(|it| it.0 == order);
        self.waiting = rest;
        // A page may have stopped waiting.
        VecDeque::into_iter(settled).filter_map(|it| it.1).for_each(|asker| drop(asker.send(answer.clone())));
    }
}
