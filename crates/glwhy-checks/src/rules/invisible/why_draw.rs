use super::prelude::*;

rule! {
    /// The answer to `--why-draw`: what became of one draw at each stage of the pipeline.
    ///
    /// It is given however the frame looks, so it also explains a draw that is rightly hidden. Where one line draws many
    /// objects, it is about the first that leaves no mark.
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
            Diagnosis::new(match probed.evidence.marked {
                _ if let Some(what) = side_output => {
                    format!("this draw writes only {what}, to {}", probed.framebuffer())
                }
                Some(true) => format!("this draw changes pixels of {}", probed.framebuffer()),
                Some(false) => "this draw changes no pixel, and no cause was proved".to_owned(),
                None => format!("this draw goes to {}, whose colours cannot be read back", probed.framebuffer()),
            })
            .note_if(output.map(|output| format!("it lies within {}, counted from the bottom left", output.bounds)))
        });
    diagnosis.subjects.clear();
    diagnosis.finding.stages = probed.stages();
    diagnosis.note_if(probed.evidence.refusal.map(|reason| format!("it was not repeated, because {reason}")))
}
