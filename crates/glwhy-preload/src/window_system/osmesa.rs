//! OSMesa, which draws to a buffer of the program's and has no surface to ask about.

use super::WindowSystem;

pub static OSMESA: WindowSystem = WindowSystem {
    get_proc_address: c"OSMesaGetProcAddress",
    get_current_context: c"OSMesaGetCurrentContext",
    current_size: |_| None,
};
