//! Strings that depend on the trial. One with few values becomes a label. Any other can only be printed, which a batch
//! does not do, so it is enough to know that making it cannot fail.

use super::symbol::{BOOL, FLOAT, INT, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::Fallible;
use crate::model::library::Work;
use crate::model::reference::{Machine, Value};
use crate::model::syntax::tree::{Operator, Piece};
use crate::model::vector::bounds::Bounds;

const LONGEST_TEXT: usize = 20_000;
/// More than a float can add to the text of its example.
const LONGEST_NUMBER: usize = 450;

impl Compiler<'_, '_> {
    /// The most bytes that it has, if it is a string.
    pub(super) fn text_bytes(&self, symbol: &Symbol) -> Option<usize> {
        let bytes = |value: &Value| if let Value::Text(text) = value { Some(text.get().string.len()) } else { None };
        match symbol {
            Symbol::Text(bytes) => Some(*bytes),
            Symbol::Known(value) => bytes(value),
            Symbol::Scalar(Scalar { types: 0, boxes, .. }) => boxes
                .iter()
                .try_fold(0, |most, &index| Some(bytes(&self.converted.boxes.values[index as usize])?.max(most))),
            _ => None,
        }
    }

    /// A value of each type that a symbol may have.
    fn examples(&mut self, symbol: &Symbol) -> Step<Vec<Value>> {
        self.work(1)?;
        self.builder.charge(Work::ToText { is_float: true });
        Ok(match symbol {
            Symbol::Known(value) => vec![value.clone()],
            Symbol::Text(bytes) => vec![Value::text("x".repeat(*bytes))],
            Symbol::Scalar(scalar) => {
                let numbers = [(BOOL, Value::Bool(false)), (INT, Value::Int(1)), (FLOAT, Value::Float(1.5))];
                let numbers = numbers.into_iter().filter(|(kind, _)| scalar.types & kind != 0).map(|(_, value)| value);
                numbers
                    .chain(scalar.boxes.iter().map(|&index| self.converted.boxes.values[index as usize].clone()))
                    .collect()
            }
            Symbol::Rows(list) => {
                let parts = self.read(*list).map(|item| 2 + self.parts_of_largest_box(&item))?;
                self.charge_each_item(*list, Work::Handle(parts * Work::ToText { is_float: true }.steps()));
                vec![Value::list(Vec::new())]
            }
            Symbol::Sequence(sequence) => {
                let collection = if sequence.origins.is_empty() { Value::tuple } else { Value::list };
                self.combinations(&sequence.items)?.into_iter().map(collection).collect()
            }
            Symbol::Partial(_, _, value) => [self.examples(value)?, vec![Value::None]].concat(),
            _ => return self.decline("turning this value into text", "print its parts"),
        })
    }

    /// Lists of examples, among which each example of each symbol turns up.
    fn combinations(&mut self, symbols: &[Symbol]) -> Step<Vec<Vec<Value>>> {
        let examples = symbols.iter().map(|symbol| self.examples(symbol)).collect::<Step<Vec<_>>>()?;
        let pick = |index: usize| {
            examples.iter().map(|own| own.get(index).or(own.last()).cloned().unwrap_or(Value::None)).collect()
        };
        Ok((0..examples.iter().map(Vec::len).max().unwrap_or(1)).map(pick).collect())
    }

    /// Makes a string, or prints. Whether `function` fails must depend only on each argument's type.
    pub(super) fn text(
        &mut self,
        arguments: &[Symbol],
        function: impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        let prints = arguments[0].builtin().is_some_and(|(builtin, _)| builtin.name() == "print");
        if (Symbol::all_known(arguments).is_some() || !self.is_printing && !prints)
            && let Some(label) = self.tabulate(arguments, &function)
        {
            return label;
        }
        let (mut bytes, mut steps) = (0, 0);
        for values in self.combinations(arguments)? {
            let Some((result, spent)) = self.quietly(|machine| Ok((function(machine, &values)?, machine.steps())))
            else {
                return self.decline("a format that suits only some of a value's types", "convert the value first");
            };
            (bytes, steps) = (bytes.max(self.text_bytes(&Symbol::Known(result)).unwrap_or(0)), steps.max(spent));
        }
        self.builder.charge_steps(steps * arguments.len() as u64);
        let numbers = arguments
            .iter()
            .filter(|argument| argument.value().is_none() && self.text_bytes(argument).is_none())
            .count();
        match bytes + numbers * LONGEST_NUMBER {
            _ if prints => Ok(Symbol::NONE),
            bytes @ ..=LONGEST_TEXT => Ok(Symbol::Text(bytes)),
            _ => self.decline("so long a string", "print it in parts"),
        }
    }

    pub(super) fn joined_for_printing(&mut self, separator: usize, items: &Symbol) -> Step<Symbol> {
        self.each(items, &mut |this, item| match this.text_bytes(&item) {
            Some(bytes) => {
                this.builder.charge(Work::ToText { is_float: true });
                this.builder.charge(Work::Copy(2 * (separator + bytes)));
                Ok(())
            }
            None => this.decline("joining what may not be strings", "wrap each in str(...)"),
        })?;
        // The items have been counted for all that is done with the text.
        Ok(Symbol::Text(0))
    }

    pub(super) fn percent_format(
        &mut self,
        operands: &[Symbol],
        function: impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        // `%d` turns a float into an int.
        let values = self.sequence(&operands[1]).map_or(operands[1..].to_vec(), |sequence| sequence.items.clone());
        for value in values {
            if let Symbol::Scalar(scalar) = value
                && scalar.types & FLOAT != 0
            {
                self.within(scalar.number, Bounds::INTS)?;
            }
        }
        self.text(operands, function)
    }

    pub(super) fn brace_format(
        &mut self,
        arguments: &[Symbol],
        function: impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        let template = arguments[0].value().and_then(|template| template.string().ok()).unwrap_or_default();
        if template
            .split('}')
            .any(|field| field.rsplit_once('{').is_some_and(|(outer, _)| outer.contains('{') && outer.contains(':')))
        {
            return self.tabulate_or_decline(("a format that varies", "write it out"), arguments, function);
        }
        self.text(arguments, function)
    }

    pub(super) fn formatted(&mut self, pieces: &[Piece]) -> Step<Symbol> {
        let mut text = Symbol::Known(Value::text(""));
        for piece in pieces {
            let part = match piece {
                Piece::Literal(literal) => Symbol::Known(Value::text(literal)),
                Piece::Field { value, as_repr, specifier } => {
                    let value = self.evaluate_optional(value)?;
                    let Some(Ok(specifier)) = self.formatted(specifier)?.value().map(Value::string) else {
                        return self.decline("a format that varies", "write it out");
                    };
                    self.text(&[value], |machine, values| {
                        machine.field(&values[0], *as_repr, &specifier).map(Value::text)
                    })?
                }
            };
            text = self.binary(Operator::Add, &text, &part)?;
            self.builder.charge(Work::Copy(self.text_bytes(&text).unwrap_or(0) / 4));
        }
        Ok(text)
    }
}
