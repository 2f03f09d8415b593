//! Findings that are held until there is no doubt, and orders for the reporter.

use super::ledger::Found;
use glwhy_report::events::SiteId;
use std::time::{Duration, Instant};

/// How long a finding must stand before it is shown. The end of the run shows it sooner.
pub const PATIENCE: Duration = Duration::from_secs(2);

/// A rule's name and a draw's site.
pub type Key = (&'static str, SiteId);

pub enum Order {
    Hold(Key, Found),
    Report(Key, Found),
    Withdraw(Key),
}

/// What decides whether a finding still stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The window shows nothing.
    Blank,
    /// Each survey finds it again.
    Survey,
    /// No frame has been presented.
    Unpresented,
    /// Nothing has been drawn.
    Undrawn,
    /// It stands whatever happens.
    Request,
}

struct Case {
    key: Key,
    basis: Basis,
    message: String,
    since: Instant,
    is_reported: bool,
}

#[derive(Default)]
pub struct Docket {
    cases: Vec<Case>,
    pub orders: Vec<Order>,
}

pub fn key(found: &Found) -> Key {
    (found.rule.info.name, found.diagnosis.site.unwrap_or_default())
}

impl Docket {
    /// Holds a finding, or reports it if it has stood for long enough. Returns whether it is new.
    pub fn file(&mut self, found: Found, basis: Basis, may_report: bool) -> bool {
        let (key, message) = (key(&found), found.diagnosis.finding.message.clone());
        let Some(case) = self.cases.iter_mut().find(|case| case.key == key) else {
            self.cases.push(Case { key, basis, message, since: Instant::now(), is_reported: false });
            self.orders.push(Order::Hold(key, found));
            return true;
        };
        if !case.is_reported && may_report && case.since.elapsed() >= PATIENCE {
            case.is_reported = true;
            self.orders.push(Order::Report(key, found));
        } else if !case.is_reported && (case.message != message || case.basis != basis || basis == Basis::Request) {
            (case.message, case.basis) = (message, basis);
            self.orders.push(Order::Hold(key, found));
        }
        false
    }

    /// Reports a finding with no waiting.
    pub fn report(&mut self, found: Found) {
        let key = key(&found);
        self.cases.retain(|case| case.key != key);
        self.orders.push(Order::Report(key, found));
    }

    /// Holds a remark that a warning of the same rule and site may replace.
    pub fn note(&mut self, found: Found) {
        if !self.has(key(&found)) {
            self.file(found, Basis::Request, false);
        }
    }

    /// Withdraws what is held on a basis, except for `kept`.
    pub fn withdraw(&mut self, basis: Basis, kept: &[Key]) {
        let is_void = |case: &mut Case| case.basis == basis && !case.is_reported && !kept.contains(&case.key);
        self.orders.extend(self.cases.extract_if(.., is_void).map(|case| Order::Withdraw(case.key)));
    }

    pub fn has(&self, key: Key) -> bool {
        self.cases.iter().any(|case| case.key == key)
    }

    pub fn holds(&self, basis: Basis) -> bool {
        self.cases.iter().any(|case| case.basis == basis && !case.is_reported)
    }

    /// Whether a finding on this basis needs only one more sighting to be reported.
    pub fn is_ripe(&self, basis: Basis) -> bool {
        self.cases.iter().any(|case| case.basis == basis && !case.is_reported && case.since.elapsed() >= PATIENCE)
    }
}
