//! Resolves the addresses of this process, on any platform.

use super::{Module, Resolver};
use glwhy_report::Frame;

#[derive(Default)]
pub struct InProcessResolver;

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
}
