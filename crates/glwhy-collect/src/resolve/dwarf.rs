//! Frames from DWARF, which both ELF files and MinGW's programs hold.

use addr2line::{FrameIter, LoaderReader};
use glwhy_report::Frame;

pub fn frames(mut found: FrameIter<LoaderReader>) -> Vec<Frame> {
    std::iter::from_fn(|| found.next().ok().flatten())
        .map(|frame| Frame {
            function: frame.function.and_then(|function| Some(function.demangle().ok()?.into_owned())),
            file: frame.location.as_ref().and_then(|location| location.file).map(str::to_owned),
            line: frame.location.as_ref().and_then(|location| location.line),
            column: frame.location.as_ref().and_then(|location| location.column),
            ..Frame::default()
        })
        .collect()
}
