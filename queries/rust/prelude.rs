// What the resolver knows of the standard library: just enough to follow a value through it.
// Each type is written as a trait. `Target` is what it dereferences to, and `Iterable` what a loop over it yields.

trait Iterable<T> {
    fn iter(&self) -> Iterator<T>;
    fn iter_mut(&self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
    fn drain(&self) -> Iterator<T>;
    fn retain(&self, f: fn(T));
    fn retain_mut(&self, f: fn(T));
    fn len(&self) -> usize;
    fn is_empty(&self) -> bool;
    fn clear(&self);
    fn extend(&self);
    fn clone(&self) -> Self;
}

trait Iterator<T>: Iterable<T> {
    fn next(&self) -> Option<T>;
    fn peek(&self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn nth(&self) -> Option<T>;
    fn max(self) -> Option<T>;
    fn min(self) -> Option<T>;
    fn find(&self, f: fn(T)) -> Option<T>;
    fn max_by_key(self, f: fn(T)) -> Option<T>;
    fn min_by_key(self, f: fn(T)) -> Option<T>;
    fn find_map<U>(&self, f: fn(T) -> Option<U>) -> Option<U>;
    fn map<U>(self, f: fn(T) -> U) -> Iterator<U>;
    fn filter_map<U>(self, f: fn(T) -> Option<U>) -> Iterator<U>;
    fn flat_map<U>(self, f: fn(T) -> Iterable<U>) -> Iterator<U>;
    fn filter(self, f: fn(T)) -> Iterator<T>;
    fn take_while(self, f: fn(T)) -> Iterator<T>;
    fn skip_while(self, f: fn(T)) -> Iterator<T>;
    fn inspect(self, f: fn(T)) -> Iterator<T>;
    fn for_each(self, f: fn(T));
    fn try_for_each(self, f: fn(T));
    fn any(&self, f: fn(T)) -> bool;
    fn all(&self, f: fn(T)) -> bool;
    fn position(&self, f: fn(T)) -> Option<usize>;
    fn rposition(&self, f: fn(T)) -> Option<usize>;
    fn rfind(&self, f: fn(T)) -> Option<T>;
    fn next_back(&self) -> Option<T>;
    fn max_by(self, f: fn(T, T)) -> Option<T>;
    fn min_by(self, f: fn(T, T)) -> Option<T>;
    fn map_while<U>(self, f: fn(T) -> Option<U>) -> Iterator<U>;
    fn partition(self, f: fn(T)) -> (Vec<T>, Vec<T>);
    fn try_fold<U>(self, start: U, f: fn(U, T)) -> Result<U>;
    fn step_by(self) -> Self;
    fn fold<U>(self, start: U, f: fn(U, T) -> U) -> U;
    fn enumerate(self) -> Iterator<(usize, T)>;
    fn zip<U>(self, other: Iterable<U>) -> Iterator<(T, U)>;
    fn collect<C>(self) -> Vec<T>;
    fn collect_vec(self) -> Vec<T>;
    fn rev(self) -> Self;
    fn skip(self) -> Self;
    fn take(self) -> Self;
    fn chain(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn peekable(self) -> Self;
    fn by_ref(&self) -> Self;
}
type DoubleEndedIterator<T> = Iterator<T>;
type ExactSizeIterator<T> = Iterator<T>;
type IntoIterator<T> = Iterator<T>;
type Iter<T> = Iterator<T>;
type IterMut<T> = Iterator<T>;
type IntoIter<T> = Iterator<T>;

fn zip<T, U>(first: Iterable<T>, second: Iterable<U>) -> Iterator<(T, U)>;
fn once<T>(value: T) -> Iterator<T>;
fn successors<T>(first: Option<T>, next: fn(T)) -> Iterator<T>;

struct Reverse<T>(T);

struct Range<T> {
    start: T,
    end: T,
}

trait Into<T> {
    fn into(self) -> T;
}

trait AsRef<T> {
    fn as_ref(&self) -> T;
}

trait Vec<T>: Iterable<T> {
    fn new() -> Vec<T>;
    fn with_capacity() -> Vec<T>;
    fn push(&self, item: T);
    fn insert(&self);
    fn contains(&self) -> bool;
    fn get(&self) -> Option<T>;
    fn get_mut(&self) -> Option<T>;
    fn first(&self) -> Option<T>;
    fn first_mut(&self) -> Option<T>;
    fn last(&self) -> Option<T>;
    fn last_mut(&self) -> Option<T>;
    fn front(&self) -> Option<T>;
    fn back(&self) -> Option<T>;
    fn peek(&self) -> Option<T>;
    fn pop(&self) -> Option<T>;
    fn pop_front(&self) -> Option<T>;
    fn pop_back(&self) -> Option<T>;
    fn remove(&self) -> T;
    fn swap_remove(&self) -> T;
    fn as_slice(&self) -> Self;
    fn as_ref(&self) -> Self;
    fn to_vec(&self) -> Self;
    fn into_boxed_slice(self) -> Self;
    fn split_off(&self) -> Self;
    fn windows(&self) -> Iterator<Self>;
    fn chunks(&self) -> Iterator<Self>;
    fn sort_by_key(&self, f: fn(T));
    fn sort_by(&self, f: fn(T, T));
    fn sort_unstable_by_key(&self, f: fn(T));
    fn sort_by_cached_key(&self, f: fn(T));
    fn sort_unstable_by(&self, f: fn(T, T));
    fn binary_search_by(&self, f: fn(T));
    fn dedup_by_key(&self, f: fn(T));
    fn split_first(&self) -> Option<(T, Self)>;
    fn split_last(&self) -> Option<(T, Self)>;
    fn split_at(&self) -> (Self, Self);
    fn partition_point(&self, f: fn(T)) -> usize;
}
type VecDeque<T> = Vec<T>;
type BinaryHeap<T> = Vec<T>;
type HashSet<T> = Vec<T>;
type BTreeSet<T> = Vec<T>;
type FxHashSet<T> = Vec<T>;
type IndexSet<T> = Vec<T>;

trait HashMap<K, V>: Iterable<(K, V)> {
    fn new() -> HashMap<K, V>;
    fn get(&self) -> Option<V>;
    fn get_mut(&self) -> Option<V>;
    fn remove(&self) -> Option<V>;
    fn insert(&self) -> Option<V>;
    fn entry(&self) -> MapEntry<V>;
    fn keys(&self) -> Iterator<K>;
    fn values(&self) -> Iterator<V>;
    fn values_mut(&self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
    fn retain(&self, f: fn(K, V));
}
type BTreeMap<K, V> = HashMap<K, V>;
type FxHashMap<K, V> = HashMap<K, V>;
type IndexMap<K, V> = HashMap<K, V>;

trait MapEntry<V> {
    fn or_default(self) -> V;
    fn or_insert(self) -> V;
    fn or_insert_with(self) -> V;
}

fn Some<T>(value: T) -> Option<T>;
fn Ok<T, E>(value: T) -> Result<T, E>;
fn Err<T, E>(error: E) -> Result<T, E>;

trait Unwrap<T>: Iterable<T> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn unwrap_or(self) -> T;
    fn unwrap_or_else(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn as_ref(&self) -> Self;
    fn as_mut(&self) -> Self;
    fn as_deref(&self) -> Self;
    fn as_deref_mut(&self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn or(self) -> Self;
    fn or_else(self) -> Self;
    fn map_or<U>(self, default: U, f: fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: fn(), f: fn(T) -> U) -> U;
    fn context(self) -> Result<T>;
    fn with_context(self) -> Result<T>;
}

trait Option<T>: Unwrap<T> {
    fn take(&self) -> Option<T>;
    fn replace(&self) -> Option<T>;
    fn as_pin_mut(self) -> Option<T>;
    fn insert(&self) -> T;
    fn get_or_insert(&self) -> T;
    fn get_or_insert_with(&self) -> T;
    fn filter(self, f: fn(T)) -> Option<T>;
    fn is_some_and(self, f: fn(T)) -> bool;
    fn is_none_or(self, f: fn(T)) -> bool;
    fn map<U>(self, f: fn(T) -> U) -> Option<U>;
    fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
    fn ok_or(self) -> Result<T>;
    fn ok_or_else(self) -> Result<T>;
    fn is_some(&self) -> bool;
    fn is_none(&self) -> bool;
}

trait Result<T, E>: Unwrap<T> {
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn unwrap_err(self) -> E;
    fn expect_err(self) -> E;
    fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E>;
    fn is_ok(&self) -> bool;
    fn is_err(&self) -> bool;
}

trait Poll<T> {
    fn Ready(value: T) -> Poll<T>;
    fn map<U>(self, f: fn(T) -> U) -> Poll<U>;
    fn is_ready(&self) -> bool;
    fn is_pending(&self) -> bool;
}

trait Future<T> {}

trait Box<T> {
    type Target = T;
    fn new(value: T) -> Box<T>;
    fn pin(value: T) -> Pin<T>;
    fn from_raw(pointer: T) -> Box<T>;
    fn into_raw(this: Box<T>) -> T;
    fn into_inner(this: Box<T>) -> T;
    fn leak(this: Box<T>) -> T;
    fn as_ref(&self) -> T;
    fn as_mut(&self) -> T;
}
type ManuallyDrop<T> = Box<T>;
type Cow<T> = Box<T>;
type LazyLock<T> = Box<T>;
type MutexGuard<T> = Box<T>;
type RwLockReadGuard<T> = Box<T>;
type RwLockWriteGuard<T> = Box<T>;
type Ref<T> = Box<T>;
type RefMut<T> = Box<T>;

trait Arc<T> {
    type Target = T;
    fn new(value: T) -> Arc<T>;
    fn clone(this: Arc<T>) -> Arc<T>;
    fn from_raw(pointer: T) -> Arc<T>;
    fn make_mut(this: Arc<T>) -> T;
    fn downgrade(this: Arc<T>) -> Weak<T>;
    fn as_ref(&self) -> T;
}
type Rc<T> = Arc<T>;

trait Weak<T> {
    fn upgrade(&self) -> Option<Arc<T>>;
}

trait Pin<T> {
    type Target = T;
    fn new(pointer: T) -> Pin<T>;
    fn new_unchecked(pointer: T) -> Pin<T>;
    fn as_ref(&self) -> Pin<T>;
    fn as_mut(&self) -> Pin<T>;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
    fn get_unchecked_mut(self) -> T;
    fn set(&self);
}

trait NonNull<T> {
    fn new(pointer: T) -> Option<NonNull<T>>;
    fn new_unchecked(pointer: T) -> NonNull<T>;
    fn from(reference: T) -> NonNull<T>;
    fn cast<U>(self) -> NonNull<U>;
    fn as_ref(&self) -> T;
    fn as_mut(&self) -> T;
    fn as_ptr(self) -> T;
}

trait Cell<T> {
    fn new(value: T) -> Cell<T>;
    fn get(&self) -> T;
    fn get_mut(&self) -> T;
    fn get_or_init(&self) -> T;
    fn set(&self);
    fn take(&self) -> T;
    fn replace(&self) -> T;
    fn borrow(&self) -> T;
    fn borrow_mut(&self) -> T;
    fn with_borrow<U>(&self, f: fn(T) -> U) -> U;
    fn with_borrow_mut<U>(&self, f: fn(T) -> U) -> U;
    fn try_borrow(&self) -> Result<T>;
    fn try_borrow_mut(&self) -> Result<T>;
    fn into_inner(self) -> T;
}
type RefCell<T> = Cell<T>;
type UnsafeCell<T> = Cell<T>;

trait OnceLock<T> {
    fn get(&self) -> Option<T>;
    fn get_or_init(&self) -> T;
}
type OnceCell<T> = OnceLock<T>;

// The standard locks return a `Result`, and those of other crates the guard itself. This stands for both.
trait Guard<T> {
    type Target = T;
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or_else(self) -> T;
    fn map_err(self) -> Result<T>;
}

trait Mutex<T> {
    fn new(value: T) -> Mutex<T>;
    fn lock(&self) -> Guard<T>;
    fn read(&self) -> Guard<T>;
    fn write(&self) -> Guard<T>;
    fn get_mut(&self) -> Guard<T>;
    fn into_inner(self) -> Guard<T>;
    fn try_lock(&self) -> Option<T>;
}
type RwLock<T> = Mutex<T>;

// What any type may have without a visible `impl`: derived methods, and those of pin projection and `thread_local!`.
trait Base {
    fn project(self) -> Self;
    fn project_ref(self) -> Self;
    fn clone(&self) -> Self;
    fn to_owned(&self) -> Self;
    fn default() -> Self;
    fn with<U>(&self, f: fn(Self) -> U) -> U;
    fn try_with<U>(&self, f: fn(Self) -> U) -> Result<U>;
    fn downcast_ref<T>(&self) -> Option<T>;
    fn downcast_mut<T>(&self) -> Option<T>;
}

mod mem {
    pub fn take<T>(place: T) -> T;
    pub fn replace<T>(place: T, value: T) -> T;
}

macro_rules! assert { () => {}; }
macro_rules! assert_eq { () => {}; }
macro_rules! assert_ne { () => {}; }
macro_rules! debug_assert { () => {}; }
macro_rules! debug_assert_eq { () => {}; }
macro_rules! eprintln { () => {}; }
macro_rules! format { () => {}; }
macro_rules! matches { () => {}; }
macro_rules! panic { () => {}; }
macro_rules! println { () => {}; }
macro_rules! unreachable { () => {}; }
macro_rules! vec { () => {}; }
macro_rules! write { () => {}; }
macro_rules! writeln { () => {}; }
