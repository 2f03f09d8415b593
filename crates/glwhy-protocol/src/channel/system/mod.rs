//! How each system shares memory, and how a program learns where it is.

cfg_select! {
    windows => {
        mod injection;
        mod windows;
        pub use injection::inject;
        pub use windows::*;
    }
    _ => {
        mod linux;
        pub use linux::*;
    }
}
