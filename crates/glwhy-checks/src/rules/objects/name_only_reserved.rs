use super::names::{Fault, NAME_ERRORS, bad_name, maker};
use crate::rules::prelude::*;

rule! {
    /// A name from a `glGen*` function is used before it has become an object.
    ///
    /// `glGenTextures` and its like only reserve a name. The object comes into being when the name is first bound, or
    /// for a query when it is first begun. Labels, attachments and direct state access all need the object.
    ///
    /// ## Fix
    /// Bind the name once first. From GL 4.5, `glCreateTextures` and its like make the object at once.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint vertices;
    /// -glGenBuffers(1, &vertices);
    /// +glCreateBuffers(1, &vertices);
    ///  glNamedBufferData(vertices, 16, NULL, GL_STATIC_DRAW);
    /// ```
    /// > glNamedBufferData is given buffer 1, which is not an object yet: it has never been bound
    ///
    /// ```diff core33
    ///  GLuint timer, ready;
    ///  glGenQueries(1, &timer);
    /// +glQueryCounter(timer, GL_TIMESTAMP);
    ///  glGetQueryObjectuiv(timer, GL_QUERY_RESULT_AVAILABLE, &ready);
    /// ```
    /// > which is not an object yet: it has never been begun
    "name-only-reserved": Error,
    OnFailure(&[], NAME_ERRORS, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (named, Fault::Reserved(object)) = bad_name(failure)? else { return None };
    let (title, generator) = (failure.title(named.kind, named.name), maker(named.kind).name());
    let creator = generator.replace("glGen", "glCreate");
    let can_create = Func::from_name(creator.as_bytes()).is_some_and(|func| failure.driver.has(func));
    let (step, help) = match named.kind {
        ObjectKind::Query => ("begun", "use a query only after glBeginQuery and glEndQuery have run for it".to_owned()),
        _ if can_create => ("bound", format!("bind it once before this call, or make it with {creator}")),
        _ => ("bound", "bind it once before this call".to_owned()),
    };
    let function = failure.call.name();
    let diagnosis = named
        .diagnosis(format!("{function} is given {title}, which is not an object yet: it has never been {step}"))
        .note(format!("{generator} only reserves a name; the {} is created when it is first {step}", named.kind))
        .related(&object.made, "the name was reserved here")
        .about(Subject::Setup(named.kind, named.name))
        .help(help);
    Some(failure.why_empty(named.kind, named.name, diagnosis))
}
