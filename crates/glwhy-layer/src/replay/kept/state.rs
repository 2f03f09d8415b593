//! The state that an event ran with: reading it, describing it, and putting it back in force.

use super::description::Description;
use super::pieces::*;
use crate::replay::undo::Undo;
use glwhy_checks::history::Moment;
use glwhy_checks::{Past, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::{name, name_in};
use glwhy_gl::{Api, Family, Func};
use glwhy_report::capture::InputKind;
use glwhy_report::{numbers, value_text};

#[derive(Clone, Copy)]
enum Piece {
    Switch(u32),
    Row(&'static Row),
    /// For a draw buffer after the first.
    Indexed(&'static Row, u32),
    /// By family, light or clip plane or 0, and name.
    Parameter(Family, u32, u32),
    /// An index into [`MATRICES`].
    Matrix(usize),
}

#[derive(Default)]
pub struct State {
    pieces: Vec<(Piece, Vec<f64>, Option<Moment>)>,
}

/// `None` for a row that is the same for all draw buffers, or that no call has set for one alone.
fn read_indexed(view: &View, row: &Row, index: u32) -> Option<(Vec<f64>, Option<Moment>)> {
    use Family::*;
    let is_indexed = |it: &&Family| {
        matches!(it, ColorMaski | BlendFunci | BlendFuncSeparatei | BlendEquationi | BlendEquationSeparatei)
    };
    row.setters.iter().filter(is_indexed).find_map(|&it| view.history.last(it))?;
    let (names, parts) = row.names;
    let read =
        |&name: &u32| Some(view.ask(Func::GetIntegeri_v, &[name, index])?.ints::<4>().map(f64::from)[..parts].to_vec());
    Some((
        names.iter().map(read).collect::<Option<Vec<_>>>()?.concat(),
        view.history.last_of(row.setters).map(Moment::from),
    ))
}

fn read_row(view: &View, row: &Row) -> Option<Vec<f64>> {
    let (names, parts) = row.names;
    let mut values = Vec::new();
    for &name in Some(names).filter(|it| view.profile().offers_enum(it[0]))? {
        values.extend(
            &match row.form {
                Form::Floats => view.floats::<4>(name)?.map(f64::from),
                Form::Masks => view.ints::<4>(name)?.map(|it| if it == i32::MAX { 255.0 } else { (it & 0xFF).into() }),
                _ => view.ints::<4>(name)?.map(f64::from),
            }[..parts],
        );
    }
    Some(values)
}

/// The call that a setter's value holds by: the setter, or a `glPopAttrib` that has undone it.
fn in_force(view: &View, set: Option<Moment>) -> Option<Moment> {
    let [push, pop] = [Family::PushAttrib, Family::PopAttrib].map(|it| view.history.last(it));
    let is_undone = |(push, pop): (&Past, &Past)| set.is_some_and(|set| (push.order..pop.order).contains(&set.order));
    if push.zip(pop).is_some_and(is_undone) { pop.map(Moment::from) } else { set }
}

/// Sets a row until the undo ends.
pub fn force(undo: &mut Undo, view: &View, row: &'static Row, values: &[f64]) {
    let gl = undo.gl;
    // A switch that the context turns out to lack leaves an error, which would spoil the question.
    undo.is_accepted();
    if let Some((set, old)) = row.set.zip(read_row(view, row)).filter(|(_, old)| old != values) {
        // SAFETY: `Undo`'s promise.
        unsafe { set(gl, values) };
        // SAFETY: as above.
        undo.later(move || unsafe { set(gl, &old) });
    }
}

impl State {
    /// What bears on a clear of these buffers. With no bits, what bears on a blit.
    pub fn of_transfer(view: &View, bits: u32, uses_clear_values: bool) -> Self {
        let mut state = Self::default();
        state.add_switches(view, [GL_SCISSOR_TEST, GL_FRAMEBUFFER_SRGB, GL_RASTERIZER_DISCARD]);
        state.add_rows(view, [&SCISSOR_BOX]);
        let masks = [
            (GL_COLOR_BUFFER_BIT, &COLOUR_MASK),
            (GL_DEPTH_BUFFER_BIT, &DEPTH_MASK),
            (GL_STENCIL_BUFFER_BIT, &STENCIL_MASK),
        ];
        for ((_, mask), value) in masks.into_iter().zip(&CLEAR_VALUES).filter(|((bit, _), _)| bits & bit != 0) {
            state.add_rows(view, [mask].into_iter().chain(uses_clear_values.then_some(value)));
        }
        state
    }

    /// What bears on `glDrawPixels` and its like.
    pub fn of_pixels(view: &View) -> Self {
        let mut state = Self::default();
        state.add_switches(view, LIFTED_SWITCHES);
        state.add_rows(
            view,
            RASTER_ROWS
                .iter()
                .chain([&SCISSOR_BOX, &COLOUR_MASK])
                .chain(DRAW_ROWS.iter().filter(|it| it.set.is_none())),
        );
        state
    }

    /// `mentions` tells whether the draw has fixed function in it, or a shader that names something so.
    pub fn of_draw(view: &View, mentions: impl Fn(&[&str]) -> bool) -> Self {
        let mut state = Self::default();
        state.add_switches(view, LIFTED_SWITCHES.into_iter().chain(REPEATED_SWITCHES));
        let own =
            [&VIEWPORT, &SCISSOR_BOX, &CULLED_FACE, &FRONT_FACE, &POINT_SIZE, &COLOUR_MASK, &DEPTH_MASK, &STENCIL_MASK];
        state.add_rows(view, own.into_iter().chain(&DRAW_ROWS));
        let buffers = (0..).zip(view.draw_framebuffer().draw_buffers().unwrap_or_default()).skip(1);
        for (index, _) in buffers.filter(|it| it.1 != GL_NONE) {
            for row in [&COLOUR_MASK].into_iter().chain(&DRAW_ROWS) {
                state.pieces.extend(
                    read_indexed(view, row, index).map(|(values, set)| (Piece::Indexed(row, index), values, set)),
                );
            }
        }
        if view.profile().api == Api::Compatibility {
            state.add_fixed_function(view, mentions);
        }
        state
    }

    fn add_switches(&mut self, view: &View, capabilities: impl IntoIterator<Item = u32>) {
        for capability in capabilities.into_iter().filter(|&it| view.profile().offers_enum(it)) {
            let set = in_force(view, view.switched(capability).map(Moment::from));
            let is_on = view.driver.test(Scope::Current, Func::IsEnabled, &[capability]);
            self.pieces.extend(is_on.map(|it| (Piece::Switch(capability), vec![it.into()], set)));
        }
    }

    fn add_rows(&mut self, view: &View, rows: impl IntoIterator<Item = &'static Row>) {
        for row in rows {
            if let Some(values) = (row.needs == 0 || self.is_on(row.needs)).then(|| read_row(view, row)).flatten() {
                self.pieces.push((
                    Piece::Row(row),
                    values,
                    in_force(view, view.history.last_of(row.setters).map(Moment::from)),
                ));
            }
        }
    }

    fn add_fixed_function(&mut self, view: &View, mentions: impl Fn(&[&str]) -> bool) {
        use Family::*;
        let is_fixed = mentions(&[]);
        self.add_switches(view, is_fixed.then_some(GL_TEXTURE_2D));
        let is_read =
            |capability, state: &Self, words: &[&str]| if is_fixed { state.is_on(capability) } else { mentions(words) };
        let is_lit = is_read(GL_LIGHTING, self, &["gl_Light", "gl_Front", "gl_Back"]);
        let setter = |key| view.history.setters.parameters.get(&key).copied();
        for (family, names) in PARAMETERS {
            let is_used = |&light: &u32| {
                light == GL_LIGHT0 || self.is_on(light) || names.iter().any(|it| setter((Light, light, it.0)).is_some())
            };
            let objects: Vec<_> = match family {
                Light if is_lit => (GL_LIGHT0..=GL_LIGHT7).filter(is_used).collect(),
                Material | LightModel if is_lit => vec![0],
                Fog if is_read(GL_FOG, self, &["gl_Fog"]) => vec![0],
                TexEnv if is_fixed => vec![0],
                _ => continue,
            };
            for (object, &(name, parts)) in objects.into_iter().flat_map(|it| names.iter().map(move |name| (it, name)))
            {
                let answer = match family {
                    Light => view.ask(Func::GetLightfv, &[object, name]),
                    Material => view.ask(Func::GetMaterialfv, &[GL_FRONT, name]),
                    TexEnv => view.driver.ask(Scope::Unit(0), Func::GetTexEnvfv, &[GL_TEXTURE_ENV, name]),
                    _ => view.ask(Func::GetFloatv, &[name]),
                };
                let values = answer.map(|it| it.floats::<4>().map(f64::from)[..parts].to_vec());
                self.pieces.extend(
                    values.map(|it| (Piece::Parameter(family, object, name), it, setter((family, object, name)))),
                );
            }
        }
        for plane in GL_CLIP_PLANE0..=GL_CLIP_PLANE5 {
            if let Some(answer) = self.is_on(plane).then(|| view.ask(Func::GetClipPlane, &[plane])).flatten() {
                let doubles =
                    answer.0[..8].chunks(2).map(|it| f64::from_bits(u64::from(it[0]) | u64::from(it[1]) << 32));
                self.pieces.push((
                    Piece::Parameter(ClipPlane, plane, 0),
                    doubles.collect(),
                    setter((ClipPlane, plane, 0)),
                ));
            }
        }
        for (at, (mode, name, _)) in MATRICES
            .into_iter()
            .enumerate()
            .filter(|_| mentions(&["gl_ModelView", "gl_Projection", "gl_NormalM", "gl_TextureM", "ftransform"]))
        {
            let last = view.history.setters.matrices.get(&mode).and_then(|it| it.last()?.last());
            let values =
                view.driver.ask(Scope::Unit(0), Func::GetFloatv, &[name]).map(|it| it.floats::<16>().map(f64::from));
            self.pieces.extend(values.map(|it| (Piece::Matrix(at), it.to_vec(), last.map(|it| it.moment))));
        }
    }

    fn find(&self, name: u32) -> Option<(&[f64], Option<Moment>)> {
        self.pieces.iter().find_map(|(piece, values, set)| match *piece {
            Piece::Switch(capability) if capability == name => Some((&values[..], *set)),
            Piece::Row(Row { names: (names, parts), .. }) => {
                Some((values.chunks(*parts).nth(names.iter().position(|&it| it == name)?)?, *set))
            }
            _ => None,
        })
    }

    /// By a name of `glGet`. Empty where the context lacks it, or it had no effect.
    pub fn values(&self, name: u32) -> &[f64] {
        self.find(name).map_or(&[], |it| it.0)
    }

    pub fn uint(&self, name: u32) -> u32 {
        self.values(name).first().map_or(0, |&it| it as u32)
    }

    pub fn is_on(&self, capability: u32) -> bool {
        self.uint(capability) != 0
    }

    pub fn set_by(&self, name: u32) -> Option<Moment> {
        self.find(name)?.1
    }

    pub fn describe(&self, description: &mut Description) {
        for (piece, values, set) in &self.pieces {
            let as_enums =
                |group| values.iter().map(|&it| name_in(group, it as u32).to_string()).collect::<Vec<_>>().join(", ");
            let (title, text) = match *piece {
                Piece::Switch(capability) => {
                    (name(capability).to_string(), if values[0] == 0.0 { "off" } else { "on" }.to_owned())
                }
                Piece::Row(row) | Piece::Indexed(row, _) => (
                    if let Piece::Indexed(_, at) = piece {
                        format!("{} of draw buffer {at}", row.title)
                    } else {
                        row.title.to_owned()
                    },
                    match row.form {
                        Form::Enums(group) => as_enums(group),
                        Form::Floats => String::new(),
                        Form::Integers | Form::Masks => value_text(&numbers(values.iter().copied()), 1),
                    },
                ),
                Piece::Parameter(family, object, parameter) => {
                    let title = match (family, object, parameter) {
                        (_, plane, 0) => format!("the equation of {}", name(plane)),
                        (Family::Material, ..) => format!("the material's {}", name(parameter)),
                        (_, 0, _) => name(parameter).to_string(),
                        _ => format!("{} of {}", name(parameter), name(object)),
                    };
                    let is_enum = matches!(parameter, GL_FOG_MODE | GL_TEXTURE_ENV_MODE | GL_COMBINE_RGB);
                    (title, if is_enum { as_enums(glwhy_gl::Group::TextureEnvMode) } else { String::new() })
                }
                Piece::Matrix(at) => {
                    let (mode, _, title) = MATRICES[at];
                    let steps = description.view.history.setters.matrices.get(&mode).and_then(|it| it.last());
                    for (number, step) in (1..).zip(steps.into_iter().flatten()) {
                        description
                            .add(InputKind::Uniform, title, &format!("step {number}"), Some(step.moment))
                            .call(step)
                            .means();
                    }
                    description.add(InputKind::Uniform, title, "", *set).floats(values, 4);
                    continue;
                }
            };
            let given = description.add(InputKind::State, &title, "", *set);
            if text.is_empty() {
                given.floats(values, 0)
            } else {
                given.text(text)
            };
        }
    }

    /// Puts in force what decides where the draw lands and what its shaders get, and lifts all tests. `None` if that
    /// could not be taken back.
    pub fn apply(&self, undo: &mut Undo, view: &View) -> Option<()> {
        if view.profile().api == Api::Compatibility {
            self.apply_fixed_function(undo)?;
        }
        LIFTED_SWITCHES.into_iter().for_each(|capability| undo.switch(capability, false));
        for (piece, values, _) in &self.pieces {
            match *piece {
                Piece::Switch(capability) if REPEATED_SWITCHES.contains(&capability) => {
                    undo.switch(capability, values[0] != 0.0)
                }
                Piece::Row(row) => force(undo, view, row, values),
                _ => {}
            }
        }
        undo.is_accepted();
        Some(())
    }

    /// The stacks give back exactly what was there, and what a draw leaves in the current values.
    fn apply_fixed_function(&self, undo: &mut Undo) -> Option<()> {
        let (gl, bits) =
            (undo.gl, GL_CURRENT_BIT | GL_LIGHTING_BIT | GL_FOG_BIT | GL_TRANSFORM_BIT | GL_COLOR_BUFFER_BIT);
        undo.choose_unit(0)?;
        [GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB].into_iter().for_each(|it| undo.switch(it, false));
        // SAFETY: `Undo`'s promise. Each array has as many parts as its parameter.
        unsafe {
            undo.attempt(|| gl.PushAttrib(bits))?;
            undo.later(move || gl.PopAttrib());
            for (mode, ..) in MATRICES {
                gl.MatrixMode(mode);
                undo.attempt(|| gl.PushMatrix())?;
                undo.later(move || {
                    gl.MatrixMode(mode);
                    gl.PopMatrix();
                });
                gl.LoadIdentity();
            }
            gl.Disable(GL_COLOR_MATERIAL);
            gl.AlphaFunc(
                self.uint(GL_ALPHA_TEST_FUNC).max(GL_NEVER),
                self.values(GL_ALPHA_TEST_REF).first().map_or(0.0, |&it| it as f32),
            );
            // Matrices come last, so positions and planes are taken as they are.
            for (piece, values, _) in &self.pieces {
                let floats = || values.iter().map(|&it| it as f32).collect::<Vec<_>>();
                match *piece {
                    Piece::Parameter(Family::Light, light, name) => gl.Lightfv(light, name, floats().as_ptr()),
                    Piece::Parameter(Family::Material, _, name) => {
                        gl.Materialfv(GL_FRONT_AND_BACK, name, floats().as_ptr())
                    }
                    Piece::Parameter(Family::LightModel, _, name) => gl.LightModelfv(name, floats().as_ptr()),
                    Piece::Parameter(Family::Fog, _, name) => gl.Fogfv(name, floats().as_ptr()),
                    Piece::Parameter(Family::ClipPlane, plane, _) => gl.ClipPlane(plane, values.as_ptr()),
                    Piece::Matrix(at) => {
                        gl.MatrixMode(MATRICES[at].0);
                        gl.LoadMatrixf(floats().as_ptr());
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }
}
