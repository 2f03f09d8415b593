//! Changes what one of the program's queries has written, in the type of its getter.

use glwhy_checks::Call;
use glwhy_gl::Func;

#[derive(Clone, Copy)]
enum Number {
    Boolean,
    Int,
    Int64,
    Float,
    Double,
}

/// Where a query that is in progress writes. Only the values that the query has may be touched.
#[derive(Clone, Copy)]
pub struct Output {
    address: u64,
    kind: Number,
}

impl Output {
    pub fn of(call: &Call) -> Option<Self> {
        let kind = match call.func() {
            Func::GetBooleanv | Func::GetBooleani_v => Number::Boolean,
            Func::GetIntegerv | Func::GetIntegeri_v | Func::GetInternalformativ | Func::GetTexLevelParameteriv => {
                Number::Int
            }
            Func::GetInteger64v | Func::GetInteger64i_v => Number::Int64,
            Func::GetFloatv | Func::GetFloati_v | Func::GetTexLevelParameterfv => Number::Float,
            Func::GetDoublev | Func::GetDoublei_v => Number::Double,
            Func::GetPointerv if size_of::<usize>() == 8 => Number::Int64,
            Func::GetPointerv => Number::Int,
            _ => return None,
        };
        Some(Self { address: *call.words.last().filter(|&&it| it != 0)?, kind })
    }

    pub fn of_ints(address: u64) -> Option<Self> {
        (address != 0).then_some(Self { address, kind: Number::Int })
    }

    fn read(self, at: usize) -> f64 {
        // SAFETY: the driver has just written this value.
        unsafe {
            match self.kind {
                Number::Boolean => (self.address as *const u8).add(at).read().into(),
                Number::Int => (self.address as *const i32).add(at).read_unaligned().into(),
                Number::Int64 => (self.address as *const i64).add(at).read_unaligned() as f64,
                Number::Float => (self.address as *const f32).add(at).read_unaligned().into(),
                Number::Double => (self.address as *const f64).add(at).read_unaligned(),
            }
        }
    }

    pub fn write(self, at: usize, value: i64) {
        // SAFETY: the program has room for each value of its query.
        unsafe {
            match self.kind {
                Number::Boolean => (self.address as *mut u8).add(at).write((value != 0).into()),
                Number::Int => (self.address as *mut i32).add(at).write_unaligned(value as i32),
                Number::Int64 => (self.address as *mut i64).add(at).write_unaligned(value),
                Number::Float => (self.address as *mut f32).add(at).write_unaligned(value as f32),
                Number::Double => (self.address as *mut f64).add(at).write_unaligned(value as f64),
            }
        }
    }

    pub fn lower(self, at: usize, most: i64) {
        if self.read(at) > most as f64 {
            self.write(at, most);
        }
    }

    pub fn raise(self, at: usize, least: i64) {
        if self.read(at) < least as f64 {
            self.write(at, least);
        }
    }
}
