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

#[test]
fn a_fault_that_only_the_bad_run_has_is_told() {
    let (good, bad) = (captured("lit", &[]), captured("lit", &[("uniform vec4 tint;", "uniform vec4 tint")]));
    let run = bad.glwhy(&["diff", &format!("{}@4", good.path("report.json").display()), "report.json"]);
    assert!(run.stdout.contains("only the bad run has lit.c:"), "{}", run.stdout);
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
fn the_page_holds_both_pictures_and_their_difference() {
    let run = captured("lit", &[]);
    run.glwhy(&["diff", "--html", "diff.html", "report.json@2", "report.json@4"]);
    assert_eq!(std::fs::read_to_string(run.path("diff.html")).unwrap().matches("data:image/png").count(), 3);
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
