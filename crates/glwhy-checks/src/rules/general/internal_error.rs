rule! {
    /// A part of glwhy failed. This is a bug in glwhy, not in the program.
    ///
    /// The part is switched off for the rest of the run, so some mistakes may go unreported. The program runs on.
    ///
    /// ## Fix
    /// Report it to glwhy's maintainers, with the message and the output of `glwhy info`.
    "internal-error": Note,
}
