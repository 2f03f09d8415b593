//! JSON that is safe to print.

/// JSON lets some control codes stand bare in a string, and a terminal would obey them.
pub fn pretty<T: serde::Serialize>(value: &T) -> String {
    let text = serde_json::to_string_pretty(value).expect("it holds only strings, numbers and lists") + "\n";
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => escaped += &format!("\\u{:04x}", character as u32),
            _ => escaped.push(character),
        }
    }
    escaped
}
