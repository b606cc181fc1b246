//! The passes from the builder's IR to a tape, in the order in which they run.

mod allocate;
mod carry;
mod dead_code;
mod fuse;
mod narrow;
mod positions;
#[cfg(test)]
mod testing;
mod uniform;

pub use narrow::Overflows;

use super::ir::Ir;
use super::tape::Tape;

/// The passes that are the same whatever overflows.
pub fn prepare(ir: &mut Ir) -> Result<(), String> {
    ir.verify()?;
    dead_code::remove(ir);
    positions::assign(ir);
    dead_code::remove(ir);
    ir.instructions.shrink_to_fit();
    ir.values.shrink_to_fit();
    Ok(())
}

/// Gives prepared IR its final types and operations.
pub fn optimise(prepared: &Ir, overflows: &Overflows) -> Ir {
    let mut ir = prepared.clone();
    narrow::choose_types(&mut ir, overflows);
    dead_code::remove(&mut ir);
    uniform::find(&mut ir);
    fuse::join(&mut ir);
    dead_code::remove(&mut ir);
    carry::plan(&mut ir);
    ir
}

/// Fails only if a pass has broken a rule of the IR.
pub fn lower(prepared: &Ir, overflows: &Overflows) -> Result<Tape, String> {
    let ir = optimise(prepared, overflows);
    ir.verify().map(|()| allocate::tape_of(&ir))
}
