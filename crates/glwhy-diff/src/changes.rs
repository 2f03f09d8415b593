//! How the inputs of two partners differ.

use crate::alignment::{Alignment, code_of};
use glwhy_report::Number;
use glwhy_report::capture::{Age, BINDING, Capture, Input, InputKind, label_in};
use rustc_hash::{FxHashMap, FxHashSet};

/// One part of an input in the good frame and in the bad, of which at least one has it.
pub type Pair<'a> = [Option<&'a Input>; 2];

/// Two libraries may round the last bits of a sine differently.
const SAME_FLOAT: f64 = 1e-5;
/// By so much the means of one image may differ between drivers.
pub const SAME_MEAN: f64 = 0.01;

pub struct Frames<'a> {
    pub both: [&'a Capture; 2],
    pub alignment: Alignment,
    /// The digests of all the inputs of each.
    digests: [FxHashSet<&'a str>; 2],
}

pub fn any<'a>(pair: &Pair<'a>) -> &'a Input {
    pair[1].or(pair[0]).expect("one side has it")
}

pub fn are_close(one: &[Number], other: &[Number], tolerance: f64) -> bool {
    one.len() == other.len()
        && one
            .iter()
            .zip(other)
            .all(|(a, b)| a == b || (a.0 - b.0).abs() <= tolerance * a.0.abs().max(b.0.abs()).clamp(1e-3, f64::MAX))
}

pub fn have_same_mean(one: &[Number], other: &[Number]) -> bool {
    one.len() == other.len()
        && one.iter().zip(other).all(|(a, b)| a == b || (a.0 - b.0).abs() <= SAME_MEAN * a.0.abs().clamp(1.0, f64::MAX))
}

pub fn is_set_each_frame(pair: &Pair) -> bool {
    pair.iter().all(|it| it.is_some_and(|it| matches!(it.age, Age::Fresh | Age::EarlierDraw)))
}

impl<'a> Frames<'a> {
    pub fn new(both: [&'a Capture; 2]) -> Self {
        let digests = both.map(|capture| capture.inputs.iter().filter_map(|it| it.digest.as_deref()).collect());
        Self { both, alignment: Alignment::of(both), digests }
    }

    pub fn have_one_driver(&self) -> bool {
        self.both[0].renderer == self.both[1].renderer
    }

    pub fn code_that_set(&self, pair: &Pair) -> [Option<u64>; 2] {
        [0, 1].map(|side| Some(code_of(&self.both[side].places[pair[side]?.set_at?])))
    }

    /// Whether the contents were made by an event that the other frame lacks, which is the cause.
    fn follows_from_lone_event(&self, pair: &Pair) -> bool {
        let is_lone = |side: usize| {
            pair[side].and_then(|it| it.made_by).is_some_and(|it| self.alignment.partners[side][it].is_none())
        };
        (0..2).any(|side| is_lone(side) && pair[1 - side].is_none_or(|it| it.made_by.is_none()))
    }

    fn differs(&self, pair: &Pair) -> bool {
        // A texture that is incomplete has no format to describe.
        let [Some(good), Some(bad)] = pair else {
            return (any(pair).kind, &*any(pair).part) != (InputKind::Texture, "format")
                && !self.follows_from_lone_event(pair);
        };
        let is_incomplete = |it: &Input| it.value.starts_with("incomplete");
        match (&good.digest, &bad.digest) {
            _ if good.kind != InputKind::Shader && (good.index.is_some() || bad.index.is_some()) => {
                !self.follows_from_lone_event(pair)
                    && good.index.map(|it| self.alignment.targets.get(&it))
                        != Some(bad.index.as_ref()).filter(Option::is_some)
            }
            _ if good.made_by.is_some() || bad.made_by.is_some() => {
                good.made_by.is_some() != bad.made_by.is_some() && !self.follows_from_lone_event(pair)
            }
            _ if is_incomplete(good) || is_incomplete(bad) => is_incomplete(good) != is_incomplete(bad),
            (Some(_), Some(_))
                if !self.have_one_driver() && good.kind == InputKind::Texture && !good.numbers.is_empty() =>
            {
                !have_same_mean(&good.numbers, &bad.numbers)
            }
            (Some(one), Some(other)) => one != other,
            _ if !good.numbers.is_empty() => {
                !are_close(&good.numbers, &bad.numbers, SAME_FLOAT)
                    || good.value.split_once('(').map(|it| it.0) != bad.value.split_once('(').map(|it| it.0)
            }
            _ => good.value != bad.value,
        }
    }

    /// Whether a binding names another object. Numbers tell nothing by themselves, so without labels it takes `effects`
    /// that the other frame has elsewhere, or that other code made.
    fn is_other_object(&self, binding: &Pair, effects: &[Pair]) -> bool {
        let [Some(good), Some(bad)] = binding else { return true };
        let is_elsewhere = |pair: &Pair| {
            let is_known = |side: usize| {
                pair[side].and_then(|it| it.digest.as_deref()).is_some_and(|it| self.digests[1 - side].contains(it))
            };
            let [one, other] = self.code_that_set(pair);
            is_known(0) || is_known(1) || one != other || pair.iter().flatten().any(|it| it.made_by.is_some())
        };
        match [good, bad].map(|it| label_in(&it.value)) {
            [Some(one), Some(other)] if one != other => true,
            _ => {
                good.value != bad.value
                    && effects.iter().any(is_elsewhere)
                    && label_in(&good.value).is_none_or(|_| label_in(&bad.value).is_none())
            }
        }
    }

    /// The parts of one input that differ, from cause to effect. `effects` are those that show a change.
    fn causes_among(&self, parts: &[Pair<'a>], effects: &[Pair<'a>]) -> Vec<Pair<'a>> {
        // From one frame to the next, data that is written anew often moves along a ring of buffers.
        let is_streamed = self.both[0].frame != self.both[1].frame && effects.iter().all(is_set_each_frame);
        let is_cause = |pair: &&Pair| match any(pair) {
            input if input.part == BINDING => {
                self.is_other_object(pair, effects) && !(is_streamed && label_in(&input.value).is_none())
            }
            input if input.is_means && input.numbers.is_empty() && is_streamed => false,
            _ => self.differs(pair),
        };
        parts.iter().filter(|_| !effects.is_empty()).filter(is_cause).copied().collect()
    }

    /// For each input that differs, its parts that do.
    pub fn changes(&self, events: [usize; 2]) -> Vec<Vec<Pair<'a>>> {
        let (mut groups, mut numbers) = (Vec::<Vec<Pair>>::new(), FxHashMap::default());
        for side in 0..2 {
            for input in self.both[side].events[events[side]].inputs.iter().map(|&it| &self.both[side].inputs[it]) {
                let number = *numbers.entry((input.kind, &input.name)).or_insert(groups.len());
                groups.resize(groups.len().max(number + 1), Vec::new());
                match groups[number].iter_mut().find(|it| it[side].is_none() && any(it).part == input.part) {
                    Some(pair) => pair[side] = Some(input),
                    None => groups[number].push(std::array::from_fn(|at| (at == side).then_some(input))),
                }
            }
        }
        // What only one frame has at all follows from a shader or from a switch, unless it is a target or a stage.
        let is_shared = |parts: &[Pair]| (0..2).all(|side| parts.iter().any(|it| it[side].is_some()));
        groups.retain(|parts| {
            is_shared(parts)
                || matches!(any(&parts[0]).kind, InputKind::Target | InputKind::Shader | InputKind::Indices)
        });
        groups.iter_mut().for_each(|parts| parts.sort_by_key(|it| !any(it).is_means));
        let effects: Vec<Vec<_>> = groups
            .iter()
            .map(|parts| parts.iter().filter(|it| !any(it).is_means && self.differs(it)).copied().collect())
            .collect();
        let is_vertex_data = |it: &&Pair| matches!(any(it).kind, InputKind::Attribute | InputKind::Indices);
        let vertex_data: Vec<_> = effects.iter().flatten().filter(is_vertex_data).copied().collect();
        let of_group = |(parts, own): (&Vec<Pair<'a>>, &Vec<Pair<'a>>)| {
            let is_about_vertices =
                any(&parts[0]).kind == InputKind::Argument && parts.iter().all(|it| any(it).is_means);
            self.causes_among(parts, if is_about_vertices { &vertex_data } else { own })
        };
        without_consequences(groups.iter().zip(&effects).map(of_group).filter(|it| !it.is_empty()).collect())
    }
}

/// Another program has other uniforms, another vertex array other data, and other indices fetch other vertices.
fn without_consequences(mut changes: Vec<Vec<Pair>>) -> Vec<Vec<Pair>> {
    use InputKind::*;
    let leads: Vec<_> = changes.iter().map(|it| any(&it[0])).collect();
    let has = |kind, test: fn(&Input) -> bool| leads.iter().any(|it| it.kind == kind && test(it));
    let (has_other_program, has_other_array) =
        (has(Shader, |it| it.part == BINDING), has(Argument, |it| it.part == BINDING));
    let (has_other_range, has_other_indices) = (has(Argument, |it| it.name != "the primitive"), has(Indices, |_| true));
    let has_other_state = has(State, |_| true);
    changes.retain(|parts| {
        let (lead, is_lone) = (any(&parts[0]), parts[0].contains(&None));
        let has_other_elements = parts[0][0].map(|it| &it.value) != parts[0][1].map(|it| &it.value);
        match lead.kind {
            Attribute | Indices if has_other_array || has_other_program => false,
            Attribute | Indices if (lead.part.is_empty() || is_lone) && has_other_range => false,
            Attribute => !(lead.part.is_empty() && has_other_indices && has_other_elements),
            Texture | Block | Uniform => !has_other_program,
            Target => !(is_lone && (has_other_state || has_other_range)),
            _ => true,
        }
    });
    changes
}
