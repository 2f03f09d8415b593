//! The stacks of the fixed-function pipeline.

use crate::rules::prelude::*;

pub struct Stack {
    /// Such as "the GL_MODELVIEW matrix stack".
    pub title: String,
    pub push: Func,
    pub pop: Func,
    /// What to ask for its present depth, and for its limit.
    pub depth: u32,
    pub limit: u32,
}

impl Stack {
    /// The one that a push or pop of this family acts on.
    pub fn of(view: &View, family: Family) -> Option<Self> {
        let (title, push, pop, depth, limit) = match family {
            Family::PushMatrix | Family::PopMatrix => return Self::of_matrices(view.uint(GL_MATRIX_MODE)?),
            Family::PushAttrib | Family::PopAttrib => {
                ("attribute", Func::PushAttrib, Func::PopAttrib, GL_ATTRIB_STACK_DEPTH, GL_MAX_ATTRIB_STACK_DEPTH)
            }
            Family::PushClientAttrib | Family::PopClientAttrib => (
                "client attribute",
                Func::PushClientAttrib,
                Func::PopClientAttrib,
                GL_CLIENT_ATTRIB_STACK_DEPTH,
                GL_MAX_CLIENT_ATTRIB_STACK_DEPTH,
            ),
            Family::PushName | Family::PopName => {
                ("name", Func::PushName, Func::PopName, GL_NAME_STACK_DEPTH, GL_MAX_NAME_STACK_DEPTH)
            }
            _ => return None,
        };
        Some(Self { title: format!("the {title} stack"), push, pop, depth, limit })
    }

    pub fn of_matrices(mode: u32) -> Option<Self> {
        let (depth, limit) = match mode {
            GL_MODELVIEW => (GL_MODELVIEW_STACK_DEPTH, GL_MAX_MODELVIEW_STACK_DEPTH),
            GL_PROJECTION => (GL_PROJECTION_STACK_DEPTH, GL_MAX_PROJECTION_STACK_DEPTH),
            GL_TEXTURE => (GL_TEXTURE_STACK_DEPTH, GL_MAX_TEXTURE_STACK_DEPTH),
            GL_COLOR => (GL_COLOR_MATRIX_STACK_DEPTH, GL_MAX_COLOR_MATRIX_STACK_DEPTH),
            _ => (GL_CURRENT_MATRIX_STACK_DEPTH_ARB, GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB),
        };
        let title = format!("the {} matrix stack", name(mode));
        Some(Self { title, push: Func::PushMatrix, pop: Func::PopMatrix, depth, limit })
    }

    pub fn subject(&self) -> Subject {
        Subject::Topic("stack", self.depth.into())
    }

    /// Another matrix stack that holds a pushed matrix, which suggests that the mode changed between push and pop.
    pub fn other_in_use(&self, view: &View) -> Option<Self> {
        let others = [GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE].into_iter().filter_map(Self::of_matrices);
        let mut others = others.filter(|other| self.push == Func::PushMatrix && other.depth != self.depth);
        others.find(|other| view.int(other.depth) > Some(1))
    }
}
