//! What the user reads in the terminal.

mod background;

use background::BackgroundWriter;
use clap::ValueEnum;
use glwhy_report::text::{self, Colour};
use glwhy_report::{Finding, Report};
use serde::Deserialize;
use std::io::Write;

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Display")]
pub struct Display {
    /// How to print findings [default: full]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Show notes too: things that are legal and perhaps meant
    #[arg(long)]
    pub notes: bool,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, value_enum, value_name = "WHEN", default_value_t, alias = "colour")]
    pub color: clap::ColorChoice,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// With source lines, facts and advice
    Full,
    /// One line each: `file:line:column: severity: message`
    Short,
}

/// Prints findings and the summary. A reader that has gone away is not an error: the run goes on.
pub struct Console {
    writer: Box<dyn Write>,
    display: Display,
    colour: Colour,
    lacked_debug_info: bool,
}

impl Console {
    /// For a live run. Writing never blocks.
    pub fn on_standard_error(display: Display) -> Self {
        Self::new(Box::new(BackgroundWriter::default()), display, anstream::AutoStream::choice(&std::io::stderr()))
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
        }
    }

    pub fn show(&mut self, finding: &Finding) {
        if !self.is_wanted(finding) {
            return;
        }
        self.lacked_debug_info |= finding.symbol.is_some();
        let text = match self.display.format {
            Some(Format::Short) => text::one_line(finding),
            Some(Format::Full) | None => text::finding(finding, self.colour) + "\n",
        };
        self.write(&text);
    }

    pub fn say(&mut self, remark: &str) {
        self.write(&format!("glwhy: {}\n", text::printable(remark)));
    }

    /// Prints the closing lines and waits until they are out.
    pub fn close(mut self, report: &Report) {
        if self.lacked_debug_info {
            self.say(text::DEBUG_INFO_HINT);
        }
        self.write(&text::closing_lines(report));
        let _ = self.writer.flush();
    }

    fn is_wanted(&self, finding: &Finding) -> bool {
        !finding.known && (self.display.notes || text::is_shown_by_default(finding))
    }

    fn write(&mut self, text: &str) {
        let _ = self.writer.write_all(text.as_bytes());
    }
}
