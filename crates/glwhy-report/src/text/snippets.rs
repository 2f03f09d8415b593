//! Lays out quoted lines as snippets.

use super::printable;
use super::quotes::{self, Quote};
use crate::Finding;
use annotate_snippets::{AnnotationKind, Element, Origin, Snippet};

/// Lines further apart than this get a snippet each.
const WIDEST_GAP: u32 = 2000;

pub fn of(finding: &Finding) -> Vec<Element<'static>> {
    let bare_place = finding.place().filter(|_| !quotes::is_location_quoted(finding));
    let origin = bare_place.map(|place| Origin::path(printable(&place)).into());
    origin.into_iter().chain(cluster(quotes::of(finding)).into_iter().map(snippet)).collect()
}

fn cluster(quotes: Vec<Quote>) -> Vec<Vec<Quote>> {
    let mut clusters: Vec<Vec<Quote>> = Vec::new();
    for quote in quotes {
        match clusters.iter_mut().find(|cluster| cluster.iter().all(|other| can_share_snippet(&quote, other))) {
            Some(cluster) => cluster.push(quote),
            None => clusters.push(vec![quote]),
        }
    }
    clusters
}

fn can_share_snippet(one: &Quote, other: &Quote) -> bool {
    one.file == other.file
        && match one.line.abs_diff(other.line) {
            0 => one.text == other.text,
            // The renderer would print the single line between them, which a finding does not hold.
            2 => false,
            gap => gap <= WIDEST_GAP,
        }
}

fn snippet(mut quotes: Vec<Quote>) -> Element<'static> {
    // The heading names the first primary line, which must stay the finding's own.
    let lead = quotes[0].line;
    quotes.sort_by_key(|quote| quote.line);
    let (file, first) = (quotes[0].file.clone(), quotes[0].line);
    let (mut source, mut line, mut line_offset) = (quotes[0].text.clone(), first, 0);
    let mut annotations = Vec::new();
    for quote in quotes {
        if quote.line > line {
            source.extend((line..quote.line).map(|_| '\n'));
            (line, line_offset) = (quote.line, source.len());
            source.push_str(&quote.text);
        }
        let kind =
            if quote.is_guilty && quote.line >= lead { AnnotationKind::Primary } else { AnnotationKind::Context };
        let annotation = kind.span(line_offset + quote.span.start..line_offset + quote.span.end);
        annotations.push(annotation.label(Some(quote.label).filter(|label| !label.is_empty())));
    }
    Snippet::source(source).path(file).line_start(first as usize).annotations(annotations).into()
}
