//! A dispatch with the guarded copy, which reports through a storage buffer.

use super::memory::PrivateMemory;
use super::{Faulty, Guarded, GuardedProgram, Results, Sample};
use crate::replay::own_buffer::OwnBuffer;
use crate::replay::program_copy::ProgramCopy;
use crate::replay::undo::Undo;
use glwhy_checks::Draw;
use glwhy_checks::evidence::Invocation;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::Site;
use glwhy_glsl::sanitize::protocol::{Controls, Mode, NO_SITE, Tally};
use std::cell::Cell;

/// The fields are dropped in the reverse of the order in which they changed GL's state.
pub struct GuardedDispatch<'a, 'r> {
    copy: ProgramCopy<'a>,
    tally: (OwnBuffer, Undo<'a>),
    memory: PrivateMemory<'a>,
    program: &'r GuardedProgram,
    repeat: &'r dyn Fn(),
    runs: Cell<u64>,
}

impl<'a, 'r> GuardedDispatch<'a, 'r> {
    /// The error is the rest of "not examined, because".
    pub fn new(
        undo: &Undo<'a>,
        draw: &Draw,
        program: &'r GuardedProgram,
        repeat: &'r dyn Fn(),
    ) -> Result<Self, &'static str> {
        const REFUSED: &str = "its state cannot be given to the guarded copy";
        let (memory, mut binding) = (PrivateMemory::new(undo, draw, true)?, undo.nested());
        let point = (GL_SHADER_STORAGE_BUFFER, program.binding);
        let is_free = draw.program().is_some_and(|it| it.blocks().all(|it| (it.target, it.binding) != point));
        let tally = is_free
            .then(|| OwnBuffer::bind(&mut binding, draw, point, 4 * Tally::WORDS as u64))
            .flatten()
            .ok_or(REFUSED)?;
        let copy = program.enter(undo, draw).ok_or(REFUSED)?;
        Ok(Self { copy, tally: (tally, binding), memory, program, repeat, runs: Cell::new(0) })
    }

    fn run(&self, controls: Controls, asked: u32) -> Option<Tally> {
        let undo = &self.copy.undo;
        self.runs.update(|runs| runs + 1);
        self.memory.refill()?;
        self.tally.0.write(undo, &Tally::start(asked))?;
        self.program.set(undo, &controls);
        undo.attempt(self.repeat)?;
        self.memory.barrier();
        self.tally.0.read(undo, |words| words.try_into().ok().map(Tally::of))?
    }
}

impl Guarded for GuardedDispatch<'_, '_> {
    fn may_have_fault(&self, _: u32) -> Option<bool> {
        Some(true)
    }

    fn first_fault(&self, _: ShaderStage, after: u32) -> Option<Option<Faulty>> {
        let site = self.run(Controls { after, ..Controls::default() }, u32::MAX)?.site;
        Some((site < NO_SITE).then_some(Faulty { site, pixels: None }))
    }

    fn outputs(&self) -> Vec<String> {
        vec!["what the dispatch stores".to_owned()]
    }

    fn results(&self, controls: Controls, _: usize, is_unset: bool) -> Option<Results> {
        let controls = Controls { mode: Mode::Picture, used: [true, true, true, !is_unset], ..controls };
        let (tally, (digest, not_finite)) = (self.run(controls, u32::MAX)?, self.memory.digest()?);
        let (digest, not_finite) = (digest ^ u64::from(tally.digest), not_finite + u64::from(tally.not_finite));
        Some(Results { pixels: Vec::new(), digest, not_finite })
    }

    fn sample(&self, site: &Site, _: Option<usize>) -> Option<Sample> {
        let controls = Controls { after: site.number - 1, ..Controls::default() };
        let all = self.run(controls, u32::MAX)?;
        if all.count == 0 {
            return Some(Sample { invocation: Invocation::Unknown, operands: Vec::new(), count: None });
        }
        let asks = (0..site.fault.operands().max(1))
            .map(|at| self.run(Controls { operand: Some(at), ..controls }, all.invocation));
        let answers: Vec<_> = asks.collect::<Option<_>>()?;
        let operands = answers.iter().map(|it| f32::from_bits(it.operand)).collect();
        Some(Sample { invocation: Invocation::Compute(answers[0].id), operands, count: Some(all.count.into()) })
    }

    fn runs(&self) -> u64 {
        self.runs.get()
    }
}
