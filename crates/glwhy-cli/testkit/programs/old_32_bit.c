/* The least that is a 32-bit program. */
int start(void) { return 0; }
