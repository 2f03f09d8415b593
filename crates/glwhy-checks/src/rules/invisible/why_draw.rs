use super::prelude::*;

rule! {
    /// The answer to `--why-draw`: what became of one draw at each stage of the pipeline.
    ///
    /// It is given however the frame looks, so it also explains a draw that is rightly hidden. Where many draws match, it
    /// sums them up, and is about the first that leaves no mark.
    ///
    /// ## Fix
    /// Look at the first stage that is marked as blocked.
    ///
    /// ## Example
    /// ```text
    /// glwhy run --why-draw main.c:97 -- ./game
    /// ```
    "why-draw": Note,
}

/// `explained` is what another rule made of the draw.
pub fn diagnosis(probed: &Probed, explained: Option<&Diagnosis>) -> Diagnosis {
    let side_output = probed.side_output().filter(|_| probed.obstacle.is_none_or(Obstacle::is_about_colour));
    let mut diagnosis =
        explained.filter(|_| probed.obstacle.is_some() && side_output.is_none()).cloned().unwrap_or_else(|| {
            let output = probed.evidence.output.as_ref().filter(|output| output.pixels > 0);
            let passes =
                probed.obstacle.is_none() && probed.evidence.tests.as_ref().is_some_and(|it| it.past_depth > 0);
            Diagnosis::new(match probed.evidence.marked {
                _ if let Some(what) = side_output => {
                    format!("this draw writes only {what}, to {}", probed.framebuffer())
                }
                _ if fault(probed).is_some_and(|it| it.contains("NaN")) => {
                    format!("this draw sends NaN to {}", probed.framebuffer())
                }
                Some(true) => format!("this draw changes pixels of {}", probed.framebuffer()),
                Some(false) if probed.obstacle == Some(Obstacle::SameColour) || (passes && !probed.is_blending()) => {
                    format!("this draw reaches {}, and writes the colours that are there already", probed.framebuffer())
                }
                Some(false) => "this draw changes no pixel, and no cause was proved".to_owned(),
                None if passes => format!("this draw reaches {}, and passes its tests", probed.framebuffer()),
                None => format!("this draw goes to {}, whose colours cannot be read back", probed.framebuffer()),
            })
            .note_if(output.map(|output| format!("it lies within {}, counted from the bottom left", output.bounds)))
        });
    diagnosis.subjects.clear();
    diagnosis.finding.stages = probed.stages();
    diagnosis.note_if(probed.evidence.refusal.map(|reason| format!("it was not repeated, because {reason}")))
}

/// In a few words, what keeps a draw from showing, or from showing as numbers.
pub fn fault(probed: &Probed) -> Option<String> {
    let is_side_pass = probed.side_output().is_some();
    let words = match probed.obstacle.filter(|it| !is_side_pass || !it.is_about_colour()) {
        Some(Obstacle::Geometry(fate)) => fate.words(),
        Some(Obstacle::NoPrimitives) => "without a primitive",
        Some(Obstacle::Viewport) => "outside the viewport",
        Some(Obstacle::Gate(Gate::Culling)) => "culled",
        Some(Obstacle::Gate(Gate::Scissor)) => "outside the scissor box",
        Some(Obstacle::Gate(Gate::ClipPlanes)) => "clipped",
        Some(Obstacle::Gate(_) | Obstacle::RasterizerDiscard | Obstacle::Discard | Obstacle::Coverage) => "discarded",
        Some(Obstacle::Stencil) => "stopped by the stencil test",
        Some(Obstacle::Depth) => "stopped by the depth test",
        Some(Obstacle::ColourMask | Obstacle::DrawBuffer) => "masked",
        Some(Obstacle::Blending | Obstacle::SameColour) => "without effect on the colours",
        None if probed.stages().iter().any(|it| it.detail.contains("NaN")) => "spoilt by NaN",
        None if !is_side_pass && probed.evidence.marked == Some(false) => "without effect",
        None => return None,
    };
    Some(words.to_owned())
}

/// Sums up the draws that match, where there are several. `faults` are of those that were examined, and the answer is
/// about the one at `place`.
pub fn summary(matches: usize, faults: &[Option<String>], place: usize, has_fault: bool) -> Option<String> {
    let mut kinds: Vec<_> = faults.iter().map(|it| it.as_deref().unwrap_or("drawn")).collect();
    kinds.sort_unstable();
    let mut counts: Vec<_> = kinds.chunk_by(|a, b| a == b).map(|it| (it.len(), it[0])).collect();
    counts.extend((matches > faults.len()).then_some((matches - faults.len(), "not examined")));
    counts.sort_by_key(|it| std::cmp::Reverse(it.0));
    let parts: Vec<_> = counts
        .iter()
        .map(|(count, kind)| if counts.len() == 1 { format!("all {kind}") } else { format!("{count} {kind}") })
        .collect();
    let choice = if has_fault { "the first to its target that does not show" } else { "the first to its target" };
    (matches > 1).then(|| format!("{matches} draws match: {}; this is number {place}, {choice}", parts.join(", ")))
}
