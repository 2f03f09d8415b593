//! The experiment that a warning about a draw must pass: the draw is made twice in a scratch target, as it is and with
//! the suspect thing corrected, and the two pictures are compared.

use super::{Rect, Rgba};
use crate::Diagnosis;
use crate::state::{Attribute, GlslType, Sampled, Uniform};
use crate::words::counted;
use glwhy_gl::consts::*;
use glwhy_report::Severity;
use std::fmt;
use std::sync::Arc;

/// A change of state that lasts only for an experiment.
#[derive(Clone, Debug)]
pub enum Change {
    /// `glEnable` or `glDisable`.
    Switch(u32, bool),
    DepthFunction(u32),
    Viewport(Rect),
    /// Of the program in use. A matrix goes column by column.
    Uniform {
        location: i32,
        glsl_type: GlslType,
        values: Vec<f32>,
    },
    /// An attribute gets one value in place of its array.
    Attribute {
        index: u32,
        value: [f32; 4],
    },
    /// A texture of one colour stands in for what a unit has.
    Texture {
        unit: u32,
        target: u32,
        colour: Rgba,
    },
    /// The texture on a unit gets this `GL_TEXTURE_MIN_FILTER`.
    MinFilter {
        unit: u32,
        target: u32,
        filter: u32,
    },
    /// Fixed function in place of the program.
    NoProgram,
    /// A cleared depth buffer, and a test that keeps what is nearest. See [`Comparison::behind_earlier`].
    DepthBuffer,
}

impl Change {
    /// Gives each component of a uniform's element a value.
    pub fn uniform(uniform: &Uniform, element: u32, values: impl IntoIterator<Item = f32>) -> Option<Self> {
        let values = values.into_iter().take(uniform.glsl_type.components() as usize).collect();
        Some(Self::Uniform { location: uniform.location_of(element)?, glsl_type: uniform.glsl_type, values })
    }

    /// `None` for a sampler that cannot read a plain colour.
    pub fn texture(sampled: &Sampled, colour: Rgba) -> Option<Self> {
        use crate::state::{Number, Opaque};
        let reads_colour = sampled.uniform.as_ref().is_none_or(|it| {
            it.glsl_type.number == Number::Float
                && matches!(it.glsl_type.opaque, Some(Opaque::Sampler { shadow: false, .. }))
        });
        reads_colour.then_some(Self::Texture { unit: sampled.unit, target: sampled.texture.target, colour })
    }

    /// `None` for an array of fixed function, and for an input that holds no floats.
    pub fn attribute(attribute: &Attribute, value: [f32; 4]) -> Option<Self> {
        let holds_floats = attribute.input_type()?.number == crate::state::Number::Float;
        (holds_floats && attribute.fixed.is_none()).then_some(Self::Attribute { index: attribute.index, value })
    }
}

/// What a draw paints where it passes the target's own depth and stencil tests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rendering {
    pub pixels: u64,
    pub bounds: Rect,
    /// The least and the greatest value of each channel.
    pub low: Rgba,
    pub high: Rgba,
    /// The pixels whose red, green and blue are each at an end of their range.
    pub saturated: u64,
}

impl Rendering {
    /// Of the pixels that differ from `background`, in a picture with rows of `width`.
    pub fn of(picture: &[Rgba], width: usize, background: Rgba) -> Self {
        let (mut it, mut least, mut most) = (Self { low: [255; 4], ..Self::default() }, [usize::MAX; 2], [0; 2]);
        for (at, pixel) in picture.iter().enumerate().filter(|(_, pixel)| **pixel != background) {
            it.pixels += 1;
            it.saturated += u64::from(pixel[..3].iter().all(|part| !(3..253).contains(part)));
            it.low = std::array::from_fn(|channel| it.low[channel].min(pixel[channel]));
            it.high = std::array::from_fn(|channel| it.high[channel].max(pixel[channel]));
            let place = [at % width, at / width];
            least = [0, 1].map(|axis| least[axis].min(place[axis]));
            most = [0, 1].map(|axis| most[axis].max(place[axis]));
        }
        if it.pixels == 0 {
            return Self::default();
        }
        let [width, height] = [0, 1].map(|axis| (most[axis] - least[axis] + 1) as i32);
        Self { bounds: Rect { x: least[0] as i32, y: least[1] as i32, width, height }, ..it }
    }

    pub fn is_black(&self) -> bool {
        self.pixels > 0 && self.high[..3] == [0; 3]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub as_is: Rendering,
    pub changed: Rendering,
    /// The pixels in which the two differ.
    pub differing: u64,
    /// With [`Trial::over_target`]: the pixels of the target that the draw changes as it is. Then `as_is` has the draw
    /// alone and unblended, and `changed` is empty.
    pub altered: u64,
    /// False for a draw that writes only depth or stencil. Then pixels are only counted.
    pub has_colour: bool,
    /// With [`Change::DepthBuffer`]: the pixels where the draw covers a nearer one that was tried before it.
    pub behind_earlier: u64,
}

/// What a finding is where its experiment cannot be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untried {
    /// Nothing. Correct programs give the same suspicion, so a harmless one is not even a note.
    Dropped,
    Note,
    /// History or data give evidence of their own.
    Warning,
}

type Stake = Arc<dyn Fn(&Comparison) -> u64 + Send + Sync>;

#[derive(Clone)]
pub struct Trial {
    /// What is changed, as in "with GL_LIGHT0 enabled". Empty where the change is no correction worth telling.
    pub words: String,
    /// `None` if the change cannot be made.
    pub changes: Option<Vec<Change>>,
    /// Other stand-ins, each tried in place of `changes` if that shows no harm: one may look the same by chance.
    pub alternatives: Vec<Change>,
    /// What is changed for both pictures.
    pub given: Vec<Change>,
    /// Whether the background is what the target holds, so that painting the same colour again changes nothing.
    pub is_over_target: bool,
    pub untried: Untried,
    stake: Stake,
}

impl Trial {
    /// There is harm if the changes alter any pixel.
    pub fn of(changes: impl IntoIterator<Item = impl Into<Option<Change>>>) -> Self {
        let changes = changes.into_iter().map(Into::into).collect();
        let (words, given, stake) = (String::new(), Vec::new(), Arc::new(|it: &Comparison| it.differing));
        Self { words, changes, alternatives: Vec::new(), given, is_over_target: false, untried: Untried::Note, stake }
    }

    /// There is harm if the draw paints any pixel.
    pub fn shows() -> Self {
        Self::of([None::<Change>; 0]).at_stake(|it| if it.has_colour { it.as_is.pixels } else { 0 })
    }

    /// For a mistake that the data or history shows, and that may spoil a draw or hide it: there is harm unless all
    /// its writes are off.
    pub fn writes() -> Self {
        Self::shows().at_stake(|it| it.as_is.pixels.max(1)).untried(Untried::Warning)
    }

    /// For what collapses a draw: there is harm if it paints no pixel, though its writes are on.
    pub fn vanishes() -> Self {
        Self::shows().at_stake(|it| (it.as_is.pixels == 0).into()).untried(Untried::Warning)
    }

    pub fn enabling(capability: u32) -> Self {
        let words = format!("with {} enabled", glwhy_gl::registry::name(capability));
        Self::of([Change::Switch(capability, true)]).saying(words)
    }

    /// There is harm if a depth test would hide some of the draw: behind itself or, if `across_draws`, an earlier one.
    pub fn of_depth_test(across_draws: bool) -> Self {
        let stake = move |it: &Comparison| it.differing.max(if across_draws { it.behind_earlier } else { 0 });
        Self::of([Change::DepthBuffer]).at_stake(stake).saying("with a depth test")
    }

    /// For a uniform that holds the wrong value: there is harm if the picture depends on it.
    pub fn of_uniform(uniform: &Uniform) -> Self {
        let GlslType { rows, columns, opaque, number } = uniform.glsl_type;
        let part = if number == crate::state::Number::Float { 0.75 } else { 1.0 };
        let values = (0..).map(|at| if columns == 1 || at % rows == at / rows { part } else { 0.0 });
        // Another unit may hold a texture of another kind, which would fail the draw.
        Self::of([Change::uniform(uniform, 0, values).filter(|_| opaque.is_none())]).untried(Untried::Warning)
    }

    /// For a sampler that reads the wrong thing: there is harm if the picture depends on what it reads.
    pub fn of_sampler(sampled: &Sampled) -> Self {
        Self::of([Change::texture(sampled, [0xE0, 0x90, 0x50, 0xC0])]).untried(Untried::Warning)
    }

    /// For an attribute that is fed wrongly: there is harm if the picture depends on it, or if there is no picture.
    pub fn of_attribute(attribute: &Attribute) -> Self {
        // As coordinates, the first two lie on unlike squares of any chequered texture.
        let values = [[0.53, 0.53, 0.53, 1.0], [0.29, 0.71, 0.17, 1.0], [0.83, 0.07, 0.91, 0.6]];
        let mut changes = values.into_iter().filter_map(|value| Change::attribute(attribute, value));
        let Some(first) = changes.next() else { return Self::writes() };
        Self { alternatives: changes.collect(), ..Self::of([first]) }.or_if_unseen().untried(Untried::Warning)
    }

    /// For a mistake that can hide the whole draw, beyond what the changes bring back.
    pub fn or_if_unseen(self) -> Self {
        let stake = self.stake.clone();
        self.at_stake(move |it| stake(it).max((it.as_is.pixels == 0).into()))
    }

    /// There is harm if a draw that is nearly all black, white or pure colours is no longer so with the changes.
    pub fn if_saturated(self) -> Self {
        self.unblended().at_stake(|Comparison { as_is, changed, .. }| {
            let is_cured = as_is.saturated * 10 >= as_is.pixels * 8 && changed.saturated * 2 < as_is.saturated;
            if is_cured { as_is.saturated } else { 0 }
        })
    }

    /// There is harm if a draw that is all black is no longer so with the changes.
    pub fn if_blackened(self) -> Self {
        self.at_stake(|it| {
            if it.as_is.is_black() && it.changed.pixels > 0 && !it.changed.is_black() { it.as_is.pixels } else { 0 }
        })
    }

    /// Replaces the measure of harm, which counts pixels.
    pub fn at_stake(self, stake: impl Fn(&Comparison) -> u64 + Send + Sync + 'static) -> Self {
        Self { stake: Arc::new(stake), ..self }
    }

    pub fn saying(self, words: impl Into<String>) -> Self {
        Self { words: words.into(), ..self }
    }

    pub fn untried(self, untried: Untried) -> Self {
        Self { untried, ..self }
    }

    /// Compares the colours as the draw gives them.
    pub fn unblended(self) -> Self {
        Self { given: vec![Change::Switch(GL_BLEND, false)], ..self }
    }

    pub fn over_target(self) -> Self {
        Self { is_over_target: true, ..self }
    }

    /// Itself, and then one for each alternative.
    pub fn variants(&self) -> impl Iterator<Item = Self> {
        let others = self.alternatives.iter().map(|it| Self { changes: Some(vec![it.clone()]), ..self.clone() });
        std::iter::once(self.clone()).chain(others)
    }

    pub fn adds_depth(&self) -> bool {
        self.changes.iter().flatten().any(|change| matches!(change, Change::DepthBuffer))
    }

    pub fn pixels_at_stake(&self, comparison: &Comparison) -> u64 {
        (self.stake)(comparison)
    }
}

impl fmt::Debug for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Trial").field(&self.changes).finish()
    }
}

/// What a warning about a draw rests on.
#[derive(Clone, Debug, Default)]
pub enum Proof {
    /// [`Trial::shows`], for a draw. A dispatch has no picture, and its warning stands.
    #[default]
    Shows,
    Trial(Box<Trial>),
    /// It holds whatever this draw shows.
    Certain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// With the pixels at stake.
    Harm(u64),
    Harmless,
    /// With the rest of "it was not repeated, because".
    Untried(&'static str),
}

impl Diagnosis {
    /// Makes a warning about a draw depend on this experiment.
    pub fn tried(self, trial: Trial) -> Self {
        Self { proof: Proof::Trial(Box::new(trial)), ..self }
    }

    /// Spares a warning about a draw any experiment. It is for what no picture of this draw on this driver can excuse:
    /// undefined contents, a call with no effect, or a draw that cannot show at all.
    pub fn certain(self) -> Self {
        Self { proof: Proof::Certain, ..self }
    }

    /// What is left of a warning after its experiment.
    pub fn after_trial(self, trial: &Trial, outcome: Outcome) -> Option<Self> {
        let reason = match (outcome, trial.untried) {
            (Outcome::Harm(pixels), _) => {
                let proof = format!("{}, {} of this draw", trial.words, counted(pixels, "pixel"));
                return Some(self.note_if((!trial.words.is_empty()).then(|| proof + " would be different")));
            }
            (Outcome::Untried(_), Untried::Warning) => return Some(self),
            (_, Untried::Dropped) => return None,
            (Outcome::Harmless, _) => "an experiment showed no pixel that this spoils".to_owned(),
            (Outcome::Untried(why), _) => format!("its effect is not known: the draw was not repeated, because {why}"),
        };
        // It must not take in findings that have evidence, and a later draw may yet prove it.
        Some(Self { subjects: Vec::new(), ..self }.note(reason).severity(Severity::Note).provisional())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rendering_leaves_out_the_background() {
        let (none, red, grey) = ([7; 4], [255, 0, 0, 9], [90; 4]);
        let it = Rendering::of(&[none, none, none, none, red, none, none, none, grey], 3, none);
        assert_eq!((it.pixels, it.saturated, it.bounds), (2, 1, Rect { x: 1, y: 1, width: 2, height: 2 }));
        assert_eq!((it.low, it.high), ([90, 0, 0, 9], [255, 90, 90, 90]));
        assert_eq!(Rendering::of(&[none; 4], 2, none), Rendering::default());
    }

    #[test]
    fn only_harm_or_other_evidence_leaves_a_warning() {
        let after = |untried, outcome| {
            Diagnosis::new("").after_trial(&Trial::shows().untried(untried), outcome).map(|it| it.severity)
        };
        let outcomes = [Outcome::Harm(1), Outcome::Harmless, Outcome::Untried("")];
        let (warning, note) = (Some(None), Some(Some(Severity::Note)));
        assert_eq!(outcomes.map(|it| after(Untried::Dropped, it)), [warning, None, None]);
        assert_eq!(outcomes.map(|it| after(Untried::Note, it)), [warning, note, note]);
        assert_eq!(outcomes.map(|it| after(Untried::Warning, it)), [warning, note, warning]);
    }
}
