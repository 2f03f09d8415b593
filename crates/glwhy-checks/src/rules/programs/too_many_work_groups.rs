use crate::rules::prelude::*;

rule! {
    /// A dispatch asks for more work groups than the driver allows.
    ///
    /// The arguments count groups, not invocations: each group runs the shader `local_size` times. Many drivers
    /// allow only 65535 groups on an axis.
    ///
    /// ## Fix
    /// Divide the number of items by the shader's `local_size`, rounding up, or spread the groups over two axes.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 64) in; void main() {}");
    ///  GLint items = -64;
    /// +items = 64;
    ///  glDispatchCompute(items / 64, 1, 1);
    /// ```
    /// > glDispatchCompute asks for 4294967295 work groups in x, but the limit is
    "too-many-work-groups": Error,
    OnFailure(&[Family::DispatchCompute], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let axes = [("x", Arg::NumGroupsX), ("y", Arg::NumGroupsY), ("z", Arg::NumGroupsZ)];
    axes.into_iter().zip(0..).find_map(|((axis, count), index)| {
        let groups = call.uint(count)?;
        let limit = failure.indexed(GL_MAX_COMPUTE_WORK_GROUP_COUNT, index).filter(|&it| groups > it as u32)?;
        let local = failure.programs_run_by(call).first().and_then(|program| program.local_size());
        let local = local.map(|size| size[index as usize]).filter(|&size| size > 1);
        let message = format!("{} asks for {groups} work groups in {axis}, but the limit is {limit}", call.name());
        Some(
            Diagnosis::new(message)
                .note("the limit is GL_MAX_COMPUTE_WORK_GROUP_COUNT")
                .note_if(
                    (groups as i32).is_negative().then(|| format!("as a signed number, that is {}", groups as i32)),
                )
                .note_if(local.map(|size| format!("each group runs {size} invocations in {axis} (local_size_{axis})")))
                .help("pass the number of groups: the number of items divided by the local size"),
        )
    })
}
