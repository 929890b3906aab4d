//! Go.

use super::check;

#[test]
fn packages() {
    check(
        r#"
//- go.mod
module example.org/go-shop/v2
//- shop.go
package shop
type «shop»Shop struct{}
func «open»Open() *Shop { return nil }
//- close.go
package shop
func (s *‹shop›Shop) «close»Close() { ‹open›Open() }
//- odd-folder/a.go
package util
func «help»Help() {}
//- cmd/main.go
package main
import (
	"os"
	"example.org/go-shop/v2"
	"example.org/go-shop/v2/odd-folder"
)
func main() { shop.‹open›Open().‹close›Close(); os.‹›Open(); util.‹help›Help() }
"#,
    );
}

#[test]
fn receivers() {
    check(
        r#"
//- a.go
package a
type Base struct{ «id»ID int }
func (b Base) «name»Name() string { return "" }
type User struct{ *Base }
type Users []User
type Other struct{}
func (o Other) «other»Name() string { return "" }
func load() (Users, error) { return nil, nil }
func f(byID map[int]Other, in chan User, x any) («err»err error) {
	users, ‹err›err := load()
	for _, user := range users { user.‹name›Name() }
	if other, ok := byID[1]; ok { other.‹other›Name() }
	(<-in).Base.‹name›Name()
	switch v := x.(type) {
	case Other:
		v.‹other›Name()
	}
	const «key»ID = 1
	_, _ = []Base{{‹id›ID: 1}}, map[int]int{‹key›ID: 1}
	return ‹err›err
}
"#,
    );
}

#[test]
fn build_constraints() {
    check(
        r#"
//- a_windows.go
package a
func open() {}
//- b.go
//go:build js

package a
func open() {}
//- c.go
//go:build !windows && !js

package a
func «open»open() {}
//- d.go
package a
func f() { ‹open~›open() }
"#,
    );
}

#[test]
fn results_that_share_a_type() {
    check(
        r#"
//- a.go
package a
type File struct{}
func (f File) «path»Path() string { return "" }
func files() (from, to File, err error) { return }
func f() { _, to, _ := files(); to.‹path›Path() }
"#,
    );
}

#[test]
fn generic_calls_and_receivers() {
    check(
        r#"
//- a.go
package a
type Item struct{ «size»size int }
type Other struct{ size int }
type Box[T any] struct{ held T }
func (b *Box[«v»V]) Open() ‹v›V { return b.held }
func «wrap»Wrap[T any](held T) *Box[T] { return nil }
var n = ‹wrap›Wrap[Item](Item{}).Open().‹size›size
"#,
    );
}

#[test]
fn one_declaration_of_several_results() {
    check(
        r#"
//- a.go
package a
type A struct{ «a»n int }
type B struct{ «b»n int }
func both() (A, B) { return A{}, B{} }
var first, second = both()
var third, fourth = A{}, B{}
var sum = first.‹a›n + second.‹b›n + third.‹a›n + fourth.‹b›n
"#,
    );
}
