package adoption

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

func TestInstall(t *testing.T) {
	w := newWorld(t)

	t.Run("from git, as the README says", func(t *testing.T) {
		// The last line of the section's commands adds an adapter.
		section := regexp.MustCompile("(?s)\n## Install\n.*?```sh\n(.*?\n)[^\n]*toolanthropic[^\n]*\n```").FindStringSubmatch(w.clone.Read("README.md"))
		if section == nil {
			t.Fatal("the README's Install section has no commands that end with toolanthropic")
		}
		_, all, _ := strings.Cut(strings.TrimSuffix(section[0], "```"), "```sh\n")
		ours := strings.NewReplacer("/path/to/your/clone", "'"+filepath.ToSlash(w.clone.Dir)+"'", "toolanthropic", "toolmcp")
		adopt(t, ours.Replace(section[1]), ours.Replace(all))
	})

	t.Run("from a file proxy", func(t *testing.T) {
		w.publish(t, scratch.Toolgen, w.clone, ".")
		w.publish(t, adapter, w.clone, adapterDir)
		adopt(t, "go get -tool "+scratch.Toolgen+"/cmd/toolgen@"+version, "go get "+adapter+"@"+version)
	})
}

// sdk matches the modules that adapters and examples require.
var sdk = regexp.MustCompile(`anthropic|openai|genai|modelcontextprotocol|opentelemetry|grpc|sqlite`)

// adopt takes a new module through the first steps, given the scripts that install
// toolgen and the adapter. Every other step runs without what those scripts export.
func adopt(t *testing.T, install, addAdapter string) {
	m := newModule(t)
	works := func(want string) {
		t.Helper()
		m.Run("go", "generate", "./...")
		m.Run("go", "tool", "toolgen", "check", "./...")
		if got := m.Run("go", "run", ".", `{"hens":21}`); got != want {
			t.Errorf("the program printed %q, want %q", got, want)
		}
	}

	m.Run("sh", "-ec", install)
	unpack(t, m, "app")
	works("42")
	m.Run("go", "mod", "tidy")
	works("42")
	if graph := m.Run("go", "mod", "graph") + m.Read("go.sum"); sdk.MatchString(graph) {
		t.Errorf("with no adapter, the module graph has %s:\n%s", sdk.FindString(graph), graph)
	}

	m.Run("sh", "-ec", addAdapter)
	unpack(t, m, "adapter")
	works("served 42")
	m.Run("go", "mod", "tidy")
	works("served 42")
	for _, name := range sdk.FindAllString(m.Run("go", "mod", "graph"), -1) {
		if name != "modelcontextprotocol" {
			t.Fatalf("the adapter for MCP has brought in %s", name)
		}
	}
}
