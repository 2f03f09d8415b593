use super::names::{deleter, how_many};
use crate::history::Object;
use crate::rules::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

rule! {
    /// One line makes new objects in frame after frame, and they are neither used again nor deleted.
    ///
    /// GL frees nothing by itself, so memory grows for as long as the program runs. Objects that are loaded over many
    /// frames and then used are not counted, nor are those made together with one that is.
    ///
    /// ## Fix
    /// Make the object once and refill it, or delete it when the frame is done with it.
    ///
    /// ## Example
    /// ```diff core33
    ///  for (int i = 0; i < 200; i++) {
    ///      GLuint vertices = buffer(GL_ARRAY_BUFFER, 1024, NULL);
    /// +    glDeleteBuffers(1, &vertices);
    ///      present();
    ///  }
    /// ```
    /// > this call leaks a buffer in every frame
    "object-leak": Warning,
    OnFrame(check),
}

/// In how many frames a place must have leaked.
const MIN_FRAMES: usize = 48;
/// The frames for which the object of one frame may stay in use, as a query or a fence does.
const LIFETIME: u64 = Object::SHORT_LIFE;

fn check(view: &View) -> Vec<Diagnosis> {
    let (now, context) = (view.history.frame, view.history.context);
    if now < MIN_FRAMES as u64 {
        return Vec::new();
    }
    let made_here = || {
        let named = view.objects.visible(context).filter(|(kind, ..)| *kind != ObjectKind::DisplayList);
        named.filter_map(|(kind, _, object)| {
            Some((kind, object, object.made.as_ref().filter(|it| it.context == context)?))
        })
    };
    // What a lasting object holds, such as a vertex array's buffers, is in use without being named again.
    let lasts = |object: &Object, made: &Past| object.last_used > made.frame + LIFETIME;
    let lasting: FxHashSet<u64> =
        made_here().filter(|(_, it, made)| lasts(it, made)).map(|(.., made)| made.frame).collect();
    let mut places: FxHashMap<_, (Vec<&Past>, usize)> = FxHashMap::default();
    for (kind, object, made) in made_here().filter(|(.., made)| !lasting.contains(&made.frame)) {
        let (leaked, deleted) = places.entry((kind, made.site)).or_default();
        match object.deleted {
            Some(_) => *deleted += 1,
            None => leaked.push(made),
        }
    }
    let mut places: Vec<_> = places.into_iter().filter(|(_, (leaked, deleted))| *deleted < leaked.len() / 4).collect();
    places.sort_by_key(|(_, (leaked, _))| leaked.iter().map(|made| made.order).min());
    let leaks: Vec<Leak> = places.into_iter().filter_map(|((kind, _), (made, _))| Leak::of(kind, &made, now)).collect();
    // Objects that began to leak in the same frame are one mistake, such as a mesh's vertex array and its buffers.
    leaks.chunk_by(|a, b| a.first_frame == b.first_frame).map(|together| diagnosis(together, now)).collect()
}

/// What one place has left behind.
struct Leak<'a> {
    kind: ObjectKind,
    count: usize,
    frames: u64,
    first_frame: u64,
    latest: &'a Past,
}

impl<'a> Leak<'a> {
    /// `None` unless it has gone on for long, and still does.
    fn of(kind: ObjectKind, made: &[&'a Past], now: u64) -> Option<Self> {
        let frames: FxHashSet<u64> = made.iter().map(|made| made.frame).collect();
        let (first_frame, latest) = (*frames.iter().min()?, *made.iter().max_by_key(|made| made.order)?);
        let leak = Self { kind, count: made.len(), frames: frames.len() as u64, first_frame, latest };
        (frames.len() >= MIN_FRAMES && latest.frame + LIFETIME >= now).then_some(leak)
    }
}

fn diagnosis(leaks: &[Leak], now: u64) -> Diagnosis {
    let Leak { kind, count, frames, first_frame, latest } = leaks[0];
    let span = now.saturating_sub(first_frame) + 1;
    let pace = if frames + LIFETIME >= span { "every frame" } else { "frame after frame" };
    let message = format!("this call leaks a {kind} in {pace}: they are never deleted, and never used again");
    let diagnosis = Diagnosis::new(message)
        .note(format!("it has left {} behind in {span} frames", how_many(count, kind)))
        .at(latest)
        .help(format!("make it once and reuse it, or call {} when it is no longer needed", deleter(kind)))
        .provisional();
    leaks[1..].iter().fold(diagnosis, |all, leak| {
        all.related(leak.latest, format!("this has leaked {} along with them", how_many(leak.count, leak.kind)))
    })
}
