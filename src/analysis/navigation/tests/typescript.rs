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
