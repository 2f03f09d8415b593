//! The images that a frame writes, with the history of each texel.

use super::store::{Room, digest_words};
use glwhy_checks::evidence::{Rect, Rgba};
use glwhy_checks::state::{Encoding, Format};
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Window,
    Renderbuffer(u32),
    /// A cube map's faces count as layers.
    Texture {
        name: u32,
        target: u32,
        level: u32,
        layer: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    Colour,
    Depth,
    Stencil,
}

/// How a texel is held in words of 32 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Bytes,
    Floats,
    Integers { is_signed: bool },
    Depth,
    Stencil,
}

impl Form {
    pub fn of(aspect: Aspect, internal_format: u32) -> Self {
        use glwhy_gl::consts::{GL_R16, GL_RG16, GL_RGB10_A2, GL_RGB16, GL_RGBA16};
        match (aspect, Format::of(internal_format).map_or(Encoding::Unorm, |it| it.encoding)) {
            (Aspect::Depth, _) => Self::Depth,
            (Aspect::Stencil, _) => Self::Stencil,
            (_, encoding @ (Encoding::Int | Encoding::Uint)) => Self::Integers { is_signed: encoding == Encoding::Int },
            (_, Encoding::Unorm)
                if !matches!(internal_format, GL_R16 | GL_RG16 | GL_RGB16 | GL_RGBA16 | GL_RGB10_A2) =>
            {
                Self::Bytes
            }
            _ => Self::Floats,
        }
    }

    pub fn words(self) -> usize {
        if matches!(self, Self::Floats | Self::Integers { .. }) { 4 } else { 1 }
    }

    fn parts(self) -> usize {
        if matches!(self, Self::Depth | Self::Stencil) { 1 } else { 4 }
    }

    fn part(self, texel: &[u32], at: usize) -> f64 {
        match self {
            Self::Bytes => f64::from(texel[0].to_le_bytes()[at]) / 255.0,
            Self::Floats | Self::Depth => f32::from_bits(texel[at]).into(),
            Self::Integers { is_signed: true } => (texel[at] as i32).into(),
            _ => texel[at].into(),
        }
    }

    pub fn value(self, texel: &[u32]) -> Vec<f64> {
        (0..self.parts()).map(|at| self.part(texel, at)).collect()
    }

    /// Of a few thousand texels that are spread evenly.
    pub fn mean(self, words: &[u32]) -> Vec<f64> {
        let texels = || words.chunks(self.words()).step_by((words.len() / self.words() / 4096) | 1);
        (0..self.parts())
            .map(|at| texels().map(|it| self.part(it, at)).sum::<f64>() / texels().len().max(1) as f64)
            .collect()
    }
}

/// What one event replaced.
struct Change {
    event: usize,
    /// The first word of each stretch in the image, and in `old`.
    runs: Vec<(u32, u32)>,
    old: Vec<u32>,
}

impl Change {
    /// The first word of each in the image, and what it held.
    fn stretches(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let ends = self.runs.iter().skip(1).map(|it| it.1 as usize).chain([self.old.len()]);
        self.runs.iter().zip(ends).map(|(&(start, from), end)| (start as usize, &self.old[from as usize..end]))
    }
}

/// What one event did to an image.
pub struct Effect {
    pub texels: u64,
    pub digest: u64,
    pub mean: Vec<f64>,
}

pub struct Image {
    pub storage: Storage,
    pub aspect: Aspect,
    pub title: String,
    pub area: Rect,
    pub internal_format: u32,
    pub samples: u32,
    /// The first event that had it, and the first for which its name meant something else.
    pub lifetime: std::ops::Range<usize>,
    /// As the last event left it. `None` if it cannot be read.
    pub words: Option<Vec<u32>>,
    /// The first event whose changes are not known.
    known_until: Option<usize>,
    changes: Vec<Change>,
}

impl Image {
    pub fn new(
        (storage, aspect): (Storage, Aspect),
        title: String,
        size: glwhy_checks::state::Image,
        event: usize,
    ) -> Self {
        Self {
            storage,
            aspect,
            title,
            area: Rect::sized(size.width as i32, size.height as i32),
            internal_format: size.internal_format,
            samples: size.samples,
            lifetime: event..usize::MAX,
            words: None,
            known_until: None,
            changes: Vec::new(),
        }
    }

    pub fn form(&self) -> Form {
        Form::of(self.aspect, self.internal_format)
    }

    /// Takes in `new`, which is what `part` holds after an event. With `room`, what it replaces is kept.
    pub fn update(&mut self, event: usize, part: Rect, new: &[u32], room: Option<&mut Room>) -> Option<Effect> {
        let (form, size) = (self.form(), self.form().words());
        let (words, mut digest) = (self.words.as_mut()?, Xxh3::new());
        let (mut change, mut changed) = (Change { event, runs: Vec::new(), old: Vec::new() }, Vec::new());
        for (y, row) in (part.y as usize..).zip(new.chunks(part.width as usize * size)) {
            let start = (y * self.area.width as usize + part.x as usize) * size;
            let old = &mut words[start..start + row.len()];
            let differs = |old: &[u32], at: usize| (at..at + size).any(|at| old[at] != row[at]);
            let mut from = if old == row { row.len() } else { 0 };
            while let Some(first) = (from..row.len()).step_by(size).find(|&at| differs(old, at)) {
                from = (first..row.len()).step_by(size).find(|&at| !differs(old, at)).unwrap_or(row.len());
                change.runs.push(((start + first) as u32, changed.len() as u32));
                if room.is_some() {
                    change.old.extend(&old[first..from]);
                }
                changed.extend(&row[first..from]);
            }
            old.copy_from_slice(row);
        }
        digest.update(&digest_words(change.runs.iter().map(|it| it.0)).to_le_bytes());
        digest.update(&digest_words(changed.iter().copied()).to_le_bytes());
        match room
            .filter(|_| !changed.is_empty())
            .map(|room| room.take(4 * change.old.len() as u64 + 8 * change.runs.len() as u64))
        {
            Some(Ok(())) => self.changes.push(change),
            Some(Err(_)) => self.known_until = Some(event + 1),
            None => {}
        }
        Some(Effect { texels: (changed.len() / size) as u64, digest: digest.digest(), mean: form.mean(&changed) })
    }

    pub fn contains(&self, (x, y): (i32, i32)) -> bool {
        self.area.covers(&Rect { x, y, width: 1, height: 1 })
    }

    /// Each event from this one on that changed a texel, with what it replaced.
    fn changes_from(&self, (x, y): (i32, i32), event: usize) -> impl DoubleEndedIterator<Item = (usize, &[u32])> {
        let size = self.form().words();
        let word = (y * self.area.width + x) as u32 * size as u32;
        self.changes[self.changes.partition_point(|it| it.event < event)..].iter().filter_map(move |change| {
            let run = change.runs.partition_point(|it| it.0 <= word).checked_sub(1)?;
            let end = change.runs.get(run + 1).map_or(change.old.len(), |it| it.1 as usize);
            let at = (change.runs[run].1 + word - change.runs[run].0) as usize;
            (at < end).then(|| (change.event, &change.old[at..at + size]))
        })
    }

    /// What a texel held when an event began.
    pub fn value_before(&self, texel: (i32, i32), event: usize) -> Option<Vec<f64>> {
        let words =
            self.words.as_ref().filter(|_| self.contains(texel) && self.known_until.is_none_or(|it| event >= it))?;
        let (form, at) = (self.form(), (texel.1 * self.area.width + texel.0) as usize);
        Some(form.value(self.changes_from(texel, event).next().map_or(&words[at * form.words()..], |it| it.1)))
    }

    /// All that it held when an event began.
    pub fn words_before(&self, event: usize) -> Option<Vec<u32>> {
        let mut words = self.words.clone().filter(|_| self.known_until.is_none_or(|it| event >= it))?;
        for change in self.changes.iter().rev().take_while(|it| it.event >= event) {
            change.stretches().for_each(|(start, old)| words[start..][..old.len()].copy_from_slice(old));
        }
        Some(words)
    }

    /// For each texel, whether an event is known to have changed it. Empty if the image cannot be read.
    pub fn changed_by(&self, event: usize) -> Vec<bool> {
        let size = self.form().words();
        let mut mask = vec![false; self.words.as_ref().map_or(0, |it| it.len() / size)];
        for (start, old) in self.changes.iter().filter(|it| it.event == event).flat_map(Change::stretches) {
            mask[start / size..][..old.len() / size].fill(true);
        }
        mask
    }

    /// A texel as users count it: as `texelFetch` does, but in the window from the top left.
    pub fn as_shown(&self, (x, y): (i32, i32)) -> (u32, u32) {
        (x as u32, if self.storage == Storage::Window { self.area.height - 1 - y } else { y } as u32)
    }

    /// The events that are known to have changed a texel, in order.
    pub fn changers(&self, texel: (i32, i32)) -> Vec<usize> {
        self.changes_from(texel, 0).filter(|_| self.contains(texel)).map(|it| it.0).collect()
    }

    pub fn digest(&self) -> Option<u64> {
        // A window's alpha is not seen.
        let mask =
            if (self.storage, self.aspect) == (Storage::Window, Aspect::Colour) { 0x00FF_FFFF } else { u32::MAX };
        Some(digest_words(self.words.as_ref()?.iter().map(|word| word & mask)))
    }

    /// By index, the colour that stands for a texel in a picture. NaN is magenta, and depths fill the range of greys.
    pub fn colours(&self) -> Option<impl Fn(usize) -> Rgba> {
        let (words, form) = (self.words.as_ref()?, self.form());
        let values = || words.iter().map(|word| form.part(&[*word], 0));
        let (low, high) = match form {
            Form::Depth | Form::Stencil => {
                let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
                if low < high { (low, high) } else { (0.0, 1.0) }
            }
            Form::Integers { .. } => (0.0, 255.0),
            _ => (0.0, 1.0),
        };
        let scaled = move |value: Vec<f64>| match value.iter().any(|it| it.is_nan()) {
            true => [255, 0, 255, 255],
            false => std::array::from_fn(|at| {
                ((value[at % value.len()] - low) / (high - low).max(1e-9) * 255.0).round() as u8
            }),
        };
        Some(move |at: usize| match form {
            Form::Bytes => words[at].to_le_bytes(),
            _ => scaled(form.value(&words[at * form.words()..])),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_texel_has_the_value_that_it_had_before_any_event() {
        let size = glwhy_checks::state::Image { width: 4, height: 2, ..Default::default() };
        let (mut image, mut room) =
            (Image::new((Storage::Window, Aspect::Stencil), String::new(), size, 0), Room::default());
        image.words = Some(vec![0; 8]);
        let first =
            image.update(1, Rect { x: 1, y: 0, width: 3, height: 2 }, &[5, 0, 5, 0, 0, 6], Some(&mut room)).unwrap();
        image.update(4, Rect { x: 2, y: 1, width: 2, height: 1 }, &[7, 8], Some(&mut room));
        assert_eq!((first.texels, image.changers((3, 1)), image.changers((2, 0))), (3, vec![1, 4], vec![]));
        assert_eq!([1, 2, 4, 5].map(|event| image.value_before((3, 1), event).unwrap()[0]), [0.0, 6.0, 6.0, 8.0]);
        assert_eq!((image.value_before((2, 1), 0), image.value_before((4, 0), 0)), (Some(vec![0.0]), None));
        assert_eq!([1, 4].map(|event| image.words_before(event).unwrap()), [[0; 8], [0, 5, 0, 5, 0, 0, 0, 6]]);
        assert_eq!(image.changed_by(1), [0, 1, 0, 1, 0, 0, 0, 1].map(|it| it == 1));
    }
}
