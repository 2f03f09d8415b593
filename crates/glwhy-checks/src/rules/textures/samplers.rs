//! What the rules on the textures that a draw samples share.

use crate::evidence::Proof;
use crate::history::Object;
use crate::rules::prelude::*;
use crate::state::{Incomplete, Reading, Sampled, Texture, root_name};

pub type Cause = fn(&Draw, &Sampled) -> Option<Diagnosis>;

/// Whether the state at the call is the state that something is drawn with. A display list may change it.
pub fn draws_as_it_stands(draw: &Draw) -> bool {
    !matches!(draw.call.family(), Family::CallList | Family::CallLists)
        && draw.call.int(Arg::Count) != Some(0)
        && draw.call.int(Arg::Instancecount) != Some(0)
}

/// The gravest of what `cause` finds among a draw's samplers. It is tried with a stand-in for the texture, unless
/// `cause` says how. Where the shader reads less surely than `least`, only the experiment can make it a warning.
pub fn judge(draw: &Draw, least: Reading, cause: Cause) -> Option<Diagnosis> {
    if !draws_as_it_stands(draw) {
        return None;
    }
    let (mut unsure, mut note) = (None, None);
    for sampled in draw.textures() {
        let Some(diagnosis) = cause(draw, sampled) else { continue };
        let is_read =
            || if least == Reading::Perhaps { !sampled.may_be_switched_off() } else { sampled.reading() >= least };
        let trial = match &diagnosis.proof {
            Proof::Trial(own) => (**own).clone(),
            _ => Trial::of_sampler(sampled),
        };
        let is_note = diagnosis.severity == Some(Severity::Note);
        if !is_note && is_read() {
            return Some(quoted(draw, sampled, diagnosis.tried(trial)));
        } else if !is_note && (least == Reading::Perhaps || matches!(diagnosis.proof, Proof::Trial(_))) {
            let trial = trial.untried(Untried::Note);
            unsure.get_or_insert_with(|| quoted(draw, sampled, diagnosis.tried(trial)));
        } else if sampled.uniform.is_some() && finds_nothing(sampled) && draw.framebuffer().is_window() {
            // A material may do without a map, but not if that leaves all of it black.
            let diagnosis =
                Diagnosis { severity: None, ..diagnosis }.tried(trial.if_blackened().untried(Untried::Note));
            unsure.get_or_insert_with(|| quoted(draw, sampled, diagnosis));
        } else {
            note.get_or_insert_with(|| diagnosis.severity(Severity::Note).distinct("perhaps unused"));
        }
    }
    // A note must not take in the findings that have evidence.
    unsure.or(note.map(|note| Diagnosis { subjects: Vec::new(), ..note }))
}

fn quoted(draw: &Draw, sampled: &Sampled, diagnosis: Diagnosis) -> Diagnosis {
    let Some(uniform) = &sampled.uniform else { return diagnosis };
    let diagnosis = diagnosis.about(subject_of(sampled));
    let Some(program) = draw.program_named(uniform.program) else { return diagnosis };
    program.quote(diagnosis, root_name(&uniform.name), "declared here")
}

/// What findings about a sampler uniform, or a unit of fixed function, fold under.
pub fn subject_of(sampled: &Sampled) -> Subject {
    match &sampled.uniform {
        Some(it) => Subject::Topic("uniform", u64::from(it.program) << 32 | u64::from(it.first_location as u32)),
        None => Subject::Topic("fixed-function texturing", sampled.unit.into()),
    }
}

/// Starts the finding on an incomplete texture: the effect, then the cause.
pub fn incomplete(sampled: &Sampled) -> Option<Diagnosis> {
    let effect = match &sampled.uniform {
        Some(uniform) if uniform.glsl_type.number == crate::state::Number::Float => {
            format!("`{}` reads black", uniform.name)
        }
        Some(uniform) => format!("`{}` reads nothing", uniform.name),
        None => "the draw is not textured".to_owned(),
    };
    let diagnosis = Diagnosis::new(format!("{effect}: {}", sampled.describe_flaw()?));
    let name = sampled.texture.name;
    if name == 0 {
        return Some(diagnosis.provisional());
    }
    let diagnosis =
        diagnosis.about(Subject::Storage(ObjectKind::Texture, name)).about(Subject::Setup(ObjectKind::Texture, name));
    Some(match sampled.flaw()? {
        Incomplete::NoImage { .. } => until_supplied(diagnosis.provisional(), sampled),
        _ if sampled.texture.history().is_some_and(|it| it.was_complete) => diagnosis,
        _ => until_supplied(diagnosis, sampled),
    })
}

/// Makes a finding wait for the texture to stream in: to get more images or pixels, and to be usable with them.
pub fn until_supplied(diagnosis: Diagnosis, sampled: &Sampled) -> Diagnosis {
    let moments = |it: &Object| {
        let pasts = [it.made.as_ref(), it.allocated.as_ref(), it.filled.as_ref(), it.last(Family::GenerateMipmap)];
        pasts.map(|past| past.map(|past| (past.context, past.order)))
    };
    let (name, sampler, lacked) = (sampled.texture.name, sampled.sampler, sampled.flaw());
    let Some(then) = sampled.texture.history().map(moments) else { return diagnosis.provisional() };
    diagnosis.until(move |view| {
        let Some((texture, object)) = view.texture(name).and_then(|it| Some((it, it.history()?))) else { return false };
        let (now, flaw) = (moments(object), || view.sampled_through(texture, sampler).flaw());
        now[0] == then[0]
            && now != then
            && match lacked {
                None => object.filled.is_some(),
                Some(Incomplete::NoImage { .. }) => !matches!(flaw(), Some(Incomplete::NoImage { .. })),
                Some(_) => flaw().is_none(),
            }
    })
}

/// Points to where a filter or its like comes from.
pub fn with_parameter(diagnosis: Diagnosis, sampled: &Sampled, draw: &Draw, parameter: u32) -> Diagnosis {
    let (shown, owner) = (name(parameter), sampled.parameter_owner());
    let diagnosis = match sampled.parameter_set_at(parameter) {
        Some(set) => diagnosis.related(set, format!("{shown} was set here")),
        None if draw.history.is_complete => {
            diagnosis.note(format!("{shown} was never set on {owner}: this is its default"))
        }
        None => diagnosis,
    };
    if sampled.sampler == 0 {
        return diagnosis;
    }
    let (unit, texture) = (sampled.unit, sampled.texture);
    let own = texture.parameter(parameter).filter(|&own| Some(own as u32) != sampled.parameter(parameter));
    let overrides = |own| format!("the sampler object on unit {unit} overrides the {} of {texture}", name(own as u32));
    diagnosis
        .note_if(own.filter(|&own| own != 0).map(overrides))
        .related(draw.history.set(Setting::Sampler(unit)), format!("{owner} was bound to unit {unit} here"))
}

pub fn finds_nothing(sampled: &Sampled) -> bool {
    sampled.flaw() == Some(Incomplete::NoTexture)
}

/// A texture that is bound where this draw does not look.
pub struct Unread<'a> {
    pub unit: u32,
    pub texture: Texture<'a>,
    pub bound_at: &'a Past,
}

/// Those that `wanted` picks by unit and target, the last bound first.
pub fn unread<'a>(draw: &Draw<'a>, wanted: impl Fn(u32, u32) -> bool) -> Vec<Unread<'a>> {
    let is_read = |unit, target| draw.textures().iter().any(|it| (it.unit, it.texture.target) == (unit, target));
    let bindings = draw.view.history.settings.iter().filter_map(|(setting, assignment)| match setting {
        Setting::Texture(unit, target) if wanted(unit, target) && !is_read(unit, target) => {
            let texture = draw.texture_on(unit, target).filter(|texture| texture.name != 0)?;
            Some(Unread { unit, texture, bound_at: assignment.past.as_ref()? })
        }
        _ => None,
    });
    let mut found: Vec<_> = bindings.collect();
    found.sort_by_key(|it| (std::cmp::Reverse(it.bound_at.order), it.unit));
    found
}

/// The draw before this one.
pub fn previous_draw<'a>(view: &View<'a>) -> Option<&'a Past> {
    use Family::*;
    view.history.last_of(&[DrawArrays, DrawElements, DrawTransformFeedback, DispatchCompute, Begin, CallList])
}

/// The calls that allocate, fill or configure the bound texture.
pub const TEXTURE_EDITS: &[Family] = &[
    Family::TexImage,
    Family::TexStorage,
    Family::TexSubImage,
    Family::CompressedTexImage,
    Family::CompressedTexSubImage,
    Family::CopyTexImage,
    Family::CopyTexSubImage,
    Family::TexParameter,
    Family::GenerateMipmap,
    Family::GetTexImage,
];
