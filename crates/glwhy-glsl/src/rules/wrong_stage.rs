use super::prelude::*;
use crate::language::stages_of;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses something that only another stage has.
    ///
    /// Often the whole source is meant for the other stage: the two texts were swapped, one was passed twice, or the
    /// argument of `glCreateShader` was copied and not changed.
    ///
    /// ## Fix
    /// Give each shader object the source that was written for its stage.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *text = "#version 330 core\nvoid main() { gl_Position = vec4(0.0); }\n";
    /// -shader(GL_FRAGMENT_SHADER, text);
    /// +shader(GL_VERTEX_SHADER, text);
    /// ```
    ///
    /// > fragment shader 1 does not compile: it was given the source of a vertex shader: a fragment shader has no `gl_Position`
    "shader-wrong-stage": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let (stage, scan) = (failure.stage()?, failure.scan);
    let is_own = |token: &Token| {
        scan.declaration_before(token.text, token.offset).is_none() && scan.function(token.text).is_none()
    };
    let marked = scan.tokens.iter().filter_map(|token| Some((*token, stages_of(token.text)?))).take(50);
    let (native, foreign): (Vec<_>, Vec<_>) =
        marked.filter(|(token, _)| is_own(token)).partition(|(_, stages)| stages.contains(&stage));
    let tokens: Vec<_> = foreign.iter().map(|&(token, _)| token).collect();
    let &(token, stages) = foreign.iter().find(|(token, _)| failure.blames(&[*token])).or(foreign.first())?;
    // A geometry shader has gl_Position too, so the narrowest sign decides.
    let meant = foreign.iter().map(|&(_, stages)| stages).min_by_key(|stages| stages.len()).unwrap_or(stages)[0];
    let written = |token: &Token| token.text != "gl_Position" || !scan.assignments(token.text).is_empty();
    let has_own_output = stage == ShaderStage::Fragment
        && !tokens
            .iter()
            .any(|token| token.text != "attribute" && stages_of(token.text).is_some_and(|stages| stages.len() > 1));
    let whole = native.is_empty() && tokens.iter().all(written) && !(has_own_output && meant == ShaderStage::Vertex);
    if !whole && !failure.blames(&tokens) {
        return None;
    }
    let name = token.text;
    let explanation = if whole && failure.source.is_from_files() {
        Explanation::new(format!(
            "it reads like a {meant} shader, but is compiled as a {stage} shader, which has no `{name}`"
        ))
        .explains_all()
    } else if whole {
        Explanation::new(format!("it was given the source of a {meant} shader: a {stage} shader has no `{name}`"))
            .note(format!("the shader was created as {}", stage.gl_name()))
            .help(format!("pass the {stage} shader's source here, or create this shader as {}", meant.gl_name()))
            .explains_all()
    } else {
        Explanation::new(format!("`{name}` belongs to the {} shader, and this is a {stage} shader", stages[0])).help(
            match name {
                "gl_Position" => "use gl_FragCoord, or pass the position on in a variable of your own".into(),
                "attribute" => "read the attribute in the vertex shader and pass it on in a varying".into(),
                _ => format!("move this to the {} shader", stages[0]),
            },
        )
    };
    let shown = foreign.iter().filter(|(other, _)| whole || other.text == name);
    Some(
        explanation.lines(
            shown.map(|(token, stages)| failure.quote(token.span(), format!("only for the {} stage", stages[0]))),
        ),
    )
}
