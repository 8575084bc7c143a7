//! Random programs on integers. Each varies a theme that is near the edge between ending and not.

use proptest::prelude::*;

use crate::extended_naive::Case;
use crate::naive::Term;

/// A case is its left side, its right side and any guard, in prefix form. `N` is a small integer, `P` a
/// positive one, `E` a sum, `C` a condition, and `A` says that one number is above another.
/// `f` and `g` take two integers, `h` one, `t` a truth value and two, and `l` a list and two.
pub const THEMES: &[&str] = &[
    // A bound, and a rank.
    "f($x,$y) +(E,f(-($x,P),E)) A($x,N); f($x,$y) E C",
    "f($x,$y) f(+($x,P),-($y,N)) &&(A($y,$x),C); f($x,$y) f(+($x,P),$y) A($y,$x)",
    // Equality.
    "f($x,$y) f(-($x,1),E) &&(!=($x,0),A($x,N)); f(0,$y) $y",
    "f($x,$y) f(-($x,P),$y) ||(==($x,N),&&(!(==($x,$y)),A($x,$y)))",
    // Quotients, remainders and products.
    "f($x,$y) f(/($x,+(P,1)),E) !=($x,0); f($x,$y) f(/($x,$y),$y) &&(A($y,P),A($x,P))",
    "f($x,$y) f($y,%($x,$y)) A($y,N)",
    "f($x,$y) f(-($x,P),$y) &&(A($x,N),==(%($x,2),0)); f($x,$y) f(+($x,N),$y) ==(%($x,2),1)",
    "f($x,$y) f(*($x,$x),$y) &&(A($x,P),A($y,$x)); f($x,$y) f(*(P,$x),-($y,1)) &&(>($x,0),A($y,$x))",
    // Several ranks, and phases.
    "f($x,$y) f($x,-($y,P)) >($y,0); f($x,$y) f(-($x,P),E) &&(A($x,N),<=($y,0))",
    "f($x,$y) f(+($x,$y),-($y,P)) A($x,N)",
    // An invariant.
    "f($x,$y) g($x,$y) A($y,P); g($x,$y) f(-($x,$y),$y) A($x,N)",
    // Summaries.
    "f($x,$y) f(f(+($x,+(P,2)),$y),$y) <=($x,3); f($x,$y) -($x,P) >($x,3)",
    "f($x,$y) f(h($x),E) A($x,N); h($x) -($x,P) A($x,0); h($x) -($x,N) A(0,$x)",
    // Truth arguments.
    "f($x,$y) t(A($x,$y),$x,$y); t(true,$x,$y) f(-($x,P),+($y,N)); t(false,$x,$y) E",
    "f($x,$y) t(C,$x,$y); t(true,$x,$y) t(&&(A($x,N),C),-($x,P),E); t(false,$x,$y) f($x,$y) &&(C,C)",
    // A lazy operand.
    "f($x,$y) 1 &&(A($x,N),!=(f(-($x,P),E),N)); f($x,$y) 0 C",
    // Sizes.
    "f($x,$y) l(cons($y,nil),$x,$y); l(cons($z,$r),$x,$y) l($r,$x,+($y,$z)); l(nil,$x,$y) l(cons($x,cons($y,nil)),-($x,P),$y) A($x,N)",
];

const DECLARATIONS: &[(&str, &str)] = &[
    ("l", "type List :: nil | cons Int List\nrule l :: List -> Int -> Int => Int\n"),
    ("f", "rule f :: Int -> Int => Int\n"),
    ("g", "rule g :: Int -> Int => Int\n"),
    ("h", "rule h :: Int => Int\n"),
    ("t", "rule t :: Bool -> Int -> Int => Int\n"),
];
const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!="];
const OPERATIONS: &[&str] = &["+", "-", "*", "/", "%"];
/// One in so many operators and numbers of a theme is replaced by another.
const SLIPS: usize = 12;

#[derive(Clone, Debug)]
pub struct Sample {
    pub cases: Vec<Case>,
    is_typed: bool,
}

pub fn sample(theme: usize, is_typed: bool) -> impl Strategy<Value = Sample> {
    prop::collection::vec(any::<u16>(), 400).prop_map(move |rolls| {
        let mut dice = Dice(rolls);
        let case = |text: &str| {
            let parts: Vec<_> = text.split_whitespace().map(Term::parse).collect();
            let guard = parts.get(2).map(|guard| dice.vary(guard));
            Case { left: parts[0].clone(), right: dice.vary(&parts[1]), guard }
        };
        Sample { cases: THEMES[theme].split(';').map(case).collect(), is_typed }
    })
}

impl Sample {
    pub fn text(&self) -> String {
        let is_used = |name| self.is_typed && self.cases.iter().any(|case| case.left.0 == name);
        let declarations = DECLARATIONS.iter().filter(|own| is_used(own.0)).map(|own| own.1.into());
        declarations.chain(self.cases.iter().map(Case::written)).collect::<Vec<String>>().concat()
    }

    pub fn small_calls(&self, function: &str) -> Vec<Term> {
        let fronts = match function {
            "h" => return (-9..=9).map(|x| Term::parse(&format!("h({x})"))).collect(),
            "t" => &["true,", "false,"][..],
            "l" => &["nil,", "cons(2,cons(-1,nil)),"],
            _ => &[""],
        };
        let pairs = (-6..=6).flat_map(|x| (-6..=6).map(move |y| (x, y)));
        let calls = |(x, y)| fronts.iter().map(move |front| format!("{function}({front}{x},{y})"));
        pairs.flat_map(calls).map(|call| Term::parse(&call)).collect()
    }
}

struct Dice(Vec<u16>);

impl Dice {
    fn vary(&mut self, Term(name, arguments): &Term) -> Term {
        let is_slip = self.roll(SLIPS) == 0;
        let name = match name.as_str() {
            "E" => {
                return self.vary_one_of(&[
                    "$x", "$y", "N", "+($y,N)", "-($x,$y)", "+($x,$y)", "*($y,N)", "*($x,$y)",
                    "/($y,$x)", "%($y,P)",
                ]);
            }
            "C" => {
                return self.vary_one_of(&[
                    "A($x,N)",
                    "A(N,$y)",
                    "A($x,$y)",
                    "!=($y,N)",
                    "A(E,E)",
                    "==(%($y,2),0)",
                ]);
            }
            "P" if !is_slip => self.pick(&["1", "2", "3"]),
            "N" | "P" => self.pick(&["-2", "-1", "0", "0", "1", "2"]),
            "A" if !is_slip => self.pick(&[">", ">="]),
            own if is_slip && (own == "A" || COMPARISONS.contains(&own)) => self.pick(COMPARISONS),
            own if is_slip && OPERATIONS.contains(&own) => self.pick(OPERATIONS),
            "&&" | "||" if is_slip => self.pick(&["&&", "||"]),
            own => own,
        };
        Term(name.into(), arguments.iter().map(|argument| self.vary(argument)).collect())
    }

    fn vary_one_of(&mut self, texts: &[&'static str]) -> Term {
        let text = self.pick(texts);
        self.vary(&Term::parse(text))
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.roll(choices.len())]
    }

    fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.0.pop().unwrap()) % sides
    }
}
