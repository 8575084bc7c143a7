//! Evidence that all overlaps of one function's cases join.

use rewriting::{Position, RuleId, Step, SymbolId, System, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::kernel::{matching, shift, solve, substitute};
use crate::evidence::pairing::agreeing_pairs;
use crate::evidence::{Agreement, Checker, Evidence, Rejection, require};

/// `inner` can apply at `position` of a term that `outer` applies to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Overlap {
    pub outer: RuleId,
    pub inner: RuleId,
    pub position: Position,
}

/// Every critical pair whose outer rule is a case of `function` joins, or cannot arise.
#[derive(Clone, Debug)]
pub struct JoinProof {
    pub function: SymbolId,
    /// An overlap at the root is listed once, with the lower id as the outer rule.
    pub joins: Vec<Join>,
    /// The overlaps whose guards exclude each other.
    pub exclusions: Vec<Overlap>,
    pub agreements: Vec<Agreement>,
}

/// Steps that take both sides of a critical pair to the same term, given that its guards hold.
#[derive(Clone, Debug)]
pub struct Join {
    pub overlap: Overlap,
    pub after_outer: Vec<Step>,
    pub after_inner: Vec<Step>,
}

impl Overlap {
    pub fn has_guard(&self, system: &System) -> bool {
        [self.outer, self.inner].iter().any(|&rule| system.rule(rule).guard.is_some())
    }

    /// The outer rule's step, then the inner rule's.
    pub fn steps(&self) -> [Step; 2] {
        [Step::new(Position::new(), self.outer), Step::new(self.position.clone(), self.inner)]
    }
}

impl JoinProof {
    /// Whether each overlap gives the same term both ways at once.
    pub fn is_trivial(&self) -> bool {
        self.joins.iter().all(|join| join.after_outer.is_empty() && join.after_inner.is_empty())
            && self.agreements.iter().all(|agreement| agreement.is_immediate)
    }
}

impl Evidence for JoinProof {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        let joins: FxHashMap<_, _> = self.joins.iter().map(|join| (&join.overlap, join)).collect();
        let exclusions: FxHashSet<_> = self.exclusions.iter().collect();
        let agreements: FxHashMap<_, _> =
            self.agreements.iter().map(|own| (&own.overlap, own)).collect();
        for (overlap, peak) in checker.critical_peaks(self.function)? {
            if exclusions.contains(&overlap) {
                let (_, guards) = checker.critical_pair(&overlap, peak)?;
                require(checker.exclude_each_other(&guards), Rejection::GuardsMayOverlap)?;
                continue;
            }
            if let Some(&claimed) = agreements.get(&overlap) {
                let found = checker.agreement(&overlap, peak);
                require(found.as_ref() == Some(claimed), Rejection::WaysDoNotMeet)?;
                continue;
            }
            let join = joins.get(&overlap).ok_or(Rejection::Incomplete)?;
            checker.replay_join(join, peak)?;
        }
        Ok(())
    }
}

impl Checker<'_> {
    /// The instance of `peak` that the guards allow, and the terms after it on each way to the same one.
    pub fn replay_join(
        &mut self,
        join: &Join,
        peak: TermId,
    ) -> Result<(TermId, [Vec<TermId>; 2]), Rejection> {
        let (peak, assumed) = self.guarded_peak(&join.overlap, peak)?;
        let ([left, right], _) = self.critical_pair(&join.overlap, peak)?;
        let mut checker = Checker::new(self.system, self.terms).assuming(Some(&assumed));
        let ways =
            [checker.replay(left, &join.after_outer)?, checker.replay(right, &join.after_inner)?];
        require(ways[0].last() == ways[1].last(), Rejection::WaysDoNotMeet)?;
        Ok((peak, ways))
    }

    /// What the outer and the inner rule make of `peak` if their guards hold, and those guards.
    pub fn critical_pair(
        &mut self,
        overlap: &Overlap,
        peak: TermId,
    ) -> Result<([TermId; 2], Vec<TermId>), Rejection> {
        let (mut sides, mut guards) = ([peak; 2], Vec::new());
        let uses = [(overlap.outer, &[][..]), (overlap.inner, &overlap.position)];
        for (side, (rule, position)) in sides.iter_mut().zip(uses) {
            let (rule, redex) = (self.rule(rule)?, self.active_subterm(peak, position)?);
            let bindings =
                matching(self.terms, rule.left, redex).ok_or(Rejection::ImpossibleStep)?;
            let reduct = substitute(self.terms, rule.right, &bindings);
            *side = self.terms.replace(peak, position, reduct);
            guards.extend(rule.guard.map(|guard| substitute(self.terms, guard, &bindings)));
        }
        Ok((sides, guards))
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
                Ok::<_, Rejection>(())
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
