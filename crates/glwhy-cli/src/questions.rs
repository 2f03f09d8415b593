//! The options for a wrong picture: how they are written, and what is said where a question has no answer.

use glwhy_collect::Answered;
use glwhy_protocol::events::Question;
use glwhy_protocol::settings::{DrawQuestion, DrawSubject, PixelQuestion, Settings};
use glwhy_report::text::counted;
use glwhy_report::{file_name, short_list};
use std::num::NonZeroU64;

const MOST_OFFERED: usize = 5;

#[derive(clap::Args)]
#[command(next_help_heading = "When the picture is wrong")]
pub struct Questions {
    /// Open a local page that shows the program live, holds a frame, and explains what you click on
    #[arg(long)]
    pub inspect: bool,
    /// Only print the page's address, as for `ssh -L`
    #[arg(long, requires = "inspect")]
    pub no_browser: bool,
    /// Hold this frame for the page, as in a program that draws only once
    #[arg(long, value_name = "FRAME", value_parser = frame_number, requires = "inspect")]
    pub hold: Vec<u64>,
    /// Say why this pixel, counted from the top left, has its colour [default frame: 3, or that of --frames]
    #[arg(long, value_name = "X,Y[@FRAME]", value_parser = pixel_question)]
    pub why_pixel: Vec<PixelQuestion>,
    /// Say what happens to the draws at FILE:LINE, of an object with this label, or in this debug group
    #[arg(long, value_name = "WHAT[@FRAME]", value_parser = draw_question)]
    pub why_draw: Vec<DrawQuestion>,
    /// Put this frame's draws, inputs, shaders and pictures in the report, for `glwhy diff`
    #[arg(long, value_name = "FRAME", value_parser = frame_number)]
    pub capture: Vec<u64>,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn frame_number(text: &str) -> Result<u64, &'static str> {
    text.parse().map(NonZeroU64::get).map_err(|_| "frames are counted from 1")
}

/// Takes `@FRAME` off the end. A name may hold an `@` of its own.
pub fn with_frame(text: &str) -> Result<(&str, Option<u64>), &'static str> {
    match text.rsplit_once('@').filter(|(_, frame)| is_number(frame)) {
        Some((rest, frame)) => Ok((rest, Some(frame_number(frame)?))),
        None => Ok((text, None)),
    }
}

fn pixel_question(text: &str) -> Result<PixelQuestion, &'static str> {
    let (place, frame) = with_frame(text)?;
    let parsed = place.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    parsed
        .map(|(x, y)| PixelQuestion { x, y, frame })
        .ok_or("give two whole numbers, counted from 0 at the top left, as in 120,80 or 120,80@5")
}

fn draw_question(text: &str) -> Result<DrawQuestion, &'static str> {
    let (text, frame) = with_frame(text)?;
    // A finding's own `file:line:column` can be pasted.
    let mut parts = text.rsplitn(3, ':');
    let place = match (parts.next(), parts.next(), parts.next()) {
        (Some(column), Some(line), Some(file)) if is_number(column) && is_number(line) => Some((file, line)),
        _ => text.rsplit_once(':').filter(|(_, line)| is_number(line)),
    };
    let subject = match place.map(|(file, line)| (file, line.parse())) {
        Some((file, Ok(line @ 1..))) if !file.is_empty() => {
            DrawSubject::Line { file: file.trim_start_matches("./").into(), line }
        }
        Some(_) => return Err("give a file and a line counted from 1, as in main.c:97"),
        None if text.is_empty() => return Err("give FILE:LINE, a label, or the name of a debug group"),
        None => DrawSubject::Name(text.into()),
    };
    Ok(DrawQuestion { subject, frame })
}

/// In the order in which they are answered.
pub fn all_of(settings: &Settings) -> Vec<Question> {
    let (draws, pixels) =
        ((0..settings.why_draw.len()).map(Question::Draw), (0..settings.why_pixel.len()).map(Question::Pixel));
    draws.chain(pixels).chain((0..settings.captures.len()).map(Question::Capture)).collect()
}

/// The question as the user wrote it, and its frame.
fn spelling(settings: &Settings, question: Question) -> (String, Option<u64>) {
    let (text, frame) = match question {
        Question::Draw(at) => (format!("--why-draw {}", settings.why_draw[at].subject), settings.why_draw[at].frame),
        Question::Pixel(at) => (
            format!("--why-pixel {},{}", settings.why_pixel[at].x, settings.why_pixel[at].y),
            settings.why_pixel[at].frame,
        ),
        Question::Capture(at) => return (format!("--capture {}", settings.captures[at]), Some(settings.captures[at])),
    };
    (frame.map_or_else(|| text.clone(), |frame| format!("{text}@{frame}")), frame)
}

/// A frame that `--frames` would end the program before.
pub fn past_the_end(settings: &Settings) -> Option<String> {
    let holds = settings.holds.iter().map(|&it| (format!("--hold {it}"), Some(it)));
    let mut asked = all_of(settings).into_iter().map(|it| spelling(settings, it)).chain(holds);
    let ((text, _), last) = settings.frames.and_then(|last| Some((asked.find(|it| it.1 > Some(last))?, last)))?;
    Some(format!("{text}: that frame is never reached, since --frames ends the program after frame {last}"))
}

fn no_match(subject: &DrawSubject, mut names: Vec<String>, mut lines: Vec<(String, u32)>) -> String {
    match subject {
        DrawSubject::Line { .. } if lines.is_empty() => {
            format!("no draw was made at {subject}; the line must run, and be built with -g")
        }
        DrawSubject::Line { file, line } => {
            lines.sort_by_key(|it| (file_name(&it.0) != file_name(file), it.1.abs_diff(*line), it.clone()));
            lines.dedup();
            let nearest: Vec<_> =
                lines.iter().take(MOST_OFFERED).map(|(file, line)| format!("{file}:{line}")).collect();
            format!(
                "no draw was made at {subject} in the frames that were examined; the nearest lines that draw vertices are {}",
                nearest.join(", ")
            )
        }
        DrawSubject::Name(_) if names.is_empty() => {
            "no draw has a label or lies in a debug group; give the FILE:LINE of the draw".to_owned()
        }
        DrawSubject::Name(wanted) => {
            let likeness = |name: &String| {
                name.split(" > ").chain([name.as_str()]).map(|it| strsim::jaro_winkler(it, wanted)).fold(0.0, f64::max)
            };
            names.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
            names.iter_mut().for_each(|name| *name = format!("\"{name}\""));
            format!("no draw has such a label or group; the nearest are {}", short_list(&names, MOST_OFFERED))
        }
    }
}

/// For a question that got no answer, or one that says there is none. The run had `frames` frames.
pub fn why_unanswered(settings: &Settings, question: Question, answer: Option<Answered>, frames: u64) -> String {
    let (text, frame) = spelling(settings, question);
    let reason = match (answer, question) {
        (Some(Answered::Refusal(reason)), _) => reason,
        (Some(Answered::Unmatched { names, lines }), Question::Draw(at))
            if frame.is_none_or(|it| it <= frames) || frames == 0 =>
        {
            no_match(&settings.why_draw[at].subject, names, lines)
        }
        _ if frames > 0 && frame > Some(frames) => {
            format!("that frame was never reached: the program ended after {}", counted(frames, "frame"))
        }
        (_, Question::Draw(_)) => "no draw was made then, or none that can be examined".to_owned(),
        _ if frames == 0 => {
            "that frame was never reached: the program never swapped, and no one context read a picture back that often"
                .to_owned()
        }
        _ => "no one context has drawn that many frames".to_owned(),
    };
    format!("{text}: {reason}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_is_named_by_line_or_by_name_with_any_frame() {
        let line = |file: &str, line, frame| {
            Ok(DrawQuestion { subject: DrawSubject::Line { file: file.into(), line }, frame })
        };
        let name = |name: &str, frame| Ok(DrawQuestion { subject: DrawSubject::Name(name.into()), frame });
        assert_eq!(draw_question("src/main.c:97"), line("src/main.c", 97, None));
        assert_eq!(draw_question("./main.c:97:5@12"), line("main.c", 97, Some(12)));
        assert_eq!(draw_question("pass: shadows"), name("pass: shadows", None));
        assert_eq!(draw_question("icon@2x@7"), name("icon@2x", Some(7)));
        assert!(["", ":5", "main.c:0", "main.c:99999999999", "sky@0"].iter().all(|text| draw_question(text).is_err()));
    }

    #[test]
    fn a_pixel_is_two_whole_numbers_with_any_frame() {
        assert_eq!(pixel_question("12, 0@3"), Ok(PixelQuestion { x: 12, y: 0, frame: Some(3) }));
        assert!(["12", "1.5,2", "-1,2", "1,2,3", "1,2@", "1,2@0"].iter().all(|text| pixel_question(text).is_err()));
    }
}
