use crate::rules::prelude::*;
use crate::state::{Program, ShaderBlock};

rule! {
    /// A block was never given a binding point, so it reads point 0, which is not its own.
    ///
    /// A block and a buffer meet at a numbered binding point. `glBindBufferBase` puts the buffer there, and the block
    /// must be pointed there too, in each program and after each link.
    ///
    /// ## Fix
    /// Call `glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Name"), point)`, or write
    /// `layout(binding = point)` in the shader.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(VERTEX, PAINTED);
    ///  glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffer(GL_UNIFORM_BUFFER, 16, (float[]){1, 0.5, 0, 1}));
    /// +glUniformBlockBinding(made, glGetUniformBlockIndex(made, "Paint"), 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > uniform block `Paint` was never given a binding point, so it reads binding point 0, which has no buffer
    "block-left-on-binding-zero": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

pub(super) fn check(program: &Program) -> Option<Diagnosis> {
    let on_zero: Vec<_> = program.blocks().filter(|it| it.binding == 0 && !it.is_element()).collect();
    on_zero.iter().rev().filter(|block| block.binding_set_by().is_none()).find_map(|block| {
        let (range, spare) =
            (block.range(), block.spare_ranges().into_iter().find(|it| it.1.size() + 15 >= block.size));
        let is_rival = |it: &&ShaderBlock| it.target == block.target && !it.is(block) && !it.known_access().is_none();
        let rival = on_zero.iter().find(is_rival);
        let state = match (&range, rival) {
            (None, _) if spare.is_some() => "which has no buffer".to_owned(),
            (Some(range), Some(rival)) => format!("and so shares {} with {rival}", range.buffer),
            (Some(range), None) if spare.is_some() && range.size() + 15 < block.size => {
                format!("where {} is too small for it", range.buffer)
            }
            _ => return None,
        };
        if !block.has_default_binding()
            || block.known_access().is_none()
            || (spare.is_none() && !block.is_certainly_used())
        {
            return None;
        }
        let setter =
            if block.target == GL_UNIFORM_BUFFER { "glUniformBlockBinding" } else { "glShaderStorageBlockBinding" };
        let mut diagnosis =
            Diagnosis::new(format!("{block} was never given a binding point, so it reads binding point 0, {state}"))
                .note(format!("it has no layout(binding), and {setter} was not called for it after the link"))
                .help(format!("call {setter}, or write layout(binding = ...) in the shader"));
        if let Some((point, spare)) = spare {
            diagnosis = diagnosis
                .note(format!("{} is at binding point {point}, which no block of {program} reads", spare.buffer))
                .related(spare.bound_by, format!("bound to point {point} here"));
        }
        Some(block.blame(diagnosis).tried(Trial::writes()).provisional())
    })
}
