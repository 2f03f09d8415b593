//! The call stacks of one process, sorted so that those which pass through one line are neighbours.
//!
//! Nothing here is resolved, and each question takes a bounded number of lookups however many stacks there are.

use std::collections::BTreeSet;
use std::ops::Bound::{Included, Unbounded};
use std::sync::Arc;

/// The most neighbours that one question looks at.
const MOST_COMPARED: usize = 64;

/// One number for each call, innermost first: a return address, or a digest of a script's file and line.
pub type Steps = Arc<[u64]>;

#[derive(Default)]
pub struct Stacks(BTreeSet<Steps>);

impl Stacks {
    pub fn insert(&mut self, steps: Steps) {
        self.0.insert(steps);
    }

    /// How many stacks start with these calls, up to a limit.
    pub fn count(&self, start: &[u64]) -> usize {
        self.starting_with(start).take(MOST_COMPARED).count()
    }

    /// The different calls that follow `start` in some stack.
    pub fn next_steps<'a>(&'a self, start: &'a [u64]) -> impl Iterator<Item = u64> + 'a {
        let first_from = move |least: u64| {
            let from = [start, &[least]].concat();
            let next = self.0.range::<[u64], _>((Included(&*from), Unbounded)).next()?;
            next.strip_prefix(start)?.first().copied()
        };
        std::iter::successors(first_from(0), move |step| first_from(step.checked_add(1)?))
    }

    /// The depths past `own` at which other stacks part from this one. They end with the first at which another stack
    /// differs in nothing else, as two neighbouring calls of a helper do: callers further out are common to both.
    pub fn forks(&self, steps: &[u64], own: usize) -> Vec<usize> {
        let mut forks = Vec::new();
        for depth in own + 1..steps.len() {
            let (start, outer) = (&steps[..depth], &steps[depth + 1..]);
            let mut others = self.next_steps(start).filter(|&step| step != steps[depth]).take(MOST_COMPARED).peekable();
            if others.peek().is_some() {
                forks.push(depth);
            }
            if others.any(|step| self.0.contains(&*[start, &[step], outer].concat())) {
                break;
            }
        }
        forks
    }

    fn starting_with<'a>(&'a self, start: &'a [u64]) -> impl Iterator<Item = &'a Steps> {
        self.0.range::<[u64], _>((Included(start), Unbounded)).take_while(move |steps| steps.starts_with(start))
    }
}
