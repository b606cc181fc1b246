//! Finds the values that are the same in every lane, such as a loop's index. One group of lanes works them out.

use crate::model::vector::ir::{Class, FIRST_POSITIONS, Instruction, Ir, Op, Role, Type};

pub fn find(ir: &mut Ir) {
    (0..).zip(&mut ir.values).for_each(|(value, facts)| facts.is_uniform = value != FIRST_POSITIONS);
    let instructions = std::mem::take(&mut ir.instructions);
    // A loop can carry a difference between lanes back to earlier instructions.
    while instructions.iter().fold(false, |found, instruction| starts_to_vary(ir, instruction) | found) {}
    for Instruction { output, mut op } in instructions {
        if op.class() == Class::OnRows && output.is_some_and(|output| !ir.facts(output).is_uniform) {
            op = op.map(
                |x, role| if role != Role::Mask && ir.is_uniform(x) { ir.emit(Type::Float, Op::Copy(x)) } else { x },
            );
        }
        ir.instructions.push(Instruction { output, op });
    }
}

fn starts_to_vary(ir: &mut Ir, instruction: &Instruction) -> bool {
    let mut varies = instruction.op.class() == Class::WithState;
    instruction.for_each_read(|value| varies |= !ir.facts(value).is_uniform);
    varies && instruction.output.is_some_and(|output| std::mem::take(&mut ir.values[output as usize].is_uniform))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{count, optimised};

    #[test]
    fn what_follows_from_a_loops_index_is_uniform() {
        let ir = optimised("total = 0.0\nfor i in range(5000): total += random() * exp(-i / 9)\ntotal");
        assert_eq!([count(&ir, "uniform float = exp"), count(&ir, "uniform float = draw")], [1, 0]);
    }

    #[test]
    fn a_count_that_stops_at_different_passes_is_not() {
        let ir = optimised("passes = 0\nwhile random() < 0.5: passes += 1\npasses");
        assert_eq!(count(&ir, "uniform"), 0);
    }

    #[test]
    fn a_function_of_whole_rows_gets_a_row_for_its_constant() {
        assert_eq!(count(&optimised("random() ** 1.5"), ": float = 1.5"), 1);
    }
}
