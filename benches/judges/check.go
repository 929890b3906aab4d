// Type-checks the module in the working folder for seeded.py, with its tests. Unlike `go vet` it goes on into the
// packages that import a broken one. Each line of input, "errors" or "functions", is answered by one line of JSON.
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

type record = map[string]any

var files = token.NewFileSet()
var outside = importer.ForCompiler(files, "source", nil)
var missing = map[string]error{}

type module struct {
	name      string
	packages  map[string]*types.Package
	errors    []record
	functions []record
}

func (m *module) Import(name string) (*types.Package, error) {
	folder, isOwn := strings.CutPrefix(name, m.name)
	if !isOwn {
		if missing[name] != nil {
			return nil, missing[name]
		}
		found, err := outside.Import(name)
		missing[name] = err
		return found, err
	}
	if m.packages[name] == nil {
		listing, _ := build.ImportDir("."+folder, 0)
		m.packages[name] = m.check(name, listing.Dir, listing.GoFiles, false)
	}
	return m.packages[name], nil
}

func (m *module) check(name, folder string, names []string, onlyTests bool) *types.Package {
	var trees []*ast.File
	for _, file := range names {
		tree, err := parser.ParseFile(files, path.Join(folder, file), nil, parser.SkipObjectResolution)
		if err != nil {
			m.errors = append(m.errors, record{"path": path.Join(folder, file), "message": err.Error(), "names": record{}})
		}
		trees = append(trees, tree)
		if !onlyTests {
			m.list(tree)
		}
	}
	report := func(err error) {
		found := err.(types.Error)
		file := files.Position(found.Pos).Filename
		if !onlyTests || strings.HasSuffix(file, "_test.go") {
			m.errors = append(m.errors, record{"path": file, "message": found.Msg, "names": namesAt(trees, found.Pos)})
		}
	}
	checked, _ := (&types.Config{Importer: m, Error: report}).Check(name, files, trees, nil)
	return checked
}

func (m *module) list(tree *ast.File) {
	for _, declaration := range tree.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok || (function.Type.Params.NumFields() > 0 && function.Type.Params.List[0].Names == nil) {
			continue
		}
		offset := func(position token.Pos) int { return files.Position(position).Offset }
		part := []int{offset(function.Pos()), offset(function.Type.Params.Opening) + 1, offset(function.End())}
		file := files.Position(function.Pos()).Filename
		m.functions = append(m.functions, record{"path": file, "name": function.Name.Name, "parts": [][]int{part}})
	}
}

// The name at a position, and those of the calls around it, each with its line.
func namesAt(trees []*ast.File, position token.Pos) record {
	names := record{}
	for _, tree := range trees {
		ast.Inspect(tree, func(node ast.Node) bool {
			if node == nil || position < node.Pos() || position >= node.End() {
				return false
			}
			if _, ok := node.(*ast.FuncLit); ok {
				clear(names)
			}
			if call, ok := node.(*ast.CallExpr); ok {
				node = call.Fun
				if selector, ok := node.(*ast.SelectorExpr); ok {
					node = selector.Sel
				}
			}
			if name, ok := node.(*ast.Ident); ok {
				names[name.Name] = files.Position(name.Pos()).Line
			}
			return true
		})
	}
	return names
}

func main() {
	build.Default.CgoEnabled = false
	manifest, _ := os.ReadFile("go.mod")
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		m := &module{name: strings.Fields(string(manifest))[1], packages: map[string]*types.Package{}, errors: []record{}}
		filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
			if entry.Name() == ".git" {
				return fs.SkipDir
			}
			if listing, err := build.ImportDir(folder, 0); entry.IsDir() && err == nil {
				name := path.Join(m.name, folder)
				m.Import(name)
				if len(listing.TestGoFiles) > 0 {
					m.check(name, folder, append(listing.GoFiles, listing.TestGoFiles...), true)
				}
				m.check(name+"_test", folder, listing.XTestGoFiles, true)
			}
			return nil
		})
		json.NewEncoder(os.Stdout).Encode(map[string][]record{"errors": m.errors, "functions": m.functions}[input.Text()])
	}
}
