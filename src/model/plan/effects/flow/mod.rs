//! Which of the things that a trial can change may affect its result, however rare the trial.
//!
//! It builds a graph of what each value is made from and what decides that it is stored, whatever the order of the
//! steps. It looks only one level into a list or dict that is used as a whole, so it can miss a dependency.

mod builder;

use super::Analysis;
use super::things::Thing;
use crate::model::diagnostic::Span;
use crate::model::library::Name;
use crate::model::reference::Value;
use crate::model::syntax::tree::Statement;
use builder::Builder;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// An index or a key that is written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Int(i64),
    Text(u32),
    /// An attribute.
    Name(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    Result,
    Draw,
    /// What decides whether a `raise` runs, and what it raises.
    Raised,
    /// A variable, or what an object holds under a key. With no key, what is stored in it in any other way.
    Held(Thing, Option<Key>),
    /// All that an object holds.
    Whole(Thing),
    /// Whether a function is called.
    Called(u32),
    /// A test, or another value on the way.
    Step(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Replaces,
    /// As `+=` does.
    Updates,
    /// As `append` does.
    Resizes,
}

#[derive(Clone, Copy)]
pub struct Write {
    pub statement: Span,
    pub action: Action,
    /// Whether it runs only after certain draws.
    pub is_by_chance: bool,
    control: Node,
}

pub enum Place {
    Global(u32),
    /// A list, dict, set or shared variable that is there before the trial, or one item of it.
    Object(Value, Option<Key>),
}

impl Place {
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Global(own), Self::Global(other)) => own == other,
            (Self::Object(own, key), Self::Object(other, other_key)) => {
                own.identity() == other.identity() && key.zip(*other_key).is_none_or(|(own, other)| own == other)
            }
            _ => false,
        }
    }
}

/// Something that a trial may change, and that its result may depend on.
pub struct Influence {
    pub place: Place,
    pub writes: Vec<Write>,
}

#[derive(Default)]
pub struct Flow {
    sources: FxHashMap<Node, Vec<Node>>,
    writes: IndexMap<(Thing, Option<Key>), Vec<Write>>,
    steps: usize,
}

impl Flow {
    /// Adds the call that the analysis has just gone through, which plays the trial.
    pub fn add_call(&mut self, analysis: &mut Analysis<'_>, trial: &Value) {
        let things = analysis.things_of(trial);
        let mut builder = self.builder(analysis);
        let function = things.into_iter().find_map(|thing| builder.analysis.function_of(thing));
        if let Some(result) = function.map(|function| Thing::Result(builder.analysis.statement, function)) {
            let parts = builder.analysis.contents_of(result).into_iter().map(Node::Whole);
            builder.flow.link(Node::Result, parts.chain([Node::Held(result, None)]));
        }
        builder.functions();
    }

    /// The same for a statement of a snippet.
    pub fn add_statement(&mut self, analysis: &mut Analysis<'_>, statement: &Statement) {
        let mut builder = self.builder(analysis);
        builder.block(std::slice::from_ref(statement));
        builder.functions();
    }

    pub fn influences(mut self, analysis: &Analysis<'_>) -> Vec<Influence> {
        let mut users: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
        for (&node, sources) in &self.sources {
            sources.iter().for_each(|&source| users.entry(source).or_default().push(node));
        }
        let (needed, random) = (reachable(&self.sources, Node::Result), reachable(&users, Node::Draw));
        self.writes.values_mut().flatten().for_each(|write| write.is_by_chance = random.contains(&write.control));
        let influence = |((thing, key), writes)| {
            let place = match thing {
                Thing::Global(global) => Place::Global(global),
                _ => Place::Object(analysis.value_of(thing).filter(|value| value.can_change())?.clone(), key),
            };
            needed.contains(&Node::Held(thing, key)).then_some(Influence { place, writes })
        };
        self.writes.into_iter().filter_map(influence).collect()
    }

    fn builder<'b, 'a>(&'b mut self, analysis: &'b mut Analysis<'a>) -> Builder<'b, 'a> {
        let control = self.step([]);
        Builder { flow: self, analysis, statement: Span::default(), control }
    }

    fn link(&mut self, node: Node, sources: impl IntoIterator<Item = Node>) {
        self.sources.entry(node).or_default().extend(sources);
    }

    fn step(&mut self, sources: impl IntoIterator<Item = Node>) -> Node {
        self.steps += 1;
        self.link(Node::Step(self.steps), sources);
        Node::Step(self.steps)
    }
}

fn reachable(edges: &FxHashMap<Node, Vec<Node>>, start: Node) -> FxHashSet<Node> {
    let (mut found, mut waiting) = (FxHashSet::default(), vec![start]);
    while let Some(node) = waiting.pop() {
        waiting.extend(edges.get(&node).into_iter().flatten().filter(|&&next| found.insert(next)));
    }
    found
}
