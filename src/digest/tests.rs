//! The invariant of this folder, on seeded mixtures of everything that its parts look for.

use super::*;

const PIECES: [&str; 53] = [
    "\n",
    "\n",
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "\r",
    "\x1b[1A",
    "\x1b[K",
    "\x1b[",
    "\x08",
    "é",
    "😀",
    "✓ ",
    "● ",
    "error: ",
    "warning: ",
    "src/a.rs:12:3: ",
    "  --> b.rs:4:1",
    "12 | ",
    "^^^",
    "Traceback (most recent call last):",
    "    at f (c.js:1:2)",
    "3 passed",
    "\n____ test_é ____\n",
    "\n FAIL  a > b\n",
    "\n× b 2ms\n",
    "\n>   ",
    "\nE   ",
    "\nt.py:3: in f\n",
    "\n+ actual - expected\n",
    "\nhelp: ",
    "\n 4 + ",
    "diff --git a/x b/x\n",
    "@@ -1 +1 @@\n",
    "+",
    "-",
    "commit 0123abc\n",
    "<html>",
    "<p>",
    "&#x",
    "{\"a\":",
    "[",
    "1,",
    "]",
    "}",
    "def f():",
    "the ",
    "a/b/c",
    ":",
    "├── ",
    "-rw-r--r-- 1 a b 5 Jan 1 1:1 ",
];

#[test]
fn any_text_gives_the_same_digest_twice_within_its_length_and_budget() {
    let commands = ["", "git diff", "git log", "rg x", "ls -lR", "cat x", "kubectl get pods", "npm i", "pytest"];
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let vocabulary: Vec<&str> = (0..random.usize(2..14)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let output: String = (0..random.usize(1..2500)).map(|_| vocabulary[random.usize(..vocabulary.len())]).collect();
        let hints = Hints {
            command: Some(commands[random.usize(..commands.len())].into()),
            exit_code: Some(random.i32(0..2)),
            query: random.bool().then(|| "the error".into()),
            budget: random.bool().then(|| random.usize(0..600)),
            ..Hints::default()
        };
        let first = digest(&output, &hints);
        assert!(first.text.len() <= output.len().min(hints.room().most), "seed {seed}");
        assert!(first.left_out || first.text == output, "seed {seed}");
        assert_eq!(first.text, digest(&output, &hints).text, "seed {seed}");
    }
}

#[test]
fn a_sieve_keeps_the_same_lines_however_the_stream_is_cut() {
    let line = |n: usize| {
        if n.is_multiple_of(7001) { format!("error: job {n} lost\n  at step {n}\n") } else { format!("row {n}\n") }
    };
    let flood: String = (0..80_000).map(line).collect();
    let sifted = |piece: usize| {
        let mut sieve = Sieve::default();
        flood.as_bytes().chunks(piece).for_each(|bytes| sieve.feed(bytes));
        sieve.finish().into_iter().map(|line| (line.number, line.text.into_owned(), line.repeats)).collect::<Vec<_>>()
    };
    let whole = sifted(usize::MAX);
    assert_eq!(whole, sifted(1013));
    let lines: Vec<&str> = flood.lines().collect();
    assert!(whole.iter().all(|(number, text, _)| lines[number - 1] == text));
    assert_eq!(whole.iter().filter(|(_, text, _)| text.starts_with("error")).count(), 12);
}

#[test]
fn a_sieve_keeps_a_bounded_part_of_a_stream_without_newlines() {
    let mut sieve = Sieve::default();
    for piece in 0..70 {
        // The count of `x` gives each block a shape of its own.
        sieve.feed(["x".repeat(piece), "0".repeat((256 << 10) - piece)].concat().as_bytes());
    }
    assert!(sieve.finish().len() < 65);
}
