package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestStatusIsPrintedOnlyIfItLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		status := statusPrinter(&out, patience)
		for _, step := range []struct {
			status string
			lasts  time.Duration
		}{{"listing", patience / 2}, {"compiling", 3 * patience}, {"linking", patience / 2}, {"", 3 * patience}} {
			status(step.status)
			time.Sleep(step.lasts)
		}
		synctest.Wait()
		if got, want := out.String(), "toolgen: compiling\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
