use crate::{Real, mesa, real};
use glwhy::debug::{Delivery, Filter, Type};
use glwhy::{Error, Object};
use glwhy_gl::consts::*;
use glwhy_testkit::{Request, alone};

fn depth(real: &Real) -> i32 {
    unsafe { real.gl.integer(GL_DEBUG_GROUP_STACK_DEPTH) }
}

#[test]
fn a_label_needs_an_object_and_fits_the_limit() {
    for (variables, request) in [(&[][..], Request::Core), (mesa::ES_2, Request::Es)] {
        alone(variables, || {
            let real = real(request);
            let (toolkit, mut name) = (&real.toolkit, 0);
            unsafe { real.gl.GenBuffers(1, &mut name) };
            let buffer = Object::Buffer(name);
            // Mesa would take this label, and lose it at the bind.
            assert_eq!(toolkit.set_label(buffer, "early"), Err(Error::NoSuchObject(buffer)));
            unsafe { real.gl.BindBuffer(GL_ARRAY_BUFFER, name) };
            let longest = "é".repeat(127) + "x";
            toolkit.set_label(buffer, &longest).unwrap();
            let refusal = toolkit.set_label(buffer, &"é".repeat(128));
            assert!(matches!(refusal, Err(Error::TooLong { length: 256, limit: 255, .. })));
            assert_eq!(toolkit.label(buffer), Ok(longest));
            toolkit.set_label(buffer, "").unwrap();
            assert_eq!(toolkit.label(buffer).unwrap(), "");
            real.assert_no_gl_error();
        });
    }
}

#[test]
fn every_kind_of_object_takes_a_label() {
    let real = real(Request::Core);
    let gl = &real.gl;
    let made = |create: &dyn Fn(*mut u32)| {
        let mut name = 0;
        create(&mut name);
        name
    };
    let objects = unsafe {
        [
            Object::Buffer(made(&|name| gl.CreateBuffers(1, name))),
            Object::Framebuffer(made(&|name| gl.CreateFramebuffers(1, name))),
            Object::Pipeline(made(&|name| gl.CreateProgramPipelines(1, name))),
            Object::Program(gl.CreateProgram()),
            Object::Query(made(&|name| gl.CreateQueries(GL_SAMPLES_PASSED, 1, name))),
            Object::Renderbuffer(made(&|name| gl.CreateRenderbuffers(1, name))),
            Object::Sampler(made(&|name| gl.CreateSamplers(1, name))),
            Object::Shader(gl.CreateShader(GL_VERTEX_SHADER)),
            Object::Texture(made(&|name| gl.CreateTextures(GL_TEXTURE_2D, 1, name))),
            Object::TransformFeedback(made(&|name| gl.CreateTransformFeedbacks(1, name))),
            Object::VertexArray(made(&|name| gl.CreateVertexArrays(1, name))),
        ]
    };
    objects.iter().for_each(|&object| real.toolkit.set_label(object, &object.to_string()).unwrap());
    objects.iter().for_each(|&object| assert_eq!(real.toolkit.label(object), Ok(object.to_string())));
    real.assert_no_gl_error();
}

#[test]
fn groups_close_on_drop_also_in_a_panic() {
    let real = real(Request::Core);
    let queue = real.toolkit.queue_messages(Delivery::Synchronous, Filter::all(), 10).unwrap();
    let unwound = std::panic::catch_unwind(|| {
        let _pass = real.toolkit.group("pass").unwrap();
        real.toolkit.marker("here").unwrap();
        std::panic::resume_unwind(Box::new(()));
    });
    assert!(unwound.is_err());
    let heard: Vec<_> = queue.drain().messages.into_iter().map(|message| (message.ty, message.text)).collect();
    let expected = [(Type::PUSH_GROUP, "pass"), (Type::MARKER, "here"), (Type::POP_GROUP, "pass")];
    assert_eq!(heard, expected.map(|(ty, text)| (ty, text.to_owned())));
}

#[test]
fn groups_stay_within_the_limits_counting_the_programs_own() {
    let real = real(Request::Core);
    unsafe { real.gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, c"own".as_ptr()) };
    assert!(matches!(real.toolkit.group(&"x".repeat(4096)), Err(Error::TooLong { .. })));
    let groups: Vec<_> = (0..62).map(|_| real.toolkit.group("deep").unwrap()).collect();
    assert!(matches!(real.toolkit.group("too deep"), Err(Error::TooDeep { limit: 63, .. })));
    drop(groups);
    assert_eq!(depth(&real), 2);
    real.assert_no_gl_error();
}

#[test]
fn a_guard_closes_nothing_that_is_not_there_or_not_its_contexts() {
    let first = real(Request::Core);
    let closed_by_hand = first.toolkit.group("closed by hand").unwrap();
    unsafe { first.gl.PopDebugGroup() };
    drop(closed_by_hand);
    first.assert_no_gl_error();

    let left_behind = first.toolkit.group("left behind").unwrap();
    let second = real(Request::Core);
    let _open = second.toolkit.group("open").unwrap();
    drop(left_behind);
    assert_eq!(depth(&second), 2);
}
