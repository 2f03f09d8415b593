//! What the numbers of a matrix say about how it was made.

use glwhy_report::vector_text;
use std::fmt;

/// A matrix of up to four columns and rows. Prints row by row, as mathematics writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix {
    /// Column by column, filled up to 4 x 4 from the identity.
    cells: [[f32; 4]; 4],
    columns: usize,
    rows: usize,
}

/// The arguments that a plain perspective matrix was made from, for depths from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perspective {
    pub near: f32,
    /// May be infinite.
    pub far: f32,
    /// One over the tangent of half the vertical field of view. Negative where the picture is upside down.
    pub focal_length: f32,
    /// Width over height.
    pub aspect: f32,
}

impl Perspective {
    /// Vertical, in degrees.
    pub fn field_of_view(&self) -> f32 {
        2.0 * self.focal_length.recip().atan().to_degrees()
    }
}

impl Matrix {
    /// From values in GL's order: column by column.
    pub fn new(columns: u32, rows: u32, values: &[f32]) -> Self {
        let (columns, rows) = (columns.min(4) as usize, rows.min(4) as usize);
        let cell = |column: usize, row: usize| {
            let given = values.get(column * rows + row).filter(|_| column < columns && row < rows);
            given.copied().unwrap_or(f32::from(column == row))
        };
        Self { cells: std::array::from_fn(|column| std::array::from_fn(|row| cell(column, row))), columns, rows }
    }

    pub fn at(&self, column: usize, row: usize) -> f32 {
        self.cells[column][row]
    }

    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.cells[..self.columns].iter().flat_map(|column| column[..self.rows].iter().copied())
    }

    pub fn is_zero(&self) -> bool {
        self.values().all(|value| value == 0.0)
    }

    pub fn is_finite(&self) -> bool {
        self.values().all(f32::is_finite)
    }

    pub fn is_identity(&self) -> bool {
        self.cells == Self::new(0, 0, &[]).cells
    }

    /// Whether it leaves w alone, as a model, view or orthographic matrix does.
    pub fn is_affine(&self) -> bool {
        self.row(3) == [0.0; 3] && self.at(3, 3) == 1.0
    }

    pub fn translation(&self) -> [f32; 3] {
        [self.at(3, 0), self.at(3, 1), self.at(3, 2)]
    }

    #[must_use]
    pub fn transposed(&self) -> Self {
        let cells = std::array::from_fn(|column| std::array::from_fn(|row| self.at(row, column)));
        Self { cells, columns: self.rows, rows: self.columns }
    }

    /// Negative for a matrix that mirrors, and so for GL's usual projections, which turn z round.
    pub fn determinant(&self) -> f64 {
        let at = |column: usize, row: usize| f64::from(self.at(column, row));
        let minor = |row: usize, a: usize, b: usize| at(a, row) * at(b, row + 1) - at(b, row) * at(a, row + 1);
        let splits = [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 2, 0], [2, 3, 0, 1]];
        splits.iter().map(|&[a, b, c, d]| minor(0, a, b) * minor(2, c, d)).sum()
    }

    /// Whether it flattens space. That is often meant, as by a scale of 0 in z for a flat picture.
    pub fn is_singular(&self) -> bool {
        let length = |column: &[f32; 4]| column[..].iter().map(|&it| f64::from(it).powi(2)).sum::<f64>().sqrt();
        let lengths = self.cells.each_ref().map(length);
        let scale = lengths[..3].iter().product::<f64>() * if self.is_affine() { 1.0 } else { lengths[3] };
        self.determinant().abs() <= scale * 1e-12
    }

    /// `None` unless this is a perspective projection alone, with no view or model multiplied in.
    pub fn perspective(&self) -> Option<Perspective> {
        let zeros = [(0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (1, 3), (3, 0), (3, 1), (3, 3)];
        let forward = self.at(2, 3);
        (forward.abs() == 1.0 && zeros.iter().all(|&(column, row)| self.at(column, row) == 0.0)).then(|| {
            let (slope, offset) = (self.at(2, 2) * forward, -self.at(3, 2));
            Perspective {
                near: if offset == 0.0 { 0.0 } else { offset / (slope + 1.0) },
                far: if slope == 1.0 { f32::INFINITY } else { offset / (slope - 1.0) },
                focal_length: self.at(1, 1),
                aspect: self.at(1, 1) / self.at(0, 0),
            }
        })
    }

    /// Whether this is no usual transform of column vectors, while its transpose is one.
    pub fn looks_transposed(&self) -> bool {
        let (flipped, w_row) = (self.transposed(), length(self.row(3)));
        if !self.is_finite() || w_row == 0.0 {
            return false;
        }
        if flipped.is_affine() {
            // A perspective in the manner of CSS has the same shape as a small step along z, transposed.
            return !(w_row < 1.0 && self.depth_per_w().is_some());
        }
        let is_projection = |matrix: &Self| matrix.depth_per_w().is_some_and(|it| (0.999..1.25).contains(&it));
        is_projection(&flipped) && !is_projection(self) && (w_row - 1.0).abs() > 1e-3
    }

    /// In a perspective times any model and view, z grows in step with w, by `(far + near) / (far - near)`.
    fn depth_per_w(&self) -> Option<f32> {
        let (z, w) = (self.row(2), self.row(3));
        let ratio = (0..3).map(|at| z[at] * w[at]).sum::<f32>() / length(w).powi(2);
        (length(std::array::from_fn(|at| z[at] - ratio * w[at])) <= 1e-4 * length(z)).then_some(ratio)
    }

    fn row(&self, row: usize) -> [f32; 3] {
        [self.at(0, row), self.at(1, row), self.at(2, row)]
    }
}

fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|it| it * it).sum::<f32>().sqrt()
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rows = (0..self.rows).map(|row| vector_text((0..self.columns).map(|column| self.at(column, row))));
        f.write_str(&rows.collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn perspective(near: f32, far: f32) -> Matrix {
        let (a, b) = ((far + near) / (near - far), 2.0 * far * near / (near - far));
        Matrix::new(4, 4, &[0.5, 0., 0., 0., 0., 1., 0., 0., 0., 0., a, -1., 0., 0., b, 0.])
    }

    fn view(angle: f32, [x, y, z]: [f32; 3]) -> Matrix {
        let (sin, cos) = angle.sin_cos();
        Matrix::new(4, 4, &[cos, 0., -sin, 0., 0., 1., 0., 0., sin, 0., cos, 0., x, y, z, 1.])
    }

    fn times(a: Matrix, b: Matrix) -> Matrix {
        let cell = |at: usize| (0..4).map(|k| a.at(k, at % 4) * b.at(at / 4, k)).sum();
        Matrix::new(4, 4, &(0..16).map(cell).collect::<Vec<f32>>())
    }

    #[test]
    fn a_perspective_gives_back_its_arguments() {
        let lens = perspective(0.5, 20.0).perspective().unwrap();
        assert_eq!(vector_text([lens.near, lens.far, lens.field_of_view(), lens.aspect]), "(0.5, 20, 90, 2)");
        assert_eq!(perspective(0.0, 20.0).perspective().unwrap().near, 0.0);
        assert_eq!(view(0.0, [1.0; 3]).perspective(), None);
    }

    #[test]
    fn usual_transforms_look_transposed_only_when_they_are() {
        for (angle, step) in [(0.0, [0.0, 0.0, -3.0]), (0.7, [0.0, 0.0, -5.0]), (2.0, [0.5, -0.2, 0.0])] {
            let (lens, view) = (perspective(0.1, 100.0), view(angle, step));
            for matrix in [lens, view, times(lens, view)] {
                assert!(!matrix.looks_transposed() && matrix.transposed().looks_transposed(), "{matrix}");
            }
        }
        let css = view(0.0, [0.0, 0.0, -0.002]).transposed();
        assert!(!times(css, view(0.4, [0.0; 3])).looks_transposed());
    }

    #[test]
    fn the_determinant_tells_mirrors_and_flattening() {
        assert!((view(0.7, [9e6, 2.0, 3.0]).determinant() - 1.0).abs() < 1e-6);
        assert!(!view(0.7, [9e14, 2.0, 3.0]).is_singular());
        assert_eq!(Matrix::new(2, 2, &[-2.0, 0.0, 0.0, 3.0]).determinant(), -6.0);
        assert!(Matrix::new(2, 2, &[1.0, 2.0, 2.0, 4.0]).is_singular());
        assert!(perspective(0.0, 10.0).is_singular() && !perspective(0.001, 1e6).is_singular());
    }
}
