//! The state of a running model: its variables, its draws and its limits.

use super::code::{Code, Flow, FunctionCode, Translator};
use super::exceptions::Caught;
use super::heap::{self, MOST_ITEMS};
use super::journal;
use super::objects::Object;
use super::operand::Operand;
use super::set_up::Interruption;
use super::value::Value;
use crate::mention::MAX_STEPS;
use crate::model::Draws;
use crate::model::diagnostic::{Fallible, Fault, Sources, Span, fault};
use crate::model::library::{Library, Work};
use crate::model::syntax::tree::{Module, Statement};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

/// Trials with more items than this take turns, so that a list that grows without end fills the memory only once.
const LARGE_TRIAL: usize = 1_000_000;
static LARGE_TURN: Mutex<()> = Mutex::new(());

const DEEPEST_CALLS: u32 = 1_000;
const STEPS_BETWEEN_POLLS: u64 = 4_096;
/// The most bytes of stack that one function's nested expressions need.
const STACK_FOR_A_CALL: usize = 768 << 10;
/// The bytes to add when fewer are left.
const MORE_STACK: usize = 8 << 20;

/// What a machine keeps from one trial to the next.
#[derive(Debug, Default)]
pub struct Memory {
    pub globals: Vec<Value>,
    /// The arguments of the trial function, by name.
    pub arguments: Vec<(String, Value)>,
    /// The items that the module-level values hold.
    pub items: usize,
    pub(super) texts: Vec<Value>,
    /// The slots of every call that is under way.
    pub(super) stack: Vec<Value>,
    /// The globals that this trial has assigned, each with the value that it had.
    pub(super) replaced: Vec<(u32, Value)>,
    pub(super) is_replaced: Vec<bool>,
    /// The numbers that the last trial drew at each site.
    pub visits: Vec<u64>,
    /// The names of attributes that the model has made as it ran, and how many of them the set-up made.
    pub(super) made_names: IndexSet<Box<str>>,
    lasting_names: usize,
    /// Whether a class has been made, and whether an object with an `__eq__` has been hashed. Until then, shortcuts
    /// apply that change no result and no count of steps.
    pub(super) has_classes: bool,
    pub(super) has_own_equality: bool,
}

/// What a machine needs from outside.
pub struct Host<'a> {
    pub module: &'a Module,
    pub sources: &'a Sources,
    /// The number of each of the module's sites.
    pub site_numbers: &'a [Option<u32>],
    /// `None` outside trials, where nothing may be drawn.
    pub draws: Option<&'a Draws>,
    pub max_steps: u64,
    pub stop: &'a dyn Fn() -> bool,
    pub print: Option<&'a mut dyn FnMut(&str)>,
}

pub struct Machine<'a> {
    pub host: Host<'a>,
    pub memory: Memory,
    /// The globals whose assignments are ignored for now, because of `--set`.
    pub pinned: &'a [u32],
    /// The assignments that were ignored so, outside trials.
    pub(super) ignored: Vec<(u32, Value)>,
    /// The number of the function that may not be called for now, or one that no function has.
    pub trial_function: u32,
    /// Whether no function of the model may run, as when the vector compiler has a constant worked out.
    pub refuses_functions: bool,
    pub has_refused_a_function: bool,
    /// Whether the trials are played only to see what they can do. Then extreme draws are common, so that rare branches
    /// are taken, and a shuffle first sorts its list, so that the order that the list was in plays no part.
    pub is_probing: bool,
    /// The seeds that this trial or statement has set, each with its kind of generator.
    pub(super) seeds: Vec<(Library, u64)>,
    /// The reason for the last fault, if it is one of those that callers tell apart.
    pub interruption: Cell<Option<Interruption>>,
    pub was_stopped: bool,
    /// Where the value of the last `return` is written.
    pub returned: Option<Span>,
    /// That value, on its way out of the function.
    pub(super) result: Operand,
    /// The exception of the fault that is on its way up, if it has been made.
    pub(super) raised: Value,
    /// The exceptions whose handlers are running.
    pub(super) handled: Vec<Caught>,
    /// The first slot of the call that is working out the arguments of a `print`.
    pub(super) printing_frame: Option<usize>,
    pub(super) is_wording_a_message: bool,
    /// The objects whose addresses have been shown, each with the number that stands for it.
    pub(super) shown: FxHashMap<usize, (usize, Object)>,
    /// The first slot of the call at hand.
    pub(super) base: usize,
    /// Once the steps have run out, the passes of the longest loop that has been blamed.
    pub(super) blamed_passes: Option<u64>,
    /// The code of each function that has run, and of each top-level statement by its address.
    pub(super) functions: Vec<Option<Rc<FunctionCode<'a>>>>,
    top_statements: FxHashMap<usize, Rc<Code<'a, Flow>>>,
    large_turn: Option<MutexGuard<'static, ()>>,
    trial: u64,
    pub(super) depth: u32,
    /// The steps until the next poll, and the count that the trial will then have made.
    steps_to_poll: i64,
    steps_at_poll: u64,
}

impl Memory {
    pub fn new(module: &Module) -> Self {
        heap::count_from(0);
        let preset = |preset: Option<_>| preset.map_or(Value::Unbound, |builtin| Value::Builtin(builtin, 0));
        let mut globals: Vec<Value> = module.globals.iter().map(|global| preset(global.preset)).collect();
        module.data.iter().for_each(|(global, numbers)| globals[*global as usize] = numbers.list());
        Self {
            globals,
            texts: module.texts.iter().map(Value::text).collect(),
            is_replaced: vec![false; module.globals.len()],
            visits: Vec::new(),
            ..Self::default()
        }
    }

    /// The same values, for a module that has more globals and is otherwise the same.
    pub fn copy_for(&self, module: &Module) -> Self {
        let mut copy = Self::new(module);
        copy.globals[..self.globals.len()].clone_from_slice(&self.globals);
        Self {
            arguments: self.arguments.clone(),
            made_names: self.made_names.clone(),
            items: self.items,
            lasting_names: self.lasting_names,
            has_classes: self.has_classes,
            has_own_equality: self.has_own_equality,
            ..copy
        }
    }

    #[inline]
    pub fn text(&self, number: u32) -> Value {
        self.texts[number as usize].clone()
    }
}

#[cold]
fn too_deep() -> Fault {
    fault!("the calls are more than 1,000 deep").help("check that the recursion ends, or write it as a loop")
}

impl<'a> Machine<'a> {
    pub fn new(host: Host<'a>, mut memory: Memory) -> Self {
        memory.stack.resize(host.module.slots, Value::Unbound);
        memory.visits.resize(host.site_numbers.iter().flatten().count(), 0);
        Self {
            functions: vec![None; host.module.functions.len()],
            top_statements: FxHashMap::default(),
            host,
            memory,
            pinned: &[],
            ignored: Vec::new(),
            trial_function: u32::MAX,
            refuses_functions: false,
            has_refused_a_function: false,
            is_probing: false,
            seeds: Vec::new(),
            interruption: Cell::new(None),
            was_stopped: false,
            returned: None,
            result: Operand::Unbound,
            raised: Value::Unbound,
            handled: Vec::new(),
            printing_frame: None,
            is_wording_a_message: false,
            shown: FxHashMap::default(),
            large_turn: None,
            base: 0,
            blamed_passes: None,
            trial: 0,
            depth: 0,
            steps_to_poll: 0,
            steps_at_poll: 0,
        }
    }

    /// Makes the globals as they now stand the start of every trial.
    pub fn finish_set_up(mut self) -> Memory {
        self.memory.replaced.clear();
        self.memory.is_replaced.fill(false);
        self.memory.stack.clear();
        Memory { items: heap::alive(), lasting_names: self.memory.made_names.len(), ..self.memory }
    }

    /// Gives the limits on steps and items a fresh start.
    pub fn start_counting(&mut self) {
        self.steps_at_poll = STEPS_BETWEEN_POLLS.min(self.host.max_steps);
        self.steps_to_poll = self.steps_at_poll as i64;
        self.blamed_passes = None;
        self.interruption.set(None);
        heap::count_from(self.memory.items);
    }

    /// Runs a trial, and then undoes all that it changed. Its result must hold no value of the model.
    pub fn trial<T>(&mut self, trial: u64, run: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.start_counting();
        self.draw_as(trial);
        journal::begin_trial();
        let result = run(self);
        self.restore_globals();
        if self.memory.has_classes || !self.shown.is_empty() {
            self.shown.clear();
            self.memory.made_names.truncate(self.memory.lasting_names);
        }
        self.raised.release();
        journal::end_trial();
        self.large_turn = None;
        result
    }

    /// Starts on the random numbers of a trial.
    #[inline]
    pub fn draw_as(&mut self, trial: u64) {
        self.trial = trial;
        self.memory.visits.fill(0);
        self.seeds.clear();
    }

    #[inline]
    pub(super) fn restore_globals(&mut self) {
        self.memory.stack.fill_with(Value::default);
        for (global, before) in self.memory.replaced.drain(..) {
            self.memory.globals[global as usize] = before;
            self.memory.is_replaced[global as usize] = false;
        }
    }

    /// Runs a top-level statement, and gives its value if it is a snippet's last.
    pub fn top_level(&mut self, statement: &'a Statement) -> Fallible<Option<Value>> {
        let translate = || Rc::new(Translator { texts: &self.memory.texts }.statement(statement));
        let code = Rc::clone(self.top_statements.entry(std::ptr::from_ref(statement).addr()).or_insert_with(translate));
        match self.with_stack(|this| code(this))? {
            Flow::Return => Ok(Some(std::mem::take(&mut self.result).into_value())),
            Flow::Next | Flow::Break | Flow::Continue => Ok(None),
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps_at_poll.wrapping_sub(self.steps_to_poll as u64)
    }

    /// Counts work against the limit on steps.
    #[inline(always)]
    pub(super) fn charge(&mut self, work: Work) -> Fallible {
        self.steps_to_poll -= work.steps() as i64;
        if self.steps_to_poll < 0 { self.poll() } else { Ok(()) }
    }

    /// Counts the work of making or copying this many items, and checks that there is room for them.
    #[inline]
    pub(super) fn allocate(&mut self, items: u64) -> Fallible {
        self.has_room(items)?;
        self.charge(Work::Copy(items as usize))
    }

    #[inline(always)]
    pub(super) fn has_room(&mut self, items: u64) -> Fallible {
        let wanted = items.saturating_add(heap::alive() as u64);
        if wanted > LARGE_TRIAL as u64 { self.make_much_room(wanted) } else { Ok(()) }
    }

    #[cold]
    fn make_much_room(&mut self, wanted: u64) -> Fallible {
        // A little is allowed on top, so that one list can have the full count.
        if wanted > MOST_ITEMS as u64 + 1_000 {
            let fault = fault!("this trial needs more than 10,000,000 items at once");
            return Err(fault.help("keep a running total or count in place of a list of everything"));
        }
        while self.large_turn.is_none()
            && self.host.draws.is_some()
            && wanted > (self.memory.items + LARGE_TRIAL) as u64
        {
            match LARGE_TURN.try_lock() {
                Ok(turn) => self.large_turn = Some(turn),
                Err(TryLockError::Poisoned(turn)) => self.large_turn = Some(turn.into_inner()),
                Err(TryLockError::WouldBlock) => {
                    self.check_stop().map(|()| std::thread::sleep(Duration::from_millis(1)))?
                }
            }
        }
        Ok(())
    }

    fn check_stop(&mut self) -> Fallible {
        self.was_stopped |= (self.host.stop)();
        if self.was_stopped { Err(fault!("the run was stopped")) } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Fallible {
        let steps = self.steps();
        let most = self.host.max_steps;
        if steps > most {
            self.blamed_passes = Some(0);
            self.interruption.set(Some(Interruption::OutOfSteps));
            let fault = fault!("this made more than {most} loop passes and calls, so it may never end");
            return Err(fault
                .help(format!("check that the loop's condition can turn false; for a long trial, raise {MAX_STEPS}")));
        }
        self.check_stop()?;
        self.steps_at_poll = steps.saturating_add(STEPS_BETWEEN_POLLS).min(most);
        self.steps_to_poll = (self.steps_at_poll - steps) as i64;
        self.has_room(0)
    }

    /// Goes one call deeper.
    #[inline(always)]
    pub(super) fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.depth >= DEEPEST_CALLS {
            return Err(too_deep());
        }
        self.has_room(self.memory.stack.len() as u64)?;
        self.depth += 1;
        let result = self.with_stack(run);
        self.depth -= 1;
        result
    }

    /// Runs something of a caller's from inside [`Self::deeper`].
    #[inline(always)]
    pub(super) fn at_depth<T>(&mut self, depth: u32, run: impl FnOnce(&mut Self) -> T) -> T {
        let inner = std::mem::replace(&mut self.depth, depth);
        let result = run(self);
        self.depth = inner;
        result
    }

    #[inline(always)]
    pub(super) fn with_stack<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        if stacker::remaining_stack().is_some_and(|bytes| bytes >= STACK_FOR_A_CALL) {
            run(self)
        } else {
            self.on_more_stack(run)
        }
    }

    #[cold]
    #[inline(never)]
    fn on_more_stack<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        stacker::grow(MORE_STACK, || run(self))
    }

    /// The next random word of one of the module's sites.
    #[inline]
    pub(super) fn word(&mut self, site: u32) -> Fallible<u64> {
        let Some(draws) = self.host.draws else {
            return Err(Fault::new("a top-level statement draws this random number, before any trial".into()));
        };
        let Some(site) = self.host.site_numbers[site as usize].map(|site| site as usize) else {
            return Err(Fault::new("`at` is None, or this draw was taken for an attribute".into())
                .help("give `at` a number from 0 to 1 or leave it out, and call a generator `rng`"));
        };
        let visit = self.memory.visits[site];
        self.memory.visits[site] += 1;
        let word = draws.word(site, self.trial, visit);
        Ok(match word & 15 {
            _ if !self.is_probing || self.trial % 4 != 3 => word,
            0 => word >> 48,
            1 => !(word >> 48),
            _ => word,
        })
    }
}
