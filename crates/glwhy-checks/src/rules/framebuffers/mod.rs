//! Framebuffers, renderbuffers, blits and reads.

rules! {}
