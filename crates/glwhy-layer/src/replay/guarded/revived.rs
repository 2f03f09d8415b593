//! Uniforms that the driver dropped from a program, and that its guarded copy reads. GL has kept no value for them.

use crate::replay::own_program::move_samplers;
use crate::replay::undo::Undo;
use crate::replay::uniform_value::UniformValue;
use glwhy_checks::history::Part;
use glwhy_checks::state::{GlslType, Program, Setter, root_name};
use glwhy_gl::{Arg, Family, Kind};

pub struct Revived {
    /// As GL spells it.
    name: String,
    location: i32,
    glsl_type: GlslType,
    is_array: bool,
}

/// What the program has tried to give a uniform.
enum Given {
    Nothing,
    Value(UniformValue),
    Unknown,
}

/// Also moves the samplers among them off unit 0, where one of another type would make GL refuse the draw.
pub fn find(undo: &Undo, original: &Program, copy: &Program) -> Vec<Revived> {
    let is_kept = |of_copy: &glwhy_checks::Variable| {
        of_copy.name.starts_with("glwhy_")
            || original.uniforms().any(|(it, _)| it.name == of_copy.name && it.size >= of_copy.size)
    };
    let revived: Vec<_> = copy.all_uniforms().filter(|it| !is_kept(it.variable)).collect();
    move_samplers(undo, copy, &revived);
    let of = |it: &glwhy_checks::state::Uniform| Revived {
        name: it.variable.name.clone(),
        location: it.variable.location,
        glsl_type: it.glsl_type,
        is_array: it.is_array(),
    };
    revived.iter().map(of).collect()
}

impl Revived {
    pub fn root_name(&self) -> &str {
        root_name(&self.name)
    }

    pub fn is_known(&self, original: &Program) -> bool {
        !matches!(self.given(original), Given::Unknown)
    }

    /// The copy must be in use.
    pub fn set(&self, undo: &Undo, original: &Program) {
        if let Given::Value(value) = self.given(original) {
            // SAFETY: `Undo`'s promise.
            unsafe { value.write(undo.gl, self.location) };
        }
    }

    /// History keeps the last call with location -1. That is known to be for this uniform if no other lookup failed.
    fn given(&self, original: &Program) -> Given {
        let history = original.view().history;
        let lists_uniforms = history.last_of(&[
            Family::GetActiveUniform,
            Family::GetProgramResourceLocation,
            Family::GetProgramResourceName,
        ]);
        let is_seen =
            history.is_complete && lists_uniforms.is_none() && !original.may_have_layout(self.root_name(), "location");
        let failed: Vec<_> = original.lookups(Family::GetUniformLocation).filter(|it| it.value == -1).collect();
        let ignored = original.history().and_then(|it| it.part(Part::Uniform(-1)));
        let (Some(own), Some(ignored)) = (failed.iter().find(|it| it.name == self.name), ignored) else {
            return if is_seen && self.glsl_type.opaque.is_none() && !self.is_array {
                Given::Nothing
            } else {
                Given::Unknown
            };
        };
        let call = ignored.call();
        let is_its = is_seen
            && (failed.len() == 1 || (own.past.context, own.past.order + 1) == (ignored.context, ignored.order));
        let fits = Setter::of(&call).is_some_and(|it| it.fits(self.glsl_type)) && self.glsl_type.opaque.is_none();
        let values = call.function.position(Arg::Location).map_or(0, |at| at + 1)..call.params().len();
        let value = |at: usize| match call.params()[at].kind {
            Kind::F32 => Some(call.float_at(at) as f32),
            Kind::Pointer | Kind::F64 => None,
            _ => Some(call.int_at(at) as f32),
        };
        let values = values.map(value).collect::<Option<Vec<_>>>().filter(|_| is_its && fits);
        values.and_then(|it| UniformValue::new(self.glsl_type, &it)).map_or(Given::Unknown, Given::Value)
    }
}
