package runtime_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// savedIn returns a conversation that was saved in the given format version. Users
// have such files, so these must never be edited.
func savedIn(t testing.TB, version int) []byte {
	data, err := os.ReadFile(fmt.Sprintf("testdata/conversation_v%d.json", version))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func load(t testing.TB, data []byte) *runtime.Conversation {
	c, err := runtime.LoadConversation(data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func version1Tools(t testing.TB, ran *journal) *runtime.Registry {
	reviews := tool("reviews", runtime.Read, tooltest.Returns("<great>", nil))
	reviews.Untrusted = true
	return registry(t, reviews, ran.tool("close", runtime.Destructive),
		tool("photo", runtime.Read, tooltest.Returns(runtime.Media{MIMEType: "image/png", Name: "a.png",
			Data: []byte("PNG")}, nil)),
		tool("flaky", runtime.Write, tooltest.Returns(nil, os.ErrDeadlineExceeded)))
}

// holdsAll reports whether got has every member and element of want, at any depth.
func holdsAll(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key, value := range want {
			if key != "version" && !holdsAll(members[key], value) {
				return false
			}
		}
		return true
	case []any:
		elements, _ := got.([]any)
		return slices.EqualFunc(elements, want, holdsAll)
	}
	return got == want
}

func TestVersion1LoadsWholeAndResumes(t *testing.T) {
	c := reload(t, load(t, savedIn(t, 1)))
	var before, after any
	migrated, _ := json.Marshal(c)
	err := errors.Join(json.Unmarshal(savedIn(t, 1), &before), json.Unmarshal(migrated, &after))
	if err != nil || !holdsAll(after, before) {
		t.Fatalf("saving it again lost something: %v\n%s", err, migrated)
	}

	var ran journal
	model := tooltest.Script(tooltest.Say("Closed."), tooltest.Call("flaky", `{"n":1.0}`))
	loop := runtime.Loop{Model: model, Tools: version1Tools(t, &ran), Subject: subject, System: "Be brief."}
	out, err := loop.Resume(as("ann"), c, approve(c.Pending()...)...)
	if err != nil || out.Text != "Closed." || ran.String() != `close{"n":9007199254740993}` {
		t.Fatalf("got %+v, %v, and ran %s", out, err, &ran)
	}
	turn := model.Requests()[0].Messages[1]
	if want := `{ "signature": "a<b", "n": 9007199254740993 }`; string(turn.Native) != want || turn.StaleReasoning {
		t.Errorf("the first turn came back as %+v", turn)
	}
	out, _ = loop.Run(as("ann"), c, "Try again.")
	if len(out.Pending) != 1 || c.Reason(out.Pending[0].ID) != runtime.ReasonRepeat {
		t.Errorf("the write with an unknown outcome is forgotten: %+v", out)
	}
	if got := shown(c, loop.Tools)[4]; got != `call reviews {"n":1} done <great>` {
		t.Errorf("an untrusted result is shown as %s", got)
	}
}

func TestVersion2LoadsWholeAndResumes(t *testing.T) {
	c := load(t, savedIn(t, 2))
	again, err := json.MarshalIndent(c, "", "  ")
	if diff := cmp.Diff(string(savedIn(t, 2)), string(again)+"\n"); err != nil || diff != "" {
		t.Fatalf("saving it again changed it: %v\n%s", err, diff)
	}

	var ran journal
	loop := scripted(version1Tools(t, &ran), tooltest.Say("Closed."), tooltest.Call("flaky", `{}`))
	loop.Subject = subject
	if _, err := loop.Resume(as("ann"), c, approve(c.Pending()...)...); err != nil || ran.String() != `close{"n":3}` {
		t.Fatalf("got %v, and ran %s", err, &ran)
	}
	const want = "<host_note>\nA summary of the conversation so far:\nA NUL, \x00, and its mark, ␀0.\n</host_note>\n\n" +
		"<host_note>\nEarlier messages are left out, to fit the context.\n</host_note>\n\n" +
		"Shorter.||<host_note>\nYour last turn was empty. Answer the user now, or call a tool.\n</host_note>|Here.|Close it.||"
	if got := texts(lastRequest(loop)); got != want {
		t.Errorf("the model read %q", got)
	}
	out, _ := loop.Run(as("ann"), c, "Try again.")
	reasons := []runtime.Reason{runtime.ReasonRepeat, runtime.ReasonTainted}
	if len(out.Pending) != 1 || !slices.Equal(c.Reasons(out.Pending[0].ID), reasons) {
		t.Errorf("the taint or the write with an unknown outcome is forgotten: %+v", out)
	}
}

func TestEveryTextSurvivesSavingWithoutANUL(t *testing.T) {
	for _, text := range []string{"a\x00b", `\u0000`, "\\\x00", "␀0 ␀1 ␀", `\u24000`} {
		loop := scripted(registry(t, tool("t", runtime.Read, tooltest.Returns(text, nil))), tooltest.Call(text, text),
			tooltest.Call("t", `{}`))
		c := new(runtime.Conversation)
		if _, err := loop.Run(t.Context(), c, text); err != nil {
			t.Fatal(err)
		}
		saved, _ := json.Marshal(c)
		escaped := bytes.ReplaceAll(saved, []byte("␀"), []byte(`\u2400`)) // as another store may give it back
		if bytes.Contains(bytes.ReplaceAll(saved, []byte(`\\`), nil), []byte(`\u0000`)) ||
			!cmp.Equal(c, load(t, saved)) || !cmp.Equal(c, load(t, escaped)) {
			t.Errorf("%q is saved as %s", text, saved)
		}
	}
}

func TestStoringOnlyTheChanges(t *testing.T) {
	var saved store
	loop := scripted(registry(t), slices.Repeat([]tooltest.Step{tooltest.Say(strings.Repeat("word ", 200))}, 200)...)
	loop.Checkpoint = saved.save
	c := new(runtime.Conversation)
	for range 200 {
		mustRun(t, loop, c, nil)
	}
	if err := errors.Join(c.Compact("So far."), loop.Save(t.Context(), c)); err != nil || !cmp.Equal(c, saved.load(t)) {
		t.Errorf("got %v, or another conversation", err)
	}
	whole, _ := json.Marshal(c)
	if written := len(bytes.Join(saved.changes, nil)); written > len(whole)*5/4 {
		t.Errorf("%d bytes were written for %d", written, len(whole))
	}
	for _, changes := range [][][]byte{saved.changes[1:], slices.Delete(slices.Clone(saved.changes), 5, 6),
		{saved.changes[0], saved.changes[0]}} {
		if _, err := runtime.LoadConversation(changes...); err == nil || !strings.Contains(err.Error(), "missing") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDamagedConversationsAreRefused(t *testing.T) {
	whole := string(savedIn(t, 1))
	for _, test := range []struct{ old, new, want string }{
		{`"version": 1`, `"version": 3, "future": true`, "version 3"},
		{`"version": 1,`, ``, "no format version"},
		{`"revision"`, `"revised"`, "damaged"},
		{`"prompt"`, `"started"`, "entry 0"},
		{`"stop": "done"`, `"stop": "later"`, "entry 1"},
		{`"call_id": "a"`, `"call_id": "z"`, "damaged"},
		{`"id": "call_1"`, `"id": "a"`, "repeated"},
		{`"entries": [`, `"entries": [{},`, "0 kinds"},
		{whole[len(whole)/2:], ``, "unexpected end"},
		{whole, `[]`, "damaged"},
	} {
		c := runtime.Conversation{ID: "kept"}
		err := json.Unmarshal([]byte(strings.Replace(whole, test.old, test.new, 1)), &c)
		if err == nil || !strings.Contains(err.Error(), test.want) || c.ID != "kept" {
			t.Errorf("with %.40s: got %v, want an error with %q", test.new, err, test.want)
		}
	}
}

// FuzzConversation checks that whatever loads is saved whole, and can be resumed.
func FuzzConversation(f *testing.F) {
	for _, version := range []int{1, 2} {
		f.Add(savedIn(f, version))
		whole := load(f, savedIn(f, version))
		for n := range whole.Entries {
			part := *whole
			part.Entries = whole.Entries[:n]
			data, _ := json.Marshal(part)
			f.Add(data)
		}
	}
	tools := version1Tools(f, new(journal))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c runtime.Conversation
		if json.Unmarshal(data, &c) != nil {
			return
		}
		first, _ := json.Marshal(c)
		if second, _ := json.Marshal(reload(t, &c)); string(first) != string(second) {
			t.Fatalf("saved as\n%s\nand then as\n%s", first, second)
		}
		loop := runtime.Loop{Model: tooltest.Script(tooltest.Call("photo", `{}`), tooltest.Say("Done.")), Tools: tools,
			Subject: subject}
		loop.Resume(as(c.Subject), &c, approve(c.Pending()...)...)
		loop.Run(as(c.Subject), &c, "More.")
		c.Transcript(tools)
		c.Rewind(2)
		loop.Model = new(window)
		loop.Run(as(c.Subject), &c, strings.Repeat(" ", 19_000)+"#1")
		reload(t, &c)
	})
}
