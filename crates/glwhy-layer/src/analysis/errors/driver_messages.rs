//! Reports the driver's messages that came with no GL error.

use crate::report::{Origin, Reporter, name_of};
use crate::tracker::Tracker;
use crate::tracker::debug_output::DriverMessage;
use glwhy_checks::rules::debug::driver_message;
use glwhy_checks::{Call, Diagnosis};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_gl::debug::{Chatter, classify};
use glwhy_report::{Severity, SiteId};

pub fn report(
    tracker: &mut Tracker,
    reporter: &mut Reporter,
    call: Option<&Call>,
    site: SiteId,
    messages: &[DriverMessage],
) {
    // What the compiler says about these is read from the info log, which has all of it.
    let has_log = |call: &Call| {
        matches!(call.family(), Family::CompileShader | Family::LinkProgram | Family::CreateShaderProgramv)
    };
    for DriverMessage { message, .. } in messages {
        if message.source.0 == GL_DEBUG_SOURCE_SHADER_COMPILER && call.is_some_and(has_log) {
            continue;
        }
        let chatter = classify(&tracker.gl.profile.vendor, message.source, message.ty, message.id, &message.text);
        if chatter == Some(Chatter::Noise) {
            continue;
        }
        let (what, severity) = match message.ty.0 {
            GL_DEBUG_TYPE_ERROR => ("an error", Severity::Error),
            GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR => ("undefined behaviour", Severity::Warning),
            GL_DEBUG_TYPE_PERFORMANCE => ("a performance problem", Severity::Note),
            GL_DEBUG_TYPE_PORTABILITY => ("a portability problem", Severity::Note),
            GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR => ("a deprecated use", Severity::Note),
            _ if message.severity.0 == GL_DEBUG_SEVERITY_HIGH && chatter.is_none() => {
                ("a serious problem", Severity::Warning)
            }
            _ => ("a detail", Severity::Note),
        };
        let place = call.map_or_else(String::new, |call| format!(" in {}", call.name()));
        let mut diagnosis = Diagnosis::new(format!("the driver reports {what}{place}"))
            .note(format!(
                "source {}, type {}, severity {}, id {}",
                message.source, message.ty, message.severity, message.id
            ))
            .severity(severity)
            .distinct(format!("{} {} {}", message.source.0, message.ty.0, message.id));
        diagnosis.finding.driver_message = Some(message.text.trim_end().to_owned());
        let origin = Origin { call, site, acted_on: None };
        tracker.view_of_history(|view| reporter.report(view, name_of(&driver_message::RULE), diagnosis, origin));
    }
}
