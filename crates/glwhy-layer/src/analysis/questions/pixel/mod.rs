//! Answers `--why-pixel`: the events that covered a pixel, and then those that covered the texels which they read.

mod fragments;
mod history;
mod reads;
mod tests_in_order;
mod values;

use crate::base::host::send;
use crate::replay::ProbeContext;
use crate::replay::kept::{Aspect, Builds, KeptFrame};
use fragments::Fragments;
use glwhy_protocol::events::{AnswerContent, Event};
use glwhy_report::numbers;
use glwhy_report::pixel::{Outcome, Pixel, Texel};
use history::History;
use reads::Read;
use rustc_hash::FxHashMap;

/// The texels that are followed for one pixel, itself included.
const MOST_TEXELS: usize = 24;

/// A read that has yet to be followed.
struct Waiting {
    read: Read,
    /// How many reads lie between it and the pixel.
    depth: usize,
    /// The event that made it.
    reader: Option<usize>,
}

/// `x` and `y` count from the top left, and `first` is the frame's first event. The answer comes with the text of the
/// shaders that it quotes.
pub fn answer(
    context: &ProbeContext,
    (frame, builds): (&KeptFrame, &mut Builds),
    shown: Option<usize>,
    (x, y): (u32, u32),
    (number, first): (u64, usize),
    notes: Vec<String>,
) -> (AnswerContent, Vec<(String, String)>) {
    let refuse = |reason| (AnswerContent::Refusal(reason), Vec::new());
    let Some((index, image)) = shown.map(|it| (it, &frame.images[it])) else {
        return refuse(format!("frame {number} has no window"));
    };
    if x >= image.area.width as u32 || y >= image.area.height as u32 {
        return refuse(format!("it lies outside {}, which is {} in frame {number}", image.title, image.area));
    }
    let texel = (x as i32, image.area.height - 1 - y as i32);
    match trace(context, (frame, builds), (index, texel, None), (number, first)) {
        Ok((mut pixel, sources)) => {
            (pixel.x, pixel.y, pixel.texels[0].x, pixel.texels[0].y) = (x, y, x, y);
            pixel.notes.splice(..0, notes);
            // These name images that a report does not have.
            pixel.texels.iter_mut().for_each(|it| it.image = None);
            pixel.events.iter_mut().flat_map(|it| &mut it.values).for_each(|it| it.read = None);
            (AnswerContent::Pixel(pixel), sources)
        }
        Err(reason) => refuse(reason),
    }
}

/// The same for a texel of any image, counted from the bottom left, before an event or at the end of the frame.
pub fn trace(
    context: &ProbeContext,
    (frame, builds): (&KeptFrame, &mut Builds),
    (index, texel, before): (usize, (i32, i32), Option<usize>),
    (number, first): (u64, usize),
) -> Result<(Pixel, Vec<(String, String)>), String> {
    let (image, end) = (&frame.images[index], frame.events.len());
    let colour =
        image.value_before(texel, before.unwrap_or(usize::MAX)).ok_or_else(|| match image.contains(texel) {
            true => format!("the pixels of {} cannot be read back", image.title),
            false => format!("it lies outside {}, which is {}", image.title, image.area),
        })?;
    let (x, y) = image.as_shown(texel);
    let pixel = Pixel { x, y, frame: number, colour: numbers(colour), ..Pixel::default() };
    let mut history = History::new(context, frame, Fragments::new(builds), pixel);
    history.first = first;
    let root = Read { image: index, texel, before: before.map_or(end, |it| it.min(end)), weight: 1.0, value: None };
    follow(&mut history, root);
    let History { mut pixel, fragments, .. } = history;
    if before.is_none() && image.changers(texel).contains(&end) {
        pixel
            .notes
            .push("something that is none of these events has changed the pixel, such as another context".to_owned());
    }
    put_in_order(&mut pixel);
    Ok((pixel, fragments.sources.into_iter().collect()))
}

/// NaN is followed first, and straight to where it starts. Then what weighs most.
fn follow(history: &mut History, first: Read) {
    let frame = history.frame;
    let value_of = |read: &Read| frame.images[read.image].value_before(read.texel, read.before).unwrap_or_default();
    let has_nan = |read: &Read| value_of(read).iter().any(|it| it.is_nan());
    let (mut waiting, mut known) = (vec![Waiting { read: first, depth: 0, reader: None }], FxHashMap::default());
    let (mut seeks_nan, mut passed_over) = (true, 0);
    loop {
        let rank = |(at, it): &(usize, &Waiting)| {
            ((seeks_nan && has_nan(&it.read)).then_some(it.depth), it.read.weight.to_bits(), std::cmp::Reverse(*at))
        };
        let Some((next, _)) = waiting.iter().enumerate().max_by_key(rank) else { break };
        let Waiting { read, depth, reader } = waiting.remove(next);
        let last_writer =
            frame.events[..read.before].iter().rposition(|it| it.writes.iter().any(|it| it.image == read.image));
        let key = (read.image, read.texel, last_writer);
        if !known.contains_key(&key) && known.len() == MOST_TEXELS {
            passed_over += 1;
            continue;
        } else if let std::collections::hash_map::Entry::Vacant(entry) = known.entry(key) {
            let (image, pixel) = (&frame.images[read.image], &history.pixel);
            send(Event::Progress(Some(format!(
                "pixel {},{}: following texel {} of at most {MOST_TEXELS}",
                pixel.x,
                pixel.y,
                pixel.texels.len() + 1
            ))));
            let (events, reads) = history.of_texel(&read);
            seeks_nan &= !has_nan(&read) || reads.iter().any(|it| has_nan(&it.1));
            for (event, inner) in reads {
                let weight = read.weight * inner.weight * share(&history.pixel, &events, event);
                waiting.push(Waiting { read: Read { weight, ..inner }, depth: depth + 1, reader: Some(event) });
            }
            let (x, y) = image.as_shown(read.texel);
            let (target, value, is_depth) =
                (image.title.clone(), numbers(value_of(&read)), image.aspect != Aspect::Colour);
            entry.insert(history.pixel.texels.len());
            history.pixel.texels.push(Texel {
                target,
                x,
                y,
                value,
                is_depth,
                weight: read.weight,
                read_by: reader,
                events,
                image: Some(read.image),
            });
        }
        if let Some(event) = reader.map(|it| &mut history.pixel.events[it]) {
            let texels = match read.value {
                Some(value) => &mut event.values[value].texels,
                None => &mut event.texels,
            };
            texels.extend(Some(known[&key]).filter(|it| !texels.contains(it)));
        }
    }
    if passed_over > 0 {
        history.pixel.notes.push(format!(
            "{passed_over} lesser texture reads were not followed, past the limit of {MOST_TEXELS} texels"
        ));
    }
}

/// How much of a texel one of its events accounts for. What was stopped or painted over still tells a little.
fn share(pixel: &Pixel, events: &[usize], event: usize) -> f32 {
    let later = events
        .iter()
        .skip_while(|&&it| it != event)
        .skip(1)
        .map(|&it| &pixel.events[it])
        .filter(|it| it.outcome == Outcome::Wrote);
    let own = if pixel.events[event].outcome == Outcome::Wrote { 1.0 } else { 0.01 };
    later.fold(own, |share, it| share * if it.blending.is_some() { 0.5 } else { 0.01 })
}

/// Events are found texel by texel, and are given in the order of the frame.
fn put_in_order(pixel: &mut Pixel) {
    let mut numbered: Vec<_> = std::mem::take(&mut pixel.events).into_iter().enumerate().collect();
    numbered.sort_by_key(|it| it.1.number);
    let mut places = vec![0; numbered.len()];
    numbered.iter().enumerate().for_each(|(new, (old, _))| places[*old] = new);
    pixel.events = numbered.into_iter().map(|it| it.1).collect();
    let of_texels = pixel.texels.iter_mut().flat_map(|it| it.events.iter_mut().chain(&mut it.read_by));
    of_texels.for_each(|it| *it = places[*it]);
}
