//! The frames that the page has, each with the answers about it so far.

use crate::overview::{Overview, is_window};
use crate::pixel::PixelAnswer;
use crate::query::{Query, Subject};
use crate::state::{FrameEntry, PixelEntry};
use glwhy_protocol::inspection::{Order, Texture, Trigger};
use glwhy_report::capture::Capture;
use glwhy_report::pixel::Pixel;
use serde::Serialize;
use std::sync::Arc;

/// An answer, in JSON.
pub type Json = Arc<str>;

#[derive(Default)]
pub struct Frames {
    all: Vec<Frame>,
    pub dropped: usize,
}

#[derive(Default)]
struct Frame {
    entry: FrameEntry,
    capture: Option<Capture>,
    answers: Vec<(Query, Json)>,
}

impl Frames {
    /// Gives the frame's id.
    pub fn add_held(
        &mut self,
        capture: Capture,
        textures: &[Texture],
        window: Option<String>,
        trigger: Trigger,
    ) -> usize {
        let id =
            self.add(FrameEntry { number: capture.frame, window, trigger: Some(trigger), ..FrameEntry::default() });
        self.set_capture(id, capture, textures);
        id
    }

    /// One of `--capture`. Add it before the answers to `--why-pixel` about its frame.
    pub fn add_capture(&mut self, capture: Capture) {
        let id = self.asked_about(capture.frame);
        self.set_capture(id, capture, &[]);
    }

    /// An answer to `--why-pixel`.
    pub fn add_asked(&mut self, mut pixel: Pixel) {
        let id = self.asked_about(pixel.frame);
        let Some(Frame { entry, capture, .. }) = self.find(id) else { return };
        for (at, texel) in pixel.texels.iter_mut().enumerate() {
            // The first counts from the top in any target.
            let targets = capture.iter().filter(|_| at > 0 || is_window(&texel.target)).flat_map(|it| &it.targets);
            texel.image = targets.enumerate().find(|it| it.1.name == texel.target).map(|it| it.0);
        }
        self.add_pixel(Query { frame: id, subject: Subject::Asked(entry.pixels.len()) }, &pixel);
    }

    pub fn add_pixel(&mut self, query: Query, pixel: &Pixel) -> Json {
        let answer = PixelAnswer::of(pixel);
        if let Some(frame) = self.find_mut(query.frame) {
            frame.entry.pixels.push(PixelEntry { query: query.to_string(), title: answer.title() });
        }
        self.add_answer(query, &answer)
    }

    pub fn add_answer(&mut self, query: Query, answer: &impl Serialize) -> Json {
        let json: Json = serde_json::to_string(answer).unwrap_or_default().into();
        if let Some(frame) = self.find_mut(query.frame) {
            frame.answers.push((query, json.clone()));
        }
        json
    }

    pub fn answer(&self, query: Query) -> Option<Json> {
        self.find(query.frame)?.answers.iter().find(|it| it.0 == query).map(|it| it.1.clone())
    }

    pub fn capture(&self, id: usize) -> Option<&Capture> {
        self.find(id)?.capture.as_ref()
    }

    pub fn entries(&self) -> Vec<FrameEntry> {
        let entry = |frame: &Frame| FrameEntry {
            answers: frame.answers.iter().map(|it| it.0.to_string()).collect(),
            ..frame.entry.clone()
        };
        self.all.iter().map(entry).collect()
    }

    pub(crate) fn answers(&self) -> impl Iterator<Item = &(Query, Json)> {
        self.all.iter().flat_map(|it| &it.answers)
    }

    fn find(&self, id: usize) -> Option<&Frame> {
        self.all.iter().find(|it| it.entry.id == id)
    }

    fn find_mut(&mut self, id: usize) -> Option<&mut Frame> {
        self.all.iter_mut().find(|it| it.entry.id == id)
    }

    fn add(&mut self, entry: FrameEntry) -> usize {
        let id = self.all.len() + self.dropped + 1;
        self.all.push(Frame { entry: FrameEntry { id, ..entry }, ..Frame::default() });
        id
    }

    /// The frame with this number that the command line asks about.
    fn asked_about(&mut self, number: u64) -> usize {
        let known = self.all.iter().map(|it| &it.entry).find(|it| it.number == number && it.trigger.is_none());
        known.map(|it| it.id).unwrap_or_else(|| self.add(FrameEntry { number, ..FrameEntry::default() }))
    }

    fn set_capture(&mut self, id: usize, capture: Capture, textures: &[Texture]) {
        self.add_answer(Query { frame: id, subject: Subject::Overview }, &Overview::of(&capture, textures));
        if let Some(frame) = self.find_mut(id) {
            frame.capture = Some(capture);
        }
    }

    /// Drops the oldest until the answers fit, but never the last frame. Images go first, since the small pictures of
    /// an overview stand in for them.
    pub fn shrink_to(&mut self, bytes: usize) {
        while self.answers().map(|it| it.1.len()).sum::<usize>() > bytes {
            let is_image = |it: &(Query, Json)| matches!(it.0.subject, Subject::Order(Order::Texels { .. }));
            if let Some((at, frame)) =
                self.all.iter_mut().find_map(|it| Some((it.answers.iter().position(is_image)?, it)))
            {
                frame.answers.remove(at);
            } else if self.all.len() > 1 {
                self.all.remove(0);
                self.dropped += 1;
            } else {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_are_dropped_before_frames_and_the_last_frame_never() {
        let mut frames = Frames::default();
        let ids = [(); 3].map(|()| frames.add_held(Capture::default(), &[], None, Trigger::Page));
        let overview = frames.answer("1/overview".parse().unwrap()).unwrap().len();
        frames.add_answer("3/texels/t0/end".parse().unwrap(), &"texels");
        let counts = |frames: &Frames| frames.entries().iter().map(|it| (it.id, it.answers.len())).collect::<Vec<_>>();
        assert_eq!((ids, counts(&frames)), ([1, 2, 3], vec![(1, 1), (2, 1), (3, 2)]));
        frames.shrink_to(3 * overview);
        assert_eq!(counts(&frames), [(1, 1), (2, 1), (3, 1)]);
        frames.shrink_to(0);
        assert_eq!((counts(&frames), frames.add_held(Capture::default(), &[], None, Trigger::Page)), (vec![(3, 1)], 4));
    }
}
