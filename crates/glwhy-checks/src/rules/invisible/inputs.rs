//! From the stage that failed to the inputs that feed it.

use super::prelude::*;
use crate::history::Linked;
use crate::state::{Matrix, MatrixFlaw, Uniform};

/// The most inputs that one finding lists.
const MOST_INPUTS: usize = 3;

/// "the triangle of this draw is", "all 12 triangles of this draw are", and so on. `verb` is as in `"is/are"`.
pub fn primitives(probed: &Probed, fate: Option<Fate>, verb: &str) -> String {
    let (one, many) = verb.split_once('/').unwrap_or((verb, verb));
    let Some(positions) = &probed.evidence.positions else { return format!("all primitives of this draw {many}") };
    let (total, noun) = (positions.count(), positions.noun());
    let sharing = fate.map_or(total, |fate| positions.sharing(fate));
    let examined = if positions.is_whole { "" } else { " examined" };
    match total {
        1 if positions.is_whole => format!("the {noun} of this draw {one}"),
        2 if sharing == 2 => format!("both{examined} {noun}s of this draw {many}"),
        _ if sharing == total => format!("all {total}{examined} {noun}s of this draw {many}"),
        _ => {
            format!("{sharing} of the {total}{examined} {noun}s of this draw {}", if sharing == 1 { one } else { many })
        }
    }
}

/// "0 samples; 1352 with culling off".
pub fn relaxed_label(probed: &Probed, relaxed: &str) -> String {
    match probed.evidence.output.as_ref().map(|it| it.pixels).filter(|&it| it > 0).or(probed.evidence.outline) {
        Some(pixels) if pixels > 0 => format!("0 pixels; {pixels} {relaxed}"),
        _ => "0 pixels".to_owned(),
    }
}

/// "1", or "from 0.25 to 0.5".
pub fn range_text([low, high]: [f32; 2]) -> String {
    let [low, high] = [low, high].map(number_text);
    if low == high { low } else { format!("from {low} to {high}") }
}

/// Quotes the last place where a shader writes a variable.
pub fn quote_write(diagnosis: Diagnosis, shader: Option<&Linked>, variable: &str, message: &str) -> Diagnosis {
    let Some(shader) = shader else { return diagnosis };
    diagnosis.quote(shader, shader.facts().and_then(|facts| facts.global(variable)?.last_write()), message)
}

/// Lets the finding fold under an earlier one that spoiled the draw's program or vertex array.
fn follow_setup(probed: &Probed, diagnosis: Diagnosis) -> Diagnosis {
    let program = probed.program().into_iter().flat_map(|program| {
        [Subject::Object(ObjectKind::Program, program.name), Subject::Setup(ObjectKind::Program, program.name)]
    });
    program.fold(diagnosis, Diagnosis::about)
}

fn matrix_text(matrix: &Matrix) -> String {
    let moved = vector_text(matrix.translation());
    match matrix.perspective() {
        _ if matrix.is_identity() => "is the identity".to_owned(),
        Some(lens) => format!(
            "is a perspective that sees from {} to {} along -z, with a field of view of {} degrees",
            number_text(lens.near),
            number_text(lens.far),
            number_text(lens.field_of_view())
        ),
        None if matrix.is_affine() && (0..3).all(|axis| matrix.at(axis, axis) == 1.0) => format!("moves by {moved}"),
        None if matrix.is_affine() => {
            let length = |column| (0..3).map(|row| matrix.at(column, row).powi(2)).sum::<f32>().sqrt();
            format!("scales by {} and moves by {moved}", vector_text((0..3).map(length)))
        }
        None => format!("is {matrix}"),
    }
}

/// The most elements of an array that are read.
const MOST_ELEMENTS: u32 = 64;

/// For an array whose elements are zero from some point on.
fn partly_zero_text(uniform: &Uniform) -> Option<String> {
    let size = Some(uniform.variable.size).filter(|size| (2..=MOST_ELEMENTS).contains(size))?;
    let is_used = |&element: &u32| uniform.element(element).is_none_or(|values| values.iter().any(|&it| it != 0.0));
    let used = (0..size).rfind(is_used).map(|last| last + 1).filter(|&used| used < size)?;
    let count = uniform.set_by().and_then(|past| past.call().int(Arg::Count)).filter(|&count| count == i64::from(used));
    let cause = count.map(|count| format!("; it was set with a `count` of {count}")).unwrap_or_default();
    Some(format!("{uniform} has {size} elements, and is zero from `[{used}]` on{cause}"))
}

fn uniform_text(uniform: &Uniform) -> Option<String> {
    if let Some(text) = partly_zero_text(uniform) {
        return Some(text);
    }
    Some(match (uniform.flaw(), uniform.matrix()) {
        (Some(flaw), _) if flaw != MatrixFlaw::Singular => format!("{uniform} {flaw}"),
        (_, Some(matrix)) => format!("{uniform} {}", matrix_text(&matrix)),
        _ if uniform.is_never_set() => format!("{uniform} was never set, so it is {}", uniform.value_text()?),
        _ if uniform.variable.size > 1 => format!("the first element of {uniform} is {}", uniform.value_text()?),
        _ => format!("{uniform} is {}", uniform.value_text()?),
    })
}

/// Lists the uniforms that some stages read, the most doubtful first.
pub fn blame_uniforms(probed: &Probed, stages: &[ShaderStage], mut diagnosis: Diagnosis) -> Diagnosis {
    let doubt = |uniform: &Uniform| match uniform.flaw() {
        Some(flaw) if flaw != MatrixFlaw::Singular => 0,
        _ if uniform.values().is_some_and(|values| values.iter().any(|value| !value.is_finite())) => 0,
        _ if uniform.is_never_set() => 1,
        _ if uniform.is_zero() => 2,
        Some(_) => 2,
        None if uniform.matrix().is_some_and(|matrix| matrix.is_identity()) => 4,
        None => 3,
    };
    let mut uniforms: Vec<_> = probed.uniforms_of(stages).into_iter().map(|it| (doubt(&it), it)).collect();
    uniforms.sort_by_key(|(doubt, _)| *doubt);
    for (doubt, uniform) in uniforms.iter().take(MOST_INPUTS) {
        diagnosis = diagnosis.note_if(uniform_text(uniform));
        diagnosis = match doubt {
            0 | 1 => uniform.blame(diagnosis),
            _ => diagnosis.related(uniform.set_by(), format!("{uniform} set here")),
        };
    }
    diagnosis
}

/// The first values of the attributes for which `wanted` holds.
fn attribute_notes(probed: &Probed, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let call = probed.decode_draw(&probed.call);
    let vertices = call.and_then(|call| probed.vertices(&call, call.live_batches().next()?, 3));
    let describe = |attribute: &crate::state::Attribute| {
        if !attribute.enabled {
            let value = probed.ask(Func::GetVertexAttribfv, &[attribute.index, GL_CURRENT_VERTEX_ATTRIB])?;
            return Some(format!("{attribute} has no enabled array, so it is {}", vector_text(value.floats::<4>())));
        }
        let values = probed.attribute_values(attribute, vertices.as_ref().filter(|_| attribute.divisor == 0)?)?;
        let parts = attribute.size.min(4) as usize;
        let values = values.iter().map(|value| vector_text(value[..parts].iter().copied()));
        Some(format!("{attribute} starts with {}", listed(values, "and")))
    };
    let named = probed.attributes().iter().filter(|it| it.input.as_ref().is_some_and(|input| wanted(&input.name)));
    named.filter_map(describe).take(2).collect()
}

/// Adds sample positions, the line that writes them, and the matrices and attributes that they come from.
pub fn blame_positions(probed: &Probed, fate: Fate, mut diagnosis: Diagnosis) -> Diagnosis {
    let shader = probed.last_vertex_stage();
    if let Some(positions) = &probed.evidence.positions {
        let corners = listed(positions.example(fate).iter().map(|&corner| vector_text(corner)), "and");
        let what = if shader.is_some() { "gl_Position is" } else { "the clip coordinates are" };
        diagnosis = diagnosis.note(format!("for one {}, {what} {corners}", positions.noun()));
    }
    diagnosis = quote_write(diagnosis, shader, "gl_Position", "the position is written here");
    let stages = [ShaderStage::Vertex, ShaderStage::TessEvaluation, ShaderStage::Geometry];
    diagnosis = blame_uniforms(probed, &stages, blame_unused_matrix(probed, fate, diagnosis));
    if probed.uses_fixed_matrices() {
        for (title, setting) in [("modelview", GL_MODELVIEW_MATRIX), ("projection", GL_PROJECTION_MATRIX)] {
            let text = probed.fixed_matrix(setting).map(|matrix| matrix_text(&matrix));
            diagnosis = diagnosis.note_if(text.map(|text| format!("the {title} matrix {text}")));
        }
        diagnosis = diagnosis
            .related(probed.history.last_of(MATRIX_CALLS), "a matrix was last changed here")
            .related(probed.history.last_of(&[Family::Frustum, Family::Ortho]), "projection made here");
    }
    let attributes = attribute_notes(probed, |name| probed.is_placed_by(name));
    follow_setup(probed, attributes.into_iter().fold(diagnosis, Diagnosis::note))
}

/// Adds the line that writes the colour, and the uniforms, textures and attributes that it may come from.
pub fn blame_colour(probed: &Probed, diagnosis: Diagnosis) -> Diagnosis {
    let Some(shader) = probed.stage(ShaderStage::Fragment) else {
        return if probed.program().is_none() { blame_fixed_colour(probed, diagnosis) } else { diagnosis };
    };
    let last_write = shader.facts().map(|facts| {
        let built_in = ["gl_FragColor", "gl_FragData"].into_iter().filter_map(|name| facts.global(name));
        facts.outputs().chain(built_in).filter_map(|it| it.last_write()).max()
    });
    let mut diagnosis = match last_write {
        Some(None) => diagnosis.note(format!("{} never assigns its output", shader.label)),
        _ => diagnosis.quote(shader, last_write.flatten(), "the colour is written here"),
    };
    diagnosis = blame_textures(probed, blame_uniforms(probed, &[ShaderStage::Fragment], diagnosis));
    if shader.facts().is_some_and(|facts| facts.inputs().next().is_some()) {
        let attributes = attribute_notes(probed, |name| !probed.is_placed_by(name));
        diagnosis = attributes.into_iter().fold(diagnosis, Diagnosis::note);
        let passed_on = probed.uniforms_of(&[ShaderStage::Vertex]).into_iter().filter(Uniform::is_never_set);
        diagnosis = passed_on.take(MOST_INPUTS).fold(diagnosis, |it, uniform| it.note_if(uniform_text(&uniform)));
    }
    follow_setup(probed, diagnosis)
}

pub fn blame_textures(probed: &Probed, mut diagnosis: Diagnosis) -> Diagnosis {
    for sampled in probed.sampled_textures(&probed.call, probed.program()).iter().take(2) {
        let (reader, texture, unit) = (sampled.reader(), sampled.texture, sampled.unit);
        diagnosis = match texture.name {
            0 => diagnosis.note(format!("{reader} reads unit {unit}, where no texture is bound")),
            name => diagnosis
                .note(format!("{reader} reads {texture} on unit {unit}"))
                .related(texture.history().and_then(|it| it.filled.as_ref()), format!("{texture} filled here"))
                .about(Subject::Storage(ObjectKind::Texture, name))
                .about(Subject::Setup(ObjectKind::Texture, name))
                .about(Subject::Call(Family::BindTexture)),
        };
    }
    diagnosis
}

fn blame_fixed_colour(probed: &Probed, diagnosis: Diagnosis) -> Diagnosis {
    if !probed.has_fixed_texturing() {
        return diagnosis;
    }
    let diagnosis = if probed.is_enabled(GL_LIGHTING) {
        let lights = (0..8).filter(|light| probed.is_enabled(GL_LIGHT0 + light)).count();
        diagnosis
            .note(format!("GL_LIGHTING is on, with {} enabled", counted(lights, "light")))
            .related(probed.switched(GL_LIGHTING), "lighting enabled here")
    } else if probed.is_enabled(GL_COLOR_ARRAY) {
        diagnosis.related(probed.history.last(Family::ColorPointer), "the colours come from this array")
    } else {
        let colour = probed.floats::<4>(GL_CURRENT_COLOR).map(vector_text);
        diagnosis
            .note_if(colour.map(|colour| format!("the current colour is {colour}")))
            .related(probed.history.last(Family::Color), "colour set here")
    };
    let diagnosis = match probed.is_enabled(GL_FOG) {
        true => diagnosis.note("GL_FOG is on").related(probed.switched(GL_FOG), "fog enabled here"),
        false => diagnosis,
    };
    blame_textures(probed, diagnosis)
}

/// The depth test's function, the depths that meet in it, and the calls behind them.
pub fn blame_depth(probed: &Probed, diagnosis: Diagnosis) -> Diagnosis {
    let stored = probed.evidence.tests.as_ref().and_then(|tests| tests.stored_depth).map(range_text);
    let note = match (window_depth(probed).map(range_text), stored) {
        (Some(own), Some(stored)) => Some(format!("the draw's depth is {own}, where the depth buffer holds {stored}")),
        (Some(own), None) => Some(format!("the draw's depth is {own}")),
        (None, stored) => stored.map(|stored| format!("the depth buffer holds {stored} there")),
    };
    diagnosis.note_if(note).label(relaxed_label(probed, "with the depth test off"))
}

/// The depths of the draw's vertices, as the depth buffer would hold them.
pub fn window_depth(probed: &Probed) -> Option<[f32; 2]> {
    let (positions, [near, far]) = (probed.evidence.positions.as_ref()?, probed.floats(GL_DEPTH_RANGE)?);
    if probed
        .stage(ShaderStage::Fragment)
        .is_some_and(|shader| shader.facts().is_none_or(|facts| facts.uses("gl_FragDepth")))
    {
        return None;
    }
    let least = positions.near.unwrap_or(-1.0);
    let [a, b] = positions.span(2)?.map(|z| near + (far - near) * ((z - least) / (1.0 - least)).clamp(0.0, 1.0));
    Some([a.min(b), a.max(b)])
}

/// Names a matrix that the program gives to a vertex shader which never uses it. Correct programs do that too, so it is
/// the cause only where the draw is out of view and no projection was applied.
fn blame_unused_matrix(probed: &Probed, fate: Fate, mut diagnosis: Diagnosis) -> Diagnosis {
    let (Some(program), Some(shader)) = (probed.program(), probed.stage(ShaderStage::Vertex)) else { return diagnosis };
    let uniforms = shader.facts().into_iter().flat_map(|facts| facts.uniforms());
    let unused = uniforms.filter(|it| !it.is_used() && it.type_name() == "mat4");
    let failed = |name| program.lookups(Family::GetUniformLocation).find(|it| it.name == name && it.value == -1);
    let unused: Vec<_> = unused.filter_map(|it| Some((it, failed(it.name())?))).take(MOST_INPUTS).collect();
    if unused.is_empty() {
        return diagnosis;
    }
    let names = listed(unused.iter().map(|(matrix, _)| format!("`{}`", matrix.name())), "and");
    let fact = format!("the program looks up {names}, which the vertex shader declares but leaves out of gl_Position");
    let is_unprojected =
        probed.evidence.positions.as_ref().is_some_and(|it| it.clip.iter().all(|corner| corner[3] == 1.0));
    if matches!(fate, Fate::Outside(_)) && is_unprojected {
        diagnosis.finding.message += &format!(": {fact}");
        diagnosis = diagnosis.help(format!("multiply the position by {names} in the vertex shader"));
    } else {
        diagnosis = diagnosis.note(fact);
    }
    unused.into_iter().fold(diagnosis, |diagnosis, (matrix, lookup)| {
        let diagnosis =
            diagnosis.related(&lookup.past, format!("`{}` is not used, so its location is -1", matrix.name()));
        diagnosis.quote(shader, matrix.place(), "never used")
    })
}
