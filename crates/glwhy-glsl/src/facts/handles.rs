//! Follows a sampler, an image or a counter through the shader's own functions, to the built-in ones that take it.

use super::Global;
use crate::flow::Runs;
use crate::tree::{Callee, ExprId, ExprKind};

/// Where a handle ends up.
pub(super) struct Taker<'a> {
    /// The built-in function. `None` where the handle is lost from sight, as in a function of another shader.
    pub function: Option<&'static str>,
    /// The call, or else the last expression that is known to be the handle.
    pub expr: ExprId,
    pub arguments: &'a [ExprId],
    /// With this handle, and not another that a function may be given.
    pub runs: Runs,
}

impl<'a> Global<'a> {
    /// Without those that never run.
    pub(super) fn takers(self) -> Vec<Taker<'a>> {
        let shader = self.facts.shader;
        let (mut takers, mut holders, mut next) = (Vec::new(), vec![(self.kept.id, Runs::Always)], 0);
        while let Some(&(holder, outer)) = holders.get(next) {
            next += 1;
            for mention in shader.uses(holder).iter().filter(|it| it.reads && shader.runs(it.name) != Runs::Never) {
                let (whole, runs) = (mention.whole, outer.min(shader.runs(mention.name)));
                match shader.parent(whole).map(|parent| (parent, &shader[parent].kind)) {
                    // A number that lies beside the handle in a struct.
                    _ if shader[whole].ty.innermost().shape().is_some() => {}
                    Some((expr, ExprKind::Call(Callee::BuiltIn(name), arguments))) => {
                        takers.push(Taker { function: Some(name), expr, arguments, runs })
                    }
                    Some((_, &ExprKind::Call(Callee::Function(function), ref arguments)))
                        if shader[function].body.is_some() =>
                    {
                        let pairs = arguments.iter().zip(&shader[function].parameters);
                        let parameter = pairs.filter(|pair| *pair.0 == whole).map(|pair| (*pair.1, runs)).next();
                        holders.extend(parameter.filter(|it| !holders.contains(it)));
                    }
                    _ => takers.push(Taker { function: None, expr: whole, arguments: &[], runs }),
                }
            }
        }
        takers
    }
}
