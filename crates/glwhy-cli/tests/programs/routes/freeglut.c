#include "mistake.h"
#include <GL/freeglut.h>

int main(int argc, char **argv) {
    glutInit(&argc, argv);
    glutCreateWindow("glut");
    MISTAKE();
    REPORT();
}
