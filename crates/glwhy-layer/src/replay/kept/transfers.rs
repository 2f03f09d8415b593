//! What clears, blits, copies and uploads write.

use super::description::Description;
use super::images::Aspect;
use super::state::State;
use super::targets::{self, Sighted};
use crate::base::memory;
use glwhy_checks::evidence::{Rect, cleared_bits};
use glwhy_checks::history::{Moment, Setting};
use glwhy_checks::{Call, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::{bit_names, name};
use glwhy_gl::{Arg, Family, Group};
use glwhy_report::capture::{EventKind, InputKind};

pub const EVERYWHERE: Rect = Rect { x: 0, y: 0, width: i32::MAX, height: i32::MAX };

/// An image that a call is about to write.
pub struct Planned {
    pub image: Sighted,
    pub is_masked: bool,
    pub reach: Rect,
    /// The image that is copied, and two corners in it and in the target.
    pub source: Option<(Sighted, [i32; 4], [i32; 4])>,
}

#[derive(Default)]
pub struct Transfer {
    pub kind: EventKind,
    pub writes: Vec<Planned>,
    pub state: State,
    pub is_filtered: bool,
    /// What a clear gives the depth and the stencil buffer.
    pub cleared_to: [Option<f64>; 2],
    /// Whether it may leave texels within its reach as they were.
    pub is_sparse: bool,
}

impl Planned {
    pub fn whole(image: Sighted) -> Self {
        Self { image, is_masked: false, reach: EVERYWHERE, source: None }
    }

    /// With the write masks in force.
    pub fn masked(view: &View, image: Sighted) -> Self {
        let colours = || {
            view.ask(glwhy_gl::Func::GetIntegeri_v, &[GL_COLOR_WRITEMASK, image.slot])
                .map_or_else(|| view.colour_mask(), |it| it.ints().map(|it| it != 0))
        };
        let is_masked = match image.key.1 {
            Aspect::Colour if image.slot == 0 => view.masks_colour(),
            Aspect::Colour => colours()[..3] == [false; 3],
            Aspect::Depth => view.int(GL_DEPTH_WRITEMASK) == Some(0),
            Aspect::Stencil => [GL_STENCIL_WRITEMASK, GL_STENCIL_BACK_WRITEMASK]
                .into_iter()
                .all(|it| view.int(it).is_none_or(|mask| mask & 0xFF == 0)),
        };
        Self { is_masked, ..Self::whole(image) }
    }

    fn copied(image: Sighted, source: Option<Sighted>, from: [i32; 4], to @ [a, b, c, d]: [i32; 4]) -> Self {
        let reach = Rect {
            x: a.min(c),
            y: b.min(d),
            width: c.saturating_sub(a).saturating_abs(),
            height: d.saturating_sub(b).saturating_abs(),
        };
        Self { reach, source: source.map(|it| (it, from, to)), ..Self::whole(image) }
    }
}

pub fn is_transfer(family: Family) -> bool {
    use Family::*;
    matches!(
        family,
        Clear | ClearBuffer | BlitFramebuffer | DrawPixels | CopyPixels | Bitmap | Accum | EvalMesh1 | EvalMesh2
    ) || changes_texture(family)
}

pub fn changes_texture(family: Family) -> bool {
    use Family::*;
    matches!(
        family,
        TexImage
            | TexSubImage
            | TexImageMultisample
            | TexStorage
            | TexStorageMultisample
            | CompressedTexImage
            | CompressedTexSubImage
    ) || matches!(
        family,
        CopyTexImage | CopyTexSubImage | CopyImageSubData | ClearTexImage | ClearTexSubImage | GenerateMipmap
    )
}

/// The texture that such a call changes.
pub fn changed_texture(view: &View, call: &Call) -> Option<u32> {
    match call.family() {
        Family::CopyImageSubData => (call.words[7] as u32 != GL_RENDERBUFFER).then_some(call.words[6] as u32),
        family => changes_texture(family).then(|| view.texture_of(call))?.map(|it| it.name),
    }
}

fn corners([x, y, width, height]: [i32; 4]) -> [i32; 4] {
    [x, y, x.saturating_add(width), y.saturating_add(height)]
}

impl Transfer {
    /// For a call that changes a texture, ask once it has run: only then does a new image exist.
    pub fn of(view: &View, call: &Call, own: Moment, description: &mut Description) -> Option<Self> {
        let transfer = match call.family() {
            Family::Clear | Family::ClearBuffer => Self::of_clear(view, call, own, description),
            Family::BlitFramebuffer => Self::of_blit(view, call, own, description),
            Family::CopyImageSubData => Self::of_image_copy(view, call)?,
            family if changes_texture(family) => Self::of_texture_change(view, call)?,
            _ => {
                let images = targets::drawn_by(view, &view.draw_framebuffer(), u32::MAX);
                Self {
                    writes: images.into_iter().map(Planned::whole).collect(),
                    is_sparse: true,
                    state: State::of_pixels(view),
                    ..Self::default()
                }
            }
        };
        transfer.state.describe(description);
        if let Some((source, from, to)) =
            transfer.writes.iter().find_map(|it| it.source.as_ref()).filter(|_| transfer.kind != EventKind::Mipmap)
        {
            description.add(InputKind::Argument, "the rectangles", "", Some(own)).text(format!("{from:?} to {to:?}"));
            description
                .add(InputKind::Target, "the source", "", view.history.set(Setting::ReadFramebuffer).map(Moment::from))
                .text(&source.title);
        }
        Some(transfer)
    }

    fn of_clear(view: &View, call: &Call, own: Moment, description: &mut Description) -> Self {
        let slot = call.uint(Arg::Drawbuffer).filter(|_| call.uint(Arg::Buffer) == Some(GL_COLOR));
        let (bits, is_plain) =
            (if slot.is_some() { GL_COLOR_BUFFER_BIT } else { cleared_bits(call) }, call.family() == Family::Clear);
        let state = State::of_transfer(view, bits, is_plain);
        let images = targets::drawn_by(view, &view.framebuffer_of(call), bits)
            .into_iter()
            .filter(|it| slot.is_none_or(|slot| it.slot == slot));
        description
            .add(InputKind::Argument, "the cleared buffers", "", Some(own))
            .text(bit_names(Group::ClearBufferMask, bits));
        let word = |it: &[u8; 4]| {
            if call.func().name().ends_with("fv") {
                f64::from(f32::from_ne_bytes(*it))
            } else {
                i32::from_ne_bytes(*it).into()
            }
        };
        let pointed = call.pointer(Arg::Value).and_then(|at| memory::read(at, if slot.is_some() { 16 } else { 4 }));
        let given: Vec<_> = pointed.map_or_else(
            || [Arg::Depth, Arg::Stencil].into_iter().filter_map(|it| call.float(it)).collect(),
            |it| it.as_chunks().0.iter().map(word).collect(),
        );
        if !is_plain {
            description.add(InputKind::Argument, "the clear value", "", Some(own)).floats(&given, 0);
        }
        let value = |name, own: Option<&f64>| if is_plain { state.values(name).first().copied() } else { own.copied() };
        let cleared_to = [value(GL_DEPTH_CLEAR_VALUE, given.first()), value(GL_STENCIL_CLEAR_VALUE, given.last())];
        Self {
            kind: EventKind::Clear,
            writes: images.map(|it| Planned::masked(view, it)).collect(),
            state,
            cleared_to,
            ..Self::default()
        }
    }

    fn of_blit(view: &View, call: &Call, own: Moment, description: &mut Description) -> Self {
        let ([source, target], last) = (view.blit_ends(call), call.words.len() - 1);
        let [from, to] = [last - 9, last - 5].map(|first| std::array::from_fn(|at| call.int_at(first + at) as i32));
        let (bits, filter) = (call.words[last - 1] as u32, call.words[last] as u32);
        description.add(InputKind::Argument, "the copied buffers", "", Some(own)).text(format!(
            "{}, with {}",
            bit_names(Group::ClearBufferMask, bits),
            name(filter)
        ));
        let copied = |image: Sighted| {
            let source = targets::read_from(view, &source, image.key.1);
            Planned::copied(image, source, from, to)
        };
        let writes = targets::drawn_by(view, &target, bits).into_iter().map(copied).collect();
        Self {
            kind: EventKind::Blit,
            writes,
            state: State::of_transfer(view, 0, false),
            is_filtered: filter != GL_NEAREST,
            ..Self::default()
        }
    }

    fn of_image_copy(view: &View, call: &Call) -> Option<Self> {
        let int = |at: usize| call.int_at(at) as i32;
        let end = |first: usize| {
            let images = match call.words[first + 1] as u32 {
                GL_RENDERBUFFER => vec![Sighted::of_renderbuffer(view, int(first) as u32)?],
                _ => Sighted::of_texture(
                    &view.texture(int(first) as u32)?,
                    int(first + 2) as u32,
                    int(first + 5) as u32..(int(first + 5) + int(14)) as u32,
                ),
            };
            Some((images, corners([first + 3, first + 4, 12, 13].map(int))))
        };
        let ((sources, from), (images, to)) = (end(0)?, end(6)?);
        let writes = images
            .into_iter()
            .zip(sources)
            .map(|(image, source)| Planned::copied(image, Some(source), from, to))
            .collect();
        Some(Self { kind: EventKind::Copy, writes, ..Self::default() })
    }

    fn of_texture_change(view: &View, call: &Call) -> Option<Self> {
        use Family::*;
        let (texture, int) =
            (view.texture_of(call)?, |arg, default: i32| call.int(arg).map_or(default, |it| it as i32));
        if call.family() == GenerateMipmap {
            let (base, max) = texture.level_range();
            let levels = (base..=max)
                .map(|level| Sighted::of_texture(&texture, level, 0..u32::MAX))
                .take_while(|it| !it.is_empty());
            let whole = |it: &Sighted| [0, 0, it.size.width as i32, it.size.height as i32];
            let levels: Vec<_> = levels.collect();
            let pairs = levels.windows(2).flat_map(|it| it[1].iter().zip(&it[0]));
            let writes = pairs.map(|(image, source)| {
                Planned::copied(image.clone(), Some(source.clone()), whole(source), whole(image))
            });
            return Some(Self {
                kind: EventKind::Mipmap,
                writes: writes.collect(),
                is_filtered: true,
                ..Self::default()
            });
        }
        let first = texture.face_of(call) - texture.first_face() + int(Arg::Zoffset, 0) as u32;
        let count = if call.family() == ClearTexImage { i32::MAX } else { int(Arg::Depth, 1) };
        let images =
            Sighted::of_texture(&texture, int(Arg::Level, 0) as u32, first..first.saturating_add(count as u32));
        let size =
            if call.family() == ClearTexImage { [i32::MAX; 2] } else { [int(Arg::Width, 1), int(Arg::Height, 1)] };
        let [from, to] = [[Arg::X, Arg::Y], [Arg::Xoffset, Arg::Yoffset]]
            .map(|[x, y]| corners([int(x, 0), int(y, 0), size[0], size[1]]));
        let kind = match call.family() {
            CopyTexImage | CopyTexSubImage => EventKind::Copy,
            ClearTexImage | ClearTexSubImage => EventKind::Clear,
            _ => EventKind::Upload,
        };
        let copied = |image: Sighted| {
            let source =
                (kind == EventKind::Copy).then(|| targets::read_from(view, &view.read_framebuffer(), image.key.1));
            Planned::copied(image, source.flatten(), from, to)
        };
        Some(Self { kind, writes: images.into_iter().map(copied).collect(), ..Self::default() })
    }
}
