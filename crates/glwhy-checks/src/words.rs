//! Small pieces of English that many messages share.

use std::fmt::Display;

/// "1 byte" or "8 bytes". An irregular plural follows a slash, as in `"vertex/vertices"`.
pub fn counted(count: impl Display, noun: &str) -> String {
    match (count.to_string().as_str(), noun.split_once('/')) {
        ("1", Some((one, _))) => format!("1 {one}"),
        ("1", None) => format!("1 {noun}"),
        (count, Some((_, many))) => format!("{count} {many}"),
        (count, None) => format!("{count} {noun}s"),
    }
}

/// "a", "a or b", "a, b or c".
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "a vec3", "an ivec3" or "a usampler2D".
pub fn with_article(glsl_type: impl Display) -> String {
    let name = glsl_type.to_string();
    format!("{} {name}", if name.starts_with(['a', 'i']) { "an" } else { "a" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_as_english() {
        assert_eq!([counted(1, "byte"), counted(0, "byte")], ["1 byte", "0 bytes"]);
        assert_eq!([counted(1, "vertex/vertices"), counted(3, "vertex/vertices")], ["1 vertex", "3 vertices"]);
        assert_eq!([listed([1], "or"), listed([1, 2, 3], "or")], ["1", "1, 2 or 3"]);
    }
}
