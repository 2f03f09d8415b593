//! Shader and program objects, pipelines and compute.

rules! {}
