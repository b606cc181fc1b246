//! The draws. Which word makes which choice is frozen, and the vector tier does the same.

use super::builtins::range;
use super::calls::Given;
use super::changes::Change;
use super::machine::Machine;
use super::operand::{Operand, push};
use super::value::{Items, Range, Value};
use super::weights::RunningSums;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{
    Arithmetic, Binary, Builtin, Distribution, Drawing, Exception, Floats, Logic, MOST_PARAMETERS, PerLane, Pick,
    Quantile, Relation, Sampler, Unary, Work, below, copula, perfect_partner,
};
use crate::random::samplers::{copula_factor, unit};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The most variables that `correlated` takes.
const MOST_CORRELATED: usize = 200;

/// Works out a distribution's formula for one trial.
struct OneTrial<'m, 'a> {
    machine: &'m mut Machine<'a>,
    site: u32,
}

impl Arithmetic for OneTrial<'_, '_> {
    type Number = f64;

    fn constant(&mut self, value: f64) -> f64 {
        Floats.constant(value)
    }

    #[inline(always)]
    fn unary(&mut self, operation: Unary, x: f64) -> f64 {
        Floats.unary(operation, x)
    }

    #[inline(always)]
    fn binary(&mut self, operation: Binary, a: f64, b: f64) -> f64 {
        Floats.binary(operation, a, b)
    }

    #[inline(always)]
    fn compare(&mut self, relation: Relation, a: f64, b: f64) -> f64 {
        Floats.compare(relation, a, b)
    }

    #[inline(always)]
    fn logic(&mut self, logic: Logic, a: f64, b: f64) -> f64 {
        Floats.logic(logic, a, b)
    }

    fn select(&mut self, mask: f64, yes: f64, no: f64) -> f64 {
        Floats.select(mask, yes, no)
    }
}

impl Drawing for OneTrial<'_, '_> {
    fn per_lane(&mut self, operation: PerLane, [a, b, c]: [f64; 3]) -> f64 {
        (operation.function)(a, b, c)
    }

    fn quantile(&mut self, quantile: Quantile, arguments: [f64; 3]) -> f64 {
        quantile.apply(arguments)
    }

    #[inline(always)]
    fn require(&mut self, mask: f64, rule: &'static str) -> Fallible {
        if mask.to_bits() == 0 { Err(Fault::new(rule.into())) } else { Ok(()) }
    }

    fn may_be_narrow(&mut self, mask: f64) -> bool {
        if mask.to_bits() != 0 {
            Change::NarrowTruncation.mark();
        }
        mask.to_bits() != 0
    }

    #[inline]
    fn uniform(&mut self) -> Fallible<f64> {
        self.machine.word(self.site).map(unit)
    }

    fn sample(&mut self, sampler: Sampler, a: f64, b: f64) -> Fallible<f64> {
        self.machine.charge(Work::Sample)?;
        Ok(sampler.apply(self.machine.word(self.site)?, a, b))
    }
}

impl Machine<'_> {
    pub(super) fn distribution(
        &mut self,
        distribution: Distribution,
        (builtin, site): (Builtin, u32),
        given: Given<'_>,
    ) -> Fallible<Value> {
        let mut parameters = [None; MOST_PARAMETERS];
        for (index, (parameter, value)) in parameters.iter_mut().zip(given.values).enumerate() {
            let value = if distribution.takes_none(index) { value.given() } else { value.bound() };
            *parameter = value.map(Value::float).transpose()?;
        }
        match distribution.draw(&mut OneTrial { machine: self, site }, &parameters) {
            Ok(count) if distribution.gives_whole_numbers() => Ok(Value::Int(count as i64)),
            Ok(number) if given.values.iter().any(Value::is_numpy) && builtin.passes_numpy_on() => {
                Ok(Value::NumpyFloat(number))
            }
            Ok(number) => Ok(Value::Float(number)),
            Err(fault) if fault.advice().is_some() || self.host.draws.is_none() => Err(fault),
            Err(fault) => {
                let named = builtin.signature().names().zip(parameters);
                let written = named.filter_map(|(name, value)| Some(format!("{name}={}", value?)));
                Err(fault.help(format!("here it is {}({})", builtin.name(), written.collect::<Vec<_>>().join(", "))))
            }
        }
    }

    #[inline]
    fn below(&mut self, site: u32, count: u64) -> Fallible<u64> {
        Ok(below(self.word(site)?, count.into()))
    }

    /// Both ends are included.
    #[inline]
    pub(super) fn between(&mut self, site: u32, low: i64, high: i128) -> Fallible<i64> {
        if high < low.into() {
            return Err(empty_span(low, high));
        }
        Ok(low.wrapping_add_unsigned(below(self.word(site)?, (high - i128::from(low) + 1) as u128)))
    }

    pub(super) fn pick(&mut self, pick: Pick, site: u32, given: Given<'_>) -> Fallible<Value> {
        let (first, second) = (given.at(0), given.at(1));
        match pick {
            Pick::RandInt => self.between(site, first.int()?, second.int()?.into()).map(Value::Int),
            Pick::NumpyIntegers => {
                let (low, high) = second.given().map_or(Ok((0, first)), |high| first.int().map(|low| (low, high)))?;
                self.between(
                    site,
                    low,
                    i128::from(high.int()?) - i128::from(!given.at(4).bound().is_some_and(Value::is_true)),
                )
                .map(Value::Int)
            }
            Pick::GetRandBits => match first.int()? {
                bits @ 0..=63 => self.between(site, 0, (1 << bits) - 1).map(Value::Int),
                _ => {
                    Err(fault!("`getrandbits` takes from 0 to 63 bits").help("integers have 64 bits, with their sign"))
                }
            },
            Pick::RandRange if second.bound().is_none() && given.at(2).bound().is_some() => {
                Err(fault!("`randrange` needs a stop to go with a step").help("write randrange(start, stop, step)"))
            }
            Pick::RandRange => match range(given)? {
                range if range.len() == 0 => Err(nothing_to_draw()),
                range => Ok(Value::Int(range.at(self.below(site, range.len())?))),
            },
            Pick::Choice => self.choice(site, first, None).map(Operand::into_value),
            Pick::NumpyChoice => {
                let numbers = first
                    .as_int()
                    .map(|stop| Value::Range(super::heap::Shared::new(Range { start: 0, stop, step: 1 })));
                let population = numbers.as_ref().unwrap_or(first);
                self.check_numpy_population(population)?;
                let weights =
                    given.at(3).given().map(|chances| self.cumulative(chances, population, false)).transpose()?;
                if weights.as_ref().is_some_and(|weights| (weights.total() - 1.0).abs() > 1.5e-8) {
                    return Err(fault!("the chances `p` do not add up to 1").help("divide each by their sum"));
                }
                let picked = self.choice(site, population, weights.as_deref())?.into_value();
                Ok(match population {
                    _ if numbers.is_some() => picked,
                    // One float makes floats of them all.
                    Value::List(items) | Value::Tuple(items)
                        if items.get().iter().any(|item| item.as_int().is_none() && item.as_float().is_some()) =>
                    {
                        Value::NumpyFloat(picked.float()?)
                    }
                    _ => picked.into_numpy(),
                })
            }
            Pick::Choices => {
                let weights = match (second.given(), given.at(2).given()) {
                    (Some(_), Some(_)) => return Err(fault!("there are two kinds of weights").help("give only one")),
                    (Some(weights), None) => Some(self.cumulative(weights, first, false)?),
                    (None, sums) => sums.map(|sums| self.cumulative(sums, first, true)).transpose()?,
                };
                population_size(first)?;
                self.repeated(given.at(3).bound().map_or(Ok(1), Value::int)?.max(0), |this| {
                    this.choice(site, first, weights.as_deref())
                })
            }
            Pick::Dice => match (first.int()?, second.int()?) {
                (count @ 0.., sides @ 1..) => {
                    self.repeated(count, |this| this.between(site, 1, sides.into()).map(Operand::Int))
                }
                _ => {
                    Err(fault!("the count cannot be negative, and a die needs a side").help("write dice(count, sides)"))
                }
            },
            Pick::Sample => self.sample(site, first, second.int()?),
            Pick::Shuffle => {
                let list = first.changeable_list()?;
                self.before_shuffle(list)?;
                let len = list.get().len();
                for last in (1..len).rev() {
                    let other = self.charge(Work::Handle(1)).and_then(|()| self.below(site, last as u64 + 1))?;
                    list.change(|items| items.swap(last, other as usize));
                }
                Ok(Value::None)
            }
            Pick::Correlated => {
                let factor = self.copula_factor(first)?;
                if (0..factor.len()).any(|row| perfect_partner(&factor, row).is_some()) {
                    Change::PerfectCorrelation.mark();
                }
                let uniforms = copula(&mut OneTrial { machine: self, site }, &factor)?;
                Ok(Value::tuple(uniforms.into_iter().map(Value::Float).collect()))
            }
        }
    }

    fn repeated(&mut self, count: i64, mut draw: impl FnMut(&mut Self) -> Fallible<Operand>) -> Fallible<Value> {
        self.has_room(count as u64)?;
        let items = Items::empty();
        items.recounted(|items| {
            items.reserve_exact(count as usize);
            (0..count)
                .try_for_each(|_| self.charge(Work::Handle(1)).and_then(|()| draw(self)).map(|item| push(items, item)))
        })?;
        Ok(Value::List(items))
    }

    pub(super) fn choice(&mut self, site: u32, population: &Value, weights: Option<&RunningSums>) -> Fallible<Operand> {
        let place = match (population_size(population)?, weights.and_then(|weights| weights.sums.split_last())) {
            (0, _) => return Err(nothing_to_draw()),
            (_, Some((total, others))) => {
                let point = unit(self.word(site)?) * total;
                others.partition_point(|&sum| sum <= point) as u64
            }
            (size, None) => self.below(site, size)?,
        };
        self.item_operand(population, &Value::Int(place as i64))
    }

    /// NumPy would first turn the items into one type, which changes what they are.
    pub fn check_numpy_population(&mut self, population: &Value) -> Fallible {
        let kind = |item: &Value| match item.plain() {
            Value::Int(_) | Value::Float(_) => Some(0),
            Value::Bool(_) => Some(1),
            Value::Text(_) => Some(2),
            _ => None,
        };
        let is_uniform =
            |items: &[Value]| items.iter().all(|item| kind(item).is_some() && kind(item) == kind(&items[0]));
        match population {
            Value::Range(_) => Ok(()),
            Value::List(items) | Value::Tuple(items) if is_uniform(&items.get()) => {
                self.charge(Work::Copy(items.get().len()))
            }
            _ => Err(fault!("NumPy's `choice` needs a list of numbers, or of strings").help("use `random.choice`")),
        }
    }

    /// Each pick takes a random place of those that are left, and the last of them moves there.
    fn sample(&mut self, site: u32, population: &Value, count: i64) -> Fallible<Value> {
        let mut left = population_size(population)?;
        if !u64::try_from(count).is_ok_and(|count| count <= left) {
            let fault = fault!("a sample of {count} cannot be taken from {left} items");
            return Err(fault
                .help("to pick with replacement, use random.choices(items, k=count)")
                .raising(Exception::ValueError));
        }
        self.has_room(3 * count as u64)?;
        let mut moved = FxHashMap::with_capacity_and_hasher(count as usize, FxBuildHasher);
        self.repeated(count, |this| {
            let place = this.below(site, left)?;
            left -= 1;
            let last = moved.get(&left).copied().unwrap_or(left);
            this.item_operand(population, &Value::Int(moved.insert(place, last).unwrap_or(place) as i64))
        })
    }

    pub fn copula_factor(&mut self, correlations: &Value) -> Fallible<Vec<Vec<f64>>> {
        let mut matrix = Vec::new();
        if let Some(r) = correlations.as_float() {
            matrix = vec![vec![1.0, r], vec![r, 1.0]];
        } else {
            for row in self.collect(correlations)? {
                matrix.push(self.collect(&row)?.iter().map(Value::float).collect::<Fallible<Vec<_>>>()?);
                if matrix.len().max(matrix[matrix.len() - 1].len()) > MOST_CORRELATED {
                    return Err(
                        fault!("`correlated` takes at most {MOST_CORRELATED} variables").help("split them into groups")
                    );
                }
            }
        }
        self.charge(Work::Correlate(matrix.len()))?;
        let help = "give a number from -1 to 1, or a symmetric matrix of them with 1 on its diagonal";
        copula_factor(&matrix).map_err(|reason| Fault::new(reason).help(help))
    }
}

#[inline]
pub fn population_size(population: &Value) -> Fallible<u64> {
    match population {
        Value::List(_) | Value::Tuple(_) | Value::Text(_) | Value::Range(_) => {
            population.len().filter(|&len| i64::try_from(len).is_ok()).ok_or_else(super::arithmetic::overflow)
        }
        _ => {
            let fault = fault!("this draws from a list, tuple, string or range, not from {}", population.described());
            Err(fault.help("make a list of the items, as in list(items) or [1, 2, 3]"))
        }
    }
}

#[cold]
fn empty_span(low: i64, high: i128) -> Fault {
    fault!("there is no whole number from {low} to {high} to draw").help("the lower end comes first")
}

#[cold]
fn nothing_to_draw() -> Fault {
    fault!("there is nothing to draw from").help("test for that first, with an `if`")
}
