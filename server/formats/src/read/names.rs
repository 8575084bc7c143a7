//! Tells variables from symbols. These formats write both alike, so it waits until the whole file
//! is read.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use syntax::{
    Arity, Declaration, Identifier, Keyword, NodeKind, PackedTerm, Span, SyntaxError, Term,
    TermNode,
};

use super::parser::{Parsed, broken, syntax_error};
use super::problems::quoted;
use crate::Format;

pub struct Names {
    format: Format,
    roles: FxHashMap<Box<str>, Role>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Variable,
    /// With its arity, if a declaration gives that beyond doubt.
    Symbol(Option<usize>),
}

impl Names {
    pub fn new(format: Format) -> Self {
        Self { format, roles: FxHashMap::default() }
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.roles.contains_key(name)
    }

    pub fn declare_variable(&mut self, variable: &Identifier) {
        self.roles.insert(variable.name.as_str().into(), Role::Variable);
    }

    /// A broken declaration still makes `name` a symbol, so that its uses get no errors.
    pub fn declare_symbol(&mut self, name: Option<Identifier>, read: Parsed<Arity>) -> Declaration {
        let role = Role::Symbol(read.as_ref().ok().map(|symbol| symbol.arity));
        let clash = name.as_ref().and_then(|name| self.add_symbol(name, role).err());
        match (read, clash) {
            (Ok(symbol), None) => Declaration::Arity(symbol),
            (Err(error), _) | (_, Some(error)) => broken(error, Some(Keyword::Rule), name),
        }
    }

    fn add_symbol(&mut self, symbol: &Identifier, role: Role) -> Parsed<()> {
        let fault = match self.roles.entry(symbol.name.as_str().into()) {
            Entry::Vacant(entry) => {
                entry.insert(role);
                return Ok(());
            }
            Entry::Occupied(entry) if *entry.get() == Role::Variable => "as a variable too",
            Entry::Occupied(mut entry) => {
                if *entry.get() != role {
                    entry.insert(Role::Symbol(None));
                }
                "twice"
            }
        };
        let message = format!("{} is declared {fault}", quoted(&symbol.name));
        Err(syntax_error(symbol.span, message, "remove one declaration, or choose another name"))
    }

    /// Marks the variables, and breaks each declaration that uses a name against its role.
    pub fn resolve(&self, declarations: &mut [(Span, Declaration)]) {
        // Most names are told from all declared ones by their first byte, which spares hashing them.
        let mut is_initial = [false; 256];
        let initial = |name: &str| name.bytes().next().map_or(0, usize::from);
        self.roles.keys().for_each(|name| is_initial[initial(name)] = true);
        let has_role = |name: &str| is_initial[initial(name)] && self.is_declared(name);
        let is_resolved = |term: &PackedTerm| !term.heads().any(|(name, _)| has_role(name));
        for (_, declaration) in declarations {
            if declaration.packed_term().is_some_and(is_resolved) {
                continue;
            }
            let outcome = match declaration {
                Declaration::Case(case) => [&mut case.left, &mut case.right]
                    .into_iter()
                    .chain(&mut case.guard)
                    .try_for_each(|term| self.resolve_term(term)),
                Declaration::Start(start) => self.resolve_term(&mut start.term),
                _ => Ok(()),
            };
            if let Err(error) = outcome {
                *declaration = broken(error, declaration.keyword(), declaration.name().cloned());
            }
        }
    }

    fn resolve_term(&self, term: &mut Term) -> Parsed<()> {
        let undeclared =
            if self.format == Format::Ari { Role::Variable } else { Role::Symbol(None) };
        for node in term.0.iter_mut().filter(|node| node.is_name()) {
            match self.roles.get(node.head.name.as_str()).copied().unwrap_or(undeclared) {
                Role::Variable if node.arity == 0 => node.kind = NodeKind::Variable,
                Role::Variable => return Err(self.applied_variable(node)),
                Role::Symbol(Some(arity)) if arity != node.arity => {
                    return Err(self.wrong_arity(node, arity));
                }
                Role::Symbol(_) => {}
            }
        }
        Ok(())
    }

    fn applied_variable(&self, node: &TermNode) -> SyntaxError {
        let name = quoted(&node.head.name);
        let (reason, help) = match self.format {
            Format::Ari => {
                ("is not declared, so it is", format!("declare it with {}", self.example(node)))
            }
            Format::Rec => ("is", "take it out of `VARS`, and declare it under `OPNS`".into()),
            _ => ("is", "if it is a function, take it out of `(VAR …)`".into()),
        };
        let message = format!("{name} {reason} a variable and cannot take arguments");
        syntax_error(node.head.span, message, help)
    }

    fn wrong_arity(&self, node: &TermNode, declared: usize) -> SyntaxError {
        let (name, plural) = (quoted(&node.head.name), if declared == 1 { "" } else { "s" });
        let message =
            format!("{name} takes {declared} argument{plural}, but has {} here", node.arity);
        let help = format!("change the arguments, or declare it as {}", self.example(node));
        syntax_error(node.span, message, help)
    }

    /// The declaration that this use would fit.
    fn example(&self, node: &TermNode) -> String {
        let keyword = if self.format == Format::Ari { "fun " } else { "" };
        quoted(&format!("({keyword}{} {})", node.head.name, node.arity))
    }
}
