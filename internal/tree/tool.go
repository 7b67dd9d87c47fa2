package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime/schema"
)

// A Tool is what a provider is told about one tool.
type Tool struct {
	Name        string
	Title       string
	Description string
	Effect      schema.Effect
	Idempotent  bool
	Untrusted   bool     // the result holds third-party text
	Input       *Schema  // an object
	Output      *Schema  // nil if the tool returns no JSON value
	Examples    []string // arguments, as compact JSON
}

// isPortable reports whether name fits ^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$. Every program
// asks as it starts, and compiling that pattern takes far longer than the checks do.
func isPortable(name string) bool {
	const (
		first = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
		rest  = first + "0123456789-"
	)
	if name == "" || len(name) > 64 {
		return false
	}
	return strings.Contains(first, name[:1]) && strings.TrimLeft(name, rest) == ""
}

// CheckName returns an error unless every provider accepts name for a tool.
func CheckName(name string) error {
	if !isPortable(name) {
		return fmt.Errorf("%q is not a tool name that every provider accepts: "+
			"use up to 64 ASCII letters, digits, _ and -, starting with a letter or _", name)
	}
	return nil
}

// Fingerprint returns a short hash of what a model reads of the tools, in the
// order given. While it stays the same, so does the prefix that providers cache.
func Fingerprint(tools []Tool) string {
	hash := sha256.New()
	for _, t := range tools {
		hash.Write(t.prompt())
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Size returns how many bytes of each request describe t, without the provider's framing.
func (t Tool) Size() int { return len(t.prompt()) }

// prompt returns what a model reads of t.
func (t Tool) prompt() []byte {
	var e encoder
	e.array(func() {
		e.string(t.Name)
		e.string(t.Description)
		e.raw(string(t.Input.JSON()))
		for _, example := range t.Examples {
			e.raw(example)
		}
	})
	return e.buf
}
