//! Which images a framebuffer or a texture stands for.

use super::description::Description;
use super::images::{Aspect, Image, Storage};
use glwhy_checks::evidence::Rect;
use glwhy_checks::history::{Moment, Setting};
use glwhy_checks::state::{self, Format, Framebuffer, Texture};
use glwhy_checks::{Call, Past, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, ObjectKind};
use glwhy_report::capture::InputKind;
use std::ops::Range;

/// The layers of one level that an event is followed into.
const MOST_LAYERS: u32 = 64;

/// An image that a call is about to touch.
#[derive(Clone)]
pub struct Sighted {
    pub key: (Storage, Aspect),
    pub title: String,
    pub size: state::Image,
    /// Of a framebuffer's image: its draw buffer, and the calls that attached and allocated it.
    pub slot: u32,
    attached: Option<Moment>,
    allocated: Option<Moment>,
}

/// Where a copy takes its texels from. Each rectangle is two corners, which may be in either order.
#[derive(Clone, Copy)]
pub struct Source {
    pub image: usize,
    pub from: [i32; 4],
    pub to: [i32; 4],
    pub is_filtered: bool,
}

/// One image that an event goes to.
pub struct Write {
    pub image: usize,
    pub is_masked: bool,
    /// What it covers, before the scissor test.
    pub reach: Rect,
    pub source: Option<Source>,
}

impl Sighted {
    pub fn of_renderbuffer(view: &View, name: u32) -> Option<Self> {
        let size = view.renderbuffer_image(name)?;
        let title = view.title(ObjectKind::Renderbuffer, name);
        Some(Self {
            key: (Storage::Renderbuffer(name), aspect_of(size)),
            title,
            size,
            slot: 0,
            attached: None,
            allocated: None,
        })
    }

    /// Some layers of one level. Those that do not exist are left out.
    pub fn of_texture(texture: &Texture, level: u32, layers: Range<u32>) -> Vec<Self> {
        let is_cube = texture.target == GL_TEXTURE_CUBE_MAP;
        let one = |layer: u32| {
            let size = texture
                .image(texture.first_face() + if is_cube { layer } else { 0 }, level)
                .filter(|it| !it.is_empty())?;
            let count = Some(if is_cube { 6 } else { size.depth }).filter(|&count| layer < count)?;
            let mut title = texture.to_string();
            title.extend((level > 0).then(|| format!(", level {level}")));
            title.extend((count > 1).then(|| format!(", {} {layer}", if is_cube { "face" } else { "layer" })));
            let storage = Storage::Texture { name: texture.name, target: texture.target, level, layer };
            Some(Self { key: (storage, aspect_of(size)), title, size, slot: 0, attached: None, allocated: None })
        };
        layers.take(if is_cube { 6 } else { MOST_LAYERS as usize }).map_while(one).collect()
    }

    pub fn describe(&self, index: usize, description: &mut Description) {
        let name = match self.key.1 {
            Aspect::Colour => format!("colour target {}", self.slot),
            Aspect::Depth => "the depth target".to_owned(),
            Aspect::Stencil => "the stencil target".to_owned(),
        };
        let bound = description.view.history.set(Setting::DrawFramebuffer).map(Moment::from);
        let set = bound.into_iter().chain(self.attached).max_by_key(|it| it.order);
        description.add(InputKind::Target, &name, "", set).text(&self.title).input.index = Some(index);
        let text = if self.key.0 == Storage::Window { self.size.size() } else { self.size.to_string() };
        let samples = if self.size.samples > 1 { format!(", {} samples", self.size.samples) } else { String::new() };
        description.add(InputKind::Target, &name, "format", self.allocated).text(text + &samples);
    }

    pub fn is(&self, image: &Image) -> bool {
        let size = Rect::sized(self.size.width as i32, self.size.height as i32);
        (image.area, image.internal_format, image.samples) == (size, self.size.internal_format, self.size.samples)
    }
}

fn aspect_of(size: state::Image) -> Aspect {
    match size.format() {
        Some(format) if format.has_depth() => Aspect::Depth,
        Some(format) if format.has_stencil() => Aspect::Stencil,
        _ => Aspect::Colour,
    }
}

fn of_window(view: &View, aspect: Aspect) -> Option<Sighted> {
    let (window, [width, height]) = (view.framebuffer_named(0), view.driver.window_size()?);
    let (title, internal_format) = match aspect {
        Aspect::Colour => ("the window", GL_RGBA8),
        Aspect::Depth if window.depth_bits()? == 16 => ("the window's depth buffer", GL_DEPTH_COMPONENT16),
        Aspect::Depth if window.depth_bits()? > 0 => ("the window's depth buffer", GL_DEPTH_COMPONENT24),
        Aspect::Stencil if window.stencil_bits()? > 0 => ("the window's stencil buffer", GL_STENCIL_INDEX8),
        _ => return None,
    };
    let size = state::Image { width, height, depth: 1, internal_format, samples: window.samples().unwrap_or(0) };
    Some(Sighted {
        key: (Storage::Window, aspect),
        title: title.to_owned(),
        size,
        slot: 0,
        attached: None,
        allocated: None,
    })
}

pub fn window_colours(view: &View) -> Option<Sighted> {
    of_window(view, Aspect::Colour)
}

/// One image, or each layer of a layered attachment. `point` is `GL_NONE` for none.
pub fn at_point(view: &View, framebuffer: &Framebuffer, point: u32, aspect: Aspect) -> Vec<Sighted> {
    let attached = match framebuffer.is_window() {
        _ if point == GL_NONE => None,
        true => return of_window(view, aspect).into_iter().collect(),
        false => framebuffer.attached(point),
    };
    let Some(attached) = attached else { return Vec::new() };
    let state::Attachment { kind, name, level, face, .. } = attached.attachment;
    let ask =
        |it| view.profile().offers_enum(it).then(|| framebuffer.attachment_parameter(point, it)).flatten().unwrap_or(0);
    let mut images = match view.texture(name).filter(|_| kind == ObjectKind::Texture) {
        Some(texture) if ask(GL_FRAMEBUFFER_ATTACHMENT_LAYERED) != 0 => {
            Sighted::of_texture(&texture, level, 0..u32::MAX)
        }
        Some(texture) => {
            let layer = face
                .checked_sub(GL_TEXTURE_CUBE_MAP_POSITIVE_X)
                .unwrap_or_else(|| ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER));
            Sighted::of_texture(&texture, level, layer..layer + 1)
        }
        None => (kind == ObjectKind::Renderbuffer)
            .then(|| Sighted::of_renderbuffer(view, name))
            .flatten()
            .into_iter()
            .collect(),
    };
    let chosen = framebuffer.draw_buffers_set_at().filter(|_| aspect == Aspect::Colour);
    let set: Option<&Past> = attached.attached_at.into_iter().chain(chosen).max_by_key(|it| it.order);
    for image in &mut images {
        (image.key.1, image.attached, image.allocated) =
            (aspect, set.map(Moment::from), attached.allocated_at.map(Moment::from));
        let has_both = Format::of(image.size.internal_format).is_some_and(|it| it.has_depth() && it.has_stencil());
        image.title += if has_both && aspect == Aspect::Stencil { ", stencil" } else { "" };
    }
    images
}

/// The images that the buffers with these bits stand for, colours first.
pub fn drawn_by(view: &View, framebuffer: &Framebuffer, bits: u32) -> Vec<Sighted> {
    let mut all = Vec::new();
    let buffers = || framebuffer.draw_buffers().unwrap_or_else(|| vec![GL_COLOR_ATTACHMENT0]);
    for (slot, point) in (0..).zip(if bits & GL_COLOR_BUFFER_BIT == 0 { Vec::new() } else { buffers() }) {
        all.extend(at_point(view, framebuffer, point, Aspect::Colour).into_iter().map(|it| Sighted { slot, ..it }));
    }
    for aspect in [Aspect::Depth, Aspect::Stencil].into_iter().filter(|it| bits & it.bit() != 0) {
        all.extend(at_point(view, framebuffer, aspect.point(), aspect));
    }
    all
}

pub fn read_from(view: &View, framebuffer: &Framebuffer, aspect: Aspect) -> Option<Sighted> {
    let point = if aspect == Aspect::Colour { framebuffer.read_buffer()? } else { aspect.point() };
    at_point(view, framebuffer, point, aspect).into_iter().next()
}

/// The image that a `glReadPixels` or a `glGetTexImage` reads.
pub fn read_by(view: &View, call: &Call) -> Option<Sighted> {
    if call.family() != Family::ReadPixels {
        let texture = view.texture_of(call)?;
        let layer = texture.face_of(call) - texture.first_face();
        return Sighted::of_texture(&texture, call.uint(Arg::Level)?, layer..layer + 1).pop();
    }
    let aspect = match call.uint(Arg::Format)? {
        GL_DEPTH_COMPONENT | GL_DEPTH_STENCIL => Aspect::Depth,
        GL_STENCIL_INDEX => Aspect::Stencil,
        _ => Aspect::Colour,
    };
    read_from(view, &view.read_framebuffer(), aspect)
}
