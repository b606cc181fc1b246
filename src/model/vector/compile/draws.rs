//! The draws. Each takes the same words as on the reference, and makes the same choices with them.

use super::numpy::makers_of_result;
use super::symbol::{FLOAT, INT, NUMPY, PYTHON, Symbol};
use super::weights::Sums;
use super::{Compiler, Step};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{
    Arithmetic, Binary, Builtin, Distribution, Drawing, Logic, MOST_PARAMETERS, PerLane, Pick, Quantile, Relation,
    Sampler, Unary, Work, copula, triangle,
};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Collection, Operator};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use crate::model::vector::ir::{FALSE, ListAction, Op};
use crate::random::samplers::unit;

/// Among more than this many numbers, the reference picks in another way.
const MOST_CHOICES: f64 = (1_u64 << 32) as f64;

/// Writes a distribution's formula to the tape. A mask is a number with no bounds here.
struct Formula<'c, 'a, 'm> {
    compiler: &'c mut Compiler<'a, 'm>,
    site: u32,
}

impl Arithmetic for Formula<'_, '_, '_> {
    type Number = Number;

    fn constant(&mut self, value: f64) -> Number {
        value.into()
    }

    fn unary(&mut self, operation: Unary, x: Number) -> Number {
        self.compiler.builder.unary(operation, x)
    }

    fn binary(&mut self, operation: Binary, a: Number, b: Number) -> Number {
        self.compiler.builder.binary(operation, a, b)
    }

    fn compare(&mut self, relation: Relation, a: Number, b: Number) -> Number {
        Number::any(self.compiler.builder.compare(relation, a, b))
    }

    fn logic(&mut self, logic: Logic, a: Number, b: Number) -> Number {
        let builder = &mut self.compiler.builder;
        Number::any(match logic {
            Logic::And => builder.and(a.operand, b.operand),
            Logic::AndNot => builder.and_not(a.operand, b.operand),
            Logic::Or => builder.or(a.operand, b.operand),
        })
    }

    fn select(&mut self, mask: Number, yes: Number, no: Number) -> Number {
        let chosen = self.compiler.builder.select(mask.operand, yes, no);
        chosen.operand.constant().map_or(chosen, Number::from)
    }
}

impl Drawing for Formula<'_, '_, '_> {
    fn triangle(&mut self, points: [Number; 3], uniform: Number) -> Number {
        let [Some(low), Some(mode), Some(high)] =
            points.map(|point| point.operand.constant().filter(|point| point.abs() < 1e100))
        else {
            return triangle(self, points, uniform);
        };
        let operand = self.compiler.builder.emit(Op::Triangle { uniform: uniform.operand, points: [low, mode, high] });
        // Rounding may carry it a little past either end.
        let slack = (low.abs() + high.abs()) * 1e-9 + 1e-100;
        Number { operand, bounds: Bounds::new(low - slack, high + slack) }
    }

    fn per_lane(&mut self, function: PerLane, arguments: [Number; 3]) -> Number {
        self.compiler.lane_by_lane(function, arguments)
    }

    fn quantile(&mut self, quantile: Quantile, arguments: [Number; 3]) -> Number {
        Number::any(self.compiler.builder.emit(Op::Quantile(quantile, arguments.map(|number| number.operand))))
    }

    fn require(&mut self, mask: Number, rule: &'static str) -> Fallible {
        self.compiler.require(mask.operand).map_err(|_| fault!("{rule}"))
    }

    fn may_be_narrow(&mut self, mask: Number) -> bool {
        mask.operand != FALSE
    }

    fn uniform(&mut self) -> Fallible<Number> {
        self.compiler.uniform(self.site).map_err(|_| fault!("it has no site"))
    }

    fn sample(&mut self, sampler: Sampler, a: Number, b: Number) -> Fallible<Number> {
        let word = self.compiler.draw(self.site, true).map_err(|_| fault!("it has no site"))?.operand;
        let (mask, builder) = (self.compiler.mask, &mut self.compiler.builder);
        builder.charge(Work::Sample);
        Ok(Number::any(builder.emit(Op::Sample { mask, sampler, word, parameters: [a.operand, b.operand] })))
    }
}

impl Compiler<'_, '_> {
    fn draw(&mut self, site: u32, is_word: bool) -> Step<Number> {
        let Some(site) = self.plan.site_numbers[site as usize] else { return self.hand_back() };
        Ok(Number::any(self.builder.draw(self.mask, site, is_word)))
    }

    pub(super) fn uniform(&mut self, site: u32) -> Step<Number> {
        Ok(self.draw(site, false)?.known_within(unit(0), unit(u64::MAX)))
    }

    /// One of `count` whole numbers from `first`.
    fn whole_number(&mut self, site: u32, first: Number, count: Number) -> Step<Number> {
        let is_wide = count.bounds.low > MOST_CHOICES;
        let count =
            self.within(count, Bounds::new(1.0, if is_wide { Bounds::CHECKED_INTS.high } else { MOST_CHOICES }))?;
        let bounds = Bounds::new(first.bounds.low, first.bounds.high + count.bounds.high - 1.0).within(Bounds::INTS);
        if is_wide {
            let (mask, word, parameters) = (self.mask, self.draw(site, true)?.operand, [count.operand; 2]);
            let offset = Number::any(self.builder.emit(Op::Sample { mask, sampler: Sampler::Below, word, parameters }));
            return Ok(Number { bounds, ..self.builder.binary(Binary::Add, offset, first) });
        }
        let scaled = self.uniform(site).map(|uniform| self.builder.binary(Binary::Mul, uniform, count))?;
        let offset = self.builder.unary(Unary::Floor, scaled);
        Ok(Number { bounds, ..self.builder.binary(Binary::Add, offset, first) })
    }

    /// `high` is left out if `past` is 0, and included if it is 1.
    fn between(&mut self, site: u32, low: &Symbol, high: &Symbol, past: f64) -> Step<Symbol> {
        let (low, high) = (self.int(low)?, self.int(high)?);
        let distance = self.builder.binary(Binary::Sub, high, low);
        let count = self.builder.binary(Binary::Add, distance, past);
        self.whole_number(site, low, count).map(|number| Symbol::number(number, INT))
    }

    pub(super) fn distribution(
        &mut self,
        distribution: Distribution,
        (builtin, site): (Builtin, u32),
        given: &[Symbol],
    ) -> Step<Symbol> {
        let mut parameters = [None; MOST_PARAMETERS];
        for (index, (parameter, value)) in parameters.iter_mut().zip(given).enumerate() {
            let value = if distribution.takes_none(index) { value.given() } else { value.bound() };
            *parameter = value.map(|value| self.float(value)).transpose()?;
        }
        let sources = if builtin.passes_numpy_on() { given } else { &[] };
        let makers = sources.iter().fold(PYTHON, |makers, parameter| makers_of_result(makers, parameter.makers()));
        match distribution.draw(&mut Formula { compiler: self, site }, &parameters) {
            Ok(number) => {
                Ok(self.result(number, if distribution.gives_whole_numbers() { INT } else { FLOAT })?.made_by(makers))
            }
            Err(_) => self.hand_back(),
        }
    }

    pub(super) fn pick(&mut self, pick: Pick, site: u32, given: &[Symbol]) -> Step<Symbol> {
        let at = |index: usize| given.get(index).unwrap_or(&Symbol::Unbound);
        let (first, second) = (at(0), at(1));
        match pick {
            Pick::RandInt => self.between(site, first, second, 1.0),
            Pick::NumpyIntegers => {
                let Some(past) = at(4).bound().map_or(Some(false), |endpoint| endpoint.value().map(Value::is_true))
                else {
                    return self.decline("an `endpoint` that varies", "add it to the upper end");
                };
                let (low, high) = second.given().map_or((Symbol::int(0), first), |high| (first.clone(), high));
                self.between(site, &low, high, f64::from(u8::from(past)))
            }
            Pick::GetRandBits => {
                let count = self.binary(Operator::ShiftLeft, &Symbol::int(1), first)?;
                self.between(site, &Symbol::int(0), &count, 0.0)
            }
            Pick::RandRange if second.bound().is_none() && at(2).bound().is_some() => self.hand_back(),
            Pick::RandRange => self.range(given).and_then(|range| self.choice(site, &range, None)),
            Pick::Choice => self.population(first).and_then(|items| self.choice(site, &items, None)),
            Pick::NumpyChoice => {
                let items = self.numpy_population(first)?;
                let sums = at(3).given().map(|chances| self.cumulative(chances, &items, false)).transpose()?;
                if let Some(sums) = &sums {
                    self.within(sums.total, Bounds::new(1.0 - 1.4e-8, 1.0 + 1.4e-8))?;
                }
                let picked = match self.choice(site, &items, sums.as_ref())? {
                    // NumPy makes floats of them all.
                    Symbol::Scalar(item) if item.types == INT | FLOAT && first.value().is_some() => {
                        Symbol::number(item.number, FLOAT)
                    }
                    picked => picked,
                };
                Ok(if first.may_be_number() { picked } else { picked.made_by(NUMPY) })
            }
            Pick::Choices if second.given().is_some() && at(2).given().is_some() => self.hand_back(),
            Pick::Choices => {
                let (items, weights) = (self.population(first)?, second.given().or(at(2).given()));
                let sums =
                    weights.map(|weights| self.cumulative(weights, &items, second.given().is_none())).transpose()?;
                self.draw_list(at(3).bound().unwrap_or(&Symbol::int(1)), |this, _| {
                    this.choice(site, &items, sums.as_ref())
                })
            }
            Pick::Dice => {
                let (count, sides) = (self.int(first)?, self.int(second)?);
                self.within(count, Bounds::new(0.0, Bounds::INTS.high))?;
                self.within(sides, Bounds::new(1.0, Bounds::INTS.high))?;
                self.draw_list(first, |this, _| this.between(site, &Symbol::int(1), second, 1.0))
            }
            Pick::Sample => self.sample(site, first, second),
            Pick::Shuffle => self.shuffle(site, first).map(|()| Symbol::NONE),
            Pick::Correlated => {
                let Some(correlations) = first.value() else {
                    return self.decline("correlations that vary", "make them constant");
                };
                let factor = self.checked(|machine| machine.copula_factor(correlations))?;
                self.work(factor.len().pow(2))?;
                match copula(&mut Formula { compiler: self, site }, &factor) {
                    Ok(uniforms) => Ok(Symbol::tuple(
                        uniforms
                            .into_iter()
                            .map(|uniform| Symbol::number(uniform.known_within(1e-300, 1.0_f64.next_down()), FLOAT))
                            .collect(),
                    )),
                    Err(_) => self.hand_back(),
                }
            }
        }
    }

    fn draw_list(&mut self, count: &Symbol, mut draw: impl FnMut(&mut Self, Symbol) -> Step<Symbol>) -> Step<Symbol> {
        let places = self.range(std::slice::from_ref(count))?;
        self.gather(Collection::List, |this, add| {
            this.each(&places, &mut |this, place| draw(this, place).and_then(|item| add(this, item)))
        })
    }

    fn population(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match symbol {
            _ if self.is_listed_text(symbol).is_some() => self.part(symbol, 0),
            Symbol::Known(Value::View(..)) | Symbol::Record(_) | Symbol::Lazy(_) => self.hand_back(),
            _ if self.is_dict(symbol) || self.has_specials(symbol) => self.hand_back(),
            Symbol::Scalar(scalar)
                if scalar
                    .boxes
                    .iter()
                    .any(|&index| matches!(self.converted.boxes.values[index as usize], Value::Dict(_))) =>
            {
                self.decline("drawing from one of several dicts", "use lists")
            }
            _ if self.is_set(symbol) == Some(true) => self.hand_back(),
            _ => self.indexed(symbol),
        }
    }

    fn numpy_population(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match symbol {
            _ if symbol.may_be_number() => self.range(std::slice::from_ref(symbol)),
            Symbol::Known(value) => {
                self.checked(|machine| machine.check_numpy_population(value)).map(|()| symbol.clone())
            }
            Symbol::Range { .. } => Ok(symbol.clone()),
            _ => {
                let list = self.population(symbol).and_then(|items| self.rows(&items))?;
                match self.read(list)? {
                    item if item.boxes.is_empty() && item.types & !(INT | FLOAT) == 0 => Ok(Symbol::Rows(list)),
                    _ => self.decline("NumPy's `choice` from this list", "use `random.choice`"),
                }
            }
        }
    }

    pub(super) fn choice(&mut self, site: u32, items: &Symbol, sums: Option<&Sums>) -> Step<Symbol> {
        self.builder.charge(Work::Handle(1));
        let place = match sums {
            Some(sums) => self.weighted_place(site, sums)?,
            None => {
                let count = self.length(items).and_then(|count| self.int(&count))?;
                self.whole_number(site, 0.0.into(), count)?
            }
        };
        self.item_at(items, &Symbol::number(place, INT))
    }

    fn sample(&mut self, site: u32, population: &Symbol, count: &Symbol) -> Step<Symbol> {
        let items = self.population(population)?;
        let (size, wanted) = (self.length(&items).and_then(|size| self.int(&size))?, self.int(count)?);
        let fits = self
            .within(wanted, Bounds::new(0.0, Bounds::INTS.high))
            .map(|_| self.builder.compare(Relation::LessOrEqual, wanted, size))?;
        self.require(fits)?;
        if let Some(few @ ..=10.0) = wanted.operand.constant() {
            return self.small_sample(site, &items, size, few as usize);
        }
        let left = self.list_of(&items).and_then(|copy| self.changed(&copy))?;
        self.draw_list(count, |this, taken| {
            let count = this
                .int(&taken)
                .map(|taken| this.builder.binary(Binary::Sub, size, taken))?
                .known_within(1.0, MOST_CHOICES);
            let (place, last) =
                (this.whole_number(site, 0.0.into(), count)?, this.builder.binary(Binary::Sub, count, 1.0));
            let (picked, moved) = (this.get_from_rows(left, place)?, this.get_from_rows(left, last)?);
            this.put_in_rows(left, &moved, |item| ListAction::Set { index: place.operand, item }).map(|()| picked)
        })
    }

    /// It needs no copy of the items, as it notes which has moved to each place that was picked.
    fn small_sample(&mut self, site: u32, items: &Symbol, size: Number, count: usize) -> Step<Symbol> {
        let (mut moves, mut picked): (Vec<(Number, Number)>, _) = (Vec::new(), Vec::new());
        for taken in 0..count {
            let left = self.builder.binary(Binary::Sub, size, taken as f64);
            let (place, last) =
                (self.whole_number(site, 0.0.into(), left)?, self.builder.binary(Binary::Sub, left, 1.0));
            let [at_place, at_last] = [place, last].map(|wanted| {
                moves.iter().fold(wanted, |found, &(to, moved)| {
                    let is_here = self.builder.compare(Relation::Equal, to, wanted);
                    self.builder.select(is_here, moved, found)
                })
            });
            moves.push((place, at_last));
            picked.push(self.item_at(items, &Symbol::number(at_place.known_within(0.0, size.bounds.high - 1.0), INT))?);
            self.builder.charge(Work::Handle(1));
        }
        self.new_list(picked)
    }

    fn shuffle(&mut self, site: u32, list: &Symbol) -> Step {
        let (rows, start, length) = match self.pooled_list(list).filter(|list| !list.is_set) {
            Some(list) => {
                let (rows, start) = self.place_in_rows(list, 0.0.into())?;
                (rows, start, self.pooled_length(list)?)
            }
            None => {
                let rows = self.changed_list(list)?;
                (rows, 0.0.into(), self.length_of_rows(rows)?)
            }
        };
        self.each_swap(site, length, |this, last, other| {
            let [last, other] = [last, other].map(|place| this.builder.binary(Binary::Add, place, start).operand);
            this.builder.change_list(rows, this.mask, ListAction::Swap(last, other));
            Ok(())
        })
    }

    /// Compiles `swap` for each pair of places that a shuffle exchanges.
    pub(super) fn each_swap(
        &mut self,
        site: u32,
        length: Number,
        mut swap: impl FnMut(&mut Self, Number, Number) -> Step,
    ) -> Step {
        let last = Symbol::number(self.builder.binary(Binary::Sub, length, 1.0), INT);
        let places = self.range(&[last, Symbol::int(0), Symbol::int(-1)])?;
        self.each(&places, &mut |this, last| {
            let last = this.int(&last)?;
            let count = this.builder.binary(Binary::Add, last, 1.0).known_within(1.0, MOST_CHOICES);
            let other = this.whole_number(site, 0.0.into(), count)?;
            this.builder.charge(Work::Handle(1));
            swap(this, last, other)
        })
    }
}
