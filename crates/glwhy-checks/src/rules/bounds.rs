//! Explains a number that is out of bounds, from a table.
//!
//! A rule lists its rows with [`rows!`]. Those that have no rule of their own belong to `past-limit` if the driver
//! sets the bound, and to `value-out-of-range` if the specification does.

use crate::rules::prelude::*;
pub(super) use Bound::*;

/// Defines this file's `ROWS`, with a test that the functions of each row have the parameters that it names.
macro_rules! rows {
    ($($row:expr,)+) => {
        static ROWS: &[$crate::rules::bounds::Row] = &[$($row),+];

        #[test]
        fn rows_name_parameters_of_their_functions() {
            ROWS.iter().for_each($crate::rules::bounds::Row::assert_parameters_exist);
        }
    };
}
pub(super) use rows;

/// What a number must be. A limit is given by its name for `glGetIntegerv`.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    Below(u32),
    AtMost(u32),
    FromOneTo(u32),
    /// The number of one of these things, which are counted from 0. A call with a `count` uses that many from there on.
    Numbers(&'static str, u32),
    /// A condition, in words and as a test.
    Fixed(&'static str, fn(f64) -> bool),
}

pub(super) const POSITIVE: Bound = Fixed("greater than 0", |it| it > 0.0);
pub(super) const NOT_NEGATIVE: Bound = Fixed("0 or more", |it| it >= 0.0);
pub(super) const BOOLEAN: Bound = Fixed("GL_TRUE or GL_FALSE", |it| it == 0.0 || it == 1.0);

/// Where a call gives the number.
enum Source {
    Argument(&'static [Arg]),
    Setting(&'static [u32]),
}

/// An argument, and a test of its value.
type Condition = (Arg, fn(u32) -> bool);

pub(super) struct Row {
    families: &'static [Family],
    source: Source,
    bound: Bound,
    condition: Option<Condition>,
    note: Option<&'static str>,
    help: Option<&'static str>,
}

/// Bounds an argument, under whichever of these names a function has it.
pub(super) const fn argument(families: &'static [Family], names: &'static [Arg], bound: Bound) -> Row {
    Row { families, source: Source::Argument(names), bound, condition: None, note: None, help: None }
}

/// Bounds the value of a call whose `pname` is one of these (any, if none is listed).
pub(super) const fn setting(families: &'static [Family], names: &'static [u32], bound: Bound) -> Row {
    Row { source: Source::Setting(names), ..argument(families, &[], bound) }
}

/// A number that is out of bounds.
pub(super) struct Breach {
    /// `None` for a setting.
    pub arg: Option<Arg>,
    pub value: i64,
    pub diagnosis: Diagnosis,
}

/// The first row that a call breaks, for a rule that has more to say about it.
pub(super) fn first_breach(failure: &Failure, rows: &[Row]) -> Option<Breach> {
    rows.iter().filter(|row| row.families.contains(&failure.call.family())).find_map(|row| row.breach(failure))
}

pub(super) fn explain(failure: &Failure, rows: &[Row]) -> Option<Diagnosis> {
    first_breach(failure, rows).map(|breach| breach.diagnosis)
}

/// The first value of a setting, which a call gives directly or through a pointer.
pub(super) fn setting_value(failure: &Failure) -> Option<f64> {
    let call = &failure.call;
    call.float([Arg::Param, Arg::Value]).or_else(|| {
        let word = *failure.uints_at(call.pointer([Arg::Params, Arg::Param])?, 1)?.first()?;
        Some(if call.func().name().ends_with("fv") { f32::from_bits(word).into() } else { (word as i32).into() })
    })
}

/// A number that a call was given.
struct Given {
    arg: Option<Arg>,
    /// Such as `` `index` `` or `GL_SHININESS`.
    subject: String,
    value: f64,
    text: String,
}

impl Row {
    /// Holds only where another argument passes a test. The message names that argument's value, if it is an enum.
    pub const fn when(self, arg: Arg, test: fn(u32) -> bool) -> Self {
        Self { condition: Some((arg, test)), ..self }
    }

    pub const fn note(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }

    /// Replaces the advice to keep within the bound.
    pub const fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    fn breach(&self, failure: &Failure) -> Option<Breach> {
        let call = &failure.call;
        let case = match self.condition {
            Some((arg, test)) => {
                let at = call.position(arg).filter(|&at| test(call.int_at(at) as u32))?;
                (call.params()[at].kind == Kind::Enum).then(|| call.show(at))
            }
            None => None,
        };
        let given = self.source.read(failure)?;
        let (message, help) = self.bound.broken_by(failure, &given, case)?;
        let is_minus_one = given.value == f64::from(u32::MAX);
        let diagnosis = Diagnosis::new(message)
            .note_if(self.note)
            .note_if(is_minus_one.then_some("4294967295 is -1 as an unsigned number"))
            .help(self.help.map_or(help, str::to_owned));
        Some(Breach { arg: given.arg, value: given.value as i64, diagnosis })
    }

    #[cfg(test)]
    pub fn assert_parameters_exist(&self) {
        let has = |family, arg: Arg| {
            glwhy_gl::registry::FUNCTIONS.iter().any(|it| it.family == family && it.position(arg).is_some())
        };
        let names = if let Source::Argument(names) = self.source { names } else { &[Arg::Pname] };
        for &family in self.families {
            assert!(names.iter().any(|&arg| has(family, arg)), "{family:?} has none of {names:?}");
            assert!(self.condition.is_none_or(|(arg, _)| has(family, arg)), "{family:?} cannot meet a condition");
        }
        for &arg in names {
            assert!(self.families.iter().any(|&family| has(family, arg)), "none of {:?} has {arg:?}", self.families);
        }
    }
}

impl Source {
    fn read(&self, failure: &Failure) -> Option<Given> {
        let call = &failure.call;
        // Few fractions are more exact than a float, and a float's digits as a double are not what the program wrote.
        let shown = |value: f64| if value.fract() == 0.0 { value.to_string() } else { (value as f32).to_string() };
        Some(match *self {
            Self::Argument(names) => {
                let (at, value) = (call.position(names)?, call.float(names)?);
                let param = &call.function.params[at];
                let text = if param.kind == Kind::U64 { call.show(at) } else { shown(value) };
                Given { arg: Some(param.arg), subject: format!("`{}`", param.name), value, text }
            }
            Self::Setting(names) => {
                let setting = call.uint(Arg::Pname).filter(|it| names.is_empty() || names.contains(it))?;
                let value = setting_value(failure).filter(|_| !call.name().starts_with("glGet"))?;
                Given { arg: None, subject: name(setting).to_string(), value, text: shown(value) }
            }
        })
    }
}

impl Bound {
    /// The message and advice, if the number is out of bounds. `case` is the enum for which the bound holds.
    fn broken_by(self, failure: &Failure, given: &Given, case: Option<String>) -> Option<(String, String)> {
        let (function, Given { subject, value, text, .. }) = (failure.call.name(), given);
        let against = |limit, relation, is_within: fn(f64, f64) -> bool| {
            let (limit, most) = limit_of(failure, limit).filter(|&(_, most)| !is_within(*value, most.into()))?;
            Some((format!("{relation} {}, which is {most}", name(limit)), format!("{relation} {most}")))
        };
        let (demand, briefly) = match self {
            Below(limit) => against(limit, "less than", |it, most| it < most)?,
            AtMost(limit) => against(limit, "at most", |it, most| it <= most)?,
            FromOneTo(limit) => against(limit, "from 1 to", |it, most| (1.0..=most).contains(&it))?,
            Fixed(words, is_within) => (!is_within(*value)).then(|| (words.to_owned(), words.to_owned()))?,
            Numbers(thing, limit) => {
                let last = *value as i64 + failure.call.int(Arg::Count).unwrap_or(1) - 1;
                let (limit, most) = limit_of(failure, limit).filter(|&(_, most)| last >= most.into())?;
                let of = case.map(|case| format!(" of {case}")).unwrap_or_default();
                let message = format!("{function} uses {thing} {last}{of}, but {} is {most}", name(limit));
                return Some((message, format!("use only {thing}s below {most}")));
            }
        };
        let case = case.map(|case| format!("for {case} ")).unwrap_or_default();
        let message = format!("{subject} is {text} in {function}, but {case}it must be {demand}");
        Some((message, format!("keep {subject} {briefly}")))
    }
}

/// The name under which this context has a limit, and its value.
fn limit_of(view: &View, limit: u32) -> Option<(u32, i32)> {
    match view.int(limit) {
        // Before GL 4.0 there is one feedback buffer for each separate attribute.
        None if limit == GL_MAX_TRANSFORM_FEEDBACK_BUFFERS => {
            limit_of(view, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS)
        }
        most => Some((limit, most?)),
    }
}
