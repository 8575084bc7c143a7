//! Termination proofs, in the dependency pair framework (Giesl, Thiemann and Schneider-Kamp).
//!
//! A call whose arguments end can only run forever through an endless *chain* of dependency pairs,
//! linked by steps in their arguments, all of which end (Arts and Giesl). A [`Problem`] asks
//! whether there is such a chain. Each [`Method`] turns a problem into smaller ones, in one of
//! which the tail of any such chain must lie.
//!
//! A search only proposes methods. What they leave is always worked out here.

pub mod integers;

mod bounded_increase;
mod context_sensitive;
mod graph;
mod innermost;
mod interpretation;
mod path_order;
mod problem;
mod reduction_pair;
mod start;
mod subterm;
mod transformation;
mod uncurrying;
mod unravelling;

use std::collections::BTreeMap;

use rewriting::{Budget, Position, RuleId, SymbolId, TermId};

pub use self::bounded_increase::{Affine, Context, Ranking};
pub use self::context_sensitive::Encoding;
use self::integers::IntegerProof;
pub use self::interpretation::{Form, Fraction, Function, Interpretation, Value};
pub use self::path_order::{PathOrder, Status};
pub use self::problem::{Derived, Framework, Pair, Problem, Rewrite, Rules, Vocabulary};
pub use self::reduction_pair::{Order, Relation};
pub use self::subterm::SizeChangeGraph;
pub use self::transformation::Transformation;
use super::{Checked, Checker, Evidence, Rejection, require};

/// No endless chain of calls stays within `group`.
#[derive(Clone, Debug)]
pub struct TerminationProof {
    pub group: Vec<SymbolId>,
    pub start: Start,
    /// Each is for the last problem that is still open.
    pub methods: Vec<Method>,
    /// The symbols that the methods mention and the system lacks.
    pub vocabulary: Vocabulary,
}

/// How the first problem comes from the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Plain,
    /// With this symbol read as application, so that `app(app(f, x), y)` is `f₂(x, y)`.
    Uncurried(SymbolId),
    /// Read as the encoding of a context-sensitive system.
    Decoded(Encoding),
}

/// A call on the right side of a rule, or in its guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DependencyPair {
    pub rule: RuleId,
    pub call: TermId,
}

#[derive(Clone, Debug)]
pub enum Method {
    /// Leaves the cycles of the graph of which pair can follow which.
    Graph,
    /// Each call passes on a subterm of the chosen argument as the callee's chosen argument
    /// (Hirokawa and Middeldorp). Leaves the calls that pass on all of it.
    Subterm { arguments: BTreeMap<SymbolId, usize> },
    /// `closure` has the graph of every sequence of calls, and each that can repeat unchanged
    /// shrinks an argument (Lee, Jones and Ben-Amram). Leaves nothing.
    SizeChange { closure: Vec<SizeChangeGraph> },
    /// No pair and no usable rule goes up in this order. Leaves what does not go down.
    Reduction(Order),
    /// Leaves the same pairs, of which only innermost chains need be ruled out.
    Innermost,
    /// Replaces the pair with this index.
    Transform(usize, Transformation),
    /// A measure that may be negative falls, and some calls are made only above a bound.
    BoundedIncrease(Ranking),
    /// Leaves the pairs that arithmetic does not rule out.
    Integers(IntegerProof),
}

/// A proof under way. Only the framework can move it on.
#[derive(Clone)]
pub struct Derivation {
    group: Vec<SymbolId>,
    start: Start,
    methods: Vec<Method>,
    open: Vec<Problem>,
    /// A problem was set aside, or some of the group's cases are not known.
    has_gap: bool,
}

/// One method of a proof with what it did, for telling the reader.
pub struct Stage<'a> {
    pub problem: Problem,
    pub method: &'a Method,
    pub results: Vec<Problem>,
}

impl Framework<'_> {
    pub fn begin(&mut self, group: &[SymbolId], start: Start) -> Result<Derivation, Rejection> {
        let first = self.first_problem(group, start)?;
        let has_gap = group.iter().any(|&member| self.system.entry(member).has_hidden_rules);
        let open = Vec::from_iter(Some(first).filter(|first| !first.pairs.is_empty()));
        Ok(Derivation { group: group.to_vec(), start, methods: Vec::new(), open, has_gap })
    }

    /// Applies `method` to the last open problem, if what that leaves `is_wanted`. Tells whether
    /// it did.
    pub fn advance(
        &mut self,
        derivation: &mut Derivation,
        method: Method,
        is_wanted: impl FnOnce(&Problem, &[Problem]) -> bool,
    ) -> Result<bool, Rejection> {
        let problem = derivation.open.last().ok_or(Rejection::Incomplete)?;
        let results = self.apply(problem, &method)?;
        if !is_wanted(problem, &results) {
            return Ok(false);
        }
        derivation.open.pop();
        derivation.open.extend(results);
        derivation.methods.push(method);
        Ok(true)
    }

    pub fn finish(&self, derivation: Derivation) -> Result<Checked<TerminationProof>, Rejection> {
        let Derivation { group, start, methods, open, has_gap } = derivation;
        require(open.is_empty(), Rejection::Incomplete)?;
        require(!has_gap, Rejection::HiddenRules)?;
        Ok(Checked(TerminationProof { group, start, methods, vocabulary: self.vocabulary.clone() }))
    }

    /// The problems that `method` leaves of `problem`. None of them is empty.
    pub fn apply(&mut self, problem: &Problem, method: &Method) -> Result<Vec<Problem>, Rejection> {
        // The other methods take it that a step can happen anywhere.
        let is_general =
            matches!(method, Method::Graph | Method::Subterm { .. } | Method::Reduction(_));
        require(is_general || !problem.rules.is_context_sensitive(), Rejection::NotApplicable)?;
        let mut results = match method {
            Method::Graph => self.cycles(problem)?,
            Method::Subterm { arguments } => vec![self.not_shrinking(problem, arguments)?],
            Method::SizeChange { closure } => {
                self.verify_closure(problem, closure).map(|()| Vec::new())?
            }
            Method::Reduction(order) => vec![self.reduce(problem, order)?],
            Method::Innermost => vec![self.switch_to_innermost(problem)?],
            Method::Transform(pair, how) => vec![self.transform(problem, *pair, how)?],
            Method::Integers(proof) => vec![self.reason_about_integers(problem, proof)?],
            Method::BoundedIncrease(ranking) => self.bound_increase(problem, ranking)?,
        };
        results.retain(|result| !result.pairs.is_empty());
        Ok(results)
    }
}

impl Derivation {
    pub fn open(&self) -> &[Problem] {
        &self.open
    }

    /// Gives up on the last open problem, so that the others can be looked at. No proof comes of it.
    pub fn set_aside(&mut self) -> Option<Problem> {
        self.has_gap = true;
        self.open.pop()
    }
}

impl TerminationProof {
    /// Goes through the proof again, from the rules alone.
    pub fn replay<'a>(&'a self, framework: &mut Framework) -> Result<Vec<Stage<'a>>, Rejection> {
        let mut derivation = framework.begin(&self.group, self.start)?;
        let mut stages = Vec::new();
        for method in &self.methods {
            framework.advance(&mut derivation, method.clone(), |problem, results| {
                stages.push(Stage { problem: problem.clone(), method, results: results.to_vec() });
                true
            })?;
        }
        framework.finish(derivation).map(|_| stages)
    }
}

impl Evidence for TerminationProof {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        let mut budget = Budget::new(u64::MAX, Default::default());
        let vocabulary = self.vocabulary.clone();
        self.replay(&mut Framework::new(checker.system, checker.terms, &mut budget, vocabulary))
            .map(drop)
    }
}

/// Each subterm that is no variable, with its position, in prefix order.
fn positions(terms: &rewriting::Terms, term: TermId) -> Vec<(Position, TermId)> {
    let mut found = Vec::new();
    let _ = terms.visit_positions(term, |position, subterm| {
        found.extend(terms.symbol(subterm).map(|_| (position.to_vec(), subterm)));
        Ok::<_, ()>(())
    });
    found
}
