//! The model in a build without the `embeddings` feature: there is none, and the user is told so.

use super::Source;
use crate::base::refusal::{Code, Refusal, Result};

pub enum Model {}

fn absent() -> Refusal {
    Code::Failed.because("install a parsimon built with `--features embeddings`; this one was built without")
}

pub fn check(_: &Source) -> Result<()> {
    Err(absent())
}

impl Model {
    pub fn load(_: &Source) -> Result<Model> {
        Err(absent())
    }

    pub fn embed_now(&self, _: &str) -> Result<Vec<f32>> {
        match *self {}
    }

    pub fn embed_in_background(&self, _: &[&str]) -> Result<Vec<Vec<f32>>> {
        match *self {}
    }
}
