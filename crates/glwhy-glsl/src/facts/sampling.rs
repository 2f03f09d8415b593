//! Whether and where a sampler is read. Many shaders read a texture only under some condition.

use super::handles::Taker;
use super::{Facts, Global};
use crate::flow::{Follow, Node, NodeSet, Runs};
use crate::tree::{BinaryOp, ExprId, ExprKind, StmtKind, Storage};

/// Whether a sampler bears on a draw's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// The read is conditional, or a uniform that is zero may switch it off.
    Perhaps,
    /// It is read on every path, but the shader has conditions that might drop the value.
    Likely,
    Always,
}

/// The uniforms that may switch a sampler off. It errs towards naming too many.
#[derive(Debug)]
pub struct Switches {
    /// They decide whether the sampler is read.
    pub of_read: Vec<String>,
    /// They decide whether what is read is used, or scale it.
    pub of_value: Vec<String>,
}

/// The one texel that each fragment reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texel {
    /// The one that it writes.
    Own,
    /// One that the shader works out, and that may lie outside the draw.
    Chosen,
}

impl<'a> Global<'a> {
    /// Whatever values the uniforms have.
    pub fn reading(self) -> Reading {
        match self.texel_reads().iter().map(|it| it.runs).max() {
            Some(_) if !self.facts.has_choices() => Reading::Always,
            Some(Runs::Always) => Reading::Likely,
            _ => Reading::Perhaps,
        }
    }

    pub fn switches(self) -> &'a Switches {
        self.kept.switches.get_or_init(|| {
            let (facts, shader) = (self.facts, self.facts.shader);
            let mentions = self.uses().iter().map(|it| it.name).chain(self.takers().into_iter().map(|it| it.expr));
            let guards: Vec<_> = mentions.map(Node::Evaluation).collect();
            let carriers = shader.dependants([Node::Variable(self.kept.id)], Follow::Data);
            let mut weights = guards.clone();
            for expr in facts.running().filter(|&it| carriers.contains(Node::Value(it))) {
                weights.push(Node::Evaluation(expr));
                facts.add_weights(expr, &carriers, &mut weights);
            }
            Box::new(Switches { of_read: facts.uniforms_behind(guards), of_value: facts.uniforms_behind(weights) })
        })
    }

    /// `None` for a shader that may read several texels, or that leaves the choice to an interpolated coordinate.
    pub fn sole_texel(self) -> Option<Texel> {
        let (facts, shader) = (self.facts, self.facts.shader);
        let [read] = &self.texel_reads()[..] else { return None };
        let mut around = shader.statements_around(read.expr);
        if shader.function_of(read.expr) != shader.main()
            || around.any(|it| matches!(shader[it].kind, StmtKind::Loop(_)))
        {
            return None;
        }
        match read.function? {
            "texelFetch" if facts.is_copy_of(*read.arguments.get(1)?, "gl_FragCoord") => Some(Texel::Own),
            "texelFetch" | "texelFetchOffset" => Some(Texel::Chosen),
            _ => facts.global("gl_FragCoord")?.is_named_in(read.expr).then_some(Texel::Chosen),
        }
    }

    pub(super) fn is_named_in(self, expr: ExprId) -> bool {
        self.uses().iter().any(|it| self.facts.shader.around(it.name).any(|it| it == expr))
    }

    fn texel_reads(self) -> Vec<Taker<'a>> {
        let measures =
            |it: &Taker| matches!(it.function, Some("textureSize" | "textureQueryLevels" | "textureSamples"));
        self.takers().into_iter().filter(|it| !measures(it)).collect()
    }
}

impl Facts<'_> {
    /// Adds the operands that an expression multiplies with what was read, or gives to the same function.
    fn add_weights(self, expr: ExprId, carriers: &NodeSet, weights: &mut Vec<Node>) {
        let kind = &self.shader[expr].kind;
        let others = kind.operands().filter(|&it| !carriers.contains(Node::Value(it)));
        match kind {
            ExprKind::Call(..) => weights.extend(others.map(Node::Value)),
            ExprKind::Binary { op: BinaryOp::Multiply | BinaryOp::Divide, .. }
            | ExprKind::Assign { op: Some(BinaryOp::Multiply | BinaryOp::Divide), .. } => {
                others.for_each(|it| self.add_factors(it, weights))
            }
            _ => {}
        }
    }

    /// A sum is left out, since one zero does not make it zero.
    fn add_factors(self, expr: ExprId, factors: &mut Vec<Node>) {
        match self.shader[expr].kind {
            ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. } => {}
            ExprKind::Binary { op: BinaryOp::Multiply | BinaryOp::Divide, left, right, .. } => {
                [left, right].into_iter().for_each(|it| self.add_factors(it, factors))
            }
            _ => factors.push(Node::Value(expr)),
        }
    }

    fn uniforms_behind(self, nodes: Vec<Node>) -> Vec<String> {
        let sources = self.shader.sources(nodes, Follow::All);
        let uniforms = sources.variables().map(|it| &self.shader[it]).filter(|it| it.storage == Storage::Uniform);
        uniforms.map(|it| it.name.to_string()).collect()
    }
}
