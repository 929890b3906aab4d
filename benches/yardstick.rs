//! What the benchmarks compare with, measured without any of parsimon's code.
//!
//! `yardstick parse FILE` prints the median milliseconds of a bare tree-sitter parse of a Python or Rust file.
//! `yardstick tokens` prints the o200k tokens of standard input.

use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [command] if command == "tokens" => {
            println!("{}", bpe_openai::o200k_base().count(std::io::read_to_string(std::io::stdin())?.as_str()));
        }
        [command, path] if command == "parse" => {
            let grammar = if path.ends_with(".py") { tree_sitter_python::LANGUAGE } else { tree_sitter_rust::LANGUAGE };
            let (mut parser, text) = (tree_sitter::Parser::new(), std::fs::read(path)?);
            parser.set_language(&grammar.into())?;
            let mut times = [(); 31].map(|()| {
                let started = Instant::now();
                let _tree = parser.parse(&text, None);
                started.elapsed()
            });
            times.sort();
            println!("{}", times[15].as_secs_f64() * 1000.0);
        }
        _ => return Err("usage: yardstick parse FILE | yardstick tokens".into()),
    }
    Ok(())
}
