//! `funblocks eval`

use std::time::Instant;

use analysis::{Cancellation, Evaluation, Limits, Session, Tuning};

use super::progress::{Progress, statistics};
use super::terms::{Subject, fail, subjects};
use super::{EvalArguments, Status, output};
use crate::evaluating::{DEFAULT_LIMITS, MAX_RESULT_SYMBOLS};

pub fn run(arguments: &EvalArguments) -> Status {
    let (started, progress) = (Instant::now(), Progress::start());
    let interrupted = progress.clone();
    output::exit_after(arguments.timeout, move || {
        interrupted.clear();
        output::complain("the time ran out before evaluation ended");
        Status::Failure
    });
    let source = match arguments.program.read() {
        Ok(source) => source,
        Err(message) => return output::complain(message),
    };
    let mut workspace = output::last_workspace();
    let document = workspace.open(source);
    let evaluations = match subjects(workspace.view(document), arguments.term.as_deref()) {
        Ok(evaluations) => evaluations,
        Err(status) => return status,
    };
    let limits = Limits {
        steps: arguments.max_steps,
        memory: arguments.max_memory.unwrap_or(DEFAULT_LIMITS.memory),
    };
    // The process is about to end when this is done with, so nothing is gained by freeing it.
    let (reading, mut session) = (started.elapsed(), std::mem::ManuallyDrop::new(None));
    if evaluations.len() > 1 {
        output::keep_flushing();
    }
    let mut status = Status::Success;
    for (subject, evaluation) in evaluations {
        status = status.max(match evaluation {
            Ok(evaluation) => {
                let new =
                    || evaluation.session(limits, Tuning::default(), &Cancellation::default());
                print_result(
                    subject,
                    &evaluation,
                    session.get_or_insert_with(new),
                    limits,
                    &progress,
                )
            }
            Err(refusal) => subject.refuse(&refusal),
        });
        if session.as_ref().is_some_and(|own| own.failure().is_some()) {
            break;
        }
    }
    let status = status.max(output::flush());
    if arguments.stats {
        output::print_error(statistics(reading, started.elapsed() - reading));
    }
    status
}

fn print_result(
    subject: Subject,
    evaluation: &Evaluation,
    session: &mut Session,
    limits: Limits,
    progress: &Progress,
) -> Status {
    match progress.during(|| evaluation.run(session)) {
        Ok(result) if result.size() > MAX_RESULT_SYMBOLS => fail(format_args!(
            "the result of {subject} has more than {MAX_RESULT_SYMBOLS} symbols, too many to print"
        )),
        Ok(result) => {
            let status = output::print_soon(format_args!("{}\n", result.display(usize::MAX)));
            if result.has_divided_by_zero() {
                subject.note_division_by_zero();
            }
            if let count @ 1.. = result.abandoned_checks() {
                subject.note(format_args!(
                    "not every check of an assertion was finished: {count} ran out of steps or memory"
                ));
            }
            status
        }
        Err(stop) => match session.failure() {
            Some(failure) => subject.report_failure(evaluation, failure),
            None => subject.give_up(stop, limits),
        },
    }
}
