//! What the user reads in the terminal.

mod background;

use crate::config::Config;
use background::BackgroundWriter;
use clap::ValueEnum;
use glwhy_report::text::{self, Colour};
use glwhy_report::{Finding, Report};
use serde::Deserialize;
use std::collections::HashSet;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

const MOST_FOLLOW_ONS: usize = 3;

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

impl Display {
    pub fn or(self, config: &Config) -> Self {
        Self { format: self.format.or(config.format), notes: self.notes || config.notes, ..self }
    }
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
    /// The rules and places of findings that were shown with their follow-ons.
    shown_whole: HashSet<(String, Option<String>)>,
}

impl Console {
    /// For a live run. Writing never blocks.
    pub fn on_standard_error(display: Display) -> Self {
        Self::new(Box::new(BackgroundWriter::default()), display, anstream::AutoStream::choice(&std::io::stderr()))
    }

    pub fn on_standard_output(display: Display) -> Self {
        Self::new(Box::new(std::io::stdout()), display, anstream::AutoStream::choice(&std::io::stdout()))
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
            shown_whole: HashSet::new(),
        }
    }

    pub fn show(&mut self, finding: &Finding) {
        if !self.is_wanted(finding) {
            return;
        }
        self.lacked_debug_info |= finding.symbol.is_some();
        if !finding.follow_ons.is_empty() {
            self.shown_whole.insert((finding.rule.clone(), finding.place()));
        }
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
        report.findings.iter().for_each(|finding| self.tell_follow_ons(finding));
        if self.lacked_debug_info {
            self.say(text::DEBUG_INFO_HINT);
        }
        let has_hidden_notes = report.findings.iter().any(|finding| !finding.known && !self.is_wanted(finding));
        let hint = if has_hidden_notes { " (see --notes)" } else { "" };
        self.write(&format!("{}{hint}\n", text::closing_lines(report).trim_end()));
        let _ = self.writer.flush();
    }

    /// A finding is shown at first sight, before anything has followed from it.
    fn tell_follow_ons(&mut self, finding: &Finding) {
        let is_told = self.shown_whole.contains(&(finding.rule.clone(), finding.place()));
        if finding.follow_ons.is_empty()
            || is_told
            || !self.is_wanted(finding)
            || self.display.format == Some(Format::Short)
        {
            return;
        }
        let place = finding.place().map(|place| format!(" at {place}")).unwrap_or_default();
        self.say(&format!("{}[{}]{place} led to:", finding.severity, finding.rule));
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
        let _ = self.writer.write_all(text.as_bytes());
    }
}

/// Prints a command's whole answer, without its colours where they are not wanted. A reader may stop early.
pub fn print(text: &str) -> anyhow::Result<ExitCode> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
