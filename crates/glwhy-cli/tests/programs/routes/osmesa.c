#include "mistake.h"
#include <GL/osmesa.h>

int main(void) {
    static unsigned char pixels[8 * 8 * 4];
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    if (!OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, 8, 8)) return 99;
    MISTAKE();
    REPORT();
    OSMesaDestroyContext(context);
}
