//! Opt-in sentence embeddings: the model that the user names, run on the CPU in the background.
//!
//! Invariant: no question waits for a model to load or for a text to be embedded, and only `hub::download` uses the
//! network. Without the `embeddings` feature, the model refuses to load and everything else is the same.

pub mod hub;
#[cfg_attr(not(feature = "embeddings"), path = "no_model.rs")]
mod model;
mod recent;
mod source;
mod vectors;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, mpsc};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

pub use source::Source;

use crate::base::process;
use crate::base::refusal::{Code, Result};
use crate::text::ContentHash;
use model::Model;
use recent::Recent;
use vectors::{Vector, VectorCache};

/// Texts embedded between two writes to the cache.
const BATCH: usize = 32;

/// A text to embed, known by its content.
#[derive(Clone)]
pub struct Phrase {
    hash: ContentHash,
    text: Arc<str>,
}

impl Phrase {
    pub fn new(text: String) -> Phrase {
        Phrase { hash: ContentHash::of(&text), text: text.into() }
    }
}

/// How much of what was asked about has been embedded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Readiness {
    pub embedded: usize,
    pub total: usize,
    /// Why nothing more will be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl Readiness {
    pub fn share(&self) -> f32 {
        if self.total == 0 { 1.0 } else { self.embedded as f32 / self.total as f32 }
    }

    /// What an answer should say, unless all is ready.
    pub fn remark(&self) -> Option<String> {
        match &self.problem {
            Some(problem) => Some(format!("ranked by words alone: {problem}")),
            None if self.embedded < self.total => {
                Some(format!("embeddings: {} of {} ready", self.embedded, self.total))
            }
            None => None,
        }
    }
}

pub struct Compared {
    /// For each phrase its cosine with the question, if it has been embedded. Empty when there is no question's vector.
    pub likeness: Vec<Option<f32>>,
    pub readiness: Readiness,
}

#[derive(Default)]
struct Shared {
    model: OnceLock<Model>,
    problem: OnceLock<String>,
    vectors: Mutex<Recent>,
}

/// Dropping it ends its thread.
pub struct Embedder {
    source: Source,
    shared: Arc<Shared>,
    wanted: mpsc::Sender<Vec<Phrase>>,
}

/// The embedder that the user's settings name now, or `None` when embeddings are off.
pub fn current() -> Result<Option<Arc<Embedder>>> {
    static CURRENT: Mutex<Option<Arc<Embedder>>> = Mutex::new(None);
    let (source, mut current) = (Source::if_enabled()?, CURRENT.lock());
    if current.as_ref().map(|embedder| &embedder.source) != source.as_ref() {
        *current = source.map(|source| Arc::new(Embedder::start(source)));
    }
    Ok(current.clone())
}

impl Embedder {
    fn start(source: Source) -> Embedder {
        let (shared, (wanted, queue)) = (Arc::<Shared>::default(), mpsc::channel());
        match model::check(&source) {
            Ok(()) => {
                let (source, shared) = (source.clone(), shared.clone());
                std::thread::spawn(move || {
                    let outcome = catch_unwind(AssertUnwindSafe(|| work(&source, &shared, &queue)));
                    let crashed = |_| Err(Code::Failed.because("please report this: the model met an internal error"));
                    if let Err(refusal) = outcome.unwrap_or_else(crashed) {
                        shared.problem.get_or_init(|| refusal.message);
                    }
                });
            }
            Err(refusal) => drop(shared.problem.set(refusal.message)),
        }
        Embedder { source, shared, wanted }
    }

    /// Compares `question` with the phrases that are embedded by now, and starts on the others.
    pub fn compare<'a>(&self, question: Option<&str>, phrases: impl Iterator<Item = &'a Phrase>) -> Compared {
        let asked = question.zip(self.shared.model.get()).and_then(|(question, model)| model.embed_now(question).ok());
        let asked = asked.map(|values| Vector::of(&values));
        let mut readiness = Readiness { problem: self.shared.problem.get().cloned(), ..Readiness::default() };
        let (mut likeness, mut missing) = (Vec::new(), Vec::new());
        let mut vectors = self.shared.vectors.lock();
        for phrase in phrases {
            let (vector, is_new) = vectors.ask(phrase.hash);
            missing.extend(is_new.then(|| phrase.clone()));
            readiness.total += 1;
            readiness.embedded += usize::from(vector.is_some());
            likeness.extend(asked.as_ref().map(|asked| vector.map(|vector| vector.cosine(asked))));
        }
        vectors.end_round(readiness.total);
        if !missing.is_empty() && readiness.problem.is_none() {
            let _ = self.wanted.send(missing);
        }
        Compared { likeness, readiness }
    }
}

fn work(source: &Source, shared: &Arc<Shared>, queue: &mpsc::Receiver<Vec<Phrase>>) -> Result<()> {
    let model = Model::load(source)?;
    let model = shared.model.get_or_init(|| model);
    // Only now, since the threads that embed questions were started by `load` and inherit the priority.
    process::lower_priority();
    let mut cache = VectorCache::open(source);
    // The latest wish goes first, so that a new note does not wait for a whole workspace.
    let mut waiting: Vec<Phrase> = Vec::new();
    loop {
        let next = if waiting.is_empty() {
            queue.recv().map_err(|_| mpsc::TryRecvError::Disconnected)
        } else {
            queue.try_recv()
        };
        match next {
            Ok(phrases) => {
                for phrase in phrases {
                    match cache.get(phrase.hash) {
                        Some(vector) => shared.vectors.lock().fill(phrase.hash, vector),
                        None => waiting.push(phrase),
                    }
                }
            }
            Err(mpsc::TryRecvError::Disconnected) => return Ok(()),
            Err(mpsc::TryRecvError::Empty) => {
                let batch = waiting.split_off(waiting.len().saturating_sub(BATCH));
                let texts: Vec<&str> = batch.iter().map(|phrase| &*phrase.text).collect();
                let vectors = model.embed_in_background(&texts)?;
                let made: Vec<_> =
                    batch.iter().zip(vectors).map(|(it, values)| (it.hash, Vector::of(&values))).collect();
                cache.put(&made);
                made.into_iter().for_each(|(hash, vector)| shared.vectors.lock().fill(hash, vector));
            }
        }
    }
}
