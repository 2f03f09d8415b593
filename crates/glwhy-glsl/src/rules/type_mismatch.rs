use super::prelude::*;
use crate::language::{a, is_type, matrix_size, shape};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader gives a value of one type where another is needed.
    ///
    /// GLSL never adds or drops components by itself: a `vec3` is not a `vec4`, and a `mat4` multiplies only a `vec4`.
    ///
    /// ## Fix
    /// Widen a vector with a constructor, as in `vec4(position, 1.0)`, and narrow it with a swizzle, as in `colour.rgb`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_VERTEX_SHADER, "#version 330 core\n"
    ///      "in vec3 position;\n"
    /// -    "void main() { gl_Position = position; }\n");
    /// +    "void main() { gl_Position = vec4(position, 1.0); }\n");
    /// ```
    ///
    /// > vertex shader 1 does not compile: type mismatch: a `vec3` cannot be assigned to a `vec4`
    "shader-type-mismatch": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let explanation =
        assignment(failure).or_else(|| operands(failure)).or_else(|| components(failure)).or_else(|| call(failure))?;
    Some(
        explanation.lines(failure.here("")).lines(
            typed_names(failure)
                .into_iter()
                .map(|(name, ty)| failure.quote(name.span(), format!("`{}` is {}", name.text, a(ty)))),
        ),
    )
}

fn assignment(failure: &Failure) -> Option<Explanation> {
    let types: Vec<_> = failure.entry.words().filter(|word| is_type(word)).collect();
    let [from, to] = types[..] else { return None };
    if !failure.entry.says(&["cannot be assigned", "cannot convert from"]) || failure.entry.says(&["component", "["]) {
        return None;
    }
    let help = match (shape(from), shape(to)) {
        (Some((_, have @ 2..)), Some((_, want))) if have < want => {
            format!("add the missing components: `{to}(value{})`", ", 1.0".repeat(want - have))
        }
        (Some((_, have)), Some((_, want))) if have > want => {
            format!("pick the components that you need: `value.{}`", &"xyzw"[..want])
        }
        _ => format!("convert it with `{to}(value)`"),
    };
    Some(Explanation::new(format!("type mismatch: {} cannot be assigned to {}", a(from), a(to))).help(help))
}

fn operands(failure: &Failure) -> Option<Explanation> {
    let for_matrix = failure.entry.says(&["size mismatch for matrix"]);
    if !for_matrix && !failure.entry.says(&["vector size mismatch"]) {
        return None;
    }
    let help = match typed_names(failure).iter().find_map(|(_, ty)| matrix_size(ty)).filter(|_| for_matrix) {
        Some((4, _)) => "a `mat4` multiplies a `vec4`: write `vec4(point, 1.0)`, or `mat3(matrix)` for a direction",
        _ => "give both sides the same number of components, with a constructor or a swizzle",
    };
    let what = if for_matrix {
        "a matrix is multiplied by a vector or matrix of another size"
    } else {
        "the two vectors of an operation differ in size"
    };
    Some(Explanation::new(format!("type mismatch: {what}")).help(help))
}

fn components(failure: &Failure) -> Option<Explanation> {
    let (scan, entry) = (failure.scan, failure.entry);
    if entry.says(&["invalid swizzle", "field selection out of range"]) {
        let (at, field) = (failure.index()?, failure.token()?.text);
        let vector = scan.tokens.get(at.wrapping_sub(2)).filter(|_| scan.text_at(at - 1) == ".")?;
        let (_, ty) = scan.declaration_before(vector.text, vector.offset)?;
        let (_, size @ 2..) = shape(ty.text)? else { return None };
        let message = format!("invalid swizzle: `{}` is {}, which has no `.{field}`", vector.text, a(ty.text));
        return Some(Explanation::new(message).help(format!(
            "use letters from one of `{}` and `{}`",
            &"xyzw"[..size],
            &"rgba"[..size]
        )));
    }
    let ty = entry.words().find(|word| is_type(word))?;
    let (_, size @ 2..) = shape(ty)? else { return None };
    let amount = [("too few components", "too few"), ("too many parameters", "too many")]
        .into_iter()
        .find(|(said, _)| entry.says(&[said]))?
        .1;
    let message = format!("the `{ty}` constructor needs {size} components, and is given {amount}");
    Some(Explanation::new(message).help(format!("make the sizes of its arguments add up to {size}")))
}

/// Mesa lists every overload; those nearest to the call are worth reading.
fn call(failure: &Failure) -> Option<Explanation> {
    const SHOWN: usize = 3;
    let call = *failure.entry.quoted().first().filter(|_| failure.entry.says(&["no matching function for call"]))?;
    let (name, arguments) = call.split_once('(')?;
    let mut overloads: Vec<_> = failure.entry.message.lines().skip(1).collect();
    let parameters = |overload: &str| overload.split_once('(').map_or(String::new(), |(_, list)| list.into());
    overloads.sort_by_cached_key(|overload| {
        let list = parameters(overload);
        let same = list.split(',').zip(arguments.split(',')).take_while(|(one, other)| one == other).count();
        (std::cmp::Reverse(same), strsim::levenshtein(&list, &arguments[..arguments.floor_char_boundary(200)]))
    });
    let message =
        format!("type mismatch: no matching overload of the function `{name}` takes the arguments `({arguments}`");
    let explanation =
        Explanation::new(message).notes(overloads.iter().take(SHOWN).map(|overload| format!("there is `{overload}`")));
    Some(explanation.help("convert the arguments to the types of one overload"))
}

/// The variables of the statement at fault: where each is declared on another line, and its type.
fn typed_names<'a>(failure: &Failure<'a>) -> Vec<(Token<'a>, &'a str)> {
    const MOST: usize = 3;
    let scan = failure.scan;
    let statement = failure
        .line_tokens()
        .skip_while(|&at| failure.entry.column.is_some() && Some(at) < failure.index())
        .take_while(|&at| scan.text_at(at) != ";");
    let words = statement
        .take(40)
        .filter(|&at| scan.text_at(at.wrapping_sub(1)) != ".")
        .map(|at| scan.tokens[at])
        .filter(Token::is_word);
    let declared = words
        .filter_map(|word| scan.declaration_before(word.text, word.offset).filter(|(name, _)| name.line != word.line));
    declared.map(|(name, ty)| (name, ty.text)).take(MOST).collect()
}
