//! Which statements of a shader are sure to run, and where their values go.
//!
//! A shader may declare what it reads only in a branch that is not taken, so rules about missing inputs ask here.

use glwhy_glsl::{Scan, Token};

pub type Statement<'t, 'a> = &'t [Token<'a>];

/// The statements that run in every invocation: those of `main` in order, then those of the functions that they call.
pub fn certain_statements<'t, 'a>(scan: &'t Scan<'a>) -> Vec<Statement<'t, 'a>> {
    let (mut statements, mut pending, mut seen) = (Vec::new(), vec!["main"], vec!["main"]);
    while let Some(function) = pending.pop() {
        // Which overload a call means is not known.
        let mut bodies = scan.functions.iter().filter(|it| it.name.text == function).filter_map(|it| scan.body(it));
        let (Some(body), None) = (bodies.next(), bodies.next()) else { continue };
        let known = statements.len();
        collect(scan, body, &mut statements);
        for pair in statements[known..].iter().flat_map(|statement| statement.windows(2)) {
            if pair[1].text == "(" && pair[0].is_word() && !seen.contains(&pair[0].text) {
                seen.push(pair[0].text);
                pending.push(pair[0].text);
            }
        }
    }
    statements
}

fn collect<'t, 'a>(scan: &Scan, mut tokens: &'t [Token<'a>], statements: &mut Vec<Statement<'t, 'a>>) {
    while let Some(first) = tokens.first() {
        let (length, is_certain) = match first.text {
            "{" | "}" => (1, false),
            "if" | "while" | "switch" | "for" => {
                let head = &tokens[..tokens.len().min(1 + group_length(&tokens[1..]))];
                statements.extend(head.split(may_skip_the_rest).next());
                let always_runs = first.text == "for" && loop_bound(scan, head).is_some();
                (if always_runs { head.len() } else { statement_length(tokens) }, false)
            }
            "else" | "do" => (statement_length(tokens), false),
            _ => (statement_length(tokens), true),
        };
        let (statement, rest) = tokens.split_at(length);
        if is_certain {
            statements.extend(statement.split(|token| may_skip_the_rest(token) || token.text == ";").next());
        }
        if statement.iter().any(|token| matches!(token.text, "return" | "break" | "continue")) {
            return;
        }
        tokens = rest;
    }
}

fn may_skip_the_rest(token: &Token) -> bool {
    matches!(token.text, "?" | "&&" | "||")
}

/// Up to the first `;` or `}` outside all brackets.
fn statement_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let ends = |token: &Token| {
        depth += nesting(token);
        depth <= 0 && matches!(token.text, ";" | "}")
    };
    tokens.iter().position(ends).map_or(tokens.len(), |at| at + 1)
}

/// The length of the bracketed group that `tokens` starts with.
pub(super) fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += nesting(token);
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |at| at + 1)
}

fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The counter and the limit of `for (int i = 0; i < LIMIT; ...)`, where the limit is a constant.
pub(super) fn loop_bound<'a>(scan: &Scan, head: &[Token<'a>]) -> Option<(&'a str, u32)> {
    let test = head.windows(5).find(|it| [it[0].text, it[2].text, it[4].text] == [";", "<", ";"])?;
    Some((test[1].text, constant(scan, test[3].text)?))
}

/// The value of a whole number, or of a macro or global constant that stands for one.
pub(super) fn constant(scan: &Scan, word: &str) -> Option<u32> {
    let defined = scan.directives.iter().find_map(|directive| match &directive.arguments[..] {
        [name, value] if directive.name == "define" && name.text == word => Some(value.text),
        _ => None,
    });
    let declared = || scan.variable(word).filter(|it| it.qualifiers.has("const"))?.initializer;
    defined.or_else(declared).unwrap_or(word).trim_end_matches('u').parse().ok()
}

/// Whether a name appears in a statement that is sure to run.
pub fn is_certainly_used(scan: &Scan, name: &str) -> bool {
    certain_statements(scan).iter().any(|statement| statement.iter().any(|token| token.text == name))
}

/// Whether a variable is only ever added or subtracted, so that zero is a natural way to do without it.
pub fn is_only_added(scan: &Scan, name: &str) -> bool {
    let is_added = |around: &[Token]| {
        matches!(around[0].text, "+" | "-" | "+=" | "-=") && matches!(around[2].text, "+" | "-" | ")" | "," | ";")
    };
    let uses = scan.uses(name);
    scan.tokens.windows(3).all(|around| !uses.contains(&around[1]) || is_added(around))
}

/// How many elements of an array are sure to be read, through constant indices and loops with constant limits.
pub fn elements_certainly_read(scan: &Scan, array: &str) -> u32 {
    let (mut loops, mut most) = (Vec::new(), 0);
    for statement in certain_statements(scan) {
        if statement.first().is_some_and(|first| first.text == "for") {
            loops.extend(loop_bound(scan, statement));
        }
        for read in statement.windows(4).filter(|it| [it[0].text, it[1].text, it[3].text] == [array, "[", "]"]) {
            let looped = loops.iter().rev().find(|(counter, _)| *counter == read[2].text).map(|it| it.1);
            most = most.max(looped.or_else(|| constant(scan, read[2].text)?.checked_add(1)).unwrap_or(0));
        }
    }
    most
}

/// Whether `gl_Position` is sure to be a product that has this variable as a factor.
pub fn scales_position(scan: &Scan, name: &str) -> bool {
    let mut carriers = vec![name];
    for statement in certain_statements(scan) {
        let Some(equals) = statement.iter().position(|token| token.text == "=").filter(|&at| at > 0) else { continue };
        let (target, value) = (statement[equals - 1].text, &statement[equals + 1..]);
        let is_carried =
            value.iter().enumerate().any(|(at, token)| carriers.contains(&token.text) && is_factor(value, at));
        carriers.retain(|&carrier| carrier != target);
        carriers.extend(is_carried.then_some(target));
    }
    carriers.contains(&"gl_Position")
}

/// Whether nothing is added to the token at `index`, and only constructors enclose it.
fn is_factor(expression: &[Token], index: usize) -> bool {
    let mut open: Vec<usize> = Vec::new();
    let encloses = |start: usize| (start..start + group_length(&expression[start..])).contains(&index);
    expression.iter().enumerate().all(|(at, token)| {
        match nesting(token) {
            1 => open.push(at),
            -1 => open.truncate(open.len().saturating_sub(1)),
            _ => {}
        }
        let is_level = open.last().is_none_or(|&start| encloses(start));
        let callee = at.checked_sub(1).map(|before| expression[before]).filter(|it| token.text == "(" && it.is_word());
        let is_opaque = callee.is_some_and(|it| !it.text.starts_with("vec") && !it.text.starts_with("mat"));
        !(is_level && (is_opaque || matches!(token.text, "+" | "-")))
    })
}

/// Whether an expression is `gl_GlobalInvocationID`, its leading components, or a variable that holds only that.
pub fn is_invocation_id(scan: &Scan, expression: &[Token]) -> bool {
    let is_plain = |tokens: &[Token]| {
        let is_wrapping = |text: &&str| matches!(*text, "(" | ")" | "int" | "uint" | "ivec2" | "ivec3" | "uvec2");
        let words: Vec<_> = tokens.iter().map(|token| token.text).filter(|text| !is_wrapping(text)).collect();
        matches!(words[..], ["gl_GlobalInvocationID"] | ["gl_GlobalInvocationID", ".", "x" | "xy" | "xyz"])
    };
    match expression {
        [name] if name.text != "gl_GlobalInvocationID" => match scan.assignments(name.text)[..] {
            [only] => {
                let rest = &scan.tokens[scan.tokens.partition_point(|it| it.offset <= only.offset)..];
                let value = rest.split(|it| matches!(it.text, ";" | ",")).next().and_then(<[_]>::split_first);
                value.is_some_and(|(equals, value)| equals.text == "=" && is_plain(value))
            }
            _ => false,
        },
        _ => is_plain(expression),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_glsl::{ShaderStage, Source};

    fn ask<T>(body: &str, question: impl Fn(&Scan, &str) -> T) -> T {
        let text = format!("#define N 4\nfloat f() {{ return u; }}\nvoid main() {{ {body} }}");
        question(&Source::from_text(ShaderStage::Vertex, &text).scan(), "u")
    }

    #[test]
    fn branches_and_what_follows_a_return_are_not_certain() {
        for body in ["x = u;", "if (a) { b; } else c; x = f();", "if (u) {}", "for (int i = 0; i < N; i++) { x += u; }"]
        {
            assert!(ask(body, is_certainly_used), "{body}");
        }
        let doubtful = ["if (a) x = u;", "if (a) b; else { f(); }", "x = a ? u : 0;", "if (a) return; x = u;"];
        let doubtful = doubtful.into_iter().chain(["if (a && u) {}", "x = a || u;"]);
        for body in doubtful.chain(["for (int i = 0; i < n; i++) x += u;", "if"]) {
            assert!(!ask(body, is_certainly_used), "{body}");
        }
    }

    #[test]
    fn constant_loops_and_indices_tell_what_is_read() {
        assert_eq!(ask("for (int i = 0; i < N; i++) x += u[i];", elements_certainly_read), 4);
        assert_eq!(ask("x = u[2] + u[j];", elements_certainly_read), 3);
    }

    #[test]
    fn a_factor_is_followed_to_the_position() {
        assert!(ask("vec3 w = vec3(u * vec4(a + b, 1)); gl_Position = p * vec4(w, 1);", scales_position));
        for body in ["gl_Position = a + u * b;", "gl_Position = mix(a, u * b, t);", "w = u * a; gl_Position = a;"] {
            assert!(!ask(body, scales_position), "{body}");
        }
    }
}
