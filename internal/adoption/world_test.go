package adoption

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/internal/scratch"
)

const (
	adapterDir = "runtime/toolmcp"
	adapter    = scratch.Toolgen + "/" + adapterDir
	version    = "v0.1.0"
)

// A world is all that the go command can reach during a test.
type world struct {
	clone *scratch.Module // a git repository of the working tree's files
	proxy *scratch.Module // a module proxy, empty until something is published
}

// newWorld cuts the go command off from the network and from the real module cache,
// whose downloads serve as a second proxy.
func newWorld(t *testing.T) world {
	if testing.Short() {
		t.Skip("it installs and builds the generator")
	}
	for _, program := range []string{"git", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	w := world{scratch.Empty(t), scratch.Empty(t)}
	copyWorkingTree(t, w.clone)
	download(t, w.clone)
	goEnv := func(name string) string { return strings.TrimSpace(w.clone.Run("go", "env", name)) }
	downloads := filepath.Join(goEnv("GOMODCACHE"), "cache", "download")

	for name, value := range map[string]string{
		"GOENV":       "off",
		"GOCACHE":     goEnv("GOCACHE"),
		"GOTOOLCHAIN": "local",
		"GOMODCACHE":  t.TempDir(),
		"GOPROXY":     fileURL(w.proxy.Dir) + "," + fileURL(downloads),
		"GOSUMDB":     "off",
		"GOPRIVATE":   "",
		"GONOPROXY":   "",
		// With -trimpath, the build cache serves one run's module cache from another's.
		"GOFLAGS": "-trimpath -modcacherw",

		"GIT_ALLOW_PROTOCOL":  "file",
		"GIT_CONFIG_GLOBAL":   os.DevNull,
		"GIT_CONFIG_NOSYSTEM": "1",
		// A fixed date gives the same files the same version, for the build cache too.
		"GIT_AUTHOR_DATE":    "2026-01-01T00:00:00Z",
		"GIT_COMMITTER_DATE": "2026-01-01T00:00:00Z",
	} {
		t.Setenv(name, value)
	}
	// A git hook that runs the tests sets these, and they name the real repository.
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	w.clone.Run("git", "init", "--initial-branch=main")
	w.clone.Run("git", "add", ".")
	w.clone.Run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=Snapshot")
	return w
}

// download has the real module cache fetch the other modules that a user comes to
// need, without the adapter and then with it. Their versions can be higher than in
// either of our go.mod files.
func download(t *testing.T, clone *scratch.Module) {
	m := newModule(t)
	m.Run("go", "mod", "edit", "-tool="+scratch.Toolgen+"/cmd/toolgen",
		"-replace="+scratch.Toolgen+"="+clone.Dir, "-replace="+adapter+"="+clone.Path(adapterDir))
	for _, step := range []struct{ module, files string }{{scratch.Toolgen, "app"}, {adapter, "adapter"}} {
		m.Run("go", "mod", "edit", "-require="+step.module+"@"+version)
		unpack(t, m, step.files)
		m.Run("go", "mod", "tidy")
	}
}

// copyWorkingTree reads the files in this process, so that go test sees that its
// cached result depends on them.
func copyWorkingTree(t *testing.T, to *scratch.Module) {
	tree := os.DirFS(scratch.Checkout(t))
	err := fs.WalkDir(tree, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && d.Name() == ".git":
			return fs.SkipDir
		case !d.Type().IsRegular() || d.Name() == ".git":
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		to.Write(name, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func fileURL(dir string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(dir))}).String()
}

// publish puts the module in a folder of from on the proxy.
func (w world) publish(t *testing.T, modulePath string, from *scratch.Module, dir string) {
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: version}, from.Path(dir)); err != nil {
		t.Fatal(err)
	}
	at := modulePath + "/@v/"
	w.proxy.Write(at+"list", version+"\n")
	w.proxy.Write(at+version+".info", fmt.Sprintf(`{"Version":%q}`, version))
	w.proxy.Write(at+version+".mod", from.Read(path.Join(dir, "go.mod")))
	w.proxy.Write(at+version+".zip", archive.String())
}

// unpack adds the files of an archive in testdata to m.
func unpack(t *testing.T, m *scratch.Module, name string) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		m.Write(f.Name, string(f.Data))
	}
}

func newModule(t *testing.T) *scratch.Module {
	m := scratch.Empty(t)
	m.Run("go", "mod", "init", "example.com/farm")
	return m
}

func wantText(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, w := range want {
		if !strings.Contains(got, w) {
			t.Errorf("want %q in:\n%s", w, got)
		}
	}
}
