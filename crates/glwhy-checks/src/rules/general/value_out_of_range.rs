use crate::rules::prelude::*;
use Family as F;

rule! {
    /// A number is outside the fixed range that the specification gives it.
    ///
    /// The call is ignored, so the setting keeps the value that it had.
    ///
    /// ## Fix
    /// Clamp the value, or find where it is computed.
    ///
    /// ## Example
    /// ```diff core33
    /// -glPointSize(0.0f);
    /// +glPointSize(1.0f);
    /// ```
    /// > `size` is 0 in glPointSize, but it must be greater than 0
    ///
    /// ```diff compat21
    /// -glMaterialf(GL_FRONT, GL_SHININESS, 256.0f);
    /// +glMaterialf(GL_FRONT, GL_SHININESS, 128.0f);
    /// ```
    /// > GL_SHININESS is 256 in glMaterialf, but it must be from 0 to 128
    "value-out-of-range": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], check),
}

/// A condition, in words and as a test.
type Range = (&'static str, fn(f64) -> bool);

const POSITIVE: Range = ("greater than 0", |it| it > 0.0);
const NOT_NEGATIVE: Range = ("0 or more", |it| it >= 0.0);
const ZERO_OR_ONE: Range = ("0 or 1", |it| it == 0.0 || it == 1.0);

fn range_of_setting(family: Family, setting: u32) -> Option<Range> {
    Some(match (family, setting) {
        (_, GL_SHININESS | GL_SPOT_EXPONENT) => ("from 0 to 128", |it| (0.0..=128.0).contains(&it)),
        (_, GL_SPOT_CUTOFF) => ("from 0 to 90, or 180", |it| (0.0..=90.0).contains(&it) || it == 180.0),
        (_, GL_CONSTANT_ATTENUATION..=GL_QUADRATIC_ATTENUATION | GL_FOG_DENSITY) => NOT_NEGATIVE,
        (_, GL_POINT_SIZE_MIN..=GL_POINT_FADE_THRESHOLD_SIZE) => NOT_NEGATIVE,
        (F::TexEnv, GL_RGB_SCALE | GL_ALPHA_SCALE) => ("1, 2 or 4", |it| [1.0, 2.0, 4.0].contains(&it)),
        (_, GL_PACK_ALIGNMENT | GL_UNPACK_ALIGNMENT) => ("1, 2, 4 or 8", |it| [1.0, 2.0, 4.0, 8.0].contains(&it)),
        (F::PixelStore | F::FramebufferParameter, _) => NOT_NEGATIVE,
        (_, GL_TEXTURE_BASE_LEVEL | GL_TEXTURE_MAX_LEVEL) => NOT_NEGATIVE,
        (_, GL_TEXTURE_MAX_ANISOTROPY) => ("1 or more", |it| it >= 1.0),
        (_, GL_PATCH_VERTICES) => POSITIVE,
        (F::ProgramParameter, _) | (_, GL_COORD_REPLACE) => ("GL_FALSE or GL_TRUE", ZERO_OR_ONE.1),
        _ => return None,
    })
}

fn ranges_of_parameters(call: &Call) -> Vec<(&'static str, Range)> {
    let components = |words, test: fn(f64) -> bool| vec![("size", (words, test))];
    match call.family() {
        F::LineWidth => vec![("width", POSITIVE)],
        F::PointSize => vec![("size", POSITIVE)],
        F::NewList => vec![("list", POSITIVE)],
        F::BindFragDataLocationIndexed => vec![("index", ZERO_OR_ONE)],
        F::TexImageMultisample | F::TexStorageMultisample => vec![("samples", POSITIVE)],
        F::MapGrid1f | F::MapGrid1d | F::MapGrid2f | F::MapGrid2d => vec![("un", POSITIVE), ("vn", POSITIVE)],
        F::Other if call.func() == Func::GenFragmentShadersATI => vec![("range", POSITIVE)],
        F::PixelMap => vec![("mapsize", POSITIVE)],
        F::ViewportIndexedf => vec![("w", NOT_NEGATIVE), ("h", NOT_NEGATIVE)],
        F::VertexPointer => components("2, 3 or 4", |it| (2.0..=4.0).contains(&it)),
        F::TexCoordPointer => components("from 1 to 4", |it| (1.0..=4.0).contains(&it)),
        F::ColorPointer | F::SecondaryColorPointer => {
            components("3 or 4", |it| [3.0, 4.0, f64::from(GL_BGRA)].contains(&it))
        }
        _ => Vec::new(),
    }
}

/// The first value of a setting, which a call gives directly or through a pointer.
fn setting_value(failure: &Failure) -> Option<f64> {
    let call = &failure.call;
    call.float("param|value").or_else(|| {
        let word = *failure.uints_at(call.pointer("params|param")?, 1)?.first()?;
        Some(if call.func().name().ends_with("fv") { f32::from_bits(word).into() } else { (word as i32).into() })
    })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let setting = call.uint("pname").filter(|_| !call.name().starts_with("glGet")).and_then(|setting| {
        Some((name(setting).to_string(), setting_value(failure)?, range_of_setting(call.family(), setting)?))
    });
    let parameters = ranges_of_parameters(call).into_iter();
    let parameters = parameters.filter_map(|(param, range)| Some((format!("`{param}`"), call.float(param)?, range)));
    let (subject, value, (range, _)) =
        setting.into_iter().chain(parameters).find(|(_, value, range)| !range.1(*value))?;
    let message = format!("{subject} is {} in {}, but it must be {range}", value as f32, call.name());
    Some(Diagnosis::new(message).help(format!("keep {subject} {range}")))
}
