//! Decides what to run of a source: the trial, the top-level statements that set it up, and the settings.

mod effects;
mod entry;
mod layout;
mod literal;
mod needs;
mod run;
mod script;

pub(super) use layout::{Form, Layout};

use super::definition::{Definition, Entry, MAX_SOURCE_BYTES};
use super::diagnostic::{Diagnostic, DiagnosticKind, Fallible, Fault, Sources, Span, fault, listed, shortened};
use super::syntax::tree::{ExpressionKind, Function, Module, StatementKind};
use super::syntax::{self, Part, Uses};
use effects::Effects;
use indexmap::IndexMap;
use literal::Literal;
use needs::Needs;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A definition that has been read. Its settings play no part yet.
#[derive(Debug)]
pub(super) struct Parsed {
    pub module: Module,
    pub sources: Sources,
    pub max_steps: u64,
    /// The global that holds the trial function.
    pub function: Option<u32>,
    /// The globals that a script reports.
    pub reported: Vec<u32>,
    /// The statements from this one on belong to the trial: all of a script, or a snippet.
    first_of_trial: usize,
}

/// One draw call in the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// The variable that it is assigned to, or else the function that draws.
    pub name: String,
    /// Its line, from 1.
    pub line: usize,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub parsed: Arc<Parsed>,
    /// The statements that run once, each with the global that it is needed for.
    set_up: BTreeMap<usize, u32>,
    /// The statements that run in each trial, each with the globals that `--set` keeps it from assigning.
    pub script: Vec<(usize, Vec<u32>)>,
    arguments: Vec<(String, Literal)>,
    pinned: IndexMap<u32, Literal>,
    /// The number of each of the module's sites, if the model can reach it.
    pub site_numbers: Vec<Option<u32>>,
    pub sites: Vec<Site>,
    pub notices: Vec<Fault>,
}

impl Parsed {
    pub fn new(definition: &Definition) -> Result<Self, Box<Diagnostic>> {
        let mut sources = Sources::default();
        match Self::read(definition, &mut sources) {
            Ok(parsed) => Ok(Self { sources, ..parsed }),
            Err(fault) => Err(Box::new(sources.diagnostic(fault))),
        }
    }

    fn read(Definition { source, entry, max_steps, .. }: &Definition, sources: &mut Sources) -> Fallible<Self> {
        let snippet = if let Entry::Snippet(code) = entry { Some(code.trim()) } else { None };
        if source.text.len().max(snippet.map_or(0, str::len)) > MAX_SOURCE_BYTES {
            return Err(fault!("a model can have at most 1 MB of source").help("keep only what the trial needs"));
        }
        let file = Part { text: &source.text, start: sources.add(&source.name, &source.text) };
        let snippet = snippet.map(|text| Part { text, start: sources.add("<eval>", text) });
        let (module, from_file) = syntax::parse(file, snippet)?;
        let (function, reported, first_of_trial) = match entry {
            Entry::Function(name) => (Some(entry::find(&module, name.as_deref())?), Vec::new(), from_file),
            Entry::Script(names) => (None, script::reported(&module, names)?, 0),
            Entry::Snippet(_) => {
                script::check_snippet(&module.statements[from_file..]).map(|()| (None, Vec::new(), from_file))?
            }
        };
        Ok(Self { module, sources: Sources::default(), max_steps: *max_steps, function, reported, first_of_trial })
    }

    pub fn name(&self, global: u32) -> &str {
        &self.module.globals[global as usize].name
    }

    /// The trial function, and the statement that defines it.
    fn definition(&self) -> Option<(usize, &Function)> {
        entry::functions(&self.module).get(&self.function?).copied()
    }

    /// The globals that a trial reads or reports itself.
    fn roots(&self) -> Vec<(u32, Option<Span>)> {
        let snippet = self.module.statements[self.first_of_trial..].iter().filter(|_| self.reported.is_empty());
        let reads = snippet.flat_map(|top| top.now.reads.iter().chain(&top.later.reads));
        let named = self.function.iter().chain(&self.reported).map(|&global| (global, None));
        named.chain(reads.map(|(&global, &span)| (global, Some(span)))).collect()
    }

    /// What the source writes for a parameter's default, or else for a global's first value.
    fn written_value(&self, name: &str) -> Option<&ExpressionKind> {
        let value = |index: usize| match &self.module.statements[index].statement.kind {
            StatementKind::Assign(_, value) => Some(&value.kind),
            _ => None,
        };
        if let Some((index, function)) = self.definition()
            && let Some(parameter) = function.signature.names().position(|own| own == name)
            && let Some(ExpressionKind::Function(_, defaults)) = value(index)
        {
            return defaults[parameter].as_ref().map(|default| &default.kind);
        }
        let global = self.module.globals.iter().position(|global| global.name == name)? as u32;
        value(self.module.statements.iter().position(|top| top.now.binds.contains_key(&global))?)
    }
}

impl Plan {
    pub fn new(parsed: &Arc<Parsed>, settings: &[(String, String)]) -> Fallible<Self> {
        let (module, is_script) = (&parsed.module, !parsed.reported.is_empty());
        let considered = if is_script { module.statements.len() } else { parsed.first_of_trial };
        let effects = Effects::new(&module.statements[..considered], module.globals.len(), parsed.function)?;
        let mut plan = Self {
            parsed: Arc::clone(parsed),
            set_up: BTreeMap::new(),
            script: Vec::new(),
            arguments: Vec::new(),
            pinned: IndexMap::new(),
            site_numbers: vec![None; module.sites.len()],
            sites: Vec::new(),
            notices: Vec::new(),
        };
        let roots = plan.take_settings(&effects, settings).map_err(|fault| fault.blame(DiagnosticKind::Setting))?;
        let replaced = script::first_assignments(parsed, plan.pinned.keys().copied())?;
        let is_set = |index, global| {
            if is_script { replaced.contains(&(index, global)) } else { plan.pinned.contains_key(&global) }
        };
        let needs = Needs::of(&effects, roots, is_set)?;
        plan.script = script::statements(parsed, &effects, &needs, &replaced)?;
        if !is_script {
            plan.set_up = needs.statements.clone();
        }
        plan.check(&needs)?;
        plan.number_sites();
        Ok(plan)
    }

    /// Sorts the settings into arguments and globals. Gives the globals that the trial then starts from.
    fn take_settings(
        &mut self,
        effects: &Effects<'_>,
        settings: &[(String, String)],
    ) -> Fallible<Vec<(u32, Option<Span>)>> {
        let parsed = &*self.parsed;
        let (functions, function) =
            (entry::functions(&parsed.module), parsed.definition().map(|(_, function)| function));
        let parameters: Vec<&str> = function.into_iter().flat_map(|function| function.signature.names()).collect();
        let (mut roots, mut values) = (parsed.roots(), IndexMap::new());
        for (name, text) in settings {
            // Where the source has a string, a bare word is one too, even if a function has that name.
            let written = parsed.written_value(name);
            let is_text = matches!(written, Some(ExpressionKind::Text(_)));
            let function =
                |word: &str| functions.keys().copied().find(|&global| !is_text && parsed.name(global) == word);
            let value = Literal::parse(text, function)
                .map_err(|fault| fault.reword(|cause| format!("--set {}: {cause}", shortened(name))))?;
            let was_number =
                matches!(written, Some(ExpressionKind::Bool(_) | ExpressionKind::Int(_) | ExpressionKind::Float(_)));
            if was_number && value == Literal::Text(text.trim().into()) {
                let fault = fault!(
                    "`{name}` is set to the string \"{}\", where the model has a bool or a number",
                    shortened(text)
                );
                self.notices.push(fault.help("any word counts as true in an `if`; write true, false or a number"));
            }
            values.insert(name, value);
        }
        roots.extend(
            values
                .values()
                .filter_map(|value| if let Literal::Function(global) = value { Some((*global, None)) } else { None }),
        );
        // A script runs whole, so all of its variables count.
        let mut globals: Vec<u32> = Needs::of(effects, roots.clone(), |_, _| false)?.globals.into_keys().collect();
        globals.extend(parsed.module.statements[parsed.first_of_trial..].iter().flat_map(|top| top.now.binds.keys()));
        globals.sort_unstable();
        globals.dedup();
        let names = globals.iter().filter(|global| !functions.contains_key(*global)).map(|&global| parsed.name(global));
        let names = parameters.iter().copied().chain(names.filter(|name| !parameters.contains(name)));
        let there_are = || match listed(names.clone()) {
            names if names.is_empty() => "it has no parameter or module-level value to set".into(),
            names => format!("it has {names}"),
        };
        for (name, value) in values {
            if parameters.contains(&name.as_str()) {
                self.arguments.push((name.clone(), value));
            } else if let Some(&global) =
                globals.iter().find(|&&global| parsed.name(global) == name && Some(global) != parsed.function)
            {
                self.pinned.insert(global, value);
            } else {
                let fault = fault!("the model uses no value named `{}`", shortened(name)).suggest(name, names.clone());
                let help = fault.advice().map_or_else(there_are, |advice| format!("{advice} In all, {}", there_are()));
                return Err(fault.help(help));
            }
        }
        let required =
            function.into_iter().flat_map(|function| &function.signature.parameters).filter(|(_, optional)| !optional);
        let missing: Vec<&str> = required
            .map(|(name, _)| &**name)
            .filter(|name| self.arguments.iter().all(|(own, _)| own != name))
            .collect();
        if let Some(function) = function.filter(|_| !missing.is_empty()) {
            let options: Vec<String> = missing.iter().take(8).map(|name| format!("--set {name}=VALUE")).collect();
            let fault = fault!("`{}` needs a value for {}", function.name, listed(missing)).at(function.span);
            return Err(fault.help(format!("add {}; {}", options.join(" "), there_are())));
        }
        Ok(roots)
    }

    /// The place that stands for the trial's result.
    pub fn result_span(&self) -> Span {
        let function = self.parsed.definition().and_then(|(_, function)| Some(entry::returned(function).last()?.span));
        let last = self.script.last().map(|(index, _)| self.parsed.module.statements[*index].statement.span);
        function.or(last).unwrap_or_default()
    }

    /// What the statements that run use, both at once and in their functions.
    fn uses(&self) -> impl Iterator<Item = &Uses> {
        let statements = self.set_up.keys().chain(self.script.iter().map(|(index, _)| index));
        statements.map(|&index| &self.parsed.module.statements[index]).flat_map(|top| [&top.now, &top.later])
    }

    /// Refuses what the language lacks, and names that are defined nowhere.
    fn check(&self, needs: &Needs) -> Fallible {
        let module = &self.parsed.module;
        for (&index, &global) in &self.set_up {
            if let Some(refusal) = &module.statements[index].now.refusal {
                return Err(self.in_set_up(refusal.clone(), index, global));
            }
        }
        if let Some(refusal) = self.uses().find_map(|uses| uses.refusal.as_ref()) {
            return Err(refusal.clone());
        }
        let is_undefined =
            |global: &u32| !module.globals[*global as usize].is_bound && !self.pinned.contains_key(global);
        match needs.globals.iter().filter(|(global, _)| is_undefined(global)).min_by_key(|(_, span)| **span) {
            Some((&global, &span)) => {
                Err(syntax::undefined(module, self.parsed.name(global), span.unwrap_or_default()))
            }
            None => Ok(()),
        }
    }

    /// Adds the way round a module-level value that cannot be worked out.
    fn in_set_up(&self, fault: Fault, statement: usize, global: u32) -> Fault {
        let (name, top) = (self.parsed.name(global), &self.parsed.module.statements[statement]);
        let module = &self.parsed.module;
        if module.globals[global as usize].is_class || entry::functions(module).contains_key(&global) {
            return fault.at(top.statement.span);
        }
        let line = self.parsed.sources.line(top.statement.span);
        let way_round =
            format!("the model needs `{name}`, which line {line} sets or changes; give it with --set {name}=VALUE");
        let help = fault.advice().map_or(way_round.clone(), |advice| format!("{way_round}\nor else: {advice}"));
        fault.help(help).at(top.statement.span)
    }

    fn number_sites(&mut self) {
        let parsed = Arc::clone(&self.parsed);
        let mut sites: Vec<u32> = self.uses().flat_map(|uses| uses.sites.iter().copied()).collect();
        sites.sort_by_key(|&site| parsed.module.sites[site as usize].span);
        for (number, site) in (0..).zip(sites) {
            self.site_numbers[site as usize] = Some(number);
            let site = &parsed.module.sites[site as usize];
            self.sites.push(Site { name: site.name.clone(), line: parsed.sources.line(site.span) });
        }
        // A seed at the top level is not among the statements that run, but its writer expects it to count.
        let seeds = parsed.module.statements.iter().map(|top| &top.now).chain(self.uses()).flat_map(|uses| &uses.seeds);
        let seed = seeds.min().map(|&span| fault!("a seed in the model has no effect").help("use --seed").at(span));
        self.notices.extend(seed);
        if self.sites.is_empty() {
            let fault = fault!("the model draws no random numbers, so every trial is the same");
            let fault = fault.help("draw inside the trial, for example with random.random()");
            self.notices.push(parsed.definition().map_or(fault.clone(), |(_, function)| fault.at(function.span)));
        }
    }
}
