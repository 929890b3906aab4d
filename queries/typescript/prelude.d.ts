// What the resolver knows of the standard library: just enough to follow a value through it.
// `Iterable` is what a loop yields. A member without a result only says that the name is a standard one.

interface Iterable<T> {}

interface IteratorResult<T> {
  value: T;
  done: boolean;
}

interface Iterator<T> extends Iterable<T> {
  next(): IteratorResult<T>;
}

interface string {
  split(): string[];
  trim(): string;
  toLowerCase(): string;
  toUpperCase(): string;
  replace(): string;
  replaceAll(): string;
  substring(): string;
  startsWith(): boolean;
  endsWith(): boolean;
  match();
}

interface RegExp {
  test(): boolean;
  exec();
}

interface EventTarget {
  addEventListener();
  removeEventListener();
}

interface ArrayBufferView {
  buffer;
  byteLength;
}

declare class Array<T> implements Iterable<T> {
  length: number;
  from<U>(items: Iterable<U>): U[];
  at(): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  find(f: (item: T) => unknown): T;
  findLast(f: (item: T) => unknown): T;
  findIndex(f: (item: T) => unknown): number;
  filter(f: (item: T) => unknown): T[];
  some(f: (item: T) => unknown): boolean;
  every(f: (item: T) => unknown): boolean;
  forEach(f: (item: T) => unknown): void;
  map<U>(f: (item: T) => U): U[];
  flatMap<U>(f: (item: T) => U[]): U[];
  reduce<U>(f: (sum: U, item: T) => U, start: U): U;
  sort(f: (a: T, b: T) => number): T[];
  slice(): T[];
  splice(): T[];
  concat(): T[];
  reverse(): T[];
  toSorted(f: (a: T, b: T) => number): T[];
  toReversed(): T[];
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
  indexOf(): number;
  includes(): boolean;
  join(): string;
}

declare class Set<T> implements Iterable<T> {
  size: number;
  add(item: T): Set<T>;
  has(): boolean;
  delete(): boolean;
  values(): Iterator<T>;
  forEach(f: (item: T) => unknown): void;
}

declare class Map<K, V> implements Iterable<[K, V]> {
  get(): V;
  set(key: K, value: V): Map<K, V>;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
  forEach(f: (value: V, key: K) => unknown): void;
}

declare class Promise<T> {
  resolve<U>(value: U): Promise<U>;
  all<U>(values: Iterable<Promise<U>>): Promise<U[]>;
  then<U>(f: (value: T) => U): Promise<U>;
  catch(): Promise<T>;
  finally(): Promise<T>;
}

declare class Object {
  values<V>(object: Record<string, V>): V[];
  entries<V>(object: Record<string, V>): [string, V][];
  freeze<T>(object: T): T;
  assign<T, U>(target: T, source: U): T & U;
  toString(): string;
  constructor;
  call();
  apply();
  bind();
}

interface Record<K, V> {
  [key: string]: V;
}

type ReadonlyArray<T> = T[];
type ArrayLike<T> = T[];
type ReadonlySet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
type WeakMap<K, V> = Map<K, V>;
type WeakSet<T> = Set<T>;
type IterableIterator<T> = Iterator<T>;
type AsyncIterableIterator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type Generator<T> = Iterator<T>;
type AsyncGenerator<T> = Iterable<T>;
type PromiseLike<T> = Promise<T>;
type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type Pick<T> = T;
type Omit<T> = T;
type Exclude<T> = T;
type Extract<T> = T;
type NoInfer<T> = T;
type InstanceType<T> = T;
