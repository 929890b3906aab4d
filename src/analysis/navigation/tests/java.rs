//! Java.

use super::check;

#[test]
fn packages_and_imports() {
    check(
        r#"
//- src/main/java/a/b/Util.java
package a.b;
public class «util»Util { public static int «max»max() { return 0; } public static class «inner»Inner {} }
//- src/main/java/a/c/List.java
package a.c;
public class List {}
//- src/test/java/a/b/UtilTest.java
package a.b;
class UtilTest { ‹util›Util.‹inner›Inner field; }
//- src/main/java/a/c/Main.java
package a.c;
import java.util.List;
import a.b.*;
import static a.b.Util.max;
class Main { ‹›List list; ‹util›Util util; int n = ‹max›max() + a.b.Util.‹max›max(); }
"#,
    );
}

#[test]
fn overloads() {
    check(
        r#"
//- A.java
class Base { void «inherited»put(int a, int b) {} }
class Key {}
class SubKey extends Key {}
class A extends Base {
  «empty»A() {}
  «sized»A(int size) {}
  void «text»put(String text) {}
  void «number»put(long number) {}
  void «key»put(Key key) {}
  void «many»put(Object... all) {}
  void f() {
    ‹text›put("a"); ‹number›put(1); ‹key›put(new SubKey()); ‹inherited›put(1, 2); ‹many›put(1, 2, 3);
    new ‹empty›A(); new ‹sized›A(1);
  }
}
"#,
    );
}

#[test]
fn receivers_and_lambdas() {
    check(
        r#"
//- A.java
import java.util.*;
enum Mode { «fast»FAST }
interface Visitor<T> { void visit(T item); }
class Item { int «field»size; int «method»size() { return ‹field›size; } }
class A<T extends Item> {
  void each(Visitor<Item> visitor) {}
  void f(T bounded, Map<String, List<Item>> all, Mode mode) {
    bounded.‹method›size();
    all.get("").stream().map(item -> item.‹method›size());
    for (var entry : all.entrySet()) entry.getValue().get(0).‹method›size();
    all.‹›size();
    each(item -> item.‹method›size());
    each(Item::‹method›size);
    new Item() { int g() { return ‹method›size(); } };
    switch (mode) { case ‹fast›FAST: break; }
  }
}
"#,
    );
}

#[test]
fn a_returned_lambda_and_an_outside_overload() {
    check(
        r#"
//- A.java
interface Handler { void on(A a); }
class A extends java.util.concurrent.CompletableFuture<A> {
  void «two»complete(A value, int delay) {}
  Handler handler() { return a -> { a.‹two›complete(a, 1); a.‹›complete(a); }; }
}
"#,
    );
}

#[test]
fn super_in_a_constant_and_overloads_for_arrays_and_numbers() {
    check(
        r#"
//- A.java
enum A {
  ONE { void run() { super.‹run›run(); } };
  void «run»run() {}
  <E> void add(E one) {}
  <E> void «many»add(E... many) {}
  void put(Boolean flag) {}
  void «number»put(Number number) {}
  void f(String[] all, Long count) { ‹many›add(all); ‹number›put(1); ‹number›put(count); }
}
"#,
    );
}
