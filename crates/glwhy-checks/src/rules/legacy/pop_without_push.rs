use super::stacks::Stack;
use crate::rules::prelude::*;

rule! {
    /// A matrix, attribute or name stack is popped with nothing pushed on it.
    ///
    /// There are more pops than pushes, or the matrix mode was changed between the two: each mode has its own stack.
    ///
    /// ## Fix
    /// Give each pop one push before it. Before `glPopMatrix`, go back to the mode in which the matrix was pushed.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glMatrixMode(GL_PROJECTION);
    ///  glPushMatrix();
    ///  glMatrixMode(GL_MODELVIEW);
    /// +glMatrixMode(GL_PROJECTION);
    ///  glPopMatrix();
    /// ```
    /// > glPopMatrix has nothing to pop: no matching glPushMatrix is open on the GL_MODELVIEW matrix stack
    "pop-without-push": Error,
    OnFailure(&[], &[GL_STACK_UNDERFLOW], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let stack = Stack::of(failure, failure.call.family())?;
    let (history, Stack { title, push, pop, .. }) = (failure.history, &stack);
    let diagnosis = Diagnosis::new(format!("{pop} has nothing to pop: no matching {push} is open on {title}"))
        .about(stack.subject());
    Some(match stack.other_in_use(failure) {
        Some(other) => diagnosis
            .note(format!("{} does hold a pushed matrix, and each matrix mode has its own stack", other.title))
            .related(history.last(Family::MatrixMode), "the matrix mode was set here")
            .related(history.last(Family::PushMatrix), "the last push")
            .help("call glMatrixMode with the mode of the push before popping")
            .about(other.subject()),
        None => diagnosis
            .related(history.last(pop.info().family), "the last pop that had a push")
            .help(format!("give each {pop} one {push} before it")),
    })
}
