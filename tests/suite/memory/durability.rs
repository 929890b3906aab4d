//! No acknowledged note is lost, and a damaged store is kept. `benches/memory.py` has the longer run.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use super::{project, save, texts};
use crate::support::Sandbox;

#[test]
fn eight_writers_and_kills_lose_no_acknowledged_note() {
    let sandbox = project();
    let write = |writer: u64| {
        let (mut random, mut acknowledged, mut usual) = (fastrand::Rng::with_seed(writer), Vec::new(), None);
        for number in 0..8 {
            let (text, started) = (format!("writer {writer} wrote note {number}"), Instant::now());
            let mut command = sandbox.command(&["memory", "save", &text]);
            let mut child = command.env("PARSIMON_NO_DAEMON", "1").stdout(Stdio::piped()).spawn().unwrap();
            let doomed = usual.filter(|_| number % 2 == 1);
            if let Some(usual) = doomed {
                std::thread::sleep(usual * random.u32(..100) / 100);
                child.kill().unwrap();
            }
            let is_saved = child.wait_with_output().unwrap().stdout.starts_with(b"saved");
            assert!(is_saved || doomed.is_some());
            usual = Some(started.elapsed());
            acknowledged.extend(is_saved.then_some(text));
        }
        acknowledged
    };
    let acknowledged: Vec<String> = std::thread::scope(|scope| {
        let writers: Vec<_> = (0..8).map(|writer| scope.spawn(move || write(writer))).collect();
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    let stored = texts(&sandbox, &["list"]);
    assert!(acknowledged.iter().all(|text| stored.contains(text)), "{acknowledged:?} {stored:?}");
}

fn store(sandbox: &Sandbox) -> PathBuf {
    let files = std::fs::read_dir(sandbox.parsimon_home().join("state/memory")).unwrap();
    files.map(|file| file.unwrap().path()).find(|path| path.extension().is_some_and(|it| it == "db")).unwrap()
}

#[test]
fn a_damaged_or_newer_store_is_reported_and_kept() {
    let sandbox = project();
    save(&sandbox, &["Worth keeping", "--about", "send"]);
    let (path, sound) = (store(&sandbox), std::fs::read(store(&sandbox)).unwrap());
    let mut newer = sound.clone();
    // The last byte of SQLite's `user_version`.
    newer[63] = 99;
    let cases = [
        (b"junk".repeat(500), "damaged"),
        (sound[..5000].to_vec(), "damaged"),
        (Vec::new(), "damaged"),
        (newer, "upgrade"),
    ];
    for (bytes, cause) in cases {
        std::fs::write(&path, &bytes).unwrap();
        for args in [&["memory", "list"][..], &["memory", "save", "More"]] {
            let refused = sandbox.run(args);
            assert!(refused.status == 1 && refused.stderr.contains(cause), "{refused:?}");
        }
        let read = sandbox.ok(&["read", "send"]);
        assert!(read.contains("socket.write") && read.contains("notes are unavailable"), "{read}");
        assert!(std::fs::read(&path).unwrap() == bytes);
    }
    std::fs::write(&path, sound).unwrap();
    assert_eq!(texts(&sandbox, &["list"]), ["Worth keeping"]);
}
