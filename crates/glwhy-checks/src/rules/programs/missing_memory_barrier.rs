use crate::history::{Extent, ShaderWrite};
use crate::rules::prelude::*;
use crate::state::{Opaque, Program};
use glwhy_gl::registry::bit_names;

rule! {
    /// What a shader wrote to a buffer or an image is read with no fitting memory barrier in between.
    ///
    /// GL does not order `imageStore`, storage block writes and atomic counters with later commands. Without a barrier
    /// the reader may see old data: on some drivers, or only now and then. The barrier's bit names how the data is
    /// read next, not how it was written.
    ///
    /// ## Fix
    /// Call `glMemoryBarrier` after the writing call and before the reading one, with the bit that the finding names.
    ///
    /// ## Example
    /// ```diff core45
    ///  triangle();
    ///  use_compute(PAINTER);
    ///  glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    ///  glDispatchCompute(2, 2, 1);
    /// -glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    /// +glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    ///  use_textured();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > texture 1 is sampled by `picture` after a compute shader wrote it, with no GL_TEXTURE_FETCH_BARRIER_BIT
    ///
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 1) in; layout(binding = 0) buffer Sum { uint sum; };"
    ///              "void main() { sum = 7u; }");
    ///  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    ///  glDispatchCompute(1, 1, 1);
    /// +glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    ///  GLuint sum;
    ///  glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof sum, &sum);
    /// ```
    /// > buffer 1 is read by glGetBufferSubData after a compute shader wrote it, with no GL_BUFFER_UPDATE_BARRIER_BIT
    ///
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 1) in; layout(binding = 0) buffer Sum { uint sum; };"
    ///              "void main() { sum += 7u; }");
    ///  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, (GLuint[]){0}));
    ///  glDispatchCompute(1, 1, 1);
    /// +glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    ///  glDispatchCompute(1, 1, 1);
    /// ```
    /// > buffer 1 is read through storage block `Sum` after a compute shader wrote it
    "missing-memory-barrier": Warning,
    OnDraw(check_run),
    OnDispatch(check_run),
    OnSuccess(TRANSFERS, check_transfer),
}

const TRANSFERS: &[Family] = &[
    Family::BlitFramebuffer,
    Family::CopyBufferSubData,
    Family::CopyTexSubImage,
    Family::GenerateMipmap,
    Family::GetBufferSubData,
    Family::GetTexImage,
    Family::GetTexSubImage,
    Family::MapBuffer,
    Family::MapBufferRange,
    Family::ReadPixels,
    Family::TexImage,
    Family::TexSubImage,
];

/// One way in which a call reads an object.
struct Read {
    object: (ObjectKind, u32),
    extent: Extent,
    /// Any one of these bits is enough.
    barriers: u32,
    /// Continues "buffer 1 is".
    how: String,
}

impl Read {
    fn buffer(name: u32, start: u64, length: u64, barriers: u32, how: String) -> Self {
        Self {
            object: (ObjectKind::Buffer, name),
            extent: Extent::Bytes(start..start.saturating_add(length)),
            barriers,
            how,
        }
    }

    fn texture(name: u32, levels: [u32; 2], barriers: u32, how: String) -> Self {
        let extent = Extent::Image { levels: levels[0]..levels[1].saturating_add(1), layer: None };
        Self { object: (ObjectKind::Texture, name), extent, barriers, how }
    }

    /// The write that this read may not see.
    fn hazard<'a>(&self, view: &View<'a>) -> Option<&'a (Past, ShaderWrite)> {
        let found @ (past, write) = view.history.shader_writes.get(&self.object)?;
        let object = view.object(self.object.0, self.object.1)?;
        let cleared = object.last(Family::ClearBufferData).or(object.last(Family::ClearTexImage));
        let upload = object.last(Family::BufferSubData).filter(|it| {
            it.call().int(Arg::Offset) == Some(0)
                && it.call().int(Arg::Size) == object.allocated.as_ref().and_then(|made| made.call().int(Arg::Size))
        });
        let is_replaced = [object.made.as_ref(), object.allocated.as_ref(), cleared, upload]
            .into_iter()
            .flatten()
            .any(|it| it.is_after(past));
        let bits = (0..32).map(|shift| self.barriers & (1 << shift)).filter(|&bit| bit != 0);
        let is_fenced = bits.filter_map(|bit| view.history.set(Setting::Barrier(bit))).any(|it| it.is_after(past));
        (view.history.is_complete && write.extent.overlaps(&self.extent) && !is_replaced && !is_fenced).then_some(found)
    }

    fn judge(&self, view: &View) -> Option<Diagnosis> {
        let (past, write) = self.hazard(view)?;
        let (title, bit) = (view.title(self.object.0, self.object.1), 1 << self.barriers.trailing_zeros());
        let (writer, bit) =
            (if write.is_dispatch { "a compute shader" } else { "a draw" }, bit_names(Group::MemoryBarrierMask, bit));
        let mut diagnosis = Diagnosis::new(format!(
            "{title} is {} after {writer} wrote it, with no {bit} memory barrier between",
            self.how
        ))
        .related(past, format!("written here, through {}", write.variable))
        .about(Subject::Topic("memory barrier", past.site.0.into()))
        .help(format!("call glMemoryBarrier({bit}) after the write"));
        if let Some(barrier) = view.history.last(Family::MemoryBarrier) {
            let given = barrier.call().show(0);
            diagnosis = match barrier.is_after(past) {
                true => diagnosis
                    .note("a barrier's bits name how the data is read next, not how it was written")
                    .related(barrier, format!("this barrier has only {given}")),
                false => diagnosis.related(barrier, "the last barrier comes before the write"),
            };
        }
        Some(diagnosis)
    }
}

fn check_run(draw: &Draw) -> Option<Diagnosis> {
    if draw.history.shader_writes.is_empty() {
        return None;
    }
    let by_programs =
        || draw.find_in_programs(|program| program_reads(program).iter().find_map(|read| read.judge(draw)));
    stage_reads(draw).iter().find_map(|read| read.judge(draw)).or_else(by_programs).or_else(|| in_shader_memory(draw))
}

/// What the fixed stages of a draw or dispatch fetch.
fn stage_reads(draw: &Draw) -> Vec<Read> {
    let mut reads = Vec::new();
    let command =
        |name, offset| Read::buffer(name, offset, 12, GL_COMMAND_BARRIER_BIT, "read as an indirect command".into());
    if draw.call.family() == Family::DispatchCompute {
        let source =
            draw.call.int(Arg::Indirect).and_then(|at| Some((draw.buffer_binding(GL_DISPATCH_INDIRECT_BUFFER)?, at)));
        return source.map(|(name, offset)| command(name, offset as u64)).into_iter().collect();
    }
    for attribute in draw.attributes().iter().filter(|attribute| attribute.enabled) {
        let how = format!("read as vertex data for {attribute}");
        reads.push(Read::buffer(attribute.buffer, attribute.offset, 1, GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT, how));
    }
    if let Some(decoded) = draw.decoded() {
        reads.extend(decoded.indirect.map(|it| command(it.buffer, it.offset)));
        reads.extend(decoded.indices.zip(decoded.batches.first()).map(|(indices, batch)| {
            Read::buffer(indices.buffer, batch.index_offset, 1, GL_ELEMENT_ARRAY_BARRIER_BIT, "read as indices".into())
        }));
    }
    reads.extend(attachment_reads(draw.framebuffer(), "drawn into"));
    reads
}

fn attachment_reads(framebuffer: &crate::state::Framebuffer, how: &str) -> Vec<Read> {
    let textures = framebuffer.attachments().into_iter().filter(|it| it.kind == ObjectKind::Texture);
    textures
        .map(|it| {
            Read::texture(it.name, [it.level; 2], GL_FRAMEBUFFER_BARRIER_BIT, format!("{how} through {framebuffer}"))
        })
        .collect()
}

/// Samplers and uniform blocks.
fn program_reads(program: &Program) -> Vec<Read> {
    let (view, mut reads) = (program.view(), Vec::new());
    for sampler in program.all_uniforms().filter(|it| !it.is_array()) {
        let Some(Opaque::Sampler { target, .. }) = sampler.glsl_type.opaque else { continue };
        let Some(texture) = sampler.units().next().and_then(|unit| view.texture_on(unit, target)) else { continue };
        let how = format!("sampled by {sampler}");
        if target == GL_TEXTURE_BUFFER {
            let name = texture.level_parameter(target, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING).unwrap_or(0);
            reads.push(Read::buffer(name as u32, 0, u64::MAX, GL_TEXTURE_FETCH_BARRIER_BIT, how));
            continue;
        }
        let [base, max] =
            [GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL].map(|it| texture.parameter(it).unwrap_or(0) as u32);
        // A shader that builds mipmaps samples one level of the texture whose other levels it writes.
        if program.bound_images().all(|it| it.1.texture.name != texture.name) {
            reads.push(Read::texture(texture.name, [base, max], GL_TEXTURE_FETCH_BARRIER_BIT, how));
        }
    }
    for block in program.blocks().filter(|it| it.target == GL_UNIFORM_BUFFER) {
        let how = format!("read through {block}");
        let read = block
            .range()
            .map(|it| Read::buffer(it.buffer.name, it.bytes.start, block.size, GL_UNIFORM_BARRIER_BIT, how));
        reads.extend(read.filter(|read| read.hazard(&view).is_some() && !block.known_access().is_none()));
    }
    reads
}

/// Storage blocks, atomic counters and images.
fn in_shader_memory(draw: &Draw) -> Option<Diagnosis> {
    draw.reached_memory().into_iter().filter(|it| it.access.reads || it.access.updates).find_map(|reached| {
        let how = format!("read through {}", reached.variable);
        let read = Read { object: reached.object, extent: reached.extent, barriers: reached.barrier, how };
        let (past, write) = read.hazard(draw)?;
        if (write.is_atomic && !reached.access.reads) || (write.is_coherent && reached.is_coherent) {
            return None;
        }
        // One shader that runs again with other inputs may be working on another part of the same memory.
        let is_repeat = write.program == reached.program && write.variable == reached.variable;
        let inputs = draw.history.last_of(&[Family::Uniform, Family::BufferSubData, Family::BindBufferRange]);
        let may_differ = is_repeat && (!write.is_dispatch || inputs.is_some_and(|it| it.is_after(past)));
        Some(read.judge(draw)?.severity(if may_differ { Severity::Note } else { Severity::Warning }))
    })
}

fn check_transfer(success: &Success) -> Option<Diagnosis> {
    if success.history.shader_writes.is_empty() {
        return None;
    }
    let call = &success.call;
    let how = format!("read by {}", call.name());
    let number = |names: [Arg; 2]| call.int(names).map(|value| value as u64);
    let of_buffer = |name, bits, how| {
        Read::buffer(
            name,
            number([Arg::ReadOffset, Arg::Offset]).unwrap_or(0),
            number([Arg::Size, Arg::Length]).unwrap_or(u64::MAX),
            bits,
            how,
        )
    };
    let read = match call.family() {
        Family::BlitFramebuffer | Family::CopyTexSubImage | Family::ReadPixels => {
            let named = call.uint(Arg::ReadFramebuffer).map(|name| success.framebuffer_named(name));
            return attachment_reads(&named.unwrap_or_else(|| success.read_framebuffer()), &how)
                .iter()
                .find_map(|it| it.judge(success));
        }
        Family::GetTexImage | Family::GetTexSubImage => Read::texture(
            success.texture_of(call)?.name,
            [call.uint(Arg::Level)?; 2],
            GL_TEXTURE_UPDATE_BARRIER_BIT,
            how,
        ),
        // The specification names no bit for this, and drivers do it in different ways.
        Family::GenerateMipmap => {
            let bits = GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT;
            Read::texture(success.texture_of(call)?.name, [0; 2], bits, how)
        }
        Family::TexImage | Family::TexSubImage => Read::buffer(
            success.buffer_binding(GL_PIXEL_UNPACK_BUFFER)?,
            call.pointer(Arg::Pixels)?,
            1,
            GL_PIXEL_BUFFER_BARRIER_BIT,
            how,
        ),
        Family::CopyBufferSubData => {
            let source = call.uint(Arg::ReadBuffer).or_else(|| success.buffer_binding(call.uint(Arg::ReadTarget)?))?;
            of_buffer(source, GL_BUFFER_UPDATE_BARRIER_BIT, how)
        }
        family => {
            let is_reading = call.uint(Arg::Access).is_none_or(|access| match family {
                Family::MapBuffer => access != GL_WRITE_ONLY,
                _ => access & (GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT) == GL_MAP_READ_BIT,
            });
            of_buffer(success.buffer_of(call).filter(|_| is_reading)?.name, GL_BUFFER_UPDATE_BARRIER_BIT, how)
        }
    };
    read.judge(success)
}
