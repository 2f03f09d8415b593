//! Makes a draw twice in a scratch target, as it is and with a trial's changes, and compares the two.

use super::changes;
use super::probe_context::ProbeContext;
use super::scratch::{Scratch, UNTOUCHED};
use super::undo::Undo;
use glwhy_checks::Draw;
use glwhy_checks::evidence::{Change, Comparison, Rect, Rendering, Rgba, Trial};
use glwhy_checks::frame::Surface;
use glwhy_gl::Func;
use glwhy_gl::consts::*;

const REFUSED: &str = "the driver does not allow the experiment";
/// Two depths that differ by less belong to one surface.
const SAME_DEPTH: f32 = 1e-5;
/// By how much two drawings of one colour may differ in a channel.
const ROUNDING: u8 = 2;

/// One draw that may be repeated.
pub struct Comparer<'c, 'a, 'd> {
    pub context: &'c ProbeContext<'a>,
    pub draw: &'c Draw<'d>,
    pub repeat: &'c dyn Fn(),
    /// Whether the real draw has run, so that the target holds its depths and colours.
    pub is_late: bool,
    pub surface: Surface,
    pub area: Rect,
}

/// One making of the draw.
struct Shot {
    pixels: Vec<Rgba>,
    /// In place of the pixels, for a draw that writes no colour.
    samples: u64,
}

impl Comparer<'_, '_, '_> {
    pub fn writes_colour(&self) -> bool {
        let has_others = || self.draw.framebuffer().draw_buffers().is_some_and(|it| it.iter().any(|&it| it != GL_NONE));
        !self.draw.masks_colour() && ((self.surface.has_colour() && !self.draw.lacks_draw_buffer()) || has_others())
    }

    /// Whether a scratch target shows all that the draw writes: one output, of 8 bits a channel.
    pub fn sees_all(&self) -> bool {
        let framebuffer = self.draw.framebuffer();
        let is_single = || framebuffer.draw_buffers().is_none_or(|it| it.iter().skip(1).all(|&it| it == GL_NONE));
        let format = || framebuffer.format_at(self.surface.colour?.point);
        let is_plain = || format().is_some_and(|it| it.encoding == glwhy_checks::state::Encoding::Unorm);
        match self.writes_colour() {
            true => self.surface.is_window() || (is_single() && is_plain()),
            // ES tells only whether any sample passed.
            false => !self.draw.profile().is_es(),
        }
    }

    /// `nearest` holds the depths of the earlier draws into this target that were tried with a depth buffer.
    pub fn compare(&self, trial: &Trial, nearest: &mut Vec<f32>) -> Result<Comparison, &'static str> {
        let changes = trial.changes.as_deref().ok_or("the correction cannot be tried")?;
        let (draw, has_colour) = (self.draw, self.writes_colour());
        let format = self.surface.colour.and_then(|it| draw.framebuffer().format_at(it.point));
        if format.is_some_and(|it| it.is_integer()) {
            return Err("its target holds integers");
        } else if changes.iter().any(|it| changes::may_read_more(it, draw)) && !draw.holds_all_fixed_arrays() {
            return Err("the correction would read an array that may be too short");
        } else if trial.is_over_target && self.is_late && draw.is_blending() {
            return Err("its target holds its colours already");
        }
        let adds_depth = trial.adds_depth();
        let tests_stencil = changes.iter().any(|it| matches!(it, Change::Switch(GL_STENCIL_TEST, true)));
        let is_tested = draw.depth_test().is_some() || draw.stencil_test().is_some() || tests_stencil;
        let depth_format = self.context.depth_format(self.surface).filter(|_| is_tested && !adds_depth);
        let keeps_greater = matches!(draw.uint(GL_DEPTH_FUNC), Some(GL_GREATER | GL_GEQUAL));
        let mut given = self.context.undo.nested();
        if self.is_late && !trial.is_over_target {
            self.pass_own_values(&mut given);
        }
        trial.given.iter().try_for_each(|it| changes::apply(&mut given, draw, it)).ok_or(REFUSED)?;

        let shoot = |changes: &[Change], is_over_target: bool, nearest: Option<&mut Vec<f32>>| {
            let mut undo = given.nested();
            changes.iter().try_for_each(|it| changes::apply(&mut undo, draw, it))?;
            let mut scratch = Scratch::new(&undo, self.area, GL_RGBA8)?;
            let source = self.surface.framebuffer;
            // Where the target's depths cannot be had, the draw is taken to pass its tests.
            let has_tests = depth_format.is_some_and(|format| scratch.copy_tests(source, format).is_some());
            if adds_depth {
                // Both get the buffer, since a driver may round otherwise without one.
                scratch.add_depth_test(keeps_greater, nearest.is_some())?;
            } else if !has_tests && (tests_stencil || (trial.is_over_target && is_tested)) {
                return None;
            }
            match is_over_target {
                true => scratch.copy_colours(self.context.reader(self.surface, self.area)?)?,
                false => scratch.fill(UNTOUCHED),
            }
            let shot = self.shoot(&scratch, has_colour)?;
            let behind = nearest.and_then(|it| Some(merge(it, scratch.reader().depths(self.area)?, keeps_greater)));
            Some((shot, behind.unwrap_or(0)))
        };
        let (as_is, _) = shoot(&[], trial.is_over_target, None).ok_or(REFUSED)?;
        let changed = (!changes.is_empty())
            .then(|| shoot(changes, trial.is_over_target, adds_depth.then_some(nearest)).ok_or(REFUSED));
        let changed = changed.transpose()?;
        let (changed, behind_earlier) = changed.as_ref().map_or((&as_is, 0), |(shot, behind)| (shot, *behind));
        let render = |shot: &Shot| match has_colour {
            true => Rendering::of(&shot.pixels, self.area.width as usize, UNTOUCHED),
            false => Rendering { pixels: shot.samples, ..Rendering::default() },
        };
        // A window's alpha is not seen.
        let channels = if self.surface.is_window() { 3 } else { 4 };
        let differs = |(a, b): &(&Rgba, &Rgba)| a != b && (0..channels).any(|at| a[at].abs_diff(b[at]) > ROUNDING);
        let unlike = |other: &[Rgba]| as_is.pixels.iter().zip(other).filter(differs).count() as u64;
        let differing = unlike(&changed.pixels) + as_is.samples.abs_diff(changed.samples);
        if trial.is_over_target && differing > 0 {
            let target = self.context.reader(self.surface, self.area).and_then(|it| it.colours(self.area));
            let (alone, _) = shoot(&[Change::Switch(GL_BLEND, false)], false, None).ok_or(REFUSED)?;
            let (as_is, altered) = (render(&alone), target.map_or(0, |target| unlike(&target)));
            return Ok(Comparison { as_is, differing, altered, has_colour, ..Comparison::default() });
        }
        Ok(Comparison {
            as_is: render(&as_is),
            changed: render(changed),
            differing,
            altered: 0,
            has_colour,
            behind_earlier,
        })
    }

    /// The pixels that a draw which left no mark would change if equal depths passed.
    pub fn changed_if_equal(&self) -> Option<u64> {
        let function = self.draw.depth_test().and_then(super::samples::lenient)?;
        let trial = Trial::of([Change::DepthFunction(function)]).over_target();
        Some(self.compare(&trial, &mut Vec::new()).ok()?.differing).filter(|&it| it > 0 || self.sees_all())
    }

    fn shoot(&self, scratch: &Scratch, has_colour: bool) -> Option<Shot> {
        let undo = &self.context.undo;
        if has_colour {
            undo.attempt(self.repeat)?;
            return Some(Shot { pixels: scratch.reader().colours(self.area)?, samples: 0 });
        }
        let samples = undo.gl.has(Func::BeginQuery).then(|| undo.count_samples(self.repeat))??;
        Some(Shot { pixels: Vec::new(), samples })
    }

    /// A draw that is repeated afterwards must not fail against what it has written itself.
    fn pass_own_values(&self, undo: &mut Undo) {
        if let Some(function) = self.draw.depth_test().and_then(super::samples::lenient) {
            undo.depth_function(function);
        }
        if self.draw.writes_stencil() {
            undo.switch(GL_STENCIL_TEST, false);
        }
    }
}

/// Adds a draw's depths to those of the earlier ones, and counts the pixels where it lies behind them.
fn merge(nearest: &mut Vec<f32>, depths: Vec<f32>, keeps_greater: bool) -> u64 {
    nearest.resize(depths.len(), 1.0);
    let mut behind = 0;
    for (nearest, depth) in nearest.iter_mut().zip(depths) {
        let distance = if keeps_greater { 1.0 - depth } else { depth };
        behind += u64::from(distance < 1.0 && distance > *nearest + SAME_DEPTH);
        *nearest = nearest.min(distance);
    }
    behind
}

#[cfg(test)]
mod tests {
    use super::merge;

    #[test]
    fn only_covered_pixels_that_are_farther_lie_behind() {
        let mut nearest = Vec::new();
        assert_eq!(merge(&mut nearest, vec![0.5, 0.5, 0.5, 0.5, 1.0], false), 0);
        assert_eq!(merge(&mut nearest, vec![0.4, 0.5, 0.6, 1.0, 0.9], false), 1);
        assert_eq!(merge(&mut nearest, vec![0.55, 0.0, 0.0, 0.0, 0.0], true), 1);
    }
}
