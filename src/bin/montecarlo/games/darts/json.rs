//! The keys that darts has in the JSON report.

use super::outputs::{NumberedGame, Outputs};
use crate::report::json::DistributionKeys;
use serde::Serialize;

#[derive(Serialize)]
pub struct Keys {
    #[serde(flatten)]
    throws: DistributionKeys,
    shortest: Option<NumberedGame>,
    longest: Option<NumberedGame>,
}

impl Keys {
    pub fn new(outputs: &Outputs) -> Self {
        Self { throws: DistributionKeys::new(&outputs.throws), shortest: outputs.shortest, longest: outputs.longest }
    }
}
