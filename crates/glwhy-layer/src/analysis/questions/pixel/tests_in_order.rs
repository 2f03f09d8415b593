//! What stopped a fragment. The stencil and depth tests are worked out from what the buffers held at the texel.

use super::fragments::Fragment;
use crate::replay::kept::{Action, Aspect, Event, KeptDraw, KeptFrame, State, THINNING, Write};
use glwhy_checks::history::Moment;
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;
use glwhy_report::pixel::{OtherEvent, Outcome};
use rustc_hash::FxHashMap;

pub struct Stop {
    pub outcome: Outcome,
    pub reason: String,
    pub set_by: Option<Moment>,
    /// The event that wrote the depth or stencil value in its way.
    pub stopper: Option<OtherEvent>,
}

impl Stop {
    /// `names` are the state that is to blame, of which the last to be set is given.
    fn new(outcome: Outcome, reason: String, state: &State, names: &[u32]) -> Self {
        Self {
            outcome,
            reason,
            set_by: names.iter().filter_map(|&it| state.set_by(it)).max_by_key(|it| it.order),
            stopper: None,
        }
    }

    pub fn by_scissor(event: &Event, texel: (i32, i32)) -> Option<Self> {
        let reason = format!("the scissor box is {}, from the bottom left", event.scissor_against(texel)?);
        Some(Self::new(Outcome::Scissor, reason, event.state()?, &[GL_SCISSOR_BOX, GL_SCISSOR_TEST]))
    }

    /// For an event that has not changed the texel.
    pub fn by_size(event: &Event, (x, y): (i32, i32)) -> Option<Self> {
        let area = event.drawable.filter(|it| x >= it.width || y >= it.height)?;
        let reason = format!("it lies outside the framebuffer's smallest attachment, which is only {area}");
        Some(Self { outcome: Outcome::Scissor, reason, set_by: None, stopper: None })
    }

    pub fn by_mask(event: &Event, write: &Write, aspect: Aspect) -> Option<Self> {
        let (mask, what) =
            [(GL_COLOR_WRITEMASK, "colour"), (GL_DEPTH_WRITEMASK, "depth"), (GL_STENCIL_WRITEMASK, "stencil")]
                [aspect as usize];
        Some(Self::new(
            Outcome::Masked,
            format!("{what} writes are off"),
            event.state().filter(|_| write.is_masked)?,
            &[mask],
        ))
    }
}

/// What one sample of a buffer holds, and the event that wrote it.
#[derive(Clone, Copy, Default)]
struct Held {
    value: Option<f64>,
    writer: Option<usize>,
}

#[derive(Default)]
struct Buffer {
    samples: [Held; 32],
    /// What was read back after the last event that is worked in.
    seen: Option<f64>,
}

pub struct Tests<'f> {
    frame: &'f KeptFrame,
    texel: (i32, i32),
    /// By image.
    buffers: FxHashMap<usize, Buffer>,
}

/// The eight functions are numbered so that their bits stand for less, equal and greater.
fn passes(function: u32, order: std::cmp::Ordering) -> bool {
    function >> (order as i32 + 1) & 1 != 0
}

fn operate(operation: u32, old: u32, reference: u32) -> u32 {
    match operation {
        GL_ZERO => 0,
        GL_REPLACE => reference,
        GL_INCR => (old + 1).min(0xFF),
        GL_DECR => old.saturating_sub(1),
        GL_INCR_WRAP => (old + 1) & 0xFF,
        GL_DECR_WRAP => old.wrapping_sub(1) & 0xFF,
        GL_INVERT => !old & 0xFF,
        _ => old,
    }
}

/// What `glGet` calls a face's function, reference, two masks and three operations.
#[rustfmt::skip]
const FACES: [[u32; 7]; 2] = [
    [GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK, GL_STENCIL_WRITEMASK, GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS],
    [GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_WRITEMASK, GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS],
];

impl<'f> Tests<'f> {
    pub fn new(frame: &'f KeptFrame, texel: (i32, i32)) -> Self {
        Self { frame, texel, buffers: FxHashMap::default() }
    }

    fn read(&self, image: usize, event: usize) -> Option<f64> {
        Some(self.frame.images[image].value_before(self.texel, event)?[0])
    }

    /// A clear tells what every sample holds, even of a buffer that cannot be read.
    pub fn note_clear(&mut self, number: usize) {
        let event = &self.frame.events[number];
        let Action::Transfer(_, cleared_to) = event.action else { return };
        for write in event.writes.iter().filter(|it| !it.is_masked && event.scissor_against(self.texel).is_none()) {
            let (aspect, seen) = (self.frame.images[write.image].aspect, self.read(write.image, number + 1));
            if let Some(given) = (aspect as usize).checked_sub(1).map(|it| cleared_to[it]) {
                self.buffers.insert(
                    write.image,
                    Buffer { samples: [Held { value: seen.or(given), writer: Some(number) }; _], seen },
                );
            }
        }
    }

    /// Takes out the buffer that an event tests against. What was read back holds, unless it cannot tell samples apart.
    fn take(&mut self, number: usize, aspect: Aspect, has_samples: bool) -> Option<(&'f Write, Buffer)> {
        let frame = self.frame;
        let write = frame.events[number].writes.iter().find(|it| frame.images[it.image].aspect == aspect)?;
        let (mut buffer, read) =
            (self.buffers.remove(&write.image).unwrap_or_default(), self.read(write.image, number));
        if read.is_some() && read != buffer.seen {
            let writer = frame.images[write.image].changers(self.texel).into_iter().rfind(|&it| it < number);
            buffer.samples.fill(Held { value: read, writer });
        } else if read.is_some() && !has_samples {
            buffer.samples[0].value = read;
        }
        buffer.seen = self.read(write.image, number + 1);
        Some((write, buffer))
    }

    /// Puts a draw's fragments through its tests, in order.
    pub fn run(&mut self, number: usize, draw: &KeptDraw, fragments: &[Fragment], samples: u32) -> Vec<Option<Stop>> {
        let (frame, event, state) = (self.frame, &self.frame.events[number], &draw.state);
        let [mut depth, mut stencil] = [Aspect::Depth, Aspect::Stencil].map(|it| self.take(number, it, samples > 1));
        let has_changed = event.writes.iter().any(|it| {
            frame.images[it.image].aspect != Aspect::Stencil
                && frame.images[it.image].changers(self.texel).contains(&number)
        });
        let mut stops = Vec::new();
        for fragment in fragments {
            let early = before_tests(event, state, fragment, self.texel, has_changed);
            let mut of_sample = |sample: usize| {
                let held = depth.as_mut().map(|(write, buffer)| (*write, &mut buffer.samples[sample]));
                self.test_sample(
                    (number, state),
                    fragment,
                    stencil.as_mut().map(|it| &mut it.1.samples[sample]),
                    held,
                    has_changed,
                )
            };
            let covered = (0..32).filter(|it| early.is_none() && fragment.samples >> it & 1 != 0);
            let furthest =
                covered.map(&mut of_sample).max_by_key(|stop| stop.as_ref().map_or(Outcome::Wrote, |it| it.outcome));
            stops.push(early.or(furthest.flatten()));
        }
        self.buffers.extend([depth, stencil].into_iter().flatten().map(|(write, buffer)| (write.image, buffer)));
        stops
    }

    fn test_sample(
        &self,
        (number, state): (usize, &State),
        fragment: &Fragment,
        stencil: Option<&mut Held>,
        depth: Option<(&Write, &mut Held)>,
        has_changed: bool,
    ) -> Option<Stop> {
        let names = FACES[usize::from(fragment.is_back)];
        let [function, reference, mask, write_mask, operations @ ..] = names.map(|it| state.uint(it));
        let origin = |held: &Held| match held.writer {
            Some(writer) if writer == number => ", from an earlier primitive of this draw",
            Some(_) => "",
            None => ", from an earlier frame",
        };
        let stopper = |held: &Held| held.writer.filter(|&it| it != number).map(|it| self.frame.events[it].as_other());
        let mut stop = stencil.as_deref().and_then(|held| {
            let value =
                Some(held.value? as u32).filter(|&it| !passes(function, (reference & mask).cmp(&(it & mask))))?;
            let reason = format!(
                "the stencil test {} with reference {reference} fails on {value}{}",
                name(function),
                origin(held)
            );
            Some(Stop { stopper: stopper(held), ..Stop::new(Outcome::Stencil, reason, state, &names[..1]) })
        });
        if let (None, Some((write, held))) = (&stop, depth) {
            let (function, own) = (state.uint(GL_DEPTH_FUNC), fragment.depth.map(|it| f64::from(it).clamp(0.0, 1.0)));
            let step = if self.frame.images[write.image].internal_format == GL_DEPTH_COMPONENT16 {
                2f64.powi(-16)
            } else {
                2f64.powi(-22)
            };
            if let Some((own, value)) = own.zip(held.value) {
                // Within rounding, what really changed decides.
                let order = if (own - value).abs() <= step { std::cmp::Ordering::Equal } else { own.total_cmp(&value) };
                let is_seen_to_pass = order.is_eq() && has_changed && held.writer != Some(number);
                if !passes(function, order) && !is_seen_to_pass {
                    let relation = if order.is_eq() { "the same".to_owned() } else { format!("{value:.6}") };
                    let reason =
                        format!("its depth {own:.6} fails {} against {relation}{}", name(function), origin(held));
                    stop = Some(Stop {
                        stopper: stopper(held),
                        ..Stop::new(Outcome::Depth, reason, state, &[GL_DEPTH_FUNC])
                    });
                }
            } else if !has_changed
                && function != GL_ALWAYS
                && !self.frame.events[number].writes.iter().all(|it| it.is_masked)
            {
                stop = Some(Stop::new(
                    Outcome::Depth,
                    format!("it changed nothing under the test {}, whose depths cannot be read", name(function)),
                    state,
                    &[GL_DEPTH_FUNC],
                ));
            }
            if stop.is_none() && !write.is_masked {
                *held = Held { value: own, writer: Some(number) };
            }
        }
        if let Some((held, old)) = stencil.and_then(|it| it.value.map(|value| (it, value as u32))) {
            let operation = operations[stop.as_ref().map_or(2, |it| usize::from(it.outcome == Outcome::Depth))];
            let new = old & !write_mask | operate(operation, old, reference) & write_mask;
            *held = if new == old { *held } else { Held { value: Some(new.into()), writer: Some(number) } };
        }
        stop
    }
}

fn before_tests(
    event: &Event,
    state: &State,
    fragment: &Fragment,
    texel: (i32, i32),
    has_changed: bool,
) -> Option<Stop> {
    let (face, mode) = (if fragment.is_back { GL_BACK } else { GL_FRONT }, state.uint(GL_CULL_FACE_MODE));
    let discarded = |reason: String, names: &[u32]| Some(Stop::new(Outcome::Discarded, reason, state, names));
    if state.is_on(GL_RASTERIZER_DISCARD) {
        discarded("GL_RASTERIZER_DISCARD is on".to_owned(), &[GL_RASTERIZER_DISCARD])
    } else if fragment.is_polygon && [face, GL_FRONT_AND_BACK].contains(&mode) {
        let winding =
            if fragment.is_back == (state.uint(GL_FRONT_FACE) == GL_CCW) { "clockwise" } else { "counter-clockwise" };
        let reason = format!(
            "it is wound {winding}, so it is a {} face, and {} is culled",
            if fragment.is_back { "back" } else { "front" },
            name(mode)
        );
        let changed = [(GL_CULL_FACE_MODE, GL_BACK), (GL_FRONT_FACE, GL_CCW)]
            .into_iter()
            .find(|&(name, default)| state.uint(name) != default);
        Some(Stop::new(Outcome::Culled, reason, state, &[changed.map_or(GL_CULL_FACE, |it| it.0)]))
    } else if let Some(stop) = Stop::by_scissor(event, texel).or(Stop::by_size(event, texel).filter(|_| !has_changed)) {
        Some(stop)
    } else if fragment.is_discarded {
        discarded("its shader discards it".to_owned(), &[])
    } else if fragment.fails_alpha_test {
        discarded(
            format!("it fails the alpha test, {}", name(state.uint(GL_ALPHA_TEST_FUNC))),
            &[GL_ALPHA_TEST_FUNC, GL_ALPHA_TEST],
        )
    } else {
        let thinning =
            THINNING.into_iter().find(|&it| state.is_on(it) && !has_changed && !state.is_on(GL_DEPTH_TEST))?;
        discarded(format!("it changed nothing, and {} is on", name(thinning)), &[thinning])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_passes_what_its_name_says() {
        let passed = |function| [0, 1, 2].map(|own: i32| passes(function, own.cmp(&1)));
        let all = [GL_NEVER, GL_LESS, GL_LEQUAL, GL_NOTEQUAL, GL_GEQUAL].map(passed);
        assert_eq!(
            all,
            [[false; 3], [true, false, false], [true, true, false], [true, false, true], [false, true, true]]
        );
    }
}
