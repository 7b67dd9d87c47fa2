package directive

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/diag"
)

func TestMayHold(t *testing.T) {
	for source, want := range map[string]bool{
		"//tool:read\nfunc F()":                    true,
		"type T struct{\n\tA int //tool:hide\n}":   true,
		"// See //tool:read.\n//tool:read\n":       true,
		"// See //tool:read.\n//\t//tool:write\n}": false,
		"package p": false,
	} {
		if got := MayHold(source); got != want {
			t.Errorf("MayHold(%q) = %v, want %v", source, got, want)
		}
	}
}

// FuzzComment checks that any comment is read without a panic, and that no line
// meant as a directive is dropped in silence.
func FuzzComment(f *testing.F) {
	for _, group := range table {
		for _, spec := range group.Specs {
			f.Add(spec.Usage())
		}
	}
	for _, seed := range []string{
		`//tool:enum a "b c" 1.5`, `//tool:pattern ^[\w-]{2,}$`, `//tool:minimum -1e3`,
		"// tool: read\n// T is:\n//  - a\n//\tb",
		`//tool:schema {"anyOf":[{"type":"string","pattern":"\\d"},{"$ref":"#/$defs/a"}],"$defs":{"a":{"type":["array","null"],"enum":[null]}}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "a.go", comment+"\npackage p", parser.ParseComments)
		if err != nil {
			return
		}
		var diags diag.List
		set := ParseAll(fset, file.Comments, ^Target(0)>>1, &diags)
		accounted, meant := len(set)+len(diags), 0
		for _, group := range file.Comments {
			for _, c := range group.List {
				if Is(c) {
					meant++
				}
			}
			CheckProse(fset, group, Site{On: OnField}, &diags)
			words := strings.Fields(group.Text())
			got := strings.Fields(DropName(Reflow(group.Text()), "NoSuchName", OnFunc))
			if len(got) != len(words) && !strings.Contains(comment, "NoSuchName") && !strings.Contains(comment, "+") {
				t.Errorf("the words %q became %q", words, got)
			}
		}
		if accounted < meant {
			t.Errorf("%d directives gave %d results and errors", meant, accounted)
		}
	})
}
