//! How much a symbol is used, as `search` and `read` mention it in passing.

use std::fmt;

use serde::Serialize;

use crate::text::counted;

#[derive(Serialize)]
pub struct Usage {
    pub callers: usize,
    pub possible_callers: usize,
    pub tests: usize,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.callers, "caller"))?;
        if self.possible_callers > 0 {
            write!(f, ", {} possible", self.possible_callers)?;
        }
        if self.tests > 0 {
            write!(f, ", {}", counted(self.tests, "test"))?;
        }
        Ok(())
    }
}
