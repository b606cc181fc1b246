//! Decides what to run of a source: the trial, the top-level statements that set it up, and the settings.

mod caller;
mod carried;
mod coverage;
mod effects;
mod entry;
mod forms;
mod lacking;
mod layout;
mod lengths;
mod literal;
mod loop_choice;
mod methods;
mod needs;
mod parsed;
mod passes;
mod pins;
mod repeats;
mod results;
mod reworks;
mod run;
mod script;
mod selection;
mod set_up;
mod settings;
mod unknown;

pub(super) use forms::Seen;
pub(super) use layout::{Form, Layout, Part, too_many_points};
pub(super) use loop_choice::{Loops, with_loop};
pub(super) use parsed::Parsed;

use super::diagnostic::{Fallible, Fault, fault};
use super::reference::Memory;
use super::syntax::Uses;
use crate::mention::SEED;
use needs::Reached;
use set_up::Survey;
use settings::Settings;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// One draw call in the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// The variable that it is assigned to, or else the function that draws.
    pub name: String,
    /// Its line, from 1.
    pub line: usize,
}

/// A top-level statement, with the globals that `--set` keeps it from assigning.
type Step = (usize, Vec<u32>);

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub parsed: Arc<Parsed>,
    settings: Settings,
    /// The statements that run once.
    set_up: Vec<Step>,
    /// The statements that run in each trial.
    pub script: Vec<Step>,
    /// The globals that the trial can read and that have a known value.
    kept: BTreeSet<u32>,
    /// The refusal for each global that the trial may use only after it has assigned it.
    unknown: BTreeMap<u32, Fault>,
    /// The number of each of the module's sites, if the model can reach it.
    pub site_numbers: Vec<Option<u32>>,
    pub sites: Vec<Site>,
    /// Whether the sites of a function that is set come after one that follows them in the source.
    pub has_moved_sites: bool,
    pub notices: Vec<Fault>,
    /// Why each statement of a script that would print is left out.
    pub missing_prints: Vec<Fault>,
    /// Whether checking it took trials, whose outcome depends on the arguments.
    was_probed: bool,
}

impl Plan {
    /// Gives the module-level values too.
    pub fn new(parsed: &Arc<Parsed>, settings: &[(String, String)]) -> Fallible<(Self, Memory)> {
        let mut notices = Vec::new();
        let settings = Settings::new(parsed, settings, &mut notices)?;
        let (mut survey, reached) = Survey::new(parsed, &settings)?;
        let needs = needs::of(parsed, &settings, &survey)?;
        settings
            .check_names(parsed, &needs.names.union(&reached.globals.keys().copied().collect()).copied().collect())?;
        let mut plan = Self {
            parsed: Arc::clone(parsed),
            set_up: std::mem::take(&mut survey.finished),
            script: Vec::new(),
            kept: reached.globals.keys().chain(settings.pinned.keys()).copied().collect(),
            unknown: survey.unknown.refusals(parsed, &reached),
            site_numbers: vec![None; parsed.module.sites.len()],
            sites: Vec::new(),
            has_moved_sites: false,
            notices,
            missing_prints: Vec::new(),
            was_probed: false,
            settings,
        };
        plan.kept.retain(|global| !plan.unknown.contains_key(global));
        (plan.script, plan.missing_prints) = script::statements(parsed, &plan.settings, &survey.memory)?;
        plan.unknown.extend(plan.undefined(&reached));
        let carriers = survey.unknown.0.iter().filter(|(_, cause)| cause.is_own_loop(parsed));
        let (carriers, shuffled) = (Vec::from_iter(carriers.map(|(global, _)| *global)), survey.shuffled.clone());
        let lacking = if parsed.is_checked { plan.lacking(&reached, &carriers) } else { Vec::new() };
        let certain = Vec::from_iter(plan.patches(&reached).into_iter().chain(survey.replayed_seed(parsed, &reached)));
        if parsed.is_checked && !certain.is_empty() {
            lacking::all_at_once([certain, lacking.clone()].concat())?;
        }
        plan.number_sites(&needs.statements, &reached);
        let finished = plan.finish(survey.into_memory());
        let mut memory = finished.map_err(|fault| lacking::all_at_once(lacking.clone()).err().unwrap_or(fault))?;
        if parsed.is_checked {
            let has_lacking = !lacking.is_empty();
            plan.check_is_unreached(lacking, &mut memory)?;
            passes::check(&plan, &carriers, &shuffled, &mut memory)?;
            results::check(&plan)?;
            plan.was_probed =
                carried::check(&plan, &reached, &mut memory)? || has_lacking || parsed.module.own_loop.is_some();
        }
        Ok((plan, memory))
    }

    /// Takes new settings, if they only give arguments other numbers. Then no check and no module-level value changes.
    pub fn with_other_numbers(mut self, mut memory: Memory, settings: &[(String, String)]) -> Option<(Self, Memory)> {
        let settings = Settings::new(&self.parsed, settings, &mut Vec::new()).ok().filter(|_| !self.was_probed)?;
        for (name, number) in settings.numbers_changed_from(&self.settings)? {
            memory.arguments.iter_mut().find(|(own, _)| own == name)?.1 = number;
        }
        self.settings = settings;
        Some((self, memory))
    }

    /// What the trial uses: its own statements, and the functions that it can reach.
    fn uses<'a>(&'a self, reached: &'a Reached) -> impl Iterator<Item = &'a Uses> {
        let statements = &self.parsed.module.statements;
        let own = self.script.iter().flat_map(|(index, _)| [&statements[*index].now, &statements[*index].later]);
        own.chain(reached.statements.iter().map(|&index| &statements[index].later))
    }

    /// In the order of the source. Those that only a function given by `--set` brings in come last, so that the others
    /// get the same numbers whichever function it is.
    fn number_sites(&mut self, set_up: &[BTreeSet<usize>; 2], reached: &Reached) {
        let parsed = Arc::clone(&self.parsed);
        let (module, script) = (&parsed.module, self.script.iter().map(|(index, _)| index));
        let sites_of = |&index: &usize| [&module.statements[index].now, &module.statements[index].later];
        let in_order = |sites: BTreeSet<u32>| {
            let mut sites = Vec::from_iter(sites);
            sites.sort_by_cached_key(|&site| parsed.sources.order(module.sites[site as usize].span));
            sites
        };
        let shared = set_up[0].iter().chain(script).flat_map(sites_of).flat_map(|uses| &uses.sites).copied().collect();
        let all = set_up[1].iter().flat_map(sites_of).chain(self.uses(reached)).flat_map(|uses| &uses.sites);
        let others = &all.chain(&reached.sites).copied().collect::<BTreeSet<u32>>() - &shared;
        let sites = [in_order(shared), in_order(others)].concat();
        self.has_moved_sites = !sites.is_sorted_by_key(|&site| module.sites[site as usize].span);
        for (number, site) in (0..).zip(sites) {
            self.site_numbers[site as usize] = Some(number);
            let site = &module.sites[site as usize];
            self.sites.push(Site { name: site.name.clone(), line: parsed.sources.line(site.span) });
        }
        // Wherever a seed stands in the file, its writer expects it to count.
        let seeds = module.statements.iter().flat_map(|top| top.now.seeds.iter().chain(&top.later.seeds));
        let seed =
            seeds.min().map(|&span| fault!("a seed in the model has no effect").help(format!("use {SEED}")).at(span));
        self.notices.extend(seed);
        if self.sites.is_empty() {
            let fault = fault!("the model draws no random numbers, so every trial is the same");
            let fault = fault.help("draw inside the trial, for example with random.random()");
            self.notices.push(parsed.written_trial().map_or(fault.clone(), |function| fault.at(function.span)));
        }
    }
}
