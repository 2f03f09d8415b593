use crate::rules::prelude::*;
use Family as F;

rule! {
    /// State is set for a feature that is never enabled.
    ///
    /// The scissor box, the stencil test, polygon offset, culling, blending and their like each have a switch, which
    /// starts off. Setting their parameters does not turn it on.
    ///
    /// This is a note where the state is set once, as engines do for later. It is a warning where a stencil test, a
    /// scissor box or an offset is set up for a draw after the first frame, and would change its pixels.
    ///
    /// ## Fix
    /// Call `glEnable` for the feature, or remove the call.
    ///
    /// ## Example
    /// ```diff compat21
    /// +glEnable(GL_SCISSOR_TEST);
    ///  EACH_FRAME {
    ///      glColor3f(1, frame / 5.0f, 0);
    ///      glScissor(16, 16, 32, 32);
    ///      glRectf(-1, -1, 1, 1);
    ///      glScissor(0, 0, SIZE, SIZE);
    ///  }
    /// ```
    /// > glScissor has no effect on this draw: GL_SCISSOR_TEST is never enabled
    "state-without-feature": Warning,
    OnDraw(check),
}

struct Feature {
    setters: &'static [Family],
    /// Any one of them puts the state to use.
    switches: &'static [u32],
    /// Whether the state is worth an experiment.
    matters: fn(&Draw) -> Option<bool>,
}

const fn feature(setters: &'static [Family], switches: &'static [u32], matters: fn(&Draw) -> Option<bool>) -> Feature {
    Feature { setters, switches, matters }
}

const OFFSETS: &[u32] = &[GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT];

const FEATURES: &[Feature] = &[
    feature(&[F::StencilFunc, F::StencilFuncSeparate], &[GL_STENCIL_TEST], |draw| {
        Some(draw.uint(GL_STENCIL_FUNC)? != GL_ALWAYS)
    }),
    feature(&[F::Scissor], &[GL_SCISSOR_TEST], |draw| {
        let ([.., width, height], [.., full_width, full_height]) =
            (draw.ints::<4>(GL_SCISSOR_BOX)?, draw.ints::<4>(GL_VIEWPORT)?);
        Some(width > 0 && height > 0 && (width < full_width || height < full_height))
    }),
    feature(&[F::PolygonOffset], OFFSETS, |draw| {
        Some(draw.floats(GL_POLYGON_OFFSET_FACTOR)? != [0.0] || draw.floats(GL_POLYGON_OFFSET_UNITS)? != [0.0])
    }),
    feature(&[F::PrimitiveRestartIndex], &[GL_PRIMITIVE_RESTART, GL_PRIMITIVE_RESTART_FIXED_INDEX], |_| None),
    feature(&[F::BlendFunc, F::BlendFuncSeparate], &[GL_BLEND], |_| None),
    feature(&[F::DepthFunc], &[GL_DEPTH_TEST], |_| None),
    feature(&[F::CullFace], &[GL_CULL_FACE], |_| None),
    feature(&[F::AlphaFunc], &[GL_ALPHA_TEST], |_| None),
    feature(&[F::LogicOp], &[GL_COLOR_LOGIC_OP], |_| None),
    feature(&[F::Fog], &[GL_FOG], |_| None),
    feature(&[F::Light], &[GL_LIGHTING], |_| None),
];

fn check(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    // A display list may hold the glEnable, and a shader can read the state of lights and fog by itself.
    if !history.is_complete || history.frame < 2 || history.last(F::NewList).is_some() {
        return None;
    }
    let unused = FEATURES.iter().filter_map(|feature| {
        let is_switched = feature.switches.iter().any(|&switch| history.set(Setting::Capability(switch)).is_some());
        let is_read = matches!(feature.setters, [F::Fog | F::Light]) && draw.program().is_some();
        let set = history.last_of(feature.setters).filter(|_| !is_switched && !is_read)?;
        Some((feature, set, set.frame == history.frame && (feature.matters)(draw) == Some(true)))
    });
    let (feature, set, matters) = unused.min_by_key(|&(.., matters)| !matters)?;
    let switch = name(feature.switches[0]);
    let diagnosis = match matters {
        true => Diagnosis::new(format!("{} has no effect on this draw: {switch} is never enabled", set.func))
            .note(format!("{} is called for it, but no glEnable turns the feature on", set.call()))
            .related(set, "set here")
            .tried(Trial::enabling(feature.switches[0]).over_target()),
        false => Diagnosis::new(format!("{} has no effect: {switch} is never enabled", set.func))
            .at(set)
            .severity(Severity::Note),
    };
    Some(
        diagnosis
            .help(format!("call glEnable({switch})"))
            .about(Subject::Topic("switch", feature.switches[0].into()))
            .provisional(),
    )
}
