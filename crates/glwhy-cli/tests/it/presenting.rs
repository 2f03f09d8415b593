//! Every function that shows a picture ends a frame.

use crate::support::Program;

#[test]
fn each_way_to_present_ends_one_frame() {
    let library = Program::compile_with("presenting.c", &["-DLIBRARY", "-shared", "-fPIC"]);
    let library = library.path("app");
    let flags = ["-Wl,--no-as-needed", library.to_str().unwrap(), "-lEGL", "-lGL", "-lX11"];
    let program = Program::compile_with("presenting.c", &flags);
    for name in [
        "glXCopySubBufferMESA",
        "glXSwapBuffersMscOML",
        "eglPostSubBufferNV",
        "eglSwapBuffersRegionNOK",
        "eglSwapBuffersRegion2NOK",
        "eglSwapBuffersWithFrameTokenANGLE",
    ] {
        let words = ["xvfb-run", "-a", "./app", name];
        let run = program.started_by(&words[if name.starts_with("glX") { 0 } else { 2 }..]).watch_unchanged(&[]);
        run.assert_quiet();
        assert_eq!((run.status, run.report.frames), (0, 40), "{name}");
    }
}
