//! Finds the primitives of a draw that cover a texel, by halving the draw, and traces each.

use super::values::{Inputs, Invocations};
use crate::replay::kept::{Builds, Filter, KeptDraw, KeptShader, Part, Replay, Run, TexelProbe, Trace, Variant};
use glwhy_checks::words::counted;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// The primitives of one draw at one texel. The last are kept.
const MOST_FRAGMENTS: usize = 64;
/// Once draws have been repeated so often for one pixel, later fragments get no values.
const MOST_RUNS: u64 = 60_000;
const MOST_GEOMETRY_INVOCATIONS: u32 = 8;

pub struct Fragment {
    /// Its last fragment at the texel is this one.
    part: Part,
    pub primitive: Option<String>,
    pub is_polygon: bool,
    pub is_back: bool,
    /// A bit for each that it covers.
    pub samples: u32,
    pub depth: Option<f32>,
    pub is_discarded: bool,
    pub fails_alpha_test: bool,
    pub invocations: Invocations,
}

type Found = Result<Rc<[Fragment]>, &'static str>;

pub struct Fragments<'f> {
    pub builds: &'f mut Builds,
    /// The text of each shader that was traced, by origin.
    pub sources: BTreeMap<String, String>,
    /// By event and texel. Several targets of one draw share them.
    found: FxHashMap<(usize, (i32, i32)), Found>,
    /// By event, and the part that ends with the vertex.
    vertices: FxHashMap<(usize, Part), Option<Trace>>,
    runs: u64,
}

/// The members of `range` that account for a count, from the last on, each with its own. `count` gives that of a part.
fn halve(
    range: Range<u64>,
    total: u64,
    count: &dyn Fn(Range<u64>) -> Result<u64, &'static str>,
    found: &mut Vec<(u64, u64)>,
) -> Result<(), &'static str> {
    if total == 0 || range.is_empty() || found.len() > MOST_FRAGMENTS {
        return Ok(());
    } else if range.end - range.start == 1 {
        found.push((range.start, total));
        return Ok(());
    }
    let middle = range.start.midpoint(range.end);
    let first = count(range.start..middle)?.min(total);
    halve(middle..range.end, total - first, count, found)?;
    halve(range.start..middle, first, count, found)
}

fn halved(
    length: u64,
    total: u64,
    count: impl Fn(Range<u64>) -> Result<u64, &'static str>,
) -> Result<Vec<(u64, u64)>, &'static str> {
    let mut found = Vec::new();
    halve(0..length, total, &count, &mut found).map(|()| found)
}

/// What a primitive is called, its vertices, and by how many the next one moves on.
fn shape_of(draw: &KeptDraw, mode: u32) -> (&'static str, u64, u64) {
    match mode {
        GL_POINTS => ("point", 1, 1),
        GL_LINES => ("line", 2, 2),
        GL_LINE_STRIP | GL_LINE_LOOP => ("line", 2, 1),
        GL_LINES_ADJACENCY => ("line", 4, 4),
        GL_LINE_STRIP_ADJACENCY => ("line", 4, 1),
        GL_TRIANGLES => ("triangle", 3, 3),
        GL_TRIANGLES_ADJACENCY => ("triangle", 6, 6),
        GL_TRIANGLE_STRIP_ADJACENCY => ("triangle", 6, 2),
        GL_QUADS => ("quad", 4, 4),
        GL_QUAD_STRIP => ("quad", 4, 2),
        GL_PATCHES => (
            "patch",
            draw.state.uint(GL_PATCH_VERTICES).max(1).into(),
            draw.state.uint(GL_PATCH_VERTICES).max(1).into(),
        ),
        _ => ("triangle", 3, 1),
    }
}

/// The parts that end with each primitive that covers the texel, and how many fragments each has there.
fn parts(replay: &Replay, run: &Run, filter: Filter, total: u64) -> Result<Vec<(Part, u64)>, &'static str> {
    let (geometry, (_, corners, advance)) = (replay.geometry, shape_of(replay.draw, replay.geometry.mode));
    // Elsewhere a part must start where the draw does, to have the same primitives with the same numbers.
    let is_free = geometry.can_start_anywhere() && corners == advance && !replay.draw.mentions("gl_PrimitiveID");
    let (step, mut all) = (if is_free { corners } else { 1 }, Vec::new());
    for (batch, total) in
        halved(geometry.batches.len() as u64, total, |batches| run.count(geometry.parts(batches), filter))?
    {
        let (batch, own) = (batch as usize, geometry.batches[batch as usize]);
        let count = |instances: u64, elements: Range<u64>| match instances == 0 || elements.is_empty() {
            true => Ok(0),
            false => run.count([Part { batch, instances, elements }], filter),
        };
        for (instance, total) in halved(own.instances, total, |it| {
            Ok(count(it.end, 0..own.count)?.saturating_sub(count(it.start, 0..own.count)?))
        })? {
            let alone = |elements: Range<u64>| {
                Ok(count(instance + 1, elements.clone())?.saturating_sub(count(instance, elements)?))
            };
            let of_units = |it: Range<u64>| {
                if is_free {
                    alone(it.start * step..it.end * step)
                } else {
                    Ok(alone(0..it.end)?.saturating_sub(alone(0..it.start)?))
                }
            };
            for (unit, total) in halved(own.count / step, total, of_units)? {
                all.push((
                    Part {
                        batch,
                        instances: instance + 1,
                        elements: if is_free { unit * step } else { 0 }..(unit + 1) * step,
                    },
                    total,
                ));
            }
            if all.len() > MOST_FRAGMENTS {
                return Ok(all);
            }
        }
    }
    Ok(all)
}

/// The positions in its batch of the vertices of a part's last primitive.
fn corners_of(replay: &Replay, part: &Part) -> Vec<u64> {
    let (geometry, end) = (replay.geometry, part.elements.end);
    let mut corners: Vec<_> = (end.saturating_sub(shape_of(replay.draw, geometry.mode).1)..end).collect();
    if matches!(geometry.mode, GL_TRIANGLE_FAN | GL_POLYGON) {
        corners[0] =
            (0..end).rev().find(|&at| geometry.vertex_at(part.batch, at).is_none()).map_or(0, |restart| restart + 1);
    }
    corners
}

fn name_of(replay: &Replay, part: &Part) -> Option<String> {
    let (geometry, (noun, corners, advance)) =
        (Some(replay.geometry).filter(|it| it.has_single_vertices())?, shape_of(replay.draw, replay.geometry.mode));
    let mut name = format!("{noun} {}", part.elements.end.saturating_sub(corners) / advance);
    name.extend((geometry.batches[part.batch].instances > 1).then(|| format!(" of instance {}", part.instances - 1)));
    name.extend((geometry.batches.len() > 1).then(|| format!(" of draw {}", part.batch)));
    Some(name)
}

impl Fragment {
    fn filter(&self) -> Filter {
        let culled = self.is_polygon.then_some(if self.is_back { GL_FRONT } else { GL_BACK });
        Filter { culled, sample: Some(self.samples.trailing_zeros()), ..Filter::default() }
    }

    /// Whether it is among the fragments that a run gives.
    fn is_in(&self, run: &Run, filter: Filter) -> Option<bool> {
        let Part { batch, instances, elements } = self.part.clone();
        let count = |instances, end| run.count([Part { batch, instances, elements: elements.start..end }], filter).ok();
        let alone = |end| Some(count(instances, end)?.saturating_sub(count(instances - 1, end)?));
        Some(alone(elements.end)? > alone(elements.end - 1)?)
    }
}

impl<'f> Fragments<'f> {
    pub fn new(builds: &'f mut Builds) -> Self {
        Self { builds, sources: BTreeMap::new(), found: FxHashMap::default(), vertices: FxHashMap::default(), runs: 0 }
    }

    pub fn quote(&mut self, shader: &KeptShader) {
        self.sources.entry(shader.origin.clone()).or_insert_with(|| shader.source.text().to_owned());
    }

    /// In the order in which they were drawn. The error is the rest of "it was not repeated, because".
    pub fn of(
        &mut self,
        probe: &TexelProbe,
        inputs: &Inputs,
        (number, draw): (usize, &KeptDraw),
        texel: (i32, i32),
    ) -> Found {
        if !self.found.contains_key(&(number, texel)) {
            let found = probe.enter(inputs.frame, draw).and_then(|replay| {
                let mut fragments = self.find(&replay, probe.samples())?;
                if !fragments.is_empty() {
                    self.trace(&replay, probe, inputs, number, &mut fragments);
                }
                Ok(fragments.into())
            });
            self.runs += probe.runs.take();
            self.found.insert((number, texel), found);
        }
        self.found[&(number, texel)].clone()
    }

    fn find(&mut self, replay: &Replay, samples: u32) -> Result<Vec<Fragment>, &'static str> {
        let run = replay.run_without_discard(self.builds)?;
        let count = |filter| run.count(replay.geometry.all_parts(), filter);
        let total = count(Filter::default())?;
        if total == 0 {
            return Ok(Vec::new());
        }
        // Culling leaves points and lines alone.
        let left = |face| count(Filter { culled: Some(face), ..Filter::default() });
        let is_polygon = left(GL_BACK)? < total || left(GL_FRONT)? < total;
        let faces: &[_] = if is_polygon { &[Some(GL_BACK), Some(GL_FRONT)] } else { &[None] };
        let mut found = BTreeMap::new();
        for (&culled, sample) in faces.iter().flat_map(|face| (0..samples.max(1)).map(move |sample| (face, sample))) {
            let (filter, is_back) =
                (Filter { culled, sample: Some(sample), ..Filter::default() }, culled == Some(GL_FRONT));
            for (part, layers) in parts(replay, &run, filter, count(filter)?)? {
                let fragment =
                    found.entry((part.batch, part.instances, part.elements.end, !is_back)).or_insert_with(|| {
                        let notes = (layers > 1).then(|| {
                            format!("it has {} here, and its values are those of the last", counted(layers, "fragment"))
                        });
                        let (primitive, invocations) = (
                            name_of(replay, &part),
                            Invocations { notes: notes.into_iter().collect(), ..Invocations::default() },
                        );
                        Fragment {
                            part,
                            primitive,
                            is_polygon,
                            is_back,
                            samples: 0,
                            depth: None,
                            is_discarded: false,
                            fails_alpha_test: false,
                            invocations,
                        }
                    });
                fragment.samples |= 1 << sample;
            }
        }
        let left_out = found.len().saturating_sub(MOST_FRAGMENTS);
        let mut fragments: Vec<_> = found.into_values().skip(left_out).collect();
        for (at, fragment) in fragments.iter_mut().enumerate() {
            fragment.depth = run.depth(&fragment.part, fragment.filter());
            fragment.invocations.notes.extend(
                (at == 0 && left_out > 0)
                    .then(|| format!("only the last {MOST_FRAGMENTS} of its primitives here are listed")),
            );
        }
        Ok(fragments)
    }

    fn trace(
        &mut self,
        replay: &Replay,
        probe: &TexelProbe,
        inputs: &Inputs,
        number: usize,
        fragments: &mut [Fragment],
    ) {
        let (draw, mut reasons) = (replay.draw, Vec::new());
        let is_tessellated = draw.shader(ShaderStage::TessEvaluation).is_some();
        for stage in [ShaderStage::Vertex, ShaderStage::Geometry, ShaderStage::Fragment]
            .into_iter()
            .filter(|&it| it != ShaderStage::Geometry || draw.shader(it).is_some())
        {
            let run = match stage {
                _ if self.runs + probe.runs.get() > MOST_RUNS => {
                    Err("the values of one pixel have reached their limit")
                }
                ShaderStage::Vertex | ShaderStage::Geometry
                    if !replay.geometry.has_single_vertices() && draw.shader(stage).is_some() =>
                {
                    Err("its vertices cannot be drawn one by one")
                }
                ShaderStage::Geometry if is_tessellated => Err("tessellation comes before it"),
                _ => replay.run(self.builds, Variant::Traced(stage)),
            };
            let (run, shader) = match run.and_then(|run| Ok((run, draw.shader(stage).ok_or("it is fixed function")?))) {
                Ok(both) => both,
                Err(reason) => {
                    reasons.push((stage, reason));
                    continue;
                }
            };
            self.quote(shader);
            for fragment in fragments.iter_mut() {
                let traces = self.traces_of(replay, &run, (number, stage), fragment);
                fragment.invocations.notes.extend(
                    traces.is_empty().then(|| format!("its {stage} shader gave no values when it was repeated")),
                );
                for (vertex, trace) in traces {
                    if stage == ShaderStage::Fragment {
                        (fragment.depth, fragment.is_discarded) =
                            (Some(trace.summary.depth), trace.summary.is_discarded);
                    }
                    fragment.invocations.add(inputs, (number, draw), shader, vertex, &trace);
                }
            }
        }
        reasons.extend(is_tessellated.then_some((ShaderStage::TessEvaluation, "tessellation is not traced")));
        let is_untraced = reasons.iter().any(|it| it.0 == ShaderStage::Fragment);
        if (is_untraced || draw.state.is_on(GL_ALPHA_TEST))
            && let Ok(run) = replay.run(self.builds, Variant::Original)
        {
            for fragment in fragments.iter_mut() {
                fragment.is_discarded |=
                    is_untraced && draw.mentions("discard") && fragment.is_in(&run, fragment.filter()) == Some(false);
                fragment.fails_alpha_test = draw.state.is_on(GL_ALPHA_TEST)
                    && fragment.is_in(&run, Filter { tests_alpha: true, ..fragment.filter() }) == Some(false);
            }
        }
        for fragment in fragments.iter_mut().filter(|_| !reasons.is_empty()) {
            fragment.invocations.add_untraced(inputs.listed(number), &reasons);
        }
    }

    /// Each with the number of its vertex.
    fn traces_of(
        &mut self,
        replay: &Replay,
        run: &Run,
        (number, stage): (usize, ShaderStage),
        fragment: &Fragment,
    ) -> Vec<(Option<u64>, Trace)> {
        let (geometry, part) = (replay.geometry, &fragment.part);
        let mut of_vertex = |at: u64| {
            let own = Part { elements: if geometry.has_arrays() { at } else { 0 }..at + 1, ..part.clone() };
            let trace =
                self.vertices.entry((number, own.clone())).or_insert_with(|| run.trace(&own, Filter::default(), 0));
            Some((geometry.vertex_at(part.batch, at), trace.clone()?))
        };
        match stage {
            ShaderStage::Vertex => corners_of(replay, part).into_iter().filter_map(&mut of_vertex).collect(),
            ShaderStage::Geometry => (0..run.invocations().min(MOST_GEOMETRY_INVOCATIONS))
                .filter_map(|it| Some((None, run.trace(part, Filter::default(), it)?)))
                .collect(),
            _ => run.trace(part, fragment.filter(), 0).map(|it| (None, it)).into_iter().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_finds_each_member_that_counts() {
        let counts = [0, 2, 0, 0, 0, 1, 0, 0, 1];
        let found = halved(9, 4, |range| Ok(counts[range.start as usize..range.end as usize].iter().sum()));
        assert_eq!(found, Ok(vec![(8, 1), (5, 1), (1, 2)]));
    }
}
