//! Has the rules explain what the search found, once for each line of GLSL.

use super::programs::Risky;
use crate::analysis::rules;
use crate::report::{Origin, Reporter, name_of};
use glwhy_checks::evidence::{Sighting, Undefined};
use glwhy_checks::{Check, Draw};
use glwhy_glsl::sanitize::{Fault, Site};
use glwhy_report::SiteId;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Findings {
    /// Several programs may share a line.
    lines: FxHashSet<String>,
    /// By shader. A loop that a tool has unrolled has the same mistake on many lines.
    messages: FxHashSet<(u32, String)>,
    draws: FxHashSet<SiteId>,
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn explains(&self, site: SiteId) -> bool {
        self.draws.contains(&site)
    }

    pub fn report(
        &mut self,
        reporter: &mut Reporter,
        risky: &mut Risky,
        (draw, site): (&Draw, SiteId),
        sighting: &Sighting,
    ) {
        // With an unset value about, what the other guards see is made up.
        if let Some(plan) = &risky.plan {
            let is_unset = |it: &Site| it.fault == Fault::Unset;
            let is_done =
                |it: &&Site| plan.are_alike(it, &sighting.site) || (is_unset(&sighting.site) && !is_unset(it));
            risky.reported.extend(plan.sites.iter().filter(is_done).map(|it| it.number));
        }
        self.draws.insert(site);
        let Some(shader) = draw.stage(sighting.site.stage) else { return };
        let undefined = Undefined { draw, shader, sighting };
        let explain = |check: &Check| if let Check::OnUndefined(explain) = check { explain(&undefined) } else { None };
        if let Some((rule, diagnosis)) = rules::run(explain).next()
            && self.lines.insert(diagnosis.distinction.clone())
            && self.messages.insert((shader.name, diagnosis.finding.message.clone()))
        {
            reporter.report(draw.view, name_of(rule), diagnosis, Origin::of(&draw.call, site));
        }
    }
}
