//! Draws that leave no mark.

rules! {}
