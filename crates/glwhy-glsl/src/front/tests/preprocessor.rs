use super::{parse, spell, tree};
use crate::front::preprocess::preprocess;
use crate::{ShaderStage, Source, SourceString, front};

/// The tokens that are left, which need not make a shader.
fn expanded(text: &str) -> String {
    let source = Source::from_text(ShaderStage::Vertex, text);
    let code = preprocess(&source, false, &mut |question| Some(question.guess)).unwrap();
    code.lexemes.iter().map(|lexeme| code.symbols.text(lexeme.symbol)).collect::<Vec<_>>().join(" ")
}

#[test]
fn macros_expand_as_in_c() {
    for (text, expected) in [
        ("#define A 1 + B\n#define B 2\nA", "1 + 2"),
        ("#define F(a, b) b a\nF((1, 2), x) F(,) F (\n1,\n2)", "x ( 1 , 2 ) 2 1"),
        ("#define F (a) a\nF", "( a ) a"),
        ("#define F() 1\nF F() F", "F 1 F"),
        ("#define F(a) a * 2\n#define ALIAS F\nALIAS(3)", "3 * 2"),
        ("#define F(a) a\n#define CALL(f) f(1)\nCALL(F) F(F(F(2))) F(F)(3)", "1 2 F ( 3 )"),
        ("#define A A B\n#define B A\nA", "A A"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define N 2\n#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\nP(vec, N) Q(vec, N)", "vecN vec2"),
        ("#define P(a, b, c) x a##b##c\n#define ab 1\nP(a, b,) P(,,z) P(+,,=)", "x 1 x z x +="),
        ("#define N 2\n#define OP +\n#define F(a) a.5\nx OP= N.0 * N. * F(1) * N.x", "x += 2.0 * 2. * 1.5 * 2 . x"),
        ("#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2"),
        ("#define F(a) a\nF(1\n#ifdef F\n+ 2\n#endif\n)", "1 + 2"),
    ] {
        assert_eq!(expanded(text), expected, "{text}");
    }
}

#[test]
fn conditions_choose_one_branch() {
    for condition in [
        "1 + 2 * 3 == 7 && (1 << 4) == 0x10 && 010 == 8 && -1 < 0 && ~0 == -1 && 7 % 4 == 3u",
        "defined A && defined(A) && !defined(B) && !B && A == 2 && TWICE(A) == 4",
        "HAS_A",
        "1 || 1 / 0",
        "__VERSION__ == 110 && !defined GL_ES && !defined GL_core_profile",
    ] {
        let macros = "#define A 2\n#define TWICE(x) (2 * x)\n#define HAS_A defined(A)\n";
        let branches = format!("#if 0\na\n#elif {condition}\nb\n#elif 1\nc\n#else\nd\n#endif");
        assert_eq!(expanded(&format!("{macros}{branches}")), "b", "{condition}");
    }
    assert_eq!(expanded("#if 0\n#if (\n#error it's\n#else\n$é\n#endif\n#else // x\na\n#endif A\n#\nb"), "a b");
}

#[test]
fn predefined_macros_follow_the_version() {
    let all = "__VERSION__ GL_ES GL_core_profile GL_compatibility_profile GL_FRAGMENT_PRECISION_HIGH";
    for (version, expected) in [
        ("100", "100 1 GL_core_profile GL_compatibility_profile 1"),
        ("120", "120 GL_ES GL_core_profile GL_compatibility_profile GL_FRAGMENT_PRECISION_HIGH"),
        ("330", "330 GL_ES 1 GL_compatibility_profile 1"),
        ("330 compatibility", "330 GL_ES GL_core_profile 1 1"),
        ("310 es", "310 1 GL_core_profile GL_compatibility_profile 1"),
    ] {
        assert_eq!(expanded(&format!("#version {version}\n{all}")), expected);
    }
    assert_eq!(expanded("__LINE__\r\n__LINE__ __FILE__\r#line 40 3\n__LINE__ __FILE__"), "1 2 0 40 3");
    assert_eq!(expanded("#extension GL_A_b : require\nGL_A_b GL_A_c"), "1 GL_A_c");
}

#[test]
fn comments_and_continuations_vanish() {
    assert_eq!(expanded("a/**/b // c \\\n d\ne\\\r\nf /*\n#error\n*/ 1.e-3f.x<<=.5"), "a b ef 1.e-3f . x <<= .5");
    assert_eq!(expanded("/* */ # /* */ define F\\\n(a) a /*\n*/ + \\\n 1\nF(2)\0 x"), "2 + 1");
}

#[test]
fn places_are_physical() {
    let strings = ["#define ADD(a) (a + ONE)\r\n#define ONE \\\r\n 1\n#line 90\n", "int x = ADD(\n2), lo\\\nng = ONE;"];
    let source = Source::new(Some(ShaderStage::Vertex), strings.map(SourceString::terminated).into());
    let tree = front::parse(&source).unwrap();
    let places: Vec<_> = (0..tree.tokens.len() as u32).map(|at| &source.text()[tree.place(at..at + 1)]).collect();
    let call = "ADD(\n2)";
    assert_eq!(places, ["int", "x", "=", call, "2", call, call, call, ",", "lo\\\nng", "=", "ONE", ";"]);
    assert_eq!(spell(&tree, &(3..10)), "( 2 + 1 ) , long");
}

#[test]
fn the_print_keeps_the_directives_that_took_effect() {
    let text = "#version 300 es // x\n#if 0\n#pragma no\n#endif\n#extension GL_A_b: enable\n#define N -1\n\
                #pragma optimize(off)\nint a = -N;";
    let printed = "#version 300 es\n#extension GL_A_b: enable\n#pragma optimize(off)\nint a = - - 1 ;\n";
    assert_eq!(tree(text).print(), printed);
}

#[test]
fn what_is_not_understood_is_named_with_its_line() {
    for (text, why) in [
        ("\n#include \"a\"\n", "line 2: `#include` is not understood"),
        ("#if 1\n", "line 2: an `#if` has no `#endif`"),
        ("#define F(a) a\nF(1", "line 2: a macro call is not closed"),
        ("#line 50\nint a = b;", "line 2: `b` is not declared"),
        ("int a = f(1);", "line 1: `f` is not a known function of such arguments"),
        ("void main() {", "line 1: the text ends early"),
    ] {
        assert_eq!(parse(text).err().as_deref(), Some(why));
    }
}
