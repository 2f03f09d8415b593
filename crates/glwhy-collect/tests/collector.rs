//! The collector, fed with events whose addresses stand for lines of `main.c`.

use glwhy_collect::{Collector, Death, Module, ProcessKey, Resolver};
use glwhy_protocol::events::{Distinction, Event, Observation, ObservationId};
use glwhy_report::{Finding, Frame, Severity, SiteId};

const ONE: ProcessKey = ProcessKey(0);
const OTHER: ProcessKey = ProcessKey(1);

/// An offset below 1000 is a line. Any other has no debug info.
struct Lines;

impl Resolver for Lines {
    fn resolve(&mut self, address: u64, module: Option<&Module>) -> Vec<Frame> {
        let line = Some((address - module.map_or(0, |module| module.bias)) as u32).filter(|&line| line < 1000);
        vec![Frame { function: Some("draw".into()), file: line.map(|_| "main.c".into()), line, ..Frame::default() }]
    }
}

fn module(path: &str, bias: u64) -> Event {
    Event::Module { path: path.into(), start: bias, end: bias + 0x1000, bias, build: Default::default() }
}

fn site(id: u32, addresses: &[u64]) -> Event {
    Event::Site { id: SiteId(id), addresses: addresses.into(), script: Vec::new() }
}

/// Two processes that loaded the program at different addresses, in which site n is line n.
fn collector() -> Collector<Lines> {
    let mut collector = Collector::new(Lines);
    for (process, bias) in [(ONE, 0x10000), (OTHER, 0x50000)] {
        collector.accept(process, module("/home/a/game", bias));
        for line in 1..10 {
            collector.accept(process, site(line, &[bias + u64::from(line)]));
        }
    }
    collector
}

fn seen(rule: &str, severity: Severity, site: u32) -> Observation {
    let finding = Finding { rule: rule.into(), severity, message: format!("{rule} happened"), ..Finding::default() };
    Observation { finding, site: SiteId(site), ..Observation::default() }
}

fn error(rule: &str, site: u32) -> Observation {
    seen(rule, Severity::Error, site)
}

fn following(root: u32, site: u32) -> Observation {
    Observation { root: Some(ObservationId(root)), ..error("later", site) }
}

fn report(id: u32, observation: Observation) -> Event {
    Event::Report(ObservationId(id), observation.into())
}

fn hold(id: u32, observation: Observation) -> Event {
    Event::Hold(ObservationId(id), observation.into())
}

fn ten_times(_: ProcessKey, _: ObservationId) -> u64 {
    10
}

fn outline(findings: &[Finding]) -> Vec<String> {
    let line = |found: &Finding| {
        let follow_ons: String =
            found.follow_ons.iter().map(|later| format!(" +{}x{}", later.rule, later.count)).collect();
        format!("{} {} x{}{follow_ons}", found.rule, found.place().unwrap_or_default(), found.count)
    };
    findings.iter().map(line).collect()
}

/// What is handed out at once, what at the end, and the final list.
fn collect(events: impl IntoIterator<Item = (ProcessKey, Event)>) -> [Vec<String>; 3] {
    let mut collector = collector();
    let live: Vec<_> = events.into_iter().filter_map(|(process, event)| collector.accept(process, event)).collect();
    [outline(&live), outline(&collector.release_held(ten_times)), outline(&collector.findings(ten_times))]
}

fn collect_one(events: impl IntoIterator<Item = Event>) -> [Vec<String>; 3] {
    collect(events.into_iter().map(|event| (ONE, event)))
}

#[test]
fn one_mistake_is_one_finding_across_processes() {
    let apart = Observation {
        distinction: Distinction { text: "second shader".into(), ..Distinction::default() },
        ..error("a", 1)
    };
    let events = [(ONE, report(0, error("a", 1))), (OTHER, report(7, error("a", 1))), (ONE, report(1, error("a", 2)))];
    let [live, late, all] = collect(events.into_iter().chain([(ONE, report(2, apart))]));
    assert_eq!((live.len(), late.len()), (3, 0));
    assert_eq!(all, ["a main.c:1 x20", "a main.c:2 x10", "a main.c:1 x10"]);
}

#[test]
fn what_a_forked_child_only_inherited_adds_nothing_to_the_count() {
    let mut collector = collector();
    for process in [ONE, OTHER] {
        collector.accept(process, report(0, error("a", 1)));
    }
    assert_eq!(outline(&collector.findings(|process, _| if process == ONE { 10 } else { 0 })), ["a main.c:1 x10"]);
    assert_eq!(outline(&collector.findings(|_, _| 0)), ["a main.c:1 x1"]);
}

#[test]
fn a_held_observation_waits_and_can_be_withdrawn_or_reported() {
    let [live, late, all] = collect_one([
        hold(0, error("stale", 1)),
        hold(0, error("kept", 1)),
        hold(1, error("withdrawn", 2)),
        Event::Withdraw(ObservationId(1)),
        hold(2, error("early", 3)),
        report(2, error("early", 3)),
    ]);
    assert_eq!([live, late], [["early main.c:3 x1"], ["kept main.c:1 x10"]]);
    assert_eq!(all.len(), 2);
}

#[test]
fn a_shown_finding_that_is_withdrawn_does_not_count_and_the_report_says_so() {
    let mut collector = collector();
    for event in [report(0, error("passing", 1)), report(1, error("lasting", 2)), Event::Withdraw(ObservationId(0))] {
        collector.accept(ONE, event);
    }
    let withdrawn = collector.report(ten_times);
    assert_eq!(outline(&withdrawn.findings), ["lasting main.c:2 x10"]);
    assert_eq!(withdrawn.remarks, ["`passing` at main.c:1 was a passing state, and is not counted"]);
    collector.accept(ONE, report(0, error("passing", 1)));
    let returned = collector.report(ten_times);
    assert_eq!((returned.findings.len(), returned.remarks.len()), (2, 0));
}

#[test]
fn follow_ons_fold_under_their_first_cause() {
    let [live, late, all] =
        collect_one([report(0, error("root", 1)), report(1, following(0, 2)), report(2, following(1, 3))]);
    assert_eq!((live.len(), late.len()), (1, 0));
    assert_eq!(all, ["root main.c:1 x10 +laterx10 +laterx10"]);
}

#[test]
fn a_follow_on_of_a_held_root_comes_out_with_it() {
    let [live, late, _] = collect_one([hold(0, error("root", 1)), report(1, following(0, 2))]);
    assert!(live.is_empty());
    assert_eq!(late, ["root main.c:1 x10 +laterx10"]);
}

#[test]
fn an_error_is_not_lost_under_a_root_that_is_withdrawn_a_note_unknown_or_itself() {
    let withdrawn = vec![hold(0, error("root", 1)), report(1, following(0, 2)), Event::Withdraw(ObservationId(0))];
    let note = vec![report(0, seen("root", Severity::Note, 1)), report(1, following(0, 2))];
    for events in [withdrawn, note, vec![report(1, following(9, 2))], vec![report(1, following(1, 2))]] {
        let [live, late, all] = collect_one(events);
        assert!([live, late].concat().iter().any(|line| line.starts_with("later main.c:2")));
        assert_eq!(all.last().unwrap(), "later main.c:2 x10");
    }
}

#[test]
fn a_note_that_becomes_a_warning_is_shown_again() {
    let mut collector = collector();
    collector.accept(ONE, report(0, seen("a", Severity::Note, 1)));
    assert!(collector.accept(ONE, report(1, seen("a", Severity::Warning, 1))).is_some());
    let all = collector.findings(ten_times);
    assert_eq!((all.len(), all[0].severity, all[0].count), (1, Severity::Warning, 20));
}

#[test]
fn the_location_is_the_first_line_past_libraries() {
    let events =
        [module("/usr/lib/libSDL2.so", 0x20000), site(20, &[0x20005, 0x10800, 0x10007]), report(0, error("a", 20))];
    assert_eq!(collect_one(events)[2], ["a main.c:7 x10"]);
}

#[test]
fn without_debug_info_the_place_is_module_symbol_and_offset() {
    let events = [site(20, &[0x10800]), site(21, &[0x10900]), report(0, error("a", 20)), report(1, error("a", 21))];
    assert_eq!(collect_one(events)[2], ["a draw (game+0x800) x10", "a draw (game+0x900) x10"]);
}

#[test]
fn a_site_keeps_the_library_that_was_loaded_then() {
    let events =
        [module("/a/old.so", 0x20000), site(20, &[0x20800]), module("/a/new.so", 0x20000), report(0, error("a", 20))];
    assert_eq!(collect_one(events)[2], ["a draw (old.so+0x800) x10"]);
}

#[test]
fn a_scripts_own_line_wins() {
    let frame = |file: &str| Frame { file: Some(file.into()), line: Some(4), ..Frame::default() };
    let script = vec![frame("/v/site-packages/OpenGL/error.py"), frame("game.py"), frame("<frozen runpy>")];
    let events = [Event::Site { id: SiteId(20), addresses: vec![0x10001], script }, report(0, error("a", 20))];
    assert_eq!(collect_one(events)[2], ["a game.py:4 x10"]);
}

#[test]
fn related_places_are_resolved_and_at_most_four() {
    let related = [0, 2, 2, 3, 4, 5, 6].map(|site| ("set here".to_owned(), SiteId(site))).into();
    let finding = collector().accept(ONE, report(0, Observation { related, ..error("a", 1) })).unwrap();
    assert_eq!(finding.related.iter().map(|related| related.line.unwrap()).collect::<Vec<_>>(), [2, 3, 4, 5]);
}

#[test]
fn a_crash_names_the_finding_at_its_call_as_the_cause() {
    for (site, notes) in [(1, vec!["the likely cause is [no-buffer]: no-buffer happened"]), (2, vec![])] {
        let mut collector = collector();
        collector.accept(ONE, report(0, error("no-buffer", 1)));
        collector
            .record_death(ONE, &Death { function: "glDrawArrays", site: SiteId(site), signal: "SIGSEGV", frame: 1 });
        let late = collector.release_held(ten_times);
        assert_eq!(outline(&late), [format!("crash-in-gl-call main.c:{site} x1")]);
        assert_eq!(late[0].notes, notes);
    }
}

#[test]
fn cuts_reach_the_report_once() {
    let mut collector = collector();
    for process in [ONE, OTHER] {
        collector.accept(process, Event::Cut("findings past 4,096".into()));
    }
    assert_eq!(collector.report(ten_times).cuts, ["findings past 4,096"]);
}

#[test]
fn the_last_word_of_each_process_on_a_topic_counts() {
    let mut collector = collector();
    let said = [
        (ONE, "draws", Some("10 draws")),
        (OTHER, "draws", Some("7 draws")),
        (ONE, "uploads", Some("3 uploads")),
        (ONE, "draws", Some("20 draws")),
        (ONE, "uploads", None),
        (OTHER, "never said", None),
    ];
    for (process, topic, text) in said {
        collector.accept(process, Event::Unexamined { topic: topic.into(), text: text.map(Into::into) });
    }
    assert_eq!(collector.report(ten_times).cuts, ["20 draws", "7 draws"]);
}

/// Site 20 is a call that a system library makes when line 1 calls it.
fn with_toolkit() -> Collector<Lines> {
    let mut collector = collector();
    collector.accept(ONE, module("/usr/lib/libtoolkit.so", 0x90000));
    collector.accept(ONE, site(20, &[0x90000 + 2000, 0x10001]));
    collector
}

#[test]
fn a_note_is_left_out_if_only_a_library_has_a_hand_in_it() {
    let mut collector = with_toolkit();
    let with_users_cause =
        Observation { related: vec![("set here".into(), SiteId(2))], ..seen("shared", Severity::Note, 20) };
    assert!(collector.accept(ONE, report(0, seen("toolkits", Severity::Note, 20))).is_none());
    collector.accept(ONE, hold(1, seen("held", Severity::Note, 20)));
    collector.accept(ONE, report(2, with_users_cause));
    collector.accept(ONE, report(3, seen("users", Severity::Note, 3)));
    collector.accept(ONE, report(4, seen("why-draw", Severity::Note, 20)));
    collector.accept(ONE, report(5, seen("grave", Severity::Warning, 20)));
    collector.release_held(ten_times);
    let rules: Vec<_> = collector.findings(ten_times).into_iter().map(|finding| finding.rule).collect();
    assert_eq!(rules, ["shared", "users", "why-draw", "grave"]);
}

#[test]
fn what_the_layer_drops_is_a_loss_unless_it_would_have_been_left_out() {
    let mut collector = with_toolkit().keeping_apart(|finding| finding.place().as_deref() == Some("main.c:2"));
    for observation in [error("kept", 1), error("suppressed", 2), seen("toolkits", Severity::Note, 20)] {
        collector.accept(ONE, Event::Dropped("too many".into(), observation.into()));
    }
    let report = collector.report(ten_times);
    let rules: Vec<_> = report.losses.iter().map(|loss| loss.rule.as_deref()).collect();
    assert_eq!((rules, report.cuts), (vec![Some("kept")], vec!["too many".to_owned()]));
}

#[test]
fn what_wine_adds_after_the_start_of_a_thread_is_no_frame() {
    let mut collector = collector();
    collector.accept(ONE, module(r"C:\windows\system32\NTDLL.dll", 0x20000));
    // The loader calls a module's start-up code from ntdll too.
    collector.accept(ONE, site(20, &[0x10001, 0x20500, 0x10002, 0x20600, 0x77, 0x10003]));
    let found = collector.accept(ONE, report(0, error("bad", 20))).unwrap();
    assert_eq!(found.stack.iter().filter_map(|frame| frame.offset).collect::<Vec<_>>(), [1, 0x500, 2, 0x600]);
}
