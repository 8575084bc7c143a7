//! The most general terms that two cases both rewrite, found through an index of left sides.

use rewriting::{OutOfBudget, PatternIndex, RuleId, Substitution, SymbolId, TermId};

use crate::evidence::Overlap;
use crate::search::Search;

pub struct CriticalPair {
    pub overlap: Overlap,
    /// It has the outer rule's variables, and those of the inner rule numbered after them.
    pub peak: TermId,
    pub outer_reduct: TermId,
    pub inner_reduct: TermId,
}

#[derive(Default)]
pub struct Listing {
    pub pairs: Vec<CriticalPair>,
    pub is_complete: bool,
    pub has_near_miss: bool,
}

impl Search<'_> {
    /// Those whose outer rule is a case of `function`. An overlap at the root is listed once.
    pub(super) fn critical_pairs(&mut self, function: SymbolId) -> Listing {
        let mut listing = Listing::default();
        listing.is_complete = self.list_pairs(function, &mut listing).is_ok();
        listing
    }

    fn list_pairs(&mut self, function: SymbolId, listing: &mut Listing) -> Result<(), OutOfBudget> {
        let lefts = self.system.rules().iter().zip(0..).map(|(rule, id)| (rule.left, RuleId(id)));
        let index = PatternIndex::new(self.terms, lefts);
        for &outer in self.system.rules_for(function) {
            for (position, subterm) in self.defined_positions(self.system.rule(outer).left)? {
                for inner in index.candidates(self.terms, subterm, self.budget)? {
                    if position.is_empty() && inner <= outer {
                        continue;
                    }
                    let overlap = Overlap { outer, inner, position: position.clone() };
                    match self.superpose(&overlap, subterm)? {
                        Some(pair) => listing.pairs.push(pair),
                        None => listing.has_near_miss = true,
                    }
                }
            }
        }
        Ok(())
    }

    fn superpose(
        &mut self,
        overlap: &Overlap,
        subterm: TermId,
    ) -> Result<Option<CriticalPair>, OutOfBudget> {
        let (outer, inner) = (self.system.rule(overlap.outer), self.system.rule(overlap.inner));
        let (inner_left, inner_right) = self.rename_apart((inner.left, inner.right), outer.left)?;
        let Some(unifier) = Substitution::unifying(self.terms, subterm, inner_left) else {
            return Ok(None);
        };
        let inner_reduct = self.terms.replace(outer.left, &overlap.position, inner_right);
        Ok(Some(CriticalPair {
            overlap: overlap.clone(),
            peak: self.apply(&unifier, outer.left)?,
            outer_reduct: self.apply(&unifier, outer.right)?,
            inner_reduct: self.apply(&unifier, inner_reduct)?,
        }))
    }
}
