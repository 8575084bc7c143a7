//! Carries out a plan: on each problem, the first technique that helps, until none does.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bounded_increase::find_ranking;
use super::integers::find_integer_proof;
use super::orders::{Found, find_order};
use super::plans::{Plan, Technique};
use super::size_change::{size_change_graphs, size_change_principle};
use super::subterm::subterm_criterion;
use super::transformations::transform_pairs;
use crate::evidence::Rejection;
use crate::evidence::termination::{Derivation, Framework, Method, Problem};

/// Whether the problem was changed. An error ends the search.
pub type Progress = Result<bool, Rejection>;

pub struct Prover<'f> {
    pub framework: Framework<'f>,
    /// How much work a technique was given on a problem in vain.
    failures: FxHashMap<u64, u64>,
}

/// A method that does not apply is no error. Only a budget that has run out is.
pub fn declined(progress: Progress) -> Progress {
    match progress {
        Err(Rejection::TooCostly) => progress,
        _ => Ok(progress.unwrap_or(false)),
    }
}

impl<'f> Prover<'f> {
    pub fn new(framework: Framework<'f>) -> Self {
        Self { framework, failures: FxHashMap::default() }
    }

    /// Works on the last open problems until only `keep` are left, and tells whether it got there.
    pub fn solve(&mut self, derivation: &mut Derivation, keep: usize, plan: &Plan) -> Progress {
        // What helped once tends to help again, so it goes ahead of all but the quick techniques.
        let mut order: Vec<_> = plan.techniques.iter().collect();
        let quick = order.iter().take_while(|technique| technique.is_quick()).count();
        'problems: while derivation.open().len() > keep {
            for index in 0..order.len() {
                if self.attempt(derivation, order[index], plan.work)? {
                    if index > quick && order[index].is_order() {
                        order[quick..=index].rotate_right(1);
                    }
                    continue 'problems;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn attempt(
        &mut self,
        derivation: &mut Derivation,
        technique: &Technique,
        work: u64,
    ) -> Progress {
        let problem = derivation.open().last().expect("a problem is open");
        self.framework.budget.spend(problem.pairs().len() + problem.rules().list().len() / 4)?;
        let key = fingerprint(problem, technique);
        if self.failures.get(&key).is_some_and(|&given| given >= work) {
            return Ok(false);
        }
        let given = match self.try_technique(derivation, technique, work) {
            Ok(Found::Some(())) => return Ok(true),
            Ok(Found::NotYet) => work,
            Err(Rejection::TooCostly) if self.framework.budget.is_used_up() => {
                return Err(Rejection::TooCostly);
            }
            Ok(Found::None) | Err(_) => u64::MAX,
        };
        self.failures.insert(key, given);
        Ok(false)
    }

    fn try_technique(
        &mut self,
        derivation: &mut Derivation,
        technique: &Technique,
        work: u64,
    ) -> Result<Found<()>, Rejection> {
        let (framework, problem) =
            (&mut self.framework, derivation.open().last().expect("a problem is open"));
        let method = match *technique {
            Technique::Graph => Found::Some(Method::Graph),
            Technique::Innermost if problem.is_innermost() => Found::None,
            Technique::Innermost => Found::Some(Method::Innermost),
            Technique::Subterm => {
                let graphs = size_change_graphs(framework, problem)?;
                subterm_criterion(framework, problem, &graphs)?
            }
            Technique::SizeChange => {
                let graphs = size_change_graphs(framework, problem)?;
                size_change_principle(framework, &graphs, work)?
            }
            Technique::Integers => {
                find_integer_proof(framework, problem, work)?.map(Method::Integers)
            }
            Technique::Order(family) => {
                find_order(framework, problem, family, work)?.map(Method::Reduction)
            }
            Technique::BoundedIncrease(template) => {
                find_ranking(framework, problem, template, work)?.map(Method::BoundedIncrease)
            }
            Technique::Transform { generations } => {
                return Ok(if transform_pairs(framework, derivation, generations)? {
                    Found::Some(())
                } else {
                    Found::None
                });
            }
            Technique::Detour(plan) => return self.detour(derivation, plan, work),
        };
        let Found::Some(method) = method else { return Ok(method.map(drop)) };
        let has_helped = framework.advance(derivation, method, is_smaller)?;
        Ok(if has_helped { Found::Some(()) } else { Found::None })
    }

    /// Transforming pairs can make a problem worse, so it counts only if the problem is then solved.
    fn detour(
        &mut self,
        derivation: &mut Derivation,
        techniques: &'static [Technique],
        work: u64,
    ) -> Result<Found<()>, Rejection> {
        const SEARCHES: u64 = 8;
        let (mut trial, keep) = (derivation.clone(), derivation.open().len() - 1);
        if !transform_pairs(&mut self.framework, &mut trial, 1)? {
            return Ok(Found::None);
        }
        let held = self.framework.budget.hold_back_all_but(SEARCHES * work);
        let solved = self.solve(&mut trial, keep, &Plan { techniques: techniques.to_vec(), work });
        self.framework.budget.release(held);
        if solved != Ok(true) {
            return Ok(Found::NotYet);
        }
        *derivation = trial;
        Ok(Found::Some(()))
    }
}

fn is_smaller(problem: &Problem, results: &[Problem]) -> bool {
    results.iter().all(|result| {
        result.pairs().len() < problem.pairs().len()
            || result.rules().list().len() < problem.rules().list().len()
            || result.is_innermost() != problem.is_innermost()
    })
}

/// A clash could only cost a proof.
fn fingerprint(problem: &Problem, technique: &Technique) -> u64 {
    let pairs: Vec<_> = problem.pairs().iter().map(|pair| (pair.left, pair.right)).collect();
    FxBuildHasher.hash_one((technique, pairs, problem.rules().list().len(), problem.is_innermost()))
}

impl<T> Found<T> {
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        match self {
            Self::Some(found) => Found::Some(change(found)),
            Self::None => Found::None,
            Self::NotYet => Found::NotYet,
        }
    }
}
