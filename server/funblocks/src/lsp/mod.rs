//! The language server.
//!
//! One thread owns the database and answers each message at once. Costly proofs and evaluations
//! run on other threads, on data that they own, so they never hold up a reply or an edit.

mod background;
mod capabilities;
mod commands;
mod convert;
mod documents;
mod editing;
mod evaluation;
mod exploring;
mod handlers;
mod navigation;
mod pages;
pub mod positions;
mod proofs;
mod result_file;
mod session;
mod settings;
pub mod uri;
mod whole_result;
mod workspace_symbols;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tower_lsp_server::LspService;

use self::handlers::Handlers;
use self::session::Shared;

/// How long replies that are under way may take once the input has ended.
const GRACE: Duration = Duration::from_millis(200);
/// Requests in flight. Evaluations stay in flight for long, and must not crowd out the others.
const MAX_REQUESTS: usize = 4096;
const INPUT_BUFFER_BYTES: usize = 1 << 16;

/// The protocol asks for status 0 after `shutdown`, and 1 for any other end.
pub fn serve() -> ExitCode {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(analysis::PROVER_STACK_BYTES)
        .build()
        .expect("a runtime can start");
    let was_shut_down = runtime.block_on(serve_until_end());
    // A plain drop would wait for proofs, evaluations and the blocked read of standard input.
    runtime.shutdown_background();
    if !was_shut_down {
        eprintln!(
            "funblocks: the connection ended, or a message could not be read, before `shutdown`"
        );
    }
    ExitCode::from(u8::from(!was_shut_down))
}

async fn serve_until_end() -> bool {
    let (service, socket) = LspService::build(|client| Handlers(Arc::new(Shared::new(client))))
        .custom_method(proofs::PROOF_REQUEST, Handlers::proof)
        .custom_method(proofs::VERDICTS_REQUEST, Handlers::verdicts)
        .custom_method(exploring::EXPLORE_REQUEST, Handlers::explore)
        .custom_method(exploring::EXPAND_REQUEST, Handlers::expand)
        .finish();
    let shared = service.inner().0.clone();
    tokio::spawn(background::publish_diagnostics(shared.clone()));
    tokio::spawn(background::run_proofs(shared.clone()));
    tokio::spawn(background::show_progress(shared.clone()));

    // The library waits for every request before it returns, so the end of input is watched here.
    let (input, mut feed) = tokio::io::duplex(INPUT_BUFFER_BYTES);
    let end_of_input = async {
        let _ = tokio::io::copy(&mut tokio::io::stdin(), &mut feed).await;
        let _ = feed.shutdown().await;
        tokio::time::sleep(GRACE).await;
    };
    let server = tower_lsp_server::Server::new(input, tokio::io::stdout(), socket);
    tokio::select! {
        () = server.concurrency_level(MAX_REQUESTS).serve(service) => {}
        () = end_of_input => {}
    }
    let _ = shared.with_session(|session| session.whole_results.clear());
    shared.is_shut_down.load(Ordering::Relaxed)
}
