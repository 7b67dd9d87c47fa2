package runtime

import (
	"context"
	"errors"
	"slices"
)

// This file makes room when a provider refuses a request as too long.
//
// Only the provider can count its tokens, so the loop tries ever deeper cuts until
// a request is taken. Each cut is large, since it costs the prompt cache. Only the
// cut that works is recorded, so a prompt that could never fit costs no history.

// shedAndGenerate asks the model again with less history. full is the provider's refusal.
func (r *run) shedAndGenerate(ctx context.Context, full error) (Reply, error) {
	refused := r.history.visible() // the last request that was too long
	for _, cut := range r.history.cuts() {
		messages := r.history.after(cut).visible()
		if len(messages) >= len(refused) && sizeOf(messages) >= sizeOf(refused) {
			continue // it cannot fit where that did not
		}
		refused = messages
		reply, err := r.generate(ctx, messages)
		if errors.Is(err, ErrContextFull) {
			continue
		}
		if err == nil {
			r.warn(ctx, "the model's context was full, so part of the history is now left out of its requests")
			r.record(Entry{Cut: &cut})
		}
		return reply, err
	}
	if r.turn == nil && !r.history.tooLong {
		r.record(Entry{Cut: &Cut{TooLong: true}})
	}
	return Reply{}, full
}

// cuts returns the ways to shorten h, from the mildest to the deepest: old results,
// then old rounds, then the latest results, and at last all but the prompt.
func (h *history) cuts() []Cut {
	end := len(h.messages)
	latestPrompt := h.prompts[len(h.prompts)-1]
	old := end // the model has read the results before this index
	if h.messages[end-1].Role == RoleTool {
		old--
	}
	withoutOld := h.after(Cut{Results: old})
	half, quarter := withoutOld.promptLeaving(0.5), withoutOld.promptLeaving(0.25)

	// A cut that frees little room would soon be followed by another.
	most := sizeOf(h.visible()) * 3 / 4
	freesLittle := func(cut Cut) bool { return sizeOf(h.after(cut).visible()) > most }
	mild := slices.DeleteFunc([]Cut{{Results: h.halfOfResults(old)}, {Results: old}}, freesLittle)

	return append(mild, []Cut{
		{Results: old, From: half},
		{Results: old, From: quarter},
		{Results: old, From: latestPrompt},
		// The latest results are too long by themselves, so the rounds may fit after all.
		{Results: end},
		{Results: end, From: half},
		{Results: end, From: latestPrompt},
		{From: latestPrompt, Restart: true},
	}...)
}

// halfOfResults returns the index before which lie half of the bytes that shedding
// the results up to end would save.
func (h *history) halfOfResults(end int) int {
	shed := h.after(Cut{Results: end})
	first := h.opening().at
	left := (sizeOf(h.messages[first:end]) - sizeOf(shed.messages[first:end])) / 2
	i := first
	for ; i < end && left > 0; i++ {
		left -= sizeOf(h.messages[i:i+1]) - sizeOf(shed.messages[i:i+1])
	}
	return i
}

// promptLeaving returns the index of the first prompt from which on there is at most
// the given share of h's bytes, or else that of the latest prompt.
func (h *history) promptLeaving(share float64) int {
	at := h.opening().at
	left := sizeOf(h.messages[at:])
	most := int(share * float64(left))
	for _, next := range h.prompts {
		if next > at && left > most {
			left -= sizeOf(h.messages[at:next])
			at = next
		}
	}
	return at
}

// sizeOf returns about how many bytes of a request the messages take.
func sizeOf(messages []Message) (size int) {
	addMedia := func(media []Media) {
		for _, m := range media {
			size += len(m.Data)
		}
	}
	for _, m := range messages {
		size += len(m.Text) + len(m.Native)
		addMedia(m.Media)
		for _, c := range m.Calls {
			size += len(c.Name) + len(c.Args)
		}
		for _, a := range m.Answers {
			size += len(a.Content)
			addMedia(a.Media)
		}
	}
	return size
}
