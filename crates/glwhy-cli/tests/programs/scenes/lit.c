/* Core profile: boxes on a floor, with a shadow map, a uniform block, instances, a glass pane and a last pass. */
#include "scene.h"

static const char *MESH =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec3 offset;\n"
    "layout(std140) uniform Camera { mat4 view; mat4 sun; vec4 toward_sun; };\n"
    "uniform mat4 model;\n"
    "uniform bool from_sun;\n"
    "out vec3 facing; out vec4 in_sun; out vec2 uv;\n"
    "void main() {\n"
    "    vec4 world = model * vec4(position + offset, 1.0);\n"
    "    facing = mat3(model) * normal;\n"
    "    uv = position.xz * 1.5 + position.y;\n"
    "    in_sun = sun * world;\n"
    "    gl_Position = from_sun ? in_sun : view * world;\n"
    "}\n";
static const char *DEPTH_ONLY = "#version 330 core\nvoid main() {}\n";
static const char *LIT =
    "#version 330 core\n"
    "layout(std140) uniform Camera { mat4 view; mat4 sun; vec4 toward_sun; };\n"
    "uniform sampler2D pattern, shadows;\n"
    "uniform vec4 tint;\n"
    "in vec3 facing; in vec4 in_sun; in vec2 uv;\n"
    "out vec4 colour;\n"
    "#define AMBIENT 0.25\n"
    "float sunlight() {\n"
    "    vec3 place = in_sun.xyz * 0.5 + 0.5;\n"
    "    return place.z - 0.02 > texture(shadows, place.xy).r ? 0.0 : 1.0;\n"
    "}\n"
    "void main() {\n"
    "    vec4 albedo = texture(pattern, uv) * tint;\n"
    "    float diffuse = max(dot(normalize(facing), toward_sun.xyz), 0.0);\n"
    "    colour = vec4(albedo.rgb * (AMBIENT + diffuse * sunlight()), albedo.a);\n"
    "}\n";
static const char *SCREEN =
    "#version 330 core\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    uv = vec2(gl_VertexID % 2, gl_VertexID / 2) * 2.0;\n"
    "    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);\n"
    "}\n";
static const char *TONE =
    "#version 330 core\n"
    "uniform sampler2D scene;\n"
    "uniform float exposure;\n"
    "in vec2 uv;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "    vec3 light = texture(scene, uv).rgb * exposure;\n"
    "    colour = vec4(pow(light / (light + 1.0), vec3(0.45)), 1.0);\n"
    "}\n";

static GLuint box, row;

static void make_meshes(void) {
    float corners[24][6] = {{0}};
    GLubyte indices[36];
    static const GLubyte quad[6] = {0, 1, 3, 0, 3, 2};
    static const float offsets[] = {-3.0f, 0.0f, 0.0f, 0.0f, 1.0f, 0.0f, 3.0f, 0.0f, 0.0f};
    for (int at = 0; at < 24; at++) {
        const int axis = at / 8, sign = at / 4 % 2 ? -1 : 1;
        corners[at][axis] = corners[at][3 + axis] = sign;
        corners[at][(axis + 1) % 3] = (at % 2 ? 1 : -1) * sign;
        corners[at][(axis + 2) % 3] = at / 2 % 2 ? 1 : -1;
    }
    for (int at = 0; at < 36; at++) indices[at] = at / 6 * 4 + quad[at % 6];
    for (int is_row = 0; is_row < 2; is_row++) {
        *(is_row ? &row : &box) = vertex_array();
        buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
        buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
        glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 24, (void *)0);
        glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 24, (void *)12);
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(1);
    }
    buffer(GL_ARRAY_BUFFER, sizeof offsets, offsets);
    glVertexAttribPointer(2, 3, GL_FLOAT, GL_FALSE, 12, (void *)0);
    glVertexAttribDivisor(2, 1);
    glEnableVertexAttribArray(2);
}

static GLuint image(GLenum internal, GLenum format, int side, const void *texels) {
    GLuint made;
    glGenTextures(1, &made);
    glBindTexture(GL_TEXTURE_2D, made);
    glTexImage2D(GL_TEXTURE_2D, 0, internal, side, side, 0, format, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return made;
}

static void place(GLuint in_use, mat4 model) { glUniformMatrix4fv(glGetUniformLocation(in_use, "model"), 1, GL_FALSE, model.m); }

static void draw_solids(GLuint in_use, int frame) {
    const GLint tint = glGetUniformLocation(in_use, "tint");
    glBindVertexArray(box);
    place(in_use, times(moved(0.0f, -1.2f, 0.0f), scaled(4.0f, 0.2f, 4.0f)));
    glUniform4f(tint, 0.7f, 0.8f, 0.6f, 1.0f);
    glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_BYTE, NULL); // floor
    place(in_use, about_y(0.5f + 0.1f * frame));
    glUniform4f(tint, 1.0f, 0.4f, 0.3f, 1.0f);
    glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_BYTE, NULL); // crate
    glBindVertexArray(row);
    place(in_use, times(moved(0.0f, -0.5f, 2.5f), scaled(0.4f, 0.4f, 0.4f)));
    glUniform4f(tint, 0.3f, 0.5f, 1.0f, 1.0f);
    glDrawElementsInstanced(GL_TRIANGLES, 36, GL_UNSIGNED_BYTE, NULL, 3);
}

int main(void) {
    static const GLubyte checks[] = {255, 255, 255, 255, 150, 150, 150, 255, 150, 150, 150, 255, 255, 255, 255, 255};
    GLuint targets[2];
    start(CORE_33);
    const GLuint caster = program(MESH, DEPTH_ONLY), lit = program(MESH, LIT), tone = program(SCREEN, TONE);
    make_meshes();
    const GLuint pattern = image(GL_RGBA8, GL_RGBA, 2, checks);
    const GLuint shadows = image(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, 128, NULL);
    const GLuint scene = image(GL_RGBA16F, GL_RGBA, SIZE, NULL);
    const GLuint depths = image(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, SIZE, NULL);
    glGenFramebuffers(2, targets);
    glBindFramebuffer(GL_FRAMEBUFFER, targets[0]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadows, 0);
    glDrawBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, targets[1]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths, 0);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 144, NULL));
    glUseProgram(caster);
    glUniform1i(glGetUniformLocation(caster, "from_sun"), 1);
    glUseProgram(lit);
    glUniform1i(glGetUniformLocation(lit, "shadows"), 1);
    glEnable(GL_CULL_FACE);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glClearColor(0.2f, 0.3f, 0.6f, 1.0f);
    for (int frame = 0; frame < FRAMES; frame++) {
        const mat4 view = times(lens(0.9f, 0.5f, 30.0f), times(moved(0.0f, 0.0f, -8.0f), about_x(0.5f + 0.01f * frame)));
        const mat4 sun = times(scaled(0.2f, 0.2f, -0.1f), times(about_x(1.0f), about_y(-0.9f)));
        const float toward_sun[4] = {0.42f, 0.84f, 0.34f, 0.0f};
        glBufferSubData(GL_UNIFORM_BUFFER, 0, 64, view.m);
        glBufferSubData(GL_UNIFORM_BUFFER, 64, 64, sun.m);
        glBufferSubData(GL_UNIFORM_BUFFER, 128, 16, toward_sun);
        glEnable(GL_DEPTH_TEST);

        glBindFramebuffer(GL_FRAMEBUFFER, targets[0]);
        glViewport(0, 0, 128, 128);
        glClear(GL_DEPTH_BUFFER_BIT);
        glUseProgram(caster);
        draw_solids(caster, frame);

        glBindFramebuffer(GL_FRAMEBUFFER, targets[1]);
        glViewport(0, 0, SIZE, SIZE);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUseProgram(lit);
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, shadows);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, pattern);
        draw_solids(lit, frame);
        glEnable(GL_BLEND);
        glDepthMask(GL_FALSE);
        glBindVertexArray(box);
        place(lit, times(moved(1.5f, 0.0f, 1.5f), scaled(1.0f, 1.0f, 0.05f)));
        glUniform4f(glGetUniformLocation(lit, "tint"), 0.6f, 1.0f, 1.0f, 0.4f);
        glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_BYTE, NULL); // pane
        glDepthMask(GL_TRUE);
        glDisable(GL_BLEND);

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDisable(GL_DEPTH_TEST);
        glUseProgram(tone);
        glBindTexture(GL_TEXTURE_2D, scene);
        glUniform1f(glGetUniformLocation(tone, "exposure"), 1.5f);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        show();
    }
    return finish();
}
