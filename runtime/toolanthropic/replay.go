package toolanthropic

import (
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// dropUnfinishedServerTools drops each use of a server's tool that will never
// get its result, because a prompt has come first or its container has expired.
// The API refuses a user's text after such a use.
func (h history) dropUnfinishedServerTools() {
	finished := map[string]bool{}
	prompted := false
	for i := range slices.Backward(h) {
		msg := &h[i]
		prompted = prompted || msg.prompt
		if msg.role != assistantRole {
			continue
		}
		addFinished(finished, msg.blocks)
		if prompted || msg.expired {
			msg.dropUnfinished(finished)
		}
	}
}

func (msg *message) dropUnfinished(finished map[string]bool) {
	unfinished := func(block adapter.Object) bool { return isServerCall(block) && !finished[block.Text("id")] }
	if first := slices.IndexFunc(msg.blocks, unfinished); first >= 0 {
		msg.unbound = msg.unbound || slices.ContainsFunc(msg.blocks[first:], isThinking)
		msg.blocks = slices.DeleteFunc(msg.blocks, unfinished)
	}
	// A call that unfinished code has made stays, as the model's own.
	for i, block := range msg.blocks {
		if code := block.Object("caller").Text("tool_id"); code != "" && !finished[code] {
			msg.blocks[i].Delete("caller")
		}
	}
}

// addFinished adds the IDs of the server's calls whose results are among blocks.
func addFinished(finished map[string]bool, blocks []adapter.Object) {
	for _, block := range blocks {
		if id := block.Text("tool_use_id"); id != "" {
			finished[id] = true
		}
	}
}

// dropUnboundThinking drops the thinking that the API would find invalid. It takes
// the checksum of what comes before h, and returns that of the whole request.
//
// A thinking block is bound to all that came before it: the system prompt, the
// tools and every message, whoever supplied them. Each saved turn has the checksum
// of those, which is compared with that of what is sent now. Only the oldest blocks
// may be left out, so one mismatch drops the thinking of all earlier turns too.
// Thinking is no part of the checksum, so the turns made after that match again.
func (h history) dropUnboundThinking(sum checksum) checksum {
	firstKept := 0
	for i, msg := range h {
		if msg.unbound || (msg.prefix != "" && msg.prefix != sum.String()) {
			firstKept = i + 1
		}
		for _, block := range msg.blocks {
			if isThinking(block) || isBlankText(block) {
				continue
			}
			for _, member := range block {
				sum = sum.add(member.Value)
			}
		}
	}
	for i := range h[:firstKept] {
		h[i].blocks = slices.DeleteFunc(h[i].blocks, isThinking)
	}
	return sum
}

// A checksum tells whether the start of a request is what it was. It guards
// against accidents only, and every request takes it of the whole history.
type checksum uint32

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (c checksum) add(data []byte) checksum {
	return checksum(crc32.Update(uint32(c), castagnoli, data))
}

func (c checksum) String() string { return strconv.FormatUint(uint64(c), 16) }

// dropLooseEnds drops thinking that leads to nothing, blank text, and any message
// that is then empty.
func (h *history) dropLooseEnds() {
	userFollows := false
	for i := range slices.Backward(*h) {
		msg := &(*h)[i]
		if msg.role == assistantRole {
			msg.trim(msg.paused && !userFollows)
		}
		if len(msg.blocks) > 0 {
			userFollows = msg.role == userRole
		}
	}
	*h = slices.DeleteFunc(*h, func(msg message) bool { return len(msg.blocks) == 0 })
}

// trim drops a turn's blank text, and the thinking at its end unless the turn goes
// on. White space stays if thinking follows it, as that is bound to it.
func (msg *message) trim(goesOn bool) {
	thinkingFollows := false
	for i, block := range slices.Backward(msg.blocks) {
		drop := false
		switch {
		case isThinking(block):
			drop = !goesOn && i == len(msg.blocks)-1
			thinkingFollows = thinkingFollows || !drop
		case isBlankText(block):
			drop = !thinkingFollows || block.Text("text") == ""
		}
		if drop {
			msg.blocks = slices.Delete(msg.blocks, i, i+1)
		}
	}
}

// afterFallback returns a reply's blocks without what a model that declined has
// left unfinished before the last fallback block. The API refuses those blocks,
// and that model's calls must not run.
func afterFallback(blocks []adapter.Object) []adapter.Object {
	boundary := 0
	for i, block := range blocks {
		if block.Is("fallback") {
			boundary = i
		}
	}
	finished := map[string]bool{}
	addFinished(finished, blocks)
	declined := slices.DeleteFunc(slices.Clone(blocks[:boundary]), func(block adapter.Object) bool {
		unfinished := isServerCall(block) && !finished[block.Text("id")]
		return unfinished || isThinking(block) || block.Is("tool_use", "connector_text")
	})
	return append(declined, blocks[boundary:]...)
}

func isThinking(block adapter.Object) bool   { return block.Is("thinking", "redacted_thinking") }
func isServerCall(block adapter.Object) bool { return block.Is("server_tool_use", "mcp_tool_use") }

func isBlankText(block adapter.Object) bool {
	return block.Is("text") && adapter.Blank(block.Text("text"))
}
