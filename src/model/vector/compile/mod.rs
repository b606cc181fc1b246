//! Compiles a model to the IR, by running it once with symbols in place of values.
//!
//! Calls are inlined, and what is known is worked out by the reference. Some facts show only later than they are
//! needed, such as the types that a variable takes in a loop. They are kept as hints, and the model is compiled
//! again until an attempt learns nothing new.

mod arrays;
mod assignments;
mod attributes;
mod boxes;
mod builtins;
mod calls;
mod comparisons;
mod constants;
mod contents;
mod control;
mod copies;
mod dicts;
mod draws;
mod expressions;
mod generators;
mod handlers;
mod hints;
mod identity;
mod items;
mod iteration;
mod iterators;
mod library_calls;
mod listed;
mod lists;
mod loaded;
mod loops;
mod math;
mod merge;
mod methods;
mod numpy;
mod objects;
mod operators;
mod origins;
mod outputs;
mod pooled_lists;
mod pools;
mod recursion;
mod rows;
mod search;
mod sets;
mod sorting;
mod specials;
mod statements;
mod symbol;
mod tables;
mod tabulate;
mod text;
mod types;
mod variables;
mod weights;

use super::builder::{Builder, Mask};
use super::ir::{FALSE, Ir, ListId, Operand, SharedTables, TRUE};
use super::program::Legend;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::plan::{Layout, Plan};
use crate::model::reference::{Host, Machine, Memory, Value};
use hints::Hints;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use symbol::Symbol;

const MOST_ATTEMPTS: usize = 100;
/// The work that all attempts may do, in expressions and operations, and what each byte of source adds to that.
const MOST_WORK: usize = 2_000_000;
const WORK_FOR_A_BYTE: usize = 8;
/// The most steps that the reference may spend on one constant.
const STEPS_FOR_A_CONSTANT: u64 = 1_000_000;

/// Names a variable, loop or list alike in every attempt: a hash of its place and of the calls that lead there.
type Key = u64;

/// No trial on the tape gets past this point. Those that reach it are handed back.
struct Unreached;

type Step<T = ()> = Result<T, Unreached>;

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
    /// The last place in the model's own files, which `span` is not while a library's code is inlined.
    user_span: Span,
    /// A hash of the calls and unrolled passes that lead here.
    path: Key,
    keys_given: FxHashMap<Key, u32>,
    variables: variables::Variables,
    lists: lists::Lists,
    sizes: FxHashMap<ListId, arrays::Size>,
    origins: origins::Births,
    /// The objects whose fields are variables, by their origin.
    objects: FxHashMap<Key, objects::Made>,
    /// The lists that the pools are made of.
    columns: FxHashMap<Key, ListId>,
    /// The trial's copies of module-level values, by the address of the original.
    loaded: FxHashMap<usize, Symbol>,
    /// The tuples that have been read from a pool, by their address, each with its pool and row.
    rows_read: FxHashMap<usize, (Symbol, Key, Operand)>,
    tuple_depth: u32,
    /// Whether the next loop makes a tuple, and so has to be unrolled.
    is_making_tuple: bool,
    handlers: Vec<handlers::Handler>,
    repeating: Option<recursion::Repeating>,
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
    let host = Host { max_steps: STEPS_FOR_A_CONSTANT, ..plan.host(None, &|| false) };
    let mut machine = Machine::new(host, std::mem::take(memory));
    // A function would see the module-level values as they were before the trial, and might draw.
    machine.refuses_functions = true;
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
        if std::mem::take(&mut hints.forms_are_outdated) {
            hints.forms = hints::Forms::default();
        }
        if has_learnt && work_left > 0 {
            continue;
        }
        if declined.is_some() && work_left > 0 && !hints.long_texts.is_empty() && !hints.lists_texts {
            hints = Hints { lists_texts: true, long_texts: hints.long_texts, ..Hints::default() };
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
            user_span: Span::default(),
            path: 0,
            keys_given: FxHashMap::default(),
            variables: variables::Variables::default(),
            lists: lists::Lists::default(),
            sizes: FxHashMap::default(),
            origins: origins::Births::default(),
            objects: FxHashMap::default(),
            columns: FxHashMap::default(),
            loaded: FxHashMap::default(),
            rows_read: FxHashMap::default(),
            tuple_depth: 0,
            is_making_tuple: false,
            handlers: Vec::new(),
            repeating: None,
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
        self.open_pools();
        self.load_changed_constants()?;
        self.variables.frame = self.new_variables(module.slots);
        if let Some(global) = plan.parsed.function {
            let arguments: Vec<Value> = self.machine.memory.arguments.iter().map(|(_, value)| value.clone()).collect();
            let arguments: Vec<_> = arguments.into_iter().map(|value| self.known(value)).collect::<Step<_>>()?;
            let function = self.known(self.machine.memory.globals[global as usize].clone())?;
            let function = self.function(&function)?;
            let given = |(given, default): (Symbol, &Symbol)| given.bound().unwrap_or(default).clone();
            let mut inputs: Vec<Symbol> = arguments.into_iter().zip(&function.defaults).map(given).collect();
            let signature = &module.functions[function.number as usize].signature;
            inputs.extend(signature.takes_more.then(|| Symbol::tuple(Vec::new())));
            inputs.extend(signature.takes_any_name.then(|| self.dict_of(calls::Arguments::of([]))).transpose()?);
            return self.inline(&function, inputs);
        }
        self.returning(|this| {
            for (index, pinned) in &plan.script {
                this.variables.pinned.clone_from(pinned);
                this.statements(std::slice::from_ref(&module.statements[*index].statement))?;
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
            self.declined = Some(too_large().at(self.user_span));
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
        self.declined.get_or_insert_with(|| fault!("{what} cannot be vectorised").help(help).at(self.user_span));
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
