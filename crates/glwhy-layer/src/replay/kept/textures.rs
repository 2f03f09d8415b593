//! How one draw read a texture, and binding it that way again.

use super::blocks::last_writer;
use super::description::Description;
use super::store::{Bytes, ShaderWriter, Store, read_bytes};
use super::texture_copy::Layout;
use super::texture_versions::{LOST, Textures, last_change};
use crate::replay::ProbeContext;
use crate::replay::undo::Undo;
use glwhy_checks::history::{Moment, Part};
use glwhy_checks::state::{FIXED_TARGETS, ImageBinding, Sampled, Texture, image_format_bits};
use glwhy_checks::{Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;
use glwhy_gl::{Api, Family, Func, Gl, ObjectKind};
use glwhy_report::capture::InputKind;
use std::sync::Arc;

pub const CARRIED_OVER: &str = "drawn before this frame or in another context";
const UNBOUND: &str = "its textures cannot be bound again";

/// What a sampler object holds too.
#[rustfmt::skip]
const SAMPLING: [u32; 13] = [
    GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R,
    GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC, GL_TEXTURE_SRGB_DECODE_EXT, GL_TEXTURE_BORDER_COLOR,
    GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD, GL_TEXTURE_LOD_BIAS, GL_TEXTURE_MAX_ANISOTROPY,
];
/// What only a texture holds.
#[rustfmt::skip]
const OWN: [u32; 8] = [
    GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B,
    GL_TEXTURE_SWIZZLE_A, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_TEXTURE_MODE,
];

enum Binding {
    Sampler {
        parameters: Vec<(u32, [f32; 4])>,
    },
    /// With its format.
    Buffer(u32, Arc<Bytes>),
    Image {
        level: u32,
        layer: Option<u32>,
        access: u32,
        format: u32,
    },
}

pub struct TextureRead {
    /// The uniform, or "texture unit 0" in fixed function.
    pub reader: String,
    pub name: u32,
    pub target: u32,
    /// `None` where it is incomplete.
    pub layout: Option<Arc<Layout>>,
    /// For a held frame, its index among [the textures](super::KeptFrame::textures), even if it is incomplete.
    pub viewed: Option<usize>,
    unit: u32,
    is_fixed: bool,
    version: Option<usize>,
    binding: Binding,
}

impl TextureRead {
    pub fn of_sampler(
        context: &ProbeContext,
        sampled: &Sampled,
        store: &mut Store,
        description: &mut Description,
    ) -> Result<Self, &'static str> {
        let (view, Sampled { unit, texture, sampler, .. }) = (&context.view, sampled);
        let reader = sampled.uniform.as_ref().map_or_else(|| format!("texture unit {unit}"), |it| it.name.clone());
        let bound = if texture.name == 0 { "no texture".to_owned() } else { texture.to_string() };
        description.add_binding(InputKind::Texture, &reader, bound, sampled.bound_at().map(Moment::from));
        let (is_fixed, binding) = (sampled.uniform.is_none(), Binding::Sampler { parameters: Vec::new() });
        let mut read = Self {
            reader,
            name: texture.name,
            target: texture.target,
            layout: None,
            viewed: None,
            unit: *unit,
            is_fixed,
            version: None,
            binding,
        };
        if texture.target == GL_TEXTURE_BUFFER && sampled.flaw().is_none() {
            read.binding =
                read.take_buffer(view, texture, store, description).ok_or("its buffer texture cannot be read")?;
            return Ok(read);
        }
        let mut parameters = Vec::new();
        let has_parameters =
            !matches!(texture.target, GL_TEXTURE_2D_MULTISAMPLE | GL_TEXTURE_2D_MULTISAMPLE_ARRAY | GL_TEXTURE_BUFFER);
        for parameter in SAMPLING.into_iter().chain(OWN).filter(|&it| has_parameters && view.profile().offers_enum(it))
        {
            let is_own = *sampler == 0 || OWN.contains(&parameter);
            let answer = match is_own {
                true => view.driver.ask(Scope::Unit(*unit), Func::GetTexParameterfv, &[texture.target, parameter]),
                false => view.ask(Func::GetSamplerParameterfv, &[*sampler, parameter]),
            };
            let Some(values) = answer.map(|it| it.floats::<4>()) else { continue };
            let set = if is_own {
                texture.history().and_then(|it| it.part(Part::Parameter(parameter)))
            } else {
                sampled.parameter_set_at(parameter)
            };
            // The first four have defaults that often surprise.
            if set.is_some() || SAMPLING[..4].contains(&parameter) {
                let text = match name(values[0] as u32).known() {
                    Some(known) if !matches!(parameter, GL_TEXTURE_MAX_LEVEL | GL_TEXTURE_MAX_LOD) => known.to_owned(),
                    _ => {
                        glwhy_report::numbers_text(&values[..if parameter == GL_TEXTURE_BORDER_COLOR { 4 } else { 1 }])
                    }
                };
                description
                    .add(InputKind::Texture, &read.reader, &name(parameter).to_string(), set.map(Moment::from))
                    .text(text);
            }
            parameters.push((parameter, values));
        }
        read.binding = Binding::Sampler { parameters };
        match sampled.describe_flaw() {
            Some(flaw) => {
                _ = description
                    .add(InputKind::Texture, &read.reader, "contents", last_change(view, texture.name))
                    .text(format!("incomplete: {flaw}"));
                read.viewed =
                    store.purpose.is_viewed.then(|| store.textures.version_of(context, texture, true)).flatten();
            }
            None => read.take_version(context, texture, store, description),
        }
        Ok(read)
    }

    pub fn of_image(
        context: &ProbeContext,
        reader: String,
        bound: &ImageBinding,
        store: &mut Store,
        description: &mut Description,
    ) -> Self {
        let &ImageBinding { unit, texture, level, layer, access, format, bound_by } = bound;
        description.add_binding(InputKind::Texture, &reader, texture.to_string(), bound_by.map(Moment::from));
        description.add(InputKind::Texture, &reader, "view", bound_by.map(Moment::from)).text(format!(
            "level {level} as {}, {}",
            name(format),
            name(access)
        ));
        let binding = Binding::Image { level, layer, access, format };
        let mut read = Self {
            reader,
            name: texture.name,
            target: texture.target,
            layout: None,
            viewed: None,
            unit,
            is_fixed: false,
            version: None,
            binding,
        };
        // What is only written has no contents that matter.
        let described = description.inputs.len();
        read.take_version(context, &texture, store, description);
        description.inputs.truncate(if access == GL_WRITE_ONLY { described } else { usize::MAX });
        read
    }

    fn take_version(
        &mut self,
        context: &ProbeContext,
        texture: &Texture,
        store: &mut Store,
        description: &mut Description,
    ) {
        self.version = store.textures.version_of(context, texture, store.purpose.compares);
        self.viewed = self.version;
        self.layout = self.version.map(|it| store.textures.versions[it].layout.clone());
        self.describe_contents(&store.textures, texture, description);
    }

    fn describe_contents(&self, textures: &Textures, texture: &Texture, description: &mut Description) {
        let Some(version) = self.version.map(|it| &textures.versions[it]) else { return };
        let (layout, object) = (&version.layout, texture.history());
        let made = texture.image_made_at(texture.first_face(), layout.base).map(Moment::from);
        description.add(InputKind::Texture, &self.reader, "format", made).text(layout.levels[0].to_string());
        let filled =
            object.and_then(|it| it.part(Part::Filled(layout.base)).or(it.filled.as_ref())).map(Moment::from).or(made);
        if let Some(&(event, image)) = textures.written.get(&self.name) {
            let input = &mut description
                .add(InputKind::Texture, &self.reader, "contents", None)
                .text("written in this frame")
                .input;
            (input.made_by, input.index) = (Some(event), Some(image));
        }
        // A texture that is attached to a framebuffer counts as filled by that call.
        let attached = object
            .and_then(|it| it.part(Part::Filled(layout.base)))
            .filter(|it| it.call().family() == Family::FramebufferTexture);
        let shader = ShaderWriter::known(&description.view, (ObjectKind::Texture, self.name), filled)
            .or(attached.map(|it| ShaderWriter { event: None, moment: it.into() }))
            .filter(|_| !textures.written.contains_key(&self.name));
        if shader.is_some() && version.contents[0].is_none() {
            description.add_contents(InputKind::Texture, &self.reader, "contents", (filled, shader)).text(CARRIED_OVER);
        }
        let reduced = object
            .and_then(|it| it.last(Family::GenerateMipmap).or(it.part(Part::Filled(layout.base + 1))))
            .map(Moment::from);
        let is_mipmapped = glwhy_checks::state::needs_mipmaps(self.parameter(GL_TEXTURE_MIN_FILTER) as u32);
        for ((part, set), contents) in [("contents", filled), ("mipmaps", reduced)]
            .into_iter()
            .zip(&version.contents)
            .take(1 + usize::from(is_mipmapped))
        {
            if let Some((digest, mean)) = contents {
                let origin = if shader.is_some() { format!(" {CARRIED_OVER},") } else { String::new() };
                let text = format!(
                    "an image{origin} with a mean of {}",
                    glwhy_report::vector_text(mean.iter().map(|&it| it as f32))
                );
                description
                    .add_contents(InputKind::Texture, &self.reader, part, (set, shader))
                    .floats(mean, 0)
                    .text(text)
                    .digest(*digest);
            }
        }
    }

    fn take_buffer(
        &self,
        view: &View,
        texture: &Texture,
        store: &mut Store,
        description: &mut Description,
    ) -> Option<Binding> {
        let ask = |name| texture.level_parameter(GL_TEXTURE_BUFFER, 0, name).map(|it| it as u32);
        let (buffer, format) =
            (view.buffer(ask(GL_TEXTURE_BUFFER_DATA_STORE_BINDING)?)?, ask(GL_TEXTURE_INTERNAL_FORMAT)?);
        let start = u64::from(ask(GL_TEXTURE_BUFFER_OFFSET).unwrap_or(0));
        let length = ask(GL_TEXTURE_BUFFER_SIZE).filter(|&it| it > 0).map(u64::from).or_else(|| buffer.size())?;
        let bytes = store.keep(read_bytes(view, buffer.name, start, length)?).ok()?;
        let filled = last_writer(view, &buffer, start..start + length);
        description
            .add_contents(
                InputKind::Texture,
                &self.reader,
                "contents",
                (filled, store.shader_writer(view, buffer.name, filled)),
            )
            .text(format!("{length} bytes as {}", name(format)))
            .digest(bytes.digest);
        Some(Binding::Buffer(format, bytes))
    }

    /// 0 where it has none.
    pub fn parameter(&self, name: u32) -> f32 {
        self.known_parameter(name).unwrap_or(0.0)
    }

    pub fn known_parameter(&self, name: u32) -> Option<f32> {
        let Binding::Sampler { parameters } = &self.binding else { return None };
        parameters.iter().find(|it| it.0 == name).map(|it| it.1[0])
    }

    /// For an image uniform: its level, and its layer unless it has all.
    pub fn image_level(&self) -> Option<(u32, Option<u32>)> {
        if let Binding::Image { level, layer, .. } = self.binding { Some((level, layer)) } else { None }
    }

    pub fn is_stored_to(&self) -> bool {
        matches!(self.binding, Binding::Image { access, .. } if access != GL_READ_ONLY)
    }

    pub fn unit(&self) -> u32 {
        self.unit
    }

    fn bind(&self, undo: &mut Undo, view: &View, textures: &Textures) -> Result<(), &'static str> {
        let holder = self.version.map(|it| textures.holder(view, it)).transpose()?;
        match (&self.binding, holder) {
            (&Binding::Image { level, layer, access, format }, Some(holder)) => {
                // The copy may write it.
                let (gl, own) = (undo.gl, self.layout.as_ref().and_then(|it| it.copy(undo, holder)).ok_or(LOST)?);
                // SAFETY: `Undo`'s promise; the texture is our own.
                undo.later(move || unsafe { gl.DeleteTextures(1, &own) });
                bind_image(
                    undo,
                    view,
                    self.unit,
                    [own, level, layer.is_none().into(), layer.unwrap_or(0), access, format],
                )
            }
            (Binding::Image { .. }, None) => None,
            (binding, holder) => self.bind_to_unit(undo, view, binding, holder),
        }
        .ok_or(UNBOUND)
    }

    fn bind_to_unit(&self, undo: &mut Undo, view: &View, binding: &Binding, holder: Option<u32>) -> Option<()> {
        let (gl, target, unit) = (undo.gl, self.target, self.unit);
        undo.choose_unit(unit)?;
        match holder {
            Some(name) => undo.bind_texture(target, name)?,
            None => _ = undo.bind_new_texture(target)?,
        }
        if self.is_fixed {
            undo.switch(target, true);
        }
        // SAFETY: `Undo`'s promise. Each parameter has four parts, and what gets storage is our own.
        unsafe {
            // With a sampler of our own, a texture that another thread is drawing with stays as it is.
            let sampler = if gl.has(Func::GenSamplers) { undo.make(Gl::GenSamplers, Gl::DeleteSamplers) } else { 0 };
            if sampler != 0 {
                undo.set(GL_SAMPLER_BINDING, sampler, move |name| gl.BindSampler(unit, name));
            }
            match binding {
                Binding::Sampler { parameters } => {
                    for &(name, values) in parameters.iter().filter(|_| holder.is_some()) {
                        if sampler != 0 && SAMPLING.contains(&name) {
                            gl.SamplerParameterfv(sampler, name, values.as_ptr());
                        } else if let Some(old) = view
                            .ask(Func::GetTexParameterfv, &[target, name])
                            .map(|it| it.floats::<4>())
                            .filter(|&it| it != values)
                        {
                            gl.TexParameterfv(target, name, values.as_ptr());
                            undo.later(move || gl.TexParameterfv(target, name, old.as_ptr()));
                        }
                    }
                }
                Binding::Buffer(format, bytes) => {
                    gl.TexBuffer(target, *format, super::vertices::upload(undo, GL_ARRAY_BUFFER, 0, &bytes.data)?)
                }
                Binding::Image { .. } => {}
            }
        }
        undo.is_accepted();
        Some(())
    }
}

/// `wanted` has the arguments of `glBindImageTexture` after the unit.
fn bind_image(undo: &mut Undo, view: &View, unit: u32, wanted: [u32; 6]) -> Option<()> {
    let names = [
        GL_IMAGE_BINDING_NAME,
        GL_IMAGE_BINDING_LEVEL,
        GL_IMAGE_BINDING_LAYERED,
        GL_IMAGE_BINDING_LAYER,
        GL_IMAGE_BINDING_ACCESS,
        GL_IMAGE_BINDING_FORMAT,
    ];
    let (gl, mut old) = (undo.gl, names.map(|name| view.indexed(name, unit).unwrap_or(0) as u32));
    (old[0] == 0 || view.exists(ObjectKind::Texture, old[0])?).then_some(())?;
    // An empty unit has a format that ES does not take back.
    old[5] = if old[0] == 0 && (gl.profile.is_es() || image_format_bits(old[5]).is_none()) { GL_R32UI } else { old[5] };
    // SAFETY: `Undo`'s promise.
    let set = move |[name, level, is_layered, layer, access, format]: [u32; 6]| unsafe {
        gl.BindImageTexture(unit, name, level as i32, is_layered as u8, layer as i32, access, format)
    };
    undo.attempt(|| set(wanted))?;
    undo.later(move || set(old));
    Some(())
}

pub fn bind_all(undo: &mut Undo, view: &View, reads: &[TextureRead], textures: &Textures) -> Result<(), &'static str> {
    for unit in
        0..if view.profile().api == Api::Compatibility { view.uint(GL_MAX_TEXTURE_UNITS).unwrap_or(1) } else { 0 }
    {
        undo.choose_unit(unit).ok_or(UNBOUND)?;
        FIXED_TARGETS.into_iter().for_each(|target| undo.switch(target, false));
    }
    reads.iter().try_for_each(|read| read.bind(undo, view, textures))
}
