//! The [`Region`] is a System V segment. A process in another IPC namespace cannot see that, and maps a file of the same
//! layout instead. A mapping lasts as long as its process.

use crate::channel::layout::{Environment, Header, Region, SIZE};
use crate::{ADDRESS_VARIABLE, RUN_FOLDER_VARIABLE};
use std::ffi::{CStr, c_void};
use std::fs::{self, File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

/// The file in the run folder that stands in for the segment.
pub const FILE_NAME: &str = "channel";
const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;

/// How a process finds the segment.
#[derive(Clone, Copy)]
struct Address {
    id: i32,
    token: u64,
}

/// The regions of a run, and the environment that leads a program to them. `folder` is private to the run.
pub(in crate::channel) fn create(folder: Option<&Path>) -> io::Result<(Vec<&'static Region>, Environment)> {
    let file = folder.and_then(|folder| create_file(&folder.join(FILE_NAME)).ok());
    let (segment, address) = match (create_segment(), file) {
        (Ok((Address { id, token }, region)), _) => (Some(region), format!("{id}:{token}")),
        (Err(_), Some(_)) => (None, String::new()),
        (Err(error), None) => return Err(io::Error::other(format!("{error}, and TMPDIR takes no file"))),
    };
    let environment = vec![
        (ADDRESS_VARIABLE.to_string_lossy().into(), address.into()),
        (RUN_FOLDER_VARIABLE.into(), folder.unwrap_or("/nonexistent".as_ref()).into()),
    ];
    Ok((segment.into_iter().chain(file).collect(), environment))
}

static ARRIVAL: OnceLock<(Option<Address>, Option<&'static Region>)> = OnceLock::new();

/// Call it while the program is being loaded. Before it uses GL, it may drop its privileges, enter a sandbox or clear
/// its environment. This allocates nothing.
pub fn arrive() {
    // SAFETY: the name and the value are terminated, and the limit is plain data.
    ARRIVAL.get_or_init(|| unsafe {
        let value = libc::getenv(ADDRESS_VARIABLE.as_ptr());
        let address = (!value.is_null()).then(|| Address::parse(CStr::from_ptr(value).to_str().ok()?)).flatten();
        // A process that is short of addresses keeps them until it shows a sign of GL.
        let mut limit = mem::zeroed();
        let has_room = libc::getrlimit(libc::RLIMIT_AS, &mut limit) == 0 && limit.rlim_cur == libc::RLIM_INFINITY;
        (address, address.filter(|_| has_room).and_then(Address::attach))
    });
}

/// The memory that is shared with the command, if the process is under one.
pub fn find_region() -> Option<&'static Region> {
    arrive();
    let (address, region) = *ARRIVAL.get()?;
    let from_file = || map_file(&Path::new(&std::env::var_os(RUN_FOLDER_VARIABLE)?).join(FILE_NAME)).ok();
    region.or_else(|| address?.attach()).or_else(from_file)
}

impl Address {
    fn parse(text: &str) -> Option<Self> {
        let (id, token) = text.split_once(':')?;
        Some(Self { id: id.parse().ok()?, token: token.parse().ok()? })
    }

    fn attach(self) -> Option<&'static Region> {
        // SAFETY: the description is plain data. A segment is detached only if no reference to it is handed out.
        unsafe {
            let mut segment: libc::shmid_ds = mem::zeroed();
            if libc::shmctl(self.id, libc::IPC_STAT, &mut segment) != 0 || segment.shm_segsz != SIZE {
                return None;
            }
            let region = region_at(libc::shmat(self.id, ptr::null(), 0)).ok()?;
            if region.header.token.load(Relaxed) == self.token {
                return Some(region);
            }
            libc::shmdt(ptr::from_ref(region).cast());
            None
        }
    }
}

fn map_file(path: &Path) -> io::Result<&'static Region> {
    let file = OpenOptions::new().read(true).write(true).open(path)?;
    if file.metadata()?.len() == SIZE as u64 { map(&file) } else { Err(io::ErrorKind::InvalidData.into()) }
}

/// A segment that only this user can attach, and that goes with the last process to have it, however that ends.
fn create_segment() -> io::Result<(Address, &'static Region)> {
    // SAFETY: the segment is new and has the region's size. Linux lets processes attach one that is marked for removal.
    unsafe {
        let id = libc::shmget(libc::IPC_PRIVATE, SIZE, libc::IPC_CREAT | libc::SHM_NORESERVE | 0o600);
        if id < 0 {
            return Err(io::Error::last_os_error());
        }
        let region = region_at(libc::shmat(id, ptr::null(), 0));
        libc::shmctl(id, libc::IPC_RMID, ptr::null_mut());
        let (region, token) = (region?, RandomState::new().hash_one(id));
        region.header.token.store(token, Relaxed);
        Ok((Address { id, token }, region))
    }
}

fn create_file(path: &Path) -> io::Result<&'static Region> {
    let mut file = OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)?;
    // The header is written out, since a store to a hole raises SIGBUS on a full disk. For a slot, see `provide`.
    file.write_all(&vec![0; size_of::<Header>()])?;
    file.set_len(SIZE as u64)?;
    map(&file)
}

fn map(file: &File) -> io::Result<&'static Region> {
    // SAFETY: the file has the region's size, and the kernel picks the address.
    unsafe { region_at(libc::mmap(ptr::null_mut(), SIZE, READ_WRITE, libc::MAP_SHARED, file.as_raw_fd(), 0)) }
}

/// # Safety
/// `address` must be what a call that maps [`SIZE`] bytes has just returned.
unsafe fn region_at(address: *mut c_void) -> io::Result<&'static Region> {
    if address == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the mapping is aligned and stays, and any bytes are a valid `Region`, which others may change.
    unsafe {
        libc::madvise(address, SIZE, libc::MADV_DONTDUMP);
        Ok(&*address.cast())
    }
}

fn pages<T>(value: &T) -> *mut c_void {
    ptr::from_ref(value).cast_mut().cast()
}

/// Has the kernel find room for a part of a region now. False if a store to it would raise SIGBUS.
pub(in crate::channel) fn provide<T>(part: &T) -> bool {
    // SAFETY: this changes no contents. Linux before 5.14 does not know the request.
    let is_done = unsafe { libc::madvise(pages(part), size_of::<T>(), libc::MADV_POPULATE_WRITE) == 0 };
    is_done || io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}

/// Puts zeroed pages of this process's own in the place of a part of a region.
///
/// # Safety
/// `part` must be whole pages of atomics.
pub(in crate::channel) unsafe fn make_private<T>(part: &T) {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
    // SAFETY: the caller's promise.
    unsafe { libc::mmap(pages(part), size_of::<T>(), READ_WRITE, flags, -1, 0) };
}

/// Moves the pages of one part of a region to the address of another.
///
/// # Safety
/// Both must be whole pages of atomics, and `from` must never be used again.
pub(in crate::channel) unsafe fn move_pages<T>(from: *const T, to: &T) -> bool {
    let (size, flags) = (size_of::<T>(), libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED);
    // SAFETY: the caller's promise.
    unsafe { libc::mremap(from.cast_mut().cast(), size, size, flags, pages(to)) != libc::MAP_FAILED }
}

/// Names the namespace in which this process's id has its meaning. 0 if that is not known.
pub fn identity() -> u64 {
    fs::metadata("/proc/self/ns/pid").map_or(0, |namespace| namespace.ino())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_runs_segment_is_attached() {
        let (address, _) = create_segment().unwrap();
        assert!(address.attach().is_some());
        assert!(Address { token: address.token ^ 1, ..address }.attach().is_none());
    }
}
