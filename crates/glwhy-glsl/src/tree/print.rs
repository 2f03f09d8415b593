//! From a tree back to text.

use super::Tree;

impl Tree {
    /// The directives, then the code with its macros expanded. A driver that compiled the source compiles this too.
    pub fn print(&self) -> String {
        let mut text = String::new();
        for directive in &self.directives {
            text.extend([directive, "\n"]);
        }
        for token in 0..self.tokens.len() as u32 {
            let spelling = self.spelling(token);
            text.extend([spelling, if matches!(spelling, ";" | "{" | "}") { "\n" } else { " " }]);
        }
        text
    }
}
