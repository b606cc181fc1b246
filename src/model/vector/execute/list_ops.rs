//! The operations on lists: their inputs, their memory and their steps.

use super::lists::List;
use super::pass::Pass;
use super::{MOST_BYTES, Workspace};
use crate::model::library::mask;
use crate::model::vector::tape::{ListAction, ListId, Op};
use crate::simd::{Kernel, Simd};

pub struct ListOp<'p, 'a, 'b> {
    pub pass: &'p mut Pass<'a, 'b>,
    pub op: &'p Op,
    pub action: ListAction,
    pub list: ListId,
}

impl Kernel for ListOp<'_, '_, '_> {
    /// `None` if there is no room.
    type Output = Option<()>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Option<()> {
        let Self { pass, op, action, list } = self;
        let (Workspace { registers, lists, list_bytes, spare, .. }, lanes) = (&mut *pass.workspace, pass.lanes);
        let mut reserve = |list: &mut List, items: usize| {
            *list_bytes += list.rows.reserve(items + 1);
            (*list_bytes <= MOST_BYTES.1).then_some(())
        };
        let (out, others) = match op.output {
            Some(output) => registers.split(output as usize, lanes),
            None => (&mut [][..], registers.read(lanes)),
        };
        let (active, first, second) =
            (others.input(op.inputs[0]), others.input(op.inputs[1]), others.input(op.inputs[2]));
        if let ListAction::CopyFrom(source) = action {
            let [list, source] = lists.get_disjoint_mut([list as usize, source as usize]).ok()?;
            let count = source.longest_among(active);
            reserve(list, count)?;
            pass.steps += count as u64;
            list.ordered_lanes = 0;
            list.copy_from(source, active, count);
            return Some(());
        }
        let list = &mut lists[list as usize];
        if op.output.is_none() && action != ListAction::Print {
            list.ordered_lanes = 0;
        }
        match action {
            ListAction::New(table) => {
                let items = &pass.batch.tape.tables[table as usize];
                reserve(list, items.len())?;
                list.start(items, lanes);
            }
            ListAction::Length => out.copy_from_slice(list.lengths(lanes)),
            ListAction::Get => list.get(active, first, out),
            ListAction::GetAsSet if list.ordered_lanes < lanes && first.iter().all(|&index| index == 0.0) => {
                list.first_as_set(spare.row(1, lanes), out);
            }
            ListAction::GetAsSet => {
                let mut ordered = list.ordered.take().unwrap_or_default();
                if list.ordered_lanes < lanes {
                    ordered.rows.set_lanes_as(&list.rows);
                    reserve(&mut ordered, list.longest)?;
                    let (failed, scratch) = spare.pair(0, 1, lanes);
                    scratch.fill(mask(true));
                    ordered.longest = 0;
                    ordered.copy_from(list, scratch, list.longest);
                    ordered.order_as_set(scratch, failed);
                    list.ordered_lanes = lanes;
                }
                ordered.get(active, first, out);
                list.ordered = Some(ordered);
            }
            ListAction::OrderAsSet => {
                let (failed, scratch) = spare.pair(0, 1, lanes);
                list.order_as_set(scratch, failed);
            }
            ListAction::Set => list.set(active, first, second),
            _ => {
                let longest = list.longest_among(active);
                pass.steps += if action == ListAction::Push { 0 } else { longest as u64 };
                match action {
                    ListAction::Push | ListAction::Insert => {
                        reserve(list, longest + 1)?;
                        let (index, value) = if action == ListAction::Push {
                            spare.row(1, lanes).copy_from_slice(list.lengths(lanes));
                            (spare.read(lanes).row(1), first)
                        } else {
                            list.open_gap(active, first, longest);
                            (first, second)
                        };
                        list.lengthen(active, longest);
                        list.set(active, index, value);
                    }
                    ListAction::Remove => list.remove(active, first, longest),
                    ListAction::Find => list.find(first, longest, out),
                    ListAction::Sort { is_reversed } => {
                        list.sort(active, longest, is_reversed, spare.row(0, lanes));
                        pass.has_failures |=
                            spare.row(0, lanes).iter().fold(0, |any, failed| any | failed.to_bits()) != 0;
                        pass.steps += 4 * longest as u64;
                    }
                    // A label may be long.
                    _ => pass.steps += 100 * longest as u64,
                }
            }
        }
        Some(())
    }
}
