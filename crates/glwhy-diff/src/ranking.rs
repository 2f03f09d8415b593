//! From the changes of each pair of events to causes, the likeliest first.

use crate::alignment::code_of;
use crate::changes::{Frames, Pair, any, have_same_mean, is_set_each_frame};
use crate::difference::{Change, Difference, Side};
use crate::wording::{change_of, kind_name, output_text, titles};
use crate::{calls, shaders};
use glwhy_report::capture::{BINDING, Capture, EventKind, Input, InputKind, Output};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MOST_NAMED: usize = 3;
const MOST_ALSO: usize = 6;

/// The likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Nothing that changes as time passes.
    Deliberate,
    /// An event that only one frame has, or a value that two runs should agree on.
    Likely,
    /// Another order, or a value that is set in each frame and has taken a leap.
    Possible,
    /// The same for a matrix, which is what cameras and objects move by.
    Placing,
    /// It changes in every frame, as a camera does.
    Animated,
    /// The same for a matrix.
    Moving,
    /// It is what shaders made of earlier frames.
    CarriedOver,
    /// Its events are not seen to give another output.
    Idle,
}

/// What tells one cause from another: its kind, its name, and the code behind it on each side.
type Key = (&'static str, String, [Option<u64>; 2]);

struct Cause {
    rank: Rank,
    /// Of its first event, in the bad frame.
    position: usize,
    last_event: (usize, usize),
    difference: Difference,
}

struct Causes<'a> {
    frames: &'a Frames<'a>,
    titles: [Vec<String>; 2],
    /// By pair of shaders, which many events share.
    changed_lines: FxHashMap<[usize; 2], Rc<[Change]>>,
    all: FxHashMap<Key, Cause>,
}

/// Empty if both frames show the same.
pub fn compare(good: &Capture, bad: &Capture) -> Vec<Difference> {
    fn shown(capture: &Capture) -> Option<&String> {
        capture.targets[capture.shown?].digest.as_ref()
    }
    if shown(good).is_some() && shown(good) == shown(bad) {
        return Vec::new();
    }
    let frames = Frames::new([good, bad]);
    let (changed_lines, all) = Default::default();
    let mut causes = Causes { frames: &frames, titles: [good, bad].map(titles), changed_lines, all };
    frames.alignment.pairs().for_each(|events| causes.add_inputs(events));
    causes.add_lone_events();
    causes.add_moves();
    if causes.all.values().all(|it| it.rank == Rank::Idle) {
        causes.add_unexplained(shown(good).and(shown(bad)).is_some());
    }
    let mut all: Vec<_> = causes.all.into_iter().collect();
    all.sort_by(|(key, a), (other, b)| (a.rank, a.position, key).cmp(&(b.rank, b.position, other)));
    all.iter_mut().take(1).for_each(|it| calls::add([good, bad], &mut it.1.difference));
    all.into_iter().map(|it| it.1.difference).collect()
}

impl<'a> Causes<'a> {
    fn outputs(&self, events: [usize; 2]) -> [&'a Output; 2] {
        [0, 1].map(|side| &self.frames.both[side].events[events[side]].output)
    }

    /// Two drivers round differently, and fill edges differently.
    fn has_same_output(&self, events: [usize; 2]) -> bool {
        let [good, bad] = self.outputs(events);
        let is_alike = |(one, other): (u64, u64)| {
            one.abs_diff(other) <= one.max(other) / 100 && have_same_mean(&good.mean, &bad.mean)
        };
        good.digest == bad.digest
            || (!self.frames.have_one_driver() && good.changed.zip(bad.changed).is_some_and(is_alike))
    }

    /// `make` is called for the first event of a cause. `event` is a side and an index.
    fn add(
        &mut self,
        key: Key,
        (rank, position): (Rank, usize),
        event: (usize, usize),
        make: impl FnOnce(&str) -> Difference,
    ) {
        let capture = self.frames.both[event.0];
        let (own, title) = (&capture.events[event.1], &self.titles[event.0][event.1]);
        let kind = key.0;
        let first = || {
            let (groups, objects) = (own.groups.clone(), own.objects.clone());
            let difference =
                Difference { kind, count: 1, event: capture.places[own.place].clone(), groups, objects, ..make(title) };
            Cause { rank, position, last_event: event, difference }
        };
        match self.all.get_mut(&key) {
            // The event that shows it best stands for it.
            Some(known) if rank < known.rank => {
                let count = known.difference.count + usize::from(known.last_event != event);
                *known = first();
                known.difference.count = count;
            }
            Some(known) if known.last_event != event => {
                let others = &mut known.difference.others;
                others.extend((others.len() < MOST_NAMED).then(|| title.clone()));
                (known.difference.count, known.last_event) = (known.difference.count + 1, event);
            }
            Some(_) => {}
            None => _ = self.all.insert(key, first()),
        }
    }

    fn rank_of(&self, pair: &Pair, events: [usize; 2]) -> Rank {
        let ([one, other], input) = (self.frames.code_that_set(pair), any(pair));
        let is_quantity = (!input.numbers.is_empty() && (input.value.is_empty() || input.is_means))
            || (input.digest.is_some() && input.kind != InputKind::Shader);
        let oddity = |it: Option<&Input>| {
            it.map(|it| {
                (
                    it.numbers.iter().all(|it| it.0.is_finite()),
                    it.numbers.len() > 1 && it.numbers.iter().all(|it| it.0 == 0.0),
                )
            })
        };
        let [good, bad] = self.outputs(events);
        let is_leap = good.changed.zip(bad.changed).is_some_and(|(one, other)| one.min(other) < one.max(other) / 4);
        let is_same_frame = self.frames.both[0].frame == self.frames.both[1].frame;
        let by_shape = |plain, matrix| if input.columns > 1 { matrix } else { plain };
        match () {
            () if pair.iter().all(|it| it.is_some_and(|it| it.is_carried_over)) => Rank::CarriedOver,
            () if !is_quantity || !is_set_each_frame(pair) || one != other || oddity(pair[0]) != oddity(pair[1]) => {
                Rank::Deliberate
            }
            () if is_same_frame && is_leap => Rank::Likely,
            () if is_same_frame || is_leap => by_shape(Rank::Possible, Rank::Placing),
            () => by_shape(Rank::Animated, Rank::Moving),
        }
    }

    /// `None` unless both inputs are the text of a shader.
    fn lines_changed_in(&mut self, pair: &Pair) -> Option<Rc<[Change]>> {
        let index = |side: usize| pair[side].filter(|it| it.kind == InputKind::Shader)?.index;
        let (indices, both) = ([index(0)?, index(1)?], self.frames.both);
        let compare = || shaders::changes([0, 1].map(|side| &both[side].shaders[indices[side]])).into();
        Some(self.changed_lines.entry(indices).or_insert_with(compare).clone())
    }

    fn add_inputs(&mut self, events: [usize; 2]) {
        let (frames, [good, bad]) = (self.frames, self.outputs(events));
        // A draw over the same picture changes nothing in either frame, whatever it draws.
        let is_idle = self.has_same_output(events);
        if is_idle && (good.changed > Some(0) || (good.written == Some(0) && bad.written == Some(0))) {
            return;
        }
        for mut parts in frames.changes(events) {
            if !any(&parts[0]).is_means {
                parts.sort_by_key(|it| self.rank_of(it, events));
            }
            let (lead, rank) = (any(&parts[0]), if is_idle { Rank::Idle } else { self.rank_of(&parts[0], events) });
            let lines = self.lines_changed_in(&parts[0]);
            let (is_code, lines) = (lines.is_some(), lines.unwrap_or_default());
            let name = match lead.kind {
                _ if is_code => {
                    lines.first().map(|it| format!("{}{}", it.good.value, it.bad.value)).unwrap_or_default()
                }
                InputKind::State | InputKind::Uniform => lead.name.split('[').next().unwrap_or_default().to_owned(),
                // One upload or one bind may serve several of these.
                _ if lead.part == BINDING || lead.part.starts_with('.') => String::new(),
                _ => lead.part.clone(),
            };
            let code = if is_code { [None; 2] } else { frames.code_that_set(&parts[0]) };
            let name = if code == [None; 2] && !is_code { lead.title() } else { name };
            self.add((kind_name(lead.kind), name, code), (rank, events[1]), (1, events[1]), |title| {
                let mut also = lines.to_vec();
                also.extend(
                    parts.iter().skip(usize::from(!lines.is_empty())).take(MOST_ALSO).map(|it| change_of(frames, it)),
                );
                let change = also.remove(0);
                let message = match change.has_long_values() {
                    true => format!("{} differs in {title}", change.name),
                    false => {
                        format!("{} is {}, and was {}, in {title}", change.name, change.bad.value, change.good.value)
                    }
                };
                let effect = (!is_idle)
                    .then(|| format!("{title} changes {}; it changed {}", output_text(bad), output_text(good)));
                Difference { message, change, also, effect, ..Difference::default() }
            });
        }
    }

    fn own_side(&self, side: usize, event: usize, value: String) -> Side {
        let capture = self.frames.both[side];
        Side { value, set_at: Some(capture.places[capture.events[event].place].clone()), shader: None }
    }

    fn add_lone_events(&mut self) {
        let frames = self.frames;
        for (side, kind) in ["missing", "extra"].into_iter().enumerate() {
            let mut position = 0;
            for (at, (event, partner)) in
                frames.both[side].events.iter().zip(&frames.alignment.partners[side]).enumerate()
            {
                position = if side == 1 { at } else { partner.unwrap_or(position) };
                if partner.is_some() || (event.output.changed == Some(0) && event.output.written == Some(0)) {
                    continue;
                }
                let rank = if event.output.changed == Some(0) && event.kind == EventKind::Draw {
                    Rank::Idle
                } else {
                    Rank::Likely
                };
                let code = code_of(&frames.both[side].places[event.place]);
                let mut sides = [
                    Side { value: "not made".to_owned(), ..Side::default() },
                    self.own_side(side, at, event.function.clone()),
                ];
                sides.rotate_left(1 - side);
                self.add((kind, String::new(), [Some(code), None]), (rank, position), (side, at), |title| {
                    let ([good, bad], effect) = (
                        sides,
                        Some(format!("{title} {} {}", ["changed", "changes"][side], output_text(&event.output))),
                    );
                    let message = format!("{title} is {}", ["no longer made", "new"][side]);
                    Difference {
                        message,
                        change: Change { name: title.to_owned(), good, bad },
                        effect,
                        ..Difference::default()
                    }
                });
            }
        }
    }

    fn add_moves(&mut self) {
        let frames = self.frames;
        let partners = &frames.alignment.partners[1];
        for [good, bad] in frames.alignment.moved() {
            let is_passed =
                |it: &usize| partners[*it].is_some_and(|partner| (partner < good) != (*it < bad)) && *it != bad;
            let (mut before, mut after) = ((bad.saturating_sub(64)..bad).rev(), (bad..partners.len()).take(64));
            let Some(other) = before.find(is_passed).or_else(|| after.find(is_passed)) else { continue };
            let Some(partner) =
                partners[other].filter(|&it| !self.has_same_output([good, bad]) || !self.has_same_output([it, other]))
            else {
                continue;
            };
            let ([now, then], passed) =
                (if other < bad { ["after", "before"] } else { ["before", "after"] }, self.titles[1][other].clone());
            let change = |own: [usize; 2], name: String, [now, then]: [&str; 2]| Change {
                name,
                good: self.own_side(0, own[0], then.to_owned()),
                bad: self.own_side(1, own[1], now.to_owned()),
            };
            let (own, also) = (
                change([good, bad], "its place in the frame".to_owned(), [now, then]),
                vec![change([partner, other], format!("the place of {passed}"), [then, now])],
            );
            let code = code_of(&frames.both[1].places[frames.both[1].events[bad].place]);
            self.add(("order", String::new(), [Some(code), None]), (Rank::Possible, bad), (1, bad), |title| {
                Difference {
                    message: format!("{title} comes {now} {passed}, and came {then} it"),
                    change: own,
                    also,
                    ..Difference::default()
                }
            });
        }
    }

    /// The first event whose output differs, where none of its inputs is known to.
    fn add_unexplained(&mut self, do_pictures_differ: bool) {
        let frames = self.frames;
        let is_drawn = |it: &[usize; 2]| frames.both[1].events[it[1]].kind != EventKind::Clear;
        let first = |test: &dyn Fn([usize; 2]) -> bool| frames.alignment.pairs().filter(is_drawn).find(|&it| test(it));
        let plain = first(&|it| !self.has_same_output(it));
        let slight = || first(&|it| self.outputs(it)[0].digest != self.outputs(it)[1].digest);
        let Some(events) = plain
            .or_else(slight)
            .or_else(|| frames.alignment.pairs().last().filter(|_| do_pictures_differ && self.all.is_empty()))
        else {
            return;
        };
        let [good, bad] = self.outputs(events);
        let reason = match plain {
            _ if good.digest == bad.digest => "the frames differ in what they took over from the one before",
            None => "it differs only by rounding",
            _ if frames.have_one_driver() && good.positions != bad.positions => "its vertices land elsewhere",
            _ if frames.have_one_driver() => {
                "look at what its target held before, and for undefined results in its shaders"
            }
            _ => "the drivers differ, which a shader with an undefined result would explain",
        };
        let change = Change {
            name: "its output".to_owned(),
            good: self.own_side(0, events[0], output_text(good)),
            bad: self.own_side(1, events[1], output_text(bad)),
        };
        let effect = Some(format!("it changes {}; it changed {}", change.bad.value, change.good.value));
        self.add(("output", String::new(), [None; 2]), (Rank::Animated, events[1]), (1, events[1]), |title| {
            Difference {
                message: format!("{title} differs, and none of the inputs that are compared does: {reason}"),
                change,
                effect,
                ..Difference::default()
            }
        });
    }
}
