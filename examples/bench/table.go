package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// heading starts a Markdown section.
func heading(title, method string) { fmt.Printf("\n## %s\n\n%s\n", title, method) }

// table starts a Markdown table.
func table(columns ...string) {
	fmt.Println()
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// number keeps three significant digits, and all of those before the point.
func number(x float64) string {
	decimals := 0
	if x > 0 {
		decimals = max(0, 2-int(math.Floor(math.Log10(x))))
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func micros(d time.Duration) string { return number(ratio(d, time.Microsecond)) }
func millis(d time.Duration) string { return number(ratio(d, time.Millisecond)) }
func megabytes(n uint64) string     { return number(float64(n) / 1e6) }
func times(x float64) string        { return number(x) + "×" }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
