//! `glBegin` and display lists: stretches in which calls mean something else.
//!
//! Between `glBegin` and `glEnd` even `glGetError` is an error, so a failure there is explained after `glEnd`. And since
//! nothing can be asked after a `glBegin` that worked, a polling layer learns that one failed only then too.

use crate::context::Context;
use crate::errors;
use crate::guard::lock;
use crate::intercept::Live;
use crate::listen::{self, Heard};
use crate::plan::Role;
use crate::record::Stamp;
use glwhy_checks::Past;
use glwhy_gl::Family;
use glwhy_gl::consts::*;

/// What calling a display list does, besides drawing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ListEffect {
    /// Whether a `glBegin` is open afterwards, if the list has a say in it.
    leaves_open: Option<bool>,
    /// Whether its first `glBegin` or `glEnd` is a `glEnd`.
    ends_outer: bool,
    sets_state: bool,
    /// Whether calling it twice may leave other state than calling it once.
    is_unrepeatable: bool,
}

#[derive(Default)]
pub(crate) struct Bracket {
    is_active: bool,
    /// The first call since `glBegin` that the driver complained of, or else the first that is not allowed there.
    suspect: Option<(Past, Vec<Heard>)>,
    /// The `glBegin` around the call that is being explained.
    pub blamed_begin: Option<Past>,
    /// The name of the list being compiled, whether it also runs, and its effect so far.
    list: Option<(u32, bool, ListEffect)>,
}

impl Bracket {
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Whether calls are being stored, not run.
    pub fn only_compiles(&self) -> bool {
        self.list.is_some_and(|(_, also_runs, _)| !also_runs)
    }
}

/// Takes the place of [`errors::check`]. True if the call ran and raised no error, as far as is known.
pub(crate) fn after(context: &mut Context, live: &Live) -> bool {
    let called = called_lists(context, live);
    if let Some((_, _, effect)) = &mut context.bracket.list {
        compile(effect, live, called);
    }
    let ran = if context.bracket.only_compiles() && is_compiled(live) {
        errors::check(context, live);
        false
    } else {
        run(context, live, called)
    };
    if ran {
        match live.call.family() {
            Family::NewList => start_list(context, live),
            Family::EndList => end_list(context),
            _ => {}
        }
    }
    context.bracket.is_active = context.history.open_begin.is_some() || context.bracket.list.is_some();
    ran
}

fn run(context: &mut Context, live: &Live, called: ListEffect) -> bool {
    if called.sets_state {
        context.bindings.forget();
    }
    let leaves_open = match live.plan.role {
        Role::Begin => Some(true),
        Role::End => Some(false),
        _ => called.leaves_open,
    };
    match (context.history.open_begin.is_some(), leaves_open) {
        (false, Some(true)) => open(context, live),
        (false, _) => !context.may_have_error() || errors::check(context, live),
        (true, Some(false)) => close(context, live),
        (true, _) => {
            let heard = if context.listener.has_heard() { listen::collect(context) } else { Vec::new() };
            let is_named = heard.iter().any(Heard::is_error);
            let is_suspect = is_named || !live.plan.is_allowed_after_begin;
            let outranks = |(_, earlier): &(Past, Vec<Heard>)| is_named && earlier.is_empty();
            if is_suspect && context.bracket.suspect.as_ref().is_none_or(outranks) {
                context.bracket.suspect = Some((Stamp::of(context, live).past(), heard));
            }
            !is_suspect
        }
    }
}

fn open(context: &mut Context, live: &Live) -> bool {
    let heard = if context.listener.has_heard() { listen::collect(context) } else { Vec::new() };
    // A core context has no glBegin, so there it opens nothing.
    let has_failed =
        live.plan.role == Role::Begin && (heard.iter().any(Heard::is_error) || !context.gl.has(live.call.func()));
    if has_failed {
        let codes = errors::save_for_program(context);
        errors::conclude(context, &live.call, live.exact_site(), &codes, &heard);
    } else {
        context.history.open_begin = Some(Stamp::of(context, live).past());
    }
    !has_failed
}

fn close(context: &mut Context, live: &Live) -> bool {
    let (begin, suspect) = (context.history.open_begin.take(), context.bracket.suspect.take());
    if suspect.is_none() && !context.may_have_error() {
        return true;
    }
    let heard = listen::collect(context);
    let codes = errors::save_for_program(context);
    let Some(begin) = begin.filter(|_| !codes.is_empty() || !heard.is_empty()) else { return true };
    match suspect {
        Some((past, earlier)) if !earlier.is_empty() || codes == [GL_INVALID_OPERATION] => {
            context.bracket.blamed_begin = Some(begin);
            errors::conclude(
                context,
                &past.call(),
                past.site,
                &codes,
                if earlier.is_empty() { &heard } else { &earlier },
            );
            context.bracket.blamed_begin = None;
        }
        // A driver that names errors as they happen has named this one now. Otherwise it is most likely glBegin's.
        _ if heard.len() == 1 || codes.is_empty() => {
            errors::conclude(context, &live.call, live.exact_site(), &codes, &heard)
        }
        _ => errors::conclude(context, &begin.call(), begin.site, &codes, &heard),
    }
    codes.is_empty()
}

/// The driver gave the program an error, which it never does inside `glBegin`. True if one was thought to be open.
pub(crate) fn begin_had_failed(context: &mut Context, code: u32) -> bool {
    let Some(begin) = context.history.open_begin.take() else { return false };
    context.bracket.suspect = None;
    let heard = listen::collect(context);
    errors::conclude(context, &begin.call(), begin.site, &[code], &heard);
    true
}

fn start_list(context: &mut Context, live: &Live) {
    let also_runs = live.call.words[1] as u32 == GL_COMPILE_AND_EXECUTE;
    context.bracket.list = Some((live.call.words[0] as u32, also_runs, ListEffect::default()));
    context.history.open_list = Some(Stamp::of(context, live).past());
}

fn end_list(context: &mut Context) {
    context.history.open_list = None;
    let Some((name, _, mut effect)) = context.bracket.list.take() else { return };
    if effect.leaves_open == Some(false) && !effect.ends_outer {
        effect.leaves_open = None;
    }
    if effect.sets_state {
        context.lose_track();
    }
    let lists = &mut lock(&context.shared).lists;
    if effect == ListEffect::default() {
        lists.remove(&name)
    } else {
        lists.insert(name, effect)
    };
}

fn compile(effect: &mut ListEffect, live: &Live, called: ListEffect) {
    let (leaves_open, ends_outer) = match live.plan.role {
        Role::Begin => (Some(true), false),
        Role::End => (Some(false), true),
        _ => (called.leaves_open, called.ends_outer),
    };
    effect.ends_outer |= ends_outer && effect.leaves_open.is_none();
    effect.leaves_open = leaves_open.or(effect.leaves_open);
    let is_recorded = live.plan.recorder.is_some() && !live.plan.is_allowed_after_begin;
    let is_geometry = matches!(live.plan.role, Role::Begin | Role::Draw) || live.plan.is_allowed_after_begin;
    effect.is_unrepeatable |= match live.call.family() {
        Family::CallList | Family::CallLists | Family::DispatchCompute | Family::Other => true,
        Family::ShadeModel => false,
        _ => !is_geometry && is_compiled(live),
    };
    effect.sets_state |= called.sets_state || (is_recorded && is_compiled(live));
}

pub(crate) fn list_only_draws(context: &Context, name: u32) -> bool {
    context.history.is_complete && !lock(&context.shared).lists.contains_key(&name)
}

fn called_lists(context: &Context, live: &Live) -> ListEffect {
    match live.call.family() {
        Family::CallList => lock(&context.shared).lists.get(&(live.call.words[0] as u32)).copied().unwrap_or_default(),
        // Taking any of them to have run errs towards asking the driver nothing.
        Family::CallLists => lock(&context.shared).lists.values().fold(ListEffect::default(), |all, one| ListEffect {
            leaves_open: all.leaves_open.or(one.leaves_open.filter(|&open| open)),
            ends_outer: false,
            sets_state: all.sets_state || one.sets_state,
            is_unrepeatable: true,
        }),
        _ => ListEffect::default(),
    }
}

/// Whether an open display list stores the call. The others run at once.
fn is_compiled(live: &Live) -> bool {
    const PREFIXES: &str = "glGet glIs glGen glCreate glDelete glBindBuffer glBindVertex glBindFramebuffer glBindRenderbuffer \
        glBindAttrib glBindFragData glBuffer glNamed glMap glUnmap glFramebuffer glRenderbuffer glCheck glPixelStore \
        glShader glCompile glLink glAttach glDetach glValidate glRead glFlush glFinish glNewList glEndList glDebug glObject";
    const PARTS: [&str; 6] =
        ["Pointer", "Client", "VertexAttribArray", "VertexArray", "DebugGroup", "InterleavedArrays"];
    let name = live.call.func().name();
    live.plan.is_allowed_after_begin
        || matches!(live.call.family(), Family::ReadBuffer | Family::ShadeModel)
        || !(PREFIXES.split(' ').any(|prefix| name.starts_with(prefix)) || PARTS.iter().any(|part| name.contains(part)))
}
