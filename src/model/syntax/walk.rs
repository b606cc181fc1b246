//! The parts of statements and expressions, for code that treats most kinds alike.

use super::tree::{
    Expression, ExpressionKind as E, Piece, StandsFor, Statement, StatementKind as S, Target, TargetKind, Variable,
};

impl Statement {
    /// Where it stores, leaving aside its blocks.
    pub fn targets(&self) -> &[Target] {
        match &self.kind {
            S::Assign(targets, _) | S::Delete(targets) => targets,
            S::Update(target, ..) | S::For(target, ..) => std::slice::from_ref(target),
            _ => &[],
        }
    }

    /// Its outermost expressions, with those in its targets but not those in its blocks.
    pub fn expressions(&self) -> Vec<&Expression> {
        let mut found = match &self.kind {
            S::Expression(value) | S::Assign(_, value) | S::Update(.., value) | S::Return(value) => vec![value],
            S::While(value, _) | S::For(_, value, _) | S::Yield(value) => vec![value],
            S::If(branches, _) => branches.iter().map(|(test, _)| test).collect(),
            S::Assert(test, message) => [test].into_iter().chain(message).collect(),
            S::Raise(exception) => exception.iter().collect(),
            S::Try(block) => block.handlers.iter().flat_map(|handler| &handler.classes).collect(),
            S::Delete(_) | S::Break | S::Continue | S::Block(_) => Vec::new(),
        };
        for target in self.targets().iter().flat_map(Target::leaves) {
            match &target.kind {
                TargetKind::Item(parts) => found.extend(&parts[..]),
                TargetKind::Slice(slice) => found.extend([&slice.object].into_iter().chain(&slice.bounds)),
                TargetKind::Attribute(attribute) => found.push(&attribute.object),
                TargetKind::Variable(_) | TargetKind::Unpack(..) => {}
            }
        }
        found
    }

    /// Whether it may assign this variable, leaving aside its blocks.
    pub fn binds(&self, variable: Variable) -> bool {
        let handlers = if let S::Try(block) = &self.kind { &block.handlers[..] } else { &[] };
        let mut targets =
            self.targets().iter().chain(handlers.iter().flat_map(|own| &own.target)).flat_map(Target::leaves);
        let is_walrus = |value: &Expression| matches!(value.kind, E::Walrus(own, _) if own == variable);
        targets.any(|target| matches!(target.kind, TargetKind::Variable(own) if own == variable))
            || self.expressions().iter().any(|value| value.any(&is_walrus))
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match &mut self.kind {
            S::If(branches, otherwise) => branches.iter_mut().map(|(_, body)| body).chain([otherwise]).collect(),
            S::While(_, repeated) | S::For(_, _, repeated) => vec![&mut repeated.body, &mut repeated.otherwise],
            S::Block(statements) => vec![statements],
            S::Try(block) => {
                let handlers = block.handlers.iter_mut().map(|handler| &mut handler.body);
                [&mut block.body]
                    .into_iter()
                    .chain(handlers)
                    .chain([&mut block.otherwise, &mut block.finally])
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Target {
    /// Itself, or all that it unpacks to.
    pub fn leaves(&self) -> Vec<&Self> {
        match &self.kind {
            TargetKind::Unpack(targets, _) => targets.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }
}

impl Expression {
    /// What a `def` or a `class` makes before its decorators, even if it is written in a way that the language lacks.
    pub fn undecorated(&self) -> &Self {
        let mut value = self;
        loop {
            let inner = match &value.kind {
                E::Unsupported(outer) if matches!(outer.stands_for, StandsFor::Same) => outer.parts.last(),
                E::Call(call) if call.is_decorator => call.positional.last(),
                _ => None,
            };
            let Some(inner) = inner else { return value };
            value = inner;
        }
    }

    /// The expressions right inside it, but not the body of a function or a generator.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.kind {
            E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_) => Vec::new(),
            E::Library(_) | E::Builtin(..) | E::Variable(_) => Vec::new(),
            E::Prefix(_, part) | E::Walrus(_, part) | E::Starred(part) | E::Generator(_, part) => vec![part],
            E::Binary(_, parts) | E::Item(parts) => parts.iter().collect(),
            E::Conditional(parts) => parts.iter().collect(),
            E::And(parts) | E::Or(parts) | E::Display(_, parts) => parts.iter().collect(),
            E::Compare(first, links) => [&**first].into_iter().chain(links.iter().map(|(_, part)| part)).collect(),
            E::Dict(entries) => entries.iter().flat_map(|(key, value)| key.iter().chain([value])).collect(),
            E::Comprehension(_, first, rest) => {
                let clauses = rest.clauses.iter().flat_map(|clause| clause.iterable.iter().chain(&clause.conditions));
                [&**first, &rest.element].into_iter().chain(clauses).collect()
            }
            E::Function(_, defaults) => defaults.iter().flatten().collect(),
            E::Slice(slice) => [&slice.object].into_iter().chain(&slice.bounds).collect(),
            E::Attribute(attribute) => vec![&attribute.object],
            E::Call(call) => {
                let named = call.named.iter().map(|(_, value)| value);
                [&call.callee].into_iter().chain(&call.positional).chain(named).collect()
            }
            E::Class(class) => class.bases.iter().collect(),
            E::Format(pieces) => fields(pieces),
            E::Unsupported(unsupported) => unsupported.parts.iter().collect(),
        }
    }

    /// Whether it, or any expression inside it, passes a test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let mut waiting = vec![self];
        while let Some(value) = waiting.pop() {
            if test(value) {
                return true;
            }
            waiting.extend(value.parts());
        }
        false
    }
}

fn fields(pieces: &[Piece]) -> Vec<&Expression> {
    let mut found = Vec::new();
    for piece in pieces {
        if let Piece::Field { value, specifier, .. } = piece {
            found.push(value);
            found.extend(fields(specifier));
        }
    }
    found
}
