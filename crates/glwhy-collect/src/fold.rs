//! Makes one finding of all sightings of one mistake.

use crate::mistakes::{self, Mistake, Variant};
use crate::places::{Place, Places};
use crate::resolve::Resolver;
use crate::sighting::{Key, Link, Sighting, SightingId, Sightings};
use glwhy_report::{Finding, FollowOn, Occurrence, Related, Severity, Signature, file_name, short_list};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

/// A later run may need more callers than this one to tell a cause from others, so a signature keeps this many.
const LEAST_FRAMES_KEPT: usize = 4;
/// Of the names or places in a note.
const MOST_LISTED: usize = 4;

/// One finding for each mistake, with the sightings that it stands for.
pub fn fold(
    sightings: &Sightings,
    places: &mut Places<impl Resolver>,
    count: &dyn Fn(SightingId) -> u64,
) -> Vec<(Vec<SightingId>, Finding)> {
    let all = sightings.all();
    let count = |sighting: &Sighting| sighting.own_count.unwrap_or_else(|| count(sighting.id));
    let links: Vec<_> = (0..all.len()).map(|at| sightings.link(at)).collect();
    let (mut folded, mut positions) = (Vec::new(), HashMap::new());
    for mistake in mistakes::find(all, &links, places) {
        let members = || mistake.sightings.iter().map(|&at| &all[at]);
        positions.extend(mistake.sightings.iter().map(|&at| (at, folded.len())));
        // A process may die between an event and its count. Not for each sighting: a forked child repeats its parent's.
        let finding = Finding { count: members().map(count).sum::<u64>().max(1), ..finding(&mistake, all, places) };
        folded.push((members().map(|sighting| sighting.id).collect(), finding));
    }
    let mut follow_on_positions = HashMap::new();
    for (sighting, link) in all.iter().zip(&links) {
        let Link::Follows(root) = link else { continue };
        let Some(&position) = positions.get(root) else { continue };
        let follow_ons = &mut folded[position].1.follow_ons;
        let index = *follow_on_positions.entry((position, sighting.line())).or_insert_with(|| {
            follow_ons.push(follow_on(&sighting.finding));
            follow_ons.len() - 1
        });
        follow_ons[index].count += count(sighting);
    }
    let follow_ons = folded.iter_mut().flat_map(|(_, finding)| &mut finding.follow_ons);
    follow_ons.for_each(|follow_on| follow_on.count = follow_on.count.max(1));
    folded
}

/// The finding for a sighting that is the first of its mistake.
pub fn first_sight(sighting: &Sighting, places: &mut Places<impl Resolver>) -> Finding {
    let alone = std::slice::from_ref(sighting);
    let mistakes = mistakes::find(alone, &[Link::None], places);
    Finding { count: 1, ..finding(&mistakes[0], alone, places) }
}

/// In the words of the first of the gravest sightings, and without counts and follow-ons.
fn finding(mistake: &Mistake, all: &[Sighting], places: &mut Places<impl Resolver>) -> Finding {
    let members = || mistake.sightings.iter().map(|&at| &all[at]);
    let head = members().min_by_key(|sighting| Reverse(sighting.finding.severity)).expect("a mistake was sighted");
    let mut finding = head.finding.clone();

    add_callers(&mut finding.related, head, places);

    let is_fault = |sighting: &Sighting| sighting.finding.severity > Severity::Note;
    let mut lines = HashSet::from([finding.place()]);
    let others = members().filter(|sighting| is_fault(sighting) == is_fault(head)).map(|sighting| &sighting.finding);
    finding.also_at = others.filter(|other| lines.insert(other.place())).map(occurrence).collect();

    let variants: Vec<_> = mistake.variants.iter().map(|variant| (&all[variant.sighting], variant)).collect();
    finding.signatures = variants.iter().map(|&(sighting, variant)| signature(sighting, variant, places)).collect();
    if mistake.is_of_helper {
        finding.notes.extend(other_variants(head, &variants[1..]));
    }
    finding
}

fn add_callers(entries: &mut [Related], sighting: &Sighting, places: &mut Places<impl Resolver>) {
    let own_stack: Vec<_> = sighting.place.stack.iter().map(Key::of_frame).collect();
    for (entry, place) in entries.iter_mut().zip(&sighting.related) {
        let Some(index) = places.telling_caller(place) else { continue };
        let Some(caller) = places.location_of(place, index) else { continue };
        if sighting.related.iter().any(|other| {
            (&other.location, &other.symbol) == (&place.location, &place.symbol) && other.stack != place.stack
        }) {
            // One line of a `setMat4` cannot stand for several places, so each gets the line of its caller.
            (entry.file, entry.line, entry.column, entry.text, entry.symbol) =
                (Some(caller.file), Some(caller.line), caller.column, caller.text, None);
        } else if !own_stack.contains(&Key::of_frame(&place.stack[index])) {
            entry.caller = Some(caller);
        }
    }
}

fn signature(sighting: &Sighting, variant: &Variant, places: &mut Places<impl Resolver>) -> Signature {
    let code = |(cause, index): (&Place, usize)| {
        let frame = &cause.stack[index];
        let file = frame.file.as_deref().map(file_name);
        let line = places.code_of(frame).or_else(|| frame.function.clone());
        format!("{}:{}", file.unwrap_or_default(), line.unwrap_or_default())
    };
    let frames = variant.frames.iter().filter_map(|&index| Some((sighting.cause.as_ref()?, index)));
    Signature {
        names: sighting.distinction.names.clone(),
        cause: frames.take(variant.depth.max(LEAST_FRAMES_KEPT)).map(code).collect(),
        depth: variant.depth,
    }
}

/// A note on what else a faulty helper goes wrong for.
fn other_variants(head: &Sighting, variants: &[(&Sighting, &Variant)]) -> Option<String> {
    let names = variants.iter().flat_map(|(sighting, _)| &sighting.distinction.names);
    let names = names.filter(|name| !head.distinction.names.contains(name)).map(|name| format!("`{name}`"));
    let calls = variants.iter().filter_map(|(sighting, variant)| {
        let frame = &sighting.cause.as_ref()?.stack[*variant.frames.get(variant.depth.checked_sub(1)?)?];
        Some(
            frame
                .file
                .as_ref()
                .zip(frame.line)
                .map_or_else(|| frame.to_string(), |(file, line)| format!("{file}:{line}")),
        )
    });
    let by_name = listed(names).map(|names| format!("this line goes wrong in the same way for {names}"));
    by_name.or_else(|| listed(calls).map(|calls| format!("the same goes for what was set up at {calls}")))
}

/// `a, b, c, d and 5 more`, without repeats.
fn listed(items: impl Iterator<Item = String>) -> Option<String> {
    let mut seen = HashSet::new();
    let items: Vec<_> = items.filter(|item| seen.insert(item.clone())).collect();
    (!items.is_empty()).then(|| short_list(&items, MOST_LISTED))
}

fn occurrence(finding: &Finding) -> Occurrence {
    Occurrence {
        function: finding.function.clone(),
        location: finding.location.clone(),
        symbol: finding.symbol.clone(),
        stack: finding.stack.clone(),
    }
}

fn follow_on(finding: &Finding) -> FollowOn {
    FollowOn {
        rule: finding.rule.clone(),
        severity: finding.severity,
        message: finding.message.clone(),
        function: finding.function.clone(),
        gl_error: finding.gl_error.clone(),
        location: finding.location.clone(),
        stack: finding.stack.clone(),
        count: 0,
    }
}
