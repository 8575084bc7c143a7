//! Whether a function's cases cover every call on values, found by splitting on constructors.

use rewriting::{
    Budget, OutOfBudget, Program, RuleId, Sort, Step, Substitution, SymbolId, System, TermId,
    Variable,
};
use rustc_hash::FxHashMap;

use crate::evidence::{Checked, CoverageProof, CoverageStep, StuckCall};
use crate::instances::extending;
pub use crate::ranges::Range;
use crate::reduction::Strategy;
use crate::search::Search;

/// As many cases as anyone would want added at once.
const MAX_GAPS: usize = 100;
const INSTANCES_PER_GAP: usize = 48;
/// Splits that only a repeated variable or a guard asks for could go on forever.
const MAX_BLIND_SPLITS: usize = 2;

/// With no proof and no gap, coverage is not known.
#[derive(Debug, Default)]
pub struct Coverage {
    pub proof: Option<Checked<CoverageProof>>,
    pub gaps: Vec<Gap>,
    pub may_have_more_gaps: bool,
    /// Cases for the patterns and ranges of the gaps may still leave out some calls.
    pub is_partly_described: bool,
}

#[derive(Debug)]
pub struct Gap {
    /// No case fits any instance of it.
    pub pattern: TermId,
    /// No pattern describes all that is missing here, so `pattern` is only one such call.
    pub is_sample: bool,
    /// For a sample, the missing calls that it is one of, if a guard can describe them.
    pub range: Option<Range>,
    pub variable_sorts: FxHashMap<Variable, Sort>,
    pub example: Checked<StuckCall>,
}

/// The calls that are instances of `call`.
struct Region {
    call: TermId,
    /// The variables of `call` that may still be split, the leftmost last.
    holes: Vec<(Variable, Sort)>,
    /// The variables that stay as they are.
    settled: Vec<(Variable, Sort)>,
    rows: Vec<Row>,
    next_variable: u32,
    blind_splits: usize,
}

/// A case that may fit, with what it demands of each hole. `None` is no demand.
#[derive(Clone)]
struct Row {
    rule: RuleId,
    demands: Vec<Option<TermId>>,
}

/// Looks only for a proof, which needs no types but those in the patterns.
pub fn prove(program: &mut Program, function: SymbolId, budget: &mut Budget) -> Coverage {
    Search::new(program, budget).examine_coverage(function, false, None)
}

pub fn settle(program: &mut Program, function: SymbolId, budget: &mut Budget) -> Coverage {
    extending(program, function, budget, |search, extended| {
        search.examine_coverage(function, true, extended)
    })
}

impl Search<'_> {
    fn examine_coverage(
        &mut self,
        function: SymbolId,
        seeks_gaps: bool,
        extended: Option<&mut System>,
    ) -> Coverage {
        let mut coverage = Coverage::default();
        coverage.may_have_more_gaps =
            self.cover(function, seeks_gaps, extended, &mut coverage) != Ok(true);
        coverage
    }

    /// Whether every region was looked at.
    fn cover(
        &mut self,
        function: SymbolId,
        seeks_gaps: bool,
        mut extended: Option<&mut System>,
        coverage: &mut Coverage,
    ) -> Result<bool, OutOfBudget> {
        let Some(signature) = &self.system.entry(function).signature else { return Ok(false) };
        let call = self.terms.variable(Variable(0));
        let row = |&rule| Row { rule, demands: vec![Some(self.system.rule(rule).left)] };
        let rows: Vec<_> = self.system.rules_for(function).iter().map(row).collect();
        let everything = Region {
            call,
            holes: Vec::new(),
            settled: Vec::new(),
            rows: Vec::new(),
            next_variable: 0,
            blind_splits: 0,
        };
        let first =
            self.refine(&everything, Variable(0), function, signature.arguments.clone(), rows)?;

        let mut steps = Some(Vec::new());
        let mut pending = vec![first];
        while let Some(mut region) = pending.pop() {
            let step = if let Some(step) = self.covering_step(&region)? {
                step
            } else if let Some(hole) = self.next_hole(&mut region) {
                pending.extend(self.split(region, &hole)?.into_iter().rev());
                CoverageStep::Split(hole.0)
            } else if !seeks_gaps {
                return Ok(false);
            } else if self.add_gaps(&region, extended.as_deref_mut(), coverage)? {
                if coverage.gaps.len() > MAX_GAPS {
                    coverage.gaps.truncate(MAX_GAPS);
                    return Ok(false);
                }
                steps = None;
                continue;
            } else if let Some(hole) = self.blind_hole(&mut region) {
                pending.extend(self.split(region, &hole)?.into_iter().rev());
                CoverageStep::Split(hole.0)
            } else {
                steps = None;
                continue;
            };
            steps.iter_mut().for_each(|steps| steps.push(step.clone()));
        }
        coverage.proof = steps.and_then(|steps| self.check(CoverageProof { function, steps }));
        Ok(true)
    }

    /// A case that fits the whole region or, if no case can, a step that shows it holds no values.
    fn covering_step(&mut self, region: &Region) -> Result<Option<CoverageStep>, OutOfBudget> {
        if region.rows.is_empty() {
            let step = self.reduce(region.call, Strategy::Outermost, 1)?.steps.pop();
            return Ok(step.map(CoverageStep::Covered));
        }
        let mut has_guard = false;
        for row in region.rows.iter().filter(|row| row.demands.iter().all(Option::is_none)) {
            if self.system.rule(row.rule).guard.is_some() {
                has_guard = true;
                continue;
            }
            let left = self.charge(self.system.rule(row.rule).left)?;
            if Substitution::matching(self.terms, left, region.call).is_some() {
                return Ok(Some(CoverageStep::Covered(Step::new(Vec::new(), row.rule))));
            }
        }
        if !has_guard {
            return Ok(None);
        }
        let function = self.terms.symbol(region.call).expect("a region is a call");
        self.budget.spend(self.system.rules_for(function).len())?;
        let is_covered = self.ask(|checker| checker.guards_cover(function, region.call))?;
        Ok(is_covered.then_some(CoverageStep::Guarded))
    }

    /// Takes the leftmost hole that some case demands a constructor of, and settles those before it.
    fn next_hole(&self, region: &mut Region) -> Option<(Variable, Sort)> {
        while let Some(hole) = region.holes.pop() {
            let is_demanded =
                region.rows.iter().any(|row| matches!(row.demands.last(), Some(Some(_))));
            if is_demanded && self.constructors_of(&hole.1).is_some() {
                return Some(hole);
            }
            // There is always a numeral that no case lists, so cases that list one do not count.
            region.rows.retain_mut(|row| row.demands.pop().flatten().is_none());
            region.settled.push(hole);
        }
        None
    }

    /// `same($x, $x)` helps to cover `Bool`s, but only once both arguments are split. So may a guard.
    fn blind_hole(&self, region: &mut Region) -> Option<(Variable, Sort)> {
        let can_split = |(_, sort): &(_, Sort)| self.constructors_of(sort).is_some();
        let index = region.settled.iter().position(can_split)?;
        region.blind_splits += 1;
        region.rows.iter_mut().for_each(|row| row.demands.push(None));
        let is_useful = !region.rows.is_empty() && region.blind_splits <= MAX_BLIND_SPLITS;
        is_useful.then(|| region.settled.remove(index))
    }

    fn constructors_of(&self, sort: &Sort) -> Option<&[SymbolId]> {
        self.system.constructors(sort.name()?)
    }

    /// One region for each constructor. The last demand of each row is on `variable`.
    fn split(
        &mut self,
        mut region: Region,
        (variable, sort): &(Variable, Sort),
    ) -> Result<Vec<Region>, OutOfBudget> {
        let mut rows_by_demand: FxHashMap<Option<SymbolId>, Vec<Row>> = FxHashMap::default();
        for row in std::mem::take(&mut region.rows) {
            let demand =
                row.demands.last().copied().flatten().and_then(|term| self.terms.symbol(term));
            rows_by_demand.entry(demand).or_default().push(row);
        }
        let mut regions = Vec::new();
        for constructor in self.constructors_of(sort).unwrap_or_default().to_vec() {
            let mut rows = rows_by_demand.remove(&Some(constructor)).unwrap_or_default();
            rows.extend(rows_by_demand.get(&None).into_iter().flatten().cloned());
            let signature = self.system.entry(constructor).signature.as_ref();
            let sorts =
                signature.map(|signature| signature.arguments_for(sort)).unwrap_or_default();
            regions.push(self.refine(&region, *variable, constructor, sorts, rows)?);
        }
        Ok(regions)
    }

    /// The part of `region` in which `variable` starts with `symbol`, whose arguments have `sorts`.
    fn refine(
        &mut self,
        region: &Region,
        variable: Variable,
        symbol: SymbolId,
        sorts: Vec<Sort>,
        mut rows: Vec<Row>,
    ) -> Result<Region, OutOfBudget> {
        let arity = sorts.len();
        let next_variable = region.next_variable + arity as u32;
        let variables: Vec<_> = (region.next_variable..next_variable).map(Variable).collect();
        let arguments: Vec<_> = variables.iter().map(|&v| self.terms.variable(v)).collect();
        let filling = self.terms.apply(symbol, &arguments);
        let call = self.apply(&[(variable, filling)].into_iter().collect(), region.call)?;

        let mut holes = region.holes.clone();
        holes.extend(variables.into_iter().zip(sorts).rev());
        let sort_sizes = holes.iter().chain(&region.settled).map(|(_, sort)| sort.0.len());
        self.budget.spend(sort_sizes.sum::<usize>() + rows.len() * (1 + holes.len()))?;
        for row in &mut rows {
            match row.demands.pop().flatten() {
                None => row.demands.extend(std::iter::repeat_n(None, arity)),
                Some(pattern) => {
                    let demand = |&inner: &TermId| self.terms.symbol(inner).map(|_| inner);
                    row.demands.extend(self.terms.arguments(pattern).iter().rev().map(demand));
                }
            }
        }
        let settled = region.settled.clone();
        Ok(Region { call, holes, settled, rows, next_variable, blind_splits: region.blind_splits })
    }

    /// Whether any was found.
    fn add_gaps(
        &mut self,
        region: &Region,
        extended: Option<&mut System>,
        coverage: &mut Coverage,
    ) -> Result<bool, OutOfBudget> {
        let ranges = extended
            .map(|own| self.with_share(2, |search| search.missing_ranges(own, region.call)));
        if let Some(Ok(missing)) = ranges
            && !missing.found.is_empty()
        {
            coverage.is_partly_described |= !missing.is_all;
            coverage.gaps.extend(missing.found.into_iter().map(|(example, range)| Gap {
                pattern: example.call,
                is_sample: true,
                range,
                variable_sorts: region.settled.iter().cloned().collect(),
                example,
            }));
            return Ok(true);
        }
        let Some(gap) = self.gap(region)? else { return Ok(false) };
        coverage.is_partly_described |= gap.is_sample;
        coverage.gaps.push(gap);
        Ok(true)
    }

    pub(crate) fn stuck_call(
        &mut self,
        call: TermId,
    ) -> Result<Option<Checked<StuckCall>>, OutOfBudget> {
        let is_stuck = self.reduce(call, Strategy::Outermost, 1)?.is_finished;
        Ok(is_stuck.then(|| self.check(StuckCall { call })).flatten())
    }

    /// The smallest instance nearly always shows it.
    fn gap(&mut self, region: &Region) -> Result<Option<Gap>, OutOfBudget> {
        self.gap_among(region, 1)?
            .map_or_else(|| self.gap_among(region, INSTANCES_PER_GAP), |gap| Ok(Some(gap)))
    }

    fn gap_among(&mut self, region: &Region, instances: usize) -> Result<Option<Gap>, OutOfBudget> {
        for closing in self.closings(region.call, instances)? {
            let call = self.apply(&closing, region.call)?;
            let Some(example) = self.stuck_call(call)? else { continue };
            let is_sample = self.some_case_fits_part_of(region.call)?;
            return Ok(Some(Gap {
                pattern: if is_sample { call } else { region.call },
                is_sample,
                range: None,
                variable_sorts: region.settled.iter().cloned().collect(),
                example,
            }));
        }
        Ok(None)
    }

    fn some_case_fits_part_of(&mut self, call: TermId) -> Result<bool, OutOfBudget> {
        let function = self.terms.symbol(call).expect("a region is a call");
        for &rule in self.system.rules_for(function) {
            let left = self.system.rule(rule).left;
            let (left, _) = self.rename_apart((left, left), call)?;
            if Substitution::unifying(self.terms, call, left).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
