//! The two tasks that run between messages: publishing diagnostics, and costly proofs.

use std::sync::Arc;

use analysis::{AllowComments, Cancellation, Job, Outcome};
use rustc_hash::FxHashSet;
use tower_lsp_server::gen_lsp_types::{Diagnostic, MessageType, Uri};

use super::convert;
use super::session::{Session, Shared};

/// Being the only publisher keeps versions in order, and a burst of edits costs one analysis.
pub async fn publish_diagnostics(shared: Arc<Shared>) {
    loop {
        shared.has_stale_files.notified().await;
        while let Ok(Some(uri)) = shared.with_session(|session| session.stale.pop()) {
            let analysed = shared.with_session(|session| session.analyse(&uri));
            shared.has_jobs.notify_one();
            let has_failed = analysed.is_err();
            // After a fault too, the old marks must go: they are about text that has changed.
            let (diagnostics, version) = analysed.unwrap_or_default();
            shared.client.publish_diagnostics(uri, diagnostics, version).await;
            if has_failed {
                report_fault(&shared).await;
            }
        }
    }
}

/// Runs one job at a time, which leaves a core for the editor.
pub async fn run_proofs(shared: Arc<Shared>) {
    loop {
        shared.has_jobs.notified().await;
        while let Ok(Some((uri, job, cancellation))) = shared.with_session(Session::start_job) {
            let running = job.clone();
            let outcome =
                match tokio::task::spawn_blocking(move || running.run(&cancellation)).await {
                    Ok(outcome) => outcome,
                    Err(_) => {
                        report_fault(&shared).await;
                        Some(Outcome::default())
                    }
                };
            let _ = shared.with_session(|session| {
                session.running = None;
                if let Some((file, outcome)) = session.files.get(&uri).zip(outcome) {
                    session.workspace.record(file.document, [(job, outcome)]);
                    session.mark_stale(uri);
                }
            });
            shared.refresh_lenses();
        }
    }
}

async fn report_fault(shared: &Shared) {
    let message = "FunBlocks met an internal error, so some diagnostics are missing. The server's log has the details.";
    shared.client.show_message(MessageType::Error, message).await;
}

impl Session {
    /// The diagnostics and version to publish. Work that the file no longer needs is stopped.
    fn analyse(&mut self, uri: &Uri) -> (Vec<Diagnostic>, Option<i32>) {
        let Some(file) = self.files.get_mut(uri) else {
            self.schedule(uri, Vec::new());
            return (Vec::new(), None);
        };
        let (document, version) = (file.document, file.version);
        if !file.runs.is_empty() {
            let current = self.workspace.evaluations(document);
            file.runs.retain(|(run, _)| {
                current.iter().any(|(_, evaluation)| evaluation.as_ref() == Ok(run))
            });
        }
        let diagnostics = self.workspace.diagnostics(document, AllowComments::Obey);
        self.schedule(uri, self.workspace.pending_jobs(document));
        let positions = self.positions(&self.files[uri]);
        (
            diagnostics
                .iter()
                .map(|diagnostic| convert::diagnostic(uri, positions, diagnostic))
                .collect(),
            Some(version),
        )
    }

    /// Jobs that are new go first, as they are about what was just typed.
    fn schedule(&mut self, uri: &Uri, jobs: Vec<Job>) {
        let mut new: FxHashSet<&Job> = jobs.iter().collect();
        if let Some((owner, job, cancellation)) = &self.running
            && owner == uri
            && !cancellation.is_cancelled()
            && !new.remove(job)
        {
            cancellation.cancel();
        }
        self.queue.retain(|(owner, job)| owner != uri || new.remove(job));
        self.queue.extend(
            jobs.iter().rev().filter(|job| new.remove(job)).map(|job| (uri.clone(), job.clone())),
        );
    }

    fn start_job(&mut self) -> Option<(Uri, Job, Cancellation)> {
        self.running = self.queue.pop().map(|(uri, job)| (uri, job, Cancellation::default()));
        self.running.clone()
    }
}
