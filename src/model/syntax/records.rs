//! Dataclasses and named tuples. Their methods are written out as Python, and lowered as if the class had them.

use super::Lowering;
use super::attributes::last_name;
use super::imports::Imported;
use super::record_methods::{Default, Field, Record, Style};
use super::tree::{Collection, Expression, ExpressionKind as E, Statement, StatementKind, TargetKind};
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::library::{Core, Library, Type};
use ruff_python_ast::{self as ast, Expr, PySourceType, Stmt};
use rustc_hash::FxHashSet;

/// The spans of written methods start here, among those of the libraries, so that a fault shows the user's line.
const FIRST_WRITTEN: u32 = Span::LIBRARIES + (1 << 29);

fn not_written_out(what: &str) -> Fault {
    fault!("{what} must be written out in a model").help("put it right here, as a literal")
}

fn flag(keyword: &ast::Keyword) -> Fallible<bool> {
    keyword.value.as_boolean_literal_expr().map(|own| own.value).ok_or_else(|| not_written_out("True or False"))
}

fn unknown_option(name: &str) -> Fault {
    fault!("the option `{name}` is not available in a model").help("drop it")
}

/// The last name of an annotation such as `typing.ClassVar[int]`.
fn annotated_as(annotation: &Expr) -> &str {
    match annotation {
        Expr::Subscript(generic) => annotated_as(&generic.value),
        Expr::StringLiteral(text) => {
            text.value.to_str().split('[').next().and_then(|own| own.rsplit('.').next()).unwrap_or("")
        }
        _ => last_name(annotation).unwrap_or(""),
    }
}

impl Lowering {
    /// Whether an expression is this member of a module of the standard library.
    pub(super) fn names_member(&mut self, expression: &Expr, module: &str, member: &str) -> bool {
        matches!(self.dotted(expression), Some(Imported::From(own, name)) if own == module && name == member)
    }

    /// What a class's last decorator or its base makes of it.
    pub(super) fn record_style(&mut self, class: &ast::StmtClassDef) -> Option<Fallible<Style>> {
        if class.bases().iter().any(|base| self.names_member(base, "typing", "NamedTuple")) {
            return Some(Ok(Style::NAMED_TUPLE));
        }
        let decorator = &class.decorator_list.last()?.expression;
        let call = decorator.as_call_expr();
        self.names_member(call.map_or(decorator, |call| &call.func), "dataclasses", "dataclass").then(|| {
            let mut style = Style::DATACLASS;
            for keyword in call.iter().flat_map(|call| &call.arguments.keywords) {
                *match keyword.arg.as_deref().unwrap_or("**") {
                    "init" => &mut style.has_init,
                    "repr" => &mut style.has_repr,
                    "eq" => &mut style.has_equality,
                    "order" => &mut style.has_order,
                    "unsafe_hash" => &mut style.has_hash,
                    "frozen" => &mut style.is_frozen,
                    "kw_only" => &mut style.is_by_name,
                    "slots" | "match_args" => continue,
                    other => return Err(unknown_option(other)),
                } = flag(keyword)?;
            }
            Ok(style)
        })
    }

    /// The fields that a class takes from its bases. It is `None` if the source does not show them.
    pub(super) fn inherited_record(&self, bases: &[(&Expr, &Expression)]) -> Option<Record> {
        let mut record = Record::default();
        for (place, (written, base)) in bases.iter().enumerate().rev() {
            let is_outer = match base.kind {
                E::Variable(super::tree::Variable::Global(global)) => self.module.globals[global as usize].is_library,
                _ => matches!(base.kind, E::Builtin(..)),
            };
            if !is_outer {
                let own = self.records.get(last_name(written)?)?.as_ref()?;
                own.fields.iter().for_each(|field| record.add(Field { base: Some(place), ..field.clone() }));
                record.has_post_init |= own.has_post_init;
            }
        }
        Some(record)
    }

    /// Lowers the body of a dataclass or a named tuple, and adds its fields to the record.
    pub(super) fn record_body(
        &mut self,
        class: &ast::StmtClassDef,
        (style, record): (Style, &mut Record),
        bases: Vec<Expression>,
    ) -> Vec<Statement> {
        let mut statements = Vec::new();
        for statement in &class.body {
            let span = self.span(statement);
            let lowered = match statement {
                Stmt::AnnAssign(line)
                    if let Expr::Name(name) = &*line.target
                        && annotated_as(&line.annotation) != "ClassVar" =>
                {
                    self.field(&name.id, line, style, record)
                }
                _ => Ok(self.class_body(std::slice::from_ref(statement))),
            };
            statements.extend(lowered.unwrap_or_else(|fault| {
                vec![Statement { kind: StatementKind::Expression(self.refuse(statement, fault)), span }]
            }));
        }
        for (place, base) in bases.into_iter().enumerate() {
            if record.fields.iter().any(|field| field.base == Some(place) && field.default == Default::Value) {
                statements.push(self.class_variable(&format!("__base{place}__"), base));
            }
        }
        statements.extend(self.record_methods(style, record, &class.name));
        statements
    }

    fn field(
        &mut self,
        name: &str,
        line: &ast::StmtAnnAssign,
        style: Style,
        record: &mut Record,
    ) -> Fallible<Vec<Statement>> {
        let mut field = Field { is_by_name: style.is_by_name, ..Field::named(name) };
        match annotated_as(&line.annotation) {
            "KW_ONLY" => return Err(fault!("`KW_ONLY` is not available in a model").help("use field(kw_only=True)")),
            annotation => field.is_stored = annotation != "InitVar",
        }
        let (mut default, mut statements) = (line.value.as_deref(), Vec::new());
        if let Some(Expr::Call(call)) = default
            && self.names_member(&call.func, "dataclasses", "field")
        {
            default = None;
            for keyword in &call.arguments.keywords {
                match keyword.arg.as_deref().unwrap_or("**") {
                    "default" => default = Some(&keyword.value),
                    "default_factory" => field.default = self.factory(name, &keyword.value, &mut statements),
                    "init" => field.is_given = flag(keyword)?,
                    "repr" => field.is_shown = flag(keyword)?,
                    "compare" => field.is_compared = flag(keyword)?,
                    "kw_only" => field.is_by_name = flag(keyword)?,
                    "metadata" => {}
                    other => return Err(unknown_option(other)),
                }
            }
        } else if let Some(old) = record.fields.iter().find(|old| old.name == name && old.default == Default::Value) {
            // Python takes the base's class attribute for the default.
            (field.default, field.base) = (Default::Value, old.base);
        }
        if let Some(default) = default {
            if !style.is_tuple && matches!(default, Expr::List(_) | Expr::Dict(_) | Expr::Set(_) | Expr::ListComp(_)) {
                let fault = fault!("Python allows a dataclass no default that can change");
                return Err(fault.help("write field(default_factory=list), or give it a lambda"));
            }
            let value = self.expression(default);
            statements.push(self.class_variable(name, value));
            (field.default, field.base) = (Default::Value, None);
        }
        record.add(field);
        Ok(statements)
    }

    fn factory(&mut self, field: &str, factory: &Expr, statements: &mut Vec<Statement>) -> Default {
        let factory = self.expression(factory);
        match factory.builtin().filter(|_| matches!(factory.kind, E::Builtin(..))) {
            Some(builtin) if builtin.library() == Library::Builtins && builtin.name() == "list" => {
                Default::Made("[]".into())
            }
            _ => {
                let (name, span) = (format!("__make_{field}__"), factory.span);
                statements.push(
                    self.class_variable(
                        &name,
                        Expression::call_of(Core::Type(Type::StaticMethod), vec![factory], span),
                    ),
                );
                Default::Made(format!("__self__.{name}()"))
            }
        }
    }

    fn record_methods(
        &mut self,
        style: Style,
        record: &mut Record,
        node: impl ruff_text_size::Ranged + Copy,
    ) -> Vec<Statement> {
        let (span, own) = (self.span(node), self.class_variables());
        record.has_post_init |= own.iter().any(|name| name == "__post_init__");
        let text = record.methods(style, &|name| own.iter().any(|own| own == name));
        let parsed = ruff_python_parser::parse_unchecked_source(&text, PySourceType::Python);
        if !parsed.errors().is_empty() {
            let fault =
                fault!("these fields make no class").help("put those with defaults last, and use no keyword as a name");
            return vec![Statement { kind: StatementKind::Expression(self.refuse(node, fault)), span }];
        }
        let (first_function, offset) = (self.module.functions.len(), FIRST_WRITTEN + self.written_bytes);
        self.written_bytes = (self.written_bytes + text.len() as u32) % (1 << 29);
        let outer = std::mem::replace(&mut self.offset, offset);
        let statements = self.class_body(&parsed.suite()[..]);
        self.offset = outer;
        // They belong to the user's statement.
        self.module.functions[first_function..].iter_mut().for_each(|function| function.span = span);
        for field in &record.fields {
            let name = self.attribute_name(&field.name);
            self.attributes.defined.insert(name);
        }
        statements
    }

    /// In written code, `_builtin_len` is `len` whatever the user's file makes of that name.
    pub(super) fn name_in_written(&mut self, name: &ast::ExprName) -> Option<E> {
        let span = Some(self.span(name)).filter(|span| span.start >= FIRST_WRITTEN || self.is_rewritten)?;
        match name.id.strip_prefix("_builtin_")? {
            own @ "FrozenInstanceError" => self.library_value("dataclasses", own, span),
            own => Library::Builtins.member(own).map(|member| self.member(member, span)),
        }
        .map(|value| value.kind)
    }

    /// A call of `namedtuple`, or one such as `Enum("Suit", "hearts spades")`.
    pub(super) fn class_by_call(&mut self, call: &ast::ExprCall) -> Option<E> {
        if ["Enum", "IntEnum"].iter().any(|base| self.names_member(&call.func, "enum", base)) {
            return self.enumeration(call);
        }
        self.names_member(&call.func, "collections", "namedtuple")
            .then(|| self.tuple_class(call).unwrap_or_else(|fault| self.refuse(call, fault)).kind)
    }

    /// Gives `None` for any form but the simplest, which `enum.py` then refuses.
    fn enumeration(&mut self, call: &ast::ExprCall) -> Option<E> {
        let (name, names) = name_and_fields(call, ["value", "names"], "an enumeration").ok()?;
        if call.arguments.len() != 2 || names.iter().collect::<FxHashSet<_>>().len() != names.len() {
            return None;
        }
        let (span, base) = (self.span(call), self.expression(&call.func));
        let (body, class) = self.new_class((&name, span), vec![base], |this| {
            let member =
                |(value, name): (i64, &String)| this.class_variable(name, Expression { kind: E::Int(value), span });
            (1..).zip(&names).map(member).collect()
        });
        Some(class_as_expression(body, class).kind)
    }

    fn tuple_class(&mut self, call: &ast::ExprCall) -> Fallible<Expression> {
        let (name, names) = name_and_fields(call, ["typename", "field_names"], "a named tuple")?;
        let mut defaults: &[Expr] = &[];
        for keyword in &call.arguments.keywords {
            match (keyword.arg.as_deref().unwrap_or("**"), &keyword.value) {
                ("typename" | "field_names", _) => {}
                ("defaults", Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. })) => {
                    defaults = elts
                }
                ("defaults", _) => return Err(not_written_out("the defaults of a named tuple")),
                (other, _) => return Err(unknown_option(other)),
            }
        }
        let mut record = Record::default();
        names.iter().for_each(|name| record.add(Field::named(name)));
        let is_name = |name: &String| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|own| own.is_alphanumeric() || own == '_')
        };
        if record.fields.len() != names.len() || defaults.len() > names.len() || !names.iter().all(is_name) {
            return Err(fault!("these fields make no named tuple")
                .help("give each a name of its own that starts with a letter"));
        }
        let (span, defaults) = (self.span(call), defaults.iter().map(|own| self.expression(own)).collect::<Vec<_>>());
        let bases = Vec::from_iter(self.library_value("_extensions", "NamedTuple", span));
        let (body, class) = self.new_class((&name, span), bases, |this| {
            let mut statements = Vec::new();
            for (field, default) in record.fields.iter_mut().rev().zip(defaults.into_iter().rev()) {
                field.default = Default::Value;
                statements.insert(0, this.class_variable(&field.name, default));
            }
            statements.extend(this.record_methods(Style::NAMED_TUPLE, &mut record, call));
            statements
        });
        Ok(class_as_expression(body, class))
    }
}

/// The first two arguments of a call that makes a class, which have these names.
fn name_and_fields(call: &ast::ExprCall, parameters: [&str; 2], what: &str) -> Fallible<(String, Vec<String>)> {
    let text = |value: &Expr| value.as_string_literal_expr().map(|text| text.value.to_string());
    let name = call.arguments.find_argument_value(parameters[0], 0).and_then(text);
    let names = match call.arguments.find_argument_value(parameters[1], 1) {
        Some(Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. })) => {
            elts.iter().map(text).collect()
        }
        other => other.and_then(text).map(|all| all.replace(',', " ").split_whitespace().map(String::from).collect()),
    };
    name.zip(names).ok_or_else(|| not_written_out(&format!("the name and the fields of {what}")))
}

/// The body becomes `:=`s in a tuple, of which the class is the last item.
fn class_as_expression(body: Vec<Statement>, class: Expression) -> Expression {
    let span = class.span;
    let walrus = |statement: Statement| match statement.kind {
        StatementKind::Assign(targets, value)
            if let [target] = &targets[..]
                && let TargetKind::Variable(variable) = target.kind =>
        {
            Some(Expression { kind: E::Walrus(variable, Box::new(value)), span })
        }
        StatementKind::Expression(refusal) => Some(refusal),
        _ => None,
    };
    let all = E::Display(Collection::Tuple, body.into_iter().filter_map(walrus).chain([class]).collect());
    Expression { kind: E::Item(Box::new([all, E::Int(-1)].map(|kind| Expression { kind, span }))), span }
}
