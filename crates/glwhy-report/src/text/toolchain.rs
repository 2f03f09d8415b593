//! The tools that this system's users build with, where the text must suit them.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Toolchain {
    Gnu,
    VisualStudio,
}

pub const NATIVE: Toolchain = if cfg!(windows) { Toolchain::VisualStudio } else { Toolchain::Gnu };

/// Said once in a run that has a finding with no source line.
pub const DEBUG_INFO_HINT: &str = match NATIVE {
    Toolchain::Gnu => "to see source lines, build with debug info (-g) and do not strip the program",
    Toolchain::VisualStudio => {
        "to see source lines, build with debug info (/Zi and /DEBUG, or -g with MinGW) and keep the PDB beside the program"
    }
};
