//! Asks a driver which macros it defines.
//!
//! The list of extensions does not say: their macros depend on the version and the stage, and some have no entry there.

use crate::environment::Environment;
use crate::front::{self, Question};
use crate::{Driver, ShaderStage, Source};
use std::collections::HashMap;

/// A shader that tests more macros than this is not understood, which bounds the compiles that it costs.
const MOST_MACROS: usize = 64;

/// The answers of one context.
#[derive(Debug, Default)]
pub struct DriverMacros(HashMap<(ShaderStage, String), bool>);

impl DriverMacros {
    /// Tells `source` what its meaning depends on. This must come before anything asks what the source does.
    ///
    /// `compiles` says whether the driver compiles a tiny shader, if it can tell. It is called only where the source
    /// tests a macro such as `GL_ARB_gpu_shader5`, and the answer is not known yet.
    pub fn inform(
        &mut self,
        source: &Source,
        driver: &Driver,
        mut compiles: impl FnMut(ShaderStage, &str) -> Option<bool>,
    ) {
        let Some(stage) = source.stage() else { return };
        source.environment.0.get_or_init(|| {
            let mut environment = Environment { es: driver.is_es(), macros: Vec::new() };
            front::put_questions(source, environment.es, &mut |question| {
                (environment.macros.len() < MOST_MACROS).then_some(())?;
                let is_defined = self.answer(question, stage, driver, &mut compiles)?;
                environment.macros.push((question.name.into(), is_defined));
                Some(is_defined)
            });
            environment
        });
    }

    fn answer(
        &mut self,
        question: &Question,
        stage: ShaderStage,
        driver: &Driver,
        mut compiles: impl FnMut(ShaderStage, &str) -> Option<bool>,
    ) -> Option<bool> {
        let Question { name, version, directives, guess } = *question;
        let has_es3 = driver.newest().is_some_and(|newest| newest.es && newest.number >= 300);
        if name == "GL_FRAGMENT_PRECISION_HIGH" && (has_es3 || version.at_least(130, 300)) {
            return Some(true);
        }
        // Some stages exist only with an extension.
        let needs_extensions = !matches!(stage, ShaderStage::Vertex | ShaderStage::Fragment);
        let is_needed =
            |line: &&String| line.starts_with("#version") || (needs_extensions && line.starts_with("#extension"));
        let header: String = directives.iter().filter(is_needed).flat_map(|line| [line, "\n"]).collect();
        let probe = |claim| {
            format!("{header}#if{} {name}\n#error\n#endif\nvoid main() {{}}\n", if claim { "ndef" } else { "def" })
        };
        let key = (stage, probe(true));
        if let Some(&known) = self.0.get(&key) {
            return Some(known);
        }
        // A compile may fail for other reasons, so only a success proves anything.
        let is_defined = [guess, !guess].into_iter().find(|&claim| compiles(stage, &probe(claim)) == Some(true))?;
        self.0.insert(key, is_defined);
        Some(is_defined)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DESKTOP: &str = "4.50";

    /// What is left of the text on a driver that defines only `GL_ARB_yes`, and the number of compiles that it took.
    fn outcome(macros: &mut DriverMacros, language: &str, text: &str) -> (Result<String, String>, usize) {
        let (source, mut count) = (Source::from_text(ShaderStage::Fragment, text), 0);
        macros.inform(&source, &Driver { shading_language: language.into(), core: false }, |_, probe| {
            count += 1;
            (!probe.contains("GL_ARB_broken")).then(|| probe.contains("#ifndef") == probe.contains("GL_ARB_yes"))
        });
        (front::parse(&source).map(|tree| tree.variables.iter().map(|variable| &*variable.name).collect()), count)
    }

    #[test]
    fn the_driver_decides_and_is_asked_once_for_each_version() {
        let text = "#ifdef GL_ARB_yes\nint a;\n#endif\n#if GL_ARB_no || defined(GL_ARB_no)\nint b;\n#endif\n";
        let mut macros = DriverMacros::default();
        assert_eq!(outcome(&mut macros, DESKTOP, text), (Ok("a".into()), 3));
        assert_eq!(outcome(&mut macros, DESKTOP, text), (Ok("a".into()), 0));
        assert_eq!(outcome(&mut macros, DESKTOP, &format!("#version 330\n{text}")), (Ok("a".into()), 3));
    }

    #[test]
    fn ordinary_shaders_cost_no_compile() {
        let text = "#extension GL_ARB_yes : enable\n// GL_TEXTURE_2D\n#ifdef GL_ES\nint a;\n\
                    #ifdef GL_FRAGMENT_PRECISION_HIGH\nint b;\n#endif\n#endif\nint c;";
        assert_eq!(outcome(&mut DriverMacros::default(), DESKTOP, text), (Ok("c".into()), 0));
        assert_eq!(outcome(&mut DriverMacros::default(), "OpenGL ES GLSL ES 3.20", text), (Ok("abc".into()), 0));
        // Only OpenGL ES 2.0 may lack high precision.
        assert_eq!(outcome(&mut DriverMacros::default(), "OpenGL ES GLSL ES 1.00", text), (Ok("ac".into()), 2));
    }

    #[test]
    fn a_shader_is_not_understood_where_the_driver_gives_no_answer() {
        let (result, _) = outcome(&mut DriverMacros::default(), DESKTOP, "#ifdef GL_ARB_broken\n#endif\n");
        assert_eq!(result, Err("line 1: the driver did not tell whether it defines `GL_ARB_broken`".into()));
    }
}
