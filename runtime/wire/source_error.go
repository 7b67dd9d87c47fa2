package wire

// A SourceError is the failure of an iterator that a tool returned.
type SourceError struct{ Err error }

func (e *SourceError) Error() string { return e.Err.Error() }
