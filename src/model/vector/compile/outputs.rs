//! Writes a trial's result to the columns.

use super::contents::Content;
use super::symbol::{Absent, INT, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::Kind;
use crate::model::plan::{Form, Layout, Part};
use crate::model::reference::Value;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::ir::{FALSE, KINDS, Op, Operand, TRUE};
use indexmap::IndexSet;

impl Compiler<'_, '_> {
    pub(super) fn outputs(&mut self, layout: &Layout, result: Symbol) -> Step {
        (self.span, self.user_span) = (self.plan.result_span(), self.plan.result_span());
        let whole = Part { form: layout.form.clone(), inner: layout.inner.clone(), outputs: 0..layout.names.len() };
        let mut labels = IndexSet::new();
        for (output, part) in self.values_of_outputs(&whole, result)?.into_iter().enumerate() {
            match (self.as_scalar(&part), &part) {
                (Some(scalar), _) => self.output(layout, output, &scalar, &mut labels)?,
                (None, Symbol::Text(_)) => {
                    return self.decline("a label that can have very many values", "return the numbers in it");
                }
                (None, _) => return self.decline("this result", "return numbers, bools, labels or None"),
            }
        }
        self.legend.labels = labels.iter().map(|label: &String| label.as_str().into()).collect();
        Ok(())
    }

    /// One for each output of a part of the result. A series writes its points here, and gives its length.
    fn values_of_outputs(&mut self, part: &Part, value: Symbol) -> Step<Vec<Symbol>> {
        let missing = || vec![Symbol::NONE; part.outputs.len()];
        let value = match self.as_optional(&value).unwrap_or(value) {
            Symbol::Known(Value::None) => return Ok(missing()),
            Symbol::Partial(Absent::None, present, value) => {
                let values = self.only_if(present, |this| this.values_of_outputs(part, *value)).unwrap_or_else(missing);
                return Ok(values.iter().map(|value| self.merge(present, value, &Symbol::NONE)).collect());
            }
            value => self.usable(value)?,
        };
        let items = match (self.fields_of_result(&part.form, &value)?, &part.form) {
            (Some(fields), _) => fields,
            (None, form) => match (form, self.plain_of(value)?) {
                (Form::Single, value) => return Ok(vec![value]),
                (Form::Series, list) if self.is_list_or_tuple(&list) => {
                    return self.series(part.outputs.start, list).map(|length| vec![length]);
                }
                (Form::Sequence(count), list) if self.is_list_or_tuple(&list) => self.unpack(&list, *count, None)?,
                (Form::Keys(keys), dict) if self.is_dict(&dict) || matches!(dict, Symbol::Scalar(_)) => {
                    self.entries_of_result(keys, &dict)?
                }
                _ => return self.decline_varying_form(),
            },
        };
        let values = part.inner.iter().zip(items).map(|(inner, item)| self.values_of_outputs(inner, item));
        values.collect::<Step<Vec<_>>>().map(|values| values.concat())
    }

    fn decline_varying_form<T>(&mut self) -> Step<T> {
        self.decline("a result whose form varies", "return a tuple or a dict of one form, or None")
    }

    fn is_list_or_tuple(&self, symbol: &Symbol) -> bool {
        match symbol {
            Symbol::Scalar(scalar) => {
                self.boxed_values(scalar).all(|value| matches!(value, Value::Tuple(_) | Value::List(_)))
            }
            Symbol::Sequence(_) | Symbol::Known(Value::Tuple(_)) => true,
            _ => self.is_set(symbol) == Some(false),
        }
    }

    /// In the order of the form's keys, if the value is a dataclass or a named tuple.
    fn fields_of_result(&mut self, form: &Form, value: &Symbol) -> Step<Option<Vec<Symbol>>> {
        let classes = self.classes_of(value)?;
        let records: Vec<_> = classes.iter().filter_map(|class| self.machine.fields_of_record(class)).collect();
        let has_keys = |names: &[Value], keys: &[String]| {
            names.len() == keys.len() && names.iter().all(|name| name.string().is_ok_and(|name| keys.contains(&name)))
        };
        match form {
            _ if records.is_empty() => Ok(None),
            Form::Keys(keys) if records.len() == classes.len() && records.iter().all(|own| has_keys(own, keys)) => {
                let field = |key: &String| {
                    let name = self.checked(|machine| machine.name_of(&Value::text(key)))?;
                    self.named_attribute(value, name, None)
                };
                keys.iter().map(field).collect::<Step<_>>().map(Some)
            }
            _ => self.decline_varying_form(),
        }
    }

    fn entries_of_result(&mut self, keys: &[String], dict: &Symbol) -> Step<Vec<Symbol>> {
        let count = self.length(dict)?;
        let has_no_other = self.equal(&count, &Symbol::int(keys.len() as i64), false)?;
        if has_no_other == FALSE {
            return self.decline_varying_form();
        }
        self.require(has_no_other)?;
        keys.iter().map(|key| self.item(dict, &Symbol::Known(Value::text(key)))).collect()
    }

    /// Gives its length.
    fn series(&mut self, output: usize, items: Symbol) -> Step<Symbol> {
        let items = if let Symbol::Scalar(_) = items { self.list_of(&items)? } else { items };
        let list = self.rows(&items)?;
        let item = match self.content(list)? {
            Content::Scalars(item) if self.boxed_values(&item).all(|value| matches!(value, Value::None)) => item,
            _ => return self.decline("this series", "keep it to numbers, bools and None"),
        };
        let kind = match item.bools() {
            Some(TRUE) => Kind::Bool,
            Some(FALSE) => Kind::Number,
            _ => return self.decline("a series of both bools and numbers", "wrap its items in int(...) or bool(...)"),
        };
        self.legend.series.push((output, kind));
        self.builder.ir.write(Op::OutputPoints { output: output as u32, mask: self.mask, list });
        self.length_of_rows(list).map(|length| Symbol::number(length, INT))
    }

    fn output(&mut self, layout: &Layout, output: usize, scalar: &Scalar, labels: &mut IndexSet<String>) -> Step {
        let Some(bools) = scalar.bools() else {
            return self.decline("an output that may be a bool or a number", "wrap it in int(...) or bool(...)");
        };
        let boxes = scalar
            .boxes
            .iter()
            .map(|&index| layout.classify(output, &self.converted.boxes.values[index as usize]).ok());
        let Some(of_boxes) = boxes.map(|kind| kind.map(|(kind, _)| kind)).collect::<Option<Vec<Kind>>>() else {
            return self.decline("this result", "return numbers, bools, labels or None");
        };
        let is_boxed = self.is_boxed(scalar);
        let label =
            self.by_box(scalar, |_, value| value.string().map_or(0.0, |label| labels.insert_full(label).0 as f64));
        let mut number = scalar.number;
        number.operand = self.builder.choose(is_boxed, label, number.operand);
        if !Bounds::FINITE.holds(number.bounds) {
            self.within(number, Bounds::FINITE)?;
        }
        self.builder.ir.write(Op::Output { output: output as u32, value: number.operand });

        let index = |kind: Kind| KINDS.iter().position(|&known| known == kind).unwrap_or(0) as f64;
        let of_number = self.builder.choose(bools, Operand::of(index(Kind::Bool)), Operand::of(index(Kind::Number)));
        let of_box = self.by_box(scalar, |place, _| index(of_boxes[place]));
        let kinds = self.builder.choose(is_boxed, of_box, of_number);
        self.legend.kinds.push(kinds.constant().map(|index| KINDS[index as usize]));
        if kinds.constant().is_none() {
            self.builder.ir.write(Op::OutputKind { output: output as u32, kind: kinds });
        }
        Ok(())
    }
}
