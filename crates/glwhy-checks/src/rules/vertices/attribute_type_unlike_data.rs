use super::layout::describe;
use crate::rules::prelude::*;
use crate::state::{Attribute, Fetch};

rule! {
    /// An attribute's `type` is not the type of the numbers in its buffer.
    ///
    /// GL does not know what a buffer holds, and reads its bytes as it is told. Doubles or integers that are read as
    /// floats give nonsense. NumPy makes such arrays unless it is given `dtype=numpy.float32`.
    ///
    /// ## Fix
    /// Store the data as 32-bit floats, or pass the type that it has.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -double corners[] = {-0.8, -0.8, 0.8, -0.8, 0, 0.8};
    /// +float corners[] = {-0.8, -0.8, 0.8, -0.8, 0, 0.8};
    ///  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) is described as GL_FLOAT, but buffer 1 seems to hold 64-bit doubles
    ///
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    /// -int corners[] = {0, 0, 1, 0, 0, 1};
    /// +float corners[] = {0, 0, 1, 0, 0, 1};
    ///  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > but buffer 1 seems to hold 32-bit integers
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -double corners[] = {-0.5, -0.5, 0.5, -0.5, 0, 0.5};
    /// +float corners[] = {-0.5, -0.5, 0.5, -0.5, 0, 0.5};
    ///  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLES, 0, sizeof corners / (2 * sizeof(float)));
    /// ```
    /// > but buffer 1 seems to hold 64-bit doubles
    "attribute-type-unlike-data": Warning,
    OnDraw(check),
}

/// How many elements are looked at.
const SAMPLE: u64 = 8;

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.fetches().iter().find_map(|fetch| {
        let attribute = &fetch.attribute;
        let is_judged = matches!(attribute.component_type, GL_FLOAT | GL_DOUBLE | GL_INT | GL_UNSIGNED_INT);
        if !is_judged || attribute.integer || (attribute.normalized && attribute.component_type != GL_FLOAT) {
            return None;
        }
        let (first, used) = elements_used(draw, fetch)?;
        let start = attribute.end_of(first) - attribute.bytes();
        let end = attribute.end_of(first + used.min(SAMPLE) - 1).min(fetch.size);
        let bytes = draw.bytes_in(fetch.buffer.name, start, end.checked_sub(start)?.min(1024))?;
        let is_twice_as_long = fetch.size == (first + used).saturating_mul(attribute.stride).saturating_mul(2);
        // A count that was worked out from the buffer's size hides that, but no mesh has every other number at 0.
        let is_mesh = || {
            used >= 6
                && draw.call.uint(Arg::Mode) == Some(GL_TRIANGLES)
                && fetch.is_per_vertex()
                && draw.fetches().len() == 1
        };
        let has_low_zeros = || {
            let whole = draw.bytes_in(fetch.buffer.name, start, (fetch.size - start).min(1024))?;
            // Floats from 0 to 1 with zeros between, such as translucent black, make only tiny doubles.
            let is_sizeable = whole.as_chunks().0.iter().any(|double| f64::from_ne_bytes(*double).abs() >= 0.01);
            Some(is_sizeable && whole.chunks(8).all(|double| double.starts_with(&[0; 4])))
        };
        let are_short_doubles = bytes.starts_with(&[0; 4]) && (is_twice_as_long || is_mesh()) && has_low_zeros()?;
        let (held, values) = guess(attribute, &bytes, is_twice_as_long, are_short_doubles)?;
        if draw.vertex_stage_may_use(&["floatBitsToInt", "floatBitsToUint", "intBitsToFloat", "uintBitsToFloat"]) {
            return None;
        }
        let described = name_in(Group::VertexAttribPointerType, attribute.component_type);
        let seen = attribute.decode(&bytes)?.map(f64::from);
        let diagnosis = Diagnosis::new(format!(
            "{attribute} is described as {described}, but {} seems to hold {held}",
            fetch.buffer
        ))
        .note(format!(
            "as {described} the data starts {}; as {held} it starts {}",
            show(attribute, &seen),
            show(attribute, &values)
        ))
        .note(describe(attribute))
        .caused_by(draw.described_by(attribute), format!("described as {described} here"))
        .related(fetch.buffer.history().and_then(|object| object.filled.as_ref()), "filled here")
        .about(draw.input_subject());
        Some(
            diagnosis
                .help("store the data as 32-bit floats and pass GL_FLOAT, or pass the type that the data has")
                .tried(Trial::of_attribute(attribute)),
        )
    })
}

/// The first element that the draw uses, and how many from there.
fn elements_used(draw: &Draw, fetch: &Fetch) -> Option<(u64, u64)> {
    let reach = draw.reaches().first()?;
    if !fetch.is_per_vertex() {
        return Some((reach.batch.base_instance, reach.batch.instances.div_ceil(fetch.attribute.divisor.into())));
    }
    Some((reach.lowest.try_into().ok()?, (reach.highest - reach.lowest + 1) as u64))
}

fn is_plausible(value: f64) -> bool {
    value == 0.0 || (1e-5..1e7).contains(&value.abs())
}

fn is_absurd(value: f64) -> bool {
    value != 0.0 && !(1e-20..1e15).contains(&value.abs())
}

/// What the bytes would make sense as, if they make none as described, and their values as that.
fn guess(
    attribute: &Attribute,
    bytes: &[u8],
    is_twice_as_long: bool,
    are_short_doubles: bool,
) -> Option<(&'static str, Vec<f64>)> {
    let own = |reading: &Attribute| -> Vec<f64> {
        let starts = (0..SAMPLE).map_while(|at| reading.decode(bytes.get((at * attribute.stride) as usize..)?));
        starts.flat_map(|value| value.into_iter().take(attribute.components() as usize).map(f64::from)).collect()
    };
    let read_as = |component_type| own(&Attribute { component_type, normalized: false, ..attribute.clone() });
    let makes_sense = |values: &[f64]| {
        values.iter().filter(|&&it| it != 0.0).count() >= 2 && values.iter().all(|&it| is_plausible(it))
    };
    let doubles: Vec<f64> = bytes.as_chunks().0.iter().map(|word| f64::from_ne_bytes(*word)).collect();
    let floats: Vec<f64> = bytes.as_chunks().0.iter().map(|word| f32::from_ne_bytes(*word).into()).collect();
    match attribute.component_type {
        GL_FLOAT => {
            let values = own(attribute);
            // The low half of a double such as 0.9 is one digit over and over.
            let repeats = |it: f64| matches!((it as f32).to_be_bytes(), [a, b, c, _] if a != 0 && a == b && b == c);
            let longs: Vec<f64> = bytes.as_chunks().0.iter().map(|word| i64::from_ne_bytes(*word) as f64).collect();
            if makes_sense(&doubles)
                && (are_short_doubles || values.iter().any(|&it| is_absurd(it) || (!is_plausible(it) && repeats(it))))
            {
                Some(("64-bit doubles", doubles))
            } else if !values.iter().all(|&it| it == 0.0 || is_absurd(it)) {
                None
            } else if is_twice_as_long && makes_sense(&longs) && values.iter().any(|&it| it != 0.0) {
                Some(("64-bit integers", longs))
            } else {
                // The NaN that 0 / 0 gives on x86 has the bits of a plausible integer.
                let is_nan = |values: &[f64]| values.contains(&f64::from(0xFFC0_0000_u32 as i32));
                Some(("32-bit integers", read_as(GL_INT))).filter(|(_, it)| makes_sense(it) && !is_nan(it))
            }
        }
        GL_DOUBLE => {
            let is_wrong =
                doubles.iter().any(|&it| is_absurd(it)) && own(attribute).iter().any(|&it| !is_plausible(it));
            (is_wrong && makes_sense(&floats)).then_some(("32-bit floats", floats))
        }
        _ => Some(("32-bit floats", read_as(GL_FLOAT))).filter(|(_, values)| makes_sense(values)),
    }
}

fn show(attribute: &Attribute, values: &[f64]) -> String {
    let shown = values.iter().take(attribute.components() as usize).map(|&value| format!("{:?}", value as f32));
    format!("({})", shown.collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(component_type: u32, bytes: &[u8], is_twice_as_long: bool) -> Option<&'static str> {
        let attribute = Attribute { size: 2, component_type, stride: 8, ..Attribute::default() };
        guess(
            &attribute,
            bytes,
            is_twice_as_long,
            is_twice_as_long && bytes.chunks(8).all(|it| it.starts_with(&[0; 4])),
        )
        .map(|(held, _)| held)
    }

    #[test]
    fn data_is_told_by_its_values() {
        let floats = [-1f32, -1.0, 1.0, -1.0, 0.0, 1.0].map(f32::to_ne_bytes).concat();
        assert_eq!(guessed(GL_FLOAT, &floats, true), None);
        assert_eq!(guessed(GL_INT, &floats, false), Some("32-bit floats"));
        let halves = [-0.5f64, -0.5, 0.5].map(f64::to_ne_bytes).concat();
        assert_eq!(guessed(GL_FLOAT, &halves, true), Some("64-bit doubles"));
        let ints = [-1i32, -1, 1, -1, 0, 1].map(i32::to_ne_bytes).concat();
        assert_eq!(guessed(GL_FLOAT, &ints, false), Some("32-bit integers"));
        assert_eq!(guessed(GL_INT, &ints, false), None);
        assert_eq!(guessed(GL_FLOAT, &[-1i64, -1, 1].map(i64::to_ne_bytes).concat(), true), Some("64-bit integers"));
        assert_eq!(guessed(GL_FLOAT, &[0; 24], true), None);
        assert_eq!(guessed(GL_FLOAT, &[-f32::NAN; 6].map(f32::to_ne_bytes).concat(), false), None);
    }
}
