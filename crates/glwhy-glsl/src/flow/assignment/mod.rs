//! Definite assignment: what may be used with no value, and where the text proves that this does harm.

mod plan;
mod state;
mod walk;

use super::trace::{Spot, Through, Tracer};
use super::{Runs, Shader};
use crate::ShaderStage;
use crate::tree::{ExprId, FunctionId, StmtId, StmtKind, Storage, Type, VariableId};
use plan::Plan;
use walk::{Gaps, Notes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Variable(VariableId),
    Result(FunctionId),
}

#[derive(Clone, Debug)]
pub struct Unset {
    pub holder: Holder,
    /// The [`Use::whole`](super::Use::whole) expressions that may see no value, in the order of the text.
    pub reads: Vec<ExprId>,
    /// Where it may leave with no value: a `return`, a function's body for its end, or an `EmitVertex`.
    pub exits: Vec<StmtId>,
    /// Whether a compile gets a warning for it. An output that no code writes gets none: what becomes of that is judged
    /// at the link, or for a fragment shader at the draw.
    pub is_proven: bool,
}

/// What the text shows of a value whose lack may do harm.
#[derive(Clone, Debug)]
pub struct Lack {
    /// The read that shows it best, or `None` if the harm is that it leaves unset.
    pub read: Option<ExprId>,
    pub on_every_path: bool,
    /// The part of what is read, or leaves, that lacks it, such as `.w`. Empty if it all does.
    pub part: String,
}

#[derive(Debug, Default)]
pub struct Assignment {
    pub unset: Vec<Unset>,
    /// One for each of those.
    pub lacks: Vec<Option<Lack>>,
}

impl Assignment {
    pub fn of(shader: &Shader) -> Self {
        let plan = Plan::of(shader);
        let Some(notes) = walk::all(&plan) else { return Self::of_everything(&plan) };
        let tracer = Tracer::new(shader, &plan.cells);
        let mut judge = Judge { shader, plan: &plan, notes: &notes, tracer, is_partial: shader.is_partial() };
        let followed = shader.variable_ids().filter(|id| !plan.slots[id.index()].is_empty());
        let mut all: Vec<_> = followed.filter_map(|id| judge.variable(id)).collect();
        all.extend(notes.fall_off.iter().filter_map(|&id| judge.result(id)));
        let (unset, lacks) = all.into_iter().unzip();
        Self { unset, lacks }
    }

    /// For a shader that is too intricate to follow.
    fn of_everything(plan: &Plan) -> Self {
        let shader = plan.shader;
        let (main, end_of) = (shader.main(), |function: FunctionId| shader[function].body);
        let variables = shader.variable_ids().filter(|id| !plan.slots[id.index()].is_empty()).map(|id| {
            let reads = shader.uses(id).iter().filter(|it| it.reads && shader.runs(it.name) != Runs::Never);
            let leaves = shader[id].function.or(main).filter(|_| shader[id].storage != Storage::Private);
            (Holder::Variable(id), reads.map(|it| it.whole).collect(), leaves.and_then(end_of))
        });
        let ends_in_return = |body: StmtId| {
            shader.statements_in(body).last().is_some_and(|last| matches!(shader[last].kind, StmtKind::Return(_)))
        };
        let open = |id: &FunctionId| shader[*id].result != Type::Void && !end_of(*id).is_none_or(ends_in_return);
        let results = shader.function_ids().filter(open).map(|id| (Holder::Result(id), Vec::new(), end_of(id)));
        let unset = |(holder, reads, exit)| Unset { holder, reads, exits: Vec::from_iter(exit), is_proven: false };
        Self { unset: variables.chain(results).map(unset).collect(), lacks: Vec::new() }
    }
}

struct Judge<'a> {
    shader: &'a Shader,
    plan: &'a Plan<'a>,
    notes: &'a Notes,
    tracer: Tracer<'a>,
    is_partial: bool,
}

impl Judge<'_> {
    fn variable(&mut self, id: VariableId) -> Option<(Unset, Option<Lack>)> {
        let (shader, variable) = (self.shader, &self.shader[id]);
        let reached = self.notes.reads.range((id, ExprId(0))..=(id, ExprId(u32::MAX)));
        let mut reads: Vec<_> =
            reached.map(|(key, gaps)| (key.1, gaps)).filter(|it| it.1.perhaps.contains(&true)).collect();
        reads.sort_by_key(|it| shader[it.0].tokens.start);
        let leaving = self.notes.leaving.get(&id).map(|(gaps, exits)| (self.used_elements(id, gaps), exits));
        let leaving = leaving.filter(|(gaps, _)| gaps.perhaps.contains(&true));
        if reads.is_empty() && leaving.is_none() {
            return None;
        }
        let mut exits: Vec<_> = leaving.iter().flat_map(|it| it.1).copied().collect();
        exits.sort_by_key(|&exit| shader[exit].tokens.end);

        // Another shader of the stage may set a global. An output that nothing writes is for a link or a draw to judge.
        let is_judged = variable.function.is_some() || !self.is_partial;
        let is_ignored = variable.storage == Storage::Output && !shader.is_written(id);
        let left = leaving.as_ref().filter(|_| !is_ignored).map(|(gaps, _)| (Spot::Leaving(id), gaps));
        let spots: Vec<_> = reads.iter().map(|&(read, gaps)| (Spot::Value(read), gaps)).chain(left).collect();
        let spots = if is_judged { &spots[..] } else { &[] };
        let proof = spots.iter().find(|(spot, gaps)| self.proves(*spot, gaps));
        let doubt = || {
            spots.iter().find(|(spot, gaps)| {
                let is_remainder = gaps.surely.contains(&true) && !gaps.is_whole;
                self.tracer.does_harm(*spot, &gaps.perhaps, is_remainder, Through::AnyThatMayRun)
            })
        };
        let lack = proof.or_else(doubt).map(|&(spot, gaps)| {
            let on_every_path = gaps.surely.contains(&true);
            let (read, ty) =
                if let Spot::Value(read) = spot { (Some(read), &shader[read].ty) } else { (None, &variable.ty) };
            let marks = self.harmful(spot, if on_every_path { &gaps.surely } else { &gaps.perhaps });
            let part = self.plan.cells.name(ty, &marks);
            Lack { read, on_every_path, part }
        });
        let reads = reads.iter().map(|it| it.0).collect();
        Some((Unset { holder: Holder::Variable(id), reads, exits, is_proven: proof.is_some() }, lack))
    }

    /// Of the parts that a copy lacks, those that go on to do harm. A function may set others before it reads them.
    fn harmful(&mut self, spot: Spot, lacking: &[bool]) -> Vec<bool> {
        const MOST_PARTS: usize = 64;
        if lacking.len() > MOST_PARTS || !lacking.contains(&false) || matches!(spot, Spot::Leaving(_)) {
            return lacking.to_vec();
        }
        let mut harms = |at| {
            let alone: Vec<_> = (0..lacking.len()).map(|it| it == at).collect();
            self.tracer.does_harm(spot, &alone, true, Through::AnyThatMayRun)
        };
        let harmful: Vec<_> = (0..lacking.len()).map(|at| lacking[at] && harms(at)).collect();
        if harmful.contains(&true) { harmful } else { lacking.to_vec() }
    }

    fn proves(&mut self, spot: Spot, gaps: &Gaps) -> bool {
        let shader = self.shader;
        let through = match spot {
            Spot::Value(read) if !shader.is_meant_to_run(read) => return false,
            // Adding to nothing is a mistake wherever the sum is used.
            Spot::Value(read) if gaps.is_whole && shader.is_updated(read) => Through::AnyThatMayRun,
            // Only the next stage, or the target, knows which parts of an output are needed.
            Spot::Leaving(it) if shader[it].storage == Storage::Output => {
                let is_needed = &*shader[it].name == "gl_Position" && shader.stage == ShaderStage::Vertex;
                return is_needed && gaps.surely.contains(&true) && !gaps.is_whole;
            }
            _ => Through::MeantToRun,
        };
        gaps.surely.contains(&true) && self.tracer.does_harm(spot, &gaps.surely, !gaps.is_whole, through)
    }

    /// Elements of a built-in array such as `gl_TexCoord` are outputs only where some code writes them.
    fn used_elements(&self, id: VariableId, gaps: &Gaps) -> Gaps {
        let (mut gaps, variable) = (gaps.clone(), &self.shader[id]);
        if let (Type::Array(element, _), true) = (&variable.ty, variable.is_built_in()) {
            let width = self.plan.cells.count(element);
            for (perhaps, surely) in gaps.perhaps.chunks_mut(width).zip(gaps.surely.chunks_mut(width)) {
                if !surely.contains(&false) {
                    perhaps.fill(false);
                    surely.fill(false);
                }
            }
        }
        gaps
    }

    fn result(&mut self, id: FunctionId) -> Option<(Unset, Option<Lack>)> {
        let function = &self.shader[id];
        let body = function.body.filter(|_| function.result != Type::Void)?;
        let (marks, on_every_path) =
            (vec![true; self.plan.cells.count(&function.result)], !self.notes.returning.contains(&id));
        let mut does_harm = |through| self.tracer.does_harm(Spot::Result(id), &marks, false, through);
        let is_proven = on_every_path && does_harm(Through::MeantToRun);
        let lack = Lack { read: None, on_every_path, part: String::new() };
        let lack = (is_proven || does_harm(Through::AnyThatMayRun)).then_some(lack);
        Some((Unset { holder: Holder::Result(id), reads: Vec::new(), exits: vec![body], is_proven }, lack))
    }
}
