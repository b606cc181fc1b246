//! Assignments, the targets of loops, and `del`.

use super::attributes::Dot;
use super::{Code, Flow, Translator, at, code, with_stack};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::library::Work;
use crate::model::reference::items::unchecked_place;
use crate::model::reference::iteration::Iter;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;
use crate::model::reference::value::{Items, Value};
use crate::model::syntax::tree::{Collection, Expression, ExpressionKind as E, Operator, Target, TargetKind, Variable};

type StoreCode<'a> = Box<dyn Fn(&mut Machine<'a>, Operand) -> Fallible + 'a>;

/// Assigns to a target.
pub enum Store<'a> {
    Local(u32),
    Other(StoreCode<'a>),
}

impl<'a> Store<'a> {
    fn new(store: impl Fn(&mut Machine<'a>, Operand) -> Fallible + 'a) -> Self {
        Self::Other(Box::new(store))
    }

    #[inline(always)]
    pub fn put(&self, machine: &mut Machine<'a>, operand: Operand) -> Fallible {
        match self {
            Self::Local(slot) => machine.store(Variable::Local(*slot), operand),
            Self::Other(store) => return store(machine, operand),
        }
        Ok(())
    }
}

/// A target that is only local names. Assigning to those runs no code, so an item can be copied from where it is.
enum Names {
    One(u32),
    /// So few that unpacking takes no steps.
    Few(Box<[u32]>),
    Neither,
}

impl Names {
    fn new(target: &Target) -> Self {
        let slot =
            |target: &Target| if let Some(Variable::Local(slot)) = variable_of(target) { Some(slot) } else { None };
        match &target.kind {
            TargetKind::Unpack(targets, None) if Work::Visit(targets.len()).steps() == 0 => {
                targets.iter().map(slot).collect::<Option<_>>().map_or(Self::Neither, Self::Few)
            }
            _ => slot(target).map_or(Self::Neither, Self::One),
        }
    }

    /// Says whether it could.
    #[inline(always)]
    fn copy_from(&self, machine: &mut Machine<'_>, value: &Value) -> bool {
        match (self, value) {
            (Self::One(slot), _) => machine.copy_to_local(*slot, value),
            (Self::Few(slots), Value::Tuple(items)) => return copy_each(machine, slots, items),
            _ => return false,
        }
        true
    }
}

#[inline(never)]
fn copy_each(machine: &mut Machine<'_>, slots: &[u32], items: &Items) -> bool {
    let items = items.get();
    if items.len() != slots.len() {
        return false;
    }
    for (slot, item) in slots.iter().zip(items.iter()) {
        machine.copy_to_local(*slot, item);
    }
    true
}

/// The target of a `for`.
pub struct LoopTarget<'a> {
    whole: Store<'a>,
    names: Names,
    /// If it is two names, which can be filled from `zip` and its like with no tuple.
    pair: Option<[Variable; 2]>,
}

impl<'a> LoopTarget<'a> {
    /// Says whether there was an item.
    #[inline(always)]
    pub fn assign_next(&self, machine: &mut Machine<'a>, iterator: &mut Iter) -> Fallible<bool> {
        if let Iter::Forward(items, next) = iterator
            && let Some(item) = items.get().get(*next)
            && self.names.copy_from(machine, item)
        {
            *next += 1;
            return Ok(true);
        }
        if let Some(pair) = &self.pair
            && iterator.makes_pairs()
        {
            return assign_next_pair(machine, iterator, pair);
        }
        let Some(item) = machine.next(iterator)? else { return Ok(false) };
        self.whole.put(machine, item).map(|()| true)
    }
}

#[inline(never)]
fn assign_next_pair(machine: &mut Machine<'_>, iterator: &mut Iter, [first, second]: &[Variable; 2]) -> Fallible<bool> {
    let Some((a, b)) = machine.next_pair(iterator)? else {
        *iterator = Iter::Done;
        return Ok(false);
    };
    machine.store(*first, a);
    machine.store(*second, b);
    Ok(true)
}

#[inline(always)]
pub fn store_item(machine: &mut Machine<'_>, object: Operand, index: Operand, operand: Operand) -> Fallible {
    match (object, index.into_int()) {
        (Operand::List(items), Ok(index)) => {
            let len = items.get().len();
            let place = unchecked_place(index, len);
            if place >= len {
                return store_any_item(machine, Operand::List(items), Operand::Int(index), operand);
            }
            items.set(place, operand);
            Ok(())
        }
        (object, index) => store_any_item(machine, object, index.map_or_else(|other| other, Operand::Int), operand),
    }
}

#[inline(never)]
fn store_any_item(machine: &mut Machine<'_>, object: Operand, index: Operand, operand: Operand) -> Fallible {
    let index = index.into_value();
    match object {
        Operand::Dict(table) => machine.key_in(&table, &index).map(|(hash, key)| table.insert(hash, &key, operand)),
        other => machine.put_item(&other.into_value(), &index, operand),
    }
}

fn variable_of(target: &Target) -> Option<Variable> {
    if let TargetKind::Variable(variable) = target.kind { Some(variable) } else { None }
}

impl Translator<'_> {
    pub(super) fn loop_target<'a>(&self, target: &'a Target) -> LoopTarget<'a> {
        let pair = match &target.kind {
            TargetKind::Unpack(targets, None) if let [first, second] = &targets[..] => {
                variable_of(first).zip(variable_of(second)).map(Into::into)
            }
            _ => None,
        };
        LoopTarget { whole: self.store(target), names: Names::new(target), pair }
    }

    pub(super) fn store<'a>(&self, target: &'a Target) -> Store<'a> {
        let span = target.span;
        match &target.kind {
            TargetKind::Variable(Variable::Local(slot)) => Store::Local(*slot),
            &TargetKind::Variable(variable) => Store::new(move |machine, operand| {
                machine.store(variable, operand);
                Ok(())
            }),
            TargetKind::Item(parts) => {
                let (object, index) = (self.input(&parts[0]), self.input(&parts[1]));
                Store::new(move |machine, operand| {
                    let (object, index) = (object.get(machine)?, index.get(machine)?);
                    store_item(machine, object, index, operand).map_err(at(&span))
                })
            }
            TargetKind::Slice(slice) => {
                let slice = self.slice_inputs(slice);
                Store::new(move |machine, operand| {
                    let value = operand.into_value();
                    slice
                        .with(machine, |machine, object, bounds| machine.set_slice(object, bounds, Some(&value)))
                        .map_err(at(&span))
                })
            }
            TargetKind::Attribute(attribute) => {
                let (object, dot) = (self.input(&attribute.object), Dot::new(attribute));
                Store::new(move |machine, operand| {
                    let object = object.get(machine)?;
                    dot.set(machine, object, operand).map_err(at(&span))
                })
            }
            TargetKind::Unpack(targets, starred) => with_stack(|| self.unpacking(targets, *starred, span)),
        }
    }

    fn unpacking<'a>(&self, targets: &'a [Target], starred: Option<usize>, span: Span) -> Store<'a> {
        // A target that is more than a name could change a list while its items are handed out.
        let are_names = targets.iter().all(|target| variable_of(target).is_some());
        let stores: Vec<_> = targets.iter().map(|target| self.store(target)).collect();
        Store::new(move |machine, operand| {
            let items = match operand {
                Operand::Tuple(items) if starred.is_none() && items.get().len() == stores.len() => {
                    machine.charge(Work::Visit(stores.len())).map(|()| items)
                }
                Operand::List(items) if are_names && starred.is_none() && items.get().len() == stores.len() => {
                    machine.charge(Work::Visit(stores.len())).map(|()| items)
                }
                other => machine.unpack(other, stores.len(), starred),
            };
            let items = items.map_err(at(&span))?;
            for (store, item) in stores.iter().zip(items.get().iter()) {
                match store {
                    Store::Local(slot) => machine.copy_to_local(*slot, item),
                    Store::Other(store) => store(machine, item.operand())?,
                }
            }
            Ok(())
        })
    }

    pub(super) fn assignment<'a>(&self, targets: &'a [Target], value: &'a Expression) -> Code<'a, Flow> {
        match (targets, &value.kind) {
            ([target], E::Binary(Operator::Add, operands))
                if let (Some(variable), &E::Variable(own)) = (variable_of(target), &operands[0].kind)
                    && own == variable =>
            {
                self.update_variable(variable, operands[0].span, Operator::Add, &operands[1], value.span, false)
            }
            // The common `a, b = x, y` needs no tuple.
            ([Target { kind: TargetKind::Unpack(pair, None), .. }], E::Display(Collection::Tuple, values))
                if let ([first, second], [a, b]) = (&pair[..], &values[..])
                    && !a.is_starred()
                    && !b.is_starred() =>
            {
                let (first, second) = (self.store(first), self.store(second));
                let (a, b) = (self.input(a), self.input(b));
                code(move |machine| {
                    let (a, b) = (a.get(machine)?, b.get(machine)?);
                    first.put(machine, a)?;
                    second.put(machine, b).map(|()| Flow::Next)
                })
            }
            ([target], _) => {
                let store = self.store(target);
                let value = self.expression(value);
                code(move |machine| {
                    let operand = value(machine)?;
                    store.put(machine, operand).map(|()| Flow::Next)
                })
            }
            _ => {
                let stores: Vec<_> = targets.iter().map(|target| self.store(target)).collect();
                let value = self.expression(value);
                code(move |machine| {
                    let operand = value(machine)?;
                    stores.iter().try_for_each(|store| store.put(machine, operand.clone())).map(|()| Flow::Next)
                })
            }
        }
    }

    pub(super) fn deletion<'a>(&self, targets: &'a [Target]) -> Code<'a, Flow> {
        let deletions: Vec<_> = targets.iter().map(|target| (self.deletion_of(target), target.span)).collect();
        code(move |machine| {
            deletions.iter().try_for_each(|(delete, span)| delete(machine).map_err(at(span))).map(|()| Flow::Next)
        })
    }

    fn deletion_of<'a>(&self, target: &'a Target) -> Code<'a, ()> {
        match &target.kind {
            &TargetKind::Variable(variable) => code(move |machine| {
                machine.load(variable, &target.span).map(|_| machine.store(variable, Operand::Unbound))
            }),
            TargetKind::Item(parts) => {
                let (object, index) = (self.input(&parts[0]), self.input(&parts[1]));
                code(move |machine| {
                    let (object, index) = (object.value(machine)?, index.value(machine)?);
                    machine.delete_item(&object, &index)
                })
            }
            TargetKind::Slice(slice) => {
                let slice = self.slice_inputs(slice);
                code(move |machine| {
                    slice.with(machine, |machine, object, bounds| machine.set_slice(object, bounds, None))
                })
            }
            TargetKind::Attribute(attribute) => {
                let object = self.input(&attribute.object);
                code(move |machine| {
                    object.value(machine).and_then(|object| machine.delete_attribute(&object, attribute.key))
                })
            }
            TargetKind::Unpack(targets, _) => {
                let all = self.deletion(targets);
                code(move |machine| all(machine).map(drop))
            }
        }
    }
}
