/* Prints its command line and each argument, copies its input to its output, and exits with EXIT_CODE. */
#include "common.h"

#include <shellapi.h>

int main(void) {
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    use_binary_streams();
    print_wide(GetCommandLineW());
    for (int at = 1; at < count; at++)
        print_wide(words[at]);
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
    fputs("echo's own complaint\n", stderr);
    return getenv("EXIT_CODE") ? (int)strtoul(getenv("EXIT_CODE"), NULL, 0) : 0;
}
