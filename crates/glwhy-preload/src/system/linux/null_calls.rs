//! Catches a call of address 0. Every other fault goes where it would have gone.

use libc::{REG_RIP, REG_RSP, SA_ONSTACK, SA_SIGINFO, SIG_DFL, SIG_IGN, SIGSEGV, c_int, c_void, sigaction, siginfo_t};
use std::sync::OnceLock;

/// Takes the call's return address, and gives the function to go on in.
type Destination = fn(usize) -> Option<usize>;

static CATCH: OnceLock<(Destination, sigaction)> = OnceLock::new();

/// A handler that the program installs later takes its place.
pub fn catch_null_calls(destination: Destination) {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that SA_SIGINFO asks for.
    unsafe {
        let (mut own, mut earlier): (sigaction, sigaction) = std::mem::zeroed();
        libc::sigaction(SIGSEGV, std::ptr::null(), &mut earlier);
        (own.sa_sigaction, own.sa_mask) = (on_fault as *const () as usize, earlier.sa_mask);
        own.sa_flags = SA_SIGINFO | SA_ONSTACK | (earlier.sa_flags & !libc::SA_RESETHAND);
        CATCH.get_or_init(|| (destination, earlier));
        libc::sigaction(SIGSEGV, &own, std::ptr::null_mut());
    }
}

/// A fault at address 0 comes from a call in the program's own code, so this may do whatever that call could have.
extern "C" fn on_fault(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let Some((destination, earlier)) = CATCH.get() else { return };
    // SAFETY: the kernel gives the thread's registers, a call leaves its return address on top of the stack, and the
    // earlier handler has the form that its flags tell.
    unsafe {
        let registers = &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs;
        if registers[REG_RIP as usize] == 0
            && let Some(function) = destination(*(registers[REG_RSP as usize] as *const usize))
        {
            registers[REG_RIP as usize] = function as i64;
            return;
        }
        if earlier.sa_flags & libc::SA_RESETHAND != 0 {
            libc::signal(signal, SIG_DFL);
        }
        match earlier.sa_sigaction {
            // A fault comes again when this returns. A signal that was sent does not.
            SIG_DFL | SIG_IGN => {
                libc::sigaction(signal, earlier, std::ptr::null_mut());
                ((*info).si_code <= 0).then(|| libc::raise(signal));
            }
            handler => std::mem::transmute::<usize, extern "C" fn(c_int, *mut siginfo_t, *mut c_void)>(handler)(
                signal, info, context,
            ),
        }
    }
}
