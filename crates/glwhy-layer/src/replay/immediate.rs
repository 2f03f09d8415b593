//! Keeps the calls from `glBegin` to `glEnd`, so that they can be made again.
//!
//! Each only sets a value or sends a vertex, so making them all again ends in the state that they left.

use crate::base::call::InterceptedCall;
use crate::base::memory;
use glwhy_checks::Call;
use glwhy_gl::consts::GL_POINTS;
use glwhy_gl::{Arg, Family, Gl, Kind};
use std::mem::transmute;

const MOST_CALLS: usize = 2048;
/// The most that one of these calls reads through its pointer: four doubles.
type Values = [u64; 4];

struct Kept {
    address: usize,
    is_vertex: bool,
    /// They come first.
    integers: Vec<usize>,
    rest: Rest,
}

enum Rest {
    Floats(Vec<f32>),
    Doubles(Vec<f64>),
    Pointer(Values),
}

#[derive(Default)]
pub struct Recording {
    calls: Vec<Kept>,
    /// How many calls it may hold past the usual limit.
    extra_room: usize,
    /// Why the calls cannot be made again.
    pub flaw: Option<&'static str>,
}

fn keep(gl: &Gl, call: &Call) -> Option<Kept> {
    use Family::*;
    let is_harmless = matches!(call.family(), Begin | End | Vertex | Color | SecondaryColor | Normal | Material)
        || matches!(call.family(), TexCoord | MultiTexCoord | FogCoord | EdgeFlag | VertexAttrib | ArrayElement);
    let address = Some(gl.address(call.func())).filter(|&address| is_harmless && address != 0)?;
    let kinds: Vec<Kind> = call.params().iter().map(|param| param.kind).collect();
    let first = kinds.iter().take_while(|kind| !matches!(kind, Kind::F32 | Kind::F64 | Kind::Pointer)).count();
    let floats = (first..kinds.len()).map(|at| call.float_at(at));
    let rest = match (kinds.get(first), first, kinds.len() - first) {
        (Some(Kind::Pointer), 0..=3, 1) => {
            let mut bytes = memory::read(call.words[first], size_of::<Values>())?;
            bytes.resize(size_of::<Values>(), 0);
            Rest::Pointer(std::array::from_fn(|at| u64::from_ne_bytes(bytes.as_chunks().0[at])))
        }
        (Some(Kind::F64), 0..=1, _) => Rest::Doubles(floats.collect()),
        (Some(Kind::F32), 0..=1, _) | (Some(Kind::F32), 2, 1) | (None, 0..=5, _) => {
            Rest::Floats(floats.map(|value| value as f32).collect())
        }
        _ => return None,
    };
    let is_vertex =
        matches!(call.family(), Vertex | ArrayElement) || (call.family() == VertexAttrib && call.int_at(0) == 0);
    Some(Kept { address, is_vertex, integers: (0..first).map(|at| call.int_at(at) as usize).collect(), rest })
}

/// Calls the function at an address with these arguments.
macro_rules! call {
    ($address:expr $(, $value:ident: $type:ty)*) => {
        transmute::<usize, extern "system" fn($($type),*)>($address)($($value),*)
    };
}

macro_rules! call_with_reals {
    ($address:expr, $integers:expr, $reals:expr, $real:ty) => {
        match ($integers, $reals) {
            (&[], &[x]) => call!($address, x: $real),
            (&[], &[x, y]) => call!($address, x: $real, y: $real),
            (&[], &[x, y, z]) => call!($address, x: $real, y: $real, z: $real),
            (&[], &[x, y, z, w]) => call!($address, x: $real, y: $real, z: $real, w: $real),
            (&[a], &[x]) => call!($address, a: usize, x: $real),
            (&[a], &[x, y]) => call!($address, a: usize, x: $real, y: $real),
            (&[a], &[x, y, z]) => call!($address, a: usize, x: $real, y: $real, z: $real),
            (&[a], &[x, y, z, w]) => call!($address, a: usize, x: $real, y: $real, z: $real, w: $real),
            (&[a, b], &[x]) => call!($address, a: usize, b: usize, x: $real),
            _ => {}
        }
    };
}

/// # Safety
/// `address` must be a function that takes these integers.
unsafe fn call_with_integers(address: usize, integers: &[usize]) {
    // SAFETY: the caller's promise. A narrower integer is passed in the low part of a word.
    unsafe {
        match *integers {
            [] => call!(address),
            [a] => call!(address, a: usize),
            [a, b] => call!(address, a: usize, b: usize),
            [a, b, c] => call!(address, a: usize, b: usize, c: usize),
            [a, b, c, d] => call!(address, a: usize, b: usize, c: usize, d: usize),
            [a, b, c, d, e] => call!(address, a: usize, b: usize, c: usize, d: usize, e: usize),
            [a, b, c, d, e, f] => call!(address, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize),
            [a, b, c, d, e, f, g] => {
                call!(address, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize, g: usize)
            }
            _ => {}
        }
    }
}

/// Makes an array draw again with `GL_POINTS` as its mode. `None` for any other call.
///
/// # Safety
/// The intercepted call must be in progress whenever the result is called.
pub unsafe fn as_points(intercepted: &InterceptedCall) -> Option<impl Fn() + use<>> {
    let (call, address) = (intercepted.call, intercepted.forward.real);
    let is_array_draw =
        matches!(call.family(), Family::DrawArrays | Family::DrawElements | Family::DrawTransformFeedback);
    let mode =
        call.function.position(Arg::Mode).filter(|&at| is_array_draw && call.params()[at].kind != Kind::Pointer)?;
    let mut integers: Vec<_> = call.words.iter().take(call.params().len()).map(|&word| word as usize).collect();
    integers[mode] = GL_POINTS as usize;
    // SAFETY: the caller's promise. These functions take only integers and pointers.
    (integers.len() <= 7).then_some(move || unsafe { call_with_integers(address, &integers) })
}

impl Recording {
    pub fn with_extra_room(extra_room: usize) -> Self {
        Self { extra_room, ..Self::default() }
    }

    pub fn vertices(&self) -> u64 {
        self.calls.iter().filter(|it| it.is_vertex).count() as u64
    }

    pub fn add(&mut self, gl: &Gl, call: &Call) {
        if self.flaw.is_some() {
            return;
        }
        match keep(gl, call) {
            Some(_) if self.calls.len() == MOST_CALLS + self.extra_room => {
                self.flaw = Some("too many calls lie between glBegin and glEnd")
            }
            Some(kept) => self.calls.push(kept),
            None => self.flaw = Some("a call between glBegin and glEnd may do more than send a vertex"),
        }
    }

    /// `mode` replaces that of the `glBegin`.
    ///
    /// # Safety
    /// The context that the calls were made in must be current, and the recording must have no flaw.
    pub unsafe fn replay(&self, mode: Option<u32>) {
        // SAFETY: the caller's promise.
        unsafe { self.replay_start(mode, u64::MAX) }
    }

    /// The same for only the first vertices, which leaves other current values behind.
    ///
    /// # Safety
    /// As for [`Self::replay`].
    pub unsafe fn replay_start(&self, mode: Option<u32>, mut vertices: u64) {
        for (at, Kept { address, is_vertex, integers, rest }) in self.calls.iter().enumerate() {
            if vertices == 0 && at > 0 && at + 1 < self.calls.len() {
                continue;
            }
            vertices -= u64::from(*is_vertex);
            let replaced = mode.filter(|_| at == 0).map(|mode| vec![mode as usize]);
            let integers = replaced.as_ref().unwrap_or(integers);
            // SAFETY: `keep` took the arguments from the function's own signature, and copied what they point to.
            unsafe {
                match rest {
                    Rest::Floats(floats) if floats.is_empty() => call_with_integers(*address, integers),
                    Rest::Floats(floats) => call_with_reals!(*address, &integers[..], &floats[..], f32),
                    Rest::Doubles(doubles) => call_with_reals!(*address, &integers[..], &doubles[..], f64),
                    Rest::Pointer(values) => {
                        call_with_integers(*address, &[integers, &[values.as_ptr() as usize][..]].concat())
                    }
                }
            }
        }
    }
}
