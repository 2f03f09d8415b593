//! How this library gets between a program and its GL, and the hooks on each system's own functions.

cfg_select! {
    windows => { mod windows; }
    _ => { mod linux; }
}
