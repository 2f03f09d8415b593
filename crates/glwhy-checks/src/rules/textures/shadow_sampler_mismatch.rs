use super::samplers::{judge, with_parameter};
use crate::rules::prelude::*;
use crate::state::{Opaque, Reading, Sampled};

rule! {
    /// A sampler's type and its texture disagree on whether depth is compared, so what it reads is undefined.
    ///
    /// A shadow sampler needs a depth texture whose `GL_TEXTURE_COMPARE_MODE` is `GL_COMPARE_REF_TO_TEXTURE`. Any other
    /// sampler needs that mode to be `GL_NONE`. Some drivers hide the mistake, and others do not.
    ///
    /// ## Fix
    /// Set the mode to suit the sampler. To read one texture in both ways, use two sampler objects.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLfloat depth = 1;
    ///  texture_2d(1, 1);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    ///  use(VERTEX, "#version 330 core\n uniform sampler2DShadow shadows; out vec4 colour;"
    ///              "void main() { colour = vec4(texture(shadows, vec3(0.5))); }");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `shadows` is a sampler2DShadow, but the GL_TEXTURE_COMPARE_MODE of texture 1 is GL_NONE
    ///
    /// ```diff core33
    ///  GLfloat depth = 1;
    ///  texture_2d(1, 1);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    /// -glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` is a sampler2D, not a shadow sampler, but the GL_TEXTURE_COMPARE_MODE of texture 1 is
    "shadow-sampler-mismatch": Error,
    OnDraw(|draw| judge(draw, Reading::Perhaps, check)),
    OnDispatch(|draw| judge(draw, Reading::Perhaps, check)),
}

fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let kind = sampled.uniform.as_ref()?.glsl_type;
    let Opaque::Sampler { shadow, .. } = kind.opaque? else { return None };
    // Only a call can turn the comparison on.
    if (!shadow && sampled.parameter_set_at(GL_TEXTURE_COMPARE_MODE).is_none()) || sampled.flaw().is_some() {
        return None;
    }
    let (reader, texture, format) = (sampled.reader(), sampled.texture, sampled.image()?.format()?);
    let made = texture.image_made_at(texture.first_face(), 0);
    if !format.has_depth() {
        let message =
            format!("{reader} is a {kind}, but {texture} is {format} and holds no depth, so the result is undefined");
        let diagnosis =
            Diagnosis::new(message).related(made, "allocated here").related(sampled.bound_at(), "bound here");
        // A stand-in texture is often bound while shadows are off.
        let severity = || if sampled.reading() == Reading::Perhaps { Severity::Note } else { Severity::Error };
        return shadow.then(|| diagnosis.help("bind a depth texture to its unit").severity(severity()));
    }
    if shadow == (sampled.parameter(GL_TEXTURE_COMPARE_MODE)? != GL_NONE) {
        return None;
    }
    let [is, needed] =
        if shadow { ["GL_NONE", "GL_COMPARE_REF_TO_TEXTURE"] } else { ["GL_COMPARE_REF_TO_TEXTURE", "GL_NONE"] };
    let (plain, owner) = (if shadow { "" } else { ", not a shadow sampler" }, sampled.parameter_owner());
    let message = format!(
        "{reader} is a {kind}{plain}, but the GL_TEXTURE_COMPARE_MODE of {owner} is {is}, so the result is undefined"
    );
    let diagnosis = with_parameter(Diagnosis::new(message), sampled, draw, GL_TEXTURE_COMPARE_MODE)
        .related(made, format!("{texture} was allocated here"))
        .help(format!("set GL_TEXTURE_COMPARE_MODE to {needed}, or change the sampler's type"));
    Some(if !shadow && sampled.reading() == Reading::Perhaps { diagnosis.severity(Severity::Note) } else { diagnosis })
}
