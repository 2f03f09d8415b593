//! Sends this process's events to the command.
//!
//! No descriptor stays open, so the program's own are numbered as they are without glwhy, and it cannot close one of ours.

use crate::journal::Journal;
use crate::modules::Described;
use glwhy_channel::{ADDRESS_VARIABLE, Address, FILE_NAME, Orders, Region, Writer};
use glwhy_report::counters::Counters;
use glwhy_report::events::{Event, Seen, SiteId};
use glwhy_report::settings::RUN_FOLDER_VARIABLE;
use std::ffi::CStr;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

/// What is taken while the program is being loaded. Before it uses GL, it may drop its privileges, enter a sandbox or
/// clear its environment.
struct Arrival {
    time: SystemTime,
    address: Option<Address>,
    region: Option<&'static Region>,
}

#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = {
    extern "C" fn arrive() {
        arrival();
    }
    arrive
};

/// Allocates nothing, and leaves `errno` as it was.
fn arrival() -> &'static Arrival {
    static ARRIVAL: OnceLock<Arrival> = OnceLock::new();
    // SAFETY: the name and the value are terminated, and the limit is plain data.
    ARRIVAL.get_or_init(|| unsafe {
        let errno = *libc::__errno_location();
        let value = libc::getenv(ADDRESS_VARIABLE.as_ptr());
        let address = (!value.is_null()).then(|| Address::parse(CStr::from_ptr(value).to_str().ok()?)).flatten();
        // A process that is short of addresses keeps them until it shows a sign of GL.
        let mut limit = std::mem::zeroed();
        let has_room = libc::getrlimit(libc::RLIMIT_AS, &mut limit) == 0 && limit.rlim_cur == libc::RLIM_INFINITY;
        let region = address.filter(|_| has_room).and_then(Address::attach);
        *libc::__errno_location() = errno;
        Arrival { time: SystemTime::now(), address, region }
    })
}

/// The memory that is shared with the command, if the process is under one.
pub fn find_region() -> Option<&'static Region> {
    let Arrival { address, region, .. } = arrival();
    let from_file = || Region::map_file(&Path::new(&std::env::var_os(RUN_FOLDER_VARIABLE)?).join(FILE_NAME)).ok();
    region.or_else(|| (*address)?.attach()).or_else(from_file)
}

pub struct Outbox {
    writer: Writer,
    journal: Journal,
    modules: Described,
    /// Whether this is a forked child that the command has not heard of.
    is_unannounced: bool,
}

impl Outbox {
    pub fn open(region: &'static Region) -> Option<Self> {
        let (journal, modules) = Default::default();
        let mut outbox = Self { writer: Writer::join(region)?, journal, modules, is_unannounced: false };
        outbox.send(Event::Started(arrival().time));
        Some(outbox)
    }

    pub fn counters(&self) -> &'static Counters {
        self.writer.counters()
    }

    pub fn send(&mut self, event: Event) {
        self.announce();
        let modules = if let Event::Site { addresses, .. } = &event { self.modules.add(addresses) } else { Vec::new() };
        for event in modules.into_iter().chain([event]) {
            write(&mut self.writer, &event);
            self.journal.record(event);
        }
    }

    /// Sends [`Event::Inquiry`], and waits for the reply.
    pub fn inquire(&mut self, site: SiteId) -> Vec<usize> {
        self.announce();
        serde_json::from_slice(&self.writer.ask(&line_of(&Event::Inquiry(site)))).unwrap_or_default()
    }

    pub fn orders(&self) -> Option<Orders> {
        self.writer.orders()
    }

    /// Call it in a forked child. It costs the command nothing until [`Self::announce`].
    pub fn leave_parent(&mut self) {
        self.writer.leave_parent();
        self.journal.clear_counts();
        self.is_unannounced = true;
    }

    /// Makes a forked child known to the command, once.
    pub fn announce(&mut self) {
        if std::mem::take(&mut self.is_unannounced) {
            self.writer.rejoin();
            self.journal.for_child().for_each(|event| write(&mut self.writer, event));
        }
    }

    /// Tells of the modules that have been unloaded, and gives their addresses.
    pub fn remove_unloaded(&mut self) -> Vec<Range<u64>> {
        let gone = self.modules.remove_unloaded();
        gone.iter().for_each(|range| self.send(Event::Unloaded { start: range.start }));
        gone
    }

    pub fn seen(&self) -> Seen {
        self.journal.seen(self.counters())
    }
}

/// An event that cannot be put into JSON leaves an empty line, which the command counts as lost.
fn line_of(event: &Event) -> Vec<u8> {
    let mut line = serde_json::to_vec(event).unwrap_or_default();
    line.push(b'\n');
    line
}

fn write(writer: &mut Writer, event: &Event) {
    // The command opens a module's file at once, before it can be replaced.
    let is_urgent = matches!(event, Event::Report(..) | Event::Module { .. } | Event::Answer(_) | Event::Inspection(_));
    writer.write(&line_of(event), is_urgent);
}
