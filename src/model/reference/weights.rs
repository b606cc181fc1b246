//! The weights of `choices` and of NumPy's `choice`.

use super::machine::Machine;
use super::random::population_size;
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Exception, NEGLIGIBLE_WEIGHT};
use std::rc::Rc;

/// Weights that have been checked. A list keeps them until it changes, so that a draw from it need only bisect.
#[derive(Default)]
pub struct RunningSums {
    pub sums: Vec<f64>,
    /// Whether they were given as running sums.
    are_given: bool,
}

impl RunningSums {
    fn new(weights: &[Value], are_sums: bool) -> Fallible<Self> {
        let mut sums = Vec::with_capacity(weights.len());
        let mut total = 0.0;
        let mut least = 0.0_f64;
        for given in weights {
            let given = given.float()?;
            let weight = if are_sums { given - total } else { given };
            if weight < 0.0 {
                least = least.min(weight);
            } else {
                // A NaN stays in the total.
                total = if are_sums && !total.is_nan() { given } else { total + given };
            }
            sums.push(total);
        }
        if least < -NEGLIGIBLE_WEIGHT * total {
            return Err(fault!("a weight is negative").help("give each item a weight of 0 or more"));
        }
        Ok(Self { sums, are_given: are_sums })
    }

    pub fn total(&self) -> f64 {
        self.sums.last().copied().unwrap_or(0.0)
    }
}

impl Machine<'_> {
    pub(super) fn cumulative(
        &mut self,
        weights: &Value,
        population: &Value,
        are_sums: bool,
    ) -> Fallible<Rc<RunningSums>> {
        let running = match weights {
            Value::List(items) | Value::Tuple(items) => {
                // The steps must not depend on whether an earlier trial of this thread left the sums.
                self.allocate(items.get().len() as u64)?;
                let kept = items.derived().filter(|kept| kept.are_given == are_sums);
                let running = kept.map_or_else(|| RunningSums::new(&items.get(), are_sums).map(Rc::new), Ok)?;
                items.keep_derived(Rc::clone(&running));
                running
            }
            _ if weights.as_int().is_some() => {
                return Err(fault!("the weights must be a list").help("the number of picks is given as `k=`"));
            }
            _ => Rc::new(RunningSums::new(&self.collect(weights)?, are_sums)?),
        };
        if running.sums.len() as u64 != population_size(population)? {
            return Err(
                fault!("the number of weights is not the number of items").help("give one weight for each item")
            );
        }
        if !(f64::MIN_POSITIVE..=f64::MAX).contains(&running.total()) {
            let fault = fault!("the weights must add up to a finite number above 0").help("check each weight");
            return Err(if running.total() == 0.0 { fault.raising(Exception::ValueError) } else { fault });
        }
        Ok(running)
    }
}
