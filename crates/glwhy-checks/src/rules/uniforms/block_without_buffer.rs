use crate::rules::prelude::*;
use crate::state::Program;

rule! {
    /// A shader uses a uniform block, storage block or atomic counter whose binding point has no buffer.
    ///
    /// The result is undefined: zeros on some drivers, a crash on others. `glBindBuffer` is not enough, since it binds
    /// only the general target, which shaders do not read. Where the shader may not reach the block, this is a note.
    ///
    /// ## Fix
    /// Call `glBindBufferBase(target, point, buffer)` with the block's binding point.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  use(VERTEX, PAINTED);
    ///  GLuint paint = buffer(GL_UNIFORM_BUFFER, 16, (float[]){1, 0.5, 0, 1});
    /// +glBindBufferBase(GL_UNIFORM_BUFFER, 0, paint);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > uniform block `Paint` uses binding point 0, where no buffer is bound
    ///
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 1) in; layout(binding = 1) buffer Sum { uint sum; };"
    ///              "void main() { sum = 7u; }");
    /// -glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    /// +glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    ///  glDispatchCompute(1, 1, 1);
    /// ```
    /// > storage block `Sum` uses binding point 1, where no buffer is bound
    "block-without-buffer": Error,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let view = program.view();
    let empty = program.blocks().filter(|it| it.has_no_buffer() && !it.is_element() && !it.known_access().is_none());
    let (block, is_certain) = empty.map(|it| (it, it.is_certainly_used())).min_by_key(|it| !it.1)?;
    let (target, point) = (block.target, block.binding);
    if point == 0 && super::block_left_on_binding_zero::check(program).is_some() {
        return None;
    }
    let mut diagnosis = Diagnosis::new(format!("{block} uses binding point {point}, where no buffer is bound"))
        .related(view.history.set(Setting::IndexedBuffer(target, point)), "that point was last set here")
        .about(Subject::Call(Family::BindBufferBase))
        .about(Subject::Call(Family::BindBufferRange))
        .help(format!("call glBindBufferBase({}, {point}, buffer)", name(target)));
    let other_target = if target == GL_UNIFORM_BUFFER { GL_SHADER_STORAGE_BUFFER } else { GL_UNIFORM_BUFFER };
    let is_read = |target, name| {
        program.blocks().any(|it| it.target == target && it.range().is_some_and(|it| it.buffer.name == name))
    };
    let misplaced = view
        .history
        .set(Setting::IndexedBuffer(other_target, point))
        .and_then(|_| view.bound_range(other_target, point));
    let spare = block.spare_ranges().into_iter().next();
    let general = view.bound_buffer(target).filter(|it| spare.is_none() && !is_read(target, it.name));
    if let Some((other, spare)) = &spare {
        diagnosis = diagnosis
            .note(format!("{} is at binding point {other}, which no block of {program} uses", spare.buffer))
            .related(spare.bound_by, format!("bound to point {other} here"));
    } else if let Some(range) = misplaced.filter(|it| !is_read(other_target, it.buffer.name)) {
        diagnosis = diagnosis
            .note(format!("{} is at point {point} of {}, not of {}", range.buffer, name(other_target), name(target)))
            .related(range.bound_by, "bound here");
    } else if let Some(buffer) = general {
        diagnosis = diagnosis
            .note(format!("{buffer} is bound only to the general target {}, which shaders do not read", name(target)))
            .related(view.history.set(Setting::Buffer(target)), "bound here, with no binding point");
    }
    let bind = view.history.set(Setting::IndexedBuffer(target, point));
    if bind.is_some_and(|bind| bind.call().uint(Arg::Buffer) == Some(0)) {
        diagnosis = view.fold_if_none_exists(ObjectKind::Buffer, target, diagnosis);
    }
    // A program that binds no buffer of this kind at all has not merely left out one that it does not need.
    let binds_none =
        !view.history.settings.keys().any(|it| matches!(it, Setting::IndexedBuffer(of, _) if of == target));
    let is_plain = is_certain || (general.is_some() && binds_none) || program.local_size().is_some() && spare.is_some();
    Some(block.blame(diagnosis).provisional_or_note(is_plain))
}
