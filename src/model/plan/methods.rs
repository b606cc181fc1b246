//! Finds the methods of a file's classes in its tree, before any of it has run.

use super::entry::function_in;
use crate::model::library::Name;
use crate::model::syntax::tree::{
    Class, Expression, ExpressionKind as E, Module, Statement, StatementKind, TargetKind, Variable,
};
use indexmap::IndexMap;

/// The most classes that are looked at for one member.
const MOST_ANCESTORS: usize = 100;

/// A `class` statement at the top level.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    class: &'a Class,
    body: &'a [Statement],
}

/// A `def` in a class.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    pub function: u32,
    pub defaults: &'a [Option<Expression>],
    pub owner: Written<'a>,
}

/// For each global that is one of the user's classes, the statement that defines it last.
pub struct Classes<'a>(pub IndexMap<u32, Written<'a>>);

impl<'a> Classes<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut classes = IndexMap::new();
        for top in &module.statements[module.first_of_file..] {
            if let StatementKind::Block(statements) = &top.statement.kind
                && let Some((last, body)) = statements.split_last()
                && let StatementKind::Assign(_, value) = &last.kind
                && let E::Class(class) = &value.undecorated().kind
            {
                classes.extend(last.assigned().into_iter().map(|global| (global, Written { class, body })));
            }
        }
        Self(classes)
    }

    /// The class and then its ancestors, each before its bases.
    fn lineage(&self, class: Written<'a>) -> Vec<Written<'a>> {
        let (mut found, mut waiting) = (Vec::<Written<'a>>::new(), vec![class]);
        for _ in 0..MOST_ANCESTORS {
            let Some(next) = waiting.pop() else { break };
            // A base that two classes share comes after both.
            found.retain(|own| !std::ptr::eq(own.class, next.class));
            found.push(next);
            waiting.extend(next.class.bases.iter().rev().filter_map(|base| match base.kind {
                E::Variable(Variable::Global(global)) => self.0.get(&global),
                _ => None,
            }));
        }
        found
    }

    /// A class's methods, with those that it inherits.
    pub fn methods(&self, class: Written<'a>) -> IndexMap<Name, Method<'a>> {
        let mut members = IndexMap::new();
        for owner in self.lineage(class) {
            for &(name, slot) in &owner.class.members {
                members.entry(name).or_insert_with(|| {
                    let (function, defaults) = function_in(owner.variable(slot)?)?;
                    Some(Method { function, defaults, owner })
                });
            }
        }
        members.into_iter().filter_map(|(name, method)| Some((name, method?))).collect()
    }
}

impl<'a> Written<'a> {
    /// What the body last assigns to one of its variables.
    pub fn variable(self, slot: u32) -> Option<&'a Expression> {
        let statement = self.body.iter().rfind(|statement| statement.binds(Variable::Local(slot)))?;
        let StatementKind::Assign(targets, value) = &statement.kind else { return None };
        targets.iter().all(|target| matches!(target.kind, TargetKind::Variable(_))).then_some(value)
    }
}
