//! Paths as this system compares them.
//!
//! On Windows, either slash ends a folder, letter case does not count, and a path may have a root but no drive.

use std::path::{Component, Path, PathBuf};

/// The path without `..`, which an out-of-tree build records. On Windows, also with its drive and without `\\?\`.
pub fn direct(path: &Path) -> Option<PathBuf> {
    if cfg!(windows) { std::path::absolute(dunce::simplified(path)).ok() } else { path.canonicalize().ok() }
}

/// Relative to the folder, if the file is inside it. A relative path has forward slashes on every system.
pub fn shorten(file: &str, folder: Option<&Path>) -> String {
    let path = Path::new(file);
    let is_roundabout = if cfg!(windows) {
        // A path such as `/rustc/...` names no file here, and a drive would only mislead.
        path.is_absolute() || path.has_root() && path.exists()
    } else {
        path.is_absolute() && path.components().any(|part| part == Component::ParentDir)
    };
    let direct = is_roundabout.then(|| direct(path)).flatten();
    let path = direct.as_deref().unwrap_or(path);
    let folder = folder.map(dunce::simplified).filter(|folder| folder.parent().is_some());
    let path = folder.and_then(|folder| inside(path, folder)).unwrap_or(path);
    let text = path.to_string_lossy();
    if is_relative(&text) { text.replace(std::path::MAIN_SEPARATOR, "/") } else { text.into_owned() }
}

/// Unlike [`Path::is_relative`], false for a path with a root and no drive.
pub fn is_relative(file: &str) -> bool {
    !Path::new(file).has_root()
}

/// Whether one path is the other, or the end of it.
pub fn are_alike(one: &str, other: &str) -> bool {
    let parts = |path| {
        let parts = dunce::simplified(Path::new(path)).components().rev();
        parts.filter(|part| *part != Component::CurDir)
    };
    parts(one).zip(parts(other)).all(|(one, other)| is_same(one, other))
}

fn inside<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    let mut rest = path.components();
    folder.components().all(|part| rest.next().is_some_and(|own| is_same(own, part))).then_some(rest.as_path())
}

fn is_same(one: Component, other: Component) -> bool {
    let folded = |part: Component| part.as_os_str().to_string_lossy().to_lowercase().replace('/', "\\");
    one == other || cfg!(windows) && folded(one) == folded(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_of_two_names_for_a_file_may_be_the_shorter() {
        assert!(are_alike("./main.c", "src/main.c") && are_alike("/home/a/src/main.c", "src/main.c"));
        assert!(!are_alike("main.c", "src/domain.c") && !are_alike("/src/main.c", "/home/src/main.c"));
        assert_eq!(are_alike(r"SRC\Main.c", "src/main.c"), cfg!(windows));
        assert_eq!(are_alike(r"\\?\c:\Game\main.c", "C:/game/main.c"), cfg!(windows));
        assert!(!are_alike(r"C:\game\main.c", r"D:\game\main.c"));
    }

    #[test]
    #[cfg(windows)]
    fn every_spelling_of_a_file_in_the_folder_is_shortened() {
        let short = |file| shorten(file, Some(r"C:\Users\Åsa\game".as_ref()));
        for file in [
            r"C:\Users\Åsa\game\src\main.c",
            r"c:\users\åsa\GAME\src\main.c",
            r"C:/Users/Åsa/game\build/../src/main.c",
            r"\\?\C:\Users\Åsa\game\src\main.c",
            r"src\main.c",
        ] {
            assert_eq!(short(file), "src/main.c", "{file}");
        }
        assert_eq!(short("D:/Users/Åsa/game/main.c"), r"D:\Users\Åsa\game\main.c");
        assert_eq!(short(r"C:\Users\Åsa\game2\main.c"), r"C:\Users\Åsa\game2\main.c");
        assert_eq!(short("/rustc/abc/lib.rs"), "/rustc/abc/lib.rs");
    }

    #[test]
    #[cfg(windows)]
    fn a_path_without_a_drive_is_on_the_working_folders() {
        let folder = std::env::current_dir().unwrap();
        let rooted: PathBuf = folder.join("src/paths.rs").components().skip(1).collect();
        assert_eq!(shorten(&rooted.to_string_lossy().replace('\\', "/"), Some(&folder)), "src/paths.rs");
    }
}
