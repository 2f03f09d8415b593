//! The events that covered one texel, and what became of each.

use super::fragments::Fragments;
use super::reads::{self, Read};
use super::tests_in_order::{Stop, Tests};
use super::values::{Inputs, Invocations};
use crate::replay::ProbeContext;
use crate::replay::kept::{self, Action, Aspect, Event, KeptDraw, KeptFrame, Storage, TexelProbe, Write};
use glwhy_checks::evidence::Rect;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use glwhy_report::capture::InputKind;
use glwhy_report::pixel::{Outcome, Pixel, PixelEvent, Unrepeated};
use glwhy_report::{Number, Place, numbers};
use rustc_hash::FxHashMap;

const MOST_UNREPEATED: usize = 64;

/// An event, and what it read of this frame.
type Found = (PixelEvent, Vec<Read>);

pub struct History<'f, 'a> {
    context: &'f ProbeContext<'a>,
    pub frame: &'f KeptFrame,
    inputs: Inputs<'f>,
    pub fragments: Fragments<'f>,
    pub pixel: Pixel,
    /// The events before this one belong to earlier rounds.
    pub first: usize,
    /// By the frame's event, image and texel, the pixel's events.
    known: FxHashMap<(usize, usize, (i32, i32)), Vec<usize>>,
}

impl<'f, 'a> History<'f, 'a> {
    pub fn new(context: &'f ProbeContext<'a>, frame: &'f KeptFrame, fragments: Fragments<'f>, pixel: Pixel) -> Self {
        Self { context, frame, inputs: Inputs::new(frame), fragments, pixel, first: 0, known: FxHashMap::default() }
    }

    /// Adds the events to the pixel. Gives their indices, and what those that are new have read.
    pub fn of_texel(&mut self, read: &Read) -> (Vec<usize>, Vec<(usize, Read)>) {
        let (frame, (x, y)) = (self.frame, read.texel);
        let (mut events, mut reads, mut probe) = (Vec::new(), Vec::new(), None);
        let mut tests = Tests::new(frame, read.texel);
        for (number, event) in frame.events[..read.before].iter().enumerate() {
            tests.note_clear(number);
            let is_here = |it: &Write| it.image == read.image && it.reach.covers(&Rect { x, y, width: 1, height: 1 });
            let Some(slot) = event.writes.iter().position(is_here).filter(|_| number >= self.first) else { continue };
            let found = match &event.action {
                Action::Draw(draw) if slot >= draw.drawn_images => self.of_store(number, draw, read),
                Action::Draw(draw) => {
                    let probe = probe
                        .get_or_insert_with(|| TexelProbe::new(self.context, &frame.images[read.image], read.texel));
                    self.of_draw((number, slot), draw, probe.as_ref().map_err(|it| *it), &mut tests, read)
                }
                Action::Transfer(..) => vec![self.of_transfer(number, &event.writes[slot], read)],
                Action::Observed(reason) => self.observed(number, read, reason),
            };
            if let Some(known) = self.known.get(&(number, read.image, read.texel)) {
                events.extend(known);
                continue;
            }
            let first = events.len();
            for (new, inner) in found {
                reads.extend(inner.into_iter().map(|it| (self.pixel.events.len(), it)));
                events.push(self.pixel.events.len());
                self.pixel.events.push(new);
            }
            self.known.insert((number, read.image, read.texel), events[first..].to_vec());
        }
        (events, reads)
    }

    fn blank(&self, number: usize, read: &Read) -> PixelEvent {
        let Event { kind, func, site, groups, objects, .. } = &self.frame.events[number];
        let result = numbers(self.frame.images[read.image].value_before(read.texel, number + 1).unwrap_or_default());
        let (function, groups, objects) = (func.name().to_owned(), groups.clone(), objects.clone());
        PixelEvent {
            number,
            kind: *kind,
            function,
            site: Some(*site),
            groups,
            objects,
            result,
            ..PixelEvent::default()
        }
    }

    fn has_changed(&self, number: usize, read: &Read) -> bool {
        self.frame.images[read.image].changers(read.texel).contains(&number)
    }

    /// An event that cannot be repeated is known to cover only what it has changed.
    fn observed(&mut self, number: usize, read: &Read, reason: &str) -> Vec<Found> {
        if !self.has_changed(number, read) {
            let known = &mut self.pixel.unrepeated;
            let new = Unrepeated { event: self.frame.events[number].as_other(), reason: reason.to_owned() };
            known.extend(Some(new).filter(|it| known.len() < MOST_UNREPEATED && !known.contains(it)));
            return Vec::new();
        }
        let notes = vec![format!("it has inputs and no values, because {reason}")];
        vec![(PixelEvent { notes, values: self.inputs.listed(number), ..self.blank(number, read) }, Vec::new())]
    }

    fn of_transfer(&self, number: usize, write: &Write, read: &Read) -> Found {
        let event = &self.frame.events[number];
        let stop = Stop::by_scissor(event, read.texel)
            .or(Stop::by_size(event, read.texel).filter(|_| !self.has_changed(number, read)))
            .or_else(|| Stop::by_mask(event, write, self.frame.images[read.image].aspect));
        let reads = write
            .source
            .filter(|_| stop.is_none())
            .map_or_else(Vec::new, |it| reads::of_copy(self.frame, number, &it, read.texel));
        (stopped(PixelEvent { values: self.inputs.listed(number), ..self.blank(number, read) }, stop), reads)
    }

    fn of_store(&mut self, number: usize, draw: &KeptDraw, read: &Read) -> Vec<Found> {
        let Storage::Texture { name, layer, level, .. } = self.frame.images[read.image].storage else {
            return Vec::new();
        };
        let image = draw
            .textures
            .iter()
            .find(|it| it.name == name && it.is_stored_to() && it.image_level().is_some_and(|it| it.0 == level));
        let Some((shader, image)) = draw.shader(ShaderStage::Compute).zip(image) else {
            return self.observed(number, read, "a draw stores to an image");
        };
        let texel = [
            read.texel.0,
            read.texel.1,
            if image.image_level().is_some_and(|it| it.1.is_none()) { layer as i32 } else { 0 },
        ];
        match kept::trace_store(self.context, (self.frame, self.fragments.builds), draw, (&image.reader, texel)) {
            Ok(Some(trace)) => {
                let mut invocations = Invocations::default();
                invocations.add(&self.inputs, (number, draw), shader, None, &trace);
                self.fragments.quote(shader);
                let reads =
                    reads::of_lookups(self.frame, (number, draw), &invocations.lookups, &mut invocations.values);
                vec![(
                    PixelEvent { values: invocations.values, notes: invocations.notes, ..self.blank(number, read) },
                    reads,
                )]
            }
            Ok(None) if !self.has_changed(number, read) => Vec::new(),
            Ok(None) => self.observed(number, read, "it stores with atomic functions"),
            Err(reason) => self.observed(number, read, reason),
        }
    }

    fn of_draw(
        &mut self,
        (number, slot): (usize, usize),
        draw: &KeptDraw,
        probe: Result<&TexelProbe, &'static str>,
        tests: &mut Tests,
        read: &Read,
    ) -> Vec<Found> {
        let (frame, event) = (self.frame, &self.frame.events[number]);
        let found = probe.and_then(|probe| {
            Ok((probe.samples(), self.fragments.of(probe, &self.inputs, (number, draw), read.texel)?))
        });
        let (samples, fragments) = match found {
            Ok(found) => found,
            Err(reason) => return self.observed(number, read, reason),
        };
        let (write, aspect, has_changed) =
            (&event.writes[slot], frame.images[read.image].aspect, self.has_changed(number, read));
        let mut stops = tests.run(number, draw, &fragments, samples);
        stops.iter_mut().for_each(|stop| *stop = stop.take().or_else(|| Stop::by_mask(event, write, aspect)));
        if has_changed && stops.iter().all(Option::is_some) && aspect != Aspect::Stencil {
            // What really changed outranks what was worked out, as at an edge or with several samples.
            match stops
                .iter_mut()
                .rfind(|it| it.as_ref().is_some_and(|it| matches!(it.outcome, Outcome::Depth | Outcome::Stencil)))
            {
                Some(stop) => *stop = None,
                None => return self.observed(number, read, "it does not cover this texel when it is repeated"),
            }
        }
        let blending = [(GL_COLOR_LOGIC_OP, "the logic operation"), (GL_BLEND, "the blend function")]
            .into_iter()
            .find(|it| draw.state.is_on(it.0) && aspect == Aspect::Colour);
        let blending = blending
            .and_then(|it| self.inputs.find(number, InputKind::State, it.1, ""))
            .map(|it| it.input.value.clone());
        let last = stops.iter().rposition(Option::is_none);
        let each = fragments.iter().zip(stops).enumerate().map(|(at, (fragment, stop))| {
            let Invocations { mut values, lookups, notes } = fragment.invocations.clone();
            if values.iter().all(|it| it.line > 0) {
                values.extend(self.inputs.partial_masks(number));
            }
            let reads = reads::of_lookups(frame, (number, draw), &lookups, &mut values);
            let (primitive, depth) = (fragment.primitive.clone(), fragment.depth.map(|it| Number(it.into())));
            let mut own =
                PixelEvent { values, notes, primitive, depth, blending: blending.clone(), ..self.blank(number, read) };
            // What lay there between two primitives of one draw was never seen.
            if stop.is_none() && Some(at) != last {
                own.result.clear();
            }
            (stopped(own, stop), reads)
        });
        each.collect()
    }
}

fn stopped(event: PixelEvent, stop: Option<Stop>) -> PixelEvent {
    let Some(Stop { outcome, reason, set_by, stopper }) = stop else { return event };
    PixelEvent {
        outcome,
        reason: Some(reason),
        stopped_by: stopper,
        set_at: set_by.map(|it| Place::at(it.site)),
        ..event
    }
}
