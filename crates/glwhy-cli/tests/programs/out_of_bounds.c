/* Calls with a number out of bounds. Each is followed by the rule that explains it, and a part of what that says. */
#include "example.h"

static void buffers(void) {
    GLuint made = buffer(GL_UNIFORM_BUFFER, 64, NULL), feedback;
    GLint value;
    glCreateTransformFeedbacks(1, &feedback);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 900, made, 0, 16);
    //> buffer-binding-too-high: binding point 900 of GL_SHADER_STORAGE_BUFFER, but GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS
    glBindBuffersBase(GL_ATOMIC_COUNTER_BUFFER, 900, 2, (GLuint[]){made, made});
    //> buffer-binding-too-high: binding point 901 of GL_ATOMIC_COUNTER_BUFFER
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, -1, made);
    //> buffer-binding-too-high: 4294967295 is -1 as an unsigned number
    glTransformFeedbackBufferBase(feedback, 9, made);
    //> buffer-binding-too-high: binding point 9, but GL_MAX_TRANSFORM_FEEDBACK_BUFFERS
    glGetTransformFeedbacki_v(feedback, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 9, &value);
    //> past-limit: less than GL_MAX_TRANSFORM_FEEDBACK_BUFFERS
    glGetIntegeri_v(GL_UNIFORM_BUFFER_START, 900, &value);
    //> past-limit: for GL_UNIFORM_BUFFER_START it must be less than GL_MAX_UNIFORM_BUFFER_BINDINGS
}

static void vertices(void) {
    GLuint array = vertex_array(), made = buffer(GL_ARRAY_BUFFER, 4000, NULL);
    GLint value;
    glVertexPointer(2, GL_FLOAT, 4000, NULL);
    //> vertex-limit-exceeded: 4000 is the size of all of buffer
    glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, 9000);
    //> vertex-limit-exceeded: `relativeoffset` is 9000
    glVertexArrayAttribBinding(array, 90, 0);
    //> vertex-limit-exceeded: `attribindex` is 90
    glBindVertexBuffer(91, made, 0, 8);
    //> vertex-limit-exceeded: less than GL_MAX_VERTEX_ATTRIB_BINDINGS
    glBindVertexBuffers(92, 2, NULL, NULL, NULL);
    //> vertex-limit-exceeded: uses binding 93
    glGetVertexArrayIndexediv(array, 94, GL_VERTEX_ATTRIB_ARRAY_SIZE, &value);
    //> past-limit: less than GL_MAX_VERTEX_ATTRIBS
}

static void others(void) {
    GLuint query, pipeline, framebuffer;
    glGenQueries(1, &query);
    glCreateProgramPipelines(1, &pipeline);
    glCreateFramebuffers(1, &framebuffer);
    glBindImageTextures(900, 3, NULL);
    //> image-unit-out-of-range: uses image unit 902
    glBindImageTexture(GL_TEXTURE2, 0, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    //> image-unit-out-of-range: 33986 is GL_TEXTURE2, but this call takes the number 2
    glPatchParameteri(GL_PATCH_VERTICES, 0);
    //> patch-size-out-of-range: is 0 in glPatchParameteri, but it must be from 1 to GL_MAX_PATCH_VERTICES
    glPixelStorei(GL_UNPACK_ROW_LENGTH, -64);
    //> bad-pixel-store: GL_UNPACK_ROW_LENGTH is -64 in glPixelStorei, but it must be 0 or more
    glWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, UINT64_MAX - 1);
    //> wait-sync-timeout: `timeout` is 18446744073709551614
    glBeginQueryIndexed(GL_PRIMITIVES_GENERATED, 9, query);
    //> past-limit: less than GL_MAX_VERTEX_STREAMS
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER, 0);
    //> unknown-stage-bits: did you mean GL_FRAGMENT_SHADER_BIT?
    glUseProgramStages(pipeline, 0x1000, 0);
    //> unknown-stage-bits: holds 0x1000
    glDepthRangeArrayv(90, 2, (GLdouble[]){0, 1, 0, 1});
    //> past-limit: uses viewport 91, but GL_MAX_VIEWPORTS
    glEnablei(GL_BLEND, 90);
    //> past-limit: for GL_BLEND it must be less than GL_MAX_DRAW_BUFFERS
    glNamedFramebufferParameteri(framebuffer, GL_FRAMEBUFFER_DEFAULT_WIDTH, 900000);
    //> past-limit: is 900000 in glNamedFramebufferParameteri, but it must be at most GL_MAX_FRAMEBUFFER_WIDTH
    glLightfv(GL_LIGHT0, GL_SPOT_CUTOFF, (float[]){90.1f});
    //> value-out-of-range: GL_SPOT_CUTOFF is 90.1 in glLightfv, but it must be from 0 to 90, or 180
    glLineWidth(-0.1f);
    //> value-out-of-range: `width` is -0.1 in glLineWidth
}

int main(void) {
    start_with(COMPAT_45, 0);
    buffers();
    vertices();
    others();
}
