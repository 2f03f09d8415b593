use crate::real;
use glwhy::Error;
use glwhy::debug::{Delivery, Filter, Message, Pattern, Severity, Source, Type};
use glwhy_testkit::Request;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use proptest::{collection, option, sample};

#[test]
fn errors_get_through_unless_hiding_them_is_allowed() {
    let real = real(Request::Core);
    let queue = real.toolkit.queue_messages(Delivery::Synchronous, Filter::all(), 10).unwrap();
    let heard = |filter| {
        queue.set_filter(filter)?;
        real.raise_invalid_enum();
        Ok(queue.drain().messages)
    };
    let id = heard(Filter::all()).unwrap()[0].id;
    for pattern in [Pattern::any(), Pattern::any().severity(Severity::HIGH), Pattern::any().source(Source::API).id(id)]
    {
        assert_eq!(heard(Filter::all().mute(pattern)).unwrap().len(), 1);
        assert_eq!(heard(Filter::all().mute(pattern).allow_hiding_errors()), Ok(vec![]));
    }
    assert_eq!(heard(Filter::all().mute(Pattern::any().ty(Type::ERROR))), Err(Error::HidesErrors));
}

#[test]
fn the_driver_drops_what_is_muted_so_its_log_has_room() {
    let real = real(Request::Core);
    let filter = Filter::all().mute(Pattern::any().severity(Severity::NOTIFICATION));
    let queue = real.toolkit.queue_messages(Delivery::Log, filter, 10).unwrap();
    (0..50).for_each(|_| real.toolkit.marker("noise").unwrap());
    real.raise_invalid_enum();
    assert_eq!(queue.drain().messages.iter().map(|message| message.ty).collect::<Vec<_>>(), [Type::ERROR]);
}

/// The driver is told only a part of each filter, so this compares the whole against a plain model.
#[test]
fn the_last_matching_rule_decides_whatever_the_driver_was_told() {
    const SOURCES: [Source; 3] = [Source::APPLICATION, Source::THIRD_PARTY, Source(0x1234)];
    const TYPES: [Type; 2] = [Type::MARKER, Type::PERFORMANCE];
    const SEVERITIES: [Severity; 2] = [Severity::LOW, Severity::NOTIFICATION];
    let real = real(Request::Core);
    let queue = real.toolkit.queue_messages(Delivery::Synchronous, Filter::all(), 100).unwrap();
    let messages: Vec<_> = (0..16)
        .map(|n| Message::new(SOURCES[n & 1], TYPES[n >> 1 & 1], (n >> 2 & 1) as u32, SEVERITIES[n >> 3], ""))
        .collect();
    let rule = (
        option::of(sample::select(&SOURCES)),
        option::of(sample::select(&TYPES)),
        option::of(sample::select(&SEVERITIES)),
        option::of(0..2_u32),
        any::<bool>(),
    );
    let outcome = TestRunner::deterministic().run(&collection::vec(rule, 0..6), |rules| {
        let mut filter = Filter::all();
        for &(source, ty, severity, id, passes) in &rules {
            let pattern = source.into_iter().fold(Pattern::any(), Pattern::source);
            let pattern = severity.into_iter().fold(ty.into_iter().fold(pattern, Pattern::ty), Pattern::severity);
            let pattern = id.into_iter().fold(pattern, Pattern::id);
            filter = if passes { filter.allow(pattern) } else { filter.mute(pattern) };
        }
        queue.set_filter(filter).unwrap();
        messages.iter().for_each(|message| real.toolkit.insert_message(message).unwrap());
        let passes = |it: &&Message| {
            let whole = (Some(it.source), Some(it.ty), Some(it.severity), Some(it.id));
            let last =
                rules.iter().rfind(|r| (r.0.or(whole.0), r.1.or(whole.1), r.2.or(whole.2), r.3.or(whole.3)) == whole);
            last.is_none_or(|rule| rule.4)
        };
        prop_assert_eq!(queue.drain().messages, messages.iter().filter(passes).cloned().collect::<Vec<_>>());
        Ok(())
    });
    outcome.unwrap();
    real.assert_no_gl_error();
}
