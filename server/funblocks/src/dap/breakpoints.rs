//! Breakpoints: which cases each is on, and whether a step sets it off.

use analysis::{Probe, RuleId, RunStep, Span};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::arguments::{BreakpointOptions, Source};
use super::hit_count::HitCount;
use super::program::Program;
use super::transport::{Outbox, Refusal};

const MISPLACED: &str = "A breakpoint goes on a `case`, or on a `rule` for all its cases.";

#[derive(Default)]
pub struct Breakpoints {
    all: Vec<Breakpoint>,
    last_id: usize,
}

pub enum Target {
    Line { source: Source, line: u32, column: Option<u32> },
    Function(String),
}

struct Breakpoint {
    id: usize,
    target: Target,
    options: BreakpointOptions,
    trap: Result<Trap, Refusal>,
}

/// A breakpoint as it applies to one recording.
struct Trap {
    /// The case, if it is on just that one.
    span: Option<Span>,
    cases: FxHashMap<RuleId, Probes>,
    hit_count: Option<HitCount>,
    /// The hits before the time `counted`. They count from the start of the run, so a hit has the
    /// same number in both directions.
    hits: Vec<usize>,
    counted: usize,
}

struct Probes {
    condition: Option<Probe>,
    /// Each piece of text, with the term in braces after it.
    message: Option<Vec<(String, Option<Probe>)>>,
}

impl Breakpoints {
    /// Replaces those in `source`, or without one those on functions.
    pub fn set(
        &mut self,
        program: &Program,
        source: Option<&Source>,
        wanted: impl Iterator<Item = (Target, BreakpointOptions)>,
    ) -> Value {
        self.all.retain(|own| own.target.source() != source);
        let first = self.all.len();
        for (target, options) in wanted {
            self.last_id += 1;
            let trap = Trap::new(program, &target, &options);
            self.all.push(Breakpoint { id: self.last_id, target, options, trap });
        }
        let described: Vec<_> = self.all[first..].iter().map(|own| own.describe(program)).collect();
        json!({ "breakpoints": described })
    }

    /// After a restart.
    pub fn move_to(&mut self, program: &Program, outbox: &mut Outbox) {
        for own in &mut self.all {
            own.trap = Trap::new(program, &own.target, &own.options);
            outbox.event(
                "breakpoint",
                json!({ "reason": "changed", "breakpoint": own.describe(program) }),
            );
        }
    }

    /// Counts the hits of one more step before `time`, and tells whether all are now counted.
    pub fn count_towards(&mut self, program: &Program, time: usize) -> bool {
        let mut is_done = true;
        for trap in self.all.iter_mut().filter_map(|own| own.trap.as_mut().ok()) {
            if trap.hit_count.is_some() && trap.counted < time {
                if trap.is_hit(program, program.run.step(trap.counted)) == Ok(true) {
                    trap.hits.push(trap.counted);
                }
                trap.counted += 1;
                is_done &= trap.counted == time;
            }
        }
        is_done
    }

    /// The ids of those that stop at `step`. The others that it sets off print their message.
    pub fn set_off(&self, program: &Program, step: RunStep, outbox: &mut Outbox) -> Vec<usize> {
        let mut stopping = Vec::new();
        for Breakpoint { id, trap, .. } in &self.all {
            let Ok(trap) = trap else { continue };
            match trap.is_hit(program, step).map(|is_hit| is_hit && trap.admits(step)) {
                Ok(false) => {}
                Ok(true) => match trap.message(program, step) {
                    Some(message) => outbox.print("console", message),
                    None => stopping.push(*id),
                },
                // To go on would hide a condition that can never hold.
                Err(reason) => {
                    outbox.print(
                        "stderr",
                        format_args!("The breakpoint's condition is undecided: {reason}."),
                    );
                    stopping.push(*id);
                }
            }
        }
        stopping
    }
}

impl Target {
    fn source(&self) -> Option<&Source> {
        if let Self::Line { source, .. } = self { Some(source) } else { None }
    }

    /// Its cases, and the span of the case if it names one.
    fn find(&self, program: &Program) -> Result<(Vec<RuleId>, Option<Span>), Refusal> {
        let (view, debuggee) = (program.view(), &program.debuggee);
        let function = match self {
            Self::Function(name) => name.trim(),
            Self::Line { source, line, column } => {
                let file =
                    program.sources.file(source).ok_or("This file is no part of the program.")?;
                // A line past the end is empty too, and would touch the last case.
                if program.sources.rest_of_line(file, *line, None).range().is_empty() {
                    return Err(MISPLACED.into());
                }
                let rest = program.sources.rest_of_line(file, *line, *column);
                let cases = debuggee.cases().filter(|(_, case)| case.span.overlaps(rest));
                if let Some((rule, case)) = cases.min_by_key(|(_, case)| case.span) {
                    return Ok((vec![rule], Some(case.span)));
                }
                let text = view.input().text().byte_slice(rest.range());
                let indentation = text.bytes().take_while(u8::is_ascii_whitespace).count();
                let function = view.function_at(rest.start + indentation);
                function.ok_or(MISPLACED)?
            }
        };
        let cases = debuggee
            .cases()
            .filter(|(_, case)| view.function_at(case.left.start) == Some(function));
        let rules: Vec<_> = cases.map(|(rule, _)| rule).collect();
        if rules.is_empty() {
            return Err(format!("This term cannot reach a case of `{function}`."));
        }
        Ok((rules, None))
    }
}

impl Breakpoint {
    fn describe(&self, program: &Program) -> Value {
        let mut fields = json!({ "id": self.id, "verified": self.trap.is_ok() });
        // Helix moves a breakpoint that has no line to the first.
        if let Target::Line { line, .. } = self.target {
            fields["line"] = line.into();
        }
        match &self.trap {
            Ok(Trap { span: Some(span), .. }) => {
                let place = program.sources.place(*span);
                fields["line"] = place["line"].clone();
                if matches!(self.target, Target::Line { column: Some(_), .. }) {
                    fields["column"] = place["column"].clone();
                }
            }
            Ok(_) => {}
            Err(refusal) => {
                (fields["message"], fields["reason"]) = (json!(refusal), json!("failed"))
            }
        }
        fields
    }
}

impl Trap {
    fn new(
        program: &Program,
        target: &Target,
        options: &BreakpointOptions,
    ) -> Result<Self, Refusal> {
        let (rules, span) = target.find(program)?;
        let hit_count = given(&options.hit_condition).map(str::parse).transpose()?;
        // A function's cases differ in their variables. Those that lack one are left out.
        let (mut cases, mut refusal) = (FxHashMap::default(), None);
        for rule in rules {
            match Probes::new(program, rule, options) {
                Ok(probes) => drop(cases.insert(rule, probes)),
                Err(reason) => refusal = Some(reason),
            }
        }
        match refusal.filter(|_| cases.is_empty()) {
            Some(refusal) => Err(refusal),
            None => Ok(Self { span, cases, hit_count, hits: Vec::new(), counted: 0 }),
        }
    }

    fn is_hit(&self, program: &Program, step: RunStep) -> Result<bool, String> {
        let Some(probes) = self.probes(step) else { return Ok(false) };
        let Some(condition) = &probes.condition else { return Ok(true) };
        let result = program.evaluate(condition, &step.bindings())?;
        result.parse().map_err(|_| format!("it gives `{result}`, and not `true` or `false`"))
    }

    fn admits(&self, step: RunStep) -> bool {
        let number = 1 + self.hits.partition_point(|&time| time < step.index());
        self.hit_count.is_none_or(|count| count.admits(number))
    }

    fn message(&self, program: &Program, step: RunStep) -> Option<String> {
        let (pieces, mut message) = (self.probes(step)?.message.as_ref()?, String::new());
        for (text, term) in pieces {
            let result = term.as_ref().map(|term| program.evaluate(term, &step.bindings()));
            message += text;
            message.extend(result.map(|own| own.unwrap_or_else(|reason| format!("({reason})"))));
        }
        Some(message)
    }

    fn probes(&self, step: RunStep) -> Option<&Probes> {
        self.cases.get(&step.rule()?)
    }
}

impl Probes {
    fn new(program: &Program, rule: RuleId, options: &BreakpointOptions) -> Result<Self, Refusal> {
        let probe = |term: &str| {
            program.probe(rule, term).map_err(|reason| format!("Cannot use `{term}`: {reason}."))
        };
        let piece = |piece: &str| match piece.strip_suffix('}').and_then(|own| own.rsplit_once('{'))
        {
            Some((text, term)) => Ok((text.into(), Some(probe(term)?))),
            None => Ok::<_, Refusal>((piece.into(), None)),
        };
        let message =
            given(&options.log_message).map(|own| own.split_inclusive('}').map(piece).collect());
        Ok(Self {
            condition: given(&options.condition).map(probe).transpose()?,
            message: message.transpose()?,
        })
    }
}

/// Editors send an empty text for an option that was cleared.
fn given(option: &Option<String>) -> Option<&str> {
    option.as_deref().filter(|text| !text.trim().is_empty())
}
