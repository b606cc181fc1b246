//! The IR of snippets, for the passes' tests.

use crate::model::plan::{Layout, Parsed, Plan};
use crate::model::vector::compile::compile;
use crate::model::vector::ir::Ir;
use crate::model::{DEFAULT_MAX_STEPS, Definition, Entry, MEANING, Source};
use std::sync::Arc;

pub fn built(code: &str) -> Ir {
    let definition = Definition {
        source: Source::default(),
        entry: Entry::Snippet(code.into()),
        settings: Vec::new(),
        max_steps: DEFAULT_MAX_STEPS,
        fresh_state: false,
        meaning: MEANING,
    };
    let (plan, mut memory) = Plan::new(&Arc::new(Parsed::new(&definition, true).unwrap()), &[]).unwrap();
    let layout = Layout::new(&plan, &mut memory, false).unwrap();
    compile(&plan, &layout, &mut memory, &mut None, &Default::default()).unwrap().0
}

pub fn prepared(code: &str) -> Ir {
    let mut ir = built(code);
    super::prepare(&mut ir).unwrap();
    ir
}

pub fn optimised(code: &str) -> Ir {
    let ir = super::optimise(&prepared(code), &Default::default());
    assert_eq!(ir.verify(), Ok(()));
    ir
}

/// The printed lines that hold a text.
pub fn count(ir: &Ir, text: &str) -> usize {
    ir.to_string().lines().filter(|line| line.contains(text)).count()
}
