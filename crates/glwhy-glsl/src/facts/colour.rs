//! What shows whether a fragment shader that gives no colour was meant to give one.

use super::{Facts, Global, Place};
use crate::tree::{Storage, Variable};

impl Facts<'_> {
    /// Whether any code writes a colour output, of its own or built in.
    pub fn writes_colour(self) -> bool {
        let is_colour = |it: &Variable| {
            let is_built_in = || it.name.contains("FragColor") || it.name.contains("FragData");
            it.storage == Storage::Output && (!it.is_built_in() || is_built_in())
        };
        self.shader.variable_ids().any(|id| is_colour(&self.shader[id]) && self.shader.is_written(id))
    }

    /// The last local of `main` that is given a value which nothing reads, and which could be a colour.
    pub fn unused_colour(self) -> Option<(String, Place)> {
        let (shader, main) = (self.shader, self.shader.main()?);
        let id = shader.variable_ids().rfind(|&id| {
            let local = &shader[id];
            let is_colour = local.ty.shape().is_some_and(|it| it.scalar.is_float() && it.columns == 1 && it.rows >= 3);
            let has_value = local.initializer.is_some() || shader.is_written(id);
            local.function == Some(main) && is_colour && has_value && shader.uses(id).iter().all(|it| it.writes)
        })?;
        Some((shader[id].name.to_string(), self.place_of_token(shader[id].tokens.start)))
    }
}

impl Global<'_> {
    /// The declaration of a local that hides it, and is given a value.
    pub fn namesake(self) -> Option<Place> {
        let shader = self.facts.shader;
        Some(self.facts.place_of_token(shader[shader.namesake(self.kept.id)?].tokens.start))
    }
}
