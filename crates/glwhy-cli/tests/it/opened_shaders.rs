//! A shader's file is named wherever the program opened it from.

use crate::support::Program;

const FAULTY: &str = "#version 330 core\nout vec4 colour;\n\nvoid main() {\n    color = vec4(1.0);\n}\n";

/// Runs the program with a folder and a file's name as its last arguments. A copy in its working folder is a decoy.
fn assert_names_the_file(program: &Program, name: &str) {
    let elsewhere = Program::command(&[]);
    elsewhere.write(name, FAULTY);
    program.write("copy.frag", FAULTY);
    let run = program.args(&[elsewhere.path("").to_str().unwrap(), name]).watch_unchanged(&[]);
    let quote = &run.only("shader-misspelt-name").shader[0];
    let opened = elsewhere.path(name).canonicalize().unwrap();
    assert_eq!((quote.file.as_deref(), quote.line), (opened.to_str(), 5), "{}", run.stderr);
}

#[test]
fn from_c_and_cpp() {
    let program = Program::compile_with("opening.cpp", &["-lEGL", "-lOpenGL", "-lstdc++"]);
    for (way, name) in [("fopen", "sky.frag"), ("open", "sky.txt"), ("openat", "sky"), ("stream", "my sky.glsl")] {
        assert_names_the_file(&program.args(&[way]), name);
    }
}

#[test]
fn from_python() {
    let script = "import ctypes as c, pathlib, sys
text = pathlib.Path(*sys.argv[1:]).read_bytes()
egl, gl, p = c.CDLL('libEGL.so.1'), c.CDLL('libOpenGL.so.0'), c.c_void_p
egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = p
display = p(egl.eglGetPlatformDisplay(0x31DD, None, None))
egl.eglInitialize(display, None, None)
egl.eglBindAPI(0x30A2)
egl.eglMakeCurrent(display, None, None, p(egl.eglCreateContext(display, None, None, None)))
shader = gl.glCreateShader(0x8B30)
gl.glShaderSource(shader, 1, c.byref(c.c_char_p(text)), None)
gl.glCompileShader(shader)";
    assert_names_the_file(&Program::command(&["/usr/bin/python3", "-c", script]), "sky.frag");
}

#[test]
fn from_rust() {
    let source = r#"
        #[link(name = "EGL")] extern "C" {
            fn eglGetPlatformDisplay(platform: u32, native: usize, list: usize) -> usize;
            fn eglInitialize(display: usize, major: usize, minor: usize);
            fn eglBindAPI(api: u32);
            fn eglCreateContext(display: usize, config: usize, share: usize, list: usize) -> usize;
            fn eglMakeCurrent(display: usize, draw: usize, read: usize, context: usize);
        }
        #[link(name = "OpenGL")] extern "C" { fn glCreateShaderProgramv(stage: u32, count: i32, text: &*const u8); }
        fn main() {
            let path: std::path::PathBuf = std::env::args().skip(1).collect();
            let text = std::fs::read_to_string(path).unwrap() + "\0";
            unsafe {
                let display = eglGetPlatformDisplay(0x31DD, 0, 0);
                eglInitialize(display, 0, 0);
                eglBindAPI(0x30A2);
                eglMakeCurrent(display, 0, 0, eglCreateContext(display, 0, 0, 0));
                glCreateShaderProgramv(0x8B30, 1, &text.as_ptr());
            }
        }"#;
    let program = Program::command(&["./app"]);
    program.write("app.rs", source);
    program.shell_out(&["rustc", "app.rs"]);
    assert_names_the_file(&program, "sky.frag");
}
