//! Counts what survives the stencil and depth tests of the real target, with every write masked.

use super::footprint::Footprint;
use super::reader::Reader;
use super::undo::Undo;
use glwhy_checks::Draw;
use glwhy_checks::evidence::{Rect, Tests};
use glwhy_gl::Func;
use glwhy_gl::consts::*;

/// The function that also accepts equal depths.
pub(super) fn lenient(function: u32) -> Option<u32> {
    match function {
        GL_LESS => Some(GL_LEQUAL),
        GL_GREATER => Some(GL_GEQUAL),
        _ => None,
    }
}

/// The function that passes what `function` fails. The eight are numbered so that these mirror each other.
fn opposite(function: u32) -> u32 {
    GL_NEVER + GL_ALWAYS - function
}

fn extremes<T: Copy + PartialOrd>(values: impl Iterator<Item = T>) -> Option<[T; 2]> {
    values.map(|value| [value; 2]).reduce(|[low, high], [value, _]| {
        [if value < low { value } else { low }, if value > high { value } else { high }]
    })
}

/// Keeps draws from changing the target. `None` where that cannot be done, or their samples cannot be counted.
pub(super) fn masked<'a>(undo: &Undo<'a>, draw: &Draw) -> Option<Undo<'a>> {
    // Its third set of stencil operations would stay in force.
    let has_third_face = draw.is_on(GL_STENCIL_TEST_TWO_SIDE_EXT);
    (undo.gl.has(Func::BeginQuery) && undo.gl.has(Func::StencilOpSeparate) && !has_third_face).then(|| {
        let mut undo = undo.nested();
        undo.mask_all_writes();
        undo
    })
}

/// Counts the samples of one draw that may be repeated.
pub struct SampleCounter<'a, 'd> {
    pub undo: Undo<'a>,
    pub draw: &'a Draw<'d>,
    pub repeat: &'a dyn Fn(),
}

impl<'a> SampleCounter<'a, '_> {
    /// With the depth function replaced, if one is given.
    fn samples(&self, function: Option<u32>) -> Option<u64> {
        let mut undo = self.undo.nested();
        function.into_iter().for_each(|function| undo.depth_function(function));
        undo.count_samples(self.repeat)
    }

    /// Whether any sample passes once a strict depth function accepts equal depths. It is the cheapest experiment.
    pub fn passes_if_equal(&self) -> Option<bool> {
        let function = lenient(self.draw.depth_test()?)?;
        let _masks = masked(&self.undo, self.draw)?;
        Some(self.samples(Some(function))? > 0)
    }

    /// `readable` is the draw's framebuffer and area, if that can be read.
    pub(super) fn tests(&self, footprint: &Footprint, readable: Option<(u32, Rect)>) -> Option<Tests> {
        let (depth, stencil) = (self.draw.depth_test(), self.draw.stencil_test());
        let is_counted = !self.undo.gl.profile.is_es();
        let masks = masked(&self.undo, self.draw)?;
        let without = |tests: &[u32]| {
            let mut undo = masks.nested();
            tests.iter().for_each(|&test| undo.switch(test, false));
            self.samples(None)
        };
        let reached = without(&[GL_STENCIL_TEST, GL_DEPTH_TEST])?;
        let past_stencil = if stencil.is_some() { without(&[GL_DEPTH_TEST])? } else { reached };
        let past_depth = if depth.is_some() && past_stencil > 0 { without(&[])? } else { past_stencil };
        let is_hidden = past_stencil > 0 && past_depth == 0;
        let loses_to_depth = match depth {
            Some(function) if !is_counted && past_depth > 0 => self.samples(Some(opposite(function)))? > 0,
            _ => past_depth < past_stencil,
        };
        let if_equal_passed = depth.and_then(lenient).filter(|_| is_hidden).and_then(|it| self.samples(Some(it)));
        let mut tests = Tests {
            is_counted,
            reached,
            past_stencil,
            past_depth,
            loses_to_depth,
            if_equal_passed,
            ..Tests::default()
        };
        if let Some((framebuffer, area)) = readable.filter(|_| is_counted && past_depth == 0) {
            let reader = Reader::new(&self.undo, framebuffer, None, area);
            let bounds = footprint.output.bounds;
            let within = |(x, y)| (y - bounds.y as usize) * bounds.width as usize + x - bounds.x as usize;
            let places = || footprint.pixels().map(within);
            let depths = depth.and_then(|_| reader.depths(bounds));
            tests.stored_depth = depths.and_then(|depths| extremes(places().map(|at| depths[at])));
            let stencils = stencil.and_then(|_| reader.stencils(bounds));
            tests.stored_stencil = stencils.and_then(|stencils| extremes(places().map(|at| stencils[at])));
        }
        Some(tests)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposite_functions_split_the_samples() {
        let pairs = [GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL].map(opposite);
        assert_eq!(pairs, [GL_ALWAYS, GL_GEQUAL, GL_NOTEQUAL, GL_GREATER]);
    }
}
