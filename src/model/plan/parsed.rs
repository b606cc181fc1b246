//! A definition that has been read. Its settings play no part yet.

use super::caller::{self, Target};
use super::literal::Literal;
use super::{entry, script, selection};
use crate::model::definition::{Definition, Entry, ImportedFile, MAX_SOURCE_BYTES};
use crate::model::diagnostic::{Diagnostic, Fallible, Sources, Span, fault};
use crate::model::syntax::loops::{self, Refusal, Wanted};
use crate::model::syntax::selection::Selection;
use crate::model::syntax::tree::{ExpressionKind, Function, Module, StatementKind};
use crate::model::syntax::{self, Part, Texts};
use std::sync::atomic::{AtomicU64, Ordering};

/// The rows of a sweep after this many get a hundredth of the trials and steps that probe for carried state.
const THOROUGH_ROWS: u64 = 16;

#[derive(Debug)]
pub struct Parsed {
    pub module: Module,
    pub sources: Sources,
    pub max_steps: u64,
    /// The global that holds the trial function.
    pub function: Option<u32>,
    called: Option<Called>,
    /// The globals that a script reports.
    pub reported: Vec<u32>,
    /// The names of the outputs, if the trial has been rewritten to return a tuple of them.
    pub(super) outputs: Vec<String>,
    /// The statements from this one on belong to the trial: all of a script, or a snippet.
    pub(super) first_of_trial: usize,
    pub(super) fresh_state: bool,
    /// False if only the names of its outputs and inputs are wanted, and so nothing need be refused.
    pub(super) is_checked: bool,
    /// How many of its settings have been tried for state that carries over.
    probes: AtomicU64,
}

/// The method or decorated function for which a trial function has been written.
#[derive(Debug)]
struct Called {
    name: String,
    function: u32,
    /// Its own and those of `__init__`.
    parameters: Vec<String>,
    /// The names that were set, which decide the written function's parameters.
    set_names: Vec<String>,
}

impl Parsed {
    pub fn new(definition: &Definition, is_checked: bool) -> Result<Self, Box<Diagnostic>> {
        let parsed = Self::with_any_loop(definition, is_checked)?;
        match parsed.module.own_loop.as_ref().and_then(|own| own.refusal.clone()) {
            Some(Refusal::NoTrials(fault) | Refusal::Other(fault)) => Err(Box::new(parsed.sources.diagnostic(fault))),
            None => Ok(parsed),
        }
    }

    /// A loop that is refused is no error here, but it has no trial function.
    pub(super) fn with_any_loop(definition: &Definition, is_checked: bool) -> Result<Self, Box<Diagnostic>> {
        let selection = match &definition.entry {
            Entry::Selection { function, outputs } => Some(selection::find(definition, function, outputs)?),
            _ => None,
        };
        let mut sources = Sources::default();
        match Self::read(definition, selection.as_ref(), is_checked, &mut sources) {
            Ok(parsed) => Ok(Self { sources, ..parsed }),
            Err(fault) => Err(Box::new(sources.diagnostic(fault))),
        }
    }

    fn read(
        definition: &Definition,
        selection: Option<&Selection>,
        is_checked: bool,
        sources: &mut Sources,
    ) -> Fallible<Self> {
        let Definition { source, entry, settings, max_steps, fresh_state, .. } = definition;
        let snippet = if let Entry::Snippet(code) = entry { Some(code.trim()) } else { None };
        let imported: usize = source.imports.iter().map(|file| file.text.len()).sum();
        if (source.text.len() + imported).max(snippet.map_or(0, str::len)) > MAX_SOURCE_BYTES {
            return Err(fault!("a model can have at most 1 MB of source").help("keep only what the trial needs"));
        }
        let file = Part { text: &source.text, start: sources.add(&source.name, &source.text) };
        let snippet = snippet.map(|text| Part { text, start: sources.add("<eval>", text) });
        let folder = &source.name[..source.name.rfind(['/', '\\']).map_or(0, |end| end + 1)];
        let mut beside = Vec::new();
        for ImportedFile { path, text } in &source.imports {
            beside.push((path.as_str(), Part { text, start: sources.add(&format!("{folder}{path}"), text) }));
        }
        let values = settings.iter().map(|(_, text)| text.trim()).filter(|text| Literal::may_be_expression(text));
        let values = values.map(|text| Part { text, start: sources.add("<value>", text) }).collect();
        let (name, own_loop, mut outputs) = match entry {
            Entry::Function(name) => (Some(name.as_deref()), None, Vec::new()),
            Entry::Selection { function, outputs } => (Some(Some(function.as_str())), None, outputs.clone()),
            Entry::Loop { line, outputs } => (
                None,
                Some(Wanted { file: &source.name, line: *line, outputs, fresh_state: *fresh_state }),
                outputs.clone(),
            ),
            Entry::Script(_) | Entry::Snippet(_) => (None, None, Vec::new()),
        };
        script::check_are_distinct(&outputs)?;
        let texts = Texts { file, snippet, beside, values, caller: None, own_loop, selection };
        let (mut module, mut from_file) = syntax::parse(texts.clone(), is_checked)?;
        sources.origins.clone_from(&module.origins);
        let mut called = None;
        if let Some(name) = name
            && let Some(target) = Target::find(&module, name)?
        {
            let text = target.caller(&module, sources, settings);
            let (parameters, name) = (target.parameters(&module), target.name);
            let caller = Some(Part { text: &text, start: sources.add(&format!("<{name}>"), &text) });
            (module, from_file) = syntax::parse(Texts { caller, ..texts }, is_checked)?;
            sources.origins.clone_from(&module.origins);
            let function = Target::find(&module, Some(&name))?.map(|target| target.callee.function);
            let set_names = settings.iter().map(|(name, _)| name.clone()).collect();
            called = function.map(|function| Called { name, function, parameters, set_names });
        }
        let (function, reported, first_of_trial) = match entry {
            _ if let Some(Called { name, .. }) = &called => {
                // From here on it goes by the name that the user knows.
                let global = entry::find(&module, Some(caller::NAME))?;
                module.globals[global as usize].name.clone_from(name);
                module
                    .functions
                    .iter_mut()
                    .filter(|own| own.name == caller::NAME)
                    .for_each(|own| own.name.clone_from(name));
                (Some(global), Vec::new(), from_file)
            }
            Entry::Function(_) | Entry::Selection { .. } => {
                (Some(entry::find(&module, name.flatten())?), Vec::new(), from_file)
            }
            Entry::Loop { .. } => {
                outputs = module.own_loop.iter().flat_map(|own| own.outputs.clone()).collect();
                (module.global_named(&loops::function_name()), Vec::new(), from_file)
            }
            Entry::Script(names) => (None, script::reported(&module, names)?, module.first_of_file),
            Entry::Snippet(_) => {
                script::check_snippet(&module.statements[from_file..]).map(|()| (None, Vec::new(), from_file))?
            }
        };
        sources.live.clone_from(&source.live);
        source.live.iter().flat_map(|live| &live.data).for_each(|numbers| module.give(numbers));
        Ok(Self {
            module,
            sources: Sources::default(),
            max_steps: *max_steps,
            function,
            called,
            reported,
            outputs,
            first_of_trial,
            fresh_state: *fresh_state,
            is_checked,
            probes: AtomicU64::new(0),
        })
    }

    /// What to divide the effort of a probe by. It counts the call as one row of a sweep.
    pub(super) fn share_of_probes(&self) -> u64 {
        if self.probes.fetch_add(1, Ordering::Relaxed) < THOROUGH_ROWS { 1 } else { 100 }
    }

    pub fn name(&self, global: u32) -> &str {
        self.module.name(global)
    }

    /// The global that works out this value of `--set`, if it is an expression.
    pub(super) fn expression(&self, text: &str) -> Option<u32> {
        self.module.values.iter().copied().find(|&global| self.name(global) == text)
    }

    /// Whether these settings need nothing that was not read with it.
    pub fn can_take(&self, settings: &[(String, String)]) -> bool {
        let mut texts = settings.iter().map(|(_, text)| text.trim());
        texts.all(|text| !Literal::may_be_expression(text) || self.expression(text).is_some())
            && self.called.as_ref().is_none_or(|own| settings.iter().all(|(name, _)| own.set_names.contains(name)))
    }

    /// The first statement that assigns a global.
    pub(super) fn first_binder(&self, global: u32) -> Option<usize> {
        self.module.statements.iter().position(|top| top.now.binds.contains_key(&global))
    }

    /// The place of a top-level statement.
    pub(super) fn span(&self, statement: usize) -> Span {
        self.module.statements[statement].statement.span
    }

    /// The trial function, and the statement that defines it.
    pub(super) fn definition(&self) -> Option<(usize, &Function)> {
        entry::functions(&self.module).get(&self.function?).copied()
    }

    /// The parameters that can be set.
    pub(super) fn parameters(&self) -> Vec<&str> {
        match &self.called {
            Some(called) => called.parameters.iter().map(String::as_str).collect(),
            None => self.definition().into_iter().flat_map(|(_, function)| function.signature.names()).collect(),
        }
    }

    /// The trial as the user wrote it, which may be a method.
    pub(super) fn written_trial(&self) -> Option<&Function> {
        let called = self.called.as_ref().map(|called| &self.module.functions[called.function as usize]);
        called.or_else(|| Some(self.definition()?.1))
    }

    /// The numbers of the functions that have had the trial's name, the trial's own last.
    pub(super) fn trial_functions(&self) -> Vec<u32> {
        let has_the_name = |assigned: Vec<u32>| self.function.is_some_and(|global| assigned.contains(&global));
        let statements = self.module.statements.iter().map(|top| &top.statement);
        let named = statements.filter(|own| has_the_name(own.assigned())).filter_map(entry::defined_by);
        named.chain(self.called.as_ref().map(|called| called.function)).collect()
    }

    /// The globals that a function or a snippet reads itself, each with a place that does. A script makes its own,
    /// but for those of the libraries.
    pub(super) fn roots(&self) -> Vec<(u32, Span)> {
        let statements = self.module.statements[self.first_of_trial..].iter();
        let reads = statements.flat_map(|top| top.now.reads.iter().chain(&top.later.reads));
        let is_set_up = |global: u32| self.reported.is_empty() || self.module.globals[global as usize].is_library;
        let reads = reads.filter(|&(&global, _)| is_set_up(global));
        let function = self.function.map(|global| (global, Span::default()));
        function.into_iter().chain(reads.map(|(&global, &span)| (global, span))).collect()
    }

    /// What the source writes for a parameter's default, or else for a global's first value.
    pub(super) fn written_value(&self, name: &str) -> Option<&ExpressionKind> {
        let value = |index: usize| match &self.module.statements[index].statement.kind {
            StatementKind::Assign(_, value) => Some(&value.kind),
            _ => None,
        };
        if let Some((index, function)) = self.definition()
            && let Some(parameter) = function.signature.names().position(|own| own == name)
        {
            let ExpressionKind::Function(_, defaults) = value(index)? else { return None };
            return defaults[parameter].as_ref().map(|default| &default.kind);
        }
        let global = self.module.global_named(name)?;
        value(self.first_binder(global)?)
    }
}
