//! The wrapped loader on Mesa.

use glow::HasContext;
use glwhy::{Capture, Output, Severity};
use glwhy_testkit::{Window, alone, alone_output};
use std::sync::Barrier;
use std::sync::mpsc::channel;

fn wrapped(window: &Window) -> glow::Context {
    unsafe { glow::Context::from_loader_function(glwhy::wrap_loader(|name| window.get_proc_address(name))) }
}

/// Returns its line.
fn make_mistake(gl: &glow::Context) -> u32 {
    unsafe { gl.enable(glow::TRIANGLES) };
    line!() - 1
}

#[test]
fn a_finding_goes_to_standard_error_once_and_the_summary_comes_at_exit() {
    let said = alone_output(&[], || {
        let window = Window::core();
        let gl = wrapped(&window);
        for _ in 0..3 {
            make_mistake(&gl);
            assert_eq!(unsafe { gl.get_error() }, glow::INVALID_ENUM, "the program still reads its error");
            glwhy::end_frame();
        }
    });
    let Some(said) = said else { return };
    assert!(said.starts_with("error[") && said.contains("unsafe { gl.enable(glow::TRIANGLES) };"), "{said}");
    assert!(said.ends_with("\nglwhy: 1 error (3 times) in 3 frames\n") && !said.contains('\x1b'), "{said}");
}

#[test]
fn a_correct_program_hears_nothing() {
    let said = alone_output(&[], || {
        let window = Window::core();
        unsafe { wrapped(&window).clear(glow::COLOR_BUFFER_BIT) };
        glwhy::end_frame();
        glwhy::finish().assert_clean();
    });
    assert_eq!(said.unwrap_or_default(), "");
}

/// Draws three frames of a triangle whose red is this expression.
fn draw_red(expression: &str) {
    let vertex = "const vec2 corners[3] = vec2[](vec2(-1, -1), vec2(3, -1), vec2(-1, 3));
                  void main() { gl_Position = vec4(corners[gl_VertexID], 0.0, 1.0); }";
    let fragment = format!("out vec4 colour; void main() {{ colour = vec4({expression}, 0.5, 0.5, 1.0); }}");
    let window = Window::core();
    let gl = wrapped(&window);
    unsafe {
        let program = gl.create_program().unwrap();
        for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, &fragment)] {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, &format!("#version 330 core\n{source}"));
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        for _ in 0..3 {
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            glwhy::end_frame();
        }
    }
}

#[test]
fn an_undefined_result_is_found_in_a_window_whose_size_is_not_known() {
    let said = alone_output(&[], || draw_red("sqrt(length(gl_FragCoord.xy - vec2(40.5, 10.5)) - 0.5)"));
    let Some(said) = said else { return };
    assert!(said.starts_with("error[shader-argument-outside-domain]"), "{said}");
    assert!(said.contains("at pixel 40,10 from the bottom left") && !said.contains("left out"), "{said}");
}

#[test]
fn a_risky_shader_whose_results_are_defined_hears_nothing() {
    assert_eq!(alone_output(&[], || draw_red("sqrt(gl_FragCoord.x - 0.25)")).unwrap_or_default(), "");
}

#[test]
fn a_callback_takes_the_place_of_standard_error_and_its_panic_goes_no_further() {
    let said = alone_output(&[], || {
        let (window, (sender, heard)) = (Window::core(), channel());
        glwhy::set_output(Output::callback(move |finding| {
            sender.send(finding.clone()).unwrap();
            std::panic::resume_unwind(Box::new(()));
        }));
        let gl = wrapped(&window);
        let line = make_mistake(&gl);
        unsafe { gl.line_width(-1.0) };
        let heard: Vec<_> = heard.try_iter().collect();
        assert_eq!((heard.len(), heard[0].severity()), (2, Severity::Error));
        assert_eq!(heard[0].location(), Some(("tests/it/wrapped.rs", line)));
        assert_eq!(glwhy::finish().len(), 2);
    });
    assert_eq!(said.unwrap_or_default(), "");
}

#[test]
fn switched_off_it_gives_the_drivers_own_pointers() {
    let is_own = || {
        let window = Window::core();
        unsafe {
            glwhy::wrap_loader(|name| window.get_proc_address(name))("glClear") == window.get_proc_address("glClear")
        }
    };
    alone(&[], || {
        assert!(!is_own());
        glwhy::set_enabled(false);
        assert!(is_own());
    });
    alone(&[("GLWHY", "off")], || {
        glwhy::set_enabled(true);
        assert!(is_own());
    });
    alone(&[("GLWHY_RUN_FOLDER", "left over, with nothing preloaded")], || assert!(!is_own()));
}

#[test]
fn what_the_loader_lacks_stays_null_and_unknown_names_pass_through() {
    alone(&[], || {
        let window = Window::core();
        let real = |name: &str| if name == "glBindBuffer" { std::ptr::null() } else { window.get_proc_address(name) };
        let mut loader = unsafe { glwhy::wrap_loader(real) };
        assert!(loader("glBindBuffer").is_null());
        assert_eq!(loader("eglSwapBuffers"), window.get_proc_address("eglSwapBuffers"));
    });
}

#[test]
fn wrapping_twice_reports_once() {
    alone(&[], || {
        let window = Window::core();
        let loader = unsafe { glwhy::wrap_loader(glwhy::wrap_loader(|name| window.get_proc_address(name))) };
        make_mistake(&unsafe { glow::Context::from_loader_function(loader) });
        assert_eq!(glwhy::finish().iter().map(glwhy::Finding::count).collect::<Vec<_>>(), [1]);
    });
}

#[test]
fn parallel_captures_each_get_their_own_even_of_one_mistake() {
    alone(&[], || {
        let barrier = Barrier::new(3);
        let test = |times: u64| {
            let window = Window::core();
            let (gl, capture) = (wrapped(&window), Capture::start());
            barrier.wait();
            (0..times).for_each(|_| _ = make_mistake(&gl));
            barrier.wait();
            let counts: Vec<_> = capture.finish().iter().map(glwhy::Finding::count).collect();
            assert_eq!(counts, Vec::from_iter((times > 0).then_some(times)));
        };
        // A scope alone does not wait for a thread's destructors, and libglvnd's crash if they run during exit.
        std::thread::scope(|scope| {
            for thread in [0, 2, 5].map(|times| scope.spawn(move || test(times))) {
                thread.join().unwrap();
            }
        });
    });
}

#[test]
fn a_capture_gets_an_old_mistake_only_if_it_is_made_again() {
    alone(&[], || {
        let window = Window::core();
        let gl = wrapped(&window);
        for times in [1, 0, 1] {
            let capture = Capture::start();
            (0..times).for_each(|_| _ = make_mistake(&gl));
            let findings = capture.finish();
            assert_eq!((findings.len(), findings.is_clean()), (times, times == 0));
            assert_eq!(std::panic::catch_unwind(|| findings.assert_clean()).is_ok(), times == 0);
        }
    });
}

#[test]
fn each_context_is_watched_once_the_switch_is_told() {
    alone(&[], || {
        let first = Window::core();
        let gl = wrapped(&first);
        unsafe { gl.line_width(-1.0) };
        let second = Window::core();
        glwhy::switched_context();
        assert_eq!(unsafe { gl.get_error() }, 0, "the first context's error is its own");
        make_mistake(&gl);
        glwhy::destroying_context();
        drop(second);
        glwhy::end_frame();
        first.make_current();
        glwhy::switched_context();
        assert_eq!(unsafe { gl.get_error() }, glow::INVALID_VALUE);
        assert_eq!(glwhy::finish().len(), 2);
    });
}

#[test]
fn switches_that_are_not_told_are_noticed() {
    alone(&[], || {
        let windows = [Window::core(), Window::core()];
        let gl = wrapped(&windows[1]);
        unsafe { gl.flush() };
        for window in windows.iter().cycle().take(20) {
            window.make_current();
            make_mistake(&gl);
        }
        windows[1].release();
        unsafe { gl.clear(glow::COLOR_BUFFER_BIT) };
        let findings = glwhy::finish();
        assert_eq!((findings[0].count(), findings[1].rule()), (20, "no-current-context"), "{findings}");
    });
}

#[test]
fn a_new_context_with_an_old_ones_handle_is_watched() {
    alone(&[], || {
        // The allocator soon gives a context the address of one that is gone.
        for _ in 0..10 {
            let window = Window::core();
            make_mistake(&wrapped(&window));
        }
        assert_eq!(glwhy::finish()[0].count(), 10);
    });
}

#[test]
fn a_context_that_moves_between_threads_stays_watched_and_keeps_its_callback() {
    alone(&[], || {
        use glwhy::debug::{Delivery, Filter};
        let window = Window::core();
        let gl = wrapped(&window);
        let toolkit = unsafe { glwhy::Context::load(glwhy::wrap_loader(|name| window.get_proc_address(name))) };
        let queue = toolkit.unwrap().queue_messages(Delivery::Synchronous, Filter::all(), 100).unwrap();
        let visit = || {
            window.make_current();
            make_mistake(&gl);
            window.release();
        };
        window.release();
        std::thread::scope(|scope| scope.spawn(visit).join().unwrap());
        visit();
        assert_eq!((glwhy::finish()[0].count(), queue.drain().messages.len()), (2, 2));
    });
}

#[test]
fn the_toolkit_works_through_a_wrapped_loader_and_feeds_its_findings() {
    alone(&[], || {
        use glwhy::debug::{Delivery, Filter, Type};
        let window = Window::core();
        let gl = wrapped(&window);
        let toolkit =
            unsafe { glwhy::Context::load(glwhy::wrap_loader(|name| window.get_proc_address(name))) }.unwrap();
        let queue = toolkit.queue_messages(Delivery::Synchronous, Filter::all(), 10).unwrap();
        let group = toolkit.group("shadow pass").unwrap();
        make_mistake(&gl);
        drop(group);
        let heard: Vec<_> = queue.drain().messages.iter().map(|message| message.ty).collect();
        assert_eq!(heard, [Type::PUSH_GROUP, Type::ERROR, Type::POP_GROUP]);
        assert_eq!(toolkit.drain_errors().unwrap().codes().len(), 1);
        drop(queue);
        unsafe { gl.line_width(-1.0) };
        let findings = glwhy::finish();
        assert!(findings.len() == 2 && findings[0].to_string().contains("shadow pass"), "{findings}");
    });
}

#[test]
fn findings_reach_log_and_tracing() {
    struct Printer;
    impl log::Log for Printer {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            eprintln!("{} {}: {}", record.level(), record.target(), record.args());
        }
        fn flush(&self) {}
    }
    // With no subscriber, `tracing` hands its events to `log`, fields last.
    for name in ["Log", "Tracing"] {
        let said = alone_output(&[("OUTPUT", name)], || {
            log::set_logger(&Printer).unwrap();
            log::set_max_level(log::LevelFilter::Warn);
            glwhy::set_output(if name == "Log" { Output::Log } else { Output::Tracing });
            let window = Window::core();
            make_mistake(&wrapped(&window));
        });
        let Some(said) = said else { continue };
        assert!(said.starts_with("ERROR glwhy: error["), "{said}");
        assert_eq!(said.contains("file=\"tests/it/wrapped.rs\""), name == "Tracing", "{said}");
    }
}
