//! A model's syntax tree, with every name resolved to a numbered variable or to a library's member.

use super::Uses;
use crate::model::diagnostic::Span;
use crate::model::library::{Builtin, Library, Method, Signature};

/// A whole source.
#[derive(Debug, Default)]
pub struct Module {
    pub statements: Vec<TopStatement>,
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// Each function's place, and the names of its variables.
    pub locals: Vec<(Span, Vec<String>)>,
    /// The names that stand for libraries and their members.
    pub imported: Vec<String>,
    /// The string literals.
    pub texts: Vec<String>,
    /// Every mention of a function that draws.
    pub sites: Vec<Site>,
    /// The slots of the top level's own frame, which only comprehensions use.
    pub slots: usize,
}

#[derive(Debug)]
pub struct TopStatement {
    pub statement: Statement,
    /// What running it uses.
    pub now: Uses,
    /// What the functions that it defines use when they are called.
    pub later: Uses,
}

#[derive(Debug)]
pub struct Global {
    pub name: String,
    /// The built-in function that the name means until it is assigned.
    pub preset: Option<Builtin>,
    pub is_bound: bool,
    pub is_class: bool,
}

#[derive(Debug)]
pub struct Site {
    pub span: Span,
    /// The variable that the draw is assigned to, or else the function that draws.
    pub name: String,
}

/// A `def`, a `lambda` or a generator expression.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// The parameters take the first slots, and `*args` the next.
    pub signature: Signature,
    pub slots: usize,
    /// Variables of the function round this one: their slots there, and here.
    pub captures: Vec<(u32, u32)>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Statements(Vec<Statement>),
    Generator(Comprehension),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    Local(u32),
    Global(u32),
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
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
    /// The exception's name, and its arguments.
    Raise(String, Vec<Expression>),
    /// Several in a row, or none.
    Block(Vec<Statement>),
}

#[derive(Debug)]
pub struct Loop {
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

/// Where a value is stored.
#[derive(Debug)]
pub struct Target {
    pub kind: TargetKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum TargetKind {
    Variable(Variable),
    Item(Box<[Expression; 2]>),
    Slice(Box<Slice>),
    /// With the position of the starred one, if any.
    Unpack(Vec<Target>, Option<usize>),
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Debug)]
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
    Format(Vec<Piece>),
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
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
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

#[derive(Debug)]
pub struct Comprehension {
    pub clauses: Vec<Clause>,
    /// For a dict, a tuple of the key and the value.
    pub element: Expression,
    /// The slots of its own variables.
    pub slots: Vec<u32>,
}

#[derive(Debug)]
pub struct Clause {
    pub target: Target,
    /// The first clause has none here, as Python works it out before the comprehension starts.
    pub iterable: Option<Expression>,
    pub conditions: Vec<Expression>,
}

#[derive(Debug)]
pub struct Slice {
    pub object: Expression,
    /// Start, stop and step. One that is left out is `None`.
    pub bounds: [Expression; 3],
}

/// A dot after a value whose type is known only when the model runs.
#[derive(Debug)]
pub struct Attribute {
    pub object: Expression,
    pub name: String,
    pub method: Option<Method>,
    /// What the name means if the object is a generator.
    pub of_generators: Vec<(Library, Builtin)>,
    pub site: u32,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Expression,
    pub positional: Vec<Expression>,
    pub named: Vec<(String, Expression)>,
}

/// A part of an f-string.
#[derive(Debug)]
pub enum Piece {
    Literal(String),
    Field { value: Expression, as_repr: Option<bool>, specifier: Vec<Piece> },
}
