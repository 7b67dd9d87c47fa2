package main

import (
	"bufio"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"modernc.org/sqlite"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// Whichever side of the commit the process dies on, the next one finds the same
// conversation. So it must not pay again unless a person says so.
func TestKilledInTheMiddleOfAWrite(t *testing.T) {
	for moment, refunded := range map[string]int{"before the commit": 0, "after the commit": 6000} {
		t.Run(moment, func(t *testing.T) {
			dir := t.TempDir()
			th := adasThread(t, dir)
			approval := pause(t, th)
			killVictim(t, dir, moment)

			model := tooltest.Script(tooltest.Call(ToolRefundOrder, refund60))
			c := load(t, th)
			outcome, err := newLoop(model, th, io.Discard).Resume(asAda, c, approval)
			if !errors.Is(err, runtime.ErrNeedsApproval) || c.Reason(outcome.Pending[0].ID) != runtime.ReasonRepeat {
				t.Fatalf("the model tried again and got %v, want a pause that warns of a repeat", err)
			}
			if got := model.Answers()[0].Content; !strings.Contains(got, "unknown") {
				t.Errorf("the model read %s, want that the outcome is unknown", got)
			}
			if got := order(t, th, "ada", "A-1041").Refunded; got != refunded {
				t.Errorf("refunded %d cents, want %d", got, refunded)
			}
		})
	}
}

// killVictim runs TestVictim in a process of its own, and kills it at the moment given.
func killVictim(t *testing.T, dir, moment string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestVictim$")
	cmd.Env = append(os.Environ(), "VICTIM_DIR="+dir, "VICTIM_MOMENT="+moment)
	_, inErr := cmd.StdinPipe() // held open, for the victim to wait on
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	killErr := cmd.Process.Kill()
	if err := cmd.Wait(); line != moment+"\n" || killErr != nil || err == nil {
		t.Fatalf("the victim said %q, and ended with %v, %v", line, killErr, err)
	}
}

// TestVictim approves the pending refund, and stands still part of the way through it.
func TestVictim(t *testing.T) {
	dir := os.Getenv("VICTIM_DIR")
	if dir == "" {
		t.Skip("it runs only for killVictim")
	}
	reach := func(moment string) {
		if moment == os.Getenv("VICTIM_MOMENT") {
			fmt.Println(moment)
			io.Copy(io.Discard, os.Stdin)
		}
	}
	sqlite.MustRegisterScalarFunction("updated", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		reach("before the commit")
		return nil, nil
	})
	th := adasThread(t, dir)
	th.db.SetMaxOpenConns(1) // a temporary trigger belongs to one connection
	if _, err := th.db.Exec(`CREATE TEMP TRIGGER t AFTER UPDATE ON orders BEGIN SELECT updated(); END`); err != nil {
		t.Fatal(err)
	}
	loop := newLoop(tooltest.Script(), th, io.Discard)
	loop.Tools = loop.Tools.With(runtime.Options{
		Middleware: func(ctx context.Context, _ *runtime.CallInfo, next func(context.Context) runtime.Result) runtime.Result {
			defer reach("after the commit")
			return next(ctx)
		},
	})
	c := load(t, th)
	_, err := loop.Resume(asAda, c, runtime.Decision{CallID: c.Pending()[0].ID, Approve: true, By: "manager"})
	t.Fatalf("the victim survived: %v", err)
}
