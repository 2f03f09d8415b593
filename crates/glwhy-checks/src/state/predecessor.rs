//! What a program had before it was linked again, or before it was built anew from reloaded shaders.

use super::{Program, Uniform};
use crate::Past;
use crate::history::{Object, Part};
use glwhy_gl::{Family, ObjectKind};

impl<'a> Program<'a> {
    /// The deleted program whose place this one took: the last with its label or, without one, with its shaders.
    fn predecessor(&self) -> Option<(u32, &'a Object)> {
        let (view, own) = (self.view(), self.history()?);
        let is_alike = |other: &Object| match (&own.label, &other.program) {
            (Some(_), _) => other.label == own.label,
            (None, Some(other)) => {
                let mut pairs = self.shaders().iter().zip(&other.shaders);
                !self.shaders().is_empty()
                    && self.shaders().len() == other.shaders.len()
                    && pairs.all(|(own, other)| own.source.has_text_of(&other.source))
            }
            (None, None) => false,
        };
        let programs = view.objects.visible(view.history.context).filter(|(kind, ..)| *kind == ObjectKind::Program);
        // A reload makes the one and deletes the other within a frame.
        let made = own.made.as_ref()?;
        let is_replaced = |it: &Object| it.deleted.as_ref().is_some_and(|deleted| deleted.frame == made.frame);
        let replaced = programs.filter(|(_, name, it)| *name != self.name && is_replaced(it) && is_alike(it));
        replaced.max_by_key(|(.., it)| it.made.as_ref().map(|past| past.order)).map(|(_, name, it)| (name, it))
    }
}

impl<'a> Uniform<'_, 'a> {
    /// The call that set it before the last link.
    pub fn set_before_link(&self) -> Option<&'a Past> {
        let lost = &self.program.history()?.program.as_ref()?.lost_uniforms;
        lost.get(self.name()).or_else(|| lost.get(&self.variable.name))
    }

    /// The program that this one's has replaced, and the call that set the uniform of this name there.
    pub fn set_in_predecessor(&self) -> Option<(u32, &'a Past)> {
        let (name, old) = self.program.predecessor()?;
        let lookup = old.program.as_ref()?.lookups(Family::GetUniformLocation).find(|it| it.name == self.name())?;
        Some((name, old.part(Part::Uniform(lookup.value)).filter(|_| lookup.value >= 0)?))
    }
}
