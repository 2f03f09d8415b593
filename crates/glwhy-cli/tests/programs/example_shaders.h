/* The part of example.h that serves the examples on programs and uniforms. */

/* Shaders that each have one input: `tint`, `transform`, the block `Paint`, or the image `canvas`. */
#define TINTED "#version 330\n uniform vec4 tint; out vec4 colour; void main() { colour = tint; }"
#define TRANSFORMED \
    "#version 330\n uniform mat4 transform; layout(location = 0) in vec2 position; out vec2 uv;" \
    "void main() { uv = position; gl_Position = transform * vec4(position, -1, 1); }"
#define PAINTED "#version 330\n layout(std140) uniform Paint { vec4 paint; }; out vec4 colour; void main() { colour = paint; }"
#define PAINTER \
    "#version 450\n layout(local_size_x = 8, local_size_y = 8) in; layout(rgba8, binding = 0) writeonly uniform image2D canvas;" \
    "void main() { imageStore(canvas, ivec2(gl_GlobalInvocationID.xy), vec4(1, 0.5, 0, 1)); }"

static inline GLuint link_and_use(GLuint made) {
    glLinkProgram(made);
    glUseProgram(made);
    return made;
}

static inline GLuint use_compute(const char *source) {
    GLuint made = glCreateProgram();
    glAttachShader(made, shader(GL_COMPUTE_SHADER, source));
    return link_and_use(made);
}

/* The plain program with one more stage. */
static inline GLuint use_with(GLenum stage, const char *source) {
    GLuint made = glCreateProgram();
    glAttachShader(made, shader(GL_VERTEX_SHADER, VERTEX));
    glAttachShader(made, shader(stage, source));
    glAttachShader(made, shader(GL_FRAGMENT_SHADER, FRAGMENT));
    return link_and_use(made);
}

/* A bound texture of 16 x 16 with immutable storage. */
static inline GLuint storage_2d(GLenum format) {
    GLuint made;
    glGenTextures(1, &made);
    glBindTexture(GL_TEXTURE_2D, made);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, 16, 16);
    return made;
}

static inline void set_matrix(GLuint in_use, const char *name, const float *columns) {
    glUniformMatrix4fv(glGetUniformLocation(in_use, name), 1, GL_FALSE, columns);
}

static inline void set_perspective(GLuint in_use, const char *name, float radians, float aspect, float near, float far) {
    const float focal = 1 / tanf(radians / 2);
    set_matrix(in_use, name, (float[16]){
        [0] = focal / aspect, [5] = focal, [10] = (far + near) / (near - far), [11] = -1, [14] = 2 * far * near / (near - far)});
}
