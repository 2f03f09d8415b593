//! What a check is given.

use crate::history::{History, Object, Snapshot};
use crate::state::{Attribute, DrawCall, Fetch, Framebuffer, Program, Reach, Sampled};
use crate::{Answer, Call, Driver, Scope};
use glwhy_gl::consts::{GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT, GL_CONTEXT_ROBUST_ACCESS};
use glwhy_gl::{Func, ObjectKind, Profile};
use std::cell::OnceCell;
use std::ops::Deref;

/// One context, as it is now and as it came to be. [`state`](crate::state) adds a view of each kind of object.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub driver: &'a dyn Driver,
    pub history: &'a History,
    pub objects: &'a Snapshot<'a>,
}

impl<'a> View<'a> {
    pub fn profile(&self) -> &'a Profile {
        self.driver.profile()
    }

    pub fn ask(&self, getter: Func, arguments: &[u32]) -> Option<Answer> {
        self.driver.ask(Scope::Current, getter, arguments)
    }

    pub fn int(&self, name: u32) -> Option<i32> {
        Some(self.ask(Func::GetIntegerv, &[name])?.int())
    }

    pub fn uint(&self, name: u32) -> Option<u32> {
        Some(self.ask(Func::GetIntegerv, &[name])?.uint())
    }

    pub fn ints<const N: usize>(&self, name: u32) -> Option<[i32; N]> {
        Some(self.ask(Func::GetIntegerv, &[name])?.ints())
    }

    pub fn floats<const N: usize>(&self, name: u32) -> Option<[f32; N]> {
        Some(self.ask(Func::GetFloatv, &[name])?.floats())
    }

    /// `glGetIntegeri_v`.
    pub fn indexed(&self, name: u32, index: u32) -> Option<i32> {
        Some(self.ask(Func::GetIntegeri_v, &[name, index])?.int())
    }

    /// False also where the context has no such capability.
    pub fn is_enabled(&self, capability: u32) -> bool {
        self.driver.test(Scope::Current, Func::IsEnabled, &[capability]) == Some(1)
    }

    /// Whether the context confines reads and writes to the buffer that they are meant for.
    pub fn is_robust(&self) -> bool {
        let profile = self.profile();
        let says_so = || profile.offers_enum(GL_CONTEXT_ROBUST_ACCESS) && self.int(GL_CONTEXT_ROBUST_ACCESS) == Some(1);
        profile.flags & GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT != 0 || says_so()
    }

    /// The driver's `glIs*` for a name.
    pub fn exists(&self, kind: ObjectKind, name: u32) -> Option<bool> {
        let func = match kind {
            ObjectKind::Buffer => Func::IsBuffer,
            ObjectKind::DisplayList => Func::IsList,
            ObjectKind::Framebuffer => Func::IsFramebuffer,
            ObjectKind::Program => Func::IsProgram,
            ObjectKind::ProgramPipeline => Func::IsProgramPipeline,
            ObjectKind::Query => Func::IsQuery,
            ObjectKind::Renderbuffer => Func::IsRenderbuffer,
            ObjectKind::Sampler => Func::IsSampler,
            ObjectKind::Shader => Func::IsShader,
            ObjectKind::Sync => return None,
            ObjectKind::Texture => Func::IsTexture,
            ObjectKind::TransformFeedback => Func::IsTransformFeedback,
            ObjectKind::VertexArray => Func::IsVertexArray,
        };
        Some(self.driver.test(Scope::Current, func, &[name])? != 0)
    }

    /// An object's history.
    pub fn object(&self, kind: ObjectKind, name: u32) -> Option<&'a Object> {
        self.objects.get(self.history.context, kind, name)
    }

    /// What to call an object, such as `texture 3 "bricks"`.
    pub fn title(&self, kind: ObjectKind, name: u32) -> String {
        match (kind, self.object(kind, name).and_then(|object| object.label.as_ref())) {
            (ObjectKind::Framebuffer, _) if name == 0 => "the window's framebuffer".to_owned(),
            (ObjectKind::Sync, _) => "the sync object".to_owned(),
            (_, Some(label)) => format!("{kind} {name} \"{label}\""),
            (_, None) => format!("{kind} {name}"),
        }
    }

    /// The terminated string at an address in the program, cut at 256 bytes.
    pub fn text_at(&self, address: u64) -> Option<String> {
        let bytes = self.driver.memory(address, 256).filter(|bytes| !bytes.is_empty())?;
        Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
    }

    /// `count` 32-bit values at an address in the program, if all can be read.
    pub fn uints_at(&self, address: u64, count: usize) -> Option<Vec<u32>> {
        let bytes = self.driver.memory(address, count.checked_mul(4)?).filter(|bytes| bytes.len() == count * 4)?;
        Some(bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect())
    }
}

/// A call that raised an error. The state is as it was before the call.
pub struct Failure<'a> {
    pub view: View<'a>,
    pub call: Call<'a>,
    pub error: u32,
}

/// A call that raised none. The state is as the call left it.
pub struct Success<'a> {
    pub view: View<'a>,
    pub call: Call<'a>,
}

/// A draw or dispatch that is about to run. `call` may also be a `glBegin`, a `glRect*` or a `glCallList*`.
///
/// What many rules need is read once and kept.
pub struct Draw<'a> {
    pub view: View<'a>,
    pub call: Call<'a>,
    program: OnceCell<Option<Program<'a>>>,
    attributes: OnceCell<Vec<Attribute>>,
    framebuffer: OnceCell<Framebuffer<'a>>,
    textures: OnceCell<Vec<Sampled<'a>>>,
    decoded: OnceCell<Option<DrawCall>>,
    reaches: OnceCell<Vec<Reach>>,
    fetches: OnceCell<Vec<Fetch<'a>>>,
}

impl<'a> Draw<'a> {
    pub fn new(view: View<'a>, call: Call<'a>) -> Self {
        Self {
            view,
            call,
            program: OnceCell::new(),
            attributes: OnceCell::new(),
            framebuffer: OnceCell::new(),
            textures: OnceCell::new(),
            decoded: OnceCell::new(),
            reaches: OnceCell::new(),
            fetches: OnceCell::new(),
        }
    }

    /// The program in use, unless there is none or a pipeline stands in for it.
    pub fn program(&self) -> Option<&Program<'a>> {
        self.program.get_or_init(|| self.view.current_program()).as_ref()
    }

    /// The state of each attribute location that the vertex shader reads, then of the fixed-function arrays that the
    /// vertex stage reads, enabled or not.
    pub fn attributes(&self) -> &[Attribute] {
        self.attributes.get_or_init(|| self.view.vertex_inputs(self.program()))
    }

    /// `None` for what is no array draw, such as `glBegin` or `glDrawTransformFeedback`.
    pub fn decoded(&self) -> Option<&DrawCall> {
        self.decoded.get_or_init(|| self.view.decode_draw(&self.call)).as_ref()
    }

    /// The vertices that each batch uses. For an indexed draw this reads the element buffer.
    pub fn reaches(&self) -> &[Reach] {
        self.reaches.get_or_init(|| self.decoded().map_or_else(Vec::new, |decoded| self.view.reaches(decoded)))
    }

    /// What each active sampler, or each enabled unit of fixed function, reads.
    pub fn textures(&self) -> &[Sampled<'a>] {
        self.textures.get_or_init(|| self.view.sampled_textures(&self.call, self.program()))
    }

    /// The enabled arrays of `attributes` that read a buffer. Empty if the draw draws nothing.
    pub fn fetches(&self) -> &[Fetch<'a>] {
        self.fetches.get_or_init(|| self.read_fetches())
    }

    pub fn framebuffer(&self) -> &Framebuffer<'a> {
        self.framebuffer.get_or_init(|| self.view.draw_framebuffer())
    }
}

macro_rules! deref_to_view {
    ($($name:ident),*) => {$(
        impl<'a> Deref for $name<'a> {
            type Target = View<'a>;

            fn deref(&self) -> &View<'a> {
                &self.view
            }
        }
    )*};
}

deref_to_view!(Failure, Success, Draw);
