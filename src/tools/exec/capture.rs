//! Output on its way to a digest and a receipt. It is held whole while that is cheap, and streamed beyond that.

use std::borrow::Cow;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;

use crate::base::refusal::{Code, Result};
use crate::digest::{self, Digest, Hints, Rule, Sieve};
use crate::store::receipts;
use crate::text::{self, tokens::Budget};

const PIECE_BYTES: usize = 1 << 20;
const QUEUED_PIECES: usize = 4;

#[derive(Default)]
pub struct Capture {
    /// All of the output, or in a flood what the receipt has yet to get.
    held: Vec<u8>,
    flood: Option<Flood>,
    pub bytes: usize,
}

/// Compressing is the slower half, so it gets a thread of its own.
struct Flood {
    sieve: Sieve,
    pieces: SyncSender<Vec<u8>>,
    receipt: JoinHandle<Result<Option<String>>>,
}

pub struct Captured {
    pub digest: Digest,
    /// The output as it came, when the digest is no more than that.
    pub unchanged: Option<Vec<u8>>,
    pub receipt: Option<String>,
    /// What went wrong beside the digest. The command has run by now, so none of it is a refusal.
    pub problems: Vec<String>,
    /// As they were used, with the user's rules.
    pub hints: Hints,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
        if self.flood.is_none() && self.bytes > digest::MAX_WHOLE_BYTES {
            let (pieces, queue) = mpsc::sync_channel::<Vec<u8>>(QUEUED_PIECES);
            let receipt = std::thread::spawn(move || {
                let Some(mut writer) = receipts::Writer::new()? else { return Ok(None) };
                queue.iter().try_for_each(|piece| writer.write(&piece))?;
                writer.finish().map(Some)
            });
            let held = std::mem::replace(&mut self.held, Vec::with_capacity(PIECE_BYTES));
            let mut sieve = Sieve::default();
            sieve.feed(&held);
            let _ = pieces.send(held);
            self.flood = Some(Flood { sieve, pieces, receipt });
        }
        if let Some(flood) = &mut self.flood {
            flood.sieve.feed(bytes);
            if self.held.len() + bytes.len() > PIECE_BYTES {
                // A writer that has stopped tells why when it is joined.
                let _ = flood.pieces.send(std::mem::replace(&mut self.held, Vec::with_capacity(PIECE_BYTES)));
            }
        }
        self.held.extend_from_slice(bytes);
    }

    /// The end of the output, or all of it while it is held whole.
    pub fn recent(&self) -> &[u8] {
        &self.held
    }

    /// A budget that the caller named is met exactly.
    pub fn finish(self, mut hints: Hints, budget: Option<Budget>) -> Captured {
        let mut problems = Vec::new();
        hints.budget = budget.map(|budget| budget.tokens);
        if !hints.is_small(self.bytes) || hints.exit_code.is_some_and(|code| code != 0) {
            hints.rules =
                Rule::of_user().inspect_err(|refusal| problems.push(refusal.message.clone())).unwrap_or_default();
        }
        let mut within_budget = |make: &dyn Fn(&Hints) -> Digest| loop {
            let digest = make(&hints);
            match hints.budget.zip(budget) {
                Some((tried @ 1.., budget)) if !budget.fits(&digest.text) => hints.budget = Some(tried * 3 / 4),
                _ => break digest,
            }
        };
        let (digest, saved, unchanged) = match self.flood {
            Some(Flood { sieve, pieces, receipt }) => {
                let _ = pieces.send(self.held);
                drop(pieces);
                let digest = within_budget(&|hints| digest::of_flood(sieve.clone(), hints));
                (digest, receipt.join().unwrap_or_else(|_| Err(Code::Failed.because("its writer stopped"))), None)
            }
            None => {
                let digest = match decoded(&self.held) {
                    Some(text) => within_budget(&|hints| digest::digest(&text, hints)),
                    None => Digest::of_binary(self.bytes),
                };
                let saved = if digest.left_out { receipts::save(&self.held) } else { Ok(None) };
                let unchanged = (!digest.left_out).then_some(self.held);
                (digest, saved, unchanged)
            }
        };
        let receipt =
            saved.inspect_err(|refusal| problems.push(format!("no receipt: {}", refusal.message))).ok().flatten();
        Captured { digest, unchanged, receipt, problems, hints }
    }
}

/// `None` for binary output. Unlike a file, output is often UTF-8 with a stray byte, or names that end in NUL.
fn decoded(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Some(if text.contains('\0') { text.replace('\0', "\n").into() } else { text.into() });
    }
    let lossy = String::from_utf8_lossy(bytes);
    let broken = lossy.matches(char::REPLACEMENT_CHARACTER).count();
    let is_utf8 = lossy.chars().filter(|c| !c.is_ascii()).count() > broken * 2;
    match text::decode(bytes) {
        Some((text, _)) if !is_utf8 => Some(text),
        _ => (broken * 20 < bytes.len()).then_some(lossy),
    }
}
