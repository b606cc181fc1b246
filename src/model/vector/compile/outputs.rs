//! Writes a trial's result to the columns.

use super::symbol::{Absent, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::Kind;
use crate::model::plan::{Form, Layout};
use crate::model::reference::Value;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::ir::{FALSE, KINDS, Op, Operand, TRUE};
use indexmap::IndexSet;

impl Compiler<'_, '_> {
    pub(super) fn outputs(&mut self, layout: &Layout, result: Symbol) -> Step {
        let (present, result) = match result {
            Symbol::Partial(Absent::None, present, result) => (present, *result),
            result => (TRUE, result),
        };
        (self.span, self.user_span) = (self.plan.result_span(), self.plan.result_span());
        let parts = self.only_if(present, |this| {
            let result = this.usable(result).and_then(|result| this.plain_of(result))?;
            this.split(layout, result)?.into_iter().map(|part| this.plain_of(part)).collect::<Step<Vec<_>>>()
        });
        let mut labels = IndexSet::new();
        for (output, part) in parts.unwrap_or_else(|| vec![Symbol::NONE; layout.names.len()]).iter().enumerate() {
            let part = if present == TRUE { part.clone() } else { self.merge(present, part, &Symbol::NONE) };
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

    fn split(&mut self, layout: &Layout, result: Symbol) -> Step<Vec<Symbol>> {
        let is_sequence = |this: &Self, symbol: &Symbol| match symbol {
            Symbol::Scalar(scalar) => scalar
                .boxes
                .iter()
                .all(|&index| matches!(this.converted.boxes.values[index as usize], Value::Tuple(_) | Value::List(_))),
            _ => {
                this.is_set(symbol) == Some(false)
                    || matches!(symbol, Symbol::Sequence(_) | Symbol::Known(Value::Tuple(_)))
            }
        };
        match &layout.form {
            _ if result.given().is_none() => Ok(vec![result; layout.names.len()]),
            Form::Single => Ok(vec![result]),
            Form::Sequence(count) if is_sequence(self, &result) => self.unpack(&result, *count, None),
            Form::Keys(keys) if self.is_dict(&result) || matches!(result, Symbol::Scalar(_)) => {
                let has_no_other = self
                    .length(&result)
                    .and_then(|count| self.equal(&count, &Symbol::int(keys.len() as i64), false))?;
                if has_no_other == FALSE {
                    return self.decline("a result whose form varies", "return a tuple or a dict of one form, or None");
                }
                self.require(has_no_other)?;
                keys.iter().map(|key| self.item(&result, &Symbol::Known(Value::text(key)))).collect()
            }
            _ => self.decline("a result whose form varies", "return a tuple or a dict of one form, or None"),
        }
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
