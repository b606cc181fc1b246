//! Functions that yield. The statements round a `yield` become a flat list with jumps, which can be left at any place.

use super::assignments::LoopTarget;
use super::inputs::Input;
use super::statements::Iterable;
use super::{Code, Flow, Translator, at, with_stack};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::library::Work;
use crate::model::reference::generators::Generator;
use crate::model::reference::iteration::Iter;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;
use crate::model::syntax::tree::{Loop, Statement, StatementKind as S};

/// A place to jump to: its number among the labels.
#[derive(Clone, Copy)]
struct Label(usize);

#[derive(Clone, Copy)]
struct Exits {
    of_break: Label,
    of_continue: Label,
}

enum Instruction<'a> {
    /// A statement with no `yield` in it.
    Run(Code<'a, Flow>, Exits),
    Yield(Input<'a>),
    Jump(Label),
    JumpUnless(Code<'a, bool>, Label),
    /// The number is that of the `for` loops round this one.
    StartLoop(Iterable<'a>, usize),
    NextOrJump(LoopTarget<'a>, usize, Label, Span),
    CountPass(Span),
}

#[derive(Default)]
pub struct Resumable<'a> {
    instructions: Vec<Instruction<'a>>,
    labels: Vec<usize>,
}

impl<'a> Resumable<'a> {
    /// Runs to the next `yield`.
    pub fn next(&self, machine: &mut Machine<'a>, generator: &mut Generator) -> Fallible<Option<Operand>> {
        while let Some(instruction) = self.instructions.get(generator.place) {
            generator.place += 1;
            let jump = match instruction {
                Instruction::Run(statement, exits) => match statement(machine)? {
                    Flow::Next => None,
                    Flow::Break => Some(&exits.of_break),
                    Flow::Continue => Some(&exits.of_continue),
                    Flow::Return => break,
                },
                Instruction::Yield(value) => return value.get(machine).map(Some),
                Instruction::Jump(label) => Some(label),
                Instruction::JumpUnless(test, label) => (!test(machine)?).then_some(label),
                Instruction::StartLoop(iterable, level) => {
                    generator.inner.resize(*level, Iter::Done);
                    generator.inner.push(iterable.items(machine)?);
                    None
                }
                Instruction::NextOrJump(target, level, label, span) => {
                    (!target.assign_next(machine, &mut generator.inner[*level]).map_err(at(span))?).then_some(label)
                }
                Instruction::CountPass(span) => machine.charge(Work::LoopPass).map(|()| None).map_err(at(span))?,
            };
            if let Some(label) = jump {
                generator.place = self.labels[label.0];
            }
        }
        Ok(None)
    }

    fn label(&mut self) -> Label {
        self.labels.push(self.instructions.len());
        Label(self.labels.len() - 1)
    }

    /// Makes a label mean the next instruction.
    fn place(&mut self, label: Label) {
        self.labels[label.0] = self.instructions.len();
    }
}

impl Translator<'_> {
    pub(super) fn resumable<'a>(&self, body: &'a [Statement]) -> Resumable<'a> {
        let mut out = Resumable::default();
        let end = out.label();
        self.flatten(body, Exits { of_break: end, of_continue: end }, 0, &mut out);
        out.place(end);
        out
    }

    fn flatten<'a>(&self, block: &'a [Statement], exits: Exits, level: usize, out: &mut Resumable<'a>) {
        for statement in block {
            with_stack(|| match &statement.kind {
                S::Yield(value) => out.instructions.push(Instruction::Yield(self.input(value))),
                S::Block(inner) if statement.yields() => self.flatten(inner, exits, level, out),
                S::If(branches, otherwise) if statement.yields() => {
                    let end = out.label();
                    for (test, body) in branches {
                        let next = out.label();
                        out.instructions.push(Instruction::JumpUnless(self.test(test), next));
                        self.flatten(body, exits, level, out);
                        out.instructions.push(Instruction::Jump(end));
                        out.place(next);
                    }
                    self.flatten(otherwise, exits, level, out);
                    out.place(end);
                }
                S::While(test, repeated) if statement.yields() => {
                    let head = |finished| Instruction::JumpUnless(self.test(test), finished);
                    self.flatten_loop((head, test.span), repeated, exits, [level, level], out);
                }
                S::For(target, iterable, repeated) if statement.yields() => {
                    out.instructions.push(Instruction::StartLoop(self.iterable(iterable), level));
                    let head =
                        |finished| Instruction::NextOrJump(self.loop_target(target), level, finished, iterable.span);
                    self.flatten_loop((head, iterable.span), repeated, exits, [level, level + 1], out);
                }
                _ => out.instructions.push(Instruction::Run(self.statement(statement), exits)),
            });
        }
    }

    /// `head` begins a pass, or else jumps to the label that it is given.
    fn flatten_loop<'a>(
        &self,
        (head, span): (impl FnOnce(Label) -> Instruction<'a>, Span),
        repeated: &'a Loop,
        outer: Exits,
        [level, inner_level]: [usize; 2],
        out: &mut Resumable<'a>,
    ) {
        let (start, finished, end) = (out.label(), out.label(), out.label());
        out.instructions.extend([head(finished), Instruction::CountPass(span)]);
        self.flatten(&repeated.body, Exits { of_break: end, of_continue: start }, inner_level, out);
        out.instructions.push(Instruction::Jump(start));
        out.place(finished);
        self.flatten(&repeated.otherwise, outer, level, out);
        out.place(end);
    }
}
