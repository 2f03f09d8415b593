//! Draining `glGetError`, and checks around a region of code.

use crate::{Aftermath, Context, ErrorCode, Result, lock};
use glwhy_gl::error::MAX_DRAIN;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;

/// The error flags that were set.
///
/// A flag stands for one failed call or for many, and most drivers keep only the first error until it is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Errors {
    codes: Vec<ErrorCode>,
    is_endless: bool,
}

impl Errors {
    /// Each code once, in the order of reading, which need not be that of the calls.
    pub fn codes(&self) -> &[ErrorCode] {
        &self.codes
    }

    /// Whether no flag was set.
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    /// Whether reading was given up because the driver kept returning errors.
    pub fn is_endless(&self) -> bool {
        self.is_endless
    }

    /// The worst that these errors leave behind, or `None` if there are none.
    pub fn aftermath(&self) -> Option<Aftermath> {
        [Aftermath::ContextLost, Aftermath::StateUndefined, Aftermath::CallIgnored]
            .into_iter()
            .find(|&aftermath| self.codes.iter().any(|code| code.aftermath() == aftermath))
    }

    fn add(&mut self, codes: &[ErrorCode], is_endless: bool) {
        for code in codes {
            if !self.codes.contains(code) {
                self.codes.push(*code);
            }
        }
        self.is_endless |= is_endless;
    }
}

/// A line for each code, with its meaning and the first thing to check.
impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines = self.codes.iter().map(|code| format!("{code}: {}; {}", code.meaning(), code.first_check()));
        let endless = "the queue never emptied; check that the context is current and that no glBegin is open";
        let lines: Vec<_> = lines.chain(self.is_endless.then(|| endless.into())).collect();
        if lines.is_empty() { f.write_str("no GL error") } else { f.write_str(&lines.join("\n")) }
    }
}

impl std::error::Error for Errors {}

/// What has been drained since each open region began, so that an inner check hides nothing from an outer one.
#[derive(Default)]
pub(crate) struct OpenRegions {
    next_id: u64,
    drained: BTreeMap<u64, Errors>,
}

/// A check that has begun. See [`Context::check`].
#[derive(Debug)]
#[must_use = "call `end` to learn the region's errors"]
pub struct Region {
    context: Context,
    id: u64,
    before: Errors,
    start: &'static Location<'static>,
}

/// The errors of a region of code, apart from those that were pending when it began.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Raised by calls ahead of the region.
    pub before: Errors,
    /// Raised by one or more calls inside the region.
    pub inside: Errors,
    start: &'static Location<'static>,
    end: &'static Location<'static>,
}

impl Context {
    /// Reads and clears every error flag. It stops at a lost context, and after 16 reads.
    ///
    /// ```
    /// # use glow::HasContext;
    /// # let (_window, gl, toolkit) = glwhy_testkit::doc_context!();
    /// unsafe { gl.enable(glow::TRIANGLES) };
    /// let errors = toolkit.drain_errors()?;
    /// assert_eq!(errors.codes()[0].name(), Some("GL_INVALID_ENUM"));
    /// assert_eq!(errors.aftermath(), Some(glwhy::Aftermath::CallIgnored));
    /// # Ok::<(), glwhy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoContext`](crate::Error::NoContext), where `glGetError` would return nothing or never stop.
    pub fn drain_errors(&self) -> Result<Errors> {
        // SAFETY: the context is current, and stays so while the flags are collected.
        let codes: Vec<_> = unsafe { self.current()?.drain_errors() }.collect();
        let mut errors = Errors::default();
        if let Some(last) = codes.last() {
            let is_lost = last.aftermath() == Aftermath::ContextLost;
            self.0.is_lost.fetch_or(is_lost, Relaxed);
            errors.add(&codes, codes.len() == MAX_DRAIN && !is_lost);
            for region in lock(&self.0.regions).drained.values_mut() {
                region.add(&errors.codes, errors.is_endless);
            }
        }
        Ok(errors)
    }

    /// Begins a check around a suspect region of code. Errors that are already pending are kept apart from the
    /// region's own. Checks nest, so a region can be narrowed, and the outer one still sees all that the inner one saw.
    ///
    /// ```
    /// # use glow::HasContext;
    /// # let (_window, gl, toolkit) = glwhy_testkit::doc_context!();
    /// unsafe { gl.enable(glow::TRIANGLES) }; // an earlier mistake
    ///
    /// let region = toolkit.check()?;
    /// unsafe { gl.line_width(-1.0) };
    /// let checked = region.end()?;
    ///
    /// assert_eq!(checked.before.codes(), [glwhy::ErrorCode(glow::INVALID_ENUM)]);
    /// assert_eq!(checked.inside.codes(), [glwhy::ErrorCode(glow::INVALID_VALUE)]);
    /// eprintln!("{checked}");
    /// # Ok::<(), glwhy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoContext`](crate::Error::NoContext).
    #[track_caller]
    pub fn check(&self) -> Result<Region> {
        let before = self.drain_errors()?;
        let mut regions = lock(&self.0.regions);
        let id = regions.next_id;
        regions.next_id += 1;
        regions.drained.insert(id, Errors::default());
        Ok(Region { context: self.clone(), id, before, start: Location::caller() })
    }
}

impl Region {
    /// Ends the check.
    ///
    /// # Errors
    /// [`Error::NoContext`](crate::Error::NoContext).
    #[track_caller]
    pub fn end(mut self) -> Result<Checked> {
        self.context.drain_errors()?;
        let inside = lock(&self.context.0.regions).drained.remove(&self.id).unwrap_or_default();
        Ok(Checked { before: std::mem::take(&mut self.before), inside, start: self.start, end: Location::caller() })
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        lock(&self.context.0.regions).drained.remove(&self.id);
    }
}

/// Names the two ends of the region, and never one line as the guilty one.
impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [start, end] = [self.start, self.end].map(|at| format!("{}:{}", at.file(), at.line()));
        if !self.before.is_empty() {
            writeln!(f, "one or more calls before {start} raised\n{}", self.before)?;
        }
        if self.inside.is_empty() {
            write!(f, "no call between {start} and {end} raised an error")
        } else {
            write!(f, "one or more calls between {start} and {end} raised\n{}", self.inside)
        }
    }
}
