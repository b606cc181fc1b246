//! `+=` and its like.

use super::assignments::store_item;
use super::expressions::for_operator;
use super::inputs::Input;
use super::items::item_at;
use super::{Code, Flow, Translator, at, code};
use crate::model::diagnostic::{Fallible, Span, fault};
use crate::model::reference::heap::Shared;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;
use crate::model::reference::text::Text;
use crate::model::syntax::tree::{Expression, Operator, Target, TargetKind, Variable};

/// A string that only this variable holds grows in place, or building one would take quadratic time.
#[inline(never)]
fn append_text<'a>(machine: &mut Machine<'a>, variable: Variable, text: Shared<Text>, more: &Input<'a>) -> Fallible {
    match more.get(machine)? {
        Operand::Text(more)
            if text.holders() == 2 && !text.outlives_trials() && machine.holds(variable, text.address()) =>
        {
            machine.allocate(more.get().string.len() as u64 / 4)?;
            text.recounted(|text| text.append(&more.get()));
        }
        more => {
            let new = machine.operate(Operator::Add, Operand::Text(text), more, false)?;
            machine.store(variable, new);
        }
    }
    Ok(())
}

impl Translator<'_> {
    pub(super) fn update<'a>(
        &self,
        target: &'a Target,
        operator: Operator,
        value: &'a Expression,
        span: Span,
    ) -> Code<'a, Flow> {
        match &target.kind {
            TargetKind::Variable(variable) => self.update_variable(*variable, target.span, operator, value, span, true),
            TargetKind::Attribute(attribute) => self.update_attribute(attribute, operator, value, span),
            TargetKind::Item(parts) => self.update_item(parts, operator, value, span),
            TargetKind::Slice(slice) => {
                let slice = self.slice_inputs(slice);
                let value = self.input(value);
                code(move |machine| {
                    let updated = slice.with(machine, |machine, object, bounds| {
                        let old = machine.slice(object, bounds)?.into_operand();
                        let operand = value.get(machine)?;
                        let new = machine.operate(operator, old, operand, true)?.into_value();
                        machine.set_slice(object, bounds, Some(&new))
                    });
                    updated.map(|()| Flow::Next).map_err(at(&span))
                })
            }
            TargetKind::Unpack(..) => code(move |_| {
                Err(fault!("`{}=` takes one target", operator.symbol()).help("write a line for each").at(span))
            }),
        }
    }

    pub(super) fn update_variable<'a>(
        &self,
        variable: Variable,
        name: Span,
        operator: Operator,
        value: &'a Expression,
        span: Span,
        is_in_place: bool,
    ) -> Code<'a, Flow> {
        let value = self.input(value);
        for_operator!(operator, |operator| code(move |machine| {
            let old = match machine.load(variable, &name)? {
                Operand::Text(text) if operator() == Operator::Add => {
                    return append_text(machine, variable, text, &value).map(|()| Flow::Next).map_err(at(&span));
                }
                old => old,
            };
            let operand = value.get(machine)?;
            let new = machine.operate(operator(), old, operand, is_in_place).map_err(at(&span))?;
            machine.store(variable, new);
            Ok(Flow::Next)
        }))
    }

    fn update_item<'a>(
        &self,
        parts: &'a [Expression; 2],
        operator: Operator,
        value: &'a Expression,
        span: Span,
    ) -> Code<'a, Flow> {
        let (object, index) = (self.input(&parts[0]), self.input(&parts[1]));
        let value = self.input(value);
        let update = move |machine: &mut Machine<'a>| {
            let (object, index) = (object.get(machine)?, index.get(machine)?);
            let updated = |machine: &mut Machine<'a>, old| {
                let operand = value.get(machine)?;
                machine.operate(operator, old, operand, true)
            };
            if let (Operand::List(items), &Operand::Int(place)) = (&object, &index)
                && let Some(old) = item_at(items, place)
            {
                let new = updated(machine, old)?;
                return store_item(machine, object, index, new);
            }
            let index = index.into_value();
            if let (Operand::Dict(table), Some(hash)) = (&object, index.free_hash())
                && let Some(old) = table.get_for_free(&index)
            {
                return updated(machine, old).map(|new| table.insert(hash, &index, new));
            }
            let object = object.into_value();
            let old = machine.item_operand(&object, &index)?;
            let new = updated(machine, old)?;
            machine.put_item(&object, &index, new)
        };
        code(move |machine| update(machine).map(|()| Flow::Next).map_err(at(&span)))
    }
}
