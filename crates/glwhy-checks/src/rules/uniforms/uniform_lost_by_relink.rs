use crate::rules::prelude::*;
use crate::state::{Program, number_text, vector_text};

rule! {
    /// A program was linked again, or replaced by a new one, after its uniforms were set, and they were not set afterwards.
    ///
    /// Each link puts every uniform back to zero, or to its initialiser. This shows when shaders are reloaded, or when
    /// a second link is added to make `glBindAttribLocation` take effect.
    ///
    /// ## Fix
    /// After each `glLinkProgram`, look the locations up and set the uniforms again.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(VERTEX, TINTED);
    ///  glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5, 0, 1);
    ///  glLinkProgram(made);
    /// +glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5, 0, 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `tint` was reset to zero when program 1 was linked again, and has not been set since
    ///
    /// ```diff core33
    ///  triangle();
    ///  GLuint old = use(VERTEX, TINTED);
    ///  glUniform4f(glGetUniformLocation(old, "tint"), 1, 0.5, 0, 1);
    ///  GLuint reloaded = use(VERTEX, TINTED);
    ///  glDeleteProgram(old);
    /// +glUniform4f(glGetUniformLocation(reloaded, "tint"), 1, 0.5, 0, 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `tint` is zero in program 4: it was set only in program 1, which this one has replaced
    "uniform-lost-by-relink": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let link = program.last_link()?;
    let is_relinked = !program.history()?.program.as_ref()?.lost_uniforms.is_empty();
    if !is_relinked && program.view().history.last(Family::DeleteProgram).is_none() {
        return None;
    }
    program.all_uniforms().filter(|uniform| uniform.set_by().is_none()).find_map(|uniform| {
        let (replaced, set) = match uniform.set_before_link() {
            Some(set) => (None, set),
            None => uniform.set_in_predecessor().map(|(name, set)| (Some(name), set))?,
        };
        let given: Vec<f32> = [Arg::V0, Arg::V1, Arg::V2, Arg::V3]
            .into_iter()
            .filter_map(|name| Some(set.call().float(name)? as f32))
            .collect();
        if (!given.is_empty() && given.iter().all(|&value| value == 0.0)) || !uniform.is_never_set() {
            return None;
        }
        let diagnosis = match replaced {
            None => Diagnosis::new(format!(
                "{uniform} was reset to zero when {program} was linked again, and has not been set since"
            ))
            .related(set, "set here, before the link")
            .related(link, "glLinkProgram resets every uniform here"),
            Some(old) => Diagnosis::new(format!(
                "{uniform} is zero in {program}: it was set only in program {old}, which this one has replaced"
            ))
            .related(set, format!("set here, for program {old}"))
            .related(link, "the new program was linked here"),
        };
        let value = match given[..] {
            [] => None,
            [value] => Some(number_text(value)),
            _ => Some(vector_text(given.iter().copied())),
        };
        let trial = match &value {
            Some(value) => Trial::of([Change::uniform(&uniform, 0, given)]).saying(format!("with {value}")),
            None => Trial::of_uniform(&uniform),
        };
        let diagnosis = diagnosis
            .note_if(value.map(|value| format!("its value was {value}")))
            .about(Subject::Setup(ObjectKind::Program, program.name))
            .help("set the uniforms again after each link")
            .tried(trial.or_if_unseen().untried(Untried::Warning));
        Some(uniform.blame(diagnosis).provisional())
    })
}
