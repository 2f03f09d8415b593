use super::stacks::Stack;
use crate::rules::prelude::*;

rule! {
    /// A matrix, attribute or name stack is full, because pushes are not popped.
    ///
    /// One missing pop in a frame fills the stack within a second. The projection and texture stacks may be only 2
    /// deep. Each matrix mode has a stack of its own, so a pop in another mode does not undo a push.
    ///
    /// ## Fix
    /// Give each push one pop, on every path and in the same matrix mode.
    ///
    /// ## Example
    /// ```diff compat21
    ///  for (int i = 0; i < 40; i++) {
    ///      glPushMatrix();
    ///      glTranslatef(0.1f, 0.0f, 0.0f);
    /// +    glPopMatrix();
    ///  }
    /// ```
    /// > glPushMatrix overflows the GL_MODELVIEW matrix stack, which is full at a depth of 32
    "stack-overflow": Error,
    OnFailure(&[], &[GL_STACK_OVERFLOW], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let stack = Stack::of(failure, failure.call.family())?;
    let (limit, Stack { title, push, pop, .. }) = (failure.int(stack.limit)?, &stack);
    let never_popped = failure.history.is_complete && failure.history.last(pop.info().family).is_none();
    Some(
        Diagnosis::new(format!("{push} overflows {title}, which is full at a depth of {limit}"))
            .note(match never_popped {
                true => format!("{pop} is never called"),
                false => format!("there have been more calls of {push} than of {pop} on this stack"),
            })
            .related(failure.history.last(push.info().family), "the last push that fitted")
            .help(format!("give each {push} a matching {pop}, on every path"))
            .about(stack.subject()),
    )
}
