//! One pass through a tape, for as many trials as there are lanes.

use super::arithmetic::{calculate, lanes};
use super::functions::{Function, costly};
use super::list_ops::ListOp;
use super::lists::List;
use super::registers::{GROUP, Input, is_set, small_int, with_inputs};
use super::{Batch, Workspace};
use crate::model::Kinds;
use crate::model::draws::Lanes;
use crate::model::library::{Binary, Unary, mask};
use crate::model::vector::tape::{Action, Draw, FIRST_POSITIONS, KINDS, Op, Operand};
use crate::random::samplers::unit;
use crate::simd::{Kernel, Level, Simd};
use std::ops::Range;

const STEPS_BETWEEN_POLLS: u64 = 1 << 10;
/// After this many steps, and at each sixteenfold of it, the first running trial is tried on the reference.
const FIRST_TRY: u64 = 1 << 19;

pub enum End {
    Finished {
        has_failures: bool,
    },
    Stopped,
    TooManySteps,
    /// The lists have outgrown their memory.
    NoRoom,
}

pub struct Pass<'a, 'b> {
    pub batch: &'a mut Batch<'b>,
    pub workspace: &'a mut Workspace,
    pub places: Range<usize>,
    /// The lanes in use. A loop that has closed ranks uses fewer.
    pub lanes: usize,
    pub has_failures: bool,
    /// At least as many as any one trial has made.
    pub steps: u64,
    next_poll: u64,
    next_try: u64,
}

impl<'a, 'b> Pass<'a, 'b> {
    pub fn new(batch: &'a mut Batch<'b>, workspace: &'a mut Workspace, places: Range<usize>, width: usize) -> Self {
        let (tape, step) = (batch.tape, batch.draws.steps().0);
        workspace.lists.resize_with(tape.lists.max(workspace.lists.len()), List::default);
        workspace.lists[..tape.lists].iter_mut().for_each(|list| list.rows.set_lanes(width));
        for (rows, count) in [(&mut workspace.registers, tape.registers), (&mut workspace.spare, 2)] {
            rows.set_lanes(width);
            rows.reserve(count);
        }
        if workspace.in_order.replace((width, step)) != Some((width, step)) {
            workspace.trials.clear();
            workspace.trials.extend(0..width as u16);
            let positions = workspace.registers.row(FIRST_POSITIONS as usize, width);
            lanes!(positions[i] = f64::from_bits((i as u64).wrapping_mul(step)));
        }
        workspace.open_loops.clear();
        workspace.visits.clear();
        workspace.visits.resize(tape.sites_in_step.len(), 0);
        // The lanes that fill up the last group count as handed back, so that no loop waits for them.
        let lanes = places.len().next_multiple_of(GROUP);
        let (real, extra) = workspace.spare.row(0, lanes).split_at_mut(places.len());
        real.fill(mask(false));
        extra.fill(mask(true));
        let (has_failures, steps) = (!extra.is_empty(), tape.steps);
        Self {
            batch,
            workspace,
            places,
            lanes,
            has_failures,
            steps,
            next_poll: STEPS_BETWEEN_POLLS,
            next_try: FIRST_TRY,
        }
    }
}

impl Kernel for Pass<'_, '_> {
    type Output = End;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> End {
        let (tape, mut next) = (self.batch.tape, 0);
        while let Some(op) = tape.ops.get(next) {
            next += 1;
            match op.action {
                Action::Draw(site, draw) => self.draw(op, site, draw),
                Action::Advance(_) => self.advance(op),
                Action::CountVisit(site) => self.workspace.visits[site as usize] += 1,
                Action::Require | Action::RequireWithin => self.require(op),
                Action::Output(_) | Action::OutputKinds(_) => self.output(op),
                Action::List(action, list) => {
                    if apart(self.batch.level, ListOp { pass: &mut self, op, action, list }).is_none() {
                        return End::NoRoom;
                    }
                }
                Action::Loop(number) | Action::EndLoop(number) => {
                    let repeated = &tape.loops[number as usize];
                    let mask = tape.ops[repeated.start].inputs[0];
                    if !self.begin_pass(simd, repeated, mask, next - 1 == repeated.start) {
                        next = repeated.end + 1;
                        continue;
                    }
                    (next, self.steps) = (repeated.start + 1, self.steps + repeated.steps);
                    if self.steps >= self.next_poll
                        && let Some(end) = self.poll(mask)
                    {
                        return end;
                    }
                }
                _ => {
                    let (out, others) =
                        self.workspace.registers.split(op.output.unwrap_or_default() as usize, self.lanes);
                    match op.action {
                        costly!() => {
                            let failed = self.workspace.spare.read(self.lanes).row(0);
                            apart(self.batch.level, Function { op, out, others, failed });
                        }
                        _ => calculate(tape, op, out, others),
                    }
                }
            }
        }
        if self.steps > self.batch.max_steps {
            End::TooManySteps
        } else {
            End::Finished { has_failures: self.has_failures }
        }
    }
}

impl Pass<'_, '_> {
    #[cold]
    fn poll(&mut self, running: Operand) -> Option<End> {
        self.next_poll = self.steps + STEPS_BETWEEN_POLLS;
        if self.steps >= self.next_try {
            self.next_try = self.steps.saturating_mul(16);
            let Workspace { registers, spare, trials, .. } = &mut *self.workspace;
            let (failed, running) = (spare.row(0, self.places.len().next_multiple_of(GROUP)), running.register());
            let is_running =
                |lane: usize| running.is_none_or(|mask| is_set(registers.read(self.lanes).row(mask as usize)[lane]));
            let first = (0..self.lanes)
                .filter(|&lane| is_running(lane) && !is_set(failed[lane]))
                .map(|lane| trials[lane])
                .min();
            if let Some(first) = first.filter(|&first| self.batch.watch.fails(self.places.start + usize::from(first))) {
                lanes!(failed[i] = Binary::Or.apply(failed[i], mask(trials[i] >= first)));
                self.has_failures = true;
            }
        }
        if self.batch.watch.should_stop() {
            return Some(End::Stopped);
        }
        (self.steps > self.batch.max_steps).then_some(End::TooManySteps)
    }

    #[inline(always)]
    fn draw(&mut self, op: &Op, site: u32, draw: Draw) {
        let (out, others) = self.workspace.registers.split(op.output.unwrap_or_default() as usize, self.lanes);
        let (positions, draws) = (bytemuck::cast_slice(others.input(op.inputs[0])), self.batch.draws);
        let (site, first_trial) = (site as usize, self.batch.first_trial + self.places.start as u64);
        let at = Lanes { site, first_trial, visits: self.workspace.visits[site], positions };
        match draw {
            Draw::Word => draws.words(at, out, f64::from_bits),
            Draw::Unit => draws.words(at, out, unit),
            Draw::Whole { first, count } => draws.words(
                at,
                out,
                #[inline(always)]
                |word| (unit(word) * count).floor() + first,
            ),
        }
    }

    #[inline(always)]
    fn advance(&mut self, op: &Op) {
        let (out, others) = self.workspace.registers.split(op.output.unwrap_or_default() as usize, self.lanes);
        let (step, active) = (self.batch.draws.steps().1, op.inputs[0]);
        with_inputs!(
            others,
            [active],
            lanes!(out[i] = f64::from_bits(out[i].to_bits().wrapping_add(active.at(i).to_bits() & step)))
        );
    }

    #[inline(always)]
    fn require(&mut self, op: &Op) {
        let (others, failed) = (self.workspace.registers.read(self.lanes), self.workspace.spare.row(0, self.lanes));
        let [active, x, low, high] = op.inputs;
        let (x, low, high) = (others.input(x), low.constant().unwrap_or(0.0), high.constant().unwrap_or(0.0));
        // Nearly always nothing fails, so that is found out first, without writing.
        macro_rules! check {
            (|$lane:ident| $holds:expr) => {
                with_inputs!(others, [active], {
                    let mut any = 0;
                    for $lane in 0..x.len() {
                        any |= active.at($lane).to_bits() & !$holds.to_bits();
                    }
                    if any != 0 {
                        lanes!(
                            failed[$lane] =
                                Binary::Or.apply(failed[$lane], Binary::AndNot.apply(active.at($lane), $holds))
                        );
                        self.has_failures = true;
                    }
                })
            };
        }
        match op.action {
            Action::Require => check!(|i| x[i]),
            _ => check!(|i| mask((low <= x[i]) & (x[i] <= high))),
        }
    }

    #[inline(always)]
    fn output(&mut self, op: &Op) {
        let (values, trials) = (self.workspace.registers.read(self.lanes).input(op.inputs[0]), &self.workspace.trials);
        let (Action::Output(output) | Action::OutputKinds(output)) = op.action else { return };
        let column = &mut self.batch.columns.columns[output as usize];
        let out = &mut column.values[self.places.clone()];
        // Adding zero makes the two zeros one.
        match (op.action, &mut column.kinds) {
            (Action::OutputKinds(_), Kinds::Each(kinds)) => {
                scatter(values, trials, &mut kinds[self.places.clone()], |index| {
                    KINDS[small_int(index) as usize % KINDS.len()]
                });
            }
            _ if self.workspace.in_order.is_some() => {
                out.iter_mut().zip(values).for_each(|(out, value)| *out = value + 0.0)
            }
            _ => scatter(values, trials, out, |value| value + 0.0),
        }
    }
}

/// Runs a kernel as a function of its own. That keeps the loop over the tape small, and quick to compile.
#[inline(never)]
fn apart<K: Kernel>(level: Level, kernel: K) -> K::Output {
    level.run(kernel)
}

fn scatter<T>(values: &[f64], trials: &[u16], out: &mut [T], convert: impl Fn(f64) -> T) {
    for (&value, &trial) in values.iter().zip(trials) {
        if let Some(out) = out.get_mut(usize::from(trial)) {
            *out = convert(value);
        }
    }
}
