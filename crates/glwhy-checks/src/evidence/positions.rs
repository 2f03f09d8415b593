//! Where a draw's primitives land, from the values of `gl_Position`.

use super::Rect;

#[derive(Clone, Debug)]
pub struct Positions {
    /// The vertices of each primitive: 1, 2 or 3.
    pub corners: usize,
    /// Clip coordinates, primitive by primitive.
    pub clip: Vec<[f32; 4]>,
    /// False where these are only some of the primitives.
    pub is_whole: bool,
    /// The least z / w that is not clipped: -1, or 0 after `glClipControl`. `None` under depth clamping.
    pub near: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Below,
    Above,
    Near,
    Far,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    NotFinite,
    ZeroW,
    /// No w is above zero.
    Behind,
    Outside(Side),
    /// Its corners are at one point.
    Point,
    /// Its corners are on one line.
    Flat,
    /// It may cover pixels.
    InView,
}

impl Fate {
    /// What is so of the positions, such as "beyond the far plane".
    pub fn words(self) -> &'static str {
        match self {
            Self::NotFinite => "NaN or infinite",
            Self::ZeroW => "w is 0",
            Self::Behind => "behind the camera",
            Self::Outside(Side::Near) => "before the near plane",
            Self::Outside(Side::Far) => "beyond the far plane",
            Self::Outside(_) => "off the screen",
            Self::Point | Self::Flat | Self::InView => "no pixel covered",
        }
    }
}

impl Positions {
    /// The pixels that its primitives may touch, where their edges are `margin` wide.
    pub fn reach(&self, viewport: &Rect, margin: f32) -> Rect {
        let [mut low, mut high] = [[1.0f32; 2], [-1.0f32; 2]];
        let is_seen =
            |it: &&[[f32; 4]]| !matches!(self.fate_of(it), Fate::Behind | Fate::Outside(Side::Near | Side::Far));
        for corner in self.primitives().filter(is_seen).flatten() {
            let is_in_front = corner[3] > 0.0 && corner.iter().all(|it| it.is_finite());
            for (axis, &at) in projected(corner)[..2].iter().enumerate() {
                low[axis] = low[axis].min(if is_in_front { at } else { -1.0 });
                high[axis] = high[axis].max(if is_in_front { at } else { 1.0 });
            }
        }
        let span = |axis: usize, start: i32, length: i32| {
            let pixel = |at: f32| start as f32 + (at.clamp(-1.0, 1.0) + 1.0) / 2.0 * length as f32;
            let first = (pixel(low[axis]) - margin).floor();
            (first as i32, ((pixel(high[axis]) + margin).ceil() - first) as i32)
        };
        let ((x, width), (y, height)) = (span(0, viewport.x, viewport.width), span(1, viewport.y, viewport.height));
        Rect { x, y, width, height }
    }

    /// Whether every triangle in view is in front of the camera, and wound this way.
    pub fn are_all_wound(&self, clockwise: bool) -> bool {
        let is_wound = |it: &[[f32; 4]]| {
            it.iter().all(|it| it[3] > 0.0) && signed_area(it).is_some_and(|area| (area < 0.0) == clockwise)
        };
        self.primitives().filter(|it| self.fate_of(it) == Fate::InView).all(is_wound)
    }

    pub fn primitives(&self) -> impl Iterator<Item = &[[f32; 4]]> {
        self.clip.chunks_exact(self.corners)
    }

    pub fn count(&self) -> usize {
        self.clip.len() / self.corners
    }

    pub fn noun(&self) -> &'static str {
        ["point", "line", "triangle"][self.corners - 1]
    }

    /// Whether the triangles close all round the camera: seen from it, they then fill the whole sphere once.
    pub fn enclose_camera(&self) -> bool {
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let solid_angle = |triangle: &[[f32; 4]]| {
            // Under a perspective, x, y and w are coordinates about the eye.
            let [a, b, c] = [0, 1, 2].map(|at| [0, 1, 3].map(|part| f64::from(triangle[at][part])));
            let cross = [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]];
            let [la, lb, lc] = [a, b, c].map(|it| dot(it, it).sqrt());
            2.0 * dot(a, cross).atan2(la * lb * lc + dot(a, b) * lc + dot(a, c) * lb + dot(b, c) * la)
        };
        let turns = || self.primitives().map(solid_angle).sum::<f64>().abs() / (4.0 * std::f64::consts::PI);
        self.corners == 3 && self.is_whole && self.clip.iter().any(|it| it[3] < 0.0) && turns() > 0.9
    }

    /// How many primitives have a fate.
    pub fn sharing(&self, fate: Fate) -> usize {
        self.primitives().filter(|primitive| self.fate_of(primitive) == fate).count()
    }

    /// The corners of the first primitive that has a fate.
    pub fn example(&self, fate: Fate) -> &[[f32; 4]] {
        self.primitives().find(|primitive| self.fate_of(primitive) == fate).unwrap_or(&[])
    }

    /// `InView` if any primitive is, and otherwise the commonest fate. `None` without primitives.
    pub fn fate(&self) -> Option<Fate> {
        let mut fates: Vec<(Fate, usize)> = Vec::new();
        for fate in self.primitives().map(|primitive| self.fate_of(primitive)) {
            match fates.iter_mut().find(|(known, _)| *known == fate) {
                Some((_, count)) => *count += 1,
                None => fates.push((fate, 1)),
            }
        }
        fates.into_iter().max_by_key(|&(fate, count)| (fate == Fate::InView, count)).map(|(fate, _)| fate)
    }

    fn fate_of(&self, corners: &[[f32; 4]]) -> Fate {
        let all = |test: &dyn Fn(&[f32; 4]) -> bool| corners.iter().all(test);
        if !all(&|corner| corner.iter().all(|part| part.is_finite())) {
            return Fate::NotFinite;
        } else if all(&|corner| corner[3] == 0.0) {
            return Fate::ZeroW;
        } else if all(&|corner| corner[3] <= 0.0) {
            return Fate::Behind;
        }
        let beyond = |side, &[x, y, z, w]: &[f32; 4]| match side {
            Side::Near => self.near.is_some_and(|near| z < near * w),
            Side::Far => self.near.is_some() && z > w,
            Side::Left => x < -w,
            Side::Right => x > w,
            Side::Below => y < -w,
            Side::Above => y > w,
        };
        let sides = [Side::Near, Side::Far, Side::Left, Side::Right, Side::Below, Side::Above];
        match sides.into_iter().find(|&side| all(&|corner| beyond(side, corner))) {
            Some(side) => Fate::Outside(side),
            None if corners.len() > 1 && all(&|it| projected(it)[..2] == projected(&corners[0])[..2]) => Fate::Point,
            None if signed_area(corners) == Some(0.0) => Fate::Flat,
            None => Fate::InView,
        }
    }

    /// The least and the greatest x / w, y / w or z / w among vertices in front of the camera.
    pub fn span(&self, axis: usize) -> Option<[f32; 2]> {
        let values = self.clip.iter().filter(|corner| corner[3] > 0.0).map(|corner| projected(corner)[axis]);
        values.filter(|value| value.is_finite()).map(|it| [it, it]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// The width and height in pixels of the largest primitive in view.
    pub fn largest(&self, viewport: &Rect) -> [f32; 2] {
        let extent = |corners: &[[f32; 4]], axis: usize, pixels: i32| {
            let values = || corners.iter().map(|corner| projected(corner)[axis]);
            (values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)) * pixels as f32 / 2.0
        };
        let in_view = self.primitives().filter(|primitive| self.fate_of(primitive) == Fate::InView);
        let sizes = in_view.map(|corners| [extent(corners, 0, viewport.width), extent(corners, 1, viewport.height)]);
        sizes.max_by(|a, b| a[0].min(a[1]).total_cmp(&b[0].min(b[1]))).unwrap_or_default()
    }
}

fn projected(&[x, y, z, w]: &[f32; 4]) -> [f32; 3] {
    [x / w, y / w, z / w]
}

/// Positive for a counter-clockwise triangle.
fn signed_area(corners: &[[f32; 4]]) -> Option<f32> {
    let [a, b, c] = <&[_; 3]>::try_from(corners).ok()?.each_ref().map(projected);
    Some((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fate(change: impl Fn([f32; 4]) -> [f32; 4]) -> Option<Fate> {
        let clip = [[-0.5, -0.5, 0.0, 1.0], [0.5, -0.5, 0.0, 1.0], [0.0, 0.5, 0.0, 1.0]].map(change).to_vec();
        Positions { corners: 3, clip, is_whole: true, near: Some(-1.0) }.fate()
    }

    #[test]
    fn each_fate_is_told_from_the_others() {
        assert_eq!(fate(|corner| corner), Some(Fate::InView));
        assert_eq!(fate(|[x, y, z, w]| [x * 9.0, y * 9.0, z, w]), Some(Fate::InView));
        assert_eq!(fate(|[x, y, z, w]| [y / x, y, z, w]), Some(Fate::NotFinite));
        assert_eq!(fate(|[x, y, z, _]| [x, y, z, 0.0]), Some(Fate::ZeroW));
        assert_eq!(fate(|[x, y, z, _]| [x, y, z, -4.0]), Some(Fate::Behind));
        assert_eq!(fate(|[x, y, z, w]| [x - 3.0, y, z, w]), Some(Fate::Outside(Side::Left)));
        assert_eq!(fate(|[x, y, _, w]| [x, y, 1.5, w]), Some(Fate::Outside(Side::Far)));
        assert_eq!(fate(|[.., z, w]| [0.0, 0.0, z, w]), Some(Fate::Point));
        assert_eq!(fate(|[x, _, z, w]| [x, 0.0, z, w]), Some(Fate::Flat));
    }

    #[test]
    fn one_primitive_in_view_outweighs_the_rest() {
        let clip = vec![[5.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0], [6.0, 0.0, 0.0, 1.0]];
        assert_eq!(Positions { corners: 1, clip, is_whole: true, near: None }.fate(), Some(Fate::InView));
    }
}
