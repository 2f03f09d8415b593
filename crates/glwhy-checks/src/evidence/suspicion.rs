//! Cheap signs that one draw deserves an experiment, although the frame shows other things.

use crate::state::{Matrix, Number, Uniform};
use crate::{Draw, Past};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;

/// Whether one input that places a draw turns it inside out.
#[derive(Clone, Debug)]
pub struct Handedness {
    /// As a message names it.
    pub input: String,
    /// The sign of its determinant, or of the product of a scale's parts.
    pub is_negative: bool,
    /// Whether it can only be a mirror if negative. A projection is negative as a rule.
    pub places_model: bool,
    pub set_by: Option<Past>,
}

pub(crate) const MATRIX_CALLS: &[Family] =
    &[Family::Translate, Family::Rotate, Family::Scale, Family::MultMatrix, Family::LoadMatrix, Family::LoadIdentity];

/// Whether a matrix has the form that `glOrtho` gives, which turns z round and mirrors nothing on the screen.
fn is_orthographic(matrix: &Matrix) -> bool {
    let is_diagonal = (0..3).all(|column| (0..3).all(|row| row == column || matrix.at(column, row) == 0.0));
    is_diagonal && matrix.at(2, 2) < 0.0
}

impl<'a> Draw<'a> {
    /// The plain uniforms that a stage reads.
    pub fn uniforms_of(&self, stages: &[ShaderStage]) -> Vec<Uniform<'_, 'a>> {
        let Some(program) = self.program() else { return Vec::new() };
        let wanted = program.shaders().iter().filter(|it| it.source.stage().is_some_and(|it| stages.contains(&it)));
        let facts: Vec<_> = wanted.filter_map(|shader| shader.facts()).collect();
        let is_read = |uniform: &Uniform| facts.iter().any(|facts| facts.uses(uniform.root_name()));
        program.all_uniforms().filter(|uniform| uniform.glsl_type.opaque.is_none()).filter(is_read).collect()
    }

    /// Whether the triangles that culling removes are those that appear clockwise. `None` if it removes none or all.
    pub fn culls_clockwise(&self) -> Option<bool> {
        let mode =
            self.uint(GL_CULL_FACE_MODE).filter(|&it| it != GL_FRONT_AND_BACK && self.is_enabled(GL_CULL_FACE))?;
        Some((mode == GL_BACK) == (self.uint(GL_FRONT_FACE)? == GL_CCW))
    }

    /// Of each matrix and scale that may place the draw.
    pub fn handedness(&self) -> Vec<Handedness> {
        let matrices = self.placing_matrices();
        let has_projection = matrices.iter().any(|(_, it)| !it.is_affine() || is_orthographic(it));
        let of_uniform = |uniform: Uniform| {
            let is_float = uniform.glsl_type.number == Number::Float;
            let is_scale = || uniform.program.globals(uniform.name()).all(|it| it.is_only_multiplied());
            let (volume, places_model) = match uniform.matrix() {
                _ if !is_float || !self.is_placed_by(uniform.name()) => return None,
                Some(it) if !it.is_affine() || is_orthographic(&it) => (it.determinant(), false),
                // With no other matrix to project, one that turns z round is an orthographic view.
                Some(it) => (it.determinant(), has_projection || it.at(2, 2) > 0.0),
                None if is_scale() => (uniform.values()?.into_iter().map(f64::from).product(), false),
                None => return None,
            };
            let (input, set_by) = (uniform.to_string(), uniform.set_by().cloned());
            (volume != 0.0).then_some(Handedness { input, is_negative: volume < 0.0, places_model, set_by })
        };
        let uniforms = self.program().into_iter().flat_map(|program| program.all_uniforms());
        let fixed = self.uses_fixed_matrices().then(|| self.fixed_matrix(GL_MODELVIEW_MATRIX)).flatten();
        let fixed = fixed.map(|matrix| Handedness {
            input: "the modelview matrix".to_owned(),
            is_negative: matrix.determinant() < 0.0,
            places_model: self.fixed_matrix(GL_PROJECTION_MATRIX).is_some_and(|it| it.at(0, 0) * it.at(1, 1) > 0.0)
                && matrix.is_affine()
                && matrix.at(2, 2) > 0.0,
            set_by: self.history.last(Family::Scale).or(self.history.last_of(MATRIX_CALLS)).cloned(),
        });
        uniforms.filter(|uniform| uniform.variable.size == 1).filter_map(of_uniform).chain(fixed).collect()
    }

    /// The input that mirrors this draw, given the inputs of a like draw that shows with the same culling.
    pub fn mirroring(&self, shown: Option<&[Handedness]>) -> Option<Handedness> {
        let culls_clockwise = self.culls_clockwise()?;
        // A program that chooses the front face after it has mirrored knows of the matter.
        let chosen = self.history.last(Family::FrontFace).filter(|past| past.frame == self.history.frame);
        let is_heeded =
            |own: &Handedness| chosen.zip(own.set_by.as_ref()).is_some_and(|(chosen, set)| chosen.is_after(set));
        self.handedness().into_iter().filter(|own| !is_heeded(own)).find(|own| {
            match shown.and_then(|it| it.iter().find(|it| it.input == own.input)) {
                Some(other) => other.is_negative != own.is_negative,
                None => own.places_model && own.is_negative && culls_clockwise,
            }
        })
    }

    /// Whether the vertex shader sets z from w, as a sky's does.
    pub fn aims_at_far_plane(&self) -> bool {
        self.last_vertex_stage().and_then(|shader| shader.facts()).is_some_and(|facts| facts.takes_z_from_w())
    }

    /// Whether half of what blending needs was set up, and the other half never.
    pub fn half_sets_blending(&self) -> bool {
        let factors = [Family::BlendFunc, Family::BlendFuncSeparate, Family::BlendFunci, Family::BlendFuncSeparatei];
        let is_set_up = self.history.last_of(&factors).is_some();
        self.history.is_complete
            && match self.is_enabled(GL_BLEND) {
                true => !is_set_up && self.uint(GL_BLEND_DST_RGB) == Some(GL_ZERO),
                false => {
                    is_set_up
                        && self.switched(GL_BLEND).is_none()
                        && self.uint(GL_BLEND_DST_RGB).is_some_and(|factor| factor != GL_ZERO)
                }
            }
    }

    /// Whether the fragment shader reads nothing that the program sets, so that its output never changes.
    pub fn has_constant_colour(&self) -> bool {
        self.facts_of(ShaderStage::Fragment).is_some_and(|facts| facts.reads_only_plain_uniforms())
            && self.uniforms_of(&[ShaderStage::Fragment]).iter().all(Uniform::is_never_set)
    }

    /// Whether the fragment shader reads a uniform that no call set.
    pub fn has_unfed_colour(&self) -> bool {
        self.uniforms_of(&[ShaderStage::Fragment]).iter().any(Uniform::is_never_set)
    }
}
