//! Chooses the loop to run of a file that has no usable trial function.

use super::needs::Mentions;
use super::{Parsed, Plan};
use crate::mention::LOOP;
use crate::model::definition::{Definition, Entry};
use crate::model::diagnostic::{Diagnostic, DiagnosticKind};
use crate::model::syntax::Part;
use crate::model::syntax::loops::{self, Listed, Refusal};
use crate::model::syntax::tree::Purpose;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A loop with fewer passes, inside another or in a function with a result, is more likely the dice or the days of one
/// trial. So it is only offered.
const FEWEST_PASSES: f64 = 500.0;
/// The bytes of source that may be read in all, as each loop that is tried has the file read again.
const MOST_BYTES: usize = 4_000_000;
const MOST_TRIED: usize = 40;

enum Verdict {
    Qualifies,
    Offered,
    /// Its passes are no trials, and those of a loop inside it may be. The refusal is there if it draws.
    NoTrials(Option<Box<Diagnostic>>),
    Refused(Box<Diagnostic>),
}

/// What the outermost loops of a file have come to.
#[derive(Default)]
pub struct Loops(BTreeMap<usize, Verdict>);

impl Loops {
    pub fn of(definition: &Definition) -> Self {
        let text = &definition.source.text;
        let mut listed = loops::list(Part { text, start: 0 }).unwrap_or_default();
        listed.sort_by_key(|own| (!own.is_called, own.outer.len()));
        let bytes = text.len() + definition.source.imports.iter().map(|file| file.text.len()).sum::<usize>();
        let mut verdicts = BTreeMap::new();
        for own in &listed {
            let is_open = |outer: &usize| matches!(verdicts.get(outer), Some(Verdict::NoTrials(_)));
            let has_better = |(line, verdict): (&usize, &Verdict)| {
                matches!(verdict, Verdict::Qualifies | Verdict::Refused(_))
                    && listed.iter().any(|it| it.line == *line && it.is_called)
            };
            if verdicts.len() >= MOST_TRIED.min(MOST_BYTES / bytes.max(1))
                || !own.is_called && verdicts.iter().any(has_better)
            {
                break;
            } else if own.outer.iter().all(is_open) {
                verdicts.insert(own.line, judge(definition, own));
            }
        }
        Self(verdicts)
    }

    pub fn qualifying(&self) -> Vec<usize> {
        self.0.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Qualifies)).map(|(line, _)| *line).collect()
    }

    /// A notice for each loop that seems to play trials too, and is refused.
    pub fn passed_over(&self) -> Vec<Diagnostic> {
        let notice = |(line, verdict): (&usize, &Verdict)| {
            let Verdict::Refused(refusal) = verdict else { return None };
            let message = format!("the loop on line {line} is not the trial, because {}", refusal.message);
            Some(Diagnostic { message, place: refusal.place.clone(), ..Diagnostic::default() })
        };
        self.0.iter().filter_map(notice).take(3).collect()
    }

    /// The refusal, where not just one loop qualifies. `original` says why no function is the trial.
    pub fn refusal(self, mut original: Box<Diagnostic>, has_function: bool) -> Box<Diagnostic> {
        if let lines @ [_, _, ..] = &self.qualifying()[..] {
            let (message, kind) =
                ("it is not clear which loop plays the trials".into(), DiagnosticKind::Loops(lines.into()));
            return Box::new(Diagnostic { message, kind, ..Diagnostic::default() });
        }
        let offered = self.0.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Offered)).take(3);
        let offers: Vec<String> = offered
            .map(|(line, _)| {
                format!("or else: to take one pass of the loop on line {line} as the trial, add {}", LOOP.with(line))
            })
            .collect();
        let refusals = self.0.into_values().filter_map(|verdict| match verdict {
            Verdict::Refused(refusal) => Some((0, refusal)),
            Verdict::NoTrials(refusal) if !has_function => Some((1, refusal?)),
            _ => None,
        });
        match refusals.min_by_key(|(rank, _)| *rank).map(|(_, refusal)| refusal) {
            Some(refusal) if refusal.message == original.message => {}
            // The function is the trial as soon as it can be, so its fault comes first.
            Some(refusal) if has_function => {
                let message = format!("nor can the file's own loop be the trial, as {}", refusal.message);
                original.others.extend(refusal.place.is_some().then(|| Diagnostic {
                    message,
                    others: Vec::new(),
                    ..*refusal
                }));
            }
            Some(refusal) => {
                let functions = *std::mem::replace(&mut original, refusal);
                if let DiagnosticKind::Candidates(_) = functions.kind {
                    original.kind = functions.kind.clone();
                    original.others.push(functions);
                }
            }
            None => {}
        }
        original.help = original.help.take().into_iter().chain(offers).reduce(|all, line| format!("{all}\n{line}"));
        original
    }
}

pub fn with_loop(definition: &Definition, line: usize) -> Definition {
    Definition { entry: Entry::Loop { line, outputs: Vec::new() }, ..definition.clone() }
}

fn judge(definition: &Definition, listed: &Listed) -> Verdict {
    let Ok(parsed) = Parsed::with_any_loop(&with_loop(definition, listed.line), true).map(Arc::new) else {
        return Verdict::NoTrials(None);
    };
    let Some(own) = parsed.module.own_loop.as_ref().filter(|_| may_draw(&parsed)) else {
        return Verdict::NoTrials(None);
    };
    let is_part = !listed.outer.is_empty() || listed.gives_result;
    let is_doubtful = is_part && own.largest_count < FEWEST_PASSES;
    let told = |fault| Box::new(parsed.sources.diagnostic(fault));
    let planned = match &own.refusal {
        Some(Refusal::NoTrials(fault)) => return Verdict::NoTrials(Some(told(fault.clone()))),
        Some(Refusal::Other(fault)) => Err(fault.clone()),
        None => Plan::new(&parsed, &definition.settings),
    };
    match planned {
        Ok((plan, _)) if plan.sites.is_empty() => Verdict::NoTrials(None),
        Ok(_) if is_doubtful => Verdict::Offered,
        Ok(_) => Verdict::Qualifies,
        Err(fault) => Verdict::Refused(told(fault)),
    }
}

fn may_draw(parsed: &Parsed) -> bool {
    let module = &parsed.module;
    let Some(own) = module.statements.iter().find(|top| top.purpose == Purpose::Loop) else { return false };
    let called = Mentions::new(module).called_through(own.now.reads.keys().chain(own.later.reads.keys()).copied());
    // As in `roll = random.randint`, a variable may hold a function that draws.
    let draws = |index: usize| {
        let top = &module.statements[index];
        !top.later.sites.is_empty()
            || !top.now.sites.is_empty() && top.now.binds.keys().any(|it| own.now.objects.contains(it))
    };
    // A draw that the language lacks has no site.
    let lacks_one = own.now.refusals.len() > 1 && parsed.sources.text(own.statement.span).contains("random");
    lacks_one
        || !own.now.sites.is_empty()
        || !own.later.sites.is_empty()
        || called.is_ok_and(|called| called.into_iter().any(draws))
}
