//! Answers queries about the version, the extensions and the limits as the target would, and never above this driver.

use crate::base::locks::lock;
use crate::base::query_output::Output;
use crate::tracker::Tracker;
use glwhy_checks::{Call, Target};
use glwhy_gl::consts::*;
use glwhy_gl::registry::enums_with_value;
use glwhy_gl::{Arg, Family, Func, Profile};
use glwhy_target::{Context, Request, Restriction};
use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::sync::Mutex;

/// The strings that programs have been given. Like a driver's, they outlive their context.
pub static STRINGS: Mutex<BTreeSet<&'static CStr>> = Mutex::new(BTreeSet::new());

fn kept(text: &str) -> u64 {
    let (text, mut strings) = (CString::new(text).unwrap_or_default(), lock(&STRINGS));
    let text = strings.get(&*text).copied().unwrap_or_else(|| Box::leak(text.into_boxed_c_str()));
    strings.insert(text);
    text.as_ptr() as u64
}

pub struct Disguise {
    version: (u8, u8),
    version_text: String,
    glsl_text: String,
    extensions: Vec<String>,
}

/// `text` with its first `major.minor` replaced.
fn with_number(text: &str, number: &str) -> String {
    let start = text.find(|it: char| it.is_ascii_digit()).unwrap_or(text.len());
    let after_digits = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let point = after_digits(start);
    let end = if text[point..].starts_with('.') { after_digits(point + 1) } else { point };
    format!("{}{number}{}", &text[..start], &text[end..])
}

impl Disguise {
    /// A request that the target would refuse is shown its own version, since window libraries insist on that.
    pub fn new(real: &Profile, target: &Context, refused: Option<Request>) -> Self {
        let least = if real.is_es() { (1, 0) } else { (2, 1) };
        let version = refused.map_or(target.version, |it| it.version.max(least)).min((real.version.0, real.version.1));
        let glsl = match (real.is_es(), version) {
            (true, (..3, _)) => 100,
            (false, (..3, minor)) => 110 + 10 * u32::from(minor),
            (false, (3, minor @ ..3)) => 130 + 10 * u32::from(minor),
            (_, (major, minor)) => 100 * u32::from(major) + 10 * u32::from(minor),
        };
        let is_real = version == (real.version.0, real.version.1);
        let glsl_text = with_number(&real.glsl_version_text, &format!("{}.{:02}", glsl / 100, glsl % 100));
        // A loader takes a context without this one for a core context.
        let is_shown =
            |it: &&String| target.extensions.contains(*it) || *it == "GL_ARB_compatibility" && version == (3, 1);
        Self {
            version,
            version_text: with_number(&real.version_text, &format!("{}.{}", version.0, version.1)),
            glsl_text: if is_real { real.glsl_version_text.clone() } else { glsl_text },
            extensions: real.extensions.iter().filter(is_shown).cloned().collect(),
        }
    }

    /// After a query that the driver has answered.
    pub fn correct(&self, target: &Target, tracker: &mut Tracker, call: &mut Call) -> Option<()> {
        let name = *call.words.first()? as u32;
        match (call.family(), name) {
            (Family::GetString, GL_VERSION) => call.result = kept(&self.version_text),
            (Family::GetString, GL_SHADING_LANGUAGE_VERSION) => call.result = kept(&self.glsl_text),
            (Family::GetString, GL_EXTENSIONS) => {
                call.result = kept(&self.extensions.iter().flat_map(|it| [it, " "]).collect::<String>())
            }
            (Family::GetStringi, GL_EXTENSIONS) => {
                call.result = self.extensions.get(call.words[1] as u32 as usize).map_or(0, |it| kept(it));
            }
            (Family::Get, _) => self.correct_numbers(target, tracker, name, Output::of(call)?),
            (Family::GetIndexed, GL_MAX_COMPUTE_WORK_GROUP_COUNT | GL_MAX_COMPUTE_WORK_GROUP_SIZE) => {
                Output::of(call)?.lower(0, target.limit(name)?.1.in_effect(call.words[1] as u32 as usize));
            }
            (Family::GetInternalformativ, _) if call.uint(Arg::Pname) == Some(GL_SAMPLES) => {
                let question = [name, call.words[1] as u32, GL_NUM_SAMPLE_COUNTS];
                let written = i64::from(tracker.view(|view| view.ask(Func::GetInternalformativ, &question))?.int())
                    .min(call.int_at(3));
                let (output, most) = (Output::of(call)?, target.limit(GL_MAX_SAMPLES)?.1.in_effect(0));
                (0..written).for_each(|at| output.lower(at as usize, most));
            }
            (Family::GetShaderPrecisionFormat, GL_FRAGMENT_SHADER) => {
                let is_high = matches!(call.words[1] as u32, GL_HIGH_FLOAT | GL_HIGH_INT);
                if is_high && target.has(Restriction::NoFragmentHighp) {
                    let (range, bits) = (Output::of_ints(call.words[2])?, Output::of_ints(call.words[3])?);
                    [(range, 0), (range, 1), (bits, 0)].into_iter().for_each(|(output, at)| output.write(at, 0));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn correct_numbers(&self, target: &Target, tracker: &mut Tracker, name: u32, output: Output) {
        let counted = LISTS.iter().find(|it| it.0 == name).and_then(|it| list(target, tracker, *it));
        match (name, target.limit(name), counted) {
            (GL_MAJOR_VERSION, ..) => output.write(0, self.version.0.into()),
            (GL_MINOR_VERSION, ..) => output.write(0, self.version.1.into()),
            (GL_NUM_EXTENSIONS, ..) => output.write(0, self.extensions.len() as i64),
            (.., Some(list)) => output.write(0, list.len() as i64),
            (GL_ALIASED_LINE_WIDTH_RANGE, Some((_, limit)), _) => output.lower(1, limit.in_effect(1)),
            (_, Some((spelt, limit)), _) if spelt.starts_with("GL_MAX_") => output.lower(0, limit.in_effect(0)),
            (_, Some((spelt, limit)), _) if spelt.starts_with("GL_MIN_") || spelt.ends_with("_ALIGNMENT") => {
                output.raise(0, limit.in_effect(0))
            }
            _ => {}
        }
    }
}

/// The name of a list's length, and its own.
const LISTS: [(u32, u32); 2] = [
    (GL_NUM_COMPRESSED_TEXTURE_FORMATS, GL_COMPRESSED_TEXTURE_FORMATS),
    (GL_NUM_PROGRAM_BINARY_FORMATS, GL_PROGRAM_BINARY_FORMATS),
];

/// Those of the driver's formats that the target has too.
fn list(target: &Target, tracker: &mut Tracker, (length, name): (u32, u32)) -> Option<Vec<i32>> {
    // SAFETY: the context is current, and the driver writes as many values as it has said.
    let mut values = tracker.quietly(|it| unsafe {
        let mut values = vec![0; usize::try_from(it.gl.integer(length)).ok().filter(|&count| count > 0)?];
        it.gl.GetIntegerv(name, values.as_mut_ptr());
        Some(values)
    })??;
    let is_offered = |&value: &i32| target.has_enum(&enums_with_value(value as u32).iter().collect::<Vec<_>>());
    values.retain(|it| name != GL_COMPRESSED_TEXTURE_FORMATS || is_offered(it));
    target.limit(length).inspect(|it| values.truncate(it.1.in_effect(0).try_into().unwrap_or(0)));
    Some(values)
}

/// The program sizes its array by the length that it was told, so the driver must not write its own list there.
pub fn answer_list(target: &Target, tracker: &mut Tracker, call: &Call) -> Option<u64> {
    let names = *LISTS.iter().find(|it| call.family() == Family::Get && it.1 == call.words[0] as u32)?;
    let values = list(target, tracker, names)?;
    Output::of(call)
        .inspect(|output| values.into_iter().enumerate().for_each(|(at, value)| output.write(at, value.into())));
    Some(0)
}

#[cfg(test)]
mod tests {
    use super::with_number;

    #[test]
    fn only_the_number_of_a_version_string_changes() {
        assert_eq!(with_number("4.6.0 NVIDIA 550.54", "4.1"), "4.1.0 NVIDIA 550.54");
        assert_eq!(with_number("OpenGL ES GLSL ES 3.20", "1.00"), "OpenGL ES GLSL ES 1.00");
        assert_eq!(with_number("", "2.1"), "2.1");
    }
}
