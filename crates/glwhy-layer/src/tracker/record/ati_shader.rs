//! The definition of a `GL_ATI_fragment_shader`, which GL cannot be asked about.

use super::Stamp;
use crate::tracker::Tracker;
use glwhy_gl::{Func, Function};

pub(super) fn recorder(function: &Function) -> Option<fn(&mut Tracker, &Stamp)> {
    let is_instruction = ["FragmentOp", "SampleMap", "PassTexCoord"].iter().any(|it| function.name.contains(it));
    match function.func {
        Func::EndFragmentShaderATI => Some(|tracker, _| tracker.history.ati_shader.clear()),
        // The driver refuses an instruction past its small limits, so the list stays short.
        func if is_instruction || func == Func::BeginFragmentShaderATI => {
            Some(|tracker, stamp| tracker.history.ati_shader.push(stamp.past()))
        }
        _ => None,
    }
}
