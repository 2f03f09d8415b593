//! Which parts of a variable a shader is sure to read: down to the element, the field and the component.

use super::flow::{certain_statements, constant, group_length, loop_bound};
use glwhy_glsl::{Scan, Token};
use std::ops::Range;

/// What follows a variable's name in an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// A field or a swizzle.
    Name(String),
    /// Empty where the index is not known.
    Indices(Range<u32>),
}

/// One scalar within a variable.
pub struct Scalar<'a> {
    /// The fields and indices that lead to its scalar, vector or matrix.
    pub path: &'a [Selector],
    pub column: Option<u32>,
    pub component: u32,
}

impl Selector {
    pub fn index(index: u32) -> Self {
        Self::Indices(index..index.saturating_add(1))
    }

    fn includes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Indices(all), Self::Indices(one)) => all.contains(&one.start),
            _ => self == other,
        }
    }

    fn includes_component(&self, component: u32) -> bool {
        let names = |set: &&str| set.chars().nth(component as usize);
        match self {
            Self::Name(swizzle) => ["xyzw", "rgba", "stpq"].iter().filter_map(names).any(|it| swizzle.contains(it)),
            Self::Indices(all) => all.contains(&component),
        }
    }
}

impl Scalar<'_> {
    /// A struct or an array that is taken as a whole does not count, since it is only copied.
    pub fn is_read_by(&self, read: &[Selector]) -> bool {
        let Some((path, rest)) = read.split_at_checked(self.path.len()) else { return false };
        let mut rest = rest.iter();
        path.iter().zip(self.path).all(|(read, wanted)| read.includes(wanted))
            && self.column.is_none_or(|column| rest.next().is_none_or(|it| it.includes(&Selector::index(column))))
            && rest.next().is_none_or(|it| it.includes_component(self.component))
            && rest.next().is_none()
    }
}

/// The selectors of each use of a global variable that is sure to run. None if a local one may hide it.
pub fn certain_reads(scan: &Scan, name: &str) -> Vec<Vec<Selector>> {
    let uses = scan.uses(name);
    let is_type = |token: &Token| token.is_word() && !matches!(token.text, "return" | "else" | "do");
    if scan.tokens.windows(2).any(|pair| pair[1].text == name && is_type(&pair[0]) && uses.contains(&pair[1])) {
        return Vec::new();
    }
    let (mut counters, mut reads) = (Vec::new(), Vec::new());
    for statement in certain_statements(scan) {
        if statement.first().is_some_and(|first| first.text == "for") {
            counters.extend(counter_of(scan, statement));
        }
        for at in (0..statement.len()).filter(|&at| statement[at].text == name) {
            let (before, after) = (&statement[..at], &statement[at + 1..]);
            if before.last().is_none_or(|it| it.text != ".") && !is_argument(scan, before) {
                reads.push(selectors(scan, after, &counters));
            }
        }
    }
    reads
}

/// Whether the shader looks at the bits of floats, or tests for NaN, so that a NaN may be meant.
pub fn may_expect_nan(scan: &Scan, _: &str) -> bool {
    ["isnan", "floatBitsToInt", "floatBitsToUint"].iter().any(|function| scan.is_used(function))
}

/// Whether what comes next starts an argument of one of the shader's own functions, which may ignore it.
fn is_argument(scan: &Scan, before: &[Token]) -> bool {
    let is_open = |&at: &usize| before[at].text == "(" && !is_closed(&before[at..]);
    let callee = (1..before.len()).rev().find(is_open).map(|at| before[at - 1].text);
    before.last().is_some_and(|it| matches!(it.text, "(" | ",")) && callee.is_some_and(|it| scan.function(it).is_some())
}

fn is_closed(group: &[Token]) -> bool {
    let group = &group[..group_length(group)];
    let count = |text| group.iter().filter(|it| it.text == text).count();
    count("(") == count(")")
}

/// The counter of a loop, and the values that it is sure to take.
fn counter_of<'a>(scan: &Scan, head: &[Token<'a>]) -> Option<(&'a str, Range<u32>)> {
    let (counter, end) = loop_bound(scan, head)?;
    let start = head.windows(4).find(|it| [it[0].text, it[1].text, it[3].text] == [counter, "=", ";"]);
    let start = start.and_then(|it| constant(scan, it[2].text)).unwrap_or(end);
    let takes_all = head.iter().any(|it| it.text == "++");
    Some((counter, start..if takes_all { end } else { end.min(start.saturating_add(1)) }))
}

fn selectors(scan: &Scan, mut tokens: &[Token], counters: &[(&str, Range<u32>)]) -> Vec<Selector> {
    let mut all = Vec::new();
    loop {
        let (selector, length) = match tokens {
            [dot, name, ..] if dot.text == "." => (Selector::Name(name.text.to_owned()), 2),
            [open, index, close, ..] if [open.text, close.text] == ["[", "]"] => {
                let counted = counters.iter().rfind(|it| it.0 == index.text).map(|it| Selector::Indices(it.1.clone()));
                let known = counted.or_else(|| constant(scan, index.text).map(Selector::index));
                (known.unwrap_or(Selector::Indices(0..0)), 3)
            }
            [open, ..] if open.text == "[" => (Selector::Indices(0..0), group_length(tokens)),
            _ => return all,
        };
        all.push(selector);
        tokens = &tokens[length..];
    }
}

/// The name of a variable as GL gives it, such as `lights[2].colour`: its first word, and the rest.
pub fn path_of(name: &str) -> (&str, Vec<Selector>) {
    let mut words = name.split(['.', '[', ']']).filter(|word| !word.is_empty());
    let root = words.next().unwrap_or(name);
    (root, words.map(|word| word.parse().map_or_else(|_| Selector::Name(word.to_owned()), Selector::index)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_glsl::{ShaderStage, Source};

    fn is_read(body: &str, name: &str, column: Option<u32>, component: u32) -> bool {
        let text = format!("vec4 f(vec4 a, vec4 b) {{ return a; }} void main() {{ {body} }}");
        let (root, path) = path_of(name);
        let reads = certain_reads(&Source::from_text(ShaderStage::Vertex, &text).scan(), root);
        reads.iter().any(|read| Scalar { path: &path, column, component }.is_read_by(read))
    }

    #[test]
    fn a_read_covers_only_what_it_selects() {
        let elements = |body| [0, 1, 2, 3].map(|at| is_read(body, &format!("u[{at}].v"), None, 0));
        assert_eq!(elements("x = u[3].v + u[1].w + u[k].v + u[1 + k].v + g(u[0]);"), [false, false, false, true]);
        assert_eq!(elements("for (int i = 1; i < 3; i++) x += u[i].v;"), [false, true, true, false]);
        assert_eq!([0, 1, 2, 3].map(|at| is_read("x = u.xz + u[1];", "u", None, at)), [true, true, true, false]);
        assert_eq!([2, 3].map(|column| is_read("x = u[3].y;", "u", Some(column), 1)), [false, true]);
        assert!(is_read("x = u * p;", "u", Some(2), 3));
    }

    #[test]
    fn a_local_a_field_or_an_argument_is_no_certain_read() {
        for body in ["vec4 u = a; x = u;", "x = other.u;", "x = f(max(a, b), u);"] {
            assert!(!is_read(body, "u", None, 0), "{body}");
        }
        assert!(is_read("x = f(a, b) * max(a, u);", "u", None, 0));
    }
}
