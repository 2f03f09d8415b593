//! Vertex arrays, indices and the conditions of draw calls.

rules! {}
