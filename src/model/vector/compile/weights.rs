//! Draws by weights. The place drawn is how many running sums of the weights are at most a uniform point.

use super::symbol::{FLOAT, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, NEGLIGIBLE_WEIGHT, Relation, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::Operator;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use crate::model::vector::execute::LONGEST_LIST;
use crate::model::vector::ir::{ListAction, ListId};

/// The most varying weights that are kept in registers, as each takes several operations.
const MOST_VARYING: i64 = 1_000;

#[derive(Clone)]
pub struct Sums {
    /// All but the last.
    partial: Vec<Number>,
    /// They are here instead if their count varies.
    rows: Option<ListId>,
    pub total: Number,
}

impl Compiler<'_, '_> {
    pub(super) fn weighted_place(&mut self, site: u32, sums: &Sums) -> Step<Number> {
        let point = self.uniform(site).map(|uniform| self.builder.binary(Binary::Mul, uniform, sums.total))?;
        if let Some(rows) = sums.rows {
            let place = self.total(&Symbol::Rows(rows), Symbol::int(0), Operator::Add, |this, sum| {
                let is_past = this.float(&sum).map(|sum| this.builder.compare(Relation::LessOrEqual, sum, point))?;
                Ok(this.boolean(is_past))
            })?;
            return self.int(&place).map(|place| place.known_within(0.0, LONGEST_LIST as f64));
        } else if let Some(constants) = sums.partial.iter().map(|sum| sum.operand.constant()).collect() {
            return Ok(self.builder.bisect(self.builder.table(constants), point));
        }
        Ok((sums.partial.iter().zip(1..)).fold(Number::from(0.0), |place, (&sum, next)| {
            let is_past = self.builder.compare(Relation::LessOrEqual, sum, point);
            self.builder.select(is_past, f64::from(next), place)
        }))
    }

    /// The running sums of the weights.
    pub(super) fn cumulative(&mut self, weights: &Symbol, items: &Symbol, are_sums: bool) -> Step<Sums> {
        let (mut partial, mut total, mut least) = (Vec::new(), Number::from(0.0), Number::from(0.0));
        let weights = match self.weights(weights, items)? {
            Ok(weights) => weights,
            Err(list) if !are_sums => return self.cumulative_in_rows(&list),
            Err(_) => return self.decline("`cum_weights` whose length varies", "give `weights` instead"),
        };
        for given in weights {
            let given = self.within(given, Bounds::FINITE)?;
            let mut weight = if are_sums { self.builder.binary(Binary::Sub, given, total) } else { given };
            if weight.bounds.low < 0.0 {
                least = self.builder.binary(Binary::Min, least, weight);
                weight = self.builder.binary(Binary::Max, weight, 0.0);
            }
            total = if are_sums {
                self.builder.binary(Binary::Max, total, given)
            } else {
                self.builder.binary(Binary::Add, total, weight)
            };
            partial.push(total);
        }
        partial.pop();
        let allowed = self.builder.binary(Binary::Mul, total, -NEGLIGIBLE_WEIGHT);
        let is_allowed = self.builder.compare(Relation::LessOrEqual, allowed, least);
        self.require(is_allowed)?;
        self.within(total, Bounds::new(f64::MIN_POSITIVE, f64::MAX)).map(|_| Sums { partial, rows: None, total })
    }

    /// It hands back the lanes with a negative weight, however small.
    fn cumulative_in_rows(&mut self, weights: &Symbol) -> Step<Sums> {
        let (rows, total) = (self.new_rows(false), self.new_variable(Symbol::Known(Value::Float(0.0))));
        self.each(weights, &mut |this, weight| {
            let weight = this.float(&weight).and_then(|weight| this.within(weight, Bounds::new(0.0, f64::MAX)))?;
            let earlier = this.get(total).and_then(|earlier| this.float(&earlier))?;
            let sum = Symbol::number(this.builder.binary(Binary::Add, earlier, weight), FLOAT);
            this.add(rows, &sum).and_then(|()| this.set(total, sum))
        })?;
        let total = self.get(total).and_then(|total| self.float(&total))?;
        self.within(total, Bounds::new(f64::MIN_POSITIVE, f64::MAX))?;
        self.builder.change_list(rows, self.mask, ListAction::RemoveLast);
        Ok(Sums { partial: Vec::new(), rows: Some(rows), total })
    }

    /// One for each item. If they are very many, or their count varies, it gives their list instead.
    fn weights(&mut self, weights: &Symbol, items: &Symbol) -> Step<Result<Vec<Number>, Symbol>> {
        let constants = match weights {
            Symbol::Known(Value::List(values) | Value::Tuple(values)) => {
                values.get().iter().map(|value| value.as_float().map(Number::from)).collect::<Option<Vec<_>>>()
            }
            _ => None,
        };
        let weights = if constants.is_some() { weights.clone() } else { self.list_of(weights)? };
        let counts = [self.length(items)?, self.length(&weights)?];
        let known = counts.iter().find_map(|count| count.value().and_then(Value::as_int));
        let is_as_long = self.equal(&counts[0], &counts[1], false)?;
        self.require(is_as_long)?;
        let Some(known) = known.filter(|&known| known <= MOST_VARYING || constants.is_some()) else {
            return Ok(Err(weights));
        };
        if let Some(constants) = constants {
            self.builder
                .charge_steps((Work::Visit(constants.len()).steps() + 2 * Work::Copy(constants.len()).steps()) as u64);
            return self.work(constants.len() / 64).map(|()| Ok(constants));
        }
        self.unpack(&weights, known as usize, None)?
            .iter()
            .map(|weight| self.float(weight))
            .collect::<Step<_>>()
            .map(Ok)
    }
}
