//! Before an event runs: what it reads, and what it may write.

use super::KeptFrame;
use crate::replay::ProbeContext;
use crate::replay::kept::description::Description;
use crate::replay::kept::draw::KeptDraw;
use crate::replay::kept::event::{Action, Event};
use crate::replay::kept::images::Storage;
use crate::replay::kept::store::Store;
use crate::replay::kept::targets::{self, Sighted, Source, Write};
use crate::replay::kept::transfers::{self, Planned, Transfer};
use crate::replay::kept::vertices::Vertices;
use glwhy_checks::evidence::Rect;
use glwhy_checks::{Call, Draw, Past};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, ObjectKind};
use glwhy_report::capture::{EventKind, InputKind};

const MOST_EVENTS: usize = 200_000;
/// What an event takes, beside its data.
const EVENT_BYTES: u64 = 4096;

fn titles(draw: &Draw) -> Vec<String> {
    let array = Some(draw.vertex_array()).filter(|&it| it != 0 && draw.decoded().is_some());
    let mut objects: Vec<_> = array.map(|it| draw.title(ObjectKind::VertexArray, it)).into_iter().collect();
    objects.extend(draw.call.object(ObjectKind::DisplayList).map(|it| draw.title(ObjectKind::DisplayList, it)));
    objects.extend(draw.programs_run_by(&draw.call).iter().map(ToString::to_string));
    objects
}

impl KeptFrame {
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
        if let Some(source) = source {
            source.input.index = event.writes.iter().find_map(|it| Some(it.source?.image));
        }
        event.scissor =
            context.view.scissor_rect().filter(|_| event.state().is_some_and(|it| it.is_on(GL_SCISSOR_TEST)));
        let is_larger = |area: &Rect| event.writes.iter().any(|it| !area.covers(&self.images[it.image].area));
        let is_to_bound = event.kind == EventKind::Draw || event.func.info().family == Family::Clear;
        let size = is_to_bound.then(|| context.view.draw_framebuffer().size());
        event.drawable =
            size.flatten().map(|[width, height]| Rect::sized(width as i32, height as i32)).filter(is_larger);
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

    pub(super) fn plan_transfer(&mut self, context: &ProbeContext, past: &Past) -> Option<Event> {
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
}
