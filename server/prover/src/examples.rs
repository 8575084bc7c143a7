//! Closed, well-sorted instances of a term, small ones first: the examples that users see.

use std::collections::VecDeque;

use rewriting::{
    Head, OutOfBudget, Sort, SortName, SortSolver, Substitution, SymbolId, SymbolKind, TermId,
    Variable,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::Search;

const VALUES_PER_SORT: usize = 32;
const FUNCTIONS_PER_VARIABLE: usize = 4;
/// Reached only by a sort with no values, or one whose smallest value is this deep.
const MAX_VALUE_DEPTH: usize = 48;
/// How much deeper than a sort's shallowest values the search looks.
const EXTRA_DEPTH: usize = 4;

/// The smallest values of a sort up to a depth. `None` is the one sort of an untyped program.
pub type ValueCache = FxHashMap<(Option<Sort>, usize), Vec<TermId>>;

type VariableSorts = Vec<(Variable, Option<Sort>)>;

impl Search<'_> {
    /// At most `count` ways to close `term` with values. None if it is ill sorted.
    pub fn closings(
        &mut self,
        term: TermId,
        count: usize,
    ) -> Result<Vec<Substitution>, OutOfBudget> {
        let Some(sorts) = self.variable_sorts(term)? else { return Ok(Vec::new()) };
        let is_function =
            |(_, sort): &&(_, Option<Sort>)| sort.as_ref().is_some_and(Sort::is_function);
        let functions: Vec<_> =
            sorts.iter().filter(is_function).map(|&(variable, _)| variable).collect();
        if functions.is_empty() {
            return self.closings_of_data(&sorts, count);
        }
        let mut closings = Vec::new();
        for round in 0..count.min(FUNCTIONS_PER_VARIABLE) {
            let Some((choice, sorts)) = self.choose_functions(term, &functions, round)? else {
                break;
            };
            for rest in self.closings_of_data(&sorts, count.div_ceil(FUNCTIONS_PER_VARIABLE))? {
                let values = self.terms.variables(term).into_iter().map(|variable| {
                    let own = self.terms.variable(variable);
                    let own = choice.apply(self.terms, own);
                    (variable, rest.apply(self.terms, own))
                });
                closings.push(values.collect());
            }
        }
        Ok(closings)
    }

    /// A function value for each of `variables`, and the sorts of the variables that are left. A
    /// function decides the sorts of what it is applied to, so these are chosen first. Each round
    /// takes the next that fits, and the stand-in for any function comes last.
    fn choose_functions(
        &mut self,
        mut term: TermId,
        variables: &[Variable],
        round: usize,
    ) -> Result<Option<(Substitution, VariableSorts)>, OutOfBudget> {
        let mut candidates: Vec<_> =
            self.system.symbols().filter(|&id| self.is_function_value(id)).collect();
        candidates.sort_by_key(|&id| self.system.symbol(id).kind == SymbolKind::Fresh);
        let mut chosen = Vec::new();
        for &variable in variables {
            let mut fitting = Vec::new();
            for &candidate in &candidates {
                let value = self.terms.apply(candidate, &[]);
                let instance = self.apply(&[(variable, value)].into_iter().collect(), term)?;
                fitting.extend(self.variable_sorts(instance)?.map(|_| (value, instance)));
                if fitting.len() > round {
                    break;
                }
            }
            let Some((value, instance)) = fitting.pop() else { return Ok(None) };
            chosen.push((variable, value));
            term = instance;
        }
        Ok(self.variable_sorts(term)?.map(|sorts| (chosen.into_iter().collect(), sorts)))
    }

    /// Only those without arguments.
    fn is_function_value(&self, symbol: SymbolId) -> bool {
        let entry = self.system.entry(symbol);
        entry.symbol.arity == 0
            && (entry.symbol.is_partial() || entry.symbol.kind == SymbolKind::Fresh)
            && entry.signature.as_ref().is_some_and(|signature| signature.result.is_function())
    }

    fn closings_of_data(
        &mut self,
        sorts: &VariableSorts,
        count: usize,
    ) -> Result<Vec<Substitution>, OutOfBudget> {
        let mut choices = Vec::new();
        for (_, sort) in sorts {
            choices.push(self.values(sort.as_ref(), if count == 1 { 0 } else { EXTRA_DEPTH })?);
        }
        self.budget.spend(count * sorts.len())?;
        let close = |values: Vec<TermId>| sorts.iter().map(|(v, _)| *v).zip(values).collect();
        let mut closings: Vec<Substitution> = combinations(&choices, count).map(close).collect();

        // Different fresh constants behave as the variables themselves do.
        let mut fresh = self.symbols_of_kind(&SymbolKind::Fresh);
        fresh.retain(|&symbol| !self.is_function_value(symbol));
        if !sorts.is_empty() && sorts.len() <= fresh.len() {
            closings.push(close(fresh.iter().map(|&c| self.terms.apply(c, &[])).collect()));
        }
        Ok(closings)
    }

    /// The most general sort of each variable, or `None` if `term` is ill sorted.
    pub fn variable_sorts(&mut self, term: TermId) -> Result<Option<VariableSorts>, OutOfBudget> {
        self.charge(term)?;
        let variables = self.terms.variables(term);
        let signature = |symbol| self.system.entry(symbol).signature.as_ref();
        if self.terms.symbol(term).and_then(signature).is_none() {
            return Ok(Some(variables.into_iter().map(|variable| (variable, None)).collect()));
        }
        let mut solver = SortSolver::default();
        let sorts: FxHashMap<_, _> = variables.iter().map(|&v| (v, solver.unknown())).collect();
        let mut pending = vec![(term, solver.unknown())];
        while let Some((term, expected)) = pending.pop() {
            let mut parts = match self.terms.head(term) {
                Head::Variable(variable) => vec![sorts[&variable]],
                Head::Symbol(symbol) => match signature(symbol) {
                    Some(signature) => solver.instantiate(signature),
                    None => return Ok(None),
                },
            };
            let found = parts.pop().expect("a signature has a result");
            if solver.unify(&[(expected, found)]).is_err() {
                return Ok(None);
            }
            pending.extend(self.terms.arguments(term).iter().copied().zip(parts));
        }
        let export = |variable| {
            let sort = solver.export(sorts[&variable], &mut Vec::new()).ok()?;
            Some((variable, Some(sort)))
        };
        Ok(variables.into_iter().map(export).collect())
    }

    fn values(
        &mut self,
        sort: Option<&Sort>,
        extra_depth: usize,
    ) -> Result<Vec<TermId>, OutOfBudget> {
        for depth in 1..=MAX_VALUE_DEPTH {
            if !self.values_within(sort, depth)?.is_empty() {
                return self.values_within(sort, depth + extra_depth);
            }
        }
        Ok(Vec::new())
    }

    fn values_within(
        &mut self,
        sort: Option<&Sort>,
        depth: usize,
    ) -> Result<Vec<TermId>, OutOfBudget> {
        self.budget.spend(sort.map_or(1, |sort| sort.0.len()))?;
        let key = (sort.cloned(), depth);
        if depth == 0 || self.values.contains_key(&key) {
            return Ok(self.values.get(&key).cloned().unwrap_or_default());
        }
        let mut values = Vec::new();
        for constructor in self.value_builders(sort) {
            let entry = self.system.entry(constructor);
            let argument_sorts = match sort.zip(entry.signature.as_ref()) {
                Some((sort, signature)) => {
                    signature.arguments_for(sort).into_iter().map(Some).collect()
                }
                None => vec![None; entry.symbol.arity],
            };
            let mut choices = Vec::new();
            for sort in &argument_sorts {
                choices.push(self.values_within(sort.as_ref(), depth - 1)?);
            }
            for arguments in combinations(&choices, VALUES_PER_SORT) {
                self.budget.spend(1 + arguments.len())?;
                values.push(self.terms.apply(constructor, &arguments));
            }
        }
        values.sort_by_key(|&value| self.terms.size(value));
        values.truncate(VALUES_PER_SORT);
        self.values.insert(key, values.clone());
        Ok(values)
    }

    /// The symbols that values of `sort` start with.
    fn value_builders(&self, sort: Option<&Sort>) -> Vec<SymbolId> {
        let system = self.system;
        let Some(sort) = sort else {
            let is_own = |symbol| {
                let symbol = system.symbol(symbol);
                symbol.builds_values() && symbol.kind != SymbolKind::Fresh
            };
            let own = system.symbols().filter(|&s| is_own(s) && !system.is_defined(s));
            return own.chain(self.symbols_of_kind(&SymbolKind::Fresh).first().copied()).collect();
        };
        match sort.name() {
            Some(SortName::Int) => self.symbols_of_kind(&SymbolKind::Numeral),
            // Inside data, only the stand-in is sure to fit.
            Some(SortName::Function) => {
                let mut stand_ins = self.symbols_of_kind(&SymbolKind::Fresh);
                stand_ins.retain(|&symbol| self.is_function_value(symbol));
                stand_ins
            }
            Some(name @ SortName::Declared(declared)) => match system.constructors(name) {
                Some(all) => all.to_vec(),
                None => self.symbols_of_kind(&SymbolKind::Constructor(declared.clone())),
            },
            // Any sort will do. Undeclared constants that fit anywhere read best, if there are any.
            None => {
                let mut constants = self.symbols_of_kind(&SymbolKind::Undeclared);
                constants.retain(|&symbol| {
                    let signature = system.entry(symbol).signature.as_ref();
                    signature.is_some_and(|s| s.arguments.is_empty() && s.result.name().is_none())
                });
                if constants.is_empty() {
                    self.symbols_of_kind(&SymbolKind::Numeral)
                } else {
                    constants
                }
            }
        }
    }

    /// Of a long list, those that no pattern mentions come first, so that one is always kept.
    fn symbols_of_kind(&self, kind: &SymbolKind) -> Vec<SymbolId> {
        let mut symbols: Vec<_> =
            self.system.symbols().filter(|&s| self.system.symbol(s).kind == *kind).collect();
        if symbols.len() >= VALUES_PER_SORT {
            let patterns =
                self.system.rules().iter().flat_map(|rule| self.terms.occurrences(rule.left));
            let mentioned: FxHashSet<_> =
                patterns.filter_map(|term| self.terms.symbol(term)).collect();
            symbols.sort_by_key(|symbol| mentioned.contains(symbol));
        }
        symbols
    }
}

/// One value from each list, in order of the sum of their places in the lists.
fn combinations(choices: &[Vec<TermId>], count: usize) -> impl Iterator<Item = Vec<TermId>> {
    let mut queue = VecDeque::new();
    if choices.iter().all(|values| !values.is_empty()) {
        queue.push_back((vec![0; choices.len()], 0));
    }
    let next = move || {
        let (places, last_raised) = queue.pop_front()?;
        let can_rise = (last_raised..choices.len()).filter(|&i| places[i] + 1 < choices[i].len());
        for raised in can_rise.take(count.saturating_sub(queue.len())) {
            let mut next = places.clone();
            next[raised] += 1;
            queue.push_back((next, raised));
        }
        Some(choices.iter().zip(places).map(|(values, place)| values[place]).collect())
    };
    std::iter::from_fn(next).take(count)
}
