//! The kind of each framebuffer that draws go to: the sizes and formats of what is attached.

use super::users::Users;
use super::{mix, part_of};
use crate::base::name_map::NameMap;
use crate::tracker::Tracker;
use glwhy_gl::ObjectKind;

#[derive(Default)]
pub struct TargetFacts {
    pub kind: u64,
    textures: Vec<u32>,
}

impl TargetFacts {
    /// Whether a draw that samples this texture may also write to it.
    #[inline(always)]
    pub fn has_texture(&self, name: u32) -> bool {
        self.textures.contains(&name)
    }
}

#[derive(Default)]
pub struct Targets {
    window: TargetFacts,
    by_name: NameMap<TargetFacts>,
}

impl Targets {
    #[inline(always)]
    pub fn facts(&mut self, tracker: &mut Tracker, users: &mut Users, name: u32) -> &TargetFacts {
        if name != 0 && self.by_name.get(name).is_none() {
            self.read(tracker, users, name);
        }
        if name == 0 { &self.window } else { self.by_name.get(name).unwrap_or(&self.window) }
    }

    #[cold]
    #[inline(never)]
    fn read(&mut self, tracker: &mut Tracker, users: &mut Users, name: u32) {
        let (attachments, kind) = tracker.view(|view| {
            let framebuffer = view.framebuffer_named(name);
            let attachments = framebuffer.attachments();
            let describe = |attachment| {
                let image = view.attached_image(attachment).unwrap_or_default();
                part_of((attachment.point, attachment.level, image.width, image.height, image.internal_format))
            };
            let made = framebuffer.history().and_then(|it| it.made.as_ref()).map(|made| made.site);
            let buffers = framebuffer.draw_buffers_set_at().and_then(|_| framebuffer.draw_buffers());
            let kind = attachments.iter().map(describe).fold(part_of((made, buffers)), mix);
            (attachments, kind)
        });
        for attachment in &attachments {
            users.add((attachment.kind, attachment.name), (ObjectKind::Framebuffer, name), |it| {
                self.by_name.get(it).is_some()
            });
        }
        let textures = attachments.iter().filter(|it| it.kind == ObjectKind::Texture).map(|it| it.name).collect();
        self.by_name.insert(name, TargetFacts { kind, textures });
    }

    pub fn forget(&mut self, name: u32) {
        self.by_name.remove(name);
    }
}

/// Stands for the clears of a framebuffer that a mask has defeated, and for the masks as they are now.
#[cold]
pub fn masked_clears(tracker: &Tracker, framebuffer: u32) -> u64 {
    let colour_mask = tracker.history.last(glwhy_gl::Family::ColorMask).map(|past| past.words[0] as u8);
    let own = tracker.history.masked_clears.iter().filter(|clear| clear.framebuffer == framebuffer);
    own.map(|clear| part_of((clear.past.site, clear.bit, colour_mask))).fold(0, mix)
}
