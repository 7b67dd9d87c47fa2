package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// TestMain lets the test binary stand in for the program, with the program's flags.
func TestMain(m *testing.M) {
	if os.Getenv("SUPPORT_TEST_MAIN") == "" {
		os.Exit(m.Run())
	}
	go func() {
		io.Copy(io.Discard, os.Stdin) // it ends if the test dies
		os.Exit(1)
	}()
	main()
}

// A cluster is two processes of the program on one database, with a tab on each.
type cluster struct {
	t         *testing.T
	db        *sql.DB
	processes [2]*os.Process
	tabs      [2]tab
}

// postgresConfig returns a config with a schema of its own on the test server, or skips.
func postgresConfig(t *testing.T) config {
	server := os.Getenv("TOOLGEN_TEST_POSTGRES")
	if server == "" {
		t.Skip("set TOOLGEN_TEST_POSTGRES to the URL that .ci/postgres prints")
	}
	name := "test_" + strings.ToLower(rand.Text())
	db, err := sql.Open("pgx", server)
	check(t, err)
	_, err = db.Exec("CREATE SCHEMA " + name)
	check(t, err)
	t.Cleanup(func() {
		_, err := db.Exec("DROP SCHEMA " + name + " CASCADE")
		check(t, err)
		db.Close()
	})
	own, err := url.Parse(server)
	check(t, err)
	settings := own.Query()
	settings.Set("search_path", name)
	own.RawQuery = settings.Encode()
	return config{dir: t.TempDir(), postgres: own.String()}
}

// startCluster starts both processes at once, on a database that has no tables yet.
func startCluster(t *testing.T, cfg config) *cluster {
	c := &cluster{t: t}
	var outputs [2]*bufio.Scanner
	for i := range 2 {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-serve", "-addr", "127.0.0.1:0", "-dir", cfg.dir)
		cmd.Env = append(os.Environ(), "SUPPORT_TEST_MAIN=1", "SUPPORT_POSTGRES="+cfg.postgres)
		cmd.Stderr = os.Stderr
		_, err := cmd.StdinPipe()
		check(t, err)
		out, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		t.Cleanup(func() { cmd.Wait() }) // the end of t.Context has killed it
		c.processes[i], outputs[i] = cmd.Process, bufio.NewScanner(out)
	}
	for i, out := range outputs {
		for c.tabs[i].url == "" {
			if !out.Scan() {
				t.Fatal("a process has failed to start")
			}
			if address, ok := strings.CutPrefix(out.Text(), "Listening on "); ok {
				c.tabs[i] = tab{t, address + "/threads/test"}
			}
		}
	}
	db, err := openDB(t.Context(), cfg)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	c.db = db
	return c
}

// onEachDatabase runs a test on a cluster with SQLite, and on one with PostgreSQL.
func onEachDatabase(t *testing.T, test func(*testing.T, *cluster)) {
	t.Run("SQLite", func(t *testing.T) { test(t, startCluster(t, config{dir: t.TempDir()})) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, startCluster(t, postgresConfig(t))) })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until done reports true. Its deadline only keeps a failure from hanging.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for !done() {
		select {
		case <-ctx.Done():
			t.Fatal("waited in vain until " + what)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (c *cluster) wantRefunded(cents int) {
	c.t.Helper()
	if got := order(c.t, thread{db: c.db}, "ada", "A-1041").Refunded; got != cents {
		c.t.Fatalf("refunded %d cents, want %d", got, cents)
	}
}

// clickTogether sends one command to both processes, several times at once. Just one of
// the requests may be taken.
func (c *cluster) clickTogether(action string, cmd command, want string) {
	c.t.Helper()
	endings := make([]string, 6)
	var clicks sync.WaitGroup
	for i := range endings {
		clicks.Go(func() { endings[i] = c.tabs[i%2].post(action, cmd).ending() })
	}
	clicks.Wait()
	taken := slices.DeleteFunc(slices.Clone(endings), func(code string) bool { return code == "conflict" })
	if !slices.Equal(taken, []string{want}) {
		c.t.Fatalf("%s ended with %q, want one %s and the rest in conflict", action, endings, want)
	}
}

func TestDoubleClicksOnTwoProcesses(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, c *cluster) {
		var want []string
		for round := range 20 {
			// The first ten refunds are within the limit, and the rest need approval.
			b := c.tabs[round%2]
			text := fmt.Sprintf("%d: refund $5 of A-1041", round)
			send := command{Revision: b.transcript().Revision, Text: text}
			if round < 10 {
				c.clickTogether("prompt", send, "done")
			} else {
				c.clickTogether("prompt", send, "paused")
				c.clickTogether("resume", b.approval(), "done")
			}
			c.wantRefunded(500 * (round + 1))
			want = append(want, "prompt "+text, "call done", "text")
		}
		for _, b := range c.tabs {
			if got := outline(b.transcript()); !slices.Equal(got, want) {
				t.Errorf("the transcript is %q, want %q", got, want)
			}
		}
	})
}

// outline gives each item's kind, with a prompt's text and a call's state.
func outline(shown transcript) (lines []string) {
	for _, item := range shown.Items {
		line := string(item.Kind)
		switch item.Kind {
		case runtime.ItemPrompt:
			line += " " + item.Text
		case runtime.ItemCall:
			line += " " + string(item.State)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestStopReachesTheOtherProcess(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, c *cluster) {
		here, there := c.tabs[0], c.tabs[1]
		there.post("stop", command{}) // it is for no run, and must not stop a later one
		counting := here.post("prompt", command{Text: "count"})
		for range 3 {
			if counting.next("text") == "" {
				t.Fatal("the reply has ended early")
			}
		}
		there.post("stop", command{})
		if got := counting.ending(); got != "stopped" {
			t.Fatalf("it ended with %q", got)
		}
		if got := there.last(runtime.ItemText).Text; !strings.HasPrefix(got, "1 2 3") {
			t.Errorf("the text so far was saved as %q", got)
		}
		there.do("prompt", command{Text: "orders"}, "done")
	})
}

func TestANewPromptOvertakesAnOlderRun(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, c *cluster) {
		here, there := c.tabs[0], c.tabs[1]
		counting := here.post("prompt", command{Text: "count"})
		counting.next("text")
		there.do("prompt", command{Text: "orders"}, "done")
		there.post("stop", command{})
		if got := counting.ending(); got != "conflict" {
			t.Errorf("the older run ended with %q", got)
		}
		want := []string{"prompt count", "prompt orders", "call done", "text"}
		if got := outline(here.transcript()); !slices.Equal(got, want) {
			t.Errorf("the transcript is %q, want %q", got, want)
		}
	})
}
