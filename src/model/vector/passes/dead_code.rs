//! Drops the instructions that nothing needs.

use crate::model::vector::ir::{Ir, ListAction, Op};

pub fn remove(ir: &mut Ir) {
    // Lists are numbered after the values here.
    let list = |list: u32| ir.values.len() + list as usize;
    let (mut writers, mut waiting) = (vec![Vec::new(); ir.values.len() + ir.lists.len()], Vec::new());
    for (place, instruction) in ir.instructions.iter().enumerate() {
        match (instruction.output, &instruction.op) {
            (Some(value), _) => writers[value as usize].push(place),
            // A sort can hand a trial back.
            (None, Op::List { action: ListAction::CountSteps(_) | ListAction::Sort { .. }, .. }) => waiting.push(place),
            (None, Op::List { list: changed, .. }) => writers[list(*changed)].push(place),
            (None, _) => waiting.push(place),
        }
    }
    let mut is_needed = vec![false; ir.instructions.len()];
    while let Some(place) = waiting.pop() {
        is_needed[place] = true;
        let instruction = &ir.instructions[place];
        instruction.for_each_read(|value| waiting.append(&mut writers[value as usize]));
        instruction.op.lists().for_each(|read| waiting.append(&mut writers[list(read)]));
    }
    let mut is_needed = is_needed.into_iter();
    ir.instructions.retain(|_| is_needed.next() == Some(true));
}

#[cfg(test)]
mod tests {
    use super::super::testing::{built, count};

    #[test]
    fn only_what_an_output_or_a_check_needs_is_kept() {
        let mut ir = built("x = random()\nunused = x * 3\nkept = [x]\nkept.append(x + 1)\nx * x");
        assert_eq!([count(&ir, "mul"), count(&ir, "push")], [2, 2]);
        super::remove(&mut ir);
        assert_eq!([count(&ir, "mul"), count(&ir, "list"), count(&ir, "draw")], [1, 0, 1]);
    }

    #[test]
    fn a_variable_that_only_feeds_itself_goes() {
        let mut ir = built("passes = 0\nwhile random() < 0.5: passes += 7\nrandom()");
        assert_eq!(count(&ir, ", 7"), 1);
        super::remove(&mut ir);
        assert_eq!([count(&ir, ", 7"), count(&ir, "loop")], [0, 1]);
    }
}
