package directive

import (
	"go/parser"
	"go/token"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/diag"
)

// checkProse returns what is said of a comment that stands on the given kind of declaration.
func checkProse(t *testing.T, comment string, on Target) (diags diag.List) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", comment+"\npackage p", parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	site := Site{On: on, Has: ParseAll(fset, file.Comments, on, &diags)}
	CheckProse(fset, file.Comments[0], site, &diags)
	return diags
}

func TestNearMissesAreReportedAndMended(t *testing.T) {
	const hide = "//tool:hide"
	for comment, mended := range map[string]string{
		"// tool:hide": hide, "//toolgen:hide": hide, "// +tool:hide": hide, "//\ttool:hide": hide,
		"//tool::hide": hide, "//tool: hide": hide, "//Tool:Hide": hide, "//tools:hide": hide, "// @tool:hide": hide,
		"///tool:hide": hide, "//tool hide": hide, "//tool.hide": hide, "//tol:hide": hide, "// //tool:hide": hide,
		"//tool :hide": hide, "// tool:hidden": hide, "//tool:hdie": hide, "//tool:ignore": hide,

		"// The cost\n// tool:hide":         "// The cost\n" + hide,
		"// Never shown. //tool:hide":       "// Never shown.\n" + hide,
		"// Never shown. // tool:hide":      "// Never shown.\n" + hide,
		"// Never shown. tool:hide":         "// Never shown.\n" + hide,
		"// cost in cents //tool:hide":      "// cost in cents\n" + hide,
		"// How many. //tool:maximum 5":     "// How many.\n//tool:maximum 5",
		"// toolgen:inject auth.Current":    "//tool:inject auth.Current",
		"// tool:omit Credentials Salaries": "//tool:omit Credentials Salaries",

		// These have no certain remedy.
		"/*tool:hide*/": "", "/*\n\ttool:hide\n*/": "", "// tool:hide internal only": "", "// tool:maximum ten": "",
	} {
		diags := checkProse(t, comment, OnField)
		if len(diags) != 1 {
			t.Errorf("%q: got %v, want one error", comment, diags)
			continue
		}
		got := ""
		for _, edit := range diags[0].Edits {
			got = comment[:edit.Pos.Offset] + edit.NewText + comment[edit.End.Offset:]
		}
		if got != mended {
			t.Errorf("%q is mended as %q, want %q", comment, got, mended)
		}
	}
}

func TestProseMayMentionADirective(t *testing.T) {
	for _, comment := range []string{
		"// only the functions marked //tool:read",
		"// Whether the field has //tool:hide",
		"// It is kept out by //tool:hide.",
		"// Set if //tool:hide is on the field.",
		"// Guards (//tool:hide) hold here.",
		"// A guard, e.g. //tool:hide",
		"// The reason is that //tool:hide\n// keeps it out.",
		"// This field is marked with\n// tool:hide in the source.",
		"// tool:hide keeps a field out.",
		"// tool:omit leaves a field out of the result.",
		"// //tool:hide, which keeps it out",
		"// Tool: name of the hammer.",
		"// Tool: read the file first.",
		"// The name of the\n// tool secret",
		"// For example:\n//\n//\t//tool:hide\n//\tCost int //tool:hide",
		"// Never shown: //tool:hide\n//tool:hide",
		"// whether a bare //tool:enum applies",
		"// The prose, or else //tool:description lines.",
		"// TODO: hide",
		"// pool: optional",
		"//nolint:errcheck",
	} {
		if diags := checkProse(t, comment, OnField); diags != nil {
			t.Errorf("%q: %v", comment, diags)
		}
	}
}
