use super::outputs::is_rasterised;
use crate::rules::prelude::*;

rule! {
    /// A framebuffer's attachments differ in size, and the smallest cuts the picture off.
    ///
    /// GL draws only where all attachments overlap. This happens when the colour texture is resized and the depth
    /// buffer is forgotten. A larger attachment does no harm while the viewport fits the smaller one.
    ///
    /// ## Fix
    /// Resize all attachments together.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint depth, scene = render_target(64, 64);
    ///  glCreateRenderbuffers(1, &depth);
    /// -glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT24, 48, 48);
    /// +glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT24, 64, 64);
    ///  glNamedFramebufferRenderbuffer(scene, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    ///  use_plain();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > renderbuffer 1 at GL_DEPTH_ATTACHMENT is 48 x 48, smaller than the 64 x 64 of texture 1
    "attachment-sizes-differ": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let framebuffer = draw.framebuffer();
    let points = framebuffer.history()?.parts.keys().filter(|part| matches!(part, Part::Attachment(_)));
    let all = (points.count() > 1).then(|| framebuffer.all_attached())?;
    let [x, y, width, height] = draw.ints::<4>(GL_VIEWPORT)?.map(i64::from);
    let cuts = |small: u32, large: u32, end: i64| small < large && i64::from(small) < end;
    let mut pairs = all.iter().flat_map(|small| all.iter().map(move |large| (small, large)));
    let (small, large) = pairs.find(|(small, large)| {
        cuts(small.image.width, large.image.width, x + width)
            || cuts(small.image.height, large.image.height, y + height)
    })?;
    let [less, more] = [small, large].map(|it| format!("{} x {}", it.image.width, it.image.height));
    is_rasterised(draw).then(|| {
        Diagnosis::new(format!("{small} is {less}, smaller than the {more} of {large}, so the draw is cut off"))
            .note(format!(
                "{framebuffer} is drawn into only where all attachments overlap, and the viewport is {width} x {height}"
            ))
            .related(small.allocated_at, format!("allocated as {less} here"))
            .related(large.allocated_at, format!("allocated as {more} here"))
            .about(Subject::Topic("viewport", framebuffer.name.into()))
            .help("give all attachments one size, and resize them together")
            .certain()
    })
}
