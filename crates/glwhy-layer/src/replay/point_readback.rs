//! Finds `gl_Position` where there is no transform feedback: each vertex is drawn as a dot whose colour is a number.

use super::program_copy::{ProgramCopy, Sources};
use super::scratch::{Scratch, UNTOUCHED};
use super::undo::Undo;
use crate::base::sealing::Open;
use glwhy_checks::Draw;
use glwhy_checks::evidence::{Rect, Rgba, corners_of};
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;

const MOST_VERTICES: u64 = 96;

/// Red holds the sign and the exponent, and the other channels the fraction. `glwhy_dot` is the dot's x and y, then
/// 0 and 1: as uniforms, they keep the compiler from dropping the test for NaN.
const ENCODER: &str = "
uniform highp vec4 glwhy_dot;
uniform highp vec4 glwhy_part;
OUT highp vec4 glwhy_code;
void main() {
    glwhy_main();
    highp float value = glwhy_part.x > 0.5 ? gl_Position.x : glwhy_part.y > 0.5 ? gl_Position.y
        : glwhy_part.z > 0.5 ? gl_Position.z : gl_Position.w;
    highp float size = abs(value);
    highp float exponent = clamp(floor(log2(max(size, 1e-18))) + 2.0, -62.0, 62.0);
    highp float fraction = floor(min(size / exp2(exponent), 0.999) * 16777216.0);
    highp float high = floor(fraction / 65536.0);
    highp float middle = floor((fraction - high * 65536.0) / 256.0);
    highp float first = exponent + 63.0 + (value < 0.0 ? 128.0 : 0.0);
    glwhy_code = vec4(first, high, middle, fraction - high * 65536.0 - middle * 256.0) / 255.0;
    if (!(size < 1e18 * glwhy_dot.w) || !(value > glwhy_dot.z || value < glwhy_dot.w)) glwhy_code = vec4(1.0);
    gl_Position = vec4(glwhy_dot.xy, 0.0, 1.0);
    gl_PointSize = 1.0;
}
";

fn decode([first, high, middle, low]: Rgba) -> f32 {
    if first == u8::MAX {
        return f32::NAN;
    }
    let size = u32::from_be_bytes([0, high, middle, low]) as f32 * 2f32.powi(i32::from(first & 0x7F) - 63 - 24);
    if first & 0x80 == 0 { size } else { -size }
}

/// Renames the shader's `main`, and adds one that calls it.
fn rewritten(draw: &Draw) -> Option<Sources> {
    let mut sources = Sources::of(draw)?;
    let [(ShaderStage::Vertex, text)] = sources.stages.as_mut_slice() else { return None };
    *text = match draw.stage(ShaderStage::Vertex) {
        Some(shader) => shader.source.open().text_with_main_named("glwhy_main")?,
        // The stand-in for fixed function.
        None => text.replacen("main", "glwhy_main", 1),
    };
    let (output, input) = if sources.version.at_least(130, 300) { ("out", "in") } else { ("varying", "varying") };
    let encoder = ENCODER.replace("OUT", output);
    text.push_str(&if sources.version.es { encoder } else { encoder.replace("highp", "") });
    Some(sources.with_fragment(&format!("{input} vec4 glwhy_code;"), "glwhy_code"))
}

/// The vertices of each primitive, in turn.
fn assemble<T: Copy>(mode: u32, vertices: &[T]) -> Option<Vec<T>> {
    Some(match mode {
        GL_POINTS | GL_LINES | GL_TRIANGLES => vertices.chunks_exact(corners_of(mode)?).flatten().copied().collect(),
        GL_LINE_STRIP | GL_LINE_LOOP => vertices.windows(2).flatten().copied().collect(),
        GL_TRIANGLE_STRIP => vertices.windows(3).flatten().copied().collect(),
        GL_TRIANGLE_FAN => vertices.windows(2).skip(1).flat_map(|edge| [vertices[0], edge[0], edge[1]]).collect(),
        _ => return None,
    })
}

/// As [`capture`](super::feedback::capture), for the start of the first batch and its first instance. Blending and
/// the tests must be lifted.
pub fn capture(undo: &Undo, draw: &Draw) -> Option<(usize, Vec<[f32; 4]>, bool)> {
    let call = draw.decode_draw(&draw.call)?;
    let batch = call.live_batches().next().filter(|batch| batch.base_instance == 0)?;
    let vertices = draw.vertices(&call, batch, MOST_VERTICES).filter(|vertices| !vertices.is_empty())?;
    let copy = ProgramCopy::new(undo, draw, &rewritten(draw)?, false)?;
    let (dot, part) = (copy.location("glwhy_dot")?, copy.location("glwhy_part")?);
    let scratch = Scratch::new(undo, Rect::sized(4, vertices.len() as i32), GL_RGBA8)?;

    let (gl, mut undo, old) = (undo.gl, undo.nested(), draw.viewport_rect()?);
    // SAFETY: `Undo`'s promise.
    let set_viewport = move |to: Rect| unsafe { gl.Viewport(to.x, to.y, to.width, to.height) };
    set_viewport(scratch.area);
    undo.later(move || set_viewport(old));
    let centre = |at: usize, of: usize| (at as f32 + 0.5) / of as f32 * 2.0 - 1.0;
    let codes = scratch
        .paint(UNTOUCHED, &|| {
            for (row, &vertex) in vertices.iter().enumerate() {
                for axis in 0..4 {
                    let chosen: [f32; 4] = std::array::from_fn(|at| f32::from(at == axis));
                    // SAFETY: `Undo`'s promise. The draw itself fetches this vertex from the same arrays.
                    unsafe {
                        gl.Uniform4f(dot, centre(axis, 4), centre(row, vertices.len()), 0.0, 1.0);
                        gl.Uniform4fv(part, 1, chosen.as_ptr());
                        gl.DrawArrays(GL_POINTS, vertex as i32, 1);
                    }
                }
            }
        })?
        .colours(scratch.area)?;
    if codes.contains(&UNTOUCHED) {
        return None;
    }
    let positions: Vec<[f32; 4]> = codes.as_chunks::<4>().0.iter().map(|row| row.map(decode)).collect();
    let is_whole = call.batches.len() == 1 && batch.instances == 1 && batch.count <= MOST_VERTICES;
    Some((corners_of(call.mode)?, assemble(call.mode, &positions)?, is_whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_stand_for_numbers() {
        assert_eq!([decode([65, 0x40, 0, 0]), decode([128 + 64, 0x60, 0, 0]), decode([5, 0, 0, 0])], [1.0, -0.75, 0.0]);
        assert!(decode([0xFF; 4]).is_nan());
    }

    #[test]
    fn strips_and_fans_become_triangles() {
        assert_eq!(assemble(GL_TRIANGLE_STRIP, &[0, 1, 2, 3]).unwrap(), [0, 1, 2, 1, 2, 3]);
        assert_eq!(assemble(GL_TRIANGLE_FAN, &[0, 1, 2, 3]).unwrap(), [0, 1, 2, 0, 2, 3]);
        assert_eq!(assemble(GL_TRIANGLES, &[0, 1, 2, 3]).unwrap(), [0, 1, 2]);
    }
}
