//! Numbers each spelling, so that macros and names are looked up by index.

use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) struct Symbols {
    by_text: FxHashMap<Rc<str>, Symbol>,
    /// Most tokens are one character, which this finds without hashing.
    by_character: [Option<Symbol>; 128],
    texts: Vec<Rc<str>>,
}

impl Symbols {
    pub fn new() -> Self {
        let by_text = FxHashMap::with_capacity_and_hasher(96, Default::default());
        Self { by_text, by_character: [None; 128], texts: Vec::with_capacity(128) }
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.find(text).unwrap_or_else(|| {
            let (symbol, text) = (Symbol(self.texts.len() as u32), Rc::<str>::from(text));
            match text.as_bytes() {
                &[only] => self.by_character[usize::from(only)] = Some(symbol),
                _ => drop(self.by_text.insert(text.clone(), symbol)),
            }
            self.texts.push(text);
            symbol
        })
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        match text.as_bytes() {
            &[only] => self.by_character[usize::from(only)],
            _ => self.by_text.get(text).copied(),
        }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.index()]
    }

    /// In the order of their numbers.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|text| &**text)
    }

    /// All spellings in one string, and where each symbol's lies.
    pub fn joined(&self) -> (String, Vec<Range<u32>>) {
        let mut all = String::new();
        let add = |text| {
            let start = all.len() as u32;
            all.push_str(text);
            start..all.len() as u32
        };
        let ranges = self.texts().map(add).collect();
        (all, ranges)
    }
}
