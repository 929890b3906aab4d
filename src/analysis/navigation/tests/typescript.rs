//! TypeScript and JavaScript.

use super::check;

#[test]
fn reexports_and_configured_paths() {
    check(
        r#"
//- tsconfig.json
{ "extends": "./base.json" } // comment
//- base.json
{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["src/*"] } } }
//- src/lib/impl.ts
export default class «foo»Thing {}
export function «make»make() {}
function hidden() {}
//- src/lib/index.ts
export { default as Foo } from './impl.js';
export * from './impl';
//- src/lib/near.ts
import { Foo } from './';
import Renamed from './impl';
new ‹foo›Foo(), new ‹foo›Renamed();
//- src/app.tsx
import * as lib from '@/lib';
import { make } from 'outside';
lib.‹make›make(), ‹›make(), lib.‹›hidden(), <lib.‹foo›Foo />;
"#,
    );
}

#[test]
fn workspace_packages() {
    check(
        r#"
//- packages/ui/package.json
{ "name": "@org/ui", "exports": { ".": { "import": "./dist/index.js" }, "./icons/*": "./dist/icons/*.js" } }
//- packages/ui/src/index.ts
export const «button»button = () => 1;
//- packages/ui/src/icons/star.ts
export const «star»star = 1;
//- app/main.ts
import { button } from '@org/ui';
import { star } from '@org/ui/icons/star';
‹button›button(‹star›star);
"#,
    );
}

#[test]
fn commonjs() {
    check(
        r#"
//- a.js
function «one»one() {}
module.exports = { one, «two»two() {} };
//- b.js
exports.«three»three = function () {};
exports.‹three›three(), module.exports.‹three›three();
//- c.js
class «c»C { constructor() { this.«size»size = 1; } }
module.exports = C;
//- main.js
const { one } = require('./a');
const a = require('./a'), Made = require('./c');
‹one›one(), a.‹two›two(), require('./b').‹three›three(), new ‹c›Made().‹size›size;
"#,
    );
}

#[test]
fn receivers_and_callbacks() {
    check(
        r#"
//- a.ts
interface Sink<T> { «next»next(value: T): void }
class Item { «use»use() {} }
class Box<T> {
  constructor(public «held»held: T) {}
  each(f: (item: T) => void): this { return this; }
  wrap() { return { get: () => this.‹held›held }; }
}
type Options = { «sink»sink?: Sink<Item> };
function run(options: Options) {}
async function f(boxes: Box<Item>[], later: Promise<Item>, { sink }: Options) {
  for (const box of boxes) box.each((item) => item.‹use›use()).‹held›held.‹use›use();
  (await later).‹use›use();
  new Box(new Item()).held.‹use›use();
  1 - sink!.‹next›next(null);
  run({ ‹sink›sink: { next: (item) => item.‹use›use() } });
}
function g(this: Item) { this.‹use›use(); }
"#,
    );
}

#[test]
fn overloads_and_namespaces() {
    check(
        r#"
//- a.ts
function pick(a: string): string;
function pick(a: number): number;
function «pick»pick(a: any) { return a; }
interface «type»Shape {}
const «value»Shape = 1;
let s: ‹type›Shape = ‹pick›pick(‹value›Shape);
"#,
    );
}

#[test]
fn ambient_names_typeof_and_returned_closures() {
    check(
        r#"
//- types/global.d.ts
interface «global»Session { «user»user: string }
//- types/module.d.ts
export interface Session { user: string }
//- a.ts
class A { «run»run() {} }
let run: typeof A.prototype.‹run›run;
function f(): (session: ‹global›Session) => void { return (session) => session.‹user›user; }
function g(x: unknown) { return x instanceof A && x.‹run›run(); }
"#,
    );
}

#[test]
fn explicit_type_arguments() {
    check(
        r#"
//- a.ts
interface User { «name»name: string }
declare function load<T>(url: string): Promise<T>;
async function f() { return (await load<User>('')).‹name›name; }
"#,
    );
}

#[test]
fn type_arguments_reach_bases_object_types_and_lookups() {
    check(
        r#"
//- a.ts
class Item { «use»use() {} }
class Other { use() {} }
class Base<T> { held!: T }
class Derived extends Base<Item> { f() { this.held.‹use›use(); } }
type Boxed<T> = { value: T };
type Plain<T> = { [K in keyof T]: T[K] };
interface Props { «item»item: Item }
function wrap<T>(value: T) { return { value }; }
function make() { return new Item(); }
function f(a: Boxed<Item>, b: Props['‹item›item'], c: ReturnType<typeof make>, d: Plain<Props>, e: Record<string, Item>) {
  a.value.‹use›use(), b.‹use›use(), c.‹use›use(), d['‹item›item'].‹use›use(), e.any.‹use›use();
  wrap(b).value.‹use›use();
  using «r»resource = make();
  ‹r›resource.‹use›use();
}
type Inner<T> = T extends { a: infer «u»U } ? ‹u›U : never;
interface Handler { handle(item: Item): void }
const handler: Handler = { handle(item) { item.‹use›use(); } };
type Part = Pick<Props, 'other' | '‹item›item'>;
type Word = '‹›item';
class Hidden { [secret]: Item; f(x) { this[secret].‹use›use(), (<Item>x).‹use›use(); } }
declare function inject<T>(token: string | { new (): T }): T;
inject(Item).‹use›use();
function build(«class»Class: new () => Item) { return new ‹class›Class(); }
"#,
    );
}

#[test]
fn tests_narrow_unions() {
    check(
        r#"
//- a.ts
interface Circle { kind: 'circle'; «circle»size: number }
interface Square { kind: "square"; «square»size: number }
type Shape = Circle | Square;
function isSquare(value: unknown): value is Square { return true; }
function isLarge(value: Shape): boolean { return true; }
function f(shape: Shape, holder: { shape: Shape }, other: Shape) {
  if (isSquare(shape) && isLarge(shape)) shape.‹square›size;
  if (isLarge(shape)) shape.‹circle~›size;
  if (isSquare(shape) || isLarge(shape)) shape.‹circle~›size;
  if (holder.shape.kind === 'square') holder.shape.‹square›size; else holder.shape.‹circle›size;
  switch (shape.kind) { case 'circle': return shape.‹circle›size; case 'square': return shape.‹square›size; }
  switch (shape.kind) { case 'circle': case 'square': shape.‹circle~›size; }
  if (!isSquare(shape)) { return; }
  shape.‹square›size;
  shape = other;
  shape.‹circle~›size;
}
"#,
    );
}

#[test]
fn generic_call_signatures_without_semicolons() {
    check(
        r#"
//- a.ts
interface Factory {
    <T>(value: T): T
    // With a name.
    <«t»T extends object>(name: string, value: ‹t›T): T
}
function «after»after() {}
‹after›after()
"#,
    );
}

#[test]
fn javascript_defaults_and_static_assignments() {
    check(
        r#"
//- thing.js
export default class «thing»Thing { static «static»use() {} «use»use() {} }
Thing.«limit»LIMIT = 1;
Thing.prototype.«flag»isThing = true;
//- index.js
export { default as Thing } from './thing.js';
//- main.js
import { Thing } from './index.js';
import { default as Same } from './thing.js';
‹thing›Thing.‹limit›LIMIT = Thing.‹static›use();
new ‹thing›Same().‹flag›isThing;
function f(thing = new Thing()) { thing.‹use~›use(); }
"#,
    );
}

#[test]
fn jsdoc_gives_types() {
    check(
        r#"
//- item.js
class «item»Item { «use»use() {} }
/**
 * @typedef {object} «options»Options
 * @property {Item[]} «items»items
 * @property {{ «inner»inner: Item }} [nested]
 */
module.exports = Item;
//- other.js
class Other { use() {} }
//- main.js
/** @typedef {import("./item")} Item */
/** @import { Options } from "./item" */
/**
 * @callback Visit
 * @param {Item} item
 */
/**
 * @template T
 */
class Box {
  /** @param {T} held */
  constructor(held) {
    /** @type {T} */
    this.«held»held = held;
  }
}
/** @extends {Box<Item>} */
class Crate extends Box { reset() { this.‹held›held = null; this.‹held›held.‹use›use(); } }
/**
 * @param {Map<string,
 *   ‹item›Item> | null} ‹map›map Mail x@param.org about it.
 * @param {‹options›Options} options
 * @param {object} ‹more›more
 * @param {Item} [‹more›more.«part»part]
 * @param {function(Item): void} first
 * @returns {import("./item").Options}
 */
const load = («map»map, { nested }, «more»more, first) => map.get("").‹use›use() + more.‹part›part.‹use›use() + nested.‹inner›inner.‹use›use();
load(null, {}, {}, (item) => item.‹use›use()).‹items›items[0].‹use›use();
/** @type {Visit} */
const visit = (item) => item.‹use›use();
/** @param {{ broken: } value */
function cast(value) { return /** @type {Item} */ (value).‹use›use(); }
"#,
    );
}

#[test]
fn objects_and_functions_get_members_by_assignment() {
    check(
        r#"
//- app.js
var app = exports = module.exports = {};
app.«set»set = function set() {};
app.init = function () { this.‹set›set(); this.«cache»cache = {}; app.‹cache›cache; };
var res = Object.create(base);
res.«send»send = function () { return this.‹send›send(); };
//- view.js
function View() { this.«root»root = 1; }
View.prototype.«lookup»lookup = function () { return this.‹root›root + this.‹lookup›lookup(); };
exports = module.exports = View;
exports.«extra»extra = function () {};
//- main.js
const View = require('./view');
new View().‹root›root, View.‹extra›extra();
//- other.js
/** @param {View} view */
function show(view) { view.‹lookup~›lookup(); }
//- menu.tsx
export const Menu = () => null;
Menu.«item»Item = () => null;
<Menu.‹item›Item />;
"#,
    );
}

#[test]
fn additions_to_the_platform() {
    check(
        r#"
//- global.d.ts
interface CanvasRenderingContext2D { «round»roundRect(): void }
//- a.ts
export class Shape { translate() {} }
declare global { interface Window { «debug»debug: boolean } }
//- b.ts
export function f(context: CanvasRenderingContext2D) {
  context.‹round›roundRect(), context.‹›translate(), window.‹debug›debug, window.‹›translate();
}
"#,
    );
}
