//! Each fact, on shaders that compile.
