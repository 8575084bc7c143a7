//! The checker rejects evidence that claims more of a guard than is so.

use funblocks_prover::evidence::termination::{Method, Start, Vocabulary};
use funblocks_prover::evidence::{
    Agreement, Checker, CoverageProof, CoverageStep, Division, Evidence, Fork, ImpossibleGuard,
    Join, JoinProof, Loop, Move, Overlap, Rejection, StuckCall, TerminationProof, ZeroDivisor,
};
use rewriting::{
    Head, Operator, Program, Rule, RuleId, Signature, Step, Symbol, SymbolEntry, SymbolId,
    SymbolKind, TermId, Variable,
};

/// Each symbol is one character, and terms are written in prefix form: `&px=x0` is
/// `p(x) && x == 0`. `F` and `T` are the truth values, and `u` is undeclared.
const NAMES: &str = "FT01fpu!&=<+/";
const FUNCTION: SymbolId = SymbolId(4);
const OVERLAP: Overlap = Overlap { outer: RuleId(0), inner: RuleId(1), position: Vec::new() };

struct Fixture(Program);

impl Fixture {
    /// Each rule is its left side, its right side and any guard, with spaces between.
    fn new(rules: &[&str]) -> Self {
        let mut fixture = Self(Program::default());
        for name in NAMES.chars() {
            let named = |arity, kind| Symbol::new(name.to_string(), arity, kind);
            let symbol = match name {
                'F' | 'T' => named(0, SymbolKind::Constructor("Bool".into())),
                '0' | '1' => named(0, SymbolKind::Numeral),
                'f' | 'p' => named(1, SymbolKind::Function),
                'u' => named(1, SymbolKind::Undeclared),
                '!' => Symbol::of_operator(Operator::Not, 1),
                '&' => Symbol::of_operator(Operator::And, 2),
                '=' => Symbol::of_operator(Operator::Equal, 2),
                '<' => Symbol::of_operator(Operator::Less, 2),
                '/' => Symbol::of_operator(Operator::Divide, 2),
                _ => Symbol::of_operator(Operator::Add, 2),
            };
            let signature = Some(Signature::unconstrained(symbol.arity));
            fixture.0.system.add_symbol(SymbolEntry { symbol, signature, has_hidden_rules: false });
        }
        fixture.0.system.truth = Some([SymbolId(0), SymbolId(1)]);
        for rule in rules {
            let terms: Vec<_> = rule.split(' ').map(|text| fixture.term(text)).collect();
            let (left, right, guard) = (terms[0], terms[1], terms.get(2).copied());
            let rule = Rule { left, right, guard, variable_names: Vec::new() };
            fixture.0.system.add_rule(&fixture.0.terms, rule);
        }
        fixture
    }

    fn term(&mut self, text: &str) -> TermId {
        let head = |letter| match NAMES.find(letter).map(|index| SymbolId(index as u32)) {
            Some(id) => (Head::Symbol(id), self.0.system.symbol(id).arity),
            None => (Head::Variable(Variable(0)), 0),
        };
        let heads: Vec<_> = text.chars().map(head).collect();
        self.0.terms.build_prefix(&heads)
    }

    fn rejection(&mut self, evidence: impl Evidence) -> Option<Rejection> {
        Checker::new(&self.0.system, &mut self.0.terms).check(evidence).err()
    }
}

fn with_guards([first, second]: [&str; 2]) -> Fixture {
    Fixture::new(&[&format!("fx 0 {first}"), &format!("fx 1 {second}")])
}

#[test]
fn exclusions() {
    let table = [
        (["px", "!px"], true),
        (["=x0", "=x1"], true),
        (["&px<x0", "!<x0"], true),
        (["px", "px"], false),
        (["px", "!p0"], false),
        (["=x0", "!=x1"], false),
        (["<x1", "<0x"], true),
        (["<x+11", "<0x"], false),
        (["=px0", "=p01"], false),
        (["!&px<x0", "px"], false),
    ];
    for (guards, are_exclusive) in table {
        let proof = JoinProof {
            function: FUNCTION,
            joins: Vec::new(),
            exclusions: vec![OVERLAP],
            agreements: Vec::new(),
        };
        let mut fixture = with_guards(guards);
        fixture.0.system.entry_mut(SymbolId(5)).has_hidden_rules = true;
        let expected = (!are_exclusive).then_some(Rejection::GuardsMayOverlap);
        assert_eq!(fixture.rejection(proof), expected, "{guards:?}");
    }
}

#[test]
fn a_join_takes_only_steps_that_every_instance_allows() {
    let by_rule = Step::new(Vec::new(), RuleId(2));
    let by_operator = |position| Step { position, rule: None };
    let table = [
        (["fx px", "fx 0", "px 0 <01"], by_rule.clone(), None),
        (["fx px", "fx 0", "px 0 <x1"], by_rule.clone(), Some(Rejection::Undecided)),
        (["fx px", "fx 0", "px 0 <10"], by_rule, Some(Rejection::ImpossibleStep)),
        (["fx =xx", "fx T", "p0 0"], by_operator(vec![]), Some(Rejection::Undecided)),
        (["fx &x!F", "fx &xT", "p0 0"], by_operator(vec![1]), Some(Rejection::ImpossibleStep)),
    ];
    for (rules, step, expected) in table {
        let join = Join { overlap: OVERLAP, after_outer: vec![step], after_inner: Vec::new() };
        let proof = JoinProof {
            function: FUNCTION,
            joins: vec![join],
            exclusions: Vec::new(),
            agreements: Vec::new(),
        };
        assert_eq!(Fixture::new(&rules).rejection(proof), expected, "{rules:?}");
    }
}

#[test]
fn a_join_assumes_no_more_than_its_guards_say() {
    let by_rule = Some(Step::new(Vec::new(), RuleId(2)));
    let by_assumption = Some(Step { position: Vec::new(), rule: None });
    let table = [
        (["fx px <x1", "fx 0", "px 0 <x1"], &by_rule, true),
        (["fx px <x1", "fx 0", "px 0 <1x"], &by_rule, false),
        (["fx px <x1", "fx 0", "px 0 !<x1"], &by_rule, false),
        (["fx px <x1", "fx 0", "px 0 &<x1<0x"], &by_rule, false),
        (["fx px &<x1<0x", "fx 0", "px 0 <0x"], &by_rule, true),
        (["fx px !&<x1<0x", "fx 0", "px 0 !<0x"], &by_rule, false),
        // That `f(x)` reaches a value does not make it one, as an operand must be.
        (["fx pfx <fx1", "fx 0", "px 0 <x1"], &by_rule, false),
        (["fx px px", "fx T", "p0 T"], &by_assumption, true),
        (["fx px !px", "fx T", "p0 T"], &by_assumption, false),
        (["fx px =px0", "fx 0", "p0 0"], &by_assumption, true),
        (["fx px !=px0", "fx 0", "p0 0"], &by_assumption, false),
        (["fx px =pxp0", "fx p0", "p0 0"], &by_assumption, false),
        (["fx x =x0", "fx 0", "p0 0"], &None, true),
        (["fx x !=x0", "fx 0", "p0 0"], &None, false),
        (["fx px =pxp0", "fx p0", "p0 0"], &None, false),
    ];
    for (rules, step, is_accepted) in table {
        let after_outer = Vec::from_iter(step.clone());
        let join = Join { overlap: OVERLAP, after_outer, after_inner: Vec::new() };
        let proof = JoinProof {
            function: FUNCTION,
            joins: vec![join],
            exclusions: Vec::new(),
            agreements: Vec::new(),
        };
        assert_eq!(Fixture::new(&rules).rejection(proof).is_none(), is_accepted, "{rules:?}");
    }
}

#[test]
fn results_agree_only_on_what_the_guards_show_to_be_integers() {
    let table = [
        (["fx x <x1", "fx 0 !<x0"], true, true),
        (["fx x <x1", "fx 0 !<x0"], false, false),
        (["fx +xx <x1", "fx 0 !<x0"], false, true),
        (["fx +xx <x1", "fx 0 !<x0"], true, false),
        (["fx p+x0 <x1", "fx px"], false, true),
        (["fx u+x0 <x1", "fx px"], false, false),
        (["fx x <x1", "fx 0"], true, false),
        (["fx +x0 !=x1", "fx x"], false, false),
        (["fx +x0 !&=x1<x0", "fx x"], false, false),
        (["fx /0x <x1", "fx 0"], false, false),
        (["fx &px=+x0x <x1", "fx &pxT"], false, false),
    ];
    for (rules, is_immediate, is_accepted) in table {
        let agreements = vec![Agreement { overlap: OVERLAP, is_immediate }];
        let proof =
            JoinProof { function: FUNCTION, joins: Vec::new(), exclusions: Vec::new(), agreements };
        let expected = (!is_accepted).then_some(Rejection::WaysDoNotMeet);
        assert_eq!(Fixture::new(&rules).rejection(proof), expected, "{rules:?}");
    }
}

#[test]
fn an_impossible_guard_rests_on_no_function() {
    let table = [
        (["fx 0 &<x1<0x", "p0 0"], None),
        (["fx 0 &<x1!<x0", "p0 0"], Some(Rejection::GuardsMayOverlap)),
        (["fx 0 &<px1<0px", "p0 0"], Some(Rejection::GuardsMayOverlap)),
        (["fx 0 <10", "0 +11"], Some(Rejection::NotApplicable)),
        (["fx 0", "p0 0"], Some(Rejection::NotApplicable)),
    ];
    for (rules, expected) in table {
        let found = Fixture::new(&rules).rejection(ImpossibleGuard { rule: RuleId(0) });
        assert_eq!(found, expected, "{rules:?}");
    }
}

#[test]
fn a_zero_divisor_is_reached_and_kept() {
    let table = [
        (["fx /1x", "px x"], "f0", false, vec![], None),
        (["fx /1x", "px x"], "f1", false, vec![], Some(Rejection::NotStuck)),
        (["fx /1x", "px x"], "fx", false, vec![], Some(Rejection::NotClosed)),
        (["fx +1x", "px x"], "f0", false, vec![], Some(Rejection::NotApplicable)),
        (["fx /1x <0x", "px x"], "f0", false, vec![], Some(Rejection::ImpossibleStep)),
        (["fx p/1x", "px x"], "f0", false, vec![0], None),
        (["fx p/1x", "px 1"], "f0", false, vec![0], Some(Rejection::NotStuck)),
        (["fx 0 &<x1<0/1x", "px x"], "f0", true, vec![1, 1], None),
        (["fx 0 &<0x<0/1x", "px x"], "f0", true, vec![1, 1], Some(Rejection::ImpossibleStep)),
    ];
    for (rules, call, is_in_guard, position, expected) in table {
        let mut fixture = Fixture::new(&rules);
        let division = Division { rule: RuleId(0), is_in_guard, position };
        let found = ZeroDivisor { division, call: fixture.term(call) };
        assert_eq!(fixture.rejection(found), expected, "{rules:?} on {call}");
    }
}

#[test]
fn a_fork_needs_both_guards_to_hold() {
    let table = [
        ("f0", None),
        ("f1", Some(Rejection::ImpossibleStep)),
        ("f+00", Some(Rejection::ImpossibleStep)),
        ("fx", Some(Rejection::Undecided)),
    ];
    for (start, expected) in table {
        let mut fixture = with_guards(["<x1", "=x0"]);
        let ways = OVERLAP.steps().map(|step| vec![step]);
        let fork = Fork { start: fixture.term(start), ways, futures: None };
        assert_eq!(fixture.rejection(fork), expected, "{start}");
    }
}

#[test]
fn coverage() {
    let table = [
        (["<x0", "!<x0"], true),
        (["=x0", "!=x0"], true),
        (["<x0", "<0x"], false),
        (["=x0", "=x1"], false),
        (["<x1", "<0x"], true),
        (["<x0", "<1x"], false),
        (["&px<x0", "!px"], false),
        (["ux", "!ux"], false),
    ];
    for (guards, is_whole) in table {
        let proof = CoverageProof { function: FUNCTION, steps: vec![CoverageStep::Guarded] };
        let expected = (!is_whole).then_some(Rejection::Incomplete);
        assert_eq!(with_guards(guards).rejection(proof), expected, "{guards:?}");
    }
}

#[test]
fn a_stuck_call_passes_no_guard() {
    let table = [
        (["fx 0 px", "p1 T"], None),
        (["fx 0 px", "p0 T"], Some(Rejection::NotStuck)),
        (["fx 0 px", "px p+x1"], Some(Rejection::Undecided)),
        (["fx 0 fx", "p1 T"], Some(Rejection::Undecided)),
    ];
    for (rules, expected) in table {
        let mut fixture = Fixture::new(&rules);
        let stuck = StuckCall { call: fixture.term("f0") };
        assert_eq!(fixture.rejection(stuck), expected, "{rules:?}");
    }
}

#[test]
fn a_loop_passes_its_guards_on_every_round() {
    let enter = |call| Move::Enter { rule: RuleId(0), call };
    let test = Move::Test { rule: RuleId(0), call: Vec::new() };
    let table = [
        ("fx fx <x1", "f0", vec![enter(vec![])], None),
        ("fx fx <1x", "f0", vec![enter(vec![])], Some(Rejection::ImpossibleStep)),
        ("fx f+x1 <x1", "fx", vec![enter(vec![])], Some(Rejection::Undecided)),
        (
            "fx &Ffx",
            "fx",
            vec![enter(vec![1]), Move::Focus(vec![1])],
            Some(Rejection::ImpossibleStep),
        ),
        ("fx 0 fx", "fx", vec![test.clone()], None),
        ("fx fx px", "fx", vec![test], Some(Rejection::NoRepetition)),
    ];
    for (rule, pattern, moves, expected) in table {
        let mut fixture = Fixture::new(&[rule]);
        let found = Loop {
            pattern: fixture.term(pattern),
            moves,
            example: fixture.term("f0"),
            growth: None,
        };
        assert_eq!(fixture.rejection(found), expected, "{rule}");
    }
}

#[test]
fn a_termination_proof_reckons_with_guards_and_operators() {
    let table = [
        ("f0 f1 p0", true),
        ("f0 1 f1", true),
        ("f0 f0 p0", false),
        ("f0 1 f0", false),
        ("f0 1 &Tf0", false),
        ("f0 &Tf0", false),
        ("f0 f+11", false),
        ("fT f<11", false),
        ("fT f!F", false),
        ("f0 &Tf1", true),
    ];
    for (rule, is_accepted) in table {
        let (start, vocabulary) = (Start::Plain, Vocabulary::default());
        let proof = TerminationProof {
            group: vec![FUNCTION],
            start,
            methods: vec![Method::Graph],
            vocabulary,
        };
        let expected = (!is_accepted).then_some(Rejection::Incomplete);
        assert_eq!(Fixture::new(&[rule, "px T"]).rejection(proof), expected, "{rule}");
    }
}
