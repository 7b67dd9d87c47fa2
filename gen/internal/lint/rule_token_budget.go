package lint

import (
	"cmp"
	"fmt"
	"slices"
)

// bytesPerToken is a rule of thumb. Each model has a tokenizer of its own.
const bytesPerToken = 4

// tokenBudget reports on the list as a whole. Its findings name no tool, so that
// a baseline still matches them when another tool becomes the largest.
func tokenBudget(p *pass) {
	tools := slices.Collect(p.tools())
	if len(tools) == 0 {
		return
	}
	fewer := tools[0].remedy(
		"let the model find tools as it needs them with Registry.OnDemand",
		"let the model find tools as it needs them, as Registry.OnDemand does")

	if limit := cmp.Or(p.config.MaxTools, DefaultMaxTools); limit > 0 && len(tools) > limit {
		t := tools[limit]
		finding := p.report(t, t.Pos, "there are %d tools, over the budget of %d; %s, or raise -max-tools",
			len(tools), limit, fewer)
		finding.Tool = ""
	}

	var size, outputSize int
	for _, t := range tools {
		size += t.wholeSize()
		outputSize += t.OutputSize
	}
	if limit := cmp.Or(p.config.MaxTokens, DefaultMaxTokens); limit > 0 && size/bytesPerToken > limit {
		t := slices.MaxFunc(tools, func(a, b *Tool) int { return cmp.Compare(a.wholeSize(), b.wholeSize()) })
		outputs := ""
		if outputSize > 0 {
			outputs = fmt.Sprintf(" (%d in output schemas, which MCP lists)", outputSize/bytesPerToken)
		}
		finding := p.report(t, t.Pos, "the definitions take about %d tokens%s, over the budget of %d; "+
			"%s, shorten the largest, %q (about %d), or raise -max-tokens",
			size/bytesPerToken, outputs, limit, fewer, t.Name, t.wholeSize()/bytesPerToken)
		finding.Tool = ""
	}
}

func (t *Tool) wholeSize() int { return t.Size + t.OutputSize }
