//! A model that is ready to run.

use super::columns::Role;
use super::definition::{Definition, Entry, MEANING, Tier};
use super::diagnostic::{Diagnostic, Fallible, Fault};
use super::plan::{Layout, Loops, Parsed, Plan, Site, with_loop};
use super::reference::Memory;
use super::tier_choice::TierChoice;
use super::vector::{Converted, SharedTables, VectorProgram};
use super::{Live, Player};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// The first [`MEANING`] under which a result could hold a series or a group.
const FIRST_WITH_SERIES: u32 = 3;

/// A model with its settings. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Program(pub(super) Arc<Compiled>, pub(super) Option<Arc<dyn Player>>);

#[derive(Debug)]
pub(super) struct Compiled {
    pub plan: Plan,
    pub layout: Layout,
    pub vector: Option<VectorProgram>,
    pub choice: TierChoice,
    shared: Arc<Shared>,
    definition: Arc<Definition>,
    /// Those that come after the definition's own.
    more_settings: Vec<(String, String)>,
    /// Why it can only be reported.
    refusal: Option<Box<Diagnostic>>,
    wanted: Tier,
    parameters: Vec<(String, serde_json::Value)>,
    notices: Vec<Diagnostic>,
}

/// What all the programs that are made from one have in common.
#[derive(Debug, Default)]
struct Shared {
    tables: Arc<SharedTables>,
    handed_back: AtomicU64,
}

/// What compiling one row of a sweep leaves for the next, so that large module-level values are gone through only once.
#[derive(Default)]
pub struct Leftovers(Option<SetUp>);

struct SetUp {
    plan: Plan,
    memory: Memory,
    /// How long the top-level statements took.
    time: Duration,
    converted: Option<Converted>,
}

impl Leftovers {
    fn set_up(&mut self, parsed: &Arc<Parsed>, settings: &[(String, String)]) -> Fallible<&mut SetUp> {
        let reused = self.0.take().filter(|last| Arc::ptr_eq(&last.plan.parsed, parsed)).and_then(|last| {
            let (plan, memory) = last.plan.with_other_numbers(last.memory, settings)?;
            Some(SetUp { plan, memory, ..last })
        });
        if let Some(reused) = reused {
            return Ok(self.0.insert(reused));
        }
        let start = Instant::now();
        let (plan, memory) = Plan::new(parsed, settings)?;
        Ok(self.0.insert(SetUp { plan, memory, time: start.elapsed(), converted: None }))
    }
}

impl Program {
    /// Reads a model, works out its module-level values and names its outputs.
    ///
    /// Where no function is named and the file has no usable one, its own loop is the trial, as [`Self::definition`] says.
    ///
    /// A saved run of an earlier meaning must open even if its model is now refused. Then it can only be reported.
    pub fn compile(definition: &Definition, tier: Tier) -> Result<Self, Box<Diagnostic>> {
        let refusal = match Self::as_defined(definition, tier) {
            Err(refusal) if definition.entry == Entry::Function(None) && definition.meaning == MEANING => refusal,
            compiled => return compiled,
        };
        let function = Parsed::new(definition, true).ok().and_then(|own| Some(own.name(own.function?) == "trial"));
        // The tier must not decide what the trial is.
        if function == Some(true) || tier == Tier::Vector && Self::as_defined(definition, Tier::Reference).is_ok() {
            return Err(refusal);
        }
        let loops = Loops::of(definition);
        let [line] = loops.qualifying()[..] else { return Err(loops.refusal(refusal, function.is_some())) };
        let mut program = Self::as_defined(&with_loop(definition, line), tier)?;
        Arc::get_mut(&mut program.0).into_iter().for_each(|compiled| compiled.notices.extend(loops.passed_over()));
        Ok(program)
    }

    fn as_defined(definition: &Definition, tier: Tier) -> Result<Self, Box<Diagnostic>> {
        if definition.source.live.as_ref().is_some_and(|live| live.python.is_some()) {
            let blank = Definition { entry: Entry::Snippet("0".into()), settings: Vec::new(), ..definition.clone() };
            let parsed = Arc::new(Parsed::new(&blank, false)?);
            let (plan, _) = Plan::new(&parsed, &[]).map_err(|fault| parsed.sources.diagnostic(fault))?;
            return Self::for_python(plan, &Arc::new(definition.clone()), None);
        }
        Self::new(
            Parsed::new(definition, true).map(Arc::new),
            &Arc::new(definition.clone()),
            Vec::new(),
            tier,
            &Arc::default(),
            &mut Leftovers::default(),
        )
    }

    /// What was compiled, with the loop if one was chosen.
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// The line of the loop whose pass is the trial.
    pub fn loop_line(&self) -> Option<usize> {
        self.0.plan.parsed.module.own_loop.as_ref().map(|own| own.line)
    }

    /// The same source with more settings. Its outputs and sites may differ.
    pub fn with_settings(&self, more: &[(String, String)], leftovers: &mut Leftovers) -> Result<Self, Box<Diagnostic>> {
        let Compiled { plan, definition, more_settings, wanted, refusal, shared, .. } = &*self.0;
        if self.needs_python() {
            return Self::for_python(plan.clone(), definition, Some(more));
        }
        let parsed = match refusal {
            Some(refusal) => Err(refusal.clone()),
            None if plan.parsed.can_take(more) => Ok(Arc::clone(&plan.parsed)),
            None => {
                let settings = [&definition.settings[..], more_settings, more].concat();
                Parsed::new(&Definition { settings, ..Definition::clone(definition) }, true).map(Arc::new)
            }
        };
        Self::new(parsed, definition, [more_settings, more].concat(), *wanted, shared, leftovers)
    }

    fn new(
        parsed: Result<Arc<Parsed>, Box<Diagnostic>>,
        definition: &Arc<Definition>,
        more_settings: Vec<(String, String)>,
        wanted: Tier,
        shared: &Arc<Shared>,
        leftovers: &mut Leftovers,
    ) -> Result<Self, Box<Diagnostic>> {
        if definition.meaning > MEANING {
            let message = "the model is from a later release, which may give it another meaning".into();
            return Err(Box::new(Diagnostic { message, ..Diagnostic::default() }));
        }
        // Nor may it be refused for a tier that once took it.
        let wanted = if definition.meaning < MEANING && wanted == Tier::Vector { Tier::Auto } else { wanted };
        let mut compile = |parsed: Arc<Parsed>, wanted| {
            let compiled = Compiled::new(&parsed, definition, more_settings.clone(), wanted, shared, leftovers);
            compiled.map_err(|fault| Box::new(parsed.sources.diagnostic(fault)))
        };
        let compiled = match parsed.and_then(|parsed| compile(parsed, wanted)) {
            Err(refusal) if definition.meaning < MEANING => {
                let unchecked =
                    Parsed::new(definition, false).and_then(|parsed| compile(parsed.into(), Tier::Reference));
                Compiled { refusal: Some(refusal.clone()), ..unchecked.map_err(|_| refusal)? }
            }
            compiled => compiled?,
        };
        Ok(Self(Arc::new(compiled), None))
    }

    /// A row of the `python` tier, or its first. The plan is blank, and serves only to take results apart.
    fn for_python(
        plan: Plan,
        definition: &Arc<Definition>,
        point: Option<&[(String, String)]>,
    ) -> Result<Self, Box<Diagnostic>> {
        let mut rows = definition.source.live.iter().flat_map(|live| &live.python).flat_map(|python| &python.rows);
        let row = rows.find(|row| point.is_none_or(|point| row.point == point));
        let row = row.ok_or_else(|| Diagnostic { message: "the model lacks a row".into(), ..Diagnostic::default() })?;
        let layout = Layout::of_form(&plan, &row.form.seen()).map_err(|fault| plan.parsed.sources.diagnostic(fault))?;
        let compiled = Compiled {
            plan,
            layout,
            vector: None,
            choice: TierChoice::new(Tier::Reference, Duration::ZERO),
            shared: Arc::default(),
            definition: Arc::clone(definition),
            more_settings: Vec::new(),
            refusal: None,
            wanted: Tier::Reference,
            parameters: row.parameters.clone(),
            notices: Vec::new(),
        };
        Ok(Self(Arc::new(compiled), None))
    }

    pub(super) fn live(&self) -> Option<&Live> {
        self.0.definition.source.live.as_ref()
    }

    pub(super) fn check_is_playable(&self) -> Result<(), Box<Diagnostic>> {
        if self.0.layout.is_outdated {
            let message =
                "the model's result is now a series in some trials, which it was not when it was saved".into();
            return Err(Box::new(Diagnostic { message, ..Diagnostic::default() }));
        }
        self.0.refusal.clone().map_or(Ok(()), Err)
    }

    pub(super) fn meaning(&self) -> u32 {
        self.0.definition.meaning
    }

    pub(super) fn has_moved_sites(&self) -> bool {
        self.0.plan.has_moved_sites
    }

    /// Runs the top-level statements on this thread, for the sake of what they meet.
    pub(super) fn set_up_again(&self) {
        drop(self.0.plan.set_up(&|| false));
    }

    /// The trial function's name. A script, a loop or a snippet has none.
    pub fn function(&self) -> Option<&str> {
        if let Some(live) = self.live() {
            return Some(&live.name);
        }
        self.0.plan.parsed.function.filter(|_| self.loop_line().is_none()).map(|global| self.0.plan.parsed.name(global))
    }

    /// The function's arguments, and then the other names that were set.
    pub fn parameters(&self) -> &[(String, serde_json::Value)] {
        &self.0.parameters
    }

    /// The names of the outputs.
    pub fn outputs(&self) -> &[String] {
        &self.0.layout.names
    }

    /// How each output is tallied.
    pub fn roles(&self) -> &[Role] {
        &self.0.layout.roles
    }

    /// The points of all its series, as far as a few trials show.
    pub fn usual_points(&self) -> usize {
        self.0.layout.usual_points
    }

    /// Whether its outputs are such as release 1.0 could tally.
    pub fn has_plain_outputs(&self) -> bool {
        self.0.layout.is_flat() && !self.roles().contains(&Role::Minor)
    }

    /// For each site, whether a helper or a loop comes to it several times in a trial.
    pub fn repeated_sites(&self) -> Vec<bool> {
        self.0.plan.repeated_sites()
    }

    /// The draw calls that the model can reach, in the order of the source.
    pub fn sites(&self) -> &[Site] {
        &self.0.plan.sites
    }

    /// What the user should know before the run.
    pub fn notices(&self) -> &[Diagnostic] {
        &self.0.notices
    }

    /// Why each statement of a script that would print is left out of its transcript.
    pub fn missing_prints(&self) -> Vec<Diagnostic> {
        let plan = &self.0.plan;
        plan.missing_prints.iter().map(|fault| plan.parsed.sources.diagnostic(fault.clone())).collect()
    }

    /// The tier that runs it.
    pub fn tier(&self) -> Tier {
        if self.0.vector.is_some() { Tier::Vector } else { Tier::Reference }
    }

    /// How often the vector tier has left a trial to the reference, in this program and all that share its source.
    pub fn handed_back(&self) -> u64 {
        self.0.shared.handed_back.load(Ordering::Relaxed)
    }

    pub(super) fn count_handed_back(&self, trials: usize) {
        self.0.shared.handed_back.fetch_add(trials as u64, Ordering::Relaxed);
    }

    /// What the vector tier runs, as text.
    pub fn listing(&self) -> Option<String> {
        self.0.vector.as_ref().map(VectorProgram::listing)
    }
}

impl Compiled {
    fn new(
        parsed: &Arc<Parsed>,
        definition: &Arc<Definition>,
        more_settings: Vec<(String, String)>,
        wanted: Tier,
        shared: &Arc<Shared>,
        leftovers: &mut Leftovers,
    ) -> Fallible<Self> {
        let settings = [&definition.settings[..], &more_settings].concat();
        let SetUp { plan, memory, time, converted } = leftovers.set_up(parsed, &settings)?;
        let mut plan = plan.clone();
        let mut notices: Vec<Fault> = std::mem::take(&mut plan.notices);
        let layout = Layout::new(&plan, memory, definition.meaning < FIRST_WITH_SERIES)?;
        let parameters = plan.parameters(memory);
        let vector =
            (wanted != Tier::Reference).then(|| VectorProgram::new(&plan, &layout, memory, converted, &shared.tables));
        let vector = match vector.transpose() {
            Ok(vector) => vector,
            Err(reason) if wanted == Tier::Vector => return Err(reason),
            Err(reason) => {
                notices
                    .push(reason.reword(|reason| format!("{reason}, so the model runs on the slower reference tier")));
                None
            }
        };
        let notices = notices.into_iter().map(|notice| parsed.sources.diagnostic(notice)).collect();
        Ok(Self {
            plan,
            layout,
            vector,
            choice: TierChoice::new(wanted, *time),
            shared: Arc::clone(shared),
            definition: Arc::clone(definition),
            more_settings,
            refusal: None,
            wanted,
            parameters,
            notices,
        })
    }
}
