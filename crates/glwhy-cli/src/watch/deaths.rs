//! Finds the processes that ended inside a GL call.

use super::process::Process;
use crate::launch::signals;
use glwhy_collect::{Collector, Death, FileResolver, ProcessKey};
use glwhy_gl::registry::FUNCTIONS;
use glwhy_report::SiteId;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// Records a finding for each crash. Returns remarks on processes whose way of ending is not known.
pub fn record(
    processes: &[Process],
    program: Option<ExitStatus>,
    is_time_up: bool,
    collector: &mut Collector<FileResolver>,
) -> Vec<String> {
    // A shell passes on the death of its last command as 128 + n. `timeout` says 124.
    let passed_on = program.and_then(|status| status.code()).map(|code| code - 128).filter(|&signal| signal > 0);
    let was_stopped =
        is_time_up || program.is_some_and(|status| status.signal().is_some() || status.code() == Some(124));
    let mut remarks = Vec::new();
    for (index, process) in processes.iter().enumerate().filter(|(_, process)| process.has_ended) {
        for (function, site) in calls_in_flight(process) {
            let signal = process.status.map_or(passed_on, |status| status.signal());
            if let Some(signal) = signal.filter(|&signal| signals::is_crash(signal)) {
                let frame = process.totals.frames + 1;
                collector
                    .record_death(ProcessKey(index), &Death { function, site, signal: &signals::name(signal), frame });
            } else if process.status.is_none() && signal.is_none() && !was_stopped {
                let place = collector.place(ProcessKey(index), site, function).map(|place| format!(" at {place}"));
                let (id, place) = (process.own_id.0, place.unwrap_or_default());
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
