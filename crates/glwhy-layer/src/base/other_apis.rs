//! Tells whether the process has loaded an API that can write GL's objects without a GL call.
//!
//! CUDA and its like find their own entry points in private ways, so their calls cannot be watched.

/// A library, and the API.
const LIBRARIES: [(&str, &str); 4] =
    [("libcuda", "CUDA"), ("libOpenCL", "OpenCL"), ("libamdhip64", "HIP"), ("libze_loader", "Level Zero")];

fn api_of(path: &[u8]) -> Option<&'static str> {
    let file = path.rsplit(|&byte| byte == b'/').next()?;
    // A Python wheel carries its own copy, as in `libOpenCL-1a2b3c.so.1`.
    let stem = file.split(|byte| b".-".contains(byte)).next()?;
    LIBRARIES.iter().find(|(library, _)| library.as_bytes() == stem).map(|found| found.1)
}

#[cfg(target_os = "linux")]
pub fn loaded() -> Option<&'static str> {
    use std::ffi::{CStr, c_int, c_void};
    unsafe extern "C" fn look(info: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
        // SAFETY: the loader describes a live library, and `found` is the variable below.
        unsafe {
            let (path, found) = ((*info).dlpi_name, &mut *found.cast::<Option<&'static str>>());
            *found = if path.is_null() { None } else { api_of(CStr::from_ptr(path).to_bytes()) };
            found.is_some().into()
        }
    }
    let mut found: Option<&'static str> = None;
    // SAFETY: `look` is given the variable that it expects.
    unsafe { libc::dl_iterate_phdr(Some(look), (&raw mut found).cast()) };
    found
}

#[cfg(not(target_os = "linux"))]
pub fn loaded() -> Option<&'static str> {
    let _ = api_of;
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_library_is_known_by_its_whole_name() {
        let paths = ["/usr/lib/libcuda.so.1", "x.libs/libOpenCL-1a2b.so.1", "/libcuda/libm", "libcudann", ""];
        assert_eq!(paths.map(|path| super::api_of(path.as_bytes())), [Some("CUDA"), Some("OpenCL"), None, None, None]);
    }
}
