use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// What `glShaderSource` was pointed at is not GLSL text.
    ///
    /// The memory was freed or reused before the call, as when `c_str()` is taken from a temporary or a function returns
    /// its local buffer. Or the pointer has one level too few or too many: the call wants the address of a pointer.
    ///
    /// ## Fix
    /// Keep the string alive until `glShaderSource` returns, and pass the address of a `const char *` variable.
    ///
    /// ## Example
    /// ```diff core33
    ///  char *text = strdup("#version 330 core\nvoid main() {}\n");
    /// -memset(text, 0xDD, strlen(text)); /* what a debug heap leaves in freed memory */
    ///  shader(GL_FRAGMENT_SHADER, text);
    ///  free(text);
    /// ```
    ///
    /// > fragment shader 1 does not compile: its source is garbage, not GLSL text
    "shader-source-not-text": Error
};

const SPIR_V: [u8; 4] = [0x03, 0x02, 0x23, 0x07];
/// An allocator writes its own pointers over about this much of a freed block.
const START: usize = 8;

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let strings = shader.source.strings();
    if strings.first()?.bytes.starts_with(&SPIR_V) {
        let explanation = Explanation::new("its source is a SPIR-V binary, not GLSL text");
        return Some(explanation.help("load SPIR-V with glShaderBinary and glSpecializeShader"));
    }
    let unprintable = |byte: &u8| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace() && *byte != 0;
    let is_garbage = |bytes: &[u8]| {
        let start = &bytes[..bytes.len().min(START)];
        let is_text =
            str::from_utf8(bytes).is_ok_and(|text| !text.contains(|c: char| c.is_control() && !c.is_whitespace()));
        let commented = start.windows(2).any(|pair| pair == b"//" || pair == b"/*");
        !is_text && !commented && start.iter().any(unprintable)
    };
    let bytes = &strings.iter().find(|string| is_garbage(&string.bytes))?.bytes;
    if shader.source.is_from_files() {
        return Some(Explanation::new("the file is not GLSL text").note(format!("it starts with {}", excerpt(bytes))));
    }
    Some(
        Explanation::new("its source is garbage, not GLSL text")
            .note(format!(
                "glShaderSource found {} at the pointer: {}",
                counted(bytes.len(), "byte", "bytes"),
                excerpt(bytes)
            ))
            .note("memory looks like this once it has been freed or has gone out of scope")
            .help("keep the string alive until glShaderSource returns, and pass the address of a pointer to it"),
    )
}
