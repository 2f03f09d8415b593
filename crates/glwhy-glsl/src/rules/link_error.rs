use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A program does not link, and no more specific rule explains why.
    ///
    /// A linker prints no line numbers, so the declarations that its message names are looked up and shown, stage by
    /// stage. The failures of the calls that go on to use the program are folded under this one.
    ///
    /// ## Fix
    /// Make the declarations shown agree with what the driver asks. Check `GL_LINK_STATUS` after every `glLinkProgram`.
    ///
    /// ## Example
    /// ```diff core33
    ///  program("#version 330 core\n"
    /// -    "float depth(float z);\n"
    /// +    "float depth(float z) { return fract(z); }\n"
    ///      "in float height;\n"
    ///      "void main() { gl_Position = vec4(depth(height)); }\n",
    ///      "#version 330 core\nvoid main() {}\n");
    /// ```
    ///
    /// > program 1 does not link: unresolved reference to function `depth'
    "program-link-error": Error
};

pub(crate) fn explain(program: &Program) -> Explanation {
    let mut entries: Vec<_> = program.entries.iter().collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.severity));
    let Some((first, rest)) = entries.split_first() else { return Explanation::new("the driver gives no reason") };
    let mut explanation =
        Explanation::new(first.headline()).notes(rest.iter().take(8).map(|entry| entry.headline().into()));
    let quoted: Vec<_> = entries.iter().flat_map(|entry| entry.quoted()).collect();
    // Where a vendor quotes nothing, a short name is more likely an English word.
    let named = |name: &str| match quoted.is_empty() {
        true => name.len() > 3 && program.mentions(name),
        false => quoted.iter().any(|text| text.split([' ', '(', '.', '[']).any(|word| word == name)),
    };
    for unit in &program.units {
        let scan = &unit.scan;
        let names = scan.variables.iter().map(|variable| variable.name);
        let names = names
            .chain(scan.blocks.iter().map(|block| block.name))
            .chain(scan.functions.iter().map(|function| function.name));
        let lines = names
            .filter(|name| named(name.text))
            .map(|name| unit.quote(name.span(), format!("declared here in {}", unit.role())));
        explanation = explanation.lines(lines);
    }
    explanation
}
