//! Substitutions, and the two ways to find one: matching and unification.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Head, TermId, Terms, Variable};

#[derive(Clone, Debug, Default)]
pub struct Substitution {
    bindings: Vec<Option<TermId>>,
    /// A unifier's bindings mention variables that are bound in turn.
    is_chained: bool,
}

impl Substitution {
    /// What turns `pattern` into `term`, whose own variables stay as they are.
    pub fn matching(terms: &Terms, pattern: TermId, term: TermId) -> Option<Self> {
        let mut found = Self::default();
        let mut pending = vec![(pattern, term)];
        while let Some((pattern, term)) = pending.pop() {
            match terms.head(pattern) {
                _ if terms.is_closed(pattern) => (pattern == term).then_some(())?,
                Head::Variable(variable) => match found.get(variable) {
                    Some(bound) => (bound == term).then_some(())?,
                    None => found.bind(variable, term),
                },
                head if head == terms.head(term) => pending.extend(pairs(terms, pattern, term)),
                _ => return None,
            }
        }
        Some(found)
    }

    /// The most general substitution that makes the two terms equal.
    pub fn unifying(terms: &Terms, left: TermId, right: TermId) -> Option<Self> {
        let mut found = Self { bindings: Vec::new(), is_chained: true };
        let mut compared = FxHashSet::default();
        let mut pending = vec![(left, right)];
        while let Some((left, right)) = pending.pop() {
            let (left, right) = (found.follow(terms, left), found.follow(terms, right));
            let (variable, term) = match (terms.head(left), terms.head(right)) {
                _ if left == right => continue,
                // Binding the right one first keeps the left term's variable names.
                (_, Head::Variable(variable)) => (variable, left),
                (Head::Variable(variable), _) => (variable, right),
                (this, that) if this == that => {
                    if compared.insert((left, right)) {
                        pending.extend(pairs(terms, left, right));
                    }
                    continue;
                }
                _ => return None,
            };
            if found.occurs(terms, variable, term) {
                return None;
            }
            found.bind(variable, term);
        }
        Some(found)
    }

    /// Adds `offset` to each variable of `term`, to keep it apart from another term.
    pub fn shifting(terms: &mut Terms, term: TermId, offset: u32) -> Self {
        let bound = 0..terms.variable_bound(term);
        let shifted = |index| Some(terms.variable(Variable(index + offset)));
        Self { bindings: bound.map(shifted).collect(), is_chained: false }
    }

    /// Numbers the variables of `term` in order, so that renamed terms become equal.
    pub fn renumbering(terms: &mut Terms, term: TermId) -> Self {
        let variables = terms.variables(term).into_iter().zip(0..);
        variables.map(|(variable, index)| (variable, terms.variable(Variable(index)))).collect()
    }

    pub fn apply(&self, terms: &mut Terms, term: TermId) -> TermId {
        let mut done: FxHashMap<TermId, TermId> = FxHashMap::default();
        let mut built: Vec<TermId> = Vec::new();
        let mut pending = vec![(term, false)];
        while let Some((term, arguments_done)) = pending.pop() {
            let term = if self.is_chained { self.follow(terms, term) } else { term };
            if arguments_done {
                let first = built.len() - terms.arguments(term).len();
                let result = terms.build(terms.head(term), &built[first..]);
                built.truncate(first);
                built.push(result);
                done.insert(term, result);
            } else if let Head::Variable(variable) = terms.head(term) {
                built.push(self.get(variable).unwrap_or(term));
            } else if terms.is_closed(term) {
                built.push(term);
            } else if let Some(&result) = done.get(&term) {
                built.push(result);
            } else {
                pending.push((term, true));
                pending.extend(terms.arguments(term).iter().rev().map(|&inner| (inner, false)));
            }
        }
        built[0]
    }

    fn get(&self, variable: Variable) -> Option<TermId> {
        self.bindings.get(variable.index()).copied().flatten()
    }

    fn bind(&mut self, variable: Variable, term: TermId) {
        if self.bindings.len() <= variable.index() {
            self.bindings.resize(variable.index() + 1, None);
        }
        self.bindings[variable.index()] = Some(term);
    }

    fn follow(&self, terms: &Terms, mut term: TermId) -> TermId {
        while let Head::Variable(variable) = terms.head(term)
            && let Some(bound) = self.get(variable)
        {
            term = bound;
        }
        term
    }

    fn occurs(&self, terms: &Terms, variable: Variable, term: TermId) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = terms.arguments(term).to_vec();
        while let Some(term) = pending.pop() {
            let term = self.follow(terms, term);
            if terms.head(term) == Head::Variable(variable) {
                return true;
            }
            if !terms.is_closed(term) && seen.insert(term) {
                pending.extend(terms.arguments(term));
            }
        }
        false
    }
}

impl FromIterator<(Variable, TermId)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Variable, TermId)>>(bindings: I) -> Self {
        let mut substitution = Self::default();
        for (variable, term) in bindings {
            substitution.bind(variable, term);
        }
        substitution
    }
}

fn pairs(terms: &Terms, left: TermId, right: TermId) -> impl Iterator<Item = (TermId, TermId)> {
    terms.arguments(left).iter().copied().zip(terms.arguments(right).iter().copied())
}
