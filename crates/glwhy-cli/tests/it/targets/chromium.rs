//! Chromium's WebGL refuses the faulty form of each case, takes the corrected one, and has the promised limits.

use super::cases::{Case, Form, assert_verdicts};
use super::files::promised_limits;
use super::{calls, shaders};
use crate::support::{PROGRAMS, Program};
use serde_json::json;

const OPTIONS: &str = "--headless --user-data-dir=profile --use-angle=swiftshader --enable-unsafe-swiftshader \
    --no-first-run --disable-background-networking --disable-component-update --disable-quic --disable-sync";

/// WebGL has these limits, and no query for them.
const UNNAMED: [&str; 5] = [
    "GL_MAX_VERTEX_ATTRIB_STRIDE",
    "GL_MAX_DRAW_BUFFERS",
    "GL_MAX_COLOR_ATTACHMENTS",
    "GL_MAX_INTEGER_SAMPLES",
    "GL_NUM_PROGRAM_BINARY_FORMATS",
];

fn compare(target: &str, kind: &str, cases: &[Case]) {
    let (folder, limits) = (Program::command(&[]), promised_limits(target));
    let codes = [Form::Faulty, Form::Corrected].into_iter().flat_map(|form| cases.iter().map(move |it| it.code(form)));
    // WebGL's name for this function has no `f`.
    let codes: Vec<_> = codes.map(|it| it.replace("glDepthRangef", "glDepthRange")).collect();
    let call = format!("report({}, {}, {})", json!(kind), json!(codes), json!(limits.keys().collect::<Vec<_>>()));
    folder.write(
        "cases.html",
        format!("<script src='file://{PROGRAMS}/targets/webgl.js'></script><script>{call}</script>"),
    );
    // Chromium does not start as root with its sandbox.
    let sandbox = if folder.shell_out(&["id", "-u"]).stdout == "0\n" { "--no-sandbox" } else { "" };
    let command = format!("chromium {sandbox} {OPTIONS} --dump-dom cases.html");
    let run = folder.shell_out(&command.split_whitespace().collect::<Vec<_>>());

    let lines: Vec<_> = run.stdout.lines().filter_map(|line| line.strip_prefix("= ")).collect();
    assert_eq!(lines.len(), codes.len() + limits.len(), "{}", run.stderr);
    let (verdicts, values) = lines.split_at(codes.len());
    assert_verdicts(cases, &verdicts[..cases.len()], "refused");
    assert_verdicts(cases, &verdicts[cases.len()..], "taken");
    let listing = folder.glwhy(&["info", "--target", target]).stdout;
    let optional = listing.split("some devices add\n").nth(1).unwrap().lines().map_while(|it| it.strip_prefix("    "));
    let unlisted: Vec<_> =
        optional.filter(|it| !run.stdout.contains(&format!("+ {}\n", it.split(' ').next().unwrap()))).collect();
    assert!(unlisted.is_empty(), "{unlisted:?} are not in {}", run.stdout);
    for ((name, &promised), value) in limits.iter().zip(values) {
        let is_kept = value.parse().map_or(UNNAMED.contains(&&**name), |value: i64| match promised {
            _ if name.ends_with("_ALIGNMENT") || promised < 0 => value <= promised,
            _ => value >= promised,
        });
        assert!(is_kept, "{name} is {value}, and {target} promises {promised}");
    }
}

#[test]
fn webgl_1() {
    let cases = [calls::es2(), calls::bare_es2(), calls::webgl(), shaders::webgl1()];
    compare("webgl1", "webgl", &cases.into_iter().flatten().collect::<Vec<_>>());
}

#[test]
fn webgl_2() {
    let cases = [calls::es3(), calls::webgl(), calls::webgl2(), shaders::webgl2()];
    compare("webgl2", "webgl2", &cases.into_iter().flatten().collect::<Vec<_>>());
}
