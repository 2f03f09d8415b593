//! Lines up the events and the targets of two frames, whatever their numbers, lines and order.

use glwhy_report::Place;
use glwhy_report::capture::{Capture, CapturedEvent, Input, InputKind, label_in};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

/// What an event can be known by.
#[derive(Clone, Copy)]
enum Feature {
    Names,
    Code,
    Geometry,
    Shaders,
    Values,
    Positions,
    /// The values that the other frame has somewhere too. That leaves out a camera which has moved.
    KnownValues,
}

/// Events are paired by each set in turn, in their order where several are alike.
const ROUNDS: [&[Feature]; 16] = {
    use Feature::*;
    [
        &[Names, Code, Geometry, Shaders, Values],
        &[Names, Geometry, Shaders, Values],
        &[Names, Code, Geometry, Shaders, Positions],
        &[Names, Code, Geometry, Shaders, KnownValues],
        &[Names, Code, Geometry, Shaders],
        &[Names, Code, Positions],
        &[Names, Code, Geometry],
        &[Names, Code, Shaders],
        &[Geometry, Shaders, Values],
        &[Names, Geometry, Shaders],
        &[Code, Geometry, Shaders],
        &[Geometry, Shaders],
        &[Names, Code],
        &[Names, Geometry],
        &[Names, Shaders],
        &[Code, Shaders],
    ]
};

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The same for a call wherever its line has moved to, until that line or its caller's is edited.
pub fn code_of(place: &Place) -> u64 {
    let bare = |text: &Option<String>| text.as_ref().map(|it| it.split_whitespace().collect::<String>());
    let functions: Vec<_> =
        place.stack.iter().filter(|it| it.user && place.text.is_none()).map(|it| &it.function).collect();
    hash((bare(&place.text), place.caller.as_ref().map(|it| bare(&it.text)), functions))
}

fn input_hashes(capture: &Capture) -> Vec<u64> {
    let of_input = |it: &Input| match &it.digest {
        _ if it.is_means || it.made_by.is_some() || (it.kind == InputKind::Target && it.part.is_empty()) => 0,
        Some(digest) => hash((&it.name, &it.part, digest)),
        None => hash((
            &it.name,
            &it.part,
            &it.value,
            it.numbers.iter().map(|it| (it.0 as f32).to_bits()).collect::<Vec<_>>(),
        )),
    };
    capture.inputs.iter().map(of_input).collect()
}

/// `inputs` are the hashes of its own, and `others` those of the other frame.
fn features(capture: &Capture, inputs: &[u64], others: &[u64]) -> Vec<[u64; 7]> {
    let (others, codes): (FxHashSet<_>, Vec<_>) =
        (others.iter().collect(), capture.places.iter().map(code_of).collect());
    let of_event = |event: &CapturedEvent| {
        let sum = |test: fn(&Input) -> bool| {
            event
                .inputs
                .iter()
                .filter(|&&it| test(&capture.inputs[it]))
                .fold(0u64, |sum, &it| sum.wrapping_add(inputs[it]))
        };
        let labels: Vec<_> = event.objects.iter().filter_map(|it| label_in(it)).collect();
        let geometry = sum(|it| matches!(it.kind, InputKind::Attribute | InputKind::Indices) && it.digest.is_some());
        [
            hash((&event.groups, labels)),
            codes[event.place],
            geometry,
            sum(|it| it.kind == InputKind::Shader),
            sum(|_| true),
            hash(&event.output.positions),
            event.inputs.iter().map(|&it| inputs[it]).filter(|it| others.contains(it)).fold(0, u64::wrapping_add),
        ]
    };
    capture.events.iter().map(of_event).collect()
}

pub struct Alignment {
    /// By event of each frame, its partner in the other.
    pub partners: [Vec<Option<usize>>; 2],
    /// By target of the good frame.
    pub targets: FxHashMap<usize, usize>,
}

impl Alignment {
    pub fn of(frames: [&Capture; 2]) -> Self {
        let (inputs, mut partners) = (frames.map(input_hashes), frames.map(|it| vec![None; it.events.len()]));
        let all = [0, 1].map(|side| features(frames[side], &inputs[side], &inputs[1 - side]));
        for round in ROUNDS {
            let key = |side: usize, at: usize| {
                (frames[side].events[at].kind, round.iter().map(|&it| all[side][at][it as usize]).collect::<Vec<_>>())
            };
            let mut waiting = FxHashMap::<_, VecDeque<usize>>::default();
            (0..all[0].len())
                .filter(|&at| partners[0][at].is_none())
                .for_each(|at| waiting.entry(key(0, at)).or_default().push_back(at));
            for bad in 0..all[1].len() {
                if let Some(good) =
                    partners[1][bad].is_none().then(|| waiting.get_mut(&key(1, bad))?.pop_front()).flatten()
                {
                    (partners[0][good], partners[1][bad]) = (Some(bad), Some(good));
                }
            }
        }
        let mut alignment = Self { partners, targets: FxHashMap::default() };
        alignment.pair_targets(frames);
        alignment
    }

    /// In the order of the bad frame.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.partners[1].iter().enumerate().filter_map(|(bad, good)| Some([(*good)?, bad]))
    }

    /// Targets are paired by their labels, and else by the events that they have in common.
    fn pair_targets(&mut self, [good, bad]: [&Capture; 2]) {
        let mut votes = FxHashMap::<(usize, usize), usize>::default();
        for [one, other] in self.pairs() {
            let pairs = good.events[one].targets.iter().copied().zip(bad.events[other].targets.iter().copied());
            pairs.for_each(|pair| *votes.entry(pair).or_default() += 1);
        }
        let label = |capture: &Capture, at: usize| {
            let name = capture.targets[at].name.as_str();
            label_in(name).or(name.starts_with("the window").then_some(name)).map(str::to_owned)
        };
        let by_name: FxHashMap<_, _> = (0..bad.targets.len())
            .map(|at| (label(bad, at).unwrap_or_else(|| bad.targets[at].name.clone()), at))
            .collect();
        for one in 0..good.targets.len() {
            by_name
                .get(&label(good, one).unwrap_or_else(|| good.targets[one].name.clone()))
                .map(|&other| votes.entry((one, other)).or_default());
        }
        let is_window = |name: Option<String>| name.is_some_and(|it| !it.starts_with('"'));
        let mut ranked: Vec<_> = votes
            .into_iter()
            .filter(|&((one, other), _)| is_window(label(good, one)) == is_window(label(bad, other)))
            .collect();
        ranked.sort_by_cached_key(|&((one, other), count)| {
            let has_same_label = label(good, one).is_some() && label(good, one) == label(bad, other);
            (!has_same_label, std::cmp::Reverse(count), good.targets[one].name != bad.targets[other].name, one, other)
        });
        let mut is_taken = vec![false; bad.targets.len()];
        for ((one, other), _) in ranked {
            if !self.targets.contains_key(&one) && !std::mem::replace(&mut is_taken[other], true) {
                self.targets.insert(one, other);
            }
        }
    }

    /// The fewest pairs without which the rest have one order in both frames.
    pub fn moved(&self) -> Vec<[usize; 2]> {
        let pairs: Vec<_> = self.pairs().collect();
        let (mut ends, mut before) = (Vec::<usize>::new(), vec![None; pairs.len()]);
        for (at, pair) in pairs.iter().enumerate() {
            let length = ends.partition_point(|&end| pairs[end][0] < pair[0]);
            before[at] = length.checked_sub(1).map(|it| ends[it]);
            if length == ends.len() { ends.push(at) } else { ends[length] = at }
        }
        let mut is_kept = vec![false; pairs.len()];
        std::iter::successors(ends.last().copied(), |&at| before[at]).for_each(|at| is_kept[at] = true);
        pairs.into_iter().zip(is_kept).filter(|it| !it.1).map(|it| it.0).collect()
    }
}
