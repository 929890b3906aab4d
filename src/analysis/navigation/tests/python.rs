//! Python.

use super::check;

#[test]
fn aliases_and_reexports_ignore_a_namesake() {
    check(
        r#"
//- src/app/__init__.py
from .wire import *
//- src/app/wire.py
def «wire»decode(raw): ...
//- src/app/audio.py
def «audio»decode(raw): ...
//- tests/test_it.py
import app.audio
from app import decode as unpack, audio
from json import decode
‹wire›unpack(b"")
app.audio.‹audio›decode(b"")
audio.‹audio›decode(b"")
‹›decode(b"")
"#,
    );
}

#[test]
fn import_cycles_end() {
    check(
        r#"
//- a.py
from b import *
from b import loop
def «f»f(): ...
//- b.py
from a import *
from a import loop
‹f›f()
‹›loop()
‹›missing()
"#,
    );
}

#[test]
fn scopes() {
    check(
        r#"
//- a.py
«global»x = 1
class A:
    «field»x = 2
    y = ‹field›x
    def m(self, «parameter»p=‹field›x):
        return ‹global›x, ‹parameter›p, [‹item›x for «item»x in p]
def f():
    global x
    ‹global›x = 3
    «local»z = 1
    ‹local›z = 2
    return lambda: ‹local›z
A().m(‹parameter›p=1)
"#,
    );
}

#[test]
fn receivers() {
    check(
        r#"
//- a.py
from typing import Optional
class Engine:
    def «start»start(self): ...
    def __enter__(self): return self
class Other:
    def «other»start(self): ...
class Car:
    def __init__(self, spare: "Engine"):
        self.«engine»engine = Engine()
        self.spare = spare
    @property
    def main(self): return self.‹engine›engine
    @classmethod
    def build(cls): return cls(None)
    async def fetch(self) -> Optional[Engine]: ...
async def f(car: Car, all: dict[str, list[Engine]], anything):
    car.engine.‹start›start()
    car.spare.‹start›start()
    Car.build().main.‹start›start()
    (await car.fetch()).‹start›start()
    for name, engines in all.items():
        engines[0].‹start›start()
    with Engine() as engine:
        engine.‹start›start()
    if isinstance(anything, Other):
        anything.‹other›start()
"#,
    );
}

#[test]
fn the_only_candidate_is_only_possible() {
    check(
        r#"
//- double.py
class FakeLog:
    def «info»info(self): ...
    def append(self): ...
//- a.py
import logging
def f(log):
    log.‹info?›info()
    logging.‹›info()
    logging.getLogger().‹›info()
    log.‹›append()
"#,
    );
}

#[test]
fn method_resolution_order() {
    check(
        r#"
//- a.py
class Base:
    def «base»run(self): ...
    @property
    def «size»size(self): ...
    @size.setter
    def size(self, value): ...
class Left(Base): ...
class Right(Base):
    def «right»run(self): super().‹base›run()
class Both(Left, Right):
    def f(self):
        self.‹size›size = 1
        self.‹right›run()
"#,
    );
}

#[test]
fn context_managers_and_growing_types() {
    check(
        r#"
//- a.py
from contextlib import contextmanager
class Link:
    async def __aenter__(self) -> Self: ...
    def «send»send(self): ...
@contextmanager
def linked(): yield Link()
async def f():
    async with Link() as a, linked() as b:
        a.‹send›send(), b.‹send›send()
    grown = Link()
    grown = (grown, grown)
    grown.‹send›send()
"#,
    );
}

#[test]
fn classes_as_values_and_copied_containers() {
    check(
        r#"
//- a.py
class Job:
    def «run»run(self): ...
def f(kind: type[Job], jobs: dict[str, Job]):
    kind().‹run›run()
    list(jobs.values())[0].‹run›run()
"#,
    );
}

#[test]
fn type_variables_and_descriptors() {
    check(
        r#"
//- variables.py
from typing import TypeVar
V = TypeVar("V")
//- a.py
from typing import Callable, Generic, TypeVar, cast, overload
from variables import V
class «class»Item:
    __slots__ = ("‹size›size",)
    def «use»use(self): self.«size»size = 1
Maybe = Optional["‹class›Item"]
visit: Callable[["‹class›Item"], None]
class Other:
    def use(self): ...
«t»T = TypeVar("‹t›T")
B = TypeVar("B", bound="Item")
class Box(Generic[‹t›T]):
    def open(self) -> ‹t›T: ...
class Crate(Box[list[T]]): ...
class Column(Generic[V]):
    def __get__(self, instance, owner) -> V: ...
class Row:
    «item»item: Column[Item]
class Special(Row):
    def reset(self):
        self.‹item›item = None
def first(items: list[T]) -> T: ...
def f(box: Box[Item], crate: Crate[Item], bounded: B, row: Special, make: Callable[[], Item], anything):
    box.open().‹use›use(), first(crate.open()).‹use›use(), bounded.‹use›use()
    row.item.‹use›use(), make().‹use›use(), cast("Item", anything).‹use›use()
"#,
    );
}

#[test]
fn tests_narrow_what_follows() {
    check(
        r#"
//- a.py
class A:
    def «a»run(self): ...
    def «own»own(self): ...
class B:
    def «b»run(self): ...
def f(x, y, z: A, other: A):
    if not isinstance(x, B):
        return
    x.‹b›run()
    assert isinstance(y.part, B) and isinstance(z, B)
    y.part.‹b›run(), z.‹own›own()
    y.part = other
    y.part.‹a?›run()
"#,
    );
}

#[test]
fn a_class_body_does_not_see_what_it_is_defining() {
    check(
        r#"
//- a.py
«outer»names = []
class «box»box: ...
class A:
    names = ‹outer›names
    def __init__(self, box: ‹box›box):
        self.box = box
"#,
    );
}

#[test]
fn a_namespace_package_is_no_root() {
    check(
        r#"
//- src/shop/shop.py
class «shop»Shop: ...
//- src/shop/json/__init__.py
def dumps(): ...
//- src/shop/cart.py
import json
from shop.shop import Shop
‹shop›Shop(), json.‹›dumps()
"#,
    );
}
