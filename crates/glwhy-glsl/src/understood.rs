//! Gives each source its tree and flow, once.

use crate::flow::Shader;
use crate::rewrite::may_use_pointers;
use crate::{Source, front};
use glwhy_report::capture::CodeLine;
use std::collections::BTreeMap;

impl Source {
    /// Only for a source that compiled. `None` if it is not understood.
    pub(crate) fn shader(&self) -> Option<&Shader> {
        self.understood().as_ref().ok()
    }

    /// Why the front end skips this source, if it does.
    pub fn why_not_understood(&self) -> Option<&str> {
        self.understood().as_ref().err().map(String::as_str)
    }

    /// Whether it may reach memory through handles or pointers, which no copy can be given.
    pub fn may_use_pointers(&self) -> bool {
        self.shader().is_some_and(|it| may_use_pointers(it))
    }

    /// Each line that holds code, with its tokens after preprocessing, and each `#define` with none. Where the source
    /// is not understood, a line's words stand for its tokens.
    pub fn code_lines(&self) -> Vec<CodeLine> {
        let mut lines = BTreeMap::<u32, Vec<&str>>::new();
        for line in 1..=self.line_count() {
            let words: Vec<_> = self.line_text(line).split_whitespace().collect();
            match self.shader() {
                None if !words.is_empty() => _ = lines.insert(line, words),
                _ if words.first() == Some(&"#define") => _ = lines.insert(line, Vec::new()),
                _ => {}
            }
        }
        if let Some(shader) = self.shader() {
            for (number, token) in (0..).zip(&shader.tokens) {
                lines.entry(self.line_of(token.place.start as usize)).or_default().push(shader.spelling(number));
            }
        }
        let code_line = |(line, tokens): (u32, Vec<&str>)| CodeLine {
            code: tokens.join(" "),
            text: self.line_text(line).to_owned(),
            file: None,
            line,
        };
        lines.into_iter().map(code_line).collect()
    }

    fn understood(&self) -> &Result<Shader, String> {
        self.parsed.0.get_or_init(|| front::parse(self).map(Shader::new))
    }
}
