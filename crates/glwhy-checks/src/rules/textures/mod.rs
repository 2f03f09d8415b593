//! Textures, samplers and pixel transfers.

rules! {}
