//! Linux: the library is preloaded. It replaces each module's imports, and stands in for `dlsym` and `dlclose`.

mod dlclose;
mod dlsym;
mod files;
mod glx;
mod imports;

#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = {
    extern "C" fn at_load() {
        // SAFETY: `errno` is this thread's.
        unsafe {
            let errno = *libc::__errno_location();
            crate::outbox::arrive();
            *libc::__errno_location() = errno;
        }
        // A program that is built with `-pg` has a `__gmon_start__` of its own.
        imports::catch_up();
    }
    at_load
};
