//! After an event has run: what it has changed.

use super::KeptFrame;
use crate::replay::kept::bounds;
use crate::replay::kept::description::Description;
use crate::replay::kept::event::{Action, Event};
use crate::replay::kept::images::Storage;
use crate::replay::kept::read_back;
use crate::replay::kept::store::{Store, digest_text, digest_words, read_bytes};
use crate::replay::kept::targets::{Sighted, Write};
use crate::replay::kept::transfers::{self};
use crate::replay::kept::vertices::Vertices;
use crate::replay::{ProbeContext, Recording, Repeat};
use glwhy_checks::evidence::Rect;
use glwhy_checks::history::{Moment, NumberedCall};
use glwhy_checks::{Draw, Past, View};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_report::capture::{EventKind, InputKind};
use glwhy_report::numbers;
use xxhash_rust::xxh3::xxh3_64;

/// The calls from `glBegin` to `glEnd` that are described one by one.
const MOST_LISTED_CALLS: usize = 96;

impl KeptFrame {
    /// After a call that changed a texture.
    pub fn after_texture_change(&mut self, context: &ProbeContext, past: &Past) {
        if let Some(event) =
            transfers::changes_texture(past.call().family()).then(|| self.plan_transfer(context, past)).flatten()
        {
            // An image that is first seen now has been read too late to tell what changed in it.
            for write in &event.writes {
                let image = &mut self.images[write.image];
                let Rect { x, y, width, height } =
                    if image.lifetime.start == self.events.len() && !write.reach.is_empty() {
                        write.reach
                    } else {
                        Rect::default()
                    };
                for start in (y..y + height).map(|y| (y * image.area.width + x) as usize) {
                    let size = image.form().words();
                    image
                        .words
                        .iter_mut()
                        .for_each(|words| words[start * size..][..width.max(0) as usize * size].fill(0));
                }
            }
            self.observe(context, event);
        }
    }

    /// The index of the image that is shown or read back, with anything that has reached it unseen.
    pub fn shown(&mut self, context: &ProbeContext, sighted: &Sighted) -> usize {
        let index = self.image(context, sighted);
        let image = &mut self.images[index];
        let new = image.words.as_ref().and_then(|_| read_back::read(context, image, image.area));
        new.and_then(|new| image.update(self.events.len(), image.area, &new, Some(&mut self.store.room)));
        index
    }

    /// Gives the running `glBegin` its calls, of which the first is itself and the last `glEnd`.
    pub fn set_immediate(&mut self, view: View, recording: Recording, calls: &[NumberedCall]) {
        let mut description = Description::new(view);
        let inner = calls.get(1..calls.len().saturating_sub(1)).unwrap_or_default();
        for (number, call) in (1..).zip(inner).take(MOST_LISTED_CALLS) {
            description
                .add(InputKind::Attribute, "the vertices", &format!("call {number}"), Some(call.moment))
                .call(call)
                .means();
        }
        let words = inner.iter().flat_map(|it| {
            it.numbers.iter().map(|&it| (it as f32).to_bits()).chain([xxh3_64(it.func.name().as_bytes()) as u32])
        });
        let first: Option<Moment> = calls.first().map(|it| it.moment);
        description
            .add(InputKind::Attribute, "the vertices", "", first)
            .text(format!("{} calls", inner.len()))
            .digest(digest_words(words));
        let inputs: Vec<_> = description.inputs.into_iter().map(|it| self.intern(it)).collect();
        let has_room = !self.store.purpose.replays || self.store.room.take(128 * calls.len() as u64).is_ok();
        let Some((Event { action: Action::Draw(draw), inputs: own, .. }, _)) = &mut self.running else { return };
        own.extend(inputs);
        let reads_arrays = calls.iter().any(|it| it.func.info().family == Family::ArrayElement);
        draw.flaw = draw
            .flaw
            .or(recording.flaw)
            .or(reads_arrays.then_some("it uses glArrayElement"))
            .or((!has_room).then_some(crate::replay::kept::store::NO_ROOM));
        if let Some(geometry) = &mut draw.geometry {
            (geometry.batches[0].count, geometry.vertices) = (recording.vertices(), Vertices::Immediate(recording));
        }
    }

    /// Once the running event is over. One that failed is no event.
    pub fn finish(&mut self, context: &ProbeContext, past: &Past, repeat: Repeat, has_succeeded: bool) {
        let Some((mut event, query)) = self.running.take() else { return };
        event.output.written = query.and_then(|it| context.undo.end_query(GL_SAMPLES_PASSED, it));
        if !has_succeeded {
            return;
        } else if let Action::Draw(kept) = &event.action {
            let (undo, draw) = (&context.undo, Draw::new(context.view, past.call()));
            // SAFETY: `Undo`'s promise.
            let recorded = |it: &Recording| unsafe { it.replay(None) };
            let again = || match kept.geometry.as_ref().map(|it| &it.vertices) {
                Some(Vertices::Immediate(recording)) => recorded(recording),
                _ => repeat.into_iter().for_each(|repeat| repeat()),
            };
            if let Some(bounds) = bounds::find(context, &draw, kept, &mut self.builds, &again) {
                (event.output.positions, event.output.fate) = (Some(digest_text(bounds.digest)), bounds.fate);
                event.writes[..kept.drawn_images]
                    .iter_mut()
                    .for_each(|it| it.reach = bounds.reach.map_or(it.reach, |reach| reach.within(&it.reach)));
            }
            let written = kept.blocks.iter().filter_map(|it| it.written.as_ref());
            self.store.buffer_writers.extend(written.map(|it| (it.0, (self.events.len(), past.into()))));
            if event.writes.len() > kept.drawn_images {
                // SAFETY: `Undo`'s promise.
                unsafe {
                    undo.gl.MemoryBarrier(
                        GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT,
                    )
                };
            }
        }
        self.observe(context, event);
    }

    /// Reads back what an event may have changed, and adds it to the frame.
    fn observe(&mut self, context: &ProbeContext, mut event: Event) {
        let (number, mut digests) = (self.events.len(), Vec::new());
        let Store { textures, room, purpose, .. } = &mut self.store;
        for write in event.writes.iter().filter(|it| !it.is_masked) {
            let (image, part) =
                (&mut self.images[write.image], event.scissor.map_or(write.reach, |it| it.within(&write.reach)));
            if let Storage::Texture { name, .. } = image.storage {
                let first = textures
                    .written
                    .get(&name)
                    .filter(|_| event.kind == EventKind::Mipmap)
                    .map_or(write.image, |it| it.1);
                textures.written.insert(name, (number, first));
            }
            let new = if part.is_empty() {
                Some(Vec::new())
            } else {
                image.words.as_ref().and_then(|_| read_back::read(context, image, part))
            };
            let part = if part.is_empty() { Rect::sized(1, 0) } else { part };
            let Some(effect) =
                new.and_then(|new| image.update(number, part, &new, purpose.replays.then_some(&mut *room)))
            else {
                continue;
            };
            if effect.texels > 0 && event.output.mean.is_empty() {
                event.output.mean = numbers(effect.mean);
            }
            event.output.changed = event.output.changed.max(Some(effect.texels));
            digests.extend((effect.texels > 0).then_some(effect.digest));
        }
        let is_first = |it: &Write| !it.is_masked && self.images[it.image].lifetime.start == number;
        event.output.repeats_last_frame = event.output.changed == Some(0)
            && event.output.written != Some(0)
            && event.output.fate.is_none()
            && event.writes.first().is_some_and(is_first);
        if event.writes.iter().all(|it| it.is_masked) && !event.writes.is_empty() {
            event.output.changed = Some(0);
            event.output.fate.get_or_insert_with(|| "all its writes are masked".to_owned());
        }
        if let Action::Draw(draw) = &event.action {
            for (buffer, bytes) in draw.blocks.iter().filter_map(|it| it.written.clone()) {
                let is_wanted = purpose.compares;
                digests.extend(
                    is_wanted
                        .then(|| read_bytes(&context.view, buffer, bytes.start, bytes.end - bytes.start))
                        .flatten()
                        .map(|it| xxh3_64(&it)),
                );
            }
            if !purpose.replays {
                event.action = Action::Observed("the frame was kept for a capture");
            }
        }
        event.output.digest = digest_text(xxh3_64(&digests.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>()));
        self.events.push(event);
    }
}
