//! Statements and loops.

use super::inputs::Input;
use super::{Code, Translator, at, code, with_stack};
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::library::Work;
use crate::model::reference::iteration::Iter;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::Operand;

use crate::model::syntax::tree::{Expression, Loop, Statement, StatementKind as S};

/// Where to go after a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    /// Out of the function, with the value in the machine's `result`.
    Return,
}

/// What a `for` goes through.
pub struct Iterable<'a> {
    input: Input<'a>,
    span: Span,
}

impl<'a> Iterable<'a> {
    #[inline(always)]
    pub fn items(&self, machine: &mut Machine<'a>) -> Fallible<Iter> {
        match self.input.get(machine)? {
            Operand::List(items) | Operand::Tuple(items) => Ok(Iter::Forward(items, 0)),
            Operand::Range(range) => Ok(Iter::numbers(*range.get())),
            other => machine.items_of(other).map_err(at(&self.span)),
        }
    }
}

struct LoopCode<'a> {
    body: Vec<Code<'a, Flow>>,
    otherwise: Vec<Code<'a, Flow>>,
    /// The test or the iterable.
    span: Span,
}

impl<'a> LoopCode<'a> {
    #[inline(always)]
    fn run(
        &self,
        machine: &mut Machine<'a>,
        mut begin_pass: impl FnMut(&mut Machine<'a>) -> Fallible<bool>,
    ) -> Fallible<Flow> {
        let mut passes = 0;
        let mut run = |machine: &mut Machine<'a>| {
            while begin_pass(machine)? {
                passes += 1;
                machine.charge(Work::LoopPass)?;
                match run_block(machine, &self.body)? {
                    Flow::Next | Flow::Continue => {}
                    Flow::Break => return Ok(Flow::Next),
                    Flow::Return => return Ok(Flow::Return),
                }
            }
            run_block(machine, &self.otherwise)
        };
        run(machine).map_err(|fault: Fault| match &mut machine.blamed_passes {
            // The loop with the most passes is the one that does not end.
            Some(most) if passes > *most => {
                *most = passes;
                fault.moved_to(self.span)
            }
            _ => fault.at(self.span),
        })
    }
}

#[inline(always)]
pub fn run_block<'a>(machine: &mut Machine<'a>, statements: &[Code<'a, Flow>]) -> Fallible<Flow> {
    for statement in statements {
        let flow = statement(machine)?;
        if flow != Flow::Next {
            return Ok(flow);
        }
    }
    Ok(Flow::Next)
}

impl Translator<'_> {
    pub(super) fn statements<'a>(&self, statements: &'a [Statement]) -> Vec<Code<'a, Flow>> {
        let is_empty = |statement: &&Statement| matches!(&statement.kind, S::Block(inner) if inner.is_empty());
        statements.iter().filter(|statement| !is_empty(statement)).map(|statement| self.statement(statement)).collect()
    }

    pub(super) fn block<'a>(&self, statements: &'a [Statement]) -> Code<'a, Flow> {
        match <[_; 1]>::try_from(self.statements(statements)) {
            Ok([only]) => only,
            Err(several) => code(move |machine| run_block(machine, &several)),
        }
    }

    pub fn statement<'a>(&self, statement: &'a Statement) -> Code<'a, Flow> {
        let span = statement.span;
        with_stack(|| match &statement.kind {
            S::Expression(expression) => {
                let expression = self.expression(expression);
                code(move |machine| expression(machine).map(Operand::discard).map(|()| Flow::Next))
            }
            S::Assign(targets, value) => self.assignment(targets, value),
            S::Update(target, operator, value) => self.update(target, *operator, value, span),
            S::Delete(targets) => self.deletion(targets),
            S::If(branches, otherwise) => self.branches(branches, otherwise),
            S::While(test, repeated) => {
                let repeated = self.loop_code(repeated, test.span);
                let test = self.test(test);
                code(move |machine| repeated.run(machine, &test))
            }
            S::For(target, iterable, repeated) => {
                let repeated = self.loop_code(repeated, iterable.span);
                let target = self.loop_target(target);
                let iterable = self.iterable(iterable);
                code(move |machine| {
                    let mut items = iterable.items(machine)?;
                    repeated.run(machine, |machine| target.assign_next(machine, &mut items))
                })
            }
            S::Break => code(|_| Ok(Flow::Break)),
            S::Continue => code(|_| Ok(Flow::Continue)),
            S::Return(value) => {
                let span = value.span;
                let value = self.input(value);
                code(move |machine| {
                    let result = value.get(machine)?;
                    std::mem::replace(&mut machine.result, result).discard();
                    machine.returned = Some(span);
                    Ok(Flow::Return)
                })
            }
            S::Assert(test, message) => {
                let span = test.span;
                let test = self.test(test);
                let message = self.inputs(message.as_slice());
                code(move |machine| match test(machine)? {
                    true => Ok(Flow::Next),
                    false => {
                        let arguments =
                            message.iter().map(|message| message.value(machine)).collect::<Fallible<_>>()?;
                        Err(machine.failed_assertion(arguments)?.at(span))
                    }
                })
            }
            S::Raise(exception) => self.raise(exception.as_ref(), span),
            S::Try(block) => self.attempt(block),
            S::Yield(_) => {
                code(move |_| Err(fault!("`yield` cannot stand here").help("put it in a function").at(span)))
            }
            S::Block(statements) => self.block(statements),
        })
    }

    fn branches<'a>(&self, branches: &'a [(Expression, Vec<Statement>)], otherwise: &'a [Statement]) -> Code<'a, Flow> {
        if let ([(test, body)], []) = (branches, otherwise) {
            let test = self.test(test);
            let body = self.block(body);
            return code(move |machine| if test(machine)? { body(machine) } else { Ok(Flow::Next) });
        }
        let branches: Vec<_> = branches.iter().map(|(test, body)| (self.test(test), self.block(body))).collect();
        let otherwise = self.block(otherwise);
        code(move |machine| {
            for (test, body) in &branches {
                if test(machine)? {
                    return body(machine);
                }
            }
            otherwise(machine)
        })
    }

    fn loop_code<'a>(&self, repeated: &'a Loop, span: Span) -> LoopCode<'a> {
        LoopCode { body: self.statements(&repeated.body), otherwise: self.statements(&repeated.otherwise), span }
    }

    pub(super) fn iterable<'a>(&self, iterable: &'a Expression) -> Iterable<'a> {
        Iterable { input: self.read_only_input(iterable), span: iterable.span }
    }
}
