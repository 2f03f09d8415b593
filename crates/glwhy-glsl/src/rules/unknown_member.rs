use super::prelude::*;
use crate::language::closest;
use crate::scan::Block;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader names a member that a struct or a block does not have.
    ///
    /// Some compilers say only that the types of the expression around it do not match.
    ///
    /// ## Fix
    /// Use one of the members' names, or add the member to the declaration.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "struct Lamp { vec3 place; vec3 colour; };\n"
    ///      "uniform Lamp lamps[2];\n"
    ///      "out vec4 result;\n"
    /// -    "void main() { result = vec4(lamps[0].color, 1.0); }\n");
    /// +    "void main() { result = vec4(lamps[0].colour, 1.0); }\n");
    /// ```
    ///
    /// > the struct `Lamp` has no member `color`; did you mean `colour`?
    "shader-unknown-member": Error
};

/// Each takes a search back through the shader.
const MOST_SELECTIONS: usize = 64;

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let scan = failure.scan;
    let is_about_types = failure.entry.says(&[
        "field",
        "member",
        "type mismatch",
        "struct",
        "operands",
        "constructor",
        "(error",
        "type error",
    ]);
    let is_named = |at: usize| failure.entry.mentions(scan.tokens[at].text);
    let is_selected = |&at: &usize| scan.text_at(at.wrapping_sub(1)) == "." && scan.text_at(at + 1) != "(";
    let selections = failure.line_tokens().filter(is_selected).filter(|&at| is_about_types || is_named(at));
    let unknown = selections.take(MOST_SELECTIONS).filter_map(|at| {
        let (token, owner) = (scan.tokens[at], type_ending_at(scan, at.checked_sub(2)?, 8)?);
        let is_known =
            owner.members.iter().any(|it| it.name.text == token.text) || may_be_made_by_macro(scan, owner, token);
        (token.is_word() && !is_known).then_some((at, owner))
    });
    let (at, owner) = unknown.min_by_key(|&(at, _)| !is_named(at)).filter(|_| !failure.is_syntax_error())?;
    let (token, names) = (scan.tokens[at], owner.members.iter().map(|it| it.name.text));
    let kind = if owner.qualifiers.has("struct") { "struct" } else { "block" };
    let message = format!("the {kind} `{}` has no member `{}`", owner.name.text, token.text);
    let meant =
        closest(token.text, names.clone()).and_then(|name| owner.members.iter().find(|it| it.name.text == name));
    let here = failure.quote(token.span(), "unknown member");
    Some(match meant.map(|it| it.name) {
        Some(meant) => Explanation::new(format!("{message}; did you mean `{}`?", meant.text))
            .lines([here, failure.quote(meant.span(), format!("`{}` is declared here", meant.text))])
            .help(format!("write `{}`", meant.text)),
        None => Explanation::new(message)
            .lines([here, failure.quote(owner.name.span(), format!("it has {}", listed(names)))])
            .help(format!("use one of its members, or add `{}` to it", token.text)),
    })
}

/// The struct or block of the expression whose last token is at `at`, such as `scene.lamps[i]`.
fn type_ending_at<'s, 'a>(scan: &'s Scan<'a>, mut at: usize, depth: u32) -> Option<&'s Block<'a>> {
    let mut is_call = false;
    while let close @ ("]" | ")") = scan.text_at(at) {
        let (open, mut level) = (if close == "]" { "[" } else { "(" }, 0);
        let opening = scan.tokens[..=at].iter().rposition(|token| {
            level += i32::from(token.text == close) - i32::from(token.text == open);
            level == 0
        });
        (at, is_call) = (opening?.checked_sub(1)?, close == ")");
    }
    let name = scan.tokens[at];
    if is_call {
        return scan.block(scan.functions.iter().find(|it| it.name.text == name.text)?.return_type.text);
    } else if scan.text_at(at.wrapping_sub(1)) == "." {
        let outer = type_ending_at(scan, at.checked_sub(2)?, depth.checked_sub(1)?)?;
        return scan.block(outer.members.iter().find(|it| it.name.text == name.text)?.ty.text);
    }
    let instance = scan.blocks.iter().find(|it| it.instance.is_some_and(|it| it.text == name.text));
    instance.or_else(|| scan.block(scan.declaration_before(name.text, name.offset)?.1.text))
}

fn may_be_made_by_macro(scan: &Scan, owner: &Block, member: Token) -> bool {
    let after = &scan.tokens[scan.tokens.partition_point(|it| it.offset <= owner.name.offset)..];
    let mut body = after.iter().take_while(|it| it.text != "}").filter(|it| it.is_word());
    // The length of an array declares nothing.
    let is_length =
        |token: &Token| owner.members.iter().any(|it| it.array.is_some_and(|size| size.contains(token.text)));
    scan.macro_named(member.text).is_some()
        || body.any(|it| it.text == member.text || scan.macro_named(it.text).is_some() && !is_length(it))
}
