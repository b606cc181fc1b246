//! The story, which is data.

use crate::cli::failure::{CliResult, Failure};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Story {
    pub title: String,
    pub opening: String,
    pub profession_heading: String,
    pub profession_question: String,
    pub party_heading: String,
    pub roles: Vec<String>,
    pub shop: String,
    pub shop_heading: String,
    pub farewell: String,
    #[serde(rename = "profession")]
    pub professions: Vec<Profession>,
    #[serde(rename = "supply")]
    pub supplies: Vec<Supply>,
}

#[derive(Deserialize)]
pub struct Profession {
    pub name: String,
    pub background: String,
}

#[derive(Deserialize)]
pub struct Supply {
    pub name: String,
    pub cents: u64,
    pub unit: String,
    pub question: String,
}

impl Story {
    pub fn embedded() -> CliResult<Self> {
        toml::from_str(include_str!("story.toml"))
            .map_err(|cause| Failure::Run(format!("the story is broken: {cause}")))
    }
}
