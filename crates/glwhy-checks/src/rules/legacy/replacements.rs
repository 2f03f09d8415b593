//! What took the place of each part of the fixed-function pipeline.

use glwhy_gl::Family as F;

/// What a function belongs to, and what to do without it.
pub fn replacement(family: F) -> (&'static str, &'static str) {
    match family {
        F::Begin
        | F::End
        | F::Vertex
        | F::Color
        | F::SecondaryColor
        | F::Normal
        | F::TexCoord
        | F::MultiTexCoord
        | F::FogCoord
        | F::Rect
        | F::ArrayElement
        | F::EdgeFlag
        | F::Index => {
            ("immediate mode", "put the vertices in a buffer, and draw them with a shader program and glDrawArrays")
        }
        F::MatrixMode
        | F::LoadIdentity
        | F::LoadMatrix
        | F::MultMatrix
        | F::PushMatrix
        | F::PopMatrix
        | F::Rotate
        | F::Scale
        | F::Translate
        | F::Ortho
        | F::Frustum
        | F::LoadTransposeMatrixd
        | F::LoadTransposeMatrixf
        | F::MultTransposeMatrixd
        | F::MultTransposeMatrixf => {
            ("the matrix stack", "compute the matrices in the program, and pass them with glUniformMatrix4fv")
        }
        F::EnableClientState
        | F::DisableClientState
        | F::ClientActiveTexture
        | F::VertexPointer
        | F::ColorPointer
        | F::NormalPointer
        | F::TexCoordPointer
        | F::SecondaryColorPointer
        | F::FogCoordPointer
        | F::InterleavedArrays => ("client arrays", "use glVertexAttribPointer and glEnableVertexAttribArray"),
        F::Light | F::LightModel | F::Material | F::ColorMaterial | F::ShadeModel | F::Fog => {
            ("built-in lighting and fog", "compute them in the shaders")
        }
        F::TexEnv | F::TexGen => ("built-in texturing", "sample and combine the textures in the fragment shader"),
        F::AlphaFunc => ("the alpha test", "`discard` the fragment in the shader"),
        F::ClipPlane => ("built-in clip planes", "write `gl_ClipDistance` in the vertex shader"),
        F::NewList | F::EndList | F::CallList | F::CallLists | F::GenLists | F::DeleteLists | F::ListBase => {
            ("display lists", "keep the geometry in buffers and vertex arrays")
        }
        F::PushAttrib | F::PopAttrib | F::PushClientAttrib | F::PopClientAttrib => {
            ("the attribute stack", "set the state that each pass needs at its start")
        }
        F::DrawPixels | F::CopyPixels | F::Bitmap | F::RasterPos | F::WindowPos | F::PixelZoom | F::PixelTransfer => {
            ("pixel drawing", "upload the pixels to a texture, and draw a quad or call glBlitFramebuffer")
        }
        F::RenderMode | F::SelectBuffer | F::InitNames | F::LoadName | F::PushName | F::PopName => {
            ("selection mode", "draw each object's number into a framebuffer, and read it with glReadPixels")
        }
        F::LineStipple | F::PolygonStipple => ("stippling", "`discard` fragments in the shader"),
        _ => ("the fixed-function pipeline", "do its work in shaders"),
    }
}
