"""Draws a triangle with PyOpenGL. With an argument, it draws more vertices than it has."""

import struct
import sys

import glfw
from OpenGL import GL
from OpenGL.GL.shaders import compileProgram, compileShader

VERTEX = """#version 330 core
in vec2 at;
void main() { gl_Position = vec4(at, 0, 1); }
"""
FRAGMENT = """#version 330 core
out vec4 colour;
void main() { colour = vec4(1.0, 0.6, 0.0, 1.0); }
"""


def set_up_triangle():
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    vertex = compileShader(VERTEX, GL.GL_VERTEX_SHADER)
    fragment = compileShader(FRAGMENT, GL.GL_FRAGMENT_SHADER)
    GL.glUseProgram(compileProgram(vertex, fragment))
    corners = struct.pack("6f", -1, -1, 1, -1, 0, 1)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, GL.glGenBuffers(1))
    GL.glBufferData(GL.GL_ARRAY_BUFFER, len(corners), corners, GL.GL_STATIC_DRAW)
    GL.glVertexAttribPointer(0, 2, GL.GL_FLOAT, False, 0, None)
    GL.glEnableVertexAttribArray(0)


def main():
    glfw.init()
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    window = glfw.create_window(200, 200, "PyOpenGL", None, None)
    glfw.make_context_current(window)
    set_up_triangle()
    for _ in range(10):
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 6 if sys.argv[1:] else 3)  # the draw
        glfw.swap_buffers(window)
        glfw.poll_events()
    glfw.terminate()


main()
