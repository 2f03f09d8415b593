//! From one shader's source, status and log to findings.

use crate::Source;
use crate::accepted::Accepted;
use crate::driver::Driver;
use crate::explanation::{Explanation, counted};
use crate::failure::{Delivered, Failure, is_about_unknown_name};
use crate::log::{Entry, parse_log};
use crate::place::{Place, Placer, is_syntax_error, names_in};
use crate::rules::{self, compile_error, compile_warning};
use crate::scan::{Scan, Token};
use glwhy_report::{Finding, RuleInfo, Severity};

/// No more entries of one log are examined; the rest are counted.
pub(crate) const MOST_ENTRIES: usize = 200;
/// After this many findings, the remaining errors of a shader share one.
const MOST_FINDINGS: usize = 5;

/// An entry with its place.
struct Placed {
    entry: Entry,
    place: Option<Place>,
}

/// Explains one compilation. `label` is what to call the shader, such as `fragment shader 2 "sky"`.
///
/// A failure gives at least one error, whatever the log says. A success gives only warnings and notes.
pub fn diagnose_compile(source: &Source, label: &str, succeeded: bool, log: &[u8], driver: &Driver) -> Vec<Finding> {
    diagnose_entries(source, label, succeeded, parse_log(log).entries, driver)
}

pub(crate) fn diagnose_entries(
    source: &Source,
    label: &str,
    succeeded: bool,
    mut entries: Vec<Entry>,
    driver: &Driver,
) -> Vec<Finding> {
    entries.dedup();
    let mut findings = if succeeded { diagnose_text(source, label) } else { Vec::new() };
    findings.iter_mut().for_each(|finding| take_echoes(finding, &mut entries));
    if !succeeded || !entries.is_empty() {
        findings.extend(explain_log(source, label, succeeded, entries, driver));
    }
    findings
}

/// What the text of a shader that compiled shows, whatever the driver says. Warnings come first.
fn diagnose_text(source: &Source, label: &str) -> Vec<Finding> {
    let Some(accepted) = Accepted::new(source, label) else { return Vec::new() };
    let mut findings = Vec::new();
    for (rule, check) in rules::ACCEPTED {
        let found = check(&accepted).into_iter();
        findings.extend(found.map(|it| it.into_finding(rule, &format!("{label}: "), String::new())));
    }
    findings.sort_by_key(|finding| finding.severity == Severity::Note);
    findings
}

/// Moves a compiler's warnings that a variable has no value to the finding that says so.
fn take_echoes(finding: &mut Finding, entries: &mut Vec<Entry>) {
    let name = finding.message.split('`').nth(1).and_then(|it| it.split(['.', '[']).next()).unwrap_or_default();
    let is_echo =
        |entry: &mut Entry| entry.says(&["uninitialized", "before being initialized"]) && entry.mentions(name);
    let echoes: Vec<_> = entries.extract_if(.., is_echo).collect();
    finding.driver_message = echoes.first().map(Entry::to_string);
}

fn explain_log(
    source: &Source,
    label: &str,
    succeeded: bool,
    mut entries: Vec<Entry>,
    driver: &Driver,
) -> Vec<Finding> {
    if !succeeded && entries.iter().any(|entry| entry.severity == Severity::Error) {
        // Warnings beside errors are mostly their echoes, so they go last and are folded where they can be.
        entries.sort_by_key(|entry| entry.severity != Severity::Error);
    } else if !succeeded {
        entries.insert(0, Entry { severity: Severity::Error, ..Entry::default() });
    }
    let unread = entries.split_off(entries.len().min(MOST_ENTRIES)).len();
    let scan = source.scan();
    let placer = Placer::new(&scan, driver.is_es());
    let placed: Vec<_> = entries.into_iter().map(|entry| Placed { place: placer.place(&entry), entry }).collect();

    let mut groups: Vec<Group> = Vec::new();
    let mut remaining: Vec<&Placed> = placed.iter().collect();
    while let Some(&first) = remaining.first() {
        let (entry, place) = (&first.entry, first.place.as_ref());
        let failure = Failure { source, scan: &scan, driver, entry, place, label };
        let is_error = !succeeded && entry.severity == Severity::Error;
        let last_line =
            place.filter(|_| !entry.says(&["end of file", "eof", "$end"])).map_or(u32::MAX, |place| place.line);
        let delivered = Delivered { source, scan: &scan, label, last_line };
        let damaged = (is_error && groups.is_empty()).then(|| explain_delivery(&delivered)).flatten();
        let (rule, explanation) = damaged.unwrap_or_else(|| explain(&failure, is_error, groups.len() < MOST_FINDINGS));
        let covered = |other: &&Placed| {
            std::ptr::eq(*other, first) || is_error && (explanation.explains_all || follows(&scan, first, other))
        };
        let (explained, rest): (Vec<_>, Vec<_>) = remaining.iter().copied().partition(covered);
        remaining = rest;
        Group { rule, explanation, explained }.join(&mut groups);
    }
    let mut findings: Vec<_> = groups.into_iter().map(|group| group.into_finding(label)).collect();
    if let Some(last) = findings.last_mut().filter(|_| unread > 0) {
        last.notes.push(format!("the log goes on for {}", counted(unread, "more entry", "more entries")));
    }
    findings
}

/// The damage that a source took on its way to the driver, if any.
pub(crate) fn explain_delivery(delivered: &Delivered) -> Option<(&'static RuleInfo, Explanation)> {
    rules::DELIVERY.iter().find_map(|(rule, check)| Some((*rule, check(delivered)?.explains_all())))
}

fn explain(failure: &Failure, is_error: bool, look_closely: bool) -> (&'static RuleInfo, Explanation) {
    let mut specific = rules::COMPILE.iter().filter(|_| is_error && look_closely);
    let found = specific.find_map(|(rule, check)| Some((*rule, check(failure)?)));
    found.unwrap_or_else(|| match is_error {
        true => (&compile_error::RULE, compile_error::explain(failure)),
        false => (&compile_warning::RULE, compile_warning::explain(failure)),
    })
}

/// Whether `later` would go away if `first` were put right.
fn follows(scan: &Scan, first: &Placed, later: &Placed) -> bool {
    // A parser that has lost its way reports nonsense, and `error` is Mesa's type for what it could not work out.
    let echo = later.entry.says(&[
        "type error",
        "(error",
        " error)",
        " error,",
        "compilation terminated",
        "from a non-numeric",
    ]);
    if is_syntax_error(&first.entry) || echo && !is_syntax_error(&later.entry) {
        return true;
    }
    let names = names_in(&later.entry);
    let same_name = names.first().is_some_and(|name| names_in(&first.entry).first() == Some(name));
    let Some(place) = &first.place else { return same_name };
    let statement = statement_around(scan, place);
    // A declaration that failed leaves its name unknown, or unset.
    let declared_there = statement.windows(2).any(|pair| pair[0].is_word() && names.contains(&pair[1].text));
    let about_a_name = is_about_unknown_name(&later.entry) || later.entry.severity != Severity::Error;
    // Without a column, an entry may be about any statement of its line.
    let same_statement = later.place.as_ref().is_some_and(|other| match later.entry.column.and(other.token) {
        Some(at) => statement.contains(&scan.tokens[at]),
        None => other.line == place.line || statement.iter().any(|token| token.line == other.line),
    });
    let another_unknown = is_about_unknown_name(&first.entry) && later.entry.says(&["undeclared", "undefined"]);
    about_a_name && (same_name || declared_there) || same_statement && !another_unknown
}

fn statement_around<'s, 'a>(scan: &'s Scan<'a>, place: &Place) -> &'s [Token<'a>] {
    let at = scan.tokens.partition_point(|token| token.offset < place.span.start);
    let ends = |token: &Token| matches!(token.text, ";" | "{" | "}");
    let start = scan.tokens[..at].iter().rposition(ends).map_or(0, |end| end + 1);
    let end = scan.tokens[at..].iter().position(ends).map_or(scan.tokens.len(), |end| at + end);
    &scan.tokens[start..end]
}

/// The entries that make one finding.
struct Group<'a> {
    rule: &'static RuleInfo,
    explanation: Explanation,
    explained: Vec<&'a Placed>,
}

impl Group<'_> {
    /// Adds this to the group that says the same, or that holds the driver's other unexplained words.
    fn join(self, groups: &mut Vec<Self>) {
        let general = [compile_error::RULE.name, compile_warning::RULE.name].contains(&self.rule.name);
        let same = |group: &&mut Self| {
            group.rule.name == self.rule.name && (general || group.explanation.message == self.explanation.message)
        };
        let Some(group) = groups.iter_mut().find(same) else { return groups.push(self) };
        let unplaced = (general && self.explanation.lines.is_empty()).then_some(self.explanation.message);
        let mut lines = self.explanation.lines;
        if general {
            lines.iter_mut().for_each(|line| line.message = self.explained[0].entry.headline().into());
        }
        group.explanation = std::mem::take(&mut group.explanation).lines(lines).notes(unplaced);
        group.explained.extend(self.explained);
    }

    fn into_finding(self, label: &str) -> Finding {
        let said: Vec<_> = self.explained.iter().map(|placed| placed.entry.to_string()).collect();
        let lead = match self.rule.severity {
            Severity::Error => format!("{label} does not compile: "),
            _ => format!("{label}: "),
        };
        self.explanation.into_finding(self.rule, &lead, said.join("\n").trim().into())
    }
}
