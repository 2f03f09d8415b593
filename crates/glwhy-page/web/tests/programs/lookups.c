/* One draw that reads many kinds of texture. Each texel holds its own place. At a line of input, another context
   changes one of them. */
#include "example.h"

static const char *LOOKUPS = "#version 450\n"
                             "layout(binding = 0) uniform sampler3D volume;\n"
                             "layout(binding = 1) uniform sampler1DArray rows;\n"
                             "layout(binding = 2) uniform samplerCubeArray cubes;\n"
                             "layout(binding = 3) uniform sampler2D grey;\n"
                             "layout(binding = 4) uniform sampler2D bounded;\n"
                             "layout(binding = 5) uniform sampler2D mirrored;\n"
                             "layout(binding = 6) uniform sampler2D compressed;\n"
                             "layout(binding = 7) uniform sampler2D streamed;\n"
                             "out vec4 colour;\n"
                             "void main() {\n"
                             "    colour = textureLod(volume, vec3(0.3, 0.3, 1.3), 0.0);\n"
                             "    colour += textureLod(volume, vec3(0.3, 0.3, 0.8), 1.0);\n"
                             "    colour += texture(rows, vec2(0.3, 2.0));\n"
                             "    colour += texture(cubes, vec4(0.2, 1.0, 0.6, 1.0));\n"
                             "    colour += texture(grey, vec2(0.3));\n"
                             "    colour += textureLod(bounded, vec2(0.3), 0.0);\n"
                             "    colour += texture(mirrored, vec2(-0.3, -0.6));\n"
                             "    colour += texture(compressed, vec2(0.3));\n"
                             "    colour += texture(streamed, vec2(0.3));\n"
                             "}\n";

static GLuint streamed;

static const void *places(int side, int level) {
    static GLubyte texels[12 * 8 * 8][4];
    for (int at = 0; at < 12 * side * side; at++)
        memcpy(texels[at], (GLubyte[]){at % side * 20, at / side % side * 20, at / side / side * 20, 40 + level * 20}, 4);
    return texels;
}

static GLuint bind_new(int unit, GLenum target, GLenum filter) {
    GLuint made;
    glActiveTexture(GL_TEXTURE0 + unit);
    glGenTextures(1, &made);
    glBindTexture(target, made);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return made;
}

static void fill(GLenum target, int level, GLenum format, int depth) {
    const int side = 8 >> level;
    if (depth)
        glTexImage3D(target, level, format, side, side, depth, 0, GL_RGBA, GL_UNSIGNED_BYTE, places(side, level));
    else
        glTexImage2D(target, level, format, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, places(side, level));
}

static void *stream(void *own) {
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own);
    getchar();
    glClearTexImage(streamed, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFinish();
    puts("changed");
    fflush(stdout);
    return NULL;
}

int main(void) {
    GLbyte negative[8 * 8 * 2];
    pthread_t thread;
    start(COMPAT_45);
    triangle();
    use(VERTEX, LOOKUPS);
    bind_new(0, GL_TEXTURE_3D, GL_NEAREST_MIPMAP_NEAREST);
    for (int level = 0; level < 4; level++) fill(GL_TEXTURE_3D, level, GL_RGBA8, 8 >> level);
    bind_new(1, GL_TEXTURE_1D_ARRAY, GL_NEAREST);
    fill(GL_TEXTURE_1D_ARRAY, 0, GL_RGBA8, 0);
    bind_new(2, GL_TEXTURE_CUBE_MAP_ARRAY, GL_NEAREST);
    fill(GL_TEXTURE_CUBE_MAP_ARRAY, 0, GL_RGBA8, 12);
    bind_new(3, GL_TEXTURE_2D, GL_NEAREST);
    fill(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 0);
    bind_new(4, GL_TEXTURE_2D, GL_NEAREST_MIPMAP_NEAREST);
    for (int level = 0; level < 4; level++) fill(GL_TEXTURE_2D, level, GL_RGBA8, 0);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, 1);
    bind_new(5, GL_TEXTURE_2D, GL_NEAREST);
    fill(GL_TEXTURE_2D, 0, GL_RGBA8, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_MIRROR_CLAMP_TO_EDGE);
    bind_new(6, GL_TEXTURE_2D, GL_NEAREST);
    memset(negative, -56, sizeof negative);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_SIGNED_RG_RGTC2, 8, 8, 0, GL_RG, GL_BYTE, negative);
    streamed = bind_new(7, GL_TEXTURE_2D, GL_NEAREST);
    fill(GL_TEXTURE_2D, 0, GL_RGBA8, 0);
    const EGLContext other = new_context(COMPAT_45, context);
    EACH_FRAME {
        if (frame == 0) pthread_create(&thread, NULL, stream, other);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    return 0;
}
