//! Answers queries about limits and formats as the target would, and never above this driver.

use crate::base::query_output::Output;
use crate::tracker::Tracker;
use glwhy_checks::rules::target::past_target_limit::{sample_limit, side_limit};
use glwhy_checks::{Call, Target};
use glwhy_gl::consts::*;
use glwhy_gl::registry::enums_with_value;
use glwhy_gl::{Arg, Family, Func};
use glwhy_target::Restriction;

/// After a query that the driver has answered, whose first argument is `name`.
pub fn correct(target: &Target, tracker: &mut Tracker, call: &Call, name: u32) -> Option<()> {
    match (call.family(), name) {
        (Family::Get, _) => correct_number(target, tracker, name, Output::of(call)?)?,
        (Family::GetIndexed, GL_MAX_COMPUTE_WORK_GROUP_COUNT | GL_MAX_COMPUTE_WORK_GROUP_SIZE) => {
            Output::of(call)?.lower(0, target.limit(name)?.1.in_effect(call.words[1] as u32 as usize));
        }
        (Family::GetInternalformativ, _) => correct_samples(target, tracker, call, name)?,
        (Family::GetTexLevelParameter, _) => correct_proxy(target, tracker, call, name)?,
        (Family::GetShaderPrecisionFormat, GL_FRAGMENT_SHADER) => {
            let is_high = matches!(call.words[1] as u32, GL_HIGH_FLOAT | GL_HIGH_INT);
            if is_high && target.has(Restriction::NoFragmentHighp) {
                let (range, bits) = (Output::of_ints(call.words[2])?, Output::of_ints(call.words[3])?);
                [(range, 0), (range, 1), (bits, 0)].into_iter().for_each(|(output, at)| output.write(at, 0));
            }
        }
        _ => {}
    }
    Some(())
}

fn correct_number(target: &Target, tracker: &mut Tracker, name: u32, output: Output) -> Option<()> {
    if let Some(&names) = LISTS.iter().find(|it| it.0 == name) {
        output.write(0, list(target, tracker, names)?.len() as i64);
        return Some(());
    }
    let is_width = matches!(name, GL_ALIASED_LINE_WIDTH_RANGE | GL_LINE_WIDTH_RANGE);
    let (spelt, limit) = target.limit(if is_width { GL_ALIASED_LINE_WIDTH_RANGE } else { name })?;
    if is_width {
        output.lower(1, limit.in_effect(1));
    } else if spelt.starts_with("GL_MAX_") {
        output.lower(0, limit.in_effect(0));
    } else if spelt.starts_with("GL_MIN_") || spelt.ends_with("_ALIGNMENT") {
        output.raise(0, limit.in_effect(0));
    }
    Some(())
}

/// Leaves out the numbers of samples that are too large. Zeros take the places that they leave at the end.
fn correct_samples(target: &Target, tracker: &mut Tracker, call: &Call, kind: u32) -> Option<()> {
    let (format, asked) =
        (call.words[1] as u32, call.uint(Arg::Pname).filter(|it| matches!(*it, GL_SAMPLES | GL_NUM_SAMPLE_COUNTS))?);
    let (most, output) =
        (target.limit(sample_limit(format, kind == GL_RENDERBUFFER)?)?.1.in_effect(0), Output::of(call)?);
    let mut counts = [0; 16];
    // SAFETY: the context is current, and the driver writes no more values than it is told.
    tracker.quietly(|it| unsafe {
        it.gl.GetInternalformativ(kind, format, GL_SAMPLES, counts.len() as i32, counts.as_mut_ptr())
    })?;
    let all: Vec<_> = counts.into_iter().map(i64::from).take_while(|&it| it > 0).collect();
    let kept: Vec<_> = all.iter().copied().filter(|&it| it <= most).collect();
    let (values, written) = if asked == GL_SAMPLES { (kept, all.len()) } else { (vec![kept.len() as i64], 1) };
    (0..written.min(usize::try_from(call.int_at(3)).ok()?))
        .for_each(|at| output.write(at, values.get(at).copied().unwrap_or(0)));
    Some(())
}

/// A proxy texture that is too large has a size of 0.
fn correct_proxy(target: &Target, tracker: &mut Tracker, call: &Call, proxy: u32) -> Option<()> {
    const SIDES: [u32; 3] = [GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH];
    let kind = match proxy {
        GL_PROXY_TEXTURE_1D | GL_PROXY_TEXTURE_2D => GL_TEXTURE_2D,
        GL_PROXY_TEXTURE_3D => GL_TEXTURE_3D,
        GL_PROXY_TEXTURE_2D_ARRAY => GL_TEXTURE_2D_ARRAY,
        GL_PROXY_TEXTURE_CUBE_MAP => GL_TEXTURE_CUBE_MAP,
        GL_PROXY_TEXTURE_RECTANGLE => GL_TEXTURE_RECTANGLE,
        _ => return None,
    };
    call.uint(Arg::Pname).filter(|it| SIDES.contains(it) || *it == GL_TEXTURE_INTERNAL_FORMAT)?;
    let mut is_past = |side: usize| {
        let size =
            tracker.view(|view| view.ask(Func::GetTexLevelParameteriv, &[proxy, call.words[1] as u32, SIDES[side]]))?;
        Some(i64::from(size.int()) > target.limit(side_limit(kind, side)?)?.1.in_effect(0))
    };
    if (0..3).any(|side| is_past(side) == Some(true)) {
        Output::of(call)?.write(0, 0);
    }
    Some(())
}

/// The name of a list's length, and its own.
const LISTS: [(u32, u32); 2] = [
    (GL_NUM_COMPRESSED_TEXTURE_FORMATS, GL_COMPRESSED_TEXTURE_FORMATS),
    (GL_NUM_PROGRAM_BINARY_FORMATS, GL_PROGRAM_BINARY_FORMATS),
];

/// Those of the driver's formats that the target has too.
fn list(target: &Target, tracker: &mut Tracker, (length, name): (u32, u32)) -> Option<Vec<i32>> {
    // SAFETY: the context is current, and the driver writes as many values as it has said.
    let mut values = tracker.quietly(|it| unsafe {
        let mut values = vec![0; usize::try_from(it.gl.integer(length)).ok().filter(|&count| count > 0)?];
        it.gl.GetIntegerv(name, values.as_mut_ptr());
        Some(values)
    })??;
    let is_offered = |&value: &i32| target.has_enum(&enums_with_value(value as u32).iter().collect::<Vec<_>>());
    values.retain(|it| name != GL_COMPRESSED_TEXTURE_FORMATS || is_offered(it));
    target.limit(length).inspect(|it| values.truncate(it.1.in_effect(0).try_into().unwrap_or(0)));
    Some(values)
}

/// The program sizes its array by the length that it was told, so the driver must not write its own list there.
pub fn answer_list(target: &Target, tracker: &mut Tracker, call: &Call) -> Option<u64> {
    let names = *LISTS.iter().find(|it| call.family() == Family::Get && it.1 == call.words[0] as u32)?;
    let values = list(target, tracker, names)?;
    Output::of(call)
        .inspect(|output| values.into_iter().enumerate().for_each(|(at, value)| output.write(at, value.into())));
    Some(0)
}
