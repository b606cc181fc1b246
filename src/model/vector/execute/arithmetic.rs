//! The cheap operations from registers to a register. Each is a plain loop, which the compiler turns into vector code.

use super::registers::{Input, Others, small_int, with_inputs};
use crate::model::library::{Binary, Floats, Unary, select, triangle};
use crate::model::vector::tape::{Action, Op, Operand, Tape};

/// Compiles the body once for each of these operations, so that no lane has to ask which it is.
macro_rules! for_each_of {
    ($operation:ident: $kind:ident [$($variant:ident)*], $body:expr) => {
        match $operation {
            $($kind::$variant => {
                let $operation = $kind::$variant;
                $body
            })*
            #[allow(unreachable_patterns)]
            _ => {}
        }
    };
}

/// Sets each lane of the output.
macro_rules! lanes {
    ($out:ident[$lane:ident] = $value:expr) => {
        for $lane in 0..$out.len() {
            $out[$lane] = $value;
        }
    };
}
pub(super) use lanes;

#[inline(always)]
pub fn calculate(tape: &Tape, op: &Op, out: &mut [f64], others: Others<'_>) {
    let [a, b, c, d] = op.inputs;
    match op.action {
        Action::Copy => with_inputs!(others, [a], lanes!(out[i] = a.at(i))),
        Action::Unary(operation) => {
            let x = others.input(a);
            for_each_of!(
                operation: Unary [Abs Ceil Degrees Floor Radians Round Sqrt Trunc Unbox],
                lanes!(out[i] = operation.apply(x[i]))
            );
        }
        Action::Binary(operation) => for_each_of!(
            operation: Binary [Add Sub Mul Div Min Max Less LessOrEqual Equal SameBits And AndNot Or],
            with_inputs!(others, [a, b], lanes!(out[i] = operation.apply(a.at(i), b.at(i))))
        ),
        Action::Select => {
            let mask = others.input(a);
            with_inputs!(others, [b, c], lanes!(out[i] = select(mask[i], b.at(i), c.at(i))));
        }
        Action::MultiplyAdd => {
            let a = others.input(a);
            with_inputs!(others, [b, c], lanes!(out[i] = a[i] * b.at(i) + c.at(i)));
        }
        Action::CompareWhere(operation) => {
            let mask = others.input(a);
            for_each_of!(
                operation: Binary [Less LessOrEqual Equal],
                with_inputs!(others, [b, c], lanes!(out[i] = Binary::And.apply(mask[i], operation.apply(b.at(i), c.at(i)))))
            );
        }
        Action::Store => with_inputs!(others, [a, b], lanes!(out[i] = select(a.at(i), b.at(i), out[i]))),
        Action::Update(operation) => for_each_of!(
            operation: Binary [Add Sub Mul AndNot Or],
            with_inputs!(others, [a, b], lanes!(out[i] = select(a.at(i), operation.apply(out[i], b.at(i)), out[i])))
        ),
        Action::Narrow(operation) => for_each_of!(
            operation: Binary [Less LessOrEqual Equal],
            with_inputs!(others, [a, b], lanes!(out[i] = Binary::And.apply(out[i], operation.apply(a.at(i), b.at(i)))))
        ),
        Action::Triangle => {
            let (uniform, points) = (others.input(a), [b, c, d].map(|point| point.constant().unwrap_or(0.0)));
            lanes!(out[i] = triangle(&mut Floats, points, uniform[i]));
        }
        Action::Lookup(table) => {
            let (table, index) = (&tape.tables[table as usize][..], others.input(a));
            if let Some(last) = table.len().checked_sub(1) {
                lanes!(out[i] = table[(small_int(index[i]) as u32 as usize).min(last)]);
            }
        }
        _ => {}
    }
}
