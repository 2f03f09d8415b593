//! Keeps each event of a frame as it runs.

mod after;
mod before;

use super::builds::Builds;
use super::description::Given;
use super::event::Event;
use super::images::{Aspect, Image, Storage};
use super::programs::KeptShader;
use super::read_back;
use super::store::{Purpose, Store};
use super::targets::Sighted;
use super::transfers::{self};
use crate::replay::{ProbeContext, is_workable};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::Xxh3;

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

    /// For a frame that is held while other contexts go on changing the textures that they share.
    pub fn copy_textures(&mut self, context: &ProbeContext) {
        self.store.textures.copy_all(context, &mut self.store.room);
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

    /// Deletes all that it has made in GL.
    pub fn release(mut self, context: &ProbeContext) {
        self.running.take().and_then(|it| it.1).map(|query| context.undo.end_query(GL_SAMPLES_PASSED, query));
        self.store.textures.delete_copies(&context.undo, |_| true);
        self.builds.delete(&context.undo, &context.view);
    }
}
