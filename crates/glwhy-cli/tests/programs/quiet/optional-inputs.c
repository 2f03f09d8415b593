/* Shaders with inputs that a scene does without. Each part has a context of its own. */
#include "example.h"

#define AT(name) glGetUniformLocation(made, name)
#define DRAW() glDrawArrays(GL_TRIANGLES, 0, 3)

static void every_shader_is_sent_the_camera(void) {
    GLuint made = use_colour("uniform vec3 emissive;", "vec4(vec3(uv, 0.5) + emissive, 1.0)");
    EACH_FRAME { glUniform3f(AT("viewPos"), 0, 0, 3); DRAW(); }
}

static void material_lacks_one_map(void) {
    GLuint maps[] = {texture_2d(4, 4), 0, texture_2d(4, 4)};
    GLuint made = use_colour("uniform sampler2D diffuse, glow;", "texture(diffuse, uv) + texture(glow, uv)");
    glUniform1i(AT("glow"), 1);
    EACH_FRAME {
        for (int unit = 0; unit < 3; unit++) glActiveTexture(GL_TEXTURE0 + unit), glBindTexture(GL_TEXTURE_2D, maps[unit]);
        DRAW();
    }
}

static void texturing_is_switched_off(void) {
    texture_2d(4, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR);
    GLuint made = use_colour("uniform sampler2D map; uniform bool textured;", "textured ? texture(map, uv) : vec4(1.0)");
    glUniform1i(AT("textured"), 0);
    EACH_FRAME { DRAW(); }
}

static void one_wave_of_four(void) {
    GLuint made = use(VERTEX, "#version 330\n uniform vec4 waves[4]; in vec2 uv; out vec4 colour; void main() {"
                              "colour = vec4(0.5); for (int i = 0; i < 4; i++) colour += waves[i] * sin(uv.x); }");
    glUniform4fv(AT("waves"), 1, (float[]){0.3f, 0.2f, 0, 0});
    EACH_FRAME { DRAW(); }
}

static void blur_is_off(void) {
    GLuint made = use(VERTEX, "#version 330\n uniform bool blur; uniform vec2 resolution; out vec4 colour; void main() {"
                              "vec2 texel = 1.0 / resolution; colour = vec4(1); if (blur) colour.xy = texel; }");
    glUniform1i(AT("blur"), 0);
    EACH_FRAME { DRAW(); }
}

static void tint_is_put_back(void) {
    GLuint tinted = use_colour("uniform vec4 tint;", "vec4(uv, 0.5, 1.0) * tint");
    GLuint made = use_colour("uniform vec4 flash;", "vec4(uv, 0.5, 1.0) + flash");
    GLint tint = glGetUniformLocation(tinted, "tint"), flash = AT("flash"), is_hit = 0;
    EACH_FRAME {
        glUseProgram(tinted);
        glUniform4f(tint, 1, 0, 0, 1);
        DRAW();
        glUniform4f(tint, 1, 1, 1, 1);
        glUseProgram(made);
        if (is_hit) glUniform4f(flash, 1, 1, 1, 0);
        DRAW();
    }
}

static void mesh_has_no_offsets(void) {
    buffer(GL_ARRAY_BUFFER, 36, (float[9]){0, 0, 1, 0, 0, 1, 0, 0, 1});
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(1);
    use("#version 330\n layout(location = 0) in vec3 position; layout(location = 5) in vec3 offset;"
        "void main() { gl_Position = vec4(position + offset, 1); }", FRAGMENT);
    EACH_FRAME { DRAW(); }
}

int main(void) {
    void (*const parts[])(void) = {every_shader_is_sent_the_camera, material_lacks_one_map, texturing_is_switched_off,
                                   one_wave_of_four, blur_is_off, tint_is_put_back, mesh_has_no_offsets};
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
        start(CORE_33);
        triangle();
        parts[part]();
        if (finish()) return 1;
    }
}
