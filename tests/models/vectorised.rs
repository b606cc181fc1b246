//! Objects, nested collections, handlers and generators on the vector tier.

use crate::file;
use crate::tiers::share_handed_back;

#[test]
fn models_as_people_write_them_give_the_same_trials_on_both_tiers() {
    for case in include_str!("cases/vectorised.txt").split("\n== ").skip(1) {
        let (title, source) = case.split_once('\n').unwrap();
        let share = share_handed_back(&file(&format!("import random\n{source}")));
        assert!(share.is_some_and(|share| share < 0.01), "{title}: {share:?}");
    }
}
