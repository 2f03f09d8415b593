//! Finds the processes that ended inside a GL call.

use super::process::Process;
use crate::system::endings;
use glwhy_collect::{Collector, Death, FileResolver, ProcessKey};
use glwhy_gl::registry::FUNCTIONS;
use glwhy_report::SiteId;
use std::process::ExitStatus;

/// What `timeout` exits with.
const TIMED_OUT: i32 = 124;

/// Records a finding for each crash. Returns remarks on processes whose way of ending is not known.
pub fn record(
    processes: &[Process],
    program: Option<ExitStatus>,
    is_time_up: bool,
    collector: &mut Collector<FileResolver>,
) -> Vec<String> {
    let is_stop = |status: ExitStatus| endings::exit(status).signal.is_some() || status.code() == Some(TIMED_OUT);
    let was_stopped = is_time_up || program.is_some_and(is_stop);
    let mut remarks = Vec::new();
    for (index, process) in processes.iter().enumerate().filter(|(_, process)| process.has_ended) {
        for (function, site) in calls_in_flight(process) {
            let exit = process.status.or(program.and_then(endings::passed_on)).map(endings::exit);
            if let Some(signal) = exit.as_ref().filter(|exit| endings::is_crash(exit)).and_then(|it| it.signal.as_ref())
            {
                let frame = process.totals.frames + 1;
                collector.record_death(ProcessKey(index), &Death { function, site, signal, frame });
            } else if exit.is_none() && !was_stopped {
                let place = collector.place(ProcessKey(index), site, function).map(|place| format!(" at {place}"));
                let (id, place) = (process.own_id, place.unwrap_or_default());
                remarks.push(format!(
                    "process {id} ended inside {function}{place}; run it directly to learn if it crashed"
                ));
            }
        }
    }
    remarks
}

fn calls_in_flight(process: &Process) -> impl Iterator<Item = (&'static str, SiteId)> {
    process.totals.in_flight.iter().filter_map(|&(function, site)| Some((FUNCTIONS.get(function)?.name, site)))
}
