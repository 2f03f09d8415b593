//! Records, in a few instructions, the calls that a program makes for each object that it draws.
//!
//! Each of these functions does all that [`Tracker::record`] would, or else nothing, and says so. A bind or a uniform
//! is not made the last call of its family until [`Tracker::catch_up`].

use crate::tracker::Tracker;
use glwhy_checks::Past;
use glwhy_checks::history::{History, Setting};
use glwhy_gl::{Family, Func, ObjectKind};
use glwhy_report::SiteId;

#[derive(Clone, Copy)]
pub struct Repeat<'a> {
    pub func: Func,
    pub words: &'a [u64],
    pub site: SiteId,
}

impl Repeat<'_> {
    /// Takes the place of an earlier call of this context, if that had as many arguments.
    #[inline(always)]
    fn replace(self, past: &mut Past, (frame, order): (u64, u64)) -> Option<()> {
        (past.words.len() == self.words.len()).then_some(())?;
        past.words.copy_from_slice(self.words);
        (past.site, past.func, past.frame, past.order) = (self.site, self.func, frame, order);
        Some(())
    }
}

#[inline(always)]
fn now(history: &History) -> (u64, u64) {
    (history.frame, history.order)
}

impl Tracker {
    /// For a call that has no recorder.
    #[inline(always)]
    pub fn repeat_last(&mut self, family: Family, call: Repeat) -> Option<()> {
        let now = now(&self.history);
        call.replace(self.history.last.get_mut(family as usize)?.as_mut()?, now)
    }

    #[inline(always)]
    pub fn rebind_vertex_array(&mut self, call: Repeat) -> Option<()> {
        let name = call.words[0] as u32;
        self.rebind(Setting::VertexArray, (ObjectKind::VertexArray, name), call)?;
        self.bindings.set_vertex_array(name);
        Some(())
    }

    #[inline(always)]
    pub fn rebind_texture(&mut self, call: Repeat) -> Option<()> {
        let setting = Setting::Texture(self.bindings.known()?.unit, call.words[0] as u32);
        self.rebind(setting, (ObjectKind::Texture, call.words[1] as u32), call)
    }

    #[inline(always)]
    fn rebind(&mut self, setting: Setting, (kind, name): (ObjectKind, u32), call: Repeat) -> Option<()> {
        let now = now(&self.history);
        (!self.changes.has_news() && (self.recent.is_use_known(kind, name, now.0) || name == 0)).then_some(())?;
        let assignment = self.history.settings.busy_mut(setting)?;
        call.replace(assignment.past.as_mut()?, now)?;
        (assignment.name, assignment.epoch) = (name, self.bindings.epoch());
        Some(())
    }

    /// For a `glUniform*` that acts on the program in use.
    #[inline(always)]
    pub fn set_uniform_again(&mut self, call: Repeat) -> Option<()> {
        let past = self.recent.uniform_to_rewrite(self.bindings.known()?.program, call.words[0] as i32)?;
        call.replace(past, now(&self.history))
    }

    /// Brings history up to date, before anything reads it.
    pub fn catch_up(&mut self) {
        let History { settings, last, .. } = &mut self.history;
        for past in settings.busy().chain(self.recent.write_back(&self.group.objects)) {
            let known = last.get_mut(past.call().family() as usize).and_then(Option::as_mut);
            if let Some(known) = known.filter(|known| known.order < past.order) {
                known.clone_from(past);
            }
        }
    }
}
