//! One run through a tape, for as many trials as there are lanes.

use super::arithmetic::{self, calculate};
use super::draws::{BLOCK, DrawOp};
use super::functions::{OnRows, RowFunction, lane_by_lane};
use super::lists::{ListOp, Lists, PointsOp};
use super::loops::{Moves, OpenLoop};
use super::registers::{Aligned, AnyBits, Files, Group, Lane, Source, end_group, lanes, mask};
use super::{Batch, End, apart, tables};
use crate::model::Kinds;
use crate::model::draws::Lanes;
use crate::model::library::{Quantile, Sampler};
use crate::model::vector::bounds::{Bounds, MOST_STEPS};
use crate::model::vector::ir::{INT_LIMIT, KINDS, Op, Operand, Type, is_box, to_int, to_tagged};
use crate::model::vector::tape::{Code, GROUP, Place, Tape};
use crate::simd::{Kernel, Simd};
use std::ops::Range;

const STEPS_BETWEEN_POLLS: u64 = 1 << 10;
/// After this many steps, and at each sixteenfold of it, the first running trial is tried on the reference.
const FIRST_TRY: u64 = 1 << 19;

/// The memory that a thread keeps from batch to batch.
#[derive(Default)]
pub struct Workspace {
    ints: Aligned,
    floats: Aligned,
    words: Aligned,
    state: State,
}

#[derive(Default)]
pub struct State {
    pub lists: Lists,
    pub open_loops: Vec<OpenLoop>,
    pub moves: Moves,
    /// The groups and the step for which the trials and the first positions are in order, if they are.
    pub in_order: Option<(usize, u64)>,
    /// The visits so far to each site that all lanes visit in step.
    visits: Vec<u64>,
}

pub struct Interpreter<'a, 'b> {
    pub batch: &'a mut Batch<'b>,
    pub tape: &'a Tape,
    /// A loop that has been compacted uses fewer of their groups.
    pub files: Files<'a>,
    words: &'a mut [Group<f64>],
    pub state: &'a mut State,
    places: Range<usize>,
    handed_back: &'a mut Vec<usize>,
    /// Whether any lane is marked as handed back.
    pub has_failures: bool,
    /// At least as many as any one trial has made.
    steps: u64,
    next_poll: u64,
    next_try: u64,
}

impl<'a, 'b> Interpreter<'a, 'b> {
    pub fn new(
        batch: &'a mut Batch<'b>,
        tape: &'a Tape,
        Workspace { ints, floats, words, state }: &'a mut Workspace,
        places: Range<usize>,
        handed_back: &'a mut Vec<usize>,
    ) -> Self {
        let (ints, floats) = (ints.groups(tape.sizes.length(false)), floats.groups(tape.sizes.length(true)));
        state.open_loops.clear();
        state.visits.clear();
        state.visits.resize(tape.sites, 0);
        state.lists.prepare(tape.lists.len(), places.len().div_ceil(GROUP));
        Self {
            batch,
            tape,
            files: Files { ints, floats, groups: places.len().div_ceil(GROUP) },
            words: words.groups(BLOCK),
            state,
            has_failures: !places.len().is_multiple_of(GROUP),
            places,
            handed_back,
            steps: tape.steps,
            next_poll: STEPS_BETWEEN_POLLS,
            next_try: FIRST_TRY,
        }
    }
}

impl Kernel for Interpreter<'_, '_> {
    type Output = End;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> End {
        self.fill_first_registers();
        let (tape, mut next) = (self.tape, 0);
        while let Some(code) = tape.codes.get(next) {
            match self.execute(simd, code, next) {
                Ok(following) => next = following,
                Err(end) => return end,
            }
        }
        if self.has_too_many_steps() {
            return End::TooManySteps;
        }
        if self.has_failures {
            self.list_failures();
        }
        End::Finished
    }
}

impl Interpreter<'_, '_> {
    #[inline(always)]
    fn fill_first_registers(&mut self) {
        let (sizes, groups, step) = (self.tape.sizes, self.files.groups, self.batch.draws.steps().0);
        let Files { ints, floats, .. } = &mut self.files;
        if self.state.in_order.replace((groups, step)) != Some((groups, step)) {
            let offsets: Group<u64> = lanes!(|lane| (lane as u64).wrapping_mul(step));
            for (group, first) in (0..).step_by(GROUP).take(groups).enumerate() {
                ints[sizes.trials().start as usize + group] = lanes!(|lane| first + lane as i32);
                let first = (first as u64).wrapping_mul(step);
                floats[sizes.first_positions().start as usize + group] =
                    lanes!(|lane| f64::from_bits(first.wrapping_add(offsets[lane])));
                end_group();
            }
        }
        // The lanes that fill up the last group count as handed back, so that no loop waits for them.
        let (real, extra) =
            ints[sizes.failed().start as usize..][..groups].as_flattened_mut().split_at_mut(self.places.len());
        real.fill(mask(false));
        extra.fill(mask(true));
        for &(place, constant) in &self.tape.constants {
            let (start, number) = (place.start as usize, constant.constant().unwrap_or(0.0));
            match place.value_type {
                Type::Float | Type::Word => floats[start] = [number; GROUP],
                Type::Int => ints[start] = [if is_box(number) { 0 } else { to_int(number) }; GROUP],
                Type::Tagged => ints[start] = [to_tagged(number); GROUP],
                Type::Mask => ints[start] = [mask(constant == Operand::Truth(true)); GROUP],
            }
        }
    }

    /// Gives the index of the code to go on with.
    #[inline(always)]
    fn execute<S: Simd>(&mut self, simd: S, code: &Code, index: usize) -> Result<usize, End> {
        let (out, level, failed) = (code.output, self.batch.level, self.tape.sizes.failed());
        let registers = self.files.registers().sized_for(out);
        let is_wide = |place: Place| place.value_type.has_64_bits();
        let has_overflowed = match code.op {
            Op::Copy(x) | Op::Carry(x) => arithmetic::copy(registers, out, x),
            Op::Unary(operation, x) => {
                let outcome = arithmetic::unary(registers, out, operation, x);
                outcome.unwrap_or_else(|function| self.on_rows(function, out, [x; 3]))
            }
            Op::Binary(operation, a, b) if is_wide(out) => {
                let outcome = arithmetic::of_floats(registers, out, operation, a, b);
                outcome.unwrap_or_else(|function| self.on_rows(function, out, [a, b, b]))
            }
            Op::Binary(operation, a, b) => arithmetic::of_ints(registers, out, operation, a, b),
            Op::MultiplyAdd { a, b, addend } => arithmetic::multiply_add(registers, out, [a, b, addend]),
            Op::AddWhere { mask, total, term, subtracts } => {
                arithmetic::add_where(registers, out, [mask, total, term], subtracts)
            }
            Op::Compare { mask, relation, a, b } if is_wide(a) => {
                arithmetic::compare::<f64>(registers, out, relation, [mask, a, b])
            }
            Op::Compare { mask, relation, a, b } => arithmetic::compare::<i32>(registers, out, relation, [mask, a, b]),
            Op::AreSame(a, b) => arithmetic::same(registers, out, a, b),
            Op::Logic(logic, a, b) => arithmetic::logic(registers, out, logic, a, b),
            Op::Select { mask, yes, no } if is_wide(out) => arithmetic::choose::<f64>(registers, out, [mask, yes, no]),
            Op::Select { mask, yes, no } => arithmetic::choose::<i32>(registers, out, [mask, yes, no]),
            Op::BoxIndex(x) => arithmetic::index_of_box(registers, out, x),
            Op::Triangle { uniform, points } => arithmetic::triangular(registers, out, points, uniform),
            Op::Lookup { ref table, index } if is_wide(out) => {
                tables::look_up(&mut self.files, out, &table.floats, index)
            }
            Op::Lookup { ref table, index } => tables::look_up(&mut self.files, out, table.tagged(), index),
            Op::Search { ref table, item } => tables::search(&mut self.files, out, table, item),
            Op::Bisect { ref table, point } => {
                tables::bisect(registers, out, &table.floats, point);
                false
            }
            Op::Quantile(Quantile::Beta, arguments) => self.on_rows(RowFunction::BetaQuantile, out, arguments),
            Op::Quantile(Quantile::TruncatedNormal, arguments) => {
                self.on_rows(RowFunction::TruncatedNormalQuantile, out, arguments)
            }
            Op::Sample { mask, sampler, word, parameters: [a, b] } => match sampler {
                Sampler::Gamma => self.on_rows(RowFunction::Gamma, out, [word, a, b]),
                Sampler::Beta => self.on_rows(RowFunction::Beta, out, [word, a, b]),
                // Whole rows take about a quarter of the time for each lane.
                Sampler::Poisson if 4 * self.count_running(mask) > self.files.groups * GROUP => {
                    self.on_rows(RowFunction::Poisson, out, [word, a, b])
                }
                Sampler::Below | Sampler::Binomial | Sampler::Geometric | Sampler::Poisson => {
                    lane_by_lane(&mut self.files, out, [mask, failed], [word, a, b], |word, a, b| {
                        sampler.apply(word.to_bits(), a, b)
                    });
                    false
                }
            },
            Op::PerLane { mask, function, arguments } => {
                lane_by_lane(&mut self.files, out, [mask, failed], arguments, function.function);
                false
            }
            Op::Draw { site, positions, draw } => {
                let (site, first_trial) = (site as usize, self.batch.first_trial + self.places.start as u64);
                let at = Lanes { site, first_trial, visits: self.state.visits[site], positions: &[] };
                let (files, draws) = (&mut self.files, self.batch.draws);
                apart(level, DrawOp { files, words: self.words, draws, at, positions, draw, output: out });
                false
            }
            // No tape has the first of these.
            Op::Visit { site, .. } | Op::VisitInStep(site) => {
                self.state.visits[site as usize] += 1;
                false
            }
            Op::Advance { mask, positions } => {
                let (step, active, positions) =
                    (self.batch.draws.steps().1, registers.input::<i32>(mask), registers.row::<f64>(positions));
                calculate!(
                    registers[out] =
                        |active, positions| f64::from_bits(positions.to_bits().wrapping_add(active as u64 & step))
                )
            }
            Op::Require { mask, holds } => self.require(mask, holds, |holds: i32| holds),
            Op::RequireWithin { mask: active, x, limits: Bounds { low, high } } if is_wide(x) => {
                self.require(active, x, |x: f64| mask((low <= x) & (x <= high)))
            }
            Op::RequireWithin { mask: active, x, limits: Bounds { low, high } } => {
                let (low, high) = (low.max((-INT_LIMIT).into()).ceil() as i32, high.floor() as i32);
                self.require(active, x, |x: i32| mask((low <= x) & (x <= high)))
            }
            Op::List { list, mask, ref action } => {
                let op = ListOp {
                    level,
                    registers: self.files.registers(),
                    list,
                    item_type: self.tape.lists[list as usize],
                    action,
                    mask,
                    output: out,
                    failed,
                };
                let outcome = apart(level, (&mut self.state.lists, op)).ok_or(End::NoRoom)?;
                self.steps += outcome.steps as u64;
                self.has_failures |= outcome.has_failures;
                outcome.has_overflowed
            }
            Op::Loop { number, .. } | Op::EndLoop(number) => {
                let repeated = &self.tape.loops[number as usize];
                if !self.begin_pass(simd, repeated, index == repeated.start) {
                    return Ok(repeated.end + 1);
                }
                self.steps += repeated.facts.steps;
                return if self.steps >= self.next_poll { self.poll(repeated.mask) } else { Ok(()) }
                    .map(|()| repeated.start + 1);
            }
            Op::Output { output, value } => self.output(output, value),
            Op::OutputKind { output, kind } => self.output_kind(output, kind),
            Op::OutputPoints { output, mask, list } => {
                let op = PointsOp {
                    registers: self.files.registers(),
                    list: (list, self.tape.lists[list as usize]),
                    mask,
                    failed,
                    trials: self.state.in_order.is_none().then(|| self.tape.sizes.trials()),
                    columns: self.batch.columns,
                    output: output as usize,
                    places: self.places.clone(),
                };
                apart(level, (&mut self.state.lists, op)).ok_or(End::TooManyPoints)?;
                false
            }
        };
        match code.checked {
            Some(value) if has_overflowed => Err(End::Overflow(value)),
            Some(_) | None => Ok(index + 1),
        }
    }

    /// Like the operations below, it gives no int that could overflow.
    #[inline(always)]
    fn on_rows(&mut self, function: RowFunction, output: Place, arguments: [Place; 3]) -> bool {
        apart(self.batch.level, OnRows { files: &mut self.files, function, output, arguments });
        false
    }

    #[inline(always)]
    fn require<T: Lane>(&mut self, active: Place, x: Place, holds: impl Fn(T) -> i32) -> bool {
        let (failed, registers) = (self.tape.sizes.failed(), self.files.registers());
        let (active, x, mut breaches) = (registers.input::<i32>(active), registers.input::<T>(x), AnyBits::default());
        // Nearly always nothing fails, so that is found out first, without writing.
        for group in 0..registers.groups {
            let (active, x) = (active.group(group), x.group(group));
            breaches.add(lanes!(|lane| active[lane] & !holds(x[lane])));
            end_group();
        }
        if breaches.has_negative() {
            let earlier = registers.row::<i32>(failed);
            calculate!(registers[failed] = |earlier, active, x| earlier | active & !holds(x));
            self.has_failures = true;
        }
        false
    }

    #[inline(always)]
    fn output(&mut self, output: u32, value: Place) -> bool {
        let (registers, out) =
            (self.files.registers(), &mut self.batch.columns.columns[output as usize].values[self.places.clone()]);
        let (values, trials) = (registers.input::<f64>(value), registers.input::<i32>(self.tape.sizes.trials()));
        // Adding zero makes the two zeros one.
        if let (Some(_), (whole_groups, [])) = (self.state.in_order, out.as_chunks_mut()) {
            for (group, out) in whole_groups.iter_mut().enumerate().take(registers.groups) {
                let values = values.group(group);
                *out = lanes!(|lane| values[lane] + 0.0);
                end_group();
            }
        } else {
            (0..registers.groups)
                .for_each(|group| scatter(values.group(group), trials.group(group), out, |value| value + 0.0));
        }
        false
    }

    #[inline(never)]
    fn output_kind(&mut self, output: u32, kind: Place) -> bool {
        if let Kinds::Each(kinds) = &mut self.batch.columns.columns[output as usize].kinds {
            let (registers, out) = (self.files.registers(), &mut kinds[self.places.clone()]);
            let (indexes, trials) = (registers.input::<i32>(kind), registers.input::<i32>(self.tape.sizes.trials()));
            for group in 0..registers.groups {
                scatter(indexes.group(group), trials.group(group), out, |index| KINDS[index as usize % KINDS.len()]);
            }
        }
        false
    }

    fn has_too_many_steps(&self) -> bool {
        self.steps > self.batch.max_steps.min(MOST_STEPS)
    }

    /// The ints of a row, in all the lanes that hold trials.
    fn whole_row(&self, row: Place) -> &[i32] {
        self.files.ints[row.start as usize..][..self.places.len().div_ceil(GROUP)].as_flattened()
    }

    #[cold]
    fn list_failures(&mut self) {
        let lanes = self.whole_row(self.tape.sizes.trials()).iter().zip(self.whole_row(self.tape.sizes.failed()));
        let places = lanes.filter(|(_, failed)| **failed < 0).map(|(&trial, _)| self.places.start + trial as usize);
        let places: Vec<usize> = places.filter(|&place| place < self.places.end).collect();
        self.handed_back.extend(places);
    }

    #[cold]
    fn poll(&mut self, running: Place) -> Result<(), End> {
        self.next_poll = self.steps + STEPS_BETWEEN_POLLS;
        if self.steps >= self.next_try {
            self.next_try = self.steps.saturating_mul(16);
            self.try_first_running_trial(running);
        }
        if self.batch.watch.should_stop() {
            Err(End::Stopped)
        } else if self.has_too_many_steps() {
            Err(End::TooManySteps)
        } else {
            Ok(())
        }
    }

    /// If it fails on the reference, it and all later trials are handed back.
    fn try_first_running_trial(&mut self, running: Place) {
        let (sizes, running_lanes) = (self.tape.sizes, self.files.groups * GROUP);
        let (trials, failed) = (self.whole_row(sizes.trials()).to_vec(), self.whole_row(sizes.failed()));
        let is_running =
            |lane: usize| self.whole_row(running)[if running.is_uniform { 0 } else { lane }] & !failed[lane] < 0;
        let first = (0..running_lanes).filter(|&lane| is_running(lane)).map(|lane| trials[lane]).min();
        if let Some(first) = first.filter(|&first| self.batch.watch.fails(self.places.start + first as usize)) {
            let failed = self.files.ints[sizes.failed().start as usize..].as_flattened_mut();
            failed.iter_mut().zip(trials).for_each(|(failed, trial)| *failed |= mask(trial >= first));
            self.has_failures = true;
        }
    }
}

#[inline(never)]
pub fn scatter<T: Copy, U>(values: Group<T>, trials: Group<i32>, out: &mut [U], convert: impl Fn(T) -> U) {
    for (&value, &trial) in values.iter().zip(&trials) {
        if let Some(out) = out.get_mut(trial as u32 as usize) {
            *out = convert(value);
        }
    }
}
