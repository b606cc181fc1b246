//! Compiles a model to the IR, by running it once with symbols in place of values.
//!
//! Calls are inlined, and what is known is worked out by the reference. Some facts show only later than they are
//! needed, such as the types that a variable takes in a loop. They are kept as hints, and the model is compiled
//! again until an attempt learns nothing new.

mod arrays;
mod boxes;
mod builtins;
mod calls;
mod comparisons;
mod constants;
mod control;
mod draws;
mod expressions;
mod items;
mod iteration;
mod lists;
mod loops;
mod math;
mod merge;
mod methods;
mod numpy;
mod operators;
mod outputs;
mod rows;
mod statements;
mod symbol;
mod tables;
mod tabulate;
mod text;
mod variables;
mod weights;

use super::builder::{Builder, Mask};
use super::ir::{FALSE, Ir, SharedTables, TRUE};
use super::program::Legend;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::plan::{Layout, Plan};
use crate::model::reference::{Host, Machine, Memory, Value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use symbol::Symbol;

const MOST_ATTEMPTS: usize = 40;
/// The work that all attempts may do, in expressions and operations, and what each byte of source adds to that.
const MOST_WORK: usize = 400_000;
const WORK_FOR_A_BYTE: usize = 8;
/// The most steps that the reference may spend on one constant.
const STEPS_FOR_A_CONSTANT: u64 = 1_000_000;

/// Names a variable, loop or list alike in every attempt: a hash of its place and of the calls that lead there.
type Key = u64;

/// No trial on the tape gets past this point. Those that reach it are handed back.
struct Unreached;

type Step<T = ()> = Result<T, Unreached>;

/// What earlier attempts have learnt.
#[derive(Default)]
struct Hints {
    /// For each loop, the variables that it assigns, each with a symbol that covers all its values.
    carried: FxHashMap<Key, IndexMap<Key, Symbol, FxBuildHasher>>,
    lists: FxHashMap<Key, lists::Facts>,
    /// The lists that turn stale in a loop that reads them.
    stale: FxHashSet<Key>,
    /// The loops that are too long to unroll, by their place.
    rolled: FxHashSet<u32>,
    /// The loops whose lanes may finish at different passes.
    uneven: FxHashSet<Key>,
    /// The lists that are changed, or whose length differs between trials, and so need rows.
    in_rows: FxHashSet<Key>,
}

/// The boxes and tables that have been made of constants. A sweep keeps them from row to row.
#[derive(Default)]
pub struct Converted {
    boxes: boxes::Boxes,
    tables: tables::Tables,
}

struct Compiler<'a, 'm> {
    plan: &'m Plan,
    machine: &'a mut Machine<'m>,
    hints: &'a mut Hints,
    converted: &'a mut Converted,
    work_left: &'a mut usize,
    builder: Builder,
    legend: Legend,
    /// The lanes that the code at hand runs in.
    mask: Mask,
    span: Span,
    /// A hash of the calls and unrolled passes that lead here.
    path: Key,
    keys_given: FxHashMap<Key, u32>,
    variables: variables::Variables,
    lists: lists::Lists,
    loops: Vec<loops::OpenLoop>,
    exits: control::Exits,
    /// Counts up, to tell what came before what.
    clock: u32,
    /// The functions that are being inlined, each with the lanes that called it.
    calls: Vec<(u32, Mask)>,
    is_printing: bool,
    /// The libraries that have been given a seed.
    seeded: FxHashSet<&'static str>,
    has_learnt: bool,
    /// The last loop whose variables took a new form.
    unsettled: Option<Span>,
    /// The first thing that the tier cannot do.
    declined: Option<Fault>,
}

/// Or else it gives the reason why it cannot. `kept` is what an earlier call left, with the same module-level values.
pub fn compile(
    plan: &Plan,
    layout: &Layout,
    memory: &mut Memory,
    kept: &mut Option<Converted>,
    tables: &Arc<SharedTables>,
) -> Fallible<(Ir, Legend)> {
    if memory.items > 5_000_000 {
        return Err(fault!("the module-level values are too large").help("keep them under 5,000,000 items"));
    }
    // The reference works out constants, and would run an object's methods on its state from before the trial.
    let mut has_objects = false;
    // A model that only mentions NumPy's functions has the class of arrays, and may never use it.
    let globals = plan.parsed.module.globals.iter().zip(&memory.globals);
    let globals = globals.filter(|(global, value)| !global.is_library || value.is_object()).map(|(_, value)| value);
    for value in globals.chain(memory.arguments.iter().map(|(_, value)| value)) {
        value.walk(|part, _| {
            has_objects |=
                matches!(part, crate::model::reference::Value::Object(_) | crate::model::reference::Value::Class(_))
        });
    }
    if has_objects {
        return Err(fault!("a class cannot be vectorised")
            .help("use numbers, tuples and flat lists")
            .at(plan.result_span()));
    }
    let host = Host { max_steps: STEPS_FOR_A_CONSTANT, ..plan.host(None, &|| false) };
    let mut machine = Machine::new(host, std::mem::take(memory));
    let with_kept = kept.as_mut().and_then(|converted| {
        let (boxes, lengths) = (converted.boxes.values.len(), converted.tables.lengths());
        let compiled = attempts(plan, layout, &mut machine, converted, tables);
        // What only this row has made would pile up.
        converted.boxes.truncate(boxes);
        converted.tables.truncate(lengths);
        compiled.ok()
    });
    // A kept box may have been in the way: (1,) and (1.0,) cannot both have one.
    let compiled =
        with_kept.map_or_else(|| attempts(plan, layout, &mut machine, kept.insert(Converted::default()), tables), Ok);
    *memory = machine.memory;
    compiled.inspect_err(|_| *kept = None)
}

fn attempts<'m>(
    plan: &'m Plan,
    layout: &Layout,
    machine: &mut Machine<'m>,
    converted: &mut Converted,
    tables: &Arc<SharedTables>,
) -> Fallible<(Ir, Legend)> {
    let (mut hints, mut work_left) = (Hints::default(), MOST_WORK + WORK_FOR_A_BYTE * plan.parsed.sources.bytes());
    let mut last_unsettled = None;
    for _ in 0..MOST_ATTEMPTS {
        let builder = Builder::new(plan.sites.len(), Arc::clone(tables));
        let mut compiler = Compiler::new(plan, builder, machine, &mut hints, converted, &mut work_left);
        let _ = compiler.trial().and_then(|result| compiler.outputs(layout, result));
        let Compiler { builder: Builder { ir, .. }, legend, has_learnt, unsettled, declined, .. } = compiler;
        last_unsettled = unsettled;
        if has_learnt && work_left > 0 {
            continue;
        }
        declined.map_or(Ok(()), Err)?;
        return if work_left > 0 { Ok((ir, legend)) } else { Err(too_large().at(plan.result_span())) };
    }
    let fault = fault!("a value that takes a new form in every pass cannot be vectorised");
    Err(fault
        .help("use a count or a flat list, and not a growing string or tuple")
        .at(last_unsettled.unwrap_or(plan.result_span())))
}

pub fn too_large() -> Fault {
    fault!("the model is too large once its calls are written out").help("use a loop in place of repeated calls")
}

fn hashed(parts: impl Hash) -> Key {
    // The lowest bit is kept free for `lists`.
    crate::random::mix(FxBuildHasher.hash_one(parts) ^ 0x5555) & !1
}

impl<'a, 'm> Compiler<'a, 'm> {
    fn new(
        plan: &'m Plan,
        builder: Builder,
        machine: &'a mut Machine<'m>,
        hints: &'a mut Hints,
        converted: &'a mut Converted,
        work_left: &'a mut usize,
    ) -> Self {
        Self {
            plan,
            machine,
            hints,
            converted,
            work_left,
            builder,
            legend: Legend::default(),
            mask: TRUE,
            span: Span::default(),
            path: 0,
            keys_given: FxHashMap::default(),
            variables: variables::Variables::default(),
            lists: lists::Lists::default(),
            loops: Vec::new(),
            exits: control::Exits::default(),
            clock: 0,
            calls: Vec::new(),
            is_printing: false,
            seeded: FxHashSet::default(),
            has_learnt: false,
            unsettled: None,
            declined: None,
        }
    }

    fn trial(&mut self) -> Step<Symbol> {
        let (plan, module) = (self.plan, &self.plan.parsed.module);
        self.load_changed_constants()?;
        self.variables.frame = self.new_variables(module.slots);
        if let Some(global) = plan.parsed.function {
            let arguments: Vec<Value> = self.machine.memory.arguments.iter().map(|(_, value)| value.clone()).collect();
            let arguments = arguments.into_iter().map(|value| Ok(Some(self.known(value)?))).collect::<Step<_>>()?;
            let function = self.known(self.machine.memory.globals[global as usize].clone())?;
            return self.function(&function).and_then(|function| self.inline(&function, (arguments, Vec::new())));
        }
        self.returning(|this| {
            for (index, pinned) in &plan.script {
                this.variables.pinned.clone_from(pinned);
                this.execute(&module.statements[*index].statement)?;
            }
            this.reported()
        })
    }

    fn new_key(&mut self) -> Key {
        let place = hashed((self.path, self.span.start, self.span.end));
        let given = self.keys_given.entry(place).or_default();
        *given += 1;
        hashed((place, *given))
    }

    fn now(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    fn work(&mut self, amount: usize) -> Step {
        *self.work_left = self.work_left.saturating_sub(amount);
        if *self.work_left == 0 {
            self.declined = Some(too_large().at(self.span));
            return self.hand_back();
        }
        Ok(())
    }

    /// Leaves every trial that gets here to the reference, because it fails here.
    fn hand_back<T>(&mut self) -> Step<T> {
        self.builder.require(self.mask, FALSE);
        self.mask = FALSE;
        Err(Unreached)
    }

    /// Leaves the whole model to the reference, unless a later attempt does not get here.
    fn decline<T>(&mut self, what: &str, help: &str) -> Step<T> {
        self.declined.get_or_insert_with(|| fault!("{what} cannot be vectorised").help(help).at(self.span));
        self.hand_back()
    }

    fn require(&mut self, condition: Mask) -> Step {
        if condition == FALSE {
            return self.hand_back();
        }
        self.builder.require(self.mask, condition);
        Ok(())
    }
}
