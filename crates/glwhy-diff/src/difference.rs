//! One cause, as `glwhy diff --json` prints it.

use glwhy_report::{Finding, Place, Related, ShaderLine};
use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference {
    pub message: String,
    /// `state`, `uniform`, `shader`, `missing` and so on.
    pub kind: &'static str,
    #[serde(flatten)]
    pub change: Change,
    /// What else differs in the same input, or came from the same line.
    pub also: Vec<Change>,
    /// How many events it touches.
    pub count: usize,
    /// Of the first of those: its place, its groups, its objects, and what became of its output.
    pub event: Place,
    pub groups: Vec<String>,
    pub objects: Vec<String>,
    pub effect: Option<String>,
    /// What to call the next few.
    pub others: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Change {
    pub name: String,
    pub good: Side,
    pub bad: Side,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Side {
    pub value: String,
    pub set_at: Option<Place>,
    pub shader: Option<ShaderLine>,
}

impl Change {
    /// Whether they are too long for a headline.
    pub fn has_long_values(&self) -> bool {
        self.good.value.len() + self.bad.value.len() > 80
    }
}

impl Difference {
    /// In this form it is printed as findings are.
    pub fn as_finding(&self) -> Finding {
        let Change { good, bad, .. } = &self.change;
        let own =
            bad.set_at.as_ref().or(good.set_at.as_ref()).filter(|_| bad.shader.is_none() && good.shader.is_none());
        let is_unsaid = self.change.has_long_values() && self.kind != "output" && bad.shader.is_none();
        let mut notes: Vec<_> =
            is_unsaid.then(|| format!("it is  {}\nit was {}", bad.value, good.value)).into_iter().collect();
        let earlier = good
            .set_at
            .as_ref()
            .filter(|good| own.is_some_and(|own| (&own.text, own.short()) != (&good.text, good.short())));
        let related: Vec<Related> = earlier.map(|it| it.related("in the good frame")).into_iter().collect();
        let place = |it: &Side| it.set_at.as_ref().map(|it| format!(" ({})", it.short())).unwrap_or_default();
        notes.extend(self.also.iter().map(|it| {
            let earlier = if it.bad.set_at.is_none() { place(&it.good) } else { String::new() };
            format!("{} is {}{}; it was {}{earlier}", it.name, it.bad.value, place(&it.bad), it.good.value)
        }));
        let event = self.event.short();
        notes.extend(
            self.effect.iter().map(|it| if it.contains(&event) { it.clone() } else { format!("{it} ({event})") }),
        );
        let more = self.count.saturating_sub(1 + self.others.len());
        notes.extend((self.count > 1).then(|| {
            format!(
                "it also touches {}{}",
                self.others.join(", "),
                if more > 0 { format!(" and {more} more") } else { String::new() }
            )
        }));
        Finding {
            rule: self.kind.to_owned(),
            message: self.message.clone(),
            label: own
                .map(|_| if bad.set_at.is_some() { "in the bad frame" } else { "only in the good frame" }.to_owned()),
            location: own.and_then(Place::location),
            symbol: own.and_then(|it| it.symbol.clone()),
            stack: own.map(|it| it.stack.clone()).unwrap_or_default(),
            related,
            shader: [bad, good].into_iter().filter_map(|it| it.shader.clone()).collect(),
            notes,
            ..Finding::default()
        }
    }
}
