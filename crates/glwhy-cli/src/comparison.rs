//! Two frames compared, for `glwhy diff` and for the page.

use glwhy_diff::Difference;
use glwhy_report::capture::Capture;
use glwhy_report::text::{self, Colour, counted};
use glwhy_report::{Finding, Picture};
use serde::Serialize;

/// As `glwhy diff --json` prints it.
#[derive(Serialize)]
pub struct Comparison {
    pub differences: Vec<Difference>,
    /// What the captures lack, and the verdict.
    pub remarks: Vec<String>,
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pictures: [Option<Picture>; 2],
}

impl Comparison {
    pub fn of(frames @ [good, bad]: [&Capture; 2]) -> Self {
        let (differences, sides) = (glwhy_diff::compare(good, bad), ["good", "bad"]);
        let notes = sides
            .into_iter()
            .zip(frames)
            .flat_map(|(side, capture)| capture.notes.iter().map(move |note| format!("in the {side} frame, {note}")));
        let drivers = (good.renderer != bad.renderer)
            .then(|| format!("the good frame is from {}, and the bad one from {}", good.renderer, bad.renderer));
        let verdict = match differences.len() as u64 {
            0 => "no difference: both frames show the same".to_owned(),
            1 => "1 difference".to_owned(),
            count => format!("{}, the likeliest cause first", counted(count, "difference")),
        };
        let picture = |at: usize| {
            let shown = frames[at].targets[frames[at].shown?].picture.clone()?;
            Some(Picture { caption: format!("The {} frame, {}", sides[at], frames[at].frame), ..shown })
        };
        let remarks = notes.chain(drivers).chain([verdict]).collect();
        Self { differences, remarks, title: String::new(), pictures: [0, 1].map(picture) }
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.differences.iter().map(Difference::as_finding).collect()
    }

    pub fn view(&self) -> glwhy_page::Comparison {
        glwhy_page::Comparison::new(self.remarks.clone(), self.pictures.clone(), &self.findings())
    }

    /// As one self-contained file.
    pub fn page(&self) -> String {
        let findings = self.findings().into_iter().map(|it| text::finding(&it, Colour::Plain));
        let plain: Vec<_> = findings.chain(self.remarks.iter().map(|it| text::printable(it))).collect();
        glwhy_page::comparison(&self.title, &self.view(), &plain.join("\n"))
    }
}
