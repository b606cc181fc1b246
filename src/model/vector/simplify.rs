//! Drops the operations that nothing needs, and joins those that are quicker as one.

use super::tape::{Action, FIRST_POSITIONS, ListAction, Op, Operand, Tape};
use crate::model::library::Binary;

pub fn simplify(tape: &mut Tape) {
    drop_unused(tape);
    start_positions(tape);
    join_pairs(tape);
    drop_unused(tape);
    fill_constants(tape);
}

fn drop_unused(tape: &mut Tape) {
    // Lists are numbered after the registers here.
    let list = |list: u32| tape.registers + list as usize;
    let (mut writers, mut waiting) = (vec![Vec::new(); tape.registers + tape.lists], Vec::new());
    for (index, op) in tape.ops.iter().enumerate() {
        match (op.output, op.action) {
            (Some(register), _) => writers[register as usize].push(index),
            // A sort can hand a trial back, and both count steps.
            (_, Action::List(ListAction::Print | ListAction::Sort { .. }, _)) => waiting.push(index),
            (_, Action::List(_, changed)) => writers[list(changed)].push(index),
            _ => waiting.push(index),
        }
    }
    let mut is_needed = vec![false; tape.ops.len()];
    while let Some(index) = waiting.pop() {
        is_needed[index] = true;
        for read in tape.ops[index].reads().map(|register| register as usize).chain(tape.ops[index].lists().map(list)) {
            waiting.append(&mut writers[read]);
        }
    }
    let mut is_needed = is_needed.into_iter();
    tape.ops.retain(|_| is_needed.next() == Some(true));
}

/// A site needs positions of its own only once its lanes may differ in their visits.
fn start_positions(tape: &mut Tape) {
    let (mut last_draw, mut is_started) = (vec![0; tape.registers], vec![false; tape.registers]);
    for (index, op) in tape.ops.iter().enumerate().filter(|(_, op)| matches!(op.action, Action::Draw(..))) {
        op.reads().for_each(|positions| last_draw[positions as usize] = index);
    }
    let (mut ops, mut outermost_loop, mut depth) = (Vec::new(), Vec::new(), 0);
    for (index, mut op) in std::mem::take(&mut tape.ops).into_iter().enumerate() {
        match (op.action, op.reads().next(), op.output) {
            (Action::Advance(_), _, Some(positions)) if depth == 0 && last_draw[positions as usize] < index => continue,
            (Action::Advance(site), ..) if tape.sites_in_step[site as usize] => {
                op = Op::new(Action::CountVisit(site), None, &[])
            }
            (Action::Draw(site, _), Some(positions), _)
                if tape.sites_in_step[site as usize] || depth == 0 && !is_started[positions as usize] =>
            {
                op.inputs[0] = Operand::Register(FIRST_POSITIONS);
            }
            (Action::Draw(..), Some(positions), _) | (Action::Advance(_), _, Some(positions))
                if !std::mem::replace(&mut is_started[positions as usize], true) =>
            {
                ops.push(Op::new(Action::Copy, Some(positions), &[Operand::Register(FIRST_POSITIONS)]));
            }
            _ => {}
        }
        depth += i32::from(matches!(op.action, Action::Loop(_))) - i32::from(matches!(op.action, Action::EndLoop(_)));
        outermost_loop.push(op);
        if depth == 0 {
            ops.append(&mut outermost_loop);
        }
    }
    tape.ops = ops;
}

/// An operation takes in the one that makes its input, if nothing else uses that and no register changes in between.
fn join_pairs(tape: &mut Tape) {
    let mut uses = vec![0; tape.registers];
    tape.ops.iter().flat_map(Op::reads).for_each(|register| uses[register as usize] += 1);
    let (mut made_at, mut last_change) = (vec![None; tape.registers], 0);
    for index in 0..tape.ops.len() {
        let op = tape.ops[index];
        for (inner, other) in [(op.inputs[0], op.inputs[1]), (op.inputs[1], op.inputs[0])] {
            let made_at = inner
                .register()
                .filter(|&register| uses[register as usize] == 1)
                .and_then(|register| made_at[register as usize]);
            let Some(Op { action: Action::Binary(operation), inputs: [a, b, ..], .. }) =
                made_at.filter(|&made_at| made_at >= last_change).map(|made_at: usize| tape.ops[made_at])
            else {
                continue;
            };
            tape.ops[index] = match (op.action, operation) {
                (Action::Binary(Binary::Add), Binary::Mul) => Op::new(Action::MultiplyAdd, op.output, &[a, b, other]),
                (Action::Binary(Binary::And), Binary::Less | Binary::LessOrEqual | Binary::Equal) => {
                    Op::new(Action::CompareWhere(operation), op.output, &[other, a, b])
                }
                _ => continue,
            };
        }
        match (op.action, op.output) {
            (Action::Store | Action::Update(_) | Action::Narrow(_) | Action::Loop(_) | Action::EndLoop(_), _) => {
                last_change = index
            }
            (_, Some(output)) => made_at[output as usize] = Some(index),
            _ => {}
        }
    }
}

/// Puts each constant in a register, where its operation needs that.
fn fill_constants(tape: &mut Tape) {
    for mut op in std::mem::take(&mut tape.ops) {
        for input in op.inputs[op.action.register_inputs()].iter_mut().filter(|input| input.register().is_none()) {
            tape.ops.push(Op::new(Action::Copy, Some(tape.registers as u32), &[*input]));
            *input = Operand::Register(tape.registers as u32);
            tape.registers += 1;
        }
        tape.ops.push(op);
    }
}
