//! The questions about a frame, the page, and a shader's file.

use crate::kit::{marked, place, program};
use crate::support::Program;
use glwhy_report::Verdict;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

#[test]
fn why_pixel_names_the_draw_and_traces_its_shader() {
    let run = program("scene", &[]).watch(&["--why-pixel", "32,32"]);
    run.assert_quiet();
    let pixel = run.report.pixels.first().unwrap_or_else(|| panic!("no answer: {}", run.stderr));
    let draw = &pixel.events[pixel.subject(0).unwrap()];
    assert_eq!(place(&draw.location), marked("scene.c", "draw"));
    assert_eq!(pixel.colour[..3].iter().map(|part| (part.0 * 10.0).round()).collect::<Vec<_>>(), [10.0, 6.0, 0.0]);
    assert!(draw.values.iter().any(|value| value.name == "colour"), "{}", run.stderr);
}

#[test]
fn why_draw_takes_a_file_and_line() {
    let (file, line) = marked("scene.c", "draw");
    for path in [file.clone(), format!(r"programs\{file}")] {
        let run = program("scene", &["culled"]).watch(&["--why-draw", &format!("{path}:{line}")]);
        let blocked = run.only("why-draw").stages.iter().find(|stage| stage.verdict == Verdict::Blocked);
        assert!(blocked.is_some_and(|stage| stage.name.contains("cull")), "{}", run.stderr);
    }
}

#[test]
fn a_shader_is_quoted_from_the_file_that_the_program_opened() {
    let faulty = "#version 330 core\r\nout vec4 colour;\r\n\r\nvoid main() {\r\n    color = vec4(1.0);\r\n}\r\n";
    let (elsewhere, name) = (Program::command(&[]), "моё небо.frag");
    elsewhere.write(name, faulty);
    let program = program("scene", &["shader", elsewhere.path(name).to_str().unwrap()]);
    program.write("decoy.frag", faulty);
    let run = program.watch(&[]);
    let quote = &run.only("shader-misspelt-name").shader[0];
    let file = quote.file.as_deref().unwrap_or_default();
    assert!(file.ends_with(name) && !file.starts_with(r"\\?\") && quote.line == 5, "{}", run.stderr);
}

fn request(host: &str, path: &str) -> BufReader<TcpStream> {
    let mut stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    write!(stream, "GET /{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    BufReader::new(stream)
}

fn response(host: &str, path: &str) -> String {
    let mut text = String::new();
    request(host, path).read_to_string(&mut text).unwrap();
    text
}

#[test]
fn inspect_serves_its_page_and_answers_about_a_held_frame() {
    let program = program("scene", &[]);
    let mut command = program.watch_command(&["--inspect", "--no-browser", "--hold", "3", "--seconds", "30"]);
    let mut glwhy = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut remarks = BufReader::new(glwhy.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = remarks.next().unwrap();
    let (host, home) = first.split_once("http://").and_then(|(_, address)| address.split_once('/')).expect(&first);
    assert!(host.starts_with("127.0.0.1:"), "{first}");

    // A page is open while its stream of events is.
    let events = request(host, &format!("{home}events"));
    assert!(remarks.any(|remark| remark.contains("frame 3 is held")));
    // Held frames are numbered from 1.
    let (page, pixel) = (response(host, home), response(host, &format!("{home}answers/1/pixel/t0/end/32/32")));
    drop(events);
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("<script"), "{page}");
    assert!(pixel.starts_with("HTTP/1.1 200") && pixel.contains("scene.c"), "{pixel}");
    assert!(remarks.any(|remark| remark.contains("in 10 frames")));
    assert!(glwhy.wait().unwrap().success());
}
