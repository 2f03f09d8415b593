//! Lays out the source lines that a finding quotes.

use super::{printable, span};
use crate::Finding;
use annotate_snippets::{AnnotationKind, Element, Origin, Snippet};
use std::ops::Range;

/// Lines further apart than this get a snippet each.
const WIDEST_GAP: u32 = 2000;

/// One underlined line.
struct Mark {
    file: String,
    line: u32,
    text: String,
    span: Range<usize>,
    label: String,
    kind: AnnotationKind,
}

/// The guilty line with the related lines, then the shader's lines.
pub fn of(finding: &Finding) -> Vec<Element<'static>> {
    let mut elements = Vec::new();
    let mut marks = Vec::new();
    match (&finding.location, &finding.symbol) {
        (Some(location), _) => match location.text.as_deref().map(printable) {
            Some(text) => marks.push(Mark {
                file: printable(&location.file),
                line: location.line,
                span: span::of_call(&text, location.column, finding.function.as_deref()),
                text,
                label: printable(finding.label.as_deref().or(finding.gl_error.as_deref()).unwrap_or_default()),
                kind: AnnotationKind::Primary,
            }),
            None => elements.push(Origin::path(printable(&location.file)).line(location.line as usize).into()),
        },
        (None, Some(symbol)) => elements.push(Origin::path(printable(symbol)).into()),
        (None, None) => {}
    }
    marks.extend(finding.related.iter().filter_map(|related| {
        let text = printable(related.text.as_deref()?);
        Some(Mark {
            file: printable(related.file.as_deref()?),
            line: related.line?,
            span: span::of_call(&text, related.column, None),
            text,
            label: printable(&related.message),
            kind: AnnotationKind::Context,
        })
    }));
    marks.extend(finding.shader.iter().filter(|quoted| quoted.line > 0).map(|quoted| {
        let text = printable(&quoted.text);
        Mark {
            file: printable(quoted.file.as_ref().unwrap_or(&quoted.origin)),
            line: quoted.line,
            span: span::of_characters(&text, quoted.column, quoted.length),
            text,
            label: printable(&quoted.message),
            kind: AnnotationKind::Primary,
        }
    }));
    elements.extend(cluster(marks).into_iter().map(snippet));
    elements
}

fn cluster(marks: Vec<Mark>) -> Vec<Vec<Mark>> {
    let mut clusters: Vec<Vec<Mark>> = Vec::new();
    for mark in marks {
        match clusters.iter_mut().find(|cluster| cluster.iter().all(|other| can_share_snippet(&mark, other))) {
            Some(cluster) => cluster.push(mark),
            None => clusters.push(vec![mark]),
        }
    }
    clusters
}

fn can_share_snippet(one: &Mark, other: &Mark) -> bool {
    one.file == other.file
        && match one.line.abs_diff(other.line) {
            0 => one.text == other.text,
            // The renderer would print the single line between them, which a finding does not hold.
            2 => false,
            gap => gap <= WIDEST_GAP,
        }
}

fn snippet(mut marks: Vec<Mark>) -> Element<'static> {
    marks.sort_by_key(|mark| mark.line);
    let (file, first) = (marks[0].file.clone(), marks[0].line);
    let (mut source, mut line, mut line_offset) = (marks[0].text.clone(), first, 0);
    let mut annotations = Vec::new();
    for mark in marks {
        if mark.line > line {
            source.extend((line..mark.line).map(|_| '\n'));
            (line, line_offset) = (mark.line, source.len());
            source.push_str(&mark.text);
        }
        let annotation = mark.kind.span(line_offset + mark.span.start..line_offset + mark.span.end);
        annotations.push(annotation.label(Some(mark.label).filter(|label| !label.is_empty())));
    }
    Snippet::source(source).path(file).line_start(first as usize).annotations(annotations).into()
}
