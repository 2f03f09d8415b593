//! Lines of the program's source.

use glwhy_report::text::quotes;
use glwhy_report::{Frame, Place};
use serde::Serialize;
use std::collections::HashMap;

/// A line in three parts, of which the second is underlined.
#[derive(Serialize)]
pub struct Quote {
    place: String,
    label: String,
    parts: [String; 3],
    is_guilty: bool,
}

impl From<quotes::Quote> for Quote {
    fn from(quotes::Quote { file, line, text, span, label, is_guilty }: quotes::Quote) -> Self {
        let parts = [text[..span.start].trim_start(), &text[span.clone()], &text[span.end..]].map(str::to_owned);
        Self { place: format!("{file}:{line}"), label, parts, is_guilty }
    }
}

#[derive(Serialize)]
pub struct StackLine {
    text: String,
    is_own: bool,
}

pub fn stack(frames: &[Frame]) -> Vec<StackLine> {
    let line = |frame: &Frame| {
        let function = frame.function.as_deref().map(|it| without_parameters(it).to_owned());
        StackLine { text: Frame { function, ..frame.clone() }.to_string(), is_own: frame.user }
    };
    frames.iter().map(line).collect()
}

/// In C++ their types can fill several lines.
fn without_parameters(function: &str) -> &str {
    let (head, mut depth) = (function.trim_end_matches(" const"), 0);
    let opening = head.rfind(|it| {
        depth += i32::from(it == ')') - i32::from(it == '(');
        depth == 0
    });
    opening.filter(|_| head.ends_with(')')).map_or(function, |at| &function[..at])
}

#[derive(Serialize)]
pub struct Call {
    short: String,
    quotes: Vec<Quote>,
    stack: Vec<StackLine>,
}

impl Call {
    pub fn at(place: &Place) -> Self {
        let quotes = quotes::of_place(place).into_iter().map(Quote::from).collect();
        Self { short: place.short(), quotes, stack: stack(&place.stack) }
    }
}

/// The calls that an answer names, each held once.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Calls {
    all: Vec<Call>,
    #[serde(skip)]
    numbers: HashMap<(String, Vec<Frame>), usize>,
}

impl Calls {
    pub fn number_of(&mut self, place: &Place) -> usize {
        *self.numbers.entry((place.short(), place.stack.clone())).or_insert_with(|| {
            self.all.push(Call::at(place));
            self.all.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_loses_only_its_parameters() {
        let names =
            ["main", "Queue::flush(std::function<void (int)>) const", "(anonymous namespace)::f::operator()(int)"];
        assert_eq!(names.map(without_parameters), ["main", "Queue::flush", "(anonymous namespace)::f::operator()"]);
    }
}
