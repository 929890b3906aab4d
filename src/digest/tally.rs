//! How many tests a run went through, by its runner's own totals.

use super::patterns;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Some runners count the skipped ones in.
    pub ran: u64,
    pub skipped: u64,
}

impl Tally {
    /// The sum over all lines of totals, as there is one for each test binary. `None` without any.
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Tally> {
        let mut sum: Option<Tally> = None;
        for line in lines.filter(|line| patterns::TOTALS.is_match(line)) {
            let sum = sum.get_or_insert_default();
            let words: Vec<&str> = line.split([' ', '=', '(', ')']).filter(|word| !word.is_empty()).collect();
            let number_first = words.windows(2).filter(|pair| sum.add(pair[0], pair[1])).count();
            if number_first == 0 {
                words.windows(2).for_each(|pair| _ = sum.add(pair[1].trim_end_matches(','), pair[0]));
            }
        }
        sum
    }

    fn add(&mut self, number: &str, label: &str) -> bool {
        let Ok(number) = number.parse::<u64>() else { return false };
        let count = match label.trim_end_matches([',', ';', ':']).to_ascii_lowercase().as_str() {
            "passed" | "failed" | "passing" | "failing" | "pass" | "fail" | "xpassed" => &mut self.ran,
            "ran" | "run" | "examples" | "example" => &mut self.ran,
            "skipped" | "pending" | "ignored" | "todo" | "xfailed" => &mut self.skipped,
            _ => return false,
        };
        *count = count.saturating_add(number);
        true
    }
}
