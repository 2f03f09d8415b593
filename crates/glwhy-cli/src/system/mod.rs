//! All that differs by operating system. Both folders offer the same modules, with the same items.

cfg_select! {
    windows => {
        mod windows;
        pub use windows::*;
    }
    _ => {
        mod linux;
        pub use linux::*;
    }
}
