//! Token counts, and text that is built to stay within a budget.

/// Counting one long run of letters or spaces is superlinear, so such text is counted in pieces, which only errs high.
const COUNTED_PIECE: usize = 4096;

/// The o200k tokens of `text`. The first call of a process loads the vocabulary, which takes about 90 ms.
pub fn count(mut text: &str) -> usize {
    let mut total = 0;
    while !text.is_empty() {
        let window = super::prefix(text, COUNTED_PIECE);
        let whole_lines = window.rfind('\n').filter(|_| window.len() < text.len());
        let (piece, rest) = text.split_at(whole_lines.map_or(window.len(), |end| end + 1));
        total += bpe_openai::o200k_base().count(piece);
        text = rest;
    }
    total
}

/// A guess that needs no vocabulary, and is high for ordinary code and prose.
pub fn estimate(text: &str) -> usize {
    text.len().div_ceil(3)
}

/// How many tokens an answer may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub tokens: usize,
    /// A budget that the caller named is counted exactly. A default is only estimated, to keep the vocabulary unloaded.
    pub exact: bool,
}

impl Budget {
    pub fn cost(self, text: &str) -> usize {
        if self.exact { count(text) } else { estimate(text) }
    }

    pub fn fits(self, text: &str) -> bool {
        // No token is shorter than a byte or longer than 128.
        text.len() <= self.tokens || (text.len() / 128 <= self.tokens && self.cost(text) <= self.tokens)
    }

    pub fn with_tokens(self, tokens: usize) -> Budget {
        Budget { tokens, ..self }
    }

    /// What is left after `text`.
    pub fn after(self, text: &str) -> Budget {
        self.with_tokens(self.tokens.saturating_sub(self.cost(text)))
    }

    /// The longest start of `text` that fits.
    pub fn prefix(self, text: &str) -> &str {
        if self.fits(text) {
            return text;
        }
        let (mut fitting, mut too_long) = (0, text.len().min(self.tokens.saturating_mul(16) + 1));
        while too_long - fitting > 1 {
            let middle = fitting.midpoint(too_long);
            if self.fits(super::prefix(text, middle)) { fitting = middle } else { too_long = middle }
        }
        super::prefix(text, fitting)
    }
}

/// Lines under a budget.
pub struct Page {
    text: String,
    budget: Budget,
    /// The cost of `text[..counted_bytes]`. The rest is counted only once its byte length no longer proves a fit.
    spent: usize,
    counted_bytes: usize,
}

impl Page {
    /// `reserve` tokens are kept back for the closing notes, which say what was cut.
    pub fn new(budget: Budget, reserve: usize) -> Page {
        let budget = budget.with_tokens(budget.tokens - reserve.min(budget.tokens / 2));
        Page { text: String::new(), budget, spent: 0, counted_bytes: 0 }
    }

    /// Adds one or more lines if all of them fit.
    pub fn push(&mut self, lines: &str) -> bool {
        let surely_spent = self.spent + self.text.len() - self.counted_bytes;
        let fits = surely_spent + lines.len() < self.budget.tokens || self.left().fits(&format!("{lines}\n"));
        if fits {
            self.note(lines);
        }
        fits
    }

    /// Adds a line out of the reserve.
    pub fn note(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    pub fn left(&mut self) -> Budget {
        if self.counted_bytes < self.text.len() {
            self.spent += self.budget.cost(&self.text[self.counted_bytes..]);
            self.counted_bytes = self.text.len();
        }
        self.budget.with_tokens(self.budget.tokens.saturating_sub(self.spent))
    }

    pub fn finish(mut self) -> String {
        self.text.pop();
        self.text
    }
}
