//! A call through a function pointer that a loader left null, because the program was shown the target.

use super::Judge;
use crate::base::host::host;
use crate::base::sites;
use crate::report::{Origin, Reporter, name_of};
use crate::tracker::Tracker;
use glwhy_checks::rules::target::function_not_on_target;
use glwhy_gl::Func;
use glwhy_gl::registry::FUNCTIONS;

impl Judge {
    /// The function that the line means, if it names exactly one that only the target lacks. Otherwise the call is
    /// reported, since the program is about to die of it.
    pub fn null_call(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, return_address: usize) -> Option<Func> {
        self.report_refusal(tracker, reporter);
        let site = sites::at(return_address);
        let named = host()?.platform.functions_named_at(site).into_iter().filter_map(|index| FUNCTIONS.get(index));
        let hidden = named.filter(|it| !self.target.has_function(it) && tracker.gl.profile.offers(it.availability()));
        if let [only] = hidden.collect::<Vec<_>>()[..] {
            return Some(only.func);
        }
        let (diagnosis, origin) =
            (function_not_on_target::null_call(&self.target), Origin { site, ..Origin::default() });
        tracker
            .view_of_history(|view| reporter.report(view, name_of(&function_not_on_target::RULE), diagnosis, origin));
        None
    }
}
