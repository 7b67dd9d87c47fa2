package lint

import (
	"cmp"
	"slices"
)

// bytesPerToken is a rule of thumb. Each model has a tokenizer of its own.
const bytesPerToken = 4

func tokenBudget(p *pass) {
	tools := slices.Collect(p.tools())
	if limit := cmp.Or(p.config.MaxTools, DefaultMaxTools); limit > 0 && len(tools) > limit {
		t := tools[limit]
		p.report(t, "", t.Pos, "there are %d tools, over the budget of %d; offer the model a subset, or raise -max-tools", len(tools), limit)
	}
	size := 0
	for _, t := range tools {
		size += t.Size
	}
	if limit := cmp.Or(p.config.MaxTokens, DefaultMaxTokens); limit > 0 && size/bytesPerToken > limit {
		t := slices.MaxFunc(tools, func(a, b *Tool) int { return cmp.Compare(a.Size, b.Size) })
		p.report(t, "", t.Pos, "the definitions take about %d tokens of every request, over the budget of %d; "+
			"shorten the largest, %q (about %d), offer the model a subset, or raise -max-tokens",
			size/bytesPerToken, limit, t.Name, t.Size/bytesPerToken)
	}
}
