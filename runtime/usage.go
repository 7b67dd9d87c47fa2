package runtime

// Usage counts tokens, in the same way for every provider.
type Usage struct {
	// Input is the whole prompt, including CacheRead and CacheWrite.
	Input int `json:"input,omitempty"`
	// Output is all that was generated, including reasoning.
	Output int `json:"output,omitempty"`
	// CacheRead is the part of Input that came from the prompt cache.
	CacheRead int `json:"cache_read,omitempty"`
	// CacheWrite is the part of Input that was written to the prompt cache.
	CacheWrite int `json:"cache_write,omitempty"`
	// CacheUnreported is set when the server said nothing of its cache, so that a
	// zero CacheRead is no sign of a miss. In a total, it is set if it is for any turn.
	CacheUnreported bool `json:"cache_unreported,omitempty"`
}

// total is what a budget of tokens counts.
func (u Usage) total() int { return u.Input + u.Output }

// Add returns the total of u and v.
func (u Usage) Add(v Usage) Usage {
	return Usage{
		Input:           u.Input + v.Input,
		Output:          u.Output + v.Output,
		CacheRead:       u.CacheRead + v.CacheRead,
		CacheWrite:      u.CacheWrite + v.CacheWrite,
		CacheUnreported: u.CacheUnreported || v.CacheUnreported,
	}
}
