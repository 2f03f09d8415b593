//! The files of the `targets` folder.

macro_rules! files {
    ($($name:literal)*) => {
        const FILES: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../targets/", $name, ".toml")))),*];
    };
}

files! {
    "macos" "webgl1" "webgl2" "es2.0" "es3.0" "es3.1" "es3.2"
    "gl2.1" "gl3.0" "gl3.1" "gl3.2" "gl3.3" "gl4.0" "gl4.1" "gl4.2" "gl4.3" "gl4.4" "gl4.5" "gl4.6"
}

pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|file| file.0)
}

pub fn texts() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|file| file.1)
}

pub fn text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.0 == name).map(|file| file.1)
}

/// The newest of those that start most like this one, such as `es2.0` for `GLES2` and `gl3.3` for `gl3.4`.
pub fn nearest(typed: &str) -> Option<&'static str> {
    let plain = |name: &str| {
        name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "").replace("open", "").replace("gles", "es")
    };
    let typed = plain(typed);
    let shared = |name: &&str| plain(name).chars().zip(typed.chars()).take_while(|(a, b)| a == b).count();
    names().max_by_key(shared).filter(|name| shared(name) >= 3)
}
