//! Has the rules say why a call failed.

mod driver_messages;

use super::rules;
use crate::base::call::InterceptedCall;
use crate::report::{self, Origin, Reporter, name_of};
use crate::tracker::debug_output::DriverMessage;
use crate::tracker::{Complaint, Tracker, record};
use glwhy_checks::history::History;
use glwhy_checks::rules::context::context_lost;
use glwhy_checks::rules::general::gl_error;
use glwhy_checks::state::misdirected_to;
use glwhy_checks::{Call, Check, Diagnosis, Failure, Subject};
use glwhy_gl::consts::*;
use glwhy_gl::error::ErrorCode;
use glwhy_gl::{Arg, Family, Kind, ObjectKind, Param};
use glwhy_protocol::events::ObservationId;
use glwhy_report::SiteId;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// Kinds of failure that a context remembers. Past this it starts afresh, which costs only time.
const MAX_REPEATS: usize = 16_384;
/// A failure that looks like a repeat is explained again this many times, and then whenever its count doubles.
const ALWAYS_EXPLAINED: u64 = 8;
/// Sets of enum arguments that are told apart at one place. A loop that tries every format would otherwise crawl.
const MAX_VARIANTS: usize = 64;

#[derive(Default)]
pub struct Errors {
    repeats: FxHashMap<u64, (Option<ObservationId>, u64)>,
    /// How many keys of `repeats` each place has.
    variants: FxHashMap<u64, usize>,
}

/// One error of one call.
struct Refusal<'a> {
    call: Call<'a>,
    site: SiteId,
    code: u32,
    complaint: &'a Complaint,
}

impl Errors {
    /// Reports the errors that a call raised, or else the driver's messages about it.
    pub fn conclude(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        complaint: &Complaint,
    ) {
        let (call, site) = match &complaint.earlier {
            Some(past) => (past.call(), past.site),
            None => (intercepted.call, intercepted.exact_site()),
        };
        if complaint.codes.is_empty() {
            driver_messages::report(tracker, reporter, Some(&call), site, &complaint.messages);
        }
        for &code in &complaint.codes {
            let refusal = Refusal { call, site, code, complaint };
            let (id, count) = self.count(&refusal);
            if *count <= ALWAYS_EXPLAINED || count.is_power_of_two() {
                *id = explain(tracker, reporter, &refusal);
            } else if let Some(id) = id {
                report::count(*id);
            }
        }
        // This one ends the definition even when it fails.
        if call.func() == glwhy_gl::Func::EndFragmentShaderATI {
            tracker.history.ati_shader.clear();
        }
    }

    /// The finding for errors that look like this one, and their count with it.
    fn count(&mut self, Refusal { call, site, code, complaint }: &Refusal) -> &mut (Option<ObservationId>, u64) {
        let mut hasher = FxHasher::default();
        (site, call.function.func, code).hash(&mut hasher);
        if self.repeats.len() >= MAX_REPEATS {
            *self = Self::default();
        }
        let variants = self.variants.entry(hasher.finish()).or_default();
        if *variants < MAX_VARIANTS {
            let picks_cause = |param: &Param| param.kind == Kind::Enum || param.arg == Arg::Location;
            let arguments = call.function.params.iter().zip(call.words).filter(|(param, _)| picks_cause(param));
            arguments.for_each(|(_, &word)| hasher.write_u32(word as u32));
            complaint.messages.iter().for_each(|it| it.message.text.hash(&mut hasher));
        }
        let repeat = self.repeats.entry(hasher.finish()).or_default();
        *variants += usize::from(repeat.1 == 0);
        repeat.1 += 1;
        repeat
    }
}

fn explain(tracker: &mut Tracker, reporter: &mut Reporter, refusal: &Refusal) -> Option<ObservationId> {
    let &Refusal { call, site, code, complaint } = refusal;
    let acted_on = record::acted_on(tracker, &call);
    let still_bound = still_bound(tracker, &call);
    tracker.view(|view| {
        // The driver can be asked only after glEnd, so history is put back as it was at the call.
        let history =
            complaint.open_begin.clone().map(|begin| History { open_begin: Some(begin), ..view.history.clone() });
        let view = glwhy_checks::View { history: history.as_ref().unwrap_or(view.history), ..view };
        let failure = Failure { view, call, error: code };
        let mut explained = rules::run(|check| match check {
            Check::OnFailure(families, errors, explain)
                if errors.contains(&code) && (families.is_empty() || families.contains(&call.family())) =>
            {
                explain(&failure)
            }
            _ => None,
        });
        let (rule, mut diagnosis) =
            explained.next().unwrap_or_else(|| (&gl_error::RULE, gl_error::diagnosis(&call, code)));
        add_error(&mut diagnosis, code, &complaint.messages);
        let id = reporter.report(view, name_of(rule), diagnosis, Origin { acted_on, ..Origin::of(&call, site) })?;
        reporter.causes.set(view.history, Subject::Call(call.family()), id);
        if let Some((kind, name)) = still_bound {
            reporter.causes.set(view.history, misdirected_to(kind, name), id);
        }
        if let Some((kind, name)) = acted_on {
            reporter.causes.set(view.history, Subject::Setup(kind, name), id);
            if record::allocates(call.family()) {
                reporter.causes.set(view.history, Subject::Storage(kind, name), id);
            }
        }
        Some(id)
    })
}

/// For a bind that has failed, the object that the next calls act on in place of the one that was meant.
fn still_bound(tracker: &mut Tracker, call: &Call) -> Option<(ObjectKind, u32)> {
    use Family::*;
    let is_bind =
        matches!(call.family(), BindBuffer | BindTexture | BindVertexArray | BindFramebuffer | BindRenderbuffer);
    let (_, kind, _) = call.objects().next().filter(|_| is_bind)?;
    Some((kind, record::bound_to(tracker, kind, call.uint(Arg::Target).unwrap_or(0))?))
}

fn add_error(diagnosis: &mut Diagnosis, code: u32, messages: &[DriverMessage]) {
    diagnosis.finding.gl_error = Some(ErrorCode(code).to_string());
    let mut texts: Vec<&str> = messages.iter().map(|it| it.message.text.trim_end()).collect();
    texts.dedup();
    diagnosis.finding.driver_message = (!texts.is_empty()).then(|| texts.join("\n"));
}

/// Reports errors and messages from calls that did not pass through the layer.
#[cold]
pub fn report_strays(tracker: &mut Tracker, reporter: &mut Reporter, Complaint { codes, messages, .. }: &Complaint) {
    let site = messages.iter().find_map(|message| message.site);
    if codes.is_empty() {
        driver_messages::report(tracker, reporter, None, site.unwrap_or_default(), messages);
    }
    for &code in codes {
        let previous = tracker.history.last.iter().flatten().max_by_key(|past| past.order).filter(|_| site.is_none());
        let (rule, mut diagnosis) = match code {
            GL_CONTEXT_LOST => (&context_lost::RULE, context_lost::diagnosis(None)),
            _ => (&gl_error::RULE, gl_error::of_unseen_call(code, previous)),
        };
        diagnosis.distinction = format!("{code} {:?}", previous.map(|past| past.site));
        add_error(&mut diagnosis, code, messages);
        let origin = Origin { site: site.unwrap_or_default(), ..Origin::default() };
        tracker.view_of_history(|view| reporter.report(view, name_of(rule), diagnosis, origin));
    }
}

/// The layer never asks for the reset status itself, since asking clears it.
pub fn note_reset_status(tracker: &mut Tracker, reporter: &mut Reporter, intercepted: &InterceptedCall) {
    let status = intercepted.call.result as u32;
    if matches!(status, GL_GUILTY_CONTEXT_RESET | GL_INNOCENT_CONTEXT_RESET | GL_UNKNOWN_CONTEXT_RESET) {
        tracker.note_context_lost();
        let (diagnosis, origin) =
            (context_lost::diagnosis(Some(status)), Origin::of(&intercepted.call, intercepted.exact_site()));
        tracker.view_of_history(|view| reporter.report(view, name_of(&context_lost::RULE), diagnosis, origin));
    }
}
