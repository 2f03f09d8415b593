use super::names::deleter;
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
const LIFETIME: u64 = 4;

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
    places.into_iter().filter_map(|((kind, _), (leaked, _))| diagnosis(kind, &leaked, now)).collect()
}

fn diagnosis(kind: ObjectKind, leaked: &[&Past], now: u64) -> Option<Diagnosis> {
    let frames: FxHashSet<u64> = leaked.iter().map(|made| made.frame).collect();
    let (first, latest) = (*frames.iter().min()?, leaked.iter().max_by_key(|made| made.order)?);
    let span = now.saturating_sub(first) + 1;
    if frames.len() < MIN_FRAMES || latest.frame + LIFETIME < now {
        return None;
    }
    let pace = if frames.len() as u64 + LIFETIME >= span { "every frame" } else { "frame after frame" };
    let count = counted(leaked.len(), &kind.to_string().replace("query", "query/queries"));
    Some(
        Diagnosis::new(format!("this call leaks a {kind} in {pace}: they are never deleted, and never used again"))
            .note(format!("it has left {count} behind in {span} frames"))
            .at(latest)
            .help(format!("make it once and reuse it, or call {} when it is no longer needed", deleter(kind)))
            .about(Subject::Topic("leak", first))
            .provisional(),
    )
}
