//! Every object is checked in every frame, and the verdict depends only on the calls.

use crate::support::{Program, Run};
use glwhy_report::Severity;

const OBJECTS: &str = "2000";
const LATE_FRAME: u64 = 600;
/// The fewest that `queue.c` needs, for its 100 uploads.
const FEW_OBJECTS: &str = "100";

fn queue(program: &Program, change: &str, how: &str, objects: &str) -> Run {
    let run = program.args(&[&change.replace('_', "-"), how, objects, &LATE_FRAME.to_string()]).watch(&[]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run
}

fn assert_found_in_its_frame(change: &str, rule: &str) {
    let run = queue(&Program::compile("queue.c"), change, "wrong", OBJECTS);
    let found: Vec<_> = run.faults().iter().map(|finding| (finding.rule.as_str(), finding.frame)).collect();
    assert_eq!(found, [(rule, Some(LATE_FRAME))], "{}", run.stderr);
}

fn assert_twin_is_quiet(program: &Program, change: &str, how: &str) {
    let run = queue(program, change, how, FEW_OBJECTS);
    assert!(run.faults().is_empty(), "{change}, {how}:\n{}", run.stderr);
    assert_eq!((run.stdout.as_str(), run.report.frames), ("error 0x0\n", LATE_FRAME + 9), "{change}, {how}");
}

/// Two tests for each change that `queue.c` can make to its last object.
macro_rules! changes {
    ($($change:ident: $rule:literal,)*) => {
        mod is_found_in_its_one_frame {
            $(#[test]
            fn $change() {
                super::assert_found_in_its_frame(stringify!($change), $rule);
            })*
        }

        mod is_quiet_when_correct {
            $(#[test]
            fn $change() {
                super::assert_twin_is_quiet(&super::Program::compile("queue.c"), stringify!($change), "right");
            })*
        }
    };
}

changes! {
    count: "vertices-past-buffer",
    first: "vertices-past-buffer",
    shrink: "vertices-past-buffer",
    instances: "instances-past-buffer",
    indices: "indices-past-buffer",
    index_value: "index-past-vertices",
    mapped_index_value: "index-past-vertices",
    middle_index_value: "index-past-vertices",
    indirect: "vertices-past-buffer",
    other_texture: "mipmaps-missing",
    filter: "mipmaps-missing",
    sampler: "mipmaps-missing",
    level: "mipmaps-missing",
    deleted_texture: "deleted-object",
    reused_texture: "deleted-name-reused",
    deleted_buffer: "vertex-buffer-deleted",
    deleted_program: "deleted-object",
    upload_memory: "pixel-memory-too-small",
    upload_alignment: "rows-not-aligned",
    nan_matrix: "uniform-not-finite",
    nan_block: "block-not-finite",
    mapped_nan_block: "block-not-finite",
    nan_named_block: "block-not-finite",
    short_block: "buffer-smaller-than-block",
    multi_bind: "vertices-past-buffer",
    unwritten_middle: "range-never-written",
    unwritten_block: "range-never-written",
    unwritten_vertices: "range-never-written",
    depth_mask: "depth-not-cleared",
    colour_mask: "colour-clear-hindered",
    indexed_mask: "colour-clear-hindered",
    pushed_mask: "colour-clear-hindered",
    stencil_mask: "stencil-not-cleared",
    resize: "attachment-sizes-differ",
    shared_shrink: "vertices-past-buffer",
    shared_index_value: "index-past-vertices",
    shared_filter: "mipmaps-missing",
}

#[test]
fn a_range_may_be_written_in_any_way_and_its_padding_not_at_all() {
    let program = Program::compile("queue.c");
    for change in ["unwritten_block", "unwritten_vertices"] {
        for how in ["mapped", "copied", "captured", "computed", "without-padding"] {
            assert_twin_is_quiet(&program, change, how);
        }
    }
}

#[test]
fn unwritten_vertices_are_found_through_a_pipeline() {
    let source = r##"#include "example.h"
        int main(int argc, char **argv) {
            const char *vertex = "#version 450\n layout(location = 0) in vec2 position;"
                "out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(position, 0, 1); }";
            const char *fragment = FRAGMENT;
            GLuint pipeline;
            start(CORE_45);
            glGenProgramPipelines(1, &pipeline);
            glBindProgramPipeline(pipeline);
            glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
            glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment));
            triangle();
            glBufferData(GL_ARRAY_BUFFER, 24, NULL, GL_DYNAMIC_DRAW);
            glBufferSubData(GL_ARRAY_BUFFER, 0, atoi(argv[1]), (float[]){-1, -1, 1, -1, 0, 1});
            glDrawArrays(GL_TRIANGLES, 0, 3);
            return finish();
        }"##;
    let program = Program::from_source("main.c", source, &["-lEGL", "-lOpenGL"]);
    assert_eq!(program.args(&["16"]).watch(&[]).only("range-never-written").severity, Severity::Warning);
    program.args(&["24"]).watch(&[]).assert_quiet();
}

#[test]
fn a_long_correct_queue_is_quiet() {
    queue(&Program::compile("queue.c"), "count", "right", OBJECTS).assert_quiet();
}

#[test]
fn a_mistake_is_as_grave_in_any_object_of_a_loop() {
    let program = Program::compile("texture_sets.c");
    for shader in ["flat", "switched"] {
        program.args(&[shader, "0"]).watch(&[]).assert_quiet();
        let severities =
            ["1", "2", "3"].map(|at| program.args(&[shader, at]).watch(&[]).only("mipmaps-missing").severity);
        assert_eq!(severities, [Severity::Warning; 3], "{shader}");
    }
}

/// Runs 120 frames at once, and at 40 ms each.
fn streamed_at_two_speeds(arrival: &str) -> [Run; 2] {
    let program = Program::compile("texture_sets.c");
    ["0", "40"].map(|milliseconds| program.args(&["streamed", milliseconds, arrival]).watch(&["--fail-on", "warning"]))
}

#[test]
fn a_texture_that_streams_in_is_quiet_at_any_speed() {
    let [fast, slow] = streamed_at_two_speeds("60");
    fast.assert_quiet();
    slow.assert_quiet();
    assert_eq!((fast.status, slow.status), (0, 0));
    assert_eq!(fast.report.findings, slow.report.findings);
}

#[test]
fn a_texture_that_never_arrives_gets_the_same_finding_at_any_speed() {
    let [fast, slow] = streamed_at_two_speeds("0");
    assert_eq!(fast.only("texture-has-no-image").severity, Severity::Warning);
    assert_eq!((fast.status, slow.status), (1, 1));
    assert_eq!(fast.report.findings, slow.report.findings);
}

#[test]
fn the_first_of_many_deleted_textures_is_remembered() {
    let program = Program::compile("texture_sets.c");
    let run = program.args(&["deleted", "3000"]).watch(&[]);
    let finding = run.only("deleted-object");
    assert!(finding.message.contains("texture 1, which was deleted"), "{}", run.stderr);
    let line = Some(program.line_with("// deleted here"));
    assert!(finding.related.iter().any(|related| related.line == line), "{}", run.stderr);
}
