//! The sites of a whole program.

use super::fault::Fault;
use super::halves;
use super::outputs::{self, Output};
use super::protocol::NO_SITE;
use super::sites::{self, Subject};
use crate::flow::{Follow, Holder, Node, NodeSet, Runs, Shader};
use crate::rewrite::may_use_pointers;
use crate::tree::{ExprId, Storage, Type, Variable};
use crate::{ShaderStage, Source};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Counted from 1.
    pub number: u32,
    pub stage: ShaderStage,
    pub fault: Fault,
    /// Whether the text has shown the fault already. The site is still guarded.
    pub is_proven: bool,
    /// Whether the program tests what comes of it for NaN, so that only a NaN which gets through is a mistake.
    pub is_tested: bool,
    pub(super) subject: Subject,
}

pub struct Plan {
    pub(super) sources: Vec<Arc<Source>>,
    /// Unset values come first, then lookups, then the other operations, and last the outputs.
    pub sites: Vec<Site>,
    pub outputs: Vec<Output>,
    /// The guards that the driver has to compile, once it has inlined all calls.
    pub guards: u64,
    /// The same for all expressions.
    pub size: u64,
}

/// What decides a program's sites besides its text.
#[derive(Clone, Copy, Default)]
pub struct Platform {
    /// Whether GLSL ES 1.00 has derivatives.
    pub has_derivatives: bool,
    /// Whether the target's `mediump` has 16 bits.
    pub has_halves: bool,
}

impl Platform {
    fn sites(self, shader: &Shader) -> Vec<(Fault, Subject)> {
        let mut all = sites::find(shader, self.has_derivatives || shader.version.at_least(110, 300));
        let halves = self.has_halves.then(|| halves::find(shader)).into_iter().flatten();
        all.extend(halves.map(|(fault, expr)| (fault, Subject::Value(expr))));
        all
    }
}

/// Whether a shader that compiled has any operation that its text does not prove safe.
pub fn has_sites(source: &Source, has_halves: bool) -> bool {
    let platform = Platform { has_derivatives: true, has_halves };
    source.shader().is_some_and(|shader| !platform.sites(shader).is_empty() || sites::may_overflow(shader))
}

/// How many times each function's code stands in the program once all calls are inlined.
fn inlined_copies(shader: &Shader) -> Vec<u64> {
    let mut copies: Vec<_> = shader.function_ids().map(|it| u64::from(shader.main() == Some(it))).collect();
    // Callers mostly come later in the text. Prototypes may need further rounds, and a few do for an estimate.
    for function in (0..3).flat_map(|_| shader.function_ids().rev()).filter(|&it| shader.main() != Some(it)) {
        let callers = shader.calls_of(function).iter().filter_map(|&call| shader.function_of(call));
        copies[function.index()] = callers.fold(0, |sum, caller| copies[caller.index()].saturating_add(sum));
    }
    copies
}

/// All of a vertex shader that bears on its position, or on what the fragment shader reads. `None` if it may do more.
fn passed_on(vertex: &Shader, fragment: &Shader) -> Option<NodeSet> {
    let stores = |it: &Variable| it.storage == Storage::Buffer || it.qualifiers.has_layout("xfb_offset");
    let is_memory = |it: &Variable| matches!(it.ty.innermost(), Type::Opaque(name) if !name.contains("sampler"));
    let is_read = |output: &Variable| {
        let is_by_name = !output.is_built_in() && output.block.is_none() && !output.qualifiers.has_layout("location");
        !is_by_name || fragment.global(&output.name).is_some_and(|it| fragment.may_matter(Node::Variable(it)))
    };
    let outputs = vertex.variable_ids().filter(|&it| vertex[it].storage == Storage::Output && is_read(&vertex[it]));
    let is_plain = !vertex.variables.iter().any(|it| stores(it) || is_memory(it));
    is_plain.then(|| vertex.sources(outputs.map(Node::Variable), Follow::All))
}

fn is_perhaps_read(shader: &Shader, input: &str) -> bool {
    let uses = shader.global(input).map_or(&[][..], |it| shader.uses(it));
    uses.iter().map(|it| shader.runs(it.name)).max() == Some(Runs::Perhaps)
}

impl Plan {
    /// `is_captured` tells whether transform feedback is set up. The error is the rest of "not examined, because".
    pub fn new(sources: Vec<Arc<Source>>, platform: Platform, is_captured: bool) -> Result<Self, &'static str> {
        let mut plan = Self { sources, sites: Vec::new(), outputs: Vec::new(), guards: 0, size: 0 };
        let shaders: Option<Vec<_>> = plan.sources.iter().map(|source| source.shader()).collect();
        let shaders = shaders.ok_or("a shader is not understood")?;
        if shaders.iter().enumerate().any(|(at, it)| shaders[..at].iter().any(|other| other.stage == it.stage)) {
            return Err("a stage has several shaders");
        }
        if shaders.iter().any(|it| may_use_pointers(it)) {
            return Err("a shader may use handles or pointers");
        }
        let fragment = plan.shader(ShaderStage::Fragment);
        let is_tested_later = fragment.is_some_and(|it| sites::tested_for_nan(it).is_some());
        let (mut sites, mut guards, mut size) = (Vec::new(), 0u64, 0u64);
        for shader in shaders.into_iter().filter(|it| plan.rewrites(it.stage)) {
            let (stage, tested) = (shader.stage, sites::tested_for_nan(shader));
            let (copies, unset) = (inlined_copies(shader), sites::unset_values(shader));
            let running =
                shader.expr_ids().filter(|&it| shader.runs(it) != Runs::Never).filter_map(|it| shader.function_of(it));
            size = running.fold(size, |size, it| size.saturating_add(copies[it.index()]));
            let read =
                fragment.filter(|_| stage == ShaderStage::Vertex && !is_captured).and_then(|it| passed_on(shader, it));
            for (fault, subject) in platform.sites(shader) {
                if let Subject::Operation(expr) | Subject::Value(expr) = subject {
                    // An index is always guarded, since a replaced value may get to it.
                    if fault != Fault::Index && read.as_ref().is_some_and(|it| !it.contains(Node::Value(expr))) {
                        continue;
                    }
                    guards = guards.saturating_add(shader.function_of(expr).map_or(0, |it| copies[it.index()]));
                }
                let is_proven = match subject {
                    Subject::Operation(expr) => {
                        fault == Fault::Index
                            && shader
                                .stray_indices()
                                .iter()
                                .any(|it| it.is_proven && shader.is_spelt_alike(it.access, expr))
                    }
                    Subject::Unset(at) => match unset[at].holder {
                        // The link has a warning for it, or else nothing reads it.
                        Holder::Variable(it) if sites::is_unwritten_output(shader, it) => {
                            !fragment.is_some_and(|reader| is_perhaps_read(reader, &shader[it].name))
                        }
                        _ => false,
                    },
                    Subject::Value(_) | Subject::Outputs => false,
                };
                let is_tested = match subject {
                    Subject::Operation(_) if stage == ShaderStage::Vertex && is_tested_later => true,
                    Subject::Operation(expr) => tested.as_ref().is_some_and(|it| it.contains(Node::Value(expr))),
                    _ => false,
                };
                sites.push(Site { number: 0, stage, fault, is_proven, is_tested, subject });
            }
        }
        let outputs = outputs::of(fragment)?;
        if fragment.is_some() {
            let (stage, fault) = (ShaderStage::Fragment, Fault::Output);
            sites.push(Site { number: 0, stage, fault, is_proven: false, is_tested: true, subject: Subject::Outputs });
        }
        sites.sort_by_key(|it| (it.fault != Fault::Unset, it.fault != Fault::Lookup));
        sites.iter_mut().zip(1..).for_each(|(site, number)| site.number = number);
        (plan.sites, plan.outputs, plan.guards, plan.size) = (sites, outputs, guards, size);
        if plan.sites.len() < NO_SITE as usize { Ok(plan) } else { Err("a shader has too many operations to guard") }
    }

    /// Whether the shaders themselves may make a result undefined.
    pub fn has_operations(&self) -> bool {
        self.sites.iter().any(|it| it.fault != Fault::Output && !it.is_proven)
            || self.shader(ShaderStage::Fragment).is_some_and(sites::may_overflow)
    }

    /// Whether both have one cause: they are of one operation, use the same index in the same array, or stray from one
    /// texture. A value that is too large for 16 bits makes others so.
    pub fn are_alike(&self, a: &Site, b: &Site) -> bool {
        let (Subject::Operation(first), Subject::Operation(second)) = (a.subject, b.subject) else {
            return a.number == b.number
                || (a.stage == b.stage && a.fault.is_of_precision() && b.fault.is_of_precision());
        };
        let are_indices = (a.fault, b.fault) == (Fault::Index, Fault::Index);
        let shader = self.shader(a.stage).filter(|_| a.stage == b.stage);
        let are_texels = a.fault == b.fault && matches!(a.fault, Fault::Texel(_) | Fault::ImageTexel(_));
        shader.is_some_and(|shader| {
            let texture = |call: ExprId| shader.root(shader[call].kind.operands().next()?);
            first == second
                || (are_indices && shader.is_spelt_alike(first, second))
                || (are_texels && texture(first) == texture(second))
        })
    }

    pub fn site(&self, number: u32) -> Option<&Site> {
        self.sites.get((number as usize).checked_sub(1)?)
    }

    pub fn source(&self, stage: ShaderStage) -> Option<&Arc<Source>> {
        self.sources.iter().find(|source| source.stage() == Some(stage))
    }

    pub(super) fn shader(&self, stage: ShaderStage) -> Option<&Shader> {
        self.source(stage)?.shader()
    }

    /// A vertex shader reports through the fragment shader, so no other stage may lie between them.
    pub fn rewrites(&self, stage: ShaderStage) -> bool {
        match stage {
            ShaderStage::Vertex => {
                self.sources.iter().all(|it| matches!(it.stage(), Some(ShaderStage::Vertex | ShaderStage::Fragment)))
            }
            other => matches!(other, ShaderStage::Fragment | ShaderStage::Compute),
        }
    }
}
