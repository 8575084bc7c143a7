//! A function may run forever on some arguments, and on none that its callers pass.

use std::collections::BTreeSet;

use rewriting::SymbolId;

use super::transitions::within;
use super::{IntegerProof, Invariant, Reasoning, Transition};
use crate::evidence::termination::{Derived, Framework, Start};
use crate::evidence::{Checked, Rejection, require};

/// No endless chain of calls within `group` has a call of any function but `function`.
#[derive(Clone, Debug)]
pub struct SafeCallers {
    pub function: SymbolId,
    pub group: Vec<SymbolId>,
    /// It holds from the first such call on.
    pub invariant: Invariant,
    /// For the transitions where it does.
    pub proof: IntegerProof,
}

impl Framework<'_> {
    pub fn check_callers(&mut self, claim: SafeCallers) -> Result<Checked<SafeCallers>, Rejection> {
        let SafeCallers { function, group, invariant, proof } = &claim;
        require(
            !group.iter().any(|&member| self.system.entry(member).has_hidden_rules),
            Rejection::HiddenRules,
        )?;
        let problem = self.first_problem(group, Start::Plain)?;
        let system = self.checked_transitions(&problem, proof)?;
        let system = self.without_waiting(system)?;
        let once_entered = self.once_entered(&system, *function, invariant)?;
        require(self.follow(once_entered, &proof.reasoning)?.is_empty(), Rejection::Incomplete)?;
        Ok(Checked(claim))
    }

    /// From one call straight to the next, so that an invariant can say what a guard has tested.
    pub fn without_waiting(
        &mut self,
        mut system: Vec<Transition>,
    ) -> Result<Vec<Transition>, Rejection> {
        while let Some(place) =
            system.iter().map(|own| own.from).find(|own| self.is_waiting_call(own.symbol))
        {
            system = Reasoning::Bypass(place).apply(&system, self.budget)?.concat();
        }
        Ok(system)
    }

    /// The indices of the transitions with which a call of any function but `function` begins.
    pub fn entries(&self, system: &[Transition], function: SymbolId) -> BTreeSet<usize> {
        let is_entry =
            |own: &Transition| self.derivation_of(own.from.symbol) != Some(Derived::Call(function));
        (0..system.len()).filter(|&index| is_entry(&system[index])).collect()
    }

    /// `system` is [without waiting](Self::without_waiting).
    pub fn once_entered(
        &mut self,
        system: &[Transition],
        function: SymbolId,
        invariant: &Invariant,
    ) -> Result<Vec<Transition>, Rejection> {
        within(system, invariant, &self.entries(system, function), self.budget)
    }
}
