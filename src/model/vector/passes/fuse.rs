//! Joins the operations that are quicker as one. An instruction takes in one that makes its operand, if nothing else
//! reads that and no loop starts or ends in between.

use crate::model::library::{Binary, Logic, Relation, Unary};
use crate::model::vector::ir::{Draw, Instruction, Ir, Op, Operand, TRUE, Type, ValueId, ZERO};
use crate::random::samplers::unit;

struct Fuser<'a> {
    ir: &'a mut Ir,
    uses: Vec<u32>,
    /// The place of each value's instruction, unless it is a variable.
    places: Vec<Option<usize>>,
    /// The place of the last start or end of a loop.
    boundary: usize,
}

pub fn join(ir: &mut Ir) {
    let variables = ir.loops_of_variables();
    let mut fuser = Fuser { uses: ir.uses(), places: vec![None; ir.values.len()], boundary: 0, ir };
    for instruction in std::mem::take(&mut fuser.ir.instructions) {
        let end = fuser.ir.instructions.len();
        fuser.boundary = if instruction.is_boundary() { end } else { fuser.boundary };
        let Some(output) = instruction.defined().filter(|&output| variables[output as usize].is_none()) else {
            fuser.ir.instructions.push(instruction);
            continue;
        };
        // A draw cannot move past its site's visit, so it takes in what follows it.
        if let Some((place, draw)) = fuser.fused_with_a_draw(output, &instruction.op) {
            fuser.ir.instructions[place] = Instruction { output: Some(output), op: draw };
            fuser.ir.values[output as usize].may_overflow = false;
            fuser.places[output as usize] = Some(place);
        } else {
            let op = fuser.with_an_operand(output, &instruction.op).unwrap_or(instruction.op);
            fuser.ir.instructions.push(Instruction { output: Some(output), op });
            fuser.places[output as usize] = Some(end);
        }
    }
}

impl Fuser<'_> {
    /// The instruction behind an operand, if it can be taken in.
    fn maker(&self, operand: Operand) -> Option<(usize, &Op<Operand>)> {
        let value = operand.value().filter(|&value| self.uses[value as usize] == 1)?;
        let place = self.places[value as usize].filter(|&place| place >= self.boundary)?;
        Some((place, &self.ir.instructions[place].op))
    }

    fn with_an_operand(&mut self, output: ValueId, op: &Op<Operand>) -> Option<Op<Operand>> {
        let own = *self.ir.facts(output);
        let maker = |operand| Some(self.maker(operand).filter(|_| self.ir.is_uniform(operand) == own.is_uniform)?.1);
        match *op {
            Op::Binary(operation @ (Binary::Add | Binary::Sub), a, b) => {
                let subtracts = operation == Binary::Sub;
                [(a, b), (b, a)][..if subtracts { 1 } else { 2 }].iter().find_map(|&(total, inner)| {
                    match *maker(inner)? {
                        Op::Binary(Binary::Mul, a, b) if !subtracts && own.value_type == Type::Float => {
                            Some(Op::MultiplyAdd { a, b, addend: total })
                        }
                        Op::Select { mask, yes: term, no: ZERO } => Some(Op::AddWhere { mask, total, term, subtracts }),
                        _ => None,
                    }
                })
            }
            Op::Logic(Logic::And, a, b) => {
                [(a, b), (b, a)].into_iter().find_map(|(mask, inner)| match *maker(inner)? {
                    Op::Compare { mask: TRUE, relation, a, b } => Some(Op::Compare { mask, relation, a, b }),
                    _ => None,
                })
            }
            Op::Select { mask, yes, no: total } if self.ir.type_of(yes) == own.value_type => {
                let (term, subtracts) = match *maker(yes)? {
                    Op::Binary(operation @ (Binary::Add | Binary::Sub), a, b) if a == total => {
                        (b, operation == Binary::Sub)
                    }
                    Op::Binary(Binary::Add, a, b) if b == total => (a, false),
                    _ => return None,
                };
                self.ir.values[output as usize].may_overflow = self.ir.facts(yes.value()?).may_overflow;
                Some(Op::AddWhere { mask, total, term, subtracts })
            }
            _ => None,
        }
    }

    /// A draw that gives the output at once, and its place.
    fn fused_with_a_draw(&self, output: ValueId, op: &Op<Operand>) -> Option<(usize, Op<Operand>)> {
        let own = self.ir.facts(output);
        let with = |drawn: Operand, change: &dyn Fn(usize, Draw<Operand>) -> Option<Draw<Operand>>| {
            let (place, &Op::Draw { site, positions, draw }) = self.maker(drawn)? else { return None };
            Some((place, Op::Draw { site, positions, draw: change(place, draw)? }))
        };
        match *op {
            Op::Unary(Unary::Floor | Unary::Trunc, product) if own.value_type == Type::Int => {
                let (_, &Op::Binary(Binary::Mul, a, b)) = self.maker(product)? else { return None };
                let is_never_negative = self.ir.facts(product.value()?).bounds.low >= 0.0;
                [(a, b), (b, a)].into_iter().filter(|_| is_never_negative).find_map(|(drawn, count)| {
                    with(drawn, &|place, draw| {
                        let count = self.int_before(count, place).filter(|_| matches!(draw, Draw::Unit))?;
                        Some(Draw::Whole { first: 0, count })
                    })
                })
            }
            Op::Binary(Binary::Add, drawn, first) if own.value_type == Type::Int && !own.may_overflow => {
                with(drawn, &|_, draw| match (draw, first.constant()) {
                    (Draw::Whole { first: 0, count }, Some(first)) => Some(Draw::Whole { first: first as i32, count }),
                    _ => None,
                })
            }
            Op::Compare { mask: TRUE, relation: relation @ (Relation::Less | Relation::LessOrEqual), a, b } => {
                let (drawn, limit, is_negated) = match (a.constant(), b.constant()) {
                    (None, Some(b)) => (a, first_word(|x| !relation.holds(x, b))?, false),
                    (Some(a), None) => (b, first_word(|x| relation.holds(a, x))?, true),
                    _ => return None,
                };
                with(drawn, &|_, draw| matches!(draw, Draw::Unit).then_some(Draw::Below { limit, is_negated }))
            }
            _ => None,
        }
    }

    /// The int that a float was made from, if it is known before this place.
    fn int_before(&self, float: Operand, place: usize) -> Option<Operand> {
        let int = match float.value().map(|value| self.places[value as usize].map(|own| &self.ir.instructions[own].op))
        {
            None => float,
            Some(Some(&Op::Copy(source))) => source,
            Some(_) => return None,
        };
        let mut since = self.ir.instructions[place..].iter().map(|instruction| instruction.output);
        let is_known = int.value().is_none_or(|int| since.all(|output| output != Some(int)));
        (self.ir.type_of(int) == Type::Int && is_known).then_some(int)
    }
}

/// The least word whose uniform number passes a test that all larger ones pass too.
fn first_word(passes: impl Fn(f64) -> bool) -> Option<u64> {
    let clear_if_it_passes =
        |word: u64, bit: u32| Some(word & !(1_u64 << bit)).filter(|&less| passes(unit(less))).unwrap_or(word);
    passes(unit(u64::MAX)).then(|| (0..64).rev().fold(u64::MAX, clear_if_it_passes))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{count, optimised};
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_draw_takes_in_its_scaling_and_its_comparison() {
        for (code, fused) in [
            ("randint(1, 6)", "draw one of 6 from 1"),
            ("int(random() * 10)", "draw one of 10 from 0"),
            ("randrange(randint(1, 6))", "draw one of v"),
            ("random() < 0.5", "draw a word < 0x8000000000000000"),
            ("random() > 0.25", "draw a word >= 0x4000000000000000"),
        ] {
            let ir = optimised(code);
            assert_eq!([count(&ir, fused), count(&ir, "a unit")], [1, 0], "{ir}");
        }
    }

    #[test]
    fn but_not_if_its_number_is_needed_or_its_count_is_odd() {
        for code in [
            "x = random()\nx if x < 0.5 else 0",
            "int(random() * randint(-3, 3))",
            "int(random() * randint(1, 3))",
            "int(random() * 2.5)",
        ] {
            assert_eq!(count(&optimised(code), "a unit"), 1, "{code}");
        }
    }

    #[test]
    fn a_branch_that_adds_is_one_operation() {
        let ir = optimised("x, y = randint(1, 6), random()\nif x > 2 and y < x / 9: x -= 7\ny * 3 + x");
        assert_eq!([count(&ir, " where "), count(&ir, " * 3 + "), count(&ir, " if ")], [2, 1, 0], "{ir}");
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn the_first_word_is_the_limit(chance in 1e-12..1.0) {
            let limit = first_word(|x| x >= chance).unwrap();
            prop_assert!(unit(limit) >= chance && unit(limit - 1) < chance);
        }
    }
}
