//! Which sites cannot be judged without the values of certain inputs.
//!
//! A compiler may drop the uniform of `float x; if (on) x = 1.0;`, since any value would do otherwise. GL then keeps no
//! value for it, though the copy reads it.

use super::plan::{Plan, Site};
use super::sites::{self, Subject};
use crate::ShaderStage;
use crate::flow::{Follow, Holder, Node};
use crate::tree::Storage;

impl Plan {
    /// For each site, whether its fault or its effect may depend on one of these uniforms, or on a vertex input that is
    /// not among the `active` ones.
    pub fn sites_that_need(&self, uniforms: &[&str], active: &[&str]) -> Vec<bool> {
        let (mut needs, mut outputs, mut has_block) = (vec![false; self.sites.len()], Vec::new(), false);
        for shader in ShaderStage::ALL.into_iter().filter_map(|stage| self.shader(stage)) {
            let is_unknown = |it: &crate::tree::Variable| match it.storage {
                Storage::Uniform => it.block.is_none() && uniforms.contains(&&*it.name),
                Storage::Input if shader.stage == ShaderStage::Vertex => {
                    !it.is_built_in() && !active.contains(&&*it.name)
                }
                Storage::Input => outputs.contains(&&it.name) || (has_block && it.block.is_some()),
                _ => false,
            };
            let unknown = shader.variable_ids().filter(|&it| is_unknown(&shader[it])).map(Node::Variable);
            let spoilt = shader.dependants(unknown, Follow::All);
            let mixed = shader.sources(spoilt.variables().map(Node::Variable), Follow::All);
            let unset = sites::unset_values(shader);
            let is_needed = |site: &Site| match site.subject {
                _ if site.stage != shader.stage => site.stage < shader.stage && spoilt.contains(Node::Effects),
                Subject::Operation(expr) | Subject::Value(expr) => {
                    let value = Node::Value(expr);
                    mixed.contains(value) || spoilt.contains(value) || spoilt.contains(Node::Evaluation(expr))
                }
                Subject::Unset(at) => match unset[at].holder {
                    Holder::Variable(variable) => mixed.contains(Node::Variable(variable)),
                    Holder::Result(it) => mixed.contains(Node::Result(it)) || spoilt.contains(Node::Result(it)),
                },
                Subject::Outputs => spoilt.contains(Node::Effects),
            };
            needs.iter_mut().zip(&self.sites).for_each(|(needs, site)| *needs |= is_needed(site));
            let passed_on = spoilt.variables().map(|it| &shader[it]).filter(|it| it.storage == Storage::Output);
            let passed_on: Vec<_> = passed_on.collect();
            has_block = passed_on.iter().any(|it| it.block.is_some());
            outputs = passed_on.into_iter().map(|it| &it.name).collect();
        }
        needs
    }
}
