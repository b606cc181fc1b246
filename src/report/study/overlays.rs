//! Panels that show an output of all the rows of a study together.

use super::{Dimension, Study, WIDEST, abridged};
use crate::model::{OutputKind, Row, Summary};
use crate::report::ChartKind;
use crate::report::escape::shortened;
use crate::report::model::plot::{Style, distributions, series};
use crate::report::panels::Panel;

/// The most rows whose distributions can be told apart. The means of series take more, and fans fewer.
pub const MOST_OVERLAID: usize = 12;
const MOST_LINES: usize = 60;
const MOST_FANS: usize = 6;

/// `outputs` has each output's name, with what each row gave for it.
pub fn panels<'a>(study: &Study, outputs: Vec<(String, Vec<Option<&'a Row>>)>, style: Style<'a>) -> Vec<Panel<'a>> {
    let mut panels = Vec::new();
    for (name, rows) in outputs.into_iter().filter(|(_, rows)| rows.len() <= MOST_LINES) {
        let name = shortened(&name, WIDEST);
        let named = |is_wanted: &dyn Fn(&Summary) -> bool| -> Vec<_> {
            let rows = rows.iter().enumerate().filter_map(|(row, output)| Some((row, &(*output)?.summary)));
            rows.filter(|(_, output)| is_wanted(output)).map(|(row, output)| (name_of(study, row), output)).collect()
        };
        let (paths, numbers) = (named(&|it| it.kind == OutputKind::Series), named(&|it| it.shape.is_some()));
        if !paths.is_empty() {
            let has_fans = style.has_chosen_percents && paths.len() <= MOST_FANS;
            let fans = if has_fans { series::fan_panels(&name, &paths) } else { Vec::new() };
            panels.push(series::means_panel(&name, paths, &style.run.level()));
            panels.extend(fans);
        }
        if style.chart != ChartKind::Auto && !numbers.is_empty() {
            panels.push(distributions::panel(format!("Distribution of {name}"), numbers, style));
        }
    }
    panels
}

/// A row in a legend.
pub fn name_of(study: &Study, row: usize) -> String {
    let values = study.dimensions.iter().zip(Dimension::values_at(&study.dimensions, row));
    let named = values.filter(|(dimension, _)| dimension.values.len() > 1).map(|(dimension, value)| {
        match dimension.numbers() {
            Some(_) => format!("{}={value}", dimension.name),
            None => value.into(),
        }
    });
    abridged(&named.collect::<Vec<_>>().join(", "), 32)
}
