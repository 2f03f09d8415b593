//! Which draws are worth a look in a frame that shows other things. Nothing here draws or reads a pixel.

use glwhy_checks::Draw;
use glwhy_checks::evidence::{Handedness, Stale};
use glwhy_checks::frame::Target;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use rustc_hash::FxHashMap;
use std::hash::BuildHasher;

/// What is odd about a draw, if it should turn out to leave no mark.
#[derive(Default)]
pub struct Signs {
    pub stale: Option<Stale>,
    pub mirror: Option<Handedness>,
    /// Draws like it differ in handedness, and it is not yet known which hand shows.
    pub is_odd_handed: bool,
    /// Nothing moves it or changes its alpha, so it is not just out of sight for now.
    pub is_constant: bool,
    /// It may land at the very depth that is there.
    pub may_tie: bool,
    pub half_sets_blending: bool,
}

impl Signs {
    pub fn any(&self) -> bool {
        self.calls_for_experiment() || self.is_odd_handed || self.may_tie || self.half_sets_blending
    }

    pub fn calls_for_experiment(&self) -> bool {
        self.stale.is_some() || self.mirror.is_some() || self.is_constant
    }
}

/// What a program's source says, read once.
#[derive(Clone, Copy)]
struct Traits {
    is_fixed_on_screen: bool,
    aims_at_far_plane: bool,
    has_constant_colour: bool,
}

/// The inputs of the draws of one program under one kind of culling.
struct Hands {
    inputs: Vec<Handedness>,
    is_shown: bool,
    /// Whether both hands have been seen, and neither to show.
    is_mixed: bool,
}

#[derive(Default)]
pub struct SignReader {
    traits: FxHashMap<u32, Traits>,
    hands: FxHashMap<(u32, bool), Hands>,
}

fn program_name(draw: &Draw) -> u32 {
    draw.program().map_or(0, |program| program.name)
}

fn staleness(draw: &Draw, target: &mut Target) -> Option<Stale> {
    let is_new_picture = target.clears.iter().any(|clear| clear.bit == GL_COLOR_BUFFER_BIT);
    let is_due = |bit| is_new_picture || target.clears.iter().any(|clear| clear.bit == bit);
    let compares = |function: Option<u32>| function.is_some_and(|it| !matches!(it, GL_ALWAYS | GL_NEVER));
    // A shadow map has no colour whose clear would start its frame.
    let is_bare = || !target.surface.has_colour() && draw.last_clear(GL_DEPTH_BUFFER_BIT).is_none();
    if target.depth_writer.is_none()
        && compares(draw.depth_test())
        && (is_due(GL_DEPTH_BUFFER_BIT) || is_bare())
        && let Some(stale) = draw.staleness(GL_DEPTH_BUFFER_BIT, &target.clears)
    {
        return Some(stale);
    }
    let reads_stencil = || draw.uint(GL_STENCIL_VALUE_MASK).is_some_and(|mask| mask & 0xFF != 0);
    if target.is_stencil_judged || !compares(draw.stencil_test()) || !is_due(GL_STENCIL_BUFFER_BIT) || !reads_stencil()
    {
        return None;
    }
    target.is_stencil_judged = true;
    draw.staleness(GL_STENCIL_BUFFER_BIT, &target.clears).filter(|_| target.is_stencil_written)
}

impl SignReader {
    /// `shapes` gathers what the frame's draws drew.
    pub fn read(&mut self, draw: &Draw, target: &mut Target, shapes: &mut Vec<(u64, u32)>) -> Signs {
        let mut signs = Signs { stale: staleness(draw, target), ..Signs::default() };
        if !target.surface.has_colour() {
            return signs;
        }
        let program = program_name(draw);
        if let Some(culls_clockwise) = draw.culls_clockwise() {
            let first = || Hands { inputs: draw.handedness(), is_shown: false, is_mixed: false };
            let hands = self.hands.entry((program, culls_clockwise)).or_insert_with(first);
            signs.mirror = draw.mirroring(hands.is_shown.then_some(&hands.inputs));
            hands.is_mixed |= !hands.is_shown && draw.mirroring(Some(&hands.inputs)).is_some();
            signs.is_odd_handed = hands.is_mixed;
        }
        let is_blended = draw.is_enabled(GL_BLEND);
        let is_strict = matches!(draw.depth_test(), Some(GL_LESS | GL_GREATER));
        let is_cleared = target.clears.iter().any(|clear| clear.bit == GL_COLOR_BUFFER_BIT);
        if is_strict || (is_blended && is_cleared) {
            let traits = *self.traits.entry(program).or_insert_with(|| Traits {
                is_fixed_on_screen: draw.is_fixed_on_screen(),
                aims_at_far_plane: draw.aims_at_far_plane(),
                has_constant_colour: draw.stage(ShaderStage::Fragment).is_some() && draw.has_constant_colour(),
            });
            let shape = rustc_hash::FxBuildHasher.hash_one((draw.vertex_array(), draw.call.to_string()));
            let is_second_pass = shapes.iter().any(|&(known, by)| known == shape && (by != program || is_blended));
            shapes.push((shape, program));
            signs.is_constant = is_blended && is_cleared && traits.has_constant_colour;
            signs.may_tie = is_strict
                && (traits.aims_at_far_plane
                    || traits.is_fixed_on_screen
                    || (target.depth_writer.is_some() && (is_second_pass || draw.is_flat())));
        }
        signs.half_sets_blending = target.surface.is_window() && draw.half_sets_blending();
        signs
    }

    /// Keeps the handedness of a visible draw. A later one with this program and culling is mirrored if it differs.
    pub fn shown(&mut self, draw: &Draw) {
        let hands = draw.culls_clockwise().and_then(|culling| self.hands.get_mut(&(program_name(draw), culling)));
        if let Some(hands) = hands.filter(|hands| !hands.is_shown) {
            *hands = Hands { inputs: draw.handedness(), is_shown: true, is_mixed: false };
        }
    }
}
