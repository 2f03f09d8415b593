//! Compares what two shaders of a program declare.

use crate::ShaderStage;
use crate::explanation::Explanation;
use crate::language::{closest, shape};
use crate::program::{Program, Unit};
use crate::scan::{Block, Declaration, Token};

/// What each of two shaders has where they should agree, such as "the type `vec3`".
pub(crate) struct Difference<'a> {
    sides: [(Token<'a>, String); 2],
}

impl<'a> Difference<'a> {
    pub fn new(first: (Token<'a>, String), second: (Token<'a>, String)) -> Self {
        Self { sides: [first, second] }
    }

    pub fn explain(self, subject: &str, first: &Unit, second: &Unit) -> Explanation {
        let [(one, has), (other, but)] = self.sides;
        Explanation::new(format!("{subject} has {has} in {} but {but} in {}", first.role(), second.role()))
            .line(first.quote(one.span(), format!("declared with {has}")))
            .line(second.quote(other.span(), format!("does not match: declared with {but}")))
    }
}

pub(crate) fn type_difference<'a>(one: &Declaration<'a>, other: &Declaration<'a>) -> Option<Difference<'a>> {
    let side = |variable: &Declaration<'a>| (variable.name, format!("the type `{}`", variable.full_type()));
    (one.full_type() != other.full_type()).then(|| Difference::new(side(one), side(other)))
}

/// The first member in which two blocks or structs differ.
pub(crate) fn member_difference<'a>(one: &Block<'a>, other: &Block<'a>) -> Option<Difference<'a>> {
    let side = |block: &Block<'a>, at: usize| match block.members.get(at) {
        Some(member) => (member.name, format!("the member `{} {}`", member.full_type(), member.name.text)),
        None => (block.name, "no such member".into()),
    };
    let mut members = (0..one.members.len().max(other.members.len())).map(|at| (side(one, at), side(other, at)));
    members.find(|(one, other)| one.1 != other.1).map(|(one, other)| Difference::new(one, other))
}

/// The precision that a GLSL ES variable has, whether it is written or a default.
pub(crate) fn precision_of<'a>(unit: &Unit<'a>, variable: &Declaration<'a>) -> Option<&'a str> {
    let ty = variable.ty.text;
    let scalar = if ty.starts_with("mat") {
        "float"
    } else {
        shape(ty).map_or(ty, |(scalar, _)| scalar.trim_start_matches('u'))
    };
    let sets = |words: &&[Token]| {
        words[0].text == "precision" && words[2].text == scalar && words[0].offset < variable.name.offset
    };
    let stated = unit.scan.tokens.windows(3).rfind(sets).map(|words| words[1].text);
    let default = match (scalar, unit.is(ShaderStage::Fragment)) {
        ("float" | "int", false) => Some("highp"),
        ("int", true) => Some("mediump"),
        _ => None,
    };
    variable.qualifiers.precision().or(stated).or(default)
}

/// Whether the stage's inputs are arrays with an element for each vertex.
pub(crate) fn is_arrayed(unit: &Unit) -> bool {
    !unit.is(ShaderStage::Vertex) && !unit.is(ShaderStage::Fragment)
}

/// The output of `writer` that feeds `input`.
pub(crate) fn output_for<'u, 'a>(writer: &'u Unit<'a>, input: &Declaration) -> Option<&'u Declaration<'a>> {
    let location = input.qualifiers.layout_value("location");
    writer.scan.outputs().find(|output| match (location, output.qualifiers.layout_value("location")) {
        (Some(wanted), Some(given)) => wanted == given,
        _ => output.name.text == input.name.text,
    })
}

/// Why no stage before `reader` gives `input` a value, if none does.
pub(crate) fn unmatched(program: &Program, reader: &Unit, input: &Declaration) -> Option<Explanation> {
    let writers = program.before(reader);
    let (name, writer) = (input.name.text, *writers.first()?);
    let reads = |but: &str| {
        Explanation::new(format!("{} reads `{name}`, but {} {but}", reader.role(), writer.role()))
            .line(reader.quote(input.name.span(), format!("an input of {}", reader.role())))
    };
    if let Some((unit, output)) = writers.iter().find_map(|unit| Some((unit, output_for(unit, input)?))) {
        let written = writers.iter().any(|unit| unit.scan.may_be_assigned(output.name.text));
        let line = unit.quote(output.name.span(), "declared as an output, but not written");
        return (!written).then(|| {
            reads("never writes it").line(line).help(format!("assign to `{}` in {}", output.name.text, writer.role()))
        });
    }
    let location = input.qualifiers.layout_value("location");
    let read = |output: &&Declaration| {
        reader.scan.inputs().any(|input| output_for(writer, input).is_some_and(|fed| fed.name == output.name))
    };
    let spare: Vec<_> = writer.scan.outputs().filter(|output| !read(output)).collect();
    let similar = closest(name, spare.iter().map(|output| output.name.text));
    let same_type: Vec<_> = spare.iter().filter(|output| output.ty.text == input.ty.text).collect();
    let meant = spare
        .iter()
        .find(|output| output.name.text == name || Some(output.name.text) == similar)
        .or(same_type.first().copied().filter(|_| same_type.len() == 1));
    let explanation = reads("has no matching output");
    Some(match (meant, location) {
        (Some(output), Some(location)) if output.qualifiers.has_layout("location") => {
            let given = output.qualifiers.layout_value("location").unwrap_or_default();
            explanation
                .line(writer.quote(
                    output.name.span(),
                    format!("`{}` is at location {given}, and the input at location {location}", output.name.text),
                ))
                .help("give the output and the input the same location")
        }
        (Some(output), _) => explanation
            .line(writer.quote(
                output.name.span(),
                format!("{} has `{}`, which nothing reads", writer.role(), output.name.text),
            ))
            .help(format!("stages are matched by name: call it `{name}` or `{}` in both", output.name.text)),
        (None, _) => {
            let earlier = program.units.iter().filter(|unit| unit.source.stage() < writer.source.stage());
            let skipped =
                earlier.filter_map(|unit| {
                    Some(unit.quote(
                        output_for(unit, input)?.name.span(),
                        format!("this goes only as far as {}", writer.role()),
                    ))
                });
            let namesake = writer
                .scan
                .variable(name)
                .map(|other| writer.quote(other.name.span(), "this is not declared as an output"));
            explanation
                .lines(skipped)
                .lines(namesake)
                .help(format!("declare `{name}` as an output of {}, and assign to it", writer.role()))
        }
    })
}

/// The same for an interface block, which is matched by its block name and not by its instance name.
pub(crate) fn unmatched_block(program: &Program, reader: &Unit, input: &Block) -> Option<Explanation> {
    let writers = program.before(reader);
    let outputs = writers.iter().flat_map(|unit| {
        unit.scan.blocks.iter().filter(|block| block.qualifiers.has("out")).map(move |block| (unit, block))
    });
    if outputs.clone().any(|(_, block)| block.name.text == input.name.text) {
        return None;
    }
    let message = format!(
        "{} reads the block `{}`, but {} has no matching output",
        reader.role(),
        input.name.text,
        writers.first()?.role()
    );
    Some(
        Explanation::new(message)
            .line(reader.quote(input.name.span(), format!("an input of {}", reader.role())))
            .lines(outputs.map(|(unit, block)| {
                unit.quote(block.name.span(), format!("this output block is named `{}`", block.name.text))
            }))
            .help("give both blocks the same name before the brace; the instance names after it may differ"),
    )
}
