use crate::{Real, mesa, real};
use glwhy::debug::{Delivery, Filter, Listener, Message, Severity, Source, Type};
use glwhy::{Error, Feature};
use glwhy_gl::consts::*;
use glwhy_testkit::{Request, alone};
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

fn listen(real: &Real, delivery: Delivery) -> (Listener, Receiver<(Message, ThreadId)>) {
    let (sender, receiver) = channel();
    let handler = move |message: &Message| sender.send((message.clone(), thread::current().id())).unwrap();
    (real.toolkit.listen(delivery, Filter::all(), handler).unwrap(), receiver)
}

fn own(text: &str) -> Message {
    Message::new(Source::APPLICATION, Type::OTHER, 7, Severity::LOW, text)
}

fn registered_callback(real: &Real) -> usize {
    let mut callback = std::ptr::null_mut();
    unsafe { real.gl.GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &mut callback) };
    callback as usize
}

#[test]
fn messages_arrive_typed_through_each_api() {
    let cases = [(&[][..], Request::Core), (mesa::ES_2, Request::Es)];
    for (variables, request) in cases {
        alone(variables, || {
            let real = real(request);
            let (_listener, heard) = listen(&real, Delivery::Synchronous);
            real.toolkit.insert_message(&own("hello")).unwrap();
            assert_eq!(heard.try_recv().unwrap().0, own("hello"));
            real.assert_no_gl_error();
            real.raise_invalid_enum();
            let (message, _) = heard.try_recv().unwrap();
            assert_eq!((message.source, message.ty, message.severity), (Source::API, Type::ERROR, Severity::HIGH));
            assert!(message.text.contains("glEnable"), "{message}");
        });
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine does not hand Mesa the variables of a child process")]
fn arb_debug_output_is_a_smaller_api() {
    alone(mesa::ARB_ONLY, || {
        let real = real(Request::LegacyDebug);
        let has = |feature| real.toolkit.capabilities().has(feature);
        assert!(
            has(Feature::ArbDebugOutput) && !has(Feature::KhrDebug) && !has(Feature::Labels) && !has(Feature::Groups)
        );
        let (_listener, heard) = listen(&real, Delivery::Synchronous);
        let notification = Message::new(Source::APPLICATION, Type::OTHER, 1, Severity::NOTIFICATION, "");
        assert_eq!(real.toolkit.insert_message(&notification), Err(Error::Unsupported(Feature::KhrDebug)));
        real.toolkit.insert_message(&own("hello")).unwrap();
        assert_eq!(heard.try_iter().map(|(message, _)| message).collect::<Vec<_>>(), [own("hello")]);
        real.assert_no_gl_error();
    });
}

#[test]
fn text_is_read_by_its_length() {
    let real = real(Request::Core);
    let (_listener, heard) = listen(&real, Delivery::Synchronous);
    let [source, ty, severity] = [GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, GL_DEBUG_SEVERITY_HIGH];
    unsafe { real.gl.DebugMessageInsert(source, ty, 1, severity, 3, c"abcdefgh".as_ptr()) };
    assert_eq!(heard.try_recv().unwrap().0.text, "abc");
}

#[test]
#[cfg_attr(windows, ignore = "Wine does not hand Mesa the variables of a child process")]
fn only_asynchronous_messages_come_on_another_thread_and_none_is_lost() {
    alone(mesa::THREADED, || {
        for (delivery, expect_elsewhere) in [(Delivery::Asynchronous, true), (Delivery::Synchronous, false)] {
            let real = real(Request::Core);
            let (listener, heard) = listen(&real, delivery);
            (0..20_000).for_each(|_| real.raise_invalid_value());
            drop(listener);
            let threads: Vec<_> = heard.try_iter().map(|(_, thread)| thread).collect();
            assert_eq!(threads.len(), 20_000);
            assert_eq!(threads.iter().any(|&thread| thread != thread::current().id()), expect_elsewhere);
        }
    });
}

#[test]
fn dropping_waits_for_a_call_on_another_thread() {
    let real = real(Request::Core);
    let ((entered, has_entered), has_returned) = (channel(), Arc::new(AtomicBool::new(false)));
    let returned = has_returned.clone();
    let handler = move |_: &Message| {
        entered.send(()).unwrap();
        thread::sleep(std::time::Duration::from_millis(100));
        returned.store(true, SeqCst);
    };
    let listener = real.toolkit.listen(Delivery::Synchronous, Filter::all(), handler).unwrap();
    let dropper = thread::spawn(move || {
        has_entered.recv().unwrap();
        drop(listener);
        has_returned.load(SeqCst)
    });
    real.raise_invalid_enum();
    assert!(dropper.join().unwrap());
}

#[test]
fn a_closure_is_never_called_after_a_drop_with_no_context_or_another() {
    let first = real(Request::Core);
    let (listener, heard) = listen(&first, Delivery::Synchronous);
    let second = real(Request::Core);
    let (_other_listener, other_heard) = listen(&second, Delivery::Synchronous);
    drop(listener);
    second.raise_invalid_enum();
    assert!(other_heard.try_recv().is_ok(), "the other context keeps its callback");

    first.window.make_current();
    assert_ne!(registered_callback(&first), 0, "it could not be unregistered");
    first.raise_invalid_enum();
    assert_eq!(heard.try_recv(), Err(TryRecvError::Disconnected));

    let (listener, heard) = listen(&first, Delivery::Asynchronous);
    drop(first.window);
    drop(listener);
    assert_eq!(heard.try_recv(), Err(TryRecvError::Disconnected));
}

#[test]
fn dropping_puts_back_what_was_there() {
    static EARLIER_CALLS: AtomicUsize = AtomicUsize::new(0);
    extern "system" fn earlier(_: u32, _: u32, _: u32, _: u32, _: i32, _: *const c_char, user: *mut c_void) {
        EARLIER_CALLS.fetch_add(user as usize, SeqCst);
    }
    let real = real(Request::Core);
    let switches = || [GL_DEBUG_OUTPUT, GL_DEBUG_OUTPUT_SYNCHRONOUS].map(|name| unsafe { real.gl.IsEnabled(name) });
    let listening = listen(&real, Delivery::Synchronous);
    assert_eq!(switches(), [1, 1]);
    assert_eq!(real.toolkit.listen(Delivery::Log, Filter::all(), |_| {}).unwrap_err(), Error::AlreadyListening);
    drop(listening);
    assert_eq!(switches(), [0, 0]);
    if real.hides_callback() {
        assert_eq!(real.toolkit.listen(Delivery::Log, Filter::all(), |_| {}).unwrap_err(), Error::HiddenCallback);
        return;
    }
    assert_eq!(registered_callback(&real), 0);

    unsafe {
        real.gl.Enable(GL_DEBUG_OUTPUT);
        real.gl.DebugMessageCallback(earlier as *const c_void, 5 as *const c_void);
    }
    drop(listen(&real, Delivery::Asynchronous));
    real.toolkit.insert_message(&own("low severity is muted again")).unwrap();
    real.raise_invalid_enum();
    assert_eq!(EARLIER_CALLS.load(SeqCst), 5);
}

#[test]
fn a_panic_stays_out_of_the_driver() {
    let real = real(Request::Core);
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let handler = move |_: &Message| panic!("call {}", counted.fetch_add(1, SeqCst));
    let _listener = real.toolkit.listen(Delivery::Synchronous, Filter::all(), handler).unwrap();
    real.raise_invalid_enum();
    real.raise_invalid_enum();
    assert_eq!(calls.load(SeqCst), 2);
}

#[test]
fn a_closure_may_drop_its_own_listener() {
    let real = real(Request::Core);
    let slot = Arc::new(Mutex::new(None));
    let own_slot = slot.clone();
    let handler = move |_: &Message| drop(own_slot.lock().unwrap().take());
    *slot.lock().unwrap() = Some(real.toolkit.listen(Delivery::Synchronous, Filter::all(), handler).unwrap());
    real.raise_invalid_enum();
    assert_eq!(Arc::strong_count(&slot), 1, "the closure is freed");
}

#[test]
fn a_queue_is_bounded_and_counts_what_it_drops() {
    let real = real(Request::Core);
    let queue = real.toolkit.queue_messages(Delivery::Asynchronous, Filter::all(), 2).unwrap();
    ["a", "b", "c"].into_iter().for_each(|text| real.toolkit.insert_message(&own(text)).unwrap());
    let batch = queue.drain();
    assert_eq!((batch.messages, batch.dropped, batch.log_was_full), (vec![own("a"), own("b")], 1, false));
    assert_eq!(queue.drain(), Default::default());
}

#[test]
fn the_log_is_the_same_stream_and_tells_when_it_was_full() {
    let real = real(Request::Core);
    let queue = real.toolkit.queue_messages(Delivery::Log, Filter::all(), 100).unwrap();
    assert_eq!(registered_callback(&real), 0);
    let longest = own(&"x".repeat(4095));
    [&longest, &own("next")].into_iter().for_each(|message| real.toolkit.insert_message(message).unwrap());
    let batch = queue.drain();
    assert_eq!((batch.messages, batch.log_was_full), (vec![longest, own("next")], false));
    (0..15).for_each(|_| real.raise_invalid_enum());
    let batch = queue.drain();
    assert_eq!((batch.messages.len(), batch.log_was_full), (10, true));
}

#[test]
fn messages_from_before_the_listener_come_at_the_first_poll() {
    let real = real(Request::CoreDebug);
    real.raise_invalid_enum();
    let (listener, heard) = listen(&real, Delivery::Asynchronous);
    assert_eq!(listener.poll(), Ok(false));
    assert_eq!(heard.try_recv().unwrap().0.ty, Type::ERROR);
}

#[test]
fn a_message_that_gl_would_refuse_is_refused_first() {
    let real = real(Request::Core);
    let insert = |message| real.toolkit.insert_message(&message).unwrap_err();
    assert!(matches!(insert(own(&"x".repeat(4096))), Error::TooLong { length: 4096, limit: 4095, .. }));
    for message in [
        own("a\0b"),
        Message::new(Source::API, Type::OTHER, 1, Severity::LOW, ""),
        Message::new(Source::APPLICATION, Type(5), 1, Severity::LOW, ""),
    ] {
        assert!(matches!(insert(message), Error::InvalidArgument(_)));
    }
    real.assert_no_gl_error();
}
