use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader does not compile, and no more specific rule explains why.
    ///
    /// The message is the driver's own, placed on the line of GLSL that it is about. Errors that only follow from an
    /// earlier one are left out, and so are the failures of the link and of the calls that use the program.
    ///
    /// ## Fix
    /// Correct the first line shown and compile again. Check `GL_COMPILE_STATUS` after every `glCompileShader`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "void main() {\n"
    /// -    "    break;\n"
    /// +    "    return;\n"
    ///      "}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: break may only appear in a loop or a switch
    "shader-compile-error": Error
};

pub(crate) fn explain(failure: &Failure) -> Explanation {
    let Some(headline) = Some(failure.entry.headline()).filter(|headline| !headline.is_empty()) else {
        return Explanation::new("the driver gives no reason");
    };
    Explanation::new(headline).lines(failure.here("")).notes(failure.entry.message.lines().skip(1).take(8).map(Into::into))
}
