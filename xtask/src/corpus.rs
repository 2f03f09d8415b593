//! Gathers real shaders from Debian's packages, one file each, and has `xtask/corpus` measure the front end on them.

use crate::{packages, shell};
use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// piglit generates 2 GB of tests that are much alike. Without `--all`, one in this many is taken.
const SAMPLE: usize = 25;

/// Each stage's extension, its section in a `.shader_test`, and the prefix of a file that Mesa dumps.
const STAGES: [(&str, &str, &str); 6] = [
    ("vert", "[vertex shader]", "VS_"),
    ("tesc", "[tessellation control shader]", "TC_"),
    ("tese", "[tessellation evaluation shader]", "TE_"),
    ("geom", "[geometry shader]", "GS_"),
    ("frag", "[fragment shader]", "FS_"),
    ("comp", "[compute shader]", "CS_"),
];

/// mpv writes its shaders to suit its options.
const MPV_OPTIONS: [&str; 6] = [
    "",
    "--profile=gpu-hq",
    "--scale=ewa_lanczossharp --cscale=bicubic_fast --deband --dither=error-diffusion --dither-depth=6",
    "--vf=format=gamma=pq:primaries=bt.2020 --tone-mapping=hable --hdr-compute-peak=yes",
    "--opengl-es=yes --profile=gpu-hq --sharpen=1 --dither=ordered --dither-depth=6",
    "--vo=gpu-next --profile=gpu-hq --scale=ewa_lanczos",
];

pub fn run(arguments: &[&str]) -> Result<()> {
    let root = std::path::absolute(shell::target().join("corpus"))?;
    let step = match arguments {
        [] => Some(SAMPLE),
        ["--all"] => Some(1),
        ["--again"] => None,
        _ => bail!("usage: cargo xtask corpus [--all | --again]"),
    };
    if let Some(step) = step {
        packages::install(&[packages::DEMO, packages::CORPUS].concat())?;
        if root.exists() {
            std::fs::remove_dir_all(&root)?;
        }
        piglit(&mut Set::new(&root, "piglit")?, step)?;
        retroarch(&mut Set::new(&root, "retroarch")?)?;
        let glmark2 = ["glmark2", "glmark2-es2"].map(|name| format!("{name} --size 64x64 --benchmark :nframes=1"));
        dumped(&mut Set::new(&root, "glmark2")?, &glmark2)?;
        let play = "mpv --no-config --quiet --vo=gpu --gpu-sw --gpu-context=x11egl --frames=2 --geometry=200x150";
        let mpv = MPV_OPTIONS.map(|options| format!("{play} {options} av://lavfi:testsrc=size=96x64,format=yuv420p"));
        dumped(&mut Set::new(&root, "mpv")?, &mpv)?;
    }
    let mut measure = shell::cargo();
    measure.args(["run", "--quiet", "--release", "--locked", "--package", "xtask-corpus"]).arg(&root);
    // Mesa passes any text that its cache has seen compile, even in a context of another kind.
    shell::run(measure.env("MESA_SHADER_CACHE_DISABLE", "true"))
}

/// A folder of shaders, no two of which are the same.
struct Set {
    folder: PathBuf,
    seen: HashSet<u64>,
}

impl Set {
    fn new(root: &Path, name: &str) -> Result<Self> {
        let folder = root.join(name);
        std::fs::create_dir_all(&folder)?;
        Ok(Self { folder, seen: HashSet::new() })
    }

    fn add(&mut self, origin: &Path, extension: &str, text: &str) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        (extension, text).hash(&mut hasher);
        if self.seen.insert(hasher.finish()) {
            let stem = origin.file_stem().unwrap_or_default().to_string_lossy();
            std::fs::write(self.folder.join(format!("{stem:.100}-{}.{extension}", self.seen.len())), text)?;
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&std::fs::read(path)?).into_owned())
}

fn sorted_paths(command: &mut std::process::Command) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = shell::read(command)?.lines().map(PathBuf::from).collect();
    paths.sort();
    Ok(paths)
}

fn files_of(package: &str) -> Result<Vec<PathBuf>> {
    sorted_paths(shell::command("dpkg-query").args(["--listfiles", package]))
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    sorted_paths(shell::command("find").arg(folder).args(["-type", "f"]))
}

fn piglit(set: &mut Set, step: usize) -> Result<()> {
    let files = files_of("piglit")?;
    let (generated, written): (Vec<_>, Vec<_>) =
        files.iter().partition(|path| path.iter().any(|part| part == "generated_tests"));
    let required = Regex::new(r"(?m)^GLSL( ES)? *>= *(\d)\.(\d\d)")?;
    for path in written.into_iter().chain(generated.into_iter().step_by(step)) {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("shader_test") => shader_test(set, path, &required)?,
            Some(extension) if STAGES.iter().any(|stage| stage.0 == extension) => {
                set.add(path, extension, &read(path)?)?
            }
            _ => {}
        }
    }
    Ok(())
}

fn shader_test(set: &mut Set, path: &Path, required: &Regex) -> Result<()> {
    let text = read(path)?;
    // piglit gives a shader that has no `#version` the one that the test requires.
    let version = required.captures(&text).map_or_else(String::new, |found| {
        let profile = if found.get(1).is_some() && &found[2] != "1" { " es" } else { "" };
        format!("#version {}{}{profile}\n", &found[2], &found[3])
    });
    for (extension, heading, _) in STAGES {
        for rest in text.split(&format!("\n{heading}\n")).skip(1) {
            let shader = rest.split("\n[").next().unwrap_or(rest);
            set.add(
                path,
                extension,
                &format!("{}{shader}\n", if shader.contains("#version ") { "" } else { &version }),
            )?;
        }
    }
    Ok(())
}

/// Debian's RetroArch comes without shaders, but ScummVM carries a part of its GLSL set.
fn retroarch(set: &mut Set) -> Result<()> {
    let archive = files_of("scummvm-data")?.into_iter().find(|path| path.ends_with("shaders.dat"));
    let folder = tempfile::tempdir()?;
    let archive = archive.context("scummvm-data has no shaders.dat")?;
    shell::run(shell::command("unzip").arg("-q").arg(archive).args(["*.glsl", "-d"]).arg(folder.path()))?;
    for path in files_under(folder.path())? {
        // A file holds both stages, and RetroArch defines these macros after its `#version`.
        let text = read(&path)?;
        let (version, rest) = match text.split_inclusive('\n').find(|line| line.starts_with("#version")) {
            Some(line) => (line, text.replacen(line, "", 1)),
            None => ("", text.clone()),
        };
        for (extension, stage) in [("vert", "VERTEX"), ("frag", "FRAGMENT")] {
            set.add(&path, extension, &format!("{version}#define {stage}\n#define PARAMETER_UNIFORM\n{rest}"))?;
        }
    }
    Ok(())
}

/// The shaders that these commands give to Mesa.
fn dumped(set: &mut Set, commands: &[String]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for command in commands {
        let mut run = shell::command("xvfb-run");
        run.arg("--auto-servernum").args(command.split_whitespace()).env("MESA_SHADER_DUMP_PATH", folder.path());
        shell::run(run.stdin(Stdio::null()).stdout(Stdio::null()))?;
    }
    for path in files_under(folder.path())? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some((extension, ..)) = STAGES.iter().find(|stage| name.starts_with(stage.2)) {
            set.add(&path, extension, &read(&path)?)?;
        }
    }
    Ok(())
}
