//! Finds the sites at which one draw or dispatch has a fault, and shows that each bears on an output.

use crate::replay::{Faulty, Guarded, Results};
use glwhy_checks::evidence::Sighting;
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::protocol::Controls;
use glwhy_glsl::sanitize::{Fault, Plan, Site};

/// By how much a channel must differ for anyone to see it.
const VISIBLE: u8 = 2;
const PLAINLY_VISIBLE: u8 = 12;
/// What a picture shows for NaN.
const MARKERS: [f32; 2] = [0.93, 0.13];
/// Stands in for an infinity: its cube is still a float.
const HUGE: f32 = 1e12;

/// What a site's result is replaced with in turn, as a float and as a whole number.
fn replacements(fault: Fault) -> &'static [(f32, i32)] {
    match fault {
        // An infinity is defined. It does harm only where the result is not what a huge number gives.
        Fault::InfiniteQuotient | Fault::Overflow => &[(f32::INFINITY, 0), (HUGE, 0)],
        Fault::LogOfZero => &[(f32::NEG_INFINITY, 0), (-40.0, 0)],
        // As it is, and then rounded.
        Fault::HalfPrecision | Fault::HalfLength => &[(0.0, 0), (f32::INFINITY, 0)],
        // No driver makes NaN of these, so a weight of zero makes them harmless.
        Fault::Edges => &[(0.0, 0), (1.0, 0)],
        Fault::Lookup => &[(0.0, 0), (7.3, 0)],
        Fault::Bounds | Fault::Texel(_) | Fault::ImageTexel(_) | Fault::Derivative => &[(0.0, 0), (7.3, 7), (0.31, 1)],
        Fault::Unset => &[(0.31, 0), (f32::NAN, -1), (730.0, 7), (0.0, 1)],
        // `max` hides NaN, and a weight of zero hides any number.
        _ => &[(0.31, 0), (f32::NAN, -1), (7.3, 7), (0.0, 1)],
    }
}

/// How a replacement shows.
struct Effect {
    output: usize,
    /// The pixels that change, and the one in the middle of them.
    pixels: u64,
    pixel: Option<usize>,
}

/// `None` if nothing differs. Only the pixels of `faulty` count.
fn difference(a: &Results, b: &Results, faulty: Option<&[bool]>, output: usize, fault: Fault) -> Option<Effect> {
    // Any rounding moves a few edges and shades.
    let (visible, least) = match fault.is_of_precision() {
        true => (PLAINLY_VISIBLE, faulty.map_or(0, |it| it.iter().filter(|&&is| is).count()) / 20),
        false => (VISIBLE, 0),
    };
    let differs = |&at: &usize| {
        let (a, b) = (a.pixels[at], b.pixels[at]);
        a != b && faulty.is_none_or(|it| it[at]) && a.into_iter().zip(b).any(|(a, b)| a.abs_diff(b) > visible)
    };
    let mut changed = (0..a.pixels.len()).filter(differs);
    let pixels = changed.clone().count();
    (pixels > least || a.digest != b.digest).then(|| Effect {
        output,
        pixels: pixels as u64,
        pixel: changed.nth(pixels / 2),
    })
}

/// Every method gives `None` if the driver refuses a run.
pub struct Search<'a> {
    pub subject: &'a dyn Guarded,
    pub plan: &'a Plan,
    /// Whether a site could give a finding that is news.
    pub is_wanted: &'a dyn Fn(&Site) -> bool,
}

impl Search<'_> {
    pub fn run(&self) -> Option<Vec<Sighting>> {
        let sites = &self.plan.sites;
        let unset = sites.partition_point(|it| it.fault == Fault::Unset);
        let mut found = Vec::new();
        for wanted in sites[..unset].split(|it| !(self.is_wanted)(it)).filter(|it| !it.is_empty()) {
            self.find_unset(wanted, &mut found)?;
        }
        // The operations would be judged on values that are made up.
        let Some(first) = sites[unset..].iter().find(|it| (self.is_wanted)(it)).filter(|_| found.is_empty()) else {
            return Some(found);
        };
        if self.subject.may_have_fault(first.number - 1)? {
            for stage in [ShaderStage::Vertex, ShaderStage::Fragment, ShaderStage::Compute] {
                self.find_in_stage(stage, first.number - 1, &mut found)?;
            }
        }
        Some(found)
    }

    /// Tries all at once, and then each half.
    fn find_unset(&self, sites: &[Site], found: &mut Vec<Sighting>) -> Option<()> {
        let (first, last) = (sites.first()?, sites.last()?);
        let Some(effect) = self.effect(first, last.number, None)? else { return Some(()) };
        if sites.len() == 1 {
            found.push(self.sighting(first, &effect)?);
            return Some(());
        }
        let (earlier, later) = sites.split_at(sites.len() / 2);
        self.find_unset(earlier, found)?;
        self.find_unset(later, found)
    }

    fn find_in_stage(&self, stage: ShaderStage, mut after: u32, found: &mut Vec<Sighting>) -> Option<()> {
        let is_news = |site: &Site, found: &[Sighting]| {
            let follows = |it: &Sighting| self.plan.are_alike(&it.site, site) || site.fault == Fault::Output;
            site.stage == stage && (self.is_wanted)(site) && !found.iter().any(follows)
        };
        while let Some(next) = self.plan.sites[after as usize..].iter().find(|it| is_news(it, found)) {
            let Some(Faulty { site, pixels }) = self.subject.first_fault(stage, next.number - 1)? else { break };
            let site = self.plan.site(site).filter(|it| it.number >= next.number)?;
            if is_news(site, found)
                && let Some(effect) = self.effect(site, site.number, pixels.as_deref())?
            {
                found.push(self.sighting(site, &effect)?);
            }
            after = site.number;
        }
        Some(())
    }

    /// Of replacing the results of the sites from `site` to `last`.
    fn effect(&self, site: &Site, last: u32, faulty: Option<&[bool]>) -> Option<Option<Effect>> {
        let values = replacements(site.fault);
        let odd = values.iter().find(|it| !it.0.is_finite()).filter(|_| site.is_tested && site.fault != Fault::Index);
        for output in 0..self.subject.outputs().len() {
            let run = |(float, integer), marker| {
                let (replaced, calms_others) = ([site.number, last], odd.is_none());
                let controls = Controls { replaced, float, integer, calms_others, marker, ..Controls::default() };
                self.subject.results(controls, output, site.fault == Fault::Unset)
            };
            let base = *odd.unwrap_or(&values[0]);
            let first = run(base, MARKERS[0])?;
            let mut effect = None;
            if odd.is_some() {
                // The program deals with NaN itself, so all that counts is whether one gets through.
                effect = difference(&first, &run(base, MARKERS[1])?, faulty, output, site.fault);
                if effect.is_none() && first.not_finite > 0 && first.not_finite > run((0.31, 0), MARKERS[0])?.not_finite
                {
                    effect = Some(Effect { output, pixels: 0, pixel: None });
                }
            }
            for &value in values[1..].iter().filter(|_| odd.is_none()) {
                if effect.is_none() {
                    effect = difference(&first, &run(value, MARKERS[0])?, faulty, output, site.fault);
                }
            }
            if let Some(effect) = effect {
                // The control: with races or a feedback loop, two runs differ whatever is replaced.
                let is_steady = difference(&first, &run(base, MARKERS[0])?, faulty, output, site.fault).is_none();
                let pixel = effect.pixel.or_else(|| faulty?.iter().position(|&is| is));
                return Some(is_steady.then_some(Effect { pixel, ..effect }));
            }
        }
        Some(None)
    }

    fn sighting(&self, site: &Site, effect: &Effect) -> Option<Sighting> {
        let sample = self.subject.sample(site, effect.pixel)?;
        Some(Sighting {
            site: *site,
            description: self.plan.describe(site)?,
            invocation: sample.invocation,
            operands: sample.operands,
            invocations: sample.count,
            pixels: effect.pixels,
            output: self.subject.outputs().swap_remove(effect.output),
        })
    }
}
