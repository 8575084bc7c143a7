//! The list of critical pairs, each with what becomes of it.

use prover::confluence::{CriticalPair, PairStatus, survey};
use rewriting::{Budget, Cancellation, Program, Symbol};

use super::confluence::variable_names;
use super::finding::show;
use super::systems::system_slice;
use crate::Db;
use crate::source::Document;

/// The rest are counted.
const MAX_PAIRS: usize = 200;
const WORK_PER_FUNCTION: u64 = 5_000_000;

/// One line for each pair whose outer case is one of these functions'.
pub fn critical_pairs<'a>(
    db: &dyn Db,
    document: Document,
    functions: impl IntoIterator<Item = &'a Symbol>,
) -> Vec<String> {
    let (mut lines, mut functions) = (Vec::new(), functions.into_iter());
    while lines.len() < MAX_PAIRS
        && let Some(function) = functions.next()
    {
        let mut slice = system_slice(db, document, std::slice::from_ref(function));
        let (function, program) = (slice.symbol(function), &mut slice.program);
        let mut budget = Budget::new(WORK_PER_FUNCTION, Cancellation::default());
        let (pairs, more) = survey(program, function, MAX_PAIRS - lines.len(), &mut budget);
        lines.extend(pairs.iter().map(|(pair, status)| line(program, pair, status)));
        lines.extend((more > 0).then(|| format!("… and {more} more")));
    }
    lines.extend(functions.next().map(|_| "… and those of other functions".into()));
    lines
}

fn line(program: &Program, pair: &CriticalPair, status: &PairStatus) -> String {
    let names = variable_names(program, &pair.overlap, pair.peak);
    let show = |term| show(program, term, &names);
    let (sign, fate) = match *status {
        PairStatus::Excluded => ('✓', "the guards exclude each other".into()),
        PairStatus::Trivial => ('✓', "the same".into()),
        PairStatus::Agrees => ('✓', "equal by arithmetic".into()),
        PairStatus::Joins(term) => ('✓', format!("both reach {}", show(term))),
        PairStatus::Forks(start) if program.terms.is_closed(start) => {
            ('✗', format!("they never meet from {}", show(start)))
        }
        PairStatus::Forks(_) => ('✗', "they do not join".into()),
        PairStatus::Open => ('?', "a quick search did not join them".into()),
    };
    format!(
        "{sign} {}  gives  {}  or  {}: {fate}",
        show(pair.peak),
        show(pair.outer_reduct),
        show(pair.inner_reduct)
    )
}
