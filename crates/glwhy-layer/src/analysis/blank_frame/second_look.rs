//! Which findings of earlier surveys a survey that ran out of budget can still overturn.

use glwhy_protocol::events::ObservationId;
use glwhy_report::SiteId;

struct Held {
    id: ObservationId,
    site: Option<SiteId>,
    /// Whether this survey left a draw from its site unexamined.
    is_missed: bool,
}

/// A finding that is not made again was a passing state, such as a draw that only warms a driver up, unless the survey
/// passed over a draw from its site.
#[derive(Default)]
pub struct SecondLook(Vec<Held>);

impl SecondLook {
    pub fn miss(&mut self, site: SiteId) {
        self.0.iter_mut().filter(|held| held.site == Some(site)).for_each(|held| held.is_missed = true);
    }

    pub fn miss_all(&mut self) {
        self.0.iter_mut().for_each(|held| held.is_missed = true);
    }

    /// Ends a survey that made the findings in `found`, and gives all that stand.
    pub fn end_survey(&mut self, found: &[(ObservationId, Option<SiteId>)], keeps_missed: bool) -> Vec<ObservationId> {
        self.0.retain(|held| keeps_missed && held.is_missed && found.iter().all(|it| it.0 != held.id));
        self.0.extend(found.iter().map(|&(id, site)| Held { id, site, is_missed: false }));
        self.0.iter_mut().for_each(|held| held.is_missed = false);
        self.0.iter().map(|held| held.id).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_finding_whose_site_was_passed_over_outlives_a_survey_without_it() {
        let mut look = SecondLook::default();
        look.end_survey(&[1, 2].map(|it| (ObservationId(it), Some(SiteId(it)))), true);
        look.miss(SiteId(2));
        assert_eq!(look.end_survey(&[], true), [ObservationId(2)]);
        assert_eq!(look.end_survey(&[], true), []);
    }
}
