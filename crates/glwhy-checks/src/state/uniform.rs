//! One uniform of a program: its value, who set it, and what is wrong with it.

use super::{GlslType, Matrix, Number, Perspective, Program, numbers_text};
use crate::history::Part;
use crate::{Diagnosis, Past, Subject, Variable};
use glwhy_gl::{Family, Func};
use glwhy_glsl::ShaderStage;
use std::fmt;

/// An active uniform outside any block. Prints as its name in backticks.
#[derive(Clone, Copy)]
pub struct Uniform<'p, 'a> {
    pub program: &'p Program<'a>,
    pub variable: &'p Variable,
    pub glsl_type: GlslType,
}

/// Why a matrix may spoil a draw, the gravest first. Prints as the rest of a sentence that starts with its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatrixFlaw {
    /// It is all zeros, because no call set it.
    NeverSet,
    Zero,
    NotFinite,
    /// It is transposed for the side on which the shader puts the vector.
    Transposed,
    /// A perspective whose near plane is at 0.
    ZeroNear,
    /// A perspective whose near plane is beyond its far plane. Reversed depth does this on purpose.
    NearBeyondFar {
        near: f32,
        far: f32,
    },
    /// It flattens space, which may be meant.
    Singular,
}

impl<'a> Program<'a> {
    pub fn all_uniforms(&self) -> impl Iterator<Item = Uniform<'_, 'a>> {
        self.uniforms().map(|(variable, glsl_type)| Uniform { program: self, variable, glsl_type })
    }

    /// The matrix uniforms that are not arrays, with their values.
    pub fn matrices(&self) -> impl Iterator<Item = (Uniform<'_, 'a>, Matrix)> {
        self.all_uniforms().filter(|it| it.variable.size == 1).filter_map(|it| Some((it, it.matrix()?)))
    }

    /// The matrices that are plain perspective projections.
    pub fn lenses(&self) -> impl Iterator<Item = (Uniform<'_, 'a>, Perspective)> {
        self.matrices().filter(|it| it.1.is_finite()).filter_map(|(it, matrix)| Some((it, matrix.perspective()?)))
    }

    /// The uniform at a location, and which of its elements that is.
    pub fn uniform_at(&self, location: i32) -> Option<(Uniform<'_, 'a>, u32)> {
        self.all_uniforms().find_map(|uniform| {
            let element = u32::try_from(location.checked_sub(uniform.variable.location)?).ok()?;
            (element < uniform.variable.size && uniform.location_of(element) == Some(location))
                .then_some((uniform, element))
        })
    }
}

impl<'p, 'a> Uniform<'p, 'a> {
    /// Without an array's `[0]`.
    pub fn name(&self) -> &'p str {
        self.variable.name.strip_suffix("[0]").unwrap_or(&self.variable.name)
    }

    /// The name of the GLSL variable that holds it: `lights` for `lights[2].colour`.
    pub fn root_name(&self) -> &'p str {
        root_name(&self.variable.name)
    }

    pub fn is_array(&self) -> bool {
        self.variable.size > 1 || self.variable.name.ends_with(']')
    }

    pub fn location_of(&self, element: u32) -> Option<i32> {
        if element == 0 {
            return Some(self.variable.location);
        }
        let name = format!("{}[{element}]", self.name());
        self.program.view().driver.location(Func::GetUniformLocation, self.program.name, &name).filter(|&it| it >= 0)
    }

    /// The components of one element, a matrix's column by column.
    pub fn element(&self, element: u32) -> Option<Vec<f32>> {
        let values = self.program.floats(self.location_of(element)?)?.floats::<16>();
        Some(values.get(..self.glsl_type.components() as usize)?.to_vec())
    }

    /// Of the first element.
    pub fn values(&self) -> Option<Vec<f32>> {
        self.element(0)
    }

    /// The unit of each element of a sampler or image.
    pub fn units(self) -> impl Iterator<Item = u32> {
        (0..self.variable.size).filter_map(move |element| self.program.unit(self.location_of(element)?))
    }

    /// Whether a shader may declare it with this item in `layout(...)`.
    pub fn may_have_layout(&self, key: &str) -> bool {
        self.program.may_have_layout(self.root_name(), key)
    }

    /// Whether the vertex shader is sure to multiply every position by it.
    pub fn scales_position(&self) -> bool {
        let shader = self.program.shader(ShaderStage::Vertex);
        shader.and_then(|it| it.facts()?.global(self.name())).is_some_and(|it| it.scales_position())
    }

    /// Whether no shader is known to do more than add it, so that it may be left at zero.
    pub fn is_only_added(&self) -> bool {
        self.program.globals(self.root_name()).all(|it| it.is_only_added())
    }

    /// Such as `(1, 0.5, 0)`.
    pub fn value_text(&self) -> Option<String> {
        match self.matrix() {
            Some(matrix) => Some(matrix.to_string()),
            None => Some(numbers_text(&self.values()?)),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.values().is_some_and(|values| values.iter().all(|&value| value == 0.0))
    }

    /// The last call that set it, or an element of it, since the link.
    pub fn set_by(&self) -> Option<&'a Past> {
        let object = self.program.history()?;
        let locations = (0..self.variable.size).map(|element| self.variable.location.wrapping_add(element as i32));
        locations.filter_map(|location| object.part(Part::Uniform(location))).max_by_key(|past| past.order)
    }

    /// Whether no call has set it or looked it up.
    pub fn is_neglected(&self) -> bool {
        self.set_by().is_none() && self.program.lookup_at(self.variable.location).is_none()
    }

    /// Whether it is certain that it holds zero only because neither a call nor an initialiser gave it a value.
    pub fn is_never_set(&self) -> bool {
        self.program.view().history.is_complete
            && self.set_by().is_none()
            && self.is_zero()
            && self.program.is_understood()
            && !self.program.globals(self.root_name()).any(|it| it.has_initializer())
    }

    /// Of the first element. `None` for any other type.
    pub fn matrix(&self) -> Option<Matrix> {
        let GlslType { number, columns, rows, .. } = self.glsl_type;
        if columns == 1 || number != Number::Float {
            return None;
        }
        Some(Matrix::new(columns, rows, &self.values()?))
    }

    /// Whether the shaders put the vector before this matrix. `None` if they do both, or if that is not plain to see.
    pub fn multiplies_row_vectors(&self) -> Option<bool> {
        let found = self.program.facts().flat_map(|facts| facts.products());
        let mut sides = found.filter(|it| it.matrices.iter().any(|it| it == self.name())).map(|it| it.is_row_vector);
        sides.next().filter(|&first| sides.all(|side| side == first))
    }

    /// What is odd about a matrix uniform. This is a suspicion: only the draw's result shows whether it does harm.
    pub fn flaw(&self) -> Option<MatrixFlaw> {
        let mut matrix = self.matrix()?;
        if matrix.is_zero() {
            return Some(if self.is_never_set() { MatrixFlaw::NeverSet } else { MatrixFlaw::Zero });
        } else if !matrix.is_finite() {
            return Some(MatrixFlaw::NotFinite);
        }
        // An affine or perspective matrix is transposed either as it is or for a row vector, so the shader decides.
        if matrix.looks_transposed() || matrix.transposed().looks_transposed() {
            let side = self.multiplies_row_vectors();
            if side == Some(true) {
                matrix = matrix.transposed();
            }
            if side.is_some() && matrix.looks_transposed() {
                return Some(MatrixFlaw::Transposed);
            }
        }
        match matrix.perspective() {
            Some(lens) if lens.near == 0.0 => Some(MatrixFlaw::ZeroNear),
            Some(lens) if lens.far > 0.0 && lens.near > lens.far => {
                Some(MatrixFlaw::NearBeyondFar { near: lens.near, far: lens.far })
            }
            _ => matrix.is_singular().then_some(MatrixFlaw::Singular),
        }
    }

    /// Findings that blame this uniform's value fold under the first.
    pub fn subject(&self) -> Subject {
        self.program.uniform_subject(self.variable.location)
    }

    /// Makes a diagnosis about this uniform, and adds its declaration and the call that set it.
    pub fn blame(&self, diagnosis: Diagnosis) -> Diagnosis {
        let mut diagnosis = diagnosis.about(self.subject()).related(self.set_by(), format!("{self} set here"));
        if self.is_neglected() && diagnosis.site.is_none() {
            let failed = self.program.lookups(Family::GetUniformLocation).filter(|it| it.value == -1);
            if let Some(lookup) = failed.max_by_key(|it| it.past.order) {
                let message = format!("`{}` was looked up here and not found (-1); {self} never was", lookup.name);
                diagnosis = diagnosis.related(&lookup.past, message);
            }
        }
        self.program.quote(diagnosis, self.root_name(), "declared here")
    }
}

/// `lights` for `lights[2].colour`.
pub fn root_name(name: &str) -> &str {
    name.split(['.', '[']).next().unwrap_or(name)
}

impl fmt::Display for Uniform<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}`", self.name())
    }
}

impl fmt::Display for MatrixFlaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::NeverSet => f.write_str("was never set, so it is all zeros"),
            Self::Zero => f.write_str("is all zeros"),
            Self::NotFinite => f.write_str("holds NaN or infinity"),
            Self::Transposed => f.write_str("looks transposed"),
            Self::ZeroNear => f.write_str("is a perspective projection with its near plane at 0"),
            Self::NearBeyondFar { near, far } => {
                let [near, far] = [near, far].map(super::number_text);
                write!(f, "is a perspective projection with its near plane ({near}) beyond its far plane ({far})")
            }
            Self::Singular => f.write_str("flattens space: its determinant is 0"),
        }
    }
}
