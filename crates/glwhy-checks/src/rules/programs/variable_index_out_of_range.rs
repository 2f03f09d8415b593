use crate::rules::prelude::*;
use crate::state::Program;

rule! {
    /// A call is given the index of a uniform, attribute or block that the program does not have.
    ///
    /// Indices run from 0 to one less than the number of active variables. They are not locations or binding points.
    /// `GL_INVALID_INDEX` is what a lookup returns for a name that it did not find: one that is misspelt, that is a
    /// block's instance name, or whose block the shaders never use.
    ///
    /// ## Fix
    /// Look a block up by the name before its braces, and test the result against `GL_INVALID_INDEX`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = program(VERTEX, "#version 330\n uniform Paint { vec4 tint; } paint; out vec4 colour;"
    ///                                "void main() { colour = paint.tint; }");
    /// -glUniformBlockBinding(made, glGetUniformBlockIndex(made, "paint"), 1);
    /// +glUniformBlockBinding(made, glGetUniformBlockIndex(made, "Paint"), 1);
    /// ```
    /// > has no active uniform block named `paint`
    ///
    /// ```diff core33
    ///  GLuint made = program(VERTEX, FRAGMENT);
    ///  char name[32]; GLint size; GLenum type;
    /// -glGetActiveAttrib(made, 1, sizeof name, NULL, &size, &type, name);
    /// +glGetActiveAttrib(made, 0, sizeof name, NULL, &size, &type, name);
    /// ```
    /// > glGetActiveAttrib is given index 1, but
    "variable-index-out-of-range": Error,
    OnFailure(TAKE_AN_INDEX, &[GL_INVALID_VALUE], check),
}

pub(super) const TAKE_AN_INDEX: &[Family] = &[
    Family::GetActiveAtomicCounterBufferiv,
    Family::GetActiveAttrib,
    Family::GetActiveSubroutineName,
    Family::GetActiveSubroutineUniformName,
    Family::GetActiveSubroutineUniformiv,
    Family::GetActiveUniform,
    Family::GetActiveUniformBlockName,
    Family::GetActiveUniformBlockiv,
    Family::GetActiveUniformName,
    Family::GetActiveUniformsiv,
    Family::GetProgramResourceName,
    Family::GetProgramResourceiv,
    Family::GetTransformFeedbackVarying,
    Family::ShaderStorageBlockBinding,
    Family::UniformBlockBinding,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, program) = (&failure.call, failure.program_of(&failure.call)?);
    let (count, noun) = active_count(&program, call)?;
    let indices = match call.pointer(Arg::UniformIndices) {
        Some(array) => failure.uints_at(array, usize::try_from(call.int(Arg::UniformCount)?).ok()?.min(1024))?,
        None => vec![call.uint([
            Arg::Index,
            Arg::UniformIndex,
            Arg::UniformBlockIndex,
            Arg::StorageBlockIndex,
            Arg::BufferIndex,
        ])?],
    };
    let index = indices.into_iter().find(|&index| index >= count)?;
    let has = format!("{program} has {}", counted(count, &format!("active {noun}")));
    if index != GL_INVALID_INDEX {
        let message = format!("{} is given index {index}, but {has}", call.name());
        return Some(Diagnosis::new(message).help("pass an index, counted from 0; a location or a binding is not one"));
    }
    let lookups = [Family::GetUniformBlockIndex, Family::GetProgramResourceIndex].map(|it| program.lookups(it));
    let failed = lookups.into_iter().flatten().filter(|it| it.value == -1).max_by_key(|it| it.past.order);
    let Some(lookup) = failed.filter(|_| noun.ends_with("block")) else {
        let message = format!("{} is given GL_INVALID_INDEX, which a lookup returns for an unknown name", call.name());
        return Some(Diagnosis::new(message).note(has).help("check the name, and that the shaders use the variable"));
    };
    let interface = if noun == "uniform block" { Interface::UniformBlock } else { Interface::StorageBlock };
    let names: Vec<_> = program.variables(interface).iter().map(|it| format!("`{}`", it.name)).collect();
    let message =
        format!("{} is given GL_INVALID_INDEX: {program} has no active {noun} named `{}`", call.name(), lookup.name);
    let diagnosis = Diagnosis::new(message)
        .note_if(why_not_found(&program, &lookup.name))
        .note(if names.is_empty() { has } else { format!("{has}: {}", listed(names, "and")) })
        .related(&lookup.past, "the lookup found nothing here")
        .about(Subject::Topic("block bindings", program.name.into()))
        .about(Subject::Setup(ObjectKind::Program, program.name))
        .help("look the block up by the name before its braces, and skip the call if it is not found");
    Some(unattached_shader_with(failure, &lookup.name).into_iter().fold(diagnosis, |diagnosis, (shader, made)| {
        diagnosis
            .note(format!("{shader} declares `{}`, but was never attached to a program", lookup.name))
            .related(made, format!("{shader} was made here"))
            .help(format!("call glAttachShader for {shader} before glLinkProgram"))
    }))
}

/// A shader that declares a block, and that no program has.
fn unattached_shader_with<'a>(view: &View<'a>, block: &str) -> Option<(String, &'a Past)> {
    let shaders = view.objects.visible(view.history.context).filter_map(|(_, name, object)| {
        let shader = object.shader.as_ref().filter(|it| !it.was_attached && it.succeeded != Some(false))?;
        shader.compiled.as_ref()?.facts()?.block(block).and(Some((name, object.made.as_ref()?)))
    });
    shaders.min_by_key(|(name, _)| *name).map(|(name, made)| (view.title(ObjectKind::Shader, name), made))
}

fn why_not_found(program: &Program, name: &str) -> Option<String> {
    program.shaders().iter().find_map(|shader| {
        let facts = shader.facts()?;
        if let Some(block) = facts.blocks().find(|it| it.instance_name() == Some(name)) {
            return Some(format!("`{name}` is the instance name; the block's name is `{}`", block.name()));
        }
        let kind = if facts.block(name)?.is_storage() { "buffer" } else { "uniform" };
        Some(format!("{} declares `{name}` as a `{kind}` block", shader.label))
    })
}

fn active_count(program: &Program, call: &Call) -> Option<(u32, String)> {
    let ask = |getter, of: u32, name| Some(program.view().ask(getter, &[program.name, of, name])?.int());
    let of_interface = |interface| ask(Func::GetProgramInterfaceiv, interface, GL_ACTIVE_RESOURCES);
    let of_stage = |name| ask(Func::GetProgramStageiv, call.uint(Arg::ShaderType)?, name);
    let (count, noun) = match call.family() {
        Family::GetActiveAttrib => (program.parameter(GL_ACTIVE_ATTRIBUTES), "attribute"),
        Family::GetActiveUniform | Family::GetActiveUniformName | Family::GetActiveUniformsiv => {
            (program.parameter(GL_ACTIVE_UNIFORMS), "uniform")
        }
        Family::GetActiveAtomicCounterBufferiv => {
            (program.parameter(GL_ACTIVE_ATOMIC_COUNTER_BUFFERS), "atomic counter buffer")
        }
        Family::GetTransformFeedbackVarying => (program.parameter(GL_TRANSFORM_FEEDBACK_VARYINGS), "captured output"),
        Family::GetActiveSubroutineName => (of_stage(GL_ACTIVE_SUBROUTINES), "subroutine"),
        Family::GetActiveSubroutineUniformName | Family::GetActiveSubroutineUniformiv => {
            (of_stage(GL_ACTIVE_SUBROUTINE_UNIFORMS), "subroutine uniform")
        }
        Family::ShaderStorageBlockBinding => (of_interface(GL_SHADER_STORAGE_BLOCK), "storage block"),
        Family::GetProgramResourceName | Family::GetProgramResourceiv => {
            let interface = call.uint(Arg::ProgramInterface)?;
            return Some((of_interface(interface)? as u32, format!("{} resource", name(interface))));
        }
        _ => (program.parameter(GL_ACTIVE_UNIFORM_BLOCKS), "uniform block"),
    };
    Some((count? as u32, noun.to_owned()))
}
