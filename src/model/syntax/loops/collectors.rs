//! Finds what a loop collects: the variables that its passes only add to.
//!
//! Nothing here need prove that no pass reads one. The variable is unknown in a trial, so reading it is refused.

use super::additions::{self, Addition, Way};
use super::pass::Pass;
use super::route::TOP;
use super::times::{self, Times};
use crate::model::syntax::written::{Names, blocks, id_of, is_same, number_of, root_of};
use indexmap::IndexMap;
use ruff_python_ast::comparable::HashableExpr;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

/// Each takes a walk through the whole pass. No script that a person wrote nears this.
pub const MOST_ADDITIONS: usize = 1_000;

/// A place that a loop collects in, with the statements that do.
pub struct Collector {
    pub name: String,
    pub place: Expr,
    pub kind: Kind,
    pub additions: Vec<Addition>,
    pub times: Times,
    /// The functions, called by the loop, that hold some of those statements.
    pub helpers: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Sum,
    List,
    /// An item for each pass, at the loop's index.
    Row,
    Max,
    Min,
    /// A sum for each key.
    Counts,
}

impl Collector {
    pub fn root(&self) -> &str {
        root_of(&self.place).unwrap_or_default()
    }

    pub fn adds_only_ones(&self) -> bool {
        self.additions.iter().all(|own| own.way == Way::MakeKey || is_one(&own.value))
    }
}

pub fn is_one(value: &Expr) -> bool {
    number_of(value) == Some(1.0) || value.as_boolean_literal_expr().is_some_and(|own| own.value)
}

/// An addition, with the function that holds it unless the loop itself does.
struct Placed {
    addition: Addition,
    helper: Option<usize>,
    is_guarded: bool,
}

impl Pass<'_, '_> {
    /// In the order of the source.
    pub fn collectors(&self) -> Vec<Collector> {
        let outline = self.route.outline;
        let mut all = Vec::new();
        self.gather(&self.body, (None, false), &mut all);
        for helper in outline.reached_from(outline.mentions_in(self.found.range)) {
            if outline.functions[helper].class.is_none() && !self.route.entered.contains(&helper) {
                self.gather(&outline.functions[helper].node.body, (Some(helper), false), &mut all);
            }
        }
        all.truncate(MOST_ADDITIONS);
        let reassigned = self.reassigned(&all);
        let mut groups = IndexMap::<(HashableExpr<'_>, Kind), (&Expr, Vec<&Placed>)>::new();
        for placed in
            all.iter().filter(|own| root_of(&own.addition.place).is_some_and(|root| !reassigned.contains(root)))
        {
            if let Some((place, kind)) = self.classify(placed) {
                groups.entry((place.into(), kind)).or_insert((place, Vec::new())).1.push(placed);
            }
        }
        let mut found = Vec::new();
        for (&(_, kind), (place, members)) in &groups {
            // A place that is filled in two ways, such as `best += 1` and `best = max(best, x)`, depends on their order.
            if groups.values().filter(|(other, _)| is_same(other, place)).count() == 1 {
                let collector = self.collector(place, kind, members);
                found.extend(if self.has_fixed_keys(&collector, members) {
                    self.split(members)
                } else {
                    vec![collector]
                });
            }
        }
        found.retain(|own| own.additions.iter().any(|addition| addition.way != Way::MakeKey));
        found.sort_by_key(|own| own.additions[0].statement.start());
        found
    }

    fn gather(&self, block: &[Stmt], (helper, is_guarded): (Option<usize>, bool), all: &mut Vec<Placed>) {
        let outline = self.route.outline;
        let is_built_in = |name: &str| {
            outline.functions.iter().all(|own| own.node.name.as_str() != name)
                && !self.assigned.contains(name)
                && !helper.is_some_and(|own| outline.functions[own].has_local(name))
        };
        let is_shared = |root: &str| {
            helper
                .is_none_or(|own| !outline.functions[own].has_local(root) && self.route.owner(self.frame, root) == TOP)
        };
        for statement in block {
            match additions::read(statement, &is_built_in).filter(|own| root_of(&own.place).is_some_and(is_shared)) {
                Some(addition) => all.push(Placed { addition, helper, is_guarded }),
                None => {
                    let around = (helper, is_guarded || statement.is_try_stmt());
                    blocks(statement).into_iter().for_each(|inner| self.gather(inner, around, all));
                }
            }
        }
    }

    /// The variables that a pass may assign other than by adding to them.
    fn reassigned<'s>(&'s self, all: &[Placed]) -> FxHashSet<&'s str> {
        let outline = self.route.outline;
        let added: FxHashSet<_> = all.iter().map(|own| own.addition.place.range()).collect();
        let own = Names::in_block(&self.body)
            .0
            .into_iter()
            .filter(|name| !name.ctx.is_load() && !added.contains(&name.range));
        let elsewhere = outline.mentions().iter().filter(|it| {
            let is_outer = |owner: usize| {
                let function = &outline.functions[owner];
                if it.scope == Some(function.node.range) {
                    !self.route.entered.contains(&owner)
                        && !function.has_local(it.name)
                        && self.route.owner(self.frame, it.name) == TOP
                } else {
                    true
                }
            };
            it.is_store
                && !it.is_attribute
                && outline.declared.contains(it.name)
                && !added.contains(&it.range)
                && it.owner.is_some_and(is_outer)
        });
        own.map(|name| name.id.as_str())
            .chain(elsewhere.map(|it| it.name))
            .chain(self.index.iter().map(String::as_str))
            .collect()
    }

    /// Whether a key is the same in every pass.
    fn is_fixed(&self, key: &Expr, helper: Option<usize>) -> bool {
        let varies = |name: &str| {
            helper.is_some()
                || self.assigned.contains(name)
                || self.index.contains(name)
                || self.route.outline.declared.contains(name)
        };
        !any_over_expr(key, |own| match own {
            Expr::Name(name) => varies(&name.id),
            Expr::BinOp(_) | Expr::UnaryOp(_) | Expr::Tuple(_) => false,
            other => !other.is_literal_expr(),
        })
    }

    fn is_place(&self, place: &Expr, helper: Option<usize>) -> bool {
        match place {
            Expr::Attribute(own) => self.is_place(&own.value, helper),
            Expr::Subscript(own) => self.is_fixed(&own.slice, helper) && self.is_place(&own.value, helper),
            other => other.is_name_expr(),
        }
    }

    /// Whether it is the loop's index, alone or as in `[i, :]`.
    fn is_own_index(&self, key: &Expr) -> bool {
        let is_whole = |own: &&Expr| {
            own.as_slice_expr().is_some_and(|it| it.lower.is_none() && it.upper.is_none() && it.step.is_none())
        };
        match key {
            Expr::Tuple(own) => {
                matches!(own.iter().filter(|it| !is_whole(it)).collect::<Vec<_>>()[..], [only] if self.is_own_index(only))
            }
            Expr::BinOp(own) if own.op.is_sub() || own.op.is_add() => {
                self.is_own_index(&own.left) && number_of(&own.right).is_some()
            }
            _ => id_of(key).is_some_and(|name| {
                self.counts_up
                    && self.index.contains(name)
                    && !self.assigned.contains(name)
                    && !self.route.outline.declared.contains(name)
            }),
        }
    }

    fn classify<'p>(&self, Placed { addition, helper, is_guarded }: &'p Placed) -> Option<(&'p Expr, Kind)> {
        let (place, item) = (&addition.place, addition.place.as_subscript_expr());
        let item = item.filter(|own| self.is_place(&own.value, *helper));
        let is_own_item = helper.is_none() && item.is_some_and(|own| self.is_own_index(&own.slice));
        match addition.way {
            // An `except` may be there for a key that is not.
            _ if *is_guarded && item.is_some() => None,
            Way::Add | Way::Store if is_own_item => Some((&item?.value, Kind::Row)),
            Way::Add | Way::MakeKey if item.is_some_and(|own| !any_over_expr(&own.slice, Expr::is_slice_expr)) => {
                Some((&item?.value, Kind::Counts))
            }
            _ if !self.is_place(place, *helper) => None,
            Way::Add => Some((place, Kind::Sum)),
            Way::Append | Way::Extend => Some((place, Kind::List)),
            Way::Max => Some((place, Kind::Max)),
            Way::Min => Some((place, Kind::Min)),
            Way::Store | Way::MakeKey => None,
        }
    }

    fn collector(&self, place: &Expr, kind: Kind, members: &[&Placed]) -> Collector {
        let additions: Vec<Addition> = members.iter().map(|own| own.addition.clone()).collect();
        let counted: Vec<_> = additions.iter().filter(|own| own.way != Way::MakeKey).map(|own| own.statement).collect();
        let times = times::count(self.route.outline, (self.found.range, &self.body), &counted);
        let helpers = members.iter().filter_map(|own| own.helper).collect();
        Collector { name: self.name_of(place), place: place.clone(), kind, additions, times, helpers }
    }

    /// Whether it has a sum under each of a few keys that are written out, and a pass may add to other than one of them.
    fn has_fixed_keys(&self, collector: &Collector, members: &[&Placed]) -> bool {
        let is_one_of_several = collector.times == Times::ONCE
            && collector.adds_only_ones()
            && members.iter().any(|own| !is_same(&own.addition.place, &members[0].addition.place));
        collector.kind == Kind::Counts
            && !is_one_of_several
            && members.iter().all(|own| self.is_place(&own.addition.place, own.helper))
    }

    fn split(&self, members: &[&Placed]) -> Vec<Collector> {
        let mut groups = IndexMap::<HashableExpr<'_>, Vec<&Placed>>::new();
        members.iter().for_each(|own| groups.entry((&own.addition.place).into()).or_default().push(own));
        groups.values().map(|own| self.collector(&own[0].addition.place, Kind::Sum, own)).collect()
    }

    fn name_of(&self, place: &Expr) -> String {
        match place {
            Expr::Subscript(own) if let Expr::StringLiteral(key) = &*own.slice => {
                format!("{}.{}", self.name_of(&own.value), key.value)
            }
            Expr::Name(own) if own.id == super::pass::element() => self.name_of_elements(),
            _ => self.route.outline.text(place).into(),
        }
    }
}
