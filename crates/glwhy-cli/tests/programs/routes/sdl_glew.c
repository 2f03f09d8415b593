#include "mistake.h"
#include <GL/glew.h>
#include <SDL2/SDL.h>

int main(void) {
    if (SDL_Init(SDL_INIT_VIDEO)) return 99;
    SDL_Window *window = SDL_CreateWindow("sdl", 0, 0, 64, 64, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window) || glewInit() != GLEW_OK) return 99;
    glActiveTexture(GL_TEXTURE1);
    MISTAKE();
    REPORT();
    SDL_Quit();
}
