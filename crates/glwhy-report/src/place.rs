//! A call in the program, as answers and captures name it.

use crate::location::SiteId;
use crate::{Frame, Location, Related, file_name};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub text: Option<String>,
    /// Module, symbol and offset, where there is no debug info.
    pub symbol: Option<String>,
    pub stack: Vec<Frame>,
    /// For a line in a helper, the frame of `stack` that tells this call from the others made through that line.
    pub caller: Option<Location>,
    /// All that the layer knows. The collector replaces it with the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<SiteId>,
}

impl Place {
    pub fn at(site: SiteId) -> Self {
        Self { site: Some(site), ..Self::default() }
    }

    pub fn new(
        location: Option<Location>,
        symbol: Option<String>,
        stack: Vec<Frame>,
        caller: Option<Location>,
    ) -> Self {
        let (file, line, column, text) =
            location.map_or_else(Default::default, |it| (Some(it.file), Some(it.line), it.column, it.text));
        Self { file, line, column, text, symbol, stack, caller, site: None }
    }

    pub fn location(&self) -> Option<Location> {
        Some(Location {
            file: self.file.clone()?,
            line: self.line?,
            column: self.column,
            text: self.text.clone(),
            digest: None,
        })
    }

    /// `Queue.cpp:18 from Renderer.cpp:118`, with no folders.
    pub fn short(&self) -> String {
        short_place(self.location().as_ref(), self.symbol.as_deref(), self.caller.as_ref())
    }

    pub fn related(&self, message: impl Into<String>) -> Related {
        let Self { file, line, column, text, symbol, stack, caller, .. } = self.clone();
        Related { message: message.into(), file, line, column, text, symbol, stack, caller }
    }
}

pub(crate) fn short_place(location: Option<&Location>, symbol: Option<&str>, caller: Option<&Location>) -> String {
    let short = |it: &Location| format!("{}:{}", file_name(&it.file), it.line);
    let own = location.map(short).unwrap_or_else(|| symbol.unwrap_or("unknown code").to_owned());
    caller.into_iter().fold(own, |own, caller| format!("{own} from {}", short(caller)))
}
