//! The inputs and outputs through which the stages of a linked program are joined.

use crate::accepted::Accepted;
use crate::flow::{Shader, Use};
use crate::tree::{ExprKind, Storage, Type, VariableId};
use glwhy_report::ShaderLine;

/// More than any driver links, if they are used.
const MOST_PORTS: usize = 512;

/// A variable, or one member of a block.
pub(crate) struct Port<'a> {
    pub owner: Accepted<'a>,
    /// For a member, the block's instance if it has one.
    pub variable: VariableId,
    pub block: Option<&'a str>,
    pub name: &'a str,
    pub ty: &'a Type,
    pub location: Option<(i64, i64)>,
    pub uses: Vec<Use>,
    token: u32,
}

impl Port<'_> {
    pub fn feeds(&self, input: &Port) -> bool {
        match (self.location, input.location) {
            (Some(given), Some(wanted)) => given == wanted,
            _ => (self.block, self.name) == (input.block, input.name),
        }
    }

    pub fn quote(&self, message: impl Into<String>) -> ShaderLine {
        self.owner.quote_token(self.token, message)
    }
}

/// The shaders' own, without the built-in ones.
pub(crate) fn ports<'a>(shaders: &[Accepted<'a>], storage: Storage) -> Vec<Port<'a>> {
    let all = shaders.iter().flat_map(|&owner| {
        let shader = owner.shader;
        let own = shader.variable_ids().filter(move |&id| shader[id].storage == storage && !shader[id].is_built_in());
        own.flat_map(move |id| ports_of(owner, id))
    });
    all.take(MOST_PORTS).collect()
}

fn ports_of(owner: Accepted<'_>, variable: VariableId) -> Vec<Port<'_>> {
    let (shader, declared) = (owner.shader, &owner.shader[variable]);
    let block = declared.block.map(|it| &shader[it]);
    let component = declared.qualifiers.layout_value("component").unwrap_or(0);
    let port = |name, ty, token, uses| Port {
        owner,
        variable,
        block: block.map(|it| &*shader[it.members].name),
        name,
        ty,
        location: declared.qualifiers.layout_value("location").filter(|_| block.is_none()).map(|it| (it, component)),
        uses,
        token,
    };
    let Some(block) = block.filter(|it| it.instance == Some(variable)) else {
        return vec![port(&declared.name, &declared.ty, declared.tokens.start, shader.uses(variable).to_vec())];
    };
    let members = shader[block.members].members.iter().take(MOST_PORTS);
    let mut all: Vec<_> = members.map(|it| port(&it.name, &it.ty, it.tokens.start, Vec::new())).collect();
    for &mention in shader.uses(variable) {
        match member_named(shader, &mention) {
            Some(at) => all.get_mut(at).into_iter().for_each(|port| port.uses.push(mention)),
            None => all
                .iter_mut()
                .filter(|port| mention.writes && port.uses.is_empty())
                .for_each(|it| it.uses.push(mention)),
        }
    }
    all
}

fn member_named(shader: &Shader, mention: &Use) -> Option<usize> {
    shader.around(mention.name).take_while(|&it| it <= mention.whole).find_map(|expr| match shader[expr].kind {
        ExprKind::Member(_, at) => Some(at as usize),
        _ => None,
    })
}
