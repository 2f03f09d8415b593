use super::outputs::is_rasterised;
use crate::rules::prelude::*;
use crate::rules::textures::samplers::previous_draw;
use crate::state::Framebuffer;

rule! {
    /// The viewport has the size of another framebuffer than the one that is drawn into.
    ///
    /// The viewport belongs to the context. It starts at the window's size, and neither `glBindFramebuffer` nor a
    /// resize changes it. One that is too small squeezes the picture into the lower left corner; one that is too large
    /// shows only that corner of the picture. A viewport that is set for the pass is never reported.
    ///
    /// ## Fix
    /// Call `glViewport` with each `glBindFramebuffer`, and when the window is resized.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  render_target(16, 16);
    ///  glViewport(0, 0, 16, 16);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  glBindFramebuffer(GL_FRAMEBUFFER, 0);
    /// +glViewport(0, 0, SIZE, SIZE);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the viewport is 16 x 16, the size of framebuffer 1, but the window's framebuffer is 64 x 64
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  render_target(32, 32);
    /// +glViewport(0, 0, 32, 32);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the viewport is 64 x 64, the size of the window, but framebuffer 1 is 32 x 32
    "viewport-of-other-target": Warning,
    OnDraw(check),
}

/// How many framebuffers are asked for their size.
const MOST_COMPARED: usize = 16;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (history, framebuffer) = (draw.history, draw.framebuffer());
    let set = history.last_of(&[
        Family::Viewport,
        Family::ViewportIndexedf,
        Family::ViewportIndexedfv,
        Family::ViewportArrayv,
    ]);
    let is_left_over = match (set, history.set(Setting::DrawFramebuffer)) {
        (None, _) => history.is_complete,
        (Some(set), Some(bound)) => {
            bound.is_after(set) && (set.frame < history.frame || previous_draw(draw).is_some_and(|it| it.is_after(set)))
        }
        (Some(_), None) => false,
    };
    let [0, 0, width @ (1..), height @ (1..)] = is_left_over.then(|| draw.ints(GL_VIEWPORT)).flatten()? else {
        return None;
    };
    let viewport = [width as u32, height as u32];
    // Measuring the window waits for the display's lock, which a draw does not.
    if framebuffer.is_window() && history.window_size == Some(viewport) {
        return None;
    }
    let size = framebuffer.size().filter(|&size| size != viewport && size != [1, 1] && !size.contains(&0))?;
    if !is_rasterised(draw)
        || draw.is_enabled(GL_SCISSOR_TEST)
        || is_padded(framebuffer, size, viewport)
        || is_corner_copied(draw, size, viewport)
        || has_attachment_of(framebuffer, viewport)
    {
        return None;
    }
    let origin = match (set, framebuffer.is_window()) {
        (None, true) => "the window's first size".to_owned(),
        (None, false) => "the size of the window".to_owned(),
        (Some(_), false) if draw.driver.window_size() == Some(viewport) => "the size of the window".to_owned(),
        (Some(_), _) => format!("the size of {}", framebuffer_of_size(draw, viewport)?),
    };
    let is_small = viewport[0] <= size[0] && viewport[1] <= size[1];
    let effect = if is_small {
        "the picture fills only its lower left corner"
    } else {
        "the picture is cut off at the top or right"
    };
    let diagnosis = Diagnosis::new(format!(
        "the viewport is {width} x {height}, {origin}, but {framebuffer} is {} x {}",
        size[0], size[1]
    ))
    .note(effect)
    .note_if(set.is_none().then_some("glViewport was never called"))
    .related(set, "the viewport was last set here")
    .related(history.set(Setting::DrawFramebuffer), "binding a framebuffer does not change the viewport")
    .about(Subject::Topic("viewport", framebuffer.name.into()))
    .help(format!("call glViewport(0, 0, {}, {}) before this pass", size[0], size[1]));
    // A window's size and the program's news of it are not in step during a resize.
    let whole = crate::evidence::Rect::sized(size[0].try_into().ok()?, size[1].try_into().ok()?);
    Some(diagnosis.tried(Trial::of([Change::Viewport(whole)]).untried(Untried::Warning)).provisional())
}

/// Whether the colour target is the viewport rounded up to powers of two or to a square of one, as old drivers needed.
fn is_padded(framebuffer: &Framebuffer, size: [u32; 2], viewport: [u32; 2]) -> bool {
    let [width, height] = viewport.map(u32::next_power_of_two);
    [[width, height], [width.max(height); 2]].contains(&size) && framebuffer.attachment(GL_COLOR_ATTACHMENT0).is_some()
}

/// Whether the target is larger than it need be, and the last blit took just the corner that the viewport covers.
fn is_corner_copied(draw: &Draw, size: [u32; 2], viewport: [u32; 2]) -> bool {
    let copied = |blit: &Past| [Arg::SrcX1, Arg::SrcY1].map(|name| blit.call().uint(name)) == viewport.map(Some);
    let fits = viewport[0] <= size[0] && viewport[1] <= size[1];
    fits && !draw.framebuffer().is_window() && draw.history.last(Family::BlitFramebuffer).is_some_and(copied)
}

fn has_attachment_of(framebuffer: &Framebuffer, size: [u32; 2]) -> bool {
    framebuffer.all_attached().iter().any(|it| [it.image.width, it.image.height] == size)
}

/// The most lately used other framebuffer object of this size.
fn framebuffer_of_size<'a>(draw: &Draw<'a>, size: [u32; 2]) -> Option<Framebuffer<'a>> {
    let objects = draw.objects.visible(draw.history.context);
    let live = objects.filter(|(kind, name, it)| {
        *kind == ObjectKind::Framebuffer && *name != 0 && it.born.is_some() && it.deleted.is_none()
    });
    let mut names: Vec<_> = live.map(|(_, name, object)| (std::cmp::Reverse(object.last_used), name)).collect();
    names.sort_unstable();
    names
        .into_iter()
        .take(MOST_COMPARED)
        .map(|(_, name)| draw.framebuffer_named(name))
        .find(|it| it.size() == Some(size))
}
