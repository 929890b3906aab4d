//! Rust.

use super::check;

#[test]
fn modules_and_crates() {
    check(
        r#"
//- Cargo.toml
[workspace]
//- core/Cargo.toml
[package]
name = "my-core"
//- core/src/lib.rs
cfg_net! { pub mod net; }
pub use net::tcp::{self, Socket as Stream};
#[path = "odd/place.rs"]
mod moved;
fn «helper»helper() { moved::‹moved›there() }
//- core/src/odd/place.rs
pub fn «moved»there() {}
//- core/src/net.rs
pub mod tcp;
//- core/src/net/tcp.rs
pub struct «socket»Socket;
pub fn «open»open() { super::super::‹helper›helper(); crate::‹helper›helper() }
mod tests {
    use super::*;
    fn t() { assert_eq!(‹open›open(), 1); }
}
//- app/Cargo.toml
[package]
name = "app"
//- app/src/main.rs
use my_core::{‹socket›Stream, tcp};
use std::fs::File;
fn main() { tcp::‹open›open(); File::‹›open(); let s: ‹socket›Stream; }
"#,
    );
}

#[test]
fn shadowing_and_patterns() {
    check(
        r#"
//- src/lib.rs
const «limit»LIMIT: u8 = 1;
struct P { «field»x: u8 }
fn f(«parameter»x: u8, p: P) {
    let «first»x = ‹parameter›x;
    let P { ‹field›x: «y»y } = p;
    match ‹first›x { ‹limit›LIMIT => ‹y›y, «arm»x => ‹arm›x };
    ‹first›x;
}
"#,
    );
}

#[test]
fn receivers() {
    check(
        r#"
//- src/lib.rs
mod more;
use std::sync::{Arc, Mutex};
pub struct Job { «field»run: u8 }
impl Job {
    fn new() -> Result<Self, ()> { todo!() }
    fn «run»run(&self) { self.‹field›run; self.‹stop›stop() }
}
struct Other;
impl Other { fn «other»run(&self) {} }
enum Task { One(Job), Two { other: Other } }
struct Wrapper(Job);
impl std::ops::Deref for Wrapper { type Target = Job; }
async fn load() -> Option<Box<Job>> { None }
async fn f(jobs: Arc<Mutex<Vec<Job>>>, task: Task, wrapper: Wrapper, fixed: Box<[Job]>) {
    Job::new()?.‹run›run();
    jobs.clone().lock().unwrap().iter().for_each(|job| job.‹run›run());
    if let Some(job) = load().await { job.‹run›run() }
    match task { Task::One(job) => job.‹run›run(), Task::Two { other } => other.‹other›run() }
    wrapper.‹run›run();
    wrapper.0.‹run›run();
    fixed[0].‹run›run();
    for job in &fixed[1..] { job.‹run›run() }
    Arc::new(Other).‹other›run();
    String::new().‹›run();
}
//- src/more.rs
impl crate::Job { pub fn «stop»stop(&self) {} }
"#,
    );
}

#[test]
fn traits() {
    check(
        r#"
//- src/lib.rs
trait Read { fn «read»read(&self); fn «twice»twice(&self) { self.‹read›read() } }
trait ReadExt: Read { fn «all»all(&self) {} }
impl<R: Read> ReadExt for R {}
struct File;
impl Read for File { fn «file»read(&self) {} }
fn f<A, B: Read>(a: A, b: B, c: &dyn Read, file: File) where A: Read {
    a.‹read›read();
    b.‹twice›twice();
    c.‹read›read();
    file.‹file›read();
    file.‹twice›twice();
    file.‹all›all();
}
"#,
    );
}

#[test]
fn a_usual_build_is_preferred() {
    check(
        r#"
//- src/lib.rs
macro_rules! «without»without_net { ($($item:item)*) => { $( #[cfg(not(feature = "net"))] $item )* } }
#[cfg(windows)]
fn open() {}
#[cfg(unix)]
fn «unix»open() {}
‹without›without_net! { fn dial() {} }
with_net! { fn «net»dial() {} }
fn f() { ‹unix~›open(); ‹net~›dial(); }
"#,
    );
}

#[test]
fn an_import_of_a_type_with_impl_blocks_is_exact() {
    check(
        r#"
//- src/lib.rs
mod a { pub struct «key»Key; impl Key {} }
use a::‹key›Key;
fn f(ready: std::task::Poll<a::Key>) { assert_send!(a::‹key›Key<u8>: Send); }
"#,
    );
}

#[test]
fn twin_declarations_of_one_module_leave_no_doubt() {
    check(
        r#"
//- src/lib.rs
#[cfg(feature = "net")]
pub mod net;
#[cfg(not(feature = "net"))]
mod net;
fn f() { net::‹dial›dial() }
//- src/net.rs
pub fn «dial»dial() {}
"#,
    );
}

#[test]
fn a_wildcard_in_a_block_holds_there_alone() {
    check(
        r#"
//- Cargo.toml
[package]
name = "a"
//- src/lib.rs
struct «struct»Open;
enum Door { «door»Open }
enum Shop { «shop»Open, «shut»Shut }
impl Door {
    fn f() { use self::Door::*; ‹door›Open; }
    fn g() { use Door::*; { use Shop::*; ‹shop›Open; } ‹door›Open; ‹›Shut; }
    fn h() { use Shop::*; use std::cmp::Ordering::*; ‹shut›Shut; }
}
fn outside() { ‹struct›Open; }
"#,
    );
}

#[test]
fn types_flow_through_patterns_macros_and_aliases() {
    check(
        r#"
//- Cargo.toml
[package]
name = "a"
//- src/lib.rs
use alloc::{vec, vec::Vec};
struct Item;
impl Item { fn «use»run(&self) {} }
struct Other;
impl Other { fn run(&self) {} }
struct Holder<T> { items: Vec<T>, «hook»hook: fn() }
type Shelf = Holder<Item>;
impl Shelf { fn «aliased»aliased(&self) {} }
impl Default for Item { fn «default»default() -> Item { Item } }
struct Items;
impl Iterator for Items { type Item = Item; }
bitflags::bitflags! {
    pub struct «flags»Flags: u8 {
        /// The first; a const {}.
        const «first»FIRST = 1;
    }
}
fn f(shelf: Shelf, maybe: Option<Item>, given: impl Into<Item>) -> Item {
    let Holder { ref items, .. } = shelf;
    items[0].‹use›run();
    shelf.‹aliased›aliased();
    (shelf.‹hook›hook)();
    let all: Vec<_> = Items.filter(|item| item.‹use›run()).collect();
    all[0].‹use›run();
    assert!(matches!(maybe, Some(«bound»item) if ‹bound›item.‹use›run(),));
    given.into().‹use›run();
    thread_local! { static CURRENT: Mutex<Item> = make(); }
    CURRENT.with(|current| match current.lock() { Ok(item) => item.‹use›run(), _ => {} });
    ‹flags›Flags::‹first›FIRST;
    Default::‹default›default()
}
"#,
    );
}

#[test]
fn items_that_a_macro_names_and_the_ends_of_a_list() {
    check(
        r#"
//- Cargo.toml
[package]
name = "a"
//- src/lib.rs
mod routing {
    macro_rules! handler { ($name:ident, $verb:ident) => { pub fn $name() { $verb } } }
    macro_rules! traits { ($name:ident) => { impl Clone for $name {} } }
    handler!(
        /// Reads.
        «get»get, GET
    );
    traits!(String);
    pub struct «message»Message;
}
mod user {
    use crate::routing::{self as renamed, *};
    use outside::{self as theirs};
    struct Own;
    fn f(_: ‹›String) { ‹get›get(); renamed::‹message›Message; theirs::‹›Own; }
}
"#,
    );
}

#[test]
fn modules_of_tests_and_macros_of_other_crates() {
    check(
        r#"
//- view/Cargo.toml
[package]
name = "view"
//- view/src/lib.rs
#[macro_export]
macro_rules! «current»current { () => {} }
macro_rules! hidden { () => {} }
//- term/Cargo.toml
[package]
name = "term"
//- term/src/lib.rs
struct Document { path: u8 }
impl Document { fn «path»path(&self) {} }
fn f() { ‹current~›current!(); ‹›hidden!(); take(Document::‹path›path); }
//- term/tests/integration.rs
mod test { mod helpers; use self::helpers::*; mod moves; }
//- term/tests/test/helpers.rs
pub fn «check»check() {}
//- term/tests/test/moves.rs
use super::*;
fn f() { ‹check›check(); }
"#,
    );
}
