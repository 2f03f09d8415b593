use super::prelude::*;
use crate::portability::demands::{Demand, demands};
use glwhy_target::Context;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A program needs more uniforms, samplers, varyings, attributes, blocks or invocations than the target has.
    ///
    /// Only what bears on a result is counted. For OpenGL ES and WebGL, uniforms and varyings are packed into vectors
    /// as the specification describes, so each element of a `float` array takes a row. For desktop OpenGL they are
    /// counted in components.
    ///
    /// ## Fix
    /// Size arrays by the limit that `glGetIntegerv` gives, or move the data to a uniform block or a texture.
    ///
    /// ## Example
    /// ```diff core33 gl3.3
    ///  program("#version 330 core\n"
    /// -    "uniform mat4 bones[100];\n"
    /// +    "uniform mat4 bones[60];\n"
    ///      "void main() { gl_Position = bones[gl_VertexID][0]; }\n", FRAGMENT);
    /// ```
    ///
    /// > the vertex shader uses 1600 uniform components, but OpenGL 3.3 promises only 1024
    "shader-past-target-limit": Error
};

pub(crate) fn check(program: &[Ported]) -> Vec<Explanation> {
    let Some(target) = program.first().map(|it| it.target) else { return Vec::new() };
    let (mut passed, within): (Vec<_>, Vec<_>) =
        demands(program).into_iter().partition(|it| most(target, it).is_some());
    for sum in sums(&within).into_iter().filter(|sum| most(target, sum).is_some()) {
        if passed.iter().all(|it| it.combined != sum.combined) {
            passed.push(sum);
        }
    }
    let mut told = Vec::new();
    passed.retain(|it| !told.contains(&it.limit) && (told.push(it.limit.clone()), true).1);
    let explain = |demand: Demand| {
        let allowed = target.allows_only(most(target, &demand)?);
        let message = format!("{}, but {allowed} ({})", demand.words, demand.limit.0);
        Some(Explanation::new(message).lines(demand.lines).help(demand.help))
    };
    first_few(passed.into_iter().filter_map(explain), |_| true)
}

/// The limit, if the demand passes it.
fn most(target: &Context, Demand { limit: (name, index), needed, .. }: &Demand) -> Option<i64> {
    let most = target.limits.get(name)?.in_effect(*index);
    (if name.starts_with("GL_MIN") { *needed < most } else { *needed > most }).then_some(most)
}

/// The demands on the limits that all stages share.
fn sums(demands: &[Demand]) -> Vec<Demand> {
    let mut sums = Vec::<Demand>::new();
    for demand in demands {
        let Some((limit, noun)) = demand.combined else { continue };
        let at = sums.iter().position(|it| it.combined == demand.combined).unwrap_or_else(|| {
            sums.push(Demand {
                limit: (limit.into(), 0),
                needed: 0,
                words: String::new(),
                lines: Vec::new(),
                ..*demand
            });
            sums.len() - 1
        });
        let sum = &mut sums[at];
        sum.needed = sum.needed.saturating_add(demand.needed);
        sum.words = format!("its stages use {} {noun}s in all", sum.needed);
        sum.lines.extend(demand.lines.first().cloned());
    }
    sums
}
