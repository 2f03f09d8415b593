//! Any text is refused, or gives a tree that keeps its promises.
#![no_main]

use glwhy_glsl::self_check::Typed;
use glwhy_glsl::{ShaderStage, Source, SourceString};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No byte is spent on the stage, so that any shader serves as a seed.
    let stage = ShaderStage::ALL[bytes.len() % ShaderStage::ALL.len()];
    let source = Source::new(Some(stage), vec![SourceString::counted(bytes)]);
    if let Ok(typed) = Typed::new(&source) {
        assert_eq!(typed.broken_invariant(&source), None);
        // This works out the flow too, which must not panic either.
        assert_eq!(source.why_not_understood(), None);
    }
});
