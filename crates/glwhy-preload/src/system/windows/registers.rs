//! Calls a function from a thunk that does not know its own signature.

/// Assembly that makes a call with `r11d` as its argument and puts the result in `r11`. It keeps every register that may
/// hold an argument.
macro_rules! keeping_arguments {
    ($call:literal) => {
        concat!(
            ".irp register, rcx, rdx, r8, r9\n",
            "push \\register\n",
            ".endr\n",
            "sub rsp, 104\n",
            ".irp number, 0, 1, 2, 3\n",
            "movups [rsp + 32 + 16 * \\number], xmm\\number\n",
            ".endr\n",
            "mov ecx, r11d\n",
            $call,
            "\n",
            "mov r11, rax\n",
            ".irp number, 0, 1, 2, 3\n",
            "movups xmm\\number, [rsp + 32 + 16 * \\number]\n",
            ".endr\n",
            "add rsp, 104\n",
            ".irp register, r9, r8, rdx, rcx\n",
            "pop \\register\n",
            ".endr\n",
        )
    };
}
