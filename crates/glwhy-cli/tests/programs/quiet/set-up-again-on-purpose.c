/* Objects are set up more than once, on purpose, while a pool of names lies unused. */
#include "example.h"

static const float SQUARE[] = {-1, -1, 0, -1, -1, 0, 0, 0}, ARROW[] = {0.2f, 0.2f, 0.9f, 0.2f, 0.5f, 0.9f};

static GLuint mesh(void) {
    GLuint array = vertex_array();
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return array;
}

int main(void) {
    start(CORE_33);
    use_plain();
    GLuint pool[8], spare_array;
    glGenBuffers(8, pool);
    glGenVertexArrays(1, &spare_array);

    /* A stand-in is replaced by the real data before anything is drawn. */
    glBindBuffer(GL_ARRAY_BUFFER, pool[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof SQUARE, SQUARE, GL_STATIC_DRAW);
    GLuint loaded = mesh();
    glBufferData(GL_ARRAY_BUFFER, sizeof ARROW, ARROW, GL_STATIC_DRAW);

    /* Room is reserved and then filled, and two vertex arrays stream through the one buffer. */
    glBindBuffer(GL_ARRAY_BUFFER, pool[1]);
    glBufferData(GL_ARRAY_BUFFER, 256, NULL, GL_STREAM_DRAW);
    GLuint first = mesh();
    glBufferData(GL_ARRAY_BUFFER, sizeof SQUARE, SQUARE, GL_STREAM_DRAW);
    GLuint second = mesh();

    EACH_FRAME {
        glBindVertexArray(first);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        glBufferData(GL_ARRAY_BUFFER, sizeof ARROW, ARROW, GL_STREAM_DRAW);
        glBindVertexArray(second);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glBufferData(GL_ARRAY_BUFFER, sizeof SQUARE, SQUARE, GL_STREAM_DRAW);
        glBindVertexArray(loaded);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    return finish();
}
