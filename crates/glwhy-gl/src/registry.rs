//! What the Khronos registry says about each function and enumerant.

use std::fmt;

macro_rules! names {
    ($name:ident: $($variant:ident)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(non_camel_case_types)]
        #[repr(u16)]
        pub enum $name { $($variant),* }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(concat!($(stringify!($variant), " "),*).split(' ').nth(*self as usize).unwrap_or("?"))
            }
        }
    };
}

// `Func` names each function. `Family` joins the forms of one operation: suffixed, direct state access, and every
// type and dimension. `Group` is the set of enumerants that a parameter takes. `Arg` names a parameter, whatever the
// letter case of its name: the registry has both `internalformat` and `internalFormat`.
include!("generated/names.rs");

/// A C type, as far as decoding needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Void,
    Enum,
    Bitfield,
    Boolean,
    /// `GLsizei`
    Size,
    /// `GLsizeiptr`
    ByteSize,
    /// `GLintptr`
    Offset,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
    /// `const GLchar *`
    Text,
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectKind {
    Buffer,
    DisplayList,
    Framebuffer,
    Program,
    ProgramPipeline,
    Query,
    Renderbuffer,
    Sampler,
    Shader,
    Sync,
    Texture,
    TransformFeedback,
    VertexArray,
}

impl fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Buffer => "buffer",
            Self::DisplayList => "display list",
            Self::Framebuffer => "framebuffer",
            Self::Program => "program",
            Self::ProgramPipeline => "program pipeline",
            Self::Query => "query",
            Self::Renderbuffer => "renderbuffer",
            Self::Sampler => "sampler",
            Self::Shader => "shader",
            Self::Sync => "sync object",
            Self::Texture => "texture",
            Self::TransformFeedback => "transform feedback object",
            Self::VertexArray => "vertex array",
        })
    }
}

#[derive(Debug)]
pub struct Param {
    /// For messages. To tell which parameter this is, use `arg`.
    pub name: &'static str,
    pub arg: Arg,
    pub kind: Kind,
    /// The enumerants that it takes. The registry's groups are neither complete nor exact.
    pub group: Option<Group>,
    /// The kind of object that it names, or that the array it points to names.
    pub object: Option<ObjectKind>,
}

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub func: Func,
    /// The unsuffixed function with the same parameters and meaning, or else this one.
    pub canonical: Func,
    pub family: Family,
    pub returns: Kind,
    pub params: &'static [Param],
    availability: u16,
}

#[derive(Debug)]
pub struct Enum {
    pub name: &'static str,
    pub value: u32,
    pub groups: &'static [Group],
    availability: u16,
}

/// Which versions and extensions have a function or enumerant. A version is ten times its number, or 0 for "none".
#[derive(Debug)]
pub struct Availability {
    pub gl: u8,
    /// 0 for what the core profile dropped.
    pub core: u8,
    pub es: u8,
    pub es1: bool,
    /// With a bit for each API in which the extension gives it: compatibility, core, ES, ES 1.
    pub extensions: &'static [(&'static str, u8)],
}

mod tables {
    use super::{Arg as A, Family as Y, Func as F, Group as G, Kind as K, ObjectKind as O};
    use super::{Availability, Enum, Function, Param};

    const fn a(gl: u8, core: u8, es: u8, es1: bool, extensions: &'static [(&'static str, u8)]) -> Availability {
        Availability { gl, core, es, es1, extensions }
    }

    const fn e(name: &'static str, value: u32, availability: u16, groups: &'static [G]) -> Enum {
        Enum { name, value, groups, availability }
    }

    const fn f(
        name: &'static str,
        func: F,
        canonical: F,
        family: Y,
        availability: u16,
        returns: K,
        params: &'static [Param],
    ) -> Function {
        Function { name, func, canonical, family, returns, params, availability }
    }

    const fn p(name: &'static str, arg: A, kind: K) -> Param {
        Param { name, arg, kind, group: None, object: None }
    }

    const fn g(name: &'static str, arg: A, kind: K, group: G) -> Param {
        Param { name, arg, kind, group: Some(group), object: None }
    }

    const fn o(name: &'static str, arg: A, kind: K, object: O) -> Param {
        Param { name, arg, kind, group: None, object: Some(object) }
    }

    include!("generated/tables.rs");
}

pub use tables::{ENUMS, FUNCTIONS};

pub const FUNCTION_COUNT: usize = FUNCTIONS.len();

impl Func {
    #[inline]
    pub fn info(self) -> &'static Function {
        &FUNCTIONS[self as usize]
    }

    /// The C name, such as `glClear`.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn from_name(name: &[u8]) -> Option<Self> {
        FUNCTIONS.binary_search_by(|function| function.name.as_bytes().cmp(name)).ok().map(|at| FUNCTIONS[at].func)
    }
}

impl fmt::Display for Func {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Lets a lookup take one name as well as a list of alternatives.
impl AsRef<[Arg]> for Arg {
    #[inline]
    fn as_ref(&self) -> &[Arg] {
        std::slice::from_ref(self)
    }
}

impl Function {
    pub fn availability(&self) -> &'static Availability {
        &tables::AVAILABILITY[usize::from(self.availability)]
    }

    /// The position of a parameter, by the name that it has here or in the canonical function. Of several
    /// alternatives, the first that the function has counts.
    #[inline]
    pub fn position(&self, names: impl AsRef<[Arg]>) -> Option<usize> {
        names.as_ref().iter().find_map(|&arg| {
            let find = |params: &[Param]| params.iter().position(|param| param.arg == arg);
            find(self.canonical.info().params).or_else(|| find(self.params))
        })
    }
}

impl Enum {
    pub fn availability(&self) -> &'static Availability {
        &tables::AVAILABILITY[usize::from(self.availability)]
    }
}

impl Group {
    pub fn members(self) -> impl Iterator<Item = &'static Enum> {
        ENUMS.iter().filter(move |item| item.groups.contains(&self))
    }

    /// The best known member with this value.
    pub fn find(self, value: u32) -> Option<&'static Enum> {
        enums_with_value(value).iter().find(|item| item.groups.contains(&self))
    }
}

/// Every name for a value, the best known first.
pub fn enums_with_value(value: u32) -> &'static [Enum] {
    &ENUMS[ENUMS.partition_point(|item| item.value < value)..ENUMS.partition_point(|item| item.value <= value)]
}

/// Below this, values are shared by unrelated enumerants and bits, so a name needs a group.
const FIRST_UNIQUE_VALUE: u32 = 0x0200;

/// Prints an enumerant's name, or its number where no name fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnumName {
    value: u32,
    name: Option<&'static str>,
}

impl EnumName {
    pub fn new(value: u32, group: Option<Group>) -> Self {
        let is_bit = |item: &&Enum| item.name.contains("_BIT_") || item.name.ends_with("_BIT");
        let anywhere = || enums_with_value(value).iter().find(|item| value >= FIRST_UNIQUE_VALUE && !is_bit(item));
        Self { value, name: group.and_then(|group| group.find(value)).or_else(anywhere).map(|item| item.name) }
    }

    pub fn known(self) -> Option<&'static str> {
        self.name
    }
}

impl fmt::Display for EnumName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name {
            Some(name) => f.write_str(name),
            None if self.value < FIRST_UNIQUE_VALUE => write!(f, "{}", self.value),
            None => write!(f, "{:#06X}", self.value),
        }
    }
}

/// The name of an enumerant whose value needs no group to be unambiguous.
pub fn name(value: u32) -> EnumName {
    EnumName::new(value, None)
}

/// The name of an enumerant of `group`, such as a primitive type or a blend factor.
pub fn name_in(group: Group, value: u32) -> EnumName {
    EnumName::new(value, Some(group))
}

/// A bitfield as `A | B`, with any bits that have no name in `group` as a number.
pub fn bit_names(group: Group, bits: u32) -> String {
    if let Some(whole) = group.find(bits) {
        return whole.name.to_owned();
    }
    let named = (0..32).rev().filter_map(|shift| group.find(bits & (1 << shift)).filter(|item| item.value != 0));
    let (mut names, mut rest) = (Vec::new(), bits);
    for item in named {
        names.push(item.name.to_owned());
        rest &= !item.value;
    }
    if rest != 0 || names.is_empty() {
        names.push(format!("{rest:#X}"));
    }
    names.join(" | ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::consts::*;

    #[test]
    fn every_function_is_found_by_name_at_its_own_index() {
        for function in &FUNCTIONS {
            assert_eq!(Func::from_name(function.name.as_bytes()).map(Func::name), Some(function.name));
            assert_eq!(function.params.len(), function.canonical.info().params.len(), "{}", function.name);
        }
        assert_eq!(Func::from_name(b"glInvented"), None);
    }

    #[test]
    fn forms_of_one_operation_share_a_family() {
        let family = |func: Func| func.info().family;
        assert_eq!(family(Func::NamedBufferSubData), Family::BufferSubData);
        assert_eq!(family(Func::TextureSubImage3DEXT), Family::TexSubImage);
        assert_eq!(family(Func::ProgramUniformMatrix4x3fvEXT), Family::Uniform);
        assert_eq!(family(Func::MultiDrawElementsIndirectCountARB), Family::DrawElements);
        assert_eq!(Func::BindFramebufferEXT.info().canonical, Func::BindFramebuffer);
        assert_eq!(Func::GetProgramivARB.info().canonical, Func::GetProgramivARB);
    }

    #[test]
    fn a_parameter_is_found_under_each_of_its_names() {
        let position = |func: Func, names: &[Arg]| func.info().position(names);
        assert_eq!(position(Func::TexImage2D, &[Arg::InternalFormat]), Some(2));
        assert_eq!(position(Func::TexImage2DMultisampleCoverageNV, &[Arg::InternalFormat]), Some(3));
        assert_eq!(position(Func::DrawArraysInstancedARB, &[Arg::Primcount]), Some(3));
        assert_eq!(position(Func::DrawArraysInstancedARB, &[Arg::Instancecount]), Some(3));
        assert_eq!(position(Func::DrawArrays, &[Arg::Indices, Arg::Count, Arg::First]), Some(2));
        assert_eq!(position(Func::DrawArrays, &[Arg::Indices]), None);
    }

    #[test]
    fn values_get_their_best_known_names() {
        assert_eq!(name(3553).to_string(), "GL_TEXTURE_2D");
        assert_eq!(name(GL_LIGHT0).to_string(), "GL_LIGHT0");
        assert_eq!(name(4).to_string(), "4");
        assert_eq!(name_in(Group::PrimitiveType, 4).to_string(), "GL_TRIANGLES");
        assert_eq!(bit_names(Group::ClearBufferMask, 0x4101), "GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | 0x1");
    }
}
