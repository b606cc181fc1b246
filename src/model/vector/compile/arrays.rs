//! The built-ins that NumPy's arrays are written with, and the way from NumPy's built-ins to that Python code.

use super::calls::Arguments;
use super::symbol::{BOOL, FLOAT, INT, NUMPY, PYTHON, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{ArrayPart, Builtin, ItemKind, Passed, Relation, Unary, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Operator, Variable};
use crate::model::vector::ir::TRUE;

/// The narrowest and the widest kind that something may turn out to have.
type Kinds = [ItemKind; 2];

fn as_passed(symbol: &Symbol) -> Passed {
    match symbol {
        Symbol::Known(value) => value.as_passed(),
        Symbol::Partial(_, _, value) => as_passed(value),
        _ if symbol.may_be_number() => Passed::Single,
        Symbol::Scalar(_) | Symbol::Sequence(_) | Symbol::Rows(_) | Symbol::Range { .. } => Passed::Sequence,
        _ => Passed::Object,
    }
}

impl Compiler<'_, '_> {
    /// Passes the built-in and its arguments to its overload. Gives `None` if the built-in takes them itself.
    pub(super) fn overloaded(
        &mut self,
        builtin: Builtin,
        site: u32,
        arguments: &Arguments<'_>,
    ) -> Option<Step<Symbol>> {
        let signature = builtin.signature();
        let names = signature.names().take(signature.positional).map(Some).chain(std::iter::repeat(None));
        let named = arguments.named.iter().map(|(name, value)| (Some(*name), value));
        let passed = names.zip(&arguments.positional).chain(named).map(|(name, value)| (name, as_passed(value)));
        if !builtin.needs_overload(passed) {
            return None;
        }
        let global = self.plan.parsed.module.numpy.overloads.get(&builtin);
        let fits = signature.bind("", arguments.positional.clone(), arguments.named.clone()).is_ok();
        let Some(&global) = global.filter(|_| fits) else { return Some(self.hand_back()) };
        let mut arguments = arguments.clone();
        arguments.positional.insert(0, Symbol::Known(Value::Builtin(builtin, site)));
        Some(self.load(Variable::Global(global)).and_then(|function| self.call(&function, arguments)))
    }

    pub(super) fn array_part(&mut self, part: ArrayPart, given: &[Symbol]) -> Step<Option<Symbol>> {
        let (first, second) = (&given[0], given.get(1).unwrap_or(&Symbol::Unbound));
        Ok(Some(match part {
            ArrayPart::Scalar => first.clone().made_by(NUMPY),
            ArrayPart::Plain => first.clone().made_by(PYTHON),
            ArrayPart::IsSurely => {
                let truth = self.truth(first)?;
                Symbol::Known(Value::Bool(truth == TRUE || truth == self.mask))
            }
            ArrayPart::KindOf | ArrayPart::KindOfItems => {
                let Some(least) = second.value().and_then(Value::as_int) else {
                    return self.decline("an array whose type varies", "keep it to one type, with dtype=float");
                };
                let kind = match part {
                    ArrayPart::KindOf => self.kinds(first).and_then(|kinds| self.settled(kinds, least))?,
                    _ => self.kind_of_items(first, least)?,
                };
                Symbol::int(kind)
            }
            // A tape cannot tell the two zeros apart, so the reference divides by them.
            ArrayPart::Divide => self.of_numbers(Operator::Div, first, second)?,
            ArrayPart::Power => {
                let (x, y) = (self.float(first)?, self.float(second)?);
                self.power(x, y, FLOAT)?
            }
            ArrayPart::AddInPairs | ArrayPart::Sibling => return Ok(None),
        }))
    }

    fn kinds(&mut self, symbol: &Symbol) -> Step<Kinds> {
        match symbol {
            Symbol::Known(value) => Ok([value.item_kind(); 2]),
            Symbol::Scalar(scalar) => Ok(self.kinds_of_scalar(scalar).unwrap_or([ItemKind::Float; 2])),
            Symbol::Text(_) => Ok([ItemKind::Text; 2]),
            Symbol::Partial(..) | Symbol::Unusable(_) => {
                self.present(symbol.clone()).and_then(|value| self.kinds(&value))
            }
            _ => Ok([ItemKind::Other; 2]),
        }
    }

    /// It is `None` for the items of a list that is always empty.
    fn kinds_of_scalar(&self, scalar: &Scalar) -> Option<Kinds> {
        let numbers = [(BOOL, ItemKind::Bool), (INT, ItemKind::Int), (FLOAT, ItemKind::Float)];
        let numbers = numbers.into_iter().filter(|(bit, _)| scalar.types & bit != 0).map(|(_, kind)| kind);
        let boxed = scalar.boxes.iter().map(|&index| self.converted.boxes.values[index as usize].item_kind());
        let all = numbers.chain(boxed);
        Some([all.clone().min()?, all.max()?])
    }

    fn settled(&mut self, kinds: Kinds, least: i64) -> Step<i64> {
        match kinds.map(|kind| least.max(kind as i64)) {
            [narrowest, widest] if narrowest == widest => Ok(widest),
            _ => self.decline("giving NumPy a value whose type varies", "keep it to one type, as with float(...)"),
        }
    }

    fn kind_of_items(&mut self, items: &Symbol, least: i64) -> Step<i64> {
        let items = self.indexed(items)?;
        let kinds = if let Some(sequence) = self.sequence(&items) {
            let each = sequence.items.iter().map(|item| self.kinds(item)).collect::<Step<Vec<_>>>()?;
            each.into_iter().reduce(|a, b| [a[0].joined(b[0]), a[1].joined(b[1])])
        } else if let Symbol::Range { .. } = items {
            Some([ItemKind::Int; 2])
        } else {
            let list = self.rows(&items)?;
            self.charge_each_item(list, Work::Copy(1));
            self.read(list).map(|item| self.kinds_of_scalar(&item))?
        };
        let [narrowest, widest] = kinds.unwrap_or([ItemKind::Float; 2]);
        if widest == ItemKind::Float && least.max(narrowest as i64) < widest as i64 {
            return self.require_a_fraction(&items).map(|()| widest as i64);
        }
        let kind = self.settled([narrowest, widest], least)?;
        if kind != ItemKind::Float as i64 {
            self.truth(&items).and_then(|has_items| self.require(has_items))?;
        }
        Ok(kind)
    }

    /// A lane does not know whether its whole numbers are ints or floats, but one that is not whole settles it.
    fn require_a_fraction(&mut self, items: &Symbol) -> Step {
        let fractions = self.total(items, Symbol::int(0), Operator::Add, |this, item| {
            let x = this.float(&item)?;
            let whole = this.builder.unary(Unary::Floor, x);
            let is_fraction = this.builder.compare(Relation::Less, whole, x);
            Ok(this.boolean(is_fraction))
        })?;
        self.truth(&fractions).and_then(|has_one| self.require(has_one))
    }
}
