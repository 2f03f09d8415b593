//! Words for something that a target lacks or forbids.

use crate::rules::general::availability::{extensions, is_legacy, needs};
use crate::{Diagnosis, Subject, Target};
use glwhy_gl::registry::Availability;
use glwhy_target::{Api, Restriction};
use std::hash::BuildHasher;

/// All that is lacking for one reason is one finding.
pub fn topic(kind: &'static str, reason: &str) -> Subject {
    Subject::Topic(kind, rustc_hash::FxBuildHasher.hash_one(reason))
}

/// The extension that stands for a feature, in whichever API.
pub fn feature(names: &[&Availability]) -> Option<&'static str> {
    let desktop = extensions(&glwhy_gl::Profile::default(), names);
    desktop.first().copied().or_else(|| Some(names.iter().find_map(|it| it.extensions.first())?.0))
}

/// `way_round` is for what the target leaves out of its own version.
pub fn lacking(target: &Target, what: &str, names: &[&Availability], way_round: Option<&str>) -> Diagnosis {
    let why = match needs(&target.profile, names) {
        _ if way_round.is_some() => format!("it is one of the parts of {} that are left out", target.profile),
        _ if is_legacy(names) && target.api != Api::Compatibility => "it belongs to the fixed-function pipeline".into(),
        Some(needs) => format!("it needs {needs}"),
        None if target.api == Api::Es => "it is only in desktop OpenGL".into(),
        None => "it is only in OpenGL ES".into(),
    };
    Diagnosis::new(format!("{target} lacks {what}: {why}"))
}

/// The advice where there is none better.
pub fn test_first(target: &Target, names: &[&Availability]) -> String {
    match extensions(&target.profile, names).first() {
        Some(extension) => format!("test the version or {extension} first, and do without it where both are lacking"),
        None => "test the version first, and do without it there".to_owned(),
    }
}

/// Completes the message of what breaks a restriction.
pub fn forbidden(mut diagnosis: Diagnosis, target: &Target, restriction: Restriction) -> Diagnosis {
    let verb = if restriction == Restriction::NoOddSizedRepeatsOrMipmaps { "does not allow" } else { "refuses" };
    diagnosis.finding.message += &format!(", which {target} {verb}");
    diagnosis.finding.notes.insert(0, format!("there, {}", restriction.meaning()));
    diagnosis
}

pub fn odd_size_topic(texture: u32) -> Subject {
    Subject::Topic("target odd size", texture.into())
}
