package main

import (
	"embed"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

const rootModule = "github.com/toolgen/toolgen"

// A module is a temporary Go module, in a workspace with this checkout, with
// toolgen and stringer built into its bin directory.
type module struct{ dir string }

// inModule returns a section that runs in a module of its own.
func inModule(section func(m module, rounds int) error) func(rounds int) error {
	return func(rounds int) error {
		dir, err := os.MkdirTemp("", "toolgen-bench-")
		if err != nil {
			return err
		}
		if *keep {
			log.Print("keeping ", dir)
		} else {
			defer os.RemoveAll(dir)
		}
		m := module{dir}
		if err := m.create(); err != nil {
			return err
		}
		return section(m, rounds)
	}
}

func (m module) create() error {
	var listed strings.Builder
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", rootModule)
	list.Stdout = &listed
	if _, err := measure.Command(list); err != nil {
		return fmt.Errorf("run this inside a checkout of toolgen: %w", err)
	}
	root := strings.TrimSpace(listed.String())
	return sequence(
		// The path lets the module import the measure package.
		m.job("go", "mod", "init", rootModule+"/examples/bench/synthetic"),
		m.job("go", "work", "init", ".", root, filepath.Join(root, "examples")),
		m.job("go", "build", "-o", "bin/", rootModule+"/cmd/toolgen", "golang.org/x/tools/cmd/stringer"),
	)
}

func (m module) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = m.dir
	cmd.Env = append(cmd.Environ(), "GOWORK=") // so that go finds the module's own
	return cmd
}

// job runs a command in the module.
func (m module) job(name string, args ...string) measure.Job {
	return func() (measure.Sample, error) { return measure.Command(m.command(name, args...)) }
}

func (m module) toolgen(args ...string) measure.Job { return m.job("bin/toolgen", args...) }

// edit writes p's source, each time with a change that no cache has seen.
func (m module) edit(p *syntheticPackage) measure.Job {
	return func() (measure.Sample, error) {
		p.Edit++
		return measure.Sample{}, m.render(p.Name+"/tools.go", "tools.go.tmpl", p)
	}
}

func (m module) render(file, template string, p *syntheticPackage) error {
	var source strings.Builder
	file = filepath.Join(m.dir, file)
	return errors.Join(
		templates.ExecuteTemplate(&source, template, p),
		os.MkdirAll(filepath.Dir(file), 0o755),
		os.WriteFile(file, []byte(source.String()), 0o644),
	)
}

// sequence runs jobs for their effects, until one fails.
func sequence(jobs ...measure.Job) error {
	for _, job := range jobs {
		if _, err := job(); err != nil {
			return err
		}
	}
	return nil
}

// timeLast returns a job that runs the steps in order, and times only the last.
func timeLast(steps ...measure.Job) measure.Job {
	return func() (measure.Sample, error) {
		if err := sequence(steps[:len(steps)-1]...); err != nil {
			return measure.Sample{}, err
		}
		return steps[len(steps)-1]()
	}
}
