//! Whether a function that can loop does so on the arguments that its callers pass.

use rewriting::{Budget, Program, SymbolId};

use super::components::choose_components;
use super::invariants::invariant_from;
use super::{Allowance, Attempt};
use crate::evidence::Checked;
use crate::evidence::termination::integers::{IntegerProof, Reasoning, SafeCallers};
use crate::evidence::termination::{Framework, Start, Vocabulary};

/// `group` has `function`, those that it is recursive with, and its callers.
pub fn prove_callers_safe(
    program: &mut Program,
    function: SymbolId,
    group: &[SymbolId],
    budget: &mut Budget,
) -> Option<Checked<SafeCallers>> {
    let framework =
        &mut Framework::new(&program.system, &mut program.terms, budget, Vocabulary::default());
    let problem = framework.begin(group, Start::Plain).ok()?.open().first()?.clone();
    let mut theory = framework.theory(&problem, Default::default()).ok()?;
    let components = choose_components(framework, problem.pairs(), &mut theory).ok()?;
    let system = framework.transitions(problem.pairs(), &theory, &components).ok()?;
    let system = framework.without_waiting(system).ok()?;
    let entries = framework.entries(&system, function);
    let invariant = invariant_from(&system, &entries, &components, framework.budget).ok()??;
    let once_entered = framework.once_entered(&system, function, &invariant).ok()?;
    let mut attempt = Attempt { framework, components: &components, reasoning: Vec::new() };
    attempt
        .solve_after(Reasoning::Cycles, &once_entered, Allowance::FULL)
        .ok()?
        .is_empty()
        .then_some(())?;
    let reasoning = attempt.reasoning;
    let proof = IntegerProof { components, summaries: theory.summaries, reasoning };
    framework.check_callers(SafeCallers { function, group: group.to_vec(), invariant, proof }).ok()
}
