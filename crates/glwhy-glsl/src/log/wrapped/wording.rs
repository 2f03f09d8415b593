//! Tells a compiler's sentences from a program's, where no place or code does.

/// Drivers' messages that would otherwise be taken for a program's heading.
const DRIVERS_PHRASES: &[&str] = &[
    "d3d shader compilation failed",
    "link failed because",
    "failed for unknown reason",
    "internal error compiling",
    "internal compile",
    "assembly compile error",
    "successfully compiled",
    "shader is not compiled",
    "uncompiled",
    "reflection info",
    "out of resource",
    "no code to compile",
    "valid glsl",
];
const NAMES_OF_MAIN: &[&str] = &["`main'", "'main'", "main()", "of main", "no main", "main function", "entry point"];

/// Only the start of a longer line is read.
const LONGEST: usize = 400;

/// What the words of one line speak of.
#[derive(Default)]
pub(super) struct Words {
    text: String,
    glsl: bool,
    shader: bool,
    stage: bool,
    building: bool,
    failure: bool,
    complaint: bool,
    log: bool,
    personal: bool,
    drivers_phrase: bool,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let text = text[..text.floor_char_boundary(LONGEST)].to_ascii_lowercase();
        let mut words = Self::default();
        for word in text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()) {
            match word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word) {
                "varying" | "uniform" | "attribute" | "sampler" | "input" | "output" | "block" | "version"
                | "extension" | "precision" | "location" | "component" | "register" | "stage" | "interface"
                | "variable" | "declared" | "definition" | "qualifier" | "layout" | "binding" | "instruction"
                | "interpolation" | "hw" | "identifier" | "attached" | "recursion" | "primitive" | "feedback"
                | "linkable" => words.glsl = true,
                "mismatch" | "undeclared" | "unresolved" | "redefined" | "syntax" => {
                    (words.glsl, words.complaint) = (true, true)
                }
                "failed" | "fail" | "failure" | "error" | "unable" | "couldn" | "could" | "cannot" | "can" => {
                    (words.failure, words.complaint) = (true, true)
                }
                "not" | "no" | "too" | "exceed" | "exceeded" | "differ" | "different" | "missing" | "invalid"
                | "must" | "conflict" | "unsupported" | "lack" | "more" | "greater" | "doesn" | "never" | "only"
                | "multiple" | "undefined" | "but" | "require" | "warning" => words.complaint = true,
                "log" | "infolog" => words.log = true,
                "my" | "anyone" | "please" | "thank" | "we" | "you" | "when" | "here" | "get" => words.personal = true,
                "vertex" | "fragment" | "geometry" | "compute" => (words.shader, words.stage) = (true, true),
                "glsl" | "program" => words.shader = true,
                _ if word.starts_with("gl_") && word.contains("position") => words.glsl = true,
                _ => {
                    words.shader |= word.contains("shader");
                    words.building |=
                        word.contains("compil") || word.starts_with("link") || word.starts_with("validat");
                    words.failure |= word.ends_with("failed") || word.ends_with("error") || word.ends_with("exception");
                }
            }
        }
        words.text = text;
        Self { drivers_phrase: words.says(DRIVERS_PHRASES), ..words }
    }

    pub fn is_drivers_phrase(&self) -> bool {
        self.drivers_phrase
    }

    pub fn is_about_glsl(&self) -> bool {
        self.glsl || self.shader && self.says(NAMES_OF_MAIN) || self.says(&["too many", "multiply defined", "main()"])
    }

    /// Such as "Failed to compile sky.frag" or "Program info log".
    pub fn introduces_log(&self) -> bool {
        let is_shaders = self.shader && !self.is_about_glsl();
        let introduces = self.failure && self.building || is_shaders && (self.failure || self.log);
        (introduces || self.says(&["info log", "infolog"])) && !self.is_drivers_phrase()
    }

    /// Whether a compiler may have said this after `error: `.
    pub fn may_be_compilers(&self) -> bool {
        let is_programs = self.says(&["failed to", "could not find", "couldn't", "unable to", "gl_invalid", "webgl:"]);
        (self.is_about_glsl() || self.stage && self.complaint && !self.failure) && !is_programs
    }

    /// Whether a compiler may have said this with nothing before it.
    pub fn is_complaint(&self) -> bool {
        self.may_be_compilers()
            && self.complaint
            && self.text.split(' ').count() > 2
            && !self.personal
            && !self.text.ends_with('?')
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| phrase.len() <= self.text.len() && self.text.contains(phrase))
    }
}

/// A frame of a stack trace, a line of source, or Markdown's fence.
pub(super) fn is_code(text: &str) -> bool {
    const STARTS: &[&str] =
        &["at ", "At: ", "File \"", "Traceback", "raise ", "throw ", "#", "//", "/*", "* ", "^", "```", "~~~"];
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>:|.".contains(c));
    STARTS.iter().any(|start| unnumbered.starts_with(start))
        || text.ends_with([';', '{', '}'])
        || text.contains(" // ")
        || text.contains(" panicked at ")
}
