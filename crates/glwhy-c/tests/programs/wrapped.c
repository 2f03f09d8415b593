/* Makes one mistake for a callback, one for a capture and one for standard error. */
#include "check.h"
#include <GL/glcorearb.h>

static void note_line(const glwhy_finding *finding, void *user) {
    CHECK(strstr(finding->gl_error, "GL_INVALID_") && strstr(finding->text, finding->message));
    *(unsigned *)user = finding->line;
}

int main(void) {
    open_context();
    const glwhy_loader load = glwhy_wrap_loader(glwhy_wrap_loader(eglGetProcAddress));
    CHECK(!glwhy_wrap_loader(NULL) && !load(NULL));
    glwhy_set_enabled(false);
    CHECK(load("glEnable") == eglGetProcAddress("glEnable"));
    glwhy_set_enabled(true);
    const PFNGLENABLEPROC enable = (PFNGLENABLEPROC)load("glEnable");
    const PFNGLLINEWIDTHPROC line_width = (PFNGLLINEWIDTHPROC)load("glLineWidth");
    const PFNGLGETERRORPROC get_error = (PFNGLGETERRORPROC)load("glGetError");

    unsigned line = 0;
    glwhy_set_finding_callback(note_line, &line);
    enable(GL_TRIANGLES);
    CHECK(line == __LINE__ - 1 && get_error() == GL_INVALID_ENUM);
    glwhy_end_frame();

    glwhy_capture *capture;
    glwhy_findings *findings;
    OK(glwhy_capture_begin(&capture));
    for (int i = 0; i < 3; i++) line_width(-1);
    OK(glwhy_capture_end(capture, &findings));
    CHECK(glwhy_findings_count(findings) == 1 && glwhy_findings_get(findings, 0)->count == 3);
    glwhy_findings_free(findings);
    glwhy_set_finding_callback(NULL, NULL);

    glwhy_destroying_context();
    eglDestroyContext(display, eglGetCurrentContext());
    open_context();
    glwhy_switched_context();
    enable(GL_POINTS);
    printf("last mistake at line %d\n", __LINE__ - 1);
}
