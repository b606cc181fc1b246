//! Comparisons, `and`, `or`, and the tests of `if` and `while`.

use super::inputs::Input;
use super::{Code, Translator, at, code, with_shortcut, with_stack};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::reference::compare::{Truths, is_of_values};
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;
use crate::model::reference::value::Value;
use crate::model::syntax::tree::{Comparison, Expression, ExpressionKind as E, Prefix};
use std::mem::forget;

/// A comparison, and what stands to its right.
struct Link<'a> {
    comparison: Comparison,
    /// `None` for `is` and `in`.
    truths: Option<Truths>,
    right: Input<'a>,
    span: Span,
}

impl<'a> Link<'a> {
    #[inline(always)]
    fn of_numbers(&self, a: &Operand, b: &Operand) -> Option<bool> {
        match (a, b) {
            (Operand::Int(a), Operand::Int(b)) => Some(self.truths?.of(a, b)),
            (Operand::Float(a), Operand::Float(b)) => Some(self.truths?.of(&a.get(), &b.get())),
            _ => None,
        }
    }

    #[inline(always)]
    fn value(&self, machine: &mut Machine<'a>, a: Operand, b: Operand) -> Fallible<Operand> {
        let Some(truth) = self.of_numbers(&a, &b) else {
            return machine.compare_others(self.comparison, a, b).map_err(at(&self.span));
        };
        forget((a, b));
        Ok(Operand::bool(truth))
    }

    #[inline(always)]
    fn holds(&self, machine: &mut Machine<'a>, a: Operand, b: Operand) -> Fallible<bool> {
        if let Some(truth) = self.of_numbers(&a, &b) {
            forget((a, b));
            return Ok(truth);
        }
        match (a, b) {
            (Operand::Text(a), Operand::Text(b)) => {
                let truth = self.truths.and_then(|truths| truths.of_short_texts(&a.get(), &b.get()));
                truth.map_or_else(|| self.holds_for_others(machine, Operand::Text(a), Operand::Text(b)), Ok)
            }
            (a, b) => self.holds_for_others(machine, a, b),
        }
    }

    #[inline(never)]
    fn holds_for_others(&self, machine: &mut Machine<'a>, a: Operand, b: Operand) -> Fallible<bool> {
        machine.compare_others(self.comparison, a, b).and_then(|result| machine.truth(result)).map_err(at(&self.span))
    }
}

/// `(x, y) in cells`, which for two ints needs no tuple.
fn test_for_pair<'a>([first, second]: [Input<'a>; 2], link: Link<'a>) -> Code<'a, bool> {
    code(move |machine| {
        let (first, second) = (first.get(machine)?, second.get(machine)?);
        let is_found = match (&first, &second, link.right.get(machine)?) {
            (&Operand::Int(a), &Operand::Int(b), Operand::Set(set)) if !machine.memory.has_own_equality => {
                set.get().has_pair(a, b)
            }
            (&Operand::Int(a), &Operand::Int(b), Operand::Dict(table)) if !machine.memory.has_own_equality => {
                table.get().find_pair(a, b).is_some()
            }
            (_, _, collection) => return link.holds(machine, Operand::pair(first, second), collection),
        };
        forget((first, second));
        Ok(is_found == (link.comparison == Comparison::In))
    })
}

impl Translator<'_> {
    /// Whether an expression is true.
    pub(super) fn test<'a>(&self, expression: &'a Expression) -> Code<'a, bool> {
        with_stack(|| match &expression.kind {
            E::Compare(first, links) if let [link] = &links[..] => self.test_of_two(first, link, expression.span),
            E::Compare(first, links) => self.test_of_chain(first, links, expression.span),
            E::Prefix(Prefix::Not, operand) => {
                let test = self.test(operand);
                code(move |machine| test(machine).map(|truth| !truth))
            }
            E::And(values) | E::Or(values) => {
                let deciding = matches!(expression.kind, E::Or(_));
                let tests: Vec<_> = values.iter().map(|value| self.test(value)).collect();
                code(move |machine| {
                    for test in &tests {
                        if test(machine)? == deciding {
                            return Ok(deciding);
                        }
                    }
                    Ok(!deciding)
                })
            }
            _ => {
                let value = self.expression(expression);
                let general = code(move |machine| {
                    value(machine).and_then(|value| machine.truth(value).map_err(at(&expression.span)))
                });
                let Some(leaf) = self.leaf(expression) else { return general };
                with_shortcut(general, move |machine| match leaf.peek(machine) {
                    Value::Bool(truth) => Some(*truth),
                    Value::List(items) => Some(!items.get().is_empty()),
                    _ => None,
                })
            }
        })
    }

    fn link<'a>(&self, (comparison, right): &'a (Comparison, Expression), span: Span) -> Link<'a> {
        let right = match comparison {
            Comparison::Is | Comparison::IsNot => self.input(right),
            _ => self.read_only_input(right),
        };
        Link {
            comparison: *comparison,
            truths: is_of_values(*comparison).then(|| Truths::new(*comparison)),
            right,
            span,
        }
    }

    fn test_of_two<'a>(&self, first: &'a Expression, link: &'a (Comparison, Expression), span: Span) -> Code<'a, bool> {
        if matches!(link.0, Comparison::In | Comparison::NotIn)
            && let Some(pair) = self.pair(first)
        {
            return test_for_pair(pair, self.link(link, span));
        }
        let leaves = self.leaf(first).zip(self.leaf(&link.1));
        let first = self.input(first);
        let link = self.link(link, span);
        let (comparison, truths) = (link.comparison, link.truths);
        let general = code(move |machine| {
            let (a, b) = (first.get(machine)?, link.right.get(machine)?);
            link.holds(machine, a, b)
        });
        let Some((a, b)) = leaves else { return general };
        match (truths, comparison) {
            (Some(truths), _) => with_shortcut(general, move |machine| match (a.peek(machine), b.peek(machine)) {
                (Value::Int(a), Value::Int(b)) => Some(truths.of(a, b)),
                (Value::Float(a), Value::Float(b)) => Some(truths.of(a, b)),
                (Value::Text(a), Value::Text(b)) => truths.of_short_texts(&a.get(), &b.get()),
                _ => None,
            }),
            (_, Comparison::In | Comparison::NotIn) => with_shortcut(general, move |machine| {
                let item = a.peek(machine);
                let is_found = match b.peek(machine) {
                    _ if machine.memory.has_own_equality => return None,
                    Value::Set(set) => set.get().find(item.free_hash()?, item).is_some(),
                    Value::Dict(table) => table.get().find(item.free_hash()?, item).is_some(),
                    _ => return None,
                };
                Some(is_found == (comparison == Comparison::In))
            }),
            _ => general,
        }
    }

    fn test_of_chain<'a>(
        &self,
        first: &'a Expression,
        links: &'a [(Comparison, Expression)],
        span: Span,
    ) -> Code<'a, bool> {
        let leaf = |(comparison, right): &(Comparison, Expression)| {
            self.leaf(right).filter(|_| is_of_values(*comparison)).map(|leaf| (Truths::new(*comparison), leaf))
        };
        let leaves = self.leaf(first).zip(links.iter().map(leaf).collect::<Option<Vec<_>>>());
        let first = self.input(first);
        let links: Vec<_> = links.iter().map(|link| self.link(link, span)).collect();
        let general = code(move |machine| {
            let mut left = first.get(machine)?;
            for link in &links {
                let right = link.right.get(machine)?;
                let next = if let Operand::Text(text) = &right { Operand::Text(text.clone()) } else { right.clone() };
                if !link.holds(machine, std::mem::replace(&mut left, next), right)? {
                    return Ok(false);
                }
            }
            Ok(true)
        });
        // As in `0 <= x < size`.
        let Some((a, Ok([(first, b), (second, c)]))) = leaves.map(|(first, rest)| (first, <[_; 2]>::try_from(rest)))
        else {
            return general;
        };
        with_shortcut(general, move |machine| match (a.peek(machine), b.peek(machine), c.peek(machine)) {
            (Value::Int(a), Value::Int(b), Value::Int(c)) => Some(first.of(a, b) & second.of(b, c)),
            _ => None,
        })
    }

    pub(super) fn chain<'a>(
        &self,
        first: &'a Expression,
        links: &'a [(Comparison, Expression)],
        span: Span,
    ) -> Code<'a> {
        let first = self.input(first);
        let mut links: Vec<_> = links.iter().map(|link| self.link(link, span)).collect();
        let Some(last) = links.pop() else { return code(|_| Ok(Operand::True)) };
        code(move |machine| {
            let mut left = first.get(machine)?;
            for link in &links {
                let right = link.right.get(machine)?;
                let next = right.clone();
                let result = link.value(machine, std::mem::replace(&mut left, next), right)?;
                if !machine.truth(result.clone()).map_err(at(&span))? {
                    return Ok(result);
                }
                result.discard();
            }
            let right = last.right.get(machine)?;
            last.value(machine, left, right)
        })
    }

    pub(super) fn first_that_is<'a>(&self, truth: bool, values: &'a [Expression], span: Span) -> Code<'a> {
        let values = self.inputs(values);
        code(move |machine| {
            let Some((last, others)) = values.split_last() else { return Ok(Operand::None) };
            for value in others {
                let operand = value.get(machine)?;
                if machine.truth(operand.clone()).map_err(at(&span))? == truth {
                    return Ok(operand);
                }
                operand.discard();
            }
            last.get(machine)
        })
    }
}
