use crate::rules::prelude::*;

rule! {
    /// A named string of `GL_ARB_shading_language_include` has a malformed path, or does not exist.
    ///
    /// A path starts with `/`, does not end with one, has no empty part, and uses only the characters of GLSL.
    /// The driver reads no files: each string must first be given to `glNamedStringARB`.
    ///
    /// ## Fix
    /// Write the path as `/folder/name.glsl`, and define it before using it.
    ///
    /// ## Example
    /// ```diff core45
    ///  PFNGLNAMEDSTRINGARBPROC define = (PFNGLNAMEDSTRINGARBPROC)eglGetProcAddress("glNamedStringARB");
    /// -define(GL_SHADER_INCLUDE_ARB, -1, "lights.glsl", -1, "float glow;");
    /// +define(GL_SHADER_INCLUDE_ARB, -1, "/lights.glsl", -1, "float glow;");
    /// ```
    /// > glNamedStringARB is given the path "lights.glsl", which does not start with `/`
    "bad-include-path": Error,
    OnFailure(&[Family::Other], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
}

const TAKE_PATHS: [Func; 4] =
    [Func::NamedStringARB, Func::DeleteNamedStringARB, Func::GetNamedStringARB, Func::GetNamedStringivARB];
const PUNCTUATION: &str = "_.+-/*%[](){}^|&~=!:;,? ";

fn flaw(path: &str) -> Option<String> {
    let stray = path.chars().find(|&it| !it.is_ascii_alphanumeric() && !PUNCTUATION.contains(it));
    Some(match stray {
        _ if !path.starts_with('/') => "does not start with `/`".to_owned(),
        _ if path.ends_with('/') => "ends with `/`".to_owned(),
        _ if path.contains("//") => "has an empty part".to_owned(),
        stray => format!("holds the character {:?}", stray?),
    })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, function) = (&failure.call, failure.call.name());
    let address = call.pointer(Arg::Name).filter(|_| TAKE_PATHS.contains(&call.func()))?;
    if address == 0 {
        return Some(Diagnosis::new(format!("{function} is given NULL as the path")).help("pass the string's path"));
    }
    let length = usize::try_from(call.int(Arg::Namelen)?).unwrap_or(usize::MAX);
    let path: String = failure.text_at(address)?.chars().take(length).collect();
    let (fault, help) = match flaw(&path) {
        Some(flaw) => (flaw, "write the path as /folder/name.glsl"),
        None if failure.error == GL_INVALID_OPERATION => {
            ("names no string".to_owned(), "define it with glNamedStringARB first")
        }
        None => return None,
    };
    Some(Diagnosis::new(format!("{function} is given the path {path:?}, which {fault}")).help(help))
}
