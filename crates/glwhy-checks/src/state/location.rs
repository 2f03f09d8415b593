//! `glUniform*` calls: what each sets, and where its location came from.

use super::{GlslType, Number, Program};
use crate::history::Lookup;
use crate::{Call, Past, Subject, View};
use glwhy_gl::{Arg, Family, ObjectKind};

/// One of the `glUniform*` functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setter {
    /// The type that its name spells.
    pub glsl_type: GlslType,
    names_program: bool,
    takes_array: bool,
}

impl Setter {
    /// `None` for the types of extensions.
    pub fn of(call: &Call) -> Option<Self> {
        Self::parse(call.func().name())
    }

    fn parse(function: &str) -> Option<Self> {
        let (prefix, rest) = function.split_once("Uniform")?;
        let (size, letters) = rest.split_at(rest.rfind(|c: char| c.is_ascii_digit())? + 1);
        let (columns, rows) = match size.strip_prefix("Matrix") {
            Some(size) => size.split_once('x').unwrap_or((size, size)),
            None => ("1", size),
        };
        let number = match letters.trim_end_matches('v') {
            "f" => Number::Float,
            "d" => Number::Double,
            "i" => Number::Int,
            "ui" => Number::Uint,
            _ => return None,
        };
        let glsl_type = GlslType { number, columns: columns.parse().ok()?, rows: rows.parse().ok()?, opaque: None };
        Some(Self { glsl_type, names_program: prefix == "glProgram", takes_array: letters.ends_with('v') })
    }

    pub fn fits(&self, declared: GlslType) -> bool {
        let GlslType { number, columns, rows, .. } = self.glsl_type;
        (columns, rows) == (declared.columns, declared.rows)
            && match declared.number {
                _ if declared.opaque.is_some() => number == Number::Int,
                Number::Bool => number != Number::Double,
                other => number == other,
            }
    }

    /// The function of the same style that sets another type.
    pub fn name_for(&self, declared: GlslType) -> String {
        let letters = match declared.number {
            _ if declared.opaque.is_some() => "i",
            Number::Float => "f",
            Number::Double => "d",
            Number::Int | Number::Bool => "i",
            Number::Uint => "ui",
        };
        let prefix = if self.names_program { "glProgramUniform" } else { "glUniform" };
        match (declared.columns, declared.rows) {
            (1, rows) => format!("{prefix}{rows}{letters}{}", if self.takes_array { "v" } else { "" }),
            (columns, rows) if columns == rows => format!("{prefix}Matrix{rows}{letters}v"),
            (columns, rows) => format!("{prefix}Matrix{columns}x{rows}{letters}v"),
        }
    }
}

impl<'a> Program<'a> {
    /// The last call of a family for each name, also from before the last link.
    pub fn lookups(&self, family: Family) -> impl Iterator<Item = &'a Lookup> + use<'a> {
        self.history().and_then(|it| it.program.as_deref()).into_iter().flat_map(move |it| it.lookups(family))
    }

    /// The last `glGetUniformLocation` that returned a location.
    pub fn lookup_at(&self, location: i32) -> Option<&'a Lookup> {
        self.lookups(Family::GetUniformLocation).filter(|it| it.value == location).max_by_key(|it| it.past.order)
    }

    /// Findings that blame the value of the uniform at a location fold under the first.
    pub fn uniform_subject(&self, location: i32) -> Subject {
        Subject::Topic("uniform", u64::from(self.name) << 32 | u64::from(location as u32))
    }
}

impl<'a> View<'a> {
    /// The programs that have not been deleted, in order of name.
    pub fn live_programs(&self) -> Vec<Program<'a>> {
        let objects = self.objects.visible(self.history.context);
        let live = objects.filter(|(kind, _, object)| *kind == ObjectKind::Program && object.deleted.is_none());
        let mut programs: Vec<_> = live.filter_map(|(_, name, _)| self.program_named(name)).collect();
        programs.sort_by_key(|program| program.name);
        programs
    }

    /// The lookups that returned a call's location for a uniform that the call fits, the latest first.
    pub fn origins_of_location(&self, call: &Call) -> Vec<(Program<'a>, &'a Lookup)> {
        const MOST_TRIED: usize = 8;
        let (Some(setter), Some(location @ 0..)) = (Setter::of(call), call.int(Arg::Location)) else {
            return Vec::new();
        };
        let programs = self.live_programs().into_iter();
        let mut origins: Vec<_> =
            programs.filter_map(|it| it.lookup_at(location as i32).map(|found| (it, found))).collect();
        origins.sort_by_key(|(_, lookup)| std::cmp::Reverse(lookup.past.order));
        origins.truncate(MOST_TRIED);
        origins
            .retain(|(program, lookup)| program.uniform_at(lookup.value).is_some_and(|it| setter.fits(it.0.glsl_type)));
        origins
    }

    /// Whether a call came straight before the one that is being checked.
    pub fn was_just_made(&self, past: &Past) -> bool {
        past.context == self.history.context && past.order + 1 >= self.history.order
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_gl::consts::*;

    #[test]
    fn a_setter_fits_its_own_type_and_names_the_right_one_for_others() {
        let cases = [
            ("glUniform1i", GL_BOOL, GL_FLOAT_VEC2, "glUniform2f"),
            ("glUniform1iv", GL_SAMPLER_2D, GL_UNSIGNED_INT, "glUniform1uiv"),
            ("glUniform4fv", GL_FLOAT_VEC4, GL_FLOAT_MAT2, "glUniformMatrix2fv"),
            ("glProgramUniformMatrix4x3dv", GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT3x4, "glProgramUniformMatrix3x4dv"),
        ];
        for (function, own, other, right) in cases {
            let (setter, [own, other]) =
                (Setter::parse(function).unwrap(), [own, other].map(|it| GlslType::of(it).unwrap()));
            assert!(setter.fits(own) && !setter.fits(other), "{function}");
            assert_eq!(setter.name_for(other), right);
        }
        assert_eq!(Setter::parse("glUniform1i64ARB"), None);
    }
}
