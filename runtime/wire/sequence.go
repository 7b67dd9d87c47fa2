package wire

// A SourceError is the failure of an iterator that a tool returned. It is the
// tool's own error, not a fault in its result.
type SourceError struct{ Err error }

func (e *SourceError) Error() string { return e.Err.Error() }

// Unwrap returns e.Err.
func (e *SourceError) Unwrap() error { return e.Err }

// WriteSeq writes an iterator as an array, which is empty for nil, each element
// with write. See [EncodeWithin] for how far it reads.
func WriteSeq[S ~func(func(E) bool), E any](w *Writer, seq S, write func(*Writer, *E)) {
	WriteSeq2(w, func(yield func(E, error) bool) {
		if seq != nil {
			seq(func(element E) bool { return yield(element, nil) })
		}
	}, write)
}

// WriteSeq2 is [WriteSeq] for an iterator that can fail. Its first error ends it.
func WriteSeq2[S ~func(func(E, error) bool), E any](w *Writer, seq S, write func(*Writer, *E)) {
	if seq == nil {
		w.literal("[]")
		return
	}
	w.buf = append(w.buf, '[')
	for element, err := range seq {
		if err == nil {
			err = w.ctx.Err()
		}
		if err != nil {
			w.fail(&SourceError{err})
			break
		}
		// Each is written at once, as an iterator may reuse its memory for the next.
		write(w, &element)
		w.out.Partial = len(w.buf) > w.limit
		if w.out.Partial || w.err != nil {
			break
		}
	}
	w.end(']')
}
