use crate::evidence::Undefined;
use crate::rules::prelude::*;
use crate::state::vector_text;
use glwhy_glsl::sanitize::Fault;

rule! {
    /// A shader's index or texel lies outside its array, texture or image, and that bears on an output.
    ///
    /// What is read there is undefined: zero on one driver, a neighbour or NaN on another, so even a weight of zero does
    /// not make it safe. A write may land anywhere. `texelFetch` takes no notice of the wrap mode. `imageLoad` gives
    /// zero, so that is a warning. Nothing is reported in a context with robust access.
    ///
    /// ## Fix
    /// Test or clamp the index before using it.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *ramp = "const float ramp[3] = float[](0.2, 0.5, 0.9);";
    /// -use_colour(ramp, "vec4(vec3(ramp[int(uv.x * 4.0)]), 1.0)");
    /// +use_colour(ramp, "vec4(vec3(ramp[min(int(uv.x * 4.0), 2)]), 1.0)");
    ///  triangle();
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > reads out of range: the index is 3, and `ramp` has 3 elements
    "shader-access-out-of-range": Error,
    OnUndefined(check),
}

fn check(found: &Undefined) -> Option<Diagnosis> {
    let description = &found.description;
    let (text, [whole, part, ..]) = (&description.text, &description.operands[..]) else { return None };
    let sides = match found.site.fault {
        Fault::Texel(sides) | Fault::ImageTexel(sides) => usize::from(sides),
        Fault::Index => {
            let verb = if description.writes { "writes" } else { "reads" };
            let length = counted(found.operands[1], if description.is_array { "element" } else { "part" });
            // It has come back as a float.
            let about = if found.operands[0].abs() > 16_777_216.0 { "about " } else { "" };
            let index = format!("{about}{}", found.operands[0]);
            let message = format!("`{text}` {verb} out of range: the index is {index}, and `{whole}` has {length}");
            let help = format!("test `{part}` first, or keep it between 0 and {}", (found.operands[1] - 1.0).max(0.0));
            return Some(found.diagnosis(message, [found.operand_is(1, 0)]).help(help));
        }
        _ => return None,
    };
    let (place, size) = found.operands[..2 * sides].split_at(sides);
    let place = if sides == 1 { place[0].to_string() } else { vector_text(place.iter().copied()) };
    let (facts, level) =
        ([Some(format!("`{part}` is {place}"))], found.operands.get(2 * sides).filter(|&&it| it != 0.0));
    let bound = match (level, size.iter().map(f32::to_string).collect::<Vec<_>>().join(" x ")) {
        (Some(level), _) if size.contains(&0.0) => format!("`{whole}` has no level {level}"),
        (Some(level), size) => format!("texel {place} is outside level {level} of `{whole}`, whose size is {size}"),
        (None, size) => format!("texel {place} is outside `{whole}`, whose size is {size}"),
    };
    let is_image = description.function == "imageLoad";
    let (result, measure) =
        if is_image { ("GL gives zero", "imageSize") } else { ("the result is undefined", "textureSize") };
    let diagnosis =
        found.diagnosis(format!("`{}` reads out of range, where {result}: {bound}", description.function), facts);
    let diagnosis =
        diagnosis.help(format!("test the coordinates first, or clamp them between 0 and {measure}(...) - 1"));
    Some(if is_image { diagnosis.severity(Severity::Warning) } else { diagnosis })
}
