use super::calls::INDEXED;
use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// The -1 that `glGetAttribLocation` gives for "not found" is used as an attribute's index.
    ///
    /// A name is not found if it is misspelt, and also if the input does not affect the output: the linker removes such
    /// inputs. Unlike `glUniform*`, the attribute calls do not ignore -1.
    ///
    /// ## Fix
    /// Correct the name, or skip the attribute when its location is negative.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint drawing = use(VERTEX, FRAGMENT);
    ///  vertex_array();
    /// -glEnableVertexAttribArray(glGetAttribLocation(drawing, "postion"));
    /// +glEnableVertexAttribArray(glGetAttribLocation(drawing, "position"));
    /// ```
    /// > the index in glEnableVertexAttribArray is -1, which glGetAttribLocation returned for `postion`
    "attribute-not-found": Error,
    OnFailure(INDEXED, &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = failure.call.name();
    failure.call.uint([Arg::Index, Arg::Attribindex]).filter(|&index| index == u32::MAX)?;
    let Some((program, lookup)) = failure.history.failed_lookups.get(&Family::GetAttribLocation) else {
        let diagnosis =
            Diagnosis::new(format!("the index in {call} is -1, the value for an attribute that was not found"));
        let diagnosis = diagnosis.about(Subject::Call(Family::GetAttribLocation));
        return Some(diagnosis.help("check where the location comes from, and skip the call when it is negative"));
    };
    let (program, wanted) = (failure.program_named(*program)?, &lookup.name);
    let diagnosis =
        Diagnosis::new(format!("the index in {call} is -1, which glGetAttribLocation returned for `{wanted}`"))
            .related(&lookup.past, format!("`{wanted}` was not found here"))
            .about(Subject::Topic("attribute lookup", lookup.past.order))
            .about(Subject::Object(ObjectKind::Program, program.name));
    if let Some(shader) = program.shader(ShaderStage::Vertex)
        && let Some(input) = shader.facts().and_then(|facts| facts.inputs().find(|input| input.name() == wanted))
    {
        let removed =
            format!("`{wanted}` is not active in {program}: no output depends on it, so the linker removed it");
        let help = "use the input in the shader, or skip the attribute when its location is negative";
        return Some(diagnosis.note(removed).quote(shader, input.place(), "declared here").help(help));
    }
    let active = || program.variables(Interface::Attribute).iter().filter(|input| input.location >= 0);
    let is_uniform = program.variables(Interface::Uniform).iter().any(|uniform| uniform.name == *wanted);
    let nearest = active().min_by_key(|input| strsim::damerau_levenshtein(&input.name, wanted));
    let help = match nearest.filter(|input| strsim::normalized_damerau_levenshtein(&input.name, wanted) > 0.5) {
        _ if is_uniform => "look it up with glGetUniformLocation".to_owned(),
        Some(input) => format!("did you mean `{}`?", input.name),
        None => "use the name of an input of the vertex shader".to_owned(),
    };
    let names = listed(active().map(|input| format!("`{}`", input.name)), "and");
    let others = if names.is_empty() { names } else { format!("; it has {names}") };
    let diagnosis = diagnosis.note(format!("{program} has no active attribute `{wanted}`{others}"));
    Some(diagnosis.note_if(is_uniform.then(|| format!("`{wanted}` is a uniform"))).help(help))
}
