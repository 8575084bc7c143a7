//! The debugger, as a server of the Debug Adapter Protocol.
//!
//! `launch` records the whole run. Every later request reads that record or moves within it, so
//! going backwards is no different from going forwards.

mod adapter;
mod arguments;
mod breakpoints;
mod console;
mod ending;
mod frames;
mod hit_count;
mod motion;
mod program;
mod session;
mod slicing;
mod sources;
mod transport;
mod variables;

use std::io;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use analysis::Cancellation;

use self::adapter::Adapter;
use self::transport::Incoming;

/// The status is 0 after `disconnect`, and 1 for any other end.
pub fn serve() -> ExitCode {
    let (sender, inbox) = channel();
    let leaving = Cancellation::default();
    let adapter = Adapter::new(leaving.clone());
    std::thread::spawn(move || listen(&sender, &leaving));
    match answer(adapter, &inbox) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("funblocks: the connection ended before `disconnect`: {error}");
            ExitCode::FAILURE
        }
    }
}

/// On a thread of its own, so that an editor that leaves need not wait for a recording.
fn listen(sender: &Sender<io::Result<Incoming>>, leaving: &Cancellation) {
    let mut input = io::stdin().lock();
    loop {
        let message = transport::read(&mut input);
        let is_last = match &message {
            Ok(Incoming::Request(request)) => request.command == "disconnect",
            Ok(Incoming::Unreadable(_)) => false,
            Err(_) => true,
        };
        if sender.send(message).is_err() || is_last {
            return leaving.cancel();
        }
    }
}

/// Between any two steps of a motion it looks for a request, such as `pause`.
fn answer(mut adapter: Adapter, inbox: &Receiver<io::Result<Incoming>>) -> io::Result<()> {
    while !adapter.has_disconnected {
        match inbox.try_recv() {
            Ok(message) => adapter.receive(message?)?,
            Err(TryRecvError::Empty) if adapter.is_moving() => adapter.advance(),
            Err(_) => adapter.receive(inbox.recv().map_err(io::Error::other)??)?,
        }
        adapter.outbox.flush()?;
    }
    Ok(())
}
