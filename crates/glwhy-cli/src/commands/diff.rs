//! `glwhy diff`.

use crate::comparison::Comparison;
use crate::console::{Console, Display};
use crate::outputs::{Form, Outputs};
use crate::questions::with_frame;
use crate::{json, stored};
use anyhow::{Context, anyhow, bail};
use glwhy_report::capture::Capture;
use glwhy_report::text;
use glwhy_report::{Finding, Report, Severity};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Those that are printed without `--notes`.
const MOST_SHOWN: usize = 3;

const EXAMPLES: &str = "\
Examples:
  glwhy --capture 5 --json good.json ./game     Before the change, and again as bad.json after it
  glwhy diff good.json bad.json                 What changed the picture
  glwhy diff run.json@30 run.json@33            Two frames of one run

The exit status is 0 if there is no difference, 1 if there is one, and 125 if the frames cannot be compared.";

/// Compare two captured frames, and name what changed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A report of `glwhy run --capture`, with the frame that is right
    #[arg(value_name = "GOOD.json[@FRAME]")]
    good: PathBuf,
    /// The one that is wrong
    #[arg(value_name = "BAD.json[@FRAME]")]
    bad: PathBuf,
    /// Write the differences as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one self-contained page, with both pictures and their difference
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    display: Display,
}

/// A file's name may end in what looks like a frame.
fn split(argument: &Path) -> anyhow::Result<(PathBuf, Option<u64>)> {
    let Some(text) = argument.to_str().filter(|_| !argument.exists()) else { return Ok((argument.to_owned(), None)) };
    let (path, frame) = with_frame(text).map_err(|reason| anyhow!("{text}: {reason}"))?;
    Ok((path.into(), frame))
}

fn with_captures(path: &Path) -> anyhow::Result<Report> {
    let report = stored::report(path).with_context(|| format!("cannot read {}", path.display()))?;
    if report.captures.is_empty() {
        let reason = report.remarks.iter().find(|it| it.starts_with("--capture"));
        bail!(
            "{} holds no capture; {}",
            path.display(),
            reason.map_or("make one with `glwhy run --capture FRAME --json FILE`", |it| it)
        );
    }
    Ok(report)
}

/// With no frame named, the only one, or else the one that the other side names.
fn choose<'c>(path: &Path, captures: &'c [Capture], [own, other]: [Option<u64>; 2]) -> anyhow::Result<&'c Capture> {
    let held = || captures.iter().map(|it| it.frame.to_string()).collect::<Vec<_>>().join(", ");
    let of = |frame: u64| captures.iter().find(|it| it.frame == frame);
    match (own, captures) {
        (Some(frame), _) => of(frame)
            .with_context(|| format!("{} holds no capture of frame {frame}, only of {}", path.display(), held())),
        (None, [only]) => Ok(only),
        (None, _) => other.and_then(of).with_context(|| {
            format!("{0} holds frames {1}; name one, as in {0}@{2}", path.display(), held(), captures[0].frame)
        }),
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let ((good_path, good_frame), (bad_path, bad_frame)) = (split(&arguments.good)?, split(&arguments.bad)?);
    let (goods, bads) = std::thread::scope(|scope| {
        let bads = scope.spawn(|| (bad_path != good_path).then(|| with_captures(&bad_path)).transpose());
        anyhow::Ok((
            with_captures(&good_path)?,
            bads.join().map_err(|_| anyhow!("cannot read {}", bad_path.display()))??,
        ))
    })?;
    let bads = bads.as_ref().unwrap_or(&goods);
    let good = choose(&good_path, &goods.captures, [good_frame, bad_frame])?;
    let bad = choose(&bad_path, &bads.captures, [bad_frame, Some(good.frame)])?;
    let forms: [(_, Form<Comparison>); 2] = [
        (&arguments.json, |comparison, writer| json::write_pretty(writer, comparison)),
        (&arguments.html, |comparison, writer| writer.write_all(comparison.page().as_bytes())),
    ];
    let files = Outputs::open(forms, [good_path, bad_path].map(|path| ("a report to be compared", path)))?;
    let mut comparison = Comparison::of([good, bad]);
    comparison.title = format!("diff {} {}", arguments.good.display(), arguments.bad.display());
    comparison.remarks.splice(..0, new_faults(&goods, bads));
    if files.is_empty() {
        let mut console = Console::on_standard_output(Display { notes: true, ..arguments.display });
        let most = if arguments.display.notes { usize::MAX } else { MOST_SHOWN };
        comparison.findings().iter().take(most).for_each(|finding| console.show(finding));
        comparison.remarks.iter().for_each(|remark| console.say(remark));
        if comparison.differences.len() > most {
            console.say("--notes shows them all");
        }
    }
    files.write(&comparison)?;
    Ok(u8::from(!comparison.differences.is_empty()).into())
}

/// A call that fails, or a shader that does not compile, sets nothing that a capture could show.
fn new_faults<'r>(good: &'r Report, bad: &'r Report) -> impl Iterator<Item = String> + 'r {
    let is_new =
        |it: &&Finding| it.severity > Severity::Note && good.findings.iter().all(|other| other.rule != it.rule);
    let remark = |it| format!("only the bad run has {}", text::one_line(it).trim_end());
    bad.findings.iter().filter(is_new).take(MOST_SHOWN).map(remark)
}
