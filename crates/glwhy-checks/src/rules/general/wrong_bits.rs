use super::enums::meaning;
use crate::rules::prelude::*;
use glwhy_gl::registry::bit_names;

rule! {
    /// A mask holds bits that the function does not accept.
    ///
    /// A mask is made of constants whose names end in `_BIT`, joined with `|`. A constant with a similar name, such as
    /// `GL_DEPTH_TEST` or `GL_DEPTH`, sets stray bits. So does `||`, which gives 1. The whole call is then ignored.
    ///
    /// ## Fix
    /// Use only the listed bits, and join them with a single `|`.
    ///
    /// ## Example
    /// ```diff core33
    /// -glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_TEST);
    /// +glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    /// ```
    /// > `mask` of glClear holds GL_DEPTH_TEST, which is not a bit; did you mean GL_DEPTH_BUFFER_BIT?
    ///
    /// ```diff core33
    /// -glClear(GL_COLOR_BUFFER_BIT || GL_DEPTH_BUFFER_BIT);
    /// +glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    /// ```
    /// > `mask` of glClear is 1, which is what `||` gives in place of `|`
    ///
    /// ```diff core33
    /// -glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 4);
    /// +glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    /// ```
    /// > `flags` of glFenceSync is 0x4, but it must be 0
    "wrong-bits": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], check),
}

/// What people write in a clear mask, and the bit that they mean.
const MISTAKEN_FOR_BITS: [(u32, u32); 10] = [
    (GL_DEPTH_TEST, GL_DEPTH_BUFFER_BIT),
    (GL_DEPTH, GL_DEPTH_BUFFER_BIT),
    (GL_DEPTH_BITS, GL_DEPTH_BUFFER_BIT),
    (GL_DEPTH_COMPONENT, GL_DEPTH_BUFFER_BIT),
    (GL_DEPTH_ATTACHMENT, GL_DEPTH_BUFFER_BIT),
    (GL_STENCIL_TEST, GL_STENCIL_BUFFER_BIT),
    (GL_STENCIL, GL_STENCIL_BUFFER_BIT),
    (GL_STENCIL_BITS, GL_STENCIL_BUFFER_BIT),
    (GL_COLOR, GL_COLOR_BUFFER_BIT),
    (GL_COLOR_ATTACHMENT0, GL_COLOR_BUFFER_BIT),
];

/// Each shader type, which people write in a mask of stages, and its bit.
const STAGE_BITS: [(u32, u32); 6] = [
    (GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT),
    (GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT),
    (GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT),
    (GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT),
    (GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT),
    (GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT),
];

const BARRIERS_BY_REGION: u32 = GL_ATOMIC_COUNTER_BARRIER_BIT
    | GL_FRAMEBUFFER_BARRIER_BIT
    | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT
    | GL_SHADER_STORAGE_BARRIER_BIT
    | GL_TEXTURE_FETCH_BARRIER_BIT
    | GL_UNIFORM_BARRIER_BIT;

pub(crate) fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    call.params().iter().enumerate().filter(|(_, param)| param.kind == Kind::Bitfield).find_map(|(at, param)| {
        let (group, mask) = (param.group.filter(|_| call.family() != Family::Other)?, call.int_at(at) as u32);
        let allowed = allowed_bits(failure, group);
        let stray = mask & !allowed;
        if stray == 0 || mask == u32::MAX && group.find(mask).is_some() {
            return None;
        }
        let subject = format!("`{}` of {}", param.name, call.name());
        if allowed == 0 {
            return Some(Diagnosis::new(format!("{subject} is {mask:#X}, but it must be 0")).help("pass 0"));
        }
        let accepted = format!("the accepted bits are {}", bit_names(group, allowed).replace(" | ", ", "));
        let diagnosis = Diagnosis::new(format!("{subject} {}", fault(group, mask, stray))).note(accepted);
        Some(diagnosis.help("use only the accepted bits, joined with `|`"))
    })
}

fn allowed_bits(failure: &Failure, group: Group) -> u32 {
    let is_offered = |item: &&glwhy_gl::registry::Enum| failure.profile().offers(item.availability());
    let bits = group.members().filter(is_offered).map(|item| item.value).filter(|value| value.is_power_of_two());
    let offered = bits.fold(0, |all, bit| all | bit);
    match failure.call.family() {
        Family::BlitFramebuffer => offered & !GL_ACCUM_BUFFER_BIT,
        Family::MemoryBarrierByRegion => BARRIERS_BY_REGION,
        // The extension for pipelines defines the bit of each stage, whether or not the context has that stage.
        Family::UseProgramStages => {
            let absent = STAGE_BITS.iter().filter(|(stage, _)| !failure.profile().offers_enum(*stage));
            absent.fold(offered, |bits, (_, bit)| bits & !bit)
        }
        _ => offered,
    }
}

fn fault(group: Group, mask: u32, stray: u32) -> String {
    let is_in_mask = |&&(wrong, _): &&(u32, u32)| wrong & !mask == 0 && stray & !wrong == 0;
    let mistakes: &[_] = match group {
        Group::ClearBufferMask => &MISTAKEN_FOR_BITS,
        Group::UseProgramStageMask => &STAGE_BITS,
        _ => &[],
    };
    match (mistakes.iter().find(is_in_mask), meaning(mask, None)) {
        _ if mask == 1 => "is 1, which is what `||` gives in place of `|`".to_owned(),
        (Some(&(wrong, bit)), _) => {
            format!("holds {}, which is not a bit; did you mean {}?", name(wrong), name_in(group, bit))
        }
        (None, Some(meaning)) if !mask.is_power_of_two() => {
            format!("is {}, which is not a mask of bits but {meaning}", name(mask))
        }
        _ => format!("holds {}, which it does not accept in this context", bit_names(group, stray)),
    }
}
