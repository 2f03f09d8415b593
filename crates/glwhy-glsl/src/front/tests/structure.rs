use super::{last_expression, spell, tree, tree_in, variable};
use crate::ShaderStage::{Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::tree::{Callee, ExprKind, StmtKind, Storage};

#[test]
fn nodes_have_exactly_their_tokens() {
    let tree = tree("flat in int a[2], b;\nint f(in int p[2]) { if (b > 0) return (-(a[0] + 1) * b); else b++; }");
    let expressions: Vec<_> = tree.exprs.iter().skip(5).map(|expr| spell(&tree, &expr.tokens)).collect();
    let product = "- ( a [ 0 ] + 1 ) * b";
    assert_eq!(expressions, ["a", "0", "a [ 0 ]", "1", "a [ 0 ] + 1", "- ( a [ 0 ] + 1 )", "b", product, "b", "b ++"]);
    let statements: Vec<_> = tree.stmts.iter().map(|stmt| spell(&tree, &stmt.tokens)).collect();
    let branch = format!("if ( b > 0 ) return ( {product} ) ; else b ++ ;");
    assert_eq!(statements[1..], ["b ++ ;".to_owned(), branch.clone(), format!("{{ {branch} }}")]);
    let variables = tree.variables.iter().map(|it| [&it.qualifiers.tokens, &it.tokens].map(|run| spell(&tree, run)));
    assert_eq!(variables.collect::<Vec<_>>(), [["flat in", "a [ 2 ]"], ["flat in", "b"], ["in", "p [ 2 ]"]]);
    assert_eq!(spell(&tree, &tree.functions[0].tokens), format!("int f ( in int p [ 2 ] ) {{ {branch} }}"));
}

#[test]
fn operators_bind_as_glsl_says() {
    for (text, expected) in [
        ("a - b - c", ["a - b", "c"].as_slice()),
        ("a = b += c", &["a", "b += c"]),
        ("a | b & c << 1", &["a", "b & c << 1"]),
        ("a = 1, b", &["a = 1", "b"]),
        ("a < b ? b, c : b < c ? a : c", &["a < b", "b , c", "b < c ? a : c"]),
        ("- -a++", &["- a ++"]),
    ] {
        let tree = tree(&format!("int a, b, c; void main() {{ {text}; }}"));
        let operands: Vec<_> =
            last_expression(&tree).kind.operands().map(|id| spell(&tree, &tree[id].tokens)).collect();
        assert_eq!(operands, expected);
    }
}

#[test]
fn storage_depends_on_the_stage() {
    for (stage, name, expected) in [
        (Vertex, "passed", Storage::Output),
        (Fragment, "passed", Storage::Input),
        (Vertex, "gl_Vertex", Storage::Input),
        (Vertex, "gl_TexCoord", Storage::Output),
        (Fragment, "gl_TexCoord", Storage::Input),
        (Fragment, "gl_FragColor", Storage::Output),
        (Vertex, "gl_ModelViewMatrix", Storage::Uniform),
        (Geometry, "gl_PrimitiveID", Storage::Output),
        (Fragment, "gl_PrimitiveID", Storage::Input),
        (TessControl, "gl_TessLevelOuter", Storage::Output),
        (TessEvaluation, "gl_TessLevelOuter", Storage::Input),
        (Geometry, "gl_in", Storage::Input),
    ] {
        let tree = tree_in(stage, &format!("varying vec2 passed; void main() {{ {name}; }}"));
        assert_eq!((variable(&tree, name).storage, variable(&tree, name).function), (expected, None), "{name}");
    }
}

#[test]
fn a_later_keyword_is_a_name_where_it_is_declared() {
    let tree = tree(
        "uniform float sample, buffer, layout; struct patch { int shared; }; float uint(float flat) { return flat; }\n\
         struct Light { vec3 at; }; uniform Light Light;\n\
         void main() { patch precise; precise.shared = 1; Light; sample * buffer + uint(layout) + Light.at.x; }",
    );
    assert_eq!(tree.type_name(&variable(&tree, "precise").ty), "patch");
    assert_eq!(tree.type_name(&last_expression(&tree).ty), "float");
}

#[test]
fn a_name_means_its_innermost_declaration() {
    let tree = tree("int a; void main() { { float a = float(a); } for (vec2 a; bool go = a.x > 0.0;) go; a; }");
    let named = tree.exprs.iter().filter_map(|expr| match expr.kind {
        ExprKind::Variable(id) => Some(id.0),
        _ => None,
    });
    assert_eq!(named.collect::<Vec<_>>(), [0, 2, 3, 3, 0]);
    let hidden: Vec<_> = tree.variables.iter().map(|variable| variable.hides.map(|id| id.0)).collect();
    assert_eq!(hidden, [None, Some(0), Some(0), None]);
    let Some(StmtKind::Loop(only)) =
        tree.stmts.iter().map(|stmt| &stmt.kind).find(|kind| matches!(kind, StmtKind::Loop(_)))
    else {
        panic!("no loop")
    };
    assert!(matches!(tree[only.condition.unwrap()].kind, ExprKind::Assign { op: None, .. }));
}

#[test]
fn a_redeclaration_is_the_same_variable() {
    let tree = tree_in(
        Vertex,
        "out gl_PerVertex { vec4 gl_Position; }; invariant gl_Position; float a[]; float a[3]; out vec4 gl_TexCoord[2];\n\
         void main() { gl_Position = gl_TexCoord[1] * a[0]; }",
    );
    let described: Vec<_> = tree.variables.iter().map(|it| format!("{} {}", tree.type_name(&it.ty), it.name)).collect();
    assert_eq!(described, ["vec4 gl_Position", "float[3] a", "vec4[2] gl_TexCoord"]);
    let position = variable(&tree, "gl_Position");
    assert!(position.qualifiers.has("invariant") && position.storage == Storage::Output && position.block.is_some());
}

#[test]
fn blocks_and_layouts_are_kept() {
    let tree = tree_in(
        Compute,
        "const int N = 4; layout(local_size_x = N * 2) in; shared float tile[gl_WorkGroupSize.x][gl_WorkGroupSize.y];\n\
         layout(STD430, binding = N) readonly buffer Data { layout(offset = 16) vec4 items[]; } data[2];",
    );
    assert_eq!(tree.defaults[0].layout_value("local_size_x"), Some(8));
    assert_eq!(tree.type_name(&variable(&tree, "tile").ty), "float[8][1]");
    let block = &tree.blocks[0];
    assert!(block.qualifiers.has_layout("std430") && block.qualifiers.has("readonly"));
    assert_eq!((block.storage, block.qualifiers.layout_value("binding")), (Storage::Buffer, Some(4)));
    assert_eq!(tree.type_name(&tree[block.instance.unwrap()].ty), "Data[2]");
    assert_eq!(tree[block.members].members[0].qualifiers.layout_value("offset"), Some(16));
}

#[test]
fn a_prototype_and_its_definition_are_one_function() {
    let tree = tree("void f(int); void g(inout vec2 elsewhere); void f(const int named) {} void main(void) { f(1); }");
    let names: Vec<_> = tree.variables.iter().map(|it| (&*it.name, it.storage, it.function.unwrap().0)).collect();
    assert_eq!(names, [("named", Storage::InParameter, 0), ("elsewhere", Storage::InOutParameter, 1)]);
    let shapes: Vec<_> = tree.functions.iter().map(|it| (it.parameters.len(), it.body.is_some())).collect();
    assert_eq!(shapes, [(1, true), (1, false), (0, true)]);
}

#[test]
fn a_subroutine_is_called_through_its_uniform() {
    let tree = tree(
        "subroutine vec2 Way(int); subroutine uniform Way ways[2]; subroutine(Way) vec2 one(int a) { return vec2(a); }\n\
         void main() { ways[1](2); }",
    );
    let ExprKind::Call(Callee::Subroutine(uniform), _) = last_expression(&tree).kind else { panic!("no such call") };
    assert_eq!(spell(&tree, &tree[uniform].tokens), "ways [ 1 ]");
    assert_eq!(tree.type_name(&last_expression(&tree).ty), "vec2");
    assert_eq!(tree.functions.iter().map(|it| it.is_subroutine).collect::<Vec<_>>(), [true, false]);
}
