use super::calls::{Delivery, FORMATS, delivery, form_for};
use crate::rules::prelude::*;
use crate::state::{GlslType, Number};

rule! {
    /// An attribute's `type` is one that the call does not take.
    ///
    /// `type` is that of one component in the buffer, such as `GL_FLOAT`, not the shader's type.
    /// `glVertexAttribIPointer` takes only integer types, and `glVertexAttribLPointer` only `GL_DOUBLE`.
    ///
    /// ## Fix
    /// Pass the component's type, to the form of the call that suits the shader's input.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -glVertexAttribPointer(0, 1, GL_FLOAT_VEC2, GL_FALSE, 0, NULL);
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// ```
    /// > GL_FLOAT_VEC2 is the type of a shader variable, but glVertexAttribPointer takes the type of one component
    ///
    /// ```diff es30
    ///  triangle();
    /// -glVertexAttribIPointer(0, 2, GL_FLOAT, 0, NULL);
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// ```
    /// > glVertexAttribIPointer takes only integer types, not GL_FLOAT
    "bad-attribute-type": Error,
    OnFailure(FORMATS, &[GL_INVALID_ENUM], check),
}

const INTEGERS: [u32; 6] = [GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_INT, GL_UNSIGNED_INT];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, given) = (&failure.call, failure.call.uint(Arg::Type)?);
    let (function, shown) = (call.name(), name_in(Group::VertexAttribPointerType, given).known()?);
    let is_generic = matches!(call.family(), Family::VertexAttribPointer | Family::VertexAttribFormat);
    let shader_type = GlslType::of(given).filter(|glsl| glsl.components() > 1 || glsl.number == Number::Bool);
    let (message, help) = if let Some(glsl) = shader_type {
        let component = match glsl.number {
            Number::Float => "GL_FLOAT",
            Number::Double => "GL_DOUBLE",
            Number::Int => "GL_INT",
            Number::Uint => "GL_UNSIGNED_INT",
            Number::Bool => "GL_UNSIGNED_BYTE",
        };
        let message =
            format!("{shown} is the type of a shader variable, but {function} takes the type of one component");
        (message, format!("pass size {} and {component}", glsl.rows))
    } else if Group::VertexAttribPointerType.find(given).is_none() {
        return None;
    } else if delivery(call) == Delivery::Integer && !INTEGERS.contains(&given) {
        let message = format!("{function} takes only integer types, not {shown}");
        (message, format!("call {} for a float input", form_for(call, Delivery::Float)))
    } else if delivery(call) == Delivery::Double && given != GL_DOUBLE {
        let message = format!("{function} takes only GL_DOUBLE, not {shown}");
        (message, format!("call {} for a float input", form_for(call, Delivery::Float)))
    } else if is_generic && failure.profile().is_es() && given == GL_DOUBLE {
        (format!("OpenGL ES has no GL_DOUBLE attributes for {function}"), "store the data as floats".to_owned())
    } else if is_generic && !failure.profile().gl(1, 0) && !failure.profile().es(3, 0) && INTEGERS[4..].contains(&given)
    {
        let message = format!("{} has no {shown} attributes for {function}", failure.profile());
        (message, "store the data as floats or shorts".to_owned())
    } else if !is_generic && INTEGERS.contains(&given) {
        (format!("{function} does not take {shown}"), "store the data as GL_SHORT or GL_FLOAT".to_owned())
    } else {
        return None;
    };
    Some(Diagnosis::new(message).help(help))
}
