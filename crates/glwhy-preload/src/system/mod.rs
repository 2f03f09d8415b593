//! What this library asks of the operating system. Each system's folder offers the same items.

/// The function of this name in the library that holds `$anchor`, if it has one. With arguments, calls it.
macro_rules! sibling {
    ($anchor:expr, $name:literal: fn($($type:ty),*) -> $returns:ty) => {
        std::mem::transmute::<usize, Option<unsafe extern "C" fn($($type),*) -> $returns>>($crate::system::libraries::beside($anchor, $name))
    };
    ($anchor:expr, $name:literal($($argument:expr => $type:ty),*) -> $returns:ty) => {
        sibling!($anchor, $name: fn($($type),*) -> $returns).map(|function| function($($argument),*))
    };
}

mod module;

cfg_select! {
    windows => {
        #[macro_use]
        mod windows;
        pub use windows::*;
    }
    _ => {
        #[macro_use]
        mod linux;
        pub use linux::*;
    }
}

pub use module::Module;
