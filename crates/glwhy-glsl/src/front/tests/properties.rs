use crate::front::{check_invariants, parse};
use crate::{ShaderStage, Source, SourceString};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

/// It has most of the language, with a space between any two tokens.
const SAMPLE: &str = include_str!("sample.frag");
const STRANGERS: &str =
    "\n|\r|\\\n|\\|#|##|/*|*/|//|é|\0|\n#define |\n#if |\n#else\n|\n#line |4294967296|1e99|gl_in|void";

fn pieces() -> Vec<&'static str> {
    SAMPLE.split(' ').chain(STRANGERS.split('|')).collect()
}

fn broken_invariant(stage: ShaderStage, bytes: impl Into<Vec<u8>>) -> Option<&'static str> {
    let source = Source::new(Some(stage), vec![SourceString::counted(bytes)]);
    check_invariants(&parse(&source).ok()?, &source).err()
}

/// Any expression of these parts is understood.
fn expression() -> impl Strategy<Value = String> {
    let leaf = select(vec!["0", "1", "-1", "31", "0x80000000", "3u", "9007199254740993l", "0.0", "2.5", "1e38", "K.y"]);
    leaf.prop_map(String::from).prop_recursive(5, 32, 3, |inner| {
        let operator = select("+ - * / % << >> & | ^ < == && ,".split(' ').collect::<Vec<_>>());
        let function = select(vec!["int", "uint", "float", "uint64_t", "sqrt", "abs", "-", "~", "ivec2(K)[0] + "]);
        prop_oneof![
            (inner.clone(), operator, inner.clone()).prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            (function, inner.clone()).prop_map(|(function, a)| format!("{function}({a})")),
            (inner.clone(), inner).prop_map(|(a, b)| format!("vec2({a}, {b})[{a} == 0 ? {b} : 1]")),
        ]
    })
}

#[test]
fn the_sample_is_understood() {
    assert_eq!(super::tree(SAMPLE).functions.len(), 3);
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_shader_is_refused_or_gives_a_sound_tree(
        stage in select(&ShaderStage::ALL),
        edits in prop::collection::vec((any::<Index>(), 0..3usize, prop::option::of(select(pieces()))), 1..3),
    ) {
        let mut words: Vec<_> = SAMPLE.split(' ').collect();
        for (place, removed, added) in edits {
            let at = place.index(words.len() - removed);
            words.splice(at..at + removed, added);
        }
        prop_assert_eq!(broken_invariant(stage, words.join(" ")), None);
    }

    #[test]
    fn so_is_any_soup(words in prop::collection::vec(select(pieces()), 0..12), bytes: Vec<u8>) {
        prop_assert_eq!(broken_invariant(ShaderStage::Vertex, words.join(" ")), None);
        prop_assert_eq!(broken_invariant(ShaderStage::Vertex, words.concat()), None);
        prop_assert_eq!(broken_invariant(ShaderStage::Vertex, bytes), None);
    }

    #[test]
    fn a_folded_value_fits_its_type(text in expression()) {
        let tree = super::tree(&format!("const ivec2 K = ivec2(5, -7); void main() {{ {text}; }}"));
        for expr in &tree.exprs {
            if let (Some(value), Some(shape)) = (expr.value, expr.ty.shape()) {
                prop_assert!(value.is_finite() && (shape.scalar.is_float() || value.fract() == 0.0), "{value}");
            }
        }
    }
}
