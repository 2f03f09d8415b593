//! One finding on one line, in the form that editors and CI logs link.

use super::printable;
use crate::Finding;

/// `file:line:column: severity: message [rule]`, ending in a line break.
pub fn one_line(finding: &Finding) -> String {
    let place = match (&finding.location, &finding.symbol) {
        (Some(location), _) => format!("{location}:{}", location.column.unwrap_or(1)),
        (None, Some(symbol)) => symbol.clone(),
        (None, None) => finding.shader.first().map_or("glwhy".into(), |quoted| {
            format!("{}:{}:{}", quoted.file.as_ref().unwrap_or(&quoted.origin), quoted.line, quoted.column.unwrap_or(1))
        }),
    };
    printable(&format!("{place}: {}: {} [{}]", finding.severity, finding.message, finding.rule)) + "\n"
}
