//! Finds the file that a quoted line of GLSL came from: a shader file, or a string in the program's own source.

use crate::paths;
use crate::source::Sources;
use glwhy_report::{Finding, Frame};
use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

const EXTENSIONS: &str = "glsl vert frag geom comp tesc tese vs fs gs cs vsh fsh gsh csh vp fp glslv glslf glsli glslinc \
                          essl shader vertexshader fragmentshader";
const SKIPPED_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "CMakeFiles"];
const DEEPEST: usize = 6;
const MOST_ENTRIES: usize = 20_000;
const LARGEST_FILE: u64 = 1 << 20;
const MOST_BYTES: usize = 16 << 20;
const MOST_HOST_FILES: usize = 24;
const MOST_OPENED_SHADERS: usize = 2000;
const MOST_OPENED_OTHERS: usize = 50;
/// Lines on each side that are compared to tell apart equal lines.
const CONTEXT: usize = 30;

#[derive(Default)]
pub struct ShaderFiles {
    /// What the one search of the disk found. The files are read afresh each time, as they may be edited and reloaded.
    found: Option<Vec<PathBuf>>,
    /// What the program has opened, newest first: the files that are named like shaders, and the others.
    opened_shaders: VecDeque<PathBuf>,
    opened_others: VecDeque<PathBuf>,
}

/// The lines of a text that are not blank, trimmed, each with its number.
type Lines = Vec<(u32, String)>;

impl ShaderFiles {
    /// Takes the paths in the order in which they were opened.
    pub fn add_opened(&mut self, paths: Vec<String>) {
        let (shaders, others): (Vec<_>, _) = paths.into_iter().partition(|path| is_named_like_shader(path));
        for (new, list, most) in [
            (shaders, &mut self.opened_shaders, MOST_OPENED_SHADERS),
            (others, &mut self.opened_others, MOST_OPENED_OTHERS),
        ] {
            let mut seen = HashSet::new();
            let all = new.into_iter().rev().map(PathBuf::from).chain(std::mem::take(list));
            *list = all.filter(|path| seen.insert(path.clone())).take(most).collect();
        }
    }

    /// Gives each of the finding's shader lines its file and its number there, where a file matches its source.
    pub fn name_files(&mut self, finding: &mut Finding, sources: &[(String, String)]) {
        if sources.is_empty() || finding.shader.is_empty() {
            return;
        }
        let candidates = self.candidates(&finding.stack, finding.location.as_ref().map(|it| &*it.file));
        for (origin, text) in sources {
            let mut locate = candidates.locator(text);
            for quote in finding.shader.iter_mut().filter(|quote| quote.origin == *origin && quote.file.is_none()) {
                if let Some((file, line)) = locate(quote.line) {
                    (quote.file, quote.line) = (Some(file), line);
                }
            }
        }
    }

    /// Reads the files that shaders may have come from. `frames` are those of the calls that used them, and `own` is
    /// the user's file among those.
    pub fn candidates<'f>(&mut self, frames: impl IntoIterator<Item = &'f Frame>, own: Option<&str>) -> Candidates {
        let mut seen = HashSet::new();
        let hosts = frames.into_iter().filter_map(|frame| frame.file.as_ref()).filter(|file| seen.insert(*file));
        let beside = own.and_then(|file| Path::new(file).parent().map(Path::to_owned));
        let found = self.found.get_or_insert_with(|| search(beside));
        let mut budget = MOST_BYTES;
        let mut load = |path: &PathBuf, parse: fn(&str) -> Lines| {
            let size = fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST_FILE)?.len();
            let left = budget.checked_sub(size as usize)?;
            let bytes = fs::read(path).ok().filter(|bytes| !is_binary(bytes))?;
            budget = left;
            Some((Sources::new().shorten(&path.to_string_lossy()), parse(&String::from_utf8_lossy(&bytes))))
        };
        let mut files: Vec<_> = hosts.take(MOST_HOST_FILES).filter_map(|path| load(&path.into(), host_lines)).collect();
        // A path may have been put together with `..`.
        let mut load_opened = |path: &PathBuf| load(&paths::direct(path)?, plain_lines);
        files.extend(self.opened_shaders.iter().chain(&self.opened_others).filter_map(&mut load_opened));
        files.extend(found.iter().filter_map(|path| load(path, plain_lines)));
        Candidates(files)
    }
}

pub struct Candidates(Vec<(String, Lines)>);

impl Candidates {
    /// Gives, for a line of a shader with this text, its file and its number there.
    pub fn locator(&self, text: &str) -> impl FnMut(u32) -> Option<(String, u32)> + use<'_> {
        let (source, mut known) = (plain_lines(text), HashMap::new());
        let related: Vec<_> =
            self.0.iter().filter(|(_, lines)| holds(lines, &source) || holds(&source, lines)).collect();
        move |line| {
            let find = || {
                let at = source.binary_search_by_key(&line, |it| it.0).ok()?;
                let matches = related.iter().filter_map(|(path, lines)| Some((path, locate(&source, at, lines)?)));
                // Of equal copies, the first is the one that was opened, or else the nearest to the working folder.
                matches.rev().max_by_key(|&(_, (run, _))| run).map(|(path, (_, line))| (path.clone(), line))
            };
            known.entry(line).or_insert_with(find).clone()
        }
    }
}

/// Shader files under the working folder and around the caller's source file, nearest first.
fn search(beside: Option<PathBuf>) -> Vec<PathBuf> {
    let beside = beside.and_then(|folder| paths::direct(&folder));
    let roots = [
        std::env::current_dir().ok(),
        beside.clone(),
        beside.and_then(|folder| Some(folder.parent()?.join("shaders"))),
    ];
    let mut queue: VecDeque<_> = roots.into_iter().flatten().map(|root| (root, 0)).collect();
    let (mut files, mut seen, mut budget) = (Vec::new(), HashSet::new(), MOST_ENTRIES);
    while let Some((folder, depth)) = queue.pop_front() {
        // A build tool marks the folders that hold only its own products.
        if !seen.insert(folder.clone()) || depth > 0 && folder.join("CACHEDIR.TAG").exists() {
            continue;
        }
        let mut entries: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().take(budget).collect();
        budget -= entries.len();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.extend(is_named_like_shader(&name).then(|| entry.path()));
            } else if depth < DEEPEST && !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&name.as_str()) {
                queue.push_back((entry.path(), depth + 1));
            }
        }
    }
    files
}

/// A text may end in a NUL.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.windows(2).take(1024).any(|pair| pair[0] == 0 && pair[1] != 0)
}

fn is_named_like_shader(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| EXTENSIONS.split(' ').any(|it| it.eq_ignore_ascii_case(extension)))
}

fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0')
}

fn plain_lines(text: &str) -> Lines {
    (1..)
        .zip(text.lines().map(trimmed))
        .filter(|(_, line)| !line.is_empty())
        .map(|(number, line)| (number, line.into()))
        .collect()
}

/// A host file's lines, with each that is one string literal replaced by the GLSL in it. Raw strings need no help.
fn host_lines(text: &str) -> Lines {
    let glsl = |line: &str| {
        let inside =
            line.split_once('"').map_or(line, |(_, rest)| rest.rsplit_once('"').map_or(rest, |(inside, _)| inside));
        let inside = inside.trim_start_matches(['(', '"']).trim_end_matches('\\').trim_end_matches("\\0");
        trimmed(&inside.replace("\\n", "\n").replace("\\r", "").replace("\\t", "\t")).to_owned()
    };
    plain_lines(text)
        .into_iter()
        .map(|(number, line)| (number, glsl(&line)))
        .filter(|(_, line)| !line.is_empty())
        .collect()
}

/// Whether `whole` has every line of `part`, but for directives, which loaders add and replace.
fn holds(whole: &Lines, part: &Lines) -> bool {
    let whole: HashSet<_> = whole.iter().map(|(_, line)| line).collect();
    let mut code = part.iter().filter(|(_, line)| !line.starts_with('#')).peekable();
    code.peek().is_some() && code.all(|(_, line)| whole.contains(line))
}

/// The file's line that is `source[at]`, with how many lines around it agree too. A tie is no answer.
fn locate(source: &Lines, at: usize, file: &Lines) -> Option<(usize, u32)> {
    let same = |(one, other): &(&(u32, String), &(u32, String))| one.1 == other.1;
    let run = |index: usize| {
        let after = source[at..].iter().zip(&file[index..]).take(CONTEXT).take_while(same).count();
        after + source[..at].iter().rev().zip(file[..index].iter().rev()).take(CONTEXT).take_while(same).count()
    };
    let mut runs: Vec<_> = (0..file.len())
        .filter(|&index| file[index].1 == source[at].1)
        .map(|index| (run(index), file[index].0))
        .collect();
    runs.sort_unstable();
    let best = runs.pop()?;
    runs.last().is_none_or(|second| second.0 < best.0).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "#version 330\n#define N 2\nout vec4 c;\n\nvoid main() {\n  c = x;\n}\n";

    fn line_in(file: Lines, line: u32) -> Option<u32> {
        let source = plain_lines(SOURCE);
        let at = source.iter().position(|&(number, _)| number == line)?;
        (holds(&file, &source) || holds(&source, &file)).then(|| Some(locate(&source, at, &file)?.1))?
    }

    #[test]
    fn a_file_matches_despite_added_defines_and_other_line_endings() {
        let file = "\u{feff}#version 330\r\nout vec4 c;\r\nvoid main() {\r\n\tc = x;\r\n}";
        assert_eq!(line_in(plain_lines(file), 6), Some(4));
        assert_eq!(line_in(plain_lines(file), 2), None);
    }

    #[test]
    fn a_similar_file_does_not_match() {
        assert_eq!(line_in(plain_lines("#version 330\nout vec3 c;\nvoid main() {\n  c = x;\n}\n"), 6), None);
    }

    #[test]
    fn the_right_one_of_two_literals_is_chosen() {
        let host = r##"a = "#version 330\n"
            "void main() {\n"
            "}\n";
            b = "#version 330\n"
            "out vec4 c;\n"
            "void main() {\n"
            "  c = x;\n"
            "}\n";"##;
        assert_eq!(line_in(host_lines(host), 5), Some(6));
        assert_eq!(line_in(host_lines(host), 1), None);
    }
}
