//! Reading items and slices.

use super::inputs::Input;
use super::library_calls::Few;
use super::{Code, Translator, at, code, with_shortcut};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::reference::items::unchecked_place;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;
use crate::model::reference::value::{Items, Value};
use crate::model::syntax::tree::{Expression, ExpressionKind, Slice};

#[inline(always)]
pub fn item_at(items: &Items, index: i64) -> Option<Operand> {
    let items = items.get();
    items.get(unchecked_place(index, items.len())).map(Value::operand)
}

#[inline(never)]
fn any_item(machine: &mut Machine<'_>, object: Operand, index: Operand) -> Fallible<Operand> {
    machine.item_operand(&object.into_value(), &index.into_value())
}

/// What a slice is taken of, and its start, stop and step.
pub struct SliceInputs<'a> {
    object: Input<'a>,
    bounds: [Option<Input<'a>>; 3],
}

impl<'a> SliceInputs<'a> {
    #[inline(always)]
    pub fn with<T>(
        &self,
        machine: &mut Machine<'a>,
        run: impl FnOnce(&mut Machine<'a>, &Value, &[Value; 3]) -> Fallible<T>,
    ) -> Fallible<T> {
        let object = self.object.get(machine)?.into_value();
        let mut bounds = Few::<3>::new();
        for (bound, input) in bounds.0.iter_mut().zip(&self.bounds) {
            if let Some(input) = input {
                bound.put(input.get(machine)?);
            }
        }
        run(machine, &object, &bounds.0)
    }
}

impl Translator<'_> {
    pub(super) fn item<'a>(&self, [object, index]: &'a [Expression; 2], span: Span) -> Code<'a> {
        if let Some([first, second]) = self.pair(index) {
            let object = self.input(object);
            return code(move |machine| {
                let object = object.get(machine)?;
                let (first, second) = (first.get(machine)?, second.get(machine)?);
                if let (Operand::Dict(table), &Operand::Int(a), &Operand::Int(b)) = (&object, &first, &second)
                    && let Some(place) = table.get().find_pair(a, b)
                {
                    std::mem::forget((first, second));
                    return Ok(table.get().at(place).1.operand());
                }
                any_item(machine, object, Operand::pair(first, second)).map_err(at(&span))
            });
        }
        let leaves = self.leaf(object).zip(self.leaf(index));
        let key = self.leaf(index);
        let object = self.input(object);
        let index = self.input(index);
        let general = code(move |machine| {
            let object = match object.get(machine)? {
                Operand::List(items) => match index.get(machine)?.into_int() {
                    Ok(index) => match item_at(&items, index) {
                        Some(item) => return Ok(item),
                        None => return any_item(machine, Operand::List(items), Operand::Int(index)).map_err(at(&span)),
                    },
                    Err(index) => return any_item(machine, Operand::List(items), index).map_err(at(&span)),
                },
                Operand::Dict(table) => match key.as_ref().and_then(|key| table.get_for_free(key.peek(machine))) {
                    Some(item) => return Ok(item),
                    None => Operand::Dict(table),
                },
                object => object,
            };
            let index = index.get(machine)?;
            any_item(machine, object, index).map_err(at(&span))
        });
        let Some((object, index)) = leaves else { return general };
        with_shortcut(general, move |machine| match (object.peek(machine), index.peek(machine)) {
            (Value::List(items) | Value::Tuple(items), Value::Int(index)) => item_at(items, *index),
            (Value::Dict(table), key) => table.get_for_free(key),
            _ => None,
        })
    }

    pub(super) fn slice_inputs<'a>(&self, slice: &'a Slice) -> SliceInputs<'a> {
        let bound = |bound: &'a Expression| (!matches!(bound.kind, ExpressionKind::None)).then(|| self.input(bound));
        SliceInputs { object: self.input(&slice.object), bounds: slice.bounds.each_ref().map(bound) }
    }

    pub(super) fn slice<'a>(&self, slice: &'a Slice, span: Span) -> Code<'a> {
        let slice = self.slice_inputs(slice);
        code(move |machine| {
            slice.with(machine, |machine, object, bounds| {
                machine.slice(object, bounds).map(Value::into_operand).map_err(at(&span))
            })
        })
    }
}
