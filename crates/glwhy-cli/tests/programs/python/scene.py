"""A headless PyOpenGL triangle. The first argument chooses a mistake."""

import atexit
import ctypes
import os
import sys
import threading
import time

os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless")

from OpenGL import EGL, GL  # noqa: E402
from OpenGL.GL import shaders  # noqa: E402

VERTEX = """#version 330 core
layout(location = 0) in vec2 position;
void main() { gl_Position = vec4(position, 0, 1); }"""
FRAGMENT = """#version 330 core
out vec4 colour;
void main() { colour = vec4(1, 0.5, 0, 1); }"""

MISTAKE = sys.argv[1]
RAW = ctypes.CDLL("libOpenGL.so.0")
display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
EGL.eglInitialize(display, None, None)


def attributes(*values):
    return (EGL.EGLint * (len(values) + 1))(*values, EGL.EGL_NONE)


def start():
    config, count = EGL.EGLConfig(), EGL.EGLint()
    wanted = attributes(
        *(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT),
        *(EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT),
        *(EGL.EGL_RED_SIZE, 8),
    )
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    EGL.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, count)
    size = attributes(EGL.EGL_WIDTH, 64, EGL.EGL_HEIGHT, 64)
    surface = EGL.eglCreatePbufferSurface(display, config, size)
    context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, None)
    EGL.eglMakeCurrent(display, surface, surface, context)
    return surface


def upload(values):
    buffer = GL.glGenBuffers(1)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    data = (ctypes.c_float * len(values))(*values)
    size = len(values) if MISTAKE == "size" else ctypes.sizeof(data)
    GL.glBufferData(GL.GL_ARRAY_BUFFER, size, data, GL.GL_STATIC_DRAW)  # upload


def draw_scene():
    surface = start()
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    upload([-0.8, -0.8, 0.8, -0.8, 0, 0.8])
    GL.glVertexAttribPointer(0, 2, GL.GL_FLOAT, False, 0, None)  # describe
    GL.glEnableVertexAttribArray(0)
    vertex = shaders.compileShader(VERTEX, GL.GL_VERTEX_SHADER)
    fragment = shaders.compileShader(FRAGMENT, GL.GL_FRAGMENT_SHADER)
    GL.glUseProgram(shaders.compileProgram(vertex, fragment))
    for _ in range(5):
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)  # draw
        pixel = GL.glReadPixels(32, 32, 1, 1, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        EGL.eglSwapBuffers(display, surface)
    print(list(pixel))


def raise_errors():
    start()
    for _ in range(3):
        try:
            GL.glViewport(0, 0, -1, 64)  # first of two
        except GL.GLError as error:
            print("caught", error.err)
        try:
            GL.glViewport(0, 0, -1, 64)  # second of two
        except GL.GLError as error:
            print("caught", error.err)


def größe():
    start()
    RAW.glScissor(0, 0, -1, 64)  # on a thread


def churn(library):
    start()
    while True:
        library.glScissor(0, 0, -1, 64)  # until the end


def shut_down_while_busy():
    # PyDLL keeps the GIL during a call, as an extension module does.
    for library in RAW, ctypes.PyDLL("libOpenGL.so.0"):
        threading.Thread(target=churn, args=[library], daemon=True).start()
    start()
    atexit.register(lambda: RAW.glViewport(0, 0, -1, 64))  # at exit
    time.sleep(0.5)


if MISTAKE == "errors":
    raise_errors()
elif MISTAKE == "thread":
    threading.Thread(target=größe).start()
elif MISTAKE == "shutdown":
    shut_down_while_busy()
else:
    draw_scene()
