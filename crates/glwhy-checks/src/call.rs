//! A GL call with its arguments.

use glwhy_gl::consts::GL_TEXTURE0;
use glwhy_gl::registry::{EnumName, bit_names};
use glwhy_gl::{Arg, Family, Func, Function, Group, Kind, ObjectKind, Param};
use glwhy_report::SiteId;
use std::fmt;

/// Arguments are looked up by the registry's parameter names, so one rule serves every form of a function. A lookup
/// takes one [`Arg`], or alternatives as in `[Arg::Index, Arg::Attribindex]`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub function: &'static Function,
    /// One word for each parameter. Bits above the parameter's width mean nothing.
    pub words: &'a [u64],
    /// What the function returned, once it has.
    pub result: u64,
}

impl Call<'_> {
    /// The unsuffixed function.
    #[allow(clippy::misnamed_getters)]
    pub fn func(&self) -> Func {
        self.function.canonical
    }

    #[inline]
    pub fn family(&self) -> Family {
        self.function.family
    }

    /// The name that the program used.
    pub fn name(&self) -> &'static str {
        self.function.name
    }

    /// The parameters, as the unsuffixed function has them.
    pub fn params(&self) -> &'static [Param] {
        self.function.canonical.info().params
    }

    pub fn position(&self, names: impl AsRef<[Arg]>) -> Option<usize> {
        self.function.position(names)
    }

    /// How this function spells a parameter's name, for a message.
    pub fn spelling(&self, arg: Arg) -> &'static str {
        self.position(arg).map_or("an argument", |at| self.function.params[at].name)
    }

    /// An argument of any type as an integer. A pointer gives its address.
    pub fn int_at(&self, position: usize) -> i64 {
        let word = self.words[position];
        match self.function.params[position].kind {
            Kind::I8 => i64::from(word as i8),
            Kind::U8 | Kind::Boolean => i64::from(word as u8),
            Kind::I16 => i64::from(word as i16),
            Kind::U16 => i64::from(word as u16),
            Kind::I32 | Kind::Size => i64::from(word as i32),
            Kind::U32 | Kind::Enum | Kind::Bitfield => i64::from(word as u32),
            Kind::F32 | Kind::F64 => self.float_at(position) as i64,
            Kind::Void | Kind::ByteSize | Kind::Offset | Kind::I64 | Kind::U64 | Kind::Text | Kind::Pointer => {
                word as i64
            }
        }
    }

    pub fn float_at(&self, position: usize) -> f64 {
        match self.function.params[position].kind {
            Kind::F32 => f64::from(f32::from_bits(self.words[position] as u32)),
            Kind::F64 => f64::from_bits(self.words[position]),
            _ => self.int_at(position) as f64,
        }
    }

    fn scalar_position(&self, names: impl AsRef<[Arg]>) -> Option<usize> {
        self.position(names).filter(|&at| !matches!(self.function.params[at].kind, Kind::Pointer | Kind::Text))
    }

    /// A number. `None` if this form of the function has no such parameter, or takes an array there.
    pub fn int(&self, names: impl AsRef<[Arg]>) -> Option<i64> {
        Some(self.int_at(self.scalar_position(names)?))
    }

    /// An enumerant, bitfield, index or object name.
    pub fn uint(&self, names: impl AsRef<[Arg]>) -> Option<u32> {
        self.int(names).map(|value| value as u32)
    }

    pub fn float(&self, names: impl AsRef<[Arg]>) -> Option<f64> {
        Some(self.float_at(self.scalar_position(names)?))
    }

    /// A pointer's address, which may be an offset into a buffer.
    pub fn pointer(&self, names: impl AsRef<[Arg]>) -> Option<u64> {
        let is_pointer = |&at: &usize| matches!(self.function.params[at].kind, Kind::Pointer | Kind::Text);
        self.position(names).filter(is_pointer).map(|at| self.words[at])
    }

    /// The first argument that names one object of this kind.
    pub fn object(&self, kind: ObjectKind) -> Option<u32> {
        self.objects().find(|(_, of, _)| *of == kind).map(|(_, _, name)| name)
    }

    /// The position, kind and name of each argument that names one object. A sync object's name is its low 32 bits.
    pub fn objects(&self) -> impl Iterator<Item = (usize, ObjectKind, u32)> {
        self.params().iter().enumerate().filter_map(|(at, param)| {
            let kind = param.object.filter(|&kind| param.kind != Kind::Pointer || kind == ObjectKind::Sync)?;
            Some((at, kind, self.words[at] as u32))
        })
    }

    /// An argument as a programmer would write it. Pointers are not followed.
    pub fn show(&self, position: usize) -> String {
        let (param, value) = (&self.function.params[position], self.int_at(position));
        let group = self.params()[position].group.or(param.group);
        match (param.kind, group) {
            (Kind::Bitfield, Some(group)) => bit_names(group, value as u32),
            (Kind::Bitfield, None) => format!("{value:#X}"),
            (Kind::Boolean, _) if value <= 1 => ["GL_FALSE", "GL_TRUE"][value as usize].to_owned(),
            // Only the first 32 units have names, and other enumerants follow them.
            (Kind::Enum, Some(Group::TextureUnit)) if (32..256).contains(&(value - i64::from(GL_TEXTURE0))) => {
                format!("GL_TEXTURE0 + {}", value - i64::from(GL_TEXTURE0))
            }
            (Kind::Enum, _) => EnumName::new(value as u32, group).to_string(),
            (Kind::I32 | Kind::F32, _) if self.is_enum_value(position) => self.enum_value(position).to_string(),
            (Kind::Pointer | Kind::Text, _) if value == 0 => "NULL".to_owned(),
            (Kind::Pointer | Kind::Text, _) if (0..0x10_0000).contains(&value) => value.to_string(),
            (Kind::Pointer | Kind::Text, _) => format!("{value:#x}"),
            (Kind::F32, _) => format!("{:?}", self.float_at(position) as f32),
            (Kind::F64, _) => format!("{:?}", self.float_at(position)),
            (Kind::U64, _) => (value as u64).to_string(),
            _ => value.to_string(),
        }
    }

    fn enum_value(&self, position: usize) -> EnumName {
        EnumName::new(self.int_at(position) as u32, self.params()[position].group)
    }

    /// Whether a numeric parameter holds an enumerant, as `internalformat` and many a `param` do.
    fn is_enum_value(&self, position: usize) -> bool {
        const NUMERIC_SETTINGS: [&str; 8] = ["LOD", "LEVEL", "SIZE", "LENGTH", "HEIGHT", "SKIP", "DEFAULT", "FOG_"];
        let param = &self.params()[position];
        let takes_enums = || {
            let setting = self.uint(Arg::Pname).and_then(|pname| EnumName::new(pname, None).known());
            setting
                .is_some_and(|name| name.ends_with("MODE") || !NUMERIC_SETTINGS.iter().any(|part| name.contains(part)))
        };
        let may_be_enum = param.group.is_some() || (param.arg == Arg::Param && takes_enums());
        may_be_enum && self.enum_value(position).known().is_some()
    }

    /// The call as `glName(parameter: value, ...)`, with `show` deciding each value.
    pub fn describe(&self, show: impl Fn(usize) -> String) -> String {
        let arguments = self.function.params.iter().enumerate().map(|(at, it)| format!("{}: {}", it.name, show(at)));
        format!("{}({})", self.name(), arguments.collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.describe(|at| self.show(at)))
    }
}

/// A call that history remembers. What its pointers pointed to is gone.
#[derive(Clone, Debug)]
pub struct Past {
    pub site: SiteId,
    /// Counted from 1.
    pub frame: u64,
    /// The [`History::context`](crate::history::History::context) that made the call.
    pub context: u32,
    /// Counts the calls of that context.
    pub order: u64,
    pub func: Func,
    pub words: Vec<u64>,
}

impl Past {
    pub fn call(&self) -> Call<'_> {
        Call { function: self.func.info(), words: &self.words, result: 0 }
    }

    /// False also where the two were made in different contexts, which have no common order.
    pub fn is_after(&self, other: &Past) -> bool {
        self.context == other.context && self.order > other.order
    }
}
