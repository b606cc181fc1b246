//! The intermediate representation: a model as typed operations on values. A value has a lane for each trial.
//!
//! One instruction defines each value. Only a loop's variables, through [`Op::Carry`], and a site's positions are written
//! again. A value that a loop defines is not seen after it.

mod list_action;
mod op;
mod print;
mod table;
mod types;
mod verify;

pub use list_action::{ListAction, ListId};
pub use op::{Class, Draw, KINDS, Op, Role};
pub use table::{SharedTables, Table, hash_key};
pub use types::{INT_LIMIT, Type, are_same, box_index, boxed, from_tagged, is_box, is_tagged_box, to_int, to_tagged};

use super::bounds::Bounds;

pub type ValueId = u32;

/// Holds each lane's position among the draws before any visit to a site.
pub const FIRST_POSITIONS: ValueId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Value(ValueId),
    /// The bits of a float, which may be a box.
    Number(u64),
    Truth(bool),
}

pub const TRUE: Operand = Operand::Truth(true);
pub const FALSE: Operand = Operand::Truth(false);
pub const ZERO: Operand = Operand::Number(0);

#[derive(Clone, Debug)]
pub struct Instruction {
    pub output: Option<ValueId>,
    pub op: Op<Operand>,
}

#[derive(Clone, Copy, Debug)]
pub struct ValueFacts {
    pub value_type: Type,
    /// They hold in the lanes in which the value is used.
    pub bounds: Bounds,
    /// An int that is only hoped to fit, so that its operation has to check.
    pub may_overflow: bool,
    /// Whether all lanes hold the same, so that one group of them is enough.
    pub is_uniform: bool,
    /// The loop variable that it is the next value of, if it can be written straight into that variable's memory.
    pub replaces: Option<ValueId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LoopFacts {
    /// The most passes, if that is known.
    pub passes: Option<u64>,
    /// At least as many steps as the reference spends on one pass.
    pub steps: u64,
}

#[derive(Clone, Debug)]
pub struct Ir {
    pub instructions: Vec<Instruction>,
    pub values: Vec<ValueFacts>,
    /// The type of each list's items.
    pub lists: Vec<Type>,
    pub loops: Vec<LoopFacts>,
    /// For each site, whether the lanes that reach it have always made the same number of visits.
    pub sites_in_step: Vec<bool>,
    /// The steps outside all loops.
    pub steps: u64,
    /// Until the `narrow` pass, every number is a float, and an index too.
    pub is_narrowed: bool,
}

impl Operand {
    pub fn of(number: f64) -> Self {
        Self::Number(number.to_bits())
    }

    pub fn constant(self) -> Option<f64> {
        if let Self::Number(bits) = self { Some(f64::from_bits(bits)) } else { None }
    }

    pub fn value(self) -> Option<ValueId> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

impl Instruction {
    pub fn for_each_read(&self, mut visit: impl FnMut(ValueId)) {
        self.op.for_each_operand(|operand, _| operand.value().into_iter().for_each(&mut visit));
    }

    /// Whether it starts or ends a loop.
    pub fn is_boundary(&self) -> bool {
        matches!(self.op, Op::Loop { .. } | Op::EndLoop(_))
    }

    /// The value that it gives its first content.
    pub fn defined(&self) -> Option<ValueId> {
        self.output.filter(|_| !matches!(self.op, Op::Carry(_) | Op::Advance { .. }))
    }
}

impl Ir {
    pub fn new(sites: usize) -> Self {
        let mut ir = Self {
            instructions: Vec::new(),
            values: Vec::new(),
            lists: Vec::new(),
            loops: Vec::new(),
            sites_in_step: vec![true; sites],
            steps: 0,
            is_narrowed: false,
        };
        ir.new_value(Type::Word);
        ir
    }

    pub fn new_value(&mut self, value_type: Type) -> ValueId {
        let facts =
            ValueFacts { value_type, bounds: Bounds::ANY, may_overflow: false, is_uniform: false, replaces: None };
        self.values.push(facts);
        self.values.len() as ValueId - 1
    }

    /// Adds an instruction with a new value as its output.
    pub fn emit(&mut self, value_type: Type, op: Op<Operand>) -> Operand {
        let output = self.new_value(value_type);
        self.instructions.push(Instruction { output: Some(output), op });
        Operand::Value(output)
    }

    pub fn write(&mut self, op: Op<Operand>) {
        self.instructions.push(Instruction { output: None, op });
    }

    pub fn facts(&self, value: ValueId) -> &ValueFacts {
        &self.values[value as usize]
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self.facts(value).value_type,
            Operand::Number(bits) => Type::of(f64::from_bits(bits)),
            Operand::Truth(_) => Type::Mask,
        }
    }

    pub fn is_uniform(&self, operand: Operand) -> bool {
        operand.value().is_none_or(|value| self.facts(value).is_uniform)
    }

    /// How often each value is read.
    pub fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.values.len()];
        for instruction in &self.instructions {
            instruction.for_each_read(|value| uses[value as usize] += 1);
        }
        uses
    }

    /// The places of each loop's first and last instruction.
    pub fn loop_spans(&self) -> Vec<(usize, usize)> {
        let mut spans = vec![(0, 0); self.loops.len()];
        for (place, instruction) in self.instructions.iter().enumerate() {
            if let Op::Loop { number, .. } = instruction.op {
                spans[number as usize].0 = place;
            } else if let Op::EndLoop(number) = instruction.op {
                spans[number as usize].1 = place;
            }
        }
        spans
    }

    /// For each value that is a variable, its loop.
    pub fn loops_of_variables(&self) -> Vec<Option<u32>> {
        let (mut loops, mut ending) = (vec![None; self.values.len()], None);
        for instruction in self.instructions.iter().rev() {
            if let Op::EndLoop(number) = instruction.op {
                ending = Some(number);
            } else if let (Op::Carry(_), Some(variable)) = (&instruction.op, instruction.output) {
                loops[variable as usize] = ending;
            }
        }
        loops
    }

    /// An instruction's operation, with the type that each operand must have.
    pub fn with_wanted_types(&self, Instruction { output, op }: &Instruction) -> Op<(Operand, Type)> {
        let result = output.map_or(Type::Float, |output| self.facts(output).value_type);
        let mut compared = Type::Int;
        op.for_each_operand(|operand, role| {
            if role == Role::Compared {
                compared = compared.max(self.type_of(operand)).min(Type::Float);
            }
        });
        op.map(|operand, role| {
            let wanted = match role {
                Role::Mask => Type::Mask,
                Role::Word => Type::Word,
                Role::Int if self.is_narrowed => Type::Int,
                Role::Argument if result == Type::Int && self.type_of(operand) < Type::Float => Type::Int,
                Role::Int | Role::Argument | Role::Float => Type::Float,
                Role::Compared => compared,
                Role::Item => op.lists().next().map_or(Type::Float, |list| self.lists[list as usize]),
                Role::Source if operand.value().is_some() && result.is_number() => {
                    self.type_of(operand).min(Type::Float)
                }
                Role::Result | Role::Source => result,
            };
            (operand, wanted)
        })
    }
}
