package adoption

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

func TestWaysToBuild(t *testing.T) {
	w := newWorld(t)
	w.publish(t, scratch.Toolgen, w.clone, ".")
	land := scratch.Empty(t)
	unpack(t, land, "land")
	w.publish(t, "example.com/land", land, ".")

	plain := newModule(t)
	plain.Run("go", "get", "-tool", scratch.Toolgen+"/cmd/toolgen@"+version)
	plain.Run("go", "get", "example.com/land@"+version)
	unpack(t, plain, "app")
	unpack(t, plain, "fence")
	plain.Run("go", "generate", "./...")
	generator := strings.TrimSpace(plain.Run("go", "tool", "-n", "toolgen"))

	// fresh returns a copy of the module before anything was generated in it.
	fresh := func(t *testing.T) *scratch.Module {
		m := scratch.Empty(t)
		for _, name := range []string{"go.mod", "go.sum", "main.go", "fence/fence.go"} {
			m.Write(name, plain.Read(name))
		}
		return m
	}
	sameOutput := func(t *testing.T, m *scratch.Module) {
		t.Helper()
		for _, name := range []string{"tools.gen.go", "tools.gen.json", "fence/tools.gen.go", "fence/tools.gen.json"} {
			if got, want := m.Read(name), plain.Read(name); got != want {
				t.Errorf("%s is:\n%s\nwant:\n%s", name, got, want)
			}
		}
	}

	t.Run("trimpath", func(t *testing.T) {
		wantText(t, os.Getenv("GOFLAGS"), "-trimpath")
		wantText(t, plain.Read("fence/tools.gen.json"), "The length of one edge, in metres.", `"maximum": 500`)
		t.Setenv("GOFLAGS", "-modcacherw")
		m := fresh(t)
		m.Run(generator, "./...")
		sameOutput(t, m)
	})

	t.Run("vendoring", func(t *testing.T) {
		m := fresh(t)
		m.Run("go", "mod", "vendor")
		t.Setenv("GOPROXY", "off")
		t.Setenv("GOMODCACHE", t.TempDir())
		m.Run("go", "generate", "./...")
		sameOutput(t, m)
		m.Run("go", "tool", "toolgen", "check", "./...")
		wantText(t, m.Run("go", "run", ".", `{"hens":21}`), "42")
	})

	t.Run("a workspace", func(t *testing.T) {
		m, workspace := fresh(t), scratch.Empty(t)
		unpack(t, workspace, "land")
		t.Setenv("GOWORK", workspace.Path("go.work"))
		workspace.Run("go", "work", "init", ".", m.Dir)
		workspace.Run("go", "tool", "toolgen", "work")
		sameOutput(t, m)

		// The workspace's copy of the third party's module is the one that counts.
		workspace.Write("land.go", strings.Replace(workspace.Read("land.go"), "500", "600", 1))
		m.Run("go", "generate", "./...")
		wantText(t, m.Read("fence/tools.gen.json"), `"maximum": 600`)
		wantText(t, m.Run("go", "run", ".", `{"hens":21}`), "42")
	})

	for _, target := range []struct{ os, arch string }{{"windows", "amd64"}, {"linux", "386"}} {
		t.Run(target.os+" on "+target.arch, func(t *testing.T) {
			t.Setenv("GOOS", target.os)
			t.Setenv("GOARCH", target.arch)
			m := fresh(t)
			m.Run(generator, "./...")
			sameOutput(t, m)
			m.Run("go", "build", "./fence")
			m.Run("go", "build", "-o", "farm", ".")
			if target.arch == "386" {
				refusesLargeInts(t, m)
			}
		})
	}

	t.Run("a killed generator", func(t *testing.T) { killGenerator(t, fresh(t), generator) })
}

func refusesLargeInts(t *testing.T, m *scratch.Module) {
	err := exec.Command(m.Path("farm"), "{}").Run()
	if runtime.GOOS != "linux" || errors.Is(err, syscall.ENOEXEC) {
		t.Skipf("it builds, but cannot run here: %v", err)
	}
	wantText(t, m.Run(m.Path("farm"), `{"hens":2147483647}`), "4294967294")
	for _, hens := range []string{"2147483648", "-2147483649", "4294967297"} {
		wantText(t, m.Run(m.Path("farm"), `{"hens":`+hens+`}`), `"code":"invalid_arguments"`, `"path":"/hens"`)
	}
}
