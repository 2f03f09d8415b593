//! Finds out that a call failed, has the rules say why, and keeps the error for the program.

use crate::context::Context;
use crate::intercept::Live;
use crate::listen::{self, Heard};
use crate::record;
use crate::reporter::{self, Origin};
use glwhy_checks::history::History;
use glwhy_checks::rules::context::context_lost;
use glwhy_checks::rules::general::gl_error;
use glwhy_checks::{Call, Check, Diagnosis, Failure, Subject};
use glwhy_gl::consts::*;
use glwhy_gl::error::{ErrorCode, MAX_DRAIN};
use glwhy_gl::{Family, Kind, Param};
use glwhy_report::events::{ObservationId, SiteId};
use rustc_hash::{FxHashMap, FxHasher};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

/// Kinds of failure that a context remembers. Past this it starts afresh, which costs only time.
const MAX_REPEATS: usize = 16_384;
/// A failure that looks like a repeat is explained again this many times, and then whenever its count doubles.
const ALWAYS_EXPLAINED: u64 = 8;
/// Sets of enum arguments that are told apart at one place. A loop that tries every format would otherwise crawl.
const MAX_VARIANTS: usize = 64;

#[derive(Default)]
pub(crate) struct Errors {
    /// What the layer drained and the program has not yet read.
    unread: VecDeque<u32>,
    repeats: FxHashMap<u64, (Option<ObservationId>, u64)>,
    /// How many keys of `repeats` each place has.
    variants: FxHashMap<u64, usize>,
    pub is_lost: bool,
    /// Whether the last drain never reached the end, so that an error says nothing about any one call.
    is_endless: bool,
}

/// Drains the driver's flags, and keeps them for the program's own `glGetError`.
#[inline]
pub(crate) fn save_for_program(context: &mut Context) -> Vec<u32> {
    // SAFETY: the context is current, and callers know that no glBegin is open.
    let mut codes: Vec<u32> = unsafe { context.gl.drain_errors() }.map(|code| code.0).collect();
    context.errors.is_endless = codes.len() == MAX_DRAIN && !codes.contains(&GL_CONTEXT_LOST);
    if !codes.is_empty() {
        codes.dedup();
        keep(context, &codes);
    }
    if context.errors.is_endless {
        reporter::cut("errors while glGetError never returned GL_NO_ERROR; check that a context is current");
        codes.clear();
    }
    codes
}

fn keep(context: &mut Context, codes: &[u32]) {
    // A set flag keeps its code, so a later error is lost to the program, as it is on a driver with one flag.
    if context.errors.unread.is_empty() {
        let is_visible = |code: &&u32| !context.changes.removed_no_error || **code == GL_OUT_OF_MEMORY;
        context.errors.unread.extend(codes.iter().filter(is_visible));
    }
    context.errors.is_lost |= codes.contains(&GL_CONTEXT_LOST);
}

/// Reports what went wrong in the call that has just run. True if it raised no error.
#[inline(never)]
pub(crate) fn check(context: &mut Context, live: &Live) -> bool {
    if context.errors.is_lost {
        return false;
    }
    let heard = listen::collect(context);
    let must_ask = context.hearing.polls || heard.iter().any(Heard::is_error);
    let codes = if must_ask { save_for_program(context) } else { Vec::new() };
    if codes.is_empty() && heard.is_empty() {
        return true;
    }
    conclude(context, &live.call, live.exact_site(), &codes, &heard);
    codes.is_empty()
}

/// Reports the errors that a call raised, or else the driver's messages about it.
pub(crate) fn conclude(context: &mut Context, call: &Call, site: SiteId, codes: &[u32], heard: &[Heard]) {
    if codes.is_empty() {
        listen::report_messages(context, Some(call), site, heard);
    }
    for &code in codes {
        failed(context, call, site, code, heard);
    }
    // This one ends the definition even when it fails.
    if call.func() == glwhy_gl::Func::EndFragmentShaderATI {
        context.history.ati_shader.clear();
    }
}

fn failed(context: &mut Context, call: &Call, site: SiteId, code: u32, heard: &[Heard]) {
    let mut hasher = FxHasher::default();
    (site, call.function.func, code).hash(&mut hasher);
    if context.errors.repeats.len() >= MAX_REPEATS {
        context.errors.repeats.clear();
        context.errors.variants.clear();
    }
    let variants = context.errors.variants.entry(hasher.finish()).or_default();
    if *variants < MAX_VARIANTS {
        let picks_cause = |param: &Param| param.kind == Kind::Enum || param.name == "location";
        let arguments = call.function.params.iter().zip(call.words).filter(|(param, _)| picks_cause(param));
        arguments.for_each(|(_, &word)| hasher.write_u32(word as u32));
        heard.iter().for_each(|heard| heard.message.text.hash(&mut hasher));
    }
    let key = hasher.finish();
    *variants += usize::from(!context.errors.repeats.contains_key(&key));
    let (id, count) = context.errors.repeats.entry(key).or_default();
    *count += 1;
    if *count > ALWAYS_EXPLAINED && !count.is_power_of_two() {
        id.iter().copied().for_each(reporter::count);
        return;
    }
    let id = explain(context, call, site, code, heard);
    context.errors.repeats.entry(key).or_default().0 = id;
}

fn explain(context: &mut Context, call: &Call, site: SiteId, code: u32, heard: &[Heard]) -> Option<ObservationId> {
    crate::shaders::settle(context);
    let acted_on = record::acted_on(context, call);
    if code == GL_INVALID_FRAMEBUFFER_OPERATION {
        let framebuffer = record::bound(context).draw_framebuffer;
        crate::successes::withdraw_status(context, framebuffer);
    }
    let open_begin = context.bracket.blamed_begin.take();
    context.view(|view, claims| {
        // The driver can be asked only after glEnd, so history is put back as it was at the call.
        let history = open_begin.map(|begin| History { open_begin: Some(begin), ..view.history.clone() });
        let view = glwhy_checks::View { history: history.as_ref().unwrap_or(view.history), ..view };
        let failure = Failure { view, call: *call, error: code };
        let explained = reporter::checks().iter().find_map(|(rule, check, fuse)| match check {
            Check::OnFailure(families, errors, explain)
                if errors.contains(&code) && (families.is_empty() || families.contains(&call.family())) =>
            {
                Some((*rule, fuse.run(|| explain(&failure))??))
            }
            _ => None,
        });
        let (rule, mut diagnosis) = explained.unwrap_or_else(|| (&gl_error::RULE, gl_error::diagnosis(call, code)));
        add_error(&mut diagnosis, code, heard);
        let id = reporter::report(view, claims, rule, diagnosis, Origin { call: Some(call), site, acted_on })?;
        claims.claim(view.history, Subject::Call(call.family()), id);
        if let Some((kind, name)) = acted_on {
            claims.claim(view.history, Subject::Setup(kind, name), id);
            if record::allocates(call.family()) {
                claims.claim(view.history, Subject::Storage(kind, name), id);
            }
        }
        Some(id)
    })
}

fn add_error(diagnosis: &mut Diagnosis, code: u32, heard: &[Heard]) {
    diagnosis.provisional = false;
    diagnosis.finding.gl_error = Some(ErrorCode(code).to_string());
    let texts: Vec<&str> = heard.iter().map(|heard| heard.message.text.trim_end()).collect();
    diagnosis.finding.driver_message = (!texts.is_empty()).then(|| texts.join("\n"));
}

/// Reports errors and messages from calls that did not pass through the layer, so that the next is not blamed.
#[cold]
pub(crate) fn collect_strays(context: &mut Context) {
    if !context.can_ask() {
        return;
    }
    let heard = listen::collect(context);
    let must_ask = context.hearing.polls || heard.iter().any(Heard::is_error);
    let codes = if must_ask { save_for_program(context) } else { Vec::new() };
    report_strays(context, &codes, &heard);
}

fn report_strays(context: &mut Context, codes: &[u32], heard: &[Heard]) {
    let site = heard.iter().find_map(|heard| heard.site);
    if codes.is_empty() {
        listen::report_messages(context, None, site.unwrap_or_default(), heard);
    }
    for &code in codes {
        let previous = context.history.last.iter().flatten().max_by_key(|past| past.order).filter(|_| site.is_none());
        let (rule, mut diagnosis) = match code {
            GL_CONTEXT_LOST => (&context_lost::RULE, context_lost::diagnosis(None)),
            _ => (&gl_error::RULE, gl_error::of_unseen_call(code, previous)),
        };
        diagnosis.distinction = format!("{code} {:?}", previous.map(|past| past.site));
        add_error(&mut diagnosis, code, heard);
        let origin = Origin { call: None, site: site.unwrap_or_default(), acted_on: None };
        context.view_with(false, |view, claims| reporter::report(view, claims, rule, diagnosis, origin));
    }
}

/// The answer to the program's `glGetError`, which the driver has just given its own answer to.
pub(crate) fn program_asks(context: &mut Context, live: &Live) -> u64 {
    let code = live.call.result as u32;
    if context.history.open_begin.is_some() && code == GL_NO_ERROR {
        crate::bracket::after(context, live);
        return GL_NO_ERROR.into();
    }
    if code != GL_NO_ERROR && !context.errors.is_lost {
        keep(context, &[code]);
        if !context.errors.is_endless && !crate::bracket::begin_had_failed(context, code) {
            let heard = listen::collect(context);
            report_strays(context, &[code], &heard);
        }
    }
    let fallback = if context.errors.is_lost { code } else { GL_NO_ERROR };
    if context.history.last(Family::GetError).is_none_or(|past| past.frame != context.history.frame) {
        record::record(context, live.plan, live.call, live.visit.site);
    }
    context.errors.unread.pop_front().unwrap_or(fallback).into()
}

/// The layer never asks for the reset status itself, since asking clears it.
pub(crate) fn reset_status(context: &mut Context, live: &Live) {
    let status = live.call.result as u32;
    if matches!(status, GL_GUILTY_CONTEXT_RESET | GL_INNOCENT_CONTEXT_RESET | GL_UNKNOWN_CONTEXT_RESET) {
        context.errors.is_lost = true;
        let origin = Origin { call: Some(&live.call), site: live.exact_site(), acted_on: None };
        let diagnosis = context_lost::diagnosis(Some(status));
        context.view_with(false, |view, claims| reporter::report(view, claims, &context_lost::RULE, diagnosis, origin));
    }
}
