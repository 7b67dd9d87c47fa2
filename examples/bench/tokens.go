package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

func tokensSection(m module, rounds int) error {
	listed, sizes, err := toolsToCount(m)
	if err != nil {
		return err
	}
	heading("Tools on demand", "Tokens (o200k) of the definitions as OpenAI takes them, against those of `OnDemand()` "+
		"and the mean answer to one search. Each search is for the first words of one tool's description. "+
		"A search is a whole call of `find_tools` with default guards, and the first also builds the index "+
		"from schemas that are parsed already.")
	table("Tools", "All definitions", "On demand", "One search", "Times smaller", "A search, µs", "The first, ms")
	for _, n := range sizes {
		c, err := newCatalog(listed, n)
		if err != nil {
			return err
		}
		count, err := c.tokens()
		if err != nil {
			return err
		}
		search, first, err := c.time(rounds)
		if err != nil {
			return err
		}
		saving := float64(count.all) / float64(count.onDemand+count.search)
		row(fmt.Sprint(n), fmt.Sprint(count.all), fmt.Sprint(count.onDemand), fmt.Sprint(count.search),
			times(saving), micros(search), millis(first))
	}
	return nil
}

// A listedTool is one element of an MCP tool list.
type listedTool struct {
	Name, Description string
	InputSchema       json.RawMessage
}

// toolsToCount returns the user's tools or the synthetic ones, and how many of
// them each row is to have.
func toolsToCount(m module) (listed []listedTool, sizes []int, err error) {
	if *toolsFile != "" {
		listed, err = readTools(*toolsFile)
		return listed, []int{len(listed)}, err
	}
	p := synthesize("thousand", 0, 1000)
	if err := sequence(m.edit(p), m.toolgen("./"+p.Name)); err != nil {
		return nil, nil, err
	}
	listed, err = readTools(filepath.Join(m.dir, p.Name, "tools.gen.json"))
	return listed, []int{100, 300, 1000, 5000}, err
}

func readTools(file string) (listed []listedTool, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &listed); err != nil {
		return nil, fmt.Errorf("%s: want a JSON array of MCP tools: %w", file, err)
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("%s has no tools", file)
	}
	return listed, nil
}

// A catalog is a set of tools, and some searches among them.
type catalog struct {
	all      *runtime.Registry
	searches []runtime.Call
}

// newCatalog takes n tools, evenly from listed. If that has too few, it takes each
// several times under different names.
func newCatalog(listed []listedTool, n int) (catalog, error) {
	tools := make([]runtime.Tool, n)
	for i := range tools {
		from := listed[i*len(listed)/n]
		if n > len(listed) {
			from.Name = fmt.Sprintf("site%d_%s", i%(n/len(listed)+1), from.Name)
		}
		tools[i] = runtime.Tool{
			Name:        from.Name,
			Description: from.Description,
			Effect:      runtime.Read,
			Input:       string(from.InputSchema),
			Func:        func(context.Context, []byte) (any, error) { return nil, nil },
		}
	}
	all, err := runtime.New(tools...)
	if err != nil {
		return catalog{}, err
	}

	const searches, wordsEach = 50, 10
	c := catalog{all: all.With(guardedOptions)}
	for i := range searches {
		words := strings.Fields(tools[i*n/searches].Description)
		query := strings.Join(words[:min(len(words), wordsEach)], " ")
		args := `{"query":` + encode(query) + `}`
		c.searches = append(c.searches, runtime.Call{Name: runtime.FindTools, Args: []byte(args)})
	}
	return c, nil
}

// A tokenCount has the tokens of all definitions, of those on demand, and of the
// mean answer to a search.
type tokenCount struct{ all, onDemand, search int }

func (c catalog) tokens() (tokenCount, error) {
	onDemand, err := c.all.OnDemand()
	if err != nil {
		return tokenCount{}, err
	}
	var texts []string
	for _, registry := range []*runtime.Registry{c.all, onDemand} {
		definitions, err := registry.Definitions(schema.Format{Provider: schema.OpenAI})
		if err != nil {
			return tokenCount{}, err
		}
		texts = append(texts, string(definitions.JSON))
	}
	var answers strings.Builder
	for _, search := range c.searches {
		result := onDemand.Call(context.Background(), search)
		if result.Err != nil {
			return tokenCount{}, result.Err
		}
		answers.WriteString(result.Content)
	}

	tokenizer := codec.NewO200kBase()
	var counts []int
	for _, text := range append(texts, answers.String()) {
		n, err := tokenizer.Count(text)
		if err != nil {
			return tokenCount{}, err
		}
		counts = append(counts, n)
	}
	return tokenCount{all: counts[0], onDemand: counts[1], search: counts[2] / len(c.searches)}, nil
}

// time returns the mean time of a search, and that of a new registry's first.
func (c catalog) time(rounds int) (search, first time.Duration, err error) {
	ctx := context.Background()
	var onDemand *runtime.Registry
	firstSearch := func() (measure.Sample, error) {
		onDemand, err = c.all.OnDemand()
		if err != nil {
			return measure.Sample{}, err
		}
		return measure.Batch(1, func() { onDemand.Call(ctx, c.searches[0]) }), nil
	}
	allSearches := measure.Func(func() {
		for _, search := range c.searches {
			onDemand.Call(ctx, search)
		}
	})
	samples, err := measure.Interleave(rounds, firstSearch, allSearches)
	if err != nil {
		return 0, 0, err
	}
	return samples[1].CPU / time.Duration(len(c.searches)), samples[0].CPU, nil
}
