//! Checks the rules that the passes and the interpreter rely on.

use super::{Draw, FIRST_POSITIONS, Instruction, Ir, ListAction, Op, Operand, Role, Type};
use crate::model::library::{Binary, Unary};

/// A loop that is open, or all that lies outside loops.
#[derive(Default)]
struct Scope {
    number: Option<u32>,
    values: Vec<u32>,
    lists: Vec<u32>,
    is_carrying: bool,
}

struct Verifier<'a> {
    ir: &'a Ir,
    scopes: Vec<Scope>,
    /// For each value and list that can be seen, the depth of its scope.
    values: Vec<Option<usize>>,
    lists: Vec<Option<usize>>,
}

impl Ir {
    /// Names the first rule that an instruction breaks.
    pub fn verify(&self) -> Result<(), String> {
        let (values, lists) = (vec![None; self.values.len()], vec![None; self.lists.len()]);
        let mut verifier = Verifier { ir: self, scopes: vec![Scope::default()], values, lists };
        verifier.values[FIRST_POSITIONS as usize] = Some(1);
        for instruction in &self.instructions {
            let checked = verifier.check_types(instruction).and_then(|()| verifier.follow(instruction));
            checked.map_err(|rule| format!("{rule}, in `{}`", self.line(instruction)))?;
        }
        if verifier.scopes.len() == 1 { Ok(()) } else { Err("a loop has no end".into()) }
    }
}

fn ensure(holds: bool, rule: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(rule) }
}

impl Verifier<'_> {
    fn check_types(&self, instruction: &Instruction) -> Result<(), &'static str> {
        let (ir, mut operands_fit) = (self.ir, true);
        ir.with_wanted_types(instruction).for_each_operand(|(operand, wanted), _| {
            operands_fit &= match operand {
                // It is converted as the tape is made.
                Operand::Number(_) => wanted.is_number(),
                Operand::Value(_) | Operand::Truth(_) => ir.type_of(operand).serves_as(wanted),
            };
        });
        ensure(operands_fit, "an operand has the wrong type")?;
        let output = instruction.output.map(|output| ir.facts(output).value_type);
        ensure(self.can_give(&instruction.op, output), "the output has the wrong type")
    }

    fn can_give(&self, op: &Op<Operand>, output: Option<Type>) -> bool {
        let (ir, is) = (self.ir, |wanted: Type| output == Some(wanted));
        let int = if ir.is_narrowed { Type::Int } else { Type::Float };
        match op {
            Op::Copy(_) | Op::Carry(_) | Op::Select { .. } => output.is_some(),
            Op::Unary(Unary::Abs, x) => is(Type::Float) || is(Type::Int) && ir.type_of(*x) < Type::Float,
            Op::Unary(Unary::Ceil | Unary::Floor | Unary::Round | Unary::Trunc, x) => {
                is(Type::Float) || is(Type::Int) && ir.type_of(*x) == Type::Float
            }
            Op::Binary(Binary::Div | Binary::Pow, ..) => is(Type::Float),
            Op::Binary(_, a, b) => is(Type::Float) || is(Type::Int) && ir.type_of(*a).max(ir.type_of(*b)) < Type::Float,
            Op::AddWhere { .. } => is(Type::Float) || is(Type::Int),
            Op::Lookup { table, .. } => output.is_some_and(|output| output.is_number() && output >= table.item_type),
            Op::Compare { .. } | Op::AreSame(..) | Op::Logic(..) | Op::Draw { draw: Draw::Below { .. }, .. } => {
                is(Type::Mask)
            }
            Op::BoxIndex(_) | Op::Search { .. } | Op::Bisect { .. } | Op::Draw { draw: Draw::Whole { .. }, .. } => {
                is(int)
            }
            Op::Unary(..)
            | Op::MultiplyAdd { .. }
            | Op::Triangle { .. }
            | Op::Quantile(..)
            | Op::PerLane { .. }
            | Op::Sample { .. }
            | Op::Draw { draw: Draw::Unit, .. } => is(Type::Float),
            Op::Draw { draw: Draw::Word, .. } | Op::Advance { .. } => is(Type::Word),
            Op::List { list, action, .. } => {
                let items = ir.lists[*list as usize];
                let takes_its_items = match action {
                    ListAction::New(table) => table.item_type <= items,
                    ListAction::CopyFrom(source) => ir.lists[*source as usize] == items && source != list,
                    ListAction::Extend { source, .. } => ir.lists[*source as usize] == items,
                    _ => true,
                };
                let given = |role| {
                    if role == Role::Item {
                        items
                    } else if role == Role::Mask {
                        Type::Mask
                    } else {
                        int
                    }
                };
                takes_its_items && output == action.gives().map(given)
            }
            Op::Visit { .. }
            | Op::VisitInStep(_)
            | Op::Require { .. }
            | Op::RequireWithin { .. }
            | Op::Loop { .. }
            | Op::EndLoop(_)
            | Op::Output { .. }
            | Op::OutputKind { .. }
            | Op::OutputPoints { .. } => output.is_none(),
        }
    }

    /// Checks what the instruction can see, and notes what it starts and ends.
    fn follow(&mut self, instruction: &Instruction) -> Result<(), &'static str> {
        let (depth, op, mut are_visible) = (self.scopes.len(), &instruction.op, true);
        instruction.for_each_read(|value| are_visible &= self.values[value as usize].is_some());
        ensure(are_visible, "a value is read where it is not defined")?;
        let scope = &mut self.scopes[depth - 1];
        ensure(
            !scope.is_carrying || matches!(op, Op::Carry(_) | Op::EndLoop(_)),
            "only a loop's end may follow a carry",
        )?;
        if let Some(output) = instruction.defined() {
            ensure(self.values[output as usize].replace(depth).is_none(), "a value is defined twice")?;
            scope.values.push(output);
        }
        if let Op::List { list, action: ListAction::New(_), .. } = *op {
            ensure(self.lists[list as usize].replace(depth).is_none(), "a list is started twice")?;
            scope.lists.push(list);
        }
        ensure(op.lists().all(|list| self.lists[list as usize].is_some()), "a list is used where it is not started")?;
        if let (Op::Carry(_), Some(variable)) = (op, instruction.output) {
            scope.is_carrying = true;
            ensure(self.values[variable as usize] == Some(depth - 1), "a variable must start just outside its loop")?;
        } else if let Op::Loop { number, .. } = *op {
            self.scopes.push(Scope { number: Some(number), ..Scope::default() });
        } else if let Op::EndLoop(number) = *op {
            let ended = self.scopes.pop_if(|scope| scope.number == Some(number)).ok_or("the wrong loop ends")?;
            ended.values.iter().for_each(|&value| self.values[value as usize] = None);
            ended.lists.iter().for_each(|&list| self.lists[list as usize] = None);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::{TRUE, ZERO};
    use super::*;

    fn broken_rule(build: impl FnOnce(&mut Ir)) -> String {
        let mut ir = Ir::new(0);
        build(&mut ir);
        ir.verify().unwrap_err()
    }

    #[test]
    fn a_mask_is_no_number() {
        let rule = broken_rule(|ir| {
            let mask = ir.emit(Type::Mask, Op::Copy(TRUE));
            ir.emit(Type::Float, Op::Binary(Binary::Add, mask, ZERO));
        });
        assert_eq!(rule, "an operand has the wrong type, in `v2: float = add v1, 0`");
        let rule = broken_rule(|ir| _ = ir.emit(Type::Int, Op::Binary(Binary::Div, ZERO, ZERO)));
        assert!(rule.starts_with("the output has the wrong type"), "{rule}");
    }

    #[test]
    fn what_a_loop_defines_ends_with_it() {
        let rule = broken_rule(|ir| {
            ir.loops.push(Default::default());
            ir.write(Op::Loop { number: 0, mask: TRUE });
            let value = ir.emit(Type::Float, Op::Copy(ZERO));
            ir.write(Op::EndLoop(0));
            ir.write(Op::Output { output: 0, value });
        });
        assert!(rule.starts_with("a value is read where it is not defined"), "{rule}");
        assert_eq!(broken_rule(|ir| ir.write(Op::Loop { number: 0, mask: TRUE })), "a loop has no end");
    }

    #[test]
    fn a_carry_needs_a_loop() {
        let rule = broken_rule(|ir| {
            let output = ir.emit(Type::Float, Op::Copy(ZERO)).value();
            ir.instructions.push(Instruction { output, op: Op::Carry(ZERO) });
        });
        assert!(rule.starts_with("a variable must start just outside its loop"), "{rule}");
    }
}
