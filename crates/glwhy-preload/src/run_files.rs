//! This process's two files in the run folder: its mapped counters and its events.
//!
//! No descriptor stays open, so the program's own are numbered as they are without glwhy, and it cannot close one of ours.

use crate::libraries;
use glwhy_report::counters::Counters;
use glwhy_report::events::Event;
use std::cell::Cell;
use std::ffi::c_void;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{SystemTime, UNIX_EPOCH};

const MOST_UNWRITTEN: usize = 16 << 20;

thread_local! {
    static UNWRITTEN: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub struct RunFiles {
    folder: PathBuf,
    /// Names the files, with the process id: a process keeps its id across `exec`.
    stamp: AtomicU64,
    counters: &'static Counters,
    /// The modules that have been described.
    pub modules: Mutex<Vec<Range<u64>>>,
}

impl RunFiles {
    pub fn create(folder: PathBuf) -> io::Result<Self> {
        let counters = map(std::ptr::null_mut(), None)?;
        // SAFETY: the mapping is never removed, and all zeros is a valid `Counters`.
        let counters = unsafe { &*counters.cast() };
        let files = Self { folder, stamp: AtomicU64::new(0), counters, modules: Mutex::default() };
        files.open(b"")?;
        Ok(files)
    }

    pub fn counters(&self) -> &'static Counters {
        self.counters
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}-{}.{extension}", self.stamp.load(Relaxed), self.counters.process_id.load(Relaxed)))
    }

    /// Starts both files under a new name. The counters appear last and whole, since the command looks for those.
    fn open(&self, events: &[u8]) -> io::Result<()> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.stamp.store(now.as_nanos() as u64, Relaxed);
        self.counters.process_id.store(std::process::id().into(), Relaxed);
        let (unfinished, finished) = (self.path("new"), self.path("counters"));
        fs::write(self.path("events"), events)?;
        let mut file = OpenOptions::new().read(true).write(true).create_new(true).open(&unfinished)?;
        // Written out, since a store to a hole in a file raises SIGBUS on a full disk.
        file.write_all(&vec![0; size_of::<Counters>()])?;
        map(self.address(), Some(&file))?;
        self.counters.process_id.store(std::process::id().into(), Relaxed);
        fs::rename(unfinished, finished)
    }

    fn address(&self) -> *mut c_void {
        std::ptr::from_ref(self.counters).cast_mut().cast()
    }

    /// Gives a forked child files of its own. It inherits its parent's ids, so it repeats the events that define them.
    pub fn part_from_parent(&self) {
        let events = fs::read(self.path("events")).unwrap_or_default();
        let defines = |line: &&[u8]| {
            ["{\"Module\"", "{\"Site\"", "{\"Report\""].iter().any(|start| line.starts_with(start.as_bytes()))
        };
        let lines = events.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        let inherited: Vec<u8> = lines.filter(defines).flatten().copied().collect();
        let _ = map(self.address(), None).and_then(|_| self.open(&inherited));
    }

    /// An event that cannot be written, as when the program has used up its descriptors, goes out with the next.
    pub fn append(&self, event: &Event) {
        let mut lines = UNWRITTEN.try_with(Cell::take).unwrap_or_default();
        let mut add = |event: &Event| {
            let _ = serde_json::to_writer(&mut lines, event);
            lines.push(b'\n');
        };
        if let Event::Site { addresses, .. } = event {
            self.new_modules(addresses).iter().for_each(&mut add);
        }
        add(event);
        if OpenOptions::new()
            .append(true)
            .open(self.path("events"))
            .and_then(|mut file| file.write_all(&lines))
            .is_err()
            && lines.len() < MOST_UNWRITTEN
        {
            UNWRITTEN.try_with(|kept| kept.set(lines)).ok();
        }
    }

    fn new_modules(&self, addresses: &[u64]) -> Vec<Event> {
        let mut known = glwhy_layer::fork::lock(&self.modules);
        let unknown: Vec<_> =
            addresses.iter().filter(|address| !known.iter().any(|range| range.contains(address))).collect();
        let mut events = Vec::new();
        for module in if unknown.is_empty() { Vec::new() } else { libraries::loaded() } {
            let range = module.start as u64..module.end as u64;
            if unknown.iter().any(|address| range.contains(address)) {
                let path = PathBuf::from(if module.path.is_empty() {
                    "/proc/self/exe".into()
                } else {
                    module.path.to_string_lossy().into_owned()
                });
                let path = fs::canonicalize(&path).unwrap_or(path).to_string_lossy().into_owned();
                events.push(Event::Module { path, start: range.start, end: range.end, bias: module.bias as u64 });
                known.push(range);
            }
        }
        events
    }
}

/// Maps room for the counters, from a file or privately, anywhere or over the mapping at `address`.
fn map(address: *mut c_void, file: Option<&File>) -> io::Result<*mut c_void> {
    let source = if file.is_some() { libc::MAP_SHARED } else { libc::MAP_PRIVATE | libc::MAP_ANONYMOUS };
    let flags = source | if address.is_null() { 0 } else { libc::MAP_FIXED };
    let descriptor = file.map_or(-1, File::as_raw_fd);
    // SAFETY: a fixed address is that of the counters' own mapping, which holds only atomics.
    let mapped =
        unsafe { libc::mmap(address, size_of::<Counters>(), libc::PROT_READ | libc::PROT_WRITE, flags, descriptor, 0) };
    if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(mapped) }
}
