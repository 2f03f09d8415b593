//! Calls a function from a thunk that does not know its own signature.

/// Assembly that makes a call with `r11d` as its argument and puts the result in `r11`. It keeps every register that may
/// hold an argument.
macro_rules! keeping_arguments {
    ($call:literal) => {
        concat!(
            ".cfi_startproc\n",
            ".irp register, rax, rdi, rsi, rdx, rcx, r8, r9\n",
            "push \\register\n",
            ".cfi_adjust_cfa_offset 8\n",
            ".endr\n",
            "sub rsp, 128\n",
            ".cfi_adjust_cfa_offset 128\n",
            ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\n",
            "movups [rsp + 16 * \\number], xmm\\number\n",
            ".endr\n",
            "mov edi, r11d\n",
            $call,
            "\n",
            "mov r11, rax\n",
            ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\n",
            "movups xmm\\number, [rsp + 16 * \\number]\n",
            ".endr\n",
            "add rsp, 128\n",
            ".cfi_adjust_cfa_offset -128\n",
            ".irp register, r9, r8, rcx, rdx, rsi, rdi, rax\n",
            "pop \\register\n",
            ".cfi_adjust_cfa_offset -8\n",
            ".endr\n",
            ".cfi_endproc\n",
        )
    };
}
