//! What `/proc` tells of other processes.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// A process that has not ended.
pub struct Entry {
    pub id: i32,
    pub name: String,
    pub parent: i32,
    pub session: i32,
}

/// `None` if `/proc` is missing, or is that of another namespace, whose ids mean nothing here.
fn ids() -> Option<impl Iterator<Item = i32>> {
    fs::read_link("/proc/self").ok().filter(|own| own == Path::new(&std::process::id().to_string()))?;
    Some(fs::read_dir("/proc").ok()?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()))
}

/// `ID (NAME) STATE PARENT GROUP SESSION ...`, where the name may hold anything.
fn entry(id: i32) -> Option<Entry> {
    let stat = String::from_utf8_lossy(&fs::read(format!("/proc/{id}/stat")).ok()?).into_owned();
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let fields: Vec<_> = rest.split(' ').collect();
    let number = |index: usize| fields.get(index)?.parse::<i32>().ok();
    // A process whose first thread has ended shows as a zombie, while its other threads run.
    let has_ended = fields[0] == "Z" && number(17)? <= 1;
    (!has_ended).then_some(Entry { id, name: name.into(), parent: number(1)?, session: number(3)? })
}

/// The processes below `root`, without those in `spared` and all below them.
pub fn descendants(root: i32, spared: &[i32]) -> Vec<Entry> {
    let mut others: Vec<_> = ids().into_iter().flatten().filter(|id| !spared.contains(id)).filter_map(entry).collect();
    let (mut found, mut parents) = (Vec::new(), vec![root]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |other| other.parent == parent) {
            parents.push(child.id);
            found.push(child);
        }
    }
    found
}

pub fn executable(id: i32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{id}/exe")).ok()
}

/// Empty if they cannot all be read.
fn whole_mappings(id: i32) -> String {
    let mappings = String::from_utf8_lossy(&fs::read(format!("/proc/{id}/maps")).unwrap_or_default()).into_owned();
    // The list breaks off if the process ends or calls exec while it is read. The stack comes after every library.
    if mappings.contains("[stack]") { mappings } else { String::new() }
}

/// The names of the files in the process's memory, without their folders.
pub fn mapped_files(id: i32) -> BTreeSet<String> {
    whole_mappings(id).lines().filter_map(|line| Some(line.rsplit_once('/')?.1.to_owned())).collect()
}

/// False if it cannot be told.
pub fn environment_lacks(id: i32, name: &str) -> bool {
    let is_set = |entry: &[u8]| entry.split(|&byte| byte == b'=').next() == Some(name.as_bytes());
    fs::read(format!("/proc/{id}/environ")).is_ok_and(|all| !all.is_empty() && !all.split(|&it| it == 0).any(is_set))
}

/// Whether the process has no System V segment that holds just this many bytes. False if it cannot be told.
pub fn lacks_segment_of_size(id: i32, size: usize) -> bool {
    let length = |line: &str| {
        let (start, end) = line.split_once(' ')?.0.split_once('-')?;
        usize::from_str_radix(end, 16).ok()?.checked_sub(usize::from_str_radix(start, 16).ok()?)
    };
    let mappings = whole_mappings(id);
    let mut segments = mappings.lines().filter(|line| line.contains("/SYSV")).filter_map(length);
    !mappings.is_empty() && !segments.any(|it| it == size.next_multiple_of(4096))
}

/// Whether the process writes to glwhy's own standard output or error.
pub fn shares_output(id: i32) -> bool {
    let file = |path: String| fs::metadata(path).ok().map(|file| (file.dev(), file.ino(), file.rdev()));
    let outputs = |process: &str| [1, 2].map(|descriptor| file(format!("/proc/{process}/fd/{descriptor}")));
    let (own, nowhere) = (outputs("self"), file("/dev/null".into()));
    outputs(&id.to_string()).iter().any(|output| output.is_some() && *output != nowhere && own.contains(output))
}

/// The ids here of the processes that may be the one that has `id` in `namespace`, which is 0 if it is not known.
pub fn ids_here(id: i32, namespace: u64) -> Option<Vec<i32>> {
    if namespace == glwhy_protocol::channel::system::identity() {
        return Some(vec![id]);
    }
    let fits = |other: &i32| {
        let status = fs::read(format!("/proc/{other}/status")).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        // Its id in each namespace, the innermost last.
        let own = status.lines().find_map(|line| line.strip_prefix("NSpid:")?.split_whitespace().last()?.parse().ok());
        let is_elsewhere = || fs::metadata(format!("/proc/{other}/ns/pid")).is_ok_and(|it| it.ino() != namespace);
        own == Some(id) && (namespace == 0 || !is_elsewhere())
    };
    Some(ids()?.filter(fits).collect())
}
