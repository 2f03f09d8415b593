//! Plants random single mistakes in three scenes, and counts how often the first entry of `glwhy diff` leads to the line.

use crate::{dist, packages, shell};
use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = "crates/glwhy-cli/tests/programs/scenes";
const SCENES: [&str; 3] = ["lit", "sprites", "classic"];
const MISTAKES_OF_A_SCENE: usize = 30;
const LEAST_PERCENT: usize = 90;
/// The last frame of each scene.
const FRAME: &str = "5";
/// The faulty copy starts with so many more lines, so that no line has the number that it had.
const SHIFT: usize = 7;

/// Words that are easily written for one another.
const MIX_UPS: [&[&str]; 14] = [
    &["GL_TRUE", "GL_FALSE"],
    &["GL_TRIANGLES", "GL_TRIANGLE_STRIP", "GL_TRIANGLE_FAN", "GL_LINES", "GL_QUADS"],
    &["GL_NEAREST", "GL_LINEAR", "GL_LINEAR_MIPMAP_LINEAR"],
    &["GL_SRC_ALPHA", "GL_ONE_MINUS_SRC_ALPHA", "GL_ONE", "GL_ZERO"],
    &["GL_ALWAYS", "GL_EQUAL", "GL_NOTEQUAL"],
    &["GL_KEEP", "GL_REPLACE", "GL_INVERT"],
    &["GL_TEXTURE0", "GL_TEXTURE1"],
    &["GL_PROJECTION", "GL_MODELVIEW"],
    &["GL_DIFFUSE", "GL_AMBIENT", "GL_SPECULAR"],
    &["GL_RGBA16F", "GL_RGBA8", "GL_R8"],
    &["glEnable", "glDisable"],
    &["max", "min"],
    &["sin", "cos"],
    &["normalize", ""],
];

/// Xorshift, so that a seed gives the same mistakes everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % limit.max(1)
    }
}

/// The line with one call left out, or one number, word or operator changed.
fn spoil(line: &str, random: &mut Random) -> Result<Option<String>> {
    let tokens: Vec<_> =
        Regex::new(r"\d+\.\d+|\w+| [-+*<>] ")?.find_iter(line.split("//").next().unwrap_or(line)).collect();
    if line.trim_start().starts_with("gl") && random.below(3) == 0 {
        return Ok(Some(String::new()));
    }
    let Some(token) = tokens.get(random.below(tokens.len())) else { return Ok(None) };
    let word = token.as_str();
    let new = match (word.parse::<u32>(), word.parse::<f32>(), MIX_UPS.iter().find(|it| it.contains(&word))) {
        (Ok(whole), ..) => [whole + 1, whole / 2, whole * 2][random.below(3)].to_string(),
        (_, Ok(real), _) => format!("{:.2}", [real * 2.0, real / 2.0, real + 0.5, 0.0][random.below(4)]),
        (.., Some(others)) => others[random.below(others.len())].to_owned(),
        _ if word.starts_with(' ') => [" + ", " - ", " * ", " < ", " > "][random.below(5)].to_owned(),
        _ => return Ok(None),
    };
    Ok((new != word).then(|| format!("{}{new}{}", &line[..token.start()], &line[token.end()..])))
}

fn glwhy() -> PathBuf {
    shell::root().join(shell::target()).join("release/glwhy")
}

/// Gives the digest of the last frame. `None` if the program does not build or does not end well.
fn capture(folder: &Path, name: &str, source: &str) -> Result<Option<String>> {
    fs::write(folder.join(format!("{name}.c")), source)?;
    let mut build = shell::command("cc");
    build
        .current_dir(folder)
        .args(["-g", "-w", &format!("{name}.c"), "-o", name, "-I"])
        .arg(shell::root().join(FOLDER));
    if !build.args(["-lEGL", "-lOpenGL", "-lm"]).output()?.status.success() {
        return Ok(None);
    }
    let mut run = shell::command(glwhy());
    let run = run
        .current_dir(folder)
        .args(["--seconds", "20", "--capture", FRAME, "--json", &format!("{name}.json"), &format!("./{name}")])
        .output()?;
    let digests = String::from_utf8_lossy(&run.stdout);
    Ok(digests.lines().nth(FRAME.parse::<usize>()? - 1).filter(|_| run.status.success()).map(str::to_owned))
}

/// The lines of the scene that an entry names, as the sound copy numbers them. Of stacks, the first three frames count.
fn lines_in(value: &Value, lines: &mut Vec<usize>) {
    let shift = value["file"]
        .as_str()
        .and_then(|file| [("good.c", 0), ("bad.c", SHIFT)].into_iter().find(|it| file.ends_with(it.0)));
    lines.extend(shift.zip(value["line"].as_u64()).map(|((_, shift), line)| (line as usize).saturating_sub(shift)));
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, inner)| match inner.as_array().filter(|_| key == "stack") {
                Some(frames) => frames.iter().take(3).for_each(|frame| lines_in(frame, lines)),
                None => lines_in(inner, lines),
            })
        }
        Value::Array(items) => items.iter().for_each(|inner| lines_in(inner, lines)),
        _ => {}
    }
}

/// Whether a line hands on a variable that the faulty line declares or assigns.
fn hands_on(line: &str, faulty: &str) -> Result<bool> {
    let assigned = Regex::new(r"(\w+)(\[[^=]*\])? = ")?;
    let mut names = assigned.captures_iter(faulty).filter(|_| !faulty.contains("\\n\"")).map(|it| it[1].to_owned());
    Ok(names.any(|name| line.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)))
}

pub fn run(arguments: &[&str]) -> Result<()> {
    let seed: u64 = arguments.first().map_or(Ok(1), |it| it.parse()).context("the seed is a number")?;
    packages::install(packages::DEMO)?;
    shell::run(shell::cargo().args(["build", "--release", "--locked", "--package", "glwhy-cli"]))?;
    let (folder, mut random) = (shell::target().join("plant"), Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1));
    dist::fresh_folder(&folder)?;
    let (mut named, mut handed_on, mut all) = (0, 0, 0);
    for scene in SCENES {
        let source = fs::read_to_string(format!("{FOLDER}/{scene}.c"))?;
        let (lines, right) =
            (source.lines().collect::<Vec<_>>(), capture(&folder, "good", &source)?.context("a scene does not run")?);
        let mut tried = Vec::new();
        let last = all + MISTAKES_OF_A_SCENE;
        while all < last {
            let at = random.below(lines.len());
            let Some(faulty) = spoil(lines[at], &mut random)?.filter(|it| !tried.contains(&(at, it.clone()))) else {
                continue;
            };
            tried.push((at, faulty.clone()));
            let spoilt = "\n".repeat(SHIFT) + &[&lines[..at], &[&*faulty], &lines[at + 1..]].concat().join("\n");
            if capture(&folder, "bad", &spoilt)?.is_none_or(|picture| picture == right) {
                continue;
            }
            let mut diff = shell::command(glwhy());
            let answer = diff.current_dir(&folder).args(["diff", "--json", "-", "good.json", "bad.json"]).output()?;
            // A refusal counts as a miss.
            let answer: Value = serde_json::from_slice(&answer.stdout).unwrap_or_default();
            let (first, mut found) = (&answer["differences"][0], Vec::new());
            ["good", "bad", "also"].into_iter().for_each(|key| lines_in(&first[key], &mut found));
            let is_handed_on = found
                .iter()
                .filter_map(|&it| lines.get(it.checked_sub(1)?))
                .any(|line| hands_on(line, lines[at]).unwrap_or(false));
            match (found.contains(&(at + 1)), is_handed_on) {
                (true, _) => named += 1,
                (_, true) => handed_on += 1,
                _ => println!(
                    "{scene}.c:{}: `{}` became `{}`\n    {}",
                    at + 1,
                    lines[at].trim(),
                    faulty.trim(),
                    first["message"]
                ),
            }
            all += 1;
        }
    }
    let percent = 100 * (named + handed_on) / all;
    println!("{all} mistakes: {named} name the line, {handed_on} the call that hands its variable to GL; {percent}%");
    ensure!(percent >= LEAST_PERCENT, "the mark is {LEAST_PERCENT}%");
    Ok(())
}
