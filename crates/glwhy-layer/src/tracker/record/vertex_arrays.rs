//! A copy of each vertex array's layout, so that a draw's range can be checked without asking the driver.
//!
//! It only picks the draws that rules look at, and rules ask the driver. So where it is wrong, nothing false is said.

use crate::base::memory::accepted;
use crate::base::name_map::NameMap;
use glwhy_checks::Call;
use glwhy_checks::state::{Attribute, FIXED_ARRAYS};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family};

/// The fixed-function arrays have the indices from this on.
const FIRST_FIXED: u32 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Format {
    pub size: u32,
    pub component_type: u32,
    pub is_normalized: bool,
    /// Whether the function that described it hands the shader floats.
    pub is_converted: bool,
    /// Of one element.
    pub bytes: u32,
    pub relative_offset: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// 0 for the program's memory.
    pub buffer: u32,
    pub stride: u32,
    pub divisor: u32,
    pub offset: u64,
}

/// The attribute and the binding that have one index.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    index: u32,
    is_enabled: bool,
    format: Format,
    binding: u32,
    source: Source,
}

#[derive(Clone, Debug, Default)]
pub struct VertexArray {
    /// In order of index.
    slots: Vec<Slot>,
    pub element_buffer: u32,
}

#[derive(Default)]
pub struct VertexArrays {
    pub all: NameMap<VertexArray>,
    /// What `glPushClientAttrib` saved.
    pub pushed: Vec<Option<(u32, VertexArray)>>,
}

impl Format {
    fn of(call: &Call) -> Self {
        let (size, component_type) = (call.uint(Arg::Size).unwrap_or(3), call.uint(Arg::Type).unwrap_or(GL_FLOAT));
        let normalized = call.uint(Arg::Normalized);
        Self {
            size,
            component_type,
            is_normalized: normalized.is_some_and(|it| it != 0),
            is_converted: normalized.is_some(),
            bytes: Attribute { size, component_type, ..Attribute::default() }.bytes() as u32,
            relative_offset: call.uint(Arg::Relativeoffset).unwrap_or(0),
        }
    }
}

impl VertexArray {
    /// The index, format and source of each enabled attribute.
    pub fn enabled(&self) -> impl Iterator<Item = (u32, Format, Source)> {
        self.slots.iter().filter(|slot| slot.is_enabled).map(|slot| {
            let binding = if slot.binding == slot.index {
                Some(slot)
            } else {
                self.slots.iter().find(|it| it.index == slot.binding)
            };
            (slot.index, slot.format, binding.map(|binding| binding.source).unwrap_or_default())
        })
    }

    fn slot(&mut self, index: u32) -> &mut Slot {
        let at = self.slots.iter().position(|slot| slot.index >= index).unwrap_or(self.slots.len());
        if self.slots.get(at).is_none_or(|slot| slot.index != index) {
            self.slots.reserve_exact(1);
            self.slots.insert(at, Slot { index, binding: index, ..Slot::default() });
        }
        &mut self.slots[at]
    }

    /// `call` has just succeeded, with `array_buffer` bound.
    pub fn record(&mut self, call: &Call, array_buffer: u32) {
        use Family::*;
        let uint = |arg| call.uint(arg).unwrap_or(0);
        let index = || call.uint([Arg::Index, Arg::Attribindex]).unwrap_or(0);
        match call.family() {
            VertexAttribPointer => self.point(index(), call, array_buffer),
            VertexAttribFormat => self.slot(index()).format = Format::of(call),
            VertexAttribBinding => self.slot(index()).binding = uint(Arg::BindingIndex),
            VertexAttribDivisor => {
                let slot = self.slot(index());
                (slot.binding, slot.source.divisor) = (slot.index, uint(Arg::Divisor));
            }
            VertexBindingDivisor => self.slot(uint(Arg::BindingIndex)).source.divisor = uint(Arg::Divisor),
            EnableVertexAttribArray => self.slot(index()).is_enabled = true,
            DisableVertexAttribArray => self.slot(index()).is_enabled = false,
            BindVertexBuffer => {
                let offset = call.int(Arg::Offset).unwrap_or(0) as u64;
                self.attach(uint(Arg::BindingIndex), uint(Arg::Buffer), offset, uint(Arg::Stride));
            }
            BindVertexBuffers => self.attach_all(call),
            VertexArrayElementBuffer => self.element_buffer = uint(Arg::Buffer),
            family @ (EnableClientState | DisableClientState) => {
                for (index, _) in (FIRST_FIXED..).zip(&FIXED_ARRAYS).filter(|it| it.1.capability == uint(Arg::Array)) {
                    self.slot(index).is_enabled = family == EnableClientState;
                }
            }
            InterleavedArrays => self.slots.retain(|slot| slot.index < FIRST_FIXED),
            family => {
                for (index, _) in (FIRST_FIXED..).zip(&FIXED_ARRAYS).filter(|it| it.1.pointer == family) {
                    self.point(index, call, array_buffer);
                }
            }
        }
    }

    fn point(&mut self, index: u32, call: &Call, buffer: u32) {
        let (slot, format) = (self.slot(index), Format::of(call));
        (slot.format, slot.binding) = (format, index);
        let stride = call.uint(Arg::Stride).filter(|&stride| stride != 0).unwrap_or(format.bytes);
        slot.source = Source { buffer, offset: call.pointer(Arg::Pointer).unwrap_or(0), stride, ..slot.source };
    }

    fn attach(&mut self, binding: u32, buffer: u32, offset: u64, stride: u32) {
        let source = &mut self.slot(binding).source;
        *source = Source { buffer, offset, stride, ..*source };
    }

    fn attach_all(&mut self, call: &Call) {
        let (first, count) = (call.uint(Arg::First).unwrap_or(0), call.int(Arg::Count).unwrap_or(0));
        let address = |arg| call.pointer(arg).filter(|_| call.pointer(Arg::Buffers) != Some(0)).unwrap_or(0);
        // SAFETY: the driver has just read this many values from each array, unless it was given no buffers.
        let (buffers, offsets, strides): (&[u32], &[usize], &[u32]) = unsafe {
            (
                accepted(address(Arg::Buffers), count),
                accepted(address(Arg::Offsets), count),
                accepted(address(Arg::Strides), count),
            )
        };
        for at in 0..count.max(0) as usize {
            let [buffer, stride] = [buffers, strides].map(|values| values.get(at).copied().unwrap_or(0));
            self.attach(first + at as u32, buffer, offsets.get(at).map_or(0, |&offset| offset as u64), stride);
        }
    }

    /// Deleting a buffer takes it out of the vertex array that is bound.
    pub fn detach(&mut self, buffer: u32) {
        let names = self.slots.iter_mut().map(|slot| &mut slot.source.buffer).chain([&mut self.element_buffer]);
        names.filter(|name| **name == buffer).for_each(|name| *name = 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_gl::Func;

    fn after(calls: &[(Func, &[u32])]) -> Vec<(u32, u32, Source)> {
        let mut array = VertexArray::default();
        for (func, words) in calls {
            let words: Vec<u64> = words.iter().map(|&word| word.into()).collect();
            array.record(&Call { function: func.info(), words: &words, result: 0 }, 9);
        }
        array.enabled().map(|(index, format, source)| (index, format.bytes, source)).collect()
    }

    #[test]
    fn a_pointer_and_a_format_with_its_binding_describe_the_same_array() {
        let enable = (Func::EnableVertexAttribArray, &[2][..]);
        let expected = [(2, 12, Source { buffer: 9, stride: 12, divisor: 1, offset: 4 })];
        let pointer = (Func::VertexAttribPointer, &[2, 3, GL_FLOAT, 0, 0, 4][..]);
        assert_eq!(after(&[(Func::VertexAttribDivisor, &[2, 1]), pointer, enable]), expected);
        let format = (Func::VertexAttribFormat, &[2, 3, GL_FLOAT, 0, 0][..]);
        let (attach, divide) =
            ((Func::BindVertexBuffer, &[0, 9, 4, 12][..]), (Func::VertexBindingDivisor, &[0, 1][..]));
        assert_eq!(after(&[enable, format, (Func::VertexAttribBinding, &[2, 0]), attach, divide]), expected);
        assert_eq!(after(&[pointer, enable, (Func::DisableVertexAttribArray, &[2])]), []);
    }
}
