// Package toollist reads JSON lists of tools, in the shapes that providers take
// and that people save. Lint, import, diff and check all read lists through it.
//
// It only finds the tools and their parts. Schemas stay as they were published,
// with their positions, and are judged by others.
package toollist

import (
	"errors"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
)

// A Tool is one entry of a list.
type Tool struct {
	Name        string
	Title       string
	Description string
	Namespace   string // the group within which Name is unique, if the list has groups
	Effect      string // "read", "write", "destructive", or "" if the list does not say
	Approval    bool   // some or all calls need approval
	Idempotent  bool

	Input  *jsondoc.Value // a JSON Schema, or nil if the tool takes no arguments
	Output *jsondoc.Value // a JSON Schema, or nil
	Entry  *jsondoc.Value // all that the list says of the tool

	// OutputMayBeCut is set for an entry of tools.gen.json, where a large output
	// schema states only its upper levels.
	OutputMayBeCut bool

	// Err is set if the tool has arguments that were not understood. Input is
	// then nil, and must not be taken for "no arguments".
	Err error

	Pos, NamePos, DocPos, EffectPos token.Position // all but Pos may be zero
}

// Size returns the bytes of t's name, description and input schema, as compact JSON.
func (t *Tool) Size() int {
	return len(t.Name) + len(`""`) + len(t.Entry.Get(descriptionKeys...).JSON()) + len(t.Input.JSON())
}

// Generated reports whether t comes from a tools.gen.json.
func (t *Tool) Generated() bool { return t.Entry.Get("effect").Is('"') }

// Unread joins the errors of the tools whose arguments were not understood.
func Unread(tools []Tool) error {
	var errs []error
	for _, t := range tools {
		errs = append(errs, t.Err)
	}
	return errors.Join(errs...)
}

var (
	linesExtensions = []string{".jsonl", ".ndjson"}
	yamlExtensions  = []string{".yaml", ".yml"}
)

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// IsFile reports whether an argument of the command is meant as a tool list, and
// not as a package: it has a list's extension, or names a file that is not Go.
func IsFile(arg string) bool {
	if info, err := os.Stat(arg); err == nil && !info.IsDir() && extension(arg) != ".go" {
		return true
	}
	return slices.Contains(slices.Concat([]string{".json"}, linesExtensions, yamlExtensions), extension(arg))
}

// ReadFile calls [Read] on the named file.
func ReadFile(name string) ([]Tool, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Read(name, data)
}

// Read returns the tools of a list, in order, without a provider's built-in ones.
// The filename is used in positions, and any error is a [*jsondoc.Error].
func Read(filename string, data []byte) ([]Tool, error) {
	values, err := jsondoc.ParseAll(filename, data)
	if bad, ok := errors.AsType[*jsondoc.Error](err); ok {
		if slices.Contains(yamlExtensions, extension(filename)) {
			return nil, jsondoc.Errorf(token.Position{Filename: filename},
				"toolgen reads tool lists as JSON, not YAML; convert it first, as with yq -o json")
		}
		return nil, notToolList(bad.Pos, bad.Message)
	}

	var f finder
	at := place{listed: len(values) > 1 || slices.Contains(linesExtensions, extension(filename))}
	for _, v := range values {
		if err := f.find(v, at); err != nil {
			return nil, err
		}
	}
	if len(f.tools) == 0 && f.builtIn != nil {
		return nil, notToolList(f.builtIn.Pos, `no entry defines a function, with a "name" and a description or schema`)
	}
	return f.tools, nil
}

func notToolList(pos token.Position, reason string) error {
	return jsondoc.Errorf(pos, "not a tool list: %s", reason)
}
