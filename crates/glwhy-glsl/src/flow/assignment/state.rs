//! What is known, at one point of the code, of which cells have a value.

/// Two bits for each cell: that some path leaves it unset, and that some path sets it. Paths join by `or`.
#[derive(Clone, Debug, Default)]
pub struct State(Vec<u64>);

/// `None` where no path leads.
pub type Paths = Option<State>;

const UNSET: u64 = 0x5555_5555_5555_5555;
const SET: u64 = !UNSET;
/// Numberings of cells may be joined end to end at a multiple of this.
pub const CELLS_IN_A_WORD: u32 = 32;

pub fn join(one: Paths, other: Paths) -> Paths {
    match (one, other) {
        (Some(mut one), Some(other)) => {
            one.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
            Some(one)
        }
        (one, other) => one.or(other),
    }
}

impl State {
    pub fn unset(cells: u32) -> Self {
        Self(vec![UNSET; cells.div_ceil(CELLS_IN_A_WORD) as usize])
    }

    pub fn unknown(cells: u32) -> Self {
        Self(vec![UNSET | SET; cells.div_ceil(CELLS_IN_A_WORD) as usize])
    }

    pub fn words(&self) -> usize {
        self.0.len()
    }

    /// Cut to this many cells, or with unset ones added.
    pub fn resized(&self, cells: u32) -> Self {
        let words = self.0.iter().copied().chain(std::iter::repeat(UNSET));
        Self(words.take(cells.div_ceil(CELLS_IN_A_WORD) as usize).collect())
    }

    fn at(cell: u32) -> (usize, u64) {
        ((cell / CELLS_IN_A_WORD) as usize, 3 << (cell % CELLS_IN_A_WORD * 2))
    }

    pub fn may_be_unset(&self, cell: u32) -> bool {
        let (word, bits) = Self::at(cell);
        self.0[word] & bits & UNSET != 0
    }

    pub fn may_be_set(&self, cell: u32) -> bool {
        let (word, bits) = Self::at(cell);
        self.0[word] & bits & SET != 0
    }

    pub fn set(&mut self, cell: u32, is_certain: bool) {
        let (word, bits) = Self::at(cell);
        self.0[word] = self.0[word] & !(if is_certain { bits } else { 0 }) | bits & SET;
    }

    pub fn clear(&mut self, cell: u32) {
        let (word, bits) = Self::at(cell);
        self.0[word] = self.0[word] & !bits | bits & UNSET;
    }

    /// Whatever `other` may set, this may have too.
    pub fn allow(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other & SET);
    }

    /// Goes on through code that turns unset cells into `effect`.
    pub fn then(&mut self, effect: &Self) {
        self.0.iter_mut().zip(&effect.0).for_each(|(word, effect)| *word = *word & (effect | SET) | effect & SET);
    }
}
