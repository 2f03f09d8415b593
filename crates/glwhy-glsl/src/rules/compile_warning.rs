use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// The compiler had something to say about a shader that it accepted.
    ///
    /// Most programs read the info log only after a failure, so these remarks are never seen. They often mark what
    /// another vendor's compiler rejects. Mesa says nothing when it takes a shader from its cache; set
    /// `MESA_SHADER_CACHE_DISABLE=true` to see its warnings on every run.
    ///
    /// ## Fix
    /// Read the remark, and change the line if it does not do what you meant.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    /// -    "#extension GL_EXT_no_such_thing : enable\n"
    ///      "void main() {}\n");
    /// ```
    ///
    /// > fragment shader 1: extension `GL_EXT_no_such_thing' unsupported in fragment shader
    "shader-compile-warning": Note
};

pub(crate) fn explain(failure: &Failure) -> Explanation {
    Explanation::new(failure.entry.headline()).lines(failure.here(""))
}
