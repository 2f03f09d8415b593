use crate::rules::bounds::*;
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
    OnFailure(&[], &[GL_INVALID_VALUE], |failure| explain(failure, ROWS)),
}

const UP_TO_128: Bound = Fixed("from 0 to 128", |it| (0.0..=128.0).contains(&it));
const CONE_ANGLE: Bound = Fixed("from 0 to 90, or 180", |it| (0.0..=90.0).contains(&it) || it == 180.0);
const SCALE: Bound = Fixed("1, 2 or 4", |it| [1.0, 2.0, 4.0].contains(&it));
const POINT_SIZES: &[u32] = &[GL_POINT_SIZE_MIN, GL_POINT_SIZE_MAX, GL_POINT_FADE_THRESHOLD_SIZE];

rows! {
    setting(&[F::Material], &[GL_SHININESS], UP_TO_128),
    setting(&[F::Light], &[GL_SPOT_EXPONENT], UP_TO_128),
    setting(&[F::Light], &[GL_SPOT_CUTOFF], CONE_ANGLE),
    setting(&[F::Light], &[GL_CONSTANT_ATTENUATION, GL_LINEAR_ATTENUATION, GL_QUADRATIC_ATTENUATION], NOT_NEGATIVE),
    setting(&[F::Fog], &[GL_FOG_DENSITY], NOT_NEGATIVE),
    setting(&[F::PointParameter], POINT_SIZES, NOT_NEGATIVE),
    setting(&[F::TexEnv], &[GL_RGB_SCALE, GL_ALPHA_SCALE], SCALE),
    // Family::Other holds the forms of direct state access, such as glMultiTexEnviEXT.
    setting(&[F::TexEnv, F::Other], &[GL_COORD_REPLACE], BOOLEAN),
    setting(&[F::FramebufferParameter], &[], NOT_NEGATIVE),
    setting(&[F::TexParameter], &[GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL], NOT_NEGATIVE),
    setting(&[F::TexParameter, F::SamplerParameter], &[GL_TEXTURE_MAX_ANISOTROPY], Fixed("1 or more", |it| it >= 1.0)),
    argument(&[F::LineWidth], &[Arg::Width], POSITIVE),
    argument(&[F::PointSize], &[Arg::Size], POSITIVE),
    argument(&[F::NewList, F::CallList], &[Arg::List], POSITIVE),
    argument(&[F::BindFragDataLocationIndexed], &[Arg::Index], Fixed("0 or 1", |it| it == 0.0 || it == 1.0)),
    argument(&[F::TexImageMultisample, F::TexStorageMultisample], &[Arg::Samples], POSITIVE),
    argument(&[F::MapGrid1f, F::MapGrid1d, F::MapGrid2f, F::MapGrid2d], &[Arg::Un], POSITIVE),
    argument(&[F::MapGrid2f, F::MapGrid2d], &[Arg::Vn], POSITIVE),
    // As in glGenFragmentShadersATI.
    argument(&[F::Other], &[Arg::Range], POSITIVE),
    argument(&[F::PixelMap], &[Arg::Mapsize], POSITIVE),
    argument(&[F::ViewportIndexedf], &[Arg::W], NOT_NEGATIVE),
    argument(&[F::ViewportIndexedf], &[Arg::H], NOT_NEGATIVE),
}
