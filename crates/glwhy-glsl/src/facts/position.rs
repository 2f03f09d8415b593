//! What goes into `gl_Position`.

use super::{Facts, Global};
use crate::flow::{Direction, Follow, Node, NodeSet, Runs};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Storage, UnaryOp, VariableId};
use std::collections::{BTreeSet, HashMap};

/// The uniforms that are factors of a value.
type Factors = BTreeSet<VariableId>;

impl Global<'_> {
    /// Whether its value may go into the position.
    pub fn goes_into_position(self) -> bool {
        self.facts.position_data().contains(Node::Variable(self.kept.id))
    }

    /// Whether it may bear on the position in any way, also as a condition.
    pub fn may_move_position(self) -> bool {
        let causes = self.facts.kept.position_causes.get_or_init(|| self.facts.position_sources(Follow::All));
        causes.contains(Node::Variable(self.kept.id))
    }

    /// Whether the position is sure to be a product that has this uniform as a factor.
    pub fn scales_position(self) -> bool {
        let find = || self.facts.position_factors().into_iter().flatten().collect();
        self.facts.kept.position_factors.get_or_init(find).contains(&self.kept.id)
    }
}

impl<'a> Facts<'a> {
    /// Whether it seems to set the position's z from its w, as a sky's shader does.
    pub fn takes_z_from_w(self) -> bool {
        let shader = self.shader;
        let picked = |expr: ExprId| match &shader[expr].kind {
            ExprKind::Swizzle(_, picked) => &**picked,
            _ => &[],
        };
        let sets_z = |it: ExprId| matches!(shader[it].kind, ExprKind::Assign { target, .. } if picked(target) == [2]);
        let with_w = self.running().filter(|&it| matches!(picked(it), [3] | [_, _, 3, 3]));
        let with_w: Vec<_> = with_w.filter(|&it| self.position_data().contains(Node::Value(it))).collect();
        with_w.iter().any(|&it| picked(it).len() == 4 || self.shader.around(it).any(sets_z))
            || with_w.windows(2).any(|pair| shader.statement_of(pair[0]) == shader.statement_of(pair[1]))
    }

    fn position_data(self) -> &'a NodeSet {
        self.kept.position_data.get_or_init(|| self.position_sources(Follow::Data))
    }

    fn position_sources(self, follow: Follow) -> NodeSet {
        self.shader.sources(self.global("gl_Position").map(|it| Node::Variable(it.kept.id)), follow)
    }

    /// Follows assignments in the order of the text. What is added later, or done to a part, leaves a factor one.
    fn position_factors(self) -> Option<Factors> {
        let (shader, position) = (self.shader, self.global("gl_Position")?);
        let initialized: HashMap<_, _> =
            shader.variable_ids().filter_map(|id| Some((shader[id].initializer?, id))).collect();
        let mut held: HashMap<VariableId, Factors> = HashMap::new();
        for expr in self.running() {
            let is_certain = shader.runs(expr) == Runs::Always;
            match shader[expr].kind {
                ExprKind::Assign { op, target, value, .. } => {
                    let ExprKind::Variable(variable) = shader[target].kind else { continue };
                    let mut new = self.factors_of(value, &held);
                    let old = held.entry(variable).or_default();
                    match op {
                        None if is_certain => *old = new,
                        None => old.retain(|it| new.contains(it)),
                        Some(BinaryOp::Multiply) if is_certain => old.append(&mut new),
                        _ => {}
                    }
                }
                ExprKind::Call(callee, ref arguments) => {
                    let written =
                        arguments.iter().enumerate().filter(|it| shader.direction(callee, it.0) != Direction::In);
                    written.filter_map(|it| shader.root(*it.1)).for_each(|it| drop(held.remove(&it)));
                }
                _ => {}
            }
            if let Some(&variable) = initialized.get(&expr) {
                held.insert(variable, self.factors_of(expr, &held));
            }
        }
        // The text does not give the order of writes in several functions.
        let writes = position.uses().iter().filter(|it| it.writes && !it.reads && it.whole == it.name);
        let writers: BTreeSet<_> = writes.map(|it| shader.function_of(it.name)).collect();
        held.remove(&position.kept.id).filter(|_| writers.len() == 1)
    }

    fn factors_of(self, expr: ExprId, held: &HashMap<VariableId, Factors>) -> Factors {
        let of = |operand| self.factors_of(operand, held);
        match self.shader[expr].kind {
            ExprKind::Variable(id) if self.shader[id].storage == Storage::Uniform => [id].into(),
            ExprKind::Variable(id) => held.get(&id).cloned().unwrap_or_default(),
            ExprKind::Binary { op: BinaryOp::Multiply, left, right, .. } => &of(left) | &of(right),
            ExprKind::Binary { op: BinaryOp::Divide, left: only, .. }
            | ExprKind::Unary(UnaryOp::Minus | UnaryOp::Plus, only)
            | ExprKind::Swizzle(only, _)
            | ExprKind::Index { base: only, .. } => of(only),
            ExprKind::Select { then, otherwise, .. } => &of(then) & &of(otherwise),
            ExprKind::Call(Callee::Constructor, ref arguments) => arguments.iter().flat_map(|&it| of(it)).collect(),
            _ => Factors::new(),
        }
    }
}
