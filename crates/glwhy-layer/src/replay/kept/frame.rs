//! Keeps each event of a frame as it runs.

use super::bounds;
use super::builds::Builds;
use super::description::{Description, Given};
use super::draw::KeptDraw;
use super::images::{Aspect, Image, Storage};
use super::programs::KeptShader;
use super::read_back;
use super::state::State;
use super::store::{Purpose, Store, digest_text, digest_words, read_bytes};
use super::targets::{self, Sighted, Source, Write};
use super::transfers::{self, Planned, Transfer};
use super::vertices::Vertices;
use crate::replay::{ProbeContext, Recording, Repeat, is_workable};
use glwhy_checks::evidence::Rect;
use glwhy_checks::history::{Moment, NumberedCall};
use glwhy_checks::{Call, Draw, Past, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, ObjectKind};
use glwhy_report::capture::{EventKind, InputKind, Output, event_title};
use glwhy_report::events::SiteId;
use glwhy_report::pixel::OtherEvent;
use glwhy_report::{Place, numbers};
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MOST_EVENTS: usize = 200_000;
/// What an event takes, beside its data.
const EVENT_BYTES: u64 = 4096;
/// The calls from `glBegin` to `glEnd` that are described one by one.
const MOST_LISTED_CALLS: usize = 96;

pub enum Action {
    Draw(Box<KeptDraw>),
    /// With what a clear gives the depth and the stencil buffer.
    Transfer(State, [Option<f64>; 2]),
    /// Only what it changed is known, for this reason.
    Observed(&'static str),
}

pub struct Event {
    pub kind: EventKind,
    pub func: Func,
    pub site: SiteId,
    pub groups: Vec<String>,
    pub objects: Vec<String>,
    pub writes: Vec<Write>,
    /// Indices into the frame's.
    pub inputs: Vec<usize>,
    pub output: Output,
    pub action: Action,
    scissor: Option<Rect>,
}

#[derive(Default)]
pub struct KeptFrame {
    pub events: Vec<Event>,
    pub images: Vec<Image>,
    /// Each is held once, however many events have it.
    pub inputs: Vec<Given>,
    /// By digest.
    pub shaders: FxHashMap<u64, KeptShader>,
    pub(super) store: Store,
    builds: Builds,
    /// By what it is, the image that a name stands for now.
    present: FxHashMap<(Storage, Aspect), usize>,
    input_numbers: FxHashMap<u64, usize>,
    /// The event that is running, and the query that counts its samples.
    running: Option<(Event, Option<u32>)>,
    is_overrun: bool,
}

/// Whether a call of this family may write or delete an image.
pub fn is_event(family: Family) -> bool {
    transfers::is_transfer(family)
        || matches!(
            family,
            Family::DeleteTextures | Family::DeleteRenderbuffers | Family::NewList | Family::DeleteLists
        )
}

fn titles(draw: &Draw) -> Vec<String> {
    let array = Some(draw.vertex_array()).filter(|&it| it != 0 && draw.decoded().is_some());
    let mut objects: Vec<_> = array.map(|it| draw.title(ObjectKind::VertexArray, it)).into_iter().collect();
    objects.extend(draw.call.object(ObjectKind::DisplayList).map(|it| draw.title(ObjectKind::DisplayList, it)));
    objects.extend(draw.programs_run_by(&draw.call).iter().map(ToString::to_string));
    objects
}

impl Event {
    fn new(view: &View, past: &Past, kind: EventKind, action: Action) -> Self {
        let groups = view.history.groups.iter().map(|it| it.0.clone()).collect();
        let (objects, writes, inputs, output) = Default::default();
        Self { kind, func: past.func, site: past.site, groups, objects, writes, inputs, output, action, scissor: None }
    }

    pub fn as_other(&self) -> OtherEvent {
        OtherEvent { title: event_title(self.kind, &self.groups, &self.objects), place: Place::at(self.site) }
    }

    pub fn state(&self) -> Option<&State> {
        match &self.action {
            Action::Draw(draw) => Some(&draw.state),
            Action::Transfer(state, _) => Some(state),
            Action::Observed(_) => None,
        }
    }

    /// The scissor box, if it keeps the event from a texel.
    pub fn scissor_against(&self, (x, y): (i32, i32)) -> Option<Rect> {
        self.scissor.filter(|it| !it.covers(&Rect { x, y, width: 1, height: 1 }))
    }
}

impl KeptFrame {
    pub fn new(purpose: Purpose) -> Self {
        let mut frame = Self::default();
        frame.store.purpose = purpose;
        frame
    }

    /// What is missing from it, and why.
    pub fn notes(&self) -> Vec<String> {
        let overrun =
            self.is_overrun.then(|| format!("only the first {} events of the frame were kept", self.events.len()));
        let full =
            self.store.room.is_exceeded.then(|| {
                format!("{}, so some draws and some earlier values of texels are missing", super::store::NO_ROOM)
            });
        overrun.into_iter().chain(full).collect()
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Whether the program would take over a texture of our own by binding this name.
    pub fn owns_texture(&self, name: u32) -> bool {
        self.store.textures.has_copy_named(name)
    }

    pub fn give_up_texture(&mut self, context: &ProbeContext, name: u32) {
        self.store.textures.delete_copies(&context.undo, |it| it == name);
    }

    /// The index of an image, which is read whole when it is first seen.
    pub fn image(&mut self, context: &ProbeContext, sighted: &Sighted) -> usize {
        match self.present.get(&sighted.key) {
            Some(&known) if sighted.is(&self.images[known]) => return known,
            Some(&replaced) => self.images[replaced].lifetime.end = self.events.len(),
            None => {}
        }
        let mut image = Image::new(sighted.key, sighted.title.clone(), sighted.size, self.events.len());
        if is_workable(&image.area)
            && self.store.room.take((4 * image.area.area() * image.form().words()) as u64).is_ok()
        {
            image.words = read_back::read(context, &image, image.area);
        }
        self.present.insert(sighted.key, self.images.len());
        self.images.push(image);
        self.images.len() - 1
    }

    /// The image that stood for this when an event ran.
    pub fn image_at(&self, storage: Storage, event: usize) -> Option<usize> {
        self.images.iter().position(|it| it.storage == storage && it.lifetime.contains(&event))
    }

    fn intern(&mut self, given: Given) -> usize {
        let (mut hasher, input) = (Xxh3::new(), &given.input);
        (
            input.kind,
            &input.name,
            &input.part,
            &input.value,
            &input.digest,
            input.made_by,
            input.index,
            input.age,
            given.site,
        )
            .hash(&mut hasher);
        input.numbers.iter().for_each(|it| hasher.write_u64(it.0.to_bits()));
        *self.input_numbers.entry(hasher.finish()).or_insert_with(|| {
            self.inputs.push(given);
            self.inputs.len() - 1
        })
    }

    fn before_change(&mut self, context: &ProbeContext, texture: u32) {
        let Store { textures, room, purpose, .. } = &mut self.store;
        textures.before_change(&context.undo, texture, purpose.replays.then_some(room));
    }

    fn has_room(&mut self) -> bool {
        self.is_overrun |= self.events.len() >= MOST_EVENTS || self.store.room.take(EVENT_BYTES).is_err();
        !self.is_overrun
    }

    /// Gives an event its targets and its inputs.
    fn plan(
        &mut self,
        context: &ProbeContext,
        event: &mut Event,
        (writes, is_filtered): (Vec<Planned>, bool),
        mut description: Description,
    ) {
        for Planned { image: sighted, is_masked, reach, source } in writes {
            let source = source.map(|(it, from, to)| Source { image: self.image(context, &it), from, to, is_filtered });
            if let (Storage::Texture { name, .. }, false) = (sighted.key.0, is_masked) {
                self.before_change(context, name);
            }
            let image = self.image(context, &sighted);
            if event.writes.last().is_none_or(|it| {
                event.kind != EventKind::Mipmap && (self.images[it.image].aspect != sighted.key.1 || sighted.slot > 0)
            }) {
                sighted.describe(image, &mut description);
            }
            event.writes.push(Write { image, is_masked, reach: reach.within(&self.images[image].area), source });
        }
        let source = description
            .inputs
            .iter_mut()
            .find(|it| it.input.name == "the source" && it.input.kind == InputKind::Target);
        source.map(|it| it.input.index = event.writes.iter().find_map(|it| Some(it.source?.image)));
        event.scissor =
            context.view.scissor_rect().filter(|_| event.state().is_some_and(|it| it.is_on(GL_SCISSOR_TEST)));
        event.inputs = description.inputs.into_iter().map(|it| self.intern(it)).collect();
    }

    /// Before a draw, a dispatch or a `glBegin`. `list_flaw` says why a display list cannot be called again.
    pub fn before_draw(&mut self, context: &ProbeContext, past: &Past, list_flaw: Option<&'static str>) {
        let (draw, mut description) = (Draw::new(context.view, past.call()), Description::new(context.view));
        let is_dispatch = draw.call.family() == Family::DispatchCompute;
        let mut kept = KeptDraw::take(context, &draw, past.into(), &mut self.store, &mut description);
        self.shaders.extend(kept.shaders().map(|it| (it.digest, it.clone())));
        let is_tested = |capability, bit| if kept.state.is_on(capability) { bit } else { 0 };
        let bits = match list_flaw {
            _ if is_dispatch => 0,
            Some(_) => u32::MAX,
            None => {
                GL_COLOR_BUFFER_BIT
                    | is_tested(GL_DEPTH_TEST, GL_DEPTH_BUFFER_BIT)
                    | is_tested(GL_STENCIL_TEST, GL_STENCIL_BUFFER_BIT)
            }
        };
        let images = targets::drawn_by(&draw, draw.framebuffer(), bits);
        let is_layered = images.windows(2).any(|it| (it[0].key.1, it[0].slot) == (it[1].key.1, it[1].slot));
        kept.flaw = list_flaw.or(kept.flaw).or(is_layered.then_some("it goes to several layers"));
        let mut writes: Vec<_> = images
            .into_iter()
            .map(|it| if list_flaw.is_some() { Planned::whole(it) } else { Planned::masked(&draw, it) })
            .collect();
        let stored = kept
            .textures
            .iter()
            .filter(|it| it.is_stored_to())
            .filter_map(|it| Some((draw.texture(it.name)?, it.image_level()?)));
        let stored: Vec<_> = stored
            .flat_map(|(texture, (level, layer))| {
                Sighted::of_texture(&texture, level, layer.map_or(0..u32::MAX, |it| it..it + 1))
            })
            .collect();
        kept.drawn_images = writes.len();
        writes.extend(stored.into_iter().map(Planned::whole));
        let kind = if is_dispatch { EventKind::Dispatch } else { EventKind::Draw };
        let mut event = Event { objects: titles(&draw), ..Event::new(&draw, past, kind, Action::Draw(kept.into())) };
        self.plan(context, &mut event, (writes, false), description);
        event.scissor = event.scissor.filter(|_| list_flaw.is_none());
        let can_count = !is_dispatch && list_flaw.is_none() && !draw.profile().is_es() && !draw.is_counting();
        self.running =
            self.has_room().then(|| (event, can_count.then(|| context.undo.begin_query(GL_SAMPLES_PASSED)).flatten()));
    }

    /// Before any other call for which [`is_event`] holds.
    pub fn before_call(&mut self, context: &ProbeContext, past: &Past) {
        let (view, call) = (&context.view, past.call());
        match call.family() {
            Family::DeleteTextures | Family::DeleteRenderbuffers => self.before_deletion(context, &call),
            Family::NewList | Family::DeleteLists => self.forget_lists(&call),
            family if transfers::changes_texture(family) => {
                transfers::changed_texture(view, &call).into_iter().for_each(|it| self.before_change(context, it))
            }
            _ => self.running = self.plan_transfer(context, past).map(|it| (it, None)),
        }
    }

    fn before_deletion(&mut self, context: &ProbeContext, call: &Call) {
        for name in context.view.uints_at(call.words[1], call.int_at(0).max(0) as usize).unwrap_or_default() {
            let is_texture = call.family() == Family::DeleteTextures;
            if is_texture {
                self.give_up_texture(context, name);
                self.before_change(context, name);
                self.store.textures.written.remove(&name);
            }
            let is_meant = |storage: Storage| match storage {
                Storage::Texture { name: own, .. } => is_texture && own == name,
                other => !is_texture && other == Storage::Renderbuffer(name),
            };
            self.present
                .extract_if(|key, _| is_meant(key.0))
                .for_each(|(_, image)| self.images[image].lifetime.end = self.events.len());
        }
    }

    fn forget_lists(&mut self, call: &Call) {
        let first = call.int_at(0);
        let names = first..first + if call.family() == Family::NewList { 1 } else { call.int_at(1) };
        for event in self.events.iter_mut().filter(|it| it.func == Func::CallList) {
            if let Action::Draw(draw) = &mut event.action
                && matches!(draw.geometry.as_ref().map(|it| &it.vertices), Some(&Vertices::List(name)) if names.contains(&name.into()))
            {
                draw.flaw = Some("its display list was replaced later in the frame");
            }
        }
    }

    fn plan_transfer(&mut self, context: &ProbeContext, past: &Past) -> Option<Event> {
        let mut description = Description::new(context.view);
        let Transfer { kind, writes, state, is_filtered, cleared_to, is_sparse } =
            Transfer::of(&context.view, &past.call(), past.into(), &mut description)?;
        // A texture that is only loaded is an input like any other.
        let is_drawn = |it: &Planned| matches!(it.image.key.0, Storage::Texture { name, .. } if self.store.textures.written.contains_key(&name));
        (!matches!(kind, EventKind::Upload | EventKind::Mipmap) || writes.iter().any(is_drawn)).then_some(())?;
        let action = if is_sparse {
            Action::Observed("its pixels come from no vertices")
        } else {
            Action::Transfer(state, cleared_to)
        };
        let mut event = Event::new(&context.view, past, kind, action);
        self.has_room().then(|| self.plan(context, &mut event, (writes, is_filtered), description)).map(|()| event)
    }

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
            .or((!has_room).then_some(super::store::NO_ROOM));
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
        let Store { textures, room, purpose, buffer_writers, .. } = &mut self.store;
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
        if event.writes.iter().all(|it| it.is_masked) && !event.writes.is_empty() {
            event.output.changed = Some(0);
            event.output.fate.get_or_insert_with(|| "all its writes are masked".to_owned());
        }
        if let Action::Draw(draw) = &event.action {
            for (buffer, bytes) in draw.blocks.iter().filter_map(|it| it.written.clone()) {
                buffer_writers.insert(buffer, number);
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

    /// Deletes all that it has made in GL.
    pub fn release(mut self, context: &ProbeContext) {
        self.running.take().and_then(|it| it.1).map(|query| context.undo.end_query(GL_SAMPLES_PASSED, query));
        self.store.textures.delete_copies(&context.undo, |_| true);
        self.builds.delete(&context.undo, &context.view);
    }
}
