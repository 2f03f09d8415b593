//! Facts about the shading language: which names it has, since when, and in which stage.

mod features;
mod history;
mod names;
mod version;

pub(crate) use features::Feature;
pub(crate) use history::{extension_for, introduced, replacement_for};
pub(crate) use names::{built_ins, foreign, is_keyword, is_reserved, is_type, stages_of};
pub use version::Version;

/// The candidate that `name` is most likely a slip for.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 64;
    let plain = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let wanted = Some(plain(name)).filter(|wanted| wanted.len() <= LONGEST)?;
    let allowed = match wanted.len() {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    let near = candidates.into_iter().filter(|other| *other != name && other.len().abs_diff(name.len()) <= 4);
    let scored = near.map(|other| (strsim::osa_distance(&wanted, &plain(other)), other));
    // In a short name, any other change of one letter gives another word.
    let lacks_letter = |distance, other: &str| distance == 1 && wanted.len() == 3 && other.len() == 4;
    scored
        .filter(|&(distance, other)| distance <= allowed || lacks_letter(distance, other))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}

/// The scalar type and the number of components of a scalar or vector type.
pub(crate) fn shape(ty: &str) -> Option<(&'static str, usize)> {
    const KINDS: [(&str, &str); 5] =
        [("float", "vec"), ("int", "ivec"), ("uint", "uvec"), ("bool", "bvec"), ("double", "dvec")];
    KINDS.iter().find_map(|&(scalar, vector)| match ty.strip_prefix(vector) {
        Some(size) => Some((scalar, size.parse().ok().filter(|size| (2..=4).contains(size))?)),
        None => (ty == scalar).then_some((scalar, 1)),
    })
}

/// The columns and rows of a matrix type.
pub(crate) fn matrix_size(ty: &str) -> Option<(usize, usize)> {
    let size = ty.strip_prefix("mat").or(ty.strip_prefix("dmat"))?;
    let (columns, rows) = size.split_once('x').unwrap_or((size, size));
    let side = |text: &str| text.parse().ok().filter(|side| (2..=4).contains(side));
    side(columns).zip(side(rows))
}

/// A type's name after "a" or "an".
pub(crate) fn a(ty: &str) -> String {
    format!("{} `{ty}`", if ty.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
}
