//! Which texels of this frame a lookup or a copy took, and with what weights.

use crate::replay::kept::{KeptDraw, KeptFrame, Source, Storage, TextureRead};
use glwhy_checks::state::needs_mipmaps;
use glwhy_gl::consts::*;
use glwhy_glsl::trace::Lookup;
use glwhy_report::ImageId;
use glwhy_report::capture::EventKind;
use glwhy_report::pixel::Value;

/// Filters have about eight bits, so less than this is nothing, unless it is NaN.
const LEAST_WEIGHT: f32 = 0.004;

#[derive(Clone, Copy)]
pub struct Read {
    pub image: usize,
    pub texel: (i32, i32),
    /// The events before this one are its history.
    pub before: usize,
    pub weight: f32,
    /// The lookup that made it, among its event's values.
    pub value: Option<usize>,
}

/// The one or two texels around a position along one axis, counted in texels.
fn taps(position: f32, is_filtered: bool) -> Vec<(i32, f32)> {
    let low = (position - 0.5).floor();
    let share = position - 0.5 - low;
    if is_filtered {
        vec![(low as i32, 1.0 - share), ((low as i32).saturating_add(1), share)]
    } else {
        vec![(position.floor() as i32, 1.0)]
    }
}

/// `None` on the border.
fn wrapped(at: i32, size: i32, mode: u32) -> Option<i32> {
    match mode {
        GL_REPEAT => Some(at.rem_euclid(size)),
        GL_MIRRORED_REPEAT => Some(at.rem_euclid(2 * size)).map(|it| it.min(2 * size - 1 - it)),
        GL_MIRROR_CLAMP_TO_EDGE => Some(at.max(!at).min(size - 1)),
        GL_CLAMP_TO_BORDER | 0 => (0..size).contains(&at).then_some(at),
        _ => Some(at.clamp(0, size - 1)),
    }
}

fn around(frame: &KeptFrame, first: Read, position: [f32; 2], is_filtered: bool, modes: [u32; 2]) -> Vec<Read> {
    let (image, mut reads) = (&frame.images[first.image], Vec::<Read>::new());
    for ((x, across), (y, down)) in taps(position[0], is_filtered)
        .into_iter()
        .flat_map(|x| taps(position[1], is_filtered).into_iter().map(move |y| (x, y)))
    {
        let Some(texel) = wrapped(x, image.area.width, modes[0]).zip(wrapped(y, image.area.height, modes[1])) else {
            continue;
        };
        match reads.iter_mut().find(|it| it.texel == texel) {
            Some(known) => known.weight += first.weight * across * down,
            None => reads.push(Read { texel, weight: first.weight * across * down, ..first }),
        }
    }
    let has_nan = |it: &Read| image.value_before(it.texel, it.before).is_some_and(|it| it.iter().any(|it| it.is_nan()));
    let is_written = frame.events[..first.before].iter().any(|it| it.writes.iter().any(|it| it.image == first.image));
    reads.retain(|it| is_written && (it.weight >= LEAST_WEIGHT || has_nan(it)));
    reads
}

pub fn of_copy(frame: &KeptFrame, number: usize, source: &Source, (x, y): (i32, i32)) -> Vec<Read> {
    let along = |axis: usize, at: i32| {
        let [from, to] = [source.from, source.to].map(|it| [it[axis] as f32, it[axis + 2] as f32]);
        from[0] + (at as f32 + 0.5 - to[0]) / (to[1] - to[0]) * (from[1] - from[0])
    };
    // Each level of a mipmap is made from one that the same call has just made.
    let before = number + usize::from(frame.events[number].kind == EventKind::Mipmap);
    let first = Read { image: source.image, texel: (0, 0), before, weight: 1.0, value: None };
    around(frame, first, [along(0, x), along(1, y)], source.is_filtered, [GL_CLAMP_TO_EDGE; 2])
}

/// The face that a direction points at, and the place on it from 0 to 1.
fn on_cube([x, y, z]: [f32; 3]) -> (u32, [f32; 2]) {
    let (face, major, s, t) = match x.abs().max(y.abs()).max(z.abs()) {
        major if major == z.abs() => (4 + u32::from(z < 0.0), major, x * z.signum(), -y),
        major if major == y.abs() => (2 + u32::from(y < 0.0), major, x, z * y.signum()),
        major => (u32::from(x < 0.0), major, -z * x.signum(), -y),
    };
    (face, [s, t].map(|it| (it / major + 1.0) / 2.0))
}

/// The levels past the base that a lookup blends, each with its weight, and whether it filters within them.
fn levels(read: &TextureRead, lookup: &Lookup, texels: [f32; 2], count: usize) -> (Vec<(u32, f32)>, bool) {
    let length = |slope: &Vec<f32>| slope.iter().zip(texels).map(|(it, size)| (it * size).powi(2)).sum::<f32>().sqrt();
    let implied = lookup.slopes.as_ref().map(|[x, y]| length(x).max(length(y)).log2());
    let level = lookup.level.or(implied).unwrap_or(0.0) + lookup.bias + read.parameter(GL_TEXTURE_LOD_BIAS);
    let [least, most] = [GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD].map(|it| read.known_parameter(it));
    let level = level.max(least.unwrap_or(f32::MIN)).min(most.unwrap_or(f32::MAX));
    let filter = read.parameter(if level > 0.0 { GL_TEXTURE_MIN_FILTER } else { GL_TEXTURE_MAG_FILTER }) as u32;
    let level = if needs_mipmaps(filter) && !lookup.is_gather { level.clamp(0.0, count as f32 - 1.0) } else { 0.0 };
    let blends = matches!(filter, GL_NEAREST_MIPMAP_LINEAR | GL_LINEAR_MIPMAP_LINEAR);
    let levels =
        taps(level + 0.5, blends).into_iter().filter(|it| it.1 > 0.0).map(|(level, weight)| (level as u32, weight));
    (
        levels.collect(),
        lookup.is_gather || matches!(filter, GL_LINEAR | GL_LINEAR_MIPMAP_NEAREST | GL_LINEAR_MIPMAP_LINEAR),
    )
}

/// Where a lookup lands in one level.
struct Landing {
    /// Counted from the base level.
    step: u32,
    layer: u32,
    storage: Storage,
    size: [i32; 2],
    /// In texels, before wrapping.
    position: [f32; 2],
    modes: [u32; 2],
    is_filtered: bool,
    weight: f32,
}

fn landings(read: &TextureRead, lookup: &Lookup) -> Option<Vec<Landing>> {
    lookup.coordinates.iter().all(|it| it.is_finite()).then_some(())?;
    let (layout, part) = (read.layout.as_ref().filter(|_| !lookup.coordinates.is_empty())?, |at: usize| {
        lookup.coordinates.get(at).copied().unwrap_or(0.0)
    });
    let (size, is_cube) =
        (layout.levels[0], matches!(read.target, GL_TEXTURE_CUBE_MAP | GL_TEXTURE_CUBE_MAP_ARRAY) && !lookup.is_fetch);
    let is_counted = lookup.is_fetch || read.target == GL_TEXTURE_RECTANGLE;
    let last_layer = |it: f32| (it.max(0.0) as u32).min(layout.layers(&size) - 1);
    let (layer, place) = match read.target {
        _ if is_cube => Some(on_cube([0, 1, 2].map(part))).map(|(face, place)| {
            (if size.depth > 1 { last_layer(part(3).round() * 6.0) / 6 * 6 } else { 0 } + face, place)
        })?,
        GL_TEXTURE_1D => (0, [part(0), 0.0]),
        // Its layers are the rows of one image.
        GL_TEXTURE_1D_ARRAY if !lookup.is_fetch => {
            (0, [part(0), (part(1).round().clamp(0.0, size.height as f32 - 1.0) + 0.5) / size.height as f32])
        }
        _ => (last_layer(part(2).round()), [part(0), part(1)]),
    };
    let scale = if is_cube { 0.5 / [0, 1, 2].map(|it| part(it).abs()).into_iter().fold(0.0, f32::max) } else { 1.0 };
    let texels = if is_counted { [1.0; 2] } else { [size.width, size.height].map(|it| it as f32 * scale) };
    let (levels, is_filtered) = match read.image_level() {
        Some((level, _)) => (vec![(level.saturating_sub(layout.base), 1.0)], false),
        None if lookup.is_fetch => {
            (vec![(if size.samples > 0 { 0 } else { lookup.level.unwrap_or(0.0) as u32 }, 1.0)], false)
        }
        None => levels(read, lookup, texels, layout.levels.len()),
    };
    let layer = read.image_level().and_then(|it| it.1).unwrap_or(layer);
    let [modes @ .., depth_mode] = [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R].map(|it| {
        if lookup.is_fetch {
            0
        } else if is_cube {
            GL_CLAMP_TO_EDGE
        } else {
            read.parameter(it) as u32
        }
    });
    let in_level = |(step, weight): (u32, f32)| {
        let sides = layout.levels.get(step as usize).map(|it| [it.width, it.height, it.depth].map(|it| it as i32))?;
        let (place, size) = ([place[0], place[1], part(2)], [sides[0], sides[1]]);
        let along = |axis: usize| {
            place[axis] * if is_counted { 1.0 } else { sides[axis] as f32 }
                + lookup.offset.get(axis).map_or(0.0, |&it| it as f32)
        };
        let is_deep = read.target == GL_TEXTURE_3D && read.image_level().is_none_or(|it| it.1.is_none());
        let layer = if is_deep { wrapped(along(2).floor() as i32, sides[2], depth_mode)? as u32 } else { layer };
        let storage = Storage::Texture { name: read.name, target: read.target, level: layout.base + step, layer };
        Some(Landing { step, layer, storage, size, position: [0, 1].map(along), modes, is_filtered, weight })
    };
    Some(levels.into_iter().filter_map(in_level).collect())
}

/// The image that weighs most in a lookup, and its nearest texel. A lookup that lands nowhere still has its texture.
fn nearest(
    frame: &KeptFrame,
    number: usize,
    read: &TextureRead,
    all: &[Landing],
) -> Option<(ImageId, Option<(u32, u32)>)> {
    // Of a texture that has both, only the depths can be seen.
    (read.parameter(GL_DEPTH_STENCIL_TEXTURE_MODE) as u32 != GL_STENCIL_INDEX).then_some(())?;
    let landing = all.iter().max_by_key(|it| it.weight.to_bits());
    let (step, layer) = landing.map_or((0, 0), |it| (it.step, it.layer));
    let target = landing.and_then(|it| frame.image_at(it.storage, number)).map(ImageId::Target);
    let image = target.or(read.viewed.map(|index| ImageId::Texture { index, step, layer }))?;
    let along = |it: &Landing, axis: usize| {
        Some(wrapped(it.position[axis].floor() as i32, it.size[axis], it.modes[axis])? as u32)
    };
    Some((image, landing.and_then(|it| along(it, 0).zip(along(it, 1)))))
}

/// Each lookup comes with its place among the event's values, and its sampler or image. Its value is told where it read.
pub fn of_lookups(
    frame: &KeptFrame,
    (number, draw): (usize, &KeptDraw),
    lookups: &[(usize, String, Lookup)],
    values: &mut [Value],
) -> Vec<Read> {
    let mut reads = Vec::new();
    for (value, reader, lookup) in lookups {
        let Some(read) = draw.textures.iter().find(|it| it.reader == *reader) else { continue };
        let all = landings(read, lookup).unwrap_or_default();
        values[*value].read = nearest(frame, number, read, &all);
        for (image, landing) in all.iter().filter_map(|it| Some((frame.image_at(it.storage, number)?, it))) {
            let first = Read { image, texel: (0, 0), before: number, weight: landing.weight, value: Some(*value) };
            reads.extend(around(frame, first, landing.position, landing.is_filtered, landing.modes));
        }
    }
    reads
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texels_are_found_as_the_specification_finds_them() {
        assert_eq!((taps(2.75, true), taps(2.75, false)), (vec![(2, 0.75), (3, 0.25)], vec![(2, 1.0)]));
        let modes = [GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER];
        assert_eq!(modes.map(|mode| wrapped(5, 4, mode)), [Some(1), Some(2), Some(3), None]);
        assert_eq!([-9, -3, 2].map(|at| wrapped(at, 4, GL_MIRROR_CLAMP_TO_EDGE)), [Some(3), Some(2), Some(2)]);
        assert_eq!(
            [[2.0, 1.0, 0.0], [0.0, -2.0, 1.0], [1.0, 0.0, -2.0]].map(on_cube),
            [(0, [0.5, 0.25]), (3, [0.5, 0.25]), (5, [0.25, 0.5])]
        );
    }
}
