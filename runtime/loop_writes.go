package runtime

import "slices"

// A writeMemory is what a view knows of the writes so far. It rebuilds the ledger
// from the entries, and keeps in it the writes that the model no longer knows of:
// without those, regenerating an answer would send its email again.
type writeMemory struct {
	ledger *Ledger
	tools  *Registry // nil if the view is not for a run

	byRound [][]pastWrite // for each prompt, the writes that succeeded or were carried into it
	carried []pastWrite   // those to be carried into the next
}

// A pastWrite is a write that has succeeded.
type pastWrite struct {
	SavedWrite
	tool string // "" for a nested write, which the model did not ask for
}

func (m *writeMemory) startRound() {
	m.ledger.NewPrompt()
	m.byRound = append(m.byRound, m.carried)
	m.carried = nil
	m.forgetWritesOfRound()
}

// rememberWrites takes in the writes that the call c has made. During a run the
// ledger has them already, and entering them again changes nothing.
func (m *writeMemory) rememberWrites(c Call, answer *Answered) {
	if m.tools == nil {
		return
	}
	round := &m.byRound[len(m.byRound)-1]
	for _, saved := range answer.Writes {
		w := pastWrite{SavedWrite: saved}
		if isOwn := saved.Identity == answer.Key; isOwn {
			// Its saved identity would no longer match after a deploy that adds a default.
			if to := m.tools.resolve(c); to.tool != nil {
				w.Identity, w.tool = to.identity(), to.Name
			}
		}
		ledgerStack{m.ledger}.enter(w.SavedWrite)
		if !w.Unknown {
			*round = append(*round, w)
		}
	}
}

// forgetRounds notes that the model no longer knows of the writes of the last n prompts.
func (m *writeMemory) forgetRounds(n int) {
	kept := len(m.byRound) - n
	m.carried = append(slices.Concat(m.byRound[kept:]...), m.carried...)
	m.byRound = m.byRound[:kept]
}

// carryWritesOn moves the writes of the latest round into the next.
func (m *writeMemory) carryWritesOn() {
	m.forgetRounds(1)
	m.byRound = append(m.byRound, nil)
}

// forgetWritesOfRound has any repeat of a write of the latest round need approval.
func (m *writeMemory) forgetWritesOfRound() {
	m.ledger.mu.Lock()
	defer m.ledger.mu.Unlock()
	for _, w := range m.byRound[len(m.byRound)-1] {
		w.Forgotten = true
		m.ledger.writes = append(m.ledger.writes, w.SavedWrite)
	}
}

// forgottenTools returns the names of the tools that wrote in the rounds just taken back.
func (m *writeMemory) forgottenTools() (names []string) {
	for _, w := range m.carried {
		if w.tool != "" {
			names = append(names, w.tool)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
