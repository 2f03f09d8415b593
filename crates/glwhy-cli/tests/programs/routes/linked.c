#include "example.h"
#include "mistake.h"

int main(int argc, char **argv) {
    start(argc < 2 ? CORE_33 : (enum api)atoi(argv[1]));
    MISTAKE();
    REPORT();
    return finish();
}
