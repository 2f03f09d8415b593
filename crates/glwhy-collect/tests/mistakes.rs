//! Which sightings are one mistake, and which caller is shown. An address stands for that line of `main.c`.

use glwhy_collect::{Collector, Module, ProcessKey, Resolver};
use glwhy_protocol::events::{Cause, Distinction, Event, Observation, ObservationId};
use glwhy_report::{Finding, Frame, Severity, SiteId};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An address from here on lies in a library.
const LIBRARY: u64 = 1 << 30;

/// Counts the addresses that it is asked for.
struct Lines(Arc<AtomicUsize>);

impl Resolver for Lines {
    fn resolve(&mut self, address: u64, _: Option<&Module>) -> Vec<Frame> {
        self.0.fetch_add(1, Relaxed);
        let file = if address >= LIBRARY { "/usr/include/memory" } else { "main.c" };
        vec![Frame { file: Some(file.into()), line: Some(address as u32), ..Frame::default() }]
    }
}

struct Run {
    collector: Collector<Lines>,
    resolved: Arc<AtomicUsize>,
    next_id: u32,
    shown: Vec<Finding>,
}

impl Run {
    fn new() -> Self {
        let resolved = Arc::<AtomicUsize>::default();
        Self { collector: Collector::new(Lines(resolved.clone())), resolved, next_id: 0, shown: Vec::new() }
    }

    fn send(&mut self, event: impl FnOnce(u32) -> Event) -> u32 {
        self.next_id += 1;
        self.shown.extend(self.collector.accept(ProcessKey::default(), event(self.next_id)));
        self.next_id
    }

    fn site(&mut self, stack: &[u64]) -> SiteId {
        SiteId(self.send(|id| Event::Site { id: SiteId(id), addresses: stack.into(), script: Vec::new() }))
    }

    fn seen(&mut self, stack: &[u64], message: &str) -> Observation {
        let finding = Finding { severity: Severity::Error, message: message.into(), ..Finding::default() };
        Observation { finding, site: self.site(stack), ..Observation::default() }
    }

    fn report(&mut self, observation: Observation) -> ObservationId {
        ObservationId(self.send(|id| Event::Report(ObservationId(id), observation.into())))
    }

    fn report_named(&mut self, stack: &[u64], name: &str) {
        let distinction = Distinction { names: vec![name.into()], ..Distinction::default() };
        let observation = Observation { distinction, ..self.seen(stack, name) };
        self.report(observation);
    }

    fn report_caused(&mut self, stack: &[u64], message: &str, cause: &[u64], is_certain: bool) {
        let site = self.site(cause);
        let distinction = Distinction { cause: Some(Cause { site, is_certain }), ..Distinction::default() };
        let related = vec![("made here".into(), site)];
        let observation = Observation { distinction, related, ..self.seen(stack, message) };
        self.report(observation);
    }

    /// The findings, each of which must have been handed out once.
    fn finish(mut self) -> Vec<Finding> {
        self.shown.extend(self.collector.release_held(|_, _| 1));
        let findings = self.collector.findings(|_, _| 1);
        assert_eq!(self.shown.len(), findings.len());
        findings
    }

    fn counts(self) -> Vec<u64> {
        self.finish().iter().map(|finding| finding.count).collect()
    }
}

fn other_lines(finding: &Finding) -> Vec<u32> {
    finding.also_at.iter().map(|other| other.location.as_ref().unwrap().line).collect()
}

/// The caller that is shown for an earlier place, where the process also has the `others`.
fn caller(earlier: &[u64], others: &[&[u64]]) -> Option<u32> {
    let mut run = Run::new();
    run.report_caused(&[900, 901], "faulty", earlier, true);
    for other in others {
        run.site(other);
    }
    let related = run.finish().remove(0).related.remove(0);
    assert_eq!((related.line, related.stack.len()), (Some(earlier[0] as u32), earlier.len()));
    related.caller.map(|caller| caller.line)
}

#[test]
fn the_caller_is_the_one_that_no_other_call_through_the_line_has() {
    assert_eq!(caller(&[9, 15, 36, 5], &[]), None);
    assert_eq!(caller(&[9, 15, 36, 5], &[&[8, 15, 35, 5]]), None);
    assert_eq!(caller(&[9, 15, 36, 5], &[&[9, 70, 6]]), Some(15));
    assert_eq!(caller(&[9, 15, 36, 5], &[&[9, 70, 6], &[9, 15, 35, 5]]), Some(36));
    // A scene that is loaded twice.
    assert_eq!(caller(&[9, 15, 36, 5], &[&[9, 15, 35, 5], &[9, 15, 35, 6], &[9, 15, 36, 6]]), Some(36));
    assert_eq!(caller(&[9, LIBRARY, 36, 5], &[&[9, LIBRARY + 1, 35, 5]]), Some(36));
    // The finding's own stack shows this one.
    assert_eq!(caller(&[9, 901], &[&[9, 902]]), None);
}

#[test]
fn a_caller_is_found_among_200_000_stacks_without_resolving_them() {
    let mut run = Run::new();
    for line in 1000..201_000 {
        run.site(&[9, 15, line, 5]);
    }
    run.report_caused(&[900], "faulty", &[9, 15, 150_000, 5], true);
    let resolved = run.resolved.clone();
    assert_eq!(run.finish()[0].related[0].caller.as_ref().unwrap().line, 150_000);
    assert!(resolved.load(Relaxed) < 20);
}

#[test]
fn a_scripts_callers_are_told_apart_by_their_lines() {
    let mut run = Run::new();
    let sites = [[4, 20], [4, 21]].map(|lines| {
        let script = lines.map(|line| Frame { file: Some("game.py".into()), line: Some(line), ..Frame::default() });
        SiteId(run.send(|id| Event::Site { id: SiteId(id), addresses: vec![LIBRARY], script: script.into() }))
    });
    let observation = Observation { related: vec![("made here".into(), sites[1])], ..run.seen(&[900], "faulty") };
    run.report(observation);
    assert_eq!(run.finish()[0].related[0].caller.as_ref().unwrap().to_string(), "game.py:21");
}

#[test]
fn names_tell_mistakes_apart_until_the_line_fails_for_too_many() {
    let findings = |faulty: u64, sound: u64| {
        let mut run = Run::new();
        for caller in 0..faulty + sound {
            let stack = [4, 100 + caller];
            if caller < faulty { run.report_named(&stack, &format!("u{caller}")) } else { _ = run.site(&stack) }
        }
        run.counts().len()
    };
    assert_eq!([findings(2, 0), findings(4, 0), findings(5, 0), findings(50, 0)], [2, 4, 1, 1]);
    assert_eq!([findings(5, 1), findings(8, 30), findings(9, 30)], [5, 8, 1]);
}

#[test]
fn objects_are_mistakes_of_their_makers_until_the_helper_spoils_too_many() {
    let findings = |faulty: u64, sound: u64, is_certain| {
        let mut run = Run::new();
        for caller in 0..faulty + sound {
            let (made, drawn) = ([9, 100 + caller], [30, 200 + caller]);
            if caller < faulty {
                run.report_caused(&drawn, &format!("texture {caller}"), &made, is_certain);
            } else {
                _ = (run.site(&made), run.site(&drawn));
            }
        }
        run.counts().len()
    };
    for is_certain in [true, false] {
        let counts = [(2, 0), (3, 0), (50, 0), (4, 1), (5, 45)].map(|(bad, good)| findings(bad, good, is_certain));
        assert_eq!(counts, [2, 1, 1, 4, 1]);
    }
}

#[test]
fn a_helper_that_causes_and_shows_a_mistake_has_it_once() {
    let mut run = Run::new();
    for caller in [100, 101] {
        run.report_caused(&[12, caller], &format!("buffer {caller}"), &[10, caller], false);
    }
    assert_eq!(run.counts(), [2]);
}

#[test]
fn a_certain_cause_joins_lines_whatever_they_say_and_a_likely_one_if_they_say_the_same() {
    for (messages, is_certain, expected) in
        [(["a", "b", "c"], true, vec![vec![21, 22]]), (["a", "b", "a"], false, vec![vec![22], vec![]])]
    {
        let mut run = Run::new();
        for (line, message) in (20..).zip(messages) {
            run.report_caused(&[line], message, &[9], is_certain);
        }
        assert_eq!(run.finish().iter().map(other_lines).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn the_same_words_join_lines_only_if_they_are_about_the_same_subject() {
    let mut run = Run::new();
    for (line, subjects) in [(20, "one"), (21, "other"), (22, "one"), (23, ""), (24, "")] {
        let observation = Observation { subjects: subjects.into(), ..run.seen(&[line], "never set") };
        run.report(observation);
    }
    assert_eq!(run.finish().iter().map(other_lines).collect::<Vec<_>>(), [vec![22], vec![], vec![], vec![]]);
}

#[test]
fn an_earlier_place_that_changes_after_the_first_frame_makes_no_second_mistake() {
    let mut run = Run::new();
    let first = run.seen(&[20], "nothing is bound");
    run.report(first);
    for cause in [5, 25] {
        run.report_caused(&[20], "nothing is bound", &[cause], false);
    }
    assert_eq!(run.counts(), [3]);
}

#[test]
fn what_repeats_its_root_is_another_line_and_what_differs_follows_with_its_stack() {
    let mut run = Run::new();
    let first = run.seen(&[20], "a");
    let root = Some(run.report(first));
    for (line, message) in [(21, "a"), (22, "b")] {
        let observation = Observation { root, ..run.seen(&[line, 90], message) };
        run.report(observation);
    }
    let finding = run.finish().remove(0);
    assert_eq!((finding.count, other_lines(&finding)), (2, vec![21]));
    assert_eq!(finding.follow_ons[0].stack.iter().flat_map(|frame| frame.line).collect::<Vec<_>>(), [22, 90]);
}
