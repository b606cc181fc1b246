//! Lowers calls, and checks those of the libraries before any trial runs.

use super::Lowering;
use super::attributes::last_name;
use super::tree::{Call, Expression, ExpressionKind as E, StandsFor, Variable};
use crate::model::diagnostic::Fallible;
use crate::model::library::{Behaviour, Builtin, Core, Library, Reflect};
use ruff_python_ast as ast;

impl Lowering {
    pub(super) fn used_as_object(&mut self, value: &Expression) {
        if let E::Variable(Variable::Global(global)) = value.kind {
            self.uses().objects.insert(global);
        }
    }

    pub(super) fn with_arguments(&mut self, callee: Expression, arguments: &ast::Arguments) -> Call {
        let positional = arguments.args.iter().map(|argument| self.item_or_starred(argument)).collect();
        let named = |keyword: &ast::Keyword| {
            (keyword.arg.as_ref().map_or(Call::ANY_NAMES, |name| name).into(), self.expression(&keyword.value))
        };
        Call { callee, positional, named: arguments.keywords.iter().map(named).collect(), is_decorator: false }
    }

    /// Whether it is `time.time()`, or such as `int(time.time() * 1000)`.
    fn is_from_clock(&mut self, mut value: &ast::Expr) -> bool {
        loop {
            value = match value {
                ast::Expr::BinOp(scaled) if scaled.right.is_number_literal_expr() => &scaled.left,
                ast::Expr::Call(call)
                    if let [inner] = &*call.arguments.args
                        && last_name(&call.func) == Some("int") =>
                {
                    inner
                }
                ast::Expr::Call(call) => {
                    return ["time", "time_ns"].iter().any(|clock| self.names_member(&call.func, "time", clock));
                }
                _ => return false,
            };
        }
    }

    pub(super) fn call(&mut self, node: &ast::ExprCall) -> E {
        if let Some(call) =
            self.call_of_text(node).or_else(|| self.bare_super(node)).or_else(|| self.class_by_call(node))
        {
            return call;
        }
        let mut callee = match &*node.func {
            ast::Expr::Attribute(attribute) => {
                let span = self.span(attribute);
                let lower = |this: &mut Self| this.attribute(attribute, Some(&node.arguments));
                Expression { kind: self.nested(span, super::nesting::LEVEL, lower).unwrap_or(E::None), span }
            }
            other => self.expression(other),
        };
        // In a snippet, `random` is both the module and its function.
        if let (E::Library(Library::Random), true, Some(function)) =
            (&callee.kind, self.in_snippet, Library::Random.member("random"))
        {
            callee = self.member(function, callee.span);
        }
        self.used_as_object(&callee);
        let builtin = callee.builtin();
        let takes_a_seed =
            matches!(builtin.map(Builtin::behaviour), Some(Behaviour::Seed | Behaviour::NewGenerator(_)));
        let call = match &*node.arguments.args {
            // A seed from the clock means no more than none does.
            [seed] if takes_a_seed && node.arguments.keywords.is_empty() && self.is_from_clock(seed) => {
                Call { callee, positional: Vec::new(), named: Vec::new(), is_decorator: false }
            }
            _ => self.with_arguments(callee, &node.arguments),
        };
        if let Some(Behaviour::Core(Core::Reflect(Reflect::SetAttr | Reflect::BaseSetAttr))) =
            builtin.map(Builtin::behaviour)
        {
            match call.positional.get(1).map(|name| &name.kind) {
                Some(&E::Text(text)) => {
                    let name = self.module.names.add(&self.module.texts[text as usize]);
                    self.attributes.defined.insert(name);
                }
                _ => self.attributes.has_any |= !call.callee.span.is_library(),
            }
        }
        if let Some(Behaviour::NewGenerator(_)) = builtin.map(Builtin::behaviour) {
            let given = call.positional.iter().chain(call.named.iter().map(|(_, value)| value));
            self.uses().seeds.extend(given.filter(|seed| !matches!(seed.kind, E::None)).map(|seed| seed.span));
        }
        if let E::Builtin(_, site) = call.callee.kind
            && call.named.iter().any(|(name, value)| name == "at" && !matches!(value.kind, E::None))
            && matches!(builtin.map(Builtin::behaviour), Some(Behaviour::Distribution(_)))
        {
            // It takes its number from elsewhere, so it is no input of the model.
            self.uses().sites.retain(|&other| other != site);
        }
        let lacking = builtin.and_then(|builtin| check_arguments(builtin, &call).err());
        let call = Expression { kind: E::Call(Box::new(call)), span: self.span(node) };
        match lacking {
            Some(fault) => self.unsupported(node, fault, StandsFor::Same, vec![call]).kind,
            None => call.kind,
        }
    }
}

fn check_arguments(builtin: Builtin, call: &Call) -> Fallible {
    let (signature, is_known) = (builtin.signature(), matches!(call.callee.kind, E::Builtin(..)));
    if is_known && !signature.takes_any_name && !call.is_spread() {
        let named = call.named.iter().map(|(name, _)| (name.as_str(), ())).collect();
        signature.bind(builtin.name(), vec![(); call.positional.len()], named)?;
    }
    Ok(())
}
