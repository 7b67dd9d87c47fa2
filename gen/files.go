package gen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A File is one of a package's two outputs, as it is and as it should be.
type File struct {
	Path string
	Old  []byte // nil if the file does not exist
	New  []byte // nil if it should not
}

// Stale reports whether f has to be written or removed. Line endings that git
// has converted on checkout do not count.
func (f File) Stale() bool {
	if (f.Old == nil) != (f.New == nil) {
		return true
	}
	return !bytes.Equal(bytes.ReplaceAll(f.Old, []byte("\r\n"), []byte("\n")), f.New)
}

var errNotOurs = errors.New("toolgen did not write this file, and will not overwrite it; rename it")

// These recognise toolgen's output, even in a merge conflict.
var (
	ownGo   = regexp.MustCompile(`(?m)^\x{FEFF}?` + regexp.QuoteMeta(emit.Header) + `\r?$|\A\s*\z`)
	ownJSON = regexp.MustCompile(`(?s)\n    "effect": .*\n    "inputSchema": `)
)

// Files returns tools.gen.json and tools.gen.go, in that order. It fails if p
// has errors, or if tools.gen.go is needed but someone else has written it.
func (p *Package) Files() ([]File, error) {
	if p.HasErrors() {
		return nil, fmt.Errorf("%s has errors", p.Path)
	}
	definitions, err := readOld(filepath.Join(p.model.Dir, model.JSONFile))
	if err != nil {
		return nil, err
	}
	code, err := readOld(filepath.Join(p.model.Dir, model.GoFile))
	if err != nil {
		return nil, err
	}

	// Files of these names that are not ours are none of our business.
	hasTools := len(p.model.Tools) > 0
	if !hasTools && !ownJSON.Match(definitions.Old) {
		definitions.Old = nil
	}
	if !p.model.Generates() {
		if !ownGo.Match(code.Old) {
			code.Old = nil
		}
		return []File{definitions, code}, nil
	}
	if !ownGo.Match(code.Old) {
		return nil, &fs.PathError{Op: "write", Path: code.Path, Err: errNotOurs}
	}
	if hasTools { // and not only typed answers
		if definitions.New, err = emit.JSON(p.model); err != nil {
			return nil, err
		}
	}
	if code.New, err = emit.Go(p.model); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Path, err)
	}
	return []File{definitions, code}, nil
}

func readOld(path string) (File, error) {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Path: path}, nil
	}
	return File{Path: path, Old: old}, err
}

// Write brings the stale files up to date. It prepares them all before it
// replaces any, and replaces each in one step, so that neither a full disk nor
// a killed process leaves part of a file.
func Write(files []File) error {
	staged := map[string]string{}
	defer func() {
		for _, temporary := range staged {
			os.Remove(temporary) // it is gone already if all went well
		}
	}()
	for _, f := range files {
		sweep(filepath.Dir(f.Path))
		if f.New == nil || !f.Stale() {
			continue
		}
		out, err := os.CreateTemp(filepath.Dir(f.Path), temporaryPrefix)
		if err != nil {
			return &fs.PathError{Op: "write", Path: f.Path, Err: errors.Unwrap(err)}
		}
		staged[f.Path] = out.Name()
		_, err = out.Write(f.New)
		if err := errors.Join(err, out.Chmod(0o644), out.Close()); err != nil {
			return err
		}
	}
	for _, f := range files {
		var err error
		if temporary, ok := staged[f.Path]; ok {
			err = os.Rename(temporary, f.Path)
		} else if f.Stale() {
			err = os.RemoveAll(f.Path) // another run may have removed it
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// temporaryPrefix starts with a dot, so that the go command ignores the file.
const temporaryPrefix = ".toolgen-tmp"

// sweep removes the temporary files that a killed run has left in dir. A young one
// may belong to a run that is under way.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir) // litter is not worth failing for
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), temporaryPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
