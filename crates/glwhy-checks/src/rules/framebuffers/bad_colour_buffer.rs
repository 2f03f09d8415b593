use super::bad_attachment::past_last_attachment;
use crate::rules::prelude::*;
use crate::rules::textures::arguments::REFUSED;
use crate::state::{Framebuffer, is_colour_attachment};

rule! {
    /// A draw or read buffer is chosen that the framebuffer does not have.
    ///
    /// The choice belongs to the framebuffer that is bound. The window has `GL_BACK` and `GL_FRONT`; a framebuffer
    /// object has `GL_COLOR_ATTACHMENTi`. Depth and stencil are never listed. In OpenGL ES, entry `i` of
    /// `glDrawBuffers` must be `GL_COLOR_ATTACHMENTi` or `GL_NONE`.
    ///
    /// ## Fix
    /// Bind the framebuffer first, and list only its colour attachments.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint framebuffer = render_target(64, 64);
    ///  glBindFramebuffer(GL_FRAMEBUFFER, 0);
    /// +glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    ///  glReadBuffer(GL_COLOR_ATTACHMENT0);
    /// ```
    /// > glReadBuffer acts on the window's framebuffer, which has no GL_COLOR_ATTACHMENT0
    ///
    /// ```diff core33
    ///  render_target(64, 64);
    /// -glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT});
    /// +glDrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    /// ```
    /// > glDrawBuffers chooses colour buffers, and GL_DEPTH_ATTACHMENT is not one
    ///
    /// ```diff es30
    ///  render_target(64, 64);
    /// -glDrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT1});
    /// +glDrawBuffers(2, (GLenum[]){GL_NONE, GL_COLOR_ATTACHMENT1});
    /// ```
    /// > in OpenGL ES entry 0 must be GL_COLOR_ATTACHMENT0 or GL_NONE, but it is GL_COLOR_ATTACHMENT1
    "bad-colour-buffer": Error,
    OnFailure(&[Family::DrawBuffer, Family::DrawBuffers, Family::ReadBuffer], REFUSED, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let is_bound_for_reading = call.family() == Family::ReadBuffer && call.object(ObjectKind::Framebuffer).is_none();
    let framebuffer = if is_bound_for_reading { failure.read_framebuffer() } else { failure.framebuffer_of(call) };
    let buffers = match call.int(Arg::N) {
        Some(count) => {
            let most = failure.int(GL_MAX_DRAW_BUFFERS)?;
            if count > most.into() {
                let message = format!("{count} draw buffers are listed, but GL_MAX_DRAW_BUFFERS is {most}");
                return Some(Diagnosis::new(message).help("pass the number of entries, not the size in bytes"));
            }
            failure.uints_at(call.pointer(Arg::Bufs)?, count.try_into().ok()?)?
        }
        None => vec![call.uint([Arg::Buf, Arg::Src, Arg::Mode])?],
    };
    let setting = if is_bound_for_reading { Setting::ReadFramebuffer } else { Setting::DrawFramebuffer };
    let bound = failure.history.set(setting).filter(|_| call.object(ObjectKind::Framebuffer).is_none());
    let foreign = buffers.iter().find_map(|&buffer| foreign(failure, &framebuffer, buffer));
    let foreign = foreign.map(|diagnosis| diagnosis.related(bound, format!("{framebuffer} was bound here")));
    foreign.or_else(|| (call.family() == Family::DrawBuffers).then(|| misordered(failure, &framebuffer, &buffers))?)
}

fn foreign(failure: &Failure, framebuffer: &Framebuffer, buffer: u32) -> Option<Diagnosis> {
    let (function, shown) = (failure.call.name(), name(buffer));
    let lacks = format!("{function} acts on {framebuffer}, which has no {shown}");
    let is_off = |setting| failure.int(setting) == Some(0);
    let (message, help) = match (framebuffer.is_window(), buffer) {
        (
            _,
            GL_DEPTH_ATTACHMENT | GL_STENCIL_ATTACHMENT | GL_DEPTH_STENCIL_ATTACHMENT | GL_DEPTH | GL_DEPTH_COMPONENT,
        ) => (
            format!("{function} chooses colour buffers, and {shown} is not one"),
            "leave it out: depth and stencil are used without being chosen",
        ),
        (true, _) if is_colour_attachment(buffer) => (lacks, "bind the framebuffer object first, or pass GL_BACK"),
        (true, GL_BACK | GL_BACK_LEFT) if is_off(GL_DOUBLEBUFFER) => {
            (format!("{lacks}: it is single-buffered"), "ask for a double-buffered window, or pass GL_FRONT")
        }
        (true, GL_RIGHT | GL_FRONT_RIGHT | GL_BACK_RIGHT) if is_off(GL_STEREO) => {
            (format!("{lacks}: it is not stereo"), "ask for a stereo window, or pass GL_BACK")
        }
        (true, GL_FRONT) if failure.profile().is_es() => (lacks, "pass GL_BACK"),
        (false, GL_FRONT_LEFT..=GL_AUX3) => (lacks, "bind framebuffer 0 first, or pass GL_COLOR_ATTACHMENT0"),
        _ => return past_last_attachment(failure, buffer),
    };
    Some(Diagnosis::new(message).help(help))
}

fn misordered(failure: &Failure, framebuffer: &Framebuffer, buffers: &[u32]) -> Option<Diagnosis> {
    let is_es = failure.profile().is_es();
    if is_es && framebuffer.is_window() && buffers.len() != 1 {
        let message = format!("in OpenGL ES the window takes one draw buffer, but {} are listed", buffers.len());
        return Some(Diagnosis::new(message).help("list GL_BACK alone"));
    }
    buffers.iter().enumerate().filter(|&(_, &buffer)| buffer != GL_NONE).find_map(|(at, &buffer)| {
        let (own, shown) = (GL_COLOR_ATTACHMENT0 + at as u32, name(buffer));
        let is_lone_back = buffer == GL_BACK && buffers.len() == 1 && (is_es || failure.profile().gl(4, 5));
        let (message, help) = if buffers[..at].contains(&buffer) {
            (format!("{shown} is listed twice as a draw buffer"), "list each buffer once")
        } else if (GL_FRONT..=GL_FRONT_AND_BACK).contains(&buffer) && !is_lone_back {
            (format!("{shown} stands for several buffers, but each entry must be one"), "pass GL_BACK_LEFT or its like")
        } else if is_es && is_colour_attachment(buffer) && buffer != own {
            let message = format!("in OpenGL ES entry {at} must be {} or GL_NONE, but it is {shown}", name(own));
            (message, "put GL_NONE in the places of the attachments that are left out")
        } else {
            return None;
        };
        Some(Diagnosis::new(message).help(help))
    })
}
