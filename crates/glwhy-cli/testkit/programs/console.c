/* `console ACTION -- COMMAND` runs the command on a new console, prints what that then shows, and passes on the exit code.
   The action `ctrl-c` presses those keys once the file `ready` exists. Start it with CREATE_NO_WINDOW. */
#include "common.h"

static BOOL WINAPI survive(DWORD event) { return TRUE; }

static void print_screen(HANDLE screen) {
    static wchar_t line[1024];
    static WORD attributes[1024];
    CONSOLE_SCREEN_BUFFER_INFO info;
    int has_red = 0;
    REQUIRE(GetConsoleScreenBufferInfo(screen, &info));
    for (COORD at = {0, 0}; at.Y <= info.dwCursorPosition.Y; at.Y++) {
        DWORD count;
        REQUIRE(ReadConsoleOutputCharacterW(screen, line, info.dwSize.X, at, &count));
        line[count] = 0;
        print_wide(line);
        REQUIRE(ReadConsoleOutputAttribute(screen, attributes, info.dwSize.X, at, &count));
        while (count--)
            has_red |= (attributes[count] & 7) == FOREGROUND_RED;
    }
    printf("has red: %d\n", has_red);
}

int main(int argc, char **argv) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    DWORD both = GENERIC_READ | GENERIC_WRITE, shared = FILE_SHARE_READ | FILE_SHARE_WRITE, mode, later_mode;
    HANDLE screen = CreateFileA("CONOUT$", both, shared, &inherited, OPEN_EXISTING, 0, NULL);
    REQUIRE(GetConsoleMode(screen, &mode));
    UINT page = GetConsoleOutputCP();
    use_binary_streams();
    /* A test runner may have switched Ctrl-C off, which children inherit. */
    SetConsoleCtrlHandler(NULL, FALSE);
    SetConsoleCtrlHandler(survive, TRUE);

    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = screen, .hStdError = screen};
    PROCESS_INFORMATION child;
    REQUIRE(CreateProcessW(NULL, rest_of_command_line(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child));
    if (MODE("ctrl-c")) {
        while (_access("ready", 0) && WaitForSingleObject(child.hProcess, 20) == WAIT_TIMEOUT) {
        }
        REQUIRE(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0));
    }
    int code = exit_code_of(child);
    print_screen(screen);
    REQUIRE(GetConsoleMode(screen, &later_mode));
    printf("is unchanged: %d\n", mode == later_mode && page == GetConsoleOutputCP());
    return code;
}
