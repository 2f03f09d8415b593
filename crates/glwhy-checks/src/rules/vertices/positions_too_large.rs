use crate::evidence::Comparison;
use crate::rules::prelude::*;
use crate::state::number_text;

rule! {
    /// A mesh lies so far from the origin that floats cannot hold its shape.
    ///
    /// A float has about seven digits. At several million it moves in steps of a half, so a small shape in map
    /// coordinates turns jagged, and jumps as the camera moves. It is reported where one step is over two pixels wide.
    ///
    /// ## Fix
    /// Subtract a nearby origin from the positions and from the camera, in doubles, before they become floats.
    ///
    /// ## Example
    /// ```diff core33
    /// -const float east = 4512345;
    /// +const float east = 0;
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, 24, (float[]){east - 0.8f, -0.8f, east + 0.8f, -0.8f, east + 0.3f, 0.8f}, GL_STATIC_DRAW);
    ///  set_matrix(use(TRANSFORMED, FRAGMENT), "transform", (float[16]){[0] = 1, [5] = 1, [12] = -east, [15] = 1});
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) is too far from the origin for the precision of floats
    "positions-too-large": Warning,
    OnDraw(check),
}

/// Below this, a float's steps are finer than a thousandth.
const LARGE: f32 = 16_384.0;
const MOST_VERTICES: u64 = 256;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded().filter(|decoded| decoded.batches.len() == 1)?;
    let batch = decoded.live_batches().next().filter(|it| it.instances == 1 && it.count <= MOST_VERTICES)?;
    let is_float = |it: &&crate::state::Attribute| it.enabled && it.component_type == GL_FLOAT && it.divisor == 0;
    let mut positions = draw.attributes().iter().filter(is_float).filter(|it| draw.is_position(it));
    // A second input may hold the low digits, or widen a line.
    let attribute = positions.next().filter(|_| positions.next().is_none() && decoded.mode != GL_POINTS)?;
    let largest_of = |values: &[[f32; 4]]| values.iter().flatten().fold(0.0, |most: f32, it| most.max(it.abs()));
    let read = |limit| draw.attribute_values(attribute, &draw.vertices(decoded, batch, limit)?);
    read(1).filter(|first| largest_of(first) >= LARGE)?;
    let values = read(MOST_VERTICES)?;
    let span = |axis: usize| {
        let parts = || values.iter().map(|value| value[axis]);
        parts().fold(f32::MIN, f32::max) - parts().fold(f32::MAX, f32::min)
    };
    let (largest, size) = (largest_of(&values), (0..3).map(span).fold(0.0, f32::max));
    let step = Some(largest.next_up() - largest).filter(|&step| size > 0.0 && size < 512.0 * step)?;
    let is_coarse = move |it: &Comparison| {
        let pixels = it.as_is.bounds.width.max(it.as_is.bounds.height) as f32;
        if pixels * step / size > 2.0 { it.as_is.pixels } else { 0 }
    };
    let [largest, step, size] = [largest, step, size].map(number_text);
    Some(
        Diagnosis::new(format!("{attribute} is too far from the origin for the precision of floats"))
            .note(format!("near {largest} a float moves in steps of {step}, and the whole shape is {size} across"))
            .related(draw.attribute_buffer(attribute).and_then(|it| it.history()?.filled.as_ref()), "filled here")
            .about(draw.input_subject())
            .help(
                "subtract a nearby origin from the positions and the camera, in doubles, before making floats of them",
            )
            .tried(Trial::shows().at_stake(is_coarse).untried(Untried::Dropped)),
    )
}
