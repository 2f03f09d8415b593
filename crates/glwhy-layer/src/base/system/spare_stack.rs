//! Moves work to another stack, where there is a way to.

/// Runs `work` on a stack of `size` bytes, which the thread keeps for the next time. It is given that stack's bounds.
#[cfg(any(target_os = "linux", all(windows, target_arch = "x86_64")))]
pub fn on_spare_stack(size: usize, work: &mut dyn FnMut((usize, usize))) {
    use corosensei::stack::{DefaultStack, Stack};
    use std::cell::Cell;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    thread_local!(static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) });
    let kept = SPARE.try_with(Cell::take).ok().flatten();
    let Some(mut stack) = kept.or_else(|| DefaultStack::new(size).ok()) else { return work((0, 0)) };
    let bounds = (stack.limit().get(), stack.base().get());
    let outcome = corosensei::on_stack(&mut stack, || catch_unwind(AssertUnwindSafe(|| work(bounds))));
    let _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
}

#[cfg(not(any(target_os = "linux", all(windows, target_arch = "x86_64"))))]
pub fn on_spare_stack(_size: usize, work: &mut dyn FnMut((usize, usize))) {
    work((0, 0));
}
