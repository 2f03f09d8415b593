//! What programs do on a GPU, as far as Mesa's software drivers can stand in for one.

use crate::support::{PROGRAMS, Program};
use glwhy_report::Severity;

fn program(body: &str) -> Program {
    Program::from_source("main.c", &format!("#include \"example.h\"\n{body}"), &["-lEGL", "-lOpenGL"])
}

#[test]
fn a_bindless_handle_is_not_taken_for_a_unit() {
    let program = program(
        r##"int main(void) {
            start(CORE_45);
            triangle();
            GLuint drawing = use(VERTEX, "#version 450\n#extension GL_ARB_bindless_texture : require\n in vec2 uv;"
                "layout(bindless_sampler) uniform sampler2D pictures[2]; out vec4 colour;"
                "void main() { colour = texture(pictures[0], uv) * texture(pictures[1], uv); }");
            ((PFNGLUNIFORMHANDLEUI64VARBPROC)eglGetProcAddress("glUniformHandleui64vARB"))(
                glGetUniformLocation(drawing, "pictures"), 2, (GLuint64[]){1, 2});
            EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
        }"##,
    );
    let program = program.env("MESA_EXTENSION_OVERRIDE", "+GL_ARB_bindless_texture").env("GALLIUM_NOOP", "1");
    let run = program.watch(&["--notes"]);
    run.assert_quiet();
    assert!(run.report.findings.iter().all(|it| !it.message.contains("unit")), "{}", run.stderr);
}

#[test]
fn what_opencl_may_have_filled_is_only_a_note() {
    let program = program(
        r#"#include <dlfcn.h>
        int main(void) {
            dlopen("./libOpenCL.so.1", RTLD_NOW);
            start(CORE_45);
            use_textured();
            storage_2d(GL_RGBA8);
            triangle();
            glDrawArrays(GL_TRIANGLES, 0, 3);
            glBufferData(GL_ARRAY_BUFFER, 24, NULL, GL_DYNAMIC_DRAW);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }"#,
    );
    let severities = || {
        let run = program.watch(&["--notes", "--probe", "off"]);
        ["texture-never-filled", "buffer-never-filled"].map(|rule| {
            let finding = run.report.findings.iter().find(|it| it.rule == rule).expect(rule);
            (finding.severity, finding.notes.iter().any(|note| note.contains("OpenCL")))
        })
    };
    assert!(severities().iter().all(|&(_, is_excused)| !is_excused));
    program.shell_out(&["gcc", "-shared", "-xc", "/dev/null", "-o", "libOpenCL.so.1"]);
    assert_eq!(severities(), [(Severity::Note, true); 2]);
}

#[test]
fn a_buffer_that_a_shader_wrote_is_read_only_after_a_barrier() {
    let program = program(
        r##"int main(void) {
            start(CORE_45);
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, triangle());
            use_compute("#version 450\n layout(local_size_x = 1) in; layout(binding = 0) buffer Corner { float x; };"
                        "void main() { x = -0.5; }");
            glDispatchCompute(1, 1, 1);
            use_plain();
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }"##,
    );
    program.shell_out(&["gcc", "-shared", "-fPIC", &format!("{PROGRAMS}/late_writes.c"), "-o", "late.so"]);
    let link = ["-Wl,--no-as-needed", "./late.so", "-lEGL", "-lOpenGL"];
    program.shell_out(&[&["gcc", "-g", "-I", PROGRAMS, "main.c", "-o", "app"], &link[..]].concat());
    let run = program.watch(&[]);
    assert!(run.stdout.contains("after a barrier") && !run.stdout.contains("too early"), "{}", run.stdout);
    // glwhy's own barrier does not count as the program's.
    run.only("missing-memory-barrier");
}
