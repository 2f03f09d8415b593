use crate::{mesa, real};
use glwhy::debug::{Delivery, Filter};
use glwhy::{Context, Error, Feature, Object, Profile, ResetStatus};
use glwhy_testkit::{Request, Window, alone};

#[test]
fn a_modern_context_offers_everything_and_loading_raises_no_error() {
    for (request, profile) in [(Request::Core, Profile::Core), (Request::Es, Profile::Es)] {
        let real = real(request);
        let capabilities = real.toolkit.capabilities();
        assert_eq!(capabilities.profile, profile);
        for feature in [Feature::KhrDebug, Feature::Labels, Feature::Groups, Feature::Pipelines, Feature::Robustness] {
            assert!(capabilities.has(feature), "{feature} in {capabilities}");
        }
        let limits = capabilities.limits;
        assert_eq!(
            [limits.message_length, limits.logged_messages, limits.open_groups, limits.label_length],
            [4095, 10, 63, 255].map(Some)
        );
        real.assert_no_gl_error();
    }
}

#[test]
fn flags_are_those_that_were_granted() {
    let flags = |request| {
        let real = real(request);
        (real.toolkit.capabilities().is_debug, real.toolkit.capabilities().is_no_error)
    };
    assert_eq!(flags(Request::Core), (false, false));
    assert!(flags(Request::CoreDebug).0);
}

#[test]
#[cfg_attr(windows, ignore = "Wine does not hand Mesa the variables of a child process")]
fn a_no_error_context_says_so() {
    alone(&[("MESA_NO_ERROR", "1")], || assert!(real(Request::Core).toolkit.capabilities().is_no_error));
}

#[test]
#[cfg_attr(windows, ignore = "Wine does not hand Mesa the variables of a child process")]
fn what_a_context_does_not_advertise_is_a_typed_answer() {
    // Mesa's loader gives all these functions, and they would work.
    for (variables, request) in [(mesa::LIKE_MACOS, Request::Core), (mesa::OLD_WITHOUT_DEBUG, Request::Legacy)] {
        alone(variables, || {
            let real = real(request);
            let toolkit = &real.toolkit;
            let listener = toolkit.listen(Delivery::Synchronous, Filter::all(), |_| {});
            assert_eq!(listener.unwrap_err(), Error::Unsupported(Feature::DebugOutput));
            assert_eq!(toolkit.group("pass").unwrap_err(), Error::Unsupported(Feature::Groups));
            assert_eq!(toolkit.set_label(Object::Buffer(1), "name"), Err(Error::Unsupported(Feature::Labels)));
            if let Request::Legacy = request {
                assert_eq!(toolkit.reset_status(), Err(Error::Unsupported(Feature::Robustness)));
            }
            assert_eq!(toolkit.capabilities().limits, glwhy::Limits::default());
            real.assert_no_gl_error();
        });
    }
}

#[test]
fn a_feature_needs_its_functions_too() {
    let window = Window::core();
    let loader = |name: &str| if name.contains("Label") { std::ptr::null() } else { window.get_proc_address(name) };
    let toolkit = unsafe { Context::load(loader) }.unwrap();
    assert!(!toolkit.capabilities().has(Feature::Labels) && toolkit.capabilities().has(Feature::Groups));
}

#[test]
fn loading_names_what_is_missing() {
    let window = Window::core();
    window.release();
    assert_eq!(unsafe { Context::load(|_| std::ptr::null()) }.unwrap_err(), Error::NoFunctions);
    assert_eq!(unsafe { Context::load(|name| window.get_proc_address(name)) }.unwrap_err(), Error::NoContext);
}

#[test]
#[cfg_attr(windows, ignore = "Wine drops the request for reset notification")]
fn only_a_context_with_reset_notification_can_say_that_there_was_no_reset() {
    assert_eq!(real(Request::CoreRobust).toolkit.reset_status(), Ok(ResetStatus::NoReset));
    assert_eq!(real(Request::Core).toolkit.reset_status(), Ok(ResetStatus::NotWatched));
}
