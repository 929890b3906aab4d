// Prints what Go's type checker makes of each name in the module in a folder. definitions.py describes the output.
//
// Other modules are absent, so the names that depend on them are not judged.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type judge struct {
	module   string
	files    *token.FileSet
	packages map[string]*types.Package
}

func (j *judge) Import(path string) (*types.Package, error) {
	if known := j.packages[path]; known != nil {
		return known, nil
	}
	rest, own := strings.CutPrefix(path, j.module)
	folder := "." + rest
	if !own {
		folder = filepath.Join(build.Default.GOROOT, "src", path)
	}
	found, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil, err
	}
	j.packages[path] = j.check(path, folder, found.GoFiles, nil)
	return j.packages[path], nil
}

func (j *judge) check(path, folder string, names []string, info *types.Info) *types.Package {
	var files []*ast.File
	for _, name := range names {
		if file, err := parser.ParseFile(j.files, filepath.Join(folder, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	config := types.Config{Importer: j, Error: func(error) {}, IgnoreFuncBodies: info == nil}
	checked, _ := config.Check(path, j.files, files, info)
	return checked
}

func (j *judge) print(path, folder string, names []string) {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	j.check(path, folder, names, info)
	for name, object := range info.Uses {
		if _, isPackage := object.(*types.PkgName); isPackage {
			continue
		}
		at, declared := j.files.PositionFor(name.Pos(), false), j.files.PositionFor(object.Pos(), false)
		expect := [][]any{}
		if declared.IsValid() && !filepath.IsAbs(declared.Filename) {
			expect = append(expect, []any{declared.Filename, declared.Line - 1})
		}
		use := map[string]any{"file": at.Filename, "line": at.Line - 1, "character": at.Column - 1}
		use["name"], use["expect"] = name.Name, expect
		must(json.NewEncoder(os.Stdout).Encode(use))
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	build.Default.CgoEnabled = false
	must(os.Chdir(os.Args[1]))
	manifest, err := os.ReadFile("go.mod")
	must(err)
	module := string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1])
	j := &judge{module, token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}}
	must(filepath.WalkDir(".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			path := filepath.Join(module, folder)
			j.print(path, folder, append(found.GoFiles, found.TestGoFiles...))
			j.print(path+"_test", folder, found.XTestGoFiles)
		}
		return nil
	}))
}
