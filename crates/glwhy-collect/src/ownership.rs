//! Tells the user's own frames from those of loaders, bindings and libraries.

use crate::paths;
use glwhy_report::Frame;
use std::path::Path;

/// Whose code a frame is, from the best place for a finding to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    User,
    /// Code that someone else wrote and that makes GL calls of its own accord.
    Library,
    /// Code that only passes a call on.
    Plumbing,
}

const PLUMBING_FUNCTIONS: &[&str] = &[
    "glad_",
    "gladLoad",
    "_pre_call_gl_callback",
    "_post_call_gl_callback",
    "_post_call_callback_default",
    "glewInit",
    "glewContextInit",
    "_glew",
    "gl3wInit",
    "epoxy_",
    "glbinding::",
    "ffi_call",
    "QOpenGLFunctions",
    "QOpenGLExtraFunctions",
    "glow::",
    "glwhy::",
    "glwhy_c::",
    "glwhy_gl::",
    "backtrace::",
    "core::",
    "std::",
    "alloc::",
    "__libc_start",
    "__rust_",
];
const STACK_BOTTOMS: &[&str] = &[
    "_start",
    "start_thread",
    "clone",
    "clone3",
    "__clone",
    "__clone3",
    "__GI___clone3",
    "mainCRTStartup",
    "wmainCRTStartup",
    "WinMainCRTStartup",
    "wWinMainCRTStartup",
    "__tmainCRTStartup",
    "__DllMainCRTStartup",
    "DllMainCRTStartup",
    "_DllMainCRTStartup",
    "__scrt_common_main",
    "__scrt_common_main_seh",
    "pthread_create_wrapper",
];
const PLUMBING_FILES: &[&str] = &[
    "/glad.c",
    "/glad/gl.h",
    "/glad/gles2.h",
    "/glad/src/",
    "/glew.c",
    "/gl3w.c",
    "/rustc/",
    "/rustlib/",
    // The C runtimes of Microsoft and MinGW, where a program links them statically.
    "/vctools/crt/",
    "/minkernel/crts/",
    "/mingw-w64-crt/",
    // An inlined function's name lacks its crate.
    "/crates/glwhy/src/",
    "/crates/glwhy-c/src/",
    "/crates/glwhy-gl/src/",
];
const PLUMBING_MODULES: &[&str] = &[
    "libGL.",
    "libOpenGL.",
    "libGLESv",
    "libGLdispatch.",
    "libGLEW.",
    "libglwhy.",
    "libglwhy_preload",
    "libepoxy.",
    "libglad",
    "libglbinding",
    "libffi",
    "_ctypes.",
    "_cffi_backend.",
    "libc.",
    "libpthread.",
    "ld-linux",
];
/// In lower case, as the start of a name.
const PLUMBING_DLLS: &[&str] = &[
    "opengl32.",
    "libglesv",
    "glew32",
    "epoxy-",
    "libepoxy-",
    "glad.",
    "glbinding",
    "glwhy.dll",
    "glwhy_c.dll",
    "glwhy_preload",
    "ffi.",
    "ffi-",
    "libffi",
    "_ctypes.",
    "_ctypes_d.",
    "_cffi_backend.",
    "ntdll.",
    "kernel32.",
    "kernelbase.",
    "ucrtbase",
    "msvcrt.",
    "vcruntime",
    "libwinpthread-",
];
/// Anywhere in the path of a source file or a module.
const LIBRARY_FOLDERS: &[&str] = &[
    "/site-packages/",
    "/dist-packages/",
    "/lib/python3",
    "/lib64/python3",
    "/registry/src/",
    "/git/checkouts/",
    "/vcpkg/",
    "/vcpkg_installed/",
    "/.conan2/",
    "/_deps/",
    "/pyglet/graphics/",
    "/vc/tools/msvc/",
    "/windows kits/",
    "/mingw-w64/include/",
    "/x86_64-w64-mingw32/include/",
    "/mingw64/include/",
    "/mingw64/lib/gcc/",
    "/ucrt64/include/",
    "/clang64/include/",
];
/// Python's bindings, wherever they are installed. Users name their own folders `OpenGL` too.
const BINDINGS: &[&str] = &[
    "/OpenGL/GL/",
    "/OpenGL/GLES2/",
    "/OpenGL/GLES3/",
    "/OpenGL/arrays/",
    "/OpenGL/error.py",
    "/OpenGL/latebind.py",
    "/OpenGL/lazywrapper.py",
    "/OpenGL/platform/",
    "/OpenGL/wrapper.py",
    "/moderngl/__init__.py",
    "/pyglet/gl/",
];
/// At the start of such a path, after any drive. Python names the modules that are built into it `<frozen NAME>`.
const SYSTEM_FOLDERS: &[&str] = &[
    "/usr/lib/",
    "/usr/lib64/",
    "/lib/",
    "/lib64/",
    "/usr/include/",
    "/usr/local/include/",
    "/System/",
    "/windows/system32/",
    "/windows/syswow64/",
    "/windows/winsxs/",
    "/windows/microsoft.net/",
    "<frozen ",
];

/// A path of any system, in the form that the lists have: with forward slashes and no drive.
struct Spelling {
    /// In lower case, for a path of Windows.
    text: String,
    is_of_windows: bool,
}

impl Spelling {
    fn of(path: Option<&str>) -> Self {
        let path = path.unwrap_or_default();
        let plain = path.trim_start_matches(r"\\?\");
        let on_drive = plain.get(1..).and_then(|rest| rest.strip_prefix(':'));
        let is_of_windows = on_drive.is_some() || path.contains('\\');
        let text = on_drive.unwrap_or(plain).replace('\\', "/");
        Self { text: if is_of_windows { text.to_ascii_lowercase() } else { text }, is_of_windows }
    }

    fn contains(&self, part: &str) -> bool {
        if self.is_of_windows { self.text.contains(&part.to_ascii_lowercase()) } else { self.text.contains(part) }
    }
}

/// `called` is the GL function that the stack leads to, where that is known.
pub fn of(frame: &Frame, called: Option<&str>) -> Owner {
    let function = frame.function.as_deref().unwrap_or_default().trim_start_matches('<');
    let [file, module] = [&frame.file, &frame.module].map(|path| Spelling::of(path.as_deref()));
    let module_name = frame.module_name().unwrap_or_default();
    if STACK_BOTTOMS.contains(&function)
        || is_plumbing_function(function, &file.text)
        || called.is_some_and(|called| is_named_after(function, called))
        || PLUMBING_FILES.iter().any(|part| contains_whole(&file.text, part))
        || PLUMBING_MODULES.iter().any(|start| module_name.starts_with(start))
        || is_plumbing_dll(module_name)
        || is_generated_rust(&file.text)
    {
        Owner::Plumbing
    } else if is_in_library(&file) || is_in_library(&module) || is_pythons_own(frame) {
        Owner::Library
    } else {
        Owner::User
    }
}

/// Whether a library's frame only does what its caller asks of GL.
pub fn is_binding(frame: &Frame) -> bool {
    let file = Spelling::of(frame.file.as_deref());
    BINDINGS.iter().chain(&["/moderngl/", "/glow-"]).any(|part| file.contains(part))
}

/// Whether a stack may end at this frame. Wine's walk goes on past it, to addresses that are in no module.
pub fn starts_threads(frame: &Frame) -> bool {
    frame.module_name().is_some_and(|name| name.eq_ignore_ascii_case("ntdll.dll"))
}

/// Whether a file lies where projects keep copies of others' code. Only folders inside the working folder count, and the
/// path of a file in there is relative: the project itself may lie in a folder of any name.
pub fn is_vendored(file: &str) -> bool {
    const FOLDERS: [&str; 7] = ["third_party", "third-party", "thirdparty", "3rdparty", "vendor", "extern", "external"];
    let is_inside = paths::is_relative(file);
    is_inside && file.rsplit(['/', '\\']).skip(1).any(|part| FOLDERS.iter().any(|name| part.eq_ignore_ascii_case(name)))
}

fn is_plumbing_function(function: &str, file: &str) -> bool {
    // `core::` is Rust's only where no source says otherwise: C++ engines use that namespace too.
    let is_ambiguous = ["core::", "alloc::"].iter().any(|start| function.starts_with(start)) && !file.is_empty();
    let is_c_api = function.starts_with("glwhy_") && !function.contains("::");
    is_c_api || !is_ambiguous && PLUMBING_FUNCTIONS.iter().any(|start| function.starts_with(start))
}

/// A wrapper bears its function's name: `QOpenGLFunctions::glClear(unsigned)`, `gl::glClear`, gl-rs's `gl::Clear`.
fn is_named_after(function: &str, called: &str) -> bool {
    let path = function.split('(').next().unwrap_or_default();
    let (scope, name) = path.rsplit_once("::").unwrap_or(("", path));
    let is_in_gl_scope = scope.rsplit("::").next().is_some_and(|scope| scope.eq_ignore_ascii_case("gl"));
    name == called || (is_in_gl_scope && called.strip_prefix("gl") == Some(name))
}

/// A folder anywhere in the path, or a file name at its end.
fn contains_whole(path: &str, part: &str) -> bool {
    if part.ends_with('/') { path.contains(part) } else { path.ends_with(part) }
}

/// What a build script wrote, such as the bindings from `gl_generator`.
fn is_generated_rust(file: &str) -> bool {
    let mut parts = file.rsplit('/');
    file.ends_with(".rs") && parts.nth(1) == Some("out") && parts.nth(1) == Some("build")
}

fn is_plumbing_dll(module_name: &str) -> bool {
    let name = module_name.to_ascii_lowercase();
    (name.ends_with(".dll") || name.ends_with(".pyd")) && PLUMBING_DLLS.iter().any(|start| name.starts_with(start))
}

fn is_in_library(path: &Spelling) -> bool {
    // `D:\lib` is as likely the user's as any other folder.
    let is_of_its_system = |folder: &&&str| !path.is_of_windows || !folder.starts_with("/lib");
    LIBRARY_FOLDERS.iter().chain(BINDINGS).any(|part| path.contains(part))
        || SYSTEM_FOLDERS.iter().filter(is_of_its_system).any(|start| path.text.starts_with(start))
}

/// On Windows, Python's library is a folder named `Lib`, as users' are. Python itself knows it by `os.py`.
fn is_pythons_own(frame: &Frame) -> bool {
    let script = frame.file.as_deref().filter(|file| file.ends_with(".py"));
    let is_named_lib = |folder: &&Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("lib"));
    let folders = script.into_iter().flat_map(|script| Path::new(script).ancestors());
    folders.filter(is_named_lib).any(|folder| folder.join("os.py").exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_inside_the_project_holds_vendored_code() {
        assert!(is_vendored("third_party/imgui/backend.cpp") && is_vendored("libs/Vendor/nanovg.c"));
        assert!(!is_vendored("/media/external/game/main.c") && !is_vendored("src/vendor"));
    }

    #[test]
    fn a_folder_named_lib_is_pythons_only_if_it_holds_pythons_modules() {
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join("Lib");
        let frame = Frame { file: Some(library.join("json/decoder.py").display().to_string()), ..Frame::default() };
        std::fs::create_dir(&library).unwrap();
        assert_eq!(of(&frame, None), Owner::User);
        std::fs::write(library.join("os.py"), "").unwrap();
        assert_eq!(of(&frame, None), Owner::Library);
    }

    #[test]
    fn tells_whose_code_a_frame_is() {
        let registry = "/home/a/.cargo/registry/src/index";
        let cases = [
            ("draw", "/home/a/game/main.c", "/home/a/game/game", Owner::User),
            ("glInit", "/home/a/glad.cpp.d/main.c", "", Owner::User),
            ("core::Renderer::draw()", "/home/a/renderer.cpp", "", Owner::User),
            ("gl::Texture::Clear()", "/home/a/texture.cpp", "", Owner::User),
            ("", "", "/usr/bin/glxgears", Owner::User),
            ("render", "/home/a/game.py", "", Owner::User),
            ("glad_debug_impl_glClear", "/home/a/vendor/gl.c", "", Owner::Plumbing),
            ("glwhy::shader::<impl glwhy::context::Context>::link", "/home/a/glwhy/src/shader.rs", "", Owner::Plumbing),
            ("start_thread", "./nptl/pthread_create.c", "", Owner::Plumbing),
            ("glwhy_compile", "", "/home/a/game", Owner::Plumbing),
            ("glwhy_example::main", "/home/a/example/src/main.rs", "", Owner::User),
            ("find_extensions", "/home/a/vendor/glad.c", "", Owner::Plumbing),
            ("epoxy_glClear_global_rewrite_ptr", "", "", Owner::Plumbing),
            ("", "", "/opt/lib/libGLEW.so.2.2", Owner::Plumbing),
            ("", "", "/usr/lib/x86_64-linux-gnu/libffi.so.8", Owner::Plumbing),
            ("QOpenGLFunctions::glClear(unsigned int)", "/opt/Qt/qopenglfunctions.h", "", Owner::Plumbing),
            ("gl::glClear(gl::ClearBufferMask)", "/home/a/functions.cpp", "", Owner::Plumbing),
            ("game::gl::Gl::Clear", "", "", Owner::Plumbing),
            ("<glow::native::Context as glow::HasContext>::clear", "", "", Owner::Plumbing),
            ("Enable", "C:\\game\\target\\debug\\build\\gl-12\\out\\bindings.rs", "", Owner::Plumbing),
            ("call_once", "/rustc/abc/library/core/src/ops/function.rs", "", Owner::Plumbing),
            ("core::ops::function::FnOnce::call_once", "", "/home/a/game", Owner::Plumbing),
            ("paint", &format!("{registry}/egui_glow-0.29.0/src/painter.rs"), "", Owner::Library),
            ("SDL_RenderPresent", "./src/render.c", "/lib/x86_64-linux-gnu/libSDL2-2.0.so.0", Owner::Library),
            ("__call__", "/home/a/.venv/lib/python3.12/site-packages/OpenGL/wrapper.py", "", Owner::Library),
            ("run", "/usr/lib/python3.11/threading.py", "", Owner::Library),
            ("render", "/home/a/game/vendor/moderngl/__init__.py", "", Owner::Library),
            ("render", "/home/a/OpenGL/main.py", "", Owner::User),
            ("_run_code", "<frozen runpy>", "", Owner::Library),
            ("draw", r"D:\Windows\game\main.c", r"D:\lib\opengl32.exe", Owner::User),
            ("draw", r"C:\Users\a\Documents\Visual Studio 2022\game\main.cpp", "", Owner::User),
            ("", "", r"C:\game\OPENGL32.DLL", Owner::Plumbing),
            ("", "", r"C:\Windows\System32\KERNEL32.dll", Owner::Plumbing),
            ("", "", r"C:\game\glew32d.dll", Owner::Plumbing),
            ("", "", r"C:\Python311\DLLs\_ctypes.pyd", Owner::Plumbing),
            ("__tmainCRTStartup", "", r"C:\game\game.exe", Owner::Plumbing),
            (
                "invoke_main",
                r"D:\a\_work\1\s\src\vctools\crt\vcstartup\src\startup\exe_common.inl",
                "",
                Owner::Plumbing,
            ),
            ("", "", r"\\?\e:\WINDOWS\system32\user32.dll", Owner::Library),
            ("operator()", r"C:\VS\2022\Community\VC\Tools\MSVC\14.40\include\functional", "", Owner::Library),
            ("printf", r"C:\Program Files (x86)\Windows Kits\10\Include\ucrt\stdio.h", "", Owner::Library),
            ("run", r"C:\game\.venv\Lib\site-packages\pyglet\app\base.py", "", Owner::Library),
            ("__call__", r"C:\game\OpenGL\wrapper.py", "", Owner::Library),
        ];
        for (function, file, module, expected) in cases {
            let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
            let frame =
                Frame { function: given(function), file: given(file), module: given(module), ..Frame::default() };
            assert_eq!(of(&frame, Some("glClear")), expected, "{frame:?}");
        }
    }
}
