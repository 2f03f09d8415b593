use super::prelude::*;

rule! {
    /// The window is blank, and the draw has too few vertices to make one primitive.
    ///
    /// The count is of vertices or indices, not of triangles. A count of 0 often comes from a mesh that failed to load. A
    /// geometry or tessellation shader can also emit nothing.
    ///
    /// ## Fix
    /// Pass the number of vertices, three for each triangle, and at least one instance.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -EACH_FRAME { glDrawArrays(GL_TRIANGLES, 3, 0); }
    /// +EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > this draw has a count of 0 vertices, and GL_TRIANGLES needs at least 3
    "draw-without-primitives": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::NoPrimitives)?;
    let (least, call) = (probed.least_vertices(), probed.decode_draw(&probed.call));
    let most = call.as_ref().map(|call| call.batches.iter().map(|batch| batch.count).max().unwrap_or(0));
    let has_instances = call.as_ref().is_none_or(|call| call.batches.iter().any(|batch| batch.instances > 0));
    let emitter = probed.last_vertex_stage().filter(|shader| shader.source.stage() != Some(ShaderStage::Vertex));
    let mode = name_in(Group::PrimitiveType, probed.call.uint(Arg::Mode)?);
    let diagnosis = match (most, emitter) {
        (Some(most), _) if most < least => Diagnosis::new(format!(
            "this draw has a count of {}, and {mode} needs at least {least}",
            counted(most, "vertex/vertices")
        ))
        .help("pass the number of vertices or indices, not of primitives, and check that the mesh was loaded"),
        _ if !has_instances => {
            Diagnosis::new("this draw has an instance count of 0").help("pass an instance count of at least 1")
        }
        (_, Some(shader)) => {
            let diagnosis = Diagnosis::new(format!("{} emits no complete primitive", shader.label));
            match shader.source.stage() {
                Some(ShaderStage::Geometry) => diagnosis
                    .quote(
                        shader,
                        shader.facts().and_then(|it| it.layout_item("max_vertices")),
                        "at most this many are kept",
                    )
                    .help("call EmitVertex() for each corner, and make max_vertices large enough for all"),
                _ => diagnosis.help("set every gl_TessLevelOuter above 0: a patch with a level of 0 is dropped"),
            }
        }
        _ => Diagnosis::new(format!("the vertices of this draw make no complete primitive of {mode}"))
            .help(format!("give at least {least} vertices")),
    };
    let diagnosis = diagnosis.note_if(call.and_then(|call| call.indirect).map(|indirect| {
        let buffer = probed.title(ObjectKind::Buffer, indirect.buffer);
        format!("the counts come from the command at byte {} of {buffer}", indirect.offset)
    }));
    diagnosis.label("no primitives").on(Grounds::Passing)
}
