//! Lines of a log that are not diagnostics: headings, counts, and word of success or failure as a whole.

use crate::ShaderStage;
use regex_lite::Regex;
use std::sync::LazyLock;

/// Whole lines, without regard to case or to a final full stop, colon or exclamation mark.
const CHATTER: &[&str] = &[
    // Headings
    r"-[- ]*|=+",
    r"error::(shader|program)[\w:]*( of type: \w+)?",
    r"(STAGE|link) info|STAGE",
    r"-*from STAGE shader",
    r"linked STAGE stage",
    r"STAGE shader failed to compile with the following errors",
    r"(STAGE )?link error: (?-i:[A-Z_]+)",
    r"(msl|metal) compilation (error|warning)s?",
    r"(\S*[/\\])?[\w.-]+\.(vert|frag|geom|comp|tesc|tese|glsl|vs|fs)|stdin",
    // Counts
    r"((error|warning): *)?((error|warning)\(#\d+\) *)?\d+ compilation (error|warning)s?\.?( *no code generated)?",
    r"\d+ lines?(, \d+ (warning|error)s?)+",
    r"\d+ (warning|error)s?( and \d+ errors?)? generated",
    // Outcomes
    r"(STAGE )?(shader |program )?(compil(e|ation)|link(ing)?) (failed|succeeded|(was )?successful)",
    r"error: linking failed",
    r"((no )?STAGE shader\(s\) (linked|defined|failed to link|(was|were) not successfully compiled)[,. ]*)+",
    r"(STAGE )?shader(\(s\))? (was|were) successfully compiled( to run on hardware)?",
    r"(STAGE )?(shader |program )?(compiled|linked)( successfully)?",
    r"success(ful)?|ok|no errors?|validation (was )?successful",
    r"link successful\. +there are no attached shader objects",
    r"cg compiler terminated due to fatal error",
    r"failed to create d3d shaders?",
    r"spir-v is not generated for failed compile or link",
];

const STAGE: &str = "(vertex|fragment|pixel|geometry|compute|hull|domain|tess(ellation)?[ _]?(control|eval(uation)?))";

/// No heading or count is longer; skipping longer lines keeps a huge log quick.
const LONGEST: usize = 300;

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("(?i)^(?:{})[.:!]?$", CHATTER.join("|").replace("STAGE", STAGE))).expect("a valid pattern")
});

/// The last word of each pattern starts with one of these, unless it is in capitals. Few other lines get past this.
const ENDINGS: &[&str] = &[
    "info",
    "shader",
    "stage",
    "error",
    "warning",
    "generated",
    "failed",
    "succe",
    "link",
    "defined",
    "comp",
    "hardware",
    "ok",
    "objects",
    "stdin",
    "vert",
    "frag",
    "geom",
    "tes",
    "glsl",
    "vs",
    "fs",
];

pub(super) fn is_chatter(line: &str) -> bool {
    let last = line.trim_end_matches([',', '.', ':', '!', ' ']).rsplit([' ', '.']).next().unwrap_or_default();
    let starts = |text: &str, start: &str| text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    let may_be = !last.contains(char::is_lowercase)
        || starts(line, "error::")
        || ENDINGS.iter().any(|ending| starts(last, ending));
    may_be && line.len() <= LONGEST && !line.contains(['`', '\'', '"']) && PATTERN.is_match(line)
}

/// Whether the line opens one of NVIDIA's sections.
pub(super) fn is_section(line: &str) -> bool {
    line.ends_with(" info") && is_chatter(line)
}

/// The stage that a heading names, if it names exactly one.
pub(super) fn stage_of_heading(line: &str) -> Option<ShaderStage> {
    let line = line.to_ascii_lowercase();
    let mut named = ShaderStage::ALL.into_iter().filter(|stage| line.contains(stage.name()));
    named.next().filter(|_| named.next().is_none())
}
