//! A model that is ready to run.

use super::definition::{Definition, Tier};
use super::diagnostic::{Diagnostic, Fallible, Fault};
use super::plan::{Layout, Parsed, Plan, Site};
use super::reference::Machine;
use super::vector::{self, Tape};
use std::sync::Arc;

/// A model with its settings. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Program(pub(super) Arc<Compiled>);

#[derive(Debug)]
pub(super) struct Compiled {
    pub plan: Plan,
    pub layout: Layout,
    pub tape: Option<Tape>,
    settings: Vec<(String, String)>,
    wanted: Tier,
    parameters: Vec<(String, serde_json::Value)>,
    notices: Vec<Diagnostic>,
}

impl Program {
    /// Reads a model, works out its module-level values and names its outputs.
    pub fn compile(definition: &Definition, tier: Tier) -> Result<Self, Box<Diagnostic>> {
        Self::new(&Arc::new(Parsed::new(definition, true)?), definition.settings.clone(), tier)
    }

    /// The same source with more settings. Its outputs and sites may differ.
    pub fn with_settings(&self, more: &[(String, String)]) -> Result<Self, Box<Diagnostic>> {
        Self::new(&self.0.plan.parsed, [&self.0.settings, more].concat(), self.0.wanted)
    }

    fn new(parsed: &Arc<Parsed>, settings: Vec<(String, String)>, wanted: Tier) -> Result<Self, Box<Diagnostic>> {
        let compiled = Compiled::new(parsed, settings, wanted);
        compiled.map(|compiled| Self(Arc::new(compiled))).map_err(|fault| Box::new(parsed.sources.diagnostic(fault)))
    }

    /// The trial function's name. A script or a snippet has none.
    pub fn function(&self) -> Option<&str> {
        self.0.plan.parsed.function.map(|global| self.0.plan.parsed.name(global))
    }

    /// The function's arguments, and then the other names that were set.
    pub fn parameters(&self) -> &[(String, serde_json::Value)] {
        &self.0.parameters
    }

    /// The names of the outputs.
    pub fn outputs(&self) -> &[String] {
        &self.0.layout.names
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
        if self.0.tape.is_some() { Tier::Vector } else { Tier::Reference }
    }
}

impl Compiled {
    fn new(parsed: &Arc<Parsed>, settings: Vec<(String, String)>, wanted: Tier) -> Fallible<Self> {
        let (mut plan, mut memory) = Plan::new(parsed, &settings)?;
        let mut notices: Vec<Fault> = std::mem::take(&mut plan.notices);
        let layout = Layout::new(&plan, &mut memory)?;
        let mut machine = Machine::new(plan.host(None, &|| false), memory);
        let parameters = plan.parameters(&mut machine);
        let tape =
            match (wanted != Tier::Reference).then(|| vector::compile(&plan, &layout, machine.memory)).transpose() {
                Ok(tape) => tape,
                Err(reason) if wanted == Tier::Vector => return Err(reason),
                Err(reason) => {
                    notices.push(
                        reason.reword(|reason| format!("{reason}, so the model runs on the slower reference tier")),
                    );
                    None
                }
            };
        let notices = notices.into_iter().map(|notice| parsed.sources.diagnostic(notice)).collect();
        Ok(Self { plan, layout, tape, settings, wanted, parameters, notices })
    }
}
