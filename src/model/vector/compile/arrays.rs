//! The built-ins that NumPy's arrays are written with, and the way from NumPy's built-ins to that Python code.

use super::calls::Arguments;
use super::contents::Content;
use super::symbol::{BOOL, FLOAT, INT, NUMPY, PYTHON, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{ArrayPart, Binary, Builtin, ItemKind, Passed, Relation, Unary, Work, sum_in_pairs};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Operator, Variable};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{ListAction, ListId, TRUE};

/// More than the reference spends on one item of an operation on an array, or on starting it.
const STEPS_FOR_AN_ITEM: usize = 8;

/// The narrowest and the widest kind that something may turn out to have.
type Kinds = [ItemKind; 2];

/// What the library has said of a list's length. It holds in those lanes, until the loop that it was said in ends.
pub struct Size {
    length: Number,
    lanes: Mask,
    innermost: Option<u32>,
}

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
            ArrayPart::Plain => match first {
                Symbol::Known(value) => Symbol::Known(value.plain()),
                _ => first.clone().made_by(PYTHON),
            },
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
            ArrayPart::AddInPairs => self.add_in_pairs(first).map(|sum| Symbol::number(sum, FLOAT))?,
            ArrayPart::Applied => self.applied(first, second)?.map_or(Symbol::NONE, Symbol::Rows),
            ArrayPart::Sized => {
                if let Symbol::Rows(list) = *first {
                    let (length, innermost) = (self.int(second)?, self.loops.last().map(|open| open.start));
                    self.sizes.insert(list, Size { length, lanes: self.mask, innermost });
                }
                first.clone()
            }
            ArrayPart::Sibling => return Ok(None),
        }))
    }

    /// The length of an array's list, which spares asking each lane for its own.
    pub(super) fn fixed_length(&self, list: ListId) -> Option<Number> {
        let size = self.sizes.get(&list)?;
        let is_open = size.innermost.is_none_or(|start| self.loops.iter().any(|open| open.start == start));
        (is_open && self.builder.is_within(self.mask, size.lanes)).then_some(size.length)
    }

    /// Inside an array, a result need not be finite.
    pub(super) fn of_array_item(&mut self, operation: Unary, x: &Symbol) -> Step<Symbol> {
        let result = self.float(x).map(|x| self.builder.unary(operation, x))?;
        Ok(Symbol::number(result, FLOAT))
    }

    /// Works on all the rows of a list of floats at once, which is several times as quick as a loop over its items.
    fn applied(&mut self, values: &Symbol, steps: &Symbol) -> Step<Option<ListId>> {
        let (&Symbol::Rows(source), Some(steps)) = (values, self.sequence(steps)) else { return Ok(None) };
        let mut item = match self.content(source)? {
            Content::Scalars(item) if item.types == FLOAT && item.boxes.is_empty() => item,
            _ => return Ok(None),
        };
        let list = self.copy_of(source, false)?;
        for step in steps.items.chunks_exact(2) {
            let Some(Value::Text(name)) = step[0].value() else { return Ok(None) };
            let operation = match &*name.get().string {
                "add" => Binary::Add,
                "subtract" => Binary::Sub,
                "multiply" => Binary::Mul,
                "larger" => Binary::Max,
                "smaller" => Binary::Min,
                _ => return Ok(None),
            };
            let value = self.number(&step[1])?;
            // These two pass on only their first operand's NaN.
            if matches!(operation, Binary::Max | Binary::Min) {
                self.require_no_nan(&value)?;
            }
            item.number.bounds = Bounds::binary(operation, item.number.bounds, value.number.bounds);
            self.builder.change_list(list, TRUE, ListAction::Apply(operation, value.number.operand));
        }
        self.charge_each_item(list, Work::Handle(STEPS_FOR_AN_ITEM));
        self.builder.charge(Work::Handle(STEPS_FOR_AN_ITEM));
        Ok(self.may_hold(list, &Content::Scalars(item)).then_some(list))
    }

    fn add_in_pairs(&mut self, items: &Symbol) -> Step<Number> {
        if let Some(sequence) = self.sequence(items) {
            let terms = sequence.items.iter().map(|item| self.float(item)).collect::<Step<Vec<_>>>()?;
            self.builder.charge(Work::Visit(terms.len()));
            return Ok(sum_in_pairs(&terms, 0.0.into(), &mut |a, b| self.builder.binary(Binary::Add, a, b)));
        }
        let list = self.rows(items)?;
        // Whole numbers add up alike in any order.
        if self.read(list)?.types & FLOAT == 0
            && let Some(sum) = self.reduce_rows(&Symbol::Rows(list), Binary::Add)?
        {
            return self.float(&sum);
        }
        self.charge_each_item(list, Work::Handle(1));
        Ok(Number::any(self.builder.read_list(list, self.mask, ListAction::SumInPairs)))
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
            match self.content(list)? {
                Content::Scalars(item) => self.kinds_of_scalar(&item),
                Content::Texts(_) => Some([ItemKind::Text; 2]),
                Content::Packed(_) | Content::References { .. } => Some([ItemKind::Other; 2]),
            }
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
