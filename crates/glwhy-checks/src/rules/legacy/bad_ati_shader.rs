use crate::rules::prelude::*;

rule! {
    /// A call breaks the rules for defining a shader of `GL_ATI_fragment_shader`.
    ///
    /// Such a shader is defined by calls between `glBeginFragmentShaderATI` and `glEndFragmentShaderATI`. It has one
    /// or two passes, and each is some sampling followed by at least one and at most eight arithmetic instructions.
    ///
    /// ## Fix
    /// Reorder or change the instruction that the finding names.
    ///
    /// ## Example
    /// ```diff compat21
    ///  PFNGLBEGINFRAGMENTSHADERATIPROC begin = (PFNGLBEGINFRAGMENTSHADERATIPROC)eglGetProcAddress("glBeginFragmentShaderATI");
    ///  begin();
    /// -begin();
    /// ```
    /// > glBeginFragmentShaderATI is refused: a shader is still being defined
    "bad-ati-shader": Error,
    OnFailure(&[Family::Other], &[GL_INVALID_OPERATION], check),
}

const MAX_INSTRUCTIONS: usize = 8;
const DOT_PRODUCTS: [u32; 3] = [GL_DOT2_ADD_ATI, GL_DOT3_ATI, GL_DOT4_ATI];

/// What `glSampleMapATI` or `glPassTexCoordATI` reads.
fn sampled(call: &Call) -> Option<u32> {
    call.uint([Arg::Coord, Arg::Interp])
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, function) = (&failure.call, failure.call.name());
    let extensions = call.function.availability().extensions;
    extensions.iter().find(|(extension, _)| *extension == "GL_ATI_fragment_shader")?;
    let is_inner = call.position(Arg::Dst).is_some() || call.func() == Func::EndFragmentShaderATI;
    let so_far: Vec<Call> = failure.history.ati_shader.iter().map(Past::call).collect();
    let fault = match so_far.split_first() {
        None if is_inner && failure.history.is_complete => "no glBeginFragmentShaderATI is open",
        None => return None,
        Some(_) if !is_inner => "a shader is still being defined",
        Some((_, instructions)) => instruction_fault(call, instructions)?,
    };
    Some(
        Diagnosis::new(format!("{function} is refused: {fault}"))
            .related(failure.history.ati_shader.first(), "the definition begins here")
            .help("see the rules for passes and instructions in the specification of GL_ATI_fragment_shader"),
    )
}

fn instruction_fault(call: &Call, earlier: &[Call]) -> Option<&'static str> {
    let is_arithmetic = |call: &&Call| sampled(call).is_none();
    let arithmetic: Vec<&Call> = earlier.iter().rev().take_while(is_arithmetic).collect();
    let in_second_pass = earlier.iter().skip_while(|it| !is_arithmetic(it)).any(|it| !is_arithmetic(&it));
    if call.func() == Func::EndFragmentShaderATI {
        return arithmetic.is_empty().then_some("the last pass has no arithmetic instruction");
    }
    let Some(source) = sampled(call) else { return arithmetic_fault(call, &arithmetic) };
    let uses_q = |call: &Call| matches!(call.uint(Arg::Swizzle), Some(GL_SWIZZLE_STQ_ATI | GL_SWIZZLE_STQ_DQ_ATI));
    let is_register = (GL_REG_0_ATI..=GL_REG_5_ATI).contains(&source);
    let faults = [
        (in_second_pass && !arithmetic.is_empty(), "it would start a third pass"),
        (is_register && !in_second_pass && arithmetic.is_empty(), "the first pass cannot read a register"),
        (is_register && uses_q(call), "a register has no q coordinate"),
        (
            !is_register && earlier.iter().any(|it| sampled(it) == Some(source) && uses_q(it) != uses_q(call)),
            "one set of coordinates cannot be read both with r and with q",
        ),
    ];
    faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault))
}

/// `pass` holds this pass's instructions, the latest first.
fn arithmetic_fault(call: &Call, pass: &[&Call]) -> Option<&'static str> {
    let is_colour = |call: &Call| call.position(Arg::DstMask).is_some();
    let (op, paired) = (call.uint(Arg::Op)?, pass.first().filter(|it| is_colour(it)).and_then(|it| it.uint(Arg::Op)));
    let is_unpaired = paired != Some(op) && (DOT_PRODUCTS.contains(&op) || paired == Some(GL_DOT4_ATI));
    let arguments = [Arg::Arg1, Arg::Arg2, Arg::Arg3].into_iter().filter_map(|it| call.uint(it));
    let mut constants: Vec<u32> = arguments.filter(|it| (GL_CON_0_ATI..=GL_CON_7_ATI).contains(it)).collect();
    constants.sort_unstable();
    constants.dedup();
    let faults = [
        (pass.iter().filter(|it| is_colour(it) == is_colour(call)).count() >= MAX_INSTRUCTIONS, "the pass is full"),
        (!is_colour(call) && is_unpaired, "a dot product must be the same for alpha as for the colour before it"),
        (constants.len() == 3, "an instruction can read at most two different constants"),
    ];
    faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault))
}
