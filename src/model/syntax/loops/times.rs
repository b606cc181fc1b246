//! How often one pass of a loop can come to certain statements.

use super::outline::{Mention, Outline};
use crate::model::syntax::written::{blocks, clauses_of};
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;
use std::slice::from_ref;

/// The counts that are possible, as a bit each for none, one and more.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Times(u8);

impl Times {
    const NEVER: Self = Self(1);
    pub const ONCE: Self = Self(2);
    const ANY: Self = Self(7);

    pub fn is_at_most_once(self) -> bool {
        self.0 < 4
    }

    pub fn may_be_never(self) -> bool {
        self.0 & Self::NEVER.0 != 0
    }

    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn then(self, other: Self) -> Self {
        let counts = |times: Self| (0..3).filter(move |count| times.0 >> count & 1 == 1);
        Self(
            counts(self)
                .flat_map(|own| counts(other).map(move |more| 1 << (own + more).min(2)))
                .fold(0, |all, bit| all | bit),
        )
    }

    /// For code that may stop at any point.
    fn or_fewer(self) -> Self {
        Self(self.0 | self.0 >> 1 | self.0 >> 2 | 1)
    }

    /// For code that runs any number of times.
    fn repeated(self) -> Self {
        if self.0 > 1 { Self::ANY } else { Self::NEVER }
    }
}

/// The counts with which a block may end in each way.
#[derive(Clone, Copy, Default)]
struct Ends {
    onward: Times,
    breaks: Times,
    continues: Times,
    returns: Times,
    raises: Times,
}

impl Ends {
    fn going_on(onward: Times) -> Self {
        Self { onward, ..Self::default() }
    }

    fn each(self, other: Self, join: impl Fn(Times, Times) -> Times) -> Self {
        Self {
            onward: join(self.onward, other.onward),
            breaks: join(self.breaks, other.breaks),
            continues: join(self.continues, other.continues),
            returns: join(self.returns, other.returns),
            raises: join(self.raises, other.raises),
        }
    }

    fn or(self, other: Self) -> Self {
        self.each(other, Times::or)
    }

    fn then(self, next: Self) -> Self {
        Self { onward: Times::default(), ..self }.or(next.each(next, |own, _| self.onward.then(own)))
    }

    fn finished(self) -> Times {
        self.onward.or(self.breaks).or(self.continues).or(self.returns)
    }
}

struct Counter<'c, 'a> {
    outline: &'c Outline<'a>,
    places: &'c [TextRange],
    /// For one call of each function.
    calls: FxHashMap<usize, Times>,
}

/// `whole` is the loop, and `places` are statements of its body or of the functions that it calls.
pub fn count(outline: &Outline<'_>, (whole, body): (TextRange, &[Stmt]), places: &[TextRange]) -> Times {
    let mut counter = Counter { outline, places, calls: FxHashMap::default() };
    let holders = |places: &[TextRange]| -> Vec<usize> {
        let holds = |&function: &usize| {
            let range = outline.functions[function].node.range;
            places.iter().any(|&place| range.contains_range(place) && !whole.contains_range(place))
        };
        (0..outline.functions.len()).filter(holds).collect()
    };
    // Each function on the way must be called only in ways that are counted here.
    let (mut waiting, mut seen) = (holders(places), Vec::new());
    while let Some(function) = waiting.pop() {
        if seen.contains(&function) {
            continue;
        }
        seen.push(function);
        let defined = &outline.functions[function];
        let uses = outline.mentions().iter().filter(|own| outline.meant_by(own).any(|it| it == function));
        let outside: Vec<&Mention<'_>> = uses.clone().filter(|own| !whole.contains_range(own.range)).collect();
        if !defined.is_plain()
            || defined.class.is_some()
            || seen.len() > 50
            || uses.clone().any(|own| own.call.is_none())
            || outside.iter().any(|own| own.owner.is_none() && own.scope.is_some())
        {
            return Times::ANY;
        }
        waiting.extend(outside.iter().filter_map(|own| own.owner));
    }
    counter.calls.extend((0..outline.functions.len()).filter(|own| !seen.contains(own)).map(|own| (own, Times::NEVER)));
    counter.block(body).finished()
}

impl Counter<'_, '_> {
    fn block(&mut self, block: &[Stmt]) -> Ends {
        block.iter().fold(Ends::going_on(Times::NEVER), |before, statement| before.then(self.statement(statement)))
    }

    fn statement(&mut self, statement: &Stmt) -> Ends {
        let (calls, none) = (self.own_calls(statement), Times::NEVER);
        if self.places.contains(&statement.range()) {
            return Ends::going_on(calls.then(Times::ONCE));
        }
        let inner: Vec<Ends> = blocks(statement).into_iter().map(|block| self.block(block)).collect();
        let any_of = |start: Ends| inner.iter().copied().fold(start, Ends::or);
        let ends = match statement {
            Stmt::Break(_) => Ends { breaks: none, ..Ends::default() },
            Stmt::Continue(_) => Ends { continues: none, ..Ends::default() },
            Stmt::Return(_) => Ends { returns: none, ..Ends::default() },
            Stmt::Raise(_) => Ends { raises: none, ..Ends::default() },
            Stmt::If(own) if own.elif_else_clauses.last().is_some_and(|last| last.test.is_none()) => {
                any_of(Ends::default())
            }
            Stmt::For(_) | Stmt::While(_) => {
                let (body, passes) = (inner[0], inner[0].onward.or(inner[0].continues).repeated());
                let left = Ends { onward: body.breaks, returns: body.returns, raises: body.raises, ..Ends::default() };
                Ends::going_on(passes).then(left.or(inner[1]))
            }
            Stmt::Try(_) | Stmt::With(_) => {
                // Each block may be cut short, and the next go on from there.
                let parts = inner.iter().map(|own| own.finished().or(own.raises).or_fewer());
                let (all, ways) = (parts.fold(none, Times::then), any_of(Ends::going_on(none)));
                ways.each(ways, |own, _| if own == Times::default() { own } else { all })
            }
            _ => any_of(Ends::going_on(none)),
        };
        Ends::going_on(calls).then(ends)
    }

    /// What the calls in a statement add, leaving aside its blocks.
    fn own_calls(&mut self, statement: &Stmt) -> Times {
        let (outline, inner, mut all) = (self.outline, blocks(statement), Times::NEVER);
        let is_own = |mention: &&Mention<'_>| {
            !inner.iter().copied().flatten().any(|own| own.range().contains_range(mention.range))
        };
        for mention in outline.mentions_in(statement.range()).iter().filter(is_own) {
            for function in outline.meant_by(mention) {
                let times = self.call(function);
                if times == Times::NEVER {
                    continue;
                }
                let is_inside = |kind: fn(&Expr) -> bool| {
                    any_over_body(from_ref(statement), |own| kind(own) && own.range().contains_range(mention.range))
                };
                let is_simple =
                    matches!(statement, Stmt::Expr(_) | Stmt::Assign(_) | Stmt::AugAssign(_) | Stmt::Return(_));
                all = all.then(match statement {
                    Stmt::While(_) | Stmt::FunctionDef(_) | Stmt::ClassDef(_) => Times::ANY,
                    _ if is_inside(|own| own.is_lambda_expr() || !clauses_of(own).is_empty()) => Times::ANY,
                    _ if is_simple
                        && !is_inside(|own| matches!(own, Expr::If(_) | Expr::BoolOp(_) | Expr::Compare(_))) =>
                    {
                        times
                    }
                    _ => times.or(Times::NEVER),
                });
            }
        }
        all
    }

    fn call(&mut self, function: usize) -> Times {
        if let Some(&times) = self.calls.get(&function) {
            return times;
        }
        // This holds for a call of itself.
        self.calls.insert(function, Times::ANY);
        let ends = self.block(&self.outline.functions[function].node.body);
        let times = ends.finished().or(ends.raises);
        self.calls.insert(function, times);
        times
    }
}
