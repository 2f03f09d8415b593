//! The toolkit on drivers that behave as Mesa never does.

use glwhy::debug::{Delivery, Filter, Message, Pattern, Severity, Source, Type};
use glwhy::{Aftermath, Context, Error, ErrorCode, Feature, Object, ResetStatus};
use glwhy_gl::consts::*;
use glwhy_testkit::fake;
use std::ffi::CStr;

const API_ERROR: [u32; 4] = [GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, 1, GL_DEBUG_SEVERITY_HIGH];

fn load() -> Context {
    unsafe { Context::load(fake::get_proc_address) }.unwrap()
}

fn start(version: &'static CStr, extensions: &[&'static CStr], suffix: &'static str) -> Context {
    fake::start(version, extensions, suffix);
    load()
}

fn modern() -> Context {
    start(c"4.6.0", &[], "")
}

#[test]
fn every_flag_is_drained_and_an_unknown_code_survives() {
    let toolkit = modern();
    let codes = [GL_INVALID_VALUE, GL_OUT_OF_MEMORY, 0x7777];
    fake::with(|driver| driver.flags = codes.into());
    let errors = toolkit.drain_errors().unwrap();
    assert_eq!((errors.codes(), errors.is_endless()), (&codes.map(ErrorCode)[..], false));
    assert_eq!(errors.aftermath(), Some(Aftermath::StateUndefined));
}

#[test]
fn an_endless_queue_is_given_up() {
    let toolkit = modern();
    fake::with(|driver| driver.endless_error = GL_INVALID_OPERATION);
    let errors = toolkit.drain_errors().unwrap();
    assert_eq!((errors.codes(), errors.is_endless()), (&[ErrorCode(GL_INVALID_OPERATION)][..], true));
    assert_eq!(fake::with(|driver| driver.error_reads), 16);
    // As on Windows, where the queue is endless because no context is current.
    fake::with(|driver| driver.is_released = true);
    assert_eq!(toolkit.drain_errors(), Err(Error::NoContext));
}

#[test]
fn a_lost_context_is_not_taken_for_none_and_stops_the_drain() {
    for endless_error in [0, GL_CONTEXT_LOST] {
        let toolkit = modern();
        fake::with(|driver| (driver.is_lost, driver.endless_error) = (true, endless_error));
        let errors = toolkit.drain_errors().unwrap();
        assert_eq!((errors.aftermath(), errors.is_endless()), (Some(Aftermath::ContextLost), false));
        assert_eq!(toolkit.info_log(Object::Shader(fake::SHADER)), Err(Error::ContextLost));
    }
}

#[test]
fn a_reset_is_followed_to_its_end_under_each_suffix() {
    let cases: [(_, &[_], _); 5] = [
        (c"4.5.0", &[], ""),
        (c"3.3.0", &[c"GL_KHR_robustness"], ""),
        (c"3.3.0", &[c"GL_ARB_robustness"], "ARB"),
        (c"OpenGL ES 3.0", &[c"GL_KHR_robustness"], "KHR"),
        (c"OpenGL ES 2.0", &[c"GL_EXT_robustness"], "EXT"),
    ];
    for (version, extensions, suffix) in cases {
        let toolkit = start(version, extensions, suffix);
        let statuses = [0, 0xBAD, 0, GL_GUILTY_CONTEXT_RESET, GL_INNOCENT_CONTEXT_RESET, GL_UNKNOWN_CONTEXT_RESET];
        fake::with(|driver| driver.reset_statuses = statuses.into());
        use ResetStatus::*;
        for expected in [NoReset, Other(0xBAD), NoReset, Guilty, Innocent, Unknown, Finished, Finished] {
            assert_eq!(toolkit.reset_status(), Ok(expected), "{version:?} {extensions:?}");
            fake::with(|driver| driver.is_lost |= expected == Guilty);
        }
    }
}

#[test]
fn debug_output_uses_the_suffix_that_the_context_has() {
    let cases: [(_, &[_], _); 5] = [
        (c"4.3.0", &[c"GL_ARB_debug_output"], ""),
        (c"2.1", &[c"GL_KHR_debug"], ""),
        (c"3.3.0", &[c"GL_ARB_debug_output"], "ARB"),
        (c"OpenGL ES 3.1", &[c"GL_KHR_debug"], "KHR"),
        (c"OpenGL ES 3.2", &[], ""),
    ];
    for (version, extensions, suffix) in cases {
        let toolkit = start(version, extensions, suffix);
        let filter = Filter::all().mute(Pattern::any().severity(Severity::NOTIFICATION));
        let queue = toolkit.queue_messages(Delivery::Asynchronous, filter, 10).unwrap();
        assert_ne!(fake::with(|driver| driver.callback.0), 0, "{version:?}");
        let message = Message::new(Source::APPLICATION, Type::OTHER, 1, Severity::HIGH, "hello");
        toolkit.insert_message(&message).unwrap();
        assert_eq!(queue.drain().messages, [message]);
        drop(queue);
        fake::with(|driver| assert_eq!((&driver.strays, driver.flags.len(), driver.callback.0), (&vec![], 0, 0)));
    }
}

#[test]
fn debug_output_that_is_advertised_but_not_loaded_does_not_count() {
    fake::start(c"4.6.0", &[], "");
    fake::with(|driver| driver.withheld = vec!["glDebugMessageCallback"]);
    assert!(!load().capabilities().has(Feature::DebugOutput));
}

#[test]
fn where_callbacks_never_come_the_log_gives_the_same_stream() {
    let toolkit = modern();
    fake::with(|driver| driver.ignores_callback = true);
    let queue = toolkit.queue_messages(Delivery::Asynchronous, Filter::all(), 10).unwrap();
    fake::send([1, 2, 3, 4], b"caf\xE9");
    assert_eq!(queue.drain().messages, [Message::new(Source(1), Type(2), 3, Severity(4), "caf\u{FFFD}")]);
}

#[test]
fn a_callback_that_comes_after_unregistering_finds_nothing() {
    let toolkit = modern();
    let first = toolkit.queue_messages(Delivery::Asynchronous, Filter::all(), 10).unwrap();
    let stale = fake::with(|driver| driver.callback);
    drop(first);
    let second = toolkit.queue_messages(Delivery::Asynchronous, Filter::all(), 10).unwrap();
    fake::call_back(stale, API_ERROR, b"late");
    fake::send(API_ERROR, b"on time");
    assert_eq!(second.drain().messages.iter().map(|message| &message.text).collect::<Vec<_>>(), ["on time"]);
}

#[test]
fn the_preset_mutes_a_vendors_noise_and_nothing_else() {
    fake::start(c"4.6.0", &[], "");
    fake::with(|driver| driver.vendor = c"NVIDIA Corporation");
    let queue = load().queue_messages(Delivery::Asynchronous, Filter::without_chatter(), 10).unwrap();
    let send = |ty, id, text| fake::send([GL_DEBUG_SOURCE_API, ty, id, GL_DEBUG_SEVERITY_LOW], text);
    send(GL_DEBUG_TYPE_OTHER, 131185, b"Buffer detailed info: in video memory");
    send(GL_DEBUG_TYPE_OTHER, 131076, b"Usage warning: a small pointer");
    send(GL_DEBUG_TYPE_ERROR, 131169, b"Framebuffer detailed info");
    assert_eq!(queue.drain().messages.iter().map(|message| message.id).collect::<Vec<_>>(), [131076, 131169]);
}

#[test]
fn a_log_is_whole_whatever_length_the_driver_claims() {
    let toolkit = modern();
    for length in [0, 5, 1022, 1023, 1024, 70_000] {
        let log = "x".repeat(length);
        for claimed in [0, 1, -7, length as i32, length as i32 + 1, length as i32 + 500, i32::MAX] {
            fake::with(|driver| (driver.info_log, driver.claimed_log_length) = (log.clone().into(), claimed));
            assert!(toolkit.info_log(Object::Shader(fake::SHADER)).unwrap() == log, "{length} claimed as {claimed}");
        }
    }
    assert_eq!(toolkit.info_log_into(Object::Shader(fake::SHADER), &mut []), Ok(0));
}

#[test]
fn the_ext_forms_serve_where_only_they_exist() {
    let toolkit = start(c"4.1 Metal", &[c"GL_EXT_debug_label", c"GL_EXT_debug_marker"], "");
    let group = toolkit.group("pass").unwrap();
    toolkit.set_label(Object::Shader(fake::SHADER), "sky").unwrap();
    toolkit.marker("here").unwrap();
    drop(group);
    assert_eq!(toolkit.label(Object::Shader(fake::SHADER)).unwrap(), "sky");
    fake::with(|driver| {
        assert_eq!(driver.ext_calls, ["push 0 \"pass\"", "label 0x8B48 1 0", "mark 0 \"here\"", "pop"])
    });
    assert!(!toolkit.capabilities().has(Feature::DebugOutput));
}
