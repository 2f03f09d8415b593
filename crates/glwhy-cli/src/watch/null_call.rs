//! Tells a program that has called a null pointer which functions of GL its line names.

use glwhy_gl::Func;

/// A reply has little room.
const MOST: usize = 16;

/// By their indices in the registry. A name counts only where it is called.
pub fn functions_in(line: &str) -> Vec<usize> {
    let code = line.split("//").next().unwrap_or_default();
    let before_brackets = code
        .rsplit('(')
        .skip(1)
        .filter_map(|text| text.trim_end().rsplit(|it: char| !it.is_alphanumeric() && it != '_').next());
    let mut found: Vec<_> =
        before_brackets.filter_map(|name| Func::from_name(name.as_bytes())).map(|it| it as usize).collect();
    found.sort_unstable();
    found.dedup();
    found.truncate(MOST);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_calls_count() {
        let line = "if (glFlush) CHECK(glCreateBuffers (1, &it)); my_glFinish(); // not glClear(0)";
        assert_eq!(functions_in(line), [Func::CreateBuffers as usize]);
    }
}
