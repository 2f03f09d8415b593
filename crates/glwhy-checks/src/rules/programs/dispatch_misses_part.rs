use crate::rules::prelude::*;
use crate::state::Program;

rule! {
    /// A dispatch has too few invocations for the image or array that it writes.
    ///
    /// This is reported only where each invocation writes just the element at `gl_GlobalInvocationID`, and the number
    /// of groups was rounded down, or nothing else fills the rest of the image.
    ///
    /// ## Fix
    /// Round up, with `(size + local_size - 1) / local_size`, and let the shader return for what is past the end.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute(PAINTER);
    ///  glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    /// -glDispatchCompute(2, 1, 1);
    /// +glDispatchCompute(2, 2, 1);
    /// ```
    /// > the dispatch covers only 16 x 8 of the 16 x 16 texels of the image `canvas`
    "dispatch-misses-part": Warning,
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let groups = draw.work_groups().filter(|groups| !groups.contains(&0))?.map(u64::from);
    draw.find_in_programs(|program| {
        let local = program.local_size()?.map(u64::from);
        let diagnosis = in_image(program, groups, local).or_else(|| in_array(program, groups[0], local[0]))?;
        Some(diagnosis.help("round the number of groups up: (size + local_size - 1) / local_size").provisional())
    })
}

fn in_image(program: &Program, groups: [u64; 3], local: [u64; 3]) -> Option<Diagnosis> {
    program.bound_images().filter(|it| it.1.texture.target == GL_TEXTURE_2D).find_map(|(image, binding)| {
        let size = binding.image().map(|it| [it.width, it.height].map(u64::from))?;
        let covered = [0, 1].map(|axis| (groups[axis] * local[axis]).min(size[axis]));
        let history = binding.texture.history().filter(|_| covered != size)?;
        let is_rounded_down = (0..2).all(|axis| groups[axis] >= size[axis] / local[axis]);
        let is_blank = history.allocated.as_ref()?.call().pointer(Arg::Pixels).is_none_or(|pixels| pixels == 0)
            && [Family::TexSubImage, Family::ClearTexImage, Family::CopyTexSubImage]
                .iter()
                .all(|&it| history.last(it).is_none())
            && program.view().history.last(Family::FramebufferTexture).is_none()
            && program
                .view()
                .history
                .shader_writes
                .get(&(ObjectKind::Texture, binding.texture.name))
                .is_none_or(|it| it.1.program == program.name);
        // Dynamic resolution uses most of an image, the same part on both axes.
        let is_scaled = (0..2).all(|axis| covered[axis] < size[axis] && 2 * covered[axis] > size[axis]);
        let declared = program.globals(image.name()).next().filter(|_| is_rounded_down || (is_blank && !is_scaled))?;
        let ([width, height], [wide, high]) = (size, covered);
        declared.is_stored_by_invocation().then(|| {
            Diagnosis::new(format!(
                "the dispatch covers only {wide} x {high} of the {width} x {height} texels of the image {image}"
            ))
            .note(format!(
                "it runs {} x {} work groups with a local size of {} x {}",
                groups[0], groups[1], local[0], local[1]
            ))
            .note_if(is_rounded_down.then_some("that is the image's size divided by the local size, rounded down"))
            .related(binding.bound_by, format!("{} bound here", binding.texture))
        })
    })
}

fn in_array(program: &Program, groups: u64, local: u64) -> Option<Diagnosis> {
    program.blocks().find_map(|block| {
        let count = block.elements().filter(|count| count / local == groups && count % local != 0)?;
        let array = block.array_indexed_by_invocation(false).filter(|_| block.known_access().writes)?;
        let diagnosis =
            Diagnosis::new(format!("the dispatch covers only {} of the {count} elements of `{array}`", groups * local))
                .note(format!(
                    "it runs {} of {local} invocations: {count} / {local}, rounded down",
                    counted(groups, "work group")
                ));
        Some(block.blame(diagnosis))
    })
}
