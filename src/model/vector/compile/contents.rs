//! What the numbers in a list's rows stand for.

use super::symbol::{Absent, FLOAT, Origins, Scalar, Shape, Symbol};
use super::{Compiler, Key, Step, hashed};
use crate::model::library::{Binary, Relation};
use crate::model::reference::Value;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::Number;
use crate::model::vector::ir::{ListAction, ListId, Operand, ZERO, boxed};

/// For a tuple of each length, the bits that each of its items gets when they are packed in one number. A pair of small
/// ints then fits in 32 bits.
const PACKED_BITS: [u32; 7] = [0, 40, 20, 17, 13, 10, 8];
/// A list boxes tuples that vary until they have outgrown its boxes, or those of a loop's variable, this often.
pub const MOST_GROWTHS: u32 = 2;
/// Stands for `None` among references.
const NO_ROW: f64 = -1.0;

/// The later kinds can take the place of the earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Scalars(Scalar),
    /// Strings of at most this many bytes, which can only be printed.
    Texts(usize),
    /// Tuples of small ints or of labels, each packed in one number, so that a set can find it quickly.
    Packed(Vec<Scalar>),
    References {
        pool: Key,
        has_none: bool,
    },
}

impl Content {
    pub fn nothing() -> Self {
        Self::Scalars(Scalar::nothing())
    }

    pub fn is_nothing(&self) -> bool {
        *self == Self::nothing()
    }

    pub fn rank(&self) -> u8 {
        match self {
            Self::Scalars(_) => 0,
            Self::Texts(_) => 1,
            Self::Packed(_) => 2,
            Self::References { .. } => 3,
        }
    }
}

fn can_be_packed(item: &Scalar) -> bool {
    item.types & FLOAT == 0 && (item.types == 0 || item.boxes.is_empty())
}

impl Compiler<'_, '_> {
    /// What covers both. `join` does that for two scalars.
    pub(super) fn joined_content(
        &mut self,
        (a, b): (&Content, &Content),
        join: impl Fn(&Scalar, &Scalar) -> Scalar,
    ) -> Option<Content> {
        use Content::{Packed, References, Scalars, Texts};
        Some(match (a, b) {
            (Scalars(a), Scalars(b)) => Scalars(join(a, b)),
            (Texts(a), Texts(b)) => Texts(*a.max(b)),
            (Packed(a), Packed(b)) => {
                let items: Vec<_> = a.iter().zip(b).map(|(a, b)| join(a, b)).collect();
                (a.len() == b.len() && items.iter().all(can_be_packed)).then_some(Packed(items))?
            }
            (References { pool: a, has_none: first }, References { pool: b, has_none: second }) => {
                References { pool: self.join_pools(*a, *b)?, has_none: first | second }
            }
            _ => if a.rank() > b.rank() { a } else { b }.clone(),
        })
    }

    /// The number that stands for an item in a list. Or else it gives what would have to be in a pool for that. It
    /// writes no check, but for a packed tuple.
    pub(super) fn encode(&mut self, list: ListId, item: &Symbol) -> Result<Operand, Origins> {
        let (content, operand) = self.encoded(list, item)?;
        if self.may_hold(list, &content) { Ok(operand) } else { Err(self.origins_of(item)) }
    }

    fn encoded(&mut self, list: ListId, item: &Symbol) -> Result<(Content, Operand), Origins> {
        *self.work_left = self.work_left.saturating_sub(1);
        let facts = self.facts_of(list);
        let varies = matches!(item, Symbol::Sequence(_));
        match (item, &facts.content) {
            (&Symbol::Reference(pool, row), _) => Ok((Content::References { pool, has_none: false }, row)),
            (Symbol::Known(Value::None), &Content::References { pool, .. }) => {
                Ok((Content::References { pool, has_none: true }, Operand::of(NO_ROW)))
            }
            (Symbol::Partial(Absent::None, present, value), Content::Scalars(_))
                if let (Some(value), Some(none)) = (self.as_scalar(value), self.as_scalar(&Symbol::NONE)) =>
            {
                let operand = self.builder.choose(*present, value.number.operand, none.number.operand);
                Ok((Content::Scalars(Scalar::nothing().joined(&value).joined(&none)), operand))
            }
            (Symbol::Partial(Absent::None, present, value), _) => {
                let (pool, row) = self.in_pool(list, value)?;
                let row = self.builder.choose(*present, row, Operand::of(NO_ROW));
                Ok((Content::References { pool, has_none: true }, row))
            }
            (Symbol::Text(_), _) | (_, Content::Texts(_)) => {
                self.text_bytes(item).map(|bytes| (Content::Texts(bytes), ZERO)).ok_or_else(Origins::new)
            }
            (_, Content::Packed(_)) if let Some(packed) = self.packed(list, item) => Ok(packed),
            (_, Content::Scalars(_))
                if facts.is_hashed
                    && varies
                    && let Some(packed) = self.packed(list, item) =>
            {
                Ok(packed)
            }
            (_, Content::Scalars(_))
                if (!varies || facts.growths.max(self.hints.tuple_growths) <= MOST_GROWTHS)
                    && let Some(scalar) = self.as_scalar(item) =>
            {
                Ok((Content::Scalars(Scalar::nothing().joined(&scalar)), scalar.number.operand))
            }
            _ => self.in_pool(list, item).map(|(pool, row)| (Content::References { pool, has_none: false }, row)),
        }
    }

    /// What never changes gets a new row, unless it has come from one.
    fn in_pool(&mut self, list: ListId, item: &Symbol) -> Result<(Key, Operand), Origins> {
        if let Some(&(_, pool, row)) = item.address().and_then(|address| self.rows_read.get(&address)) {
            return Ok((pool, row));
        }
        let record = match (item, self.tuple_items(item)) {
            (&Symbol::Reference(pool, row), _) => return Ok((pool, row)),
            (_, Some(items)) => self.record(&Symbol::of_parts(Shape::Tuple(items.len()), items)),
            _ => self.record(item).filter(|record| record.origins.is_empty()),
        };
        let record = record.ok_or_else(|| self.origins_of(item))?;
        let origin = hashed((self.key_of_list(list), Shape::Tuple(0) == record.shape, record.fields.len()));
        let allocate = || self.try_to_allocate(origin, record.shape, record.fields.clone());
        match stacker::maybe_grow(64 << 10, 1 << 20, allocate)? {
            Symbol::Reference(pool, row) => Ok((pool, row)),
            _ => Err(Origins::new()),
        }
    }

    /// The items of a tuple, which may be one of several boxes. It writes no check.
    pub(super) fn tuple_items(&mut self, symbol: &Symbol) -> Option<Vec<Symbol>> {
        let Symbol::Scalar(scalar @ Scalar { types: 0, .. }) = symbol else {
            return self.sequence(symbol).filter(|own| own.origins.is_empty()).map(|own| own.items.clone());
        };
        let items = |value: &Value| if let Value::Tuple(items) = value { Some(items.get().clone()) } else { None };
        let tuples = self.boxed_values(scalar).map(items).collect::<Option<Vec<_>>>()?;
        let length = tuples.first().filter(|first| tuples.iter().all(|own| own.len() == first.len()))?.len();
        let place = Number::any(self.by_box(scalar, |place, _| place as f64));
        let column = |index: usize| tuples.iter().map(|own| own[index].clone()).collect::<Vec<_>>();
        (0..length).map(|index| self.lookup(&column(index), place).map(Symbol::Scalar)).collect()
    }

    /// Hands back the lanes in which an item of the tuple is too large to pack.
    pub(super) fn packed(&mut self, list: ListId, tuple: &Symbol) -> Option<(Content, Operand)> {
        let items = self.tuple_items(tuple).filter(|items| (1..PACKED_BITS.len()).contains(&items.len()))?;
        let items = items.iter().map(|item| self.as_scalar(item).filter(can_be_packed)).collect::<Option<Vec<_>>>()?;
        let content = Content::Packed(items.iter().map(|item| Scalar::nothing().joined(item)).collect());
        let scale = (1_u64 << PACKED_BITS[items.len()]) as f64;
        let has_room = items.iter().flat_map(|item| item.boxes.last()).all(|&last| f64::from(last) < scale / 2.0);
        let own = self.facts_of(list).content;
        self.joined_content((&own, &content), Scalar::joined).filter(|_| has_room)?;
        let mut packed = Number::from(0.0);
        for item in &items {
            let digit = if item.types == 0 { self.builder.box_index(item.number.operand) } else { item.number };
            let digit = self.builder.require_within(self.mask, digit, Bounds::either_way(scale / 2.0 - 1.0));
            let earlier = self.builder.binary(Binary::Mul, packed, scale);
            packed = self.builder.binary(Binary::Add, earlier, digit);
        }
        Some((content, packed.operand))
    }

    /// The item at an index, which must be in range. It is unbound if the list never has any.
    pub(super) fn decode_at(&mut self, list: ListId, index: Number) -> Step<Symbol> {
        let content = self.content(list)?;
        let is_ordered = self.is_set(&Symbol::Rows(list)) == Some(true) && matches!(content, Content::Scalars(_));
        let action = if is_ordered { ListAction::GetAsSet } else { ListAction::Get };
        let operand = self.builder.read_list(list, self.mask, action(index.operand));
        match content {
            _ if content.is_nothing() => Ok(Symbol::Unbound),
            Content::Scalars(item) => Ok(Symbol::Scalar(Scalar { number: Number { operand, ..item.number }, ..item })),
            Content::Texts(bytes) => Ok(Symbol::Text(bytes)),
            Content::Packed(items) => Ok(self.unpacked(&items, Number::any(operand))),
            Content::References { pool, has_none: false } => self.dereference(pool, operand),
            Content::References { pool, has_none: true } => {
                let present = self.builder.compare(Relation::Less, NO_ROW, Number::any(operand));
                let value = self.only_if(present, |this| this.dereference(pool, operand));
                Ok(value.map_or(Symbol::NONE, |value| Symbol::Partial(Absent::None, present, Box::new(value))))
            }
        }
    }

    fn unpacked(&mut self, items: &[Scalar], packed: Number) -> Symbol {
        let (scale, mut symbols) = ((1_u64 << PACKED_BITS[items.len()]) as f64, Vec::new());
        let mut rest = packed.known_within(Bounds::CHECKED_INTS.low, Bounds::CHECKED_INTS.high);
        for item in items.iter().rev() {
            let shifted = self.builder.binary(Binary::Add, rest, scale / 2.0);
            let earlier = self.builder.binary(Binary::Quotient, shifted, scale);
            let whole = self.builder.binary(Binary::Mul, earlier, scale);
            let digit = self.builder.binary(Binary::Sub, rest, whole);
            let operand = match item.boxes.last() {
                Some(&last) => self.builder.lookup(self.builder.table((0..=last).map(boxed).collect()), digit),
                None => digit.operand,
            };
            symbols.insert(0, Symbol::Scalar(Scalar { number: Number { operand, ..item.number }, ..item.clone() }));
            rest = earlier;
        }
        Symbol::tuple(symbols)
    }

    /// The next attempt puts these in pools. If they are there already, it declines.
    pub(super) fn cannot_hold<T>(&mut self, origins: &Origins) -> Step<T> {
        self.learn_pooled(origins);
        self.decline(
            "a list or an attribute that holds values of different forms",
            "keep it to numbers and labels, to tuples of one length, to lists, or to objects",
        )
    }
}
