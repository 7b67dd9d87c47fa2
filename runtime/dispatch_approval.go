package runtime

import (
	"bytes"
	"context"
	"errors"
	"slices"
)

// An Invocation is a valid call that is about to run, as [Options.Authorize] sees it.
type Invocation struct {
	Tool Tool
	ID   string

	// Args are the arguments exactly as they will run: repaired, with their
	// defaults, and with their secrets.
	Args []byte

	Approved bool // the host or a person has approved this call
	Tainted  bool // the model has read an untrusted result
}

// These are answers for [Options.Authorize] to give, and can be joined with
// [errors.Join]. Like fs.SkipDir they are no faults, and nothing here returns them.
var (
	// WaiveTaint allows a call that would need approval only because of taint.
	//
	//lint:ignore ST1012 it is an answer and not a fault
	WaiveTaint = errors.New("taint is waived")

	// Grant has the call count as approved, as when the user has chosen "always
	// allow". It lifts neither taint nor a repeat.
	//
	//lint:ignore ST1012 it is an answer and not a fault
	Grant = errors.New("approval is granted")
)

// A Reason says why a call needs approval, for the person who is asked.
type Reason string

// The reasons, gravest first.
const (
	ReasonRepeat  Reason = "repeat"  // the same write has taken effect already, or may have
	ReasonTainted Reason = "tainted" // third-party text may have prompted it
	ReasonPolicy  Reason = "policy"  // Options.Authorize asks for it
	ReasonTool    Reason = "tool"    // it is destructive, or its own directive asks for it
	ReasonChanged Reason = "changed" // it was approved, but its tool has changed since
)

// A verdict is what the Authorize hooks have said, short of a denial.
type verdict struct{ asksApproval, grants, waivesTaint bool }

// authorize asks every hook, so that a denial beats an approval.
func (a *attempt) authorize(ctx context.Context) (verdict, *Error) {
	var v verdict
	if a.tool.builtIn { // a host's list of allowed tools would not name it
		return v, nil
	}
	for _, authorize := range a.authorizers {
		answer := authorize(ctx, Invocation{
			Tool:     *a.tool.Tool,
			ID:       a.ID,
			Args:     bytes.Clone(a.canonical()),
			Approved: a.approved,
			Tainted:  a.tainted(),
		})
		if answer != nil && !v.add(answer) {
			return v, a.denied(answer)
		}
	}
	return v, nil
}

// add takes in a hook's answer. It reports false if any part of that is a denial.
func (v *verdict) add(answer error) bool {
	switch answer {
	case ErrNeedsApproval:
		v.asksApproval = true
	case Grant:
		v.grants = true
	case WaiveTaint:
		v.waivesTaint = true
	default:
		parts := wrappedBy(answer)
		if len(parts) == 0 && errors.Is(answer, ErrNeedsApproval) { // by an Is method
			return v.add(ErrNeedsApproval)
		}
		isDenial := func(part error) bool { return !v.add(part) }
		return len(parts) > 0 && !slices.ContainsFunc(parts, isDenial)
	}
	return true
}

// requireApproval holds the call if it needs approval and has none. Otherwise it
// enters a write in the ledger.
func (a *attempt) requireApproval(ctx context.Context, v verdict) *Error {
	if a.tool.builtIn { // it does nothing by itself
		return nil
	}
	a.granted = v.grants
	var reasons []Reason
	held := false
	if !a.approved {
		reasons, held = a.reasonsToAsk(ctx, v)
	}
	// The test for a repeat and the entry are one step, or two identical writes at
	// once would both pass.
	willRun := !held && !a.checkOnly
	if a.isWrite() && a.scope.ledgers != nil && !a.isForwarded() && a.isUnapprovedRepeat(willRun) {
		reasons, held = append(reasons, ReasonRepeat), true
	}
	if !held {
		return nil
	}
	gravestFirst := []Reason{ReasonRepeat, ReasonTainted, ReasonPolicy, ReasonTool, ReasonChanged}
	reasons = slices.DeleteFunc(gravestFirst, func(r Reason) bool { return !slices.Contains(reasons, r) })
	return &Error{
		Code:    CodeNeedsApproval,
		Message: "The call needs approval, and has not run.",
		Args:    a.canonical(),
		Reason:  reasons[0],
		Reasons: reasons,
	}
}

// reasonsToAsk returns every reason for approval but the ledger's repeats, and
// reports whether one of them stands in spite of a [Grant].
func (a *attempt) reasonsToAsk(ctx context.Context, v verdict) (reasons []Reason, held bool) {
	if a.changed {
		reasons = append(reasons, ReasonChanged)
	}
	if a.tainted() && !v.waivesTaint && a.canDoHarm() && !a.isForwarded() {
		reasons = append(reasons, ReasonTainted)
	}
	beyondGrant := len(reasons) > 0
	if v.asksApproval {
		reasons = append(reasons, ReasonPolicy)
	}
	if a.toolNeedsApproval(ctx) {
		reasons = append(reasons, ReasonTool)
	}
	return reasons, beyondGrant || (len(reasons) > 0 && !v.grants)
}

func (a *attempt) tainted() bool { return !a.beforeTaint && a.scope.ledgers.tainted() }

// isForwarded reports whether a write is passing its own call on, as a wrapper does.
// The ledgers have let that through already, and it is no second write.
func (a *attempt) isForwarded() bool {
	caller := a.scope.tool
	return caller != nil && caller.write != nil && caller.write.identity == a.identity()
}

func (a *attempt) toolNeedsApproval(ctx context.Context) bool {
	if a.tool.Approve || a.tool.Effect == Destructive {
		return true
	}
	conditional, ok := a.handler.(interface{ NeedsApproval(context.Context) bool })
	return ok && conditional.NeedsApproval(ctx)
}

// isUnapprovedRepeat reports whether the ledgers hold the write back. If they do not,
// and enter is set, it enters the write in them.
func (a *attempt) isUnapprovedRepeat(enter bool) bool {
	w := &write{
		identity: a.identity(), ledgers: a.scope.ledgers, caller: a.scope.tool,
		harmless: a.tool.harmlessToRepeat(),
	}
	if !enter {
		return !a.approved && w.isRepeat()
	}
	w.key = a.scope.keyFor(w.identity)
	if !w.begin(a.approved) {
		return true
	}
	a.write.Store(w)
	return false
}
