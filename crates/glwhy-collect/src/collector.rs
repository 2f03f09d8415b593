//! Takes events and hands out findings.

use crate::death::{self, Death};
use crate::fold::{Mistake, Sighting, SightingId, Sightings};
use crate::places::Places;
use crate::resolve::{Module, Resolver};
use crate::shader_files::ShaderFiles;
use glwhy_report::events::{ContextInfo, Event, Observation, ObservationId, SiteId};
use glwhy_report::{Finding, Related, Report, Severity};
use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};

const MOST_RELATED: usize = 4;

/// Tells apart the processes that feed one collector. A library that collects its own events uses the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcessKey(pub usize);

pub struct Collector<R> {
    places: Places<R>,
    shader_files: ShaderFiles,
    sightings: Sightings,
    held: BTreeMap<(ProcessKey, u32), Box<Observation>>,
    /// The highest severity at which each mistake has been handed out.
    handed_out: HashMap<Mistake, Severity>,
    contexts: Vec<ContextInfo>,
    cuts: Vec<String>,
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
            contexts: Vec::new(),
            cuts: Vec::new(),
            next_own_id: u32::MAX,
            is_apart: Box::new(|_| false),
        }
    }

    /// Folds the sightings that meet a test only with each other. One line may be reached by callers that the user
    /// has suppressed, and by others.
    #[must_use]
    pub fn keeping_apart(self, test: impl Fn(&Finding) -> bool + Send + 'static) -> Self {
        Self { is_apart: Box::new(test), ..self }
    }

    /// Returns a finding if the event is the first sight of a mistake that follows from no other.
    pub fn accept(&mut self, process: ProcessKey, event: Event) -> Option<Finding> {
        match event {
            Event::Module { path, start, end, bias } => {
                self.places.add_module(process, Module { path, addresses: start..end, bias });
            }
            Event::Site { id, addresses, script } => self.places.add_site(process, id, addresses, script),
            Event::Context(context) => push_new(&mut self.contexts, context),
            Event::Cut(what) => push_new(&mut self.cuts, what),
            Event::Hold(_, observation) | Event::Report(_, observation) if !self.is_wanted(process, &observation) => {}
            Event::Hold(id, observation) => drop(self.held.insert((process, id.0), observation)),
            Event::Withdraw(id) => drop(self.held.remove(&(process, id.0))),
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
        let cause = self.sightings.iter().filter(is_same_call).max_by_key(|sighting| sighting.finding.severity);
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
        let folded = self.sightings.fold(&count).into_iter();
        folded
            .filter(|(mistake, finding)| is_news(&mut self.handed_out, mistake, finding.severity))
            .map(|(_, finding)| finding)
            .collect()
    }

    /// Every finding so far that is not held, in order of first sight. `count` reads the layer's counters.
    pub fn findings(&self, count: impl Fn(ProcessKey, ObservationId) -> u64) -> Vec<Finding> {
        self.sightings.fold(&count).into_iter().map(|(_, finding)| finding).collect()
    }

    /// The findings, contexts and cuts so far. The caller knows the rest.
    pub fn report(&self, count: impl Fn(ProcessKey, ObservationId) -> u64) -> Report {
        Report {
            findings: self.findings(count),
            contexts: self.contexts.clone(),
            cuts: self.cuts.clone(),
            ..Report::new()
        }
    }

    /// The layer knows no lines, so it offers every draw that `--why-draw FILE:LINE` may mean.
    fn is_wanted(&mut self, process: ProcessKey, observation: &Observation) -> bool {
        let Some((file, line)) = &observation.only_through else { return true };
        let wanted: PathBuf = Path::new(file).components().filter(|part| *part != Component::CurDir).collect();
        // Either name may be the shorter one.
        let is_same = |known: &String| Path::new(known).ends_with(&wanted) || wanted.ends_with(known);
        let stack = self.places.resolve(process, observation.site, None).stack;
        stack.iter().any(|frame| frame.line == Some(*line) && frame.file.as_ref().is_some_and(is_same))
    }

    fn promote_held(&mut self) {
        for ((process, id), observation) in std::mem::take(&mut self.held) {
            let sighting = self.resolve((process, ObservationId(id)), *observation);
            self.sightings.insert(sighting);
        }
    }

    fn record(&mut self, sighting: Sighting) -> Option<Finding> {
        let awaits_root = sighting.root.is_some_and(|(process, root)| self.held.contains_key(&(process, root.0)));
        let (id, mistake) = (sighting.id, sighting.mistake.clone());
        let finding = Finding { count: 1, ..sighting.finding.clone() };
        self.sightings.insert(sighting);
        let stands_alone = !awaits_root && !self.sightings.has_root(id);
        (stands_alone && is_news(&mut self.handed_out, &mistake, finding.severity)).then_some(finding)
    }

    fn resolve(&mut self, id: SightingId, observation: Observation) -> Sighting {
        let (process, mut finding) = (id.0, observation.finding);
        let place = self.places.resolve(process, observation.site, finding.function.as_deref());
        (finding.stack, finding.location, finding.symbol) = (place.stack, place.location, place.symbol);
        let sites: Vec<_> = observation.related.iter().map(|(_, site)| *site).collect();
        for ((message, _), place) in observation.related.into_iter().zip(self.places.resolve_apart(process, &sites)) {
            let related = match place.location {
                Some(at) => Related {
                    message,
                    file: Some(at.file),
                    line: Some(at.line),
                    column: at.column,
                    text: at.text,
                    symbol: None,
                },
                None if place.symbol.is_some() => Related { message, symbol: place.symbol, ..Related::default() },
                // "bound here" says nothing without a place.
                None => continue,
            };
            push_new(&mut finding.related, related);
        }
        finding.related.truncate(MOST_RELATED);
        self.shader_files.name_files(&mut finding, &observation.sources);
        let mistake = Mistake::of(&finding, observation.distinction, (self.is_apart)(&finding));
        Sighting { id, finding, root: observation.root.map(|root| (process, root)), mistake, own_count: None }
    }
}

fn is_news(handed_out: &mut HashMap<Mistake, Severity>, mistake: &Mistake, severity: Severity) -> bool {
    let is_news = handed_out.get(mistake).is_none_or(|&earlier| severity > earlier);
    if is_news {
        handed_out.insert(mistake.clone(), severity);
    }
    is_news
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
