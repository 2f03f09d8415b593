//! Gives the layer's answers their source lines.

use crate::places::Places;
use crate::resolve::Resolver;
use crate::shader_files::ShaderFiles;
use crate::{ProcessKey, causes};
use glwhy_report::capture::Capture;
use glwhy_report::pixel::Pixel;
use glwhy_report::{Finding, Location, Place, SiteId};
use std::collections::{HashMap, HashSet};

/// The sites that a capture lists the lines of. A program with more gets no list, since half of one would mislead.
const MOST_SITES: usize = 8192;

/// What is known in answer to a question.
#[derive(Clone)]
pub enum Answered {
    Draws(Vec<Finding>),
    /// No draw matched. These are the groups and labels, and the lines, of those that ran.
    Unmatched {
        names: Vec<String>,
        lines: Vec<(String, u32)>,
    },
    Pixel(Pixel),
    Capture(Capture),
    Refusal(String),
}

pub struct Resolving<'a, R> {
    places: &'a mut Places<R>,
    process: ProcessKey,
    known: HashMap<SiteId, Place>,
}

impl<'a, R: Resolver> Resolving<'a, R> {
    pub fn new(places: &'a mut Places<R>, process: ProcessKey) -> Self {
        Self { places, process, known: HashMap::new() }
    }

    pub fn at(&mut self, site: SiteId) -> Place {
        let resolve = || {
            let place = self.places.resolve(self.process, site, None);
            let caller = self.places.telling_caller(&place).and_then(|index| self.places.location_of(&place, index));
            Place::new(place.location, place.symbol, place.stack, caller)
        };
        self.known.entry(site).or_insert_with(resolve).clone()
    }

    pub fn fill<'p>(&mut self, places: impl IntoIterator<Item = &'p mut Place>) {
        for place in places {
            if let Some(site) = place.site {
                *place = self.at(site);
            }
        }
    }

    pub fn pixel(&mut self, mut pixel: Pixel, sources: &[(String, String)], files: &mut ShaderFiles) -> Pixel {
        for event in &mut pixel.events {
            let own = self.at(event.site.take().unwrap_or_default());
            (event.location, event.symbol, event.stack, event.caller) =
                (own.location(), own.symbol, own.stack, own.caller);
            self.fill(event.set_at.iter_mut().chain(event.stopped_by.as_mut().map(|it| &mut it.place)));
            self.fill(
                event
                    .values
                    .iter_mut()
                    .flat_map(|it| it.set_at.iter_mut().chain(it.left_by.as_mut().map(|it| &mut it.place))),
            );
        }
        self.fill(pixel.unrepeated.iter_mut().map(|it| &mut it.event.place));
        let mut places: Vec<_> = self.known.iter().collect();
        places.sort_by_key(|it| it.0.0);
        let candidates = files
            .candidates(places.iter().flat_map(|it| &it.1.stack), places.iter().find_map(|it| it.1.file.as_deref()));
        for (origin, text) in sources {
            let mut locate = candidates.locator(text);
            for value in pixel.events.iter_mut().flat_map(|it| &mut it.values).filter(|it| it.origin == *origin) {
                if let Some((file, line)) = locate(value.line) {
                    (value.file, value.line) = (Some(file), line);
                }
            }
        }
        Pixel { causes: causes::find(&pixel, 0), ..pixel }
    }

    fn calls(&mut self, sites: &[SiteId]) -> Vec<Location> {
        let (sites, mut seen) = (if sites.len() > MOST_SITES { &[] } else { sites }, HashSet::new());
        let lines = sites.iter().filter_map(|&site| self.places.resolve(self.process, site, None).location);
        lines.filter(|it| it.text.is_some() && seen.insert((it.file.clone(), it.line))).collect()
    }

    /// `sources` are in the order of its shaders, and `sites` are those that had called GL by then.
    pub fn capture(
        &mut self,
        mut capture: Capture,
        (sources, sites): (&[(String, String)], &[SiteId]),
        files: &mut ShaderFiles,
    ) -> Capture {
        capture.calls = self.calls(sites);
        self.fill(&mut capture.places);
        let candidates = files.candidates(
            capture.places.iter().flat_map(|it| &it.stack),
            capture.places.iter().find_map(|it| it.file.as_deref()),
        );
        for (shader, (_, text)) in capture.shaders.iter_mut().zip(sources) {
            let mut locate = candidates.locator(text);
            for code in &mut shader.lines {
                let Some((file, line)) = locate(code.line) else { continue };
                let known = shader.files.iter().position(|it| *it == file);
                (code.file, code.line) = (known.or(Some(shader.files.len())), line);
                shader.files.extend(known.is_none().then_some(file));
            }
        }
        capture
    }
}
