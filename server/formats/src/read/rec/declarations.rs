//! One entry of each section.

use rewriting::Operator;
use syntax::{
    Broken, Case, Constructor, Declaration, Identifier, Keyword, LoneConstructor, NodeKind,
    RuleDeclaration, SortPiece, Span, Start, Term, TermNode, TypeDeclaration, Variables,
};

use super::packing::pack;
use crate::read::lexicon::Lexicon;
use crate::read::names::Names;
use crate::read::parser::{Parsed, Parser, broken};
use crate::read::scanner::{Kind, Token};

const SORTS_HELP: &str = "sorts are names with spaces between them: `Bool Nat`";
const CONSTRUCTOR_HELP: &str = "a constructor looks like `zero : -> Nat` or `succ : Nat -> Nat`";
const OPERATION_HELP: &str = "an operation looks like `add : Nat Nat -> Nat` or `one : -> Nat`";
const VARIABLES_HELP: &str = "variables are declared as in `X Y : Nat`";
const RULE_HELP: &str =
    "a rule looks like `f(X, Y) -> X`, and may end as in `if X -><- zero and-if Y ->/<- zero`";
const EVAL_HELP: &str = "write one term to a line, as in `add(succ(zero), zero)`";
const END_OF_LINE: &str = "the end of the line";

/// Each name is a declaration. So is the first token that is none, to carry the line's error.
pub fn sorts(entry: &[Token]) -> Vec<(Span, Declaration)> {
    let mut has_error = false;
    let sort = |token: &Token| {
        let mut parser = Parser::new(Lexicon::Rec, std::slice::from_ref(token), SORTS_HELP);
        let declaration = match parser.name("a sort") {
            Ok(name) => {
                let (parameters, constructors) = (Vec::new(), Vec::new());
                Declaration::Type(TypeDeclaration { name, parameters, constructors })
            }
            Err(_) if std::mem::replace(&mut has_error, true) => return None,
            Err(error) => broken(error, Some(Keyword::Type), None),
        };
        Some((token.span(), declaration))
    };
    entry.iter().filter_map(sort).collect()
}

pub fn constructor(entry: &[Token]) -> Declaration {
    let mut parser = Parser::new(Lexicon::Rec, entry, CONSTRUCTOR_HELP);
    match signature(&mut parser) {
        Ok((name, arguments, sort)) => {
            let arguments = arguments.into_iter().map(SortPiece::Name).collect();
            let constructor = Constructor { name, arguments };
            Declaration::Constructor(LoneConstructor { constructor, sort })
        }
        Err(error) => {
            let has_sort = matches!(entry, [.., sign, _] if !sign.is_word());
            Declaration::Broken(Broken {
                error,
                keyword: Some(Keyword::Type),
                name: parser.name_at(entry.len() - 1).filter(|_| has_sort),
                constructors: parser.name_at(0).into_iter().collect(),
                readable_part: None,
            })
        }
    }
}

pub fn operation(entry: &[Token]) -> Declaration {
    let mut parser = Parser::new(Lexicon::Rec, entry, OPERATION_HELP);
    match signature(&mut parser) {
        Ok((name, arguments, result)) => {
            let sorts = arguments.into_iter().chain([result]);
            let sorts = sorts.map(|sort| vec![SortPiece::Name(sort)]).collect();
            Declaration::Rule(RuleDeclaration { name, parameters: Vec::new(), sorts })
        }
        Err(error) => broken(error, Some(Keyword::Rule), parser.name_at(0)),
    }
}

/// The name, the sorts of the arguments, and that of the result.
fn signature(parser: &mut Parser) -> Parsed<(Identifier, Vec<Identifier>, Identifier)> {
    let name = parser.name("a name")?;
    parser.expect(Kind::Colon, "`:`")?;
    let arguments = parser.names();
    parser.arrow()?;
    let result = parser.name("a sort")?;
    parser.end(END_OF_LINE).map(|()| (name, arguments, result))
}

pub fn variables(entry: &[Token], names: &mut Names) -> Declaration {
    let mut parser = Parser::new(Lexicon::Rec, entry, VARIABLES_HELP);
    // Those of a broken line too, or each rule would take them for undeclared symbols.
    let listed = entry.iter().take_while(|token| token.kind != Kind::Colon);
    for word in listed.filter(|token| token.is_word()) {
        names.declare_variable(&parser.identifier(word));
    }
    let mut read = || {
        let names = [vec![parser.name("a variable")?], parser.names()].concat();
        parser.expect(Kind::Colon, "`:`")?;
        let sort = parser.name("a sort")?;
        parser.end(END_OF_LINE).map(|()| Variables { names, sort })
    };
    read().map_or_else(|error| broken(error, None, None), Declaration::Variables)
}

pub fn rule(entry: &[Token]) -> Declaration {
    let mut parser = Parser::new(Lexicon::Rec, entry, RULE_HELP);
    let mut read = || {
        let left = parser.term()?;
        parser.arrow()?;
        let right = parser.term()?;
        let guard = parser.take_if(|token| token.text == "if").map(|_| guard(&mut parser));
        let guard = guard.transpose()?;
        let word = if guard.is_some() { "and-if" } else { "if" };
        parser.end(&format!("`{word}` or {END_OF_LINE}")).map(|()| Case { left, right, guard })
    };
    match read() {
        Ok(case) => Declaration::Case(case),
        Err(error) => broken(error, Some(Keyword::Case), parser.name_at(0)),
    }
}

/// Grouped to the left, so in prefix order all `and-if` come first, from the last backwards.
fn guard(parser: &mut Parser) -> Parsed<Term> {
    let (mut comparisons, mut conjunctions) = (Vec::new(), Vec::new());
    let first = comparison(parser, &mut comparisons)?;
    while let Some(word) = parser.take_if(|token| token.text == "and-if") {
        let last = comparison(parser, &mut comparisons)?;
        conjunctions.push(operator_node(Operator::And, parser.span(word), first.to(last)));
    }
    Ok(Term::from_prefix(conjunctions.into_iter().rev().chain(comparisons).collect()))
}

/// Adds its nodes, and gives its span.
fn comparison(parser: &mut Parser, nodes: &mut Vec<TermNode>) -> Parsed<Span> {
    let left = parser.term()?;
    let mut sign = |operator| parser.take(Kind::Operator(operator)).map(|sign| (operator, sign));
    let Some((operator, sign)) = sign(Operator::Equal).or_else(|| sign(Operator::Unequal)) else {
        return Err(parser.unexpected("`-><-` or `->/<-`"));
    };
    let right = parser.term()?;
    let span = left.root().span.to(right.root().span);
    nodes.push(operator_node(operator, parser.span(sign), span));
    nodes.extend(left.0.into_iter().chain(right.0));
    Ok(span)
}

fn operator_node(operator: Operator, sign: Span, span: Span) -> TermNode {
    let head = Identifier::new(operator.spelling(), sign);
    TermNode { head, kind: NodeKind::Operator(operator), arity: 2, span, after: 0 }
}

/// `text` is that of the whole entry.
pub fn evaluation(entry: &[Token], text: &str) -> Declaration {
    if let Some(packed) = pack(entry, text) {
        return Declaration::Start(Start::new(Keyword::Eval, packed));
    }
    let mut parser = Parser::new(Lexicon::Rec, entry, EVAL_HELP);
    match parser.term().and_then(|term| parser.end(END_OF_LINE).map(|()| term)) {
        Ok(term) => Declaration::Start(Start::new(Keyword::Eval, term)),
        Err(error) => broken(error, Some(Keyword::Eval), None),
    }
}
