//! Judges calls and draws against `--target`, and shows the program that platform.

mod disguise;
mod null_call;
mod refusals;
mod shown_limits;

pub use disguise::STRINGS;
pub use refusals::note_refusal;

use super::rules;
use crate::base::call::InterceptedCall;
use crate::base::host;
use crate::report::{Origin, Reporter, name_of};
use crate::tracker::{Tracker, record};
use disguise::Disguise;
use glwhy_checks::rules::target::context_not_on_target;
use glwhy_checks::{Call, Check, Draw, Success, Target, api_of};
use glwhy_gl::consts::GL_IMPLEMENTATION_COLOR_READ_FORMAT;
use glwhy_gl::{Arg, Family, Function, Kind, Profile};
use glwhy_report::SiteId;
use glwhy_target::Request;
use rustc_hash::{FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// Sets of arguments that a context remembers. Past this it starts afresh, which costs only time.
const MAX_SEEN: usize = 32_768;

/// What of a function's calls a verdict hangs on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interest {
    /// There is no target.
    None,
    /// Only the function, so a site's first call is enough.
    Function,
    Enumerants,
    /// Every argument, and the bound object.
    All,
}

impl Interest {
    pub fn of(function: &Function) -> Self {
        let is_read = |check: &Check| matches!(check, Check::OnTargetCall(reads, _) if reads(function.family));
        let has_enums = function.params.iter().any(|it| matches!(it.kind, Kind::Enum | Kind::Bitfield));
        match function.family {
            _ if host::target().is_none() => Self::None,
            // A texture's target is judged where it gets an image.
            Family::BindTexture => Self::Function,
            Family::StencilFuncSeparate | Family::StencilMaskSeparate => Self::All,
            _ if rules::any(is_read) => Self::All,
            _ if has_enums => Self::Enumerants,
            _ => Self::Function,
        }
    }

    pub fn is_in_arguments(self) -> bool {
        matches!(self, Self::Enumerants | Self::All)
    }
}

/// The call that made a context, and the version that it asked for.
#[derive(Clone, Copy, Default)]
pub struct Creation {
    pub site: SiteId,
    pub version: Option<(u8, u8)>,
}

pub struct Judge {
    pub target: Target,
    disguise: Disguise,
    /// What the target would not grant, until that has been reported.
    refused: Option<(Request, SiteId)>,
    seen: FxHashSet<u64>,
    /// Whether state has changed that no signature holds.
    pub wants_next_draw: bool,
}

impl Judge {
    /// `None` without a target.
    pub fn new(profile: &Profile, creation: Creation) -> Option<Box<Self>> {
        let platform = host::target()?;
        let least = match api_of(profile) {
            glwhy_target::Api::Es => (profile.version.0.min(2), 0),
            _ => (1, 0),
        };
        let request = Request { api: api_of(profile), version: creation.version.unwrap_or(least).max(least) };
        let (context, is_granted) = (platform.nearest(request), platform.granting(request).is_some());
        refusals::withdraw();
        // A record of a driver says nothing about OpenGL ES 1.
        if request.is_es1() && context.api == request.api && !context.is_specification {
            return None;
        }
        Some(Box::new(Self {
            target: Target::new(context),
            disguise: Disguise::new(profile, context, Some(request).filter(|_| !is_granted)),
            refused: (!is_granted).then_some((request, creation.site)),
            seen: FxHashSet::default(),
            wants_next_draw: false,
        }))
    }

    /// Answers a query in the driver's place, if the driver would write more than the program was told to expect.
    pub fn answer(&self, tracker: &mut Tracker, call: &Call) -> Option<u64> {
        shown_limits::answer_list(&self.target, tracker, call)
    }

    /// After a call that raised no error, and before it is recorded.
    #[inline(never)]
    pub fn after(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &mut InterceptedCall,
        interest: Interest,
    ) {
        let (call, site) = (intercepted.call, intercepted.visit.site);
        if call.name().starts_with("glGet") {
            self.disguise.correct(&self.target, tracker, &mut intercepted.call);
            self.target.has_asked_read_format |= call.uint(Arg::Pname) == Some(GL_IMPLEMENTATION_COLOR_READ_FORMAT);
        } else {
            self.report_refusal(tracker, reporter);
        }
        // Window libraries make a context of their own, only to ask what the driver has.
        if self.refused.is_some() || !self.is_new(tracker, &call, site, interest) {
            return;
        }
        self.wants_next_draw |= matches!(
            call.family(),
            Family::StencilFuncSeparate | Family::StencilMaskSeparate | Family::Enable | Family::BeginTransformFeedback
        );
        let origin = Origin { acted_on: record::acted_on(tracker, &call), ..Origin::of(&call, site) };
        tracker.view(|view| {
            let success = Success { view, call };
            let judge = |check: &Check| {
                if let Check::OnTargetCall(_, look) = check { look(&success, &self.target) } else { None }
            };
            if let Some((rule, diagnosis)) = rules::run(judge).next() {
                reporter.report(view, name_of(rule), diagnosis, origin);
            }
        });
    }

    #[cold]
    pub fn before_draw(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, intercepted: &InterceptedCall) {
        self.report_refusal(tracker, reporter);
        self.wants_next_draw = false;
        tracker.view(|view| {
            let draw = Draw::new(view, intercepted.call);
            let judge = |check: &Check| {
                if let Check::OnTargetDraw(look) = check { Some(look(&draw, &self.target)) } else { None }
            };
            for (rule, found) in rules::run(judge) {
                for diagnosis in found {
                    reporter.report(view, name_of(rule), diagnosis, Origin::of(&draw.call, intercepted.visit.site));
                }
            }
        });
    }

    fn report_refusal(&mut self, tracker: &mut Tracker, reporter: &mut Reporter) {
        if let Some(((request, site), platform)) = self.refused.take().zip(host::target()) {
            let (diagnosis, origin) =
                (context_not_on_target::diagnosis(request, platform), Origin { site, ..Origin::default() });
            tracker.view_of_history(|view| {
                reporter.report(view, name_of(&context_not_on_target::RULE), diagnosis, origin)
            });
        }
    }

    fn is_new(&mut self, tracker: &mut Tracker, call: &Call, site: SiteId, interest: Interest) -> bool {
        let mut hasher = FxHasher::default();
        (site, call.function.func).hash(&mut hasher);
        for (at, param) in call.params().iter().enumerate() {
            let is_value = !matches!(param.arg, Arg::Data | Arg::Pixels | Arg::X | Arg::Y | Arg::Count | Arg::Sync);
            if matches!(param.kind, Kind::Enum | Kind::Bitfield)
                || param.arg == Arg::Param
                || (interest == Interest::All && is_value)
            {
                hasher.write_u64(call.float_at(at).to_bits().rotate_left(32));
            }
        }
        if interest == Interest::All {
            record::acted_on(tracker, call).hash(&mut hasher);
        }
        if self.seen.len() >= MAX_SEEN {
            self.seen.clear();
        }
        self.seen.insert(hasher.finish())
    }
}
