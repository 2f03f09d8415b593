/* What every program here needs. They must also build with Microsoft's compiler. */
#pragma once
#define _CRT_SECURE_NO_WARNINGS
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __declspec(dllexport)

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))

static inline void give_up(const char *condition, int line) {
    fprintf(stderr, "line %d: %s failed, with last error %lu\n", line, condition, GetLastError());
    exit(99);
}

/* Whether the first argument is this word. */
#define MODE(word) (argc > 1 && !strcmp(argv[1], word))

/* Keeps line ends as they are. */
static inline void use_binary_streams(void) {
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
}

static inline void print_wide(const wchar_t *text) {
    static char bytes[1 << 16];
    REQUIRE(WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL));
    printf("%s\n", bytes);
}

/* What follows ` -- ` on the command line. */
static inline wchar_t *rest_of_command_line(void) {
    wchar_t *mark = wcsstr(GetCommandLineW(), L" -- ");
    REQUIRE(mark);
    return _wcsdup(mark + 4);
}

static inline int exit_code_of(PROCESS_INFORMATION child) {
    DWORD code;
    WaitForSingleObject(child.hProcess, INFINITE);
    REQUIRE(GetExitCodeProcess(child.hProcess, &code));
    return (int)code;
}
