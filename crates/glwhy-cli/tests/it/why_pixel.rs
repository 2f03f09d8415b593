//! `--why-pixel`.

use crate::support::{PROGRAMS, Program, Run};
use glwhy_report::Number;
use glwhy_report::capture::EventKind;
use glwhy_report::pixel::{Outcome, Pixel, PixelEvent, Value};

const DRAW: &str = "glDrawArrays(GL_TRIANGLES, 0, 3);";

/// The answer for the centre, which must leave the program as it is.
fn ask(program: &Program, frame: &str) -> (Pixel, Run) {
    let run = program.watch_unchanged(&["--why-pixel", &format!("32,31{frame}")]);
    (run.report.pixels.first().unwrap_or_else(|| panic!("no answer: {}", run.stderr)).clone(), run)
}

fn own_events(pixel: &Pixel) -> Vec<&PixelEvent> {
    pixel.texels[0].events.iter().map(|&it| &pixel.events[it]).collect()
}

fn subject(pixel: &Pixel) -> &PixelEvent {
    &pixel.events[pixel.subject(0).expect("a draw wrote it")]
}

fn value<'e>(event: &'e PixelEvent, name: &str) -> &'e Value {
    event.values.iter().rfind(|it| it.name == name).unwrap_or_else(|| panic!("no `{name}` in {:#?}", event.values))
}

fn line_of(event: &PixelEvent) -> u32 {
    event.location.as_ref().unwrap().line
}

#[track_caller]
fn assert_near(found: &[Number], wanted: &[f64]) {
    let is_near = found.len() >= wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a.0 - b).abs() < 0.01);
    assert!(is_near, "{found:?} is not {wanted:?}");
}

#[test]
fn each_event_says_what_stopped_it_and_who_set_that() {
    let program = Program::drawing(
        "CORE_33",
        &format!(
            r#"GLint cut = glGetUniformLocation(use_colour("uniform bool cut; vec4 shade() {{ if (cut) discard; return vec4(1); }}", "shade()"), "cut");
            glEnable(GL_DEPTH_TEST);
            EACH_FRAME {{
                {DRAW} // wall
                {DRAW}
                glDisable(GL_DEPTH_TEST);
                glUniform1i(cut, 1); {DRAW} glUniform1i(cut, 0);
                glEnable(GL_CULL_FACE), glCullFace(GL_FRONT); {DRAW} glDisable(GL_CULL_FACE);
                glEnable(GL_SCISSOR_TEST);
                glScissor(0, 0, 4, 4); // box
                {DRAW} glDisable(GL_SCISSOR_TEST);
                glEnable(GL_STENCIL_TEST), glStencilFunc(GL_EQUAL, 1, 255); {DRAW} glDisable(GL_STENCIL_TEST);
                glColorMask(0, 0, 0, 0); {DRAW} glColorMask(1, 1, 1, 1);
                glEnable(GL_DEPTH_TEST), print_centre();
            }}"#
        ),
    );
    let (pixel, run) = ask(&program, "");
    let events = own_events(&pixel);
    use Outcome::*;
    let outcomes: Vec<_> = events.iter().map(|it| it.outcome).collect();
    assert_eq!(outcomes, [Wrote, Wrote, Depth, Discarded, Culled, Scissor, Stencil, Masked], "{}", run.stderr);
    assert_eq!((pixel.frame, events[0].kind), (3, EventKind::Clear));
    assert_eq!(events[2].stopped_by.as_ref().unwrap().place.line, Some(program.line_with("// wall")));
    assert_eq!(events[5].set_at.as_ref().unwrap().line, Some(program.line_with("// box")));
}

#[test]
fn values_are_those_of_the_frame_asked_for_in_every_api() {
    for api in ["CORE_33", "CORE_45", "COMPAT_21", "ES_20", "ES_30"] {
        let program = Program::drawing(
            api,
            &format!(
                r#"GLint level = glGetUniformLocation(use_colour("uniform float level;", "vec4(level * 2.0, uv, 1.0)"), "level");
                EACH_FRAME {{
                    glUniform1f(level, 0.1f * frame); // animates
                    {DRAW}
                    glUniform1f(level, 9), print_centre();
                }}"#
            ),
        );
        let (pixel, _) = ask(&program, "@4");
        let draw = subject(&pixel);
        assert_near(&pixel.colour, &[0.6, 0.51, 0.51]);
        assert_near(&value(draw, "level").value, &[0.3]);
        assert_eq!(value(draw, "level").set_at.as_ref().unwrap().line, Some(program.line_with("// animates")), "{api}");
        assert_near(&value(draw, "position").value, &[0.0, 0.8]);
    }
}

#[test]
fn a_pixel_of_the_last_pass_leads_to_the_object_and_its_shadow_map() {
    let program = Program::scene("lit", &[]);
    let (pixel, run) = ask(&program, "");
    assert_eq!(line_of(subject(&pixel)), program.line_with("// crate"), "{}", run.stderr);
    assert_near(&value(subject(&pixel), "tint").value, &[1.0, 0.4, 0.3, 1.0]);
    assert!(subject(&pixel).texels_read().any(|it| pixel.texels[it].is_depth));
    assert!(run.stderr.lines().count() <= 50, "more than a screenful: {}", run.stderr);
    let all = program.glwhy(&["report", "--notes", "report.json"]);
    assert!(all.stdout.contains("gl_Position = ") && !run.stderr.contains("gl_Position = "), "{}", all.stdout);
}

#[test]
fn nan_is_followed_to_where_it_first_appears() {
    let program = Program::scene("lit", &[("max(dot(normalize(facing), toward_sun.xyz), 0.0)", "sqrt(-tint.a)")]);
    let (pixel, _) = ask(&program, "");
    let cause = &pixel.causes[0];
    assert!(cause.message.starts_with("NaN first appears in `diffuse`"), "{}", cause.message);
    assert_eq!(pixel.events[cause.event].values[cause.value.unwrap()].line, program.line_with("float diffuse"));
}

#[test]
fn an_input_that_the_driver_dropped_is_unknown_and_the_colour_is_not() {
    let (pixel, run) = ask(&Program::scene("lit", &[("diffuse * sunlight()", "0.0 * sunlight()")]), "");
    let draw = subject(&pixel);
    assert!(value(draw, "shadows").value.is_empty(), "{}", run.stderr);
    assert_near(&value(draw, "colour").value, &draw.result.iter().map(|it| it.0).collect::<Vec<_>>());
}

#[test]
fn a_black_pixel_leads_to_the_first_zero() {
    let program = Program::drawing(
        "CORE_33",
        &format!(r#"use_colour("uniform vec3 light;", "vec4(vec3(uv, 1.0) * light, 1.0)"); EACH_FRAME {{ {DRAW} }}"#),
    );
    assert!(ask(&program, "").0.causes[0].message.ends_with("the zero first appears in `light`"));
}

#[test]
fn a_uniform_left_by_another_draw_is_named() {
    let program = Program::scene("lit", &[("glUniform4f(tint, 1.0f, 0.4f, 0.3f, 1.0f);", "")]);
    let (pixel, run) = ask(&program, "");
    let floor = format!("`tint` was set for the draw at lit.c:{}", program.line_with("// floor"));
    assert!(pixel.causes[0].message.starts_with(&floor), "{}", run.stderr);
    assert!(ask(&Program::scene("lit", &[]), "").0.causes.iter().all(|it| !it.message.contains("was set for")));
}

#[test]
fn the_instance_or_the_part_of_a_multi_draw_that_covers_the_pixel_is_found() {
    let shaders = r##"use("#version 450\n in vec2 at; flat out float copy; void main() { copy = gl_InstanceID; gl_Position = vec4(at.x + 2 * (copy - 2), at.y, 0, 1); }",
        "#version 450\n flat in float copy; out vec4 colour; void main() { colour = vec4(copy / 4); }");
        buffer(GL_DRAW_INDIRECT_BUFFER, 32, (GLuint[]){3, 1, 0, 0, 3, 4, 0, 0});"##;
    for draw in [
        "glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 4)",
        "glDrawArraysIndirect(GL_TRIANGLES, (void *)16)",
        "glMultiDrawArraysIndirect(GL_TRIANGLES, 0, 2, 0)",
    ] {
        let (pixel, run) =
            ask(&Program::drawing("CORE_45", &format!("{shaders} EACH_FRAME {{ {draw}, print_centre(); }}")), "");
        assert_eq!(own_events(&pixel).len(), 2, "{}", run.stderr);
        assert!(subject(&pixel).primitive.as_ref().unwrap().contains("instance 2"), "{}", run.stderr);
        assert_near(&value(subject(&pixel), "colour").value, &[0.5; 4]);
    }
}

#[test]
fn a_resolved_second_attachment_leads_to_its_draw() {
    let program = Program::drawing(
        "CORE_45",
        &format!(
            r##"GLuint target, images[2];
            glCreateFramebuffers(1, &target), glCreateRenderbuffers(2, images);
            for (int at = 0; at < 2; at++) {{
                glNamedRenderbufferStorageMultisample(images[at], 4, GL_RGBA8, SIZE, SIZE);
                glNamedFramebufferRenderbuffer(target, GL_COLOR_ATTACHMENT0 + at, GL_RENDERBUFFER, images[at]);
            }}
            glNamedFramebufferDrawBuffers(target, 2, (GLenum[]){{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}});
            glNamedFramebufferReadBuffer(target, GL_COLOR_ATTACHMENT1);
            use(VERTEX, "#version 450\n layout(location = 0) out vec4 a; layout(location = 1) out vec4 b; void main() {{ a = vec4(1); b = vec4(0, 0.5, 0, 1); }}");
            EACH_FRAME {{
                glBindFramebuffer(GL_FRAMEBUFFER, target), glClear(GL_COLOR_BUFFER_BIT);
                {DRAW} // object
                glBlitNamedFramebuffer(target, 0, 0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
                glBindFramebuffer(GL_FRAMEBUFFER, 0), print_centre();
            }}"##
        ),
    );
    let (pixel, _) = ask(&program, "");
    assert_eq!(own_events(&pixel).last().unwrap().kind, EventKind::Blit);
    assert_eq!(line_of(subject(&pixel)), program.line_with("// object"));
    assert_near(&subject(&pixel).result, &[0.0, 0.5, 0.0, 1.0]);
    assert_near(&value(subject(&pixel), "b").value, &[0.0, 0.5, 0.0, 1.0]);
}

#[test]
fn a_texel_that_a_dispatch_stored_leads_to_its_invocation() {
    let program = Program::drawing(
        "CORE_45",
        &format!(
            r##"GLuint show = use_textured(), image = texture_2d(8, 8);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
            GLuint fill = use_compute("#version 450\n layout(local_size_x = 4, local_size_y = 4) in; layout(rgba8) writeonly uniform image2D image;\n"
                "void main() {{ float shade = gl_GlobalInvocationID.x / 8.0; imageStore(image, ivec2(gl_GlobalInvocationID), vec4(shade)); }}");
            glBindImageTexture(0, image, 0, 0, 0, GL_WRITE_ONLY, GL_RGBA8);
            EACH_FRAME {{
                glUseProgram(fill), glDispatchCompute(2, 2, 1), glMemoryBarrier(GL_ALL_BARRIER_BITS);
                glUseProgram(show); {DRAW} print_centre();
            }}"##
        ),
    );
    let (pixel, run) = ask(&program, "");
    assert_eq!(subject(&pixel).kind, EventKind::Dispatch, "{}", run.stderr);
    assert_near(&value(subject(&pixel), "shade").value, &[0.5]);
}

#[test]
fn a_buffer_that_a_dispatch_wrote_is_put_down_to_that_dispatch() {
    let program = Program::drawing(
        "CORE_45",
        &format!(
            r##"GLuint show = use(VERTEX, "#version 450\n buffer Shades {{ vec4 shade; }}; out vec4 colour; void main() {{ colour = shade; }}");
            GLuint fill = use_compute("#version 450\n layout(local_size_x = 1) in; buffer Shades {{ vec4 shade; }}; void main() {{ shade = vec4(0.5); }}");
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 16, (float[4]){{0}}));
            EACH_FRAME {{
                glUseProgram(fill), glDispatchCompute(1, 1, 1), glMemoryBarrier(GL_ALL_BARRIER_BITS);
                glUseProgram(show); {DRAW}
            }}"##
        ),
    );
    let (pixel, _) = ask(&program, "");
    assert_eq!(value(subject(&pixel), "shade").set_at.as_ref().unwrap().line, Some(program.line_with("glDispatch")));
}

#[test]
fn a_texture_that_was_drawn_once_says_so() {
    let statements = format!(
        "render_target(SIZE, SIZE), use_plain(); {DRAW} glBindFramebuffer(GL_FRAMEBUFFER, 0), use_textured(); EACH_FRAME {{ {DRAW} }}"
    );
    let (pixel, _) = ask(&Program::drawing("CORE_33", &statements), "");
    assert!(value(subject(&pixel), "picture").detail.as_ref().unwrap().contains("drawn before this frame"));
}

#[test]
fn only_the_last_of_overlapping_primitives_has_the_result_of_their_draw() {
    let (pixel, _) = ask(
        &Program::drawing("CORE_33", "use_plain(); EACH_FRAME { glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2); }"),
        "",
    );
    assert_eq!(own_events(&pixel).iter().map(|it| it.result.len()).collect::<Vec<_>>(), [4, 0, 4]);
}

#[test]
fn a_draw_that_is_blended_in_with_no_alpha_is_named_and_looked_through() {
    let program = Program::scene(
        "lit",
        &[("moved(1.5f, 0.0f, 1.5f)", "moved(0.0f, 0.8f, 2.0f)"), ("1.0f, 1.0f, 0.4f);", "1.0f, 1.0f, 0.0f);")],
    );
    let (pixel, run) = ask(&program, "");
    assert_eq!(line_of(subject(&pixel)), program.line_with("// crate"));
    assert_eq!(
        line_of(&pixel.events[pixel.causes.last().unwrap().event]),
        program.line_with("// pane"),
        "{}",
        run.stderr
    );
}

#[test]
fn an_edge_that_covers_one_sample_has_values() {
    let program = Program::drawing(
        "CORE_45",
        &format!(
            r#"GLuint target, image;
            glCreateFramebuffers(1, &target), glCreateRenderbuffers(1, &image);
            glNamedRenderbufferStorageMultisample(image, 4, GL_RGBA8, SIZE, SIZE);
            glNamedFramebufferRenderbuffer(target, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
            glBufferSubData(GL_ARRAY_BUFFER, 0, 24, (float[]){{-1, -1, 0.01, -1, 0.01, 3}}), use_plain();
            EACH_FRAME {{
                glBindFramebuffer(GL_FRAMEBUFFER, target), glClear(GL_COLOR_BUFFER_BIT); {DRAW}
                glBlitNamedFramebuffer(target, 0, 0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
            }}"#
        ),
    );
    let (pixel, _) = ask(&program, "");
    assert_near(&pixel.colour, &[0.25, 0.125]);
    assert_near(&value(subject(&pixel), "colour").value, &[1.0, 0.5]);
}

#[test]
fn a_call_that_cannot_be_repeated_and_left_no_mark_is_named() {
    let program = Program::drawing(
        "COMPAT_21",
        "glNewList(1, GL_COMPILE), glTranslatef(9, 0, 0), glRectf(0, 0, 1, 1), glEndList();
        EACH_FRAME { glCallList(1); }",
    );
    assert_eq!(ask(&program, "").0.unrepeated[0].event.place.line, Some(program.line_with("glCallList")));
}

#[test]
fn the_name_of_a_private_copy_is_free_to_the_program() {
    let program = Program::drawing(
        "COMPAT_21",
        &format!(
            r#"use_textured(), texture_2d(1, 1);
            EACH_FRAME {{
                {DRAW} glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, centre);
                for (int name = 1; name < 9; name++) printf("%d", glIsTexture(name));
            }}"#
        ),
    );
    assert_eq!(ask(&program, "").1.stdout, "10000000".repeat(5));
}

#[test]
fn the_stages_of_a_pipeline_are_traced_with_its_geometry_shader() {
    let program = Program::drawing(
        "CORE_45",
        &format!(
            r##"const char *sources[] = {{
                "#version 450\n in vec2 at; out gl_PerVertex {{ vec4 gl_Position; }}; void main() {{ gl_Position = vec4(at, 0, 1); }}",
                "#version 450\n layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; uniform float gain = 0.25;\n"
                "in gl_PerVertex {{ vec4 gl_Position; }} gl_in[]; out gl_PerVertex {{ vec4 gl_Position; }}; layout(location = 0) out float glow;\n"
                "void main() {{ for (int i = 0; i < 3; i++) {{ glow = gain * 2; gl_Position = gl_in[i].gl_Position; EmitVertex(); }} }}",
                "#version 450\n layout(location = 0) in float glow; out vec4 colour; void main() {{ colour = vec4(glow); }}"}};
            GLuint pipeline;
            glGenProgramPipelines(1, &pipeline), glBindProgramPipeline(pipeline);
            glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, glCreateShaderProgramv(GL_VERTEX_SHADER, 1, sources));
            glUseProgramStages(pipeline, GL_GEOMETRY_SHADER_BIT, glCreateShaderProgramv(GL_GEOMETRY_SHADER, 1, sources + 1));
            glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, sources + 2));
            EACH_FRAME {{ {DRAW} print_centre(); }}"##
        ),
    );
    let (pixel, _) = ask(&program, "");
    assert_eq!(value(subject(&pixel), "gain").stage, "geometry");
    assert_near(&value(subject(&pixel), "gain").value, &[0.25]);
    assert_near(&value(subject(&pixel), "colour").value, &[0.5; 4]);
}

#[test]
fn fixed_function_and_program_binaries_get_events_and_inputs_and_say_so() {
    let binary = Program::drawing(
        "CORE_45",
        &format!(
            r#"static char bytes[1 << 20]; GLsizei length; GLenum format; GLuint loaded = glCreateProgram();
            glGetProgramBinary(use_colour("uniform vec4 tint;", "tint"), sizeof bytes, &length, &format, bytes);
            glProgramBinary(loaded, format, bytes, length), glUseProgram(loaded), glUniform4f(0, 1, 0, 0, 1);
            EACH_FRAME {{ {DRAW} print_centre(); }}"#
        ),
    );
    // Mesa offers binaries only with its cache.
    let binary = binary.env("MESA_SHADER_CACHE_DISABLE", "false").env("MESA_SHADER_CACHE_DIR", "cache");
    for (program, reason) in [(Program::scene("classic", &[]), "fixed function"), (binary, "binary")] {
        let (pixel, run) = ask(&program, "");
        let draw = subject(&pixel);
        assert!(draw.notes.iter().any(|it| it.contains(reason)), "{}", run.stderr);
        assert!(draw.values.iter().all(|it| it.line == 0) && draw.values.iter().any(|it| it.set_at.is_some()));
    }
}

#[test]
fn a_program_from_spir_v_is_kept_without_its_binary() {
    let run = Program::compile("spirv_feedback.c").watch_unchanged(&["--why-pixel", "1,1", "--capture", "2"]);
    assert_eq!((run.status, run.report.captures[0].events.len()), (0, 2));
}

#[test]
fn a_program_that_never_swaps_is_asked_about_at_its_read_back() {
    let statements = format!("glClear(GL_COLOR_BUFFER_BIT); {DRAW} print_centre();");
    for rounds in [1, 5] {
        let statements = format!("render_target(SIZE, SIZE), use_plain(); {}", statements.repeat(rounds));
        let (pixel, _) = ask(&Program::drawing("CORE_33", &statements), "");
        assert_eq!((pixel.frame, pixel.events.len()), (rounds.min(3) as u64, 2));
        assert_near(&value(subject(&pixel), "colour").value, &[1.0, 0.5, 0.0, 1.0]);
    }
}

#[test]
fn queries_and_stored_counts_are_as_without_a_question() {
    let program = Program::drawing(
        "CORE_45",
        &format!(
            r##"GLuint queries[2], counts[3];
            glGenQueries(2, queries), glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, (GLuint[]){{0}}));
            use(VERTEX, "#version 450\n buffer Tally {{ uint tally; }}; out vec4 colour; void main() {{ atomicAdd(tally, 1u); colour = vec4(1); }}");
            glBeginQuery(GL_SAMPLES_PASSED, queries[0]), glBeginQuery(GL_PRIMITIVES_GENERATED, queries[1]);
            EACH_FRAME {{ {DRAW} }}
            glEndQuery(GL_SAMPLES_PASSED), glEndQuery(GL_PRIMITIVES_GENERATED), glMemoryBarrier(GL_ALL_BARRIER_BITS);
            for (int at = 0; at < 2; at++) glGetQueryObjectuiv(queries[at], GL_QUERY_RESULT, counts + at);
            glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 4, counts + 2);
            printf("%u %u %u %x\n", counts[0], counts[1], counts[2], glGetError());"##
        ),
    );
    let run = program.watch_unchanged(&["--why-pixel", "32,31", "--capture", "2"]);
    assert_eq!(own_events(&run.report.pixels[0]).len(), 2, "{}", run.stderr);
}

#[test]
fn correct_programs_stay_unchanged_and_quiet_under_all_questions() {
    for entry in std::fs::read_dir(format!("{PROGRAMS}/quiet")).unwrap() {
        let name = format!("quiet/{}", entry.unwrap().file_name().to_str().unwrap());
        println!("{name}");
        let run =
            Program::compile(&name).watch_unchanged(&["--why-pixel", "32,31", "--capture", "1", "--capture", "4"]);
        run.assert_quiet();
    }
}

#[test]
fn a_question_with_no_answer_gets_the_reason() {
    let program = Program::scene("lit", &[]);
    for (options, reason) in [
        (&["--why-pixel", "64,0"][..], "which is 64 x 64 in frame"),
        (&["--why-pixel", "1,1@9"], "never reached: the program ended after 5 frames"),
        (&["--capture", "9"], "never reached: the program ended after 5 frames"),
    ] {
        let run = program.watch_unchanged(options);
        assert!(run.report.pixels.is_empty() && run.stderr.contains(reason), "{}", run.stderr);
    }
    let run = program.glwhy(&["--frames", "2", "--why-pixel", "1,1@3", "./app"]);
    assert!(run.status == 125 && run.stdout.is_empty() && run.stderr.contains("--frames ends"), "{}", run.stderr);
}

#[test]
fn a_matrix_keeps_its_early_steps_through_frames_that_make_many() {
    let statements = "glTranslatef(0.125f, 0, 0); EACH_FRAME for (int at = 0; at < 200; at++) {
        glPushMatrix(); glScalef(0.5f, 0.5f, 1); if (at == 199) glDrawArrays(GL_TRIANGLES, 0, 3); glPopMatrix(); }";
    let run = Program::drawing("COMPAT_21", statements).watch(&["--capture", "3"]);
    let steps = run.report.captures[0].inputs.iter().filter(|it| it.part.starts_with("step"));
    assert_eq!(steps.map(|it| &it.value).collect::<Vec<_>>(), ["glTranslatef(0.125, 0, 0)", "glScalef(0.5, 0.5, 1)"]);
}

#[test]
fn a_texel_outside_the_smallest_attachment_is_not_said_to_be_written() {
    let statements = "use_plain(); render_target(SIZE, SIZE); GLuint small; glGenRenderbuffers(1, &small);
        glBindRenderbuffer(GL_RENDERBUFFER, small); glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 8, 8);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, small);
        glDrawArrays(GL_TRIANGLES, 0, 3); print_centre();";
    let run = Program::drawing("CORE_33", statements).watch(&["--why-pixel", "32,32"]);
    let pixel = &run.report.pixels[0];
    assert_eq!(pixel.events[0].outcome, Outcome::Scissor);
    assert!(pixel.causes[0].message.ends_with("smallest attachment, which is only 8 x 8"), "{:?}", pixel.causes);
}

#[test]
fn an_incomplete_texture_is_the_first_cause_and_a_batch_leaves_no_texture_over() {
    let statements = "use_textured(); GLuint both[2] = {texture_2d(2, 2), texture_2d(2, 2)};
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        EACH_FRAME for (int at = 0; at < 4; at++) {
            if (at % 2 == 0) glBindTexture(GL_TEXTURE_2D, both[at / 2]);
            glDrawArrays(GL_TRIANGLES, 0, 3); }";
    let run = Program::drawing("CORE_33", statements).watch(&["--why-pixel", "32,32"]);
    let causes: Vec<_> = run.report.pixels[0].causes.iter().map(|it| &it.message).collect();
    assert!(causes[0].starts_with("`picture` reads texture") && causes[0].contains("incomplete"), "{causes:?}");
    assert!(causes.iter().all(|it| !it.contains("not again")), "{causes:?}");
}
