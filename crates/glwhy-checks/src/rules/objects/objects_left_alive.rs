use super::names::{deleter, how_many};
use crate::rules::prelude::*;
use std::collections::BTreeMap;

rule! {
    /// A context is destroyed while objects that it made have not been deleted.
    ///
    /// They go with the context, so nothing is lost. In a program that means to delete all that it makes, they show
    /// what it missed.
    ///
    /// ## Fix
    /// None is needed. To be tidy, delete them before the context is destroyed.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint vertices = buffer(GL_ARRAY_BUFFER, 16, NULL);
    /// +glDeleteBuffers(1, &vertices);
    ///  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    ///  eglDestroyContext(display, context);
    /// ```
    /// > the context is destroyed with 1 buffer not deleted
    "objects-left-alive": Note,
    OnDestroy(check),
}

fn check(view: &View) -> Vec<Diagnosis> {
    // What is shared may live on in another context.
    if view.objects.contexts > 1 {
        return Vec::new();
    }
    let mut alive: BTreeMap<ObjectKind, Vec<&Past>> = BTreeMap::new();
    for (kind, _, object) in view.objects.visible(view.history.context).filter(|(.., it)| it.deleted.is_none()) {
        alive.entry(kind).or_default().extend(&object.made);
    }
    alive.retain(|_, made| !made.is_empty());
    let Some(oldest) = alive.values().flatten().min_by_key(|made| made.order) else { return Vec::new() };
    let count = |(&kind, made): (&ObjectKind, &Vec<_>)| how_many(made.len(), kind);
    vec![
        Diagnosis::new(format!("the context is destroyed with {} not deleted", listed(alive.iter().map(count), "and")))
            .label("the oldest was made here")
            .at(oldest)
            .help(format!("to be tidy, call {} first", listed(alive.keys().map(|&kind| deleter(kind)), "and"))),
    ]
}
