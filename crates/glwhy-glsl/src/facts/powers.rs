//! Colours that a shader raises to a fixed power, as it does to convert their gamma.

use super::{Facts, Place};
use crate::flow::Runs;
use crate::tree::{Callee, ExprId, ExprKind, Type};

/// A call of `pow`.
pub struct Power<'a> {
    pub exponent: f64,
    /// Those that its base names.
    pub samplers: Vec<&'a str>,
    /// The function's name.
    pub place: Place,
}

impl<'a> Facts<'a> {
    /// Those that `main` is sure to compute, in the order of the text. None where it has conditions, which may drop them.
    pub fn powers(self) -> Vec<Power<'a>> {
        let (shader, main) = (self.shader, self.shader.main());
        let in_main = || self.running().filter(move |&it| shader.function_of(it) == main);
        if !self.uses("pow") || in_main().any(|it| self.is_choice(it)) {
            return Vec::new();
        }
        let power = |expr: ExprId| {
            let ExprKind::Call(Callee::BuiltIn("pow"), arguments) = &shader[expr].kind else { return None };
            let &[base, exponent] = &**arguments else { return None };
            let samplers = self.uniforms().filter(|it| it.is_sampler() && it.is_named_in(base));
            Some(Power {
                exponent: self.number(exponent).filter(|_| !self.is_coverage(expr))?,
                samplers: samplers.map(|it| it.name()).collect(),
                place: self.place_of_token(shader[expr].tokens.start),
            })
        };
        in_main().filter(|&it| shader.runs(it) == Runs::Always).filter_map(power).collect()
    }

    /// Whether it is one number that is no colour, as in `float alpha = pow(...)` or `colour.a = pow(...)`.
    fn is_coverage(self, expr: ExprId) -> bool {
        let shader = self.shader;
        let is_scalar = |ty: &Type| ty.length() == Some(1);
        let sets_alpha = |it: ExprId| match shader[it].kind {
            ExprKind::Assign { target, .. } => matches!(&shader[target].kind, ExprKind::Swizzle(_, it) if **it == [3]),
            _ => false,
        };
        self.receiver_of(expr).is_some_and(|it| is_scalar(&shader[it].ty)) || self.shader.around(expr).any(sets_alpha)
    }
}
