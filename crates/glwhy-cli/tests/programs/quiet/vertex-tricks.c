/* Vertex layouts that look like mistakes, and are meant. */
#include "example.h"

static const char *TWO_INPUTS =
    "#version 330 core\n"
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec2 extra;\n"
    "void main() { gl_Position = vec4(position + 0.1 * extra, 0, 1); }\n";
static const float CORNERS[] = {-0.8f, -0.8f, 0.8f, -0.8f, 0, 0.8f, -0.5f, 0.5f};

static void feed(GLuint index, GLsizei stride, size_t offset) {
    glVertexAttribPointer(index, 2, GL_FLOAT, GL_FALSE, stride, (void *)offset);
    glEnableVertexAttribArray(index);
}

/* A new vertex array whose positions are CORNERS, with input 1 left to the caller. */
static GLuint mesh(void) {
    const GLuint array = vertex_array();
    buffer(GL_ARRAY_BUFFER, sizeof CORNERS, CORNERS);
    feed(0, 0, 0);
    return array;
}

static void draw(GLuint array) {
    glBindVertexArray(array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(void) {
    start(CORE_45);
    use(TWO_INPUTS, FRAGMENT);

    const GLuint reads_next_point = mesh();
    feed(1, 0, 8);

    const GLuint reads_position_twice = mesh();
    feed(1, 0, 0);

    const GLuint lacks_optional_input = mesh();

    const GLuint planar = vertex_array();
    buffer(GL_ARRAY_BUFFER, 48, (float[]){-1, -1, 1, -1, 0, 1, 0, 0, 1, 0, 0, 1});
    feed(0, 0, 0);
    feed(1, 0, 24);

    const GLuint one_value_by_stride = mesh();
    glBindVertexBuffer(1, buffer(GL_ARRAY_BUFFER, 8, CORNERS), 0, 0);
    glVertexAttribFormat(1, 2, GL_FLOAT, GL_FALSE, 0);
    glEnableVertexAttribArray(1);

    const GLuint one_instance_of_many = mesh();
    buffer(GL_ARRAY_BUFFER, 24, CORNERS);
    feed(1, 0, 0);
    glVertexAttribDivisor(1, 1);

    /* The vertex array keeps the buffer alive, while a shorter one may take its name. */
    const GLuint owns_its_buffer = vertex_array();
    const GLuint given_away = buffer(GL_ARRAY_BUFFER, sizeof CORNERS, CORNERS);
    feed(0, 0, 0);
    glBindVertexArray(0);
    glDeleteBuffers(1, &given_away);
    const GLuint staging = buffer(GL_ARRAY_BUFFER, 24, CORNERS);

    const GLuint filled_by_copy = vertex_array();
    glCopyNamedBufferSubData(staging, buffer(GL_ARRAY_BUFFER, 24, NULL), 0, 0, 24);
    feed(0, 0, 0);

    const GLuint spokes = mesh();
    buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLushort[]){1, 0, 2, 0, 3, 0});

    const GLuint strips = mesh();
    buffer(GL_ELEMENT_ARRAY_BUFFER, 7, (GLubyte[]){10, 11, 12, 0xFF, 11, 12, 13});
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);

    EACH_FRAME {
        draw(reads_next_point);
        draw(reads_position_twice);
        draw(lacks_optional_input);
        draw(planar);
        draw(one_value_by_stride);
        draw(one_instance_of_many);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 3);
        draw(owns_its_buffer);
        draw(filled_by_copy);
        glDrawArrays(GL_TRIANGLES, 300, 0);
        glBindVertexArray(spokes);
        glDrawElements(GL_LINES, 6, GL_UNSIGNED_SHORT, NULL);
        glBindVertexArray(strips);
        glDrawElementsBaseVertex(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_BYTE, NULL, -10);
    }
}
