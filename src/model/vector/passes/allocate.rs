//! Gives each value and list its memory, and uses that again once it is dead. Then the registers fit in the cache.

use crate::model::library::Relation;
use crate::model::vector::ir::{
    Class, FIRST_POSITIONS, Instruction, Ir, ListAction, Op, Operand, Type, ValueFacts, ValueId,
};
use crate::model::vector::tape::{Code, FIXED_INT_ROWS, Loop, Place, Sizes, Tape};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Hands out the numbers of one kind of slot.
#[derive(Default)]
struct Slots {
    free: Vec<u32>,
    count: u32,
}

impl Slots {
    fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| self.take_unused())
    }

    fn take_unused(&mut self) -> u32 {
        self.count += 1;
        self.count - 1
    }
}

/// When values, or lists, are needed.
struct Lifetimes {
    /// For each, the last instruction that needs it.
    ends: Vec<usize>,
    /// For each instruction, those that it is the last to need.
    ending: Vec<Vec<u32>>,
}

impl Lifetimes {
    /// The one that is `given` is there before the first instruction.
    fn new(
        ir: &Ir,
        count: usize,
        given: Option<u32>,
        for_each_used: impl Fn(&Instruction, &mut dyn FnMut(u32)),
    ) -> Self {
        let (spans, mut open, mut starts, mut ends) = (ir.loop_spans(), Vec::new(), vec![None; count], vec![0; count]);
        given.into_iter().for_each(|given| starts[given as usize] = Some(0));
        for (place, instruction) in ir.instructions.iter().enumerate() {
            if let Op::Loop { number, .. } = instruction.op {
                open.push(spans[number as usize]);
            } else if let Op::EndLoop(_) = instruction.op {
                open.pop();
            }
            for_each_used(instruction, &mut |used| {
                let start = *starts[used as usize].get_or_insert(place);
                // What a loop takes from outside is needed until its last pass.
                let outermost = open.iter().find(|(loop_start, _)| *loop_start >= start);
                ends[used as usize] = outermost.map_or(place, |&(_, loop_end)| loop_end).max(ends[used as usize]);
            });
        }
        let mut ending = vec![Vec::new(); ir.instructions.len() + 1];
        (0..)
            .zip(&ends)
            .filter(|&(used, _)| starts[used as usize].is_some())
            .for_each(|(used, &end)| ending[end].push(used));
        Self { ends, ending }
    }
}

struct Allocator<'a> {
    ir: &'a Ir,
    /// By whether they have 64 bits, and then by whether they are uniform.
    slots: [[Slots; 2]; 2],
    places: Vec<Option<Place>>,
    /// The values that have a row now.
    alive: BTreeSet<ValueId>,
    constants: FxHashMap<(Operand, Type), Place>,
    list_slots: Slots,
    /// The slot of each list that is alive now.
    lists: BTreeMap<u32, u32>,
    /// The type of each slot's items.
    list_types: Vec<Type>,
}

pub fn tape_of(ir: &Ir) -> Tape {
    let values = Lifetimes::new(ir, ir.values.len(), Some(FIRST_POSITIONS), |instruction, visit| {
        instruction.for_each_read(|value| visit(owner(ir, value)));
        instruction.output.into_iter().for_each(|value| visit(owner(ir, value)));
    });
    let lists = Lifetimes::new(ir, ir.lists.len(), None, |instruction, visit| instruction.op.lists().for_each(visit));
    let (mut allocator, spans) = (Allocator::new(ir), ir.loop_spans());
    let (mut codes, mut loops) = (Vec::new(), vec![Loop::default(); ir.loops.len()]);
    for (index, instruction) in ir.instructions.iter().enumerate() {
        let code = allocator.code_of(instruction, &values.ending[index]);
        lists.ending[index].iter().for_each(|&list| allocator.release_list(list));
        if let Op::Loop { number, mask } = code.op {
            let (facts, end) = (ir.loops[number as usize], spans[number as usize].1);
            let rows = allocator.alive.iter().filter_map(|&value| Some((value, allocator.places[value as usize]?)));
            let rows = rows.map(|(value, place)| (place, values.ends[value as usize] > end)).collect();
            let lists = allocator.lists.iter().map(|(&list, &slot)| (slot, ir.lists[list as usize])).collect();
            loops[number as usize] = Loop { facts, mask, start: codes.len(), rows, lists, ..Loop::default() };
        } else if let Op::EndLoop(number) = code.op {
            loops[number as usize].end = codes.len();
        }
        codes.extend(Some(code).filter(|code| !code.is_idle()));
    }
    allocator.finish(codes, loops)
}

/// The `n` of a loop that fills a list and goes on while `index < n`.
fn counts_of(repeated: &Loop, body: &[Code]) -> Option<Place> {
    let fills_a_list = body.iter().any(|code| matches!(code.op, Op::List { action: ListAction::Push(_), .. }));
    body.iter().rev().filter(|code| fills_a_list && code.output == repeated.mask).find_map(|code| match code.op {
        Op::Compare { relation: Relation::Less, a, b, .. } if a.is_uniform => {
            repeated.rows.iter().any(|(row, _)| *row == b).then_some(b)
        }
        _ => None,
    })
}

/// The value whose memory it uses.
fn owner(ir: &Ir, value: ValueId) -> ValueId {
    std::iter::successors(Some(value), |&value| ir.facts(value).replaces).last().unwrap_or(value)
}

impl<'a> Allocator<'a> {
    fn new(ir: &'a Ir) -> Self {
        let mut allocator = Self {
            ir,
            slots: Default::default(),
            places: vec![None; ir.values.len()],
            alive: BTreeSet::new(),
            constants: FxHashMap::default(),
            list_slots: Slots::default(),
            lists: BTreeMap::new(),
            list_types: Vec::new(),
        };
        allocator.slots(Type::Int, false).count = FIXED_INT_ROWS;
        allocator.place_of_value(FIRST_POSITIONS);
        allocator
    }

    fn slots(&mut self, value_type: Type, is_uniform: bool) -> &mut Slots {
        &mut self.slots[usize::from(value_type.has_64_bits())][usize::from(is_uniform)]
    }

    /// `ending` has the values that are dead after it.
    fn code_of(&mut self, instruction: &Instruction, ending: &[ValueId]) -> Code {
        let ir = self.ir;
        let mut op = ir.with_wanted_types(instruction).map(|(operand, wanted), _| self.place_of(operand, wanted));
        let own = instruction.output.map(|value| owner(ir, value));
        let (overwritable, others): (Vec<_>, Vec<_>) =
            ending.iter().partition(|&&value| op.class() == Class::Plain && Some(value) != own);
        overwritable.into_iter().for_each(|value| self.release(value));
        let output = instruction.output.map(|value| self.place_of_value(value)).unwrap_or_default();
        others.into_iter().for_each(|value| self.release(value));
        if let Op::List { list, action, .. } = &mut op {
            *list = self.slot_of_list(*list);
            if let ListAction::CopyFrom(source) | ListAction::Extend { source, .. } = action {
                *source = self.slot_of_list(*source);
            }
        }
        if let Op::OutputPoints { list, .. } = &mut op {
            *list = self.slot_of_list(*list);
        }
        Code { op, output, checked: instruction.defined().filter(|&value| ir.facts(value).may_overflow) }
    }

    fn place_of(&mut self, operand: Operand, wanted: Type) -> Place {
        if let Some(value) = operand.value() {
            return self.place_of_value(value);
        }
        let slots = &mut self.slots[usize::from(wanted.has_64_bits())][1];
        let unused = || Place { start: slots.take_unused(), value_type: wanted, is_uniform: true };
        *self.constants.entry((operand, wanted)).or_insert_with(unused)
    }

    /// Its `start` is the number of its slot, until the sizes are known.
    fn place_of_value(&mut self, value: ValueId) -> Place {
        let (&ValueFacts { value_type, is_uniform, .. }, owner) = (self.ir.facts(value), owner(self.ir, value));
        let start =
            self.places[owner as usize].map_or_else(|| self.slots(value_type, is_uniform).take(), |own| own.start);
        let place = Place { start, value_type, is_uniform };
        if self.places[owner as usize].replace(place).is_none() && !is_uniform {
            self.alive.insert(owner);
        }
        place
    }

    fn release(&mut self, value: ValueId) {
        self.alive.remove(&value);
        // The next batch can use the first positions again.
        if let Some(place) = self.places[value as usize].filter(|_| value != FIRST_POSITIONS) {
            self.slots(place.value_type, place.is_uniform).free.push(place.start);
        }
    }

    fn slot_of_list(&mut self, list: u32) -> u32 {
        let item_type = self.ir.lists[list as usize];
        *self.lists.entry(list).or_insert_with(|| {
            let free = self.list_slots.free.iter().rposition(|&slot| self.list_types[slot as usize] == item_type);
            free.map(|place| self.list_slots.free.remove(place)).unwrap_or_else(|| {
                self.list_types.push(item_type);
                self.list_slots.take_unused()
            })
        })
    }

    fn release_list(&mut self, list: u32) {
        self.list_slots.free.extend(self.lists.remove(&list));
    }

    fn finish(self, mut codes: Vec<Code>, mut loops: Vec<Loop>) -> Tape {
        let [rows, uniforms] = [0, 1].map(|kind| self.slots.each_ref().map(|slots| slots[kind].count));
        let sizes = Sizes::new(rows, uniforms);
        for code in &mut codes {
            (code.op, code.output) = (code.op.map(|place, _| sizes.locate(place)), sizes.locate(code.output));
        }
        for repeated in &mut loops {
            repeated.mask = sizes.locate(repeated.mask);
            repeated.rows.iter_mut().for_each(|(row, _)| *row = sizes.locate(*row));
            repeated.cost = codes[repeated.start..repeated.end].iter().map(Code::cost).sum();
            repeated.counts = counts_of(repeated, &codes[repeated.start..repeated.end]);
        }
        codes.shrink_to_fit();
        let constants =
            self.constants.into_iter().map(|((constant, _), place)| (sizes.locate(place), constant)).collect();
        let (sites, steps) = (self.ir.sites_in_step.len(), self.ir.steps);
        Tape { codes, loops, constants, sizes, lists: self.list_types, sites, steps }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::optimised;
    use super::*;

    #[test]
    fn a_long_calculation_takes_no_more_rows_than_a_short_one() {
        let rows = |terms: usize| tape_of(&optimised(&vec!["random()"; terms].join(" + "))).sizes.bytes_in_a_lane();
        assert_eq!(rows(3), rows(90));
    }

    #[test]
    fn a_loop_that_fills_a_list_knows_its_counts() {
        let has_counts = |code: &str| tape_of(&optimised(code)).loops[0].counts.is_some();
        assert!(has_counts("sorted([random() for _ in range(randint(1, 99))])[0]"));
        assert!(!has_counts("sum(random() for _ in range(randint(1, 99)))"));
    }

    #[test]
    fn a_loop_keeps_for_finished_lanes_only_what_is_read_after_it() {
        let tape = tape_of(&optimised(
            "left, throws = 301, 0\nwhile left > 0:\n left -= randint(0, 20)\n throws += 1\nthrows",
        ));
        let kept = tape.loops[0].rows.iter().filter(|(_, outlives)| *outlives).count();
        assert_eq!((tape.loops[0].rows.len(), kept), (4, 1));
        assert!(!tape.codes.iter().any(|code| matches!(code.op, Op::Carry(_))));
    }
}
