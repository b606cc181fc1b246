//! Renumbers registers and lists so that each is used again once its value is dead. Then they fit in the cache.

use super::tape::{Action, FIRST_POSITIONS, ListAction, Op, Operand, Tape};
use std::collections::BTreeSet;

/// Gives places to the registers, or to the lists.
struct Places {
    /// For each operation, those that it is the last to need.
    ending: Vec<Vec<u32>>,
    places: Vec<Option<u32>>,
    free: Vec<u32>,
    taken: BTreeSet<u32>,
}

impl Places {
    fn new<I: Iterator<Item = u32>>(tape: &Tape, count: usize, used_by: impl Fn(&Op) -> I) -> Self {
        let (mut spans, mut open): (Vec<Option<(usize, usize)>>, Vec<u32>) = (vec![None; count], Vec::new());
        for (index, op) in tape.ops.iter().enumerate() {
            match op.action {
                Action::Loop(number) => open.push(number),
                Action::EndLoop(_) => open.truncate(open.len() - 1),
                _ => {}
            }
            for used in used_by(op) {
                let (first, last) = spans[used as usize].get_or_insert((index, index));
                // What a loop takes from outside is needed until its last pass.
                let outermost =
                    open.iter().map(|&number| &tape.loops[number as usize]).find(|open| open.start > *first);
                *last = outermost.map_or(index, |open| open.end).max(*last);
            }
        }
        let mut ending = vec![Vec::new(); tape.ops.len()];
        (0..)
            .zip(spans)
            .filter_map(|(used, span)| Some((used, span?.1)))
            .for_each(|(used, last)| ending[last].push(used));
        Self { ending, places: vec![None; count], free: Vec::new(), taken: BTreeSet::new() }
    }

    fn renumber(&mut self, used: &mut u32) {
        let count = self.count() as u32;
        *used = *self.places[*used as usize].get_or_insert_with(|| self.free.pop().unwrap_or(count));
        self.taken.insert(*used);
    }

    fn release_after(&mut self, index: usize) {
        for place in self.ending[index].iter().filter_map(|&used| self.places[used as usize]) {
            self.taken.remove(&place);
            self.free.push(place);
        }
    }

    fn count(&self) -> usize {
        self.taken.len() + self.free.len()
    }
}

pub fn allocate(tape: &mut Tape) {
    for (index, op) in tape.ops.iter().enumerate() {
        match op.action {
            Action::Loop(number) => tape.loops[number as usize].start = index,
            Action::EndLoop(number) => tape.loops[number as usize].end = index,
            _ => {}
        }
    }
    let mut registers =
        Places::new(tape, tape.registers, |op| op.reads().chain(op.output).filter(|&used| used != FIRST_POSITIONS));
    let mut lists = Places::new(tape, tape.lists, Op::lists);
    registers.renumber(&mut { FIRST_POSITIONS });
    for (index, op) in tape.ops.iter_mut().enumerate() {
        for input in &mut op.inputs {
            if let Operand::Register(register) = input {
                registers.renumber(register);
            }
        }
        op.output.iter_mut().for_each(|output| registers.renumber(output));
        match &mut op.action {
            Action::List(ListAction::CopyFrom(source), list) => {
                [source, list].into_iter().for_each(|list| lists.renumber(list))
            }
            Action::List(_, list) => lists.renumber(list),
            Action::Loop(number) => {
                let started = &mut tape.loops[*number as usize];
                (started.registers, started.lists) =
                    (registers.taken.iter().copied().collect(), lists.taken.iter().copied().collect());
            }
            _ => {}
        }
        registers.release_after(index);
        lists.release_after(index);
    }
    // A sweep keeps thousands of tapes.
    let mut tables = vec![Vec::new(); tape.tables.len()];
    for op in &tape.ops {
        if let Action::Lookup(table) | Action::List(ListAction::New(table), _) = op.action {
            tables[table as usize].append(&mut tape.tables[table as usize]);
        }
    }
    tape.tables = tables;
    tape.ops.shrink_to_fit();
    (tape.registers, tape.lists) = (registers.count(), lists.count());
}
