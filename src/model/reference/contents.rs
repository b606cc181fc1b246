//! How each type of shared value is counted, and emptied when it is dropped.

use super::classes::Class;
use super::heap::{Content, Spares};
use super::iteration::Iter;
use super::objects::Instance;
use super::operand::truncate;
use super::set::Set;
use super::text::Text;
use super::value::{Closure, Range, Table, Value};
use super::weights::RunningSums;
use std::cell::RefCell;
use std::thread::LocalKey;

/// The most items that a dropped list keeps room for.
const SPARE_ITEMS: usize = 8;

macro_rules! contents {
    ($($content:ty, $derived:ty: |$this:ident| { items: $items:expr, is_flat: $is_flat:expr, reset: $reset:expr $(,)? })*) => {$(
        impl Content for $content {
            type Derived = $derived;

            #[inline]
            fn items(&self) -> usize {
                let $this = self;
                $items
            }

            #[inline]
            fn reset(&mut self) {
                let $this = self;
                $reset
            }

            #[inline(always)]
            fn reset_if_flat(&mut self) -> bool {
                let $this = self;
                $is_flat && { $reset; true }
            }

            #[inline(always)]
            fn spares() -> &'static LocalKey<Spares<Self>> {
                thread_local!(static SPARES: Spares<$content> = const { RefCell::new(Vec::new()) });
                &SPARES
            }
        }
    )*};
}

// The weights keep 10^7 items of any kind within a few hundred MB.
contents! {
    Vec<Value>, RunningSums: |items| { items: items.len(), is_flat: forget_numbers(items), reset: reset_items(items) }
    Table, (): |table| { items: 3 * table.len(), is_flat: false, reset: table.clear() }
    Set, (): |set| { items: 3 * set.len(), is_flat: false, reset: set.clear() }
    Text, (): |text| { items: text.string.len() / 4, is_flat: true, reset: text.clear() }
    Closure, (): |own| { items: 2 + own.defaults.len() + own.cells.len(), is_flat: false, reset: own.clear() }
    Iter, (): |iterator| { items: 3 + iterator.width(), is_flat: false, reset: *iterator = Iter::Done }
    Instance, (): |own| { items: 2 * own.fields.len(), is_flat: false, reset: own.clear() }
    Class, (): |own| { items: 16 + 3 * own.members.len() + own.ancestors.len(), is_flat: false, reset: *own = Class::default() }
    Range, (): |_range| { items: 0, is_flat: true, reset: *_range = Range::default() }
    Value, (): |_value| { items: 0, is_flat: !_value.is_shared(), reset: *_value = Value::Unbound }
}

/// Takes the items that need no dropping off the end, and says whether that was all of them.
#[inline(always)]
fn forget_numbers(items: &mut Vec<Value>) -> bool {
    let len = items.iter().rposition(Value::is_shared).map_or(0, |last| last + 1);
    while items.len() > len {
        std::mem::forget(items.pop());
    }
    len == 0
}

#[inline(always)]
fn reset_items(items: &mut Vec<Value>) {
    truncate(items, 0);
    if items.capacity() > SPARE_ITEMS {
        *items = Vec::new();
    }
}

impl Closure {
    fn clear(&mut self) {
        self.function = 0;
        reset_items(&mut self.defaults);
        reset_items(&mut self.cells);
    }
}

impl Instance {
    fn clear(&mut self) {
        self.class = Value::Unbound;
        self.fields.iter_mut().for_each(|(_, value)| value.release());
        while let Some(field) = self.fields.pop() {
            std::mem::forget(field);
        }
        if self.fields.capacity() > 2 * SPARE_ITEMS {
            self.fields = Vec::new();
        }
    }
}
