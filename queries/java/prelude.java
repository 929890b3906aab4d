// What the resolver knows of the standard library: just enough to follow a value through it.
// `Iterable` is what a loop yields.

interface Runnable { void run(); }
interface Callable<T> { T call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Predicate<T> { boolean test(T value); }
interface BiPredicate<T, U> { boolean test(T first, U second); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface Comparator<T> { int compare(T first, T second); }

class Base { String toString(); boolean equals(Object other); int hashCode(); Class getClass(); }
class Array<T> { int length; }
class String { int length(); boolean isEmpty(); String trim(); String toString(); boolean equals(Object other); int hashCode(); String format(); }
class Throwable { String getMessage(); Throwable getCause(); }
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IOException extends Exception {}
class Objects { <T> T requireNonNull(T value); <T> T requireNonNull(T value, String message); }

interface Iterator<T> { T next(); boolean hasNext(); }
interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> action); }

interface Collection<T> extends Iterable<T> {
  Stream<T> stream();
  boolean add(T item);
  boolean contains(Object item);
  boolean removeIf(Predicate<T> test);
  int size();
  void clear();
  Collection<T> of(T... items);
  Collection<T> copyOf(Collection<T> items);
  T get(int index);
  T remove();
  T getFirst();
  T getLast();
  T first();
  T last();
  T peek();
  T poll();
  T pop();
  T take();
  T peekFirst();
  T peekLast();
  T pollFirst();
  T pollLast();
  T removeFirst();
  T removeLast();
  void sort(Comparator<T> order);
}
interface List<T> extends Collection<T> { List<T> of(T... items); List<T> subList(int from, int to); }
interface Set<T> extends Collection<T> {}
interface Queue<T> extends Collection<T> {}
interface Deque<T> extends Queue<T> {}
interface BlockingQueue<T> extends Queue<T> {}
class ArrayList<T> implements List<T> { ArrayList(Collection<T> items) {} }
class LinkedList<T> implements List<T>, Deque<T> {}
class CopyOnWriteArrayList<T> implements List<T> {}
class HashSet<T> implements Set<T> {}
class LinkedHashSet<T> implements Set<T> {}
class TreeSet<T> implements Set<T> {}
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class ConcurrentLinkedQueue<T> implements Queue<T> {}
class ConcurrentLinkedDeque<T> implements Deque<T> {}
class LinkedBlockingQueue<T> implements BlockingQueue<T> {}
class Arrays { <T> List<T> asList(T... items); <T> Stream<T> stream(T[] items); }

interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); }
  V get(Object key);
  V getOrDefault(Object key, V fallback);
  V put(K key, V value);
  V putIfAbsent(K key, V value);
  V remove(Object key);
  V computeIfAbsent(K key, Function<K, V> make);
  V compute(K key, BiFunction<K, V, V> make);
  Set<K> keySet();
  Collection<V> values();
  Set<Entry<K, V>> entrySet();
  void forEach(BiConsumer<K, V> action);
}
interface Entry<K, V> extends Map.Entry<K, V> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements Map<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}

interface Stream<T> {
  Stream<T> of(T... items);
  Stream<T> filter(Predicate<T> test);
  Stream<T> peek(Consumer<T> action);
  Stream<T> sorted();
  Stream<T> distinct();
  Stream<T> limit(long count);
  <R> Stream<R> map(Function<T, R> change);
  <R> Stream<R> flatMap(Function<T, Stream<R>> change);
  void mapToInt(Consumer<T> change);
  void mapToLong(Consumer<T> change);
  void forEach(Consumer<T> action);
  boolean anyMatch(Predicate<T> test);
  boolean allMatch(Predicate<T> test);
  boolean noneMatch(Predicate<T> test);
  Optional<T> findFirst();
  Optional<T> findAny();
  List<T> toList();
}

class Optional<T> {
  Optional<T> of(T value);
  Optional<T> ofNullable(T value);
  T get();
  T orElse(T other);
  T orElseGet(Supplier<T> other);
  T orElseThrow();
  Optional<T> filter(Predicate<T> test);
  <R> Optional<R> map(Function<T, R> change);
  <R> Optional<R> flatMap(Function<T, Optional<R>> change);
  void ifPresent(Consumer<T> action);
}

class Reference<T> { T get(); T getAndSet(T value); void set(T value); }
class AtomicReference<T> extends Reference<T> {}
class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
class ThreadLocal<T> extends Reference<T> {}

interface Future<T> { T get(); }
interface CompletionStage<T> {
  <R> CompletableFuture<R> thenApply(Function<T, R> change);
  <R> CompletableFuture<R> thenApplyAsync(Function<T, R> change);
  <R> CompletableFuture<R> thenCompose(Function<T, CompletionStage<R>> change);
  <R> CompletableFuture<R> thenComposeAsync(Function<T, CompletionStage<R>> change);
  <R> CompletableFuture<R> handle(BiFunction<T, Throwable, R> change);
  <R> CompletableFuture<R> handleAsync(BiFunction<T, Throwable, R> change);
  CompletableFuture<Void> thenAccept(Consumer<T> action);
  CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
  CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> action);
  CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
  CompletableFuture<T> toCompletableFuture();
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
  CompletableFuture<T> completedFuture(T value);
  T join();
  T getNow(T fallback);
}
