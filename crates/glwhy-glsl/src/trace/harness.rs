//! The text of a traced copy.

use super::instrument::Instrumenter;
use super::protocol::{MOST_COMPUTE_SLOTS, REQUEST_NAME, STORAGE_NAME};
use super::site::{Kind, Site};
use crate::flow::Shader;
use crate::language::Version;
use crate::rewrite::{Edits, FUEL, expand, keep_outputs, limit_loops, may_use_pointers, raise_precision, reads_target};
use crate::{ShaderStage, Source};
use std::sync::Arc;

/// A discarded fragment runs on with no fuel, and records nothing more.
const COMMON: &str = "
float glwhy_count = 0.0, glwhy_step = 1.0, glwhy_fuel = $FUEL;
bool glwhy_is_spent(float cost) { glwhy_fuel -= cost; return glwhy_fuel < 0.0; }
void glwhy_discard(float mark) { glwhy_step = 0.0; glwhy_fuel = -1.0; }
";

const ONE_SLOT: &str = "
vec4 glwhy_slot = vec4(0.0);
void glwhy_put(vec4 v) { glwhy_slot = glwhy_count == glwhy_request.x ? v : glwhy_slot; glwhy_count += glwhy_step; }
vec4 glwhy_answer(float depth) {
    float ending = glwhy_step == 0.0 ? 1.0 : glwhy_fuel < 0.0 ? 2.0 : 0.0;
    return glwhy_request.x < 0.0 ? vec4(glwhy_count, ending, depth, 1.0) : glwhy_slot;
}
";

const COLOUR: &str = "
bool glwhy_is_nan(float v) { return $IS_NAN; }
$BYTES
vec4 glwhy_as_colour(vec4 v) {
    float part = glwhy_request.y;
    return part < 0.0 ? v : glwhy_bytes(part == 0.0 ? v.x : part == 1.0 ? v.y : part == 2.0 ? v.z : v.w);
}
";

const COMPUTE: &str = "
layout(std430, binding = $BINDING) buffer $STORAGE { uint invocation, count; vec4 slots[]; } glwhy_trace;
uint glwhy_invocation = 0u;
bool glwhy_is_traced = false;
void glwhy_put(vec4 v) {
    if (glwhy_is_traced && glwhy_count < $MOST_SLOTS) glwhy_trace.slots[int(glwhy_count)] = v;
    glwhy_count += 1.0;
}
ivec3 glwhy_stores_to(float site, ivec3 texel) {
    if (site == glwhy_request.w && texel == ivec3(glwhy_request.xyz)) atomicMin(glwhy_trace.invocation, glwhy_invocation);
    return texel;
}
ivec2 glwhy_stores_to(float site, ivec2 texel) { return glwhy_stores_to(site, ivec3(texel, int(glwhy_request.z))).xy; }
int glwhy_stores_to(float site, int texel) { return glwhy_stores_to(site, ivec2(texel, 0)).x; }
";

const COMPUTE_MAIN: &str = "
uvec3 glwhy_grid = gl_NumWorkGroups * gl_WorkGroupSize;
glwhy_invocation = (gl_GlobalInvocationID.z * glwhy_grid.y + gl_GlobalInvocationID.y) * glwhy_grid.x + gl_GlobalInvocationID.x;
glwhy_is_traced = glwhy_request.w < 0.0 && glwhy_invocation == glwhy_trace.invocation;
$RUN
if (glwhy_is_traced) glwhy_trace.count = uint(glwhy_count);
";

/// The traced copy of one shader.
pub struct Tracer {
    pub(super) source: Arc<Source>,
    pub(super) sites: Vec<Site>,
    pub text: String,
    /// For a vertex or geometry shader, which then draws a point in the middle of the viewport: the fragment shader.
    pub fragment: Option<String>,
    /// How often a geometry shader runs for each primitive.
    pub invocations: u32,
}

fn head(version: Version) -> String {
    let precision = if version.es { "precision highp float;\nprecision highp int;\n" } else { "" };
    format!("{precision}uniform vec4 {REQUEST_NAME};\n")
}

fn colour_output(version: Version) -> &'static str {
    if version.at_least(130, 300) { "out vec4 glwhy_colour;\n" } else { "" }
}

fn fragment_showing(version: Version, declarations: &str, slot: &str) -> String {
    let (directive, head, output) = (version.directive(), head(version), colour_output(version));
    let main = format!("void main() {{ $COLOUR = glwhy_as_colour({slot}); }}\n");
    expand(&format!("{directive}\n{head}{COLOUR}{declarations}{output}{main}"), version)
}

impl Tracer {
    /// `binding` is a storage binding point that a compute shader does not use. The error is the rest of "no values,
    /// because".
    pub fn new(source: Arc<Source>, binding: u32) -> Result<Self, &'static str> {
        let shader = source.shader().ok_or("its shader is not understood")?;
        let main = shader.main().filter(|_| !shader.is_partial()).ok_or("its stage has several shaders")?;
        if may_use_pointers(shader) {
            return Err("its shader may use handles or pointers");
        } else if reads_target(shader) {
            return Err("its fragment shader reads its target");
        } else if matches!(shader.stage, ShaderStage::TessControl | ShaderStage::TessEvaluation) {
            return Err("tessellation shaders are not traced");
        }
        let (stage, version, mut instrumenter) = (shader.stage, shader.version, Instrumenter::new(shader));
        let first = instrumenter.record_globals();
        let last = if stage == ShaderStage::Geometry { String::new() } else { instrumenter.record_outputs(None) };
        let Instrumenter { mut edits, sites, recorders, .. } = instrumenter;
        limit_loops(shader, &mut edits);
        raise_precision(shader, &mut edits);
        edits.replace(shader[main].name_token, "glwhy_main");

        let invocations = shader.defaults.iter().find_map(|it| it.layout_value("invocations")).unwrap_or(1) as u32;
        let (helpers, body) = stage_parts(shader, invocations, &mut edits);
        let flat = if version.at_least(130, 300) { "flat " } else { "" };
        let reports = matches!(stage, ShaderStage::Vertex | ShaderStage::Geometry);
        let declarations = if reports { format!("{flat}$OUT vec4 glwhy_report;\n") } else { String::new() };
        let own =
            [&head(version), COMMON, &helpers, &declarations].concat() + &recorders.into_values().collect::<String>();
        let words = [
            ("$FUEL", format!("{FUEL}.0")),
            ("$BINDING", binding.to_string()),
            ("$STORAGE", STORAGE_NAME.to_owned()),
            ("$MOST_SLOTS", format!("{MOST_COMPUTE_SLOTS}.0")),
        ];
        let mut text: String = shader.directives.iter().map(|line| format!("{line}\n")).collect();
        text += &words.iter().fold(expand(&own, version), |text, (name, value)| text.replace(name, value));
        edits.print(shader, &mut text);
        text += if stage == ShaderStage::Fragment { colour_output(version) } else { "" };
        text += &format!(
            "void main() {{ {} }}\n",
            expand(&body, version).replace("$RUN", &format!("{first} glwhy_main(); {last}"))
        );
        let fragment =
            reports.then(|| fragment_showing(version, &format!("{flat}$IN vec4 glwhy_report;\n"), "glwhy_report"));
        Ok(Self { source, sites, text, fragment, invocations })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The sites that a [`Request::Search`](super::protocol::Request::Search) can name.
    pub fn stores(&self) -> impl Iterator<Item = u32> {
        self.sites.iter().filter_map(|site| match site.kind {
            Kind::Store { texel, .. } => Some(texel as u32),
            _ => None,
        })
    }
}

/// What goes before the shader's code, and the body of the new `main`.
fn stage_parts(shader: &Shader, invocations: u32, edits: &mut Edits) -> (String, String) {
    // Not at a depth of 0, which `glClipControl` may make the near plane.
    const POINT: &str = "$RUN glwhy_report = glwhy_answer(0.0); gl_Position = vec4(0.0, 0.0, 0.5, 1.0);";
    match shader.stage {
        ShaderStage::Fragment => {
            let is_written = |name: &&str| shader.global(name).is_some_and(|it| shader.is_written(it));
            let depth = ["gl_FragDepth", "gl_FragDepthEXT"].into_iter().find(is_written).unwrap_or("gl_FragCoord.z");
            let helpers = [ONE_SLOT, COLOUR, &keep_outputs(shader, edits)].concat();
            (helpers, format!("$RUN $COLOUR = glwhy_as_colour(glwhy_answer({depth}));"))
        }
        ShaderStage::Geometry => {
            for tokens in shader.defaults.iter().filter(|it| it.has("out")).map(|it| &it.tokens) {
                tokens.clone().for_each(|token| edits.replace(token, ""));
                edits.replace(tokens.start, "layout(points, max_vertices = 1) out");
            }
            let choice = if invocations > 1 { "if (gl_InvocationID == int(glwhy_request.z))" } else { "" };
            (ONE_SLOT.to_owned(), format!("{POINT} {choice} EmitVertex();"))
        }
        ShaderStage::Compute => (COMPUTE.to_owned(), COMPUTE_MAIN.to_owned()),
        // Elsewhere the host sets the size, and the shader may have declared that it has none.
        _ => (ONE_SLOT.to_owned(), format!("{POINT} {}", if shader.version.es { "gl_PointSize = 1.0;" } else { "" })),
    }
}
