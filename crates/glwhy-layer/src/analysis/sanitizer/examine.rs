//! Examines one draw or dispatch of a risky program.

use super::programs::{IDLE, Risky, WAITING};
use super::schedule::Budget;
use super::search::Search;
use crate::replay::{self, Guarded, GuardedDispatch, GuardedDraw, GuardedProgram, ProbeContext, Repeats};
use glwhy_checks::Draw;
use glwhy_checks::evidence::{Rect, Sighting};
use glwhy_checks::state::{Texture, needs_mipmaps, root_name};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_glsl::sanitize::{Fault, Plan, Site};

/// A copy with more takes llvmpipe many seconds to compile.
const MOST_GUARDS: u64 = 1000;

pub struct Examination<'r, 'a> {
    pub context: &'r ProbeContext<'a>,
    pub draw: &'r Draw<'a>,
    pub repeats: Repeats<'r>,
    pub frame: u64,
    /// The window's, as it was when the last frame ended.
    pub window_area: Option<Rect>,
    /// Whether a NaN or an infinity that the draw only passes on would be news, and not what an earlier pass made.
    pub wants_outputs: bool,
}

fn has_levels(texture: Texture) -> bool {
    let (base, last) = texture.level_range();
    last > base && texture.image(texture.first_face(), base + 1).is_some_and(|it| !it.is_empty())
}

impl Examination<'_, '_> {
    /// The error is the rest of "not examined, because".
    pub fn run(&self, risky: &mut Risky, budget: &mut Budget) -> Result<Vec<Sighting>, &'static str> {
        let Self { context, draw, frame, .. } = *self;
        let (is_dispatch, surface) = (draw.call.family() == Family::DispatchCompute, context.surface());
        let Some(plan) = &risky.plan else { return Ok(Vec::new()) };
        let area = match is_dispatch {
            true => Ok(Rect::default()),
            false => self
                .window_area
                .filter(|_| surface.is_window())
                .or_else(|| context.area(surface))
                .or_else(|| self.viewport_area().filter(|_| context.is_unmeasured(surface)))
                .ok_or("its target is too large, or of unknown size"),
        };
        let is_empty = draw.decoded().is_some_and(|it| it.is_whole && it.live_batches().next().is_none());
        if is_empty || !(is_dispatch || GuardedDraw::has_outputs(draw, plan)) {
            risky.passes.note_examined(0, 0);
            return Err(IDLE);
        }
        let can_leave = draw.program().is_some_and(|it| it.survives_leaving());
        let obstacle = replay::state_refusal(draw).or((!can_leave).then_some("it could not be put back in use"));
        let area = obstacle.map_or(area, Err).inspect_err(|_| risky.passes.note_examined(0, 0))?;
        if plan.guards > MOST_GUARDS && !budget.is_lifted {
            risky.plan = None;
            return Err("its copy would take too long to compile without --probe all");
        } else if risky.copy.is_none() {
            let next = budget.next_compile(frame, !context.is_headless());
            if next > frame {
                risky.passes.next_frame = next;
                return Err(WAITING);
            }
            budget.note_compile(frame, plan.size);
            match GuardedProgram::build(&context.undo, draw, plan) {
                Ok(copy) => risky.copy = Some(copy),
                Err(reason) => {
                    risky.plan = None;
                    return Err(reason);
                }
            }
        }
        let copy = risky.copy.as_ref().ok_or(WAITING)?;
        let blind = copy.blind_sites(plan, draw.program().ok_or(WAITING)?);
        let is_wanted = |(site, is_blind): (&Site, bool)| {
            !is_blind && !site.is_proven && !risky.reported.contains(&site.number) && self.may_matter(plan, site)
        };
        let wanted: Vec<_> = plan.sites.iter().zip(blind).map(is_wanted).collect();
        let search = |subject: &dyn Guarded| {
            let found = Search { subject, plan, is_wanted: &|site| wanted[site.number as usize - 1] }.run();
            (found.ok_or("the driver refuses to run the guarded copy"), subject.runs())
        };
        let outcome = match is_dispatch {
            true => GuardedDispatch::new(&context.undo, draw, copy, self.repeats.as_it_is).map(|it| search(&it)),
            false => GuardedDraw::new(context, draw, (plan, copy), self.repeats, area).map(|it| search(&it)),
        };
        let (found, runs) = outcome.unwrap_or_else(|reason| (Err(reason), 1));
        risky.passes.note_examined(runs, self.work(area));
        budget.note_runs(frame, runs);
        let is_own = |it: &Sighting| self.wants_outputs || it.operands.iter().all(|it| it.is_finite());
        Ok(found?.into_iter().filter(is_own).collect())
    }

    /// From the target's origin to the viewport's far corner.
    fn viewport_area(&self) -> Option<Rect> {
        let Rect { x, y, width, height } = self.draw.viewport_rect()?;
        let area = Rect::sized(x.saturating_add(width).max(0), y.saturating_add(height).max(0));
        Some(area).filter(replay::is_workable)
    }

    /// Roughly what one run takes, in pixels.
    fn work(&self, area: Rect) -> u64 {
        let vertices =
            self.draw.decoded().into_iter().flat_map(|it| &it.batches).map(|it| it.count.saturating_mul(it.instances));
        let local = self.draw.work_groups().and_then(|groups| Some([groups, self.draw.program()?.local_size()?]));
        let invocations =
            local.map(|sides| sides.as_flattened().iter().fold(1u64, |all, &it| all.saturating_mul(it.into())));
        vertices.chain(invocations).fold(area.area() as u64, u64::saturating_add).min(u32::MAX.into())
    }

    /// Whether this draw's state leaves a site undefined.
    fn may_matter(&self, plan: &Plan, site: &Site) -> bool {
        match site.fault {
            Fault::Output => self.wants_outputs,
            Fault::Lookup => {
                let (named, mut sampled) = (plan.sampler_of(site), self.draw.textures().iter());
                sampled.any(|it| {
                    it.uniform.as_ref().is_some_and(|uniform| named.is_none_or(|name| name == root_name(&uniform.name)))
                        && it.parameter(GL_TEXTURE_MIN_FILTER).is_some_and(needs_mipmaps)
                        && has_levels(it.texture)
                })
            }
            fault => !(fault.is_access() && self.draw.is_robust()),
        }
    }
}
