/* A test that collects findings. It must pass alone and under the glwhy command. */
#include "check.h"
#include <GL/glcorearb.h>

int main(void) {
    open_context();
    const PFNGLENABLEPROC enable = (PFNGLENABLEPROC)glwhy_wrap_loader(eglGetProcAddress)("glEnable");
    for (volatile unsigned round = 0; round < 4; round++) {
        const unsigned mistakes = round % 2 * round;
        glwhy_capture *capture;
        glwhy_findings *findings;
        OK(glwhy_capture_begin(&capture));
        enable(GL_BLEND);
        const unsigned line = __LINE__ + 1;
        for (volatile unsigned i = 0; i < mistakes; i++) enable(GL_TRIANGLES);
        OK(glwhy_capture_end(capture, &findings));
        const glwhy_finding *first = glwhy_findings_get(findings, 0);
        for (size_t i = 1; first && first->severity == GLWHY_SEVERITY_NOTE; i++) first = glwhy_findings_get(findings, i);
        CHECK(mistakes ? first && first->count == mistakes && first->line == line : glwhy_findings_are_clean(findings));
        glwhy_findings_free(findings);
    }
}
