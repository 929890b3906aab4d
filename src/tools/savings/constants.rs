//! Every assumption behind a figure, by name. `[savings]` in the user's settings changes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::refusal::{Code, Result};
use crate::base::settings::Settings;
use crate::store::ledger::{Held, Native};

/// The native calls that one of ours is taken to save, beyond the one that it stands in for.
const ROUND_TRIPS: &[(&str, f64)] = &[("search", 0.5), ("graph", 1.0), ("map", 2.0), ("edit", 0.5), ("git", 0.5)];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Constants {
    /// The most that a host shows of a command that succeeded, of one that failed, and of a file.
    pub output_cap_bytes: u64,
    pub failed_output_cap_bytes: u64,
    pub file_cap_bytes: u64,
    pub bytes_per_token: f64,
    pub usd_per_million_tokens: f64,
    /// The price of a token read from the provider's cache, as a part of the plain price.
    pub cache_read_factor: f64,
    /// How many later requests carry a result again.
    pub later_requests: f64,
    /// The size of the conversation that one more round trip would send again.
    pub context_tokens: f64,
    pub round_trips: BTreeMap<String, f64>,
}

impl Default for Constants {
    fn default() -> Constants {
        Constants {
            output_cap_bytes: 30_000,
            failed_output_cap_bytes: 10_000,
            file_cap_bytes: 100_000,
            bytes_per_token: 4.0,
            usd_per_million_tokens: 3.0,
            cache_read_factor: 0.1,
            later_requests: 20.0,
            context_tokens: 40_000.0,
            round_trips: BTreeMap::new(),
        }
    }
}

impl Constants {
    pub fn of_user() -> Result<Constants> {
        let mut constants: Constants = Settings::of_user()?.section("savings")?;
        for &(tool, trips) in ROUND_TRIPS {
            constants.round_trips.entry(tool.to_owned()).or_insert(trips);
        }
        let Constants {
            bytes_per_token,
            usd_per_million_tokens,
            cache_read_factor,
            later_requests,
            context_tokens,
            ..
        } = constants;
        let amounts =
            [bytes_per_token - 1.0, usd_per_million_tokens, cache_read_factor, later_requests, context_tokens];
        if amounts.iter().chain(constants.round_trips.values()).all(|amount| amount.is_finite() && *amount >= 0.0) {
            return Ok(constants);
        }
        Err(Code::Failed
            .because("correct [savings] in config.toml: no constant may be negative, nor `bytes_per_token` below 1"))
    }

    /// As much of what was held as the host would have shown.
    pub fn baseline(&self, held: Held) -> u64 {
        held.bytes.min(match held.native {
            Native::File => self.file_cap_bytes,
            Native::Output => self.output_cap_bytes,
            Native::FailedOutput => self.failed_output_cap_bytes,
            Native::Shown => u64::MAX,
        })
    }

    pub fn tokens(&self, bytes: i64) -> i64 {
        (bytes as f64 / self.bytes_per_token).round() as i64
    }

    /// A token in a result is paid for once in full, and again from the cache by each later request.
    pub fn usd_of_result(&self, tokens: i64) -> f64 {
        tokens as f64 * (1.0 + self.later_requests * self.cache_read_factor) * self.usd_per_million_tokens / 1e6
    }

    pub fn usd_of_round_trips(&self, trips: f64) -> f64 {
        trips * self.context_tokens * self.cache_read_factor * self.usd_per_million_tokens / 1e6
    }
}
