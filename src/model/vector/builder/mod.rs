//! Writes a tape. It works out what it can at once, and writes no calculation twice.

mod loops;

use super::bounds::Bounds;
use super::tape::{Action, Draw, FALSE, FIRST_POSITIONS, ListAction, ListId, Op, Operand, Register, TRUE, Tape};
use crate::model::library::{Binary, Unary};
use rustc_hash::FxHashMap;

/// An operand whose bits are all ones or all zeros in each lane.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Calculation {
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    Select(Mask, Operand, Operand),
}

#[derive(Default)]
pub struct Builder {
    pub tape: Tape,
    /// What is known outside all loops, and then in each open loop.
    known: Vec<FxHashMap<Calculation, Register>>,
    origins: FxHashMap<Register, Calculation>,
    /// For a mask, one that is true wherever it is.
    wider: FxHashMap<Register, Mask>,
    /// Each with the sites that it draws from.
    open_loops: Vec<(u32, Vec<u32>)>,
    /// For each site, the register of its positions, and the lanes that have made every visit so far.
    sites: FxHashMap<u32, (Register, Mask)>,
    tables: FxHashMap<Vec<u64>, u32>,
}

impl Builder {
    pub fn new(sites: usize) -> Self {
        let tape =
            Tape { registers: FIRST_POSITIONS as usize + 1, sites_in_step: vec![true; sites], ..Tape::default() };
        Self { tape, known: vec![FxHashMap::default()], ..Self::default() }
    }

    fn register(&mut self) -> Register {
        self.tape.registers += 1;
        self.tape.registers as Register - 1
    }

    /// Writes an operation with a new register for its result.
    pub fn emit(&mut self, action: Action, inputs: &[Operand]) -> Operand {
        let output = self.register();
        self.write(action, Some(output), inputs);
        Operand::Register(output)
    }

    pub fn write(&mut self, action: Action, output: Option<Register>, inputs: &[Operand]) {
        self.tape.ops.push(Op::new(action, output, inputs));
    }

    fn calculate(&mut self, calculation: Calculation) -> Operand {
        if let Some(&register) = self.known.iter().find_map(|known| known.get(&calculation)) {
            return Operand::Register(register);
        }
        let output = self.register();
        match calculation {
            Calculation::Unary(operation, x) => self.write(Action::Unary(operation), Some(output), &[x]),
            Calculation::Binary(operation, a, b) => self.write(Action::Binary(operation), Some(output), &[a, b]),
            Calculation::Select(mask, yes, no) => self.write(Action::Select, Some(output), &[mask, yes, no]),
        }
        self.known[self.open_loops.len()].insert(calculation, output);
        self.origins.insert(output, calculation);
        Operand::Register(output)
    }

    fn origin(&self, operand: Operand) -> Option<Calculation> {
        self.origins.get(&operand.register()?).copied()
    }

    pub fn unary(&mut self, operation: Unary, x: Number) -> Number {
        match x.operand.constant() {
            Some(x) => operation.apply(x).into(),
            None => Number {
                operand: self.calculate(Calculation::Unary(operation, x.operand)),
                bounds: x.bounds.unary(operation),
            },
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
                Number { operand: self.calculate(Calculation::Binary(operation, a.operand, b.operand)), bounds }
            }
        }
    }

    pub fn compare(&mut self, operation: Binary, a: impl Into<Number>, b: impl Into<Number>) -> Mask {
        let (a, b) = (a.into(), b.into());
        match (Bounds::compare(operation, a.bounds, b.bounds), self.origin(a.operand)) {
            (Some(truth), _) => Self::mask(truth),
            (_, Some(Calculation::Select(mask, yes, FALSE)))
                if (operation, yes, b.operand) == (Binary::Equal, Operand::of(1.0), FALSE) =>
            {
                self.not(mask)
            }
            _ => self.on_bits(operation, a.operand, b.operand),
        }
    }

    pub fn mask(truth: bool) -> Mask {
        if truth { TRUE } else { FALSE }
    }

    pub fn on_bits(&mut self, operation: Binary, a: Operand, b: Operand) -> Operand {
        match a.constant().zip(b.constant()) {
            Some((a, b)) => Operand::of(operation.apply(a, b)),
            None => self.calculate(Calculation::Binary(operation, a, b)),
        }
    }

    pub fn choose(&mut self, mask: Mask, yes: Operand, no: Operand) -> Operand {
        match (mask, self.negated(mask)) {
            _ if mask == TRUE || yes == no => yes,
            (FALSE, _) => no,
            (_, Some(opposite)) => self.choose(opposite, no, yes),
            _ => self.calculate(Calculation::Select(mask, yes, no)),
        }
    }

    pub fn select(&mut self, mask: Mask, yes: impl Into<Number>, no: impl Into<Number>) -> Number {
        let (yes, no) = (yes.into(), no.into());
        Number { operand: self.choose(mask, yes.operand, no.operand), bounds: yes.bounds.union(no.bounds) }
    }

    pub fn choose_mask(&mut self, mask: Mask, yes: Mask, no: Mask) -> Mask {
        match (yes, no) {
            (TRUE, _) => self.or(mask, no),
            (_, FALSE) => self.and(mask, yes),
            _ => self.choose(mask, yes, no),
        }
    }

    fn negated(&self, mask: Mask) -> Option<Mask> {
        if let Some(Calculation::Binary(Binary::AndNot, TRUE, opposite)) = self.origin(mask) {
            Some(opposite)
        } else {
            None
        }
    }

    pub fn not(&mut self, mask: Mask) -> Mask {
        self.negated(mask).unwrap_or_else(|| self.on_bits(Binary::AndNot, TRUE, mask))
    }

    /// The result is known to be within `wide`.
    pub fn and(&mut self, wide: Mask, other: Mask) -> Mask {
        let both = match self.negated(other) {
            _ if wide == TRUE || other == FALSE => other,
            _ if wide == FALSE || other == TRUE || wide == other => wide,
            Some(opposite) if opposite == wide => FALSE,
            Some(opposite) => self.on_bits(Binary::AndNot, wide, opposite),
            None => self.on_bits(Binary::And, wide, other),
        };
        self.note_within(both, wide)
    }

    pub fn and_not(&mut self, wide: Mask, other: Mask) -> Mask {
        let opposite = self.not(other);
        self.and(wide, opposite)
    }

    pub fn or(&mut self, a: Mask, b: Mask) -> Mask {
        use {Binary::And, Binary::AndNot, Calculation::Binary as Of};
        for (a, b) in [(a, b), (b, a)] {
            match (self.origin(a), self.origin(b)) {
                _ if a == TRUE || b == FALSE || a == b => return a,
                // The two branches of an `if`.
                (Some(Of(And, wide, test)), Some(Of(AndNot, other, same))) if (wide, test) == (other, same) => {
                    return wide;
                }
                _ if self.negated(a) == Some(b) => return TRUE,
                _ => {}
            }
        }
        self.on_bits(Binary::Or, a, b)
    }

    pub fn note_within(&mut self, narrow: Mask, wide: Mask) -> Mask {
        if let (Some(register), Some(earlier)) = (narrow.register(), wide.register())
            && earlier < register
        {
            self.wider.entry(register).or_insert(wide);
        }
        narrow
    }

    /// Whether `wide` is known to be true wherever `narrow` is.
    pub fn is_within(&self, mut narrow: Mask, wide: Mask) -> bool {
        while narrow.register() > wide.register() && wide.register().is_some() {
            narrow = narrow.register().and_then(|register| self.wider.get(&register)).copied().unwrap_or(TRUE);
        }
        narrow == wide || narrow == FALSE || wide == TRUE
    }

    pub fn require(&mut self, mask: Mask, condition: Mask) {
        if !self.is_within(mask, condition) {
            self.write(Action::Require, None, &[mask, condition]);
        }
    }

    /// The limits must be finite.
    pub fn require_within(&mut self, mask: Mask, x: Number, limits: Bounds) -> Number {
        if !limits.holds(x.bounds) {
            self.write(
                Action::RequireWithin,
                None,
                &[mask, x.operand, Operand::of(limits.low), Operand::of(limits.high)],
            );
        }
        x.known_within(limits.low, limits.high)
    }

    pub fn draw(&mut self, mask: Mask, site: u32, draw: Draw) -> Operand {
        let (positions, in_step) = self.sites.get(&site).copied().unwrap_or_else(|| (self.register(), TRUE));
        self.tape.sites_in_step[site as usize] &= self.is_within(mask, in_step);
        self.sites.insert(site, (positions, mask));
        self.open_loops.last_mut().into_iter().for_each(|(_, sites)| sites.push(site));
        let drawn = self.emit(Action::Draw(site, draw), &[Operand::Register(positions)]);
        self.write(Action::Advance(site), Some(positions), &[mask]);
        drawn
    }

    pub fn table(&mut self, items: Vec<f64>) -> u32 {
        *self.tables.entry(items.iter().map(|item| item.to_bits()).collect()).or_insert_with(|| {
            self.tape.tables.push(items);
            self.tape.tables.len() as u32 - 1
        })
    }

    pub fn lookup(&mut self, items: Vec<f64>, index: Number) -> Operand {
        match (index.operand.constant(), &items[..]) {
            (_, []) => FALSE,
            (Some(index), _) => Operand::of(items[(index as usize).min(items.len() - 1)]),
            (_, [first, ..]) if items.iter().all(|item| item.to_bits() == first.to_bits()) => Operand::of(*first),
            (_, &[first, ..])
                if first.abs() < 1e9 && (0..).zip(&items).all(|(place, &item)| item == first + f64::from(place)) =>
            {
                self.binary(Binary::Add, index, first).operand
            }
            _ => {
                let table = self.table(items);
                self.emit(Action::Lookup(table), &[index.operand])
            }
        }
    }

    pub fn new_list(&mut self, items: Vec<f64>) -> ListId {
        let (list, table) = (self.tape.lists as ListId, self.table(items));
        self.tape.lists += 1;
        self.write(Action::List(ListAction::New(table), list), None, &[]);
        list
    }
}
