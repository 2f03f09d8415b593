use super::prelude::*;

rule! {
    /// The window stays blank although the program draws, and no experiment proved a cause.
    ///
    /// The finding lists the stages that were ruled out, and says why the others could not be tried. A display list that
    /// changes state cannot be repeated, for one.
    ///
    /// ## Fix
    /// Look at the stages that are marked unknown. With a display list, drawing its contents directly lets glwhy see more.
    ///
    /// ## Example
    /// ```diff compat21
    ///  GLuint list = glGenLists(1);
    ///  glNewList(list, GL_COMPILE);
    /// -glRectf(2, 2, 3, 3);
    /// +glRectf(0, 0, 1, 1);
    ///  glLoadIdentity();
    ///  glEndList();
    ///  EACH_FRAME { glCallList(list); }
    /// ```
    /// > this draw changes no pixel, and no cause was proved
    "blank-window": Warning,
}

pub fn diagnosis(probed: &Probed) -> Diagnosis {
    let stages = probed.stages();
    let passed = stages.iter().filter(|stage| stage.verdict == glwhy_report::Verdict::Passed);
    let passed = listed(passed.map(|stage| &stage.name), "and");
    let mut diagnosis = Diagnosis::new("this draw changes no pixel, and no cause was proved")
        .note_if((!passed.is_empty()).then(|| format!("ruled out: {passed}")))
        .note_if(probed.evidence.refusal.map(|reason| format!("it was not repeated, because {reason}")))
        .label("changes no pixel")
        .help("look at the stages that are marked unknown");
    if probed.evidence.positions.is_none() {
        diagnosis = blame_positions(probed, Fate::InView, diagnosis);
    }
    diagnosis.finding.stages = stages;
    diagnosis
}
