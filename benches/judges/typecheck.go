// Prints every error that Go's type checker finds in the module in the working folder, tests included.
//
// Unlike `go vet`, it goes on into the packages that import a broken one. Other modules come from GOPATH.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

type checker struct {
	module   string
	files    *token.FileSet
	packages map[string]*types.Package
}

func (c *checker) Import(path string) (*types.Package, error) { return c.ImportFrom(path, ".", 0) }

func (c *checker) ImportFrom(path, from string, _ types.ImportMode) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if known := c.packages[path]; known != nil {
		return known, nil
	}
	rest, own := strings.CutPrefix(path, c.module)
	found, err := build.Import(path, from, 0)
	if own {
		found, err = build.ImportDir("."+rest, 0)
	}
	if err != nil {
		return nil, err
	}
	c.packages[path] = c.check(path, found.Dir, found.GoFiles, own)
	return c.packages[path], nil
}

func (c *checker) check(path, folder string, names []string, own bool) *types.Package {
	report := func(err error) {
		if own && err != nil {
			fmt.Println(strings.ReplaceAll(err.Error(), "\n", " "))
		}
	}
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(c.files, filepath.Join(folder, name), nil, parser.SkipObjectResolution)
		report(err)
		files = append(files, file)
	}
	config := types.Config{Importer: c, Error: report, IgnoreFuncBodies: !own}
	checked, _ := config.Check(path, c.files, files, nil)
	return checked
}

func main() {
	build.Default.CgoEnabled = false
	c := &checker{os.Args[1], token.NewFileSet(), map[string]*types.Package{}}
	err := filepath.WalkDir(".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			path := filepath.Join(c.module, folder)
			c.check(path, folder, append(found.GoFiles, found.TestGoFiles...), true)
			c.check(path+"_test", folder, found.XTestGoFiles, true)
		}
		return nil
	})
	if err != nil {
		panic(err)
	}
}
