use crate::rules::prelude::*;
use crate::state::Program;

rule! {
    /// Two uniform blocks of one program were given the same binding point, while a bound buffer goes unread.
    ///
    /// Both blocks then read the same bytes. This comes from a copied line whose number was not changed.
    ///
    /// ## Fix
    /// Give each block the binding point of its own buffer.
    ///
    /// ## Example
    /// ```diff core45
    ///  triangle();
    ///  use(VERTEX, "#version 450\n layout(binding = 1) uniform Paint { vec4 paint; };"
    /// -            "layout(binding = 1) uniform Glow { vec4 glow; };"
    /// +            "layout(binding = 2) uniform Glow { vec4 glow; };"
    ///              "out vec4 colour; void main() { colour = paint + glow; }");
    ///  glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffer(GL_UNIFORM_BUFFER, 16, (float[]){0.5, 0, 0, 1}));
    ///  glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffer(GL_UNIFORM_BUFFER, 16, (float[]){0, 0.5, 0, 0}));
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > both read binding point 1
    "blocks-share-binding": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let blocks: Vec<_> = program.blocks().filter(|it| it.target == GL_UNIFORM_BUFFER && !it.is_element()).collect();
    let mut pairs =
        blocks.iter().enumerate().flat_map(|(at, first)| blocks[at + 1..].iter().map(move |it| (first, it)));
    let (first, second) = pairs.find(|(first, second)| {
        first.binding == second.binding
            && [first, second].iter().all(|it| !it.has_default_binding() && it.is_certainly_used())
    })?;
    let (point, spare) = second.spare_ranges().into_iter().next()?;
    let diagnosis = Diagnosis::new(format!(
        "{first} and {second} both read binding point {}, and so the same buffer",
        first.binding
    ))
    .note(format!("{} is at binding point {point}, which no block of {program} reads", spare.buffer))
    .related(first.binding_set_by(), format!("the binding of `{}` is set here", first.name()))
    .related(second.binding_set_by(), format!("the binding of `{}` is set here", second.name()))
    .related(spare.bound_by, format!("bound to point {point} here"))
    .help("give each block the binding point of its own buffer");
    Some(second.blame(diagnosis).tried(Trial::writes()).provisional())
}
