//! What each row is worth, and what to say of the rows that were folded into it.

/// The order in which rows claim the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The closing lines and the counts.
    Verdict,
    /// The first failure of each kind.
    Failure,
    /// What explains a failure: its values, its place, its own stack frames.
    Cause,
    /// Further failures of a kind already shown.
    Further,
    /// The first warning of each kind, odd lines among regular ones, and the lines around failures.
    Notable,
    Ordinary,
    /// Shown only when the digest is short anyway.
    Filler,
    Dropped,
    /// Accounted for by a note on another row.
    Folded,
}

pub struct Plan {
    pub ranks: Vec<Rank>,
    /// A line to print below the row.
    pub notes: Vec<Option<String>>,
    /// Another row that must be shown whenever this one is.
    pub needs: Vec<Option<usize>>,
}

impl Plan {
    pub fn new(rows: usize) -> Plan {
        Plan { ranks: vec![Rank::Ordinary; rows], notes: vec![None; rows], needs: vec![None; rows] }
    }

    pub fn raise(&mut self, row: usize, rank: Rank) {
        self.ranks[row] = self.ranks[row].min(rank);
    }

    pub fn lower(&mut self, row: usize, rank: Rank) {
        self.ranks[row] = self.ranks[row].max(rank);
    }
}
