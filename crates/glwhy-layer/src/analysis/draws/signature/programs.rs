//! What a program reads, and which of its uniforms hold odd values.

use super::blocks::Blocks;
use super::part_of;
use crate::base::floats::Oddity;
use crate::base::memory::accepted;
use crate::base::name_map::NameMap;
use crate::tracker::{Change, Tracker};
use glwhy_checks::history::Setting;
use glwhy_checks::state::{Number, Program, Setter};
use glwhy_checks::{Call, View};
use glwhy_gl::consts::GL_TEXTURE_2D;
use glwhy_gl::{Arg, Family, Function, Kind, ObjectKind};
use glwhy_glsl::ShaderStage;

/// What a `glUniform*` function sets.
#[derive(Clone, Copy, Default)]
pub struct UniformForm {
    /// One number, which may be a switch.
    is_scalar: bool,
    /// A sampler's unit.
    is_integer: bool,
    takes_array: bool,
    location: Option<u8>,
}

impl UniformForm {
    /// Whether the call's location is -1, so that the driver reads none of its values.
    #[inline(always)]
    pub fn is_ignored(self, words: &[u64]) -> bool {
        self.location.and_then(|at| words.get(usize::from(at))).is_some_and(|&location| location as i32 == -1)
    }

    pub fn of(function: &'static Function) -> Self {
        let setter =
            (function.family == Family::Uniform).then(|| Setter::of(&Call { function, words: &[], result: 0 }));
        let Some(of) = setter.flatten().map(|setter| setter.glsl_type) else { return Self::default() };
        let is_scalar = of.components() == 1 && of.number != Number::Double;
        let location = function.position(Arg::Location).map(|at| at as u8);
        let takes_array = function.params.last().is_some_and(|param| param.kind == Kind::Pointer);
        Self { is_scalar, is_integer: is_scalar && of.number == Number::Int, takes_array, location }
    }
}

pub struct Sampler {
    /// Its program and location. Fixed function has none.
    uniform: Option<(u32, i32)>,
    /// Whether it is an element of an array, and not the first.
    is_later_element: bool,
    pub unit: u32,
    pub target: u32,
}

/// Of a program, of a pipeline's programs, or of fixed function.
#[derive(Default)]
pub struct ProgramFacts {
    pub kind: u64,
    pub samplers: Vec<Sampler>,
    pub blocks: Blocks,
}

/// The state of a program's uniforms, as far as it bears on a signature.
#[derive(Clone, Copy, Default)]
pub struct UniformState {
    /// Stands for which uniforms hold what oddity.
    pub oddities: u64,
    /// A bit for each location, folded, that was set to a scalar 0.
    pub zeros: u64,
}

#[derive(Default)]
struct Known {
    facts: Option<ProgramFacts>,
    uniforms: UniformState,
    odd: Vec<(i32, Oddity)>,
}

#[derive(Default)]
pub struct Programs {
    by_name: NameMap<Known>,
    /// With the names of its programs. Pipeline 0 is fixed function.
    pipelines: Vec<(u32, Vec<u32>, ProgramFacts)>,
    /// Whether any uniform has held an odd value.
    has_odd: bool,
}

impl Programs {
    #[inline(always)]
    pub fn facts(&mut self, tracker: &mut Tracker, name: u32) -> (&mut ProgramFacts, UniformState) {
        if name == 0 {
            return self.of_pipeline(tracker);
        }
        let known = self.by_name.or_default(name);
        (known.facts.get_or_insert_with(|| read_program(tracker, name)), known.uniforms)
    }

    #[inline(never)]
    fn of_pipeline(&mut self, tracker: &mut Tracker) -> (&mut ProgramFacts, UniformState) {
        const MAX_PIPELINES: usize = 256;
        let pipeline = tracker.history.settings.get(Setting::ProgramPipeline).map_or(0, |bound| bound.name);
        let at = self.pipelines.iter().position(|known| known.0 == pipeline).unwrap_or_else(|| {
            self.pipelines.truncate(MAX_PIPELINES - 1);
            self.pipelines.push(tracker.view(|view| {
                let programs: Vec<_> =
                    ShaderStage::ALL.into_iter().filter_map(|it| view.pipeline_program(it)).collect();
                (pipeline, programs.iter().map(|program| program.name).collect(), read(view, &programs))
            }));
            self.pipelines.len() - 1
        });
        let (_, names, facts) = &mut self.pipelines[at];
        let states = names.iter().filter_map(|&name| self.by_name.get(name)).map(|known| known.uniforms);
        let joined = states.fold(UniformState::default(), |all, one| UniformState {
            oddities: super::mix(all.oddities, one.oddities),
            zeros: super::mix(all.zeros, one.zeros),
        });
        (facts, joined)
    }

    pub fn forget(&mut self, (kind, name): Change) {
        if kind == ObjectKind::Program {
            self.by_name.remove(name);
        }
        let uses = |pipeline: u32, programs: &[u32]| {
            if kind == ObjectKind::Program { programs.contains(&name) } else { pipeline == name }
        };
        self.pipelines.retain(|(pipeline, programs, _)| !uses(*pipeline, programs));
    }

    pub fn forget_all(&mut self) {
        *self = Self::default();
    }

    #[inline(always)]
    pub fn minds(&self, form: UniformForm) -> bool {
        self.has_odd || form.is_scalar
    }

    #[inline(always)]
    pub fn note_uniform(&mut self, form: UniformForm, uniform: (u32, i32), words: &[u64], oddity: Option<Oddity>) {
        if oddity.is_some() || self.has_odd {
            self.note_oddity(uniform, oddity);
        }
        if form.is_scalar && uniform.1 >= 0 {
            self.note_scalars(form, uniform, words);
        }
    }

    #[inline(never)]
    fn note_oddity(&mut self, (program, location): (u32, i32), oddity: Option<Oddity>) {
        self.has_odd = true;
        let known = self.by_name.or_default(program);
        if oddity.is_some() || !known.odd.is_empty() {
            known.odd.retain(|odd| odd.0 != location);
            known.odd.extend(oddity.map(|oddity| (location, oddity)));
            known.uniforms.oddities = known.odd.iter().map(part_of).fold(0, u64::wrapping_add);
        }
    }

    #[inline(never)]
    fn note_scalars(&mut self, form: UniformForm, (program, location): (u32, i32), words: &[u64]) {
        let (count, last) = match *words {
            [.., count, address] if form.takes_array => (count as i32, address),
            [.., value] => (1, value),
            [] => return,
        };
        let value = |element: i32| match form.takes_array {
            // SAFETY: it is asked only for the first element, and for those that the uniform has.
            true => unsafe { accepted::<u32>(last, i64::from(element) + 1) }.last().copied().unwrap_or(0),
            false => last as u32,
        };
        if count < 1 {
            return;
        }
        let known = self.by_name.or_default(program);
        let bit = 1_u64 << (location % 64);
        known.uniforms.zeros = if value(0) == 0 { known.uniforms.zeros | bit } else { known.uniforms.zeros & !bit };
        let all_facts = known.facts.iter_mut().chain(self.pipelines.iter_mut().map(|pipeline| &mut pipeline.2));
        for samplers in all_facts.filter(|_| form.is_integer).map(|facts| &mut facts.samplers) {
            // The elements of one array are listed in a row, and a count may reach past its end.
            let Some(first) = samplers.iter().position(|it| it.uniform == Some((program, location))) else { continue };
            for (element, sampler) in (0..count).zip(&mut samplers[first..]) {
                if element > 0 && !sampler.is_later_element {
                    break;
                }
                sampler.unit = value(element);
            }
        }
    }
}

#[cold]
#[inline(never)]
fn read_program(tracker: &mut Tracker, name: u32) -> ProgramFacts {
    tracker.view(|view| read(view, view.program_named(name).as_slice()))
}

fn read<'a>(view: View<'a>, programs: &[Program<'a>]) -> ProgramFacts {
    let sampled = programs.iter().flat_map(|program| view.sampled_by(program));
    let samplers = sampled.filter_map(|sampled| {
        let uniform = sampled.uniform?;
        let is_later_element = uniform.location != uniform.first_location;
        let uniform = Some((uniform.program, uniform.location));
        Some(Sampler { uniform, is_later_element, unit: sampled.unit, target: sampled.texture.target })
    });
    let fixed_units = 0..if programs.is_empty() && view.has_fixed_texturing() { 2 } else { 0 };
    let fixed = fixed_units.map(|unit| Sampler { uniform: None, is_later_element: false, unit, target: GL_TEXTURE_2D });
    let state = |program: &Program| (program.name, program.last_link().map(|link| link.order), program.is_linked());
    let blocks = Blocks::of(programs);
    ProgramFacts {
        kind: part_of((programs.iter().map(state).collect::<Vec<_>>(), blocks.points().collect::<Vec<_>>())),
        samplers: samplers.chain(fixed).collect(),
        blocks,
    }
}
