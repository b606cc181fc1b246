//! Writes the code by which a pass keeps, in a variable of its own, what it would have added to a collector.

use super::additions::{Addition, Way};
use super::collectors::{Collector, Kind, is_one};
use super::fills::Fill;
use super::pass::Pass;
use super::times::Times;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::syntax::attributes::last_name;
use crate::model::syntax::written::{self, Names, id_of, is_same, number_of};
use ruff_python_ast::{Expr, Operator, Stmt, UnaryOp};
use ruff_text_size::Ranged;

/// The code for one output. In it, `@` is the variable, `_0` what is added, and `_1` the key.
pub struct Output {
    number: usize,
    /// What runs once before all passes, in which `_0` is the collector.
    set_up: &'static str,
    /// In this one, `_0` is what the pass's own item was filled with.
    start: &'static str,
    fill: Option<Expr>,
    add: &'static str,
    result: &'static str,
}

impl Output {
    fn code(&self, code: &str) -> String {
        code.replace('@', &format!("${}", self.number))
    }

    pub fn variable(&self) -> String {
        format!("{}{}", written::PREFIX, self.number)
    }

    pub fn set_up(&self, collector: &Collector) -> Vec<Stmt> {
        written::statements(&self.code(self.set_up), collector.place.range(), &[&collector.place])
    }

    pub fn start(&self, collector: &Collector) -> Vec<Stmt> {
        let code = self.code(&format!("@ = {}", self.start));
        written::statements(&code, collector.place.range(), &Vec::from_iter(&self.fill))
    }

    pub fn result(&self, collector: &Collector) -> Expr {
        written::expression(&self.code(self.result), collector.place.range(), &[])
    }

    pub fn add(&self, Addition { statement, place, way, value }: &Addition) -> Vec<Stmt> {
        let key = place.as_subscript_expr().map_or(place, |item| &item.slice);
        let (code, value) = match (way, self.add) {
            (Way::MakeKey, _) => ("pass", value),
            (Way::Extend, _) => ("@.extend(_0)", value),
            (_, CHANCE) if is_one(value) => ("@ = True", value),
            (_, CHANCE) => (CHANCE, test_in(value).unwrap_or(value)),
            (_, code) => (code, value),
        };
        written::statements(&self.code(code), *statement, &[value, key])
    }
}

const CHANCE: &str = "@ = _builtin_bool(_0)";

/// The test in `1 if test else 0` or in `int(a < b)`.
fn test_in(value: &Expr) -> Option<&Expr> {
    match value {
        Expr::If(own) if is_one(&own.body) && number_of(&own.orelse) == Some(0.0) => Some(&own.test),
        Expr::Call(call)
            if id_of(&call.func) == Some("int")
                && let [test] = &*call.arguments.args =>
        {
            Some(test).filter(|test| is_test(test))
        }
        _ => None,
    }
}

fn is_test(value: &Expr) -> bool {
    match value {
        Expr::BoolOp(own) => own.values.iter().all(is_test),
        Expr::UnaryOp(own) => own.op == UnaryOp::Not,
        _ => value.is_compare_expr(),
    }
}

/// What a collector is before the loop, as far as the source shows.
#[derive(Clone, Copy, PartialEq)]
enum Start<'a> {
    Number,
    Text,
    List,
    /// With the name of its dtype, and whether it has two dimensions.
    Array(&'a str, bool),
    /// With whether it has keys.
    Dict(bool),
    Unknown,
}

fn start_of(value: &Expr) -> Start<'_> {
    match value {
        Expr::StringLiteral(_) => Start::Text,
        Expr::List(_) | Expr::ListComp(_) => Start::List,
        Expr::BinOp(own) if own.op == Operator::Mult && (own.left.is_list_expr() || own.right.is_list_expr()) => {
            Start::List
        }
        Expr::Dict(own) => Start::Dict(!own.is_empty()),
        Expr::DictComp(_) => Start::Dict(true),
        Expr::Call(call) => match last_name(&call.func) {
            Some("list") => Start::List,
            Some("dict" | "fromkeys") => Start::Dict(!call.arguments.is_empty()),
            Some("Counter" | "defaultdict") => Start::Dict(false),
            Some("zeros" | "empty" | "ones") => {
                let dtype = call.arguments.find_argument_value("dtype", 1).map_or(Some("float"), last_name);
                let is_grid = |shape: &Expr| shape.is_tuple_expr() || shape.is_list_expr();
                dtype.map_or(Start::Unknown, |dtype| {
                    Start::Array(dtype, call.arguments.args.first().is_some_and(is_grid))
                })
            }
            _ => Start::Unknown,
        },
        _ if number_of(value).is_some() => Start::Number,
        _ => Start::Unknown,
    }
}

impl Pass<'_, '_> {
    fn start(&self, place: &Expr) -> Start<'_> {
        id_of(place).and_then(|name| self.route.last_value(self.frame, name)).map_or(Start::Unknown, start_of)
    }

    pub fn output(&self, collector: &Collector, number: usize) -> Fallible<Output> {
        let Collector { name, place, kind, additions, times, .. } = collector;
        let (is_once, start) = (times.is_at_most_once(), self.start(place));
        let plain = |start, add| Output { number, set_up: "", start, fill: None, add, result: "@" };
        let all = |test: &dyn Fn(&Addition) -> bool| additions.iter().all(test);
        let at = self.route.outline.span(additions[0].statement);
        Ok(match kind {
            Kind::Sum if start == Start::List => plain("[]", "@ += _0"),
            Kind::Sum if start == Start::Text => plain("''", "@ += _0"),
            Kind::Sum => self.sum(collector, number, start == Start::Number || !place.is_name_expr()),
            Kind::List if is_once && all(&|own| own.way == Way::Append) => plain("None", "@ = _0"),
            Kind::List => plain("[]", "@.append(_0)"),
            Kind::Max | Kind::Min if is_once => plain("None", "@ = _0"),
            Kind::Max => Output { result: "_builtin_max(@) if @ else None", ..plain("[]", "@.append(_0)") },
            Kind::Min => Output { result: "_builtin_min(@) if @ else None", ..plain("[]", "@.append(_0)") },
            Kind::Row => {
                let is_alike = all(&|own| own.way == additions[0].way && is_same(&own.place, &additions[0].place));
                let output = match (start, additions[0].way) {
                    _ if !is_alike => {
                        let fault = fault!("the loop fills `{name}` in more than one way").at(at);
                        return Err(fault.help("work the value out in a variable, and store it once"));
                    }
                    (Start::List | Start::Dict(_) | Start::Array("float" | "float64", false), Way::Add) => {
                        self.sum(collector, number, true)
                    }
                    (Start::Array("int" | "int64", false), Way::Add) if collector.adds_only_ones() => {
                        self.sum(collector, number, true)
                    }
                    (Start::List | Start::Dict(_), Way::Store) => plain("None", "@ = _0"),
                    (Start::Array("float" | "float64", false), Way::Store) if !self.is_read_back(collector) => {
                        plain("None", "@ = _0")
                    }
                    (Start::Array("float" | "float64", false), Way::Store) => plain("None", "@ = _builtin_float(_0)"),
                    (Start::Array("float" | "float64", true), Way::Store) if !self.is_read_back(collector) => {
                        plain("None", "@ = [_builtin_float($item) for $item in _0]")
                    }
                    (Start::Array("int" | "int64", false), Way::Store) => plain("None", "@ = _builtin_int(_0)"),
                    (Start::Array("bool", false), Way::Store) => plain("None", "@ = _builtin_bool(_0)"),
                    _ => {
                        let fault = fault!("it is not clear what `{name}` makes of the values that are stored in it");
                        return Err(fault.help(format!("start it as `{name} = []`, and append to it")).at(at));
                    }
                };
                let adds = additions[0].way == Way::Add;
                match self.fill(place, adds) {
                    _ if !adds && !times.may_be_never() => output,
                    Some(Fill::Nothing) => output,
                    Some(Fill::With(fill)) if adds && number_of(&fill) == Some(0.0) => output,
                    Some(Fill::With(fill)) => {
                        let add = if adds { "@ = @ + _0" } else { output.add };
                        Output { fill: Some(fill), ..plain("_0", add) }
                    }
                    None => {
                        let fault = fault!("it is not clear what an item of `{name}` holds before its pass");
                        return Err(fault.help("work the value out in a variable, and store it in every pass").at(at));
                    }
                }
            }
            Kind::Counts => {
                let has_keys = matches!(start, Start::List | Start::Array(_, false) | Start::Dict(true));
                let is_pair =
                    |own: &Addition| own.place.as_subscript_expr().is_some_and(|item| item.slice.is_tuple_expr());
                let places = Output { set_up: "@_size = _builtin_len(_0)", ..plain("[0] * @_size", "@[_1] += _0") };
                match start {
                    _ if collector.adds_only_ones() && (*times == Times::ONCE || is_once && !has_keys) => {
                        plain("None", if additions.iter().any(is_pair) { "@ = _builtin_str(_1)" } else { "@ = _1" })
                    }
                    Start::List | Start::Array("float" | "float64", false) => places,
                    Start::Array("int" | "int64", false) if collector.adds_only_ones() => places,
                    Start::Dict(true) => Output {
                        number,
                        set_up: "@_zeros = {$key: 0 for $key in _0}",
                        start: "_builtin_dict(@_zeros)",
                        fill: None,
                        add: "@[_1] += _0",
                        result: "{_builtin_str($key): $sum for $key, $sum in @.items()}",
                    },
                    _ => {
                        let fault = fault!("a pass may add to `{name}` under any keys, so its outputs are not known");
                        return Err(fault
                            .help(format!(
                                "give it all its keys before the loop, as in `{name} = {{key: 0 for key in keys}}`"
                            ))
                            .at(at));
                    }
                }
            }
        })
    }

    /// `is_number` says that the sum cannot be a list.
    fn sum(&self, collector: &Collector, number: usize, is_number: bool) -> Output {
        let all = |test: &dyn Fn(&Expr) -> bool| {
            collector.additions.iter().all(|own| own.way == Way::MakeKey || test(&own.value))
        };
        let is_last = self.body.last().is_some_and(|last| collector.additions[0].statement == last.range());
        // A value that is kept as it is stays a bool. But an array could be changed later in the pass.
        let may_be_kept = is_number && (is_last || !self.route.outline.file.text.contains("numpy"));
        let (start, add) = match collector.times.is_at_most_once() {
            true if all(&|value| is_one(value) || test_in(value).is_some()) => ("False", CHANCE),
            true if all(&is_test) => ("False", "@ = _0"),
            // The sum fails for `None` or a string, as the loop's own would.
            true if may_be_kept => ("0", "@ = _0\n@ + 0"),
            _ => ("0", "@ = @ + _0"),
        };
        Output { number, set_up: "", start, fill: None, add, result: "@" }
    }

    /// Whether it is a sum that the source starts at another number than 0.
    pub fn has_head_start(&self, collector: &Collector) -> bool {
        let first = id_of(&collector.place).and_then(|name| self.route.last_value(self.frame, name));
        collector.kind == Kind::Sum && first.and_then(number_of).is_some_and(|number| number != 0.0)
    }

    /// Whether the pass first stores its own item in any case, and then mentions the collector again.
    pub fn is_read_back(&self, collector: &Collector) -> bool {
        let first = self.body.iter().find(|statement| Names::in_statement(statement).has(collector.root()));
        let mentions = Names::in_block(&self.body).ids().filter(|&name| name == collector.root()).count();
        matches!(&collector.additions[..], [only] if only.way == Way::Store
            && collector.place.is_name_expr()
            && first.is_some_and(|first| first.range() == only.statement)
            && !Names::in_expression(&only.value).has(collector.root())
            && mentions > 1)
    }
}
