//! Finds values among a call's floats that are rarely meant. It is cheap enough for every call.

use super::memory::accepted;
use glwhy_checks::Call;
use glwhy_checks::history::has_nan_bits;
use glwhy_checks::state::{Number, Setter};
use glwhy_gl::{Arg, Family, Function, Kind};

/// From the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Oddity {
    ZeroMatrix,
    Infinity,
    Nan,
}

/// Where a function's floats are.
#[derive(Clone, Copy)]
pub enum Floats {
    None,
    /// A bit for each parameter that is a float, and one for each that is a double.
    Scalars {
        singles: u32,
        doubles: u32,
    },
    /// Behind the last parameter: `each` floats, times the parameter at `count` if there is one.
    Array {
        each: u8,
        count: Option<u8>,
        is_matrix: bool,
    },
}

impl Floats {
    pub fn of(function: &'static Function) -> Self {
        let bits = |kind| (0..).zip(function.params).filter(|it| it.1.kind == kind).map(|(at, _)| 1_u32 << at).sum();
        let (singles, doubles) = (bits(Kind::F32), bits(Kind::F64));
        if singles | doubles != 0 {
            return Self::Scalars { singles, doubles };
        }
        let call = Call { function, words: &[], result: 0 };
        match function.family {
            Family::LoadMatrix | Family::MultMatrix if call.func().name().ends_with('f') => {
                Self::Array { each: 16, count: None, is_matrix: false }
            }
            Family::Uniform => match Setter::of(&call).map(|setter| setter.glsl_type) {
                Some(of) if of.number == Number::Float => Self::Array {
                    each: of.components() as u8,
                    count: function.position(Arg::Count).map(|at| at as u8),
                    is_matrix: of.columns > 1,
                },
                _ => Self::None,
            },
            _ => Self::None,
        }
    }

    /// Whether [`Self::oddity`] finds something. It is quicker for the commonest calls.
    ///
    /// # Safety
    /// As for that.
    #[inline(always)]
    pub unsafe fn is_odd<const HAS_SCALARS: bool>(&self, words: &[u64]) -> bool {
        // SAFETY: the caller's promise.
        unsafe {
            match *self {
                Self::None => false,
                Self::Scalars { doubles: 0, .. } if HAS_SCALARS => {
                    words.iter().any(|&word| has_nan_bits(word as u32)) && self.oddity(words).is_some()
                }
                Self::Array { each: 16, count: Some(1), .. } if matches!(words, [_, 1, ..]) => {
                    let Some(matrix) = (words[words.len() - 1] as *const Matrix).as_ref() else { return false };
                    matrix.is_suspect() && self.oddity(words).is_some()
                }
                _ => self.oddity(words).is_some(),
            }
        }
    }

    /// # Safety
    /// `words` must be those of a call of the function that the driver has just accepted, and not ignored.
    #[inline(never)]
    pub unsafe fn oddity(self, words: &[u64]) -> Option<Oddity> {
        match self {
            Self::None => None,
            Self::Scalars { singles, doubles } => {
                let is_nan = |(at, &word): (usize, &u64)| {
                    (has_nan_bits(word as u32) && singles >> at & 1 != 0)
                        || (word << 1 > f64::INFINITY.to_bits() << 1 && doubles >> at & 1 != 0)
                };
                words.iter().enumerate().any(is_nan).then_some(Oddity::Nan)
            }
            Self::Array { each, count, is_matrix } => {
                let count = count.map_or(1, |at| words[usize::from(at)] as i32);
                // A driver reads no more elements than the uniform has, and any uniform has the first.
                // SAFETY: the caller's promise.
                let first = unsafe { accepted::<u32>(*words.last()?, i64::from(each) * i64::from(count.min(1))) };
                let found = in_words(first).filter(|&found| is_matrix || found == Oddity::Nan);
                if count > 1 { found.max(in_later_elements(first, count as usize)) } else { found }
            }
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Matrix([u32; 16]);

impl Matrix {
    /// True if it is all zeros or not finite, and of few others.
    #[inline(always)]
    fn is_suspect(&self) -> bool {
        const EXPONENT: u32 = 0x7F80_0000;
        let (words, mut carries) = (self.0, [0; 4]);
        for at in 0..16 {
            carries[at % 4] |= (words[at] & EXPONENT) + 0x0080_0000;
        }
        (carries[0] | carries[1] | carries[2] | carries[3]) >> 31 != 0 || (words[11] | words[15]) << 1 == 0
    }
}

#[inline(always)]
fn in_words(words: &[u32]) -> Option<Oddity> {
    // Adding one to an exponent of all ones carries into the sign.
    let (any, carries) = words.iter().fold((0, 0), |(any, carries), word| {
        let size = word & 0x7FFF_FFFF;
        (any | size, carries | (size + 0x0080_0000))
    });
    if carries >> 31 == 0 && (any != 0 || words.is_empty()) { None } else { Some(classify(words)) }
}

#[cold]
fn classify(words: &[u32]) -> Oddity {
    let of_word = |&word: &u32| match word {
        _ if has_nan_bits(word) => Oddity::Nan,
        _ if word << 1 == f32::INFINITY.to_bits() << 1 => Oddity::Infinity,
        _ => Oddity::ZeroMatrix,
    };
    words.iter().map(of_word).max().unwrap_or(Oddity::ZeroMatrix)
}

/// A count may exceed the array that it comes with, where the uniform is shorter too. So this reads only what is mapped.
#[inline(never)]
fn in_later_elements(first: &[u32], count: usize) -> Option<Oddity> {
    let has_nan =
        |bytes: &[u8]| bytes.as_chunks().0.iter().fold(false, |has, it| has | has_nan_bits(u32::from_ne_bytes(*it)));
    // SAFETY: the driver has just read the first element.
    let has_nan = unsafe { super::memory::with_readable(first.as_ptr() as u64, size_of_val(first) * count, has_nan) };
    (!first.is_empty() && has_nan).then_some(Oddity::Nan)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_gl::Func;

    fn of_array(func: Func, count: u64, values: &[f32]) -> Option<Oddity> {
        let floats = Floats::of(func.info());
        let mut words = vec![0; func.info().params.len()];
        (words[1], *words.last_mut().unwrap()) = (count, values.as_ptr() as u64);
        // SAFETY: `values` holds what the call would read.
        let (found, is_suspected) = unsafe { (floats.oddity(&words), floats.is_odd::<false>(&words)) };
        assert_eq!(found.is_some(), is_suspected);
        found
    }

    #[test]
    fn each_place_of_a_matrix_is_read() {
        assert_eq!(of_array(Func::UniformMatrix4fv, 1, &[f32::MAX; 16]), None);
        assert_eq!(of_array(Func::UniformMatrix4fv, 1, &[-0.0; 16]), Some(Oddity::ZeroMatrix));
        for (at, (value, oddity)) in
            (0..16).zip([(f32::NAN, Oddity::Nan), (-f32::INFINITY, Oddity::Infinity)].repeat(8))
        {
            let mut matrix = [1.0; 16];
            matrix[at] = value;
            assert_eq!(of_array(Func::UniformMatrix4fv, 1, &matrix), Some(oddity));
        }
    }

    #[test]
    fn only_nan_is_odd_in_a_vector_and_only_within_the_count() {
        let values = [0.0, 0.0, f32::INFINITY, 0.0, 0.0, f32::NAN];
        let found = [0, 1, 2, 3].map(|count| of_array(Func::Uniform2fv, count, &values));
        assert_eq!(found, [None, None, None, Some(Oddity::Nan)]);
    }

    #[test]
    fn an_integer_with_the_bits_of_nan_is_not_one() {
        // SAFETY: no argument is a pointer.
        let oddity = |words: [u64; 2]| unsafe { Floats::of(Func::Uniform1f.info()).oddity(&words) };
        assert_eq!([oddity([u64::MAX, 0]), oddity([0, f32::NAN.to_bits().into()])], [None, Some(Oddity::Nan)]);
    }
}
