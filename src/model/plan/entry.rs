//! Finds the function that plays a trial.

use super::methods::Classes;
use super::needs::Mentions;
use super::results::{all_statements, returned};
use crate::mention::OUTPUT;
use crate::model::DiagnosticKind;
use crate::model::diagnostic::{Fallible, fault, listed, shortened};
use crate::model::syntax::tree::{Expression, ExpressionKind, Function, Module, Statement, StatementKind};
use indexmap::IndexMap;

/// The module's functions: for each global that is one, the statement that defines it last.
pub fn functions(module: &Module) -> IndexMap<u32, (usize, &Function)> {
    let mut functions = IndexMap::new();
    for (index, top) in module.statements.iter().enumerate().skip(module.first_of_file) {
        if let Some(number) = defined_by(&top.statement) {
            let function = &module.functions[number as usize];
            functions.extend(top.statement.assigned().into_iter().map(|global| (global, (index, function))));
        }
    }
    functions
}

/// The function that a statement defines, even if it does so in a way that the language lacks.
pub fn defined_by(statement: &Statement) -> Option<u32> {
    let StatementKind::Assign(_, value) = &statement.kind else { return None };
    function_in(value).map(|(number, _)| number)
}

/// The number and the defaults of the function that a `def` or a `lambda` gives.
pub fn function_in(value: &Expression) -> Option<(u32, &[Option<Expression>])> {
    if let ExpressionKind::Function(number, defaults) = &value.undecorated().kind {
        Some((*number, defaults))
    } else {
        None
    }
}

/// The public methods that draw, or that call another, and return something. They are named as in `Game.play`.
fn drawing_methods(module: &Module, mentions: &Mentions<'_>) -> Fallible<Vec<String>> {
    let (classes, mut found) = (Classes::of(module), Vec::new());
    let may_draw = |value: &Expression| match &value.kind {
        ExpressionKind::Builtin(builtin, _) => builtin.draws(),
        ExpressionKind::Call(call) => match &call.callee.kind {
            ExpressionKind::Attribute(attribute) => attribute.method.is_none(),
            callee => !matches!(callee, ExpressionKind::Builtin(..)),
        },
        _ => false,
    };
    for (&global, &class) in classes.0.iter().filter(|(global, _)| !module.name(**global).contains('.')) {
        let reached = mentions.called_through([global].into_iter())?;
        if reached.iter().all(|&index| module.statements[index].later.sites.is_empty()) {
            continue;
        }
        for method in classes.methods(class).values() {
            let function = &module.functions[method.function as usize];
            let mut values = all_statements(function).into_iter().flat_map(Statement::expressions);
            if !function.name.starts_with('_') && !returned(function).is_empty() && values.any(|own| own.any(&may_draw))
            {
                found.push(format!("{}.{}", module.name(global), function.name));
            }
        }
    }
    Ok(found)
}

/// The global that holds the function with this name, or else the one that is clearly meant.
pub fn find(module: &Module, name: Option<&str>) -> Fallible<u32> {
    let functions = functions(module);
    let name_of = |global: &u32| module.name(*global);
    if let Some(global) = functions.keys().find(|global| name_of(global) == name.unwrap_or("trial")) {
        return Ok(*global);
    }
    if let Some(name) = name {
        if Classes::of(module).0.keys().any(|global| name_of(global) == name) {
            return Err(fault!("`{name}` is a class").help(format!("name one of its methods, as in {name}.METHOD")));
        }
        let help = if functions.is_empty() {
            "it defines none".into()
        } else {
            format!("it has {}", listed(functions.keys().map(name_of)))
        };
        return Err(fault!("the file has no function `{}`", shortened(name))
            .help(help)
            .suggest(name, functions.keys().map(name_of)));
    }
    let mentions = Mentions::new(module);
    // The functions of other files are helpers, unless the user names one.
    let mut functions = functions;
    functions.retain(|&global, _| !module.globals[global as usize].name.contains('.'));
    let (mut drawing, mut drawing_in_libraries, mut called) = (Vec::new(), Vec::new(), Vec::new());
    for (&global, &(index, _)) in &functions {
        let reached = mentions.called_through([global].into_iter())?;
        match reached.iter().rfind(|&&index| !module.statements[index].later.sites.is_empty()) {
            Some(&index) if index < module.first_of_file => drawing_in_libraries.push(global),
            Some(_) => drawing.push(global),
            None => {}
        }
        called.extend(module.statements[index].later.reads.keys().copied().filter(|&other| other != global));
    }
    // A library's class may have a method that draws, which most of its users never call.
    if drawing.is_empty() {
        drawing = drawing_in_libraries;
    }
    called.sort_unstable();
    let has_result = |global: &u32| !returned(functions[global].1).is_empty();
    let outermost: Vec<u32> = drawing.iter().copied().filter(|global| called.binary_search(global).is_err()).collect();
    let script_draws = module.statements.iter().any(|top| !top.now.sites.is_empty());
    let mut candidates: Vec<u32> = match &outermost[..] {
        [only] if has_result(only) => return Ok(*only),
        [] if drawing.is_empty() && !script_draws => functions.keys().copied().filter(has_result).collect(),
        _ => drawing.into_iter().filter(has_result).collect(),
    };
    candidates.sort_by_key(|global| !outermost.contains(global));
    if let ([only], 1) = (&candidates[..], functions.len()) {
        return Ok(*only);
    }
    let mut names: Vec<String> = candidates.iter().map(|global| name_of(global).into()).collect();
    names.extend(drawing_methods(module, &mentions)?);
    match &names[..] {
        [] => Err(fault!("the file has no function that draws random numbers and returns a result").help(format!(
            "put one trial in a top-level `def trial():` and return what happened, or run the whole script with {}",
            OUTPUT.with("VARIABLE")
        ))),
        _ => {
            let fault = match &names[..] {
                [only] => fault!(
                    "the file has no function named `trial`, and `{only}` may play only a part of one; to run it alone, name it"
                ),
                _ => fault!("it is not clear which function plays one trial"),
            };
            Err(fault.blame(DiagnosticKind::Candidates(names)))
        }
    }
}
