//! Gives each number the narrowest type that holds it, since a vector has room for twice as many ints as floats.
//!
//! A sum or product of ints whose bounds are unknown is hoped to fit, and checks that it does. If it ever does not, the
//! model is narrowed again with that value as a float. Floats hold ints exactly, so no result depends on the types.

use crate::model::library::{Binary, Unary};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::ir::{
    Draw, INT_LIMIT, Instruction, Ir, ListAction, Op, Operand, Role, Type, ValueFacts, ValueId,
};
use rustc_hash::FxHashMap;

/// After this many overflows, nothing more is hoped.
const MOST_OVERFLOWS: usize = 8;

/// The values that have been seen not to fit in an int.
#[derive(Clone, Debug, Default)]
pub struct Overflows(pub Vec<ValueId>);

pub fn choose_types(ir: &mut Ir, overflows: &Overflows) {
    ir.is_narrowed = true;
    ir.lists.fill(Type::Int);
    ir.values.iter_mut().filter(|facts| facts.value_type == Type::Float).for_each(|facts| facts.value_type = Type::Int);
    let instructions = std::mem::take(&mut ir.instructions);
    // A loop can carry a wider type back to earlier instructions.
    while instructions.iter().fold(false, |widened, instruction| widen(ir, instruction, overflows) | widened) {}
    for Instruction { output, op } in &instructions {
        if let Some(output) = *output {
            let facts = ir.facts(output);
            ir.values[output as usize].may_overflow =
                facts.value_type < Type::Float && can_grow(ir, op) && !fits(facts);
        }
    }
    Converter::new(ir).rewrite(instructions);
}

fn fits(facts: &ValueFacts) -> bool {
    Bounds::either_way(f64::from(INT_LIMIT - 1)).holds(facts.bounds)
}

/// Whether its result is whole if its operands are ints, but may be too large for one.
fn can_grow(ir: &Ir, op: &Op<Operand>) -> bool {
    let is_sum_or_product = matches!(op, Op::Binary(Binary::Add | Binary::Sub | Binary::Mul, ..));
    is_sum_or_product
        || matches!(op, Op::List { action: ListAction::Sum { .. }, .. })
        || rounded(op).is_some_and(|x| ir.type_of(x) == Type::Float)
}

fn rounded(op: &Op<Operand>) -> Option<Operand> {
    if let Op::Unary(Unary::Ceil | Unary::Floor | Unary::Round | Unary::Trunc, x) = *op { Some(x) } else { None }
}

/// Makes an instruction's output and lists wide enough for it. Says whether any had to change.
fn widen(ir: &mut Ir, Instruction { output, op }: &Instruction, overflows: &Overflows) -> bool {
    let is_too_large = output.is_some_and(|output| {
        let has_no_hope = overflows.0.len() >= MOST_OVERFLOWS && can_grow(ir, op) && !fits(ir.facts(output));
        has_no_hope || overflows.0.contains(&output)
    });
    let (least, mut has_changed) = (if is_too_large { Type::Float } else { Type::Int }, false);
    let mut raise = |own: &mut Type, needed: Type| {
        has_changed |= *own < needed;
        *own = needed.max(*own);
    };
    let mut items = op.lists().map(|list| ir.lists[list as usize]).fold(least, Type::max);
    op.for_each_operand(|operand, role| {
        items = if role == Role::Item { items.max(ir.type_of(operand)) } else { items }
    });
    if let Op::List { action: ListAction::New(table), .. } = op {
        items = items.max(table.item_type);
    }
    if let Op::List { action: ListAction::SumInPairs | ListAction::Apply(..), .. } = op {
        items = Type::Float;
    }
    op.lists().for_each(|list| raise(&mut ir.lists[list as usize], items));
    if let Some(output) = *output {
        let needed = type_of_result(ir, op).max(least);
        raise(&mut ir.values[output as usize].value_type, needed);
    }
    has_changed
}

/// Masks and words keep their types, which come after all those of numbers. So for them, any type will do here.
fn type_of_result(ir: &Ir, op: &Op<Operand>) -> Type {
    let of_arithmetic = |a, b| if ir.type_of(a).max(ir.type_of(b)) < Type::Float { Type::Int } else { Type::Float };
    match *op {
        Op::Copy(x) | Op::Carry(x) => ir.type_of(x),
        Op::Select { yes, no, .. } => ir.type_of(yes).max(ir.type_of(no)),
        Op::Unary(Unary::Abs, x) => of_arithmetic(x, x),
        Op::Binary(Binary::Div | Binary::Pow, ..) => Type::Float,
        Op::Binary(_, a, b) | Op::AddWhere { total: a, term: b, .. } => of_arithmetic(a, b),
        Op::Lookup { ref table, .. } => table.item_type,
        Op::List { list, ref action, .. } if action.gives() == Some(Role::Item) => ir.lists[list as usize],
        Op::Unary(Unary::Ceil | Unary::Floor | Unary::Round | Unary::Trunc, _)
        | Op::BoxIndex(_)
        | Op::Search { .. }
        | Op::Bisect { .. }
        | Op::Draw { draw: Draw::Whole { .. } | Draw::Below { .. } | Draw::Word, .. }
        | Op::List { .. }
        | Op::Compare { .. }
        | Op::AreSame(..)
        | Op::Logic(..)
        | Op::Visit { .. }
        | Op::VisitInStep(_)
        | Op::Advance { .. }
        | Op::Require { .. }
        | Op::RequireWithin { .. }
        | Op::Loop { .. }
        | Op::EndLoop(_)
        | Op::Output { .. }
        | Op::OutputKind { .. }
        | Op::OutputPoints { .. } => Type::Int,
        Op::Unary(..)
        | Op::MultiplyAdd { .. }
        | Op::Triangle { .. }
        | Op::Quantile(..)
        | Op::PerLane { .. }
        | Op::Sample { .. }
        | Op::Draw { draw: Draw::Unit, .. } => Type::Float,
    }
}

/// Converts each operand to the type that its operation wants, and drops what ints make needless.
struct Converter<'a> {
    ir: &'a mut Ir,
    /// The conversions made outside all loops, and then in each open loop.
    converted: Vec<FxHashMap<(ValueId, Type), Operand>>,
    /// The operations that give a float as quickly as they could be converted to one.
    repeatable: FxHashMap<ValueId, Op<Operand>>,
    /// What stands for each value whose instruction was dropped.
    aliases: FxHashMap<ValueId, Operand>,
}

impl<'a> Converter<'a> {
    fn new(ir: &'a mut Ir) -> Self {
        Self {
            ir,
            converted: vec![FxHashMap::default()],
            repeatable: FxHashMap::default(),
            aliases: FxHashMap::default(),
        }
    }

    fn rewrite(&mut self, instructions: Vec<Instruction>) {
        // A loop's carries wait until all their conversions are written.
        let mut carries = Vec::new();
        for Instruction { output, op } in instructions {
            let op = op.map(|operand, _| {
                operand.value().and_then(|value| self.aliases.get(&value).copied()).unwrap_or(operand)
            });
            let op = self
                .ir
                .with_wanted_types(&Instruction { output, op })
                .map(|(operand, wanted), _| self.convert(operand, wanted));
            let is_int = |x: Operand| self.ir.type_of(x) == Type::Int;
            match (output, &op) {
                (Some(output), _)
                    if let Some(x) = rounded(&op).filter(|&x| is_int(x) && is_int(Operand::Value(output))) =>
                {
                    self.aliases.insert(output, x);
                    continue;
                }
                (_, &Op::RequireWithin { x, limits, .. })
                    if is_int(x) && limits.holds(Bounds::either_way(INT_LIMIT.into())) =>
                {
                    continue;
                }
                (_, Op::Carry(_)) => {
                    carries.push(Instruction { output, op });
                    continue;
                }
                (
                    Some(output),
                    Op::Lookup { .. } | Op::Select { yes: Operand::Number(_), no: Operand::Number(_), .. },
                ) => {
                    self.repeatable.insert(output, op.clone());
                }
                (_, Op::Loop { .. }) => self.converted.push(FxHashMap::default()),
                (_, Op::EndLoop(_)) => {
                    self.converted.pop();
                    self.ir.instructions.append(&mut carries);
                }
                _ => {}
            }
            self.ir.instructions.push(Instruction { output, op });
        }
    }

    fn convert(&mut self, operand: Operand, wanted: Type) -> Operand {
        let Some(value) = operand.value().filter(|_| !self.ir.type_of(operand).serves_as(wanted)) else {
            return operand;
        };
        if let Some(&converted) = self.converted.iter().find_map(|scope| scope.get(&(value, wanted))) {
            return converted;
        }
        let repeated = self.repeatable.get(&value).filter(|_| wanted == Type::Float).cloned();
        let converted = self.ir.emit(wanted, repeated.unwrap_or(Op::Copy(operand)));
        self.converted.last_mut().map(|scope| scope.insert((value, wanted), converted));
        converted
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{count, prepared};
    use super::*;

    fn narrowed(code: &str, overflows: Vec<ValueId>) -> Ir {
        let mut ir = prepared(code);
        choose_types(&mut ir, &Overflows(overflows));
        assert_eq!(ir.verify(), Ok(()));
        ir
    }

    #[test]
    fn only_sums_that_have_no_bounds_are_checked() {
        let ir = narrowed("total = 0\nwhile total < 99: total += randint(1, 6) * 2\ntotal", Vec::new());
        assert_eq!(["int = mul", "int? = add", "require"].map(|text| count(&ir, text)), [1, 1, 0]);
    }

    #[test]
    fn a_float_reaches_back_round_a_loop_and_into_a_list() {
        let ir = narrowed("xs, x = [1], 1\nwhile random() < 0.9:\n xs.append(x + 2)\n x /= 3\nxs[-1]", Vec::new());
        assert_eq!([count(&ir, ": float = [1]"), count(&ir, "float = add v")], [1, 1]);
    }

    #[test]
    fn labels_take_32_bits() {
        let ir = narrowed("xs = ['a', 2]\nxs.append(choice([None, 'b']))\nchoice(xs) == 'b'", Vec::new());
        assert_eq!(count(&ir, "list0: tagged = [box"), 1);
    }

    #[test]
    fn what_has_overflowed_is_a_float() {
        let code = "x = 1\nwhile random() < 0.9: x *= 3\nx";
        let hopeful = narrowed(code, Vec::new());
        let checked: Vec<_> =
            (0..).zip(&hopeful.values).filter(|(_, facts)| facts.may_overflow).map(|(value, _)| value).collect();
        assert_eq!(checked.len(), 1);
        for overflows in [checked, vec![ValueId::MAX; MOST_OVERFLOWS]] {
            let ir = narrowed(code, overflows);
            assert_eq!([count(&ir, "?"), count(&ir, "float = mul"), count(&ir, "require")], [0, 1, 1]);
        }
    }
}
