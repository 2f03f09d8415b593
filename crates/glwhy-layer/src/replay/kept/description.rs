//! An event's inputs in words, each with the call that set it.

use super::draw::KeptDraw;
use super::store::{ShaderWriter, Store, digest_text};
use crate::replay::ProbeContext;
use glwhy_checks::history::{Moment, NumberedCall};
use glwhy_checks::{Draw, View};
use glwhy_report::capture::{Age, BINDING, Input, InputKind};
use glwhy_report::{Number, SiteId, numbers, value_text};

/// An input whose place is still a call site.
#[derive(Clone)]
pub struct Given {
    pub input: Input,
    pub site: Option<SiteId>,
}

pub struct Description<'a> {
    pub view: View<'a>,
    /// The number of the call that last drew.
    last_draw: u64,
    pub inputs: Vec<Given>,
}

impl<'a> Description<'a> {
    /// Make it before the event runs.
    pub fn new(view: View<'a>) -> Self {
        Self { view, last_draw: view.history.last_draw().map_or(0, |past| past.order), inputs: Vec::new() }
    }

    pub fn age(&self, set: Option<Moment>) -> Age {
        let history = self.view.history;
        match set {
            None => Age::Unset,
            Some(set) if set.context != history.context || set.frame < history.frame => Age::EarlierFrame,
            Some(set) if set.order < self.last_draw => Age::EarlierDraw,
            Some(_) => Age::Fresh,
        }
    }

    pub fn add(&mut self, kind: InputKind, name: &str, part: &str, set: Option<Moment>) -> &mut Given {
        let input =
            Input { kind, name: name.to_owned(), part: part.to_owned(), age: self.age(set), ..Input::default() };
        self.inputs.push_mut(Given { input, site: set.map(|it| it.site) })
    }

    /// Contents that `filled` wrote, unless a shader did.
    pub fn add_contents(
        &mut self,
        kind: InputKind,
        name: &str,
        part: &str,
        (filled, shader): (Option<Moment>, Option<ShaderWriter>),
    ) -> &mut Given {
        let given = self.add(kind, name, part, shader.map(|it| it.moment).or(filled));
        given.input.made_by = shader.and_then(|it| it.event);
        given.input.is_carried_over = shader.is_some_and(|it| it.event.is_none());
        given
    }

    /// Which object is bound.
    pub fn add_binding(&mut self, kind: InputKind, name: &str, title: String, set: Option<Moment>) -> &mut Given {
        self.add(kind, name, BINDING, set).text(title).means()
    }
}

impl Given {
    pub fn text(&mut self, value: impl Into<String>) -> &mut Self {
        self.input.value = value.into();
        self
    }

    /// `columns` is 0 or 1 unless they are a matrix.
    pub fn floats(&mut self, values: &[f64], columns: u32) -> &mut Self {
        (self.input.numbers, self.input.columns) =
            (numbers(values.iter().copied()), if columns > 1 { columns as u8 } else { 0 });
        self
    }

    /// Only floats may differ by rounding, so only those are kept as numbers alone.
    pub fn typed(&mut self, values: &[f64], glsl_type: glwhy_checks::state::GlslType) -> &mut Self {
        self.floats(values, glsl_type.columns);
        if glsl_type.number != glwhy_checks::state::Number::Float {
            self.input.value = value_text(&self.input.numbers, 1);
        }
        self
    }

    pub fn call(&mut self, call: &NumberedCall) -> &mut Self {
        let arguments: Vec<_> = call.numbers.iter().map(|&it| value_text(&[Number(it)], 1)).collect();
        self.floats(&call.numbers, 0).text(format!("{}({})", call.func, arguments.join(", ")))
    }

    pub fn digest(&mut self, digest: u64) -> &mut Self {
        self.input.digest = Some(digest_text(digest));
        self
    }

    pub fn means(&mut self) -> &mut Self {
        self.input.is_means = true;
        self
    }
}

/// The inputs of a draw that is about to run, in a frame that is not kept.
pub fn describe_draw(context: &ProbeContext, draw: &Draw, own: Moment) -> Vec<Given> {
    let mut description = Description::new(context.view);
    KeptDraw::take(context, draw, own, &mut Store::default(), &mut description);
    description.inputs
}
