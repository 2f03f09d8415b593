//! What became of one event of a held frame: where it lies, and how much of it passed each stage.

mod repeat;
mod stages;
mod suspects;

use crate::replay::ProbeContext;
use crate::replay::kept::{self, Action, Builds, Event, Image, KeptFrame};
use glwhy_protocol::inspection::Course;
use glwhy_report::Verdict;
use glwhy_report::capture::EventKind;
use repeat::{is_in_scissor, texels_of};

/// What an event has changed in any of its targets that has this one's size, as the layers of one have.
fn changed(frame: &KeptFrame, event: &Event, number: usize, first: &Image) -> Vec<bool> {
    let images = event.writes.iter().map(|it| &frame.images[it.image]).filter(|it| it.area == first.area);
    let masks = images.map(|it| it.changed_by(number)).filter(|it| !it.is_empty());
    masks.reduce(|all, mask| all.into_iter().zip(mask).map(|(one, other)| one || other).collect()).unwrap_or_default()
}

pub fn of(context: &ProbeContext, frame: &KeptFrame, builds: &mut Builds, number: usize) -> Course {
    let event = &frame.events[number];
    let Some((write, image)) = event.writes.first().map(|it| (it, &frame.images[it.image])) else {
        return Course::default();
    };
    let (mut course, changed) = (Course::default(), || changed(frame, event, number, image));
    let mask = match &event.action {
        Action::Draw(draw) if event.kind == EventKind::Draw => {
            let repeated = repeat::repeat(context, (frame, builds), event, draw, image);
            course.stages = stages::of(frame, event, draw, image, repeated.as_ref().ok());
            let blocked = course.stages.iter().find(|it| it.verdict == Verdict::Blocked);
            course.suspects = blocked.map(|it| suspects::of(frame, event, draw, &it.name)).unwrap_or_default();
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
