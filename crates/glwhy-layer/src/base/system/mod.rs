//! What the layer needs of the operating system and the processor. Each system's file has the same items.

mod float_traps;
mod pages;
mod spare_stack;

cfg_select! {
    target_os = "linux" => {
        mod linux;
        pub use linux::*;
    }
    windows => {
        mod windows;
        pub use windows::*;
    }
    _ => {
        mod other;
        pub use other::*;
    }
}

pub use float_traps::mask as mask_float_traps;
pub use pages::Reach;
pub use spare_stack::on_spare_stack;
