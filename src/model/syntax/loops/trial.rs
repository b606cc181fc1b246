//! Turns a pass into a function that returns what the pass collects, and adds it to the route.

use super::additions::{self, Addition, Way};
use super::collectors::{Collector, MOST_ADDITIONS};
use super::outline::{Defined, Node};
use super::outputs::Output;
use super::pass::{Pass, own_level};
use super::route::{Action, Step, TOP};
use super::times::Times;
use super::{OwnLoop, Refusal, Wanted};
use crate::mention::{LOOP, OUTPUT};
use crate::model::DiagnosticKind;
use crate::model::diagnostic::{Fallible, Fault, fault, listed, shortened};
use crate::model::syntax::tree::Purpose;
use crate::model::syntax::written::{self, Names, flattened, is_same};
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;

/// A loop with more passes plays trials, and does not just repeat a whole simulation.
const MOST_REPEATS: f64 = 20.0;

/// A collector, with the code for its output unless the user wants only others.
type Planned = (Collector, Option<Output>);

impl Pass<'_, '_> {
    /// A loop that is refused still gets its set-up, which shows whether it draws at all.
    pub fn finish(&mut self, wanted: &Wanted<'_>) -> OwnLoop {
        let (outline, found) = (self.route.outline, self.found);
        let mut own = OwnLoop {
            line: outline.line(found.range.start()),
            header: outline.span(found.header()),
            whole: outline.span(found.range),
            function: found.owner.map(|owner| &outline.functions[owner]).map(|Defined { node, class, .. }| {
                format!("{}:{}{}", wanted.file, class.map_or(String::new(), |class| format!("{class}.")), node.name)
            }),
            largest_count: self.route.largest(self.count, self.frame),
            ..OwnLoop::default()
        };
        let (before, after) = match self.write(wanted, &mut own) {
            Ok(parts) => parts,
            Err(refusal) => {
                own.refusal = Some(match refusal {
                    // It goes through some values, and does not count.
                    Refusal::Other(fault) if !self.counts_up && !self.index.is_empty() => Refusal::NoTrials(fault),
                    refusal => refusal,
                });
                (Vec::new(), Vec::new())
            }
        };
        let whole = match found.node {
            Node::For(own) => Stmt::For(ast::StmtFor { orelse: Default::default(), ..own.clone() }),
            Node::While(own) => Stmt::While(ast::StmtWhile { orelse: Default::default(), ..own.clone() }),
            Node::Comprehension(whole, _) => written::statements("_0", found.range, &[whole]).remove(0),
        };
        let skip = Action::Skip { statements: vec![whole], range: found.range, purpose: Purpose::Loop };
        for action in before.into_iter().map(Action::Run).chain([skip]).chain(after.into_iter().map(Action::Run)) {
            self.route.add(self.frame, action);
        }
        own
    }

    /// Gives the statements that go before the loop itself, and those that go after it.
    fn write(&mut self, wanted: &Wanted<'_>, own: &mut OwnLoop) -> Result<(Vec<Stmt>, Vec<Stmt>), Refusal> {
        let (outline, header) = (self.route.outline, self.found.header());
        let lines = flattened(&self.body).into_iter().filter(|line| additions::read(line, &|_| true).is_some());
        if lines.count() > MOST_ADDITIONS {
            let fault = fault!("a loop can have at most 1,000 lines that add to or store in something");
            return Err(Refusal::Other(fault.help("put one pass in a top-level `def trial():`").at(own.header)));
        }
        if let Some(fault) = self.take_counter() {
            return Err(Refusal::NoTrials(fault.help(own.as_one_trial())));
        }
        let leaves = own_level(&self.body).into_iter().find(|own| own.is_break_stmt());
        if let Some(exit) = leaves.or(flattened(&self.body).into_iter().find(|own| own.is_return_stmt())) {
            let fault = fault!("this line ends the loop, so a pass depends on how those before it went");
            return Err(Refusal::NoTrials(fault.help(own.as_one_trial()).at(outline.span(exit))));
        }
        if self.is_lazy() {
            let fault = fault!("this generator runs only later, when its values may have changed");
            return Err(Refusal::Other(fault.help("write it in square brackets").at(own.header)));
        }
        self.move_resets();
        let collectors = self.collectors();
        own.index = self.index.iter().filter(|name| !self.assigned.contains(*name)).cloned().collect();
        own.collected = collectors.iter().map(|own| own.root().into()).collect();
        own.outputs = self.choose(&collectors, wanted.outputs).map_err(Refusal::Other)?;
        let has_head_start = |it: &&Collector| own.outputs.contains(&it.name) && self.has_head_start(it);
        own.head_start = collectors.iter().find(has_head_start).map(|it| it.name.clone());
        let plan = |(number, collector): (usize, Collector)| {
            let output = own.outputs.contains(&collector.name).then(|| self.output(&collector, number)).transpose()?;
            Ok((collector, output))
        };
        let planned: Vec<Planned> =
            collectors.into_iter().enumerate().map(plan).collect::<Fallible<_>>().map_err(Refusal::Other)?;
        self.rewrite(&planned);
        self.note_variables();
        self.shared.extend(planned.iter().flat_map(|(_, output)| output).map(Output::variable));
        self.drop_display(own.index.iter().chain(&own.collected).cloned().collect(), &own.outputs);
        self.note_variables();
        self.check_reads(&planned, own)?;
        own.assigned = self.assigned.iter().cloned().collect();
        if let Some(name) = self.first_carried().filter(|_| !wanted.fresh_state) {
            return Err(Refusal::Other(own.dependence(&name.id, true).at(outline.span(name))));
        } else if own.outputs.is_empty() {
            let options = format!("{} {}", LOOP.with(own.line), OUTPUT.with("A,B"));
            let help = format!("count or append what happens in a pass, or name its variables with {options}");
            let fault = fault!("this loop collects nothing").help(help).at(own.header);
            let has_trials = self.counts_up && own.largest_count > MOST_REPEATS;
            return Err(if has_trials { Refusal::Other(fault) } else { Refusal::NoTrials(fault) });
        }
        let outputs = || planned.iter().filter_map(|(collector, output)| Some((collector, output.as_ref()?)));
        let result = |name: &String| match outputs().find(|(collector, _)| collector.name == *name) {
            Some((collector, output)) => output.result(collector),
            None => {
                let first = Names::in_block(&self.body).0.into_iter().find(|own| own.id == **name);
                written::name(name, first.map_or(header, Ranged::range), ExprContext::Load)
            }
        };
        let results: Vec<Expr> = own.outputs.iter().map(result).collect();
        let is_global =
            |name: &&String| self.shared.contains(*name) || wanted.fresh_state && !name.starts_with(written::PREFIX);
        let mut globals: Vec<String> = self.assigned.iter().filter(is_global).cloned().collect();
        globals.extend(outputs().filter(|(own, _)| !own.helpers.is_empty()).map(|(_, output)| output.variable()));
        let mut body = vec![written::global(globals.iter().map(String::as_str), header)];
        body.extend(outputs().flat_map(|(collector, output)| output.start(collector)));
        let statements: Vec<Stmt> = std::mem::take(&mut self.body).into_iter().collect();
        if own_level(&statements).into_iter().any(Stmt::is_continue_stmt) {
            body.push(written::around("for $once in (0,): pass", header, &[], statements));
        } else {
            body.extend(statements);
        }
        body.extend(written::return_of(&results, header));
        let mut after = self.rewrite_helpers(&planned);
        after.push(written::around("def $pass(): pass", header, &[], body));
        Ok((outputs().flat_map(|(collector, output)| output.set_up(collector)).collect(), after))
    }

    /// The names of the outputs. That of a dict stands for all its keys.
    fn choose(&self, collectors: &[Collector], wanted: &[String]) -> Fallible<Vec<String>> {
        let collected = || collectors.iter().map(|own| own.name.as_str());
        if wanted.is_empty() {
            let outputs = collectors.iter().filter(|own| !self.only_numbers_passes(own));
            return Ok(outputs.map(|own| own.name.clone()).collect());
        }
        let mut chosen = Vec::new();
        for name in wanted {
            let own = collectors.iter().filter(|own| own.name == *name || own.root() == name);
            let own: Vec<String> = own.map(|own| own.name.clone()).collect();
            let variables = self.assigned.iter().map(String::as_str).filter(|own| !own.starts_with(written::PREFIX));
            let known: indexmap::IndexSet<&str> = collected().chain(variables).collect();
            if own.is_empty() && !known.contains(&**name) {
                let fault = fault!("the loop neither collects nor assigns `{}`", shortened(name));
                let fault = fault.help(format!("it has {}", listed(known.iter().copied()))).suggest(name, known);
                return Err(fault.blame(DiagnosticKind::Setting));
            }
            chosen.extend(if own.is_empty() { vec![name.clone()] } else { own });
        }
        Ok(chosen)
    }

    /// As `xs.append(i)` does, for the axis of a plot.
    fn only_numbers_passes(&self, Collector { additions, times, helpers, .. }: &Collector) -> bool {
        let is_index = |value: &Expr| {
            let counted = value.as_bin_op_expr().filter(|sum| written::number_of(&sum.right).is_some());
            let name = written::id_of(counted.map_or(value, |sum| &sum.left));
            name.is_some_and(|name| self.index.contains(name) && !self.assigned.contains(name))
        };
        *times == Times::ONCE
            && helpers.is_empty()
            && additions.iter().all(|own| own.way == Way::Append && is_index(&own.value))
    }

    /// What takes the place of each statement that collects.
    fn replacements(&self, planned: &[Planned]) -> FxHashMap<TextRange, Vec<Stmt>> {
        let effects = |Addition { statement, place, way, value }: &Addition| {
            let calls = |own: &Expr| {
                own.is_named_expr() || own.as_call_expr().is_some_and(|call| !self.is_pure_function(&call.func))
            };
            let key = place.as_subscript_expr().map(|item| &*item.slice);
            let parts =
                key.into_iter().chain([value]).filter(|part| *way != Way::MakeKey && any_over_expr(part, calls));
            parts.flat_map(|part| written::statements("_0", *statement, &[part])).collect()
        };
        let all =
            planned.iter().flat_map(|(collector, output)| collector.additions.iter().map(move |own| (own, output)));
        all.map(|(own, output)| (own.statement, output.as_ref().map_or_else(|| effects(own), |it| it.add(own))))
            .collect()
    }

    fn rewrite(&mut self, planned: &[Planned]) {
        struct ReadBack(Vec<(Expr, String)>);
        impl Transformer for ReadBack {
            fn visit_expr(&self, value: &mut Expr) {
                let is_read = value.as_subscript_expr().is_some_and(|item| item.ctx.is_load());
                match self.0.iter().find(|(item, _)| is_read && is_same(item, value)) {
                    Some((_, variable)) => *value = written::name(variable, value.range(), ExprContext::Load),
                    None => transformer::walk_expr(self, value),
                }
            }
        }
        let read_back = planned.iter().filter(|(collector, _)| self.is_read_back(collector));
        let read_back =
            read_back.filter_map(|(own, output)| Some((own.additions[0].place.clone(), output.as_ref()?.variable())));
        let (read_back, mut new) = (ReadBack(read_back.collect()), self.replacements(planned));
        written::replace(&mut self.body, &mut |statement| new.remove(&statement.range()));
        read_back.visit_body(&mut self.body);
    }

    /// A function that collects for the loop may also be called before it, and must then do as it is written.
    fn rewrite_helpers(&mut self, planned: &[Planned]) -> Vec<Stmt> {
        let (outline, header, mut new) = (self.route.outline, self.found.header(), self.replacements(planned));
        let helpers: std::collections::BTreeSet<usize> =
            planned.iter().flat_map(|(own, _)| &own.helpers).copied().collect();
        for &helper in &helpers {
            let used = planned.iter().filter(|(own, _)| own.helpers.contains(&helper)).flat_map(|(_, output)| output);
            let variables: Vec<String> = used.map(Output::variable).collect();
            let mut edit = |function: &mut ast::StmtFunctionDef| {
                written::replace(&mut function.body, &mut |old| {
                    let mut either =
                        written::around("if $in_loop: pass\nelse: pass", old.range(), &[], new.remove(&old.range())?);
                    *written::blocks_mut(&mut either)[1] = vec![old.clone()].into();
                    Some(vec![either])
                });
                function.body.insert(0, written::global(variables.iter().map(String::as_str), header));
            };
            for step in &mut self.route.steps {
                if let Action::Run(statement) = &mut step.action {
                    written::edit_function(
                        std::slice::from_mut(statement),
                        outline.functions[helper].node.name.range,
                        &mut edit,
                    );
                }
            }
        }
        if helpers.is_empty() {
            return Vec::new();
        }
        let start = written::statements("$in_loop = False", header, &[]).remove(0);
        self.route.steps.insert(0, Step { frame: TOP, action: Action::Run(start) });
        written::statements("$in_loop = True", header, &[])
    }

    /// Refuses a pass that still mentions its index or a collector, however rarely it would come to that.
    fn check_reads(&self, planned: &[Planned], own: &OwnLoop) -> Result<(), Refusal> {
        let (outline, names) = (self.route.outline, Names::in_block(&self.body));
        // The other attributes of an object are no concern of the loop.
        let is_collected =
            |name: &str| planned.iter().any(|(own, _)| own.root() == name && !own.place.is_attribute_expr());
        let with_way_round = |fault: Fault, place: TextRange| {
            let is_reader =
                |collector: &&Collector| collector.additions.iter().any(|it| it.statement.contains_range(place));
            let (readers, others): (Vec<_>, Vec<_>) =
                planned.iter().map(|(collector, _)| collector).partition(is_reader);
            let others: Vec<&str> = others.iter().map(|other| other.name.as_str()).collect();
            let fault = match readers[..] {
                [reader] if !others.is_empty() && reader.root() != outline.text(place) => {
                    let option = OUTPUT.with(others.join(","));
                    fault.help(format!("to leave `{}` out, add {option}\nor else: {}", reader.name, own.as_one_trial()))
                }
                _ => fault,
            };
            fault.at(outline.span(place))
        };
        if let Some(name) = names.0.iter().find(|name| is_collected(&name.id)) {
            return Err(Refusal::Other(with_way_round(own.reads_collected(&name.id), name.range)));
        }
        match names.0.iter().find(|name| own.index.iter().any(|own| own == name.id.as_str())) {
            Some(name) => Err(Refusal::NoTrials(with_way_round(own.uses_index(&name.id), name.range))),
            None => Ok(()),
        }
    }
}
