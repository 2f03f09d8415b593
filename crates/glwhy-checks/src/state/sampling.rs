//! The textures that a draw samples.

use super::{GlslType, Image, Incomplete, Opaque, Program, Texture};
use crate::history::{Part, Setting};
use crate::{Call, Past, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Api, Func, ObjectKind};
use std::cell::OnceCell;

/// An active sampler uniform, or one element of an array of them.
#[derive(Clone, Debug)]
pub struct SamplerUniform {
    pub program: u32,
    /// With its index, for an element.
    pub name: String,
    pub location: i32,
    /// That of element 0, and otherwise `location`.
    pub first_location: i32,
    pub is_element: bool,
    pub glsl_type: GlslType,
}

/// One texture that a draw reads, and how it comes to.
pub struct Sampled<'a> {
    pub(super) view: View<'a>,
    /// `None` in fixed function.
    pub uniform: Option<SamplerUniform>,
    /// Counted from 0.
    pub unit: u32,
    /// Name 0 where nothing is bound.
    pub texture: Texture<'a>,
    /// The sampler object on the unit, or 0.
    pub sampler: u32,
    flaw: OnceCell<Option<Incomplete>>,
}

/// The targets that fixed function can enable, in the order in which one overrides the next.
pub const FIXED_TARGETS: [u32; 5] =
    [GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_2D, GL_TEXTURE_1D];

impl<'a> View<'a> {
    /// What the samplers of a draw's or dispatch's programs read, or else what fixed function does.
    pub fn sampled_textures(&self, call: &Call, program: Option<&Program<'a>>) -> Vec<Sampled<'a>> {
        match (program, program.is_none().then(|| self.pipeline()).flatten()) {
            (Some(program), _) => self.sampled_by(program),
            (None, Some(_)) => self.programs_run_by(call).iter().flat_map(|it| self.sampled_by(it)).collect(),
            (None, None) => self.sampled_by_fixed_function(),
        }
    }

    pub fn sampled_by(&self, program: &Program<'a>) -> Vec<Sampled<'a>> {
        let mut sampled = Vec::new();
        for (variable, glsl_type) in program.uniforms() {
            let Some(Opaque::Sampler { target, .. }) = glsl_type.opaque else { continue };
            sampled.extend((0..variable.size).filter_map(|index| {
                let (name, location) = match variable.name.strip_suffix("[0]") {
                    Some(array) if index > 0 => {
                        let name = format!("{array}[{index}]");
                        let location = self.driver.location(Func::GetUniformLocation, program.name, &name)?;
                        (name, location)
                    }
                    _ => (variable.name.clone(), variable.location),
                };
                let unit = program.unit(location)?;
                let (first_location, is_element) = (variable.location, variable.size > 1);
                let uniform =
                    SamplerUniform { program: program.name, name, location, first_location, is_element, glsl_type };
                self.sampled(Some(uniform), unit, target)
            }));
        }
        sampled
    }

    /// Whether fragments are coloured by the fixed-function pipeline, given that no GLSL program is in use.
    pub fn has_fixed_texturing(&self) -> bool {
        let profile = self.profile();
        let has_assembly =
            || profile.has_extension("GL_ARB_fragment_program") && self.is_enabled(GL_FRAGMENT_PROGRAM_ARB);
        profile.api == Api::Compatibility && !has_assembly()
    }

    fn sampled_by_fixed_function(&self) -> Vec<Sampled<'a>> {
        if !self.has_fixed_texturing() {
            return Vec::new();
        }
        let units = (0..self.uint(GL_MAX_TEXTURE_UNITS).unwrap_or(1))
            .filter(|&unit| unit == 0 || self.history.set(Setting::ActiveUnit).is_some());
        let enabled = |unit| {
            let is_on = |target: &u32| self.driver.test(Scope::Unit(unit), Func::IsEnabled, &[*target]) == Some(1);
            self.sampled(None, unit, FIXED_TARGETS.into_iter().find(is_on)?)
        };
        units.filter_map(enabled).collect()
    }

    /// A texture as it would be sampled with no sampler object.
    pub fn sampled_alone(&self, texture: Texture<'a>) -> Sampled<'a> {
        self.sampled_through(texture, 0)
    }

    /// The same, with the parameters of a sampler object, unless that is 0.
    pub fn sampled_through(&self, texture: Texture<'a>, sampler: u32) -> Sampled<'a> {
        Sampled { view: *self, uniform: None, unit: self.active_unit(), texture, sampler, flaw: OnceCell::new() }
    }

    fn sampled(&self, uniform: Option<SamplerUniform>, unit: u32, target: u32) -> Option<Sampled<'a>> {
        let ask = || self.driver.ask(Scope::Unit(unit), Func::GetIntegerv, &[GL_SAMPLER_BINDING]);
        let sampler = self.driver.has(Func::BindSampler).then(ask).flatten().map_or(0, |answer| answer.uint());
        let texture = self.texture_on(unit, target)?;
        Some(Sampled { view: *self, uniform, unit, texture, sampler, flaw: OnceCell::new() })
    }
}

impl<'a> Sampled<'a> {
    /// Who reads: "`albedo`", or "fixed-function texturing".
    pub fn reader(&self) -> String {
        self.uniform.as_ref().map_or_else(|| "fixed-function texturing".to_owned(), |it| format!("`{}`", it.name))
    }

    /// Why the texture is incomplete. `None` if it is complete, or if that cannot be told.
    pub fn flaw(&self) -> Option<Incomplete> {
        *self.flaw.get_or_init(|| self.find_flaw())
    }

    /// The base level, of the first face.
    pub fn image(&self) -> Option<Image> {
        self.texture.image(self.texture.first_face(), self.texture.level_range().0)
    }

    /// A filter, wrap mode or comparison: the sampler object's if there is one, or else the texture's.
    pub fn parameter(&self, name: u32) -> Option<u32> {
        match self.sampler {
            0 => self.texture.parameter(name).map(|value| value as u32),
            sampler => Some(self.view.ask(Func::GetSamplerParameteriv, &[sampler, name])?.uint()),
        }
    }

    /// The title of the object that [`parameter`](Self::parameter) reads.
    pub fn parameter_owner(&self) -> String {
        match self.sampler {
            0 => self.texture.to_string(),
            sampler => self.view.title(ObjectKind::Sampler, sampler),
        }
    }

    pub fn parameter_set_at(&self, name: u32) -> Option<&'a Past> {
        match self.sampler {
            0 => self.texture.history(),
            sampler => self.view.object(ObjectKind::Sampler, sampler),
        }?
        .part(Part::Parameter(name))
    }

    /// The last call that bound a texture, or none, where this one is.
    pub fn bound_at(&self) -> Option<&'a Past> {
        self.view.history.set(Setting::Texture(self.unit, self.texture.target))
    }

    /// The call that gave the sampler uniform its unit.
    pub fn unit_set_at(&self) -> Option<&'a Past> {
        let uniform = self.uniform.as_ref()?;
        let program = self.view.object(ObjectKind::Program, uniform.program)?;
        program.part(Part::Uniform(uniform.location)).or_else(|| program.part(Part::Uniform(uniform.first_location)))
    }
}
