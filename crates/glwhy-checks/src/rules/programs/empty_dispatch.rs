use crate::rules::prelude::*;

rule! {
    /// A dispatch asks for no work groups on some axis, so the shader never runs.
    ///
    /// The three counts are multiplied, so an axis that is not used needs 1, not 0. A count also becomes 0 when fewer
    /// items than `local_size` are divided as integers. A program that has run before may just have nothing to do, and
    /// is not reported.
    ///
    /// ## Fix
    /// Pass 1 for an unused axis, and round up: `(items + local_size - 1) / local_size`.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute(PAINTER);
    ///  glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    /// -glDispatchCompute(2, 2, 0);
    /// +glDispatchCompute(2, 2, 1);
    /// ```
    /// > the dispatch has 0 work groups in z, so the compute shader never runs
    "empty-dispatch": Warning,
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let groups = draw.work_groups()?;
    let empty: Vec<_> = ["x", "y", "z"].into_iter().zip(groups).filter(|it| it.1 == 0).map(|it| it.0).collect();
    if empty.is_empty() {
        return None;
    }
    let program = draw.programs_run_by(&draw.call).into_iter().next()?;
    let has_run = draw.history.shader_writes.values().any(|(_, write)| write.program == program.name);
    // With no items in x there may be no work yet. There is some if a small buffer or image waits for it.
    let local = program.local_size()?;
    let has_work = groups[0] != 0
        || program.bound_images().any(|(_, it)| it.image().is_some_and(|image| image.width < local[0]))
        || program
            .blocks()
            .filter(|it| it.known_access().writes)
            .filter_map(|it| it.elements())
            .any(|count| (1..local[0].into()).contains(&count));
    if has_run || !(has_work || groups[2] == 0) {
        return None;
    }
    let [x, y, z] = groups;
    Some(
        Diagnosis::new(format!(
            "the dispatch has 0 work groups in {}, so the compute shader never runs",
            listed(empty, "and")
        ))
        .note(format!("it runs {x} x {y} x {z} groups of {} x {} x {} invocations", local[0], local[1], local[2]))
        .about(Subject::Object(ObjectKind::Program, program.name))
        .help("pass 1 for an unused axis, and round up when dividing by the local size")
        .provisional(),
    )
}
