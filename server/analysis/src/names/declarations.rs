//! The file's `type` and `rule` declarations, resolved into sorts and signatures.

use formats::Format;
use rewriting::{Name, Signature, Sort, SortName, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{
    Constructor, Declaration, Identifier, Keyword, LoneConstructor, RuleDeclaration, SortPiece,
    Span, TypeDeclaration, Variables,
};

use super::MAX_ARITY;
use super::sort_expression::{KnownSort, SortReader};
use crate::source::{Document, Item, defining_items, format, parse};
use crate::{Code, Db, Diagnostic};

const BOOL: &str = "Bool";
/// What the predeclared `Bool` is called once a program hides it. No program can spell this.
const HIDDEN_BOOL: &str = "predeclared Bool";

#[derive(Debug, Default, PartialEq)]
pub struct Scope {
    pub is_typed: bool,
    pub diagnostics: Vec<Diagnostic<Site>>,
    sorts: FxHashMap<Name, KnownSort>,
    sort_sites: FxHashMap<Name, Site>,
    types: FxHashMap<Name, DataType>,
    symbols: FxHashMap<Name, Vec<Symbol>>,
    signatures: FxHashMap<Symbol, Signature>,
    symbol_sites: FxHashMap<Symbol, Site>,
    /// The names whose declaration has an error, and that declaration.
    broken: FxHashMap<Name, Site>,
    /// In REC, each variable has one sort throughout the file.
    variable_sorts: FxHashMap<Name, Sort>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataType {
    /// Those that have no error themselves.
    pub constructors: Vec<Symbol>,
    /// Its declaration has no error, so these are all.
    pub is_whole: bool,
}

/// A span within one of the [`headers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub header: usize,
    pub span: Span,
}

/// The `type` and `rule` declarations, and their likes in other formats, in order.
#[salsa::tracked(returns(deref))]
pub fn headers(db: &dyn Db, document: Document) -> Vec<Item<'_>> {
    let is_header = |&item: &Item| {
        let declaration = parse(db, item);
        matches!(declaration.keyword(), Some(Keyword::Type | Keyword::Rule))
            || matches!(declaration, Declaration::Variables(_))
    };
    defining_items(db, document).iter().copied().filter(is_header).collect()
}

#[salsa::tracked]
pub fn scope(db: &dyn Db, document: Document) -> Scope {
    let declarations: Vec<_> = headers(db, document).iter().map(|&item| parse(db, item)).collect();
    let of_kind = |keyword| {
        let all = declarations.iter().copied().enumerate();
        all.filter(move |(_, declaration)| declaration.keyword() == Some(keyword))
    };
    let mut scope = Scope { is_typed: !declarations.is_empty(), ..Scope::default() };
    let twice_declared: FxHashMap<_, _> = of_kind(Keyword::Type)
        .filter_map(|(header, declaration)| scope.declare_sort(header, declaration))
        .collect();
    let predeclares_bool = !scope.sorts.contains_key(BOOL);
    for (name, sort) in [("Int", SortName::Int), (BOOL, SortName::Declared(BOOL.into()))] {
        scope.sorts.entry(name.into()).or_insert(KnownSort { name: sort, arity: Some(0) });
    }
    for (header, declaration) in of_kind(Keyword::Type) {
        let repetition = declaration.name().and_then(|name| twice_declared.get(&name.name));
        scope.declare_constructors(header, declaration, repetition.copied());
    }
    for (header, declaration) in declarations.iter().enumerate() {
        match declaration {
            Declaration::Constructor(lone) => scope.declare_lone_constructor(header, lone),
            Declaration::Variables(variables) => scope.declare_variables(header, variables),
            // It may have been a constructor of any sort.
            Declaration::Broken(broken)
                if format(db, document) == Format::Rec && broken.keyword == Some(Keyword::Type) =>
            {
                scope.types.values_mut().for_each(|data| data.is_whole = false);
            }
            _ => {}
        }
    }
    // Declarations come in any order, so order must not decide which constructor is preferred.
    scope.symbols.values_mut().for_each(|symbols| symbols.sort_unstable());
    of_kind(Keyword::Rule)
        .for_each(|(header, declaration)| scope.declare_function(header, declaration));
    let [no, yes] = format(db, document).truth_names();
    match predeclares_bool {
        true => scope.predeclare_truth_values([yes, no]),
        false => scope.hide_truth_values([yes, no]),
    }
    scope
}

impl Scope {
    pub fn symbols_named(&self, name: &str) -> &[Symbol] {
        self.symbols.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.values().flatten().filter(|symbol| !self.is_broken(&symbol.name))
    }

    pub fn signature(&self, symbol: &Symbol) -> Option<&Signature> {
        self.signatures.get(symbol)
    }

    pub fn data_type(&self, sort: &str) -> DataType {
        let Some(declared) = self.types.get(sort) else { return DataType::default() };
        let is_sound = |symbol: &&Symbol| !self.is_broken(&symbol.name);
        let constructors: Vec<_> = declared.constructors.iter().filter(is_sound).cloned().collect();
        let is_whole = declared.is_whole && constructors.len() == declared.constructors.len();
        DataType { constructors, is_whole }
    }

    /// `None` for what is predeclared or not declared.
    pub fn symbol_site(&self, symbol: &Symbol) -> Option<Site> {
        self.symbol_sites.get(symbol).copied()
    }

    pub fn sort_names(&self) -> impl Iterator<Item = &Name> {
        self.sorts.keys()
    }

    pub fn sort_site(&self, name: &str) -> Option<Site> {
        self.sort_sites.get(name).copied()
    }

    pub fn variable_sort(&self, name: &str) -> Option<&Sort> {
        self.variable_sorts.get(name)
    }

    pub fn truth_sort(&self) -> &'static str {
        if self.types.contains_key(HIDDEN_BOOL) { HIDDEN_BOOL } else { BOOL }
    }

    pub fn is_broken(&self, name: &str) -> bool {
        self.broken.contains_key(name)
    }

    pub fn is_broken_sort(&self, name: &str) -> bool {
        self.sorts.get(name).is_some_and(|sort| sort.arity.is_none())
    }

    pub fn broken_site(&self, name: &str) -> Option<Site> {
        self.broken.get(name).copied()
    }

    /// Gives the name and this site if the sort is declared already.
    fn declare_sort(&mut self, header: usize, declaration: &Declaration) -> Option<(Name, Site)> {
        let identifier = declaration.name()?;
        let (name, site) = (identifier.name.clone(), Site { header, span: identifier.span });
        let arity = declaration.as_type().map(|declaration| declaration.parameters.len());
        let first = *self.sort_sites.entry(name.clone()).or_insert(site);
        let sort = KnownSort {
            name: SortName::Declared(name.clone()),
            arity: arity.filter(|_| first == site),
        };
        self.sorts.insert(name.clone(), sort);
        (first != site).then(|| {
            self.diagnostics.push(duplicate(&format!("the type `{name}`"), site, first));
            (name, site)
        })
    }

    fn declare_constructors(
        &mut self,
        header: usize,
        declaration: &Declaration,
        repetition: Option<Site>,
    ) {
        let site = |name: &Identifier| Site { header, span: name.span };
        let mut names: Vec<&Identifier> = match declaration {
            Declaration::Type(declaration) => {
                declaration.constructors.iter().map(|c| &c.name).collect()
            }
            Declaration::Broken(broken) => broken.constructors.iter().collect(),
            _ => Vec::new(),
        };
        if let Some(readable) = declaration.as_type() {
            let sort = &readable.name.name;
            let signatures = self.constructor_signatures(header, readable);
            let sound =
                readable.constructors.iter().zip(signatures).filter(|_| repetition.is_none());
            let mut constructors = Vec::new();
            let mut declared = FxHashSet::default();
            for (name, signature) in
                sound.filter_map(|(constructor, signature)| Some((&constructor.name, signature?)))
            {
                let symbol =
                    self.declare(&name.name, SymbolKind::Constructor(sort.clone()), signature);
                self.symbol_sites.insert(symbol.clone(), site(name));
                constructors.push(symbol);
                declared.insert(name.span);
            }
            names.retain(|name| !declared.contains(&name.span));
            let is_whole = names.is_empty() && matches!(declaration, Declaration::Type(_));
            self.types.insert(sort.clone(), DataType { constructors, is_whole });
        }
        self.broken.extend(
            names.into_iter().map(|name| (name.name.clone(), repetition.unwrap_or(site(name)))),
        );
    }

    /// `None` for each constructor that has an error.
    fn constructor_signatures(
        &mut self,
        header: usize,
        declaration: &TypeDeclaration,
    ) -> Vec<Option<Signature>> {
        let TypeDeclaration { name, parameters, constructors } = declaration;
        let mut errors = repetitions("the parameter `$", parameters);
        errors.extend(too_many(name, parameters.len()));
        if !self.accept(header, errors) {
            return Vec::new();
        }
        self.accept(header, repetitions("the constructor `", constructors.iter().map(|c| &c.name)));
        let result = Sort::generic(SortName::Declared(name.name.clone()), parameters.len());
        let mut reader = SortReader::new(&self.sorts, parameters, false);
        let mut seen = FxHashSet::default();
        let signature = |constructor: &Constructor| {
            let arguments = reader.sequence(&constructor.arguments)?;
            let excess = too_many(&constructor.name, arguments.len());
            let is_sound = excess.is_none() && seen.insert(constructor.name.name.clone());
            reader.errors.extend(excess);
            is_sound.then(|| Signature {
                parameters: reader.parameters.clone(),
                arguments,
                result: result.clone(),
            })
        };
        let signatures = constructors.iter().map(signature).collect();
        let errors = reader.errors;
        self.accept(header, errors);
        signatures
    }

    fn declare_lone_constructor(&mut self, header: usize, lone: &LoneConstructor) {
        let Constructor { name, arguments } = &lone.constructor;
        let (site, sort) = (Site { header, span: name.span }, &lone.sort.name);
        let mut reader = SortReader::new(&self.sorts, &[], false);
        let arguments = reader.sequence(arguments);
        let result = reader.single(&[SortPiece::Name(lone.sort.clone())]);
        let mut errors = reader.errors;
        errors.extend(too_many(name, arguments.as_ref().map_or(0, Vec::len)));
        if result.is_some() && !self.types.contains_key(sort) {
            let error = Diagnostic::new(
                Code::UnknownSort,
                lone.sort.span,
                format!("there is no sort `{sort}`"),
            );
            errors.push(error.help("list it under `SORTS`"));
        }
        let kind = SymbolKind::Constructor(sort.clone());
        let twin = self.symbols_named(&name.name).iter().find(|symbol| symbol.kind == kind);
        let first = twin.and_then(|symbol| self.symbol_site(symbol));
        self.diagnostics
            .extend(first.map(|first| duplicate(&format!("`{}`", name.name), site, first)));
        let is_sound = self.accept(header, errors) && first.is_none();
        let Some((arguments, result)) = arguments.zip(result).filter(|_| is_sound) else {
            self.broken.insert(name.name.clone(), site);
            self.types.entry(sort.clone()).and_modify(|data| data.is_whole = false);
            return;
        };
        let symbol =
            self.declare(&name.name, kind, Signature { parameters: Vec::new(), arguments, result });
        self.symbol_sites.insert(symbol.clone(), site);
        self.types.entry(sort.clone()).or_default().constructors.push(symbol);
    }

    fn declare_variables(&mut self, header: usize, Variables { names, sort }: &Variables) {
        let mut reader = SortReader::new(&self.sorts, &[], false);
        let sort = reader.single(&[SortPiece::Name(sort.clone())]);
        let errors = reader.errors;
        self.accept(header, errors);
        let with_sort = |variable: &Identifier| Some((variable.name.clone(), sort.clone()?));
        self.variable_sorts.extend(names.iter().filter_map(with_sort));
    }

    fn declare_function(&mut self, header: usize, declaration: &Declaration) {
        let Some(Identifier { name, span }) = declaration.name() else { return };
        let site = Site { header, span: *span };
        let signature = match declaration {
            Declaration::Rule(rule) => self.function_signature(header, rule),
            _ => None,
        };
        let earlier = self.symbols_named(name).first().and_then(|symbol| self.symbol_site(symbol));
        if let Some(first) = earlier.or(self.broken_site(name)) {
            self.diagnostics.push(duplicate(&format!("`{name}`"), site, first));
        } else if let Some(signature) = signature {
            let symbol = self.declare(name, SymbolKind::Function, signature);
            self.symbol_sites.insert(symbol, site);
            return;
        }
        self.broken.insert(name.clone(), site);
    }

    fn function_signature(&mut self, header: usize, rule: &RuleDeclaration) -> Option<Signature> {
        let mut reader = SortReader::new(&self.sorts, &rule.parameters, true);
        reader.errors.extend(repetitions("the parameter `$", &rule.parameters));
        reader.errors.extend(too_many(&rule.name, rule.parameters.len().max(rule.sorts.len() - 1)));
        let sorts: Vec<_> = rule.sorts.iter().map(|sort| reader.single(sort)).collect();
        let SortReader { parameters, errors, .. } = reader;
        let is_sound = self.accept(header, errors);
        let mut arguments: Vec<_> =
            sorts.into_iter().collect::<Option<_>>().filter(|_| is_sound)?;
        let result = arguments.pop()?;
        Some(Signature { parameters, arguments, result })
    }

    /// A `Bool` with just these two values is the predeclared one.
    fn hide_truth_values(&mut self, names: [&str; 2]) {
        let truth = |sort: &str| {
            names.map(|name| Symbol::new(name, 0, SymbolKind::Constructor(sort.into())))
        };
        let Some(own) = self.types.get(BOOL).filter(|own| own.is_whole) else { return };
        let is_plain = self.sorts[BOOL].arity == Some(0) && own.constructors.len() == names.len();
        if !is_plain || !truth(BOOL).iter().all(|symbol| own.constructors.contains(symbol)) {
            let signature = Signature::constant(SortName::Declared(HIDDEN_BOOL.into()));
            self.signatures.extend(truth(HIDDEN_BOOL).map(|symbol| (symbol, signature.clone())));
            let constructors = truth(HIDDEN_BOOL).into();
            self.types.insert(HIDDEN_BOOL.into(), DataType { constructors, is_whole: true });
        }
    }

    fn predeclare_truth_values(&mut self, names: [&str; 2]) {
        let is_function = |symbol: &Symbol| symbol.kind == SymbolKind::Function;
        let mut constructors = Vec::new();
        for name in names {
            if !self.symbols_named(name).iter().any(is_function) {
                let signature = Signature::constant(SortName::Declared(BOOL.into()));
                constructors.push(self.declare(
                    &name.into(),
                    SymbolKind::Constructor(BOOL.into()),
                    signature,
                ));
            }
        }
        let is_whole = constructors.len() == names.len();
        self.types.insert(BOOL.into(), DataType { constructors, is_whole });
    }

    fn declare(&mut self, name: &Name, kind: SymbolKind, signature: Signature) -> Symbol {
        let symbol = Symbol::new(name.clone(), signature.arguments.len(), kind);
        self.symbols.entry(name.clone()).or_default().push(symbol.clone());
        self.signatures.insert(symbol.clone(), signature);
        symbol
    }

    /// Records a header's errors, and tells whether it has none.
    fn accept(&mut self, header: usize, errors: Vec<Diagnostic>) -> bool {
        self.diagnostics
            .extend(errors.iter().map(|error| error.placed(|&span| Site { header, span })));
        errors.is_empty()
    }
}

fn duplicate<P>(subject: &str, again: P, first: P) -> Diagnostic<P> {
    Diagnostic::new(Code::DuplicateDeclaration, again, format!("{subject} is declared twice"))
        .related(first, "also declared here")
        .help("remove or rename one of the two")
}

/// `subject` is the message up to the name.
fn repetitions<'a>(
    subject: &str,
    names: impl IntoIterator<Item = &'a Identifier>,
) -> Vec<Diagnostic> {
    let (mut firsts, mut reported) = (FxHashMap::default(), FxHashSet::default());
    let repeated = |Identifier { name, span }: &'a Identifier| {
        let first = *firsts.entry(name).or_insert(*span);
        (first != *span && reported.insert(name))
            .then(|| duplicate(&format!("{subject}{name}`"), *span, first))
    };
    names.into_iter().filter_map(repeated).collect()
}

pub fn too_many(name: &Identifier, arguments: usize) -> Option<Diagnostic> {
    let message = || format!("`{}` has more than {MAX_ARITY} arguments or parameters", name.name);
    (arguments > MAX_ARITY)
        .then(|| Diagnostic::new(Code::TooLarge, name.span, message()).help("put them in a list"))
}
