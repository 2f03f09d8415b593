//! `--capture` and `glwhy diff`.

use crate::support::{FIXTURES, Program};
use serde_json::Value;

fn captured(scene: &str, edits: &[(&str, &str)]) -> Program {
    let program = Program::scene(scene, edits);
    program.watch_unchanged(&["--capture", "2", "--capture", "4"]);
    program
}

fn differences(good: &Program, good_frame: u32, bad: &Program, bad_frame: u32) -> Vec<Value> {
    let of = |program: &Program, frame| format!("{}@{frame}", program.path("report.json").display());
    let run = bad.glwhy(&["diff", "--json", "-", &of(good, good_frame), &of(bad, bad_frame)]);
    let all: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr));
    let differences = all["differences"].as_array().unwrap().clone();
    assert_eq!(run.status, i32::from(!differences.is_empty()));
    differences
}

/// The source text of the lines that an entry names.
fn texts(difference: &Value) -> Vec<&str> {
    let changes = [difference].into_iter().chain(difference["also"].as_array().unwrap());
    let sides = changes.flat_map(|it| [&it["good"], &it["bad"]]);
    sides.flat_map(|it| [&it["set_at"]["text"], &it["shader"]["text"]]).filter_map(Value::as_str).collect()
}

#[test]
fn the_first_entry_names_the_kind_and_the_line_of_each_mistake() {
    let good = captured("lit", &[]);
    for (kind, old, new) in [
        ("state", "glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);", "glBlendFunc(GL_ONE, GL_ONE);"),
        ("uniform", "glUniform4f(tint, 1.0f, 0.4f, 0.3f, 1.0f);", "glUniform4f(tint, 1.0f, 0.9f, 0.3f, 1.0f);"),
        ("texture", "glBindTexture(GL_TEXTURE_2D, pattern);", "glBindTexture(GL_TEXTURE_2D, shadows + 0);"),
        ("vertices", "GL_FALSE, 24, (void *)12);", "GL_FALSE, 24, (void *)8);"),
        ("block", "128, 16, toward_sun);", "128, 16, view.m);"),
        ("shader", "#define AMBIENT 0.25", "#define AMBIENT 0.5"),
        ("missing", "glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_BYTE, NULL); // pane", ""),
        ("texture", "glActiveTexture(GL_TEXTURE1);", ""),
    ] {
        // Lines move, and objects get other names.
        let bad = captured(
            "lit",
            &[
                ("start(CORE_33);", "start(CORE_33);\n\n texture_2d(1, 1), vertex_array(), glCreateProgram();"),
                (old, new),
            ],
        );
        let first = &differences(&good, 4, &bad, 4)[0];
        let line = if new.is_empty() { old } else { new };
        assert!(first["kind"] == kind && texts(first).iter().any(|it| it.contains(line)), "{line}: {first:#}");
    }
}

#[test]
fn one_cause_is_one_entry_with_both_values() {
    let bad = captured("lit", &[("0.5f, 30.0f", "0.5f, 30.0f + 0"), ("\"exposure\"), 1.5f", "\"exposure\"), 3.0f")]);
    let all = differences(&captured("lit", &[]), 4, &bad, 4);
    assert_eq!(all.len(), 1, "{all:#?}");
    assert_eq!((all[0]["good"]["value"].as_str(), all[0]["bad"]["value"].as_str()), (Some("1.5"), Some("3")));
}

#[test]
fn a_shader_that_is_only_written_differently_is_no_difference() {
    let rewritten = captured("lit", &[("(AMBIENT + diffuse", "( 0.25 /* sky */ + diffuse")]);
    assert!(differences(&captured("lit", &[]), 4, &rewritten, 4).is_empty());
}

#[test]
fn between_two_frames_what_moves_ranks_below_what_went_wrong() {
    let run = captured("lit", &[("glEnable(GL_BLEND);", "if (frame != 3) glEnable(GL_BLEND);")]);
    let all = differences(&run, 2, &run, 4);
    assert!(all.len() > 1 && all[0]["name"] == "GL_BLEND", "{all:#?}");
}

/// The differences between the two programs that `WRONG(bad, good)` makes of these statements.
fn between(statements: &str) -> Vec<Value> {
    let [good, bad] = ["good", "bad"].map(|side| {
        let program = Program::drawing("CORE_45", &format!("\n#define WRONG(bad, good) {side}\n{statements}"));
        program.watch_unchanged(&["--capture", "3"]);
        program
    });
    differences(&good, 3, &bad, 3)
}

#[test]
fn a_camera_that_has_moved_hides_no_cause() {
    let first = |each_draw: &str| {
        let all = between(&format!(
            r##"GLuint made = use("#version 450\n in vec2 at; uniform mat4 view; uniform float x; void main() {{ gl_Position = view * vec4(at * 0.2 + x, 0, 1); }}",
                "#version 450\n uniform float shade; out vec4 colour; void main() {{ colour = vec4(shade); }}");
            EACH_FRAME {{
                set_matrix(made, "view", (float[]){{WRONG(1.1, 1), 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}});
                for (int at = 0; at < 4; at++) {{
                    float shade = 0.2 * (at + 1);
                    {each_draw}
                    glUniform1f(glGetUniformLocation(made, "x"), 0.4 * at - 0.6), glUniform1f(glGetUniformLocation(made, "shade"), shade);
                    glDrawArrays(GL_TRIANGLES, 0, 3);
                }}
            }}"##
        ));
        assert_eq!(all.len(), 2, "{all:#?}");
        all[0]["message"].as_str().unwrap().to_owned()
    };
    assert!(first("if (WRONG(at == 1, 0)) continue;").ends_with("(2 of 4) is no longer made"));
    assert!(first("if (WRONG(at == 2, 0)) shade = 1;").starts_with("`shade` is 1, and was 0.6"));
}

#[test]
fn what_shaders_made_of_earlier_frames_ranks_below_its_cause() {
    let all = between(
        r##"GLuint show = use(VERTEX, "#version 450\n buffer Sum { vec4 sum; }; out vec4 colour; void main() { colour = sum; }");
        GLuint add = use_compute("#version 450\n layout(local_size_x = 1) in; buffer Sum { vec4 sum; }; uniform float step; void main() { sum += step; }");
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 16, (float[4]){0}));
        EACH_FRAME {
            glUseProgram(add), glUniform1f(0, WRONG(0.2, 0.1)), glDispatchCompute(1, 1, 1), glMemoryBarrier(GL_ALL_BARRIER_BITS);
            glUseProgram(show), glDrawArrays(GL_TRIANGLES, 0, 3);
        }"##,
    );
    assert_eq!(all[0]["name"], "`step`", "{all:#?}");
}

#[test]
fn the_mask_of_a_later_draw_buffer_is_compared() {
    let all = between(
        r##"GLuint show = use_textured(), target = render_target(SIZE, SIZE);
        GLuint fill = use(VERTEX, "#version 450\n out vec4 both[2]; void main() { both[0] = both[1] = vec4(1); }");
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, texture_2d(SIZE, SIZE), 0);
        glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
        EACH_FRAME {
            glBindFramebuffer(GL_FRAMEBUFFER, target), glColorMaski(1, 1, 1, 1, 1), glClear(GL_COLOR_BUFFER_BIT);
            glColorMaski(1, 1, 1, WRONG(0, 1), 1), glUseProgram(fill), glDrawArrays(GL_TRIANGLES, 0, 3);
            glBindFramebuffer(GL_FRAMEBUFFER, 0), glUseProgram(show), glDrawArrays(GL_TRIANGLES, 0, 3);
        }"##,
    );
    assert!(all.len() == 1 && all[0]["name"] == "the colour mask of draw buffer 1", "{all:#?}");
}

#[test]
fn a_draw_of_no_vertices_is_one_entry() {
    let all = between("use_plain(); EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, WRONG(0, 3)); }");
    assert!(all.len() == 1 && all[0]["name"] == "the vertex count", "{all:#?}");
}

#[test]
fn a_pass_that_repeats_the_frame_before_has_not_left_nothing() {
    let program = Program::drawing(
        "CORE_33",
        "use_plain(); for (int at = 0; at < 3; at++) glDrawArrays(GL_TRIANGLES, 0, 3), present();",
    );
    let run = program.watch(&["--capture", "2", "--why-draw", "main.c:2@2"]);
    assert!(!run.report.captures[0].events[0].left_nothing());
    assert!(run.only("why-draw").message.ends_with("the colours that are there already"), "{}", run.stderr);
}

#[test]
fn a_fault_that_only_the_bad_run_has_is_told() {
    let (good, bad) = (captured("lit", &[]), Program::scene("lit", &[("uniform vec4 tint;", "uniform vec4 tint")]));
    bad.watch(&["--capture", "4"]);
    let run = bad.glwhy(&["diff", &format!("{}@4", good.path("report.json").display()), "report.json"]);
    assert!(
        run.stdout.lines().any(|it| it.contains("only the bad run has") && it.contains("semicolon")),
        "{}",
        run.stdout
    );
}

#[test]
fn fixed_function_is_compared_too() {
    let bad = captured("classic", &[("GL_FOG_DENSITY, 0.08f", "GL_FOG_DENSITY, 0.3f")]);
    let first = &differences(&captured("classic", &[]), 4, &bad, 4)[0];
    assert!(texts(first).iter().any(|it| it.contains("GL_FOG_DENSITY, 0.3f")), "{first:#}");
}

#[test]
fn the_overview_shows_the_draws_that_left_nothing() {
    let program = captured("lit", &[("moved(1.5f, 0.0f, 1.5f)", "moved(0.0f, -4.0f, -4.0f)")]);
    let overview = program.glwhy(&["report", "report.json"]).stdout;
    let pane = format!("lit.c:{}", program.line_with("// pane"));
    assert!(overview.contains("frame 4: 3 passes; 8 draws, of which 1 left nothing"), "{overview}");
    assert!(overview.lines().any(|it| it.contains("NOTHING") && it.contains(&pane)), "{overview}");
}

#[test]
fn a_stored_capture_opens_whole_and_compares() {
    let (folder, stored) = (Program::command(&[]), format!("{FIXTURES}/version-1/captures.json"));
    let again: Value = serde_json::from_str(&folder.glwhy(&["report", "--json", "-", &stored]).stdout).unwrap();
    let before: Value = serde_json::from_slice(&std::fs::read(&stored).unwrap()).unwrap();
    assert_eq!((&again["captures"], &again["pixels"]), (&before["captures"], &before["pixels"]));
    let run = folder.glwhy(&["diff", &format!("{stored}@1"), &format!("{stored}@2")]);
    assert!(run.stdout.contains("`tint` is (0, 1, 0, 1), and was (1, 0, 0, 1)"), "{}", run.stdout);
}

#[test]
fn what_cannot_be_compared_gets_the_reason() {
    let run = captured("lit", &[]);
    let mut damaged: Value = serde_json::from_slice(&std::fs::read(run.path("report.json")).unwrap()).unwrap();
    damaged["captures"][0]["events"][0]["place"] = 9999.into();
    run.write("damaged.json", damaged.to_string());
    for (good, reason) in [
        (&*format!("{FIXTURES}/version-1/report.json"), "holds no capture; make one with"),
        ("report.json@3", "holds no capture of frame 3, only of 2, 4"),
        ("damaged.json@2", "a place"),
        ("absent.json", "cannot read absent.json"),
    ] {
        let refusal = run.glwhy(&["diff", good, "report.json@4"]);
        assert!(refusal.status == 125 && refusal.stderr.contains(reason), "{}", refusal.stderr);
    }
}
