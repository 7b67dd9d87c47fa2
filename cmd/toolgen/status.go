package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// patience is how long the command waits in silence.
const patience = 2 * time.Second

// statusPrinter returns a function for gen.Config.Status. It prints a status to w
// once that has stood for the given time, so that a quick run says nothing.
func statusPrinter(w io.Writer, after time.Duration) func(string) {
	var (
		mu      sync.Mutex
		current int // counts the statuses, so that a timer can tell whether its own still stands
	)
	return func(status string) {
		mu.Lock()
		defer mu.Unlock()
		current++
		if status == "" {
			return
		}
		own := current
		time.AfterFunc(after, func() {
			mu.Lock()
			defer mu.Unlock()
			if current == own {
				fmt.Fprintln(w, "toolgen:", status)
			}
		})
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
