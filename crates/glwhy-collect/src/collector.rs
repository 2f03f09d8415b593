//! Takes events and hands out findings.

use crate::answers::{Answered, Resolving};
use crate::death::{self, Death};
use crate::places::{Place, Places};
use crate::resolve::{Module, Resolver};
use crate::shader_files::ShaderFiles;
use crate::sighting::{Key, Link, Sighting, SightingId, Sightings};
use crate::{fold, mistakes, paths, third_party};
use glwhy_protocol::events::{Answer, AnswerContent, Event, Observation, ObservationId, Question, Standing};
use glwhy_report::capture::Capture;
use glwhy_report::pixel::Pixel;
use glwhy_report::{ContextInfo, Finding, Loss, Related, Report, Severity, SiteId};
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

const MOST_RELATED: usize = 4;

/// Tells apart the processes that feed one collector. A library that collects its own events uses the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcessKey(pub usize);

pub struct Collector<R> {
    places: Places<R>,
    shader_files: ShaderFiles,
    sightings: Sightings,
    held: BTreeMap<(ProcessKey, u32), Box<Observation>>,
    /// The highest severity at which each sighting has been handed out.
    handed_out: HashMap<SightingId, Severity>,
    /// The highest severity that has been reported on each [`mistakes::common_ground`].
    covered: HashMap<Key, Severity>,
    /// What was handed out and then withdrawn, with its [`Sighting::line`].
    retracted: HashMap<Key, Finding>,
    /// A capture has the sites that were known when it came.
    answers: BTreeMap<Question, (ProcessKey, Answer, Vec<SiteId>)>,
    contexts: Vec<ContextInfo>,
    cuts: Vec<String>,
    losses: Vec<Loss>,
    /// The counts that came as events, for want of a place in the layer's counters.
    counts: HashMap<SightingId, u64>,
    /// The cuts that a process may still revise, by topic.
    unexamined: BTreeMap<(ProcessKey, String), String>,
    /// Counts down, to stay clear of the layer's ids.
    next_own_id: u32,
    is_apart: Box<dyn Fn(&Finding) -> bool + Send>,
}

impl<R: Resolver> Collector<R> {
    pub fn new(resolver: R) -> Self {
        Self {
            places: Places::new(resolver),
            shader_files: ShaderFiles::default(),
            sightings: Sightings::default(),
            held: BTreeMap::new(),
            handed_out: HashMap::new(),
            covered: HashMap::new(),
            retracted: HashMap::new(),
            answers: BTreeMap::new(),
            contexts: Vec::new(),
            cuts: Vec::new(),
            losses: Vec::new(),
            counts: HashMap::new(),
            unexamined: BTreeMap::new(),
            next_own_id: u32::MAX,
            is_apart: Box::new(|_| false),
        }
    }

    /// Takes the test of whether the user has suppressed a finding. Those that meet it are folded only with each other,
    /// since one line may be reached by suppressed callers and by others.
    #[must_use]
    pub fn keeping_apart(self, test: impl Fn(&Finding) -> bool + Send + 'static) -> Self {
        Self { is_apart: Box::new(test), ..self }
    }

    /// Returns a finding if the event is the first sight of a mistake that follows from no other. A second mistake at
    /// one line waits for [`Self::release_held`], as only the whole run shows whether the line itself is at fault.
    pub fn accept(&mut self, process: ProcessKey, event: Event) -> Option<Finding> {
        match event {
            Event::Started(time) => self.places.set_start(process, time),
            Event::Module { path, start, end, bias, build } => {
                self.places.add_module(process, Module { path, addresses: start..end, bias, build });
            }
            Event::Unloaded { start } => self.places.remove_module(process, start),
            Event::Site { id, addresses, script } => self.places.add_site(process, id, addresses, script),
            Event::Opened(paths) => self.shader_files.add_opened(paths),
            Event::Context(context) => push_new(&mut self.contexts, context),
            Event::Cut(what) => push_new(&mut self.cuts, what),
            Event::Lost(what) => push_new(&mut self.losses, Loss::of_anything(what)),
            Event::Dropped(what, observation) => self.record_drop(process, what, *observation),
            Event::Counted(id) => *self.counts.entry((process, id)).or_default() += 1,
            Event::CountCleared(id) => drop(self.counts.remove(&(process, id))),
            Event::Unexamined { topic, text: Some(text) } => drop(self.unexamined.insert((process, topic), text)),
            Event::Unexamined { topic, text: None } => drop(self.unexamined.remove(&(process, topic))),
            Event::Inquiry(_) | Event::NullCall(_) | Event::Progress(_) | Event::Inspection(_) => {}
            Event::Answer(answer) => self.take_answer(process, *answer),
            Event::Hold(id, observation) => drop(self.held.insert((process, id.0), observation)),
            Event::Withdraw(id) => self.withdraw((process, id)),
            Event::Report(id, observation) => {
                self.held.remove(&(process, id.0));
                let sighting = self.resolve((process, id), *observation);
                return self.record(sighting);
            }
        }
        None
    }

    /// Records that a process crashed inside a call. [`Self::release_held`] hands out the finding.
    pub fn record_death(&mut self, process: ProcessKey, death: &Death) {
        self.promote_held();
        let place = self.places.resolve(process, death.site, Some(death.function));
        let is_same_call = |sighting: &&Sighting| {
            let finding = &sighting.finding;
            sighting.id.0 == process
                && finding.severity > Severity::Note
                && finding.rule != death::RULE.name
                && finding.place().is_some()
                && (&finding.location, &finding.symbol) == (&place.location, &place.symbol)
        };
        let cause = self.sightings.all().iter().filter(is_same_call).max_by_key(|sighting| sighting.finding.severity);
        let finding = death::finding(death, cause.map(|cause| &cause.finding));
        let id = (process, ObservationId(self.next_own_id));
        self.next_own_id -= 1;
        let sighting = self.resolve(id, Observation { finding, site: death.site, ..Observation::default() });
        self.sightings.insert(Sighting { own_count: Some(1), ..sighting });
    }

    /// `file:line` of the user's call to `function` at this site, or else its symbol.
    pub fn place(&mut self, process: ProcessKey, site: SiteId, function: &str) -> Option<String> {
        let place = self.places.resolve(process, site, Some(function));
        place.location.map(|location| location.to_string()).or(place.symbol)
    }

    /// Ends the wait for held observations, and returns every finding that has not been handed out yet.
    pub fn release_held(&mut self, count: impl Fn(ProcessKey, ObservationId) -> u64) -> Vec<Finding> {
        self.promote_held();
        self.sightings.sort();
        let mut news = Vec::new();
        for (ids, finding) in self.fold(count) {
            if raise(&mut self.handed_out, ids, finding.severity) {
                news.push(finding);
            }
        }
        news
    }

    /// Every finding so far that is not held, in order of first sight. `count` reads the layer's counters.
    pub fn findings(&mut self, count: impl Fn(ProcessKey, ObservationId) -> u64) -> Vec<Finding> {
        self.fold(count).into_iter().map(|(_, finding)| finding).collect()
    }

    fn fold(&mut self, count: impl Fn(ProcessKey, ObservationId) -> u64) -> Vec<(Vec<SightingId>, Finding)> {
        let count = |id: SightingId| self.counts.get(&id).copied().unwrap_or_else(|| count(id.0, id.1));
        fold::fold(&self.sightings, &mut self.places, &count)
    }

    /// The findings, contexts, cuts, losses and retractions so far. The caller knows the rest.
    pub fn report(&mut self, count: impl Fn(ProcessKey, ObservationId) -> u64) -> Report {
        let mut cuts = self.cuts.clone();
        self.unexamined.values().for_each(|text| push_new(&mut cuts, text.clone()));
        let mut report = Report {
            findings: self.findings(count),
            contexts: self.contexts.clone(),
            cuts,
            remarks: self.retractions(),
            ..Report::new()
        };
        self.losses.iter().for_each(|loss| report.lose(loss.clone()));
        report
    }

    /// Nothing is lost where the findings would have been left out anyway.
    fn record_drop(&mut self, process: ProcessKey, what: String, observation: Observation) {
        let sighting = self.resolve((process, ObservationId(0)), observation);
        if !sighting.is_apart && !third_party::is_others_note(&sighting) {
            let Finding { rule, severity, .. } = sighting.finding;
            push_new(&mut self.losses, Loss { what, rule: Some(rule), severity });
        }
    }

    /// Whether a call stack passes through a line. Either name of the file may be the shorter one.
    pub fn passes_through(&mut self, process: ProcessKey, site: SiteId, (file, line): (&str, u32)) -> bool {
        let is_same = |known: &String| paths::are_alike(known, file);
        let stack = self.places.resolve(process, site, None).stack;
        stack.iter().any(|frame| frame.line == Some(line) && frame.file.as_ref().is_some_and(is_same))
    }

    /// The source line of a site's innermost frame, unless the file has changed since the build.
    pub fn line_at(&mut self, process: ProcessKey, site: SiteId) -> Option<String> {
        let place = self.places.resolve(process, site, None);
        self.places.location_of(&place, 0)?.text
    }

    fn take_answer(&mut self, process: ProcessKey, answer: Answer) {
        if self
            .answers
            .get(&answer.question)
            .is_none_or(|(_, known, _)| known.standing <= answer.standing && known.standing < Standing::Final)
        {
            let is_capture = matches!(answer.content, AnswerContent::Capture(_));
            let sites = if is_capture { self.places.sites_of(process) } else { Vec::new() };
            self.answers.insert(answer.question, (process, answer, sites));
        }
    }

    /// Whether no better answer to a question can come.
    pub fn is_settled(&self, question: Question) -> bool {
        self.answers.get(&question).is_some_and(|(_, answer, _)| answer.standing == Standing::Final)
    }

    /// Takes the best answer to a question so far.
    pub fn answer(&mut self, question: Question) -> Option<Answered> {
        let (process, Answer { content, sources, .. }, sites) = self.answers.remove(&question)?;
        let mut resolving = Resolving::new(&mut self.places, process);
        Some(match content {
            AnswerContent::Pixel(pixel) => Answered::Pixel(resolving.pixel(pixel, &sources, &mut self.shader_files)),
            AnswerContent::Capture(capture) => {
                Answered::Capture(resolving.capture(capture, (&sources, &sites), &mut self.shader_files))
            }
            AnswerContent::Refusal(reason) => Answered::Refusal(reason),
            AnswerContent::Unmatched { names, sites } => {
                let frames = sites.into_iter().flat_map(|site| resolving.at(site).stack).filter(|frame| frame.user);
                Answered::Unmatched { names, lines: frames.filter_map(|frame| frame.file.zip(frame.line)).collect() }
            }
            AnswerContent::Draws(mut observations) => {
                resolving
                    .fill(observations.iter_mut().flat_map(|it| &mut it.finding.inputs).flat_map(|it| &mut it.set_at));
                Answered::Draws(observations.into_iter().map(|it| self.unfolded(process, it)).collect())
            }
        })
    }

    /// Gives the capture of a frame that is held now its source lines.
    pub fn resolve_capture(&mut self, process: ProcessKey, capture: Capture, sources: &[(String, String)]) -> Capture {
        let sites = self.places.sites_of(process);
        Resolving::new(&mut self.places, process).capture(capture, (sources, &sites), &mut self.shader_files)
    }

    /// The same for one of its pixels.
    pub fn resolve_pixel(&mut self, process: ProcessKey, pixel: Pixel, sources: &[(String, String)]) -> Pixel {
        Resolving::new(&mut self.places, process).pixel(pixel, sources, &mut self.shader_files)
    }

    /// The findings that meet a test, and that a later call or frame may yet overturn.
    pub fn provisional(&mut self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<Finding> {
        let wanted = self.held.iter().filter(|it| it.1.root.is_none() && is_wanted(&it.1.finding));
        let wanted: Vec<_> = wanted.map(|(&(process, _), observation)| (process, (**observation).clone())).collect();
        wanted.into_iter().map(|(process, observation)| self.unfolded(process, observation)).collect()
    }

    /// A finding that is not kept among the others.
    fn unfolded(&mut self, process: ProcessKey, observation: Observation) -> Finding {
        let sighting = self.resolve((process, ObservationId(0)), observation);
        Finding { count: 1, ..fold::first_sight(&sighting, &mut self.places) }
    }

    fn withdraw(&mut self, id @ (process, number): SightingId) {
        self.held.remove(&(process, number.0));
        let shown = self.sightings.remove(id).filter(|_| self.handed_out.get(&id) > Some(&Severity::Note));
        self.retracted.extend(shown.map(|sighting| (sighting.line(), sighting.finding)));
    }

    /// Says which of the findings that were handed out have passed.
    fn retractions(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (line, finding) in &self.retracted {
            if self.sightings.all().iter().all(|sighting| sighting.line() != *line) {
                let place = finding.place().map(|place| format!(" at {place}")).unwrap_or_default();
                push_new(&mut remarks, format!("`{}`{place} was a passing state, and is not counted", finding.rule));
            }
        }
        remarks.sort();
        remarks
    }

    fn promote_held(&mut self) {
        for ((process, id), observation) in std::mem::take(&mut self.held) {
            let sighting = self.resolve((process, ObservationId(id)), *observation);
            if !third_party::is_others_note(&sighting) {
                raise(&mut self.covered, mistakes::common_ground(&sighting), sighting.finding.severity);
                self.sightings.insert(sighting);
            }
        }
    }

    fn record(&mut self, sighting: Sighting) -> Option<Finding> {
        if third_party::is_others_note(&sighting) {
            return None;
        }
        let awaits_root = sighting.root.is_some_and(|(process, root)| self.held.contains_key(&(process, root.0)));
        let index = self.sightings.insert(sighting);
        let sighting = &self.sightings.all()[index];
        let severity = sighting.finding.severity;
        let is_news = !awaits_root
            && self.sightings.link(index) == Link::None
            && raise(&mut self.covered, mistakes::common_ground(sighting), severity)
            && raise(&mut self.handed_out, [sighting.id], severity);
        is_news.then(|| fold::first_sight(sighting, &mut self.places))
    }

    fn resolve(&mut self, id: SightingId, observation: Observation) -> Sighting {
        let Observation { mut finding, distinction, subjects, .. } = observation;
        let process = id.0;
        let place = self.places.resolve(process, observation.site, finding.function.as_deref());
        (finding.stack, finding.location, finding.symbol) =
            (place.stack.clone(), place.location.clone(), place.symbol.clone());
        let mut related = Vec::new();
        for (message, site) in observation.related {
            let place = self.places.resolve(process, site, None);
            let entry = related_at(message, &place);
            // "bound here" says nothing without a place.
            if !place.stack.is_empty() && !finding.related.contains(&entry) && related.len() < MOST_RELATED {
                finding.related.push(entry);
                related.push(place);
            }
        }
        if observation.needs_own_cause && related.first().is_some_and(|place| place.is_inside_library) {
            finding.severity = Severity::Note;
        }
        let cause = distinction.cause.map(|cause| self.places.resolve(process, cause.site, None));
        self.shader_files.name_files(&mut finding, &observation.sources);
        Sighting {
            id,
            is_apart: (self.is_apart)(&finding),
            finding,
            place,
            related,
            distinction,
            cause: cause.filter(|cause| !cause.stack.is_empty()),
            subjects,
            root: observation.root.map(|root| (process, root)),
            own_count: None,
        }
    }
}

fn related_at(message: String, place: &Place) -> Related {
    let at = place.location.as_ref();
    Related {
        message,
        file: at.map(|at| at.file.clone()),
        line: at.map(|at| at.line),
        column: at.and_then(|at| at.column),
        text: at.and_then(|at| at.text.clone()),
        symbol: place.symbol.clone(),
        stack: place.stack.clone(),
        caller: None,
    }
}

/// Raises each key's level to `severity`, and returns whether that is higher than all of them were.
fn raise<K: Eq + Hash>(
    levels: &mut HashMap<K, Severity>,
    keys: impl IntoIterator<Item = K>,
    severity: Severity,
) -> bool {
    let mut is_higher = true;
    for key in keys {
        let earlier = levels.get(&key).copied();
        is_higher &= earlier < Some(severity);
        levels.insert(key, severity.max(earlier.unwrap_or_default()));
    }
    is_higher
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
