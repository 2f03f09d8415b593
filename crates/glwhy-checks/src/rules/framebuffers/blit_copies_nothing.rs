use super::blit::{Blit, Corners};
use crate::rules::prelude::*;
use crate::state::Framebuffer;

rule! {
    /// A blit is legal, but cannot do what it is there for.
    ///
    /// Its source and destination are one image, a rectangle is empty or outside its framebuffer, or it asks for a
    /// buffer that one side lacks, which GL passes over in silence. The rectangles are given as two corners, not as a
    /// corner and a size.
    ///
    /// ## Fix
    /// Bind the source to `GL_READ_FRAMEBUFFER` and the destination to `GL_DRAW_FRAMEBUFFER`; `GL_FRAMEBUFFER` sets
    /// both. Pass `x`, `y`, `x + width` and `y + height`.
    ///
    /// ## Example
    /// ```diff core33
    ///  render_target(64, 64);
    /// -glBindFramebuffer(GL_FRAMEBUFFER, 0);
    /// +glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    ///  glBlitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /// ```
    /// > the blit copies the window's framebuffer onto itself: it is both the read and the draw framebuffer
    ///
    /// ```diff core45
    ///  GLuint inset = render_target(32, 32);
    /// -glBlitNamedFramebuffer(inset, 0, 0, 0, 32, 32, 32, 32, 32, 32, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /// +glBlitNamedFramebuffer(inset, 0, 0, 0, 32, 32, 32, 32, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /// ```
    /// > the blit copies nothing: its destination rectangle, from the corner (32, 32) to (32, 32), is empty
    ///
    /// ```diff core45
    ///  GLuint scene = render_target(64, 64);
    /// -glBlitNamedFramebuffer(scene, 0, 0, 0, 64, 64, 0, 0, 64, 64, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    /// +glBlitNamedFramebuffer(scene, 0, 0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /// ```
    /// > the blit copies nothing: framebuffer 1 has no depth buffer
    "blit-copies-nothing": Warning,
    OnSuccess(&[Family::BlitFramebuffer], check),
}

fn check(success: &Success) -> Option<Diagnosis> {
    let blit = Blit::of(success, &success.call)?;
    let ends = [("source", blit.source, blit.from), ("destination", blit.target, blit.to)];
    let of_rectangles = || ends.iter().find_map(|(role, framebuffer, corners)| misplaced(role, framebuffer, *corners));
    let diagnosis = onto_itself(success, &blit).or_else(|| missing_buffers(&blit)).or_else(of_rectangles)?;
    let diagnosis = success.fold_if_none_exists(ObjectKind::Framebuffer, 0, diagnosis);
    Some(diagnosis.about(Subject::Topic("blit", 0)).provisional())
}

fn onto_itself(success: &Success, blit: &Blit) -> Option<Diagnosis> {
    let framebuffer = Some(blit.source).filter(|it| it.name == blit.target.name && blit.from.overlaps(blit.to))?;
    // A context may read from another surface than it draws to, and a blit may go from one attachment to another.
    let is_same_image = match framebuffer.is_window() {
        true => {
            success.history.last_of(&[Family::ReadBuffer, Family::DrawBuffer]).is_none()
                && success.history.set(Setting::ReadFramebuffer).is_some()
        }
        false => {
            blit.mask & GL_COLOR_BUFFER_BIT == 0 || framebuffer.draw_buffers()?.contains(&framebuffer.read_buffer()?)
        }
    };
    let bound = |setting| success.history.set(setting).filter(|_| success.call.func() == Func::BlitFramebuffer);
    let (read, drawn) = (bound(Setting::ReadFramebuffer), bound(Setting::DrawFramebuffer));
    let is_one_call = read.zip(drawn).is_some_and(|(read, drawn)| read.order == drawn.order);
    is_same_image.then(|| {
        Diagnosis::new(format!(
            "the blit copies {framebuffer} onto itself: it is both the read and the draw framebuffer"
        ))
        .related(read, if is_one_call { "GL_FRAMEBUFFER binds it for both" } else { "bound for reading here" })
        .related(drawn.filter(|_| !is_one_call), "bound for drawing here")
        .help("bind the source to GL_READ_FRAMEBUFFER and the destination to GL_DRAW_FRAMEBUFFER")
    })
}

fn missing_buffers(blit: &Blit) -> Option<Diagnosis> {
    let lack = |bit: u32| {
        [blit.source, blit.target].into_iter().enumerate().find_map(|(at, end)| {
            let is_bare = |point| point == GL_NONE || (!end.is_window() && end.attachment(point).is_none());
            let (is_lacking, what) = match bit {
                GL_DEPTH_BUFFER_BIT => (end.depth_bits()? == 0, "depth buffer"),
                GL_STENCIL_BUFFER_BIT => (end.stencil_bits()? == 0, "stencil buffer"),
                _ if at == 0 => (is_bare(end.read_buffer()?), "image at its read buffer"),
                _ => (end.draw_buffers()?.into_iter().all(is_bare), "image at its draw buffers"),
            };
            is_lacking.then(|| format!("{end} has no {what}"))
        })
    };
    let asked = [GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT]
        .into_iter()
        .filter(|bit| blit.mask & bit != 0);
    let lacks: Vec<String> = asked.map(lack).collect::<Option<_>>().filter(|lacks: &Vec<_>| !lacks.is_empty())?;
    Some(
        Diagnosis::new(format!("the blit copies nothing: {}", listed(lacks, "and")))
            .help("check `mask`, and which framebuffers are bound"),
    )
}

fn misplaced(role: &str, framebuffer: &Framebuffer, corners: Corners) -> Option<Diagnosis> {
    let fault = if corners.size().contains(&0) {
        "is empty".to_owned()
    } else {
        let [width, height] = framebuffer.size().filter(|size| !size.contains(&0))?;
        let is_outside = !corners.overlaps(Corners([0, 0, width.into(), height.into()]));
        is_outside.then(|| format!("lies outside {framebuffer}, which is {width} x {height}"))?
    };
    Some(
        Diagnosis::new(format!("the blit copies nothing: its {role} rectangle, from the corner {corners}, {fault}"))
            .help("give each rectangle as two corners: x, y, x + width, y + height"),
    )
}
