use super::stacks::Stack;
use crate::rules::prelude::*;

rule! {
    /// A matrix, attribute or name stack fills up, because pushes are not popped.
    ///
    /// One missing pop in a frame fills the stack within a second. The projection and texture stacks may be only 2
    /// deep. Each matrix mode has a stack of its own, so a pop in another mode does not undo a push.
    ///
    /// It is a warning while the stack grows from frame to frame, and an error once it is full.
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
    ///
    /// ```diff compat21
    ///  EACH_FRAME {
    ///      glPushMatrix();
    /// +    glPopMatrix();
    ///  }
    /// ```
    /// > the GL_MODELVIEW matrix stack grows in every frame
    "push-without-pop": Error,
    OnFailure(&[], &[GL_STACK_OVERFLOW], check),
    OnFrame(growth),
}

/// A program may show its frames from inside a few pushes, but not from inside one for each frame so far, or this many.
const SUSPECT_PUSHES: std::ops::RangeInclusive<u64> = 3..=8;

fn growth(view: &View) -> Vec<Diagnosis> {
    let history = view.history;
    let pushed = |family| history.last(family).filter(|push| push.frame == history.frame);
    let matrices = pushed(Family::PushMatrix).into_iter().flat_map(|push| {
        [GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE].map(|mode| Stack::of_matrices(mode).zip(Some(push)))
    });
    let others =
        [Family::PushAttrib, Family::PushClientAttrib].map(|family| Stack::of(view, family).zip(pushed(family)));
    let diagnosis = |(stack, push): (Stack, &Past)| {
        // A matrix stack starts with one entry.
        let open = u64::from(view.uint(stack.depth)?).saturating_sub((stack.push == Func::PushMatrix).into());
        (open >= history.frame.clamp(*SUSPECT_PUSHES.start(), *SUSPECT_PUSHES.end())).then(|| {
            Diagnosis::new(format!(
                "{} grows in every frame: a {} has no matching {}",
                stack.title, stack.push, stack.pop
            ))
            .note(format!(
                "{open} pushes are not popped at the end of frame {}; the stack will overflow",
                history.frame
            ))
            .at(push)
            .help(format!("give each {} a matching {}, on every path", stack.push, stack.pop))
            .severity(Severity::Warning)
            .about(stack.subject())
        })
    };
    matrices.chain(others).flatten().filter_map(diagnosis).collect()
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
