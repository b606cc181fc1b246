//! Rewrites a file so that one pass of one of its loops is an ordinary trial function.
//!
//! The new file has three parts: all that runs before the loop, the loop itself, and the function. The loop is never
//! run, so all that any of its passes could assign or change is unknown to the function, like the work of any statement
//! that is left out. A trial that ends without reading something unknown has thus done what it would do in any place in
//! the loop. That is the proof that the passes are independent and alike.

mod additions;
mod collectors;
mod display;
mod fills;
mod outline;
mod outputs;
mod pass;
mod route;
mod times;
mod trial;
mod values;

use super::bindings::Bindings;
use super::tree::{Purpose, Statement, StatementKind};
use super::{Lowering, Namespace, Part, STACK, parser, written};
use crate::mention::{FRESH_STATE, OUTPUT};
use crate::model::DiagnosticKind;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use outline::Outline;
use pass::Pass;
use route::{Action, Frame, Route, Step};
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};
use std::slice::from_ref;
use std::sync::Arc;

/// The loops after this many are found only by their line.
const MOST_LISTED: usize = 200;

/// The loop that the user asks for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The file's name.
    pub file: &'a str,
    pub line: usize,
    /// With none, the outputs are all that it collects.
    pub outputs: &'a [String],
    pub fresh_state: bool,
}

/// The loop whose pass is the trial.
#[derive(Clone, Debug, Default)]
pub struct OwnLoop {
    pub line: usize,
    pub header: Span,
    pub whole: Span,
    /// The function that it stands in, with the file's name, as in `game.py:main`.
    pub function: Option<String>,
    pub outputs: Vec<String>,
    /// The variables that it collects in, and those that tell its passes apart.
    pub collected: Vec<String>,
    pub index: Vec<String>,
    /// The variables that a pass assigns.
    pub assigned: Vec<String>,
    /// An output that is a sum, and that does not start at 0.
    pub head_start: Option<String>,
    /// About the most passes that the file has it make. It is 0 if the source does not show that.
    pub largest_count: f64,
    /// If it has one, there is no trial function.
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug)]
pub enum Refusal {
    /// Its passes are not meant as trials, so those of a loop inside it may be.
    NoTrials(Fault),
    Other(Fault),
}

/// A loop that could be chosen.
pub struct Listed {
    pub line: usize,
    /// The lines of the loops that it stands in, or that call its function.
    pub outer: Vec<usize>,
    /// Whether the file comes to it.
    pub is_called: bool,
    /// Whether it stands in a function that returns something, which may itself be the trial.
    pub gives_result: bool,
}

/// The name of the function that is written.
pub fn function_name() -> String {
    format!("{}pass", written::PREFIX)
}

/// Those that their lines stand for, in the order of the source.
pub fn list(file: Part<'_>) -> Fallible<Vec<Listed>> {
    stacker::maybe_grow(STACK / 2, STACK, || {
        let suite = parser::suite(file, true)?;
        let outline = Outline::new(file, &suite);
        let (called, loops) = (outline.called(), &outline.loops[..outline.loops.len().min(MOST_LISTED)]);
        let reached: Vec<_> =
            loops.iter().map(|found| outline.reached_from(outline.mentions_in(found.range))).collect();
        let mut listed = Vec::new();
        for found in loops {
            let line = outline.line(found.range.start());
            let is_called = |owner: Option<usize>| owner.is_none_or(|own| called.contains(&own));
            let holds = |(other, reached): &(&outline::Found<'_>, &std::collections::BTreeSet<usize>)| {
                let calls_it = found.owner.is_some_and(|own| reached.contains(&own) && other.owner != Some(own));
                other.range.contains_range(found.range)
                    || calls_it && (is_called(other.owner) || !is_called(found.owner))
            };
            let outer = loops.iter().zip(&reached).filter(holds).map(|(other, _)| outline.line(other.range.start()));
            if outline.loop_on(line).is_some_and(|own| own.range == found.range) {
                listed.push(Listed {
                    line,
                    outer: outer.filter(|&own| own != line).collect(),
                    is_called: is_called(found.owner),
                    gives_result: found.owner.is_some_and(|own| outline.functions[own].has_result()),
                });
            }
        }
        Ok(listed)
    })
}

/// Whether the function whose name stands at this place may lead to a call of itself.
pub(super) fn calls_itself(file: Part<'_>, suite: &[Stmt], name: TextRange) -> bool {
    let outline = Outline::new(file, suite);
    let own = outline.functions.iter().position(|function| function.node.name.range == name);
    own.is_some_and(|own| outline.reached_from(outline.mentions_in(outline.functions[own].node.range)).contains(&own))
}

impl OwnLoop {
    /// The way round a loop whose passes are no trials.
    pub fn as_one_trial(&self) -> String {
        let model = self.function.as_deref().unwrap_or("the script");
        format!("if the whole loop is one trial, run {model} with {}", OUTPUT.with("VARIABLE"))
    }

    /// The refusal for a trial that reads a variable which the loop may assign, or else one whose value it may change.
    pub fn dependence(&self, name: &str, is_assigned: bool) -> Fault {
        let is_among = |names: &[String]| names.iter().any(|own| own == name);
        let part = self.outputs.iter().find(|own| own.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')));
        let fault = match (is_assigned, part) {
            (_, Some(part)) => {
                let fault = fault!("the loop collects in `{part}`, so a pass can use nothing else of `{name}`");
                return fault.help("collect in a plain variable, and store that after the loop");
            }
            _ if is_among(&self.collected) => return self.reads_collected(name),
            _ if is_among(&self.index) => return self.uses_index(name),
            (true, _) => {
                fault!("the loop carries `{name}` from one pass to the next, so its passes are not independent")
            }
            (false, _) => fault!("the loop may change `{name}`, so a pass may depend on those before it"),
        };
        fault.help(format!(
            "if each pass is meant to start afresh, give `{name}` a new value at the top of the loop, or add {FRESH_STATE}\nor else: {}",
            self.as_one_trial()
        ))
    }

    fn reads_collected(&self, name: &str) -> Fault {
        fault!("a pass of the loop reads `{name}`, which the passes before it have added to").help(self.as_one_trial())
    }

    fn uses_index(&self, name: &str) -> Fault {
        fault!("a pass of the loop computes with its own `{name}`, so the passes are not alike")
            .help(self.as_one_trial())
    }
}

impl Lowering {
    /// Lowers the file as far as the loop, and then the function that plays one pass.
    pub(super) fn up_to_loop(&mut self, file: Part<'_>, suite: &[Stmt], wanted: &Wanted<'_>) -> Fallible<OwnLoop> {
        let outline = Outline::new(file, suite);
        let found = outline.loop_on(wanted.line).ok_or_else(|| no_loop(&outline, wanted.line))?;
        let (route, frame) = Route::to(&outline, &found)?;
        let mut pass = Pass::new(route, frame, found);
        let own = pass.finish(wanted);
        let (Route { frames, steps, .. }, top) = (pass.route, self.namespace.clone());
        let namespaces: Vec<Namespace> = frames.into_iter().map(|frame| self.namespace_of(frame)).collect();
        for Step { frame, action } in steps {
            (self.offset, self.namespace) = (file.start, namespaces[frame].clone());
            self.step(action, &namespaces);
        }
        self.namespace = top;
        Ok(own)
    }

    fn namespace_of(&self, Frame { bindings, owners }: Frame) -> Namespace {
        let Bindings { names, global_in_functions, foreign_star, .. } = &*self.namespace.bindings;
        let names = names.clone().into_iter().chain(self.beside.with_copies(bindings).names).collect();
        let (global_in_functions, foreign_star) = (global_in_functions.clone(), foreign_star.clone());
        let bindings = Arc::new(Bindings { names, global_in_functions, foreign_star, ..Bindings::default() });
        Namespace { bindings, frames: Arc::new(owners), ..self.namespace.clone() }
    }

    fn step(&mut self, action: Action, namespaces: &[Namespace]) {
        let (kind, range, purpose): (_, TextRange, _) = match action {
            Action::Run(statement) => return self.top_level(from_ref(&statement), self.offset),
            Action::Bind { name, value, from } => {
                let own = std::mem::replace(&mut self.namespace, namespaces[from].clone());
                let lowered = self.expression(&value);
                self.namespace = own;
                (self.assign_name(&name, lowered), value.range(), Purpose::SetUp)
            }
            Action::Missing { name, fault, .. } => {
                let lacking = self.foreign(&name, fault, super::tree::Access::Reads);
                (self.assign_name(&name, lacking), name.range, Purpose::SetUp)
            }
            Action::Skip { statements, range, purpose } => {
                statements.iter().for_each(|statement| self.run_imports(statement));
                let fault = fault!("this changes a value from one run of the loop to the next");
                let stop =
                    Statement { kind: StatementKind::Expression(self.refuse(range, fault)), span: self.span(range) };
                (StatementKind::Block([stop].into_iter().chain(self.block(&statements)).collect()), range, purpose)
            }
        };
        let top = self.finish_top(Statement { kind, span: self.span(range) });
        self.module.statements.push(super::tree::TopStatement { purpose, ..top });
    }
}

fn no_loop(outline: &Outline<'_>, line: usize) -> Fault {
    let mut lines: Vec<String> = outline.loops.iter().map(|own| outline.line(own.range.start()).to_string()).collect();
    lines.dedup();
    let help = match &lines[..] {
        [] => "the file has no `for`, `while` or list comprehension".into(),
        [only] => format!("the file has one on line {only}"),
        _ => format!("the file has them on lines {}", lines[..lines.len().min(30)].join(", ")),
    };
    fault!("no loop starts on line {line}").help(help).blame(DiagnosticKind::Setting)
}
