//! Writes the IR. It works out what it can at once, and writes no calculation twice.
//!
//! Folding and bounds are no later passes, because the compiler needs their answers as it goes: they decide which
//! branches it follows, and which tables it can make.

mod loops;
mod masks;
mod tables;

use super::bounds::Bounds;
use super::ir::{
    Draw, FALSE, FIRST_POSITIONS, Ir, ListAction, ListId, Op, Operand, Role, SharedTables, TRUE, Type, ValueId,
};
use crate::model::library::{Binary, Logic, Relation, Unary, Work};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An operand that is true or false in each lane.
pub type Mask = Operand;

/// The bounds hold in the lanes that the code at hand runs in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub operand: Operand,
    pub bounds: Bounds,
}

impl From<f64> for Number {
    fn from(number: f64) -> Self {
        Self { operand: Operand::of(number), bounds: Bounds::of(number) }
    }
}

impl Number {
    pub fn any(operand: Operand) -> Self {
        Self { operand, bounds: Bounds::ANY }
    }

    pub fn known_within(self, low: f64, high: f64) -> Self {
        Self { bounds: self.bounds.within(Bounds::new(low, high)), ..self }
    }
}

/// The operations that are written only once for the same operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Calculation {
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    Compare(Relation, Operand, Operand),
    AreSame(Operand, Operand),
    Logic(Logic, Mask, Mask),
    Select(Mask, Operand, Operand),
    BoxIndex(Operand),
}

pub struct Builder {
    pub ir: Ir,
    tables: Arc<SharedTables>,
    /// What is known outside all loops, and then in each open loop.
    known: Vec<FxHashMap<Calculation, ValueId>>,
    origins: FxHashMap<ValueId, Calculation>,
    /// For a mask, one that is true wherever it is.
    wider: FxHashMap<ValueId, Mask>,
    /// Each with the sites that it draws from.
    open_loops: Vec<(u32, Vec<u32>)>,
    /// For each site, the lanes that have made every visit so far.
    in_step: FxHashMap<u32, Mask>,
    /// For each set, its last search, as long as the answer holds.
    searches: FxHashMap<ListId, Search>,
}

#[derive(Clone, Copy)]
struct Search {
    item: Operand,
    mask: Mask,
    is_found: Mask,
}

impl Builder {
    pub fn new(sites: usize, tables: Arc<SharedTables>) -> Self {
        Self {
            ir: Ir::new(sites),
            tables,
            known: vec![FxHashMap::default()],
            origins: FxHashMap::default(),
            wider: FxHashMap::default(),
            open_loops: Vec::new(),
            in_step: FxHashMap::default(),
            searches: FxHashMap::default(),
        }
    }

    /// Counts what the reference would spend here.
    pub fn charge(&mut self, work: Work) {
        self.charge_steps(work.steps() as u64);
    }

    /// The same for steps that the reference has been seen to spend.
    pub fn charge_steps(&mut self, steps: u64) {
        let open = self.open_loops.last().map(|&(open, _)| &mut self.ir.loops[open as usize].steps);
        *open.unwrap_or(&mut self.ir.steps) += steps;
    }

    /// Writes an operation that gives a number.
    pub fn emit(&mut self, op: Op<Operand>) -> Operand {
        self.ir.emit(Type::Float, op)
    }

    /// A new value of the same type, which a loop may overwrite.
    pub fn variable(&mut self, first: Operand) -> Operand {
        self.ir.emit(self.ir.type_of(first).max(Type::Float), Op::Copy(first))
    }

    fn calculate(&mut self, calculation: Calculation, bounds: Bounds) -> Operand {
        if let Some(&value) = self.known.iter().find_map(|known| known.get(&calculation)) {
            // It is now used in these lanes too.
            self.ir.values[value as usize].bounds = bounds.union(self.ir.facts(value).bounds);
            return Operand::Value(value);
        }
        let (value_type, op) = match calculation {
            Calculation::Unary(operation, x) => (Type::Float, Op::Unary(operation, x)),
            Calculation::Binary(operation, a, b) => (Type::Float, Op::Binary(operation, a, b)),
            Calculation::Compare(relation, a, b) => (Type::Mask, Op::Compare { mask: TRUE, relation, a, b }),
            Calculation::AreSame(a, b) => (Type::Mask, Op::AreSame(a, b)),
            Calculation::Logic(logic, a, b) => (Type::Mask, Op::Logic(logic, a, b)),
            Calculation::Select(mask, yes, no) => (self.ir.type_of(yes).max(Type::Float), Op::Select { mask, yes, no }),
            Calculation::BoxIndex(x) => (Type::Float, Op::BoxIndex(x)),
        };
        let output = self.ir.emit(value_type, op);
        if let Some(value) = output.value() {
            self.ir.values[value as usize].bounds = bounds;
            self.known[self.open_loops.len()].insert(calculation, value);
            self.origins.insert(value, calculation);
        }
        output
    }

    fn number(&mut self, calculation: Calculation, bounds: Bounds) -> Number {
        Number { operand: self.calculate(calculation, bounds), bounds }
    }

    fn origin(&self, operand: Operand) -> Option<Calculation> {
        self.origins.get(&operand.value()?).copied()
    }

    pub fn unary(&mut self, operation: Unary, x: Number) -> Number {
        match x.operand.constant() {
            Some(x) => operation.apply(x).into(),
            None => self.number(Calculation::Unary(operation, x.operand), x.bounds.unary(operation)),
        }
    }

    /// The sign of a zero is not kept. Nothing on a tape can tell it.
    pub fn binary(&mut self, operation: Binary, a: impl Into<Number>, b: impl Into<Number>) -> Number {
        let (a, b) = (a.into(), b.into());
        match (operation, a.operand.constant(), b.operand.constant()) {
            (_, Some(a), Some(b)) => operation.apply(a, b).into(),
            (Binary::Add | Binary::Sub, _, Some(0.0)) | (Binary::Mul | Binary::Div, _, Some(1.0)) => a,
            (Binary::Add | Binary::Mul, Some(_), _) => self.binary(operation, b, a),
            (Binary::Pow, _, Some(2.0)) => self.binary(Binary::Mul, a, a),
            // One over a power of two is exact, and dividing is slow.
            (Binary::Div, _, Some(b)) if b.to_bits() << 12 == 0 && (1.0 / b).is_normal() => {
                self.binary(Binary::Mul, a, 1.0 / b)
            }
            _ => {
                let mut bounds = Bounds::binary(operation, a.bounds, b.bounds);
                if operation == Binary::Mul && a.operand == b.operand {
                    bounds = bounds.within(Bounds::new(0.0, f64::INFINITY));
                }
                self.number(Calculation::Binary(operation, a.operand, b.operand), bounds)
            }
        }
    }

    pub fn select(&mut self, mask: Mask, yes: impl Into<Number>, no: impl Into<Number>) -> Number {
        let (yes, no) = (yes.into(), no.into());
        Number { operand: self.choose(mask, yes.operand, no.operand), bounds: yes.bounds.union(no.bounds) }
    }

    pub fn require(&mut self, mask: Mask, holds: Mask) {
        if !self.is_within(mask, holds) {
            self.ir.write(Op::Require { mask, holds });
        }
    }

    /// The limits must be finite.
    pub fn require_within(&mut self, mask: Mask, x: Number, limits: Bounds) -> Number {
        if !limits.holds(x.bounds) {
            self.ir.write(Op::RequireWithin { mask, x: x.operand, limits });
        }
        x.known_within(limits.low, limits.high)
    }

    /// A word, or else a uniform number.
    pub fn draw(&mut self, mask: Mask, site: u32, is_word: bool) -> Operand {
        let in_step = self.in_step.insert(site, mask).unwrap_or(TRUE);
        self.ir.sites_in_step[site as usize] &= self.is_within(mask, in_step);
        self.open_loops.last_mut().into_iter().for_each(|(_, sites)| sites.push(site));
        let (value_type, draw) = if is_word { (Type::Word, Draw::Word) } else { (Type::Float, Draw::Unit) };
        let drawn = self.ir.emit(value_type, Op::Draw { site, positions: Operand::Value(FIRST_POSITIONS), draw });
        self.ir.write(Op::Visit { site, mask });
        drawn
    }

    pub fn new_list(&mut self, items: Vec<f64>) -> ListId {
        let list = self.ir.lists.len() as ListId;
        self.ir.lists.push(Type::Float);
        self.change_list(list, TRUE, ListAction::New(self.table(items)));
        list
    }

    /// Gives a list that was just made other items to start with.
    pub fn start_list_with(&mut self, list: ListId, items: Vec<f64>) {
        let table = self.table(items);
        let first = self.ir.instructions.iter_mut().rev().find_map(|instruction| match &mut instruction.op {
            Op::List { list: own, action: ListAction::New(first), .. } if *own == list => Some(first),
            _ => None,
        });
        first.into_iter().for_each(|first| *first = Arc::clone(&table));
    }

    pub fn change_list(&mut self, list: ListId, mask: Mask, action: ListAction<Operand>) {
        self.searches.remove(&list);
        self.ir.write(Op::List { list, mask, action });
    }

    pub fn search_set(&mut self, set: ListId, mask: Mask, item: Operand) -> Mask {
        let is_found = self.read_list(set, mask, ListAction::SetContains(item));
        self.searches.insert(set, Search { item, mask, is_found });
        is_found
    }

    /// After `if item not in seen`, the lanes that have just searched for the item need not do so again.
    pub fn add_to_set(&mut self, set: ListId, mut mask: Mask, item: Operand) {
        if let Some(search) = self.searches.get(&set).copied().filter(|search| search.item == item) {
            let has_searched = self.and(mask, search.mask);
            let is_new = self.and_not(has_searched, search.is_found);
            self.change_list(set, is_new, ListAction::Push(item));
            mask = self.and_not(mask, search.mask);
        }
        if mask != FALSE {
            self.change_list(set, mask, ListAction::SetAdd(item));
        }
    }

    pub fn read_list(&mut self, list: ListId, mask: Mask, action: ListAction<Operand>) -> Operand {
        let value_type = if action.gives() == Some(Role::Mask) { Type::Mask } else { Type::Float };
        self.ir.emit(value_type, Op::List { list, mask, action })
    }
}
