use crate::rules::prelude::*;

rule! {
    /// `glFrustum` or `glOrtho` is given a volume with no size, or `glFrustum` a plane that is not in front of the eye.
    ///
    /// The call is ignored, and the projection stays as it was. Equal sides usually come from a window size that is
    /// still 0, or from an aspect ratio computed by dividing integers.
    ///
    /// ## Fix
    /// Keep opposite sides apart. Give `glFrustum` near and far distances above 0, such as 0.1 and 100.
    ///
    /// ## Example
    /// ```diff compat21
    /// -glFrustum(-1, 1, -1, 1, 0, 100);
    /// +glFrustum(-1, 1, -1, 1, 0.1, 100);
    /// ```
    /// > the near plane is at 0 in glFrustum, but it must be greater than 0
    ///
    /// ```diff compat21
    /// -glOrtho(0, 0, 0, 64, -1, 1);
    /// +glOrtho(0, 64, 0, 64, -1, 1);
    /// ```
    /// > left and right are both 0 in glOrtho, so the view has no width
    "empty-view-volume": Error,
    OnFailure(&[Family::Frustum, Family::Ortho], &[GL_INVALID_VALUE], check),
}

const AXES: [(&str, &str, &str); 3] =
    [("left", "right", "width"), ("bottom", "top", "height"), ("near", "far", "depth")];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, function) = (&failure.call, failure.call.name());
    let planes = [("near", call.float_at(4)), ("far", call.float_at(5))];
    if let Some((plane, distance)) = planes.into_iter().find(|&(_, it)| it <= 0.0 && call.family() == Family::Frustum) {
        let message = format!("the {plane} plane is at {distance} in {function}, but it must be greater than 0");
        return Some(Diagnosis::new(message).help("pass positive distances from the eye, such as 0.1 and 100"));
    }
    let axis = (0..AXES.len()).find(|axis| call.float_at(2 * axis) == call.float_at(2 * axis + 1))?;
    let ((low, high, extent), value) = (AXES[axis], call.float_at(2 * axis));
    let message = format!("{low} and {high} are both {value} in {function}, so the view has no {extent}");
    Some(
        Diagnosis::new(message)
            .note("opposite planes must not be equal")
            .help(format!("check how the {extent} is computed")),
    )
}
