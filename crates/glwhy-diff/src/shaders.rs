//! The lines at which two shaders differ after preprocessing.

use crate::difference::{Change, Side};
use glwhy_report::ShaderLine;
use glwhy_report::capture::{CapturedShader, CodeLine};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

const MOST_CHANGES: usize = 6;

fn side(shader: &CapturedShader, line: Option<&CodeLine>, message: &str) -> Side {
    let quote = |line: &CodeLine| ShaderLine {
        message: message.to_owned(),
        origin: shader.origin.clone(),
        file: line.file.map(|it| shader.files[it].clone()),
        line: line.line,
        text: line.text.clone(),
        ..ShaderLine::default()
    };
    Side {
        value: line.map_or_else(|| "no line".to_owned(), |it| format!("`{}`", it.text.trim())),
        set_at: None,
        shader: line.map(quote),
    }
}

/// The first line of each stretch that differs, once tokens are compared without their line breaks. A `#define` that
/// differs comes first if the line that uses it reads the same.
pub fn changes(shaders: [&CapturedShader; 2]) -> Vec<Change> {
    fn tokens(shader: &CapturedShader) -> (Vec<&str>, Vec<&CodeLine>) {
        shader.lines.iter().flat_map(|line| line.code.split_whitespace().map(move |token| (token, line))).unzip()
    }
    let [(good, good_lines), (bad, bad_lines)] = shaders.map(tokens);
    let stretches =
        capture_diff_slices_deadline(Algorithm::Myers, &good, &bad, None).into_iter().map(|it| it.as_tag_tuple());
    let mut pairs: Vec<[Option<&CodeLine>; 2]> = Vec::new();
    for (_, old, new) in stretches.filter(|it| it.0 != DiffTag::Equal) {
        // Where tokens are only added or removed, the other side's line counts if the change lies within it.
        let line = |lines: &[&'_ CodeLine], range: &std::ops::Range<usize>| {
            let is_within = range
                .start
                .checked_sub(1)
                .zip(lines.get(range.start))
                .is_some_and(|(before, it)| std::ptr::eq(lines[before], *it));
            (!range.is_empty() || is_within).then_some(range.start)
        };
        pairs.push([line(&good_lines, &old).map(|it| good_lines[it]), line(&bad_lines, &new).map(|it| bad_lines[it])]);
    }
    pairs.dedup();
    if pairs.first().is_some_and(|[one, other]| {
        one.is_none() || other.is_none() || one.map(|it| &it.text) == other.map(|it| &it.text)
    }) {
        let lone = |own: usize| {
            shaders[own]
                .lines
                .iter()
                .find(|line| line.code.is_empty() && shaders[1 - own].lines.iter().all(|it| it.text != line.text))
        };
        pairs.splice(..0, Some([lone(0), lone(1)]).filter(|it| it.iter().any(Option::is_some)));
    }
    let change = |[good, bad]: [Option<&CodeLine>; 2]| Change {
        name: format!("a line of the {} shader", shaders[1].stage),
        good: side(shaders[0], good, "in the good frame"),
        bad: side(shaders[1], bad, "in the bad frame"),
    };
    pairs.into_iter().take(MOST_CHANGES).map(change).collect()
}
