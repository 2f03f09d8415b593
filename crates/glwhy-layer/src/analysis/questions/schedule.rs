//! Which questions are about which frame.

use crate::base::host::host;
use crate::replay::kept::{KeptFrame, Purpose};
use glwhy_protocol::events::{Question, Standing};
use glwhy_protocol::settings::{PixelQuestion, SETTLED_FRAME};

/// With the standing that an answer from this frame has.
pub fn due(frame: u64) -> Vec<(Question, Standing)> {
    let Some(settings) = host().map(|host| &host.settings) else { return Vec::new() };
    let of_pixel = |(index, question): (usize, &PixelQuestion)| match question
        .frame
        .or(settings.frames)
        .unwrap_or(SETTLED_FRAME)
    {
        last if last == frame => Some((Question::Pixel(index), Standing::Final)),
        _ => (question.frame.is_none() && frame == 1).then_some((Question::Pixel(index), Standing::Early)),
    };
    let captures = settings
        .captures
        .iter()
        .enumerate()
        .filter(|it| *it.1 == frame)
        .map(|it| (Question::Capture(it.0), Standing::Final));
    settings.why_pixel.iter().enumerate().filter_map(of_pixel).chain(captures).collect()
}

/// An empty frame to keep this one in, if it is asked about.
pub fn frame_for(frame: u64) -> Option<Box<KeptFrame>> {
    let due = due(frame);
    if is_inspected() {
        // A program may draw only once, so `--break` cannot count on a frame after the first.
        let may_break = frame == 1 && host().is_some_and(|host| !host.settings.break_on.is_empty());
        return (!due.is_empty() || is_named_to_hold(frame) || may_break).then(frame_to_hold);
    }
    let has = |is_pixel: bool| due.iter().any(|it| matches!(it.0, Question::Pixel(_)) == is_pixel);
    (!due.is_empty())
        .then(|| KeptFrame::new(Purpose { replays: has(true), compares: has(false), is_viewed: false }).into())
}

pub fn pixel(index: usize) -> (u32, u32) {
    host().map_or((0, 0), |host| (host.settings.why_pixel[index].x, host.settings.why_pixel[index].y))
}

pub fn is_inspected() -> bool {
    host().is_some_and(|host| host.settings.inspect)
}

pub fn is_named_to_hold(frame: u64) -> bool {
    host().is_some_and(|host| host.settings.holds.contains(&frame))
}

/// An empty frame that anything can be asked of.
pub fn frame_to_hold() -> Box<KeptFrame> {
    KeptFrame::new(Purpose { replays: true, compares: true, is_viewed: true }).into()
}
