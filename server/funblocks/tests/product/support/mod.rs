pub mod client;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

pub const NAT: &str = "type Nat :: zero | succ Nat\n";

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn testdata() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata")
}

/// The name and text of each program below a folder of `testdata`.
pub fn programs(folder: &str) -> Vec<(String, String)> {
    let root = testdata().join(folder);
    let paths = walkdir::WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        (
            path.strip_prefix(&root).unwrap().display().to_string(),
            std::fs::read_to_string(path).unwrap(),
        )
    };
    let programs: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "fb"))
        .map(read)
        .collect();
    assert!(!programs.is_empty());
    programs
}

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_funblocks"));
    command
        .args(arguments)
        .env_remove("CLICOLOR_FORCE")
        .env("BROWSER", "true")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child = command(arguments).spawn().unwrap();
    // A wrong call ends before it reads its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let output = Output {
        status: output.status.code().expect("no signal"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    };
    assert!(output.status <= 2, "{}", output.stderr);
    output
}

pub fn check_json(program: &str) -> Vec<Value> {
    serde_json::from_str(&run(&["check", "-", "--format", "json"], program).stdout).unwrap()
}

pub fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

impl client::Client {
    /// The diagnostics once no costly proof is pending.
    pub fn open_and_settle(&mut self, text: &str) -> Vec<Value> {
        self.open(text);
        self.settled_diagnostics()
    }

    pub fn settled_diagnostics(&mut self) -> Vec<Value> {
        while self.lens_titles().iter().any(|title| title.contains("checking")) {
            self.diagnostics();
        }
        // An empty edit, so that they are published once more.
        self.edit((0, 0), (0, 0), "");
        self.diagnostics()
    }

    pub fn hover(&mut self, place: (usize, usize)) -> Value {
        self.ask("hover", json!({ "position": client::position(place) }))
    }

    pub fn lenses(&mut self) -> Vec<Value> {
        serde_json::from_value(self.ask("codeLens", json!({}))).unwrap()
    }

    pub fn lens_titles(&mut self) -> Vec<String> {
        self.lenses()
            .iter()
            .map(|lens| lens["command"]["title"].as_str().unwrap().to_owned())
            .collect()
    }
}
