//! Each fact, on shaders that compile.

mod arithmetic;
mod declarations;
mod memory;
mod position;
mod sampling;

use super::{Facts, Global, Kept, Place};
use crate::{ShaderStage, Source};

struct Sample {
    source: Source,
    kept: Kept,
}

impl Sample {
    /// In GLSL 4.50.
    fn new(stage: ShaderStage, globals: &str, body: &str) -> Self {
        let source = Source::from_text(stage, &format!("#version 450\n{globals}\nvoid main() {{ {body} }}"));
        assert_eq!(source.why_not_understood(), None, "{body}");
        let kept = Kept::of(source.shader().unwrap());
        Self { source, kept }
    }

    fn facts(&self) -> Facts<'_> {
        Facts::new(self.source.shader().unwrap(), &self.kept)
    }

    fn global(&self, name: &str) -> Global<'_> {
        self.facts().global(name).unwrap()
    }

    fn text_at(&self, place: Option<Place>) -> &str {
        &self.source.text()[place.unwrap().bytes()]
    }
}

/// Checks that `test` holds for each body of `yes`, and for none of `no`.
#[track_caller]
fn tells(test: impl Fn(&str) -> bool, yes: &[&str], no: &[&str]) {
    let wrong = yes.iter().filter(|body| !test(body)).chain(no.iter().filter(|body| test(body)));
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
