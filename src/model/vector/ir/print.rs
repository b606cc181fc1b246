//! The IR as text, an instruction to a line.

use super::types::{box_index, is_box};
use super::{Draw, FIRST_POSITIONS, Instruction, Ir, ListAction, Op, Operand, TRUE, Table};
use crate::model::library::Relation;
use std::fmt::{self, Debug, Display, Formatter};

/// The most items of a table that are shown.
const SHOWN_ITEMS: usize = 6;

impl Display for Ir {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut depth = 0;
        for instruction in &self.instructions {
            depth -= usize::from(matches!(instruction.op, Op::EndLoop(_))).min(depth);
            writeln!(out, "{}{}", "    ".repeat(depth), self.line(instruction))?;
            depth += usize::from(matches!(instruction.op, Op::Loop { .. }));
        }
        Ok(())
    }
}

impl Ir {
    pub(super) fn line(&self, instruction: &Instruction) -> String {
        let text = self.operation(&instruction.op);
        let Some(output) = instruction.output else { return text };
        let facts = self.facts(output);
        if instruction.defined().is_none() {
            return format!("v{output} <- {text}");
        }
        let (uniform, check) =
            (if facts.is_uniform { "uniform " } else { "" }, if facts.may_overflow { "?" } else { "" });
        format!("v{output}: {uniform}{}{check} = {text}", name(facts.value_type))
    }

    fn operation(&self, op: &Op<Operand>) -> String {
        match *op {
            Op::Copy(x) | Op::Carry(x) => x.to_string(),
            Op::Unary(operation, x) => format!("{} {x}", name(operation)),
            Op::Binary(operation, a, b) => format!("{} {a}, {b}", name(operation)),
            Op::MultiplyAdd { a, b, addend } => format!("{a} * {b} + {addend}"),
            Op::AddWhere { mask, total, term, subtracts } => {
                format!("{total} {} {term}{}", if subtracts { '-' } else { '+' }, only(mask))
            }
            Op::Compare { mask, relation, a, b } => {
                let sign = match relation {
                    Relation::Less => "<",
                    Relation::LessOrEqual => "<=",
                    Relation::Equal => "==",
                };
                format!("{a} {sign} {b}{}", only(mask))
            }
            Op::AreSame(a, b) => format!("same {a}, {b}"),
            Op::Logic(logic, a, b) => format!("{} {a}, {b}", name(logic)),
            Op::Select { mask, yes, no } => format!("{yes} if {mask} else {no}"),
            Op::BoxIndex(x) => format!("box index of {x}"),
            Op::Lookup { ref table, index } => format!("{table} at {index}"),
            Op::Search { ref table, item } => format!("search {table} for {item}"),
            Op::Bisect { ref table, point } => format!("bisect {table} at {point}"),
            Op::Triangle { uniform, points } => format!("triangle {points:?} at {uniform}"),
            Op::Quantile(quantile, [at, a, b]) => format!("{} {a}, {b} at {at}", name(quantile)),
            Op::PerLane { mask, function, arguments: [a, b, c] } => {
                format!("call {} {a}, {b}, {c}{}", function.name, only(mask))
            }
            Op::Sample { mask, sampler, word, parameters: [a, b] } => {
                format!("{} {a}, {b} from {word}{}", name(sampler), only(mask))
            }
            Op::Draw { site, positions, draw } => {
                let drawn = match draw {
                    Draw::Word => "a word".into(),
                    Draw::Unit => "a unit".into(),
                    Draw::Whole { first, count } => format!("one of {count} from {first}"),
                    Draw::Below { limit, is_negated } => {
                        format!("a word {} {limit:#x}", if is_negated { ">=" } else { "<" })
                    }
                };
                let own =
                    if positions == Operand::Value(FIRST_POSITIONS) { String::new() } else { format!(", {positions}") };
                format!("draw {drawn} at site {site}{own}")
            }
            Op::Visit { site, mask } => format!("visit site {site}{}", only(mask)),
            Op::VisitInStep(site) => format!("visit site {site} in step"),
            Op::Advance { mask, positions } => format!("advance {positions}{}", only(mask)),
            Op::Require { mask, holds } => format!("require {holds}{}", only(mask)),
            Op::RequireWithin { mask, x, limits } => {
                format!("require {x} from {:?} to {:?}{}", limits.low, limits.high, only(mask))
            }
            Op::List { list, mask, ref action } => format!("list{list}{}{}", self.action(list, action), only(mask)),
            Op::Loop { number, mask } => match self.loops.get(number as usize).and_then(|facts| facts.passes) {
                Some(passes) => format!("loop {passes} times while {mask}"),
                None => format!("loop while {mask}"),
            },
            Op::EndLoop(_) => "end".into(),
            Op::Output { output, value } => format!("output {output} is {value}"),
            Op::OutputKind { output, kind } => format!("output {output} has kind {kind}"),
            Op::OutputPoints { output, mask, list } => format!("output {output} has points list{list}{}", only(mask)),
        }
    }

    fn action(&self, list: u32, action: &ListAction<Operand>) -> String {
        match *action {
            ListAction::New(ref table) => format!(": {} = {table}", name(self.lists[list as usize])),
            ListAction::CopyFrom(source) => format!(" <- list{source}"),
            ListAction::Extend { source, start, count } => format!(" push {count} of list{source} from {start}"),
            ListAction::Push(item) => format!(" push {item}"),
            ListAction::Set { index, item } => format!("[{index}] <- {item}"),
            ListAction::Insert { index, item } => format!(" insert {item} at {index}"),
            ListAction::Swap(a, b) => format!(" swap at {a}, {b}"),
            ListAction::Remove(index) => format!(" remove at {index}"),
            ListAction::RemoveLast => " remove last".into(),
            ListAction::Sort { is_reversed } => if is_reversed { " sort down" } else { " sort" }.into(),
            ListAction::Apply(operation, value) => format!(" each {} {value}", name(operation)),
            ListAction::Length => " length".into(),
            ListAction::Get(index) => format!("[{index}]"),
            ListAction::Find(item) => format!(" find {item}"),
            ListAction::Sum { .. } => " sum".into(),
            ListAction::SumInPairs => " sum in pairs".into(),
            ListAction::Least => " least".into(),
            ListAction::Greatest => " greatest".into(),
            ListAction::CountSteps(steps) => format!(" count {steps} steps an item"),
            ListAction::SetAdd(item) => format!(" add {item}"),
            ListAction::SetDiscard(item) => format!(" discard {item}"),
            ListAction::SetContains(item) => format!(" contains {item}"),
            ListAction::OrderAsSet => " order as a set".into(),
            ListAction::GetAsSet(index) => format!("[{index}] as a set"),
        }
    }
}

fn name(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn only(mask: Operand) -> String {
    if mask == TRUE { String::new() } else { format!(" where {mask}") }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Value(value) => write!(out, "v{value}"),
            Self::Truth(truth) => write!(out, "{truth}"),
            Self::Number(bits) => match f64::from_bits(bits) {
                number if is_box(number) => write!(out, "box{}", box_index(number)),
                number => write!(out, "{}", format!("{number:?}").trim_end_matches(".0")),
            },
        }
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut items: Vec<_> =
            self.floats.iter().take(SHOWN_ITEMS).map(|&item| Operand::of(item).to_string()).collect();
        items.extend((self.floats.len() > SHOWN_ITEMS).then(|| format!("{} more", self.floats.len() - SHOWN_ITEMS)));
        write!(out, "[{}]", items.join(", "))
    }
}
