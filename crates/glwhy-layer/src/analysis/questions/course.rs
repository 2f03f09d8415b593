//! What became of one event of a held frame: where it lies, and how much of it passed each stage.

use crate::replay::kept::{
    self, Action, Aspect, Builds, Event, Filter, Image, KeptDraw, KeptFrame, TexelProbe, Variant,
};
use crate::replay::{ProbeContext, is_workable};
use glwhy_checks::evidence::Rect;
use glwhy_checks::words::counted;
use glwhy_gl::Group;
use glwhy_gl::consts::*;
use glwhy_gl::registry::{name, name_in};
use glwhy_report::capture::EventKind;
use glwhy_report::inspection::Course;
use glwhy_report::{Stage, Verdict, value_text};

/// What repeating a draw shows. Each mask has a flag for each texel of its target.
struct Repeated {
    covered: Vec<bool>,
    unculled: Vec<bool>,
    /// Whether any fragment gets past `discard` and the alpha test, where the draw has either.
    is_kept: Option<bool>,
}

/// Whether anything got past a stage, and in what words. `None` where that is not known.
type Outcome = Option<(bool, String)>;

pub fn of(context: &ProbeContext, frame: &KeptFrame, builds: &mut Builds, number: usize) -> Course {
    let event = &frame.events[number];
    let Some((write, image)) = event.writes.first().map(|it| (it, &frame.images[it.image])) else {
        return Course::default();
    };
    let (mut course, changed) = (Course::default(), || image.changed_by(number));
    let mask = match &event.action {
        Action::Draw(draw) if event.kind == EventKind::Draw => {
            let repeated = repeat(context, (frame, builds), draw, image);
            course.stages = stages(frame, event, draw, image, repeated.as_ref().ok());
            course.notes.extend(repeated.as_ref().err().map(|reason| {
                format!("it was not repeated, because {reason}; the outline is of the pixels that it changed")
            }));
            repeated.map_or_else(|_| changed(), |it| it.covered)
        }
        Action::Transfer(..) => {
            texels_of(image).map(|it| write.reach.covers(&it) && is_in_scissor(event, &it)).collect()
        }
        _ => changed(),
    };
    Course { outline: kept::mask_texels(image.area, &mask), ..course }
}

fn texels_of(image: &Image) -> impl Iterator<Item = Rect> {
    let Rect { width, height, .. } = image.area;
    let rows = if is_workable(&image.area) { height } else { 0 };
    (0..rows).flat_map(move |y| (0..width).map(move |x| Rect { x, y, width: 1, height: 1 }))
}

fn is_in_scissor(event: &Event, texel: &Rect) -> bool {
    event.scissor_against((texel.x, texel.y)).is_none()
}

fn repeat(
    context: &ProbeContext,
    (frame, builds): (&KeptFrame, &mut Builds),
    draw: &KeptDraw,
    image: &Image,
) -> Result<Repeated, &'static str> {
    let probe = TexelProbe::of_whole(context, image)?;
    let replay = probe.enter(frame, draw)?;
    let culled = draw.state.is_on(GL_CULL_FACE).then(|| draw.state.uint(GL_CULL_FACE_MODE));
    let (covered, unculled) = {
        let run = replay.run_without_discard(builds)?;
        (run.coverage(Filter::default())?, run.coverage(Filter { culled, ..Filter::default() })?)
    };
    let filter = Filter { culled, sample: None, tests_alpha: draw.state.is_on(GL_ALPHA_TEST) };
    let kept = || replay.run(builds, Variant::Original)?.count(replay.geometry.all_parts(), filter);
    let is_kept = (filter.tests_alpha || draw.mentions("discard")).then(kept).transpose()?.map(|count| count > 0);
    Ok(Repeated { covered, unculled, is_kept })
}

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

/// The driver counts only what passes both.
fn tests(event: &Event, draw: &KeptDraw) -> (&'static str, Outcome) {
    let [stencil, depth] = [(GL_STENCIL_TEST, GL_STENCIL_FUNC), (GL_DEPTH_TEST, GL_DEPTH_FUNC)]
        .map(|(test, function)| draw.state.is_on(test).then(|| name(draw.state.uint(function)).to_string()));
    let (title, functions) = match (stencil, depth) {
        (None, None) => return ("depth test", Some((true, "off".to_owned()))),
        (Some(stencil), None) => ("stencil test", stencil),
        (None, Some(depth)) => ("depth test", depth),
        (Some(stencil), Some(depth)) => ("stencil and depth tests", format!("{stencil} and {depth}")),
    };
    let outcome = match (event.output.written, event.output.changed) {
        (Some(written), _) => Some((written > 0, format!("{functions}: {} left", counted(written, "sample")))),
        (None, Some(1..)) => Some((true, functions)),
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

fn stages(frame: &KeptFrame, event: &Event, draw: &KeptDraw, image: &Image, repeated: Option<&Repeated>) -> Vec<Stage> {
    let state = &draw.state;
    let unless_off = |switch, outcome: &dyn Fn() -> Outcome| match state.is_on(switch) {
        true => outcome(),
        false => Some((true, "off".to_owned())),
    };
    let culling = || Some(left(count(&repeated?.unculled), &format!("{}: ", name(state.uint(GL_CULL_FACE_MODE)))));
    let in_scissor =
        |it: &Repeated| texels_of(image).zip(&it.unculled).filter(|it| *it.1 && is_in_scissor(event, &it.0)).count();
    let blending = || {
        let mut inputs = event.inputs.iter().map(|&it| &frame.inputs[it].input);
        Some((true, inputs.find(|it| it.name == "the blend function")?.value.clone()))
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
    rows.push(tests(event, draw));
    rows.extend((image.aspect == Aspect::Colour).then(|| ("blending", unless_off(GL_BLEND, &blending))));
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
