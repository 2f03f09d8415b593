//! Draws a triangle with one planted mistake, which glwhy shows at its line. Run it with `cargo run -p triangle`.

use glow::HasContext;
// Stands in for glutin, GLFW or SDL, so that the example needs no screen.
use glwhy_testkit::Window;

const VERTEX: &str = "#version 330 core
const vec2 corners[3] = vec2[](vec2(-0.8, -0.8), vec2(0.8, -0.8), vec2(0.0, 0.8));
void main() { gl_Position = vec4(corners[gl_VertexID], 0.0, 1.0); }
";

const FRAGMENT: &str = "#version 330 core
uniform float brightness;
out vec4 colour;
void main() { colour = vec4(0.2 + brightness, 0.2, 0.2, 1.0); }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let window = Window::core();
    let loader = |name: &str| window.get_proc_address(name);
    unsafe {
        // The one line that glwhy needs.
        let gl = glow::Context::from_loader_function(glwhy::wrap_loader(loader));

        let program = gl.create_program()?;
        for (stage, source) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, FRAGMENT)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        let brightness = gl.get_uniform_location(program, "brightness");
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));

        for _ in 0..60 {
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.uniform_1_i32(brightness.as_ref(), 1); // The mistake
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            glwhy::end_frame(); // Optional.
        }
    }
    Ok(())
}
