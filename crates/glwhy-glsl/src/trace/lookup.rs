//! Where a texture function looks, from its name and its arguments.

/// An argument that follows the sampler.
pub struct Argument {
    pub values: Vec<f32>,
    pub is_integer: bool,
    /// The derivatives in x and y, where they were recorded.
    pub slopes: Option<[Vec<f32>; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lookup {
    /// After projection, with any layer and reference value. Empty where only a size or the like is asked for.
    pub coordinates: Vec<f32>,
    /// Whether they count texels, and nothing is filtered.
    pub is_fetch: bool,
    pub is_gather: bool,
    /// The level that was asked for, or the sample.
    pub level: Option<f32>,
    pub bias: f32,
    /// The derivatives of the coordinates in x and y.
    pub slopes: Option<[Vec<f32>; 2]>,
    pub offset: Vec<i32>,
}

/// Whether a function that takes a sampler or an image reads texels.
pub fn reads_texels(function: &str) -> bool {
    !["Size", "Query", "Samples", "Store"].iter().any(|word| function.contains(word))
}

/// Whether the level follows from the derivatives of the coordinates.
pub fn has_implicit_level(function: &str) -> bool {
    reads_texels(function) && !["Lod", "Grad", "Fetch", "Gather", "image"].iter().any(|word| function.contains(word))
}

impl Lookup {
    pub(super) fn of(function: &str, arguments: Vec<Argument>) -> Self {
        let mut arguments = arguments.into_iter();
        let Some(first) = arguments.next().filter(|_| reads_texels(function)) else { return Self::default() };
        let (has, rest): (_, Vec<_>) = (|word| function.contains(word), arguments.collect());
        let (integers, reals): (Vec<_>, Vec<_>) = rest.into_iter().partition(|it| it.is_integer);
        let mut lookup = Self {
            coordinates: first.values,
            is_fetch: has("Fetch") || has("image"),
            is_gather: has("Gather"),
            slopes: first.slopes,
            ..Self::default()
        };
        if has("Proj") {
            lookup.project();
        }
        let offset = if lookup.is_fetch { integers.last() } else { integers.first() };
        if let Some(offset) = offset.filter(|_| has("Offset")) {
            lookup.offset = offset.values.iter().map(|&it| it as i32).collect();
        }
        match &reals[..] {
            _ if lookup.is_fetch && integers.len() > usize::from(has("Offset")) => {
                lookup.level = Some(integers[0].values[0])
            }
            [level, ..] if has("Lod") => lookup.level = Some(level.values[0]),
            [x, y, ..] if has("Grad") => lookup.slopes = Some([x.values.clone(), y.values.clone()]),
            [bias] if has_implicit_level(function) => lookup.bias = bias.values[0],
            _ => {}
        }
        lookup
    }

    fn project(&mut self) {
        let Some(divisor) = self.coordinates.pop() else { return };
        self.coordinates.iter_mut().for_each(|it| *it /= divisor);
        for slopes in self.slopes.iter_mut().flatten() {
            let of_divisor = slopes.pop().unwrap_or(0.0);
            slopes.iter_mut().zip(&self.coordinates).for_each(|(it, at)| *it = (*it - at * of_divisor) / divisor);
        }
    }
}
