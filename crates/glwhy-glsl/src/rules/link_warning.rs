use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// The linker had something to say about a program that it accepted.
    ///
    /// Most programs read the info log only after a failure, so these remarks are never seen. They often mark what
    /// another vendor's linker rejects. The declarations that a remark names are shown with it.
    ///
    /// ## Fix
    /// Read the remark, and change the declarations if they do not do what you meant.
    ///
    /// ## Example
    /// ```diff es20
    /// -program("void main() {}\n",
    /// +program("void main() { gl_Position = vec4(0.0); }\n",
    ///      "void main() { gl_FragColor = vec4(1.0); }\n");
    /// ```
    ///
    /// > program 1: vertex shader does not write to `gl_Position'. Its value is undefined.
    "program-link-warning": Note
};

pub(crate) fn explain(program: &Program) -> Explanation {
    super::link_error::explain(program)
}
