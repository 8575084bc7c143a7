//! Tests of what a `Workspace` answers.

mod brute_force;
mod hover;
mod incremental;
mod naive;
mod pages;

use funblocks_analysis::{AllowComments, Code, Document, Workspace};
use proptest::test_runner::{Config, RngSeed};

fn open(text: &str) -> (Workspace, Document) {
    let mut workspace = Workspace::default();
    let document = workspace.open(text.into());
    workspace.settle(document, None);
    (workspace, document)
}

fn codes(text: &str) -> Vec<Code> {
    let (workspace, document) = open(text);
    workspace
        .diagnostics(document, AllowComments::Obey)
        .iter()
        .map(|diagnostic| diagnostic.code)
        .collect()
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override these, for a longer or a different run.
fn seeded(cases: u32) -> Config {
    proptest::test_runner::contextualize_config(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}
