//! Prints the name, severity and manual page of each of the layer's rules, as a Rust expression of type `&[RuleInfo]`.
//!
//! The command's build script builds this together with the preload library. The command includes what it prints, and so
//! knows the rules without compiling them a second time.

fn main() {
    println!("&[");
    for rule in glwhy_checks::rules() {
        let (name, severity, doc) = (rule.name, rule.severity, rule.doc);
        println!("    RuleInfo {{ name: {name:?}, severity: Severity::{severity:?}, doc: {doc:?} }},");
    }
    println!("]");
}
