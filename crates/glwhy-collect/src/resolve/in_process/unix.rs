//! Resolves the addresses of this process with the `backtrace` crate.

use crate::resolve::{Module, Resolver};
use glwhy_report::Frame;
use std::fs;
use std::time::SystemTime;

#[derive(Default)]
pub struct InProcessResolver(());

impl Resolver for InProcessResolver {
    fn resolve(&mut self, return_address: u64, _: Option<&Module>) -> Vec<Frame> {
        let mut frames = Vec::new();
        // `resolve` itself steps back from a return address to the call.
        backtrace::resolve(std::ptr::without_provenance_mut(return_address as usize), |symbol| {
            frames.push(Frame {
                function: symbol.name().map(|name| format!("{name:#}")),
                file: symbol.filename().map(|file| file.to_string_lossy().into_owned()),
                line: symbol.lineno(),
                column: symbol.colno(),
                ..Frame::default()
            });
        });
        frames
    }

    /// Only Linux has the list that this reads.
    fn built(&mut self, return_address: u64, _: Option<&Module>) -> Option<SystemTime> {
        let mappings = fs::read_to_string("/proc/self/maps").ok()?;
        // `START-END MODE OFFSET DEVICE INODE PATH`
        let path = mappings.lines().find_map(|line| {
            let (start, end) = line.split_once(' ')?.0.split_once('-')?;
            let addresses = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
            addresses.contains(&return_address).then(|| line.get(line.find('/')?..))?
        })?;
        // A file that has been replaced is listed as deleted. Its own time is gone with it, so no line is trusted.
        if path.ends_with(" (deleted)") {
            Some(SystemTime::UNIX_EPOCH)
        } else {
            fs::metadata(path).ok()?.modified().ok()
        }
    }
}
