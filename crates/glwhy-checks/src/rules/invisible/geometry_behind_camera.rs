use super::prelude::*;

rule! {
    /// The window is blank, because the draw is behind the camera.
    ///
    /// GL's camera looks along -z. To step back from a model, the view matrix moves the model by a negative z.
    ///
    /// ## Fix
    /// Turn round the sign of the move along z, or point the camera at the model.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glMatrixMode(GL_PROJECTION);
    ///  glFrustum(-0.5, 0.5, -0.5, 0.5, 1, 20);
    ///  glMatrixMode(GL_MODELVIEW);
    /// -glTranslatef(0, 0, 4);
    /// +glTranslatef(0, 0, -4);
    ///  EACH_FRAME { glRectf(-1, -1, 1, 1); }
    /// ```
    /// > both triangles of this draw are behind the camera
    "geometry-behind-camera": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let fate = Fate::Behind;
    probed.obstacle.filter(|&it| it == Obstacle::Geometry(fate))?;
    let subject = primitives(probed, Some(fate), "is/are");
    blame_positions(probed, fate, Diagnosis::new(format!("{subject} behind the camera: w is negative")))
        .label("0 pixels")
        .help("the camera looks along -z: move the model to a negative z, or turn the camera towards it")
        .on(Grounds::Geometry)
}
