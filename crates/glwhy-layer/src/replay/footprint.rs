//! The pixels that a draw covers in a scratch target, and what it paints there.

use super::reader::Reader;
use super::scratch::UNTOUCHED;
use glwhy_checks::evidence::{Output, Rect, Rgba};
use glwhy_checks::frame::Pixels;
use std::ops::Range;

#[derive(Default)]
pub struct Footprint {
    /// Stretches of covered pixels, each with its row, from the bottom up.
    runs: Vec<(usize, Range<usize>)>,
    pub output: Output,
}

impl Footprint {
    /// Reads a scratch target that was filled with [`UNTOUCHED`] and drawn into. `target` is the real one.
    pub fn read(scratch: &Reader, target: Option<&Pixels>) -> Option<Self> {
        let (mut footprint, width) = (Self::default(), scratch.area.width as usize);
        let untouched = vec![UNTOUCHED; width];
        scratch.each_row(|y, row| {
            if row != untouched {
                footprint.add_row(y, row, target);
            }
        })?;
        footprint.output.under = target.zip(footprint.middle()).map(|(target, (x, y))| target.at(y * width + x));
        Some(footprint)
    }

    fn add_row(&mut self, y: usize, row: &[Rgba], target: Option<&Pixels>) {
        let mut from = 0;
        while let Some(gap) = row[from..].iter().position(|&pixel| pixel != UNTOUCHED) {
            let start = from + gap;
            from = row[start..].iter().position(|&pixel| pixel == UNTOUCHED).map_or(row.len(), |length| start + length);
            self.add_run(y, start..from, row, target);
        }
    }

    fn add_run(&mut self, y: usize, columns: Range<usize>, row: &[Rgba], target: Option<&Pixels>) {
        let (output, pixels) = (&mut self.output, &row[columns.clone()]);
        let run = Rect { x: columns.start as i32, y: y as i32, width: columns.len() as i32, height: 1 };
        if self.runs.is_empty() {
            (output.bounds, output.low, output.high) = (run, pixels[0], pixels[0]);
        }
        let Rect { x, y: bottom, width, .. } = output.bounds;
        let (left, right) = (x.min(run.x), (x + width).max(run.x + run.width));
        output.bounds = Rect { x: left, y: bottom, width: right - left, height: run.y - bottom + 1 };
        output.pixels += pixels.len() as u64;
        let (mut low, mut high) = (output.low, output.high);
        for pixel in pixels {
            low = std::array::from_fn(|channel| low[channel].min(pixel[channel]));
            high = std::array::from_fn(|channel| high[channel].max(pixel[channel]));
        }
        (output.low, output.high) = (low, high);
        if let Some(target) = target {
            // Two targets may round one colour differently.
            let differs = |a: Rgba, b: Rgba| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 1);
            let differing = columns.clone().filter(|&x| differs(row[x], target.at(y * row.len() + x))).count();
            *output.differing.get_or_insert(0) += differing as u64;
        }
        self.runs.push((y, columns));
    }

    /// The column and row of each covered pixel.
    pub fn pixels(&self) -> impl Iterator<Item = (usize, usize)> {
        self.runs.iter().flat_map(|(y, columns)| columns.clone().map(|x| (x, *y)))
    }

    /// The covered pixel that has as many before it as after it.
    pub fn middle(&self) -> Option<(usize, usize)> {
        self.pixels().nth(self.output.pixels as usize / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_give_the_bounds_the_extremes_and_what_differs() {
        let (none, dark, light) = (UNTOUCHED, [1, 1, 1, 9], [7, 0, 0, 3]);
        let (mut footprint, target) = (Footprint::default(), Pixels::Uniform([0; 4]));
        footprint.add_row(2, &[none, none, dark, none], Some(&target));
        footprint.add_row(4, &[none, light, none, dark], Some(&target));
        let Output { pixels, bounds, low, high, differing, .. } = footprint.output;
        assert_eq!((pixels, bounds, differing), (3, Rect { x: 1, y: 2, width: 3, height: 3 }, Some(1)));
        assert_eq!((low, high), ([1, 0, 0, 3], [7, 1, 1, 9]));
        assert_eq!(footprint.pixels().collect::<Vec<_>>(), [(2, 2), (1, 4), (3, 4)]);
        assert_eq!(footprint.middle(), Some((1, 4)));
    }
}
