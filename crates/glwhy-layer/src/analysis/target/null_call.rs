//! A call through a function pointer that a loader left null, because the program was shown the target.

use super::Judge;
use crate::base::host::host;
use crate::base::{memory, sites};
use crate::report::{Origin, Reporter, name_of};
use crate::tracker::Tracker;
use glwhy_checks::rules::target::function_not_on_target;
use glwhy_gl::registry::FUNCTIONS;
use glwhy_gl::{Func, Function};

/// The opcode of a call whose destination is in the instruction, and the instruction's length.
const DIRECT_CALL: (u8, u64) = (0xE8, 5);

impl Judge {
    /// Whether a loader that believes the version and the extensions leaves this function out.
    pub fn hides(&self, function: &Function) -> bool {
        !self.disguise.shown.offers(function.availability())
    }

    /// The function that the line means, if it names exactly one that the program was not shown. Otherwise the call is
    /// reported, since the program is about to die of it.
    pub fn null_call(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, return_address: usize) -> Option<Func> {
        self.report_refusal(tracker, reporter);
        let opcode = *memory::read((return_address as u64).checked_sub(DIRECT_CALL.1)?, 1)?.first()?;
        // The line then called a function that ended in a jump, and the arguments are for that jump.
        let (site, is_of_callee) = (sites::at(return_address), opcode == DIRECT_CALL.0);
        let named = host()?.platform.functions_named_at(site).into_iter().filter_map(|index| FUNCTIONS.get(index));
        let hidden = named.filter(|it| self.hides(it) && tracker.gl.profile.offers(it.availability()));
        if let ([only], false) = (&hidden.collect::<Vec<_>>()[..], is_of_callee) {
            return Some(only.func);
        }
        let (diagnosis, origin) =
            (function_not_on_target::null_call(&self.target, is_of_callee), Origin { site, ..Origin::default() });
        tracker
            .view_of_history(|view| reporter.report(view, name_of(&function_not_on_target::RULE), diagnosis, origin));
        None
    }
}
