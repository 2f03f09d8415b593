/* A render queue whose last object is changed late in the run, for one frame.
 *
 *   ./app CHANGE HOW OBJECTS FRAME [LENGTH]
 *
 * HOW is `wrong` for the mistake, and any other word for its correct twin; `fill` gives some words a meaning.
 * The run ends ten frames after FRAME. To keep it short, most frames draw only the end of the queue.
 */
#include "example.h"

enum { VERTICES = 6, INSTANCES = 2, SLOT_BYTES = 256, UPLOADS = 100, COMMANDS = 70, LONG_INDICES = 9000, NAN_BITS = 0x7FC00000 };

struct vertex { float position[2], padding[2]; };
struct material { float tint[4]; GLint flags, padding[3]; float glow[4]; };
struct object {
    GLuint program, array, vertices, indices, texture, sampler;
    GLint first, count, instances, slot, is_cut;
    float model[16];
};

static const struct vertex CORNERS[VERTICES] = {{{0, 0}}, {{1, 0}}, {{0, 1}}, {{1, 1}}, {{0, 1}}, {{1, 0}}};
static const struct material PLAIN = {{1, 0.5f, 0.25f, 1}, 1, {0}, {0.1f, 0.1f, 0.1f, 0}};

static const char *change, *how;
static GLuint materials, flat_texture, mipmapped_texture, samplers[2], target, target_colour, target_depth;
static GLint spare_slot, target_size = SIZE * 3 / 4;
static EGLContext loader;

static int is(const char *name) { return !strcmp(change, name); }

static GLuint new_program(void) {
    char vertex[512];
    snprintf(vertex, sizeof vertex,
             "#version 450 core\n layout(location = 0) in vec2 position; %s layout(location = 0) uniform mat4 model; out vec2 uv;"
             "void main() { uv = position; gl_Position = model * vec4(position + shift, 0, 1); }",
             is("instances") ? "layout(location = 1) in vec2 shift;" : "const vec2 shift = vec2(0);");
    return program(vertex, "#version 450 core\n uniform sampler2D picture; in vec2 uv; out vec4 colour;"
                           "layout(std140, binding = 0) uniform Material { vec4 tint; int flags; vec4 glow; };"
                           "void main() { colour = texture(picture, uv) * tint + glow * float(flags & 1); }");
}

static GLuint new_mipmapped_texture(void) {
    const GLuint made = texture_2d(4, 4);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return made;
}

static void give_vertices(struct object *it) {
    glBindVertexArray(it->array);
    it->vertices = buffer(GL_ARRAY_BUFFER, (is("unwritten-vertices") ? 2 : 1) * sizeof CORNERS, NULL);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof CORNERS, CORNERS);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(struct vertex), NULL);
    glEnableVertexAttribArray(0);
}

static void load(struct object *it, int number, GLuint shared_program, int is_indexed) {
    const float scale = 4.0f / SIZE, x = number % 31 * scale - 1, y = number / 31 % 31 * scale - 1;
    *it = (struct object){.program = shared_program, .array = vertex_array(), .count = 3, .slot = number,
                          .model = {[0] = scale, [5] = scale, [10] = 1, [12] = x, [13] = y, [14] = -number * 1e-5f, [15] = 1}};
    give_vertices(it);
    if (is_indexed) it->indices = buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLushort[]){0, 1, 2, 3, 2, 1});
    if (is("instances")) {
        it->instances = 1;
        buffer(GL_ARRAY_BUFFER, INSTANCES * 8, (float[]){0, 0, 0.5f, 0.5f});
        glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glVertexAttribDivisor(1, 1);
        glEnableVertexAttribArray(1);
    }
    it->texture = is("level") ? new_mipmapped_texture() : texture_2d(4, 4);
    glNamedBufferSubData(materials, number * SLOT_BYTES, sizeof PLAIN, &PLAIN);
}

/* The object's own command comes last, after many empty ones. */
static void draw_indirectly(const struct object *it) {
    GLuint commands[COMMANDS][4] = {[COMMANDS - 1] = {it->count, 1, it->first, 0}};
    glBufferSubData(GL_DRAW_INDIRECT_BUFFER, 0, sizeof commands, commands);
    glMultiDrawArraysIndirect(GL_TRIANGLES, NULL, COMMANDS, 0);
}

static void draw(const struct object *it) {
    glUseProgram(it->program);
    glBindVertexArray(it->array);
    glBindTexture(GL_TEXTURE_2D, it->texture);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, materials, it->slot * SLOT_BYTES, it->is_cut ? 16 : SLOT_BYTES);
    glUniformMatrix4fv(0, 1, GL_FALSE, it->model);
    if (it->sampler) glBindSampler(0, it->sampler);
    if (it->instances) glDrawArraysInstanced(GL_TRIANGLES, it->first, it->count, it->instances);
    else if (is("indirect")) draw_indirectly(it);
    else if (it->indices) glDrawElements(GL_TRIANGLES, it->count, GL_UNSIGNED_SHORT, NULL);
    else glDrawArrays(GL_TRIANGLES, it->first, it->count);
    if (it->sampler) glBindSampler(0, 0);
}

/* Writes three rows of 16 bytes, which is a triangle or a material. `used` is how much of each row is no padding. */
static void fill(GLuint name, GLintptr offset, const void *rows, const int used[3]) {
    enum { ROW = 16, BYTES = 3 * ROW };
    if (!strcmp(how, "mapped")) {
        memcpy(glMapNamedBufferRange(name, offset, BYTES, GL_MAP_WRITE_BIT), rows, BYTES);
        glUnmapNamedBuffer(name);
    } else if (!strcmp(how, "copied")) {
        glCopyNamedBufferSubData(buffer(GL_COPY_READ_BUFFER, BYTES, rows), name, 0, offset, BYTES);
    } else if (!strcmp(how, "captured")) {
        const GLuint made = glCreateProgram();
        glAttachShader(made, shader(GL_VERTEX_SHADER, "#version 450 core\n layout(location = 0) uniform uvec4 rows[3];"
                                                      "layout(xfb_offset = 0) out uvec4 row; void main() { row = rows[gl_VertexID]; }"));
        link_and_use(made), vertex_array();
        glUniform4uiv(0, 3, rows);
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, name, offset, BYTES);
        glEnable(GL_RASTERIZER_DISCARD), glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, 3);
        glEndTransformFeedback(), glDisable(GL_RASTERIZER_DISCARD);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    } else if (!strcmp(how, "computed")) {
        use_compute("#version 450 core\n layout(local_size_x = 3) in; layout(std430, binding = 0) buffer All { uvec4 all_rows[]; };"
                    "layout(location = 0) uniform uvec4 rows[3]; layout(location = 3) uniform uint first;"
                    "void main() { all_rows[first + gl_LocalInvocationIndex] = rows[gl_LocalInvocationIndex]; }");
        glUniform4uiv(0, 3, rows), glUniform1ui(3, offset / ROW);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, name);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 0);
    } else if (!strcmp(how, "without-padding")) {
        for (int at = 0; at < 3; at++) glNamedBufferSubData(name, offset + at * ROW, used[at], (const char *)rows + at * ROW);
    } else if (strcmp(how, "wrong")) {
        glNamedBufferSubData(name, offset, BYTES, rows);
    }
}

/* The pixels are RGB with no padding. The room after them keeps a read past their end from crashing. */
static void upload(int side, GLenum format, size_t spare_bytes) {
    GLubyte *pixels = calloc(1, side * side * 3 + spare_bytes), *room = calloc(1, 4096);
    for (int at = 0; at < side * side; at++) memcpy(pixels + 3 * at, (GLubyte[]){255, 128, 4 * (at % side)}, 3);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, format, GL_UNSIGNED_BYTE, pixels);
    free(pixels), free(room);
}

static void resize_target(int is_depth_forgotten) {
    glBindTexture(GL_TEXTURE_2D, target_colour);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, target_size, target_size, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (!is_depth_forgotten) glNamedRenderbufferStorage(target_depth, GL_DEPTH_COMPONENT24, target_size, target_size);
}

/* The changes to what a draw is given. They end by themselves. */
static struct object with_changed_arguments(struct object it, int is_wrong) {
    if (is("count") || is("indices") || is("indirect")) it.count = is_wrong ? VERTICES + 3 : VERTICES;
    if (is("first")) it.first = is_wrong ? VERTICES - 2 : VERTICES - 3;
    if (is("instances")) it.instances = INSTANCES + is_wrong;
    if (is("other-texture")) it.texture = is_wrong ? flat_texture : mipmapped_texture;
    if (is("sampler")) it.sampler = samplers[is_wrong];
    if (is("short-block")) it.is_cut = is_wrong;
    if (is("nan-matrix")) it.model[12] = is_wrong ? NAN : 0;
    if (is("unwritten-block")) it.slot = spare_slot, fill(materials, spare_slot * SLOT_BYTES, &PLAIN, (int[]){16, 4, 16});
    if (is("unwritten-vertices")) it.first = VERTICES, fill(it.vertices, sizeof CORNERS, CORNERS, (int[]){8, 8, 8});
    return it;
}

/* The changes to GL's objects. Making the correct one mends the wrong one. */
static void change_objects(struct object *it, int is_wrong) {
    if (is("shrink") || is("shared-shrink")) {
        glBindBuffer(GL_ARRAY_BUFFER, it->vertices);
        glBufferData(GL_ARRAY_BUFFER, (is_wrong ? 2 : 3) * sizeof(struct vertex), CORNERS, GL_STATIC_DRAW);
    } else if (is("index-value") || is("shared-index-value")) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, it->indices);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 2, 2, (GLushort[]){VERTICES - 1 + is_wrong});
    } else if (is("mapped-index-value")) {
        *(GLushort *)glMapNamedBufferRange(it->indices, 2, 2, GL_MAP_WRITE_BIT) = VERTICES - 1 + is_wrong;
        glUnmapNamedBuffer(it->indices);
    } else if (is("middle-index-value")) {
        static GLushort many[LONG_INDICES] = {0, 1, 2};
        many[LONG_INDICES / 2] = VERTICES - 1 + is_wrong;
        glNamedBufferData(it->indices, sizeof many, many, GL_STATIC_DRAW);
        it->count = LONG_INDICES;
    } else if (is("filter") || is("shared-filter")) {
        glBindTexture(GL_TEXTURE_2D, it->texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_wrong ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    } else if (is("level")) {
        GLuint pixels[9];
        glBindTexture(GL_TEXTURE_2D, it->texture);
        glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2 + is_wrong, 2 + is_wrong, 0, GL_RGBA, GL_UNSIGNED_BYTE, memset(pixels, 200, sizeof pixels));
    } else if (is("deleted-texture") || is("reused-texture")) {
        if (glIsTexture(it->texture)) glDeleteTextures(1, &it->texture);
        if (!is_wrong) it->texture = texture_2d(4, 4);
    } else if (is("deleted-buffer")) {
        glBindVertexArray(it->array);
        if (glIsBuffer(it->vertices)) glDeleteBuffers(1, &it->vertices);
        if (!is_wrong) give_vertices(it);
    } else if (is("deleted-program")) {
        if (glIsProgram(it->program)) glDeleteProgram(it->program);
        if (!is_wrong) it->program = new_program();
    } else if (is("upload-memory") || is("upload-alignment")) {
        for (int at = 1; at <= UPLOADS; at++) {
            const int is_spoilt = is_wrong && at == UPLOADS, is_alignment = is("upload-alignment");
            glBindTexture(GL_TEXTURE_2D, it[at - UPLOADS].texture);
            upload(is_spoilt && is_alignment ? 21 : 20, is_spoilt && !is_alignment ? GL_RGBA : GL_RGB, is_alignment ? 256 : 0);
        }
    } else if (is("multi-bind")) {
        const GLuint made = buffer(GL_COPY_WRITE_BUFFER, (is_wrong ? 2 : 3) * sizeof(struct vertex), CORNERS);
        glVertexArrayVertexBuffers(it->array, 0, 1, &made, (GLintptr[]){0}, (GLsizei[]){sizeof(struct vertex)});
    } else if (is("unwritten-middle")) {
        glNamedBufferData(it->vertices, sizeof CORNERS, NULL, GL_STREAM_DRAW);
        for (int at = 0; at < 3; at += 1 + is_wrong) glNamedBufferSubData(it->vertices, at * sizeof *CORNERS, sizeof *CORNERS, CORNERS + at);
    } else if (is("nan-named-block")) {
        glNamedBufferSubData(materials, it->slot * SLOT_BYTES, sizeof(float), (float[]){is_wrong ? NAN : 1});
    } else if (is("nan-block")) {
        struct material material = PLAIN;
        if (is_wrong) material.tint[1] = NAN;
        else material.flags = material.padding[0] = material.padding[2] = NAN_BITS;
        glBindBuffer(GL_UNIFORM_BUFFER, materials);
        glBufferSubData(GL_UNIFORM_BUFFER, it->slot * SLOT_BYTES, sizeof material, &material);
    } else if (is("mapped-nan-block")) {
        *(float *)glMapNamedBufferRange(materials, it->slot * SLOT_BYTES, sizeof(float), GL_MAP_WRITE_BIT) = is_wrong ? NAN : 1;
        glUnmapNamedBuffer(materials);
    }
}

struct job { struct object *object; int is_wrong; };

static void *change_in_loader(void *argument) {
    const struct job *job = argument;
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, loader);
    change_objects(job->object, job->is_wrong);
    glFinish();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

static void change_in_some_context(struct object *it, int is_wrong) {
    pthread_t thread;
    if (!loader) return change_objects(it, is_wrong);
    glFinish();
    pthread_create(&thread, NULL, change_in_loader, &(struct job){it, is_wrong});
    pthread_join(thread, NULL);
}

static void make_spare_objects(void) {
    mipmapped_texture = new_mipmapped_texture();
    flat_texture = texture_2d(4, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenSamplers(2, samplers);
    glSamplerParameteri(samplers[0], GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(samplers[1], GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (!strncmp(change, "shared-", 7)) loader = new_context(CORE_45, context);
    if (!is("depth-mask") && !is("resize")) return;
    target = render_target(target_size, target_size);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, (GLint *)&target_colour);
    glCreateRenderbuffers(1, &target_depth);
    resize_target(0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target_depth);
    glEnable(GL_DEPTH_TEST);
}

static void begin_pass(int is_changed, int is_wrong) {
    const int is_open = !(is_changed && is_wrong);
    if (target) glBindFramebuffer(GL_FRAMEBUFFER, target), glViewport(0, 0, target_size, target_size);
    if (is_changed && is("depth-mask")) glDepthMask(GL_FALSE), glDepthMask(!is_wrong);
    if (is_changed && is_wrong && is("colour-mask")) glColorMask(0, 0, 0, 0);
    if (is("indexed-mask")) glColorMaski(0, is_open, is_open, is_open, 1), glColorMaski(1, 1, 1, 1, 1);
    if (is("pushed-mask")) glPushAttrib(GL_COLOR_BUFFER_BIT), glColorMask(0, 0, 0, 0), glPopAttrib();
    if (is("pushed-mask") && !is_open) glColorMask(0, 0, 0, 0);
    if (is_changed && is_wrong && is("stencil-mask")) glStencilMask(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (is_changed && is("depth-mask")) glDepthMask(GL_TRUE);
    if (is("colour-mask") || is("indexed-mask") || is("pushed-mask")) glColorMask(1, 1, 1, 1);
    if (is("stencil-mask")) glStencilMask(0xFF), glEnable(GL_STENCIL_TEST), glStencilFunc(GL_EQUAL, 0, 0xFF), glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
}

/* The object in front keeps the window from being blank, whatever becomes of the pass. */
static void show_target_behind(const struct object *it) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0), glViewport(0, 0, SIZE, SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glBlitNamedFramebuffer(target, 0, 0, 0, target_size, target_size, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    draw(it);
}

int main(int argc, char **argv) {
    change = argv[1], how = argv[2];
    const int count = atoi(argv[3]), from = atoi(argv[4]), until = from + (argc > 5 ? atoi(argv[5]) : 1);
    const int is_wrong = !strcmp(how, "wrong"), is_last_indexed = is("indices") || strstr(change, "index-value");
    struct object *objects = calloc(count, sizeof *objects), *last = &objects[count - 1];
    start(is("reused-texture") || is("pushed-mask") ? COMPAT_45 : CORE_45);
    if (is("nan-named-block")) glCreateBuffers(1, &materials);
    else materials = buffer(GL_UNIFORM_BUFFER, 0, NULL);
    glNamedBufferData(materials, ((spare_slot = count) + 1) * SLOT_BYTES, NULL, GL_STATIC_DRAW);
    if (is("indirect")) buffer(GL_DRAW_INDIRECT_BUFFER, COMMANDS * 16, NULL);
    const GLuint shared_program = new_program();
    for (int at = 0; at < count; at++) load(&objects[at], at, shared_program, (count - at + is_last_indexed) % 2 == 0);
    if (is("deleted-program")) last->program = new_program();
    make_spare_objects();

    for (int frame = 1; frame < from + 10; frame++) {
        const int is_changed = frame >= from && frame < until, is_turning = frame == from || frame == until;
        const int is_whole = frame == 1 || (frame >= from - 1 && frame <= from + 1);
        if (is_turning && is("resize")) target_size = SIZE, resize_target(is_changed && is_wrong);
        begin_pass(is_changed, is_wrong);
        for (struct object *it = is_whole ? objects : last - 2; it <= last; it++) {
            if (it == last && is_turning) change_in_some_context(it, is_changed && is_wrong);
            const struct object drawn = it == last && is_changed ? with_changed_arguments(*it, is_wrong) : *it;
            draw(&drawn);
        }
        if (target) show_target_behind(objects);
        present();
    }
    printf("error 0x%x\n", glGetError());
    return finish();
}
