//! A model's syntax tree, with every name resolved to a numbered variable or to a library's member.

use super::Uses;
use super::loops::OwnLoop;
use crate::model::diagnostic::{Fault, Span};
use crate::model::library::{Builtin, Core, Library, Method, Name, Names, Signature};
use crate::model::live::Numbers;

/// A whole source.
#[derive(Debug, Default)]
pub struct Module {
    pub statements: Vec<TopStatement>,
    /// The statements before this one define what the model uses of the libraries that are written in Python.
    pub first_of_file: usize,
    /// The place of each of those, and a place in the model that needs it.
    pub origins: Vec<(Span, Span)>,
    /// For each function, the statement that defines it.
    pub definers: Vec<usize>,
    /// The loop whose pass is the trial.
    pub own_loop: Option<OwnLoop>,
    pub numpy: NumpyGlobals,
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// Each function's place, and the names of its variables.
    pub locals: Vec<(Span, Vec<String>)>,
    /// The names that stand for libraries and their members.
    pub imported: Vec<String>,
    /// The names that the model's own file imports from files beside it, each with its global.
    pub aliases: Vec<(String, u32)>,
    /// For each value of `--set` that is an expression, a global that is named by its text. It holds a function that
    /// works the value out, and counts as a library's.
    pub values: Vec<u32>,
    /// The globals that hold a list from the start.
    pub data: Vec<(u32, Numbers)>,
    /// The string literals.
    pub texts: Vec<String>,
    /// The names of attributes.
    pub names: Names,
    /// Every mention of a function that draws.
    pub sites: Vec<Site>,
    /// The assignments to a library, such as `math.pi = 3`, each with the member's name.
    pub patches: Vec<(String, Fault)>,
    /// The slots of the top level's own frame, which only comprehensions use.
    pub slots: usize,
}

/// The globals through which built-ins reach the part of NumPy that is written in Python.
#[derive(Debug, Default)]
pub struct NumpyGlobals {
    pub overloads: rustc_hash::FxHashMap<Builtin, u32>,
    /// The class that has the methods of single numbers.
    pub scalar_methods: Option<u32>,
}

impl Module {
    /// The top-level statement that defines a function.
    pub fn statement_of(&self, function: u32) -> usize {
        self.definers[function as usize]
    }

    /// The global that the user knows by this name. On the way to a loop, a function's variable hides an earlier one.
    pub fn global_named(&self, name: &str) -> Option<u32> {
        let own = self.globals.iter().rposition(|global| global.name == name && !global.is_library);
        own.map(|global| global as u32).or_else(|| Some(self.aliases.iter().find(|(own, _)| own == name)?.1))
    }

    /// The name that the user knows a global by.
    pub fn name(&self, global: u32) -> &str {
        let alias = self.aliases.iter().find(|(_, own)| *own == global);
        alias.map_or(&self.globals[global as usize].name, |(name, _)| name)
    }

    /// Binds the global of that name, if the text has one.
    pub fn give(&mut self, numbers: &Numbers) {
        if let Some(global) = self.global_named(&numbers.name) {
            self.globals[global as usize].is_bound = true;
            self.data.push((global, numbers.clone()));
        }
    }

    /// Completes the statements with those of the libraries.
    pub fn put_first(&mut self, libraries: Vec<TopStatement>) {
        self.first_of_file = libraries.len();
        self.statements.splice(..0, libraries);
        self.definers = vec![0; self.functions.len()];
        for (index, top) in self.statements.iter().enumerate() {
            top.functions.clone().for_each(|function| self.definers[function as usize] = index);
        }
    }
}

#[derive(Debug)]
pub struct TopStatement {
    pub statement: Statement,
    /// What running it uses.
    pub now: Uses,
    /// What the functions that it defines use when they are called.
    pub later: Uses,
    /// The numbers of those functions.
    pub functions: std::ops::Range<u32>,
    pub purpose: Purpose,
}

/// What a top-level statement is there for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    SetUp,
    /// It is the loop whose pass is the trial, and is there only to show what that could change.
    Loop,
    /// The same for a statement that may run that loop several times.
    AroundLoop,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// The built-in function that the name means until it is assigned.
    pub preset: Option<Builtin>,
    pub is_bound: bool,
    /// Whether a library defines it. Then its name is such as `heapq.heappush`.
    pub is_library: bool,
}

impl Global {
    /// Whether the user's code gives it a value.
    pub fn is_own(&self) -> bool {
        self.is_bound && !self.is_library
    }
}

#[derive(Clone, Debug)]
pub struct Site {
    pub span: Span,
    /// The variable that the draw is assigned to, or else the function that draws.
    pub name: String,
}

/// A `def`, a `lambda` or a generator expression.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// The parameters take the first slots, and `*args` and `**kwargs` the next.
    pub signature: Signature,
    /// The slots that a call fills.
    pub inputs: usize,
    /// Whether it stands in a class, and gets an object as its first argument.
    pub is_method: bool,
    /// Whether a call makes a generator.
    pub yields: bool,
    pub slots: usize,
    /// Variables of the function round this one: their slots there, and here.
    pub captures: Vec<(u32, u32)>,
    pub body: Body,
    /// The parameters that it assigns before it reads them, each with the place.
    pub overwritten: Vec<(u32, Span)>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Statements(Vec<Statement>),
    Generator(Comprehension),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    Local(u32),
    Global(u32),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Expression(Expression),
    Assign(Vec<Target>, Expression),
    Update(Target, Operator, Expression),
    Delete(Vec<Target>),
    /// The `if` and each `elif`, then the `else`.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    While(Expression, Loop),
    For(Target, Expression, Loop),
    Break,
    Continue,
    Return(Expression),
    Assert(Expression, Option<Expression>),
    /// With no exception, it raises again the one that is being handled.
    Raise(Option<Expression>),
    Try(Box<Try>),
    Yield(Expression),
    /// Several in a row, or none.
    Block(Vec<Statement>),
}

impl Statement {
    /// The blocks right inside it.
    pub fn blocks(&self) -> Vec<&[Self]> {
        match &self.kind {
            StatementKind::If(branches, otherwise) => {
                branches.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]).collect()
            }
            StatementKind::While(_, repeated) | StatementKind::For(_, _, repeated) => {
                vec![&repeated.body, &repeated.otherwise]
            }
            StatementKind::Block(statements) => vec![statements],
            StatementKind::Try(block) => {
                let handlers = block.handlers.iter().map(|handler| &handler.body[..]);
                [&block.body[..]].into_iter().chain(handlers).chain([&block.otherwise[..], &block.finally]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Visits it and each statement inside it, but not those of the functions that it defines.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.blocks().into_iter().flatten().for_each(|inner| inner.walk(visit));
    }

    /// Whether it is or holds a `yield`.
    pub fn yields(&self) -> bool {
        matches!(self.kind, StatementKind::Yield(_)) || self.blocks().into_iter().flatten().any(Self::yields)
    }

    /// The globals that it is sure to assign.
    pub fn assigned(&self) -> Vec<u32> {
        match &self.kind {
            StatementKind::Assign(targets, _) => targets.iter().flat_map(Target::globals).collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Try {
    pub body: Vec<Statement>,
    pub handlers: Vec<Handler>,
    pub otherwise: Vec<Statement>,
    pub finally: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Handler {
    /// A class, or a tuple of them.
    pub classes: Option<Expression>,
    pub target: Option<Target>,
    pub body: Vec<Statement>,
}

/// Where a value is stored.
#[derive(Clone, Debug)]
pub struct Target {
    pub kind: TargetKind,
    pub span: Span,
}

impl Target {
    pub fn globals(&self) -> Vec<u32> {
        match &self.kind {
            TargetKind::Variable(Variable::Global(global)) => vec![*global],
            TargetKind::Unpack(targets, _) => targets.iter().flat_map(Self::globals).collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum TargetKind {
    Variable(Variable),
    Item(Box<[Expression; 2]>),
    Slice(Box<Slice>),
    Attribute(Box<Attribute>),
    /// With the position of the starred one, if any.
    Unpack(Vec<Target>, Option<usize>),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(u32),
    Library(Library),
    /// With its site, if it draws.
    Builtin(Builtin, u32),
    Variable(Variable),
    Prefix(Prefix, Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Compare(Box<Expression>, Vec<(Comparison, Expression)>),
    /// The test, then the value if it is true, then the other.
    Conditional(Box<[Expression; 3]>),
    Walrus(Variable, Box<Expression>),
    Display(Collection, Vec<Expression>),
    /// A missing key stands for `**`.
    Dict(Vec<(Option<Expression>, Expression)>),
    /// Only in a display or among arguments.
    Starred(Box<Expression>),
    /// The first clause's iterable, then the rest.
    Comprehension(Collection, Box<Expression>, Box<Comprehension>),
    Generator(u32, Box<Expression>),
    /// With each parameter's default.
    Function(u32, Vec<Option<Expression>>),
    Item(Box<[Expression; 2]>),
    Slice(Box<Slice>),
    Attribute(Box<Attribute>),
    Call(Box<Call>),
    Class(Box<Class>),
    Format(Vec<Piece>),
    Unsupported(Box<Unsupported>),
}

impl Expression {
    /// A call of a built-in function.
    pub fn call_of(function: Core, positional: Vec<Self>, span: Span) -> Self {
        let callee = Self { kind: ExpressionKind::Builtin(Builtin::of_core(function), 0), span };
        Self {
            kind: ExpressionKind::Call(Box::new(Call { callee, positional, named: Vec::new(), is_decorator: false })),
            span,
        }
    }

    pub fn is_starred(&self) -> bool {
        matches!(self.kind, ExpressionKind::Starred(_))
    }

    /// The library's function that this is, or that it is if it belongs to a generator.
    pub fn builtin(&self) -> Option<Builtin> {
        match &self.kind {
            ExpressionKind::Builtin(builtin, _) => Some(*builtin),
            ExpressionKind::Attribute(attribute) => attribute.of_generators.last().map(|&(_, builtin)| builtin),
            _ => None,
        }
    }

    pub fn attribute(&self) -> Option<&Attribute> {
        if let ExpressionKind::Attribute(attribute) = &self.kind { Some(attribute) } else { None }
    }

    /// The global that this value is, or is an item or an attribute of.
    pub fn root(&self) -> Option<u32> {
        match &self.kind {
            ExpressionKind::Variable(Variable::Global(global)) => Some(*global),
            ExpressionKind::Item(parts) => parts[0].root(),
            ExpressionKind::Attribute(attribute) => attribute.object.root(),
            _ => None,
        }
    }
}

/// Something that the language lacks.
#[derive(Clone, Debug)]
pub struct Unsupported {
    pub fault: Fault,
    pub stands_for: StandsFor,
    pub parts: Vec<Expression>,
}

/// What Python would make of the parts of something that is unsupported.
#[derive(Clone, Debug)]
pub enum StandsFor {
    /// The one part.
    Same,
    /// Any of them, or anything that they hold.
    Parts,
    /// The function at hand gives them out.
    Yield,
    /// Code from outside the file.
    Foreign(Access),
    /// A call of such code, which may change them.
    ForeignCall,
    /// `from module import *`, which may assign any name.
    StarImport,
}

/// What code from outside the file may do when it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Access {
    /// It reads its arguments, and calls the file's functions among them.
    Reads,
    /// It also calls the foreign ones, and may keep its arguments or give them back.
    Calls,
    /// It may change its arguments, and keep them for later.
    Changes,
    /// It may assign and change any module-level value.
    Everything,
    /// It ends the program.
    Exits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Not,
    Minus,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    Mod,
    Pow,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    MatMul,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "@"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Is,
    IsNot,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Tuple,
    Set,
    Dict,
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub clauses: Vec<Clause>,
    /// For a dict, a tuple of the key and the value.
    pub element: Expression,
    pub is_of_pairs: bool,
    /// The slots of its own variables.
    pub slots: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub target: Target,
    /// The first clause has none here, as Python works it out before the comprehension starts.
    pub iterable: Option<Expression>,
    pub conditions: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub struct Slice {
    pub object: Expression,
    /// Start, stop and step. One that is left out is `None`.
    pub bounds: [Expression; 3],
}

/// A dot after a value whose type is known only when the model runs.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub object: Expression,
    pub name: String,
    pub key: Name,
    /// For a target, whether it is set as `object.__setattr__` does, without the class's own `__setattr__`.
    pub is_direct: bool,
    pub method: Option<Method>,
    /// What the name means if the object is a generator.
    pub of_generators: Vec<(Library, Builtin)>,
    pub site: u32,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Expression,
    pub positional: Vec<Expression>,
    pub named: Vec<(String, Expression)>,
    /// Whether it is written with `@`, before its one argument.
    pub is_decorator: bool,
}

impl Call {
    /// The name of an argument such as `**options`.
    pub const ANY_NAMES: &str = "**";

    /// Whether it has an argument with stars.
    pub fn is_spread(&self) -> bool {
        self.positional.iter().any(Expression::is_starred) || self.named.iter().any(|(name, _)| name == Self::ANY_NAMES)
    }
}

/// Makes a class, once the statements of its body have run.
#[derive(Clone, Debug)]
pub struct Class {
    pub name: String,
    pub qualified_name: String,
    pub bases: Vec<Expression>,
    /// The variables of its body, each with its slot in the frame at hand.
    pub members: Vec<(Name, u32)>,
    /// The slot of `__class__`, which methods share for `super()`.
    pub own_slot: u32,
}

/// A part of an f-string.
#[derive(Clone, Debug)]
pub enum Piece {
    Literal(String),
    Field { value: Expression, as_repr: Option<bool>, specifier: Vec<Piece> },
}
