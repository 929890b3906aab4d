// What the resolver knows of the language's own types and functions.
package builtin

type Array[T any] struct{}
type Channel[T any] struct{}
type Map[K any, V any] struct{}

type error interface {
	Error() string
}

type (
	any     struct{}
	bool    struct{}
	byte    struct{}
	float64 struct{}
	int     struct{}
	int32   struct{}
	int64   struct{}
	rune    struct{}
	string  struct{}
	uint    struct{}
	uint32  struct{}
	uint64  struct{}
)

func append()
func cap() int
func close()
func copy() int
func delete()
func len() int
func make()
func new()
func panic()
