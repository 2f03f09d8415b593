//! The GLSL that every copy gets. What calls a built-in function goes before the shader's own code, which may hide it.

use super::protocol::{FUEL_AFTER_REPLACING, Mode, NO_SITE};
use crate::ShaderStage;
use crate::language::Version;
use crate::rewrite::{self, FUEL};

const COMMON: &str = "
uniform vec4 glwhy_task, glwhy_change, glwhy_view;
float glwhy_first = $NO_SITE, glwhy_operand = 0.0, glwhy_fuel = $FUEL;
bool glwhy_chosen = false, glwhy_is_changed = false, glwhy_pending = false;
bool glwhy_choose(float site) {
    glwhy_chosen = site >= glwhy_change.x && site <= glwhy_change.y;
    if (glwhy_chosen) { glwhy_fuel = min(glwhy_fuel, $LATER_FUEL); glwhy_is_changed = true; }
    return glwhy_chosen;
}
void glwhy_note(float site, float operand) {
    if (site > glwhy_task.y && site < glwhy_first) { glwhy_first = site; glwhy_operand = operand; }
}
bool glwhy_fault(float site, float operand) {
    glwhy_note(site, operand);
    return glwhy_choose(site) || $IS_CALM;
}
float glwhy_real() { return glwhy_chosen ? glwhy_change.z : 0.5; }
int glwhy_whole() { return glwhy_chosen ? int(glwhy_change.w) : 1; }
float glwhy_unset_real(float site) { return glwhy_choose(site) ? glwhy_change.z : 0.0; }
int glwhy_unset_whole(float site) { return glwhy_choose(site) ? int(glwhy_change.w) : 0; }
bool glwhy_is_spent(float cost) { glwhy_fuel -= cost; return glwhy_fuel < 0.0; }
bool glwhy_is_asked() { return glwhy_first == glwhy_task.y + 1.0; }
bool glwhy_is_nan(float v) { return $IS_NAN; }
";

const VERTEX: &str = "
$OUT vec2 glwhy_report;
vec4 glwhy_dot(float vertex) {
    float mode = glwhy_task.x;
    bool shows = mode == $VertexSites ? glwhy_first < $NO_SITE : mode == $Captured ? glwhy_is_changed : glwhy_is_asked();
    float pixel = mode == $VertexSites ? glwhy_first : mode == $VertexOperand ? 0.0 : mod(vertex, $NO_SITE);
    return vec4(shows && glwhy_fuel >= 0.0 ? (pixel + 0.5) / $NO_SITE * 2.0 - 1.0 : 4.0, 0.0, 0.5, 1.0);
}
";

/// `glwhy_level` folds an unclamped value into 0 to 1.
const FRAGMENT: &str = "
uniform vec4 glwhy_used, glwhy_unclamped;
bool glwhy_is_kept_odd = false;
bool glwhy_has_nan(vec4 v) { return glwhy_is_nan(v.x) || glwhy_is_nan(v.y) || glwhy_is_nan(v.z) || glwhy_is_nan(v.w); }
$BYTES
float glwhy_level(float v, float used, float unclamped) {
    if (used == 0.0) return 1.0;
    if (glwhy_is_nan(v) || (unclamped != 0.0 && abs(v) > 3.4e38)) {
        glwhy_is_kept_odd = glwhy_is_kept_odd || unclamped != 0.0;
        return glwhy_view.y;
    }
    if (unclamped == 0.0) return clamp(v, 0.0, 1.0);
    return abs(fract(sign(v) * log2(1.0 + abs(v)) * 0.25 + 0.25) * 2.0 - 1.0);
}
vec4 glwhy_finish(vec4 c, vec2 vertex) {
    float mode = glwhy_task.x, high = floor(glwhy_first / 256.0);
    bool shows = mode == $FragmentOperand ? glwhy_is_asked()
        : mode >= $Picture || glwhy_first < $NO_SITE || (mode == $Any && vertex.x > 0.0);
    vec4 result = vec4(high, glwhy_first - high * 256.0, 255.0, 255.0) / 255.0;
    if (mode > $Picture) result = vec4(1.0 / 255.0);
    if (mode == $FragmentOperand || mode == $VertexOperand) result = glwhy_bytes(mode > $Picture ? vertex.y : glwhy_operand);
    if (mode == $Captured) c = vec4(vertex.y);
    if (mode == $Picture || mode == $Captured) {
        result = vec4(glwhy_level(c.x, glwhy_used.x, glwhy_unclamped.x), glwhy_level(c.y, glwhy_used.y, glwhy_unclamped.y),
            glwhy_level(c.z, glwhy_used.z, glwhy_unclamped.z), glwhy_level(c.w, glwhy_used.w, glwhy_unclamped.w));
        if (glwhy_is_kept_odd) result.w = glwhy_view.y;
    }
    if (!shows || glwhy_fuel < 0.0 || (glwhy_view.w != 0.0 && c.w <= 0.0)) discard;
    return result;
}
";

/// A discard counts as another path only for a derivative. Nearly all alpha-tested materials have a lookup after one.
pub const QUADS: &str = "
void glwhy_compare_visits(float site, float visits, bool minds_discard) {
    float spread = fwidth(visits), stops = fwidth(glwhy_fuel < 0.0 ? 1.0 : 0.0);
    if (visits > 0.0 && spread > 0.0 && (minds_discard || stops == 0.0)) glwhy_note(site, 0.0);
}
";

/// A fragment shows the sum of what it stores in images, as one more output.
pub const FRAGMENT_STORES: &str = "
bool glwhy_is_inside = true;
uint glwhy_texel = 0u;
vec4 glwhy_images = vec4(0.0);
uint glwhy_mix(uint digest, uint word) { return digest; }
vec4 glwhy_stored(vec4 v, int channels, bool is_clamped) {
    for (int i = 0; i < 4; i++) if (i < channels && glwhy_is_inside) glwhy_images[i] += is_clamped && abs(v[i]) > 1.0 ? 1.0 : v[i];
    return v;
}
ivec4 glwhy_stored(ivec4 v, int channels, bool is_clamped) { glwhy_stored(vec4(v), channels, false); return v; }
uvec4 glwhy_stored(uvec4 v, int channels, bool is_clamped) { glwhy_stored(vec4(v), channels, false); return v; }
";

const COMPUTE: &str = "
uniform vec4 glwhy_used;
layout(std430, binding = $BINDING) buffer glwhy_Tally {
    uint site, count, invocation, asked, operand, x, y, z, digest, not_finite;
} glwhy_tally;
bool glwhy_is_inside = true;
uint glwhy_texel = 0u;
uint glwhy_mix(uint digest, uint word) { digest = (digest ^ word) * 2654435761u; return digest ^ (digest >> 15u); }
void glwhy_store(uvec4 bits, int channels) {
    uint digest = glwhy_texel;
    for (int i = 0; i < 4; i++) if (i < channels && glwhy_used[i] != 0.0) digest = glwhy_mix(digest + 1u, bits[i]);
    if (glwhy_is_inside && glwhy_task.x == $Picture) atomicAdd(glwhy_tally.digest, digest);
}
vec4 glwhy_stored(vec4 v, int channels, bool is_clamped) {
    uvec4 bits = floatBitsToUint(v);
    for (int i = 0; i < 4; i++) {
        bool is_odd = glwhy_is_nan(v[i]) || (!is_clamped && abs(v[i]) > 3.4e38);
        if (is_odd && i < channels && glwhy_is_inside && glwhy_task.x == $Picture) atomicAdd(glwhy_tally.not_finite, 1u);
        if (!is_odd && is_clamped) bits[i] = uint(clamp(v[i], -1.0, 1.0) * 127.0 + 127.5);
        if (!is_odd && !is_clamped && abs(v[i]) < 1e-6) bits[i] = 0u;
    }
    glwhy_store(bits, channels);
    return v;
}
ivec4 glwhy_stored(ivec4 v, int channels, bool is_clamped) { glwhy_store(uvec4(v), channels); return v; }
uvec4 glwhy_stored(uvec4 v, int channels, bool is_clamped) { glwhy_store(v, channels); return v; }
void glwhy_finish(uvec3 id, uvec3 grid) {
    uint invocation = (id.z * grid.y + id.y) * grid.x + id.x;
    if (glwhy_first == $NO_SITE || glwhy_fuel < 0.0) return;
    atomicMin(glwhy_tally.site, uint(glwhy_first));
    if (!glwhy_is_asked()) return;
    atomicAdd(glwhy_tally.count, 1u);
    atomicMin(glwhy_tally.invocation, invocation);
    if (invocation != glwhy_tally.asked) return;
    glwhy_tally.operand = floatBitsToUint(glwhy_operand);
    glwhy_tally.x = id.x; glwhy_tally.y = id.y; glwhy_tally.z = id.z;
}
";

/// Fills in the names that start with `$`.
pub fn expand(text: &str, stage: ShaderStage, version: Version) -> String {
    use Mode::*;
    let is_modern = version.at_least(130, 300);
    let is_calm = if stage == ShaderStage::Vertex {
        "glwhy_view.z != 0.0 || glwhy_task.x == $Any"
    } else {
        "glwhy_view.z != 0.0"
    };
    let words = [("$IS_CALM", is_calm), ("$VERTEX", if is_modern { "float(gl_VertexID)" } else { "-1.0" })];
    let modes = [Any, FragmentSites, FragmentOperand, Picture, VertexSites, VertexCount, VertexOperand, Captured];
    let limits = [("$NO_SITE", NO_SITE), ("$FUEL", FUEL), ("$LATER_FUEL", FUEL_AFTER_REPLACING)];
    let numbers =
        modes.map(|it| (format!("${it:?}"), it as u32)).into_iter().chain(limits.map(|it| (it.0.into(), it.1)));
    let text = words.into_iter().fold(rewrite::expand(text, version), |text, (name, value)| text.replace(name, value));
    numbers.fold(text, |text, (name, value)| text.replace(&name, &format!("{value}.0")))
}

/// `binding` is a storage binding point that the program does not use.
pub fn prologue(stage: ShaderStage, version: Version, binding: u32) -> String {
    let precision = if version.es { "precision highp float;\nprecision highp int;" } else { "" };
    let own = match stage {
        ShaderStage::Vertex => VERTEX.to_owned(),
        ShaderStage::Fragment => FRAGMENT.to_owned(),
        _ => COMPUTE.replace("$BINDING", &binding.to_string()),
    };
    expand(&[precision, COMMON, &own].concat(), stage, version)
}
