package adoption

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

// killGenerator kills the generator as soon as it touches a package's folder. Each
// output must then be whole, whether old or new, and the next run must finish the job.
func killGenerator(t *testing.T, m *scratch.Module, generator string) {
	// Long descriptions make the files slow to write.
	source := func(word string) string {
		return fmt.Sprintf("package big\n\n// Recite says%s.\n//\n//tool:read\nfunc Recite() {}\n", strings.Repeat(" "+word, 5000))
	}
	outputs := []string{"big/tools.gen.go", "big/tools.gen.json"}
	whole := map[string]bool{}
	for _, word := range []string{"new", "older"} {
		m.Write("big/big.go", source(word))
		m.Run(generator, "./big")
		for _, name := range outputs {
			whole[name+m.Read(name)] = true
		}
	}

	for _, word := range []string{"new", "older", "new"} {
		m.Write("big/big.go", source(word))
		before := sizes(t, m.Path("big"))
		cmd := exec.Command(generator, "./big")
		cmd.Dir = m.Dir
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		for len(ended) == 0 && maps.Equal(before, sizes(t, m.Path("big"))) {
			continue // a sleep would miss the moment
		}
		cmd.Process.Kill() // it fails if the generator was quicker
		t.Logf("the generator ended with %v, and left %v", <-ended, sizes(t, m.Path("big")))

		for _, name := range outputs {
			if text := m.Read(name); !whole[name+text] {
				t.Fatalf("%s is neither the old file nor the new: it has %d bytes", name, len(text))
			}
		}
		m.Run("go", "build", "./big")
		m.Run(generator, "./big")
		m.Run(generator, "check", "./big")
	}
}

// sizes returns the size of each file in dir.
func sizes(t *testing.T, dir string) map[string]int64 {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	sizes := map[string]int64{}
	for _, e := range entries {
		if info, err := e.Info(); err == nil { // or it has just been renamed
			sizes[e.Name()] = info.Size()
		}
	}
	return sizes
}
