//! One client's calls, as its front sees them: checked here, then run here or sent to the workspace.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Args, Listing, Reply, Run, TOOLS, Tool};
use crate::base::refusal::{Code, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Cli,
    Mcp,
}

/// A checked call on its way to a workspace.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub args: Args,
    /// `cli` for every shell, and a name of its own for each MCP client.
    pub client: String,
    /// Where the caller stands, for paths that do not exist relative to the root.
    pub cwd: PathBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
    pub message: String,
}

/// A running call's link to whoever waits for it.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Control {
    pub fn reporting_to(on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Control {
        Control { on_progress: Some(Arc::new(on_progress)), ..Control::default() }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn report(&self, progress: Progress) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(progress);
        }
    }
}

/// Reaches the workspace of a root, in a daemon or in this process. It connects on first use.
pub trait Backend: Send + Sync {
    fn call(&self, root: &std::path::Path, call: Call, control: &Control) -> Result<Reply>;
}

pub struct Session {
    pub surface: Surface,
    pub client: String,
    pub cwd: PathBuf,
    /// Never empty. The first is the default.
    pub roots: Vec<PathBuf>,
    pub backend: Arc<dyn Backend>,
}

impl Session {
    pub fn call(&self, name: &str, given: Value, json: bool, control: &Control) -> Reply {
        self.try_call(name, given, json, control).unwrap_or_else(|refusal| Reply::refusing(&refusal, json))
    }

    fn try_call(&self, name: &str, given: Value, json: bool, control: &Control) -> Result<Reply> {
        let tool: &Tool = super::find(name).ok_or_else(|| {
            let public = TOOLS.iter().filter(|tool| tool.listing != Listing::Internal);
            let names: Vec<&str> = public.map(|tool| tool.name).collect();
            Code::BadArgument.because(format!("call one of {}; there is no tool `{name}`", names.join(", ")))
        })?;
        let args = Args::check(tool, given, json)?;
        match tool.run {
            Run::Front(run) => run(self, &args, control),
        }
    }

    /// The root that a call means.
    pub fn root_of(&self, _args: &Args) -> Result<PathBuf> {
        Ok(self.roots[0].clone())
    }
}
