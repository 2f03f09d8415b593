//! Puts a shader's text together from its files. The bytes stay as they are, since a program would pass them on so.

use super::{Stamp, stamp};
use anyhow::{Context, bail, ensure};
use glwhy_glsl::{FileSpan, ShaderStage, Source, SourceString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_SHADER: u64 = 2 << 20;
const MOST_INCLUDES: usize = 500;
const COMMAND_LINE: &str = "<command line>";

pub fn read_at_most(reader: impl Read, limit: u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "it is larger than the limit of {} MiB", limit >> 20);
    Ok(bytes)
}

pub fn read_file(path: &Path, limit: u64) -> anyhow::Result<Vec<u8>> {
    let read = || read_at_most(File::open(path)?, limit);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The `#define` for a `-D` option.
pub fn define_line(option: &str) -> Result<String, &'static str> {
    let (name, value) = option.split_once('=').unwrap_or((option, "1"));
    let is_name =
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !name.contains(char::is_whitespace);
    let line = (is_name && !value.contains(['\n', '\r'])).then(|| format!("#define {name} {value}\n"));
    line.ok_or("write NAME or NAME=VALUE, on one line")
}

/// One source string for each file.
pub fn joined(stage: Option<ShaderStage>, paths: &[&PathBuf]) -> anyhow::Result<Source> {
    let pieces: Vec<_> = paths.iter().map(|path| Piece::read(path, Vec::new())).collect::<anyhow::Result<_>>()?;
    Ok(source(stage, &pieces))
}

/// Consecutive lines of one file.
#[derive(Clone)]
struct Piece {
    path: PathBuf,
    first_line: u32,
    /// Each with its ending.
    lines: Vec<Vec<u8>>,
    /// The `#include` lines that led here, outermost first.
    trail: Vec<(PathBuf, u32)>,
}

impl Piece {
    fn read(path: &Path, trail: Vec<(PathBuf, u32)>) -> anyhow::Result<Self> {
        let mut bytes = read_file(path, LARGEST_SHADER)?;
        if !bytes.ends_with(b"\n") {
            bytes.push(b'\n');
        }
        let lines = bytes.chunk_by(|&byte, &next| byte != b'\n' && (byte != b'\r' || next == b'\n'));
        Ok(Self { path: path.into(), first_line: 1, lines: lines.map(Vec::from).collect(), trail })
    }
}

fn source(stage: Option<ShaderStage>, pieces: &[Piece]) -> Source {
    let pieces = pieces.iter().filter(|piece| !piece.lines.is_empty());
    let spans = pieces.clone().scan(1, |next, piece| {
        let line = std::mem::replace(next, *next + piece.lines.len() as u32);
        Some(FileSpan { line, file: piece.path.display().to_string(), file_line: piece.first_line })
    });
    Source::new(stage, pieces.map(|piece| SourceString::terminated(piece.lines.concat())).collect())
        .with_files(spans.collect())
}

/// Cuts the pieces after the first `count` lines of the whole, and returns the index of the piece that ends there.
fn cut_after(pieces: &mut Vec<Piece>, mut count: usize) -> usize {
    let mut at = 0;
    while count > pieces[at].lines.len() {
        count -= pieces[at].lines.len();
        at += 1;
    }
    let piece = &mut pieces[at];
    let lines = piece.lines.split_off(count);
    let rest = Piece {
        lines,
        first_line: piece.first_line + count as u32,
        path: piece.path.clone(),
        trail: piece.trail.clone(),
    };
    pieces.insert(at + 1, rest);
    at
}

fn version_line(pieces: &[Piece]) -> Option<usize> {
    let whole = source(None, pieces);
    // Tokens rather than directives, so that a byte order mark before #version stays the only fault.
    let tokens = glwhy_glsl::tokenize(whole.text());
    tokens.windows(2).find(|pair| pair[0].text == "#" && pair[1].text == "version").map(|pair| pair[1].line as usize)
}

/// As [`cut_after`], at the very start if there is no `#version`.
fn cut_after_version(pieces: &mut Vec<Piece>) -> usize {
    let line = version_line(pieces).unwrap_or(0);
    cut_after(pieces, line)
}

pub struct Assembler<'a> {
    preludes: &'a [PathBuf],
    defines: &'a [String],
    include_folders: &'a [PathBuf],
    /// Every path that was read or looked for, as it was then.
    pub consulted: Vec<(PathBuf, Stamp)>,
}

impl<'a> Assembler<'a> {
    pub fn new(preludes: &'a [PathBuf], defines: &'a [String], include_folders: &'a [PathBuf]) -> Self {
        Self { preludes, defines, include_folders, consulted: Vec::new() }
    }

    pub fn assemble(&mut self, stage: ShaderStage, path: &Path) -> anyhow::Result<Source> {
        self.consulted.push((path.into(), stamp(path)));
        let mut pieces = vec![Piece::read(path, Vec::new())?];
        self.add_preludes(&mut pieces)?;
        self.define(&mut pieces);
        // One at a time, because what a file defines decides which later branches of #if are read.
        for _ in 0..=MOST_INCLUDES {
            let whole = source(Some(stage), &pieces);
            let size = whole.text().len() as u64;
            ensure!(
                size <= LARGEST_SHADER * 2,
                "{} with its includes is larger than the limit of 4 MiB",
                path.display()
            );
            let scan = whole.scan();
            let is_ours = |name: &str, first: &str| {
                name == "include" || name == "extension" && first == "GL_GOOGLE_include_directive"
            };
            let first_of = |directive: &glwhy_glsl::Directive<'_>| {
                directive.arguments.first().map_or("", |token| token.text).to_owned()
            };
            let Some(directive) =
                scan.directives.iter().find(|directive| is_ours(directive.name, &first_of(directive)))
            else {
                return Ok(whole.clone());
            };
            let at = cut_after(&mut pieces, directive.hash.line as usize);
            pieces[at].lines.pop();
            if directive.name == "include" {
                let argument = &whole.text()
                    [directive.arguments.first().map_or(directive.span.end, |token| token.offset)..directive.span.end];
                let included = self.include(&pieces, at, argument)?;
                pieces.splice(at + 1..at + 1, included);
            }
        }
        bail!("{} has more than {MOST_INCLUDES} includes", path.display())
    }

    /// They go after the shader's `#version` line. If one of them has such a line too, the shader's own holds.
    fn add_preludes(&mut self, pieces: &mut Vec<Piece>) -> anyhow::Result<()> {
        let mut preludes = Vec::new();
        for path in self.preludes {
            self.consulted.push((path.clone(), stamp(path)));
            let mut prelude = vec![Piece::read(path, Vec::new())?];
            if let Some(line) = version_line(&prelude) {
                let at = cut_after(&mut prelude, line);
                if version_line(pieces).or(version_line(&preludes)).is_some() {
                    prelude[at].lines.pop();
                } else {
                    preludes.insert(0, prelude.remove(at));
                }
            }
            preludes.extend(prelude);
        }
        let at = cut_after_version(pieces);
        pieces.splice(at + 1..at + 1, preludes);
        Ok(())
    }

    fn define(&self, pieces: &mut Vec<Piece>) {
        let at = cut_after_version(pieces);
        let lines = self.defines.iter().map(|line| line.clone().into_bytes()).collect();
        pieces.insert(at + 1, Piece { path: COMMAND_LINE.into(), first_line: 1, lines, trail: Vec::new() });
    }

    /// The file that the line after `pieces[at]` includes, unless `#pragma once` keeps it out.
    fn include(&mut self, pieces: &[Piece], at: usize, argument: &str) -> anyhow::Result<Option<Piece>> {
        let from = &pieces[at];
        let line = from.first_line + from.lines.len() as u32;
        let place = format!("{}:{line}", from.path.display());
        let quoted = argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let name = quoted.or_else(|| argument.strip_prefix('<')?.strip_suffix('>'));
        let name = name.with_context(|| format!("{place}: #include needs a file name in \"\" or <>"))?;

        let same = |one: &Path, other: &Path| {
            fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
        };
        // An include guard ends a cycle before the same line is met again.
        if let Some(start) = from.trail.iter().position(|(path, earlier)| *earlier == line && same(path, &from.path)) {
            let steps: Vec<_> =
                from.trail[start..].iter().map(|(path, line)| format!("{}:{line}", path.display())).collect();
            bail!("include cycle: {} includes {} again", steps.join(" includes "), from.trail[start].0.display());
        }
        let folders: Vec<_> =
            from.path.parent().into_iter().chain(self.include_folders.iter().map(PathBuf::as_path)).collect();
        let mut candidates = folders
            .iter()
            .map(|folder| folder.join(name))
            .inspect(|path| self.consulted.push((path.clone(), stamp(path))));
        let path = candidates.find(|path| path.is_file()).with_context(|| {
            let shown =
                |folder: &&Path| if folder.as_os_str().is_empty() { ".".into() } else { folder.display().to_string() };
            format!(
                "{place}: cannot find the included file {name} in {}; add its folder with -I",
                folders.iter().map(shown).collect::<Vec<_>>().join(", ")
            )
        })?;
        let piece = Piece::read(&path, [&from.trail[..], &[(from.path.clone(), line)]].concat())?;
        let once = piece.lines.iter().any(|line| line.trim_ascii() == b"#pragma once");
        Ok((!once || !pieces[..=at].iter().any(|earlier| same(&earlier.path, &path))).then_some(piece))
    }
}
