//! Picks the variables that may start with no value, gives each its cells, and puts the functions in order.

use super::state::CELLS_IN_A_WORD;
use crate::ShaderStage;
use crate::flow::{Cells, Shader};
use crate::tree::{Callee, ExprKind, FunctionId, StmtKind, Storage, Type, VariableId};
use std::ops::Range;

pub struct Plan<'a> {
    pub shader: &'a Shader,
    pub cells: Cells<'a>,
    /// By variable, and empty for one that is not followed. Globals come first, and each function numbers its own after.
    pub slots: Vec<Range<u32>>,
    pub global_cells: u32,
    /// By function, with the globals.
    pub function_cells: Vec<u32>,
    pub outputs: Vec<VariableId>,
    /// By expression: whether it holds a variable that is followed, or a call that may reach one.
    pub is_relevant: Vec<bool>,
    /// By variable: whether it is named in an index of one that is followed.
    pub is_in_index: Vec<bool>,
}

impl<'a> Plan<'a> {
    pub fn of(shader: &'a Shader) -> Self {
        let cells = Cells::of(shader);
        let followed = followed(shader);
        let mut slots = vec![0..0; shader.variables.len()];
        let mut place = |id: VariableId, end: &mut u32| {
            let start = std::mem::replace(end, end.saturating_add(cells.count(&shader[id].ty) as u32));
            slots[id.index()] = start..*end;
        };
        let mut global_cells = 0;
        followed.iter().filter(|&&id| shader[id].function.is_none()).for_each(|&id| place(id, &mut global_cells));
        let global_cells = global_cells.checked_next_multiple_of(CELLS_IN_A_WORD).unwrap_or(u32::MAX);
        let mut function_cells = vec![global_cells; shader.functions.len()];
        for &id in &followed {
            shader[id].function.inspect(|function| place(id, &mut function_cells[function.index()]));
        }
        let outputs = followed.into_iter().filter(|&id| shader[id].storage == Storage::Output).collect();
        let (is_relevant, is_in_index) = (relevant(shader, &slots), in_index(shader, &slots));
        Self { shader, cells, slots, global_cells, function_cells, outputs, is_relevant, is_in_index }
    }

    /// Each function before those that it calls. Any in a circle of calls, which does not link, are left out.
    pub fn callers_first(&self) -> Vec<FunctionId> {
        let shader = self.shader;
        let (mut callees, mut waiting) = (vec![Vec::new(); shader.functions.len()], vec![0; shader.functions.len()]);
        for id in shader.function_ids() {
            for caller in shader.calls_of(id).iter().filter_map(|&call| shader.function_of(call)) {
                callees[caller.index()].push(id);
                waiting[id.index()] += 1;
            }
        }
        let mut ready: Vec<_> = shader.function_ids().filter(|id| waiting[id.index()] == 0).collect();
        let mut order = Vec::new();
        while let Some(function) = ready.pop() {
            order.push(function);
            for &callee in &callees[function.index()] {
                waiting[callee.index()] -= 1;
                ready.extend((waiting[callee.index()] == 0).then_some(callee));
            }
        }
        order
    }
}

fn followed(shader: &Shader) -> Vec<VariableId> {
    // A label may jump past an initialiser.
    let mut may_be_skipped = vec![false; shader.variables.len()];
    for stmt in &shader.stmts {
        let StmtKind::Switch { body, .. } = &stmt.kind else { continue };
        for &inner in body {
            if let StmtKind::Declare(variables) = &shader[inner].kind {
                variables.iter().for_each(|it| may_be_skipped[it.index()] = true);
            }
        }
    }
    let is_followed = |&id: &VariableId| {
        let variable = &shader[id];
        let starts_unset = match variable.storage {
            Storage::Private => {
                !variable.is_built_in() && (variable.initializer.is_none() || may_be_skipped[id.index()])
            }
            Storage::OutParameter => true,
            // The invocations of a patch share their outputs, and an `inout` starts with the framebuffer's colour.
            Storage::Output if shader.stage == ShaderStage::TessControl || variable.qualifiers.has("inout") => false,
            Storage::Output => !variable.is_built_in() || shader.is_written(id),
            _ => false,
        };
        starts_unset && !matches!(variable.ty.innermost(), Type::Opaque(_))
    };
    shader.variable_ids().filter(is_followed).collect()
}

fn relevant(shader: &Shader, slots: &[Range<u32>]) -> Vec<bool> {
    let mut is_relevant: Vec<bool> = Vec::with_capacity(shader.exprs.len());
    for expr in &shader.exprs {
        is_relevant.push(match expr.kind {
            ExprKind::Variable(variable) => !slots[variable.index()].is_empty(),
            ExprKind::Call(Callee::Function(_) | Callee::Subroutine(_), _) => true,
            ExprKind::Call(Callee::BuiltIn("EmitVertex" | "EmitStreamVertex"), _) => true,
            _ => expr.kind.operands().any(|operand| is_relevant[operand.index()]),
        });
    }
    is_relevant
}

fn in_index(shader: &Shader, slots: &[Range<u32>]) -> Vec<bool> {
    let (mut variables, mut exprs) = (vec![false; shader.variables.len()], vec![false; shader.exprs.len()]);
    for expr in shader.expr_ids().rev() {
        exprs[expr.index()] |= shader.parent(expr).is_some_and(|parent| exprs[parent.index()]);
        match shader[expr].kind {
            ExprKind::Variable(variable) => variables[variable.index()] |= exprs[expr.index()],
            ExprKind::Index { base, index, .. } => {
                exprs[index.index()] = shader.root(base).is_some_and(|it| !slots[it.index()].is_empty());
            }
            _ => {}
        }
    }
    variables
}
