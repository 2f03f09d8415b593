//! Gives each source its tree and flow, once.

use crate::flow::Shader;
use crate::{Source, front};

impl Source {
    /// Only for a source that compiled. `None` if it is not understood.
    pub(crate) fn shader(&self) -> Option<&Shader> {
        self.understood().as_ref().ok()
    }

    /// Why the front end skips this source, if it does.
    pub fn why_not_understood(&self) -> Option<&str> {
        self.understood().as_ref().err().map(String::as_str)
    }

    fn understood(&self) -> &Result<Shader, String> {
        self.parsed.0.get_or_init(|| front::parse(self).map(Shader::new))
    }
}
