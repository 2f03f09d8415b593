//! How much of a draw passed each stage of the pipeline.

use super::repeat::{Repeated, is_in_scissor, texels_of};
use crate::replay::kept::{self, Aspect, Event, Image, KeptDraw, KeptFrame, THINNING};
use glwhy_checks::words::counted;
use glwhy_gl::Group;
use glwhy_gl::consts::*;
use glwhy_gl::registry::{name, name_in};
use glwhy_report::{Stage, Verdict, value_text};

/// Whether anything got past a stage, and in what words. `None` where that is not known.
type Outcome = Option<(bool, String)>;

fn left(count: usize, setting: &str) -> (bool, String) {
    (count > 0, format!("{setting}{} left", counted(count as u64, "pixel")))
}

fn count(mask: &[bool]) -> usize {
    mask.iter().filter(|&&it| it).count()
}

fn vertices(draw: &KeptDraw) -> Outcome {
    let geometry = draw.geometry.as_ref().filter(|it| it.has_single_vertices())?;
    let total = geometry.batches.iter().map(|it| it.count.saturating_mul(it.instances)).fold(0, u64::saturating_add);
    Some((
        total > 0,
        format!("{} as {}", counted(total, "vertex/vertices"), name_in(Group::PrimitiveType, geometry.mode)),
    ))
}

fn positions(event: &Event, draw: &KeptDraw, repeated: Option<&Repeated>) -> Outcome {
    let viewport = value_text(&glwhy_report::numbers(draw.state.values(GL_VIEWPORT).iter().copied()), 1);
    match (repeated.map(|it| count(&it.covered)), &event.output.fate) {
        (Some(0), Some(fate)) if !fate.contains("masked") => Some((false, fate.clone())),
        (Some(0), _) => Some((false, format!("no pixel is covered, with the viewport {viewport}"))),
        (covered, _) => Some((true, format!("{} covered", counted(covered? as u64, "pixel")))),
    }
}

/// The driver counts only the samples that pass them all. None may be blamed unless it is known that some came.
fn tests(frame: &KeptFrame, event: &Event, draw: &KeptDraw, is_reached: bool) -> (&'static str, Outcome) {
    let state = &draw.state;
    let test = |aspect, switch, function| {
        let has_buffer = event.writes.iter().any(|it| frame.images[it.image].aspect == aspect);
        (state.is_on(switch) && has_buffer).then(|| name(state.uint(function)).to_string())
    };
    let thinning: Vec<_> = THINNING.into_iter().filter(|&it| state.is_on(it)).map(|it| name(it).to_string()).collect();
    let (stencil, depth) =
        (test(Aspect::Stencil, GL_STENCIL_TEST, GL_STENCIL_FUNC), test(Aspect::Depth, GL_DEPTH_TEST, GL_DEPTH_FUNC));
    let title = match (&thinning[..], &stencil, &depth) {
        ([], None, None) => {
            let words = if state.is_on(GL_DEPTH_TEST) { "on, but the target has no depth buffer" } else { "off" };
            return ("depth test", Some((true, words.to_owned())));
        }
        ([], Some(_), None) => "stencil test",
        ([], None, Some(_)) => "depth test",
        ([], ..) => "stencil and depth tests",
        (_, None, None) => "coverage",
        _ => "coverage and tests",
    };
    let settings = thinning.into_iter().chain(stencil).chain(depth).collect::<Vec<_>>().join(" and ");
    let outcome = match (event.output.written.filter(|&it| it > 0 || is_reached), event.output.changed) {
        (Some(written), _) => Some((written > 0, format!("{settings}: {} left", counted(written, "sample")))),
        (None, Some(1..)) => Some((true, settings)),
        (None, _) => None,
    };
    (title, outcome)
}

fn writes(frame: &KeptFrame, event: &Event) -> Outcome {
    let word = |it: &kept::Write| ["colour", "depth", "stencil"][frame.images[it.image].aspect as usize];
    let mut written: Vec<_> = event.writes.iter().filter(|it| !it.is_masked).map(word).collect();
    written.dedup();
    Some((!written.is_empty(), if written.is_empty() { "all are masked".to_owned() } else { written.join(", ") }))
}

fn landing(event: &Event) -> Outcome {
    Some(match event.output.changed? {
        0 => (event.output.repeats_last_frame, event.output.why_nothing().to_owned()),
        changed => (true, format!("{} changed", counted(changed, "pixel"))),
    })
}

pub fn of(frame: &KeptFrame, event: &Event, draw: &KeptDraw, image: &Image, repeated: Option<&Repeated>) -> Vec<Stage> {
    let state = &draw.state;
    let unless_off = |switch, outcome: &dyn Fn() -> Outcome| match state.is_on(switch) {
        true => outcome(),
        false => Some((true, "off".to_owned())),
    };
    let culling = || Some(left(count(&repeated?.unculled), &format!("{}: ", name(state.uint(GL_CULL_FACE_MODE)))));
    let in_scissor =
        |it: &Repeated| texels_of(image).zip(&it.unculled).filter(|it| *it.1 && is_in_scissor(event, &it.0)).count();
    let is_logical = state.is_on(GL_COLOR_LOGIC_OP);
    let (switch, blender) =
        if is_logical { (GL_COLOR_LOGIC_OP, "the logic operation") } else { (GL_BLEND, "the blend function") };
    let blending = || {
        let mut inputs = event.inputs.iter().map(|&it| &frame.inputs[it].input);
        Some((true, inputs.find(|it| it.name == blender)?.value.clone()))
    };
    let mut rows = vec![("vertices", vertices(draw))];
    rows.extend(state.is_on(GL_RASTERIZER_DISCARD).then(|| ("rasteriser discard", Some((false, "on".to_owned())))));
    rows.extend([
        ("positions", positions(event, draw, repeated)),
        ("culling", unless_off(GL_CULL_FACE, &culling)),
        ("scissor test", unless_off(GL_SCISSOR_TEST, &|| Some(left(in_scissor(repeated?), "")))),
    ]);
    rows.extend(repeated.and_then(|it| it.is_kept).map(|is_kept| {
        let words = if is_kept { "some fragments are kept" } else { "every fragment is discarded" };
        (
            if state.is_on(GL_ALPHA_TEST) { "discard and alpha test" } else { "discard" },
            Some((is_kept, words.to_owned())),
        )
    }));
    rows.push(tests(frame, event, draw, repeated.is_some()));
    rows.extend((image.aspect == Aspect::Colour).then(|| ("blending", unless_off(switch, &blending))));
    rows.extend([("writes", writes(frame, event)), ("target", landing(event))]);
    // What really changed outranks a repeat, which has one sample to a pixel.
    let has_landed = event.output.changed > Some(0) || event.output.written > Some(0);
    let (last_test, mut is_reached) = (rows.len() - 2, true);
    let stage = |(at, (title, outcome)): (usize, (&str, Outcome))| {
        let (verdict, detail) = match outcome.filter(|it| is_reached && (it.0 || !has_landed || at >= last_test)) {
            Some((true, detail)) => (Verdict::Passed, detail),
            Some((false, detail)) => (Verdict::Blocked, detail),
            None => (Verdict::Unknown, if is_reached { "" } else { "not reached" }.to_owned()),
        };
        is_reached &= verdict != Verdict::Blocked;
        Stage { name: title.to_owned(), verdict, detail }
    };
    rows.into_iter().enumerate().map(stage).collect()
}
