package runtime

import "slices"

// A writeMemory is what a view knows of the writes so far. It rebuilds the ledger
// from the entries, and keeps in it the writes that the model no longer knows of:
// without those, regenerating an answer would send its email again.
type writeMemory struct {
	ledger *Ledger

	callsByKey map[string]Call // the call behind each write, except for nested ones
	byRound    [][]SavedWrite  // for each prompt, the writes that succeeded or were carried into it
	takenBack  []SavedWrite    // those of rewound prompts, to be carried into the next one
}

func newWriteMemory() writeMemory {
	return writeMemory{ledger: new(Ledger), callsByKey: map[string]Call{}}
}

func (m *writeMemory) startRound() {
	m.ledger.NewPrompt()
	m.byRound = append(m.byRound, m.takenBack)
	m.takenBack = nil
	m.forgetWritesOfRound()
}

// rememberWrites takes in the writes that the call c has made. During a run the
// ledger has them already, and entering them again changes nothing.
func (m *writeMemory) rememberWrites(c Call, a *Answered) {
	round := &m.byRound[len(m.byRound)-1]
	for _, w := range a.Writes {
		ledgerStack{m.ledger}.enter(w)
		if w.Identity == a.Key {
			m.callsByKey[w.Key] = c
		}
		if !w.Unknown {
			*round = append(*round, w)
		}
	}
}

// forgetRounds notes that the model no longer knows of the writes of the last n prompts.
func (m *writeMemory) forgetRounds(n int) {
	kept := len(m.byRound) - n
	m.takenBack = append(slices.Concat(m.byRound[kept:]...), m.takenBack...)
	m.byRound = m.byRound[:kept]
}

// forgetWritesOfRound has any repeat of a write of the latest round need approval.
func (m *writeMemory) forgetWritesOfRound() {
	m.ledger.mu.Lock()
	defer m.ledger.mu.Unlock()
	for _, w := range m.byRound[len(m.byRound)-1] {
		w.Forgotten = true
		m.ledger.writes = append(m.ledger.writes, w)
	}
}

// forgottenTools returns the names of the tools that wrote in the rounds just taken back.
func (m *writeMemory) forgottenTools(tools *Registry) (names []string) {
	for _, w := range m.takenBack {
		if c, ok := m.callsByKey[w.Key]; ok {
			names = append(names, portableName(tools.Resolve(c).Name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// renewIdentities works out each write's identity by the tools as they are now. A
// saved one would no longer match after a deploy that adds a default, say.
func (m *writeMemory) renewIdentities(tools *Registry) {
	for _, writes := range [][]SavedWrite{m.ledger.writes, m.takenBack} {
		for i, w := range writes {
			c, known := m.callsByKey[w.Key]
			if to := tools.resolve(c); known && to.tool != nil {
				writes[i].Identity = to.identity()
			}
		}
	}
}
