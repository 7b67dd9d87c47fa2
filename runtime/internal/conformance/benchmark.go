package conformance

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// Benchmark measures one request through an adapter, its SDK and loopback HTTP,
// to a server that discards the body: after a short and a long history, and for
// a short and a long streamed reply.
func Benchmark(b *testing.B, a Adapter) {
	turn := asking
	turn.Stop, turn.signature = a.API.done, strings.Repeat("abcd", 100)
	for _, turns := range []int{10, 1000} {
		b.Run(fmt.Sprintf("turns=%d", turns), func(b *testing.B) { benchmark(b, subject{a, false}, turn, turns) })
	}
	for _, n := range []int{100, 10_000} {
		turn.Text = strings.Repeat("8 bytes ", n)
		b.Run(fmt.Sprintf("pieces=%d", n), func(b *testing.B) { benchmark(b, subject{a, true}, turn, 0) })
	}
}

func benchmark(b *testing.B, s subject, turn Turn, turns int) {
	answer := httptest.NewRecorder()
	s.API.respond(answer, turn, s.stream)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
		w.Write(answer.Body.Bytes())
	}))
	defer server.Close()

	f := s.connect(b, server.URL, Options{Model: "mock"})
	model, req := f.model.model, Request(f.loop.Tools)
	if s.stream {
		req.OnText = func(string) {}
	}
	reply, err := model.Generate(b.Context(), req)
	if err != nil {
		b.Fatal(err)
	}
	for range turns {
		req.Messages = extended(req.Messages, reply)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := model.Generate(b.Context(), req); err != nil {
			b.Fatal(err)
		}
	}
}
