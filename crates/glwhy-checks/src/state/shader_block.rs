//! A program's uniform blocks, storage blocks and atomic counters, and the buffers behind them.

use super::{Access, Buffer, GlslType, Number, Program, root_name};
use crate::history::{Part, Setting};
use crate::{Diagnosis, Interface, Past, Subject, Variable, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func};
use glwhy_glsl::facts::{Block, Scalar};
use std::fmt;
use std::ops::Range;

/// Prints as ``uniform block `Light` ``.
#[derive(Clone, Copy)]
pub struct ShaderBlock<'p, 'a> {
    pub program: &'p Program<'a>,
    variable: &'p Variable,
    /// `GL_UNIFORM_BUFFER`, `GL_SHADER_STORAGE_BUFFER` or `GL_ATOMIC_COUNTER_BUFFER`.
    pub target: u32,
    pub binding: u32,
    /// In bytes, with one element of an array that has no size.
    pub size: u64,
}

/// What is bound at an indexed binding point.
#[derive(Clone)]
pub struct BoundRange<'a> {
    pub buffer: Buffer<'a>,
    /// Cut to the buffer's size.
    pub bytes: Range<u64>,
    pub bound_by: Option<&'a Past>,
}

/// One member of a block, as the driver laid it out.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub glsl_type: GlslType,
    pub offset: u64,
    /// 0 for an array that has no size.
    pub elements: u64,
    pub array_stride: u64,
    pub matrix_stride: u64,
    pub is_row_major: bool,
}

impl Member {
    /// The bytes that hold each vector, column or scalar.
    pub fn pieces(&self) -> impl Iterator<Item = Range<u64>> {
        let GlslType { number, columns, rows, .. } = self.glsl_type;
        let (vectors, length) = if self.is_row_major && columns > 1 { (rows, columns) } else { (columns, rows) };
        let bytes = u64::from(length) * if number == Number::Double { 8 } else { 4 };
        let elements = (0..self.elements.clamp(1, 4096)).map(|element| self.offset + element * self.array_stride);
        let starts = elements.flat_map(move |at| (0..u64::from(vectors)).map(move |it| at + it * self.matrix_stride));
        starts.map(move |start| start..start + bytes)
    }

    /// The element, the column if it is a matrix, and the component at an offset in the block.
    pub fn scalar_at(&self, offset: u64) -> (u32, Option<u32>, u32) {
        let split = |bytes: u64, stride: u64| bytes.checked_div(stride).map_or((0, bytes), |it| (it, bytes % stride));
        let (element, rest) = split(offset - self.offset, self.array_stride);
        let (vector, rest) = split(rest, self.matrix_stride);
        let scalar = rest / if self.glsl_type.number == Number::Double { 8 } else { 4 };
        let is_matrix = self.glsl_type.columns > 1;
        let (column, component) = if is_matrix && self.is_row_major { (scalar, vector) } else { (vector, scalar) };
        (element as u32, is_matrix.then_some(column as u32), component as u32)
    }

    /// The name of one element, or the member's own if it is no array.
    pub fn name_of(&self, element: u64) -> String {
        self.name.strip_suffix("[0]").map_or_else(|| self.name.clone(), |array| format!("{array}[{element}]"))
    }

    pub fn end(&self) -> u64 {
        self.pieces().last().map_or(self.offset, |piece| piece.end)
    }

    /// Its size with no padding, as in a C struct.
    pub fn packed_size(&self) -> u64 {
        self.pieces().map(|piece| piece.end - piece.start).sum()
    }
}

/// The first padding among members in order of offset, in words.
pub fn first_padding(members: &[Member]) -> Option<String> {
    let mut packed = 0;
    members.iter().find_map(|member| {
        let (offset, size) = (member.offset, member.packed_size());
        let name = format!("`{}`", member.name.trim_end_matches("[0]"));
        if offset != packed {
            return Some(format!(
                "the block's layout puts {name} at byte {offset}; without padding it would be at {packed}"
            ));
        }
        packed += size;
        let (part, stride) =
            if member.matrix_stride > 0 { ("column", member.matrix_stride) } else { ("element", member.array_stride) };
        (member.end() != packed).then(|| format!("the block's layout pads each {part} of {name} to {stride} bytes"))
    })
}

impl<'a> View<'a> {
    pub fn bound_range(&self, target: u32, index: u32) -> Option<BoundRange<'a>> {
        let [binding, start, size] = range_names(target);
        let buffer = self.buffer(self.indexed(binding, index)? as u32)?;
        let ask = |name| Some(self.ask(Func::GetInteger64i_v, &[name, index])?.long());
        let (start, size, whole) = (ask(start).unwrap_or(0), ask(size).unwrap_or(0), buffer.size()?);
        let end = if size == 0 { whole } else { start.saturating_add(size).min(whole) };
        let bound_by = self.history.set(Setting::IndexedBuffer(target, index));
        Some(BoundRange { buffer, bytes: start.min(end)..end, bound_by })
    }
}

impl BoundRange<'_> {
    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }
}

/// The names under which GL gives an indexed point's buffer, start and size.
pub fn range_names(target: u32) -> [u32; 3] {
    match target {
        GL_UNIFORM_BUFFER => [GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE],
        GL_ATOMIC_COUNTER_BUFFER => {
            [GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE]
        }
        _ => [GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE],
    }
}

impl<'a> Program<'a> {
    pub fn blocks(&self) -> impl Iterator<Item = ShaderBlock<'_, 'a>> {
        let kinds = [(Interface::UniformBlock, GL_UNIFORM_BUFFER), (Interface::StorageBlock, GL_SHADER_STORAGE_BUFFER)];
        let blocks = kinds.into_iter().flat_map(move |(interface, target)| {
            self.variables(interface).iter().map(move |variable| ShaderBlock {
                program: self,
                variable,
                target,
                binding: variable.location as u32,
                size: variable.size.into(),
            })
        });
        let counters =
            self.variables(Interface::Uniform).iter().filter(|it| it.glsl_type == GL_UNSIGNED_INT_ATOMIC_COUNTER);
        blocks.chain(counters.filter_map(|variable| {
            let ask = |interface, index, property| self.resource(interface, index, property);
            let buffer = ask(GL_UNIFORM, variable.index, GL_ATOMIC_COUNTER_BUFFER_INDEX)?;
            let binding = ask(GL_ATOMIC_COUNTER_BUFFER, buffer, GL_BUFFER_BINDING)?;
            let size = u64::from(ask(GL_UNIFORM, variable.index, GL_OFFSET)?) + 4 * u64::from(variable.size);
            Some(ShaderBlock { program: self, variable, target: GL_ATOMIC_COUNTER_BUFFER, binding, size })
        }))
    }

    fn resource(&self, interface: u32, index: u32, property: u32) -> Option<u32> {
        Some(self.view().ask(Func::GetProgramResourceiv, &[self.name, interface, index, property])?.uint())
    }
}

impl<'p, 'a> ShaderBlock<'p, 'a> {
    pub fn name(&self) -> &'p str {
        root_name(&self.variable.name)
    }

    /// With its index, for an element of an array.
    pub fn full_name(&self) -> &'p str {
        &self.variable.name
    }

    /// Whether it is one element of an array, of which a shader may use only some.
    pub fn is_element(&self) -> bool {
        self.variable.name.ends_with(']')
    }

    pub fn is(&self, other: &ShaderBlock) -> bool {
        (self.target, self.variable.index) == (other.target, other.variable.index)
    }

    /// `None` where no buffer is bound.
    pub fn range(&self) -> Option<BoundRange<'a>> {
        self.program.view().bound_range(self.target, self.binding)
    }

    pub fn has_no_buffer(&self) -> bool {
        self.program.view().indexed(range_names(self.target)[0], self.binding) == Some(0)
    }

    /// The ranges of the same target that were bound at points which no block of the program reads.
    pub fn spare_ranges(&self) -> Vec<(u32, BoundRange<'a>)> {
        let view = self.program.view();
        let is_read = |point| self.program.blocks().any(|it| (it.target, it.binding) == (self.target, point));
        let points = view.history.settings.keys().filter_map(|setting| match setting {
            Setting::IndexedBuffer(target, point) if target == self.target && !is_read(point) => Some(point),
            _ => None,
        });
        let mut spare: Vec<_> =
            points.filter_map(|point| Some((point, view.bound_range(self.target, point)?))).collect();
        spare.sort_by_key(|(point, range)| (range.size().abs_diff(self.size), *point));
        spare
    }

    /// All that the shaders may do with it. Where that is not known, it is everything.
    pub fn access(&self) -> Access {
        self.find_access().unwrap_or(if self.target == GL_UNIFORM_BUFFER { Access::READ } else { Access::ANY })
    }

    /// As [`Self::access`], but nothing where that is not known. A finding may rest on this: drivers call a `std140`
    /// block active even if nothing uses it.
    pub fn known_access(&self) -> Access {
        self.find_access().unwrap_or(Access::NONE)
    }

    fn find_access(&self) -> Option<Access> {
        match self.target {
            GL_ATOMIC_COUNTER_BUFFER => self.program.access_to(self.name()),
            _ => self.declarations().map(Block::access).reduce(|a, b| a | b).filter(|_| self.program.is_understood()),
        }
    }

    /// The block in each shader that is understood and has it.
    fn declarations(&self) -> impl Iterator<Item = Block<'a>> {
        self.program.facts().filter_map(|facts| facts.block(self.name()))
    }

    pub fn is_certainly_used(&self) -> bool {
        match self.target {
            GL_ATOMIC_COUNTER_BUFFER => self.program.certainly_uses(self.name()),
            _ => self.declarations().any(Block::is_certainly_used),
        }
    }

    /// How long the first array in a member's name must be for the elements that some shader is sure to use.
    pub fn elements_certainly_used(&self, member: &Member) -> u32 {
        self.declarations().map(|it| it.elements_certainly_used(&member.name)).max().unwrap_or(0)
    }

    /// Tells whether every invocation of some shader reads the scalar of `member` at an offset in the block.
    pub fn certain_reads_of(&self, member: &Member) -> impl Fn(u64) -> bool {
        let blocks = self.declarations().filter(|_| !self.is_element());
        let readers: Vec<_> = blocks.map(|it| it.certain_reads(&member.name)).collect();
        move |offset| {
            let (element, column, component) = member.scalar_at(offset);
            readers.iter().any(|reads| reads(Scalar { element, column, component }))
        }
    }

    /// Whether a shader may look at the bits of floats, or test for NaN, so that a NaN may be meant.
    pub fn may_expect_nan(&self) -> bool {
        self.program.may(|facts| ["isnan", "floatBitsToInt", "floatBitsToUint"].iter().any(|it| facts.uses(it)))
    }

    /// The call that gave it its binding point. For a storage block, the last such call on any block of the program.
    pub fn binding_set_by(&self) -> Option<&'a Past> {
        let object = self.program.history()?;
        match self.target {
            GL_UNIFORM_BUFFER => object.part(Part::UniformBlockBinding(self.variable.index)),
            _ => object.last(Family::ShaderStorageBlockBinding),
        }
    }

    /// Whether it is certain that neither a call nor the shader chose its binding point.
    pub fn has_default_binding(&self) -> bool {
        self.binding == 0
            && self.program.view().history.is_complete
            && self.binding_set_by().is_none()
            && self.program.is_understood()
            && self.declarations().map(|it| it.has_layout("binding")).max() == Some(false)
    }

    /// In order of offset.
    pub fn members(&self) -> Vec<Member> {
        let (program, view) = (self.program, self.program.view());
        let member = |name: &str, [glsl_type, elements, offset, array_stride, matrix_stride, row_major]: [u32; 6]| {
            let [elements, offset, array_stride, matrix_stride] =
                [elements, offset, array_stride, matrix_stride].map(u64::from);
            let (name, glsl_type, is_row_major) = (name.to_owned(), GlslType::of(glsl_type)?, row_major != 0);
            Some(Member { name, glsl_type, offset, elements, array_stride, matrix_stride, is_row_major })
        };
        let of_uniform = |uniform: &Variable| {
            let ask = |name| Some(view.ask(Func::GetActiveUniformsiv, &[program.name, uniform.index, name])?.uint());
            ask(GL_UNIFORM_BLOCK_INDEX).filter(|&index| index == self.variable.index)?;
            let strides = [ask(GL_UNIFORM_ARRAY_STRIDE)?, ask(GL_UNIFORM_MATRIX_STRIDE)?];
            let (offset, row_major) = (ask(GL_UNIFORM_OFFSET)?, ask(GL_UNIFORM_IS_ROW_MAJOR)?);
            member(&uniform.name, [uniform.glsl_type, uniform.size, offset, strides[0], strides[1], row_major])
        };
        let of_stored = |stored: &Variable| {
            let ask = |property| program.resource(GL_BUFFER_VARIABLE, stored.index, property);
            ask(GL_BLOCK_INDEX).filter(|&index| index == self.variable.index)?;
            let properties = [GL_TYPE, GL_ARRAY_SIZE, GL_OFFSET, GL_ARRAY_STRIDE, GL_MATRIX_STRIDE, GL_IS_ROW_MAJOR];
            let mut member = member(&stored.name, properties.map(|property| ask(property).unwrap_or(0)))?;
            // A member of an unsized array of structs repeats as the array does.
            if ask(GL_TOP_LEVEL_ARRAY_SIZE) == Some(0) && member.elements == 1 {
                (member.elements, member.array_stride) = (0, ask(GL_TOP_LEVEL_ARRAY_STRIDE)?.into());
            }
            Some(member)
        };
        let mut members: Vec<_> = match self.target {
            GL_UNIFORM_BUFFER => program
                .variables(Interface::Uniform)
                .iter()
                .filter(|it| it.location < 0)
                .filter_map(of_uniform)
                .collect(),
            GL_SHADER_STORAGE_BUFFER => {
                program.variables(Interface::BufferVariable).iter().filter_map(of_stored).collect()
            }
            _ => Vec::new(),
        };
        members.sort_by_key(|member| member.offset);
        members
    }

    /// How many elements of its array with no size the bound range has room for.
    pub fn elements(&self) -> Option<u64> {
        let members = (self.target == GL_SHADER_STORAGE_BUFFER).then(|| self.members())?;
        let repeated = members.iter().filter(|member| member.elements == 0 && member.array_stride > 0);
        let last = repeated.max_by_key(|member| member.end())?;
        Some(self.range()?.size().checked_sub(last.end()).map_or(0, |rest| rest / last.array_stride + 1))
    }

    /// The name of its array with no size, if the index is `gl_GlobalInvocationID.x`: at a use that is sure to run, or
    /// else at every use.
    pub fn array_indexed_by_invocation(&self, at_certain_use: bool) -> Option<&'a str> {
        self.declarations().next()?.array_indexed_by_invocation(at_certain_use)
    }

    /// Makes a diagnosis about this block, and adds its declaration.
    pub fn blame(&self, diagnosis: Diagnosis) -> Diagnosis {
        let diagnosis = diagnosis.about(Subject::Topic("block bindings", self.program.name.into()));
        self.program.quote(diagnosis, self.name(), "declared here")
    }
}

impl fmt::Display for ShaderBlock<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.target {
            GL_UNIFORM_BUFFER => "uniform block",
            GL_SHADER_STORAGE_BUFFER => "storage block",
            _ => "atomic counter",
        };
        write!(f, "{kind} `{}`", self.variable.name)
    }
}
