//! Picks out the notes that the user can do nothing about.

use crate::sighting::Sighting;
use glwhy_report::Severity;

/// Whether this is a note, and every call that it involves was a library's own.
pub fn is_others_note(sighting: &Sighting) -> bool {
    let mut places = [&sighting.place].into_iter().chain(&sighting.cause).chain(&sighting.related);
    sighting.finding.severity == Severity::Note
        && !sighting.finding.is_from_glwhy_itself()
        && places.all(|place| place.is_librarys)
}
