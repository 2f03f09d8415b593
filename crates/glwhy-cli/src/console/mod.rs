//! What the user reads in the terminal.

mod background;
mod patient;

pub use patient::Patient;

use crate::config::{Config, Format};
use background::BackgroundWriter;
use glwhy_report::capture::Capture;
use glwhy_report::pixel::Pixel;
use glwhy_report::text::{self, Colour};
use glwhy_report::{Finding, Report};
use std::collections::HashSet;
use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

const MOST_FOLLOW_ONS: usize = 3;
/// Shorter work is not worth a line.
const UNTOLD_WORK: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Display")]
pub struct Display {
    /// How to print findings [default: full]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Show notes too (things that are legal and perhaps meant), and answers in full
    #[arg(long)]
    pub notes: bool,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, value_enum, value_name = "WHEN", default_value_t, alias = "colour")]
    pub color: clap::ColorChoice,
}

impl Display {
    pub fn or(self, config: &Config) -> Self {
        Self { format: self.format.or(config.format), notes: self.notes || config.notes, ..self }
    }
}

/// Prints findings and the summary. A reader that has gone away is not an error: the run goes on.
pub struct Console {
    writer: Box<dyn Write>,
    display: Display,
    colour: Colour,
    lacked_debug_info: bool,
    busy_since: Option<Instant>,
    has_progress_line: bool,
    /// The findings that were shown with their other lines and follow-ons.
    shown_whole: HashSet<Heading>,
    /// The findings that the baseline excused at first sight.
    excused: HashSet<Heading>,
}

/// A finding's rule, place and message.
type Heading = (String, Option<String>, String);

fn heading(finding: &Finding) -> Heading {
    (finding.rule.clone(), finding.place(), finding.message.clone())
}

fn has_sequel(finding: &Finding) -> bool {
    !finding.follow_ons.is_empty() || !finding.also_at.is_empty()
}

impl Console {
    /// For a live run. Writing never blocks.
    pub fn on_standard_error(display: Display) -> Self {
        Self::new(Box::new(BackgroundWriter::default()), display, anstream::AutoStream::choice(&std::io::stderr()))
    }

    pub fn on_standard_output(display: Display) -> Self {
        // It passes colours on, in whichever form the terminal takes them.
        let writer = anstream::AutoStream::always(std::io::stdout());
        Self::new(Box::new(writer), display, anstream::AutoStream::choice(&std::io::stdout()))
    }

    fn new(writer: Box<dyn Write>, display: Display, automatic: anstream::ColorChoice) -> Self {
        let is_coloured = match display.color {
            clap::ColorChoice::Auto => automatic != anstream::ColorChoice::Never,
            chosen => chosen == clap::ColorChoice::Always,
        };
        Self {
            writer,
            display,
            colour: if is_coloured { Colour::Ansi } else { Colour::Plain },
            lacked_debug_info: false,
            busy_since: None,
            has_progress_line: false,
            shown_whole: HashSet::new(),
            excused: HashSet::new(),
        }
    }

    pub fn show(&mut self, finding: &Finding) {
        if finding.known {
            self.excused.insert(heading(finding));
        }
        if !self.is_wanted(finding) {
            return;
        }
        self.excused.remove(&heading(finding));
        self.lacked_debug_info |= finding.symbol.is_some();
        if has_sequel(finding) {
            self.shown_whole.insert(heading(finding));
        }
        let text = match self.display.format {
            Some(Format::Short) => text::one_line(finding),
            Some(Format::Full) | None => text::finding_with_inputs(finding, self.display.notes, self.colour) + "\n",
        };
        self.write(&text);
    }

    pub fn show_pixel(&mut self, pixel: &Pixel) {
        let text = match self.display.format {
            Some(Format::Short) => text::pixel_in_short(pixel),
            Some(Format::Full) | None => text::pixel(pixel, self.display.notes, self.colour) + "\n",
        };
        self.write(&text);
    }

    pub fn show_capture(&mut self, capture: &Capture) {
        self.write(&(text::capture(capture, self.display.notes) + "\n"));
    }

    /// Tells of long work on one line of a terminal, which the next text replaces. `None` when the work is over.
    pub fn show_progress(&mut self, work: Option<&str>) {
        let since = *self.busy_since.get_or_insert_with(Instant::now);
        self.write("");
        match work {
            None => self.busy_since = None,
            Some(work) if since.elapsed() > UNTOLD_WORK && std::io::stderr().is_terminal() => {
                self.write(&format!("glwhy: {}", text::printable(work)));
                self.has_progress_line = true;
            }
            Some(_) => {}
        }
    }

    pub fn say(&mut self, remark: &str) {
        self.write(&format!("glwhy: {}\n", text::printable(remark)));
    }

    /// Prints the closing lines and waits until they are out.
    pub fn close(mut self, report: &Report) {
        // A known finding turns into a new one when it takes in mistakes that the baseline lacks.
        for finding in report.findings.iter().filter(|finding| !finding.known && finding.signatures.len() > 1) {
            if self.excused.contains(&heading(finding)) {
                self.show(finding);
            }
        }
        report.findings.iter().for_each(|finding| self.tell_sequel(finding));
        if self.lacked_debug_info {
            self.say(text::DEBUG_INFO_HINT);
        }
        let has_hidden_notes = report.findings.iter().any(|finding| !finding.known && !self.is_wanted(finding));
        let hint = if has_hidden_notes { " (see --notes)" } else { "" };
        self.write(&format!("{}{hint}\n", text::closing_lines(report).trim_end()));
        let _ = self.writer.flush();
    }

    /// A finding is shown at first sight, before it has shown at other lines and before anything has followed from it.
    fn tell_sequel(&mut self, finding: &Finding) {
        let is_told = self.shown_whole.contains(&heading(finding));
        if is_told || !self.is_wanted(finding) || self.display.format == Some(Format::Short) {
            return;
        }
        let place = finding.place().map(|place| format!(" at {place}")).unwrap_or_default();
        let title = format!("{}[{}]{place}", finding.severity, finding.rule);
        if !finding.also_at.is_empty() {
            self.say(&format!("{title} also shows at {}", text::other_lines(finding)));
        }
        if !finding.follow_ons.is_empty() {
            let is_alike = finding.follow_ons.iter().all(|it| it.rule == finding.rule);
            self.say(&format!("{title} {}:", if is_alike { "shares its cause with" } else { "led to" }));
        }
        for follow_on in finding.follow_ons.iter().take(MOST_FOLLOW_ONS) {
            self.write(&format!("    {}\n", text::follow_on_line(follow_on)));
        }
        if let Some(more @ 1..) = finding.follow_ons.len().checked_sub(MOST_FOLLOW_ONS) {
            self.write(&format!("    and {more} more\n"));
        }
    }

    fn is_wanted(&self, finding: &Finding) -> bool {
        !finding.known && (self.display.notes || text::is_shown_by_default(finding))
    }

    fn write(&mut self, text: &str) {
        let erasure = if std::mem::take(&mut self.has_progress_line) { "\r\x1b[K" } else { "" };
        let _ = self.writer.write_all(format!("{erasure}{text}").as_bytes());
    }
}

/// Prints a command's whole answer, without its colours where they are not wanted. A reader may stop early.
pub fn print(text: &str) -> anyhow::Result<ExitCode> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
