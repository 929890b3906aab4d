//! The `[proxy]` settings. They shape new decisions only.

use serde::Deserialize;

use super::conversation::FLOOR_BYTES;
use crate::base::refusal::{Code, Result};
use crate::base::settings::Settings;
use crate::digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// What was sent once is sent the same way for ever
    Stable,
    /// Old results also give way to receipts, when the cache is cold or the saving pays for rewriting it
    Long,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProxySettings {
    pub policy: Policy,
    /// A shorter result is left as it is.
    pub min_bytes: usize,
    /// Whether files that the agent read are digested too.
    pub digest_source: bool,
    /// Tools whose results are never changed.
    pub keep_tools: Vec<String>,
    /// The tools that run a shell on this machine, in place of the known names.
    pub shell_tools: Option<Vec<String>>,
    /// As multiples of the price of plain input.
    pub cache_read_price: f64,
    pub cache_write_price: f64,
    /// How long the provider keeps a cache that nothing reads, in place of what is known of each.
    pub cache_seconds: Option<u32>,
}

impl Default for ProxySettings {
    fn default() -> ProxySettings {
        ProxySettings {
            policy: Policy::Stable,
            min_bytes: digest::SMALL_BYTES,
            digest_source: false,
            keep_tools: Vec::new(),
            shell_tools: None,
            cache_read_price: 0.1,
            cache_write_price: 1.25,
            cache_seconds: None,
        }
    }
}

impl ProxySettings {
    pub fn of_user(policy: Option<Policy>) -> Result<ProxySettings> {
        let settings: ProxySettings = Settings::of_user()?.section("proxy")?;
        let fault = if settings.min_bytes < FLOOR_BYTES {
            format!("`min_bytes` must be at least {FLOOR_BYTES}")
        } else if !(0.0..=1.0).contains(&settings.cache_read_price) {
            "`cache_read_price` must be from 0 to 1".into()
        } else if !(1.0..=10.0).contains(&settings.cache_write_price) {
            "`cache_write_price` must be from 1 to 10".into()
        } else {
            return Ok(ProxySettings { policy: policy.unwrap_or(settings.policy), ..settings });
        };
        Err(Code::Failed.because(format!("correct [proxy] in config.toml: {fault}")))
    }
}
