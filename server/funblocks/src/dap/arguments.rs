//! The arguments of requests, as far as they are used. The names are the protocol's.

use analysis::Strategy;
use serde::Deserialize;

/// Those of `initialize`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conventions {
    #[serde(rename = "clientID")]
    pub client: Option<Client>,
    #[serde(default = "yes")]
    pub lines_start_at1: bool,
    #[serde(default = "yes")]
    pub columns_start_at1: bool,
    #[serde(default)]
    pub path_format: PathFormat,
    #[serde(default)]
    pub supports_variable_paging: bool,
    #[serde(default)]
    pub supports_invalidated_event: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Client {
    #[serde(rename = "hx")]
    Helix,
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PathFormat {
    Uri,
    #[default]
    #[serde(other)]
    Path,
}

/// `docs/debugger.md` lists these.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub program: String,
    pub text: Option<String>,
    pub format: Option<String>,
    pub term: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    #[serde(default, with = "StrategyName")]
    pub strategy: Strategy,
    pub max_steps: Option<u64>,
    #[serde(default = "yes")]
    pub stop_on_entry: bool,
    #[serde(default)]
    pub no_debug: bool,
}

#[derive(Deserialize)]
#[serde(remote = "Strategy", rename_all = "camelCase")]
enum StrategyName {
    Evaluate,
    Innermost,
    Outermost,
}

#[derive(Deserialize)]
pub struct Restart {
    pub arguments: Option<Launch>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Source {
    pub path: Option<String>,
}

#[derive(Deserialize)]
pub struct SetBreakpoints {
    pub source: Source,
    pub breakpoints: Option<Vec<SourceBreakpoint>>,
    /// For editors that predate `breakpoints`.
    pub lines: Option<Vec<u32>>,
}

#[derive(Default, Deserialize)]
pub struct SourceBreakpoint {
    pub line: u32,
    pub column: Option<u32>,
    #[serde(flatten)]
    pub options: BreakpointOptions,
}

#[derive(Deserialize)]
pub struct SetFunctionBreakpoints {
    pub breakpoints: Vec<FunctionBreakpoint>,
}

#[derive(Deserialize)]
pub struct FunctionBreakpoint {
    pub name: String,
    #[serde(flatten)]
    pub options: BreakpointOptions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BreakpointOptions {
    pub condition: Option<String>,
    pub hit_condition: Option<String>,
    pub log_message: Option<String>,
}

#[derive(Deserialize)]
pub struct SetExceptionBreakpoints {
    pub filters: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    pub start_frame: Option<usize>,
    pub levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfFrame {
    pub frame_id: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Variables {
    pub variables_reference: usize,
    pub filter: Option<Filter>,
    pub start: Option<usize>,
    pub count: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Filter {
    Indexed,
    Named,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluate {
    pub expression: String,
    pub frame_id: Option<usize>,
    pub context: Option<String>,
    pub source: Option<Source>,
    pub line: Option<u32>,
}

/// Those of `funblocks/slice`. Without a part, it clears the slice.
#[derive(Deserialize)]
pub struct ChooseSlice {
    pub part: Option<NamedVariable>,
}

/// Named as `setVariable` would name it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NamedVariable {
    pub variables_reference: usize,
    pub name: String,
}

fn yes() -> bool {
    true
}
