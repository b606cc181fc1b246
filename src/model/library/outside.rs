//! The helpers' draws for code that runs outside a model, as when CPython calls them.

use super::{
    Arithmetic, Behaviour, Binary, Drawing, Floats, Library, Logic, MOST_PARAMETERS, Member, PerLane, Quantile,
    Relation, Sampler, Unary, copula,
};
use crate::model::diagnostic::{Fallible, Fault};
use crate::random::keyed_word;
use crate::random::samplers::{copula_factor, unit};

/// Draws from a helper such as `pert`, with its arguments in the order of its parameters. `word` is random.
pub fn draw_helper(name: &str, arguments: &[Option<f64>], word: u64) -> Result<f64, String> {
    let Some(Member::Function(helper)) = Library::Helpers.member(name) else { return Err(format!("no helper {name}")) };
    let Behaviour::Distribution(distribution) = helper.behaviour() else { return Err(format!("{name} is no number")) };
    let mut given = [None; MOST_PARAMETERS];
    given.iter_mut().zip(arguments).for_each(|(own, argument)| *own = *argument);
    distribution.draw(&mut FromWord { word, taken: 0 }, &given).map_err(in_words)
}

/// The same for `correlated`.
pub fn draw_correlated(correlations: &[Vec<f64>], word: u64) -> Result<Vec<f64>, String> {
    copula(&mut FromWord { word, taken: 0 }, &copula_factor(correlations)?).map_err(in_words)
}

fn in_words(fault: Fault) -> String {
    fault.advice().map_or_else(|| fault.message().into(), |advice| format!("{}; {advice}", fault.message()))
}

struct FromWord {
    word: u64,
    taken: u64,
}

impl FromWord {
    fn next(&mut self) -> u64 {
        self.taken += 1;
        keyed_word(self.word, self.taken)
    }
}

impl Arithmetic for FromWord {
    type Number = f64;

    fn constant(&mut self, value: f64) -> f64 {
        value
    }

    fn unary(&mut self, operation: Unary, x: f64) -> f64 {
        Floats.unary(operation, x)
    }

    fn binary(&mut self, operation: Binary, a: f64, b: f64) -> f64 {
        Floats.binary(operation, a, b)
    }

    fn compare(&mut self, relation: Relation, a: f64, b: f64) -> f64 {
        Floats.compare(relation, a, b)
    }

    fn logic(&mut self, logic: Logic, a: f64, b: f64) -> f64 {
        Floats.logic(logic, a, b)
    }

    fn select(&mut self, mask: f64, yes: f64, no: f64) -> f64 {
        Floats.select(mask, yes, no)
    }
}

impl Drawing for FromWord {
    fn per_lane(&mut self, operation: PerLane, [a, b, c]: [f64; 3]) -> f64 {
        (operation.function)(a, b, c)
    }

    fn quantile(&mut self, quantile: Quantile, arguments: [f64; 3]) -> f64 {
        quantile.apply(arguments)
    }

    fn require(&mut self, mask: f64, rule: &'static str) -> Fallible {
        if mask.to_bits() == 0 { Err(Fault::new(rule.into())) } else { Ok(()) }
    }

    fn may_be_narrow(&mut self, mask: f64) -> bool {
        mask.to_bits() != 0
    }

    fn uniform(&mut self) -> Fallible<f64> {
        Ok(unit(self.next()))
    }

    fn sample(&mut self, sampler: Sampler, a: f64, b: f64) -> Fallible<f64> {
        Ok(sampler.apply(self.next(), a, b))
    }
}
