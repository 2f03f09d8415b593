//! One finding on one line, in the form that editors and CI logs link.

use super::printable;
use super::toolchain::{NATIVE, Toolchain};
use crate::Finding;

/// `file:line:column: severity: message [rule]`, or on Windows `file(line,column): severity rule: message`, ending in a
/// line break.
pub fn one_line(finding: &Finding) -> String {
    one_line_for(NATIVE, finding)
}

fn one_line_for(toolchain: Toolchain, finding: &Finding) -> String {
    let at = |file: &str, line: u32, column: Option<u32>| match toolchain {
        Toolchain::Gnu => format!("{file}:{line}:{}", column.unwrap_or(1)),
        Toolchain::VisualStudio => format!("{}({line},{})", whole_path(file), column.unwrap_or(1)),
    };
    let place = match (&finding.location, &finding.symbol, finding.shader.first()) {
        (Some(location), ..) => at(&location.file, location.line, location.column),
        (None, Some(symbol), _) => symbol.clone(),
        (None, None, Some(quoted)) => at(quoted.file.as_ref().unwrap_or(&quoted.origin), quoted.line, quoted.column),
        (None, None, None) => "glwhy".into(),
    };
    let Finding { severity, message, rule, .. } = finding;
    let line = match toolchain {
        Toolchain::Gnu => format!("{place}: {severity}: {message} [{rule}]"),
        Toolchain::VisualStudio => format!("{place}: {severity} {rule}: {message}"),
    };
    printable(&line) + "\n"
}

/// Visual Studio would look for a relative path in its project's folder. A saved report's file may not be here at all.
fn whole_path(file: &str) -> String {
    let whole = std::path::absolute(file).ok().filter(|path| path.is_file());
    whole.map_or_else(|| file.into(), |path| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Location, Severity};

    fn at(file: &str) -> Finding {
        let location = Some(Location { file: file.into(), line: 12, column: Some(5), ..Location::default() });
        Finding { rule: "bad".into(), severity: Severity::Error, message: "no".into(), location, ..Finding::default() }
    }

    #[test]
    fn each_toolchain_gets_the_form_that_it_links() {
        assert_eq!(one_line_for(Toolchain::Gnu, &at("src/main.c")), "src/main.c:12:5: error: no [bad]\n");
        assert_eq!(one_line_for(Toolchain::VisualStudio, &at("src/main.c")), "src/main.c(12,5): error bad: no\n");
    }

    #[test]
    fn visual_studio_gets_the_whole_path_of_a_file_that_is_here() {
        let whole = std::env::current_dir().unwrap().join("src").join("lib.rs");
        let expected = format!("{}(12,5): error bad: no\n", whole.display());
        assert_eq!(one_line_for(Toolchain::VisualStudio, &at("src/lib.rs")), expected);
    }
}
