//! Spares a loop the copying of its variables. A variable's next value goes straight into its memory, if the pass has
//! no more use for the old one.

use crate::model::vector::ir::{Class, Instruction, Ir, Op, Operand, ValueId};

pub fn plan(ir: &mut Ir) {
    copy_swapped_variables(ir);
    delay_next_values(ir);
    let (timing, mut is_taken) = (Timing::of(ir), vec![false; ir.values.len()]);
    for (variable, next, made) in timing.next_values(ir) {
        let (own, other) = (*ir.facts(variable), *ir.facts(next));
        let is_alike = other.value_type.serves_as(own.value_type) && other.is_uniform == own.is_uniform;
        let free_from =
            timing.last_reads[variable as usize] + usize::from(ir.instructions[made].op.class() != Class::Plain);
        if is_alike && free_from <= made && !std::mem::replace(&mut is_taken[next as usize], true) {
            ir.values[next as usize].replaces = Some(variable);
        }
    }
}

/// The tape makes a loop's carries one after the other, so none may read a variable of that loop.
fn copy_swapped_variables(ir: &mut Ir) {
    let (loops, mut carries) = (ir.loops_of_variables(), Vec::new());
    for instruction in std::mem::take(&mut ir.instructions) {
        let (Op::Carry(mut next), Some(variable)) = (instruction.op.clone(), instruction.output) else {
            ir.instructions.append(&mut carries);
            ir.instructions.push(instruction);
            continue;
        };
        if let Some(other) = next.value().filter(|&other| loops[other as usize] == loops[variable as usize]) {
            let facts = *ir.facts(other);
            next = ir.emit(facts.value_type, Op::Copy(next));
            ir.values.last_mut().into_iter().for_each(|copy| *copy = facts);
        }
        carries.push(Instruction { output: Some(variable), op: Op::Carry(next) });
    }
}

/// Moves each next value to just after the last read of its variable, unless it is needed before that.
fn delay_next_values(ir: &mut Ir) {
    let (timing, loops) = (Timing::of(ir), ir.loops_of_variables());
    let mut ranks: Vec<usize> = (0..ir.instructions.len()).map(|place| 2 * place).collect();
    for (variable, next, made) in timing.next_values(ir) {
        let last_read = timing.last_reads[variable as usize];
        let can_move = ir.instructions[made].op.class() != Class::WithState && loops[next as usize].is_none();
        let is_free_to = |place| place < timing.first_reads[next as usize] && place < timing.next_boundaries[made];
        if can_move && made < last_read && is_free_to(last_read) {
            ranks[made] = 2 * last_read + 1;
        }
    }
    let mut ranks = ranks.into_iter();
    let mut ranked: Vec<_> = ir.instructions.drain(..).map(|instruction| (ranks.next(), instruction)).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ir.instructions.extend(ranked.into_iter().map(|(_, instruction)| instruction));
}

/// Places among the instructions.
struct Timing {
    /// For each value, where it is defined, and the innermost loop round that.
    definitions: Vec<(usize, Option<u32>)>,
    first_reads: Vec<usize>,
    /// For each variable, its last read in its own loop. A read in an inner loop lasts until that ends.
    last_reads: Vec<usize>,
    /// For each instruction, the next start or end of a loop.
    next_boundaries: Vec<usize>,
    loops_of_variables: Vec<Option<u32>>,
}

impl Timing {
    fn of(ir: &Ir) -> Self {
        let (count, spans, mut open) = (ir.values.len(), ir.loop_spans(), Vec::new());
        let mut timing = Self {
            definitions: vec![(0, None); count],
            first_reads: vec![usize::MAX; count],
            last_reads: vec![0; count],
            next_boundaries: Vec::new(),
            loops_of_variables: ir.loops_of_variables(),
        };
        for (place, instruction) in ir.instructions.iter().enumerate() {
            if let Op::Loop { number, .. } = instruction.op {
                open.push(number);
            } else if let Op::EndLoop(_) = instruction.op {
                open.pop();
            }
            if instruction.is_boundary() {
                timing.next_boundaries.resize(place, place);
            }
            instruction.for_each_read(|value| {
                let value = value as usize;
                timing.first_reads[value] = timing.first_reads[value].min(place);
                if let Some(depth) = open.iter().position(|&number| Some(number) == timing.loops_of_variables[value]) {
                    timing.last_reads[value] = open.get(depth + 1).map_or(place, |&inner| spans[inner as usize].1);
                }
            });
            if let Some(value) = instruction.defined() {
                timing.definitions[value as usize] = (place, open.last().copied());
            }
        }
        timing
    }

    /// Each variable whose next value is made in its loop, with that value and its place.
    fn next_values(&self, ir: &Ir) -> Vec<(ValueId, ValueId, usize)> {
        let next_value = |instruction: &Instruction| {
            let (Op::Carry(Operand::Value(next)), Some(variable)) = (&instruction.op, instruction.output) else {
                return None;
            };
            let (made, made_in) = self.definitions[*next as usize];
            (made_in == self.loops_of_variables[variable as usize]).then_some((variable, *next, made))
        };
        ir.instructions.iter().filter_map(next_value).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{count, optimised};

    /// The carries, and those of them that need no copy.
    fn carries(code: &str) -> [usize; 2] {
        let ir = optimised(code);
        [count(&ir, "<-"), ir.values.iter().filter(|facts| facts.replaces.is_some()).count()]
    }

    #[test]
    fn a_plain_loop_copies_nothing() {
        let darts = "score, throws = 301, 0\nwhile score > 0:\n score -= randint(0, 20)\n throws += 1\nthrows";
        assert_eq!(carries(darts), [3, 3]);
    }

    #[test]
    fn a_variable_that_is_read_after_its_next_value_is_copied() {
        assert_eq!(
            carries("x = y = 0.5\nfor _ in range(5000):\n new = x * random()\n y += new - x\n x = new\ny"),
            [2, 1]
        );
    }
}
