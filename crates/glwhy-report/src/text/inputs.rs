//! What the draw of a `--why-draw` was given.

use super::printable_line;
use crate::capture::InputKind;
use crate::{DrawInput, Finding};

const MOST_INPUTS: usize = 30;

/// One on each line. Without `is_whole`, only the data: no state, and none of a texture's parameters.
pub fn inputs(finding: &Finding, is_whole: bool) -> String {
    let is_data = |it: &&DrawInput| {
        it.kind >= InputKind::Attribute
            && (!it.name.contains("` ")
                || it.value.starts_with("incomplete")
                || it.value == "disabled"
                || it.name.ends_with("value"))
    };
    let shown: Vec<_> = finding
        .inputs
        .iter()
        .filter(|it| is_whole || is_data(it))
        .take(if is_whole { usize::MAX } else { MOST_INPUTS })
        .collect();
    let width = shown.iter().map(|it| it.name.chars().count()).max().unwrap_or(0).min(32);
    let line = |input: &&DrawInput| {
        let when = input.age.words().map(|it| format!(", {it}")).unwrap_or_default();
        let origin =
            input.set_at.as_ref().map_or_else(|| "never set".to_owned(), |it| format!("set at {}{when}", it.short()));
        printable_line(&format!("{:width$}  {}  [{origin}]", input.name, input.value))
    };
    let rest = (shown.len() < finding.inputs.len())
        .then(|| format!("and {} more, which --notes shows\n", finding.inputs.len() - shown.len()));
    shown.iter().map(line).chain(rest).collect()
}
