//! Pools, for the objects, tuples and lists that lanes pick among as the trial runs.
//!
//! A pool has a list for each field, its **column**, and a reference is the number of a row. Where references from two
//! pools meet, the pools become one. A row is never freed, so a trial that makes very many is handed back.

use super::symbol::{Absent, Origins, Shape, Symbol};
use super::{Compiler, Key, Step, hashed};
use crate::model::library::{Name, Work};
use crate::model::vector::builder::Number;
use crate::model::vector::ir::{FALSE, ListAction, ListId, Operand, TRUE, ZERO};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// The deepest that tuples in a pool may lie inside each other.
const DEEPEST_TUPLES: u32 = 8;

#[derive(Default)]
pub struct Pools {
    /// For a pool that has been joined to another, that one.
    joined: FxHashMap<Key, Key>,
    all: IndexMap<Key, Pool>,
}

#[derive(Clone)]
struct Pool {
    shape: Shape,
    /// Each with whether some row may lack it.
    fields: IndexMap<Name, bool>,
    origins: Origins,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Column {
    Field(Name),
    /// 1 in the rows that have the field.
    Presence(Name),
    /// The items of all the pool's lists, in runs.
    Items,
}

impl Pools {
    pub fn root(&self, pool: Key) -> Key {
        std::iter::successors(Some(pool), |pool| self.joined.get(pool).copied()).last().unwrap_or(pool)
    }

    fn get(&self, pool: Key) -> Option<&Pool> {
        self.all.get(&self.root(pool))
    }
}

impl Compiler<'_, '_> {
    /// Starts every column, as a row may be needed until the trial ends.
    pub(super) fn open_pools(&mut self) {
        let had_learnt = self.has_learnt;
        for (key, pool) in self.hints.forms.pools.all.clone() {
            for (name, may_lack) in pool.fields {
                self.column(key, Column::Field(name));
                may_lack.then(|| self.column(key, Column::Presence(name)));
            }
            matches!(pool.shape, Shape::List { .. }).then(|| self.column(key, Column::Items));
        }
        self.has_learnt = had_learnt;
    }

    /// One that the trial did not start with needs another attempt.
    pub(super) fn column(&mut self, pool: Key, column: Column) -> ListId {
        let key = hashed((self.hints.forms.pools.root(pool), column));
        self.columns.get(&key).copied().unwrap_or_else(|| {
            let list = self.new_column(key);
            self.columns.insert(key, list);
            self.has_learnt = true;
            list
        })
    }

    pub(super) fn shape_of_pool(&self, pool: Key) -> Option<Shape> {
        self.hints.forms.pools.get(pool).map(|pool| pool.shape)
    }

    pub(super) fn fields_of_pool(&self, pool: Key) -> impl Iterator<Item = Name> {
        self.hints.forms.pools.get(pool).into_iter().flat_map(|pool| pool.fields.keys().copied())
    }

    pub(super) fn origins_in_pool(&self, pool: Key) -> Origins {
        self.hints.forms.pools.get(pool).map(|pool| pool.origins.clone()).unwrap_or_default()
    }

    /// Makes one pool of two, if they hold things of one shape.
    pub(super) fn join_pools(&mut self, a: Key, b: Key) -> Option<Key> {
        let pools = &mut self.hints.forms.pools;
        let (a, b) = (pools.root(a), pools.root(b));
        if a == b {
            return Some(a);
        }
        let shapes = [pools.get(a)?.shape, pools.get(b)?.shape];
        if shapes[0] != shapes[1] {
            // Dicts with different keys can share a pool only as lists of keys and values.
            if shapes.iter().all(|shape| matches!(shape, Shape::Keys(_) | Shape::Keyed)) {
                let fixed = [a, b].into_iter().zip(shapes).filter(|(_, shape)| *shape != Shape::Keyed);
                self.learn_keyed(&fixed.flat_map(|(pool, _)| self.origins_in_pool(pool)).collect());
            }
            return None;
        }
        let (other, own) = (pools.all.shift_remove(&b)?, pools.all.get_mut(&a)?);
        other.fields.into_iter().for_each(|(name, may_lack)| *own.fields.entry(name).or_default() |= may_lack);
        own.origins.extend(other.origins);
        pools.joined.insert(b, a);
        self.has_learnt = true;
        Some(a)
    }

    /// A new row.
    pub(super) fn allocate(&mut self, origin: Key, shape: Shape, fields: Vec<(Name, Symbol)>) -> Step<Symbol> {
        self.try_to_allocate(origin, shape, fields).or_else(|origins| self.cannot_hold(&origins))
    }

    /// Or else it gives what would have to be in a pool too. It writes no check.
    pub(super) fn try_to_allocate(
        &mut self,
        origin: Key,
        shape: Shape,
        fields: Vec<(Name, Symbol)>,
    ) -> Result<Symbol, Origins> {
        let pool = self.pool_for(origin, shape).ok_or_else(Origins::new)?;
        // A dict with no keys still needs a column, to count its rows.
        let fields = if fields.is_empty() { vec![(Name::CLASS, Symbol::NONE)] } else { fields };
        fields.iter().for_each(|(name, _)| self.note_field(pool, *name, false));
        let names: Vec<Name> = self.hints.forms.pools.all[&pool].fields.keys().copied().collect();
        let (mut pushes, mut unpooled) = (Vec::new(), None::<Origins>);
        for name in names {
            let value = fields.iter().find(|(own, _)| *own == name).map_or(Symbol::Unbound, |(_, value)| value.clone());
            match self.for_columns(pool, name, value) {
                Ok(operands) => pushes.extend(operands),
                Err(origins) => unpooled.get_or_insert_default().extend(origins),
            }
        }
        unpooled.map_or(Ok(()), Err)?;
        let row = self.builder.read_list(pushes[0].0, TRUE, ListAction::Length);
        pushes.into_iter().for_each(|(list, item)| self.builder.change_list(list, self.mask, ListAction::Push(item)));
        Ok(Symbol::Reference(pool, row))
    }

    /// It is `None` if what the origin makes has changed its shape.
    pub(super) fn pool_for(&mut self, origin: Key, shape: Shape) -> Option<Key> {
        let root = self.hints.forms.pools.root(origin);
        let new = || Pool { shape, fields: IndexMap::new(), origins: Origins::from([origin]) };
        (self.hints.forms.pools.all.entry(root).or_insert_with(new).shape == shape).then_some(root)
    }

    fn note_field(&mut self, pool: Key, name: Name, may_lack: bool) {
        let root = self.hints.forms.pools.root(pool);
        let Some(pool) = self.hints.forms.pools.all.get_mut(&root) else { return };
        let earlier = pool.fields.get(&name).copied();
        let now = may_lack || earlier == Some(true);
        self.has_learnt |= pool.fields.insert(name, now) != Some(now);
    }

    fn may_lack(&self, pool: Key, name: Name) -> Option<bool> {
        self.hints.forms.pools.get(pool)?.fields.get(&name).copied()
    }

    /// What a field's value puts in each of its columns.
    fn for_columns(&mut self, pool: Key, name: Name, value: Symbol) -> Result<Vec<(ListId, Operand)>, Origins> {
        let (is_bound, value) = value.where_bound();
        self.note_field(pool, name, is_bound != TRUE);
        let column = self.column(pool, Column::Field(name));
        let mut operands = vec![(column, if is_bound == FALSE { ZERO } else { self.encode(column, &value)? })];
        if self.may_lack(pool, name) == Some(true) {
            operands.push((self.column(pool, Column::Presence(name)), self.builder.select(is_bound, 1.0, 0.0).operand));
        }
        Ok(operands)
    }

    pub(super) fn field_in_pool(&mut self, pool: Key, row: Operand, name: Name) -> Step<Symbol> {
        let Some(may_lack) = self.may_lack(pool, name) else { return Ok(Symbol::Unbound) };
        let column = self.column(pool, Column::Field(name));
        let value = match self.decode_at(column, Number::any(row))? {
            Symbol::Scalar(scalar) => self.as_constant(scalar),
            value => value,
        };
        if !may_lack || value.bound().is_none() {
            return Ok(value);
        }
        let presence = self.column(pool, Column::Presence(name));
        let presence = self.builder.read_list(presence, self.mask, ListAction::Get(row));
        Ok(Symbol::Partial(Absent::Unbound, self.is_positive(presence), Box::new(value)))
    }

    pub(super) fn set_field_in_pool(&mut self, pool: Key, row: Operand, name: Name, value: Symbol) -> Step {
        for (list, item) in self.for_columns(pool, name, value).or_else(|origins| self.cannot_hold(&origins))? {
            self.builder.change_list(list, self.mask, ListAction::Set { index: row, item });
        }
        self.builder.charge(Work::Handle(1));
        Ok(())
    }

    /// What a row stands for. One that never changes, such as a tuple, is read at once.
    pub(super) fn dereference(&mut self, pool: Key, row: Operand) -> Step<Symbol> {
        let shape = match self.shape_of_pool(pool) {
            Some(Shape::Instance | Shape::Keys(_) | Shape::List { .. }) => return Ok(Symbol::Reference(pool, row)),
            Some(shape) if self.tuple_depth < DEEPEST_TUPLES => shape,
            _ => return self.decline("tuples that hold each other so deep", "use a list"),
        };
        let count = self.hints.forms.pools.get(pool).map_or(0, |pool| pool.fields.len());
        let count = if shape == Shape::Tuple(0) { 0 } else { count };
        self.tuple_depth += 1;
        let parts = (0..count).map(|place| self.part(&Symbol::Reference(pool, row), place)).collect::<Step<Vec<_>>>();
        self.tuple_depth -= 1;
        let value = if let Shape::Tuple(_) = shape { Symbol::tuple(parts?) } else { Symbol::of_parts(shape, parts?) };
        self.rows_read.extend(value.address().map(|address| (address, (value.clone(), pool, row))));
        Ok(value)
    }
}
