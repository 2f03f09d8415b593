//! The images of a held frame, for the user to look at.

use super::event::Action;
use super::frame::KeptFrame;
use super::images::{Form, Image};
use super::read_back;
use super::targets::Sighted;
use super::texture_copy::Layout;
use super::texture_versions::Version;
use crate::replay::{ProbeContext, is_workable};
use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use glwhy_checks::evidence::Rect;
use glwhy_gl::consts::*;
use glwhy_protocol::inspection::{TexelForm, Texels, Texture};
use glwhy_report::ImageId;
use rustc_hash::FxHashMap;
use std::io::Write;

const UNKNOWN: &str = "the frame has no such image";
const TOO_LARGE: &str = "it has more texels than 4096 x 4096";

fn encode(area: Rect, form: TexelForm, bytes: &[u8]) -> Option<Texels> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    let data = base64::engine::general_purpose::STANDARD
        .encode(encoder.write_all(bytes).and_then(|()| encoder.finish()).ok()?);
    Some(Texels { width: area.width as u32, height: area.height as u32, form, data })
}

/// `None` unless the mask has a flag for each texel.
pub fn mask_texels(area: Rect, mask: &[bool]) -> Option<Texels> {
    let bytes: Vec<_> = Some(mask).filter(|it| it.len() == area.area())?.iter().map(|&it| it.into()).collect();
    encode(area, TexelForm::Mask, &bytes)
}

/// GL gives a luminance back as red alone, and a shader reads it as grey.
fn as_sampled(mut words: Vec<u32>, layout: &Layout) -> Vec<u32> {
    let base = layout.levels[0].format().map(|it| it.base);
    let parts = match base {
        Some(GL_LUMINANCE | GL_LUMINANCE_ALPHA) => 3,
        Some(GL_INTENSITY) => 4,
        _ => return words,
    };
    for texel in words.chunks_mut(layout.form().words()) {
        match texel {
            [bytes] => {
                let mut all = bytes.to_le_bytes();
                all[..parts].fill(*bytes as u8);
                *bytes = u32::from_le_bytes(all);
            }
            [red, rest @ ..] => rest[..parts - 1].fill(*red),
            [] => {}
        }
    }
    words
}

/// An image as it is now, outside any kept frame.
pub fn read_whole(context: &ProbeContext, sighted: &Sighted) -> Image {
    let mut image = Image::new(sighted.key, sighted.title.clone(), sighted.size, 0);
    image.words = is_workable(&image.area).then(|| read_back::read(context, &image, image.area)).flatten();
    image
}

impl KeptFrame {
    /// Those that its draws had bound.
    pub fn textures(&self) -> Vec<Texture> {
        let textures = &self.store.textures;
        let lasts: FxHashMap<_, _> = textures.versions.iter().enumerate().map(|(at, it)| (it.name, at)).collect();
        let describe = |(at, version): (usize, &Version)| {
            let layout = &version.layout;
            let levels: Vec<_> = layout.levels.iter().map(|it| [it.width, it.height, layout.layers(it)]).collect();
            let is_target = textures.written.contains_key(&version.name) && matches!(levels[..], [[_, _, 1]]);
            Texture {
                name: version.title.clone(),
                format: glwhy_gl::registry::name(layout.levels[0].internal_format).to_string(),
                base: layout.base,
                levels,
                is_cube: matches!(layout.target, GL_TEXTURE_CUBE_MAP | GL_TEXTURE_CUBE_MAP_ARRAY),
                is_repeat: is_target || lasts[&version.name] != at,
                is_incomplete: false,
                readers: Vec::new(),
            }
        };
        let mut all: Vec<_> = textures.versions.iter().enumerate().map(describe).collect();
        for (number, event) in self.events.iter().enumerate() {
            let Action::Draw(draw) = &event.action else { continue };
            for (index, read) in draw.textures.iter().filter_map(|it| Some((it.viewed?, it))) {
                all[index].is_incomplete |= read.layout.is_none();
                all[index].readers.push((number, read.reader.clone()));
            }
        }
        all
    }

    /// A target as it was before an event or at the end, or a texture as it was read.
    pub fn texels(
        &self,
        context: &ProbeContext,
        image: ImageId,
        before: Option<usize>,
    ) -> Result<Texels, &'static str> {
        let (area, form, words) = match image {
            ImageId::Target(index) => {
                let image = self.images.get(index).ok_or(UNKNOWN)?;
                (image.area, image.form(), image.words_before(before.unwrap_or(usize::MAX)))
            }
            ImageId::Texture { index, step, layer } => {
                let layout = &self.store.textures.versions.get(index).ok_or(UNKNOWN)?.layout;
                let size = layout.levels.get(step as usize).filter(|it| layer < layout.layers(it)).ok_or(UNKNOWN)?;
                let area = Rect::sized(size.width as i32, size.height as i32);
                let holder = self.store.textures.holder(&context.view, index);
                let holder = holder.map_err(|_| "it changed later in the frame, and could not be copied")?;
                (
                    area,
                    layout.form(),
                    is_workable(&area)
                        .then(|| {
                            layout.read_layer(context, holder, step as usize, layer).map(|it| as_sampled(it, layout))
                        })
                        .flatten(),
                )
            }
        };
        let form = match form {
            Form::Bytes => TexelForm::Bytes,
            Form::Floats => TexelForm::Floats,
            Form::Integers { is_signed: true } => TexelForm::Signed,
            Form::Integers { is_signed: false } => TexelForm::Unsigned,
            Form::Depth => TexelForm::Depth,
            Form::Stencil => TexelForm::Stencil,
        };
        let bytes = words.map(|it| it.into_iter().map(u32::to_le_bytes).collect::<Vec<_>>());
        let unread = if is_workable(&area) { "its texels cannot be read back" } else { TOO_LARGE };
        bytes.and_then(|it| encode(area, form, it.as_flattened())).ok_or(unread)
    }
}
