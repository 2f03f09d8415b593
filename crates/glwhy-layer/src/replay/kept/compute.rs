//! Finds the invocation of a kept dispatch that stores to a texel, and reads its values.

use super::builds::{Builds, Variant};
use super::draw::KeptDraw;
use super::frame::KeptFrame;
use super::probe::Trace;
use crate::replay::own_buffer::OwnBuffer;
use crate::replay::{ProbeContext, state_refusal};
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use glwhy_glsl::trace::StepKind;
use glwhy_glsl::trace::protocol::{MOST_COMPUTE_SLOTS, Request, Summary};

const REFUSED: &str = "the driver refuses its traced copy";

/// `image` is the uniform that it stores through. `None` if no invocation does. The error is the rest of "it was not
/// repeated, because".
pub fn trace_store(
    context: &ProbeContext,
    (frame, builds): (&KeptFrame, &mut Builds),
    draw: &KeptDraw,
    (image, texel): (&str, [i32; 3]),
) -> Result<Option<Trace>, &'static str> {
    let (gl, view) = (context.undo.gl, &context.view);
    draw.flaw.or_else(|| state_refusal(view)).map_or(Ok(()), Err)?;
    let build = builds.get(&context.undo, view, draw, Variant::Traced(ShaderStage::Compute))?;
    let (tracer, [x, y, z]) = build.tracer.as_ref().zip(draw.work_groups).ok_or(REFUSED)?;
    // Each run starts from the memory as it was.
    let run = |request, invocation: u32| {
        let mut undo = context.undo.nested();
        draw.bind_memory(&mut undo, view, &frame.store)?;
        build.enter(&mut undo, view, draw)?;
        let point = (GL_SHADER_STORAGE_BUFFER, draw.programs[0].program.free_binding);
        let own = OwnBuffer::bind(&mut undo, view, point, 16 * (1 + MOST_COMPUTE_SLOTS as u64)).ok_or(REFUSED)?;
        build.request(&undo, request);
        // SAFETY: `Undo`'s promise; all that it can write is our own.
        let dispatch = || unsafe {
            gl.DispatchCompute(x, y, z);
            gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        };
        own.write(&undo, &[invocation, 0])
            .and_then(|()| undo.attempt(dispatch))
            .and_then(|()| own.read(&undo, <[u32]>::to_vec))
            .ok_or(REFUSED)
    };
    for site in tracer.stores() {
        let invocation = run(Request::Search { site, texel }, u32::MAX)?[0];
        if invocation == u32::MAX {
            continue;
        }
        let words = run(Request::Storing, invocation)?;
        let slots = words[4..].as_chunks::<4>().0.iter().take(words[1] as usize).map(|it| it.map(f32::from_bits));
        let steps = tracer.decode(&[slots.collect()]);
        let has_gap = words[1] as usize > MOST_COMPUTE_SLOTS;
        if has_gap || steps.iter().any(|it| matches!(it.kind, StepKind::Store(_)) && it.name == image) {
            let summary = Summary { slots: words[1], is_discarded: false, is_cut_short: false, depth: 0.0 };
            return Ok(Some(Trace { summary, steps, has_gap }));
        }
    }
    Ok(None)
}
