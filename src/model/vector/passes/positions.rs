//! Decides how each site counts its visits: not at all after its last draw, with one count while its lanes are in
//! step, and else with a position for each lane.

use crate::model::vector::ir::{FIRST_POSITIONS, Instruction, Ir, Op, Operand, Type};

pub fn assign(ir: &mut Ir) {
    let (mut last_draws, mut own_positions) = (vec![None; ir.sites_in_step.len()], vec![None; ir.sites_in_step.len()]);
    for (place, instruction) in ir.instructions.iter().enumerate() {
        if let Op::Draw { site, .. } = instruction.op {
            last_draws[site as usize] = Some(place);
        }
    }
    // An outermost loop is held back, so that positions can still be started before it.
    let (mut held, mut held_from, mut depth) = (Vec::new(), 0, 0);
    for (place, mut instruction) in std::mem::take(&mut ir.instructions).into_iter().enumerate() {
        held_from = if depth == 0 { place } else { held_from };
        let mut start = |ir: &mut Ir, site: u32| -> Operand {
            *own_positions[site as usize]
                .get_or_insert_with(|| ir.emit(Type::Word, Op::Copy(Operand::Value(FIRST_POSITIONS))))
        };
        if let Op::Visit { site, mask } = instruction.op {
            if last_draws[site as usize] < Some(held_from) {
                continue;
            }
            instruction = if ir.sites_in_step[site as usize] {
                Instruction { output: None, op: Op::VisitInStep(site) }
            } else {
                let positions = start(ir, site);
                Instruction { output: positions.value(), op: Op::Advance { mask, positions } }
            };
        } else if let Op::Draw { site, ref mut positions, .. } = instruction.op
            && !ir.sites_in_step[site as usize]
        {
            *positions = if depth > 0 { start(ir, site) } else { own_positions[site as usize].unwrap_or(*positions) };
        }
        depth +=
            i32::from(matches!(instruction.op, Op::Loop { .. })) - i32::from(matches!(instruction.op, Op::EndLoop(_)));
        held.push(instruction);
        if depth == 0 {
            ir.instructions.append(&mut held);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{built, count};

    fn counts(code: &str) -> [usize; 3] {
        let mut ir = built(code);
        super::assign(&mut ir);
        assert_eq!(ir.verify(), Ok(()));
        ["visit", "in step", "advance"].map(|text| count(&ir, text))
    }

    #[test]
    fn a_site_counts_only_as_closely_as_it_must() {
        assert_eq!(counts("random() + random()"), [0, 0, 0]);
        assert_eq!(counts("sum(random() for _ in range(5000))"), [1, 1, 0]);
        assert_eq!(counts("f = lambda: random()\n(f() if random() < 0.5 else 0) + f()"), [0, 0, 1]);
    }
}
