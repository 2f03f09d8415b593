//! The search for undefined results keeps to its budget, and says what it left out.

use crate::support::{Program, Run};

/// Draws with `count` programs in each of `frames` frames. Only the last has a fault.
fn many_programs(count: u32, frames: u32, colour: &str) -> Program {
    let source = format!(
        r#"#include "example.h"
        int main(void) {{
            start(CORE_33), triangle();
            GLuint all[{count}];
            for (int i = 0; i < {count}; i++) {{
                all[i] = use_colour("uniform float shift;", "vec4(vec3({colour}), 1.0)");
                glUniform1f(glGetUniformLocation(all[i], "shift"), i + 1 < {count} ? 0.25 : -0.5);
            }}
            for (int frame = 0; frame < {frames}; frame++) {{
                glClear(GL_COLOR_BUFFER_BIT);
                for (int i = 0; i < {count}; i++) glUseProgram(all[i]), glDrawArrays(GL_TRIANGLES, 0, 3);
                present();
            }}
            printf("%u\n", glCreateProgram());
        }}"#
    );
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

fn left_out(run: &Run) -> Vec<&str> {
    run.report.cuts.iter().map(String::as_str).filter(|it| it.contains("undefined results")).collect()
}

#[test]
fn a_frame_compiles_one_copy_and_the_rest_are_counted() {
    let program = many_programs(6, 4, "sqrt(uv.x + shift)");
    let run = program.watch(&[]);
    run.assert_quiet();
    assert!(matches!(left_out(&run)[..], [only] if only.contains("2 of 6 programs")), "{}", run.stderr);

    let run = program.watch(&["--probe", "all"]);
    assert_eq!((run.only("shader-argument-outside-domain").frame, left_out(&run)), (Some(1), vec![]));
    assert!(program.watch(&["--probe", "off"]).faults().is_empty());
}

#[test]
fn later_frames_get_to_the_programs_that_waited() {
    let run = many_programs(10, 125, "sqrt(uv.x + shift)").watch(&[]);
    assert_eq!((run.only("shader-argument-outside-domain").frame, left_out(&run)), (Some(120), vec![]));
}

#[test]
fn a_program_that_the_text_proves_safe_gets_no_copy() {
    let next_name = |colour| many_programs(1, 4, colour).watch(&[]).stdout.trim().parse::<u32>().unwrap();
    let without = next_name("uv.x + shift");
    assert_eq!(next_name("sqrt(abs(uv.x + shift)) / (1.0 + shift * shift)"), without);
    assert!(next_name("sqrt(uv.x - shift)") > without);
}
