//! Words for something that a target lacks or forbids.

use crate::rules::general::availability::{extensions, is_legacy, version_needed};
use crate::words::listed;
use crate::{Diagnosis, Subject, Target};
use glwhy_gl::registry::Availability;
use glwhy_target::{Api, Restriction};
use std::hash::BuildHasher;

/// All that is lacking for one reason is one finding.
pub fn topic(kind: &'static str, reason: &str) -> Subject {
    Subject::Topic(kind, rustc_hash::FxBuildHasher.hash_one(reason))
}

/// Extensions that list enumerants of others, or for one use only. They do not give those to other calls.
const BORROWING: [&str; 5] = [
    "_draw_buffers_indexed",
    "_texture_storage",
    "_read_format_bgra",
    "_required_internalformat",
    "_internalformat_query2",
];

/// The extensions that would give a thing to the target, the best known first.
fn helpful(target: &Target, names: &[&Availability]) -> Vec<String> {
    // This one lists every kind of texture, and gives none.
    let is_related = |it: &&str| *it != "GL_EXT_sparse_texture" || version_needed(&target.profile, names).is_none();
    let (borrowing, own): (Vec<_>, Vec<_>) = extensions(&target.profile, names)
        .into_iter()
        .filter(is_related)
        .partition(|it| BORROWING.iter().any(|end| it.ends_with(end)));
    if own.is_empty() { borrowing } else { own }.into_iter().filter_map(|it| target.name_of_extension(it)).collect()
}

/// The extension that stands for a feature, in whichever API.
pub fn feature(names: &[&Availability]) -> Option<&'static str> {
    let desktop = extensions(&glwhy_gl::Profile::default(), names);
    desktop.first().copied().or_else(|| Some(names.iter().find_map(|it| it.extensions.first())?.0))
}

/// `way_round` is for what the target leaves out of its own version.
pub fn lacking(target: &Target, what: &str, names: &[&Availability], way_round: Option<&str>) -> Diagnosis {
    let ways: Vec<_> =
        version_needed(&target.profile, names).into_iter().chain(helpful(target, names).into_iter().take(2)).collect();
    let why = match (!ways.is_empty()).then(|| listed(ways, "or")) {
        _ if way_round.is_some() => format!("it is one of the parts of {} that are left out", target.profile),
        _ if is_legacy(names) && target.api != Api::Compatibility => "it belongs to the fixed-function pipeline".into(),
        Some(needs) => format!("it needs {needs}"),
        None if let [only, ..] = extensions(&target.profile, names)[..] => {
            format!("it needs {only}, which is never there")
        }
        None if target.api == Api::Es => "it is only in desktop OpenGL".into(),
        None => "it is only in OpenGL ES".into(),
    };
    Diagnosis::new(format!("{target} lacks {what}: {why}"))
}

/// The advice where there is none better.
pub fn test_first(target: &Target, names: &[&Availability]) -> String {
    match helpful(target, names).first() {
        Some(extension) => format!("test the version or {extension} first, and do without it where both are lacking"),
        None => "test the version first, and do without it there".to_owned(),
    }
}

/// Completes the message of what breaks a restriction, and gives it the usual help if it has none.
pub fn forbidden(mut diagnosis: Diagnosis, target: &Target, restriction: Restriction, help: &str) -> Diagnosis {
    let verb = match restriction {
        Restriction::NoOddSizedRepeatsOrMipmaps | Restriction::NoResultsInSameFrame => "does not allow",
        Restriction::NoLargestIndex => "takes for a restart of the primitive",
        _ => "refuses",
    };
    diagnosis.finding.message += &format!(", which {target} {verb}");
    diagnosis.finding.notes.insert(0, format!("there, {}", restriction.meaning()));
    diagnosis.finding.help.get_or_insert_with(|| help.to_owned());
    diagnosis
}

pub fn odd_size_topic(texture: u32) -> Subject {
    Subject::Topic("target odd size", texture.into())
}
