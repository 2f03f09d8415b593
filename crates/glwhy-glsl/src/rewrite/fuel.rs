//! Gives loops fuel, since a replaced value or a discard that is put off may keep one from ending.
//!
//! The copy must define `float glwhy_fuel` and `bool glwhy_is_spent(float cost)`.

use super::edits::Edits;
use crate::flow::{Runs, Shader};
use crate::tree::{Callee, ExprId, ExprKind, StmtId, StmtKind};

/// The turns that the loops of one invocation may take.
pub const FUEL: u32 = 65_535;
/// A loop that counts no further, with all the loops within it, needs no fuel and may still be unrolled.
const FEW_TURNS: u64 = 256;
/// So many of those turns cost the loop around them one of its own.
const TURNS_FOR_ONE: u64 = 16;

/// By statement, the turns within it that take no fuel. `statements` has the inner ones first.
fn free_turns(shader: &Shader, statements: &[StmtId]) -> Vec<u64> {
    let mut turns = vec![0u64; shader.stmts.len()];
    let mut calls = vec![Vec::new(); shader.stmts.len()];
    for function in shader.function_ids() {
        let callers = shader.calls_of(function).iter().filter_map(|&call| shader.statement_of(call));
        callers.for_each(|stmt| calls[stmt.index()].extend(shader[function].body));
    }
    // Each round follows calls one level further. Past these, every loop around a call is taken to be long.
    const ROUNDS: usize = 32;
    for _ in 0..ROUNDS {
        let before = turns.clone();
        for &stmt in statements {
            let inner = shader.statements_in(stmt).chain(calls[stmt.index()].iter().copied());
            let inner = inner.fold(0u64, |sum, it| sum.saturating_add(turns[it.index()]));
            let counted = shader.counter(stmt).map(|it| inner.max(1).saturating_mul(it.turns.into()));
            turns[stmt.index()] = before[stmt.index()].max(counted.unwrap_or(inner));
        }
        if turns == before {
            return turns;
        }
    }
    vec![u64::MAX; turns.len()]
}

pub fn limit_loops(shader: &Shader, edits: &mut Edits) {
    let is_barrier = |&it: &ExprId| matches!(shader[it].kind, ExprKind::Call(Callee::BuiltIn("barrier"), _));
    let barriers: Vec<_> = shader.expr_ids().filter(is_barrier).filter(|&it| shader.runs(it) != Runs::Never).collect();
    let is_called = barriers.iter().any(|&it| shader.function_of(it) != shader.main());
    let mut statements: Vec<_> = shader.stmt_ids().collect();
    statements.sort_by_key(|&it| shader[it].tokens.len());
    let free = free_turns(shader, &statements);
    for stmt in statements {
        let (tokens, StmtKind::Loop(head)) = (&shader[stmt].tokens, &shader[stmt].kind) else { continue };
        let body = &shader[head.body].tokens;
        if shader.counter(stmt).is_some() && free[stmt.index()] <= FEW_TURNS {
            continue;
        } else if is_called || barriers.iter().any(|&it| tokens.contains(&shader[it].tokens.start)) {
            // All invocations must leave such a loop together, whatever each has spent elsewhere.
            let turns = format!("glwhy_turns_{}", stmt.0);
            edits.wrap(body, &format!("{{ if (++{turns} > {FUEL}) {{ glwhy_fuel = -1.0; break; }}"), "}");
            edits.wrap(tokens, &format!("{{ int {turns} = 0;"), "}");
        } else {
            let cost = 1 + free[head.body.index()].min(FEW_TURNS) / TURNS_FOR_ONE;
            edits.wrap(body, &format!("{{ if (glwhy_is_spent({cost}.0)) break;"), "}");
        }
    }
}
