//! Evidence about overlapping cases: that all overlaps join, or that one forks for good.

use rewriting::{Position, RuleId, Step, SymbolId, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::kernel::{shift, solve};
use super::pairing::agreeing_pairs;
use super::{Checker, Evidence, Rejection, require};

/// `inner` can apply at `position` of a term that `outer` applies to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Overlap {
    pub outer: RuleId,
    pub inner: RuleId,
    pub position: Position,
}

/// Every critical pair whose outer rule is a case of `function` joins.
#[derive(Clone, Debug)]
pub struct JoinProof {
    pub function: SymbolId,
    /// An overlap at the root is listed once, with the lower id as the outer rule.
    pub joins: Vec<Join>,
}

/// Steps that take both sides of a critical pair to the same term.
#[derive(Clone, Debug)]
pub struct Join {
    pub overlap: Overlap,
    pub after_outer: Vec<Step>,
    pub after_inner: Vec<Step>,
}

/// Two ways from the well-sorted `start` to terms that can never meet. If `start` is closed this
/// refutes confluence. If not, it shows only that the critical pair does not join.
#[derive(Clone, Debug)]
pub struct Fork {
    pub overlap: Overlap,
    pub start: TermId,
    pub after_outer: Vec<Step>,
    pub after_inner: Vec<Step>,
}

impl Overlap {
    /// The outer rule's step, then the inner rule's.
    pub fn steps(&self) -> [Step; 2] {
        let inner = Step { position: self.position.clone(), rule: self.inner };
        [Step { position: Position::new(), rule: self.outer }, inner]
    }
}

impl JoinProof {
    /// Whether each overlap gives the same term both ways at once.
    pub fn is_trivial(&self) -> bool {
        self.joins.iter().all(|join| join.after_outer.is_empty() && join.after_inner.is_empty())
    }
}

impl Evidence for JoinProof {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        let joins: FxHashMap<_, _> = self.joins.iter().map(|join| (&join.overlap, join)).collect();
        for (overlap, peak) in checker.critical_peaks(self.function)? {
            let join = joins.get(&overlap).ok_or(Rejection::Incomplete)?;
            let [left, right] =
                checker.ends(peak, &overlap, [&join.after_outer, &join.after_inner])?;
            require(left == right, Rejection::WaysDoNotMeet)?;
        }
        Ok(())
    }
}

impl Evidence for Fork {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        let [left, right] =
            checker.ends(self.start, &self.overlap, [&self.after_outer, &self.after_inner])?;
        require(checker.never_meet(left, right), Rejection::WaysMayMeet)?;
        checker.require_well_sorted(self.start)
    }
}

impl Checker<'_> {
    fn ends(
        &mut self,
        start: TermId,
        overlap: &Overlap,
        ways: [&[Step]; 2],
    ) -> Result<[TermId; 2], Rejection> {
        let [outer, inner] = overlap.steps();
        let (left, right) = (self.take_step(start, &outer)?, self.take_step(start, &inner)?);
        Ok([self.end_of(left, ways[0])?, self.end_of(right, ways[1])?])
    }

    /// Each overlap with a case of `function` outside, and the most general term that has it. The
    /// inner rule's variables are numbered after the outer rule's.
    pub fn critical_peaks(
        &mut self,
        function: SymbolId,
    ) -> Result<Vec<(Overlap, TermId)>, Rejection> {
        let (mut sites, mut patterns, mut inner_rules) =
            (Vec::new(), Vec::new(), Vec::<RuleId>::new());
        let mut symbols = FxHashSet::default();
        for &outer in self.all_rules_for(function)? {
            self.terms.visit_positions(self.rule(outer)?.left, |position, pattern| {
                if let Some(symbol) = self.terms.symbol(pattern)
                    && let rules @ [_, ..] = self.all_rules_for(symbol)?
                {
                    inner_rules.extend(if symbols.insert(symbol) { rules } else { &[] });
                    sites.push((outer, position.to_vec()));
                    patterns.push(pattern);
                }
                Ok(())
            })?;
        }
        let inner_lefts: Vec<_> =
            inner_rules.iter().map(|&rule| self.system.rule(rule).left).collect();
        let mut peaks = Vec::new();
        for (site, inner) in agreeing_pairs(self.terms, &patterns, &inner_lefts) {
            let (outer, position) = sites[site].clone();
            let overlap = Overlap { outer, inner: inner_rules[inner], position };
            if overlap.position.is_empty() && overlap.inner <= outer {
                continue;
            }
            let outer_left = self.rule(outer)?.left;
            let inner_left =
                shift(self.terms, inner_lefts[inner], self.terms.variable_bound(outer_left));
            let peak = solve(self.terms, vec![(patterns[site], inner_left)], outer_left);
            peaks.extend(peak.map(|peak| (overlap, peak)));
        }
        Ok(peaks)
    }
}
