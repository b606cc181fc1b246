//! What a top-level statement could do if it ran. This is needed only for those that cannot run here.
//!
//! It follows which objects each variable may hold, whatever the order of the steps, until it learns no more. Objects
//! that exist are known exactly. Those that the code would make are known by their place in the source.
//! Where it is unsure, it says that the statement may change a thing.

mod calls;
mod code;
mod flow;
mod libraries;
mod objects;
mod things;

pub use flow::{Action, Flow, Influence, Key, Place};

use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::library::Name;
use crate::model::reference::Value;
use crate::model::syntax::tree::{Body, Module, StatementKind, Target, TargetKind, Variable};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use things::{Thing, Things};

/// Counted in things that are visited. No file that a person wrote nears this.
const MOST_WORK: usize = 30_000_000;

/// What one statement may do, with all that it may call.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub reads: BTreeMap<u32, Span>,
    pub binds: BTreeSet<u32>,
    /// Whether it may assign any global.
    pub binds_all: bool,
    pub calls_trial: bool,
    pub prints: bool,
    pub exit: Option<Span>,
    /// The first unsupported thing that it may meet.
    pub refusal: Option<Fault>,
    /// The file's functions that it may call.
    pub called: BTreeSet<u32>,
    /// The lists that it may shuffle, if [`Analysis::spares_shuffles`].
    pub shuffled: BTreeMap<usize, Value>,
    changes: Things,
    fills_a_cache: bool,
}

impl Effects {
    /// Whether it may change a global, or an object that was there before it.
    pub fn changes_the_module(&self) -> bool {
        self.fills_a_cache
            || !self.binds.is_empty()
            || self.changes.iter().any(|thing| matches!(thing, Thing::Existing(_)))
    }
}

/// What is known of the statements so far.
pub struct Analysis<'a> {
    module: &'a Module,
    /// The functions whose calls are taken to change nothing.
    trials: Vec<u32>,
    /// The statement at hand, and the function of it that is being gone through.
    statement: u32,
    function: Option<u32>,
    /// The globals that are known, as they stand before the statement.
    globals: Vec<Value>,
    /// By address. Holding them keeps their addresses from being used again.
    existing: FxHashMap<usize, Value>,
    /// What code may have put in each thing.
    stored: FxHashMap<Thing, Things>,
    /// What code may have put in each attribute of an object or a class.
    fields: FxHashMap<Thing, BTreeMap<Name, Things>>,
    /// The classes of each object that would be made, and the bases of each such class.
    classes: FxHashMap<Thing, Things>,
    bases: FxHashMap<Thing, Things>,
    /// The lists and dicts in which existing objects of the libraries keep their items.
    storage: Things,
    /// The functions of the properties that each dot may read.
    getters: FxHashMap<Span, Things>,
    /// Whether the call of an object or a class is being gone through.
    is_calling_object: bool,
    /// The objects and classes that such a call may call in turn, each with its arguments and its results.
    passed_on: BTreeMap<Thing, [Things; 2]>,
    /// What an iterator, a view or a function gets its items from.
    sources: FxHashMap<Thing, Things>,
    /// What each existing object holds, for the statement at hand.
    held: FxHashMap<usize, Things>,
    /// All that the statement's expressions may give.
    touched: Things,
    /// What foreign code has been given in this pass. Giving it again in the same pass would add nothing.
    given_away: Things,
    effects: Effects,
    has_learnt: bool,
    work: usize,
    pub most_work: usize,
    /// Whether shuffling a list that is there counts as no change of it.
    pub spares_shuffles: bool,
}

impl<'a> Analysis<'a> {
    pub fn new(module: &'a Module, trials: Vec<u32>) -> Self {
        Self {
            module,
            trials,
            statement: 0,
            function: None,
            globals: Vec::new(),
            existing: FxHashMap::default(),
            stored: FxHashMap::default(),
            sources: FxHashMap::default(),
            fields: FxHashMap::default(),
            classes: FxHashMap::default(),
            bases: FxHashMap::default(),
            storage: Things::new(),
            getters: FxHashMap::default(),
            is_calling_object: false,
            passed_on: BTreeMap::new(),
            held: FxHashMap::default(),
            touched: Things::new(),
            effects: Effects::default(),
            has_learnt: false,
            work: 0,
            most_work: MOST_WORK,
            spares_shuffles: false,
            given_away: Things::new(),
        }
    }

    /// Takes the globals as they now stand.
    pub fn look_at(&mut self, globals: &[Value]) {
        self.work += globals.len() / 8;
        self.globals = globals.to_vec();
        self.held.clear();
    }

    pub fn of_statement(&mut self, index: usize) -> Fallible<Effects> {
        let statement = &self.module.statements[index].statement;
        let effects = self.settle(index, |this| this.run(statement))?;
        // A plain assignment is sure to happen, so the name no longer holds what it held.
        if let StatementKind::Assign(targets, value) = &statement.kind
            && let [Target { kind: TargetKind::Variable(Variable::Global(global)), .. }] = targets[..]
        {
            let things = self.evaluate(value);
            self.stored.insert(Thing::Global(global), things);
            self.globals[global as usize] = Value::Unbound;
        }
        Ok(effects)
    }

    /// What calling a function may do.
    pub fn of_call(&mut self, function: &Value, arguments: &[Value]) -> Fallible<Effects> {
        self.settle(self.module.statements.len(), |this| {
            let positional = arguments.iter().map(|argument| this.things_of(argument)).collect();
            let callee = this.things_of(function);
            this.call(&callee, &calls::Arguments { positional, ..Default::default() }, Span::default());
        })
    }

    fn settle(&mut self, index: usize, start: impl Fn(&mut Self)) -> Fallible<Effects> {
        (self.statement, self.effects, self.has_learnt) = (index as u32, Effects::default(), true);
        self.touched.clear();
        self.passed_on.clear();
        while std::mem::take(&mut self.has_learnt) {
            stacker::maybe_grow(4 << 20, 16 << 20, || {
                self.function = None;
                self.given_away.clear();
                start(self);
                self.use_touched();
                self.call_passed_on();
                self.effects.called.clone().into_iter().for_each(|function| self.run_function(function));
            });
            self.check_work()?;
        }
        self.function = None;
        Ok(self.effects.clone())
    }

    fn run_function(&mut self, number: u32) {
        self.function = Some(number);
        match &self.module.functions[number as usize].body {
            Body::Statements(body) => body.iter().for_each(|statement| self.run(statement)),
            Body::Generator(comprehension) => {
                let first = self.contents_of(Thing::FirstItems(self.statement, number));
                let items = self.comprehension(first, comprehension);
                self.store(Thing::Result(self.statement, number), &items);
            }
        }
    }

    /// From then on nothing that it finds counts, so each step may give up at once.
    fn is_spent(&self) -> bool {
        self.work > self.most_work
    }

    fn check_work(&self) -> Fallible {
        if self.is_spent() {
            let fault = fault!("too many top-level statements of this file depend on each other");
            return Err(fault.help("move the function, and what it needs, to a file of its own"));
        }
        Ok(())
    }

    /// The globals, among these, that hold something which a statement may have changed.
    pub fn changed_by(&mut self, effects: &Effects, among: impl Iterator<Item = u32>) -> Fallible<Vec<u32>> {
        let mut changed = Vec::new();
        for global in among.take_while(|_| !effects.changes.is_empty()) {
            let things = self.things_of_global(global);
            if !self.reachable(&things).is_disjoint(&effects.changes) {
                changed.push(global);
            }
            self.check_work()?;
        }
        Ok(changed)
    }

    /// Takes an object to be unchanged, because `--set` gives it.
    pub fn spare(&mut self, effects: &mut Effects, value: &Value) {
        let things = self.things_of(value);
        effects.changes = &effects.changes - &self.reachable(&things);
    }

    /// Notes that a global is no longer known, but may still hold this.
    pub fn may_hold(&mut self, global: u32, value: &Value) {
        let things = self.things_of(value);
        self.store(Thing::Global(global), &things);
    }

    /// Notes that a global is known again.
    pub fn forget(&mut self, global: u32) {
        self.stored.remove(&Thing::Global(global));
    }
}
