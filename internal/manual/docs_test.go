package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

// read returns the text of each file of the repository that has the extension,
// less those that are not compiled or not ours.
func read(t *testing.T, extension string) map[string]string {
	files := map[string]string{}
	repository := os.DirFS(scratch.Checkout(t))
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		skipped := base == "node_modules" || base == ".git" || (base == "testdata" && extension == ".go")
		if err == nil && entry.IsDir() && skipped {
			return fs.SkipDir
		}
		if err == nil && path.Ext(name) == extension {
			var text []byte
			text, err = fs.ReadFile(repository, name)
			files[name] = string(text)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}

// lines returns text with one space between words and no blank line.
func lines(text string) string {
	out := "\n"
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			out += strings.Join(words, " ") + "\n"
		}
	}
	return out
}

var goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")

func TestGoInTheDocsIsCompiled(t *testing.T) {
	var compiled strings.Builder
	for _, source := range read(t, ".go") {
		compiled.WriteString(lines(source))
	}
	for name, page := range read(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(page, -1) {
			if !strings.Contains(compiled.String(), lines(block[1])) {
				t.Errorf("%s: this is no excerpt of a Go file:\n%s", name, block[1])
			}
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
)

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages := read(t, ".md")
	for name, page := range pages {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			target := name
			if m[1] != "" {
				target = path.Join(path.Dir(name), m[1])
			}
			_, err := fs.Stat(os.DirFS(scratch.Checkout(t)), target)
			found := m[2] == ""
			for _, h := range heading.FindAllStringSubmatch(pages[target], -1) {
				found = found || strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == m[2]
			}
			if err != nil || !found {
				t.Errorf("%s: the link %s leads nowhere", name, m[0])
			}
		}
	}
}
