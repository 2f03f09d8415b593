//! Which parts of a variable a shader is sure to use: down to the element, the field and the component.

use super::{Block, Facts, Global, Place};
use crate::flow::{Runs, Use};
use crate::tree::{Callee, ExprId, ExprKind, Type};
use std::ops::RangeInclusive;

/// An index that follows the name of an array.
pub struct Indexing<'a> {
    /// The highest value that it is sure to take, if it is a constant or counts in a loop.
    pub highest: Option<u32>,
    pub is_constant: bool,
    /// The built-in variable that it is.
    pub built_in: Option<&'a str>,
    /// Whether every invocation runs it.
    pub is_certain: bool,
    /// The name and the index.
    pub place: Place,
}

/// One number within a member of a block.
#[derive(Clone, Copy)]
pub struct Scalar {
    /// Counts only where the member's name ends in `[0]`.
    pub element: u32,
    pub column: Option<u32>,
    pub component: u32,
}

/// What follows a variable's name in an expression.
enum Selector<'a> {
    Field(&'a str),
    Components(&'a [u8]),
    /// `None` where the index is not known.
    Indices(Option<RangeInclusive<u32>>),
}

impl Selector<'_> {
    /// Whether it takes this element, column or component.
    fn includes(&self, position: u32) -> bool {
        match self {
            Self::Field(_) => false,
            Self::Components(picked) => picked.iter().any(|&it| u32::from(it) == position),
            Self::Indices(all) => all.as_ref().is_some_and(|all| all.contains(&position)),
        }
    }

    /// Whether it takes this field or index of a name as GL gives it.
    fn follows(&self, word: &str) -> bool {
        matches!(self, Self::Field(name) if *name == word) || word.parse().is_ok_and(|index| self.includes(index))
    }
}

/// A name as GL gives it, such as `lights[2].colour`: its first word, and the rest.
fn words_of(name: &str) -> (&str, Vec<&str>) {
    let mut words = name.split(['.', '[', ']']).filter(|word| !word.is_empty());
    (words.next().unwrap_or(name), words.collect())
}

/// The selectors that are left after those of `path`.
fn after<'s, 'a>(selectors: &'s [Selector<'a>], path: &[&str]) -> Option<&'s [Selector<'a>]> {
    let (first, rest) = selectors.split_at_checked(path.len())?;
    first.iter().zip(path).all(|(selector, word)| selector.follows(word)).then_some(rest)
}

impl<'a> Facts<'a> {
    /// The members, swizzles and indices that follow a name, from left to right.
    pub(super) fn selectors_of(self, mention: &Use) -> impl Iterator<Item = ExprId> + use<'a> {
        let whole = mention.whole;
        std::iter::successors(Some(mention.name), move |&it| self.shader.parent(it).filter(|_| it != whole)).skip(1)
    }

    /// The element that is taken of an array, and its index.
    pub(super) fn index_into(self, array: ExprId) -> Option<(ExprId, ExprId)> {
        let element = self.shader.parent(array)?;
        match self.shader[element].kind {
            ExprKind::Index { base, index, .. } if base == array => Some((element, index)),
            _ => None,
        }
    }

    /// Values that an index is sure to take, if it is evaluated at all.
    fn values_of(self, index: ExprId) -> Option<RangeInclusive<u32>> {
        let shader = self.shader;
        let (low, high) = shader[index].value.map(|it| (it, it)).or_else(|| {
            let counter = shader.counter_named_by(index).filter(|it| it.turns > 0)?;
            Some(match counter.bounds() {
                _ if !counter.is_unbroken => (counter.first, counter.first),
                (_, high) if counter.step.abs() != 1.0 => (high, high),
                bounds => bounds,
            })
        })?;
        (low >= 0.0).then_some(low as u32..=high as u32)
    }

    fn selector(self, expr: ExprId) -> Option<Selector<'a>> {
        let shader = self.shader;
        match &shader[expr].kind {
            &ExprKind::Member(base, at) => match shader[base].ty {
                Type::Struct(id) => Some(Selector::Field(&shader[id].members.get(at as usize)?.name)),
                _ => None,
            },
            ExprKind::Swizzle(_, picked) => Some(Selector::Components(picked)),
            &ExprKind::Index { index, .. } => Some(Selector::Indices(self.values_of(index))),
            _ => None,
        }
    }

    /// Whether it is an argument of one of the shader's own functions, which may ignore it.
    fn is_argument(self, expr: ExprId) -> bool {
        let parent = self.shader.parent(expr).map(|it| &self.shader[it].kind);
        matches!(parent, Some(ExprKind::Call(Callee::Function(_) | Callee::Subroutine(_), _)))
    }
}

impl<'a> Global<'a> {
    /// For each use of an array that may run. `None` for one that takes the array as a whole.
    pub fn indexings(self) -> impl Iterator<Item = Option<Indexing<'a>>> {
        let (facts, shader) = (self.facts, self.facts.shader);
        self.uses().iter().filter(|it| shader.runs(it.name) != Runs::Never).map(move |mention| {
            let (element, index) = facts.index_into(mention.name)?;
            let built_in = match shader[index].kind {
                ExprKind::Variable(id) if shader[id].is_built_in() => Some(&*shader[id].name),
                _ => None,
            };
            Some(Indexing {
                highest: facts.values_of(index).map(|it| *it.end()),
                is_constant: shader[index].value.is_some(),
                built_in,
                is_certain: shader.runs(element) == Runs::Always,
                place: facts.place(shader[element].tokens.clone()),
            })
        })
    }

    /// How long an array must be for the elements that every invocation uses.
    pub fn elements_certainly_used(self) -> u32 {
        let certain = self.indexings().flatten().filter(|it| it.is_certain);
        certain.filter_map(|it| it.highest?.checked_add(1)).max().unwrap_or(0)
    }
}

impl<'a> Block<'a> {
    /// As [`Global::elements_certainly_used`], for the first array in the name that GL gives a member.
    pub fn elements_certainly_used(self, member: &str) -> u32 {
        let (root, path) = words_of(self.within(member.split('[').next().unwrap_or(member)));
        let count = |(selectors, _): (Vec<_>, _)| match after(&selectors, &path)? {
            [Selector::Indices(Some(all)), ..] => all.end().checked_add(1),
            _ => None,
        };
        self.certain_selections(root).filter_map(count).max().unwrap_or(0)
    }

    /// Tells whether every invocation reads a scalar of the member that GL gives this name. A struct or an array that is
    /// taken as a whole does not count, since it is only copied.
    pub fn certain_reads<'n>(self, member: &'n str) -> impl Fn(Scalar) -> bool + use<'a, 'n> {
        let name = self.within(member);
        let (name, is_array) = name.strip_suffix("[0]").map_or((name, false), |array| (array, true));
        let (root, path) = words_of(name);
        let reads = self.certain_selections(root).filter(|(_, it)| it.reads && !self.facts.is_argument(it.whole));
        let reads: Vec<_> = reads.map(|(selectors, _)| selectors).collect();
        move |scalar| {
            reads.iter().filter_map(|read| after(read, &path)).any(|rest| {
                let mut rest = rest.iter();
                (!is_array || rest.next().is_some_and(|it| it.includes(scalar.element)))
                    && scalar.column.is_none_or(|column| rest.next().is_none_or(|it| it.includes(column)))
                    && rest.next().is_none_or(|it| it.includes(scalar.component))
                    && rest.next().is_none()
            })
        }
    }

    /// Without the block's name, which GL puts first where there is an instance name.
    fn within(self, member: &str) -> &str {
        let inner = member.strip_prefix(self.name()).and_then(|rest| rest.strip_prefix('.'));
        inner.filter(|_| self.instance_name().is_some()).unwrap_or(member)
    }

    /// What follows a member's name at each use that is sure to run.
    fn certain_selections(self, member: &str) -> impl Iterator<Item = (Vec<Selector<'a>>, &'a Use)> {
        let facts = self.facts;
        let certain = self.mentions_of(member).filter(move |(_, it)| facts.shader.runs(it.name) == Runs::Always);
        certain.filter_map(move |(member, mention)| {
            let selectors = facts.selectors_of(mention).filter(|&it| it > member).map(|it| facts.selector(it));
            Some((selectors.collect::<Option<_>>()?, mention))
        })
    }
}
