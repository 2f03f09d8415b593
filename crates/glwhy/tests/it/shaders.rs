use crate::{Real, real};
use glwhy::{Error, Object, Severity};
use glwhy_gl::consts::*;
use glwhy_testkit::{Request, alone};

const VERSION: &str = "#version 330 core\n";
const VERTEX: &str = "out vec2 uv;\nvoid main() { uv = vec2(0); gl_Position = vec4(0); }\n";
const FRAGMENT: &str = "in vec2 uv;\nout vec4 colour;\nvoid main() { colour = uv.xyxy; }\n";
const BROKEN: &str = "out vec4 colour;\nvoid main() { colour = missing; }\n";

fn shader(real: &Real, stage: u32, body: &str) -> u32 {
    let shader = unsafe { real.gl.CreateShader(stage) };
    real.toolkit.compile(shader, &[VERSION, body]).ok();
    shader
}

fn program(real: &Real, fragment: &str) -> u32 {
    unsafe {
        let program = real.gl.CreateProgram();
        real.gl.AttachShader(program, shader(real, GL_VERTEX_SHADER, VERTEX));
        real.gl.AttachShader(program, shader(real, GL_FRAGMENT_SHADER, fragment));
        program
    }
}

#[test]
fn a_new_shader_has_an_empty_log_and_has_not_compiled() {
    let real = real(Request::Core);
    let status = real.toolkit.compile_status(unsafe { real.gl.CreateShader(GL_VERTEX_SHADER) }).unwrap();
    assert_eq!((status.succeeded, status.log.as_str()), (false, ""));
}

#[test]
#[cfg_attr(windows, ignore = "Wine does not hand Mesa the variables of a child process")]
fn a_success_may_carry_warnings() {
    alone(&[("MESA_SHADER_CACHE_DISABLE", "true")], || {
        let real = real(Request::Core);
        let shader = unsafe { real.gl.CreateShader(GL_FRAGMENT_SHADER) };
        let body = "out vec4 colour;\nvoid main() { vec4 unset; colour = unset; }\n";
        let warnings = real.toolkit.compile(shader, &[VERSION, body]).unwrap();
        assert!(warnings.len() == 1 && warnings[0].severity() < Severity::Error, "{warnings}");
        let status = real.toolkit.compile_status(shader).unwrap();
        assert!(status.succeeded && status.log.contains("unset"), "{status:?}");
    });
}

#[test]
fn a_long_log_is_whole() {
    let real = real(Request::Core);
    let statements: String = (0..300).map(|n| format!("missing_{n};\n")).collect();
    let shader = shader(&real, GL_VERTEX_SHADER, &format!("void main() {{ {statements} }}"));
    assert!(real.toolkit.info_log(Object::Shader(shader)).unwrap().ends_with("`missing_299' undeclared\n"));
}

#[test]
fn a_buffer_is_filled_exactly_as_the_driver_fills_it() {
    let real = real(Request::Core);
    for shader in [shader(&real, GL_FRAGMENT_SHADER, BROKEN), unsafe { real.gl.CreateShader(GL_VERTEX_SHADER) }] {
        for size in 0..200 {
            let (mut ours, mut drivers, mut length) = ([0xAA_u8; 200], [0xAA_u8; 200], 0);
            let written = real.toolkit.info_log_into(Object::Shader(shader), &mut ours[..size]).unwrap();
            unsafe { real.gl.GetShaderInfoLog(shader, size as i32, &mut length, drivers.as_mut_ptr().cast()) };
            assert_eq!((written, ours), (length as usize, drivers), "size {size}");
        }
    }
}

#[test]
fn a_wrong_name_and_a_wrong_kind_are_told_apart_and_raise_no_gl_error() {
    let real = real(Request::Core);
    let program = unsafe { real.gl.CreateProgram() };
    for object in [Object::Shader(99), Object::Program(0), Object::Pipeline(99)] {
        assert_eq!(real.toolkit.info_log(object), Err(Error::NoSuchObject(object)));
    }
    let error = real.toolkit.compile(program, &[VERSION]).unwrap_err();
    assert_eq!(error.to_string(), format!("shader {program} does not exist: that name belongs to program {program}"));
    assert!(matches!(real.toolkit.info_log(Object::Buffer(1)), Err(Error::InvalidArgument(_))));
    real.assert_no_gl_error();
}

#[test]
fn link_and_validation_have_statuses_of_their_own() {
    let real = real(Request::Core);
    let samplers = "uniform sampler2D a;\nuniform samplerCube b;\nout vec4 colour;\n\
                    void main() { colour = texture(a, vec2(0)) + texture(b, vec3(1)); }\n";
    let (good, clashing) = (program(&real, FRAGMENT), program(&real, samplers));
    assert!(!real.toolkit.link_status(good).unwrap().succeeded);
    assert!(real.toolkit.link(good).unwrap().is_empty() && real.toolkit.link(clashing).is_ok());
    assert!(real.toolkit.validate(Object::Program(good)).unwrap().succeeded);
    let validation = real.toolkit.validate(Object::Program(clashing)).unwrap();
    assert!(!validation.succeeded && validation.log.contains("sampler"), "{validation:?}");
    assert!(real.toolkit.link_status(clashing).unwrap().succeeded);

    let mut pipeline = 0;
    unsafe { real.gl.CreateProgramPipelines(1, &mut pipeline) };
    assert!(!real.toolkit.validate(Object::Pipeline(pipeline)).unwrap().succeeded);
    real.assert_no_gl_error();
}

#[test]
fn a_failed_compile_prints_the_glsl_line_and_the_callers() {
    let real = real(Request::Core);
    let shader = unsafe { real.gl.CreateShader(GL_FRAGMENT_SHADER) };
    real.toolkit.set_label(Object::Shader(shader), "sky").unwrap();
    let (result, line) = (real.toolkit.compile(shader, &[VERSION, BROKEN]), line!());
    let Err(Error::Shader(findings)) = result else { panic!("{result:?}") };
    let [finding] = &findings[..] else { panic!("{findings}") };
    assert!(finding.message().starts_with(&format!("fragment shader {shader} \"sky\" does not compile")), "{finding}");
    assert!(finding.location().is_some_and(|at| at.0.ends_with("shaders.rs") && at.1 == line), "{finding}");
    assert!(finding.to_string().contains("| void main() { colour = missing; }"), "{finding}");
    assert!(!finding.to_json().contains("glwhy::"), "the stack starts at the caller");
}

#[test]
fn a_failed_link_names_its_cause() {
    let real = real(Request::Core);
    let message = |fragment: &str| real.toolkit.link(program(&real, fragment)).unwrap_err().to_string();
    let mismatch = message(&FRAGMENT.replace("in vec2", "in vec3"));
    assert!(mismatch.contains("does not link") && mismatch.contains("in vec3 uv;"), "{mismatch}");
    let broken = message(BROKEN);
    assert!(broken.contains("does not compile") && !broken.contains("does not link"), "{broken}");
}
