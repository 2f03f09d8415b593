//! Internal to glwhy: the OpenGL registry, a function table and the diagnostics toolkit.
