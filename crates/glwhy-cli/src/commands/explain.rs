//! `glwhy explain`.

use crate::console;
use crate::rules::{self, Rule};
use anyhow::anyhow;
use clap::builder::styling::{AnsiColor, Style};
use glwhy_gl::error::{Aftermath, ErrorCode};
use glwhy_report::RuleInfo;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  glwhy explain                         List the rules
  glwhy explain crash-in-gl-call        One rule's page
  glwhy explain 1282                    A code from glGetError; also 0x502 or GL_INVALID_OPERATION";

/// Explain a rule or a GL error code, or list the rules
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A rule's name, or a GL error's number or name
    #[arg(value_name = "RULE|ERROR")]
    topic: Option<String>,
    /// Print every page as Markdown, which is docs/rules.md
    #[arg(long, conflicts_with = "topic")]
    markdown: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let text = match arguments.topic {
        _ if arguments.markdown => manual(),
        Some(topic) => for_terminal(&page(topic.trim())?),
        None => list(),
    };
    console::print(&text)
}

fn page(topic: &str) -> anyhow::Result<String> {
    let number = match topic.to_lowercase().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => topic.parse().ok(),
    };
    let name = topic.to_uppercase().replace('-', "_");
    let is_named =
        |code: &ErrorCode| code.name().is_some_and(|full| full == name || full.strip_prefix("GL_") == Some(&name));
    // `502` is what `printf("%x")` makes of 0x502.
    let is_numbered = |code: &ErrorCode| number == Some(code.0) || u32::from_str_radix(topic, 16) == Ok(code.0);
    match (topic.parse::<Rule>(), ErrorCode::all().find(|code| is_named(code) || is_numbered(code)), number) {
        (Ok(Rule(rule)), ..) => Ok(rule_page(rule)),
        (_, Some(code), _) => Ok(error_page(code)),
        (_, _, Some(0)) => {
            Ok("# GL_NO_ERROR (0)\n\nNo error has been raised since `glGetError` was last called.\n".into())
        }
        (_, _, Some(number)) => Err(not_an_error(number)),
        (Err(no_rule), ..) => {
            let advice =
                rules::did_you_mean(topic, ErrorCode::all().filter_map(ErrorCode::name)).filter(|_| name == topic);
            Err(anyhow!(advice.map_or(no_rule, |advice| format!("no GL error is named `{topic}`; {advice}"))))
        }
    }
}

fn not_an_error(number: u32) -> anyhow::Error {
    let name = glwhy_gl::registry::name(number).known().filter(|_| number > 0xFF).map(|name| format!("; it is {name}"));
    anyhow!("{number} ({number:#X}) is not a code from glGetError{}", name.unwrap_or_default())
}

fn rule_page(rule: &RuleInfo) -> String {
    format!("# {}\n\nSeverity: {}\n\n{}", rule.name, rule.severity, rule.page())
}

fn error_page(code: ErrorCode) -> String {
    let aftermath = match code.aftermath() {
        Aftermath::StateUndefined => "After it, all GL state is undefined.",
        Aftermath::ContextLost => "After it, every call fails until the context is made again.",
        _ => "The call that raised it was ignored, and changed nothing.",
    };
    let (number, meaning, check) = (code.0, sentence(code.meaning()), sentence(code.first_check()));
    format!(
        "# {code} ({number}, {number:#06X})\n\n{meaning}\n{aftermath}\n\n## Fix\n{check}\n\
         `glGetError` may be reporting a much earlier call: `glwhy ./your-program` finds the line and the reason.\n"
    )
}

fn sentence(clause: &str) -> String {
    let mut characters = clause.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}

fn list() -> String {
    let (rules, bold) = (rules::all(), Style::new().bold());
    let width = rules.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    rules
        .iter()
        .map(|rule| format!("{bold}{:width$}{bold:#}  {:7}  {}\n", rule.name, rule.severity, rule.summary()))
        .collect()
}

/// The lines of a page, each with whether it is inside a code block. Fences count as outside.
fn lines(page: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut is_code = false;
    page.lines().map(move |line| {
        let is_fence = line.starts_with("```");
        is_code ^= is_fence;
        (line, is_code && !is_fence)
    })
}

fn for_terminal(page: &str) -> String {
    let styled = lines(page).filter(|(line, _)| !line.starts_with("```")).map(|(line, is_code)| {
        let (style, text) = match (is_code, line.chars().next()) {
            (true, Some('-')) => (AnsiColor::Red.on_default(), line),
            (true, Some('+')) => (AnsiColor::Green.on_default(), line),
            (false, Some('#')) => (Style::new().bold(), line.trim_start_matches(['#', ' '])),
            _ => (Style::new(), line),
        };
        format!("{}{style}{text}{style:#}\n", if is_code && !text.is_empty() { "    " } else { "" })
    });
    styled.collect()
}

fn manual() -> String {
    let rules = rules::all();
    let mut text = String::from(
        "<!-- Generated from the rules' own files by `glwhy explain --markdown`. -->\n# Rules\n\n\
         `glwhy explain RULE` prints any of these pages. The severity is the highest that the rule reports.\n\n\
         | Rule | Severity | Reports |\n|---|---|---|\n",
    );
    text.extend(rules.iter().map(|rule| {
        format!("| [{0}](#{0}) | {1} | {2} |\n", rule.name, rule.severity, rule.summary().replace('|', "\\|"))
    }));
    for page in rules.into_iter().map(rule_page) {
        text.push('\n');
        for (line, is_code) in lines(&page) {
            text.extend([if line.starts_with('#') && !is_code { "#" } else { "" }, line, "\n"]);
        }
    }
    text
}
