//! Which of a draw's inputs decide where it lands.

use crate::Draw;
use crate::state::{Attribute, Matrix, Uniform, root_name};
use glwhy_gl::Api;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use glwhy_glsl::facts::Facts;

impl<'a> Draw<'a> {
    /// Of the program's first shader of a stage.
    pub fn facts_of(&self, stage: ShaderStage) -> Option<Facts<'a>> {
        self.stage(stage)?.facts()
    }

    /// Whether the vertex shader may pass this test. True also where it is unknown or not understood.
    pub fn vertex_stage_may(&self, test: impl Fn(Facts) -> bool) -> bool {
        let Some(program) = self.program() else { return self.attributes().iter().any(|it| it.fixed.is_none()) };
        let mut shaders = program.shaders().iter().filter(|shader| shader.source.stage() == Some(ShaderStage::Vertex));
        program.shaders().is_empty() || shaders.any(|it| it.facts().is_none_or(&test))
    }

    /// Whether the vertex shader may use one of these variables or functions.
    pub fn vertex_stage_may_use(&self, names: &[&str]) -> bool {
        self.vertex_stage_may(|facts| names.iter().any(|name| facts.uses(name)))
    }

    /// Whether the vertex shader's variable of this name goes into the position.
    pub fn is_placed_by(&self, name: &str) -> bool {
        let variable = self.facts_of(ShaderStage::Vertex).and_then(|facts| facts.global(root_name(name)));
        variable.is_some_and(|it| it.goes_into_position())
    }

    /// False only if that variable is known to have no bearing on the position.
    pub fn may_be_moved_by(&self, name: &str) -> bool {
        let moves = |facts: Facts| facts.global(root_name(name)).is_some_and(|it| it.may_move_position());
        self.stage(ShaderStage::Vertex).is_some_and(|shader| shader.facts().is_none_or(moves))
    }

    pub fn is_position(&self, attribute: &Attribute) -> bool {
        match (attribute.fixed, &attribute.input) {
            (Some(array), _) => array.capability == GL_VERTEX_ARRAY,
            (None, input) => input.as_ref().is_some_and(|input| self.is_placed_by(&input.name)),
        }
    }

    /// The matrix uniforms that go into the position.
    pub fn placing_matrices(&self) -> Vec<(Uniform<'_, 'a>, Matrix)> {
        let matrices = self.program().into_iter().flat_map(|program| program.matrices());
        matrices.filter(|(uniform, _)| self.is_placed_by(uniform.name())).collect()
    }

    /// Whether the fixed-function matrices place the vertices.
    pub fn uses_fixed_matrices(&self) -> bool {
        let built_ins = ["gl_ModelViewMatrix", "gl_ModelViewProjectionMatrix", "gl_ProjectionMatrix", "ftransform"];
        self.profile().api == Api::Compatibility
            && match self.stage(ShaderStage::Vertex) {
                Some(shader) => shader.facts().is_some() && self.vertex_stage_may_use(&built_ins),
                None => !self.has_foreign_stages(),
            }
    }

    pub fn fixed_matrix(&self, name: u32) -> Option<Matrix> {
        Some(Matrix::new(4, 4, &self.floats::<16>(name)?))
    }

    /// Whether no matrix gives perspective, as in a picture made of layers.
    pub fn is_flat(&self) -> bool {
        let fixed = self.uses_fixed_matrices().then(|| self.fixed_matrix(GL_PROJECTION_MATRIX)).flatten();
        let own = self.program().into_iter().flat_map(|program| program.matrices()).map(|(_, matrix)| matrix);
        let has_blocks = self.program().is_some_and(|it| !it.variables(crate::Interface::UniformBlock).is_empty());
        !has_blocks && own.chain(fixed).all(|matrix| matrix.is_affine())
    }

    /// Whether no uniform can move the draw, so that it is not merely out of sight just now.
    pub fn is_fixed_on_screen(&self) -> bool {
        self.last_vertex_stage().is_some_and(|shader| {
            shader.source.stage() == Some(ShaderStage::Vertex)
                && shader.facts().is_some_and(|facts| !facts.declares_uniforms())
                && !self.uses_fixed_matrices()
        })
    }
}
