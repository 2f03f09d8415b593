//! What a finding says of a site.

use super::fault::Fault;
use super::inputs::{self, Input};
use super::plan::{Plan, Site};
use super::sites::{self, Subject};
use crate::Source;
use crate::facts::Place;
use crate::flow::{Follow, Holder, Node, Shader, Unset};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, StmtKind, Storage, Tokens, Type};

/// Longer expressions are quoted in part.
const LONGEST: usize = 90;
const MOST_PLACES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub place: Place,
    /// The expression as it is written, or the name of what is unset.
    pub text: String,
    /// Empty for an operator.
    pub function: &'static str,
    /// Each as it is written, or as a macro gives it.
    pub operands: Vec<String>,
    /// Whether each has several components, of which a site gives one.
    pub have_components: Vec<bool>,
    pub is_integer: bool,
    /// Whether an index picks what is written, and whether it picks from an array.
    pub writes: bool,
    pub is_array: bool,
    /// Whether many drivers have the neighbours' values all the same: those of an input, or of a discarded fragment.
    pub is_often_harmless: bool,
    /// Whether what is unset is a function's result, and whether it leaves its function or the shader so.
    pub is_result: bool,
    pub leaves: bool,
    /// Other places that tell the story, each with a few words.
    pub places: Vec<(Place, String)>,
    pub inputs: Vec<Input>,
}

/// On one line. Where the tokens are only a part of a macro's body, they are spelt out.
fn written(source: &Source, shader: &Shader, tokens: &Tokens, is_whole: bool) -> String {
    let place = shader.place(tokens.clone());
    let around = [tokens.start.checked_sub(1), Some(tokens.end)].into_iter().flatten();
    let mut around = around.filter_map(|it| shader.tokens.get(it as usize)).map(|it| it.place.start as usize);
    let text = match !is_whole && around.any(|it| place.contains(&it)) {
        true => spelt_tightly(shader, tokens),
        false => source.text().get(place).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" "),
    };
    if text.len() > LONGEST { format!("{}...", &text[..text.floor_char_boundary(LONGEST)]) } else { text }
}

fn spelt_tightly(shader: &Shader, tokens: &Tokens) -> String {
    let (mut text, mut last) = (String::new(), "(");
    for spelling in tokens.clone().map(|token| shader.spelling(token)) {
        let is_call = spelling == "(" && last.ends_with(|it: char| it.is_alphanumeric() || it == '_');
        if !is_call && !matches!(last, "(" | "[" | ".") && !matches!(spelling, ")" | "[" | "]" | "." | ",") {
            text.push(' ');
        }
        text += spelling;
        last = spelling;
    }
    text
}

impl Plan {
    pub fn describe(&self, site: &Site) -> Option<Description> {
        let (source, shader) = (self.source(site.stage)?, self.shader(site.stage)?);
        Some(match site.subject {
            Subject::Operation(expr) => self.operation(source, shader, site.fault, expr),
            Subject::Value(expr) => Description {
                place: Place::of(shader, shader[expr].tokens.clone()),
                text: written(source, shader, &shader[expr].tokens, false),
                is_integer: shader[expr].ty.shape().is_some_and(|it| it.scalar.is_integer()),
                inputs: inputs::behind(self, site.stage, &[expr]),
                ..Description::default()
            },
            Subject::Unset(at) => unset(shader, sites::unset_values(shader).get(at)?),
            Subject::Outputs => {
                let outputs = shader.variable_ids().filter(|&it| shader[it].storage == Storage::Output);
                let writes = outputs.flat_map(|it| shader.uses(it)).filter(|it| it.writes);
                let writes: Vec<_> = writes.filter_map(|it| shader.parent(it.whole)).collect();
                let values: Vec<_> = writes.iter().filter_map(|&it| shader[it].kind.operands().last()).collect();
                let place = Place::of(shader, shader[*writes.last()?].tokens.clone());
                Description { place, inputs: inputs::behind(self, site.stage, &values), ..Description::default() }
            }
        })
    }

    /// The uniform that a lookup reads, where it names that itself.
    pub fn sampler_of(&self, site: &Site) -> Option<&str> {
        let (shader, Subject::Operation(expr)) = (self.shader(site.stage)?, site.subject) else { return None };
        let sampler = &shader[shader.root(shader[expr].kind.operands().next()?)?];
        (sampler.storage == Storage::Uniform).then_some(&sampler.name)
    }

    fn operation(&self, source: &Source, shader: &Shader, fault: Fault, expr: ExprId) -> Description {
        let (node, operands): (_, Vec<_>) = (&shader[expr], shader[expr].kind.operands().collect());
        let guilty = match fault {
            Fault::ByZero | Fault::InfiniteQuotient | Fault::Index | Fault::Bounds => &operands[1..],
            Fault::Edges => &operands[..2],
            Fault::Lookup => &operands[..1],
            Fault::Derivative => &[],
            _ => &operands[..],
        };
        let holds_it = |it: &&crate::flow::Use| shader[it.name].tokens.start == node.tokens.start;
        let parting = matches!(fault, Fault::Derivative | Fault::Lookup).then(|| parting(shader, expr)).flatten();
        let varying = (fault == Fault::Derivative).then(|| sites::varying(shader));
        let discards = varying
            .filter(|it| !it.contains(Node::Evaluation(expr)))
            .map(|it| sites::discards_before(shader, &it, expr));
        let parting = parting.map(|it| (shader[it].tokens.clone(), "this differs between neighbouring fragments"));
        let discarding = discards.as_deref().unwrap_or_default();
        let words = if discarding.len() == 1 {
            "a discard ends some neighbours first"
        } else {
            "this may end some neighbours first"
        };
        let parting = parting
            .into_iter()
            .chain(discarding.iter().take(MOST_PLACES).map(|&it| (shader[it].tokens.clone(), words)));
        Description {
            place: Place::of(shader, node.tokens.clone()),
            text: written(source, shader, &node.tokens, true),
            function: match node.kind {
                ExprKind::Call(Callee::BuiltIn(name), _) => name,
                _ => "",
            },
            operands: operands.iter().map(|&it| written(source, shader, &shader[it].tokens, false)).collect(),
            have_components: operands
                .iter()
                .map(|&it| shader[it].ty.shape().is_some_and(|it| it.components() > 1))
                .collect(),
            is_integer: node.ty.shape().is_some_and(|it| it.scalar.is_integer()),
            writes: shader.root(expr).and_then(|it| shader.uses(it).iter().find(holds_it)).is_some_and(|it| it.writes),
            is_array: operands.first().is_some_and(|&it| matches!(shader[it].ty, Type::Array(..))),
            is_often_harmless: discards.is_some()
                || operands
                    .get(1)
                    .and_then(|&it| shader.root(it))
                    .is_some_and(|it| shader[it].storage == Storage::Input),
            places: Vec::from_iter(parting.map(|(tokens, words)| (Place::of(shader, tokens), words.into()))),
            inputs: inputs::behind(self, shader.stage, guilty),
            ..Description::default()
        }
    }
}

/// The condition on which the fragments of a quad part before an expression, if only one can be it.
fn parting(shader: &Shader, expr: ExprId) -> Option<ExprId> {
    let of_statements = shader.stmt_ids().filter_map(|it| match shader[it].kind {
        StmtKind::If { condition, .. } | StmtKind::Switch { selector: condition, .. } => Some(condition),
        StmtKind::Loop(head) => head.condition,
        _ => None,
    });
    let of_expressions = shader.around(expr).skip(1).filter_map(|it| match shader[it].kind {
        ExprKind::Select { condition, .. }
        | ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left: condition, .. } => Some(condition),
        _ => None,
    });
    let (deciding, varying) = (shader.sources([Node::Evaluation(expr)], Follow::All), sites::varying(shader));
    let mut conditions = of_statements
        .chain(of_expressions)
        .filter(|&it| deciding.contains(Node::Value(it)) && varying.contains(Node::Value(it)));
    conditions.next().filter(|_| conditions.next().is_none())
}

fn unset(shader: &Shader, unset: &Unset) -> Description {
    let (name, token) = match unset.holder {
        Holder::Variable(it) => {
            (&shader[it].name, Some(shader[it].tokens.start).filter(|_| !shader[it].tokens.is_empty()))
        }
        Holder::Result(it) => (&shader[it].name, Some(shader[it].name_token)),
    };
    let is_result = matches!(unset.holder, Holder::Result(_));
    // The run shows that one of these places is reached so, but not which.
    let verb = if unset.reads.len() + unset.exits.len() == 1 { "has" } else { "may have" };
    let reads = unset.reads.iter().map(|&it| {
        let is_scalar = shader.root(it).and_then(|it| shader[it].ty.shape()).is_some_and(|it| it.components() == 1);
        let part = if is_scalar { "" } else { ", or a part of it," };
        (Place::of(shader, shader[it].tokens.clone()), format!("`{name}`{part} {verb} no value here"))
    });
    let exits = unset.exits.iter().map(|&it| {
        let (tokens, is_end) = (shader[it].tokens.clone(), matches!(shader[it].kind, StmtKind::Block(_)));
        let words = if is_result {
            "it gets here, where there is no `return`".to_owned()
        } else {
            format!("`{name}` {verb} no value when the function ends here")
        };
        (Place::of(shader, if is_end { tokens.end - 1..tokens.end } else { tokens }), words)
    });
    let mut places: Vec<_> = reads.chain(exits).take(MOST_PLACES).collect();
    places.extend(token.map(|it| {
        (
            Place::of(shader, it..it + 1),
            if is_result { "in this function" } else { "declared here, with no value" }.into(),
        )
    }));
    let place = places.first().map(|it| it.0).unwrap_or_default();
    Description {
        place,
        text: name.to_string(),
        is_result,
        leaves: unset.reads.is_empty(),
        places,
        ..Description::default()
    }
}
