use super::prelude::*;
use crate::state::Matrix;

rule! {
    /// Face culling removes every triangle of a draw.
    ///
    /// A triangle faces the front if its corners run counter-clockwise on screen. A mirror, such as a negative scale or a
    /// projection with y pointing down, reverses that. Faces that are merely turned away are routine, so this is reported only
    /// if the window is blank, or if a mirror is the cause.
    ///
    /// ## Fix
    /// Reverse the order of the vertices, or call `glFrontFace(GL_CW)` for mirrored draws.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_CULL_FACE);
    /// -glFrontFace(GL_CW);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the triangle of this draw is culled
    ///
    /// ```diff compat21
    ///  glEnable(GL_CULL_FACE);
    ///  EACH_FRAME {
    ///      glLoadIdentity();
    ///      glRectf(0.2, 0.2, 0.8, 0.8);
    ///      glScalef(-1, 1, 1);
    /// +    glFrontFace(GL_CW);
    ///      glRectf(0.2, 0.2, 0.8, 0.8);
    /// +    glFrontFace(GL_CCW);
    ///  }
    /// ```
    /// > both triangles of this draw are culled: the modelview matrix mirrors it, which reverses its winding
    ///
    /// ```diff compat21
    ///  const float corners[][3] = {{1, 1, 1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, -1}, {1, 1, 1}, {-1, 1, -1}};
    ///  glEnableClientState(GL_VERTEX_ARRAY), glVertexPointer(3, GL_FLOAT, 0, corners);
    ///  glEnable(GL_CULL_FACE);
    ///  glMatrixMode(GL_PROJECTION), glFrustum(-0.1, 0.1, -0.1, 0.1, 0.1, 10), glMatrixMode(GL_MODELVIEW);
    /// +glTranslatef(0, 0, -4);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLE_STRIP, 0, 6); }
    /// ```
    /// > culled: the camera is inside the shape
    "all-faces-culled": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Gate(Gate::Culling))?;
    let mut message = format!("{} culled", primitives(probed, Some(Fate::InView), "is/are"));
    let mirror = probed.evidence.mirror.as_ref();
    if let Some(mirror) = mirror {
        message += &format!(": {} mirrors it, which reverses its winding", mirror.input);
    }
    let is_inside = mirror.is_none() && probed.evidence.positions.as_ref().is_some_and(|it| it.enclose_camera());
    if is_inside {
        message += ": the camera is inside the shape";
    }
    let (front, mode) = (probed.uint(GL_FRONT_FACE)?, probed.uint(GL_CULL_FACE_MODE)?);
    let other = name(if front == GL_CCW { GL_CW } else { GL_CCW });
    let (note, help) = match probed.culls_clockwise() {
        None => ("glCullFace(GL_FRONT_AND_BACK) culls every face".to_owned(), "call glCullFace(GL_BACK)".to_owned()),
        Some(clockwise) => (
            format!(
                "the triangles are wound {} on screen, the front face is {}, and {} faces are culled",
                if clockwise { "clockwise" } else { "counter-clockwise" },
                name(front),
                name(mode)
            ),
            match (mirror, mode) {
                (Some(_), _) => format!("call glFrontFace({other}) for mirrored draws, or turn culling off for them"),
                (None, GL_FRONT) => "call glCullFace(GL_BACK) before this draw".to_owned(),
                (None, _) if is_inside => format!(
                    "move the camera out of it, or make it smaller; for a sky or a room, call glFrontFace({other})"
                ),
                (None, _) => format!("reverse the vertex order, or call glFrontFace({other})"),
            },
        ),
    };
    let mut diagnosis =
        Diagnosis::new(message).note(note).related(probed.switched(GL_CULL_FACE), "culling enabled here");
    for (uniform, matrix) in probed.placing_matrices().into_iter().filter(|_| mirror.is_none()) {
        if let Some(effect) = reversal(&matrix) {
            diagnosis =
                diagnosis.note(format!("{uniform} {effect}")).related(uniform.set_by(), format!("{uniform} set here"));
        }
    }
    diagnosis
        .related(mirror.and_then(|mirror| mirror.set_by.as_ref()), "mirrored here")
        .related(probed.history.last(Family::CullFace), "culled side chosen here")
        .related(probed.history.last(Family::FrontFace), "front face chosen here")
        .label(relaxed_label(probed, "with culling off"))
        .help(help)
        .on(match mirror {
            Some(_) => Grounds::Specific,
            None if mode != GL_BACK => Grounds::State,
            None => Grounds::Passing,
        })
}

/// How a matrix reverses the winding of what lies in the plane of x and y, if it plainly does.
fn reversal(matrix: &Matrix) -> Option<&'static str> {
    let length = |column| (0..3).map(|row| matrix.at(column, row).powi(2)).sum::<f32>().sqrt();
    let is_even = (1..3).all(|column| (length(column) / length(0) - 1.0).abs() < 1e-3);
    let keeps_z_apart = (0..2).all(|axis| matrix.at(axis, 2) == 0.0 && matrix.at(axis, 3) == 0.0);
    match matrix.at(0, 0) * matrix.at(1, 1) - matrix.at(0, 1) * matrix.at(1, 0) {
        0.0.. => None,
        _ if matrix.is_affine() && is_even && matrix.determinant() > 0.0 => {
            Some("turns the shape round, away from the camera")
        }
        _ => keeps_z_apart.then_some("flips x or y, which reverses the winding"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_is_not_said_to_flip() {
        let says = |values: [f32; 9]| reversal(&Matrix::new(3, 3, &values)).and_then(|it| it.split(' ').next());
        let (sin, cos) = 2.5_f32.sin_cos();
        assert_eq!(says([cos, 0.0, -sin, 0.0, 1.0, 0.0, sin, 0.0, cos]), Some("turns"));
        assert_eq!(says([cos, 0.0, -sin, 0.0, 3.0, 0.0, sin, 0.0, cos]), None);
        assert_eq!(says([cos, sin, 0.0, -sin, cos, 0.0, 0.0, 0.0, 1.0]), None);
        assert_eq!(says([0.01, 0.0, 0.0, 0.0, -0.02, 0.0, 0.0, 0.0, -1.0]), Some("flips"));
    }
}
