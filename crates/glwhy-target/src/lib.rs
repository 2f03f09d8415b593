//! A target: the platform that a program is judged against, in place of the driver that runs it.
//!
//! This is plain data, with functions and enumerants by their C names. The command reads it from files.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.
#![forbid(unsafe_code)]

mod context;
mod request;
mod restriction;

pub use context::{Api, Context, Language, Limit};
pub use request::Request;
pub use restriction::Restriction;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    /// Such as `macOS`.
    pub title: String,
    /// At least one, and at most one of each API.
    pub contexts: Vec<Context>,
}

impl Target {
    /// The context that a request would get, if it would get one.
    pub fn granting(&self, request: Request) -> Option<&Context> {
        self.contexts.iter().find(|context| request.is_met_by(context))
    }

    /// That context, or else the one that the program would have to move to.
    pub fn nearest(&self, request: Request) -> &Context {
        let likeness = |it: &&Context| {
            ((it.api == Api::Es) == (request.api == Api::Es), it.version.min(request.version), it.api == request.api)
        };
        self.granting(request).or(self.contexts.iter().max_by_key(likeness)).expect("a target has a context")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_gets_a_context_of_its_kind_or_is_led_to_the_nearest() {
        let context = |api, version| Context { api, version, ..Context::default() };
        let contexts = vec![context(Api::Core, (4, 1)), context(Api::Compatibility, (2, 1)), context(Api::Es, (3, 0))];
        let target = Target { title: String::new(), contexts };
        let answer = |api, version| {
            let request = Request { api, version };
            (target.granting(request).is_some(), target.nearest(request).api)
        };
        assert_eq!(answer(Api::Core, (3, 3)), (true, Api::Core));
        assert_eq!(answer(Api::Core, (4, 5)), (false, Api::Core));
        assert_eq!(answer(Api::Compatibility, (1, 0)), (true, Api::Compatibility));
        assert_eq!(answer(Api::Compatibility, (3, 0)), (false, Api::Core));
        assert_eq!(answer(Api::Es, (2, 0)), (true, Api::Es));
        assert_eq!(answer(Api::Es, (1, 1)), (false, Api::Es));
    }
}
