//! What GL cannot be asked: which line made, set, filled or deleted a thing, and whether any did.
//!
//! Only calls that raised no error are recorded, and none that was only compiled into a display list.

mod buffer;
mod index_range;
mod object;
mod objects;
mod setters;
mod settings;
mod shader_write;

pub use buffer::{BufferHistory, Mapping, Uses, has_nan_bits};
pub use index_range::{IndexBounds, IndexRange};
pub use object::{Linked, Lookup, Object, Part, ProgramHistory, Redone, ShaderHistory};
pub use objects::{Objects, Snapshot};
pub use setters::{Moment, NumberedCall, Setters};
pub use settings::{Assignment, Setting, Settings};
pub use shader_write::{Extent, ShaderWrite};

use crate::Past;
use glwhy_gl::{Family, ObjectKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// The past of one context. That of its objects is in [`Objects`].
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Tells this context from the process's others. Never 0.
    pub context: u32,
    /// The frame being drawn, counted from 1.
    pub frame: u64,
    /// While the user asks about a picture: how many the program has read back before its first swap.
    pub rounds: u64,
    /// The number of calls so far.
    pub order: u64,
    /// Whether every call since the context was made has been seen and recorded. Rules of the "never set" kind must
    /// stay silent without it.
    pub is_complete: bool,
    /// By family.
    pub last: Vec<Option<Past>>,
    pub settings: Settings,
    pub setters: Setters,
    /// The open debug groups, outermost first.
    pub groups: Vec<(String, Past)>,
    /// The `glBegin` that is open.
    pub open_begin: Option<Past>,
    /// The `glBeginFragmentShaderATI` that is open, and the instructions after it.
    pub ati_shader: Vec<Past>,
    /// Whether this is a debug context only because glwhy made it one.
    pub was_made_debug: bool,
    /// The `glNewList` that is open.
    pub open_list: Option<Past>,
    /// The last lookup of an attribute, uniform or block that found nothing, by the function that looked.
    pub failed_lookups: FxHashMap<Family, (u32, Lookup)>,
    /// For each buffer and texture, the last draw or dispatch that was seen to let a shader write it.
    pub shader_writes: FxHashMap<(ObjectKind, u32), (Past, ShaderWrite)>,
    /// The framebuffer and the bit of each depth or stencil buffer that a draw was seen to write.
    pub written_buffers: FxHashSet<(u32, u32)>,
    /// The window's size when it was last measured, which may be some frames ago.
    pub window_size: Option<[u32; 2]>,
    /// The clears that a write mask has defeated though they once worked, and that no later clear has made up for.
    pub masked_clears: Vec<MaskedClear>,
}

#[derive(Clone, Debug)]
pub struct MaskedClear {
    pub framebuffer: u32,
    /// `GL_COLOR_BUFFER_BIT` or one of its two companions.
    pub bit: u32,
    pub past: Past,
    pub masked_by: Past,
}

impl History {
    /// The last call of a family.
    pub fn last(&self, family: Family) -> Option<&Past> {
        self.last.get(family as usize)?.as_ref()
    }

    /// The last call of any of these families.
    pub fn last_of(&self, families: &[Family]) -> Option<&Past> {
        families.iter().filter_map(|&family| self.last(family)).max_by_key(|past| past.order)
    }

    /// The last call that ran shaders or drew.
    pub fn last_draw(&self) -> Option<&Past> {
        use Family::*;
        self.last_of(&[
            DrawArrays,
            DrawElements,
            DrawTransformFeedback,
            DispatchCompute,
            Begin,
            Rect,
            CallList,
            CallLists,
        ])
    }

    /// The last call that set this. `glPopAttrib`, a display list or a deletion may have changed it since.
    pub fn set(&self, setting: Setting) -> Option<&Past> {
        self.settings.get(setting)?.past.as_ref()
    }
}
