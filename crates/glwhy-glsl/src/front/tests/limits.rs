use super::parse;

/// Well under what the layer finds free on a program's stack.
const STACK: usize = 320 << 10;

fn on_small_stack(text: String) -> Result<(), String> {
    std::thread::Builder::new().stack_size(STACK).spawn(move || parse(&text).map(drop)).unwrap().join().unwrap()
}

/// Each is a text, and the two parts of it that repeat: in place of `@`, around its middle.
const NESTED: [(&str, &str, &str, &str); 17] = [
    ("int a = @;", "(", "1", ")"),
    ("int a = @;", "abs(", "1", ")"),
    ("int a = @;", "int[", "1", "](1)[0]"),
    ("int a[1]; int b = @;", "a[", "0", "]"),
    ("int a = @;", "- ", "1", ""),
    ("int a = @;", "", "1", " + 1"),
    ("int a = @;", "true ? 1 : ", "1", ""),
    ("int a = @;", "true ? ", "1", " : 1"),
    ("int a; int b = @;", "a = ", "1", ""),
    ("int a = @;", "{", "1", "}"),
    ("void main() @", "{", "", "}"),
    ("void main() { @ }", "if (true) ", ";", ""),
    ("void main() { @ }", "if (true); else ", ";", ""),
    ("void main() { @ }", "for (;;) switch (1) { do ", ";", " while (true); }"),
    ("@", "struct { ", "int a;", " } a;"),
    ("#define F(a) a\nint a = @;", "F(", "1", ")"),
    ("#if @\n#endif", "(1 + ", "1", ")"),
];

fn nested((text, open, middle, close): (&str, &str, &str, &str), depth: usize) -> String {
    text.replace('@', &[&open.repeat(depth), middle, &close.repeat(depth)].concat())
}

#[test]
fn deep_nesting_is_refused_on_a_small_stack() {
    for form in NESTED {
        assert_eq!(on_small_stack(nested(form, 30)), Ok(()), "{form:?}");
        let why = on_small_stack(nested(form, 3000)).unwrap_err();
        assert!(why.contains("more than"), "{form:?}: {why}");
    }
}

#[test]
fn long_chains_of_generated_shaders_are_understood() {
    assert_eq!(on_small_stack(nested(("int a = @;", "", "1", " + 1"), 390)), Ok(()));
    assert_eq!(on_small_stack(nested(("void main() { @ }", "if (true); else ", ";", ""), 190)), Ok(()));
}

#[test]
fn what_grows_without_bound_is_refused() {
    let chain = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let doubling = chain(60, |n| format!("#define A{} A{n} A{n}\n", n + 1));
    let pasting = "#define P(a) a ## a\n#define Q(a) P(a)\n@";
    for (text, what) in [
        (format!("#define A0\n{doubling}A60"), "steps of macro expansion"),
        (format!("#define A0 {}\n{doubling}A60", "; ".repeat(100)), "tokens"),
        (nested((pasting, "Q(", "x", ")"), 40), "bytes in one token"),
        (nested(("int a@;", "[1]", "", ""), 40), "dimensions of an array"),
        (
            format!("struct S0 {{ int a; }};{}", chain(40, |n| format!("struct S{} {{ S{n} a; }};", n + 1))),
            "levels of structs",
        ),
        (chain(300, |n| format!("void f(int a[{}]);", n + 1)), "overloads of one function"),
    ] {
        let why = on_small_stack(text).unwrap_err();
        assert!(why.ends_with(what), "{why}");
    }
}

#[test]
fn a_constant_that_doubles_is_typed_but_not_stored() {
    let line = |n| format!("struct S{0} {{ S{n} a, b; }}; const S{0} k{0} = S{0}(k{n}, k{n});", n + 1);
    let lines: String = (0..30).map(line).collect();
    assert_eq!(on_small_stack(format!("struct S0 {{ mat4 a; }}; const S0 k0 = S0(mat4(1));{lines}")), Ok(()));
}
