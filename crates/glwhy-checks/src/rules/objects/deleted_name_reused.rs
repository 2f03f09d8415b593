use crate::rules::prelude::*;

rule! {
    /// A draw reads a texture or buffer that was deleted and then bound again.
    ///
    /// In a compatibility profile and in OpenGL ES, binding a deleted name raises no error. It makes a new, empty
    /// object of that name, so the texture is missing or the vertices are.
    ///
    /// ## Fix
    /// Delete the object only after its last use. In C++, look for a copy of a wrapper whose destructor deletes it.
    ///
    /// ## Example
    /// ```diff es20
    ///  use_textured();
    ///  triangle();
    ///  GLuint bricks = texture_2d(4, 4);
    /// -glDeleteTextures(1, &bricks);
    ///  glBindTexture(GL_TEXTURE_2D, bricks);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > this draw reads texture 1, which was deleted: binding its name again made a new, empty texture
    "deleted-name-reused": Warning,
    OnDraw(|draw| of_textures(draw).or_else(|| of_buffers(draw))),
}

fn of_textures(draw: &Draw) -> Option<Diagnosis> {
    draw.history.last(Family::DeleteTextures)?;
    let sampled = draw.textures();
    sampled.iter().find_map(|it| diagnosis(draw, ObjectKind::Texture, it.texture.name, Family::DeleteTextures))
}

fn of_buffers(draw: &Draw) -> Option<Diagnosis> {
    draw.history.last(Family::DeleteBuffers)?;
    let indices = draw.decoded().filter(|it| it.live_batches().next().is_some())?.indices.map(|source| source.buffer);
    let mut buffers = draw.attributes().iter().filter(|it| it.enabled).map(|it| it.buffer).chain(indices);
    buffers.find_map(|buffer| diagnosis(draw, ObjectKind::Buffer, buffer, Family::DeleteBuffers))
}

fn diagnosis(draw: &Draw, kind: ObjectKind, name: u32, deleter: Family) -> Option<Diagnosis> {
    let object = draw.object(kind, name).filter(|it| it.allocated.is_none() && draw.history.is_complete)?;
    let (deleted, title) = (object.last(deleter)?, draw.title(kind, name));
    Some(
        Diagnosis::new(format!(
            "this draw reads {title}, which was deleted: binding its name again made a new, empty {kind}"
        ))
        .caused_by(deleted, "deleted here")
        .related(&object.born, "bound again here")
        .help("delete it only after its last use; if a destructor deleted it, look for a copy of its owner")
        .about(Subject::Object(kind, name))
        .about(Subject::Storage(kind, name)),
    )
}
