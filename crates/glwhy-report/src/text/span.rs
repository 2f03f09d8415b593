//! Which part of a source line to underline.

use std::ops::Range;

/// The bytes of the call on this line. Debug info gives at best one column, which compilers put on the callee's name
/// or on the opening bracket.
pub fn of_call(line: &str, column: Option<u32>, function: Option<&str>) -> Range<usize> {
    let column = column.and_then(|column| (column as usize).checked_sub(1)).filter(|&at| at < line.len());
    let named = function
        .filter(|name| !name.is_empty())
        .and_then(|name| line.match_indices(name).map(|(at, _)| at).min_by_key(|at| at.abs_diff(column.unwrap_or(0))));
    let call = named.or(column).filter(|&at| line.is_char_boundary(at)).and_then(|at| call_around(line, at));
    call.unwrap_or_else(|| statement(line))
}

/// The bytes of `length` characters from `column`, or the whole statement.
pub fn of_characters(line: &str, column: Option<u32>, length: Option<u32>) -> Range<usize> {
    let Some(first) = column.map(|column| column.saturating_sub(1) as usize) else { return statement(line) };
    let byte = |character| line.char_indices().nth(character).map_or(line.len(), |(at, _)| at);
    byte(first)..byte(first + length.unwrap_or(1) as usize)
}

fn statement(line: &str) -> Range<usize> {
    let start = line.len() - line.trim_start().len();
    start..start + line.trim().len()
}

fn call_around(line: &str, at: usize) -> Option<Range<usize>> {
    let in_name = |character: char| character.is_alphanumeric() || "_:.!".contains(character);
    let start = line[..at].trim_end_matches(in_name).len();
    let arguments = line[at..].trim_start_matches(in_name).trim_start();
    if !arguments.starts_with('(') {
        return None;
    }
    let open = line.len() - arguments.len();
    Some(start..closing_bracket(arguments).map_or(line.trim_end().len(), |close| open + close + 1))
}

fn closing_bracket(arguments: &str) -> Option<usize> {
    let (mut depth, mut quoted) = (0, false);
    let mut characters = arguments.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '"' => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted && depth == 1 => return Some(at),
            ')' if !quoted => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn underlined<'a>(line: &'a str, column: Option<u32>, function: Option<&str>) -> &'a str {
        &line[of_call(line, column, function)]
    }

    #[test]
    fn underlines_the_named_call_nearest_to_the_column() {
        assert_eq!(underlined("  glEnable(A); glEnable(f(B));", Some(16), Some("glEnable")), "glEnable(f(B))");
        assert_eq!(underlined("CHECK(glEnable(A));", Some(1), Some("glEnable")), "glEnable(A)");
        assert_eq!(underlined("GL.glEnable(1)  # on", None, Some("glEnable")), "GL.glEnable(1)");
    }

    #[test]
    fn underlines_the_call_at_the_column_when_a_binding_renames_it() {
        assert_eq!(underlined("unsafe { gl.enable(1) };", Some(13), Some("glEnable")), "gl.enable(1)");
        assert_eq!(underlined("  load(\":)\", 2);", Some(7), None), "load(\":)\", 2)");
    }

    #[test]
    fn underlines_to_the_end_of_a_call_that_continues() {
        assert_eq!(underlined("  glTexImage2D(target, 0, ", Some(3), None), "glTexImage2D(target, 0,");
    }

    #[test]
    fn falls_back_to_the_statement() {
        assert_eq!(underlined("  é = 1;  ", Some(4), None), "é = 1;");
        assert_eq!(underlined("  x", Some(99), None), "x");
        assert_eq!(underlined("   ", None, None), "");
    }
}
