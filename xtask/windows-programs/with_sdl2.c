/* Draws a triangle with SDL2. With an argument, it draws more vertices than it has. */
#include "triangle.h"

/* The wheel that holds the DLL has no header. */
enum { SDL_GL_CONTEXT_MAJOR_VERSION = 17, SDL_GL_CONTEXT_MINOR_VERSION, SDL_GL_CONTEXT_PROFILE_MASK = 21 };
enum { SDL_GL_CONTEXT_PROFILE_CORE = 1, SDL_WINDOW_OPENGL = 2, SDL_INIT_VIDEO = 0x20 };
int SDL_Init(unsigned parts);
int SDL_GL_SetAttribute(int attribute, int value);
void *SDL_CreateWindow(const char *title, int x, int y, int width, int height, unsigned flags);
void *SDL_GL_CreateContext(void *window);
void *SDL_GL_GetProcAddress(const char *name);
void SDL_GL_SwapWindow(void *window);
void SDL_GL_DeleteContext(void *context);
void SDL_PumpEvents(void);
void SDL_Quit(void);

int main(int argc, char **argv) {
    if (SDL_Init(SDL_INIT_VIDEO))
        return 2;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    void *window = SDL_CreateWindow("SDL2", 50, 50, 200, 200, SDL_WINDOW_OPENGL);
    void *context = SDL_GL_CreateContext(window);
    if (!context)
        return 3;
    set_up_triangle(SDL_GL_GetProcAddress);
    for (int frame = 0; frame < 10; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, argc > 1 ? 6 : 3); // the draw
        SDL_GL_SwapWindow(window);
        SDL_PumpEvents();
    }
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
