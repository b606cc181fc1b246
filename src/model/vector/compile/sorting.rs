//! Sorting. The tape sorts only numbers, so any other key is first turned into its **rank**: how many keys are less.

use super::calls::Arguments;
use super::contents::Content;
use super::symbol::{INT, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Relation, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Comparison, Operator};
use crate::model::vector::builder::Number;
use crate::model::vector::execute::sorting_network;
use crate::model::vector::ir::{ListAction, ListId, Op};

/// The most numbers that are sorted in registers.
const FEW: usize = 8;
/// More than the reference spends on the comparisons of one item, in a list as long as the tape can hold.
const STEPS_FOR_AN_ITEM: usize = 40;

impl Compiler<'_, '_> {
    /// What `sorted` gives.
    pub(super) fn sorted(&mut self, items: &Symbol, key: &Symbol, reverse: &Symbol) -> Step<Symbol> {
        let Some(reverse) = reverse.bound().map_or(Some(0), |reverse| reverse.value()?.int().ok()) else {
            return self
                .decline("sorting in an order that varies", "sort in one order, and reverse the list in an `if`");
        };
        let list = match items {
            Symbol::Sequence(_) => items.clone(),
            Symbol::Rows(list) if key.given().is_none() => Symbol::Rows(self.copy_of(*list, false)?),
            _ => self.list_of(items)?,
        };
        let few = self.sequence(&list).filter(|sequence| sequence.items.len() <= FEW && key.given().is_none());
        if let Some(labels) = few.clone().and_then(|few| self.sorted_labels(&few.items, reverse != 0)) {
            return labels;
        } else if let Some(numbers) = few.and_then(|few| few.items.iter().map(|item| self.plain_number(item)).collect())
        {
            return self.sorted_in_registers(numbers, reverse != 0);
        }
        let rows = if let Symbol::Rows(rows) = list { rows } else { self.copy_in_rows(&list)? };
        let keys = match key.given() {
            Some(key) => self.mapped(rows, |this, item| this.call(key, Arguments::of([item])))?,
            None if self.holds_numbers(rows)? => {
                self.builder.change_list(rows, self.mask, ListAction::Sort { is_reversed: reverse != 0 });
                return Ok(Symbol::Rows(rows));
            }
            None => rows,
        };
        let ranks = self.ranks(keys)?.map_or_else(|| self.cannot_sort(), Ok)?;
        self.in_order_of(rows, ranks, reverse != 0)
    }

    /// What the method `sort` does.
    pub(super) fn sort(&mut self, list: ListId, key: &Symbol, reverse: &Symbol) -> Step {
        if let (None, Some(Value::Bool(is_reversed)) | Some(Value::NumpyBool(is_reversed))) =
            (key.given(), reverse.bound().map_or(Some(&Value::Bool(false)), Symbol::value))
            && self.holds_numbers(list)?
        {
            self.builder.change_list(list, self.mask, ListAction::Sort { is_reversed: *is_reversed });
            return Ok(());
        }
        // While Python sorts a list, a key finds it empty.
        let (object, items) = (Symbol::Rows(list), self.copy_of(list, false)?);
        self.replace_items(&object, &Symbol::tuple(Vec::new()))?;
        let sorted = self.without_handlers(|this| this.sorted(&Symbol::Rows(items), key, reverse))?;
        let is_still_empty = self.truth(&object).map(|has_items| self.builder.not(has_items))?;
        self.require(is_still_empty).and_then(|()| self.replace_items(&object, &sorted))
    }

    fn cannot_sort<T>(&mut self) -> Step<T> {
        self.decline("sorting these values", "give a key that is a number, a label or a tuple of those")
    }

    fn copy_in_rows(&mut self, list: &Symbol) -> Step<ListId> {
        self.rows(list).and_then(|rows| self.copy_of(rows, false))
    }

    fn holds_numbers(&mut self, list: ListId) -> Step<bool> {
        Ok(matches!(self.content(list)?, Content::Scalars(item) if item.boxes.is_empty()))
    }

    /// Sorts their places in the order of all that they may be.
    fn sorted_labels(&mut self, labels: &[Symbol], is_reversed: bool) -> Option<Step<Symbol>> {
        let as_label = |item: &Symbol| self.text_bytes(item).and_then(|_| self.as_scalar(item));
        let labels = labels.iter().map(as_label).collect::<Option<Vec<_>>>()?;
        let any = labels.iter().cloned().reduce(|any, label| any.joined(&label))?;
        let order = self.order_of_boxes(&any)?;
        let mut values = vec![Value::None; order.len()];
        self.boxed_values(&any).zip(&order).for_each(|(value, &place)| values[place] = value.clone());
        let place = |label: Scalar| {
            let place = self.by_box(&Scalar { boxes: any.boxes.clone(), ..label }, |own, _| order[own] as f64);
            Scalar::new(Number::any(place).known_within(0.0, order.len() as f64 - 1.0), INT)
        };
        let mut places: Vec<Scalar> = labels.into_iter().map(place).collect();
        self.builder.charge(Work::Handle(places.len() * (STEPS_FOR_AN_ITEM + self.parts_of_largest_box(&any))));
        self.sort_registers(&mut places, is_reversed);
        let labels = places.iter().map(|place| self.lookup(&values, place.number).map(Symbol::Scalar));
        labels.collect::<Option<_>>().map(|labels| self.new_list(labels))
    }

    fn sort_registers(&mut self, numbers: &mut [Scalar], is_reversed: bool) {
        for (first, second) in sorting_network(numbers.len()) {
            let (a, b) = (numbers[first].number, numbers[second].number);
            let (low, high) = if is_reversed { (second, first) } else { (first, second) };
            (numbers[low].number, numbers[high].number) =
                (self.builder.binary(Binary::Min, a, b), self.builder.binary(Binary::Max, a, b));
        }
    }

    fn sorted_in_registers(&mut self, mut numbers: Vec<Scalar>, is_reversed: bool) -> Step<Symbol> {
        numbers.iter().try_for_each(|number| self.require_no_nan(number))?;
        let Scalar { types, makers, .. } = numbers.iter().fold(Scalar::nothing(), |all, number| all.joined(number));
        self.sort_registers(&mut numbers, is_reversed);
        self.builder.charge(Work::Handle(2 * numbers.len()));
        self.new_list(numbers.into_iter().map(|item| Symbol::number(item.number, types).made_by(makers)).collect())
    }

    /// New rows with what `code` makes of each item and its index.
    fn mapped_with_index(
        &mut self,
        list: ListId,
        mut code: impl FnMut(&mut Self, Symbol, Number) -> Step<Symbol>,
    ) -> Step<ListId> {
        let (new, length) = (self.new_rows(false), self.length(&Symbol::Rows(list))?);
        let places = self.range(&[length])?;
        self.each(&places, &mut |this, place| {
            let place = this.int(&place)?;
            let item = this.get_from_rows(list, place).and_then(|item| code(this, item, place))?;
            this.add(new, &item)
        })?;
        Ok(new)
    }

    fn mapped(&mut self, list: ListId, mut code: impl FnMut(&mut Self, Symbol) -> Step<Symbol>) -> Step<ListId> {
        self.mapped_with_index(list, |this, item, _| code(this, item))
    }

    /// `major * length + minor`, which orders as the pair does if `minor` is below the length.
    fn paired(&mut self, major: &Symbol, minor: Number, length: Number) -> Step<Symbol> {
        let scaled = self.int(major).map(|major| self.builder.binary(Binary::Mul, major, length))?;
        Ok(Symbol::number(self.builder.binary(Binary::Add, scaled, minor), INT))
    }

    /// The items by their ranks. Those of one rank keep their order.
    fn in_order_of(&mut self, items: ListId, ranks: ListId, is_reversed: bool) -> Step<Symbol> {
        let length = self.length_of_rows(items)?;
        let codes = self.mapped_with_index(ranks, |this, rank, place| {
            let rank =
                if is_reversed { this.binary(Operator::Sub, &Symbol::number(length, INT), &rank)? } else { rank };
            this.paired(&rank, place, length)
        })?;
        self.builder.change_list(codes, self.mask, ListAction::Sort { is_reversed: false });
        let sorted = self.mapped(codes, |this, code| {
            let divisor = this.builder.binary(Binary::Max, length, 1.0);
            let place = this.int(&code).map(|code| this.builder.binary(Binary::Remainder, code, divisor))?;
            this.get_from_rows(items, place)
        });
        sorted.map(Symbol::Rows)
    }

    /// Gives `None` if the tape cannot put the keys in order.
    fn ranks(&mut self, keys: ListId) -> Step<Option<ListId>> {
        self.charge_each_item(keys, Work::Handle(STEPS_FOR_AN_ITEM));
        if self.holds_numbers(keys)? {
            return self.ranks_of_numbers(keys).map(Some);
        }
        let example = self.decode_at(keys, 0.0.into())?;
        if let Symbol::Scalar(labels @ Scalar { types: 0, .. }) = &example
            && let Some(order) = self.order_of_boxes(labels)
        {
            let numbers = self.mapped(keys, |this, label| {
                let label = Scalar { boxes: labels.boxes.clone(), ..this.as_scalar(&label).unwrap_or(labels.clone()) };
                let number = Number::any(this.by_box(&label, |place, _| order[place] as f64));
                Ok(Symbol::number(number.known_within(0.0, order.len() as f64), INT))
            })?;
            return self.ranks_of_numbers(numbers).map(Some);
        }
        match self.tuple_items(&example) {
            Some(items) => self.ranks_of_tuples(keys, items.len()),
            None if self.is_instance(&example) || self.is_list(&example) => self.ranks_by_counting(keys),
            None => Ok(None),
        }
    }

    fn ranks_of_numbers(&mut self, numbers: ListId) -> Step<ListId> {
        let sorted = self.copy_of(numbers, false)?;
        self.builder.change_list(sorted, self.mask, ListAction::Sort { is_reversed: false });
        self.mapped(numbers, |this, number| {
            let wanted = this.float(&number)?;
            let rank = Number::any(this.builder.read_list(sorted, this.mask, ListAction::Find(wanted.operand)));
            this.length_of_rows(sorted).map(|length| Symbol::number(rank.known_within(0.0, length.bounds.high), INT))
        })
    }

    /// The place of each box in their order, if they are all strings or all tuples that the reference can sort.
    fn order_of_boxes(&mut self, scalar: &Scalar) -> Option<Vec<usize>> {
        let values: Vec<Value> = self.boxed_values(scalar).cloned().collect();
        let are_plain = values.iter().all(Value::is_constant);
        let sorted = Value::of_core(crate::model::library::Core::Sorted);
        let pairs = (0..).zip(values).map(|(place, value)| Value::tuple(vec![value, Value::Int(place)])).collect();
        let arguments = crate::model::reference::Arguments::of([Value::list(pairs)]);
        let pairs = self.quietly(|machine| machine.call(&sorted, arguments).and_then(|pairs| machine.collect(&pairs)));
        let mut order = vec![0; scalar.boxes.len()];
        for (rank, pair) in pairs.filter(|_| are_plain)?.iter().enumerate() {
            order[self.quietly(|machine| machine.item(pair, &Value::Int(1)))?.as_int()? as usize] = rank;
        }
        Some(order)
    }

    fn ranks_of_tuples(&mut self, tuples: ListId, items: usize) -> Step<Option<ListId>> {
        let (length, mut ranks) = (self.length_of_rows(tuples)?, None);
        for index in 0..items {
            let column = self.mapped(tuples, |this, tuple| this.item_at(&tuple, &Symbol::int(index as i64)))?;
            let can_be_compared = index == 0 || !matches!(self.content(column)?, Content::References { .. });
            let own = if can_be_compared || self.may_have_order(column)? { self.ranks(column)? } else { None };
            ranks = match (ranks, own) {
                (Some(earlier), Some(own)) => {
                    let codes = self.mapped_with_index(earlier, |this, major, place| {
                        let minor = this.get_from_rows(own, place).and_then(|minor| this.int(&minor))?;
                        this.paired(&major, minor, length)
                    })?;
                    Some(self.ranks_of_numbers(codes)?)
                }
                // Python looks at these items only if the earlier ones tie.
                (Some(earlier), None) => return self.require_no_ties(earlier).map(|()| Some(earlier)),
                (None, None) => return Ok(None),
                (None, own) => own,
            };
        }
        Ok(ranks)
    }

    /// Whether the items are tuples or lists. Objects are left to the rare trials in which all else ties.
    fn may_have_order(&mut self, list: ListId) -> Step<bool> {
        let example = self.decode_at(list, 0.0.into())?;
        Ok(self.tuple_items(&example).is_some() || self.is_list(&example))
    }

    fn is_list(&self, symbol: &Symbol) -> bool {
        match symbol {
            Symbol::Scalar(boxes) => {
                boxes.types == 0 && self.boxed_values(boxes).all(|own| matches!(own, Value::List(_)))
            }
            _ => self.is_set(symbol) == Some(false),
        }
    }

    /// Without ties, the ranks add up to as much as they can.
    fn require_no_ties(&mut self, ranks: ListId) -> Step {
        let (length, sum) = (self.length_of_rows(ranks)?, self.reduce_rows(&Symbol::Rows(ranks), Binary::Add)?);
        let sum = self.int(&sum.unwrap_or(Symbol::int(0))).map(|sum| self.builder.binary(Binary::Mul, sum, 2.0))?;
        let fewer = self.builder.binary(Binary::Sub, length, 1.0);
        let most = self.builder.binary(Binary::Mul, length, fewer);
        let has_no_ties = self.builder.compare(Relation::Equal, sum, most);
        self.require(has_no_ties)
    }

    /// Compares each key with each. Python compares fewer, so that must draw and change nothing. If the answers fit no
    /// one order, the result depends on which it compares, and the trial is handed back.
    fn ranks_by_counting(&mut self, keys: ListId) -> Step<Option<ListId>> {
        let (all, first_op, first_list, stores) =
            (Symbol::Rows(keys), self.builder.ir.instructions.len(), self.builder.ir.lists.len(), self.now());
        let is_less = |this: &mut Self, a: &Symbol, b: &Symbol| {
            this.without_handlers(|this| this.compare(Comparison::Less, a, b))
        };
        let ranks = self.mapped(keys, |this, key| {
            this.total(&all, Symbol::int(0), Operator::Add, |this, other| {
                is_less(this, &other, &key).map(|less| this.boolean(less))
            })
        })?;
        let zipped = |this: &mut Self| this.zip(&[all.clone(), Symbol::Rows(ranks)]);
        let outer = zipped(self)?;
        self.each(&outer, &mut |this, pair| {
            let (own, inner) = (this.unpack(&pair, 2, None)?, zipped(this)?);
            this.each(&inner, &mut |this, pair| {
                let other = this.unpack(&pair, 2, None)?;
                let (by_key, by_rank) = (is_less(this, &other[0], &own[0])?, is_less(this, &other[1], &own[1])?);
                let (by_key, by_rank) = (this.boolean(by_key), this.boolean(by_rank));
                this.equal(&by_key, &by_rank, false).and_then(|agree| this.require(agree))
            })
        })?;
        let has_effect = |op: &Op<_>| match op {
            Op::Draw { .. } => true,
            Op::List { list, action, .. } => {
                (*list as usize) < first_list
                    && action.gives().is_none()
                    && !matches!(action, ListAction::CountSteps(_))
            }
            _ => false,
        };
        let draws_or_stores = self.builder.ir.instructions[first_op..].iter().any(|own| has_effect(&own.op));
        Ok((!draws_or_stores && !self.has_assigned_older(stores)).then_some(ranks))
    }
}
