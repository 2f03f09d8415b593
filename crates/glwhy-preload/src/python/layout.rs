//! Where each release of 64-bit CPython keeps what a traceback needs, in bytes.
//!
//! The numbers are `offsetof` in that release's headers, under the field names given here.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// From `PyThreadState` to the running frame: `frame`, `cframe` and its `current_frame`, or `current_frame`.
    pub current_frame: &'static [usize],
    /// A frame's `f_back` or `previous`.
    pub caller: usize,
    /// A frame's `f_code` or `f_executable`.
    pub code: usize,
    pub position: Position,
    /// `co_filename`, which `co_name` follows.
    pub file_name: usize,
    /// The sizes of `PyASCIIObject` and `PyCompactUnicodeObject`, which a string's characters follow.
    pub string_headers: (usize, usize),
}

/// How a frame says which instruction it is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// `f_lasti`, and the bytes in its unit.
    Index { field: usize, unit: i32 },
    /// `prev_instr` or `instr_ptr`, which points into the code's `co_code_adaptive`; and the frame's `owner`.
    Pointer { field: usize, bytecode: usize, owner: usize },
}

const PYTHON_3_9: Layout = Layout {
    current_frame: &[24],
    caller: 24,
    code: 32,
    position: Position::Index { field: 104, unit: 1 },
    file_name: 104,
    string_headers: (48, 72),
};

const PYTHON_3_11: Layout = Layout {
    current_frame: &[56, 8],
    caller: 48,
    code: 32,
    position: Position::Pointer { field: 56, bytecode: 184, owner: 69 },
    file_name: 112,
    string_headers: (48, 72),
};

const PYTHON_3_12: Layout = Layout {
    current_frame: &[56, 0],
    caller: 8,
    code: 0,
    position: Position::Pointer { field: 56, bytecode: 192, owner: 70 },
    file_name: 112,
    string_headers: (40, 56),
};

impl Layout {
    /// From `Py_GetVersion`. `None` for a release that is not known, a preview, or a free-threaded build.
    pub fn of(version: &str) -> Option<Self> {
        let (minor, patch) = version.split(' ').next()?.strip_prefix("3.")?.split_once('.')?;
        let is_final = patch.trim_end_matches('+').parse::<u32>().is_ok();
        if !is_final
            || version.contains("free-threading")
            || !cfg!(all(target_pointer_width = "64", target_endian = "little"))
        {
            return None;
        }
        let since_3_13 = |bytecode, owner| Self {
            current_frame: &[72],
            position: Position::Pointer { field: 56, bytecode, owner },
            ..PYTHON_3_12
        };
        Some(match minor {
            "9" => PYTHON_3_9,
            "10" => Self { position: Position::Index { field: 96, unit: 2 }, ..PYTHON_3_9 },
            "11" => PYTHON_3_11,
            "12" => PYTHON_3_12,
            "13" => since_3_13(200, 70),
            "14" => since_3_13(208, 74),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_builds_have_a_layout() {
        assert_eq!(Layout::of("3.11.2 (main, Apr 28 2025, 14:11:48) [GCC 12.2.0]"), Some(PYTHON_3_11));
        assert_eq!(Layout::of("3.12.0+ | packaged by a distribution"), Some(PYTHON_3_12));
        for other in
            ["3.8.18 (default)", "3.15.0 (main)", "3.14.0b1 (main)", "3.13.1 experimental free-threading build", ""]
        {
            assert_eq!(Layout::of(other), None, "{other}");
        }
    }
}
