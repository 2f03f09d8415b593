//! The program's command line, which on Windows is one string that each program splits in its own way.

use std::ffi::OsString;
use std::os::windows::ffi::OsStrExt;
use windows_sys::Win32::System::Environment::GetCommandLineW;

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// Just as the user typed it, where these are the last words of glwhy's own. It is terminated.
pub fn of(words: &[OsString]) -> Vec<u16> {
    let own: Vec<_> = std::env::args_os().collect();
    let mut line = match own.strip_suffix(words) {
        Some(earlier) => earlier.iter().fold(own_line(), |rest, _| after_first_word(rest)).to_vec(),
        None => words.iter().map(quoted).collect::<Vec<_>>().join(&u16::from(b' ')),
    };
    line.push(0);
    line
}

fn own_line() -> &'static [u16] {
    // SAFETY: the line is terminated, and lasts as long as the process.
    unsafe {
        let start = GetCommandLineW();
        std::slice::from_raw_parts(start, (0..).take_while(|&at| *start.add(at) != 0).count())
    }
}

fn after_first_word(line: &[u16]) -> &[u16] {
    let is_space = |unit: u16| [b' ', b'\t'].map(u16::from).contains(&unit);
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_in_word = |&&unit: &&u16| {
        is_quoted ^= unit == QUOTE && !is_escaped;
        is_escaped = unit == BACKSLASH && !is_escaped;
        is_quoted || !is_space(unit)
    };
    let rest = &line[line.iter().take_while(is_in_word).count()..];
    &rest[rest.iter().take_while(|&&unit| is_space(unit)).count()..]
}

/// Backslashes count as escapes only before a quote.
fn quoted(word: &OsString) -> Vec<u16> {
    let mut units = vec![QUOTE];
    let double_backslashes = |units: &mut Vec<u16>| {
        units.resize(units.len() + units.iter().rev().take_while(|&&unit| unit == BACKSLASH).count(), BACKSLASH);
    };
    for unit in word.encode_wide() {
        if unit == QUOTE {
            double_backslashes(&mut units);
            units.push(BACKSLASH);
        }
        units.push(unit);
    }
    double_backslashes(&mut units);
    units.push(QUOTE);
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_at_the_first_space_outside_quotes() {
        for word in [r"C:\glwhy.exe", r#""a b""#, r#"--json="a b\\""#, r#"a\"b"#, r#""a ""b"" c""#, r#""""#] {
            let line: Vec<_> = format!("{word} \t game  \"x").encode_utf16().collect();
            assert_eq!(String::from_utf16_lossy(after_first_word(&line)), "game  \"x", "{word}");
        }
    }

    #[test]
    fn only_backslashes_before_a_quote_are_doubled() {
        assert_eq!(String::from_utf16_lossy(&quoted(&r#"a\b \"c\"#.into())), r#""a\b \\\"c\\""#);
    }
}
