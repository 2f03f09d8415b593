//! Uniforms, blocks, images and memory barriers.

rules! {}
