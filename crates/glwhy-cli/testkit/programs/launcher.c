/* `launcher WAY -- COMMAND` starts the command in that way, and passes on its exit code. */
#include "common.h"

int main(int argc, char **argv) {
    wchar_t *command = rest_of_command_line();
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    if (MODE("narrow")) {
        STARTUPINFOA narrow = {.cb = sizeof narrow};
        char *text = _strdup(strstr(GetCommandLineA(), " -- ") + 4);
        REQUIRE(CreateProcessA(NULL, text, NULL, NULL, TRUE, 0, NULL, NULL, &narrow, &child));
    } else if (MODE("no-environment")) {
        wchar_t empty[2] = {0};
        REQUIRE(CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_UNICODE_ENVIRONMENT, empty, NULL, &start, &child));
    } else if (MODE("break-away")) {
        REQUIRE(CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_BREAKAWAY_FROM_JOB, NULL, NULL, &start, &child));
        while (GetFileAttributesA("ready") == INVALID_FILE_ATTRIBUTES)
            Sleep(10);
        return 0;
    } else if (MODE("suspended")) {
        REQUIRE(CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start, &child));
        REQUIRE(ResumeThread(child.hThread) == 1);
    } else {
        REQUIRE(MODE("wide") || MODE("leave"));
        REQUIRE(CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child));
    }
    return MODE("leave") ? 0 : exit_code_of(child);
}
