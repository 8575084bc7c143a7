//! Each step that a term can take. What is found of a subterm serves all states that have it.

use std::sync::Arc;

use rewriting::{Name, Position, Program, RuleId, Substitution, SymbolId, TermId};
use rustc_hash::FxHashMap;

use super::guards::{Guards, Needs};
use super::origin::{Instance, Origin};

pub struct Rewriter {
    pub program: Program,
    /// All that was done so far, in nodes visited.
    pub work: usize,
    pub guards: Guards,
    pub numerals: FxHashMap<Name, SymbolId>,
    rewrites: FxHashMap<TermId, Arc<Rewrites>>,
    standings: FxHashMap<TermId, Standing>,
    /// Left undecided within a guard, which may only have had too little work left.
    provisional: Vec<TermId>,
}

/// A step at the root of a term.
#[derive(Debug)]
pub struct Rewrite {
    /// `None` for an operator's own step.
    pub rule: Option<RuleId>,
    pub redex: TermId,
    pub reduct: TermId,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Rewrites {
    pub known: Vec<Arc<Rewrite>>,
    /// There may be more.
    pub is_undecided: bool,
}

/// Whether something applies, and with what outcome.
pub enum Attempt<T> {
    Gives(T),
    Fails,
    Undecided,
}

/// A term has at least the standing of each argument in which steps can happen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Value,
    Stuck,
    Undecided,
    Reducible,
}

/// A step anywhere in a term.
pub struct Step {
    pub at: usize,
    pub depth: usize,
    pub rewrite: Arc<Rewrite>,
    /// The whole term afterwards.
    pub target: TermId,
}

/// An occurrence of a subterm in which steps can happen.
pub struct Site {
    pub term: TermId,
    /// All that is around it might be rewritten.
    pub is_within_calls: bool,
    at: usize,
    /// The site around it, and which argument of that it is.
    parent: Option<(usize, usize)>,
}

impl Rewriter {
    pub fn new(program: Program) -> Self {
        let system = &program.system;
        let numerals = system.symbols().filter(|&id| system.symbol(id).is_numeral());
        Self {
            numerals: numerals.map(|id| (system.symbol(id).name.clone(), id)).collect(),
            guards: Guards::new(&program),
            program,
            work: 0,
            rewrites: FxHashMap::default(),
            standings: FxHashMap::default(),
            provisional: Vec::new(),
        }
    }

    /// In prefix order, and whether there may be more.
    pub fn steps(&mut self, term: TermId) -> (Vec<Step>, bool) {
        let (sites, mut steps, mut is_undecided) = (self.sites(term), Vec::new(), false);
        for (site, Site { term: subterm, .. }) in sites.iter().enumerate() {
            let rewrites = self.rewrites(*subterm);
            is_undecided |= rewrites.is_undecided;
            steps.extend(rewrites.known.iter().map(|rewrite| self.step(&sites, site, rewrite)));
        }
        (steps, is_undecided)
    }

    /// In prefix order, so the first is `term` itself.
    pub fn sites(&mut self, term: TermId) -> Vec<Site> {
        let Program { system, terms } = &self.program;
        let mut sites = Vec::new();
        let mut pending = vec![Site { term, is_within_calls: true, at: 0, parent: None }];
        while let Some(site) = pending.pop() {
            let (first, mut at) = (pending.len(), site.at + 1);
            let is_within_calls = site.is_within_calls && self.is_call(site.term);
            for (index, &term) in system.active_arguments(terms, site.term).iter().enumerate() {
                let parent = Some((sites.len(), index));
                pending.push(Site { term, is_within_calls, at, parent });
                at += terms.size(term);
            }
            pending[first..].reverse();
            sites.push(site);
        }
        self.work += sites.len();
        sites
    }

    pub fn step(&mut self, sites: &[Site], site: usize, rewrite: &Arc<Rewrite>) -> Step {
        let parents = std::iter::successors(sites[site].parent, |&(above, _)| sites[above].parent);
        let mut position: Position = parents.map(|(_, index)| index).collect();
        position.reverse();
        self.work += 4 * (1 + position.len());
        let target = self.program.terms.replace(sites[0].term, &position, rewrite.reduct);
        Step { at: sites[site].at, depth: position.len(), rewrite: rewrite.clone(), target }
    }

    /// Whether it starts with a symbol that might be rewritten.
    pub fn is_call(&self, term: TermId) -> bool {
        self.program.terms.symbol(term).is_some_and(|own| self.program.system.is_defined(own))
    }

    pub fn rewrites(&mut self, term: TermId) -> Arc<Rewrites> {
        if let Some(known) = self.rewrites.get(&term) {
            return known.clone();
        }
        let found = Arc::new(self.find_rewrites(term));
        if found.is_undecided && self.guards.is_within_one() {
            self.provisional.push(term);
        }
        self.rewrites.insert(term, found.clone());
        found
    }

    pub fn standing(&mut self, term: TermId) -> Standing {
        let mut pending = vec![term];
        while let Some(&next) = pending.last() {
            if self.standings.contains_key(&next) {
                pending.pop();
                continue;
            }
            let Program { system, terms } = &self.program;
            let (arguments, waiting) = (system.active_arguments(terms, next), pending.len());
            pending.extend(arguments.iter().filter(|&own| !self.standings.contains_key(own)));
            if pending.len() == waiting {
                let inner = arguments.iter().map(|argument| self.standings[argument]).max();
                let standing = match inner.unwrap_or(Standing::Value) {
                    Standing::Reducible => Standing::Reducible,
                    inner => inner.max(self.standing_of_root(next)),
                };
                if standing == Standing::Undecided && self.guards.is_within_one() {
                    self.provisional.push(next);
                }
                self.standings.insert(next, standing);
            }
        }
        self.standings[&term]
    }

    /// The highest of those in which steps can happen.
    pub fn standing_of_arguments(&mut self, term: TermId) -> Standing {
        let arguments = self.program.system.active_arguments(&self.program.terms, term).to_vec();
        arguments.into_iter().map(|own| self.standing(own)).max().unwrap_or(Standing::Value)
    }

    pub fn forget_provisional(&mut self) {
        for term in self.provisional.drain(..) {
            self.rewrites.remove(&term);
            self.standings.remove(&term);
        }
    }

    /// As a rewrite of all of `term` to the guard of `rule`, whose left side fits at `position`.
    pub fn look_at_guard(
        &mut self,
        term: TermId,
        position: &[usize],
        rule: RuleId,
    ) -> Option<Arc<Rewrite>> {
        let Program { system, terms } = &mut self.program;
        let case = system.rule(rule);
        let bindings = Substitution::matching(terms, case.left, terms.at(term, position)?)?;
        let reduct = bindings.apply(terms, case.guard?);
        let origin = Origin::inspecting(terms.size(term));
        Some(Arc::new(Rewrite { rule: Some(rule), redex: term, reduct, origin }))
    }

    fn standing_of_root(&mut self, term: TermId) -> Standing {
        let rewrites = self.rewrites(term);
        let Program { system, terms } = &self.program;
        match terms.symbol(term) {
            _ if !rewrites.known.is_empty() => Standing::Reducible,
            _ if rewrites.is_undecided => Standing::Undecided,
            Some(symbol) if system.symbol(symbol).builds_values() => Standing::Value,
            _ => Standing::Stuck,
        }
    }

    fn find_rewrites(&mut self, term: TermId) -> Rewrites {
        let mut found = Rewrites::default();
        let Some(symbol) = self.program.terms.symbol(term).filter(|_| self.is_call(term)) else {
            return found;
        };
        if self.program.system.dialect.is_innermost {
            let inner = self.standing_of_arguments(term);
            if inner > Standing::Stuck {
                return Rewrites { is_undecided: inner == Standing::Undecided, ..found };
            }
        }
        // Applying a variable has a rule for each function value that can turn up.
        let entry = self.program.system.entry(symbol);
        found.is_undecided = entry.has_hidden_rules && entry.symbol.operator().is_none();
        let mut attempts = vec![self.operate(term)];
        for index in 0..self.program.system.rules_for(symbol).len() {
            attempts.push(self.apply(self.program.system.rules_for(symbol)[index], term));
        }
        for attempt in attempts {
            match attempt {
                Attempt::Gives(rewrite) => found.known.push(Arc::new(rewrite)),
                Attempt::Fails => {}
                Attempt::Undecided => found.is_undecided = true,
            }
        }
        found
    }

    fn apply(&mut self, id: RuleId, redex: TermId) -> Attempt<Rewrite> {
        let Program { system, terms } = &mut self.program;
        let rule = system.rule(id);
        self.work += terms.size(rule.left);
        let Some(bindings) = Substitution::matching(terms, rule.left, redex) else {
            return Attempt::Fails;
        };
        self.work += rule.computed_terms().map(|term| 4 * terms.size(term)).sum::<usize>();
        let mut instance = |pattern| Instance { pattern, term: bindings.apply(terms, pattern) };
        let (right, guard) = (instance(rule.right), rule.guard.map(instance));
        let left = Instance { pattern: rule.left, term: redex };
        let mut origin = Origin::between(terms, left, right);
        match guard.map(|guard| self.test(left, guard)) {
            Some(Attempt::Gives(Needs { nodes, rules })) => {
                origin.inspect((0..nodes.len()).filter(|&at| nodes[at]).map(|at| at..at + 1));
                origin.guard_rules.extend(rules);
            }
            Some(Attempt::Fails) => return Attempt::Fails,
            Some(Attempt::Undecided) => return Attempt::Undecided,
            None => {}
        }
        Attempt::Gives(Rewrite { rule: Some(id), redex, reduct: right.term, origin })
    }
}
