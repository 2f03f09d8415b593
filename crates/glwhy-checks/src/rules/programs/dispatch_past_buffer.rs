use crate::rules::prelude::*;

rule! {
    /// A dispatch has more invocations than its storage buffer has elements, and the shader does not check.
    ///
    /// What happens past the end is undefined. The buffer may be too small: under `std430` an array of `vec3` takes 16
    /// bytes for each element, and under `std140` so does an array of `float`. Or the dispatch was given the number of
    /// items, where it takes the number of groups.
    ///
    /// A robust context confines the writes to the buffer. There this is a note, unless padding explains the shortage.
    ///
    /// ## Fix
    /// Size the buffer by the array's stride, and begin the shader with `if (index >= items.length()) return;`.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 8) in; layout(std430, binding = 0) buffer Points { vec3 points[]; };"
    ///              "void main() { points[gl_GlobalInvocationID.x] = vec3(1); }");
    /// -glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 8 * 12, NULL));
    /// +glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 8 * 16, NULL));
    ///  glDispatchCompute(1, 1, 1);
    /// ```
    /// > 8 invocations each use an element of `points`, but buffer 1 has room for only 6
    "dispatch-past-buffer": Error,
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let [groups, ..] = draw.work_groups().filter(|groups| !groups.contains(&0))?;
    draw.find_in_programs(|program| {
        let local = program.local_size()?[0];
        let invocations = u64::from(groups) * u64::from(local);
        program.blocks().find_map(|block| {
            let count = block.elements().filter(|&count| count < invocations)?;
            let (array, range) = (block.array_indexed_by_invocation(true)?, block.range()?);
            let members: Vec<_> = block.members().into_iter().filter(|member| member.elements == 0).collect();
            let (stride, packed) = (members.first()?.array_stride, members.iter().map(|it| it.packed_size()).sum::<u64>());
            let message = format!(
                "{invocations} invocations each use an element of `{array}`, but {} has room for only {count}",
                range.buffer
            );
            let padded = if packed < stride { format!(", not {packed}, because of padding") } else { String::new() };
            let diagnosis = Diagnosis::new(message)
                .note(format!("{block} has {} bytes bound, and the array's stride is {stride} bytes{padded}", range.size()))
                .note(format!("the dispatch runs {} with a local size of {local}", counted(groups, "work group")))
                .related(range.buffer.history().and_then(|it| it.allocated.as_ref()), "allocated here")
                .about(Subject::Storage(ObjectKind::Buffer, range.buffer.name))
                .help("size the buffer by the stride, dispatch items / local size groups, and test the index in the shader");
            let lacks_padding = packed < stride && packed * invocations == range.size();
            Some(match (draw.is_robust(), lacks_padding) {
                (false, _) => block.blame(diagnosis),
                (true, true) => block.blame(diagnosis).severity(Severity::Warning),
                (true, false) => diagnosis.note("the context is robust, so the surplus stays inside the buffer").severity(Severity::Note),
            })
        })
    })
}
