use super::*;

/// Each entry as `severity string:line:column code message`, with `-` for what is absent.
fn entries(log: impl AsRef<[u8]>) -> Vec<String> {
    let show = |entry: &Entry| {
        let [string, line, column] =
            [entry.string, entry.line, entry.column].map(|number| number.map_or("-".into(), |n| n.to_string()));
        format!(
            "{} {string}:{line}:{column} {} {}",
            entry.severity,
            entry.code.as_deref().unwrap_or("-"),
            entry.message
        )
    };
    parse_log(log.as_ref()).entries.iter().map(show).collect()
}

#[test]
fn each_vendors_line_is_taken_apart() {
    for (log, expected) in [
        ("2(14) : error C1503: undefined variable \"sun\"", "error 2:14:- C1503 undefined variable \"sun\""),
        ("(0) : fatal error C9999: gave up", "error -:0:- C9999 gave up"),
        ("C:\\art\\sky.frag(7) : warning C7022: odd profile", "warning -:7:- C7022 odd profile"),
        ("ERROR: 0:8: error(#160) Cannot convert", "error 0:8:- 160 Cannot convert"),
        ("WARNING: warning(#276) Symbol \"uv\" differs", "warning -:-:- 276 Symbol \"uv\" differs"),
        ("ERROR: 0:? : '' : syntax error", "error 0:-:- - '' : syntax error"),
        ("WARNING: -1:65535: 'x' : unused", "warning -:65535:- - 'x' : unused"),
        ("ERROR: C:\\art\\a.frag:19:4: 'x' : bad", "error -:19:4 - 'x' : bad"),
        ("art/a.frag:19: error: 'x' : bad", "error -:19:- - 'x' : bad"),
        ("ERROR: #version: needs 310", "error -:-:- - #version: needs 310"),
        ("1:9(12): preprocessor warning: reserved", "warning 1:9:12 - reserved"),
        ("\"lib.glsl\":100(13): error: type mismatch", "error -:100:13 - type mismatch"),
        ("C:\\fakepath(31,5-20): warning X3571: pow", "warning -:31:5 X3571 pow"),
        ("(31,5): error X3511: unroll", "error -:31:5 X3511 unroll"),
        ("error X8000: D3D11 Internal Compiler Error: bad", "error -:-:- X8000 D3D11 Internal Compiler Error: bad"),
        ("program_source:40:3: error: no member", "error -:40:3 - no member"),
        ("0:6: S0032: no default precision", "error 0:6:- S0032 no default precision"),
        ("0:2: P0003: Warning: Extension unknown", "warning 0:2:- P0003 Extension unknown"),
        ("L0010 Uniform 'time' differ on precision", "error -:-:- L0010 Uniform 'time' differ on precision"),
        ("Link Error: Vertex shader is missing.", "error -:-:- - Vertex shader is missing."),
        ("ERROR:LEX/PARSE-1 (vertex shader, line 4) Syntax error", "error -:4:- LEX/PARSE-1 Syntax error"),
        ("ERROR:LINK-3 (line -1) No main", "error -:-:- LINK-3 No main"),
        ("(12:1) : error : undefined identifier: 'k'", "error 1:12:- - undefined identifier: 'k'"),
        ("Warning, version 460 is new", "warning -:-:- - version 460 is new"),
        ("INTERNAL ERROR: no main() function!", "error -:-:- - no main() function!"),
        ("Words that no vendor uses", "error -:-:- - Words that no vendor uses"),
    ] {
        assert_eq!(entries(log), [expected]);
    }
}

#[test]
fn headings_counts_and_chatter_are_no_entries() {
    let log = "Fragment info\n-------------\nPixel shader compilation failed.\nERROR: 4 compilation errors.  No code generated.\n\
        Geometry shader failed to compile with the following errors:\nERROR: error(#273) 1 compilation errors.\n\
        Fragment shader was successfully compiled to run on hardware.\nVertex shader(s) linked, no fragment shader(s) defined.\n\
        Vertex link error: INVALID_OPERATION.\n--From Vertex Shader:\nLink was successful.\nNo errors.\n12 lines, 0 errors.\n\
        sky.frag\nLinked fragment stage:\n2 errors generated.\nValidation successful.\n";
    assert_eq!(entries(log), [""; 0]);
}

#[test]
fn continuations_join_the_entry_before() {
    for (log, last_line) in [
        ("0:3(4): error: no match; candidates are:\n0:3(4): error:    float f(float)", "float f(float)"),
        (
            "0(3) : error C7532: needs 130\n0(3) : error C0000: ... or #extension GL_X : enable",
            "... or #extension GL_X : enable",
        ),
        ("L0001 The types differ.\n\tThe precision too.", "The precision too."),
        ("ERROR: Linking vertex stage: No body found: \n    shade(", "shade("),
        (
            "Internal error: assembly compile error at offset 9:\n-- error message --\nline 4, column 1:  error: x\n\nEND",
            "END",
        ),
    ] {
        let entries = parse_log(log.as_bytes()).entries;
        assert_eq!((entries.len(), entries[0].message.lines().last()), (1, Some(last_line)), "{log}");
    }
}

#[test]
fn lines_that_a_linker_glued_together_come_apart() {
    assert_eq!(entries("error: not compilederror: not compiled"), ["error -:-:- - not compiled"; 2]);
    assert_eq!(entries("warning: a not written\n.warning: a not written\n."), ["warning -:-:- - a not written"; 2]);
    assert_eq!(entries("ERROR: error(#1) Too big!fragment link error: INVALID_OPERATION."), ["error -:-:- 1 Too big!"]);
}

#[test]
fn a_heading_gives_its_entries_a_stage() {
    let log = parse_log(b"Vertex info\n---\n0(1) : error C1000: a\n\nFragment info\n---\n0(1) : error C1000: b");
    let stages: Vec<_> = log.entries.iter().map(|entry| entry.stage).collect();
    assert_eq!(stages, [Some(ShaderStage::Vertex), Some(ShaderStage::Fragment)]);
}

#[test]
fn line_endings_marks_nuls_and_bad_bytes_do_no_harm() {
    let log = b"\xEF\xBB\xBFERROR: 0:1: caf\xE9\r\n\0\0ERROR: 0:2: b\rERROR: 0:3: c\0";
    assert_eq!(entries(log), ["error 0:1:- - caf\u{fffd}", "error 0:2:- - b", "error 0:3:- - c"]);
}
