//! Answers queries about the version and the extensions as the target would, and never above this driver.

use super::shown_limits;
use crate::base::locks::lock;
use crate::base::query_output::Output;
use crate::tracker::Tracker;
use glwhy_checks::{Call, Target};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Profile, Version};
use glwhy_target::{Api, Context, Request};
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
    pub shown: Profile,
}

/// `text` with its first `major.minor` replaced.
fn with_number(text: &str, number: &str) -> String {
    let start = text.find(|it: char| it.is_ascii_digit()).unwrap_or(text.len());
    let after_digits = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let point = after_digits(start);
    let end = if text[point..].starts_with('.') { after_digits(point + 1) } else { point };
    format!("{}{number}{}", &text[..start], &text[end..])
}

fn lowered(real: &Profile, target: &Context, refused: Option<Request>) -> Profile {
    let least = if real.is_es() { (1, 0) } else { (2, 1) };
    let version = refused.map_or(target.version, |it| it.version.max(least)).min((real.version.0, real.version.1));
    let glsl = match (real.is_es(), version) {
        (true, (..3, _)) => 100,
        (false, (..3, minor)) => 110 + 10 * u32::from(minor),
        (false, (3, minor @ ..3)) => 130 + 10 * u32::from(minor),
        (_, (major, minor)) => 100 * u32::from(major) + 10 * u32::from(minor),
    };
    let mut shown = Profile { version: Version(version.0, version.1), ..real.clone() };
    if shown.version != real.version {
        shown.version_text = with_number(&real.version_text, &format!("{}.{}", version.0, version.1));
        shown.glsl_version_text = with_number(&real.glsl_version_text, &format!("{}.{:02}", glsl / 100, glsl % 100));
    }
    // A loader takes a context without this one for a core context.
    shown.extensions.retain(|it| target.extensions.contains(it) || it == "GL_ARB_compatibility" && version == (3, 1));
    shown
}

impl Disguise {
    /// A request that the target would refuse is shown its own version, since window libraries insist on that. OpenGL
    /// and OpenGL ES have no versions and few extensions in common, so neither is shown the other's.
    pub fn new(real: &Profile, target: &Context, refused: Option<Request>) -> Self {
        let is_alike = real.is_es() == (target.api == Api::Es);
        Self { shown: if is_alike { lowered(real, target, refused) } else { real.clone() } }
    }

    /// After a query that the driver has answered.
    pub fn correct(&self, target: &Target, tracker: &mut Tracker, call: &mut Call) -> Option<()> {
        let name = *call.words.first()? as u32;
        match (call.family(), name) {
            (Family::GetString, GL_VERSION) => call.result = kept(&self.shown.version_text),
            (Family::GetString, GL_SHADING_LANGUAGE_VERSION) => call.result = kept(&self.shown.glsl_version_text),
            (Family::GetString, GL_EXTENSIONS) => {
                call.result = kept(&self.shown.extensions.iter().flat_map(|it| [it, " "]).collect::<String>())
            }
            (Family::GetStringi, GL_EXTENSIONS) => {
                call.result = self.shown.extensions.iter().nth(call.words[1] as u32 as usize).map_or(0, |it| kept(it));
            }
            (Family::Get, GL_MAJOR_VERSION) => Output::of(call)?.write(0, self.shown.version.0.into()),
            (Family::Get, GL_MINOR_VERSION) => Output::of(call)?.write(0, self.shown.version.1.into()),
            (Family::Get, GL_NUM_EXTENSIONS) => Output::of(call)?.write(0, self.shown.extensions.len() as i64),
            _ => shown_limits::correct(target, tracker, call, name)?,
        }
        Some(())
    }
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
