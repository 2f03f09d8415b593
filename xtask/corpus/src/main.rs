//! Measures the GLSL front end on a folder of sets of shaders, and deletes those that the driver does not compile.
//!
//! It is apart from `xtask` because it needs the front end, built for speed.

mod context;

use anyhow::{Context, Result, ensure};
use glwhy_gl::Gl;
use glwhy_glsl::self_check::Typed;
use glwhy_glsl::{Driver, DriverMacros, ShaderStage, Source, SourceString};
use std::path::{Path, PathBuf};

const LEAST_SHARE_TYPED: f64 = 0.99;
const LEAST_MEGABYTES_A_SECOND: f64 = 10.0;

#[derive(Default)]
struct Score {
    gathered: usize,
    compiled: usize,
    typed: usize,
    /// Of those that are typed, the ones whose print compiles.
    reprinted: usize,
    /// And the ones whose types and values the driver confirms.
    confirmed: usize,
    bytes: usize,
    seconds: f64,
}

fn main() -> Result<()> {
    let root = std::env::args_os().nth(1).context("usage: xtask-corpus FOLDER")?;
    let mut missed = Vec::new();
    let mut table = "set         gathered  compiled     typed  reprinted  confirmed       MB     MB/s\n".to_owned();
    for set in entries(root.as_ref())? {
        let name = set.file_name().unwrap_or_default().to_string_lossy();
        let Score { gathered, compiled, typed, reprinted, confirmed, bytes, seconds } = measure(&set)?;
        let (megabytes, speed) = (bytes as f64 / 1e6, bytes as f64 / 1e6 / seconds);
        table += &format!(
            "{name:10}{gathered:10}{compiled:10}{typed:10}{reprinted:11}{confirmed:11}{megabytes:9.2}{speed:9.1}\n"
        );
        let marks = [
            (compiled > 0 && typed as f64 >= compiled as f64 * LEAST_SHARE_TYPED, "too few are typed"),
            (reprinted == typed, "a print does not compile"),
            (speed >= LEAST_MEGABYTES_A_SECOND, "too slow"),
        ];
        missed.extend(marks.iter().filter(|(is_met, _)| !is_met).map(|(_, what)| format!("{name}: {what}")));
    }
    print!("{table}");
    ensure!(missed.is_empty(), "{}", missed.join("; "));
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn measure(set: &Path) -> Result<Score> {
    let mut left = entries(set)?;
    let mut score = Score { gathered: left.len(), ..Score::default() };
    for es in [false, true] {
        context::with_context(es, |gl| {
            let mut macros = DriverMacros::default();
            left.retain(|path| measure_shader(gl, &mut macros, path, &mut score).is_none());
        })?;
    }
    left.iter().try_for_each(std::fs::remove_file)?;
    Ok(score)
}

/// `None` if the current context does not compile it.
fn measure_shader(gl: &Gl, macros: &mut DriverMacros, path: &Path, score: &mut Score) -> Option<()> {
    let stage = ShaderStage::from_word(path.extension()?.to_str()?)?;
    let source = Source::new(Some(stage), vec![SourceString::terminated(std::fs::read(path).ok()?)]);
    // SAFETY: `with_context` keeps the context current.
    let compiles = |text: &str| unsafe { gl.compiles(stage.to_gl(), text) } == Some(true);
    compiles(source.text()).then_some(())?;
    score.compiled += 1;
    let driver = Driver { shading_language: gl.profile.glsl_version_text.clone(), core: false };
    macros.inform(&source, &driver, |_, probe| Some(compiles(probe)));
    let start = processor_seconds();
    let typed = Typed::new(&source);
    score.seconds += processor_seconds() - start;
    score.bytes += source.text().len();
    let judge = |count: &mut usize, complaint: Option<&str>| match complaint {
        Some(complaint) => println!("{}: {complaint}", path.display()),
        None => *count += 1,
    };
    judge(
        &mut score.typed,
        typed.as_ref().map_or_else(|why| Some(why.as_str()), |typed| typed.broken_invariant(&source)),
    );
    if let Ok(typed) = typed {
        judge(&mut score.reprinted, (!compiles(&typed.print())).then_some("its print does not compile"));
        judge(&mut score.confirmed, (!compiles(&typed.print_claims())).then_some("the driver does not confirm it"));
    }
    Some(())
}

/// Of this thread, so that a busy machine does not spoil the figure.
#[cfg(unix)]
fn processor_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// The corpus comes from Debian's packages, but the workspace must build everywhere.
#[cfg(not(unix))]
fn processor_seconds() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
