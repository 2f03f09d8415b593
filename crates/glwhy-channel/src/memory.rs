//! Makes and maps a [`Region`]. A mapping lasts as long as its process.

use crate::layout::{Header, Region};
use std::ffi::c_void;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, mem, ptr};

/// The bytes that are shared.
pub const SIZE: usize = size_of::<Region>();
const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;

/// How a process finds the segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub(crate) id: i32,
    pub(crate) token: u64,
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.id, self.token)
    }
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let (id, token) = text.split_once(':')?;
        Some(Self { id: id.parse().ok()?, token: token.parse().ok()? })
    }

    /// Allocates nothing, so it can run while a program is being loaded.
    pub fn attach(self) -> Option<&'static Region> {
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

impl Region {
    pub fn map_file(path: &Path) -> io::Result<&'static Self> {
        let file = OpenOptions::new().read(true).write(true).open(path)?;
        if file.metadata()?.len() == SIZE as u64 { map(&file) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}

/// A segment that only this user can attach, and that goes with the last process to have it, however that ends.
pub fn create_segment() -> io::Result<(i32, &'static Region)> {
    // SAFETY: the segment is new and has the region's size. Linux lets processes attach one that is marked for removal.
    unsafe {
        let id = libc::shmget(libc::IPC_PRIVATE, SIZE, libc::IPC_CREAT | libc::SHM_NORESERVE | 0o600);
        if id < 0 {
            return Err(io::Error::last_os_error());
        }
        let region = region_at(libc::shmat(id, ptr::null(), 0));
        libc::shmctl(id, libc::IPC_RMID, ptr::null_mut());
        Ok((id, region?))
    }
}

pub fn create_file(path: &Path) -> io::Result<&'static Region> {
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
pub fn provide<T>(part: &T) -> bool {
    // SAFETY: this changes no contents. Linux before 5.14 does not know the request.
    let is_done = unsafe { libc::madvise(pages(part), size_of::<T>(), libc::MADV_POPULATE_WRITE) == 0 };
    is_done || io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}

/// Puts zeroed pages of this process's own in the place of a part of a region.
///
/// # Safety
/// `part` must be whole pages of atomics.
pub unsafe fn make_private<T>(part: &T) {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
    // SAFETY: the caller's promise.
    unsafe { libc::mmap(pages(part), size_of::<T>(), READ_WRITE, flags, -1, 0) };
}

/// Moves the pages of one part of a region to the address of another.
///
/// # Safety
/// Both must be whole pages of atomics, and `from` must never be used again.
pub unsafe fn move_pages<T>(from: *const T, to: &T) -> bool {
    let (size, flags) = (size_of::<T>(), libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED);
    // SAFETY: the caller's promise.
    unsafe { libc::mremap(from.cast_mut().cast(), size, size, flags, pages(to)) != libc::MAP_FAILED }
}

/// Names the namespace in which this process's id has its meaning. 0 if that is not known.
pub fn pid_namespace() -> u64 {
    fs::metadata("/proc/self/ns/pid").map_or(0, |namespace| namespace.ino())
}
