/* The mistake that each route's program makes, and what it prints to show that it ran as it does alone. */
#include <stdio.h>

#define MISTAKE() glEnable(GL_TEXTURE_MIN_FILTER)
#define REPORT() printf("error 0x%x\n", glGetError())
