//! Finds the names in a message, which stay the same while its numbers change.

/// Constants that a loop steps through. Each stands for all that start with it.
const SERIES: [&str; 6] =
    ["GL_TEXTURE", "GL_COLOR_ATTACHMENT", "GL_DRAW_BUFFER", "GL_LIGHT", "GL_CLIP_PLANE", "GL_CLIP_DISTANCE"];
const CUBE_FACES: [&str; 2] = ["GL_TEXTURE_CUBE_MAP_POSITIVE_", "GL_TEXTURE_CUBE_MAP_NEGATIVE_"];

/// The code in backticks without its array indices, and the constants. What stands in double quotes is the program's
/// own text, such as an object's label, and is passed over.
pub(crate) fn names_in(message: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut rest = message;
    while !rest.is_empty() {
        let (prose, quoted) = rest.split_at(rest.find(['`', '"']).unwrap_or(rest.len()));
        names.extend(prose.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter_map(constant));
        let Some(mark) = quoted.chars().next() else { break };
        let (inside, after) = quoted[1..].split_once(mark).unwrap_or((&quoted[1..], ""));
        if mark == '`' {
            names.push(without_indices(inside));
        }
        rest = after;
    }
    names
}

fn constant(word: &str) -> Option<String> {
    if CUBE_FACES.iter().any(|start| word.starts_with(start)) {
        return Some("GL_TEXTURE_CUBE_MAP_face".into());
    }
    let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
    if stem != word && SERIES.contains(&stem) {
        return Some(format!("{stem}i"));
    }
    // An enumerant that has no name is printed with four digits; an address has more.
    (word.starts_with("GL_") || (word.starts_with("0x") && word.len() == 6)).then(|| word.to_owned())
}

/// `lights[].colour` for `lights[2].colour`.
fn without_indices(name: &str) -> String {
    let mut parts = name.split('[');
    let first = parts.next().into_iter();
    first.chain(parts.map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit()))).collect::<Vec<_>>().join("[")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_variables_and_constants() {
        assert_eq!(names_in("0x1234 is not a valid `cap`; did you mean GL_RGBA8?"), ["0x1234", "cap", "GL_RGBA8"]);
        assert_eq!(names_in("é `light2` and an open `end"), ["light2", "end"]);
    }

    #[test]
    fn the_objects_of_a_loop_give_the_same_names() {
        let message = |i: usize| {
            let face = ["POSITIVE_X", "NEGATIVE_Z"][i];
            format!(
                "`lights[{i}].map` reads texture {i} \"GL_{i} `{i}`\" at 0x7ffe123{i} on GL_TEXTURE{i}, \
                 GL_TEXTURE_CUBE_MAP_{face}"
            )
        };
        assert_eq!(names_in(&message(0)), ["lights[].map", "GL_TEXTUREi", "GL_TEXTURE_CUBE_MAP_face"]);
        assert_eq!(names_in(&message(0)), names_in(&message(1)));
    }
}
