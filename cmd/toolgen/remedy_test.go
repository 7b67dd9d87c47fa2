package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

// remedy matches the part of a message that says what to write, and where.
var remedy = regexp.MustCompile(`write (//tool:.+?) above ` +
	`(the field|the function|the interface|its declaration|type _ = \S+?)(?: \(import (".+?")\))?(?:[,;]|$)`)

// follow returns source, the file a.go, with a remedy of message carried out: the
// first, or else the last. It takes the words literally, as a user would.
func follow(t *testing.T, source, message string, first bool) string {
	t.Helper()
	all := remedy.FindAllStringSubmatch(message, -1)
	if all == nil {
		t.Fatalf("there is no remedy to follow in: %s", message)
	}
	chosen := all[len(all)-1]
	if first {
		chosen = all[0]
	}
	line, where, imported := chosen[1]+"\n", chosen[2], chosen[3]
	above := func(text string) string { return strings.Replace(source, text, line+text, 1) }

	switch where {
	case "the function":
		return above("func F(")
	case "the interface", "its declaration":
		return above("type " + regexp.MustCompile(`: a\.(\w+) `).FindStringSubmatch(message)[1] + " ")
	case "the field":
		number, _ := strconv.Atoi(strings.Split(message, ":")[1])
		lines := strings.SplitAfter(source, "\n")
		lines[number-1] = line + lines[number-1]
		return strings.Join(lines, "")
	}
	if imported != "" && !strings.Contains(source, imported) {
		source = strings.Replace(source, "package a\n", "package a\nimport "+imported+"\n", 1)
	}
	return source + "\n" + line + where + "\n"
}

func TestRemediesWork(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	m.Write("lib/go.mod", "module example.com/lib\n\ngo 1.26.0\n")
	m.Run("go", "mod", "edit", "-require=example.com/lib@v0.0.0", "-replace=example.com/lib=./lib")
	m.Write("lib/meta/v1/meta.go", `package v1
		type Stamp struct{}
		func (Stamp) MarshalJSON() ([]byte, error) { return []byte("null"), nil }`)
	m.Write("lib/api/api.go", `package api
		import ("io"; "sync"; "example.com/lib/meta/v1")
		type Pod struct{ Created, Started v1.Stamp }
		type Reply struct { Name string; Body io.ReadCloser; Next *Reply }
		type Job struct { Name string; Last struct{ Err error } }
		type Event struct { Name string; Kind isKind }
		type isKind interface{ isKind() }
		type Config struct { Name string; Lock sync.Mutex }
		type Wrapper struct { Name string; Inner inner }
		type inner struct{ A int }`)

	const api = "import \"example.com/lib/api\"\n"
	const tool = "\n// Looks up the state of one job in the queue.\n//\n//tool:read\n"
	cases := map[string]string{
		"marshaler": api + tool + "func F() (p api.Pod) { return }",
		"own": "type Own struct{}\nfunc (Own) MarshalJSON() ([]byte, error) { return nil, nil }" +
			tool + "func F() (a [2]Own) { return }",
		"reader":     api + tool + "func F() (r []api.Reply) { return }",
		"error":      api + tool + "func F(j api.Job) api.Job { return j }",
		"oneof":      api + tool + "func F(e *api.Event) {}",
		"unsettable": api + tool + "func F(c *api.Config) {}",
		"unexported": api + tool + "func F(w api.Wrapper) {}",
		"field":      "type T struct {\nName string\nDone chan int\n}" + tool + "func F(t T) T { return t }",
		"anonymous":  tool + "func F() (r struct{ Name string; Err error }) { return }",
		"union": "type Shape interface{ shape() }\ntype Dot struct{ X int }\nfunc (Dot) shape() {}\ntype T struct {\nShape Shape\n}" +
			tool + "func F(t T) {}",
		"parameter":   tool + "func F(name string, progress func(int)) {}",
		"inlinefield": tool + "func F(args struct{ Name string; Hook func() }) {}",
	}
	for name, body := range cases {
		for _, first := range []bool{true, false} {
			dir := fmt.Sprint("cases/", name, first)
			source := "//tool:nolint undescribed-parameter fixture\npackage a\n" + body + "\n"
			m.Write(dir+"/a.go", source)
			code, _, stderr := toolgen(m, dir)
			if code != exitFindings || strings.Count(stderr, "\n") != 1 {
				t.Errorf("%s: want one error, got exit code %d and:\n%s", name, code, stderr)
				break
			}
			message := strings.TrimSpace(stderr)
			m.Write(dir+"/a.go", follow(t, source, message, first))
			if code, _, stderr := toolgen(m, dir); code != exitOK {
				t.Errorf("%s: the remedy in\n%s\nleads to\n%s", name, message, stderr)
			}
			if name == "marshaler" && !strings.Contains(message, "v1.Stamp of example.com/lib/meta/v1") {
				t.Errorf("the message does not say which v1: %s", message)
			}
			if len(remedy.FindAllString(message, -1)) == 1 {
				break
			}
		}
	}
	m.Run("go", "build", "./cases/...")
}
