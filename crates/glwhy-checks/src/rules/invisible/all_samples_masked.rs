use super::prelude::*;

rule! {
    /// The window is blank, because the sample mask or the coverage removes every sample of a multisampled target.
    ///
    /// ## Fix
    /// Disable the switch that the finding names, or give it a value that keeps some samples.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint target, samples;
    ///  glGenFramebuffers(1, &target), glGenRenderbuffers(1, &samples);
    ///  glBindRenderbuffer(GL_RENDERBUFFER, samples);
    ///  glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, SIZE, SIZE);
    ///  glBindFramebuffer(GL_FRAMEBUFFER, target);
    ///  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_SAMPLE_MASK);
    /// -glSampleMaski(0, 0);
    /// +glSampleMaski(0, 0xF);
    ///  EACH_FRAME {
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    ///      glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    ///      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
    ///  }
    /// ```
    /// > no sample of this draw is left by GL_SAMPLE_MASK
    "all-samples-masked": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Coverage)?;
    let switches = [GL_SAMPLE_MASK, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE];
    let on: Vec<u32> = switches.into_iter().filter(|&switch| probed.is_on(switch)).collect();
    let names = listed(on.iter().map(|&switch| name(switch)), "and");
    Diagnosis::new(format!("no sample of this draw is left by {names}"))
        .related(probed.switched(*on.first()?), "enabled here")
        .related(probed.history.last_of(&[Family::SampleMaski, Family::SampleCoverage]), "value set here")
        .label(relaxed_label(probed, "without multisampling"))
        .help(format!("disable {names}, or let it keep some samples"))
        .on(Grounds::Passing)
}
