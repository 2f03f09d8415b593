use super::prelude::*;
use crate::language::matrix_size;
use std::ops::Range;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// Two variables of a program are given the same location.
    ///
    /// A matrix takes one attribute location for each column, and an array one for each element, so the next variable must
    /// leave room for them.
    ///
    /// ## Fix
    /// Give each variable locations of its own.
    ///
    /// ## Example
    /// ```diff es31
    ///  program("#version 300 es\n"
    ///      "layout(location = 0) in mat4 model;\n"
    /// -    "layout(location = 1) in vec4 position;\n"
    /// +    "layout(location = 4) in vec4 position;\n"
    ///      "void main() { gl_Position = model * position; }\n",
    ///      "#version 300 es\nvoid main() {}\n");
    /// ```
    ///
    /// > program 1 does not link: `model` and `position` overlap: both use location 1
    "program-locations-overlap": Error
};

struct Located<'a> {
    unit: &'a Unit<'a>,
    variable: &'a Declaration<'a>,
    /// The direction, and the stage whose locations these are. Uniforms share theirs.
    space: (&'static str, Option<ShaderStage>),
    locations: Range<usize>,
}

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    if !program.says(&["overlap", "location", "aliased", "conflict"]) {
        return None;
    }
    let all: Vec<_> = program
        .units
        .iter()
        .flat_map(|unit| unit.scan.variables.iter().filter_map(move |variable| locate(unit, variable)))
        .collect();
    let (first, second) = all.iter().enumerate().find_map(|(at, second)| {
        let clashes = |first: &&Located| {
            let apart = first.locations.end <= second.locations.start || second.locations.end <= first.locations.start;
            first.space == second.space && !apart && first.variable.name.text != second.variable.name.text
        };
        Some((all[..at].iter().find(clashes)?, second))
    })?;
    let line = |located: &Located| {
        let Range { start, end } = located.locations;
        let takes = if end - start == 1 {
            format!("takes location {start}")
        } else {
            format!("takes locations {start} to {}", end - 1)
        };
        located.unit.quote(located.variable.name.span(), format!("this `{}` {takes}", located.variable.full_type()))
    };
    let (one, other) = (first.variable.name.text, second.variable.name.text);
    let shared = first.locations.start.max(second.locations.start);
    Some(
        Explanation::new(format!("`{one}` and `{other}` overlap: both use location {shared}"))
            .lines([line(second), line(first)])
            .help(format!(
                "move `{other}` to a free location, such as {}",
                all.iter()
                    .filter(|located| located.space == second.space && located.variable.name != second.variable.name)
                    .map(|located| located.locations.end)
                    .max()?
            )),
    )
}

fn locate<'a>(unit: &'a Unit<'a>, variable: &'a Declaration<'a>) -> Option<Located<'a>> {
    let qualifiers = &variable.qualifiers;
    let direction = ["uniform", "in", "out"].into_iter().find(|word| qualifiers.has(word))?;
    let start = usize::from(qualifiers.layout_value("location")?.parse::<u16>().ok()?);
    let columns = matrix_size(variable.ty.text).filter(|_| direction != "uniform").map_or(1, |(columns, _)| columns);
    let elements = variable.array.and_then(|size| size.parse::<u16>().ok()).map_or(1, usize::from).max(1);
    let space = (direction, unit.source.stage().filter(|_| direction != "uniform"));
    let whole = !qualifiers.has_layout("component") && !qualifiers.has_layout("index");
    whole.then_some(Located { unit, variable, space, locations: start..start + columns * elements })
}
