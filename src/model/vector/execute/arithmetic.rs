//! The cheap operations from registers to a register. Each says whether an int has overflowed.

use super::functions::RowFunction;
use super::registers::{AnyBits, Group, Lane, Registers, Source, Splat, lanes, mask, select};
use crate::model::library::{Binary, Floats, Logic, Relation, Unary, triangle};
use crate::model::vector::ir::{INT_LIMIT, Type, are_same, box_index, from_tagged, is_tagged_box, to_int, to_tagged};
use crate::model::vector::tape::Place;

/// Sets each lane of the output from the same lane of each source. With two expressions, the second is negative where
/// the first has overflowed.
macro_rules! calculate {
    ($registers:ident[$out:ident] = |$($x:ident),+| $value:expr $(, |$result:ident| $overflow:expr)?) => {{
        #[allow(unused_mut)]
        let mut overflows = AnyBits::default();
        let out = $registers.row($out);
        for group in 0..$registers.groups {
            let ($($x,)+) = ($($x.group(group),)+);
            let results = lanes!(|lane| { let ($($x,)+) = ($($x[lane],)+); $value });
            calculate!(@check overflows, results, [$($x),+] $(, |$result| $overflow)?);
            out[group].set(results);
            $crate::model::vector::execute::registers::end_group();
        }
        overflows.has_negative()
    }};
    (@check $overflows:ident, $results:ident, [$($x:ident),+]) => {};
    (@check $overflows:ident, $results:ident, [$($x:ident),+], |$result:ident| $overflow:expr) => {
        $overflows.add(lanes!(|lane| {
            #[allow(unused_variables)]
            let ($result, $($x),+) = ($results[lane], $($x[lane]),+);
            $overflow
        }))
    };
}
pub(super) use calculate;

/// Compiles the body for each mix of rows and uniform values among these places.
macro_rules! for_each_mix {
    ($registers:ident, [], $body:expr) => { $body };
    ($registers:ident, [$place:ident: $lane:ty $(, $rest:ident: $lanes:ty)*], $body:expr) => {
        if $place.is_uniform {
            let $place = Splat($registers.first::<$lane>($place));
            for_each_mix!($registers, [$($rest: $lanes),*], $body)
        } else {
            let $place = $registers.row::<$lane>($place);
            for_each_mix!($registers, [$($rest: $lanes),*], $body)
        }
    };
}

/// Negative if an int is too large.
#[inline(always)]
pub fn excess(int: i32) -> i32 {
    int.wrapping_add(INT_LIMIT)
}

/// It converts between the types of numbers. A box has no int, and gives 0.
#[inline(always)]
pub fn copy(registers: Registers<'_>, out: Place, x: Place) -> bool {
    let is_tagged = |place: Place| place.value_type == Type::Tagged;
    if x.value_type.has_64_bits() {
        let x = registers.input::<f64>(x);
        match out.value_type {
            Type::Float | Type::Word => calculate!(registers[out] = |x| x),
            Type::Int | Type::Mask => calculate!(registers[out] = |x| to_int(x)),
            Type::Tagged => calculate!(registers[out] = |x| to_tagged(x)),
        }
    } else {
        let (may_be_box, x) = (is_tagged(x), registers.input::<i32>(x));
        match (out.value_type.has_64_bits(), may_be_box && !is_tagged(out)) {
            (true, true) => calculate!(registers[out] = |x| from_tagged(x)),
            (true, false) => calculate!(registers[out] = |x| f64::from(x)),
            (false, true) => calculate!(registers[out] = |x| x & !mask(is_tagged_box(x))),
            (false, false) => calculate!(registers[out] = |x| x),
        }
    }
}

/// Or else it names the costly function to call.
#[inline(always)]
pub fn unary(registers: Registers<'_>, out: Place, operation: Unary, x: Place) -> Result<bool, RowFunction> {
    macro_rules! of_floats {
        ($operation:expr) => {{
            let x = registers.input::<f64>(x);
            calculate!(registers[out] = |x| $operation.apply(x))
        }};
    }
    macro_rules! rounding {
        ($operation:expr) => {
            if out.value_type == Type::Int {
                let (x, limit) = (registers.input::<f64>(x), f64::from(INT_LIMIT - 1));
                calculate!(registers[out] = |x| to_int($operation.apply(x)), |_whole| !mask(x.abs() < limit))
            } else {
                of_floats!($operation)
            }
        };
    }
    Ok(match operation {
        Unary::Abs if out.value_type == Type::Int => {
            let x = registers.input::<i32>(x);
            calculate!(registers[out] = |x| x.wrapping_abs())
        }
        Unary::Abs => of_floats!(Unary::Abs),
        Unary::Degrees => of_floats!(Unary::Degrees),
        Unary::Radians => of_floats!(Unary::Radians),
        Unary::Sqrt => of_floats!(Unary::Sqrt),
        Unary::Ceil => rounding!(Unary::Ceil),
        Unary::Floor => rounding!(Unary::Floor),
        Unary::Round => rounding!(Unary::Round),
        Unary::Trunc => rounding!(Unary::Trunc),
        Unary::Cos => return Err(RowFunction::Cos),
        Unary::Exp => return Err(RowFunction::Exp),
        Unary::Ln => return Err(RowFunction::Ln),
        Unary::NormalQuantile => return Err(RowFunction::NormalQuantile),
        Unary::Sin => return Err(RowFunction::Sin),
    })
}

/// Or else it names the costly function to call.
#[inline(always)]
pub fn of_floats(
    registers: Registers<'_>,
    out: Place,
    operation: Binary,
    a: Place,
    b: Place,
) -> Result<bool, RowFunction> {
    macro_rules! mixed {
        ($operation:expr) => {
            for_each_mix!(registers, [a: f64, b: f64], calculate!(registers[out] = |a, b| $operation.apply(a, b)))
        };
    }
    let (x, y) = (registers.input::<f64>(a), registers.input::<f64>(b));
    Ok(match operation {
        Binary::Add => mixed!(Binary::Add),
        Binary::Sub => mixed!(Binary::Sub),
        Binary::Mul => mixed!(Binary::Mul),
        Binary::Div => calculate!(registers[out] = |x, y| x / y),
        Binary::Min => calculate!(registers[out] = |x, y| if y < x { y } else { x }),
        Binary::Max => calculate!(registers[out] = |x, y| if y > x { y } else { x }),
        Binary::Quotient => calculate!(registers[out] = |x, y| Binary::Quotient.apply(x, y)),
        Binary::Remainder => calculate!(registers[out] = |x, y| Binary::Remainder.apply(x, y)),
        Binary::BitAnd | Binary::BitOr | Binary::BitXor => {
            let (out, bits) = (registers.row(out), |x, y| operation.apply(x, y));
            (0..registers.groups).for_each(|group| out[group].set(one_by_one(&bits, &x.group(group), &y.group(group))));
            false
        }
        Binary::Pow => return Err(RowFunction::Pow),
    })
}

/// For what few CPUs have vector code for.
#[inline(never)]
fn one_by_one(function: &dyn Fn(f64, f64) -> f64, a: &Group<f64>, b: &Group<f64>) -> Group<f64> {
    std::array::from_fn(|lane| function(a[lane], b[lane]))
}

#[inline(always)]
pub fn triangular(registers: Registers<'_>, out: Place, points: [f64; 3], uniform: Place) -> bool {
    let uniform = registers.input::<f64>(uniform);
    calculate!(registers[out] = |uniform| triangle(&mut Floats, points, uniform))
}

#[inline(always)]
pub fn of_ints(registers: Registers<'_>, out: Place, operation: Binary, a: Place, b: Place) -> bool {
    let (x, y) = (registers.input::<i32>(a), registers.input::<i32>(b));
    match operation {
        Binary::Add => for_each_mix!(
            registers,
            [a: i32, b: i32],
            calculate!(registers[out] = |a, b| a.wrapping_add(b), |sum| excess(sum))
        ),
        Binary::Sub => calculate!(registers[out] = |x, y| x.wrapping_sub(y), |difference| excess(difference)),
        Binary::Mul => {
            // The product of floats is near enough to tell, with this margin.
            let limit = INT_LIMIT as f32 * 0.999;
            calculate!(registers[out] = |x, y| x.wrapping_mul(y), |_product| mask((x as f32 * y as f32).abs() > limit))
        }
        Binary::Min => calculate!(registers[out] = |x, y| x.min(y)),
        Binary::Max => calculate!(registers[out] = |x, y| x.max(y)),
        Binary::BitAnd => calculate!(registers[out] = |x, y| x & y),
        Binary::BitOr => calculate!(registers[out] = |x, y| x | y),
        Binary::BitXor => calculate!(registers[out] = |x, y| x ^ y),
        Binary::Quotient | Binary::Remainder => {
            // This is all ones for a remainder, so that one loop gives either.
            let (wanted, divisor) = (mask(operation == Binary::Remainder), registers.first::<i32>(b));
            let result = |x: i32, y: i32, quotient: f64| {
                let quotient = to_int(quotient.floor());
                select(wanted, x.wrapping_sub(quotient.wrapping_mul(y)), quotient)
            };
            if b.is_uniform && divisor > 0 {
                // The half keeps the product far from every whole number, so its rounding cannot matter.
                let inverse = 1.0 / f64::from(divisor);
                calculate!(registers[out] = |x| result(x, divisor, (f64::from(x) + 0.5) * inverse))
            } else {
                calculate!(registers[out] = |x, y| result(x, y, f64::from(x) / f64::from(y)))
            }
        }
        // The verifier allows these no int result.
        Binary::Div | Binary::Pow => true,
    }
}

#[inline(always)]
pub fn multiply_add(registers: Registers<'_>, out: Place, [a, b, addend]: [Place; 3]) -> bool {
    let a = registers.input::<f64>(a);
    for_each_mix!(registers, [b: f64, addend: f64], calculate!(registers[out] = |a, b, addend| a * b + addend))
}

#[inline(always)]
pub fn add_where(registers: Registers<'_>, out: Place, [active, total, term]: [Place; 3], subtracts: bool) -> bool {
    let active = registers.input::<i32>(active);
    if out.value_type.has_64_bits() {
        let (total, term, sign) =
            (registers.input::<f64>(total), registers.input::<f64>(term), if subtracts { -1.0 } else { 1.0 });
        return calculate!(registers[out] = |active, total, term| select(active, total + sign * term, total));
    }
    let total = registers.input::<i32>(total);
    for_each_mix!(
        registers,
        [term: i32],
        if subtracts {
            calculate!(registers[out] = |active, total, term| total.wrapping_sub(term & active), |rest| excess(rest))
        } else {
            calculate!(registers[out] = |active, total, term| total.wrapping_add(term & active), |sum| excess(sum))
        }
    )
}

#[inline(always)]
pub fn compare<T: Lane>(registers: Registers<'_>, out: Place, relation: Relation, [active, a, b]: [Place; 3]) -> bool {
    let active = registers.input::<i32>(active);
    macro_rules! mixed {
        ($relation:expr) => {
            for_each_mix!(registers, [a: T, b: T], calculate!(registers[out] = |active, a, b| active & mask($relation.holds(a, b))))
        };
    }
    match relation {
        Relation::Less => mixed!(Relation::Less),
        Relation::LessOrEqual => mixed!(Relation::LessOrEqual),
        Relation::Equal => mixed!(Relation::Equal),
    }
}

#[inline(always)]
pub fn same(registers: Registers<'_>, out: Place, a: Place, b: Place) -> bool {
    if a.value_type.has_64_bits() {
        let (a, b) = (registers.input::<f64>(a), registers.input::<f64>(b));
        calculate!(registers[out] = |a, b| mask(are_same(a, b)))
    } else {
        let (a, b) = (registers.input::<i32>(a), registers.input::<i32>(b));
        calculate!(registers[out] = |a, b| mask(a == b))
    }
}

#[inline(always)]
pub fn logic(registers: Registers<'_>, out: Place, logic: Logic, a: Place, b: Place) -> bool {
    let (a, b) = (registers.input::<i32>(a), registers.input::<i32>(b));
    match logic {
        Logic::And => calculate!(registers[out] = |a, b| Logic::And.apply(a, b)),
        Logic::AndNot => calculate!(registers[out] = |a, b| Logic::AndNot.apply(a, b)),
        Logic::Or => calculate!(registers[out] = |a, b| Logic::Or.apply(a, b)),
    }
}

#[inline(always)]
pub fn choose<T: Lane>(registers: Registers<'_>, out: Place, [active, yes, no]: [Place; 3]) -> bool {
    let active = registers.input::<i32>(active);
    for_each_mix!(registers, [yes: T, no: T], calculate!(registers[out] = |active, yes, no| select(active, yes, no)))
}

#[inline(always)]
pub fn index_of_box(registers: Registers<'_>, out: Place, x: Place) -> bool {
    if x.value_type.has_64_bits() {
        let x = registers.input::<f64>(x);
        calculate!(registers[out] = |x| box_index(x))
    } else {
        let x = registers.input::<i32>(x);
        calculate!(registers[out] = |x| x & i32::MAX | !mask(is_tagged_box(x)))
    }
}
