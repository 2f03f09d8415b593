//! Reads the parts of a diagnostic's prefix, one after another. Each step gives `None` where the text does not fit.

use glwhy_report::Severity;

/// The text that is left, and the parts read so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor<'a> {
    pub rest: &'a str,
    pub severity: Option<Severity>,
    pub string: Option<&'a str>,
    pub file: Option<&'a str>,
    pub line: Option<&'a str>,
    pub column: Option<&'a str>,
    pub code: Option<&'a str>,
    pub stage: Option<&'a str>,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a str) -> Self {
        Self { rest, ..Self::default() }
    }

    pub fn maybe(self, step: impl FnOnce(Self) -> Option<Self>) -> Self {
        step(self).unwrap_or(self)
    }

    pub fn text(self, text: &str) -> Option<Self> {
        Some(Self { rest: self.rest.strip_prefix(text)?, ..self })
    }

    pub fn past(self, mark: char) -> Option<Self> {
        Some(Self { rest: self.rest.split_once(mark)?.1, ..self })
    }

    pub fn spaces(self) -> Self {
        Self { rest: self.rest.trim_start_matches(' '), ..self }
    }

    /// The colon that ends a prefix.
    pub fn end(self) -> Option<Self> {
        self.spaces().text(":")
    }

    /// A colon between two parts.
    pub fn colon(self) -> Option<Self> {
        Some(self.end()?.spaces())
    }

    pub fn digits(self) -> Option<(&'a str, Self)> {
        self.take(self.run(|byte| byte.is_ascii_digit()))
    }

    pub fn string(self) -> Option<Self> {
        self.number().map(|(string, it)| Self { string: Some(string), ..it })
    }

    pub fn line(self) -> Option<Self> {
        self.number().map(|(line, it)| Self { line: Some(line), ..it })
    }

    pub fn column(self) -> Option<Self> {
        self.digits().map(|(column, it)| Self { column: Some(column), ..it })
    }

    /// `C1008`
    pub fn code(self) -> Option<Self> {
        let [b'A'..=b'Z', digits @ ..] = self.rest.as_bytes().get(..5)? else { return None };
        let (code, it) = digits.iter().all(u8::is_ascii_digit).then(|| self.take(5))??;
        Some(Self { code: Some(code), ..it })
    }

    /// `LEX/PARSE-1`
    pub fn named_code(self) -> Option<Self> {
        let (_, it) = self.take(self.run(|byte| matches!(byte, b'A'..=b'Z' | b'/' | b'_')))?;
        let (_, it) = it.text("-")?.digits()?;
        Some(Self { code: Some(&self.rest[..self.rest.len() - it.rest.len()]), ..it })
    }

    /// `vertex shader`
    pub fn stage(self) -> Option<Self> {
        let (stage, it) = self.take(self.run(|byte| byte.is_ascii_alphabetic()))?;
        Self { stage: Some(stage), ..it }.text(" shader")
    }

    pub fn severity(self) -> Option<Self> {
        // Most text gets no further than this.
        self.rest.bytes().next().filter(|first| b"efilnuw".contains(&first.to_ascii_lowercase()))?;
        let is = |it: Self, word, severity| Some(Self { severity: Some(severity), ..it.word(word)? });
        let qualified = self.maybe(|it| ["fatal ", "internal ", "link ", "linker "].iter().find_map(|w| it.word(w)));
        is(qualified, "error", Severity::Error)
            .or_else(|| is(qualified, "warning", Severity::Warning))
            .or_else(|| is(self, "note", Severity::Note))
            .or_else(|| is(self, "info", Severity::Note))
            .or_else(|| is(self, "unimplemented", Severity::Error))
    }

    /// A name that ends at a colon or a double quote.
    pub fn file(self) -> Option<Self> {
        self.take(self.name_length()).map(|(file, it)| Self { file: Some(file), ..it })
    }

    /// The number of a source string, or a file's name, before a colon.
    pub fn origin(self) -> Option<Self> {
        self.string().filter(|it| it.rest.starts_with(':')).or_else(|| {
            let it = self.maybe(|it| it.text("\"")).file()?.maybe(|it| it.text("\""));
            it.file.is_some_and(|file| !file.contains('\'')).then_some(it)
        })
    }

    /// The same, or nothing, before the last `(` that comes before a colon.
    pub fn origin_before_bracket(self) -> Option<Self> {
        let Some((name, it)) = self.take(self.rest[..self.name_length()].rfind('(')?) else { return Some(self) };
        self.string().filter(|numbered| numbered.rest.len() == it.rest.len()).or(Some(Self { file: Some(name), ..it }))
    }

    fn name_length(self) -> usize {
        let drive = match self.rest.as_bytes() {
            [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic() => 2,
            _ => 0,
        };
        drive + self.rest.bytes().skip(drive).take_while(|byte| !matches!(byte, b':' | b'"')).count()
    }

    fn number(self) -> Option<(&'a str, Self)> {
        let (_, it) = self.maybe(|it| it.text("-")).digits()?;
        self.take(self.rest.len() - it.rest.len())
    }

    fn word(self, word: &str) -> Option<Self> {
        let (start, rest) = self.rest.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(Self { rest, ..self })
    }

    fn run(self, within: fn(u8) -> bool) -> usize {
        self.rest.bytes().take_while(|&byte| within(byte)).count()
    }

    /// Nothing cannot be taken.
    fn take(self, length: usize) -> Option<(&'a str, Self)> {
        let (taken, rest) = self.rest.split_at_checked(length).filter(|_| length > 0)?;
        Some((taken, Self { rest, ..self }))
    }
}
