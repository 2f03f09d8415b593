//! Packs variables into rows of four components, as appendix A of GLSL ES 1.00 counts uniforms and varyings.

/// A variable, or an array as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub width: u64,
    pub rows: u64,
}

/// The fewest rows into which the specification's method packs them.
pub fn rows_needed(mut pieces: Vec<Piece>) -> u64 {
    pieces.sort_by(|a, b| b.cmp(a));
    let (mut low, mut high) = (0, pieces.iter().fold(0, |sum, it| it.rows.saturating_add(sum)));
    while low < high {
        let middle = low + (high - low) / 2;
        if fit(&pieces, middle).is_some() { high = middle } else { low = middle + 1 }
    }
    low
}

/// `pieces` are in order, the widest and then the longest first.
fn fit(pieces: &[Piece], rows: u64) -> Option<()> {
    // Each column's free rows are always one run, so only their number matters.
    let mut free = [rows; 4];
    for &Piece { width, rows } in pieces {
        let first = match width {
            1 => (0..4).filter(|&it| free[it] >= rows).min_by_key(|&it| free[it])?,
            // The last column may have more room, beside a piece that is three wide.
            2 if free[0] < rows => 2,
            _ => 0,
        };
        for column in &mut free[first..first + width as usize] {
            *column = column.checked_sub(rows)?;
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(pieces: &[(u64, u64)]) -> u64 {
        rows_needed(pieces.iter().map(|&(width, rows)| Piece { width, rows }).collect())
    }

    #[test]
    fn narrow_variables_share_rows_and_an_array_stays_in_one_column() {
        assert_eq!(rows(&[(3, 1), (1, 1), (2, 1), (2, 1), (4, 1)]), 3);
        assert_eq!(rows(&[(1, 9)]), 9);
        assert_eq!(rows(&[(1, 1); 9]), 3);
        assert_eq!(rows(&[(3, 1), (3, 1), (2, 1)]), 3);
        assert_eq!(rows(&[(4, 1), (3, 3), (2, 3), (2, 2), (2, 1), (1, 3), (1, 2), (1, 1)]), 8);
        assert_eq!(rows(&[]), 0);
    }
}
