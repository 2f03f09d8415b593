//! What programs usually do without a function or an enumerant.

use crate::rules::prelude::*;

/// By the end of the name of the extension that brought it.
#[rustfmt::skip]
const BY_FEATURE: &[(&str, &str)] = &[
    ("_direct_state_access", "make the object with glGen*, bind it, and call the function that acts on the bound one"),
    ("_buffer_storage", "allocate with glBufferData, and map or upload for each change"),
    ("_texture_storage", "allocate each level with glTexImage*"),
    ("_texture_storage_multisample", "use glTexImage2DMultisample, or a multisampled renderbuffer"),
    ("_debug", "make the call only where GL_KHR_debug is listed; glGetError works everywhere"),
    ("_debug_output", "make the call only where the extension is listed; glGetError works everywhere"),
    ("_compute_shader", "do the work in a fragment shader, with transform feedback, or in the program"),
    ("_shader_storage_buffer_object", "keep the data in a uniform buffer or a texture"),
    ("_shader_image_load_store", "read through a sampler, and write by drawing to a framebuffer"),
    ("_vertex_attrib_binding", "describe each attribute with glVertexAttribPointer"),
    ("_vertex_array_object", "bind the buffers and set the attribute pointers before each draw"),
    ("_multi_bind", "bind the objects one at a time"),
    ("_multi_draw_indirect", "make one draw for each command"),
    ("_base_instance", "move the instanced attributes' offsets with glVertexAttribPointer"),
    ("_draw_elements_base_vertex", "move the attributes' offsets, or add the base to the indices"),
    ("_draw_instanced", "make one draw for each instance, with its data in uniforms"),
    ("_instanced_arrays", "make one draw for each instance, or repeat its data for each vertex"),
    ("_clear_texture", "attach the texture to a framebuffer and clear that, or upload zeros"),
    ("_clear_buffer_object", "upload the values with glBufferSubData"),
    ("_copy_image", "use glBlitFramebuffer or glCopyTexSubImage2D"),
    ("_clip_control", "keep GL's depth range of -1 to 1, and put the difference in the projection matrix"),
    ("_invalidate_subdata", "skip the call there: it is only a hint"),
    ("_program_interface_query", "ask with glGetActiveUniform and its relatives"),
    ("_sampler_objects", "set the filters and wrap modes on the texture"),
    ("_map_buffer_range", "upload with glBufferSubData"),
    ("_uniform_buffer_object", "set plain uniforms with glUniform*"),
    ("_texture_filter_anisotropic", "set it only where GL_EXT_texture_filter_anisotropic is listed"),
    ("_texture_swizzle", "swizzle in the shader"),
    ("_texture_border_clamp", "use GL_CLAMP_TO_EDGE, and test the coordinates in the shader"),
    ("_texture_compression_s3tc", "test for the extension, and have uncompressed pixels ready"),
    ("_texture_compression_bptc", "test for the extension, and have another format ready"),
    ("_geometry_shader4", "make the extra vertices with instancing, or in the program"),
];

pub fn of_feature(extension: &str) -> Option<&'static str> {
    BY_FEATURE.iter().find(|it| extension.ends_with(it.0)).map(|it| it.1)
}

pub fn of_function(func: Func) -> Option<&'static str> {
    Some(match func {
        Func::FramebufferTexture => "call glFramebufferTexture2D",
        Func::MapBuffer | Func::MapBufferRange => "upload with glBufferSubData",
        Func::BlitFramebuffer => "draw a quad that samples the source",
        Func::DrawRangeElements => "call glDrawElements",
        Func::DrawBuffers | Func::ReadBuffer => "use only GL_COLOR_ATTACHMENT0, which needs no such call",
        _ => return None,
    })
}

pub fn of_enum(value: u32) -> Option<&'static str> {
    Some(match value {
        GL_BGRA | GL_BGR => "use GL_RGBA or GL_RGB, and exchange red and blue in the program or the shader",
        GL_RED | GL_R8 => "use GL_LUMINANCE or GL_ALPHA",
        GL_RG | GL_RG8 => "use GL_LUMINANCE_ALPHA",
        GL_RGB8 | GL_RGBA8 => "use GL_RGB or GL_RGBA for a texture, and GL_RGB565 or GL_RGBA4 for a renderbuffer",
        GL_DEPTH_COMPONENT24 | GL_DEPTH_COMPONENT32 => "use GL_DEPTH_COMPONENT16",
        GL_UNPACK_ROW_LENGTH | GL_UNPACK_SKIP_PIXELS | GL_UNPACK_SKIP_ROWS => {
            "copy the rows together first, or upload them one by one"
        }
        GL_TEXTURE_MAX_LEVEL | GL_TEXTURE_BASE_LEVEL => "give the texture all its levels, or a filter without mipmaps",
        GL_READ_FRAMEBUFFER | GL_DRAW_FRAMEBUFFER => "bind to GL_FRAMEBUFFER",
        GL_FRAMEBUFFER_SRGB | GL_MULTISAMPLE | GL_PROGRAM_POINT_SIZE | GL_TEXTURE_CUBE_MAP_SEAMLESS => {
            "leave the call out there"
        }
        _ => return None,
    })
}
