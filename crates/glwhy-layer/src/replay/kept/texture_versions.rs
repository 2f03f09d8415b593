//! The textures that draws read, as they were then. One is copied only when the frame is about to change it.

use super::store::Room;
use super::texture_copy::Layout;
use crate::replay::ProbeContext;
use crate::replay::undo::Undo;
use glwhy_checks::View;
use glwhy_checks::history::Moment;
use glwhy_checks::state::Texture;
use glwhy_gl::ObjectKind;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub const LOST: &str = "a texture that it read changed later in the frame, and could not be copied";

enum Place {
    /// In the program's texture, as long as its last changes are these.
    Live(Changes),
    Copied(u32),
    Lost(&'static str),
}

/// A texture between two changes.
pub struct Version {
    pub name: u32,
    pub title: String,
    pub layout: Arc<Layout>,
    place: Place,
    pub contents: [Option<(u64, Vec<f64>)>; 2],
}

#[derive(Default)]
pub struct Textures {
    pub versions: Vec<Version>,
    /// By name and target, the version that the texture still is.
    present: FxHashMap<(u32, u32), usize>,
    /// By name, the last event that wrote it, and the image that it wrote.
    pub written: FxHashMap<u32, (usize, usize)>,
}

/// The last calls that filled, allocated and deleted a texture. Those of two contexts have no order.
type Changes = [Option<Moment>; 3];

fn changes(view: &View, name: u32) -> Changes {
    let object = view.object(ObjectKind::Texture, name);
    object.map_or([None; 3], |it| [&it.filled, &it.allocated, &it.deleted].map(|it| it.as_ref().map(Moment::from)))
}

/// The last call that gave a texture contents.
pub fn last_change(view: &View, name: u32) -> Option<Moment> {
    changes(view, name).into_iter().flatten().max_by_key(|it| it.order)
}

impl Textures {
    pub fn version_of(&mut self, context: &ProbeContext, texture: &Texture, has_digests: bool) -> Option<usize> {
        let (key, changed) = ((texture.name, texture.target), changes(&context.view, texture.name));
        let known = self.present.get(&key).map(|&at| (at, &self.versions[at]));
        // Another context may have changed it, and a new range of levels is a new version too.
        let is_current = |it: &Version| {
            matches!(it.place, Place::Live(then) if then == changed) && it.layout.base == texture.level_range().0
        };
        if let Some((at, _)) = known.filter(|it| is_current(it.1)) {
            return Some(at);
        }
        let layout = Layout::of(texture)?;
        let is_wanted = has_digests && !self.written.contains_key(&texture.name);
        let contents = if is_wanted { layout.contents(context, texture.name) } else { [None, None] };
        self.versions.push(Version {
            name: texture.name,
            title: texture.to_string(),
            layout: layout.into(),
            place: Place::Live(changed),
            contents,
        });
        self.present.insert(key, self.versions.len() - 1);
        Some(self.versions.len() - 1)
    }

    /// Before a call that may change or delete a texture. With `room`, what draws have read of it is copied.
    pub fn before_change(&mut self, undo: &Undo, name: u32, mut room: Option<&mut Room>) {
        if self.present.extract_if(|key, _| key.0 == name).count() == 0 {
            return;
        }
        for version in self.versions.iter_mut().filter(|it| it.name == name && matches!(it.place, Place::Live(_))) {
            let taken = room.as_mut().map_or(Err(LOST), |room| room.take(version.layout.bytes()));
            version.place = taken
                .and_then(|()| version.layout.copy(undo, name).ok_or(LOST))
                .map_or_else(Place::Lost, Place::Copied);
        }
    }

    /// Copies all that is still in the program's textures, as far as there is room.
    pub fn copy_all(&mut self, context: &ProbeContext, room: &mut Room) {
        for version in &mut self.versions {
            if matches!(version.place, Place::Live(then) if then == changes(&context.view, version.name))
                && room.take(version.layout.bytes()).is_ok()
                && let Some(own) = version.layout.copy(&context.undo, version.name)
            {
                version.place = Place::Copied(own);
            }
        }
    }

    pub fn has_copy_named(&self, name: u32) -> bool {
        self.versions.iter().any(|it| matches!(it.place, Place::Copied(own) if own == name))
    }

    /// Deletes the copies whose names meet a test.
    pub fn delete_copies(&mut self, undo: &Undo, test: impl Fn(u32) -> bool) {
        for version in &mut self.versions {
            if let Place::Copied(own) = version.place
                && test(own)
            {
                // SAFETY: `Undo`'s promise; the texture is our own.
                unsafe { undo.gl.DeleteTextures(1, &own) };
                version.place = Place::Lost(LOST);
            }
        }
    }

    /// The texture that holds a version now.
    pub fn holder(&self, view: &View, version: usize) -> Result<u32, &'static str> {
        let Version { name, place, .. } = &self.versions[version];
        match *place {
            Place::Live(then) if then == changes(view, *name) => Ok(*name),
            Place::Live(_) => Err(LOST),
            Place::Copied(own) => Ok(own),
            Place::Lost(reason) => Err(reason),
        }
    }
}
