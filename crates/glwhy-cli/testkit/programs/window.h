/* A window of 64 by 64 pixels for OpenGL. It imports nothing from opengl32.dll. */
#pragma once
#include "common.h"

static inline HDC open_window(void) {
    WNDCLASSA kind = {.style = CS_OWNDC, .lpfnWndProc = DefWindowProcA, .lpszClassName = "test"};
    RegisterClassA(&kind);
    DWORD extras = WS_EX_TOPMOST | WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE;
    HWND window = CreateWindowExA(extras, "test", "test", WS_POPUP | WS_VISIBLE, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    REQUIRE(window);
    HDC device = GetDC(window);
    PIXELFORMATDESCRIPTOR wanted = {
        .nSize = sizeof wanted,
        .nVersion = 1,
        .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
        .cColorBits = 24,
        .cDepthBits = 24,
    };
    REQUIRE(SetPixelFormat(device, ChoosePixelFormat(device, &wanted), &wanted));
    return device;
}
