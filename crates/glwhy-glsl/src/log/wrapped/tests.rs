//! Every vendor's log, in every wrapping, gives the entries that it gives bare.

use super::bare_log;
use crate::{ShaderStage, parse_log};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const LOGS: &[&str] = &[
    "0:6(5): error: `tint' undeclared\n0:7(1): error: syntax error, unexpected '}', expecting ',' or ';'",
    "0:3(4): error: no matching function for call to `f(int)'; candidates are:\n0:3(4): error:    float f(float)",
    "0(6) : error C1008: undefined variable \"tint\"\n0(9) : warning C7050: \"a\" might be used before being initialized",
    "Vertex info\n-----------\n(0) : error C5145: must write to gl_Position",
    "art/sky.frag(7) : warning C7011: implicit cast from \"int\" to \"float\"",
    "Fragment shader failed to compile with the following errors:\nERROR: 0:8: error(#143) Undeclared identifier: k\n\
     ERROR: error(#273) 1 compilation errors.  No code generated",
    "WARNING: 0:2: '' :  #version directive missing\nERROR: 0:? : '' : syntax error\n\
     ERROR: 1 compilation errors.  No code generated.",
    "ERROR: art/sky.frag:19: 'sun' : undeclared identifier",
    "0:6: S0032: no default precision defined for variable 'c'",
    "L0001 The fragment variable uv does not match the vertex variable uv.\n\tThe precision does not match.",
    "ERROR:LEX/PARSE-1 (vertex shader, line 4) Syntax error",
    "(12:0) : error : undefined identifier: 'k'",
    "C:\\fakepath(31,5-20): error X3511: unable to unroll loop\n\nWarning: D3D shader compilation failed with default flags.",
    "error: fragment shader input `uv' has no matching output in the previous stage\nerror: vertex shader lacks `main'",
    "ERROR: Input of fragment shader 'uv' not written by vertex shader",
    "The fragment shader uses varying uv, but previous shader does not write to it.\nOut of resource error.",
    "ERROR: Linking vertex stage: Missing entry point: Each stage requires one entry point",
    "ERROR: Internal compile error, error code: E_SC_NOTSUPPORTED\nShader not supported by HW",
    "Type mismatch: Type of uv different between shaders.",
    "Fragment shader is not compiled.",
];

/// What loggers put before every line.
const PREFIXES: &[&str] = &[
    "",
    "    ",
    "> ",
    "> > ",
    "[error] ",
    "2024-05-01 12:30:45.123 ",
    "2024-05-01T12:30:45.1234567Z ",
    "12:30:45: ",
    "[2024-05-01 12:30:45.123] [uniforms] [error] [shader.cpp:41] ",
    "[12:30:45] [Render thread/ERROR]: ",
    "2024-05-01 12:30:45,123 - game.render - INFO - ",
    "INFO:game.render:",
    "E/Shader  ( 1234): ",
    "W/Shader(1234): ",
    "info: ",
    "05-01 12:30:45.123  1234  1260 E Renderer: ",
    "2024-05-01 12:30:45.123  1234-1260  Renderer  com.example.game  E  ",
    "E0501 12:30:45.123456  1234 shader.cc:41] ",
    "May  1 12:30:45 desk game[1234]: ",
    "game_1  | ",
    "main.js:41 ",
    "\x1b[1;31m[gl]\x1b[0m ",
    "[31m[gl][0m ",
];

const SOURCE: &str =
    "#version 330 core\n// the uniform is not set: error\nuniform vec4 tint;\nvoid main() {\n  c = tint\n}";

/// `LOG` stands for the log, `JSON` and `BYTES` for it as JSON and Python write it, and `SOURCE` for the shader.
const SURROUNDINGS: &[&str] = &[
    "LOG",
    "Shader error: LOG",
    "Failed to compile fragment shader \"sky.frag\":\nLOG\nSegmentation fault (core dumped)",
    "ERROR::SHADER::FRAGMENT::COMPILATION_FAILED\nLOG\n -- ------------------------------ -- ",
    "OpenGL version: 4.6\nWARNING: audio: no device\nERROR: Could not link program 3: LOG\n\nERROR: Failed to load the level",
    "Exception in thread \"main\" java.lang.IllegalStateException: Shader failed: LOG\n\
     \tat game.Uniforms.link(Uniforms.java:40)\n\tat game.Main.main(Main.java:9)\n\t... 3 more",
    "Traceback (most recent call last):\n  File \"game.py\", line 9, in <module>\n    raise Error(\"no uniform\")\n\
     RuntimeError: ('Shader compile failure (0)', BYTES, [b'#version 330\\nuniform vec4 tint;\\n'], GL_VERTEX_SHADER)",
    "{\"time\":\"12:30:45\",\"level\":\"error\",\"message\":JSON,\"file\":\"gl.go\"}",
    "thread 'main' panicked at src/main.rs:9:5:\ncalled `Result::unwrap()` on an `Err` value: CompileError(JSON)\n\
     note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace",
    "My uniform does not work, and I get this:\n\n```text\nLOG\n```\n\nWhy is the varying not written?",
    "thread 'main' panicked at 'called `Result::unwrap()` on an `Err` value: LinkError(JSON)', src/main.rs:9:5",
    "shader error: 0 gl.getProgramInfoLog LOG",
    "SOURCE\nShader info log:\nLOG\nSOURCE",
    "Program Info Log: LOG\n\n  1: #version 300 es\n> 2: in vec2 uv // no input: error\n  3: void main() {}",
];

fn entries(log: &str) -> Vec<String> {
    parse_log(log.as_bytes()).entries.iter().map(|entry| format!("{} {entry}", entry.severity)).collect()
}

fn escaped(text: &str, quote: char) -> String {
    let text =
        text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t").replace(quote, &format!("\\{quote}"));
    format!("{quote}{text}{quote}")
}

#[test]
fn a_wrapped_log_gives_the_entries_of_a_bare_one() {
    let mut wrong = Vec::new();
    for (log, surroundings) in LOGS.iter().flat_map(|log| SURROUNDINGS.iter().map(move |around| (log, around))) {
        let text = surroundings
            .replace("JSON", &escaped(log, '"'))
            .replace("BYTES", &format!("b{}", escaped(&format!("{log}\n"), '\'')))
            .replace("SOURCE", SOURCE)
            .replace("LOG", log);
        let prefixed = PREFIXES.iter().map(|prefix| text.lines().map(|line| format!("{prefix}{line}\r\n")).collect());
        let html = text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('\n', "<br>");
        let found = |pasted: &String| entries(&bare_log(pasted));
        let mut forms = prefixed.chain([escaped(&text, '"'), html.replace(": ", ":\u{a0}")]);
        wrong.extend(forms.find(|it| found(it) != entries(log)).map(|it| format!("{it}\n=> {:#?}", found(&it))));
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n\n"));
}

#[test]
fn a_log_that_has_lost_its_line_feeds_comes_apart() {
    for log in LOGS.iter().take(3).chain(&LOGS[6..7]) {
        for joint in [" ", "\\n"].into_iter().filter(|joint| *joint != " " || !log.contains("candidates")) {
            assert_eq!(entries(&bare_log(&format!("gl: {}", log.replace('\n', joint)))), entries(log), "{joint}");
        }
    }
}

#[test]
fn what_only_looks_like_wrapping_is_kept() {
    for log in [
        "C:\\new\\textures\\sky.frag(7) : warning C7022: odd profile",
        "C:\\Program Files (x86)\\Game\\sky.frag(7) : error C1008: undefined",
        "ERROR: 0:1: '\\n' : syntax error",
        "0(22) : error C0000: syntax error, unexpected ',', expecting \"::\" at token \",\"",
        "Words: that no vendor uses\nAnd more of them",
        "Internal error: assembly compile error at offset 9:\n-- error message --\nline 4, column 1:  error: x\n#var a;\nEND",
    ] {
        assert_eq!(entries(&bare_log(log)), entries(log));
    }
}

#[test]
fn a_programs_own_places_and_times_are_no_diagnostics() {
    let pasted = "12:30:45: error: no sound\nERROR: main.cpp:45: no level\nGPU: Quadro P2000 ready\n0:3(1): error: bad";
    assert_eq!(entries(&bare_log(pasted)), ["error 0:3(1): bad"]);
}

#[test]
fn a_failure_is_not_lost_for_lack_of_a_known_log() {
    assert_eq!(entries(&bare_log("[gl] Could not link the sky:\n[gl] Strange words")), ["error Strange words"]);
    assert_eq!(entries(&bare_log("[gl] Ready\n[gl] Could not link the sky")), ["error Could not link the sky"]);
    assert_eq!(entries(&bare_log("[gl] Vertex shader was successfully compiled to run on hardware.")), [""; 0]);
}

#[test]
fn a_programs_heading_gives_the_stage() {
    let log = bare_log("Error compiling vertex shader: 0:1(1): error: a\nFragment shader failed!\n0:1(1): error: b");
    let stages: Vec<_> = parse_log(log.as_bytes()).entries.iter().map(|entry| entry.stage).collect();
    assert_eq!(stages, [Some(ShaderStage::Vertex), Some(ShaderStage::Fragment)]);
}

const PIECES: &str = "\"|'|b'|\\|\\n|\\u00|\\x|\\r|\n|[|]|[0m|\x1b|(|: |:| |é|\u{2502}|0:1(1): error: |ERROR: |0(1)|C:|12:30:45|link failed";

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_can_be_unwrapped(pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..24)) {
        parse_log(bare_log(&pieces.concat()).as_bytes());
    }
}

#[test]
fn each_of_several_logs_keeps_its_own_stage_and_lines() {
    let pasted = "---- GLSL link error: The fragment shader uses varying uv, but previous shader does not write to it.\n\
        FRAGMENT\n\n0:2(1): error: `a' undeclared\n  <C++ Source>   gles3.cpp:252 @ show()\nE 0:00:01:0346   bind: Method failed.\n\
        java.lang.RuntimeException: Error compiling Shader code: ERROR: 0:3: 'b' : undeclared identifier\n\
        main.lua:3: Cannot compile vertex shader code:\nLine 4: ERROR: 'c' : undeclared identifier\n";
    let entries = parse_log(bare_log(pasted).as_bytes()).entries;
    let seen: Vec<_> = entries.iter().map(|it| (it.line, it.stage, it.message.lines().count())).collect();
    let (fragment, vertex) = (Some(ShaderStage::Fragment), Some(ShaderStage::Vertex));
    assert_eq!(seen, [(None, None, 1), (Some(2), fragment, 1), (Some(3), None, 1), (Some(4), vertex, 1)]);
}
