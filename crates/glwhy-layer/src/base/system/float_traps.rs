//! Keeps the layer's arithmetic from a program that traps floating-point exceptions, or reads their flags.

/// While it lives nothing traps. Dropping it puts back the program's masks and flags.
pub struct Masked {
    #[cfg(target_arch = "x86_64")]
    saved: u32,
}

#[cfg(not(target_arch = "x86_64"))]
pub fn mask() -> Masked {
    Masked {}
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn mask() -> Masked {
    const ALL_MASKS: u32 = 0x1F80;
    let saved = control();
    if saved & ALL_MASKS != ALL_MASKS {
        set_control(saved | ALL_MASKS);
    }
    Masked { saved }
}

#[cfg(target_arch = "x86_64")]
impl Drop for Masked {
    #[inline(always)]
    fn drop(&mut self) {
        if control() != self.saved {
            set_control(self.saved);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn control() -> u32 {
    let mut value = 0_u32;
    // SAFETY: it writes four bytes there.
    unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack)) };
    value
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn set_control(value: u32) {
    // SAFETY: the value is one that the register had, perhaps with more masks.
    unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack, readonly)) };
}
