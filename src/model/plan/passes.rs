//! Refuses a loop whose passes depend on each other.
//!
//! All that the loop could assign or change is unknown to a trial, so one that reads any of it fails. Some trials are
//! played here, to refuse such a loop before the run. A list that is only ever shuffled keeps its items, and so stays
//! known. For that, the trials must not depend on the order that they find it in.

use super::{Parsed, Plan};
use crate::mention::{SEED, SET};
use crate::model::Draws;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::reference::{Host, Interruption, Machine, Memory, Value};

const MOST_TRIALS: u64 = 1_000;
/// The steps after which no further trial is started, and those after which one is given up.
const ENOUGH_STEPS: u64 = 200_000;
const MOST_STEPS: u64 = 5_000_000;

pub fn set_and_changed(name: &str) -> Fault {
    fault!("the loop assigns or changes `{name}`, so {SET} cannot give it")
        .help(format!("write `start_{name} = ...` before the loop, start each pass from that, and set it"))
}

/// Refuses two collectors that are one list or dict, as after `wins = losses = []`.
pub fn check_are_apart(parsed: &Parsed, collectors: &[u32], globals: &[Value]) -> Fallible {
    let mut seen = rustc_hash::FxHashMap::default();
    for &global in collectors.iter().filter(|&&global| globals[global as usize].can_change()) {
        if let Some(other) = seen.insert(globals[global as usize].identity(), global) {
            let fault = fault!(
                "the loop collects in `{}` and in `{}`, which are one object",
                parsed.name(other),
                parsed.name(global)
            );
            let at = parsed.module.own_loop.as_ref().map(|own| own.header).unwrap_or_default();
            return Err(fault.help("give each a list or a dict of its own").at(at));
        }
    }
    Ok(())
}

impl Parsed {
    /// Words the fault of a pass that reads one of its own variables before it has assigned it.
    pub(super) fn as_dependence(&self, fault: &Fault) -> Option<Fault> {
        let (own, span) = (self.module.own_loop.as_ref()?, fault.span()?);
        (own.whole.holds(span) && Machine::is_for_lack_of_value(fault))
            .then(|| self.sources.text(span))
            .filter(|&name| own.assigned.iter().any(|own| own == name))
            .map(|name| own.dependence(name, true).at(span))
    }
}

/// `carriers` are the globals that the loop made unknown, and `shuffled` the lists that it only shuffles.
pub fn check(plan: &Plan, carriers: &[u32], shuffled: &[Value], memory: &mut Memory) -> Fallible {
    let Some(own) = &plan.parsed.module.own_loop else { return Ok(()) };
    let draws = Draws::new(0, plan.sites.len());
    let host = Host { max_steps: plan.parsed.max_steps.min(MOST_STEPS), ..plan.host(Some(&draws), &|| false) };
    let mut machine = Machine::new(host, std::mem::take(memory));
    machine.is_probing = true;
    let (share, mut steps) = (plan.parsed.share_of_probes(), 0);
    for trial in 0..MOST_TRIALS / share {
        let mut has_seeded = false;
        let played = machine.trial(trial, |machine| {
            let result = plan.play(machine)?;
            has_seeded = machine.has_seeded();
            Ok(result.fingerprint())
        });
        steps += machine.steps();
        match played {
            Err(fault) if is_dependence(plan, carriers, &machine, &fault) => return Err(fault),
            Err(_) => {}
            Ok(_) if has_seeded => {
                let fault = fault!("a pass of this loop sets a seed, so the passes repeat each other's numbers");
                return Err(fault
                    .help(format!("move the seed out of the loop; {SEED} makes a run repeatable"))
                    .at(own.header));
            }
            Ok(result) => {
                for list in shuffled.iter().filter(|_| !plan.parsed.fresh_state) {
                    if reordered(plan, &mut machine, list, trial) != Some(result) {
                        return Err(reads_order(plan, &machine.memory, list, own.header));
                    }
                }
            }
        }
        if steps > ENOUGH_STEPS / share {
            break;
        }
    }
    *memory = machine.memory;
    Ok(())
}

fn is_dependence(plan: &Plan, carriers: &[u32], machine: &Machine<'_>, fault: &Fault) -> bool {
    match (machine.interruption.get(), &plan.parsed.module.own_loop, fault.span()) {
        (Some(Interruption::Unbound(global)), ..) => carriers.contains(&global),
        (_, Some(own), Some(span)) => fault.message() == own.dependence(plan.parsed.sources.text(span), true).message(),
        _ => false,
    }
}

/// The result of a trial that finds a list in another order.
fn reordered<'a>(plan: &'a Plan, machine: &mut Machine<'a>, list: &Value, trial: u64) -> Option<u64> {
    let mut items = Vec::new();
    list.each_part(&mut |item| items.push(item.clone()));
    if trial % 2 == 1 {
        items.reverse();
    }
    let by = (1 + trial as usize / 2) % items.len().max(1);
    items.rotate_left(by);
    let played = machine.trial(trial, |machine| {
        list.take_items_of(&Value::list(items));
        plan.play(machine).map(|result| result.fingerprint())
    });
    played.ok()
}

fn reads_order(plan: &Plan, memory: &Memory, list: &Value, at: Span) -> Fault {
    let holds = |&&global: &&u32| {
        let mut found = false;
        memory.globals[global as usize].walk(|part, _| found |= part.identity() == list.identity());
        found
    };
    let name = plan.kept.iter().find(holds).map_or("a list", |&global| plan.parsed.name(global));
    fault!("a pass of this loop depends on the order in which an earlier shuffle left `{name}`")
        .help("shuffle it at the top of each pass")
        .at(at)
}
