//! What a program needs of each limit.

use super::Ported;
use super::packing::rows_needed;
use super::sizes::{self, Leaf, Sizes, total};
use crate::ShaderStage::{self, *};
use crate::accepted::Accepted;
use crate::explanation::counted;
use crate::tree::{BlockId, Callee, ExprKind, Storage, Tokens, Type, VariableId};
use glwhy_report::ShaderLine;
use glwhy_target::{Api, Restriction};

/// No more of a demand's parts are quoted.
const MOST_QUOTED: usize = 3;

pub(crate) struct Demand {
    /// Such as `GL_MAX_VERTEX_ATTRIBS`, and the index of its value.
    pub limit: (String, usize),
    pub needed: i64,
    /// Such as "the vertex shader uses 10 attributes".
    pub words: String,
    /// The largest parts first.
    pub lines: Vec<ShaderLine>,
    pub help: &'static str,
    /// The limit on the sum over all stages, and what is counted.
    pub combined: Option<(&'static str, &'static str)>,
}

/// A declaration, and how much of a limit it takes.
type Part = (Tokens, String, u64);

const SHRINK: &str =
    "shrink the largest array, or move the data to a texture, or to a uniform block where there are those";
const OTHER_STORE: &str = "keep the data in a uniform block or a texture, or test the limit first";
const SIZE_BY_LIMIT: &str = "stay within the limit, or ask for it with glGetIntegerv and size the shader by that";

fn prefix(stage: ShaderStage) -> &'static str {
    match stage {
        Vertex => "GL_MAX_VERTEX",
        TessControl => "GL_MAX_TESS_CONTROL",
        TessEvaluation => "GL_MAX_TESS_EVALUATION",
        Geometry => "GL_MAX_GEOMETRY",
        Fragment => "GL_MAX_FRAGMENT",
        Compute => "GL_MAX_COMPUTE",
    }
}

/// Each shader is counted by itself, which is exact where a stage has one and too little where it has more.
pub(crate) fn demands(program: &[Ported]) -> Vec<Demand> {
    let mut all = Vec::new();
    for ported in program {
        let Some(accepted) = ported.accepted() else { continue };
        let sizes = Sizes::new(accepted.shader, !ported.target.has(Restriction::NoTrimmedArrays));
        let mut counter = Counter { accepted, sizes, packs: ported.target.api == Api::Es, demands: &mut all };
        counter.uniforms();
        counter.blocks();
        counter.inputs(program.iter().all(|it| matches!(it.source.stage(), Some(Vertex | Fragment))));
        counter.outputs();
        counter.layouts();
        counter.offsets();
    }
    all
}

struct Counter<'a> {
    accepted: Accepted<'a>,
    sizes: Sizes<'a>,
    /// Whether the limits are in vectors.
    packs: bool,
    demands: &'a mut Vec<Demand>,
}

impl<'a> Counter<'a> {
    fn limit(&self, ending: &str) -> String {
        format!("{}_{ending}", prefix(self.accepted.shader.stage))
    }

    fn active(&self, storage: Storage) -> Vec<VariableId> {
        let shader = self.accepted.shader;
        let is_own = |&id: &VariableId| shader[id].storage == storage && !shader[id].is_built_in();
        shader.variable_ids().filter(is_own).filter(|&id| self.sizes.is_active(id)).collect()
    }

    fn part(&self, id: VariableId, size: u64) -> Part {
        let variable = &self.accepted.shader[id];
        (variable.tokens.clone(), variable.name.to_string(), size)
    }

    fn parts(&self, leaves: &[(VariableId, Vec<Leaf>)], size: impl Fn(&[Leaf]) -> u64) -> Vec<Part> {
        leaves.iter().map(|(id, leaves)| self.part(*id, size(leaves))).collect()
    }

    fn leaves(&self, variables: &[VariableId], is_per_vertex: bool) -> Vec<(VariableId, Vec<Leaf<'a>>)> {
        variables.iter().map(|&id| (id, self.sizes.leaves(id, is_per_vertex))).collect()
    }

    /// Adds a demand that is the sum of its parts.
    fn sum(&mut self, limit: String, noun: &str, mut parts: Vec<Part>, help: &'static str) -> &mut Demand {
        let needed = total(parts.iter().map(|it| it.2));
        let amount = |count: u64| counted(count as usize, noun, &format!("{noun}s"));
        parts.retain(|it| it.2 > 0 && !it.0.is_empty());
        parts.sort_by_key(|it| std::cmp::Reverse((it.2, it.0.start)));
        let quote =
            |(tokens, name, size): Part| self.accepted.quote(tokens, format!("`{name}` takes {}", amount(size)));
        let lines = parts.into_iter().take(MOST_QUOTED).map(quote).collect();
        let words = format!("the {} shader uses {}", self.accepted.shader.stage, amount(needed));
        let needed = needed.try_into().unwrap_or(i64::MAX);
        self.demands.push_mut(Demand { limit: (limit, 0), needed, words, lines, help, combined: None })
    }

    /// Adds a demand that one place makes.
    fn single(&mut self, limit: (&str, usize), needed: i64, words: String, tokens: &Tokens) {
        let lines = Vec::from_iter((!tokens.is_empty()).then(|| self.accepted.quote(tokens.clone(), "")));
        let limit = (limit.0.to_owned(), limit.1);
        self.demands.push(Demand { limit, needed, words, lines, help: SIZE_BY_LIMIT, combined: None });
    }

    /// Counts in vectors where the target packs, and else in components.
    fn numbers(
        &mut self,
        [vectors, components]: [String; 2],
        what: &str,
        leaves: &[(VariableId, Vec<Leaf>)],
        help: &'static str,
    ) {
        let stage = self.accepted.shader.stage;
        if !self.packs || !matches!(stage, Vertex | Fragment) {
            self.sum(components, &format!("{what} component"), self.parts(leaves, sizes::components), help);
            return;
        }
        let rows = rows_needed(leaves.iter().flat_map(|it| sizes::pieces(&it.1)).collect());
        let parts = self.parts(leaves, |it| rows_needed(sizes::pieces(it)));
        let demand = self.sum(vectors, "vector", parts, help);
        demand.words = format!("the {stage} shader's {what}s pack into {rows} vectors");
        demand.needed = rows.try_into().unwrap_or(i64::MAX);
    }

    fn uniforms(&mut self) {
        let shader = self.accepted.shader;
        let plain: Vec<_> =
            self.active(Storage::Uniform).into_iter().filter(|&id| shader[id].block.is_none()).collect();
        let leaves = self.leaves(&plain, false);
        self.numbers([self.limit("UNIFORM_VECTORS"), self.limit("UNIFORM_COMPONENTS")], "uniform", &leaves, SHRINK);
        let samplers = self.limit("TEXTURE_IMAGE_UNITS").replace("FRAGMENT_", "");
        let few_samplers = match shader.stage {
            Fragment => "join textures in an array texture or an atlas, or draw in several passes",
            _ => "pass the data as attributes or uniforms, or test the limit first",
        };
        let kinds = [
            ("sampler", "sampler", samplers, "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS", few_samplers),
            (
                "image",
                "image",
                self.limit("IMAGE_UNIFORMS"),
                "GL_MAX_COMBINED_IMAGE_UNIFORMS",
                "read through a sampler, or write in a compute shader",
            ),
            (
                "atomic",
                "atomic counter",
                self.limit("ATOMIC_COUNTERS"),
                "GL_MAX_COMBINED_ATOMIC_COUNTERS",
                "count in a compute shader",
            ),
        ];
        for (kind, noun, limit, combined, help) in kinds {
            self.sum(limit, noun, self.parts(&leaves, |it| sizes::opaque(it, kind)), help).combined =
                Some((combined, noun));
        }
        let shared = self.leaves(&self.active(Storage::Shared), false);
        let bytes = self.parts(&shared, |it| sizes::components(it).saturating_mul(4));
        self.sum(
            self.limit("SHARED_MEMORY_SIZE"),
            "shared byte",
            bytes,
            "use smaller work groups, with smaller arrays",
        );
        for variable in plain.into_iter().map(|id| &shader[id]) {
            let bindings = match variable.ty.innermost() {
                Type::Opaque(name) if name.contains("sampler") => "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS",
                Type::Opaque(name) if name.contains("image") => "GL_MAX_IMAGE_UNITS",
                _ => "GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS",
            };
            self.numbered(&variable.qualifiers, &variable.name, ("binding", bindings));
            self.numbered(&variable.qualifiers, &variable.name, ("location", "GL_MAX_UNIFORM_LOCATIONS"));
        }
    }

    /// A `layout` item that counts from 0.
    fn numbered(&mut self, qualifiers: &crate::tree::Qualifiers, name: &str, (key, limit): (&str, &str)) {
        if let Some(number) = qualifiers.layout_value(key) {
            let needed = number.saturating_add(1);
            self.single(
                (limit, 0),
                needed,
                format!("`{name}` has {key} {number}, which needs {needed} of them"),
                &qualifiers.tokens,
            );
        }
    }

    fn blocks(&mut self) {
        let shader = self.accepted.shader;
        let kinds = [
            (
                Storage::Uniform,
                "uniform block",
                "UNIFORM_BLOCKS",
                "GL_MAX_COMBINED_UNIFORM_BLOCKS",
                "GL_MAX_UNIFORM_BUFFER_BINDINGS",
                "join some blocks into one",
            ),
            (
                Storage::Buffer,
                "storage block",
                "SHADER_STORAGE_BLOCKS",
                "GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS",
                "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS",
                OTHER_STORE,
            ),
        ];
        let bytes = sizes::std140(shader);
        for (storage, noun, ending, combined, bindings, help) in kinds {
            let mut active: Vec<BlockId> = self.active(storage).into_iter().filter_map(|id| shader[id].block).collect();
            active.dedup();
            let mut parts = Vec::new();
            for block in active.into_iter().map(|id| &shader[id]) {
                let (declared, size) = (&shader[block.members], bytes[block.members.index()].0);
                let name = declared.tokens.start..declared.tokens.start + 1;
                let count = block.instance.and_then(|id| shader[id].ty.length()).unwrap_or(1);
                parts.push((name.clone(), declared.name.to_string(), count.into()));
                self.numbered(&block.qualifiers, &declared.name, ("binding", bindings));
                if storage == Storage::Uniform && !block.qualifiers.has_layout("packed") {
                    let words = format!("the uniform block `{}` takes {size} bytes", declared.name);
                    self.single(("GL_MAX_UNIFORM_BLOCK_SIZE", 0), size.try_into().unwrap_or(i64::MAX), words, &name);
                }
            }
            self.sum(self.limit(ending), noun, parts, help).combined = Some((combined, noun));
        }
    }

    fn inputs(&mut self, has_two_stages: bool) {
        let (shader, inputs) = (self.accepted.shader, self.active(Storage::Input));
        let leaves = self.leaves(&inputs, !matches!(shader.stage, Vertex | Fragment));
        if shader.stage == Vertex {
            let help = "pack small attributes into one vec4, or move some to uniforms or a texture";
            self.sum("GL_MAX_VERTEX_ATTRIBS".into(), "attribute", self.parts(&leaves, sizes::locations), help);
            inputs.iter().for_each(|&id| {
                self.numbered(&shader[id].qualifiers, &shader[id].name, ("location", "GL_MAX_VERTEX_ATTRIBS"))
            });
        } else {
            let components =
                if has_two_stages { "GL_MAX_VARYING_COMPONENTS".into() } else { self.limit("INPUT_COMPONENTS") };
            let help = "pack small varyings into one vec4, or compute some in the later stage";
            self.numbers(["GL_MAX_VARYING_VECTORS".into(), components], "varying", &leaves, help);
        }
    }

    fn outputs(&mut self) {
        let shader = self.accepted.shader;
        for (name, limit) in [("gl_FragData", "GL_MAX_DRAW_BUFFERS"), ("gl_ClipDistance", "GL_MAX_CLIP_DISTANCES")] {
            let Some((id, last)) = shader.global(name).and_then(|id| Some((id, shader.uses(id).last()?))) else {
                continue;
            };
            let count = self.sizes.reached(id).filter(|_| !shader.version.es).unwrap_or(0) as i64;
            self.single((limit, 0), count, format!("it uses {count} elements of `{name}`"), &shader[last.whole].tokens);
        }
        if shader.stage == Fragment {
            let mut outputs = self.active(Storage::Output);
            outputs.retain(|&id| {
                shader[id].qualifiers.layout_value("index").unwrap_or(0) == 0
                    && !shader[id].qualifiers.has_layout("component")
            });
            let parts = self.parts(&self.leaves(&outputs, false), sizes::locations);
            self.sum(
                "GL_MAX_DRAW_BUFFERS".into(),
                "output",
                parts,
                "pack the values into fewer outputs, or draw in two passes",
            );
            outputs.iter().for_each(|&id| {
                self.numbered(&shader[id].qualifiers, &shader[id].name, ("location", "GL_MAX_DRAW_BUFFERS"))
            });
        }
    }

    fn layouts(&mut self) {
        const SIDES: [&str; 3] = ["local_size_x", "local_size_y", "local_size_z"];
        let items = SIDES.into_iter().zip(0..).map(|(key, at)| (key, ("GL_MAX_COMPUTE_WORK_GROUP_SIZE", at))).chain([
            ("max_vertices", ("GL_MAX_GEOMETRY_OUTPUT_VERTICES", 0)),
            ("invocations", ("GL_MAX_GEOMETRY_SHADER_INVOCATIONS", 0)),
            ("vertices", ("GL_MAX_PATCH_VERTICES", 0)),
        ]);
        for layout in &self.accepted.shader.defaults {
            let sides = SIDES.map(|key| layout.layout_value(key).unwrap_or(1));
            let group = sides.into_iter().fold(1, i64::saturating_mul);
            // One long side passes both limits, and is one mistake.
            if sides.iter().all(|&side| side < group) {
                let words = format!("a work group has {group} invocations");
                self.single(("GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS", 0), group, words, &layout.tokens);
            }
            for (key, limit) in items.clone() {
                layout
                    .layout_value(key)
                    .inspect(|&value| self.single(limit, value, format!("`{key}` is {value}"), &layout.tokens));
            }
            if let Some(vertices) = layout.layout_value("max_vertices") {
                let outputs = self.leaves(&self.active(Storage::Output), false);
                let each = total(outputs.iter().map(|it| sizes::components(&it.1))).try_into().unwrap_or(i64::MAX);
                let all = vertices.saturating_mul(each);
                let words = format!("{vertices} vertices of {each} components make {all}");
                self.single(("GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS", 0), all, words, &layout.tokens);
            }
        }
    }

    fn offsets(&mut self) {
        let shader = self.accepted.shader;
        for expr in &shader.exprs {
            let ExprKind::Call(Callee::BuiltIn(name), arguments) = &expr.kind else { continue };
            let is_whole = |it: &&crate::tree::ExprId| shader[**it].ty.shape().is_some_and(|it| it.scalar.is_integer());
            let offset = arguments
                .iter()
                .rfind(is_whole)
                .filter(|_| name.ends_with("Offset") && name.starts_with("tex") && !name.contains("Gather"));
            let Some(&offset) = offset else { continue };
            let is_made = matches!(shader[offset].kind, ExprKind::Call(Callee::Constructor, _));
            let parts = shader[offset].kind.operands().filter(|_| is_made).chain([offset]);
            for value in parts.filter_map(|it| shader[it].value) {
                let limit = if value < 0.0 { "GL_MIN_PROGRAM_TEXEL_OFFSET" } else { "GL_MAX_PROGRAM_TEXEL_OFFSET" };
                self.single(
                    (limit, 0),
                    value as i64,
                    format!("`{name}` has an offset of {value}"),
                    &shader[offset].tokens,
                );
            }
        }
    }
}
