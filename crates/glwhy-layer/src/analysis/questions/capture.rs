//! What is saved of a kept frame.

use crate::base::host::send;
use crate::replay::kept::{Given, Image, KeptFrame, digest_text};
use crate::replay::{ProbeContext, picture};
use glwhy_protocol::events::Event;
use glwhy_report::capture::{Capture, CapturedEvent, CapturedShader, Input, InputKind, Target};
use glwhy_report::{Place, SiteId};
use rustc_hash::FxHashMap;

/// The targets that get a picture, beside the one that is shown.
const MOST_PICTURES: usize = 24;

fn target(image: &Image, has_picture: bool) -> Target {
    let picture = has_picture.then(|| picture(&image.title, image.area, image.colours()?)).flatten();
    Target {
        name: image.title.clone(),
        width: image.area.width as u32,
        height: image.area.height as u32,
        digest: image.digest().map(digest_text),
        picture,
    }
}

/// Of the events from `first` on. It comes with the text of its shaders.
pub fn take(
    context: &ProbeContext,
    frame: &KeptFrame,
    shown: Option<usize>,
    (number, first): (u64, usize),
    notes: Vec<String>,
) -> (Capture, Vec<(String, String)>) {
    send(Event::Progress(Some(format!("capturing frame {number}"))));
    let mut capture = Capture {
        frame: number,
        renderer: context.view.profile().renderer.clone(),
        shown,
        notes,
        ..Capture::default()
    };
    let (mut sources, mut shader_numbers) = (Vec::new(), FxHashMap::default());
    let mut shaders: Vec<_> = frame.shaders.values().collect();
    shaders.sort_by_key(|it| (&it.origin, it.digest));
    for shader in shaders {
        shader_numbers.insert(digest_text(shader.digest), capture.shaders.len());
        sources.push((shader.origin.clone(), shader.source.text().to_owned()));
        let (stage, origin) = (shader.stage.name().to_owned(), shader.origin.clone());
        capture.shaders.push(CapturedShader { stage, origin, files: Vec::new(), lines: shader.source.code_lines() });
    }
    let mut place_numbers = FxHashMap::default();
    let mut place = |site: SiteId| {
        *place_numbers.entry(site).or_insert_with(|| {
            capture.places.push(Place::at(site));
            capture.places.len() - 1
        })
    };
    for Given { input, site } in &frame.inputs {
        let shader =
            input.digest.as_ref().filter(|_| input.kind == InputKind::Shader).and_then(|it| shader_numbers.get(it));
        let (index, made_by) = (shader.copied().or(input.index), input.made_by.and_then(|it| it.checked_sub(first)));
        capture.inputs.push(Input { set_at: site.map(&mut place), index, made_by, ..input.clone() });
    }
    for event in &frame.events[first..] {
        capture.events.push(CapturedEvent {
            kind: event.kind,
            function: event.func.name().to_owned(),
            place: place(event.site),
            groups: event.groups.clone(),
            objects: event.objects.clone(),
            targets: event.writes.iter().map(|it| it.image).collect(),
            inputs: event.inputs.clone(),
            output: event.output.clone(),
        });
    }
    capture.targets = frame
        .images
        .iter()
        .enumerate()
        .map(|(at, image)| target(image, at < MOST_PICTURES || Some(at) == shown))
        .collect();
    (capture, sources)
}
