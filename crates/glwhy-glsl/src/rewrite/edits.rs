//! Changes to a shader's tokens. All that is not changed is printed as it was, whatever qualifiers it has.

use crate::tree::{Tokens, Tree};
use std::collections::BTreeMap;

#[derive(Default)]
struct Edit {
    before: String,
    replacement: Option<String>,
    after: String,
}

/// Of two edits at one token, the later goes outside the earlier.
#[derive(Default)]
pub struct Edits(BTreeMap<u32, Edit>);

impl Edits {
    pub fn before(&mut self, token: u32, text: &str) {
        self.0.entry(token).or_default().before.insert_str(0, text);
    }

    pub fn after(&mut self, token: u32, text: &str) {
        self.0.entry(token).or_default().after.push_str(text);
    }

    pub fn replace(&mut self, token: u32, text: &str) {
        self.0.entry(token).or_default().replacement = Some(text.to_owned());
    }

    pub fn wrap(&mut self, tokens: &Tokens, open: &str, close: &str) {
        self.before(tokens.start, open);
        self.after(tokens.end - 1, close);
    }

    pub fn print(&self, tree: &Tree, text: &mut String) {
        for token in 0..tree.tokens.len() as u32 {
            let spelling = tree.spelling(token);
            match self.0.get(&token) {
                Some(it) => {
                    text.extend([&it.before, " ", it.replacement.as_deref().unwrap_or(spelling), " ", &it.after])
                }
                None => text.push_str(spelling),
            }
            text.push(if matches!(spelling, ";" | "{" | "}") { '\n' } else { ' ' });
        }
    }
}

/// The tokens as they were.
pub fn spelt(tree: &Tree, tokens: &Tokens) -> String {
    tokens.clone().map(|token| tree.spelling(token)).collect::<Vec<_>>().join(" ")
}
