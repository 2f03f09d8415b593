//! What a program, a logger or a web page adds to a log before someone pastes it.

use super::forms;

/// A prefix has no more words that could start a diagnostic. Trying only so many keeps a huge log quick.
const MOST_TRIES: usize = 6;

/// The log without what stands before each placed diagnostic, such as `Shader error: ` or a time.
pub fn without_prefixes(log: &str) -> String {
    log.replace('\u{a0}', " ").split_inclusive('\n').map(without_prefix).collect()
}

fn without_prefix(line: &str) -> &str {
    let is_placed = |text: &&str| forms::parse(text).is_some_and(|it| it.string.is_some() && it.line.is_some());
    let may_start = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit() || "(EW".contains(c));
    // An indented line continues an entry, and may well quote a place.
    if line.starts_with([' ', '\t']) || is_placed(&line) {
        return line;
    }
    let rests = line.match_indices(' ').map(|(at, _)| &line[at + 1..]);
    rests.filter(may_start).take(MOST_TRIES).find(is_placed).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::without_prefixes;
    use crate::parse_log;

    #[test]
    fn a_decorated_log_gives_the_entries_of_a_bare_one() {
        let prefixes = [
            "Shader error: ",
            "[error] ",
            "E/Shader  ( 1234): ",
            "2024-05-01 12:30:45.123 ",
            "> ",
            "ERROR::SHADER::FRAGMENT::COMPILATION_FAILED\n",
        ];
        for bare in ["0:6(5): error: `c' undeclared", "0(6) : error C1008: undefined", "ERROR: 0:6: 'c' : undeclared"] {
            for prefix in prefixes {
                let decorated = format!("{prefix}{bare}\n -- ----------- -- \n").replace(": ", ":\u{a0}");
                assert_eq!(
                    parse_log(without_prefixes(&decorated).as_bytes())
                        .entries
                        .iter()
                        .map(ToString::to_string)
                        .collect::<Vec<_>>(),
                    [parse_log(bare.as_bytes()).entries[0].to_string()],
                    "{decorated}"
                );
            }
        }
    }
}
