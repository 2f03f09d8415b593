//! Finds in history the slip in an object's set-up that a later symptom comes from.
//!
//! A rule that finds an object empty, or finds none bound, passes its diagnosis through here. Where history shows the
//! cause, the finding then names it and points to its line. Where it does not, the diagnosis stays as it was.

use super::Attribute;
use crate::history::{Object, Part, Redone, Setting};
use crate::{Call, Diagnosis, Past, Subject, View};
use glwhy_gl::registry::name;
use glwhy_gl::{Arg, Family, Func, ObjectKind};
use glwhy_report::Severity;
use std::cmp::Reverse;

/// A bind of 0 that comes at most this many calls before a set-up was meant for that set-up.
const NEAR: u64 = 16;
/// Of the names from one `glGen*`, how many a call that failed may have been meant for.
const MAX_MEANT: usize = 16;

/// What the findings fold under that come from calls which reached this object by mistake.
pub fn misdirected_to(kind: ObjectKind, name: u32) -> Subject {
    Subject::Topic("misdirected set-up", (kind as u64) << 32 | u64::from(name))
}

/// A call that set up one object, and seems to have been meant for another.
pub struct Misdirected<'a> {
    view: View<'a>,
    kind: ObjectKind,
    call: &'a Past,
    /// The object that it reached. 0 is the default one.
    reached: u32,
    /// What it undid there.
    redone: Option<&'a Redone>,
    /// The object that was made before it, and that nothing has set up.
    pub meant: Option<(u32, &'a Object)>,
}

/// The last call that gave an object what it is of no use without.
fn set_up_by(kind: ObjectKind, object: &Object) -> Option<&Past> {
    use Family::*;
    let families: &[Family] = match kind {
        ObjectKind::VertexArray => &[VertexAttribPointer, VertexAttribFormat, VertexPointer],
        ObjectKind::Framebuffer => &[FramebufferTexture, FramebufferRenderbuffer, FramebufferParameter],
        _ => return object.allocated.as_ref(),
    };
    families.iter().find_map(|&family| object.last(family))
}

/// Whether the later of two calls can have been meant for an object that `made` made.
fn may_be_meant_for(redone: &Redone, made: &Past) -> bool {
    // Reserving room and then filling it are two steps of one set-up.
    let has_data = |past: &Past| past.call().pointer([Arg::Data, Arg::Pixels]).is_some_and(|data| data != 0);
    redone.later.is_after(made)
        && redone.later.frame == made.frame
        && (has_data(&redone.earlier) || !has_data(&redone.later))
        && (!redone.is_after_draw || made.is_after(&redone.earlier))
}

/// Whether one texel gave way to an image, and the set-up of `other` was begun only after that.
fn replaces_placeholder(Redone { earlier, later, .. }: &Redone, other: &Object) -> bool {
    let is_texel = |past: &Past| [Arg::Width, Arg::Height].map(|it| past.call().uint(it)) == [Some(1); 2];
    is_texel(earlier) && !is_texel(later) && other.last(Family::TexParameter).is_some_and(|it| it.is_after(later))
}

fn binder(kind: ObjectKind) -> Func {
    match kind {
        ObjectKind::Buffer => Func::BindBuffer,
        ObjectKind::Framebuffer => Func::BindFramebuffer,
        ObjectKind::Renderbuffer => Func::BindRenderbuffer,
        ObjectKind::VertexArray => Func::BindVertexArray,
        _ => Func::BindTexture,
    }
}

impl<'a> View<'a> {
    fn live(&self, kind: ObjectKind) -> impl Iterator<Item = (u32, &'a Object)> + use<'a> {
        let all = self.objects.visible(self.history.context);
        all.filter(move |(of, _, object)| *of == kind && object.deleted.is_none()).map(|(_, name, it)| (name, it))
    }

    /// The objects that have a name and no set-up, each with the call that made it.
    fn never_set_up(&self, kind: ObjectKind) -> impl Iterator<Item = (u32, &'a Object, &'a Past)> + use<'a> {
        let empty = self.live(kind).filter(move |(_, object)| set_up_by(kind, object).is_none());
        empty.filter_map(|(name, object)| Some((name, object, object.made.as_ref()?)))
    }

    /// For an object that was set up twice: the second call, and the object that it may have been meant for.
    pub fn set_up_twice(&self, kind: ObjectKind, name: u32) -> Option<Misdirected<'a>> {
        let redone = self.object(kind, name).filter(|_| self.history.is_complete)?.redone.as_deref()?;
        let candidates = self.never_set_up(kind).filter(|(.., made)| may_be_meant_for(redone, made));
        let nearest = candidates.min_by_key(|(other, _, made)| (redone.later.order - made.order, other.abs_diff(name)));
        let meant = nearest.map(|(name, object, _)| (name, object));
        Some(Misdirected { view: *self, kind, call: &redone.later, reached: name, redone: Some(redone), meant })
    }

    /// For an object that nothing has set up: the call that went to another in its place.
    pub fn missed_by(&self, kind: ObjectKind, name: u32) -> Option<Misdirected<'a>> {
        let own = self.object(kind, name).filter(|it| self.history.is_complete && set_up_by(kind, it).is_none())?;
        let made = own.made.as_ref()?;
        let candidates = self.live(kind).filter_map(|(reached, object)| {
            let is_stray = |it: &&Redone| may_be_meant_for(it, made) && !replaces_placeholder(it, own);
            let redone = object.redone.as_deref().filter(|_| reached != 0).filter(is_stray);
            let is_near = |call: &&Past| call.is_after(made) && call.frame == made.frame;
            let to_default = || set_up_by(kind, object).filter(|_| reached == 0).filter(is_near);
            let call = redone.map(|it| &it.later).or_else(to_default)?;
            Some(Misdirected { view: *self, kind, call, reached, redone, meant: Some((name, own)) })
        });
        // An upload that was meant for it lies nearest to its first binding.
        let first_use = own.born.as_ref().unwrap_or(made).order;
        candidates.min_by_key(|it| it.call.order.abs_diff(first_use))
    }

    /// Adds to a finding about an object that nothing has set up why that is.
    pub fn why_empty(&self, kind: ObjectKind, name: u32, diagnosis: Diagnosis) -> Diagnosis {
        if let Some(misdirected) = self.missed_by(kind, name) {
            let cause = format!("because {}", misdirected.what_it_did());
            return misdirected.blame(with_cause(diagnosis, &cause));
        }
        // Outside a core profile, binding an unknown name makes a new object.
        let is_unknown = |it: &Object| it.made.is_none() && set_up_by(kind, it).is_none() && self.history.is_complete;
        let unknown = self.object(kind, name).filter(|it| name != 0 && is_unknown(it));
        let Some((object, foreign)) = unknown.and_then(|it| Some((it, self.driver.made_elsewhere(kind, name)?))) else {
            return diagnosis;
        };
        let (owner, help) = match foreign.is_destroyed {
            true => ("a context that was destroyed", "make the objects again in the new context"),
            false => ("another context", "create this context so that it shares objects with that one"),
        };
        with_cause(diagnosis, &format!("because its name comes from {owner}"))
            .caused_by(&foreign.made, format!("made here, in {owner}"))
            .related(&object.born, format!("binding the name here made a new, empty {kind}"))
            .about(Subject::Topic("other context", foreign.made.context.into()))
            .help(help)
    }

    /// Adds to a finding about a set-up call that finds nothing bound why that is. `bind` is the last one to its target.
    ///
    /// The call was meant for an object that is waiting to be set up, or else for a variable that holds 0.
    pub fn why_none_is_bound(&self, kind: ObjectKind, bind: Option<&Past>, diagnosis: Diagnosis) -> Diagnosis {
        let waiting: Vec<_> = self.never_set_up(kind).collect();
        let newest = waiting.iter().map(|(.., made)| made.order).max();
        let meant = waiting.iter().filter(|(.., made)| Some(made.order) == newest).take(MAX_MEANT);
        let diagnosis = meant.fold(diagnosis, |it, &(name, ..)| {
            it.about(Subject::Setup(kind, name)).about(Subject::Storage(kind, name))
        });

        let is_near = |bind: &Past| {
            self.history.order - bind.order <= NEAR && self.history.last_draw().is_none_or(|draw| bind.is_after(draw))
        };
        let bind = bind.filter(|bind| bind.call().object(kind) == Some(0) && self.history.is_complete && is_near(bind));
        // A 0 that ends one set-up is meant to unbind, and the next object's own bind is what is missing.
        let last_set_up = self.live(kind).filter_map(|(_, object)| set_up_by(kind, object)).max_by_key(|it| it.order);
        let may_unbind = |bind: &Past| {
            waiting.iter().any(|(_, object, made)| {
                object.born.is_some() || made.is_after(bind) || last_set_up.is_some_and(|last| last.is_after(made))
            })
        };
        let Some(bind) = bind.filter(|bind| !may_unbind(bind)) else { return diagnosis };
        let generator = format!("{}s", binder(kind).name().replace("glBind", "glGen"));
        let otherwise =
            if last_set_up.is_some() { "; if 0 is meant to unbind, move it to after this call" } else { "" };
        let diagnosis = self.fold_if_none_exists(kind, bind.call().uint(Arg::Target).unwrap_or(0), diagnosis);
        with_cause(diagnosis, &format!("because {} was given the name 0", bind.func))
            .note(format!("{generator} never gives out 0, so it has not set that variable"))
            .related(bind, format!("this is given 0, which means no {kind}"))
            .help(format!("call {generator} for that variable before it is bound{otherwise}"))
    }

    /// Adds to a finding that an object cannot be set up again that the call was meant for one that is waiting.
    pub fn why_set_up_again(&self, kind: ObjectKind, name: u32, call: &Call, diagnosis: Diagnosis) -> Diagnosis {
        let Some(first) = self.object(kind, name).and_then(|it| set_up_by(kind, it)) else { return diagnosis };
        let is_after_draw = self.history.last_draw().is_some_and(|draw| draw.is_after(first));
        // An update through the wrong function follows the object's own allocation, and is a mistake of another kind.
        let is_alike = first.call().family() == call.family();
        let waiting = self.never_set_up(kind).filter(|(_, _, made)| {
            made.frame == self.history.frame && (made.is_after(first) || (is_alike && !is_after_draw))
        });
        let nearest = waiting.max_by_key(|&(other, _, made)| (made.order, Reverse(other)));
        let Some((meant, _, made)) = nearest.filter(|_| self.history.is_complete) else { return diagnosis };
        let title = self.title(kind, meant);
        with_cause(diagnosis, &format!("while {title} has no storage yet"))
            .related(made, format!("{title} was made here"))
            .related(first, format!("{} got its storage here", self.title(kind, name)))
            .about(Subject::Setup(kind, meant))
            .about(Subject::Storage(kind, meant))
            .help(match call.object(kind) {
                Some(_) => format!("pass {title} to {}", call.name()),
                None => format!("bind {title} with {} before {}", binder(kind), call.name()),
            })
    }

    /// Adds to a finding about an attribute that was never described that another one was described twice.
    pub fn why_undescribed(&self, attribute: &Attribute, diagnosis: Diagnosis) -> Diagnosis {
        let redone = self.vertex_array_history().and_then(|it| it.redone.as_deref());
        let redone = redone.filter(|it| !it.is_after_draw && self.history.is_complete);
        let Some(Redone { part: Part::AttributeFormat(other), earlier, later, .. }) = redone else { return diagnosis };
        // A second mesh's set-up that reached this array has its own rule.
        let is_meant_elsewhere = || self.set_up_twice(ObjectKind::VertexArray, self.vertex_array())?.meant;
        if self.described_by(attribute).is_some() || attribute.fixed.is_some() || is_meant_elsewhere().is_some() {
            return diagnosis;
        }
        let index = attribute.index;
        with_cause(diagnosis, &format!("but described attribute {other} twice"))
            .caused_by(later, format!("this describes attribute {other} a second time"))
            .related(earlier, format!("attribute {other} had already been described here"))
            .help(format!("pass the index {index} to the {} that is meant for {attribute}", later.func))
    }

    /// Makes one finding of all that lack an object of a kind of which none exists. Buffers count by their `target`.
    pub fn fold_if_none_exists(&self, kind: ObjectKind, target: u32, diagnosis: Diagnosis) -> Diagnosis {
        let target = if kind == ObjectKind::Buffer { target } else { 0 };
        let may_serve = |object: &Object| target == 0 || [0, target].contains(&object.target);
        if !self.history.is_complete || self.live(kind).any(|(name, object)| name != 0 && may_serve(object)) {
            return diagnosis;
        }
        diagnosis.about(Subject::Topic("no object", (kind as u64) << 32 | u64::from(target)))
    }

    /// Folds a finding about the bound vertex array under a call that failed to bind another, or to set this one up.
    pub fn fold_under_array_set_up(&self, diagnosis: Diagnosis) -> Diagnosis {
        match self.vertex_array() {
            // The default one serves many meshes, each of which may have a mistake of its own.
            0 => diagnosis,
            name => diagnosis
                .about(Subject::Setup(ObjectKind::VertexArray, name))
                .about(Subject::Call(Family::BindVertexArray)),
        }
    }

    /// The call that bound the vertex array, if that was for another draw, and the program has other arrays.
    pub fn vertex_array_left_bound(&self) -> Option<&'a Past> {
        let (kind, bind) = (ObjectKind::VertexArray, self.history.set(Setting::VertexArray)?);
        let bound = bind.call().object(kind).filter(|&name| name != 0)?;
        let is_for_another = self.history.last_draw().is_some_and(|draw| draw.is_after(bind))
            || self.object(kind, bound).and_then(|it| set_up_by(kind, it)).is_some_and(|call| call.is_after(bind));
        let has_others =
            || self.live(kind).any(|(name, it)| ![0, bound].contains(&name) && set_up_by(kind, it).is_some());
        (is_for_another && has_others()).then_some(bind)
    }

    /// Lowers a finding that an object was never written to a note, where an API that glwhy cannot see may have.
    pub fn unless_filled_elsewhere(&self, diagnosis: Diagnosis) -> Diagnosis {
        let Some(api) = self.driver.other_api() else { return diagnosis };
        let diagnosis = diagnosis.note(format!("the program has loaded {api}, which may write it without a GL call"));
        Diagnosis { subjects: Vec::new(), ..diagnosis.severity(Severity::Note) }
    }
}

/// Ends the message with its cause, and drops the places that were a guess at that.
fn with_cause(mut diagnosis: Diagnosis, cause: &str) -> Diagnosis {
    diagnosis.finding.message = format!("{}, {cause}", diagnosis.finding.message);
    Diagnosis { related: Vec::new(), cause: None, ..diagnosis }
}

impl<'a> Misdirected<'a> {
    fn reached_title(&self) -> String {
        if self.reached == 0 { format!("the default {}", self.kind) } else { self.view.title(self.kind, self.reached) }
    }

    /// Such as "glBufferData went to buffer 1 and replaced its earlier data".
    pub fn what_it_did(&self) -> String {
        let effect = match self.redone.map(|redone| redone.part) {
            None => String::new(),
            Some(Part::AttributeFormat(index)) => format!(" and described its attribute {index} a second time"),
            Some(Part::Attachment(point)) => format!(" and replaced its {}", name(point)),
            Some(Part::Image(..)) => " and replaced its earlier image".to_owned(),
            Some(_) if self.kind == ObjectKind::Buffer => " and replaced its earlier data".to_owned(),
            Some(_) => " and replaced its earlier storage".to_owned(),
        };
        format!("{} went to {}{effect}", self.call.func, self.reached_title())
    }

    /// Such as "buffer 2 was never bound".
    pub fn what_was_missed(&self) -> Option<String> {
        let (name, object) = self.meant?;
        let step = match self.kind {
            _ if object.born.is_none() => "bound",
            ObjectKind::VertexArray => "described",
            ObjectKind::Framebuffer => "given an attachment",
            _ => "filled",
        };
        Some(format!("{} was never {step}", self.view.title(self.kind, name)))
    }

    /// Points to the call, and says how to mend it.
    pub fn blame(&self, diagnosis: Diagnosis) -> Diagnosis {
        let (kind, reached, call) = (self.kind, self.reached_title(), self.call.call());
        let is_named = call.object(kind).is_some();
        let how = match self.reached {
            _ if is_named => "which it names".to_owned(),
            0 => "as no other is bound".to_owned(),
            _ => "which is the one that is bound".to_owned(),
        };
        let diagnosis = diagnosis
            .caused_by(self.call, format!("this goes to {reached}, {how}"))
            .related(self.redone.map(|it| &it.earlier), format!("{reached} had already been set up here"))
            .about(misdirected_to(kind, self.reached));
        let Some((meant, object)) = self.meant else {
            return diagnosis.help(match (kind, self.reached) {
                (ObjectKind::VertexArray, 0) => {
                    "give each mesh a vertex array from glGenVertexArrays, or describe its attributes before each draw"
                        .to_owned()
                }
                _ => format!("make another {kind} for it, and bind that before {}", call.name()),
            });
        };
        let title = self.view.title(kind, meant);
        let is_bound_elsewhere = object.born.as_ref().is_some_and(|born| self.call.is_after(born))
            && kind == ObjectKind::Buffer
            && call.uint(Arg::Target) != Some(object.target);
        let help = match () {
            _ if is_named => format!("pass {title} to {}", call.name()),
            _ if is_bound_elsewhere => {
                format!("pass {} to {}: {title} is bound there", name(object.target), call.name())
            }
            _ => format!("bind {title} with {} before {}", binder(kind), call.name()),
        };
        diagnosis
            .related(&object.made, format!("{title} was made here"))
            .about(Subject::Setup(kind, meant))
            .about(Subject::Storage(kind, meant))
            .help(help)
    }
}
