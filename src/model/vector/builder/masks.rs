//! Writes comparisons and logic, and keeps track of which masks lie within which.

use super::{Builder, Calculation, Mask, Number};
use crate::model::library::{Logic, Relation};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::ir::{FALSE, Operand, TRUE, ZERO, are_same, box_index};

impl Builder {
    pub fn compare(&mut self, relation: Relation, a: impl Into<Number>, b: impl Into<Number>) -> Mask {
        let (a, b) = (a.into(), b.into());
        let of_constants = a.operand.constant().zip(b.operand.constant()).map(|(a, b)| relation.holds(a, b));
        let of_constants =
            of_constants.or((a.operand == b.operand && a.bounds.is_finite()).then(|| relation.holds(0.0, 0.0)));
        match (Bounds::compare(relation, a.bounds, b.bounds).or(of_constants), self.origin(a.operand)) {
            (Some(truth), _) => Operand::Truth(truth),
            (_, Some(Calculation::Select(mask, yes, ZERO)))
                if (relation, yes, b.operand) == (Relation::Equal, Operand::of(1.0), ZERO) =>
            {
                self.not(mask)
            }
            _ => self.calculate(Calculation::Compare(relation, a.operand, b.operand), Bounds::ANY),
        }
    }

    /// Whether they are equal numbers or the same box.
    pub fn are_same(&mut self, a: Operand, b: Operand) -> Mask {
        match a.constant().zip(b.constant()) {
            Some((a, b)) => Operand::Truth(are_same(a, b)),
            None => self.calculate(Calculation::AreSame(a, b), Bounds::ANY),
        }
    }

    /// The index of a box, or −1 for a number.
    pub fn box_index(&mut self, x: Operand) -> Number {
        match x.constant() {
            Some(constant) => f64::from(box_index(constant)).into(),
            None => self.number(Calculation::BoxIndex(x), Bounds::new(-1.0, (1 << 28).into())),
        }
    }

    fn logic(&mut self, logic: Logic, a: Mask, b: Mask) -> Mask {
        match (a, b) {
            (Operand::Truth(a), Operand::Truth(b)) => Operand::Truth(logic.apply(a, b)),
            _ => self.calculate(Calculation::Logic(logic, a, b), Bounds::ANY),
        }
    }

    /// For two numbers or two masks.
    pub fn choose(&mut self, mask: Mask, yes: Operand, no: Operand) -> Operand {
        match (mask, self.negated(mask)) {
            _ if mask == TRUE || yes == no => yes,
            (FALSE, _) => no,
            (_, Some(opposite)) => self.choose(opposite, no, yes),
            _ => self.calculate(Calculation::Select(mask, yes, no), Bounds::ANY),
        }
    }

    pub fn choose_mask(&mut self, mask: Mask, yes: Mask, no: Mask) -> Mask {
        match (yes, no) {
            (TRUE, _) => self.or(mask, no),
            (_, FALSE) => self.and(mask, yes),
            _ => self.choose(mask, yes, no),
        }
    }

    fn negated(&self, mask: Mask) -> Option<Mask> {
        if let Some(Calculation::Logic(Logic::AndNot, TRUE, opposite)) = self.origin(mask) {
            Some(opposite)
        } else {
            None
        }
    }

    pub fn not(&mut self, mask: Mask) -> Mask {
        self.negated(mask).unwrap_or_else(|| self.logic(Logic::AndNot, TRUE, mask))
    }

    /// The result is known to be within `wide`.
    pub fn and(&mut self, wide: Mask, other: Mask) -> Mask {
        let both = match self.negated(other) {
            _ if wide == TRUE || other == FALSE => other,
            _ if wide == FALSE || other == TRUE || wide == other => wide,
            Some(opposite) if opposite == wide => FALSE,
            Some(opposite) => self.logic(Logic::AndNot, wide, opposite),
            None => self.logic(Logic::And, wide, other),
        };
        self.note_within(both, wide)
    }

    pub fn and_not(&mut self, wide: Mask, other: Mask) -> Mask {
        let opposite = self.not(other);
        self.and(wide, opposite)
    }

    pub fn or(&mut self, a: Mask, b: Mask) -> Mask {
        use {Calculation::Logic as Of, Logic::And, Logic::AndNot};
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
        self.logic(Logic::Or, a, b)
    }

    pub fn note_within(&mut self, narrow: Mask, wide: Mask) -> Mask {
        if let (Some(value), Some(earlier)) = (narrow.value(), wide.value())
            && earlier < value
        {
            self.wider.entry(value).or_insert(wide);
        }
        narrow
    }

    /// Whether `wide` is known to be true wherever `narrow` is.
    pub fn is_within(&self, mut narrow: Mask, wide: Mask) -> bool {
        while narrow.value() > wide.value() && wide.value().is_some() {
            narrow = narrow.value().and_then(|value| self.wider.get(&value)).copied().unwrap_or(TRUE);
        }
        narrow == wide || narrow == FALSE || wide == TRUE
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::library::Binary;

    #[test]
    fn branches_join_again_and_nothing_is_written_twice() {
        let mut builder = Builder::new(1, Default::default());
        let x = Number::any(builder.draw(TRUE, 0, false)).known_within(0.0, 1.0);
        let [outer, test] = [0.9, 0.5].map(|limit| builder.compare(Relation::Less, x, limit));
        let (yes, no) = (builder.and(outer, test), builder.and_not(outer, test));
        assert!(builder.is_within(no, outer) && !builder.is_within(outer, yes));
        assert_eq!([builder.or(yes, no), builder.compare(Relation::Less, x, 2.0)], [outer, TRUE]);
        assert_eq!(builder.binary(Binary::Add, 3.0, x), builder.binary(Binary::Add, x, 3.0));
    }
}
