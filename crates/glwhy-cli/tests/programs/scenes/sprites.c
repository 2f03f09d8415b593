/* ES 2.0: sprites from an atlas, a round window cut with the stencil, and a bar cut with the scissor. */
#include "scene.h"

static const char *SPRITE =
    "attribute vec2 corner;\n"
    "attribute vec4 shade;\n"
    "uniform vec4 box;\n"
    "uniform vec2 cell;\n"
    "uniform float turn;\n"
    "varying vec2 uv; varying vec4 tint;\n"
    "void main() {\n"
    "    mat2 turned = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));\n"
    "    uv = (corner * 0.5 + 0.5 + cell) * 0.5;\n"
    "    tint = shade;\n"
    "    gl_Position = vec4(turned * (corner * box.zw) + box.xy, 0.0, 1.0);\n"
    "}\n";
static const char *TEXTURED =
    "precision mediump float;\n"
    "uniform sampler2D atlas;\n"
    "uniform float fade;\n"
    "varying vec2 uv; varying vec4 tint;\n"
    "void main() {\n"
    "    vec4 texel = texture2D(atlas, uv) * tint;\n"
    "    if (texel.a < 0.1) discard;\n"
    "    gl_FragColor = vec4(texel.rgb, texel.a * fade);\n"
    "}\n";

static GLuint sprites;

static void sprite(float x, float y, float size, int cell, float turn) {
    glUniform4f(glGetUniformLocation(sprites, "box"), x, y, size, size);
    glUniform2f(glGetUniformLocation(sprites, "cell"), cell % 2, cell / 2);
    glUniform1f(glGetUniformLocation(sprites, "turn"), turn);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

int main(void) {
    static const float corners[] = {-1.0f, -1.0f, 1.0f, -1.0f, -1.0f, 1.0f, 1.0f, 1.0f};
    static const GLubyte shades[] = {255, 255, 255, 255, 255, 200, 200, 255, 200, 255, 200, 255, 200, 200, 255, 255};
    static GLubyte texels[16][16][4];
    GLuint atlas;
    start(ES_20);
    sprites = use(SPRITE, TEXTURED);
    for (int at = 0; at < 256; at++) {
        const int x = at % 16, y = at / 16, is_round = x >= 8 && hypotf(x % 8 - 3.5f, y % 8 - 3.5f) > 3.8f;
        memcpy(texels[y][x], (GLubyte[]){x * 16, y * 16, (x ^ y) % 2 * 180, is_round ? 0 : 255}, 4);
    }
    glGenTextures(1, &atlas);
    glBindTexture(GL_TEXTURE_2D, atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    const GLint corner = glGetAttribLocation(sprites, "corner"), shade = glGetAttribLocation(sprites, "shade");
    buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(corner, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(corner);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexAttribPointer(shade, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, shades);
    glEnableVertexAttribArray(shade);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glClearColor(0.1f, 0.1f, 0.3f, 1.0f);
    for (int frame = 0; frame < FRAMES; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glUniform1f(glGetUniformLocation(sprites, "fade"), 1.0f);
        for (int at = 0; at < 4; at++) sprite(-0.75f + 0.5f * at, -0.7f, 0.2f, at, 0.0f);
        sprite(-0.5f + 0.05f * frame, 0.0f, 0.3f, 3, 0.2f * frame);

        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_ALWAYS, 1, 255);
        glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        sprite(0.4f, 0.1f, 0.45f, 1, 0.0f);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glStencilFunc(GL_EQUAL, 1, 255);
        sprite(0.3f, 0.0f, 0.7f, 2, 0.3f);
        glDisable(GL_STENCIL_TEST);

        glEnable(GL_SCISSOR_TEST);
        glScissor(4, 52, 40, 8);
        glUniform1f(glGetUniformLocation(sprites, "fade"), 0.6f);
        sprite(0.0f, 0.7f, 0.9f, 0, 0.0f);
        glDisable(GL_SCISSOR_TEST);
        show();
    }
    return finish();
}
