//! Evidence about confluence. `overlaps` and `fork` serve any program. The rest proves a system
//! without guards or operators confluent, whether it terminates or not.
//!
//! An [`Argument`] is a tree. Each [`Method`] leaves some other systems, whose confluence is enough.

mod ac;
mod agreement;
mod closedness;
mod descent;
mod fork;
mod labelling;
mod modulo;
mod overlaps;
mod parts;
mod peaks;
mod polynomials;
mod redundancy;

use std::collections::BTreeSet;

use rewriting::{RuleId, Step, System, TermId};
use rustc_hash::FxHashMap;

pub use self::agreement::Agreement;
pub use self::closedness::Closedness;
pub use self::descent::{Counted, Descent, Measure};
pub use self::fork::Fork;
pub use self::labelling::Labels;
pub use self::modulo::Modulo;
pub use self::overlaps::{Join, JoinProof, Overlap};
pub use self::peaks::{Peak, Width};
pub use self::polynomials::{Polynomial, Polynomials};
pub use self::redundancy::Shortcut;
use super::{Checker, Evidence, Rejection, require};

pub type RuleSet = BTreeSet<RuleId>;

/// Steps that take two terms to the same one.
pub type Valley = [Vec<Step>; 2];

/// By the two terms that they start from. The checker picks the one that has the shape it needs.
pub type Valleys = FxHashMap<[TermId; 2], Vec<Valley>>;

/// All rules of the system, taken together, are confluent.
#[derive(Clone, Debug)]
pub struct ConfluenceProof(pub Argument);

#[derive(Clone, Debug)]
pub struct Argument {
    pub method: Method,
    pub valleys: Valleys,
    /// One for each system that the method leaves.
    pub parts: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub enum Method {
    /// Leaves, for each sort that can be inferred, the rules that can act in its terms.
    Sorts,
    /// Leaves these parts, which do not interfere with each other.
    Commuting(Vec<RuleSet>),
    /// Leaves the system with more rules.
    Add(Vec<Shortcut>),
    /// Leaves the other rules, which join the two sides of each of these.
    Remove(RuleSet),
    /// Each critical pair closes in a few steps of a certain shape.
    Closed(Closedness),
    /// Each critical pair closes by steps of lower labels. Leaves the rules of label 0.
    Labelled(Labels),
    /// Each critical pair closes by these rules, which are left, or else cannot recur forever.
    Closing(RuleSet, Descent),
    /// Each critical pair joins, and all rules but these, which are left, cannot be used forever.
    Terminating(RuleSet, Descent),
    Modulo(Modulo),
    /// The test of Knuth and Bendix, modulo associativity and commutativity.
    ModuloLaws(Descent),
}

impl Evidence for ConfluenceProof {
    fn verify(&self, checker: &mut Checker) -> Result<(), Rejection> {
        checker.require_plain()?;
        let mut pending = vec![(checker.system.clone(), &self.0)];
        while let Some((system, argument)) = pending.pop() {
            let mut checker = Checker::new(&system, checker.terms);
            let left = checker.systems_left(&argument.method, &argument.valleys)?;
            require(left.len() == argument.parts.len(), Rejection::Incomplete)?;
            pending.extend(left.into_iter().zip(&argument.parts));
        }
        Ok(())
    }
}

impl Checker<'_> {
    /// Every step that the rules' own symbols can take is by one of the rules, whenever it fits.
    pub fn require_plain(&self) -> Result<(), Rejection> {
        require(!self.system.dialect.is_innermost, Rejection::NotInnermost)?;
        for rule in self.system.rules() {
            require(rule.guard.is_none(), Rejection::Undecided)?;
            for subterm in rule.terms().flat_map(|side| self.terms.subterms(side)) {
                require(self.system.operator(self.terms, subterm).is_none(), Rejection::Undecided)?;
                self.terms.symbol(subterm).map(|symbol| self.all_rules_for(symbol)).transpose()?;
            }
        }
        Ok(())
    }

    /// This system is confluent if those are. Each has some rule.
    pub fn systems_left(
        &mut self,
        method: &Method,
        valleys: &Valleys,
    ) -> Result<Vec<System>, Rejection> {
        let subsets = match method {
            Method::Add(shortcuts) => return Ok(vec![self.with_shortcuts(shortcuts)?]),
            Method::Sorts => self.parts_by_sort(),
            Method::Commuting(parts) => self.require_commuting(parts).map(|()| parts.clone())?,
            Method::Remove(removed) => vec![self.without_redundant(removed, valleys)?],
            Method::Closed(how) => self.require_closed(*how, valleys).map(|()| Vec::new())?,
            Method::Labelled(labels) => vec![self.require_decreasing(labels, valleys)?],
            Method::Closing(closing, descent) => {
                self.require_closing(closing, descent, valleys).map(|()| vec![closing.clone()])?
            }
            Method::Terminating(others, descent) => self
                .require_knuth_bendix(others, descent, valleys)
                .map(|()| vec![others.clone()])?,
            Method::ModuloLaws(descent) => {
                self.require_confluent_modulo_laws(descent).map(|()| Vec::new())?
            }
            Method::Modulo(modulo) => self.require_modulo(modulo, valleys).map(|()| Vec::new())?,
        };
        let systems = subsets.iter().map(|subset| self.subsystem(subset));
        Ok(systems.filter(|system| !system.rules().is_empty()).collect())
    }

    pub fn subsystem(&self, subset: &RuleSet) -> System {
        let ids = self.system.rule_ids().filter(|id| subset.contains(id));
        self.system.with_rules(self.terms, ids.map(|id| self.system.rule(id).clone()))
    }

    /// Some valley from `ends` meets, and `has_shape`.
    fn require_valley(
        &mut self,
        valleys: &Valleys,
        ends: [TermId; 2],
        mut has_shape: impl FnMut(&mut Self, &Valley) -> bool,
    ) -> Result<(), Rejection> {
        let mut rejection = Rejection::Incomplete;
        for valley in valleys.get(&ends).into_iter().flatten() {
            if self.end_of(ends[0], &valley[0])? != self.end_of(ends[1], &valley[1])? {
                rejection = Rejection::WaysDoNotMeet;
            } else if has_shape(self, valley) {
                return Ok(());
            } else {
                rejection = Rejection::NotApplicable;
            }
        }
        Err(rejection)
    }

    /// Of these rules, no left side repeats a variable and, if `on_both_sides`, no right side.
    pub fn are_linear(&self, rules: impl IntoIterator<Item = RuleId>, on_both_sides: bool) -> bool {
        rules.into_iter().map(|id| self.system.rule(id)).all(|rule| {
            self.terms.is_linear(rule.left) && (!on_both_sides || self.terms.is_linear(rule.right))
        })
    }

    fn require_linear(&self, on_both_sides: bool) -> Result<(), Rejection> {
        require(self.are_linear(self.system.rule_ids(), on_both_sides), Rejection::NotApplicable)
    }

    pub fn rules_outside(&self, subset: &RuleSet) -> RuleSet {
        self.system.rule_ids().filter(|id| !subset.contains(id)).collect()
    }
}

/// Whether the step is by one of `rules`.
pub fn is_by(step: &Step, rules: &RuleSet) -> bool {
    step.rule.is_some_and(|rule| rules.contains(&rule))
}
